//! Copies some nodes out of a graph, and merges them into another.

use std::collections::HashMap;

use super::formulas::formula_calls;
use super::nest::Nest;
use super::{Draft, Part, Refusal, Side, Socket, free_name};
use crate::{Document, Graph, Input, Node, Promotion, Wire};

impl Document {
    /// A document of just these nodes of `graph`, with those of its own groups that they use.
    pub fn copy(&self, graph: &Graph, names: &[&str]) -> Self {
        let mut copy = Self { graph: graph.excerpt(names), ..Self::default() };
        let mut kinds: Vec<_> = copy.graph.all_nodes().flat_map(kinds_used).collect();
        while let Some(kind) = kinds.pop() {
            if let Some(group) = self.groups.get(&kind).filter(|_| !copy.groups.contains_key(&kind)) {
                kinds.extend(group.all_nodes().flat_map(kinds_used));
                copy.groups.insert(kind, group.clone());
            }
        }
        copy.fold();
        copy
    }
}

/// A node's own kind, and whatever its formula calls.
pub(super) fn kinds_used(node: &Node) -> Vec<String> {
    let calls = formula_calls(node.formula_text().unwrap_or_default()).into_iter().map(|(name, _)| name);
    calls.chain([node.kind.as_str()]).map(String::from).collect()
}

impl Draft<'_> {
    /// Adds the nodes and the groups of a copy, with the nodes' top left corner at `corner`. Gives their new names.
    pub fn paste(&mut self, mut copy: Document, corner: (f64, f64)) -> Result<Vec<String>, Refusal> {
        copy.unfold();
        for (name, mut group) in copy.groups {
            let mut wired = group.clone();
            self.wire_formulas(&mut wired, &self.document.resolve(&group, self.kinds, &[]));
            if self.document.groups.get(&name).is_some_and(|ours| ours.nodes != wired.nodes) {
                return Err(format!("This graph has another group called `{name}`"));
            }
            self.document.groups.entry(name).or_insert_with(|| std::mem::take(&mut group));
        }
        let nests = |own| copy.graph.all_nodes().flat_map(kinds_used).any(|kind| self.document.nests(&kind, own));
        if self.own.is_some_and(nests) {
            return Err("A group can't contain itself".into());
        }
        let here = self.graph().clone();
        self.wire_formulas(&mut copy.graph, &here);
        copy.graph.share_promotions_with(&here);
        Ok(self.graph().paste(copy.graph, corner))
    }
}

impl Graph {
    /// A graph of just these nodes, with their lists and all that is in the zones among them. Wires to the rest dangle.
    pub(super) fn excerpt(&self, names: &[&str]) -> Self {
        let is_chosen = |socket: &Socket| socket.node().is_some_and(|node| names.contains(&node));
        let sockets = self.sockets().into_iter().filter(|(socket, _)| is_chosen(socket));
        let lists = sockets.filter_map(|(socket, _)| self.list_at(&socket));
        let (names, mut excerpt) = (Vec::from_iter(lists.chain(names.iter().copied())), Self::default());
        for (name, node, nest) in self.named_nodes() {
            let is_in_chosen_zone = nest.iter().any(|(zone, _)| names.contains(&zone.as_str()));
            if names.contains(&name) && !is_in_chosen_zone {
                excerpt.nodes.insert(name.into(), node.clone().into());
            }
            if names.contains(&name) || is_in_chosen_zone {
                let keys = Part::all_of(name, node).into_iter().map(|part| part.key());
                excerpt.layout.extend(keys.filter_map(|key| Some((key.clone(), *self.layout.get(&key)?))));
            }
        }
        let promotions = self.promotions.iter().filter(|(node, _)| excerpt.nest_of(node).is_some());
        excerpt.promotions = promotions.map(|(node, promotion)| (node.clone(), promotion.clone())).collect();
        excerpt
    }

    /// Where `other` has a parameter of the name that an input is promoted by, the input follows that instead.
    /// An output whose name it has taken is no longer promoted.
    fn share_promotions_with(&mut self, other: &Self) {
        for (node, promotion) in self.promotions.clone() {
            let inputs = promotion.inputs.iter().map(|entry| (Side::Input, Promotion::names(entry)));
            let outputs = promotion.outputs.iter().map(|entry| (Side::Output, Promotion::names(entry)));
            for (side, (inner, outer)) in inputs.chain(outputs).filter(|(side, (_, outer))| other.has_end(*side, outer))
            {
                self.promotion(&node).unlist(side, inner);
                if side == Side::Input {
                    self.set(&Socket::Input(node.clone(), inner.into()), Some(Input::Param(outer.into())));
                }
            }
        }
    }

    /// Adds the nodes of `excerpt` with their top left corner at `corner`, and gives their new names.
    /// Dangling wires join the nodes of the same names here, if those are in sight.
    fn paste(&mut self, excerpt: Self, corner: (f64, f64)) -> Vec<String> {
        let wired = excerpt
            .sockets()
            .into_iter()
            .filter_map(|(_, input)| if let Input::From(wire) = input { Some(wire) } else { None });
        // An item, and the state on the way down a pyramid, are in sight only inside their zones.
        let nest_of = |wire: &Wire| {
            let outer = self.plug_of(&Input::From(wire.clone()), &Socket::Output(String::new()));
            Some(self.nest_from(&outer.or_else(|| self.state_of(wire))?))
        };
        let nests = wired.filter(|wire| excerpt.nest_of(&wire.node).is_none()).filter_map(nest_of);
        let nest = nests.max_by_key(Vec::len).unwrap_or_default();
        let paste_in = |graph: &mut Self, nest: &Nest| {
            let names: Vec<_> = graph.merge(excerpt.clone(), nest, corner, |_| {}).into_values().collect();
            graph.cut_lost_wires(|socket| socket.node().is_some_and(|node| names.iter().any(|name| name == node)));
            names
        };
        // Inside a zone, the nodes mustn't read anything that waits for that zone.
        let stuck = self.stuck();
        let in_zone = self.attempt(|draft| {
            let names = paste_in(draft, &nest);
            if draft.stuck() > stuck { Err(String::new()) } else { Ok(names) }
        });
        in_zone.unwrap_or_else(|_| paste_in(self, &Nest::new()))
    }

    /// Moves the nodes of `other` into a nest, under names that are free. `prepare` sees `other` once
    /// it has those names. Gives the new name for each old one.
    pub(super) fn merge(
        &mut self,
        mut other: Self,
        nest: &Nest,
        corner: (f64, f64),
        prepare: impl FnOnce(&mut Self),
    ) -> HashMap<String, String> {
        let old_names: Vec<_> = other.named_nodes().into_iter().map(|(name, ..)| name.to_owned()).collect();
        let mut names = HashMap::new();
        for old in old_names {
            let new =
                free_name(&old, |name| self.nest_of(name).is_some() || (name != old && other.nest_of(name).is_some()));
            if new != old {
                other.rename(&Part::Node(old.clone()), &new).expect("the name is free");
            }
            names.insert(old, new);
        }
        prepare(&mut other);
        let parts = other.named_nodes().into_iter().flat_map(|(name, node, _)| Part::all_of(name, node));
        let placed: Vec<_> = parts.filter_map(|part| Some((part.key(), *other.layout.get(&part.key())?))).collect();
        let (left, top) =
            placed.iter().fold((f64::MAX, f64::MAX), |(left, top), (_, (x, y))| (x.min(left), y.min(top)));
        self.layout.extend(placed.into_iter().map(|(key, (x, y))| (key, (x - left + corner.0, y - top + corner.1))));
        self.nodes_in(nest).extend(other.nodes);
        self.promotions.extend(other.promotions);
        names
    }
}
