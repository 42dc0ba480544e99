//! The transport, and the ruler that scrubs.

use std::collections::BTreeSet;

use eddyline_compile::{FrameIndex, readable_bytes};
use eddyline_graph::FrameRange;
use eddyline_render::Effect;
use egui::{Align2, FontId, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use egui_phosphor::regular as icons;

use crate::animation::{Track, paint_key};
use crate::command::TimeCommand;
use crate::live::{Live, shown_field};
use crate::session::Session;
use crate::{cache, theme};

/// The length of a graph that doesn't give its own, in seconds.
const USUAL_LENGTH: f64 = 4.0;

/// The frames that are played and exported.
pub fn range(session: &Session) -> FrameRange {
    range_of(&session.effect)
}

pub fn range_of(effect: &Effect) -> FrameRange {
    let usual = || FrameRange::between(0, (USUAL_LENGTH * effect.settings().fps - 1.0) as FrameIndex);
    effect.frames().unwrap_or_else(usual)
}

/// The same, in seconds.
pub fn span(session: &Session) -> [f64; 2] {
    let frames = range(session);
    [frames.first(), frames.last().max(frames.first() + 1)].map(|frame| session.tempo().time(frame as f64))
}

/// Those of the selection, or of everything if that has no keys.
fn keyed_frames(session: &Session) -> BTreeSet<FrameIndex> {
    let tracks = Track::all(session);
    let has_selected = tracks.iter().any(|track| track.is_selected(session));
    let keys = tracks.iter().filter(|track| !has_selected || track.is_selected(session)).flat_map(Track::all_keys);
    keys.map(|key| (session.tempo().frame(key.time).round() as FrameIndex).min(FrameRange::LAST_FRAME)).collect()
}

pub struct Timeline {
    loops: bool,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { loops: true }
    }
}

impl Timeline {
    /// Tells the thread what to show, and which frames to go round.
    pub fn give_orders(&self, session: &Session, live: &mut Live) {
        let (frames, orders) = (range(session), &mut live.orders);
        // A flow map is exported as one frame, but its texture needs time to run.
        let loops = self.loops && (frames.count() > 1 || !orders.is_flowing);
        orders.looped = loops.then_some((frames.first(), frames.last()));
        (orders.revision, orders.result) = (session.revision, session.result());
        orders.changes.clone_from(&session.lookout.changes);
        (orders.viewed, orders.is_stand_in) = (session.shown(), session.stand_in.is_some());
        orders.runs = session.runs_for(orders.viewed.iter().chain(&orders.probes));
        orders.viewed = orders.viewed.as_ref().map(|path| shown_field(&live.report.survey, path));
    }

    /// Tells the session when its edits are being made.
    pub fn follow(ui: &Ui, session: &mut Session, live: &Live) {
        session.follow_play(live.frame(), live.orders.is_playing && ui.input(|input| input.pointer.primary_down()));
    }

    pub fn run(command: TimeCommand, session: &Session, live: &mut Live) {
        let (frame, frames) = (live.frame(), range(session));
        match command {
            TimeCommand::Play => live.orders.is_playing ^= true,
            TimeCommand::First => live.seek(frames.first()),
            TimeCommand::Last => live.seek(frames.last()),
            TimeCommand::Back => live.seek(frame.saturating_sub(1)),
            TimeCommand::Forward => live.seek(frame + 1),
            TimeCommand::PreviousKey => {
                keyed_frames(session).range(..frame).last().into_iter().for_each(|&key| live.seek(key));
            }
            TimeCommand::NextKey => keyed_frames(session).range(frame + 1..).take(1).for_each(|&key| live.seek(key)),
        }
        live.orders.is_playing &= matches!(command, TimeCommand::Play | TimeCommand::First);
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live) {
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (icon, label, command) in [
                (icons::SKIP_BACK, "First frame (Home)", TimeCommand::First),
                (icons::CARET_LEFT, "Previous frame", TimeCommand::Back),
                if live.orders.is_playing {
                    (icons::PAUSE, "Pause (Space)", TimeCommand::Play)
                } else {
                    (icons::PLAY, "Play (Space)", TimeCommand::Play)
                },
                (icons::CARET_RIGHT, "Next frame", TimeCommand::Forward),
            ] {
                if theme::icon_button(ui, icon, label, false).clicked() {
                    Self::run(command, session, live);
                }
            }
            self.loops ^= theme::icon_button(ui, icons::REPEAT, "Loop", self.loops).clicked();
            automatic_keying(ui, &mut session.keying.is_automatic);
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.add_space(6.0);
            let mut frame = live.report.frame;
            let field = ui
                .add_sized(vec2(52.0, 22.0), egui::DragValue::new(&mut frame).update_while_editing(false))
                .on_hover_text("The frame");
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("frame"));
            if field.changed() {
                live.seek(frame.min(FrameRange::LAST_FRAME));
            }
            live.orders.is_playing &= !field.has_focus() && !field.dragged();
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.available_width() > 420.0 {
                    pace(ui, live);
                }
                cache::menu(ui, session, live);
                let (frames, mut last) = (range(session), range(session).last());
                let field = egui::DragValue::new(&mut last)
                    .range(frames.first()..=FrameRange::LAST_FRAME)
                    .update_while_editing(false);
                if ui.add_sized(vec2(52.0, 22.0), field).on_hover_text("The last frame").changed() {
                    session.edit_document(|document| {
                        document.export.yields_to_footage = false;
                        Ok(document.export.frames.replace(FrameRange::between(frames.first(), last)))
                    });
                }
                ruler(ui, session, live);
            });
        });
    }
}

fn automatic_keying(ui: &mut Ui, is_on: &mut bool) {
    let button = ui.scope(|ui| {
        ui.visuals_mut().selection.bg_fill = theme::ERROR.gamma_multiply(0.7);
        theme::icon_button(ui, icons::RECORD, "Automatic keying", *is_on)
    });
    *is_on ^= button.inner.on_hover_text("Each change sets a key, and a drag during play is recorded.").clicked();
}

fn pace(ui: &mut Ui, live: &mut Live) {
    let report = live.report.clone();
    let text = format!("{:.0} ms · {}", report.milliseconds, readable_bytes(report.memory));
    ui.add_sized(vec2(124.0, 22.0), egui::Label::new(RichText::new(text).size(11.0).weak()).truncate())
        .on_hover_text("The time that a frame takes here, and the graph's memory");
    let help = "Edits or the pointer have changed this run, so a render would differ. Click to start again.";
    if report.is_live && ui.button(RichText::new("Live").color(theme::ACCENT)).on_hover_text(help).clicked() {
        live.seek(0);
    }
}

fn ruler(ui: &mut Ui, session: &Session, live: &mut Live) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::CLICK | Sense::DRAG);
    let (painter, inner, report) = (ui.painter_at(rect), rect.shrink2(vec2(8.0, 0.0)), live.report.clone());
    let last = range(session).last().max(report.frame).max(1) as f32;
    let x_of = |frame: f32| inner.left() + inner.width() * frame / last;
    painter.rect_filled(rect, 4.0, theme::DEEPEST);
    if let Some(cached) = report.cached.last() {
        painter.rect_filled(
            Rect::from_x_y_ranges(x_of(0.0)..=x_of(*cached as f32), rect.bottom() - 3.0..=rect.bottom()),
            0.0,
            theme::FILLED,
        );
    }
    cache::mark(&painter, rect, &report.film, theme::GOOD, x_of);
    let steps = (0..13).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f32.powi(power)));
    let step = { steps }.find(|step| step * inner.width() / last > 56.0).unwrap_or(last);
    for frame in (0..=(last / step) as u32).map(|count| count as f32 * step) {
        painter.vline(x_of(frame), rect.y_range().shrink(5.0), Stroke::new(1.0, theme::CONTROL));
        if x_of(frame) < rect.right() - 30.0 {
            painter.text(
                pos2(x_of(frame) + 4.0, rect.center().y),
                Align2::LEFT_CENTER,
                frame,
                FontId::proportional(10.0),
                theme::DIM,
            );
        }
    }
    let mut tracks = Track::all(session);
    tracks.sort_by_key(|track| track.is_selected(session));
    for track in tracks {
        let fill = if track.is_selected(session) { theme::BRIGHT } else { theme::DIM.gamma_multiply(0.7) };
        for key in track.all_keys() {
            paint_key(
                &painter,
                pos2(x_of(session.tempo().frame(key.time) as f32), rect.top() + 5.0),
                4.5,
                key.ease,
                fill,
            );
        }
    }
    painter.vline(x_of(report.frame as f32), rect.y_range(), Stroke::new(2.0, theme::ACCENT));
    if let Some(at) = response.interact_pointer_pos() {
        let frame = (((at.x - inner.left()) / inner.width()).clamp(0.0, 1.0) * last).round() as FrameIndex;
        live.orders.is_playing = false;
        if live.orders.seek.1 != frame || ui.input(|input| input.pointer.any_pressed()) {
            live.seek(frame);
        }
    }
}
