//! Types what lies in live tiles: makes their sets, and carries them round a simulation in which they wake and sleep.

use std::sync::Arc;

use eddyline_graph::{Diagnostic, Edge, Element, GridRule, Holds, Location};

use super::Inferrer;
use super::call::{Inputs, join_elements};
use super::points::ONE_NUMBER;
use super::renewal::moved;
use crate::implicit;
use crate::origin::Origin;
use crate::points::{Room, SetId, varies_with_time};
use crate::tiles::{SIDE, Tiles, Tiling};
use crate::typed::{Bound, Call, Carry, Field, LoopId, Op, ValueId};
use crate::types::{Domain, FieldType, Grid, Layout, Side};

/// The sets of a simulation's tiles, from the smallest to the largest that those lie within.
pub(super) struct Retiling {
    /// What names them in a checkpoint.
    origin: Arc<Origin>,
    pub initial: SetId,
    /// The set inside the body, and then the one after it.
    pub current: SetId,
    pub next: Option<SetId>,
}

/// The same type in other tiles.
pub(super) fn retiled(ty: &FieldType, set: SetId) -> FieldType {
    let layout = ty.layout().expect("it lies in tiles");
    let tiles = layout.tiles.map(|tiles| Tiles { set, ..tiles });
    FieldType { element: ty.element, domain: Domain::Grid(Layout { tiles, ..layout.clone() }) }
}

/// Why a grid can't leave out any of its box, if it can't. The edge of its live tiles follows the rule of its top side.
pub(super) fn why_dense(layout: &Layout) -> Option<&'static str> {
    let blows = |side: &Side| side.holds_faces() && side.value.constant().is_none_or(|it| it.iter().any(|v| *v != 0.0));
    let is_flow = layout.location == Location::Faces;
    if layout.grid.axes == 2 {
        Some("it is flat")
    } else if layout.boundary.any(|side| matches!(side.edge, Edge::Repeat | Edge::Mirror)) {
        Some("a side repeats or mirrors")
    } else if is_flow && layout.boundary.0[1][1].holds_faces() {
        Some("its top is closed")
    } else {
        (is_flow && layout.boundary.any(blows)).then_some("a wall moves")
    }
}

impl Inferrer<'_> {
    /// Whether a field lies in live tiles, or is a blank that can be put in some.
    fn is_sparse(&self, bound: &Bound) -> bool {
        let Some((field, layout)) = bound.field().and_then(|field| Some((field, field.ty.layout()?))) else {
            return false;
        };
        let is_blank = |call: &Call| matches!(call.primitive.manifest.output.grid, GridRule::Blank(_));
        layout.tiles.is_some()
            || (self.typed.values[field.id].call().is_some_and(is_blank) && why_dense(layout).is_none())
    }

    /// The input `sparse` or `dense`, by how the named one lies.
    pub(super) fn picked(&mut self, inputs: &Inputs<'_>, name: &str) -> Result<Field, Diagnostic> {
        let get = |name| inputs.get(name).expect("the manifest has been checked");
        match get(if self.is_sparse(get(name)) { "sparse" } else { "dense" }) {
            Bound::Field(field) => Ok(field.clone()),
            numbers => {
                let ty = FieldType { element: join_elements([numbers])?, domain: Domain::Value };
                self.convert(numbers.clone(), ty, &inputs.call.origin)
            }
        }
    }

    /// Zeros on the named input's grid, in the tiles that the input `tiles` lists. A grid that isn't sparse is handed on.
    pub(super) fn in_tiles(&mut self, inputs: &Inputs<'_>, name: &str) -> Result<Field, Diagnostic> {
        let like = inputs.get(name).expect("the manifest has been checked");
        let Some((field, layout)) = like.field().and_then(|field| Some((field, field.ty.layout()?))) else {
            return Err(inputs.blame(name, super::needs_grid()));
        };
        if !self.is_sparse(like) {
            return Ok(field.clone());
        }
        let is_new =
            |set: &SetId| self.typed.sets[*set].room == Room::Reserved && self.typed.sets[*set].tiling.is_none();
        let list = inputs.get("tiles").and_then(Bound::field).filter(|list| list.ty.element == Element::Vector);
        let Some((list, set)) = list.and_then(|list| Some((list, list.ty.set().filter(is_new)?))) else {
            let error = Diagnostic::new(
                "expected a vector on points that are counted by a wire, and are no other grid's tiles",
            );
            return Err(inputs.blame("tiles", error));
        };
        let places = layout.grid.coarsened(SIDE);
        let within = inputs.get("within").and_then(|within| within.field()?.ty.layout());
        if within.is_some_and(|within| within.grid != places) {
            return Err(
                inputs.blame("within", Diagnostic::new(format!("expected a cell for every {SIDE}³ of `{name}`")))
            );
        }
        let (within, earlier) = (within.and_then(|within| within.tiles), layout.tiles.map(|tiles| tiles.set));
        self.make_tiles(set, list.id, places, within, earlier, &inputs.call.origin);
        let domain = Domain::Grid(Layout { tiles: Some(Tiles { set, side: SIDE }), ..layout.clone() });
        self.convert(Bound::Numbers(0.0.into()), FieldType { domain, ..field.ty }, &inputs.call.origin)
    }

    fn make_tiles(
        &mut self,
        set: SetId,
        list: ValueId,
        places: Grid,
        within: Option<Tiles>,
        earlier: Option<SetId>,
        origin: &Arc<Origin>,
    ) {
        let listed = Field { id: list, ty: self.typed.values[list].ty.clone() };
        let count = Field { id: self.typed.sets[set].count, ty: ONE_NUMBER };
        let call = Call::of(&implicit::TABLE, vec![Bound::Field(listed), Bound::Field(count)], Element::Scalar);
        let ty = FieldType { element: Element::Scalar, domain: Domain::Grid(Layout::plain(places)) };
        let table = self.push(ty, Op::Call(call), origin).id;
        self.typed.sets[set].tiling = Some(Tiling { list, table, within, earlier });
    }

    /// How many cells some tiles have, with any that overhang the box.
    pub(super) fn count_in(&mut self, tiles: Tiles, origin: &Arc<Origin>) -> Field {
        let count = Bound::Field(Field { id: self.typed.sets[tiles.set].count, ty: ONE_NUMBER });
        let call =
            Call::of(&implicit::CELLS, vec![count, Bound::Numbers(f64::from(tiles.side).into())], Element::Scalar);
        self.push(ONE_NUMBER, Op::Call(call), origin)
    }

    /// The latest of the tiles that a grid's have taken the place of, among the sets that come before `older`.
    pub(super) fn in_older_tiles(&self, ty: FieldType, older: usize) -> Option<FieldType> {
        let Some(tiles) = ty.tiles() else { return Some(ty) };
        let mut sets = std::iter::successors(Some(tiles.set), |&set| self.typed.sets[set].tiling?.earlier);
        Some(retiled(&ty, sets.find(|&set| set < older)?))
    }

    /// A set of tiles, and then the larger ones that it lies within.
    fn nested(&self, set: SetId) -> Vec<SetId> {
        std::iter::successors(Some(set), |&set| Some(self.typed.sets[set].tiling?.within?.set)).collect()
    }

    /// Gives state that starts in some tiles those that each run of the body sees.
    pub(super) fn enter_retiling(&mut self, initial: SetId, looped: LoopId) -> Retiling {
        let (around, made) =
            (&self.typed.loops[looped].origin, &self.typed.values[self.typed.sets[initial].dispatch].origin);
        let origin =
            Origin::new(&format!("tiles of {}", made.path().replace('/', " ")), around.place.as_ref(), Some(around));
        let current = self.carried_tiles(initial, &Op::Carried(looped), &origin);
        Retiling { origin, initial, current, next: varies_with_time(&self.typed, initial).then_some(initial) }
    }

    /// State keeps the grid of its initial value. So if that one's tiles change, the body sees it in those of this step.
    pub(super) fn follow_tiles(&mut self, retiling: &Retiling, state: Field) -> Field {
        let Some(next) = retiling.next else { return state };
        let (ty, origin) = (retiled(&state.ty, next), self.typed.values[state.id].origin.clone());
        let copy = Call::of(&implicit::CONVERT, vec![Bound::Field(state)], ty.element);
        self.push(ty, Op::Call(copy), &origin)
    }

    /// Carries the tiles' counts and lists, and gives the state the tiles that are seen after the loop.
    pub(super) fn end_retiling(&mut self, retiling: &mut Retiling, looped: LoopId) {
        let result = self.carried_tiles(retiling.initial, &Op::Result(looped), &retiling.origin);
        let ends = [retiling.initial, retiling.current, retiling.next.unwrap_or(retiling.current), result];
        let ends = ends.map(|set| self.nested(set));
        for depth in 0..ends[0].len() {
            let sets = ends.each_ref().map(|nested| &self.typed.sets[nested[depth]]);
            let lists = sets.map(|set| set.tiling.expect("they are tiles").list);
            for [initial, carried, next, result] in [sets.map(|set| set.count), lists] {
                let carry = Carry { initial, carried, next, result, record: None, holds: Some(Holds::Coordinates) };
                self.typed.loops[looped].carries.push(carry);
            }
        }
        retiling.current = result;
    }

    /// Whether state that lies in one set of tiles can go on in another.
    pub(super) fn can_follow(&self, current: SetId, next: SetId) -> bool {
        let places = |set| {
            let tilings = self.nested(set).into_iter().filter_map(|set| self.typed.sets[set].tiling);
            tilings.map(|tiling| self.typed.values[tiling.table].ty.grid()).collect::<Vec<_>>()
        };
        places(current) == places(next)
    }

    /// Tiles like some others, whose counts and lists are values that a loop hands on.
    fn carried_tiles(&mut self, like: SetId, handed_on: &Op, origin: &Arc<Origin>) -> SetId {
        let Tiling { list, table, within, .. } = self.typed.sets[like].tiling.expect("they are tiles");
        let named = |name: &str| Origin::new(name, origin.place.as_ref(), Some(origin));
        let within =
            within.map(|within| Tiles { set: self.carried_tiles(within.set, handed_on, &named("within")), ..within });
        let count = self.push(ONE_NUMBER, handed_on.clone(), &named("count")).id;
        let set = self.new_set(count, Room::Within(like), origin);
        let list = self.push(moved(&self.typed.values[list].ty, set), handed_on.clone(), &named("list")).id;
        self.make_tiles(set, list, self.typed.values[table].ty.grid(), within, Some(like), origin);
        set
    }
}
