//! Chooses the iteration, the item or the level to look at, for each zone that the viewed value is in.

use egui::Ui;

use crate::inspector::widgets::{Number, Typed};
use crate::live::Live;
use crate::session::Session;
use crate::theme;

pub fn show(ui: &mut Ui, session: &mut Session, live: &Live) {
    for zone in live.orders.viewed.as_ref().map(|path| session.zones_around(path)).unwrap_or_default() {
        let Some(last) = live.report.survey.runs.get(&zone.path).and_then(|count| count.checked_sub(1)) else {
            continue;
        };
        let name = format!("{} of {}", zone.run, zone.path.rsplit('/').next().unwrap_or_default());
        let (run, span) = (session.runs.get(&zone.path).map_or(0, |run| last.min(*run)), Some((0.0, last.into())));
        super::bar(ui, |ui| {
            ui.add_space(4.0);
            let number =
                Number { name: &name, range: span.filter(|_| last > 0), limit: span, is_whole: true, unit: "" };
            if let Some(Typed::Number(run)) = number.show(ui, run.into(), 120.0) {
                session.runs.insert(zone.path, run as u32);
            }
            ui.label(theme::title(&name));
            ui.weak(format!("from 0 to {last}"));
            ui.allocate_space(ui.available_size_before_wrap() * egui::Vec2::X);
        });
    }
}
