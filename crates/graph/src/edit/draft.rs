//! A document in the middle of an edit, with all that its text leaves implicit spelt out.
//!
//! The names in formulas are wires, and the edited graph has its promoted parameters and outputs as if they were
//! declared. So an edit needs no cases for those. When it ends, they are put back, and whatever used a parameter or an
//! output that is no longer promoted is mended.

use std::collections::HashMap;

use super::{Offered, Part, Refusal, Side, head, is_unnamed, replace_names};
use crate::promotion::Offer;
use crate::{Construct, Diagnostic, Diagnostics, Document, Graph, Input, Kind, Node};

/// Finds the kinds that aren't the document's own groups.
pub type Kinds<'a> = &'a dyn Fn(&str) -> Option<&'a Kind>;

/// Each graph of a document with its promotions resolved, by the name of its group.
type Resolved = HashMap<Option<String>, Graph>;

/// A document that is being edited.
pub struct Draft<'a> {
    /// All of it.
    pub document: Document,
    /// The group that is being edited, unless that is the graph itself.
    pub own: Option<&'a str>,
    pub(super) kinds: Kinds<'a>,
    /// What that graph promoted when the edit began.
    pub(super) offers: Vec<Offered>,
    resolved: Resolved,
}

impl Document {
    /// Edits one of its groups, or the graph itself. If that is refused, nothing changes.
    pub fn edit<'a, T>(
        &mut self,
        own: Option<&'a str>,
        kinds: Kinds<'a>,
        edit: impl FnOnce(&mut Draft<'a>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut draft = Draft::open(self.clone(), own, kinds);
        let result = edit(&mut draft)?;
        let hidden = self.graph_mut(own).hidden_promoters();
        if let Some(node) = draft.graph().hidden_promoters().into_iter().find(|node| !hidden.contains(node)) {
            return Err(format!(
                "`{node}` can't both be in a zone and have its outputs promoted. Hand them out as state"
            ));
        }
        *self = draft.close(self);
        Ok(result)
    }

    fn graphs(&mut self) -> impl Iterator<Item = (Option<String>, &mut Graph)> {
        self.groups.iter_mut().map(|(name, graph)| (Some(name.clone()), graph)).chain([(None, &mut self.graph)])
    }

    fn resolve_all(&self, kinds: Kinds<'_>) -> Resolved {
        let graphs = self.groups.iter().map(|(name, graph)| (Some(name.clone()), graph)).chain([(None, &self.graph)]);
        graphs.map(|(name, graph)| (name, self.resolve(graph, kinds, &[]))).collect()
    }

    /// Faulty promotions are left out. `open` has the groups on the way here, any of which would be a cycle.
    pub(super) fn resolve(&self, graph: &Graph, kinds: Kinds<'_>, open: &[&str]) -> Graph {
        graph.resolved(
            &mut |kind| self.offer(kind, kinds, open).ok_or_else(|| Diagnostic::new("")),
            &mut Diagnostics::default(),
        )
    }

    fn offer(&self, kind: &str, kinds: Kinds<'_>, open: &[&str]) -> Option<Offer> {
        match self.groups.get(kind) {
            Some(_) if open.contains(&kind) => None,
            Some(group) => Some(Offer::of_graph(&self.resolve(group, kinds, &[open, &[kind]].concat()))),
            None => kinds(kind).map(Offer::of_kind),
        }
    }
}

fn outputs_of(node: &Node, resolved: &Resolved, kinds: Kinds<'_>) -> Vec<String> {
    let elsewhere = || if let Some(Kind::Group(group)) = kinds(&node.kind) { Some(group.graph()) } else { None };
    let group = resolved.get(&Some(node.kind.clone())).or_else(elsewhere);
    group.map_or_else(|| node.own_outputs(), |group| group.outputs.keys().cloned().collect())
}

impl<'a> Draft<'a> {
    fn open(mut document: Document, own: Option<&'a str>, kinds: Kinds<'a>) -> Self {
        let resolved = document.resolve_all(kinds);
        let whole = resolved.get(&own.map(String::from)).unwrap_or(&resolved[&None]);
        let offers = document.graph_mut(own).offers(whole);
        for (name, graph) in document.graphs() {
            graph.wire_formulas(&resolved[&name], &|node| outputs_of(node, &resolved, kinds));
        }
        let graph = document.graph_mut(own);
        graph.parameters.clone_from(&whole.parameters);
        for (name, output) in &whole.outputs {
            graph
                .outputs
                .entry(name.clone())
                .or_insert_with(|| crate::Output { value: Input::number(0.0).into(), ..output.clone() });
        }
        Self { document, own, kinds, offers, resolved }
    }

    fn close(self, original: &Document) -> Document {
        let Self { mut document, own, kinds, offers, resolved: before } = self;
        let graph = document.graph_mut(own);
        for offered in &offers {
            match offered.side {
                Side::Input if offered.is_source => drop(graph.parameters.shift_remove(&offered.outer)),
                Side::Input => {}
                Side::Output => drop(graph.outputs.shift_remove(&offered.outer)),
            }
            // An input that a construct was given exists only while it is set.
            let is_gone = graph.node(&offered.node).is_some_and(|node| {
                let offer = Construct::named(&node.kind).map(|construct| Offer::of_construct(construct, node));
                offer.is_some_and(|offer| !offer.inputs.contains_key(&offered.inner))
            });
            if offered.side == Side::Input && (is_gone || graph.is_wired(&offered.socket())) {
                graph.promotion(&offered.node).unlist(Side::Input, &offered.inner);
            }
        }
        graph.tidy_lists();
        // What one group loses, those that promote it lose in turn.
        let mut known = before;
        for _ in 0..=document.groups.len() {
            let now = document.resolve_all(kinds);
            let names: Vec<_> = document.graphs().map(|(name, _)| name).collect();
            let written =
                |name: &Option<String>| name.as_ref().map_or(Some(&original.graph), |name| original.groups.get(name));
            let losses = names.iter().filter(|name| {
                written(name)
                    .zip(known.get(*name))
                    .is_some_and(|(written, was)| document.mend(name.as_deref(), written, was, &now[*name]))
            });
            let has_lost = losses.count() > 0;
            known = now;
            if !has_lost {
                break;
            }
        }
        for (_, graph) in document.graphs() {
            graph.promotions.retain(|_, promotion| !promotion.inputs.is_empty() || !promotion.outputs.is_empty());
            graph.unwire_formulas(&|node| outputs_of(node, &known, kinds));
        }
        document
    }

    /// The graph that is being edited.
    pub fn graph(&mut self) -> &mut Graph {
        self.document.graph_mut(self.own)
    }

    /// Renames a box, or a promoted parameter or output, and all that refers to it.
    pub fn rename(&mut self, part: &Part, new: &str) -> Result<(), Refusal> {
        self.document.rename(self.own, part, new)?;
        let graph = self.document.graph_mut(self.own);
        if let Some(old) = part.node() {
            graph.rename_inline_nodes(old, new);
        }
        for offered in &mut self.offers {
            match (part, offered.side) {
                (Part::Parameter(old), Side::Input) | (Part::Output(old), Side::Output) if *old == offered.outer => {
                    graph.promotion(&offered.node).list(offered.side, &offered.inner, new);
                    offered.outer = new.into();
                }
                _ if part.node() == Some(&offered.node) => offered.node = new.into(),
                _ => {}
            }
        }
        Ok(())
    }

    /// Removes a box, and whatever uses it from outside.
    pub fn remove(&mut self, part: &Part) {
        self.document.remove(self.own, part);
    }

    /// Changes a formula. It joins the zones of the nodes that it names, and loses the inputs that it no longer does.
    pub fn set_formula(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        let Self { document, own, kinds, resolved, .. } = self;
        document.graph_mut(*own).set_formula(name, text, &|node| outputs_of(node, resolved, *kinds))
    }

    /// Spells out the names in the formulas of a graph from elsewhere. See [`Graph::wire_formulas`].
    pub(super) fn wire_formulas(&self, graph: &mut Graph, whole: &Graph) {
        let resolved = self.document.resolve_all(self.kinds);
        graph.wire_formulas(whole, &|node| outputs_of(node, &resolved, self.kinds));
    }

    pub(super) fn promotable(&mut self, name: &str) -> Result<Offer, Refusal> {
        if is_unnamed(name) {
            return Err("Give the node a name first".into());
        }
        let node = self.graph().node(name).ok_or("There is no such node")?.clone();
        let of_construct = Construct::named(&node.kind).map(|construct| Offer::of_construct(construct, &node));
        of_construct.or_else(|| self.document.offer(&node.kind, self.kinds, &[])).ok_or("Its kind is not known".into())
    }
}

impl Document {
    /// Mends what used the promoted parts that a graph had and now lacks, and says whether there were any.
    /// A parameter that its own nodes still read is declared instead.
    fn mend(&mut self, group: Option<&str>, written: &Graph, was: &Graph, now: &Graph) -> bool {
        let first = was.outputs.keys().next().filter(|first| now.outputs.get_index_of(*first) != Some(0));
        // One that has only been renamed is still the first.
        let first = first.filter(|first| now.outputs.contains_key(*first) || now.outputs.len() < was.outputs.len());
        if let Some((kind, first)) = group.zip(first).filter(|_| !written.promotions.is_empty()) {
            self.name_output(kind, first);
        }
        let is_lost = |side, name: &str| !written.has_end(side, name) && !now.has_end(side, name);
        let parameters: Vec<_> = was.parameters.iter().filter(|(name, _)| is_lost(Side::Input, name)).collect();
        let outputs: Vec<_> = was.outputs.keys().filter(|name| is_lost(Side::Output, name)).collect();
        for &(name, port) in &parameters {
            if self.graph_mut(group).parameters_used().contains(name) && !port.leaves_default {
                self.graph_mut(group).add_parameter(name, port);
            } else {
                self.remove(group, &Part::Parameter(name.clone()));
            }
        }
        outputs.iter().for_each(|&name| self.forget_output(group, name));
        parameters.len() + outputs.len() > 0
    }
}

impl Graph {
    /// The names that its inputs take for parameters, or that are in its expressions.
    pub(super) fn parameters_used(&mut self) -> Vec<String> {
        let mut used = Vec::new();
        self.for_each_input(&mut |input| match input {
            Input::Param(path) => used.push(head(path).into()),
            Input::Expr(text) => drop(replace_names(text, |name| {
                used.push(name.into());
                None
            })),
            _ => {}
        });
        used
    }
}
