//! Where the cells lie in a sheet: the first at the top left, and then row by row.

use glam::Vec2;

use crate::Sheet;
use crate::fill::fill_halved;
use crate::raster::{Rect, Window, centre};

/// Under this alpha, rounding has left too little of a texel's colour for it to count in full.
const FAINT: f32 = 8.0 / 255.0;

/// A sheet's cells. As in an engine, they are equal shares of it, whether or not those come to whole texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Cells across.
    pub columns: usize,
    /// Cells down.
    pub rows: usize,
    /// The sheet's width in texels.
    pub width: usize,
    /// Its height.
    pub height: usize,
}

impl Layout {
    pub(crate) fn cell_size(self) -> Vec2 {
        Vec2::new(self.width as f32 / self.columns as f32, self.height as f32 / self.rows as f32)
    }

    /// The size of a picture of one cell.
    pub(crate) fn whole_cell_size(self) -> (usize, usize) {
        (self.width / self.columns, self.height / self.rows)
    }

    /// A cell's column, and its row from the bottom.
    fn place(self, cell: usize) -> (usize, usize) {
        (cell % self.columns, self.rows - 1 - cell / self.columns)
    }

    pub(crate) fn window(self, cell: usize) -> Window {
        let (column, row) = self.place(cell);
        Window { corner: Vec2::new(column as f32, row as f32) * self.cell_size(), size: self.cell_size() }
    }

    /// The texels whose centres are in a cell.
    pub(crate) fn texels(self, cell: usize) -> Rect {
        let (column, row) = self.place(cell);
        let x = |column: usize| (2 * column * self.width + self.columns) / (2 * self.columns);
        let y = |row: usize| (2 * row * self.height + self.rows) / (2 * self.rows);
        Rect { left: x(column), bottom: y(row), width: x(column + 1) - x(column), height: y(row + 1) - y(row) }
    }

    /// Gives each texel of no alpha the colour of those nearest to it in its cell, so that filtering draws no dark
    /// fringe. The sheet has straight alpha. An empty cell takes the colours of the
    /// last one that wasn't, or else the first.
    pub fn bleed(self, sheet: &mut Sheet) {
        let cells = (0..self.columns * self.rows).map(|cell| self.texels(cell));
        let is_seen = |rect: &Rect| rect.places().any(|(x, y)| sheet.texel(x, y).w > 0.0);
        let seen: Vec<_> = cells.clone().map(|rect| Some(rect).filter(is_seen)).collect();
        let Some(mut source) = seen.iter().flatten().next().copied() else { return };
        for (rect, seen) in cells.zip(seen) {
            source = seen.unwrap_or(source);
            let colours = fill_halved(source.width, source.height, &|x, y| {
                let texel = sheet.texel(source.left + x, source.bottom + y);
                (texel.truncate(), (texel.w / FAINT).min(1.0))
            });
            for (x, y) in rect.places() {
                if sheet.texel(x, y).w == 0.0 {
                    sheet.set(x, y, colours.sample(centre(x - rect.left, y - rect.bottom) / 2.0).extend(0.0));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_texel_is_in_one_cell(columns in 1..8usize, rows in 1..8usize, width in 8..40usize, height in 8..40usize) {
            let layout = Layout { columns, rows, width, height };
            let mut counts = crate::Raster::<f32>::blank(width, height);
            (0..columns * rows).flat_map(|cell| layout.texels(cell).places()).for_each(|at| counts[at] += 1.0);
            prop_assert!(counts.texels.iter().all(|&count| count == 1.0));
            let first = layout.texels(0);
            prop_assert_eq!((first.left, first.bottom + first.height), (0, height));
        }
    }
}
