//! Where on the screen a place in the world is.

use eddyline_compile::Space;
use egui::emath::RectTransform;
use egui::{Painter, Pos2, Rect, Stroke, StrokeKind, pos2, vec2};

use crate::picture::Picture;
use crate::theme;
use crate::viewport::Projection;

/// A box of the world, seen from the front.
#[derive(Clone, Copy)]
pub struct World {
    to_screen: RectTransform,
    /// Whether the picture shows this box. One from a camera has no place in the world.
    pub is_pictured: bool,
}

impl World {
    /// The box `space` over a picture that fills `rect`. With none, it is the picture's own.
    pub fn over(picture: &Picture, rect: Rect, space: Option<Space>) -> Option<Self> {
        let own =
            picture.form.space.filter(|own| picture.form.is_dotted || space.is_none_or(|space| lines_up(own, &space)));
        let Space { origin: [x, y, _], extent: [width, height, _], .. } = own.or(space)?;
        let world = Rect::from_min_size(pos2(x as f32, y as f32), vec2(width as f32, height as f32));
        let front = Rect::from_center_size(rect.center(), world.size() * (rect.size() / world.size()).min_elem());
        let to_screen = RectTransform::from_to(world, Rect::from_min_max(front.left_bottom(), front.right_top()));
        Some(Self { to_screen, is_pictured: own.is_some() })
    }

    /// Draws the box, if the picture doesn't show it.
    pub fn outline(&self, painter: &Painter) {
        if !self.is_pictured {
            let front = Rect::from_two_pos(self.to_screen.to().min, self.to_screen.to().max);
            painter.rect_stroke(front, 0.0, Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.3)), StrokeKind::Inside);
        }
    }

    pub fn on_screen(&self, x: f64, y: f64) -> Pos2 {
        self.to_screen * pos2(x as f32, y as f32)
    }

    pub fn place(&self, at: Pos2) -> Pos2 {
        self.to_screen.inverse() * at
    }

    /// The same as a camera that looks along −z, in a panel that fills `rect`.
    pub fn projection(&self, rect: Rect) -> Projection {
        let (centre, scale) = (self.on_screen(0.0, 0.0), self.to_screen.scale().x.into());
        Projection {
            rect,
            eye: glam::DVec3::ZERO,
            rotation: glam::DQuat::IDENTITY,
            is_orthographic: true,
            centre,
            scale,
        }
    }

    pub fn width(&self) -> f32 {
        self.to_screen.from().width()
    }

    /// The length in the world of one point on the screen.
    pub fn grain(&self) -> f32 {
        self.to_screen.scale().x.recip()
    }
}

/// Whether two boxes start at one corner and are as wide as each other.
pub fn lines_up(a: &Space, b: &Space) -> bool {
    a.origin[..2] == b.origin[..2] && (a.extent[0] / b.extent[0] - 1.0).abs() < 1e-6
}

/// With the fewest decimals that keep it to within `grain`, so that files stay short.
pub fn rounded(number: f32, grain: f32) -> f64 {
    let scale = 10_f64.powi(-(grain.log10().floor() as i32).clamp(-12, 0));
    (f64::from(number) * scale).round() / scale + 0.0
}

/// How far `point` is from the straight piece between two others.
pub fn distance_to_segment(point: Pos2, [start, end]: [Pos2; 2]) -> f32 {
    let along = (point - start).dot(end - start) / (end - start).length_sq().max(f32::MIN_POSITIVE);
    point.distance(start.lerp(end, along.clamp(0.0, 1.0)))
}
