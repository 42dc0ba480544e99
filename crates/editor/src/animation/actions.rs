//! The bar above both panels, their menu, and the commands that they take over from the graph.

use eddyline_graph::{Animation, Channel, Ease, End, Input, Key};
use egui::Ui;
use egui_phosphor::regular as icons;

use super::Animator;
use super::edits::{Clip, TangentMode};
use super::gestures::Transform;
use super::tracks::{Lane, all_keys};
use crate::command::GraphCommand;
use crate::inspector::widgets::{Number, Typed};
use crate::session::Session;
use crate::theme;

const TANGENTS: [(&str, TangentMode); 5] = [
    ("Automatic", TangentMode::Automatic),
    ("Flat", TangentMode::Flat),
    ("Aligned", TangentMode::Aligned),
    ("Broken", TangentMode::Broken),
    ("Unweighted", TangentMode::Unweighted),
];
const EASES: [(&str, Ease); 4] =
    [("Bézier", Ease::Bezier), ("Linear", Ease::Linear), ("Smooth", Ease::Smooth), ("Hold", Ease::Hold)];
const ENDS: [(&str, End); 5] = [
    ("Hold", End::Hold),
    ("Run on", End::Continue),
    ("Cycle", End::Cycle),
    ("Cycle with offset", End::Offset),
    ("Ping-pong", End::PingPong),
];

impl Animator {
    /// Does to keys what a command would do to nodes. Says whether it means anything for them.
    pub fn run(&mut self, command: GraphCommand, context: &egui::Context, session: &mut Session) -> bool {
        self.refresh(session);
        match command {
            GraphCommand::Copy => self.copy(context),
            GraphCommand::Cut => {
                self.copy(context);
                self.commit(self.sheet.deleted(session.time()), session);
            }
            GraphCommand::Paste => self.paste(session),
            GraphCommand::Delete => self.commit(self.sheet.deleted(session.time()), session),
            GraphCommand::Duplicate => self.asked = Some(Transform::Duplicate),
            GraphCommand::Fit => (self.times, self.values) = (None, None),
            GraphCommand::SelectAll => {
                let shown = Vec::from_iter(self.shown_lanes().map(|(track, _, lane)| (track, lane)));
                let is_shown =
                    |track, lane| self.pointed == Some(super::View::DopeSheet) || shown.contains(&(track, lane));
                let all = all_keys(&self.sheet.tracks).map(|(pick, _)| pick);
                self.sheet.picks = all.filter(|pick| is_shown(pick.track, pick.lane)).collect();
            }
            _ => return false,
        }
        true
    }

    /// The system's clipboard gets them as text. It passes on Ctrl+V only while it holds something.
    fn copy(&mut self, context: &egui::Context) {
        let clips = self.sheet.copied();
        let text = |clip: &Clip| {
            let channel = Channel::Constant(0.0).with_keys(clip.keys.iter().copied(), 0.0);
            Some(Input::from(Animation::new(vec![channel], Vec::new()).ok()?).to_string())
        };
        if !clips.is_empty() {
            context.copy_text(Vec::from_iter(clips.iter().filter_map(text)).join("\n"));
            self.clipboard = clips;
        }
    }

    /// At the playhead: into the row that was clicked if that is another and they fit it, or else where they came from.
    fn paste(&mut self, session: &mut Session) {
        let sources = Vec::from_iter(self.clipboard.iter().map(|clip| (clip.keeper.clone(), clip.lane)));
        let chosen = Vec::from_iter(self.chosen.iter().filter(|(_, lane)| matches!(lane, Lane::Component(_))).cloned());
        let is_another = !chosen.is_empty() && !sources.iter().any(|source| chosen.contains(source));
        if is_another && sources.len() > 1 && sources.len() != chosen.len() {
            return session.complain(format!(
                "The keys are of {} curves, but this row has {}",
                sources.len(),
                chosen.len()
            ));
        }
        let tempo = session.tempo();
        let first = self.clipboard.iter().map(|clip| clip.keys[0].time).fold(f64::MAX, f64::min);
        let shift = tempo.frame(session.time()) - tempo.frame(first);
        let targets = if is_another { chosen } else { sources }.into_iter().zip(self.clipboard.iter().cycle());
        let additions = Vec::from_iter(targets.filter_map(|((keeper, lane), clip)| {
            let track = self.sheet.tracks.iter().position(|track| track.keeper == keeper)?;
            let keys = clip.keys.iter().map(|key| Key { time: tempo.time(tempo.frame(key.time) + shift), ..*key });
            Some((track, lane, keys.collect()))
        }));
        if additions.is_empty() {
            return session.complain("Copy some keys, and click the row that is to have them");
        }
        self.commit(self.sheet.added(additions), session);
    }

    pub(super) fn bar(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.menu_button("Key", |ui| self.menu(ui, session));
        ui.spacing_mut().item_spacing.x = 2.0;
        self.snaps ^= theme::icon_button(ui, icons::MAGNET, "Snap to frames", self.snaps).clicked();
        let (label, is_on) = ("List only the selected nodes", self.lists_only_selected);
        self.lists_only_selected ^= theme::icon_button(ui, icons::FUNNEL_SIMPLE, label, is_on).clicked();
        if theme::icon_button(ui, icons::CORNERS_OUT, "Frame the keys (F)", false).clicked() {
            self.run(GraphCommand::Fit, ui.ctx(), session);
        }
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.add_space(8.0);

        let Some((pick, first)) = self.sheet.picked().min_by(|a, b| a.1.time.total_cmp(&b.1.time)) else { return };
        let (tempo, limit) = (session.tempo(), self.sheet.tracks[pick.track].limit);
        let mut number = |label: &str, old: f64, limit, is_whole| {
            ui.weak(theme::title(label));
            let name = &format!("key {label}");
            let Typed::Number(new) = Number { name, range: None, limit, is_whole, unit: "" }.show(ui, old, 64.0)?
            else {
                return None;
            };
            Some(new)
        };
        let frame = tempo.frame(first.time);
        // A drag would take the place of each key that it passed over, so it works from where it began.
        let (shifted, set) = (
            number("frame", frame, None, self.snaps),
            matches!(pick.lane, Lane::Component(_)).then(|| number("value", first.value, limit, false)),
        );
        if let Some(new) = shifted {
            let (before, old) = self.slid.get_or_insert_with(|| (self.sheet.clone(), frame));
            let moved =
                before.changed(false, |_, key| Key { time: tempo.time(tempo.frame(key.time) + new - *old), ..key });
            self.commit(moved, session);
        } else if let Some(value) = set.flatten() {
            self.commit(self.sheet.changed(false, |_, key| Key { value, ..key }), session);
        }
        self.slid.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        if let Some(typed) = self.gesture.as_ref().and_then(|gesture| gesture.typed()) {
            ui.colored_label(theme::ACCENT, typed);
        }
    }

    pub(super) fn menu(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.set_min_width(190.0);
        let first = self.sheet.picked().next();
        let entry = |ui: &mut Ui, label: &str, keys: &str| {
            ui.add_enabled(first.is_some() || label == "Paste", egui::Button::new(label).shortcut_text(keys)).clicked()
        };
        for (label, key, transform) in [
            ("Move", "G", Transform::Move),
            ("Scale about the playhead", "S", Transform::Scale),
            ("Duplicate", "Shift+D", Transform::Duplicate),
        ] {
            self.asked = entry(ui, label, key).then_some(transform).or(self.asked);
        }
        if entry(ui, "Snap to whole frames", "") {
            let tempo = session.tempo();
            self.commit(
                self.sheet.changed(false, |_, key| Key { time: tempo.time(tempo.frame(key.time).round()), ..key }),
                session,
            );
        }
        ui.separator();
        for (label, keys, command) in [
            ("Copy", "Ctrl+C", GraphCommand::Copy),
            ("Paste", "Ctrl+V", GraphCommand::Paste),
            ("Delete", "X", GraphCommand::Delete),
        ] {
            if entry(ui, label, keys) {
                self.run(command, ui.ctx(), session);
            }
        }
        let curve =
            self.sheet.picked().find_map(|(pick, key)| Some((key, self.sheet.keyframes(pick.track, pick.lane)?.ends)));
        let Some((key, ends)) = curve else { return };
        ui.separator();
        if let Some(mode) = choose(ui, "Tangents", &TANGENTS, |mode| mode.is_of(key)) {
            self.commit(self.sheet.with_tangents(mode), session);
        }
        if let Some(ease) = choose(ui, "On to the next key", &EASES, |ease| ease == key.ease) {
            self.commit(self.sheet.changed(false, |_, key| Key { ease, ..key }), session);
        }
        for (side, title) in ["Before the first key", "After the last key"].into_iter().enumerate() {
            if let Some(end) = choose(ui, title, &ENDS, |end| end == ends[side]) {
                self.commit(self.sheet.with_end(side, end), session);
            }
        }
    }
}

fn choose<T: Copy>(ui: &mut Ui, title: &str, choices: &[(&str, T)], is_so: impl Fn(T) -> bool) -> Option<T> {
    let list = |ui: &mut Ui| choices.iter().filter(|(name, choice)| ui.radio(is_so(*choice), *name).clicked()).last();
    ui.menu_button(title, list).inner.flatten().map(|(_, choice)| *choice)
}
