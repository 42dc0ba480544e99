//! Finds the type of a loop's state whose initial value has no grid, from the `next` of that state.
//!
//! That may itself follow from the state, so the body is typed on trial, and again until no type changes. A trial
//! that changes nothing and meets no fault is kept, so most loops are typed only once.

use eddyline_graph::Element;

use super::call::join_elements;
use super::{Inferrer, retyped};
use crate::expanded::{self, Argument, Body, Convert, Locate, Pyramid, Statement};
use crate::typed::{Bound, Field, Typed};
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

/// How much had been made before a trial.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    values: usize,
    loops: usize,
    sets: usize,
    errors: usize,
    stand_ins: usize,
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
        // What has no grid starts on the points of its record, if that has any, and otherwise as one value.
        let first = |(carry, ty): (&expanded::Carry, &Option<FieldType>)| {
            let fields = looped
                .body
                .carries
                .iter()
                .zip(&initials)
                .filter(|(other, _)| other.record.is_some() && other.record == carry.record);
            let points = { fields }.find_map(|(_, ty)| ty.as_ref()?.points());
            let element = ty.as_ref().filter(|ty| ty.axes().is_none())?.element;
            Some(FieldType { element, domain: points.map_or(Domain::Single, Domain::Points) })
        };
        let mut types: Vec<_> = looped.body.carries.iter().zip(&initials).map(first).collect();
        if types.iter().all(Option::is_none) {
            return Tried::Found(types);
        }
        // A function is tried as one value, but can't stay so.
        let is_function = |ty: &Option<FieldType>| ty.as_ref().is_some_and(|ty| ty.domain == Domain::Function);
        let holdable = |types: &[Option<FieldType>]| -> Vec<_> {
            let pairs = types.iter().cloned().zip(&initials);
            pairs.map(|(ty, initial)| ty.filter(|ty| ty.axes().is_some() || !is_function(initial))).collect()
        };

        let (mark, mut guess) = (self.mark(), Guess::NoGrid);
        loop {
            let outer = self.trials.guess.replace(guess);
            let fields = self.initials_as(looped, &types);
            let nexts = self.run(looped, fields);
            self.trials.guess = outer;
            let wider: Vec<_> = types
                .iter()
                .zip(nexts)
                .map(|(ty, next)| {
                    Some(widened(ty.as_ref()?, next.and_then(|next| self.in_older_tiles(next, mark.sets)), mark.sets))
                })
                .collect();
            let has_guessed = self.trials.stand_ins > mark.stand_ins;
            if !has_guessed && self.errors.0.len() == mark.errors && looped.count > 0 && holdable(&wider) == types {
                return Tried::Kept;
            }
            self.roll_back(mark, &looped.body);
            (guess, types) = match guess {
                _ if wider != types => (Guess::NoGrid, wider),
                Guess::NoGrid if has_guessed => (Guess::FirstGrid, types),
                _ => return Tried::Found(holdable(&types)),
            };
        }
    }

    pub(super) fn mark(&self) -> Mark {
        let Typed { values, loops, sets, .. } = &self.typed;
        let (errors, stand_ins) = (self.errors.0.len(), self.trials.stand_ins);
        Mark { values: values.len(), loops: loops.len(), sets: sets.len(), errors, stand_ins }
    }

    /// Undoes the typing of a body.
    pub(super) fn roll_back(&mut self, mark: Mark, body: &Body) {
        self.trials.discarded += self.typed.values.len() - mark.values;
        self.trials.stand_ins = mark.stand_ins;
        self.typed.values.truncate(mark.values);
        self.typed.loops.truncate(mark.loops);
        self.typed.sets.truncate(mark.sets);
        for set in &mut self.typed.sets {
            set.tiling.take_if(|tiling| tiling.table >= mark.values);
        }
        self.errors.0.truncate(mark.errors);
        self.forget(body);
    }

    /// On trial, a node that can't be typed may only be waiting for the state's grid, so a scalar stands in for it.
    pub(super) fn stand_in(&mut self, call: &expanded::Call) -> Option<Field> {
        let guess = self.trials.guess?;
        let fields = call.arguments.iter().filter_map(|argument| match argument.item {
            Argument::Wire(id) => self.fields[id].clone(),
            _ => None,
        });
        let Field { id, ty } = fields.min_by_key(|field| field.ty.axes().is_none())?;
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
            Statement::Call(expanded::Call { id, .. })
            | Statement::Convert(Convert { id, .. })
            | Statement::Locate(Locate { id, .. }) => {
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
/// It can take points too, if they are among the `older` sets that were there before the loop.
fn widened(ty: &FieldType, next: Option<FieldType>, older: usize) -> FieldType {
    let Some(next) = next else { return ty.clone() };
    let is_narrow = ty.element == Element::Scalar && !converts(next.element, Element::Scalar, next.axes());
    let can_hold = next.layout().is_some() || next.set().is_some_and(|set| set < older);
    let takes_grid = can_hold && ty.points().is_none() && (is_narrow || ty.layout().is_none());
    retyped(if takes_grid { &next } else { ty }, if is_narrow { next.element } else { ty.element })
}
