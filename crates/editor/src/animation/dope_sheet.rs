//! The dope sheet: each row's keys along it, with one mark for all those at a time.

use eddyline_graph::Key;
use egui::{Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

use super::list::ROW_HEIGHT;
use super::tracks::{Lane, Row};
use super::{Animator, Mark, Stage};

impl Animator {
    pub(super) fn sheet_marks(&self, stage: &Stage<'_>) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (index, row, rect) in self.rows_in_sight(stage) {
            let mut keys = Vec::from_iter(row.keys(&self.sheet.tracks));
            keys.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
            marks.extend(keys.chunk_by(|a, b| a.1.is_at(b.1.time)).map(|together| Mark {
                at: pos2(stage.axes.x(together[0].1.time), rect.center().y),
                key: together[0].1,
                picks: together.iter().map(|(pick, _)| *pick).collect(),
                row: index,
            }));
        }
        marks
    }

    pub(super) fn paint_sheet(&self, painter: &Painter, stage: &Stage<'_>) {
        for (_, row, rect) in self.rows_in_sight(stage) {
            let band = Rect::from_x_y_ranges(stage.axes.rect.x_range(), rect.y_range()).shrink2(vec2(0.0, 0.5));
            painter.rect_filled(band, 0.0, egui::Color32::from_white_alpha([9, 3, 0][usize::from(row.depth)]));
            for &(track, lane) in row.lanes.iter().filter(|_| row.depth > 0 && !self.is_open(row)) {
                let track = &self.sheet.tracks[track];
                let (keys, colour) = (track.keys(lane), track.colour(lane).gamma_multiply(0.4));
                if let Lane::Burst(_) = lane {
                    let corner = |key: &Key| {
                        pos2(stage.axes.x(key.time), band.bottom() - 2.0 - (ROW_HEIGHT - 6.0) * key.value as f32)
                    };
                    painter.add(Shape::convex_polygon(keys.iter().map(corner).collect(), colour, Stroke::NONE));
                    continue;
                }
                // A bar joins keys between which the value changes.
                for pair in keys
                    .windows(2)
                    .filter(|pair| pair[0].value != pair[1].value && pair[0].ease != eddyline_graph::Ease::Hold)
                {
                    painter.hline(
                        stage.axes.x(pair[0].time)..=stage.axes.x(pair[1].time),
                        band.center().y,
                        Stroke::new(3.0, colour),
                    );
                }
            }
        }
    }

    /// The row that a key would be added to here.
    pub(super) fn row_at<'a>(&self, at: Pos2, stage: &'a Stage<'_>) -> Option<&'a Row> {
        self.rows_in_sight(stage)
            .find(|(_, row, rect)| row.depth > 0 && rect.y_range().contains(at.y))
            .map(|(_, row, _)| row)
    }
}
