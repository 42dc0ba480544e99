//! How large the cells are, and what part of the world they all show.

use glam::Vec2;

use crate::raster::Window;
use crate::{Error, Layout};

/// The largest texture that engines and desktop GPUs take.
pub(crate) const LONGEST_SIDE: usize = 16384;
/// How far a crop may be shrunk to save doubling a cell's side.
const SQUEEZE: f32 = 0.8;

/// How the pictures are to lie in a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// Cells across.
    pub columns: usize,
    /// Cells down.
    pub rows: usize,
    /// The sheet's width and height, if they aren't to follow from the picture's.
    pub size: Option<[usize; 2]>,
    /// Whether the cells close in on the effect.
    pub crops: bool,
    /// Whether each cell then closes in on its own frame.
    pub is_tight: bool,
    /// Empty texels inside each cell's edge.
    pub padding: usize,
    /// A point that a crop leaves where it is, in shares of the picture from its bottom left.
    pub pivot: Option<Vec2>,
    /// How many times finer than they are wanted the pictures arrive.
    pub supersampling: usize,
}

/// A framing, once the effect's extent is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub layout: Layout,
    /// What the quad shows, in world units. So does each cell that isn't tight, padding included.
    pub window: Window,
}

impl Framing {
    /// Frames `content`, which is a part of a `picture` whose texels are `texel` wide. All are in world units.
    pub(crate) fn view(&self, picture: Window, texel: f32, content: Option<Window>) -> Result<View, Error> {
        let wanted = content.filter(|_| self.crops).map_or(picture, |content| self.about_pivot(picture, content));
        let [width, height] = self.size.unwrap_or_else(|| {
            let [across, up] =
                if self.crops { self.cropped_cell(wanted.size / texel) } else { whole(wanted.size / texel) };
            [across.saturating_mul(self.columns), up.saturating_mul(self.rows)]
        });
        if width.max(height) > LONGEST_SIDE {
            return Err(Error::TooLarge { width, height });
        }
        let layout = Layout { columns: self.columns, rows: self.rows, width, height };
        let (width, height) = layout.whole_cell_size();
        if width.min(height) <= self.padding.saturating_mul(2) {
            return Err(Error::TooSmall { width, height, padding: self.padding });
        }

        let inner = layout.cell_size() - 2.0 * self.padding as f32;
        let keeps_scale = self.crops && self.size.is_none() && !self.allows_powers_of_two();
        let scale = if keeps_scale { texel } else { (wanted.size / inner).max_element() };
        let slack = (inner * scale - wanted.size) * self.pivot.unwrap_or(Vec2::splat(0.5));
        let mut corner = wanted.corner - slack - self.padding as f32 * scale;
        if keeps_scale {
            // Texel for texel, nothing need be filtered.
            corner = picture.corner + ((corner - picture.corner) / texel).round() * texel;
        }
        Ok(View { layout, window: Window { corner, size: layout.cell_size() * scale } })
    }

    /// The least window that holds `content`, and has the pivot at the same shares of it as of the picture.
    fn about_pivot(&self, picture: Window, content: Window) -> Window {
        let Some(share) = self.pivot else { return content };
        let pivot = picture.at(share);
        let below = (pivot - content.corner) / share.max(Vec2::splat(1e-6));
        let above = (content.at(Vec2::ONE) - pivot) / (1.0 - share).max(Vec2::splat(1e-6));
        let size = below.max(above).min(picture.size);
        Window { corner: pivot - share * size, size }
    }

    fn allows_powers_of_two(&self) -> bool {
        self.columns.is_power_of_two() && self.rows.is_power_of_two()
    }

    /// A cell for content of so many texels: powers of two if the sheet can be, or else whole blocks of compression.
    fn cropped_cell(&self, content: Vec2) -> [usize; 2] {
        let padding = 2.0 * self.padding as f32;
        if !self.allows_powers_of_two() {
            return whole((content - 0.01).ceil() + padding).map(|side| side.next_multiple_of(4));
        }
        let side = |content: f32| ((SQUEEZE * content + padding).ceil().min(1e9) as usize).next_power_of_two();
        let scale = (side(content.max_element()) as f32 - padding) / content.max_element();
        (content * scale).to_array().map(side)
    }
}

fn whole(size: Vec2) -> [usize; 2] {
    size.round().to_array().map(|side| side as usize)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PICTURE: Window = Window { corner: Vec2::new(-1.0, 0.0), size: Vec2::new(2.0, 3.0) };
    const PLAIN: Framing = Framing {
        columns: 4,
        rows: 2,
        size: None,
        crops: false,
        is_tight: false,
        padding: 0,
        pivot: None,
        supersampling: 1,
    };

    #[test]
    fn by_default_a_cell_is_the_picture() {
        let view = PLAIN.view(PICTURE, 1.0 / 32.0, None).unwrap();
        assert_eq!(view, View { layout: Layout { columns: 4, rows: 2, width: 256, height: 192 }, window: PICTURE });
    }

    #[test]
    fn sheets_that_no_engine_could_use_are_refused() {
        assert!(matches!(PLAIN.view(PICTURE, 1e-4, None), Err(Error::TooLarge { .. })));
        assert!(matches!(
            Framing { padding: 32, ..PLAIN }.view(PICTURE, 1.0 / 32.0, None),
            Err(Error::TooSmall { .. })
        ));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_crop_holds_its_content_inside_the_padding_unstretched(
            columns in 1..9usize, padding in 0..9usize, corner in (0..90u8, 0..140u8), size in (1..100u8, 1..150u8),
            pivot in proptest::option::of((0.0..=1f32, 0.0..=1f32)), sheet in proptest::option::of(Just([512, 256])),
        ) {
            let texel = 0.01;
            let corner = PICTURE.corner + Vec2::new(corner.0.into(), corner.1.into()) * texel;
            let content = Window { corner, size: Vec2::new(size.0.into(), size.1.into()) * texel };
            let framing = Framing { columns, padding, crops: true, pivot: pivot.map(Vec2::from), size: sheet, ..PLAIN };
            let View { layout, window } = framing.view(PICTURE, texel, Some(content)).unwrap();

            let scale = window.size / layout.cell_size();
            prop_assert!((scale.x / scale.y - 1.0).abs() < 1e-4);
            let room = (content.corner - window.corner).min(window.at(Vec2::ONE) - content.at(Vec2::ONE)) / scale;
            prop_assert!(room.min_element() > padding as f32 - 0.51, "{room}");
            prop_assert!(!columns.is_power_of_two() || (layout.width * layout.height).is_power_of_two());
            if let Some(share) = framing.pivot {
                let place = (PICTURE.at(share) - window.corner) / scale - padding as f32;
                prop_assert!(place.abs_diff_eq(share * (layout.cell_size() - 2.0 * padding as f32), 0.51));
            }
        }
    }
}
