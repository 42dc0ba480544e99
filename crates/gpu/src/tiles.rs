//! A sparse output as it is read back: its live tiles, taken out of their atlas.

use eddyline_compile::{Output, Resource};

/// The live tiles of a sparse grid. It is zero elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Tiles(pub Vec<Tile>);

/// A box of a grid's cells, which lies within the grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    /// The index of its first cell.
    pub corner: [usize; 3],
    /// Its cells along each axis.
    pub size: [usize; 3],
    /// Laid out as those of a dense grid of that size are, so faces have one more along each axis.
    pub values: Vec<f32>,
}

impl Tiles {
    /// `list` has three numbers for each tile, and `texels` the output's for each entry of the atlas.
    pub(crate) fn gather(output: &Output, list: &[f32], atlas: Resource, texels: &[f32]) -> Self {
        let side = output.tiles.expect("it is sparse").side as usize;
        let resolution = output.space.expect("it is a grid").resolution.map(|cells| cells as usize);
        let [width, height, _] = atlas.size.map(|side| side as usize);
        let tile = |(number, place): (usize, &[f32; 3])| {
            let corner = place.map(|place| place as usize * side);
            let size = std::array::from_fn(|axis| side.min(resolution[axis].saturating_sub(corner[axis])));
            let [x, y, z] = atlas.slot(number as u32).expect("it is an atlas").map(|first| first as usize);
            let [nx, ny, nz] = size.map(|cells| cells + usize::from(output.is_on_faces));
            let starts = (z..z + nz).flat_map(|z| (y..y + ny).map(move |y| x + width * (y + height * z)));
            let rows = starts.map(|start| &texels[start * output.channels..][..nx * output.channels]);
            Tile { corner, size, values: rows.collect::<Vec<_>>().concat() }
        };
        Self(list.as_chunks().0.iter().enumerate().map(tile).collect())
    }

    /// The numbers of the whole grid, in the output's shape.
    pub fn dense(&self, output: &Output) -> Vec<f32> {
        let (mut values, channels) = (vec![0.0; output.shape.iter().product()], output.channels);
        let (height, width) = (output.shape[1], output.shape[2]);
        // A tile's last faces are the first of the next, whose own are kept if it is live.
        let mut in_order: Vec<_> = self.0.iter().collect();
        in_order.sort_by_key(|tile| tile.corner);
        for Tile { corner: [x, y, z], size, values: own } in in_order {
            let [nx, ny, _] = size.map(|cells| cells + usize::from(output.is_on_faces));
            for (row, numbers) in own.chunks_exact(nx * channels).enumerate() {
                let start = x + width * (y + row % ny + height * (z + row / ny));
                values[start * channels..][..numbers.len()].copy_from_slice(numbers);
            }
        }
        values
    }
}
