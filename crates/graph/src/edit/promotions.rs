//! Promotes and withdraws a node's inputs and outputs.

use super::{Draft, Refusal, Socket, free_name, is_unnamed};
use crate::promotion::Offer;
use crate::{Construct, Graph, Input, Promotion, Value, Wire};

/// A node's inputs, or its outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// They are offered as parameters.
    Input,
    /// They are offered as outputs.
    Output,
}

/// One input or output that a graph promotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offered {
    /// Which of those it is.
    pub side: Side,
    /// The node that has it.
    pub node: String,
    /// Its name there.
    pub inner: String,
    /// The graph's name for it.
    pub outer: String,
    /// Whether it makes that parameter or output. If not, it is connected to a parameter that there was already.
    pub is_source: bool,
}

impl Offered {
    /// Where it is set, if it is an input.
    pub fn socket(&self) -> Socket {
        Socket::Input(self.node.clone(), self.inner.clone())
    }

    /// Whether it is this input or output of this node.
    pub fn is(&self, side: Side, node: &str, inner: &str) -> bool {
        (self.side, self.node.as_str(), self.inner.as_str()) == (side, node, inner)
    }
}

impl Graph {
    /// What its promotions come to, in the order of the parameters and the outputs of `resolved`.
    pub fn offers(&self, resolved: &Self) -> Vec<Offered> {
        let mut offers = Vec::<Offered>::new();
        for node in self.promotions.keys() {
            let Some((written, connected)) = self.node(node).zip(resolved.node(node)) else { continue };
            for (inner, input) in
                connected.inputs.iter().filter(|(name, input)| written.inputs.get(*name) != Some(input))
            {
                if let Input::Param(outer) = &input.item {
                    let is_source =
                        !self.parameters.contains_key(outer) && offers.iter().all(|other| other.outer != *outer);
                    offers.push(Offered {
                        side: Side::Input,
                        node: node.clone(),
                        inner: inner.clone(),
                        outer: outer.clone(),
                        is_source,
                    });
                }
            }
        }
        offers.sort_by_key(|offered| resolved.parameters.get_index_of(&offered.outer));
        for (outer, output) in resolved.outputs.iter().filter(|(name, _)| !self.outputs.contains_key(*name)) {
            if let Input::From(Wire { node, output: Some(inner) }) = output.value.item.clone() {
                offers.push(Offered { side: Side::Output, node, inner, outer: outer.clone(), is_source: true });
            }
        }
        offers
    }

    pub(super) fn promotion(&mut self, node: &str) -> &mut Promotion {
        &mut self.promotions.entry(node.into()).or_insert_with(|| Promotion::default().into()).item
    }

    pub(super) fn has_end(&self, side: Side, name: &str) -> bool {
        if side == Side::Input { self.parameters.contains_key(name) } else { self.outputs.contains_key(name) }
    }

    /// The nodes that promote outputs which can't be seen from outside their zones.
    pub(super) fn hidden_promoters(&self) -> Vec<String> {
        let promoters = self.promotions.iter().filter(|(_, promotion)| !promotion.outputs.is_empty());
        promoters.filter(|(node, _)| !self.nodes.contains_key(*node)).map(|(node, _)| node.clone()).collect()
    }

    /// Whether what a socket holds needs a named node. If not, it could be a parameter's default.
    pub(super) fn is_wired(&self, socket: &Socket) -> bool {
        let Some(Input::From(Wire { node: name, output })) = self.input(socket) else { return false };
        // An inline node is named after its reader, so the names grow and can't come round again.
        let is_longer = socket.node().is_none_or(|reader| !is_unnamed(reader) || name.len() > reader.len());
        let inline = self.node(name).filter(|_| is_unnamed(name) && output.is_none() && is_longer);
        inline.is_none_or(|node| {
            node.inputs.keys().any(|input| self.is_wired(&Socket::Input(name.clone(), input.clone())))
        })
    }
}

impl Offer {
    fn names(self, side: Side) -> Vec<String> {
        if side == Side::Input { self.inputs.into_keys().collect() } else { self.outputs.into_keys().collect() }
    }
}

impl Promotion {
    pub(super) fn entries(&mut self, side: Side) -> &mut Vec<String> {
        if side == Side::Input { &mut self.inputs } else { &mut self.outputs }
    }

    fn position(&mut self, side: Side, inner: &str) -> Option<usize> {
        self.entries(side).iter().position(|entry| Self::names(entry).0 == inner)
    }

    /// Lists a name, where it was or else before the rest.
    pub(super) fn list(&mut self, side: Side, inner: &str, outer: &str) {
        let entry = if inner == outer { inner.into() } else { format!("{inner} as {outer}") };
        match (self.position(side, inner), self.position(side, Self::REST), self.entries(side)) {
            (Some(index), _, entries) => entries[index] = entry,
            (None, rest, entries) => entries.insert(rest.unwrap_or(entries.len()), entry),
        }
    }

    pub(super) fn unlist(&mut self, side: Side, inner: &str) {
        self.entries(side).retain(|entry| Self::names(entry).0 != inner);
    }
}

impl Graph {
    /// Stops promoting a name that a node no longer has.
    pub(super) fn forget(&mut self, node: &str, side: Side, inner: &str) {
        if let Some(promotion) = self.promotions.get_mut(node) {
            promotion.item.unlist(side, inner);
            promotion.item.except.retain(|name| name != inner);
        }
    }

    /// Follows a name that a node has changed, and goes on promoting it by the name that it did.
    pub(super) fn follow(&mut self, node: &str, side: Side, old: &str, new: &str) {
        let given = self.input(&Socket::Input(node.into(), new.into())).filter(|_| side == Side::Input);
        let could_be_rest = matches!(given, None | Some(Input::Value(_) | Input::Keys(_)));
        let Some(promotion) = self.promotions.get_mut(node).map(|promotion| &mut promotion.item) else { return };
        let excepted = promotion.except.iter_mut().find(|name| *name == old).map(|name| *name = new.into());
        let is_rest = excepted.is_none() && could_be_rest && promotion.position(side, Promotion::REST).is_some();
        if let Some(index) = promotion.position(side, old) {
            let entry = std::mem::replace(&mut promotion.entries(side)[index], new.into());
            promotion.list(side, new, Promotion::names(&entry).1);
        } else if is_rest {
            promotion.list(side, new, old);
        }
    }
}

impl Draft<'_> {
    /// Offers an input or an output of a node as the graph's own. Gives the name that it is offered by.
    pub fn promote(&mut self, side: Side, node: &str, inner: &str) -> Result<String, Refusal> {
        let offered = self.offers.iter().find(|offered| offered.is(side, node, inner)).map(|it| it.outer.clone());
        if !self.promotable(node)?.names(side).iter().any(|name| name == inner) {
            return Err(format!("`{inner}` can't be promoted. Expose it as a parameter"));
        }
        let graph = self.graph();
        if side == Side::Input && graph.is_wired(&Socket::Input(node.into(), inner.into())) {
            return Err(format!("`{inner}` is wired, so it can't be promoted as well"));
        }
        let outer = offered.unwrap_or_else(|| free_name(inner, |name| graph.has_end(side, name)));
        graph.promotion(node).list(side, inner, &outer);
        Ok(outer)
    }

    /// Offers all of a node's outputs, or all of its inputs that aren't wired, but for those whose names are taken.
    pub fn promote_all(&mut self, side: Side, node: &str) -> Result<(), Refusal> {
        let names = self.promotable(node)?.names(side);
        let construct =
            self.graph().node(node).filter(|node| side == Side::Input && Construct::named(&node.kind).is_some());
        // Several of a construct's inputs rule each other out, so only those that hold numbers are taken.
        if let Some(inputs) = construct.map(|node| node.inputs.clone()) {
            let mut numbers = inputs
                .iter()
                .filter(|(_, input)| matches!(input.item, Input::Value(Value::Numbers(_)) | Input::Keys(_)));
            return numbers.try_for_each(|(name, _)| self.promote(side, node, name).map(drop));
        }
        let offered: Vec<_> = self.offers.iter().filter(|offered| offered.node == node).cloned().collect();
        let graph = self.graph();
        let is_new = |name: &&String| !offered.iter().any(|offered| offered.is(side, node, name));
        let (taken, free): (Vec<_>, Vec<_>) = names.iter().filter(is_new).partition(|name| graph.has_end(side, name));
        let promotion = graph.promotion(node);
        promotion.except.retain(|name| !free.contains(&name));
        promotion.list(side, Promotion::REST, Promotion::REST);
        if side == Side::Input {
            taken.into_iter().for_each(|name| leave_out(promotion, side, name, &offered));
        }
        Ok(())
    }

    /// Stops offering an input or an output.
    pub fn withdraw(&mut self, side: Side, node: &str, inner: &str) {
        let offered: Vec<_> = self.offers.iter().filter(|offered| offered.node == node).cloned().collect();
        leave_out(self.graph().promotion(node), side, inner, &offered);
    }

    /// Stops offering any of a node's inputs, or any of its outputs.
    pub fn withdraw_all(&mut self, side: Side, node: &str) {
        self.graph().promotion(node).entries(side).clear();
    }

    /// Sets a parameter's default. That of a promoted one is written at its node.
    pub fn set_default(&mut self, parameter: &str, input: Option<Input>) {
        let is_it = |offered: &&Offered| offered.side == Side::Input && offered.is_source && offered.outer == parameter;
        let (source, graph) = (self.offers.iter().find(is_it).cloned(), self.graph());
        match (source, graph.parameters.get_mut(parameter)) {
            (Some(source), _) => {
                // The rest are promoted only while they are constant.
                if !matches!(input, None | Some(Input::Value(_) | Input::Keys(_))) {
                    graph.promotion(&source.node).list(Side::Input, &source.inner, parameter);
                }
                graph.set(&source.socket(), input);
            }
            (None, Some(port)) => port.item.default = input.map(Into::into),
            (None, None) => {}
        }
    }
}

/// One list of exceptions serves both sides, so a namesake on the other has to be listed.
fn leave_out(promotion: &mut Promotion, side: Side, inner: &str, offered: &[Offered]) {
    promotion.unlist(side, inner);
    if promotion.position(side, Promotion::REST).is_some() && !promotion.except.iter().any(|name| name == inner) {
        promotion.except.push(inner.into());
        let namesake = offered.iter().find(|other| other.side != side && other.inner == inner);
        namesake.into_iter().for_each(|other| promotion.list(other.side, inner, &other.outer));
    }
}
