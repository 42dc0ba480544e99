//! Finds the type of a loop's state whose initial value has no grid, from the `next` of that state.
//!
//! That may itself follow from the state, so the body is typed on trial, and again until no type changes. A trial
//! that changes nothing and meets no fault is kept, so most loops are typed only once.

use eddyline_graph::Element;

use super::call::join_elements;
use super::{Inferrer, retyped};
use crate::expanded::{self, Argument, Body, Convert, Pyramid, Statement};
use crate::typed::{Bound, Field};
use crate::types::{Domain, FieldType, converts};

#[derive(Default)]
pub(super) struct Trials {
    /// That of the innermost, if any is under way.
    guess: Option<Guess>,
    /// How many values they have had to make up.
    stand_ins: usize,
    /// How many values have been typed and thrown away.
    pub discarded: usize,
}

/// Where a trial takes a node to lie if it can't be typed.
#[derive(Clone, Copy, PartialEq)]
enum Guess {
    /// This comes first, so that dye takes its source's grid and not that of the coarser flow that carries it.
    NoGrid,
    /// On the first grid that it reads.
    FirstGrid,
}

pub(super) enum Tried {
    /// The loop has been typed.
    Kept,
    /// It is yet to be typed, with these types for the initial values that have no grid.
    Found(Vec<Option<FieldType>>),
}

impl Inferrer<'_> {
    pub(super) fn try_types(&mut self, looped: &expanded::Loop) -> Tried {
        let initials: Vec<_> = looped.body.carries.iter().map(|carry| self.type_of(&carry.initial)).collect();
        let single =
            |ty: &FieldType| ty.layout().is_none().then_some(FieldType { element: ty.element, domain: Domain::Single });
        let mut types: Vec<_> = initials.iter().map(|ty| single(ty.as_ref()?)).collect();
        if types.iter().all(Option::is_none) {
            return Tried::Found(types);
        }
        // A function is tried as one value, but can't stay so.
        let is_function = |ty: &Option<FieldType>| ty.as_ref().is_some_and(|ty| ty.domain == Domain::Function);
        let holdable = |types: &[Option<FieldType>]| -> Vec<_> {
            let pairs = types.iter().cloned().zip(&initials);
            pairs.map(|(ty, initial)| ty.filter(|ty| ty.layout().is_some() || !is_function(initial))).collect()
        };

        let (values, loops, errors) = (self.typed.values.len(), self.typed.loops.len(), self.errors.0.len());
        let (stand_ins, mut guess) = (self.trials.stand_ins, Guess::NoGrid);
        loop {
            let outer = self.trials.guess.replace(guess);
            let fields = self.initials_as(looped, &types);
            let nexts = self.run(looped, fields);
            self.trials.guess = outer;
            let wider: Vec<_> = types.iter().zip(nexts).map(|(ty, next)| Some(widened(ty.as_ref()?, next))).collect();
            let has_guessed = std::mem::replace(&mut self.trials.stand_ins, stand_ins) > stand_ins;
            if !has_guessed && self.errors.0.len() == errors && looped.count > 0 && holdable(&wider) == types {
                return Tried::Kept;
            }
            self.trials.discarded += self.typed.values.len() - values;
            self.typed.values.truncate(values);
            self.typed.loops.truncate(loops);
            self.errors.0.truncate(errors);
            self.forget(&looped.body);
            (guess, types) = match guess {
                _ if wider != types => (Guess::NoGrid, wider),
                Guess::NoGrid if has_guessed => (Guess::FirstGrid, types),
                _ => return Tried::Found(holdable(&types)),
            };
        }
    }

    /// On trial, a node that can't be typed may only be waiting for the state's grid, so a scalar stands in for it.
    pub(super) fn stand_in(&mut self, call: &expanded::Call) -> Option<Field> {
        let guess = self.trials.guess?;
        let fields = call.arguments.iter().filter_map(|argument| match argument.item {
            Argument::Wire(id) => self.fields[id].clone(),
            _ => None,
        });
        let Field { id, ty } = fields.min_by_key(|field| field.ty.layout().is_none())?;
        self.trials.stand_ins += 1;
        let ty = if guess == Guess::FirstGrid { ty } else { FieldType { domain: Domain::Value, ..ty } };
        Some(Field { id, ty: retyped(&ty, Element::Scalar) })
    }

    /// A body that doesn't run, or a level that a pyramid doesn't reach, would otherwise keep what a trial gave it.
    fn forget(&mut self, body: &Body) {
        body.carries.iter().for_each(|carry| self.fields[carry.id] = None);
        body.statements.iter().for_each(|statement| self.forget_statement(statement));
    }

    fn forget_statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Call(expanded::Call { id, .. }) | Statement::Convert(Convert { id, .. }) => {
                self.fields[*id] = None;
            }
            Statement::Loop(looped) => self.forget(&looped.body),
            Statement::Pyramid(Pyramid { down, bottom, up, .. }) => {
                [down, up].into_iter().for_each(|body| self.forget(body));
                bottom.iter().for_each(|statement| self.forget_statement(statement));
            }
        }
    }

    /// `None` if it is broken.
    pub(super) fn type_of(&self, argument: &Argument) -> Option<FieldType> {
        match self.bound(argument)? {
            Bound::Field(field) => Some(field.ty),
            other => Some(FieldType { element: join_elements([&other]).ok()?, domain: Domain::Value }),
        }
    }
}

/// A type with the grid of `next` if it has none, and with its element if it is a scalar that can't hold that.
fn widened(ty: &FieldType, next: Option<FieldType>) -> FieldType {
    let Some(next) = next else { return ty.clone() };
    let axes = next.layout().map(|layout| layout.grid.axes);
    let is_narrow = ty.element == Element::Scalar && !converts(next.element, Element::Scalar, axes);
    let takes_grid = axes.is_some() && (is_narrow || ty.layout().is_none());
    retyped(if takes_grid { &next } else { ty }, if is_narrow { next.element } else { ty.element })
}
