//! How a pass shares its cells out among workgroups and their invocations.

use crate::typed::Value;
use crate::{points, tiles};

/// The invocations of a chain's one workgroup, which is the most that every device can have.
pub(crate) const CHAIN_THREADS: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Form {
    pub walk: Walk,
    /// How many texels each invocation takes, one after another.
    pub run: u32,
    /// Whether a texel is a strip of four cells.
    pub in_strips: bool,
    /// Whether single texels are read by a sampler with no filtering, and not by loads.
    pub samples_texels: bool,
    /// Whether an invocation copies its uniforms before anything else.
    pub copies_uniforms: bool,
    /// How many grids of sums it adds into, each for a stretch of its points.
    pub tallies: u32,
    /// Whether it makes the apron of each live tile too.
    pub has_apron: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Walk {
    /// A workgroup of this shape to each tile.
    Tiles([u32; 3]),
    /// The same, but only to the tiles that a mask reaches, from a list that a pass before has made.
    ListedTiles([u32; 3]),
    /// The same, for a value that is zero in the same tiles at all times. They are found once, by a probe.
    ProbedTiles([u32; 3]),
    /// Workgroups of this many invocations, along all the rows laid end to end.
    Lines(u32),
    /// A workgroup of this many invocations to each block of points, for as many as a count on the device says.
    Points(u32),
    /// Workgroups of this many invocations, along each row of an atlas's slots.
    AtlasRows(u32),
    /// The same, but only in the tiles that a mask reaches, from a list that a pass before has made.
    ListedSlots(u32),
    /// A workgroup of this many invocations to each live tile.
    LiveTiles(u32),
    /// One workgroup, which makes small values one after another with a barrier between each two.
    Chain,
    /// As the node's own kernel asks: a workgroup of `threads` to each block of cells.
    Whole { threads: [u32; 3], block: [u32; 3] },
    /// A fragment to each pixel.
    Picture,
    /// A vertex to each corner of this many triangles.
    Draw(u32),
}

impl Form {
    pub fn of(walk: Walk) -> Self {
        Self {
            walk,
            run: 1,
            in_strips: false,
            samples_texels: false,
            copies_uniforms: false,
            tallies: 1,
            has_apron: false,
        }
    }

    pub fn over_points(threads: u32) -> Self {
        Self { run: points::BLOCK / threads, ..Self::of(Walk::Points(threads)) }
    }

    pub fn is_over_live_tiles(self) -> bool {
        matches!(self.walk, Walk::AtlasRows(_) | Walk::ListedSlots(_) | Walk::LiveTiles(_))
    }

    /// How many workgroups cover a row of live tiles with this many cells a side.
    pub fn workgroups_in_row(self, side: u32) -> u32 {
        let Walk::AtlasRows(threads) = self.walk else { return tiles::ACROSS };
        let texels = (side + u32::from(self.has_apron)).pow(3) / if self.in_strips { 4 } else { 1 };
        (tiles::ACROSS * texels).div_ceil(threads)
    }

    /// Compact tiles, whose neighbours share cache lines.
    pub fn tile(is_3d: bool) -> [u32; 3] {
        if is_3d { [8, 4, 4] } else { [16, 8, 1] }
    }

    /// The texels that it goes through for a value. Faces need one more than there are cells.
    pub fn extent(self, value: &Value) -> [u32; 3] {
        let grid = value.walked().grid();
        let [width, height, depth] =
            std::array::from_fn(|axis| grid.resolution[axis] + u32::from(value.ty.is_on_faces() && axis < grid.axes));
        [if self.in_strips { width.div_ceil(4) } else { width }, height, depth]
    }

    /// How many workgroups cover these texels.
    pub fn workgroups(self, extent: [u32; 3]) -> [u32; 3] {
        let blocks = |block: [u32; 3]| std::array::from_fn(|axis| extent[axis].div_ceil(block[axis]));
        match self.walk {
            Walk::Tiles([x, y, z]) | Walk::ListedTiles([x, y, z]) | Walk::ProbedTiles([x, y, z]) => {
                blocks([x, y * self.run, z])
            }
            Walk::Lines(threads) => [extent.iter().product::<u32>().div_ceil(threads * self.run), 1, 1],
            Walk::Whole { block, .. } => blocks(block.map(|side| if side == 0 { u32::MAX } else { side })),
            Walk::Points(_)
            | Walk::AtlasRows(_)
            | Walk::ListedSlots(_)
            | Walk::LiveTiles(_)
            | Walk::Chain
            | Walk::Picture
            | Walk::Draw(_) => [1; 3],
        }
    }
}
