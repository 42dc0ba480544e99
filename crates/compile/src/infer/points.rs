//! Types what lies on points: makes their sets, and follows where they are, so that grids can be read at them.

use std::sync::Arc;

use eddyline_graph::{Diagnostic, Element, GridRule, Port, Read};

use super::call::{Inputs, is_local};
use super::{Inferrer, check_element, needs_grid};
use crate::expanded::{Argument, Id, Locate};
use crate::implicit;
use crate::origin::Origin;
use crate::points::{self, Room, Set, SetId};
use crate::typed::{Bound, Call, Field, Op, ValueId};
use crate::types::{Domain, FieldType, Points};

pub(super) const ONE_NUMBER: FieldType = FieldType { element: Element::Scalar, domain: Domain::Single };

impl Inferrer<'_> {
    /// A set whose count is this value, which is whole.
    pub(super) fn new_set(&mut self, count: ValueId, room: Room, origin: &Arc<Origin>) -> SetId {
        let call =
            Call::of(&implicit::DISPATCH, vec![Bound::Field(Field { id: count, ty: ONE_NUMBER })], Element::Scalar);
        let ty = FieldType { element: Element::Data(4), domain: Domain::Single };
        let dispatch = self.push(ty, Op::Call(call), origin).id;
        self.typed.sets.push(Set { count, dispatch, room, tiling: None });
        self.typed.sets.len() - 1
    }

    /// A set of as many points as one value says.
    pub(super) fn new_points(&mut self, count: Bound, room: Room, origin: &Arc<Origin>) -> SetId {
        let call = Call::of(&implicit::COUNT, vec![count], Element::Scalar);
        let count = self.push(ONE_NUMBER, Op::Call(call), origin).id;
        self.new_set(count, room, origin)
    }

    /// The one set that always has this many points. It lies in no loop, since any may share it.
    pub(super) fn fixed_points(&mut self, count: f64, origin: &Arc<Origin>) -> Result<SetId, Diagnostic> {
        self.check_count(count)?;
        let room = Room::Fixed(count as u32);
        if let Some(known) = self.typed.sets.iter().position(|set| set.room == room) {
            return Ok(known);
        }
        let within = self.within.take();
        let set = self.new_points(Bound::Numbers(count.floor().max(0.0).into()), room, origin);
        self.within = within;
        Ok(set)
    }

    pub(super) fn check_count(&self, count: f64) -> Result<(), Diagnostic> {
        let most = points::MOST.min(self.request.target.longest_side[0].saturating_mul(points::ROW));
        if count.floor() > f64::from(most) {
            return Err(Diagnostic::new(format!("{count} points are over the limit of {most}")));
        }
        Ok(())
    }

    /// The points that a node's result lies on, if it lies on any.
    pub(super) fn points_of(&mut self, inputs: &Inputs<'_>) -> Result<Option<Points>, Diagnostic> {
        let named = |name: &str| Some(&inputs.get(name)?.field()?.ty);
        let found = match &inputs.manifest.output.grid {
            GridRule::Points => return self.counted_out(inputs).map(Some),
            GridRule::Attribute => named("file"),
            GridRule::Of(name) if named(name).and_then(FieldType::axes).is_some() => named(name),
            GridRule::Inputs | GridRule::Everywhere | GridRule::Of(_) => {
                let local = inputs.iter().filter(|(_, port, _)| is_local(port));
                let types = local.filter_map(|(.., bound)| Some(&bound.field()?.ty).filter(|ty| ty.points().is_some()));
                // A scalar is the same in 2D and 3D, so it has the least say.
                types.min_by_key(|ty| ty.element != Element::Vector)
            }
            _ => None,
        };
        Ok(found.and_then(FieldType::points).map(|points| {
            self.position_among(inputs, points.set).and_then(|position| position.ty.points()).unwrap_or(points)
        }))
    }

    fn counted_out(&mut self, inputs: &Inputs<'_>) -> Result<Points, Diagnostic> {
        let (named, origin) = (|name| Some(&inputs.get(name)?.field()?.ty), &inputs.call.origin);
        let given = inputs.constant("axes")?.map_or(3, |axes| axes[0].clamp(2.0, 3.0) as usize);
        let axes = ["like", "within"].into_iter().find_map(|name| named(name)?.axes()).unwrap_or(given);
        let count = inputs.get("count").expect("the manifest has a count");
        check_element(count, Element::Scalar).map_err(|error| inputs.blame("count", error))?;
        let room = named("within").and_then(FieldType::set).map_or(Room::Reserved, Room::Within);
        let set = match count {
            Bound::Numbers(numbers) if let Some(count) = numbers.constant() => self.fixed_points(count[0], origin),
            Bound::Field(field) if !matches!(field.ty.domain, Domain::Value | Domain::Single) => {
                Err(Diagnostic::new("expected one value, but this varies from place to place"))
            }
            _ => Ok(self.new_points(count.clone(), room, origin)),
        };
        Ok(Points { axes, set: set.map_err(|error| inputs.blame("count", error))? })
    }

    /// How many points or cells something has. One value has one.
    pub(super) fn count_of(&mut self, bound: &Bound, origin: &Arc<Origin>) -> Result<Field, Diagnostic> {
        match bound.field().map(|field| &field.ty.domain) {
            Some(Domain::Points(points)) => Ok(Field { id: self.typed.sets[points.set].count, ty: ONE_NUMBER }),
            Some(Domain::Grid(layout)) if let Some(tiles) = layout.tiles => Ok(self.count_in(tiles, origin)),
            Some(Domain::Grid(layout)) => self.stored(Bound::Numbers((layout.grid.cells() as f64).into()), origin),
            Some(Domain::Function) => Err(needs_grid()),
            _ => self.stored(Bound::Numbers(1.0.into()), origin),
        }
    }

    pub(super) fn locate(&mut self, &Locate { id, wire, position }: &Locate) {
        self.fields[id] = self.fields[wire].clone();
        self.positions[id] = self.as_position(position).or_else(|| self.positions[wire].clone());
    }

    pub(super) fn as_position(&self, id: Id) -> Option<Field> {
        self.fields[id].clone().filter(|field| field.ty.points().is_some() && field.ty.element == Element::Vector)
    }

    /// Where the points of a set are, if an argument knows.
    pub(super) fn position_in(&self, argument: &Argument, set: SetId) -> Option<Field> {
        let &Argument::Wire(id) = argument else { return None };
        self.positions[id].clone().filter(|position| self.fields[id].is_some() && position.ty.set() == Some(set))
    }

    pub(super) fn position_among(&self, inputs: &Inputs<'_>, set: SetId) -> Option<Field> {
        inputs.call.arguments.iter().find_map(|argument| self.position_in(argument, set))
    }

    /// A grid or a function as it is at some points. Anything else is the same at all of them.
    pub(super) fn at_points(
        &mut self,
        bound: Bound,
        points: Points,
        position: Option<&Field>,
        origin: &Arc<Origin>,
    ) -> Result<Bound, Diagnostic> {
        let (element, position) = match (bound.field().map(|field| &field.ty), position) {
            (Some(FieldType { element, domain: Domain::Grid(_) | Domain::Function }), Some(position)) => {
                (*element, Bound::Field(position.clone()))
            }
            (Some(FieldType { element, domain: Domain::Function }), None) => (*element, Bound::Numbers(0.0.into())),
            (Some(FieldType { domain: Domain::Grid(_), .. }), None) => {
                let error = Diagnostic::new("a grid is read at points, but they have no position");
                return Err(error.help("put them in a record with a field `position`, or use `sample`"));
            }
            _ => return Ok(bound),
        };
        let call = Call::of(&implicit::AT_POINTS, vec![bound, position], element);
        Ok(Bound::Field(self.push(FieldType { element, domain: Domain::Points(points) }, Op::Call(call), origin)))
    }

    /// Fits an input that lies on points, or that is read from them. `None` if it fits as it would on a grid.
    pub(super) fn fit_points(
        &mut self,
        bound: &Bound,
        port: &Port,
        reader: &FieldType,
        position: Option<&Field>,
        origin: &Arc<Origin>,
    ) -> Result<Option<Bound>, Diagnostic> {
        let (reads, field) = (|read| port.reads.contains(&read), bound.field());
        match (field.map(|field| &field.ty.domain), reader.points()) {
            (Some(Domain::Points(_)), _) if reads(Read::Neighbours) || port.reads == [Read::Sample] => {
                return Err(needs_splat());
            }
            (Some(Domain::Points(_)), _) => {
                field.iter().filter(|_| reads(Read::Cell)).try_for_each(|field| check_set(field, reader))?;
            }
            (_, None) => return Ok(None),
            (Some(Domain::Grid(_) | Domain::Function), Some(points))
                if reads(Read::Cell) && !reads(Read::Neighbours) && !reads(Read::Load) =>
            {
                return self.at_points(bound.clone(), points, position, origin).map(Some);
            }
            (Some(Domain::Grid(_) | Domain::Function), _) if is_local(port) => {
                let error = Diagnostic::new("it is read round a cell, but another input lies on points");
                return Err(error.help("work this node out on a grid, and read its result at the points"));
            }
            (Some(Domain::Function), _) if reads(Read::Load) => {
                return Err(Diagnostic::new("it lies on no points yet").help("put it on them with `resample`"));
            }
            (Some(Domain::Grid(_)), _) => return Ok(None),
            _ => {}
        }
        Ok(Some(bound.clone()))
    }
}

pub(crate) fn needs_splat() -> Diagnostic {
    Diagnostic::new("expected a grid, but this lies on points").help("put it on one with `splat`")
}

/// Checks that `field` can be read point for point by something of type `reader`, if it lies on points.
pub(super) fn check_set(field: &Field, reader: &FieldType) -> Result<(), Diagnostic> {
    match (field.ty.set(), &reader.domain) {
        (None, _) => Ok(()),
        (Some(set), Domain::Points(points)) if set == points.set => Ok(()),
        (_, Domain::Points(_)) => Err(Diagnostic::new("it lies on other points than the rest")
            .help("take both from one record, or read it by number with `pick`")),
        (_, Domain::Grid(_)) => Err(needs_splat()),
        _ => {
            Err(Diagnostic::new("expected one value, but this lies on points")
                .help("make one value of it with `reduce`"))
        }
    }
}
