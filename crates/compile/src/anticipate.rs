//! Anticipation: puts a node whose `timing` asks for it, and all that feeds it, on the clock of each step's end.
//!
//! It comes before culling, so that a node's timing doesn't depend on which outputs are wanted.

use eddyline_graph::{Placed, Timing};

use crate::expanded::{Argument, Body, Call, Expanded, Id, LoopKind, Statement};

pub(crate) fn anticipate(mut expanded: Expanded) -> Expanded {
    let mut feeds = Feeds { sources: vec![Vec::new(); expanded.id_count], calls: Vec::new() };
    feeds.statements(&mut expanded.statements);

    let mut is_ahead = vec![false; expanded.id_count];
    let mut pending: Vec<_> =
        feeds.calls.iter().filter(|call| call.primitive.manifest.timing != Timing::Start).map(|call| call.id).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_ahead[id], true) {
            pending.extend(&feeds.sources[id]);
        }
    }
    for call in feeds.calls.into_iter().filter(|call| is_ahead[call.id]) {
        let inputs = call.arguments.iter_mut().filter_map(|argument| match &mut argument.item {
            Argument::Numbers(expression) => Some(expression),
            _ => None,
        });
        for expression in inputs.chain(&mut call.uniforms) {
            let is_peak = call.primitive.manifest.timing == Timing::Peak;
            *expression = if is_peak { expression.clone().peak() } else { expression.clone() }.ahead();
        }
    }
    expanded
}

/// What each value is made from within one step. A simulation's state has a time of its own, so nothing feeds it.
struct Feeds<'a> {
    sources: Vec<Vec<Id>>,
    calls: Vec<&'a mut Call>,
}

impl<'a> Feeds<'a> {
    fn add(&mut self, id: Id, argument: &Placed<Argument>) {
        if let Argument::Wire(source) = argument.item {
            self.sources[id].push(source);
        }
    }

    fn statements(&mut self, statements: &'a mut [Statement]) {
        for statement in statements {
            match statement {
                Statement::Call(call) => {
                    let inputs = call.primitive.manifest.inputs.values().zip(&call.arguments);
                    inputs.filter(|(port, _)| !port.reads.is_empty()).for_each(|(_, input)| self.add(call.id, input));
                    self.calls.push(call);
                }
                Statement::Convert(convert) => self.sources[convert.id].push(convert.wire.item),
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
            self.add(carry.id, &carry.initial);
            self.add(carry.id, &carry.next);
        }
        self.statements(&mut body.statements);
    }
}
