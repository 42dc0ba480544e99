//! Anticipation: puts a node whose `timing` asks for it, and all that feeds it, on the clock of each step's end.
//!
//! It comes before culling, so that a node's timing doesn't depend on which outputs are wanted.

use eddyline_graph::{Placed, PortType, Timing};

use crate::expanded::{Argument, Body, Call, Expanded, Id, LoopKind, Statement};

pub(crate) fn anticipate(mut expanded: Expanded) -> Expanded {
    let mut feeds = Feeds { sources: vec![Vec::new(); expanded.id_count], calls: Vec::new() };
    feeds.statements(&mut expanded.statements);

    let is_ahead = feeds.reached(|timing| timing != Timing::Start, |_| true);
    let is_averaged = feeds.reached(|timing| timing == Timing::Mean, |source| source.is_amount);
    for call in feeds.calls.into_iter().filter(|call| is_ahead[call.id]) {
        call.is_ahead = true;
        let manifest = &call.primitive.manifest;
        let ports = manifest.inputs.values();
        let inputs = ports.zip(&mut call.arguments).filter_map(|(port, argument)| match &mut argument.item {
            Argument::Numbers(expression) => Some((expression, port.ty == PortType::Any)),
            _ => None,
        });
        for (expression, is_amount) in inputs.chain(call.uniforms.iter_mut().map(|uniform| (uniform, false))) {
            *expression = match manifest.timing {
                Timing::Peak => expression.clone().peak().ahead(),
                _ if is_amount && is_averaged[call.id] => expression.clone().mean(),
                _ => expression.clone().ahead(),
            };
        }
    }
    expanded
}

#[derive(Clone, Copy)]
struct Source {
    id: Id,
    /// Whether it is part of the value itself, as a factor is, and not a place or a size, whose mean means nothing.
    is_amount: bool,
}

/// What each value is made from within one step. A simulation's state has a time of its own, so nothing feeds it.
struct Feeds<'a> {
    sources: Vec<Vec<Source>>,
    calls: Vec<&'a mut Call>,
}

impl<'a> Feeds<'a> {
    /// Whether each value has one of some timings, or feeds one that does by sources of some sort.
    fn reached(&self, starts: fn(Timing) -> bool, follows: fn(&&Source) -> bool) -> Vec<bool> {
        let mut is_reached = vec![false; self.sources.len()];
        let first = self.calls.iter().filter(|call| starts(call.primitive.manifest.timing));
        let mut pending: Vec<_> = first.map(|call| call.id).collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_reached[id], true) {
                pending.extend(self.sources[id].iter().filter(follows).map(|source| source.id));
            }
        }
        is_reached
    }

    fn add(&mut self, id: Id, argument: &Placed<Argument>, is_amount: bool) {
        if let Argument::Wire(source) = argument.item {
            self.sources[id].push(Source { id: source, is_amount });
        }
    }

    fn statements(&mut self, statements: &'a mut [Statement]) {
        for statement in statements {
            match statement {
                Statement::Call(call) => {
                    let inputs = call.primitive.manifest.inputs.values().zip(&call.arguments);
                    for (port, input) in inputs.filter(|(port, _)| !port.reads.is_empty()) {
                        self.add(call.id, input, port.ty == PortType::Any);
                    }
                    self.calls.push(call);
                }
                Statement::Convert(convert) => {
                    self.sources[convert.id].push(Source { id: convert.wire.item, is_amount: true });
                }
                Statement::Locate(locate) => self.sources[locate.id].push(Source { id: locate.wire, is_amount: true }),
                Statement::Loop(looped) => match looped.kind {
                    LoopKind::Simulation => self.statements(&mut looped.body.statements),
                    LoopKind::Repeat => self.body(&mut looped.body),
                },
                Statement::Pyramid(pyramid) => {
                    self.body(&mut pyramid.down);
                    self.statements(&mut pyramid.bottom);
                    self.body(&mut pyramid.up);
                }
            }
        }
    }

    fn body(&mut self, body: &'a mut Body) {
        for carry in &body.carries {
            self.add(carry.id, &carry.initial, true);
            self.add(carry.id, &carry.next, true);
        }
        self.statements(&mut body.statements);
    }
}
