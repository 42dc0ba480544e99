//! Closes each cell in on its own frame, and cuts the quad down to what any frame shows.

use glam::Vec2;

use crate::framing::View;
use crate::outline::Outline;
use crate::recorder::Takes;
use crate::{Error, Window};

/// The most that a frame is enlarged. Past that, it would be read from mipmaps too coarse for the padding.
const CLOSEST: f32 = 8.0;
/// How many times more it may be enlarged along one axis. A mipmap is chosen for the finer one, and blurs the other.
const MOST_STRETCH: f32 = 2.0;

/// What the frames need of the quad, in shares of it.
pub(crate) struct Trim {
    /// What each frame's cell shows if it is tight.
    pub windows: Vec<Window>,
    /// A convex polygon round all the frames.
    pub cutout: Vec<Vec2>,
}

impl Trim {
    pub fn of(takes: &Takes, view: View) -> Result<Self, Error> {
        let (cell_size, mut windows, mut all) = (view.layout.cell_size(), Vec::new(), Vec::new());
        let inner = 1.0 - 2.0 * takes.framing.padding as f32 / cell_size;
        for (frame, tickets) in &takes.pictures {
            let mut outlines = Vec::new();
            for ((&ticket, layer), extent) in tickets.iter().zip(&takes.scene.layers).zip(&takes.extents) {
                let window = layer.window.within(view.window, Vec2::ONE);
                outlines.extend(Outline::of(&takes.spool.get(ticket)?, extent.empty(), window));
            }
            let outline = outlines.into_iter().reduce(Outline::union);
            if takes.schedule.cells.contains(frame) {
                windows.push(outline.map_or(Window::WHOLE, |outline| padded(outline.bounds(), inner)));
            }
            all.extend(outline);
        }
        let square = || vec![Vec2::ONE, Vec2::Y, Vec2::ZERO, Vec2::X];
        let filtered = all.into_iter().reduce(Outline::union).map(|all| all.grown(1.0 / cell_size.min_element()));
        Ok(Self { windows, cutout: filtered.map_or_else(square, |outline| outline.polygon()) })
    }
}

/// A part of the quad that has some content within an `inner` share of itself.
fn padded(content: Window, inner: Vec2) -> Window {
    let size = content.size / inner;
    let size = size.max(Vec2::splat((size.max_element() / MOST_STRETCH).max(1.0 / CLOSEST))).min(Vec2::ONE);
    Window { corner: (content.at(Vec2::splat(0.5)) - size / 2.0).clamp(Vec2::ZERO, 1.0 - size), size }
}
