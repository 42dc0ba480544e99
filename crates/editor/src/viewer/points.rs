//! The viewer's part for flat points. Panning and zooming move the view itself, so dots stay sharp and none is out of reach.

use egui::{Align2, Color32, Painter, Pos2, Rect, Response, Stroke, TextureId, Ui, Vec2, pos2, vec2};

use super::{overlays, pan_of, zoom_factor};
use crate::inspector::widgets;
use crate::live::{Attributes, Live, Sight, signal_at};
use crate::session::Session;
use crate::theme;

/// The most pixels along a side of the picture, and what each side is a multiple of.
const LONGEST_SIDE: f32 = 1024.0;
const GRAIN: f32 = 8.0;
/// Those of x and y.
const AXIS_COLOURS: [Color32; 2] = [Color32::from_rgb(120, 58, 62), Color32::from_rgb(62, 110, 70)];

pub const HINT: &str = "Right drag pans · the wheel zooms · double click fits the points";
pub const NONE: &str = "There are no points at this frame.";

/// If points are viewed, their picture is to have the panel's shape.
pub fn ask_for_size(area: Rect, live: &mut Live) {
    let signal = live.orders.viewed.as_ref().and_then(|path| signal_at(&live.report.survey, path));
    if signal.is_some_and(|signal| signal.points == Some(2)) {
        let size = area.size() * (LONGEST_SIDE / area.size().max_elem()).min(1.0);
        live.orders.points.size = [size.x, size.y].map(|side| (GRAIN * (side / GRAIN).floor().max(1.0)) as u32);
    }
}

pub fn fit(live: &mut Live) {
    (live.orders.points.framing, live.orders.points.fits) = (None, live.orders.points.fits + 1);
}

/// A list of the attributes that go with the viewed one, to colour the points by another.
pub fn choose_attribute(ui: &mut Ui, session: &mut Session, live: &Live) {
    let viewed = live.orders.viewed.as_deref();
    if let Some(all) = viewed.and_then(|path| Attributes::around(&live.report.survey, path))
        && let Some(chosen) = widgets::choice(ui, "Colour by", &all.names, Some(all.index), 90.0)
    {
        session.viewed = Some(all.path_of(all.names[chosen]));
    }
}

/// Draws their picture over a ruled plane, and follows the pointer. Gives the picture's place.
pub fn show(ui: &Ui, response: &Response, texture: Option<TextureId>, sight: Sight, live: &mut Live) -> Rect {
    let (area, size) = (response.rect, Vec2::from(sight.size.map(|side| side as f32)));
    let (painter, fitted) = (ui.painter_at(area), (area.size() / size).min_elem());
    // Pixel for pixel is sharpest.
    let scale = if (1.0..1.05).contains(&fitted) { 1.0 } else { fitted };
    let rect = Rect::from_center_size(area.center().round(), scale * size);
    let on_screen = |place| rect.center() + scale * Vec2::from(sight.offset_of(place)) * vec2(1.0, -1.0);
    let spacing = rule(&painter, sight, on_screen);
    if let Some(texture) = texture {
        painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }
    let note = format!("Squares of {}", theme::figure(spacing.into()));
    overlays::chip(&painter, area.right_top() + vec2(-10.0, 10.0), Align2::RIGHT_TOP, note, theme::DIM);
    if live.report.count == Some(0) {
        overlays::centred(&painter, NONE, 13.0, theme::DIM);
    }

    let (zoom, held) = response.hover_pos().map_or((1.0, Vec2::ZERO), |at| (zoom_factor(ui), at - rect.center()));
    let slide = (pan_of(response) + (1.0 - zoom) * held) / scale;
    if response.double_clicked() {
        fit(live);
    } else if zoom != 1.0 || slide != Vec2::ZERO {
        // The picture may not yet have caught up with the last move.
        let latest = Sight { framing: live.orders.points.framing.unwrap_or(sight.framing), ..sight };
        live.orders.points.framing = Some(latest.moved(zoom, [slide.x, -slide.y]));
    } else if ui.ctx().dragged_id().is_some_and(|id| id != response.id)
        && ui.input(|input| input.pointer.press_origin()).is_some_and(|at| area.contains(at))
    {
        // A view that grew under a dragged handle would carry it further out.
        live.orders.points.framing.get_or_insert(sight.framing);
    }
    rect
}

/// Rules the points' plane into squares of a round size, which it gives.
fn rule(painter: &Painter, sight: Sight, on_screen: impl Fn([f32; 2]) -> Pos2) -> f32 {
    let least = sight.framing.span / 12.0;
    let decade = 10_f32.powf(least.log10().floor());
    let spacing = [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|step| *step >= least);
    let spacing = spacing.unwrap_or(10.0 * decade);
    let lines = 32;
    let middle = sight.framing.centre.map(|place| (place / spacing).round());
    for [along, across] in [[0, 1], [1, 0]] {
        for line in (-lines..=lines).map(|line| middle[across] + line as f32) {
            let ends = [-lines, lines].map(|end| {
                let mut place = [0.0; 2];
                (place[along], place[across]) = (spacing * (middle[along] + end as f32), spacing * line);
                on_screen(place)
            });
            painter.line_segment(ends, Stroke::new(1.0, if line == 0.0 { AXIS_COLOURS[along] } else { theme::PANEL }));
        }
    }
    spacing
}
