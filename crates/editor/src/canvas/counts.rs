//! Writes how many points are on each wire, where it starts.

use egui::{Align2, Ui, vec2};

use super::paint::Brush;
use super::pins::USABLE_ZOOM;
use crate::theme;
use crate::viewer::overlays::announce;

const MOST_COUNTED: usize = 32;

/// Gives the paths of the values that want counts: those in view that are wired, or are a card's first on points.
pub fn show(ui: &Ui, brush: &Brush<'_>) -> Vec<String> {
    let (scene, zoom, mut wanted) = (brush.scene, brush.zoom(), Vec::new());
    let is_seen = |at| zoom >= USABLE_ZOOM && brush.painter.clip_rect().contains(at);
    for (index, card) in scene.cards.iter().enumerate() {
        let on_points = card.outputs.iter().enumerate().filter(|(output, _)| brush.is_on_points(index, *output));
        for (nth, (output, row)) in on_points.enumerate() {
            let pin = brush.to_screen * card.output_pin(output);
            let is_shown = is_seen(pin) && (nth == 0 || scene.links.iter().any(|link| link.from == (index, output)));
            let Some(path) = row.path.as_ref().filter(|_| is_shown && wanted.len() < MOST_COUNTED) else { continue };
            wanted.push(path.clone());
            let Some(&count) = brush.report.counts.get(path).filter(|_| !brush.report.is_behind) else { continue };
            let galley = brush.painter.layout_no_wrap(theme::thousands(count), brush.font(11.0), theme::BRIGHT);
            let rect = Align2::LEFT_BOTTOM.anchor_size(pin + zoom * vec2(10.0, -5.0), galley.size());
            brush.painter.rect_filled(
                rect.expand2(zoom * vec2(4.0, 1.0)),
                4.0 * zoom,
                theme::DEEPEST.gamma_multiply(0.9),
            );
            brush.painter.galley(rect.min, galley, theme::BRIGHT);
            let pin = format!("{}.{}", card.part.key(), row.label);
            announce(ui, &pin, rect, &format!("{} from {pin}", theme::points(count)));
        }
    }
    wanted
}
