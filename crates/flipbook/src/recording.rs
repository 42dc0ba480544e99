//! Turns the frames that were kept into sheets.

use glam::Vec2;

use crate::framed::strips;
use crate::framing::View;
use crate::raster::Rect;
use crate::recorder::Takes;
use crate::tight::Trim;
use crate::{Checks, Error, Green, Image, Layout, Manifest, Texture, Vectors};

/// An effect's frames, and the part of them that the cells show.
pub struct Recording {
    pub(crate) takes: Takes,
    pub(crate) view: View,
    pub(crate) trim: Trim,
}

impl Recording {
    /// Where the cells lie.
    pub fn layout(&self) -> Layout {
        self.view.layout
    }

    /// Goes through the sheet of one of the scene's layers a strip at a time, in the same terms as its pictures.
    /// Each strip comes with the column and the row of its bottom left texel.
    pub fn strips(&self, layer: usize, take: &mut dyn FnMut([usize; 2], Image)) -> Result<(), Error> {
        let (layout, empty) = (self.layout(), self.takes.extents[layer].empty());
        for cell in 0..layout.columns * layout.rows {
            let texels @ Rect { left, bottom, width, height } = layout.texels(cell);
            let part = texels.window().within(layout.window(cell), Vec2::ONE);
            let is_filled = cell < self.takes.schedule.cells.len();
            let framed = is_filled.then(|| self.stored(cell, layer, part, (width, height))).transpose()?;
            for rows in strips((width, height)) {
                let strip = match &framed {
                    Some(framed) => framed.rows(rows.clone()),
                    None => Image::from_fn(width, rows.len(), |_, _| empty),
                };
                take([left, bottom + rows.start], strip);
            }
        }
        Ok(())
    }

    /// Describes the sheets. The checks are left empty, since they need the sheets as they are stored.
    pub fn manifest(&self, textures: Vec<Texture>, vectors: Option<&Vectors>, green: Green) -> Manifest {
        let (Takes { schedule, scene, framing, .. }, View { layout, window }) = (&self.takes, self.view);
        let (frames, picture) = (&schedule.cells, self.takes.picture());
        let seconds = |frame: u64| (frame - frames[0]) as f64 / scene.fps;
        let duration = seconds(schedule.end());
        let crop = window.within(picture, Vec2::ONE);
        let pivot = (framing.pivot.unwrap_or(Vec2::splat(0.5)) - crop.corner) / crop.size;
        Manifest {
            columns: layout.columns,
            rows: layout.rows,
            frames: frames.clone(),
            times: frames.iter().copied().map(seconds).collect(),
            duration,
            fps: frames.len() as f64 / duration,
            is_loop: schedule.stretch.is_loop,
            size: [layout.width, layout.height],
            padding: framing.padding,
            pivot: pivot.into(),
            crop: crop.sides(),
            windows: self.trim.windows.iter().filter(|_| framing.is_tight).map(|window| window.sides()).collect(),
            cutout: self.trim.cutout.iter().map(Vec2::to_array).collect(),
            world_origin: window.corner.into(),
            world_size: window.size.into(),
            motion_scale: vectors.map(|vectors| vectors.scale),
            green,
            textures,
            checks: Checks::default(),
        }
    }
}
