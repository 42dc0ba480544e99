//! Migration: a function from a document or a manifest of one format to the same in the next.
//!
//! Format 2 has all of format 1's syntax, but some other defaults. So a document is migrated by writing out the old
//! ones, and can be turned back for as long as it has no new syntax.

use std::sync::LazyLock;

use crate::file::{self, ChangedDefault};
use crate::{Construct, Document, FORMAT, Graph, Input, Manifest, Node, Placed, Port, PortType, Read, Source};

const NEW_CONSTRUCTS: [Construct; 4] = [Construct::Formula, Construct::Record, Construct::List, Construct::Parameters];

static CHANGED: LazyLock<Vec<ChangedDefault>> = LazyLock::new(|| {
    file::changed_defaults(&Source::embedded("format 1", include_str!("defaults.ron"))).expect("the table is valid")
});

/// The format that a document is in, and that which it came from. Like places, neither counts towards equality.
#[derive(Clone, Debug)]
pub struct Format {
    /// The one whose defaults its nodes take.
    pub(crate) number: u32,
    /// If it was migrated from format 1, the kinds whose defaults were written out.
    pinned: Option<Vec<&'static str>>,
}

impl Format {
    pub(crate) fn numbered(number: u32) -> Self {
        Self { number, pinned: None }
    }
}

impl Default for Format {
    fn default() -> Self {
        Self::numbered(FORMAT)
    }
}

impl PartialEq for Format {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Document {
    /// Brings it up to today's format. A user's own kind of a built-in one's name has kept its defaults.
    pub(crate) fn migrate(&mut self, is_built_in: &dyn Fn(&str) -> bool) {
        let number = self.format.number;
        if number == 1 {
            self.groups.values_mut().chain([&mut self.graph]).for_each(|graph| graph.migrate(number, is_built_in));
            let pinned = CHANGED.iter().map(|changed| changed.kind.as_str()).filter(|kind| is_built_in(kind));
            self.format = Format { number: FORMAT, pinned: Some(pinned.collect()) };
        }
    }

    /// In format 1, a file's own group could be called `List`. Such a one becomes `List_`, before any kind is looked up.
    pub(crate) fn free_names_of_constructs(&mut self) {
        let taken = NEW_CONSTRUCTS.map(Construct::name).into_iter().filter(|_| self.format.number == 1);
        for name in Vec::from_iter(taken) {
            let Some(index) = self.groups.get_index_of(name) else { continue };
            let mut free = name.to_owned();
            while self.groups.replace_index(index, free.clone()).is_err() || free == name {
                free.push('_');
            }
            for graph in self.groups.values_mut().chain([&mut self.graph]) {
                graph.each_node(&mut |node| node.kind.extend((node.kind == name).then_some(&free[name.len()..])));
            }
        }
    }

    /// The same in format 1, if it came from that and still has no newer syntax.
    pub(crate) fn unmigrated(&self) -> Option<Self> {
        let has_new_syntax = || self.groups.values().chain([&self.graph]).any(Graph::has_new_syntax);
        let pinned = self.format.pinned.as_ref().filter(|_| !has_new_syntax())?;
        let mut document = Self { format: Format::numbered(1), ..self.clone() };
        let mut unpin = |node: &mut Node| {
            for ChangedDefault { input, then, now, .. } in changes_of(node, &|kind| pinned.contains(&kind)) {
                match node.inputs.get(input) {
                    None => _ = node.inputs.insert(input.clone(), now.clone().into()),
                    Some(given) if given.item == *then => _ = node.inputs.shift_remove(input),
                    Some(_) => {}
                }
            }
        };
        document.groups.values_mut().chain([&mut document.graph]).for_each(|graph| graph.each_node(&mut unpin));
        Some(document)
    }
}

impl Graph {
    pub(crate) fn migrate(&mut self, format: u32, is_built_in: &dyn Fn(&str) -> bool) {
        if format == 1 {
            self.each_node(&mut |node| pin(node, is_built_in));
        }
    }

    fn has_new_syntax(&self) -> bool {
        let is_new_port = |port: &Placed<Port>| {
            let is_new_type = port.ty == PortType::Text || port.ty.takes_records();
            is_new_type || !port.has_pin || !port.section.is_empty() || port.gizmo.is_some()
        };
        let is_new_node = |node: &Node| match Construct::named(&node.kind) {
            Some(construct) if NEW_CONSTRUCTS.contains(&construct) => true,
            Some(Construct::Repeat) if node.inputs.contains_key(Construct::OVER) => true,
            _ => node.bodies.iter().flat_map(|body| body.state.values()).any(|carried| carried.holds.is_some()),
        };
        let ends = self.parameters.values().filter_map(|port| port.default.as_ref());
        let ends = ends.chain(self.outputs.values().map(|output| &output.value));
        let mut inputs = ends.chain(self.all_nodes().flat_map(Node::own_inputs));
        inputs.any(|input| matches!(&input.item, Input::Keys(animation) if !animation.is_plain()))
            || self.object.is_some()
            || !self.promotions.is_empty()
            || self.parameters.values().any(is_new_port)
            || self.all_nodes().any(is_new_node)
    }
}

fn pin(node: &mut Node, is_built_in: &dyn Fn(&str) -> bool) {
    for ChangedDefault { input, then, .. } in changes_of(node, is_built_in) {
        node.inputs.entry(input.clone()).or_insert_with(|| then.clone().into());
    }
}

fn changes_of(node: &Node, counts: &dyn Fn(&str) -> bool) -> Vec<&'static ChangedDefault> {
    CHANGED.iter().filter(|changed| changed.kind == node.kind && counts(&changed.kind)).collect()
}

impl Manifest {
    /// In format 1, a node varied with position if its WGSL had these words, as that of a `Code` input may, or if it loaded cells.
    pub(crate) fn migrate(&mut self, wgsl: &str, is_built_in: &dyn Fn(&str) -> bool) {
        if std::mem::replace(&mut self.format, FORMAT) == 1 {
            let takes_code = self.inputs.values().any(|port| port.ty == PortType::Code);
            let loads = self.inputs.values().any(|port| port.takes_wires() && port.reads.contains(&Read::Load));
            self.positional |= takes_code || loads || wgsl.contains("cell.position");
            let defaults = self.inputs.values_mut().filter_map(|port| port.item.default.as_mut());
            defaults.for_each(|default| default.item.each_node(&mut |node| pin(node, is_built_in)));
        }
    }
}
