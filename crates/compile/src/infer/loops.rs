//! Types simulations and repeats, and unrolls pyramids.

use std::sync::Arc;

use eddyline_graph::{Diagnostic, Element, Placed};
use indexmap::IndexSet;

use super::call::join_elements;
use super::renewal::{Cohort, Renewal, cohort, moved};
use super::sparse::{Retiling, retiled};
use super::trials::Tried;
use super::{Inferrer, needs_grid};
use crate::expanded::{self, Argument, LoopKind, Pyramid, SeenLevel};
use crate::origin::Origin;
use crate::points::{Set, varies_with_time};
use crate::typed::{Bound, Carry, Field, Loop, Op, Sibling};
use crate::types::{Domain, FieldType, Layout};

impl Inferrer<'_> {
    /// A carried value keeps the type of its initial value, and each `next` is converted to that. An initial value
    /// with no grid first takes what it lacks from its `next`.
    pub(super) fn iterate(&mut self, looped: &expanded::Loop) {
        let types = match self.try_types(looped) {
            Tried::Kept => return,
            Tried::Found(types) => types,
        };
        let initials = self.initials_as(looped, &types);
        if looped.count == 0 {
            self.assign(&looped.body.carries, initials);
        } else {
            self.run(looped, initials);
        }
    }

    /// The initial values, each as the type that is given for it, or else as it is.
    pub(super) fn initials_as(&mut self, looped: &expanded::Loop, types: &[Option<FieldType>]) -> Vec<Option<Field>> {
        let origin = &looped.origin;
        let initial = |(carry, ty): (&expanded::Carry, &Option<FieldType>)| {
            self.checked(&carry.name, &carry.initial, origin, |this, bound| match ty {
                Some(ty) => {
                    let bound = this.at_carried_points(&carry.initial, bound, ty, origin)?;
                    this.convert(bound, ty.clone(), origin)
                }
                None => this.stored(bound, origin),
            })
        };
        looped.body.carries.iter().zip(types).map(initial).collect()
    }

    /// Types the body and the results. Gives the type of each `next` before it was converted.
    pub(super) fn run(&mut self, looped: &expanded::Loop, initials: Vec<Option<Field>>) -> Vec<Option<FieldType>> {
        // A simulation's state keeps the count that it was given, whatever becomes of those points.
        let cohorts =
            looped.body.carries.iter().zip(&initials).filter_map(|(carry, initial)| cohort(carry, initial.as_ref()));
        let cohorts: IndexSet<_> = cohorts.filter(|_| looped.kind == LoopKind::Simulation).collect();
        let mut renewed = Vec::from_iter(cohorts.into_iter().filter(|&(_, set)| varies_with_time(&self.typed, set)));
        let mark = self.mark();
        loop {
            let given = self.run_renewing(looped, initials.clone(), &renewed);
            let known = renewed.len();
            for ((carry, initial), next) in looped.body.carries.iter().zip(&initials).zip(&given) {
                let is_new = |found: &Cohort| {
                    !renewed.contains(found) && next.as_ref().and_then(FieldType::set).is_some_and(|set| set != found.1)
                };
                renewed.extend(cohort(carry, initial.as_ref()).filter(is_new));
            }
            if renewed.len() == known {
                return given;
            }
            self.roll_back(mark, &looped.body);
        }
    }

    fn run_renewing(
        &mut self,
        looped: &expanded::Loop,
        mut initials: Vec<Option<Field>>,
        renewed: &[Cohort],
    ) -> Vec<Option<FieldType>> {
        let renewal_of = |(carry, initial): (_, &Option<Field>)| {
            renewed.iter().position(|known| Some(*known) == cohort(carry, initial.as_ref()))
        };
        let renewal_of: Vec<_> = looped.body.carries.iter().zip(&initials).map(renewal_of).collect();
        let mut renewals: Vec<_> =
            renewed.iter().map(|&cohort| self.start_renewal(cohort, looped, &mut initials)).collect();
        let expanded::Loop { kind, count, body, origin, .. } = looped;
        let is_own_state = |control: &Placed<Argument>| {
            body.carries.iter().any(|carry| matches!(control.item, Argument::Wire(id) if id == carry.id))
        };
        let is_controlled_within =
            *kind == LoopKind::Repeat || looped.is_paced || looped.control.as_ref().is_some_and(is_own_state);
        let mut control = (!is_controlled_within).then(|| self.control(looped)).flatten();

        let (id, within) = (self.typed.loops.len(), self.within);
        let depth = self.typed.enclosing(within).count();
        self.typed.loops.push(Loop {
            kind: *kind,
            count: *count,
            rough: looped.rough,
            control,
            is_paced: looped.is_paced,
            carries: Vec::new(),
            within,
            depth,
            origin: origin.clone(),
        });
        self.within = Some(id);
        let name = |carry: &expanded::Carry| Origin::new(&carry.name, origin.place.as_ref(), Some(origin));
        renewals.iter_mut().for_each(|renewal| self.enter_renewal(renewal, id));
        let starts = initials.iter().flatten().filter(|_| *kind == LoopKind::Simulation);
        let starts: IndexSet<_> = starts.filter_map(|initial| Some(initial.ty.tiles()?.set)).collect();
        let mut retilings: Vec<_> = starts.iter().map(|&start| self.enter_retiling(start, id)).collect();
        let retiling_of = |index: usize| starts.get_index_of(&initials[index].as_ref()?.ty.tiles()?.set);
        let current = |index: usize, renewals: &[Renewal], retilings: &[Retiling]| {
            let ty = &initials[index].as_ref()?.ty;
            Some(match (renewal_of[index], retiling_of(index)) {
                (Some(renewal), _) => moved(ty, renewals[renewal].current),
                (_, Some(retiling)) => retiled(ty, retilings[retiling].current),
                _ => ty.clone(),
            })
        };
        let carried: Vec<_> = (body.carries.iter().enumerate())
            .map(|(index, carry)| {
                Some(self.push(current(index, &renewals, &retilings)?, Op::Carried(id), &name(carry)))
            })
            .collect();
        let mut seen = carried.clone();
        for (index, field) in seen.iter_mut().enumerate() {
            if let Some((retiling, state)) = retiling_of(index).zip(field.clone()) {
                self.sibling =
                    body.carries[index].record.map(|record| Sibling { record: (record, usize::MAX - id), step: 0 });
                *field = Some(self.follow_tiles(&retilings[retiling], state));
            }
        }
        self.sibling = None;
        self.assign(&body.carries, seen);
        self.statements(&body.statements);
        let given: Vec<_> = body.carries.iter().map(|carry| self.type_of(&carry.next)).collect();
        for (index, next) in given.iter().enumerate().filter_map(|(index, next)| Some((index, next.as_ref()?))) {
            if let Some((renewal, next)) = renewal_of[index].zip(next.set()) {
                renewals[renewal].next.get_or_insert(next);
            }
            // State that starts in the same tiles goes on in the latest that any of it has been put in.
            if let Some((retiling, next)) = retiling_of(index).map(|at| &mut retilings[at]).zip(next.tiles())
                && self.can_follow(retiling.current, next.set)
            {
                retiling.next = retiling.next.max(Some(next.set));
            }
        }
        let next = |(index, carry)| {
            let ty = current(index, &renewals, &retilings)?;
            let on_points = renewal_of[index].and_then(|renewal| Some(moved(&ty, renewals[renewal].next?)));
            let in_tiles = retiling_of(index).and_then(|retiling| Some(retiled(&ty, retilings[retiling].next?)));
            self.next(carry, on_points.or(in_tiles).unwrap_or(ty), origin)
        };
        let nexts: Vec<_> = body.carries.iter().enumerate().map(next).collect();
        if is_controlled_within {
            control = if looped.is_paced { self.pace(looped) } else { self.control(looped) };
        }
        self.within = within;

        let is_whole = nexts.iter().all(Option::is_some) && control.is_some() == looped.control.is_some();
        self.typed.loops[id].control = control;
        renewals.iter_mut().filter(|_| is_whole).for_each(|renewal| self.end_renewal(renewal, id));
        retilings.iter_mut().filter(|_| is_whole).for_each(|retiling| self.end_retiling(retiling, id));
        let mut results = vec![None; body.carries.len()];
        for (index, carry) in body.carries.iter().enumerate() {
            if let (true, Some(initial), Some(carried), Some(next), Some(ty)) =
                (is_whole, &initials[index], &carried[index], &nexts[index], current(index, &renewals, &retilings))
            {
                let result = self.push(ty, Op::Result(id), &name(carry));
                self.typed.loops[id].carries.push(Carry {
                    initial: initial.id,
                    carried: carried.id,
                    next: next.id,
                    result: result.id,
                    record: carry.record,
                    holds: carry.holds,
                });
                results[index] = Some(result);
            }
        }
        self.assign(&body.carries, results);
        given
    }

    pub(super) fn pyramid(&mut self, pyramid: &Pyramid) {
        let Pyramid { down, down_ids, up, seen, origin, .. } = pyramid;
        let mut descending = self.on_one_grid(&down.carries, origin);
        let mut levels = Vec::new();
        let has_coarser = |first: &Option<Field>| {
            first.as_ref().is_some_and(|first| first.ty.grid().longest_side() > pyramid.smallest)
        };
        while has_coarser(&descending[0]) && levels.len() < pyramid.most_halvings as usize {
            self.assign(&down.carries, descending.clone());
            self.level += 1;
            self.statements(&down.statements);
            levels.push(self.fields[down_ids.clone()].to_vec());
            descending = down
                .carries
                .iter()
                .zip(descending)
                .map(|(carry, field)| {
                    let ty = halved(&field?.ty, &self.typed.sets)?;
                    self.next(carry, ty, origin)
                })
                .collect();
        }
        self.assign(&down.carries, descending);
        self.statements(&pyramid.bottom);

        let mut ascending = self.initials(&up.carries, origin);
        // What a preview looks at is put back at the end, where all else has only the pyramid's results to read.
        let (count, mut seen_fields) = (levels.len(), Vec::new());
        if let Some(SeenLevel { bottom_ids, .. }) = seen {
            seen_fields.push((bottom_ids, self.fields[bottom_ids.clone()].to_vec()));
            self.typed.levels.insert(origin.path(), count as u32);
        }
        for (index, level) in levels.into_iter().enumerate().rev() {
            self.fields[down_ids.clone()].clone_from_slice(&level);
            self.assign(&up.carries, ascending);
            self.level += 1;
            self.statements(&up.statements);
            if let Some(SeenLevel { ids, .. }) = seen.as_ref().filter(|seen| seen.level.min(count - 1) == index) {
                seen_fields.push((ids, self.fields[ids.clone()].to_vec()));
            }
            ascending = up
                .carries
                .iter()
                .map(|carry| self.checked(&carry.name, &carry.next, origin, |this, bound| this.stored(bound, origin)))
                .collect();
        }
        seen_fields.into_iter().rev().for_each(|(ids, fields)| self.fields[ids.clone()].clone_from_slice(&fields));
        self.assign(&up.carries, ascending);
    }

    /// The initial values of a pyramid's way down. Those with no grid take the first that another has.
    fn on_one_grid(&mut self, carries: &[expanded::Carry], origin: &Arc<Origin>) -> Vec<Option<Field>> {
        let shared = carries.iter().find_map(|carry| self.type_of(&carry.initial)?.layout().map(Layout::plain_copy));
        let on_grid = |this: &mut Self, bound| match bound {
            Bound::Field(field) if field.ty.layout().is_some() => Ok(field),
            _ => {
                let domain = Domain::Grid(shared.clone().ok_or_else(needs_grid)?);
                let element = join_elements([&bound])?;
                this.convert(bound, FieldType { element, domain }, origin)
            }
        };
        carries.iter().map(|carry| self.checked(&carry.name, &carry.initial, origin, on_grid)).collect()
    }

    fn assign(&mut self, carries: &[expanded::Carry], fields: Vec<Option<Field>>) {
        carries.iter().zip(fields).for_each(|(carry, field)| self.fields[carry.id] = field);
        for carry in carries {
            // A position that is carried by itself goes on being one.
            let is_position = matches!(carry.initial.item, Argument::Wire(id) if self.positions[id].is_some() && self.positions[id] == self.fields[id]);
            let position = carry.position.or(is_position.then_some(carry.id));
            self.positions[carry.id] = position.and_then(|position| self.as_position(position));
        }
    }

    /// An initial or a next value as it is at the points that are carried, if any are.
    fn at_carried_points(
        &mut self,
        argument: &Argument,
        bound: Bound,
        ty: &FieldType,
        origin: &Arc<Origin>,
    ) -> Result<Bound, Diagnostic> {
        let Some(points) = ty.points() else { return Ok(bound) };
        self.at_points(bound, points, self.position_in(argument, points.set).as_ref(), origin)
    }

    fn initials(&mut self, carries: &[expanded::Carry], origin: &Arc<Origin>) -> Vec<Option<Field>> {
        carries
            .iter()
            .map(|carry| self.checked(&carry.name, &carry.initial, origin, |this, bound| this.stored(bound, origin)))
            .collect()
    }

    fn next(&mut self, carry: &expanded::Carry, ty: FieldType, origin: &Arc<Origin>) -> Option<Field> {
        self.checked(&carry.name, &carry.next, origin, |this, bound| {
            let advice = match bound.field().and_then(|field| field.ty.points()) {
                Some(_) => "carry what lies on the same points in one record, and start it on some: `points(0)` has none",
                None => "a carried value keeps the type of its `initial`, so make that with a `grid` or `resample` node to match",
            };
            let bound = this.at_carried_points(&carry.next, bound, &ty, origin);
            bound.and_then(|bound| this.single_or_grid(bound, ty, origin)).map_err(|error| error.help(advice))
        })
    }

    fn pace(&mut self, looped: &expanded::Loop) -> Option<usize> {
        let field =
            self.checked("pace", looped.control.as_ref()?, &looped.origin, |this, bound| match bound {
                Bound::Field(Field { id, ty: ty @ FieldType { element: Element::Vector, domain: Domain::Single } })
                    if matches!(this.typed.values[id].op, Op::Carried(owner) if Some(owner) == this.within) =>
                {
                    Ok(Field { id, ty })
                }
                _ => Err(Diagnostic::new("expected one vector of the simulation's own state")
                    .help("it holds the steps that are needed in a second, and how many of the latest were refused")),
            });
        Some(field?.id)
    }

    fn control(&mut self, looped: &expanded::Loop) -> Option<usize> {
        let name = if looped.kind == LoopKind::Repeat { "until" } else { "substeps" };
        let ty = FieldType { element: Element::Scalar, domain: Domain::Single };
        let field = self.checked(name, looped.control.as_ref()?, &looped.origin, |this, bound| {
            this.single_or_grid(bound, ty, &looped.origin)
        });
        Some(field?.id)
    }

    fn single_or_grid(&mut self, bound: Bound, ty: FieldType, origin: &Arc<Origin>) -> Result<Field, Diagnostic> {
        if ty.domain == Domain::Single && matches!(&bound, Bound::Field(field) if field.ty.domain == Domain::Function) {
            return Err(Diagnostic::new("expected one value, but this varies from place to place"));
        }
        self.convert(bound, ty, origin)
    }

    /// Makes a field of an argument, reporting any fault at the argument's place.
    fn checked(
        &mut self,
        name: &str,
        argument: &Placed<Argument>,
        origin: &Origin,
        make: impl FnOnce(&mut Self, Bound) -> Result<Field, Diagnostic>,
    ) -> Option<Field> {
        let bound = self.bound(argument)?;
        let field = make(self, bound)
            .map_err(|error| origin.blame(error.about(format_args!("`{name}`")), argument.place.as_ref()));
        self.errors.keep(field)
    }
}

fn halved(ty: &FieldType, sets: &[Set]) -> Option<FieldType> {
    Some(FieldType { element: ty.element, domain: Domain::Grid(ty.layout()?.coarsened(2, sets)) })
}
