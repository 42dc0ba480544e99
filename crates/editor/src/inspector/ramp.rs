//! Editors for a colour, and for a ramp of them.

use eddyline_graph::{Numbers, Stop, Value};
use egui::color_picker::{Alpha, color_edit_button_rgba, show_color_at};
use egui::{Color32, Rect, Rgba, Sense, Stroke, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icons;

use super::widgets::{self, MENU_WIDTH, Number, Typed};
use crate::theme;

/// A swatch, and a brightness that can pass 1, as a light's does.
pub fn colour(ui: &mut Ui, value: &Value, width: f32) -> Option<Value> {
    let old = rgba(value);
    let peak = old.r().max(old.g()).max(old.b()).max(1.0);
    let mut hue = Rgba::from_rgba_premultiplied(old.r() / peak, old.g() / peak, old.b() / peak, old.a());
    let picked = ui.scope(|ui| {
        ui.spacing_mut().interact_size.x = 0.5 * width - 1.5;
        color_edit_button_rgba(ui, &mut hue, Alpha::BlendOrAdditive).changed()
    });
    let number = Number { name: "brightness", range: None, limit: Some((0.0, 1e6)), is_whole: false, unit: "×" };
    let scale = if let Some(Typed::Number(scale)) = number.show(ui, peak.into(), 0.5 * width - 1.5) {
        scale as f32
    } else {
        peak
    };
    (picked.inner || scale != peak)
        .then(|| written(Rgba::from_rgba_premultiplied(hue.r() * scale, hue.g() * scale, hue.b() * scale, hue.a())))
}

fn rgba(value: &Value) -> Rgba {
    let [r, g, b, a] = value.colour().map_or([0.0; 4], |colour| std::array::from_fn(|channel| colour[channel] as f32));
    Rgba::from_rgba_premultiplied(r, g, b, a)
}

/// To four figures, which is finer than a picker and keeps files short.
fn written(colour: Rgba) -> Value {
    let numbers = colour.to_array().map(|channel| theme::rounded(channel.into()));
    Value::Numbers(
        Numbers::new(&numbers[..if colour.a() == 1.0 { 3 } else { 4 }]).expect("a colour has at most four numbers"),
    )
}

fn blended(stops: &[Stop], at: f64) -> Rgba {
    stops.windows(2).fold(rgba(&stops[0].colour), |so_far, pair| {
        let share = ((at - pair[0].position) / (pair[1].position - pair[0].position).max(1e-12)).clamp(0.0, 1.0);
        egui::lerp(so_far..=rgba(&pair[1].colour), share as f32)
    })
}

/// A bar with a handle for each stop. A click on the bar adds one.
pub fn show(ui: &mut Ui, old: &[Stop]) -> Option<Vec<Stop>> {
    let (low, high) = (old.first()?.position.min(0.0), old.last()?.position.max(1.0));
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width() - MENU_WIDTH + 3.0, 38.0), Sense::click());
    let bar = whole.shrink2(vec2(5.0, 0.0)).with_max_y(whole.top() + 24.0);
    let position_at = |x: f32| {
        (1e3 * egui::remap_clamp(f64::from(x), bar.left().into()..=bar.right().into(), low..=high)).round() / 1e3
    };
    show_color_at(ui.painter(), Color32::TRANSPARENT, bar);
    for x in (0..bar.width() as usize).step_by(2).map(|offset| bar.left() + offset as f32) {
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(x..=(x + 2.0).min(bar.right()), bar.y_range()),
            0.0,
            blended(old, position_at(x)),
        );
    }
    let (mut stops, mut chosen) =
        (old.to_vec(), ui.data(|data| data.get_temp(response.id)).unwrap_or(0_usize).min(old.len() - 1));
    if let Some(position) = response.interact_pointer_pos().filter(|_| response.clicked()).map(|at| position_at(at.x)) {
        chosen = stops.partition_point(|stop| stop.position < position);
        stops.insert(chosen, Stop { position, colour: written(blended(old, position)) });
    }
    let between = |stops: &[Stop], index: usize, position: f64| {
        position
            .max(index.checked_sub(1).map_or(f64::MIN, |before| stops[before].position))
            .min(stops.get(index + 1).map_or(f64::MAX, |after| after.position))
    };
    for index in 0..stops.len() {
        let x = egui::remap(stops[index].position, low..=high, bar.left().into()..=bar.right().into()) as f32;
        let handle = Rect::from_center_size(egui::pos2(x, bar.bottom() + 5.0), vec2(10.0, 15.0));
        let held = ui.interact(handle, response.id.with(index), Sense::click_and_drag());
        chosen = if held.is_pointer_button_down_on() { index } else { chosen };
        if let Some(at) = held.interact_pointer_pos().filter(|_| held.dragged()) {
            stops[index].position = between(&stops, index, position_at(at.x));
        }
        let outline = Stroke::new(1.5, if index == chosen { theme::ACCENT } else { theme::DIM });
        ui.painter().rect(
            handle,
            3.0,
            Color32::from(rgba(&stops[index].colour)).to_opaque(),
            outline,
            StrokeKind::Inside,
        );
    }
    ui.data_mut(|data| data.insert_temp(response.id, chosen));
    widgets::row(ui, "   Stop", "Click the bar to add one.", false, |ui| {
        let width = ui.available_width() - MENU_WIDTH;
        let number = Number { name: "position", range: None, limit: None, is_whole: false, unit: "" };
        if let Some(Typed::Number(position)) = number.show(ui, stops[chosen].position, width / 3.0 - 3.0) {
            stops[chosen].position = between(&stops, chosen, position);
        }
        stops[chosen].colour =
            colour(ui, &stops[chosen].colour, 2.0 * width / 3.0).unwrap_or(stops[chosen].colour.clone());
        if theme::icon_button(ui, icons::X, "Remove the stop", false).clicked() && stops.len() > 1 {
            stops.remove(chosen);
        }
    });
    (stops != old).then_some(stops)
}
