//! The names down the side of both panels.

use egui::{Align2, FontId, Rect, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icons;

use super::tracks::Row;
use super::{Animator, Stage, View};
use crate::session::Session;
use crate::theme;

pub const ROW_HEIGHT: f32 = 22.0;

impl Animator {
    pub(super) fn rows_in_sight<'a>(
        &self,
        stage: &'a Stage<'_>,
    ) -> impl Iterator<Item = (usize, &'a Row, Rect)> + use<'a> {
        let (list, top) = (stage.list, stage.list.top() - self.scroll);
        let rect = move |index: usize| {
            Rect::from_min_size(pos2(list.left(), top + ROW_HEIGHT * index as f32), vec2(list.width(), ROW_HEIGHT))
        };
        stage
            .rows
            .iter()
            .enumerate()
            .map(move |(index, row)| (index, row, rect(index)))
            .filter(move |(.., rect)| rect.intersects(list))
    }

    /// Whether other rows are listed under it.
    pub(super) fn is_open(&self, row: &Row) -> bool {
        row.has_children && !self.folded.contains(&row.path)
    }

    pub(super) fn list(&mut self, ui: &Ui, stage: &Stage<'_>, session: &mut Session) {
        if ui.rect_contains_pointer(stage.list) {
            self.scroll -= ui.input(|input| input.smooth_scroll_delta.y);
        }
        self.scroll = self.scroll.min(ROW_HEIGHT * stage.rows.len() as f32 - stage.list.height()).max(0.0);
        let painter = ui.painter_at(stage.list);
        for (index, row, rect) in self.rows_in_sight(stage) {
            let button = |part: Rect, what: &str| {
                let response = ui.interact(part.intersect(stage.list), ui.id().with((index, what)), Sense::CLICK);
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{what} {}", row.path))
                });
                response
            };
            let icon = |x: f32, icon: &str, what: &str| {
                let part = Rect::from_center_size(pos2(x, rect.center().y), vec2(18.0, ROW_HEIGHT));
                let response = button(part, what);
                let colour = if response.hovered() { theme::BRIGHT } else { theme::DIM };
                painter.text(part.center(), Align2::CENTER_CENTER, icon, theme::icon_font(12.0), colour);
                response.clicked()
            };
            let name = button(rect, "Row of");
            let lanes =
                Vec::from_iter(row.lanes.iter().map(|&(track, lane)| (self.sheet.tracks[track].keeper.clone(), lane)));
            let fill = match row.depth {
                _ if self.chosen == lanes => theme::FILLED.gamma_multiply(0.6),
                _ if name.hovered() => theme::CONTROL,
                0 => theme::CARD,
                _ => theme::PANEL,
            };
            painter.rect_filled(rect.shrink2(vec2(0.0, 0.5)), 0.0, fill);

            let (left, (first, lane)) = (rect.left() + 22.0 + 12.0 * f32::from(row.depth), row.lanes[0]);
            let track = &self.sheet.tracks[first];
            let colour = match row.depth {
                0 if index > 0 && track.is_selected(session) => theme::ACCENT,
                1 if track.animation.channels().len() == 1 => track.colour(lane),
                2 => track.colour(lane),
                _ => theme::TEXT,
            };
            let room = painter.with_clip_rect(rect.with_max_x(rect.right() - 22.0));
            room.text(pos2(left, rect.center().y), Align2::LEFT_CENTER, &row.title, FontId::proportional(12.0), colour);

            let caret = if self.is_open(row) { icons::CARET_DOWN } else { icons::CARET_RIGHT };
            if row.has_children && icon(left - 10.0, caret, "Fold") && !self.folded.remove(&row.path) {
                self.folded.insert(row.path.clone());
            }
            let is_hidden = lanes.iter().all(|lane| self.hidden.contains(lane));
            if stage.view == View::Curves
                && icon(rect.right() - 12.0, if is_hidden { icons::EYE_SLASH } else { icons::EYE }, "Curves of")
            {
                self.hidden.retain(|lane| !lanes.contains(lane));
                self.hidden.extend(lanes.iter().filter(|_| !is_hidden).cloned());
                self.sheet.picks.retain(|pick| !row.lanes.contains(&(pick.track, pick.lane)));
            }
            if name.clicked() {
                if index > 0 && !self.lists_only_selected {
                    session.selection = [track.owner.clone()].into();
                }
                self.sheet.picks.retain(|_| ui.input(|input| input.modifiers.shift));
                self.sheet.picks.extend(row.keys(&self.sheet.tracks).map(|(pick, _)| pick));
                self.hidden.retain(|lane| !lanes.contains(lane));
                self.chosen = lanes;
            }
        }
    }
}
