//! What a wire carries: an element over a domain.

use std::fmt;
use std::sync::Arc;

use eddyline_graph::{ClockUse, Edge, Element, Expr, Holds, Location, Precision};

use crate::points::{self, Set, SetId};
use crate::tiles::{self, Tiles};
use crate::{Format, Resource, Storage, Target};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldType {
    pub element: Element,
    pub domain: Domain,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Domain {
    /// The same everywhere, and worked out wherever it is read.
    Value,
    /// A function of position, worked out wherever it is read.
    Function,
    /// One value, kept on the GPU.
    Single,
    Grid(Layout),
    Points(Points),
}

/// How an attribute lies on points.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Points {
    pub axes: usize,
    pub set: SetId,
}

/// A set's number depends on the rest of the graph, which a lineage must not.
impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}D", self.axes)
    }
}

/// How a field lies on a grid.
#[derive(Clone, PartialEq)]
pub(crate) struct Layout {
    pub grid: Grid,
    pub location: Location,
    pub precision: Precision,
    pub boundary: Boundary,
    /// The only parts of it that are kept, if it is sparse.
    pub tiles: Option<Tiles>,
}

/// Checkpoints hold digests of this text, in which a dense grid says nothing of tiles.
impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { grid, location, precision, boundary, tiles } = self;
        let mut text = f.debug_struct("Layout");
        text.field("grid", grid).field("location", location).field("precision", precision).field("boundary", boundary);
        tiles.iter().for_each(|tiles| _ = text.field("tiles", tiles));
        text.finish()
    }
}

/// Square cells over a box in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    pub axes: usize,
    /// 1 along z in 2D.
    pub resolution: [u32; 3],
    pub origin: [f64; 3],
    pub cell_size: f64,
}

/// What lies beyond the low and the high side of each axis.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Boundary(pub Arc<[[Side; 2]; 3]>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Side {
    pub edge: Edge,
    pub value: Expr,
}

impl FieldType {
    pub fn layout(&self) -> Option<&Layout> {
        if let Domain::Grid(layout) = &self.domain { Some(layout) } else { None }
    }

    pub fn points(&self) -> Option<Points> {
        if let Domain::Points(points) = self.domain { Some(points) } else { None }
    }

    pub fn set(&self) -> Option<SetId> {
        self.points().map(|points| points.set)
    }

    pub fn tiles(&self) -> Option<Tiles> {
        self.layout()?.tiles
    }

    /// The axes of its grid or its points.
    pub fn axes(&self) -> Option<usize> {
        self.layout().map(|layout| layout.grid.axes).or(self.points().map(|points| points.axes))
    }

    /// Whether it has no texture of its own.
    pub fn is_gridless(&self) -> bool {
        matches!(self.domain, Domain::Value | Domain::Function)
    }

    /// The cells that a pass which makes it runs over. Points are the first few of one long row.
    pub fn grid(&self) -> Grid {
        match self.domain {
            Domain::Grid(ref layout) => layout.grid,
            Domain::Points(Points { axes, .. }) => {
                Grid { axes, resolution: [points::MOST, 1, 1], origin: [0.0; 3], cell_size: points::CELL_SIZE }
            }
            Domain::Value | Domain::Function | Domain::Single => Grid::SINGLE,
        }
    }

    pub fn is_on_faces(&self) -> bool {
        self.layout().is_some_and(|layout| layout.location == Location::Faces)
    }

    /// What a state of this type is taken to hold, unless it says.
    pub fn usually_holds(&self) -> Holds {
        match self.layout() {
            Some(_) if self.is_on_faces() => Holds::Velocity,
            Some(_) if self.element == Element::Vector => Holds::Coordinates,
            _ if self.points().is_some() => Holds::Coordinates,
            _ => Holds::Amount,
        }
    }

    pub fn is_f16(&self) -> bool {
        self.layout().is_some_and(|layout| layout.precision == Precision::F16)
    }

    pub fn channels(&self) -> usize {
        self.element.channels(self.grid().axes)
    }

    /// The texture that holds it. Faces need one more texel than there are cells.
    pub fn texture(&self, target: &Target) -> Resource {
        let grid = self.grid();
        let channels = self.channels().next_power_of_two();
        let format = if self.is_f16() && (channels == 4 || target.stores_narrow_f16) {
            Format::F16(channels)
        } else {
            Format::F32(channels)
        };
        let size =
            std::array::from_fn(|axis| grid.resolution[axis] + u32::from(self.is_on_faces() && axis < grid.axes));
        let is_3d = self.layout().is_some() && grid.axes == 3;
        Resource { size, is_3d, format, storage: Storage::Texture, population: None }
    }

    /// The same for a sparse grid: one row of slots, each of which may have an apron.
    pub fn atlas(&self, pitch: u32, population: usize, target: &Target) -> Resource {
        Resource { size: [tiles::ACROSS * pitch, pitch, pitch], population: Some(population), ..self.texture(target) }
    }

    /// Whether a texture of type `self` can be read as `other` as it is.
    pub fn serves_as(&self, other: &Self) -> bool {
        let fits = match (&self.domain, &other.domain) {
            (Domain::Grid(have), Domain::Grid(want)) => {
                // Walls are written into the faces that lie on them.
                let walls_hold = want.location == Location::Centres
                    || have.boundary == want.boundary
                    || !want.boundary.any(Side::holds_faces);
                (have.grid, have.tiles) == (want.grid, want.tiles)
                    && (have.location, have.precision) == (want.location, want.precision)
                    && walls_hold
            }
            (have, want) => have == want,
        };
        fits && self.element == other.element
    }
}

impl Layout {
    /// At the centres, in f32, and clamped.
    pub fn plain(grid: Grid) -> Self {
        let (location, precision) = (Location::Centres, Precision::F32);
        Self { grid, location, precision, boundary: Boundary::all(Edge::Clamp), tiles: None }
    }

    /// A plain one on the same cells.
    pub fn plain_copy(&self) -> Self {
        Self { tiles: self.tiles, ..Self::plain(self.grid) }
    }

    pub fn coarsened(&self, factor: u32, sets: &[Set]) -> Self {
        let tiles = self.tiles.and_then(|tiles| tiles.coarsened(factor, sets));
        Self { grid: self.grid.coarsened(factor), tiles, ..self.clone() }
    }

    pub fn refined(&self, factor: u32) -> Self {
        Self { grid: self.grid.refined(factor), tiles: self.tiles.map(|tiles| tiles.refined(factor)), ..self.clone() }
    }
}

impl Grid {
    /// The one cell of a single value. It has three axes, so that no component is lost.
    pub const SINGLE: Self = Self { axes: 3, resolution: [1; 3], origin: [0.0; 3], cell_size: 1.0 };

    /// ⌈n / factor⌉ cells, each `factor` times the size. They may overhang the box.
    pub fn coarsened(self, factor: u32) -> Self {
        Self {
            resolution: self.resolution.map(|n| n.div_ceil(factor)),
            cell_size: self.cell_size * f64::from(factor),
            ..self
        }
    }

    pub fn refined(self, factor: u32) -> Self {
        let resolution =
            std::array::from_fn(|axis| if axis < self.axes { self.resolution[axis].saturating_mul(factor) } else { 1 });
        Self { resolution, cell_size: self.cell_size / f64::from(factor), ..self }
    }

    pub fn cells(self) -> u64 {
        self.resolution.into_iter().map(u64::from).product()
    }

    pub fn longest_side(self) -> u32 {
        self.resolution.into_iter().max().unwrap_or(1)
    }
}

impl Boundary {
    pub fn all(edge: Edge) -> Self {
        Self::from_fn(|_, _| Side::of(edge))
    }

    /// From each axis and end, 0 being the low one.
    pub fn from_fn(mut side: impl FnMut(usize, usize) -> Side) -> Self {
        Self(Arc::new(std::array::from_fn(|axis| std::array::from_fn(|end| side(axis, end)))))
    }

    pub fn map(&self, side: impl Fn(&Side) -> Side) -> Self {
        Self::from_fn(|axis, end| side(&self.0[axis][end]))
    }

    pub fn any(&self, test: impl Fn(&Side) -> bool) -> bool {
        self.0.as_flattened().iter().any(test)
    }

    pub fn uses(&self) -> ClockUse {
        self.0.as_flattened().iter().fold(ClockUse::default(), |uses, side| uses | side.value.uses())
    }
}

impl Side {
    pub fn of(edge: Edge) -> Self {
        Self { edge, value: 0.0.into() }
    }

    pub fn has_value(&self) -> bool {
        matches!(self.edge, Edge::Constant | Edge::Wall | Edge::Slip)
    }

    /// Whether the faces on this side keep its value.
    pub fn holds_faces(&self) -> bool {
        matches!(self.edge, Edge::Wall | Edge::Slip)
    }
}

/// Whether `from` is turned into `to` with no node to say how. `axes` is `None` with no grid.
pub(crate) fn converts(from: Element, to: Element, axes: Option<usize>) -> bool {
    use Element::{Axial, Colour, Data, Scalar, Vector};
    match (from, to) {
        (Scalar, _) | (Vector | Axial, Vector | Axial | Data(_)) | (Colour | Data(_), Colour | Data(_)) => true,
        (Data(channels), Scalar) => channels == 1,
        (Data(channels), Vector) => channels > 1,
        (Axial, Scalar) => axes != Some(3),
        _ => false,
    }
}
