//! Where times and values lie on the screen, and the grid that shows it.

use egui::{Align2, FontId, Painter, Pos2, Rect, Stroke, Vec2, pos2};

use crate::session::Tempo;
use crate::theme;

/// Further out than this, in points, a line is cut short so that it can still be drawn.
const FAR: f64 = 1e5;

#[derive(Clone, Copy)]
pub struct Axes {
    pub rect: Rect,
    /// The seconds at its left and right.
    pub times: [f64; 2],
    /// The values at its bottom and top.
    pub values: [f64; 2],
}

impl Axes {
    /// A range with this share more at each end, and with some length even if it had none.
    pub fn around([low, high]: [f64; 2], share: f64) -> [f64; 2] {
        let margin =
            if high - low > 1e-9 * high.abs().max(1.0) { share * (high - low) } else { 0.5 * high.abs().max(1.0) };
        [low - margin, high + margin]
    }

    /// The seconds and the value that one point stands for, rightwards and downwards.
    pub fn grain(&self) -> [f64; 2] {
        let size = self.rect.size().max(Vec2::splat(1.0));
        [(self.times[1] - self.times[0]) / f64::from(size.x), (self.values[0] - self.values[1]) / f64::from(size.y)]
    }

    pub fn x(&self, time: f64) -> f32 {
        self.rect.left() + ((time - self.times[0]) / self.grain()[0]).clamp(-FAR, FAR) as f32
    }

    pub fn point(&self, time: f64, value: f64) -> Pos2 {
        pos2(self.x(time), self.rect.top() + ((value - self.values[1]) / self.grain()[1]).clamp(-FAR, FAR) as f32)
    }

    pub fn time(&self, x: f32) -> f64 {
        self.times[0] + f64::from(x - self.rect.left()) * self.grain()[0]
    }

    pub fn value(&self, y: f32) -> f64 {
        self.values[1] + f64::from(y - self.rect.top()) * self.grain()[1]
    }

    /// A value with no more digits than the pointer can tell apart.
    pub fn coarse(&self, value: f64) -> f64 {
        let steps = 10_f64.powi(-self.grain()[1].abs().log10().floor().min(0.0) as i32);
        (value * steps).round() / steps
    }

    pub fn pan(&mut self, by: Vec2) {
        let [time, value] = self.grain();
        self.times = self.times.map(|end| end - f64::from(by.x) * time);
        self.values = self.values.map(|end| end - f64::from(by.y) * value);
    }

    pub fn zoom(&mut self, about: Pos2, by: Vec2) {
        let zoomed = |range: [f64; 2], middle: f64, by: f32| {
            let new = range.map(|end| middle + (end - middle) / f64::from(by));
            if (1e-5..1e9).contains(&((new[1] - new[0]) / middle.abs().max(1.0))) { new } else { range }
        };
        (self.times, self.values) =
            (zoomed(self.times, self.time(about.x), by.x), zoomed(self.values, self.value(about.y), by.y));
    }

    /// Lines at round frames, with their numbers in the ruler.
    pub fn frames(&self, painter: &Painter, ruler: Rect, tempo: Tempo) {
        for frame in round_numbers(self.times.map(|time| tempo.frame(time)), self.rect.width() / 56.0, 1.0) {
            let x = self.x(tempo.time(frame));
            painter.vline(x, self.rect.y_range(), Stroke::new(1.0, theme::CARD.gamma_multiply(0.7)));
            painter.text(
                pos2(x, ruler.center().y),
                Align2::CENTER_CENTER,
                frame + 0.0,
                FontId::proportional(10.0),
                theme::DIM,
            );
        }
    }

    pub fn levels(&self, painter: &Painter) {
        for value in round_numbers(self.values, self.rect.height() / 44.0, 0.0) {
            let at = self.point(self.times[0], value);
            let colour = if value == 0.0 { theme::CONTROL } else { theme::CARD.gamma_multiply(0.7) };
            painter.hline(self.rect.x_range(), at.y, Stroke::new(1.0, colour));
            painter.text(
                at + Vec2::new(4.0, -1.0),
                Align2::LEFT_BOTTOM,
                theme::figure(value),
                FontId::proportional(10.0),
                theme::DIM,
            );
        }
    }
}

/// At most about `count` multiples of one, two or five times a power of ten.
fn round_numbers([low, high]: [f64; 2], count: f32, least_step: f64) -> impl Iterator<Item = f64> {
    let wanted = ((high - low) / f64::from(count.max(1.0))).max(least_step);
    let power = 10_f64.powf(wanted.log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= wanted).unwrap_or(10.0 * power);
    (0..=count as u32 + 1)
        .map(move |index| ((low / step).ceil() + f64::from(index)) * step)
        .filter(move |number| *number <= high)
}
