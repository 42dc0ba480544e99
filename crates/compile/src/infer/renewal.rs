//! Carries points round a loop in which they are born and die.
//!
//! State is first typed on the points that it starts on. If its `next` lies on others, or their count changes with time,
//! it is typed on points of its own, whose count the loop carries beside it.

use std::sync::Arc;

use eddyline_graph::Holds;

use super::Inferrer;
use super::points::ONE_NUMBER;
use crate::expanded;
use crate::implicit;
use crate::origin::Origin;
use crate::points::{Room, SetId};
use crate::typed::{Bound, Call, Carry, Field, LoopId, Op, ValueId};
use crate::types::{Domain, FieldType, Points};

/// The carried values that are born and die together: those of one record that start on one set.
pub(super) type Cohort = (Option<expanded::Id>, SetId);

/// What a loop has made for a cohort so far.
pub(super) struct Renewal {
    origin: Arc<Origin>,
    /// The copy of the initial set that is stored as the rest are.
    start: SetId,
    /// The set inside the body, and then the one after it.
    pub current: SetId,
    pub next: Option<SetId>,
    carried_count: ValueId,
}

pub(super) fn cohort(carry: &expanded::Carry, initial: Option<&Field>) -> Option<Cohort> {
    Some((carry.record, initial?.ty.set()?))
}

/// The same type on another set.
pub(super) fn moved(ty: &FieldType, set: SetId) -> FieldType {
    FieldType { element: ty.element, domain: Domain::Points(Points { axes: ty.grid().axes, set }) }
}

impl Inferrer<'_> {
    /// Copies a cohort's initial values to a set that no other loop shares.
    pub(super) fn start_renewal(
        &mut self,
        cohort: Cohort,
        looped: &expanded::Loop,
        initials: &mut [Option<Field>],
    ) -> Renewal {
        let members = looped
            .body
            .carries
            .iter()
            .zip(initials)
            .filter(|(carry, initial)| self::cohort(carry, initial.as_ref()) == Some(cohort));
        let mut members = members.peekable();
        let name = members
            .peek()
            .map_or("", |(carry, _)| carry.name.rsplit_once('.').map_or(&carry.name, |(record, _)| record));
        let origin = Origin::new(&format!("{name} count"), looped.origin.place.as_ref(), Some(&looped.origin));

        let first = &self.typed.sets[cohort.1];
        let (count, room) = (first.count, if let Room::Within(_) = first.room { Room::Reserved } else { first.room });
        let start = self.new_set(count, room, &origin);
        for initial in members.filter_map(|(_, initial)| initial.as_mut()) {
            let call = Call::of(&implicit::CONVERT, vec![Bound::Field(initial.clone())], initial.ty.element);
            *initial = self.push(moved(&initial.ty, start), Op::Call(call), &looped.origin);
        }
        Renewal { origin, start, current: start, next: None, carried_count: count }
    }

    /// Gives a cohort the set that each run of the body sees.
    pub(super) fn enter_renewal(&mut self, renewal: &mut Renewal, looped: LoopId) {
        renewal.carried_count = self.push(ONE_NUMBER, Op::Carried(looped), &renewal.origin).id;
        renewal.current = self.new_set(renewal.carried_count, Room::Within(renewal.start), &renewal.origin);
    }

    /// Carries a cohort's count, and gives it the set that is seen after the loop.
    pub(super) fn end_renewal(&mut self, renewal: &mut Renewal, looped: LoopId) {
        let [initial, next] =
            [renewal.start, renewal.next.unwrap_or(renewal.current)].map(|set| self.typed.sets[set].count);
        let result = self.push(ONE_NUMBER, Op::Result(looped), &renewal.origin).id;
        let (carried, holds) = (renewal.carried_count, Some(Holds::Coordinates));
        self.typed.loops[looped].carries.push(Carry { initial, carried, next, result, record: None, holds });
        renewal.current = self.new_set(result, Room::Within(renewal.start), &renewal.origin);
    }
}
