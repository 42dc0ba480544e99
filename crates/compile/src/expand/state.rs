//! Expands the state of a loop or a pyramid. Each field of a record is carried as a value of its own.

use std::sync::Arc;

use eddyline_graph::{self as graph, Carried, Diagnostic, Input, Placed, Port, PortType};

use super::records::POSITION;
use super::scope::{Outputs, Scope};
use super::{Expander, Wish};
use crate::expanded::{Argument, Body, Carry};
use crate::origin::Origin;

/// A body's state, whose `next` is not yet known.
#[derive(Default)]
pub(super) struct State<'a> {
    /// As the body reads it.
    pub values: Outputs<'a>,
    pub carries: Vec<Carry>,
}

impl<'a> Expander<'a, '_> {
    pub(super) fn initials(&mut self, body: &'a graph::Body, origin: &Arc<Origin>, scope: &mut Scope<'a>) -> State<'a> {
        let mut state = State::default();
        for (name, Carried { initial, holds, .. }) in &body.state {
            let Placed { item: initial, place } =
                self.argument_for(name, initial, &Port::of(PortType::Any), scope, origin);
            let (record, first) = (initial.fields().map(|_| self.new_id()), state.carries.len());
            for (name, leaf) in initial.leaves(name) {
                let (initial, next) = (Placed { item: leaf.clone(), place: place.clone() }, Argument::Broken.into());
                let id = self.new_id();
                state.carries.push(Carry { name, id, initial, next, record, position: None, holds: *holds });
            }
            locate(&mut state.carries[first..]);
            let mut wires = state.carries[first..].iter().map(|carry| Argument::Wire(carry.id));
            let value = match initial {
                // It may have been meant as a record.
                Argument::Broken => Argument::Broken,
                _ => initial.with_leaves(&mut || wires.next().expect("each leaf has been given a carry")),
            };
            state.values.push((name, value));
        }
        state
    }

    pub(super) fn body(
        &mut self,
        body: &'a graph::Body,
        State { values, mut carries }: State<'a>,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Body {
        let mut statements = Vec::new();
        self.within(&mut statements, |this| {
            this.nodes(&body.nodes, scope);
            let mut carries = carries.iter_mut();
            for ((name, carried), (_, value)) in body.state.iter().zip(&values) {
                let Placed { item: next, place } =
                    this.argument_for(name, &carried.next, &Port::of(PortType::Any), scope, origin);
                let next = this.kept(name, alike(name, value, next), place, origin);
                for ((path, _), carry) in value.leaves(name).iter().zip(carries.by_ref()) {
                    let item = next.at(path.split('.').skip(1)).unwrap_or(Argument::Broken);
                    carry.next = Placed { item, place: next.place.clone() };
                }
            }
        });
        Body { carries, statements }
    }

    /// One end of each piece of a body's state, whatever it holds.
    pub(super) fn state(
        &mut self,
        body: &'a graph::Body,
        end: fn(&Carried) -> &Placed<Input>,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Outputs<'a> {
        let ends = body.state.iter().map(|(name, carried)| (name.as_str(), end(carried)));
        ends.map(|(name, input)| (name, self.argument(name, input, Wish::First, scope, origin).item)).collect()
    }
}

/// Ties the fields of one piece of state to the `position` of the nearest record around each.
fn locate(carries: &mut [Carry]) {
    let records = carries.iter().filter_map(|carry| Some((carry.name.strip_suffix(POSITION)?.to_owned(), carry.id)));
    let records: Vec<_> = records.filter(|(record, _)| record.ends_with('.')).collect();
    for carry in carries {
        let around = records.iter().filter(|(record, _)| carry.name.starts_with(record));
        carry.position = around.max_by_key(|(record, _)| record.len()).map(|&(_, position)| position);
    }
}

/// `next`, if it has the same fields as the state.
fn alike(name: &str, state: &Argument, next: Argument) -> Result<Argument, Diagnostic> {
    let (ours, theirs) = (state.leaves(name), next.leaves(name));
    if ours.iter().chain(&theirs).any(|(_, leaf)| matches!(leaf, Argument::Broken)) {
        return Ok(Argument::Broken);
    }
    let lone = |these: &[(String, _)], those: &[(String, _)]| {
        these.iter().map(|(path, _)| path.clone()).find(|path| those.iter().all(|(other, _)| other != path))
    };
    let error = match (state.is_compound(), next.is_compound(), lone(&ours, &theirs), lone(&theirs, &ours)) {
        (true, false, ..) => format!("`initial` is {}, but `next` is not", state.description()),
        (false, true, ..) => format!("`next` is {}, but `initial` is not", next.description()),
        (.., Some(lost), _) => format!("`next` lacks `{lost}`"),
        (.., Some(new)) => format!("`initial` lacks `{new}`"),
        _ => return Ok(next),
    };
    Err(Diagnostic::new(error).help("state keeps the fields of its `initial`"))
}
