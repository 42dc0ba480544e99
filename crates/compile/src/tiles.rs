//! Sparse grids, which keep only their live tiles and are zero elsewhere.
//!
//! The live tiles are a set of points, so they are counted, carried round loops and given room as points are. A value on
//! them lies in an atlas, and a table over the whole box says where each tile is in that. Coarser and finer grids share
//! the tiles for as long as each has whole cells, and past that take the larger tiles that those were chosen within.

use std::fmt;

use eddyline_graph::Read;

use crate::points::{Set, SetId};
use crate::typed::{Typed, Value, ValueId};
use crate::types::{Domain, FieldType};

/// The cells along a tile of the grid that it is made for.
pub(crate) const SIDE: u32 = 8;
/// The most along a tile of a finer one, for which a kernel can still tell a row of tiles apart by dividing floats.
pub(crate) const LONGEST_SIDE: u32 = 48;
/// The most cells along a sparse grid, in which an f32 still places a sample to a 256th of one.
pub(crate) const WIDEST: u32 = 1 << 14;
/// The tiles in a row of an atlas.
pub(crate) const ACROSS: u32 = 16;

/// How a grid lies in live tiles.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tiles {
    pub set: SetId,
    /// The cells along each.
    pub side: u32,
}

/// A set's number depends on the rest of the graph, which a lineage must not.
impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tiles of {}", self.side)
    }
}

/// What makes a set's points the live tiles of a box.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    /// Each point's place in the box, counted in tiles.
    pub list: ValueId,
    /// A grid with a cell for each place: its tile's slot in the atlas, or 0 if that isn't live.
    pub table: ValueId,
    /// The larger tiles that these all lie within, whose side is counted in these.
    pub within: Option<Tiles>,
    /// The tiles that these take the place of.
    pub earlier: Option<SetId>,
}

impl Tiles {
    pub fn tiling(self, sets: &[Set]) -> Tiling {
        sets[self.set].tiling.expect("a sparse grid lies on a set of tiles")
    }

    /// Those of a grid whose cells are `factor` times the size. With none, it is dense.
    pub fn coarsened(self, factor: u32, sets: &[Set]) -> Option<Self> {
        if self.side.is_multiple_of(factor) {
            return Some(Self { side: self.side / factor, ..self });
        }
        self.tiling(sets).within.and_then(|_| self.pages(sets).coarsened(factor, sets))
    }

    /// The larger tiles that they lie within, on the same grid; or themselves if there are none.
    pub fn pages(self, sets: &[Set]) -> Self {
        self.tiling(sets).within.map_or(self, |within| within.refined(self.side))
    }

    pub fn refined(self, factor: u32) -> Self {
        Self { side: self.side.saturating_mul(factor), ..self }
    }
}

impl Typed {
    pub fn tiling(&self, ty: &FieldType) -> Option<Tiling> {
        Some(ty.tiles()?.tiling(&self.sets))
    }

    /// What a pass needs besides a value's inputs, to go through live tiles and to find those of what it reads.
    pub fn tile_reads(&self, value: &Value) -> Vec<ValueId> {
        let Some(call) = value.call() else { return Vec::new() };
        let walked = [&value.ty, value.walked()].into_iter().filter_map(FieldType::tiles);
        let walked = walked.flat_map(|tiles| [tiles.tiling(&self.sets).list, self.sets[tiles.set].count]);
        let scattered = self.tiling(&value.ty).filter(|_| call.kernel().is_some()).map(|tiling| tiling.table);
        let looked_up = value.reads().filter_map(|(_, field)| Some(self.tiling(&field.ty)?.table));
        let loaded = value.reads().filter(|(port, _)| port.reads.contains(&Read::Load));
        let pages = loaded.filter_map(|(_, field)| Some(field.ty.tiles()?.pages(&self.sets).tiling(&self.sets).table));
        let can_number =
            !matches!(value.walked().domain, Domain::Grid(_) | Domain::Function) || call.kernel().is_some();
        let numbered = call.fields().filter(|_| can_number).filter_map(|field| Some(self.tiling(&field.ty)?.list));
        walked.chain(scattered).chain(looked_up).chain(pages).chain(numbered).collect()
    }
}
