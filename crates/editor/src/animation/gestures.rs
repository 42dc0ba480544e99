//! Selecting keys, moving and scaling them, and dragging their handles.
//!
//! A gesture keeps the sheet as it was when it began and works from that, so a key that it passes over comes back.

use eddyline_graph::{Key, Tangent, Tangents};
use egui::{Event, Modifiers, PointerButton, Pos2, Rect, Response, Ui, Vec2};

use super::curves::Handle;
use super::edits::{Sheet, steepened};
use super::tracks::{Lane, Picks};
use super::{Animator, Mark, Stage, View};
use crate::session::Session;
use crate::theme;

/// How near the pointer must be to a key or a handle, in points.
const REACH: f32 = 9.0;
/// A scaling that starts nearer than this to its pivot goes as if it had started this far away.
const SHORTEST_LEVER: f32 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Transform {
    Move,
    Duplicate,
    Scale,
}

pub struct Gesture {
    pub view: View,
    action: Action,
    from: Pos2,
    before: Sheet,
    /// What has been typed, if a key began it. It then follows the pointer until a click.
    typed: Option<String>,
    lock: Option<Axis>,
}

#[derive(Clone, Copy)]
enum Action {
    Select,
    Transform(Transform),
    Bend(Handle),
}

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Time,
    Value,
}

impl Gesture {
    /// The box that is being drawn, if one is.
    pub fn selection_box(&self, to: Pos2) -> Option<Rect> {
        matches!(self.action, Action::Select).then(|| Rect::from_two_pos(self.from, to))
    }

    pub fn typed(&self) -> Option<&str> {
        self.typed.as_deref()
    }

    fn read_keys(&mut self, ui: &Ui) {
        let Some(typed) = &mut self.typed else { return };
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Text(text) => typed.extend(text.chars().filter(|c| c.is_ascii_digit() || ".-".contains(*c))),
                Event::Key { key: egui::Key::Backspace, pressed: true, .. } => _ = typed.pop(),
                Event::Key { key: key @ (egui::Key::X | egui::Key::Y), pressed: true, .. }
                    if self.view == View::Curves =>
                {
                    let axis = if key == egui::Key::X { Axis::Time } else { Axis::Value };
                    self.lock = Some(axis).filter(|axis| self.lock != Some(*axis));
                }
                _ => {}
            }
        }
    }

    fn transformed(&self, transform: Transform, to: Pos2, held: Modifiers, snaps: bool, stage: &Stage<'_>) -> Sheet {
        let (Stage { axes, tempo, now, .. }, moved) = (stage, to - self.from);
        let typed = self.typed().and_then(|typed| typed.parse::<f64>().ok()).filter(|number| number.is_finite());
        let lock = self.lock.or(match transform {
            _ if self.view == View::DopeSheet || typed.is_some() => Some(Axis::Time),
            Transform::Scale => Some(Axis::Time),
            _ => held.shift.then_some(if moved.x.abs() >= moved.y.abs() { Axis::Time } else { Axis::Value }),
        });
        let values = || {
            self.before.picked().filter(|(pick, _)| matches!(pick.lane, Lane::Component(_))).map(|(_, key)| key.value)
        };
        let middle = values().fold(f64::MAX, f64::min).midpoint(values().fold(f64::MIN, f64::max));
        // Each is a factor about a pivot, and then a shift: in frames, and in value.
        let [time, value] = [(Axis::Time, 0), (Axis::Value, 1)].map(|(axis, index)| match transform {
            _ if lock.is_some_and(|lock| lock != axis) => (1.0, 0.0),
            Transform::Scale => {
                let lever = (self.from - axes.point(*now, middle))[index];
                let factor = typed
                    .unwrap_or_else(|| (1.0 + moved[index] / lever.abs().max(SHORTEST_LEVER).copysign(lever)).into());
                (if axis == Axis::Time { factor.max(0.01) } else { factor }, 0.0)
            }
            _ if let Some(typed) = typed => (1.0, typed),
            _ if axis == Axis::Time => (1.0, tempo.frame(f64::from(moved.x) * axes.grain()[0])),
            _ => (1.0, f64::from(moved.y) * axes.grain()[1]),
        });
        let (pivot, steps) = (tempo.frame(*now), if snaps == held.command { 100.0 } else { 1.0 });
        self.before.changed(transform == Transform::Duplicate, |pick, mut key| {
            if time != (1.0, 0.0) {
                key.time =
                    tempo.time((steps * (pivot + time.0 * (tempo.frame(key.time) - pivot) + time.1)).round() / steps);
            }
            if value != (1.0, 0.0) {
                let (least, most) = self.before.tracks[pick.track].limit.unwrap_or((f64::MIN, f64::MAX));
                let new = middle + value.0 * (key.value - middle) + value.1;
                key.value =
                    if typed.is_some() { (1e9 * new).round() / 1e9 } else { axes.coarse(new) }.clamp(least, most);
            }
            Key { tangents: steepened(key.tangents, value.0 / time.0), ..key }
        })
    }

    fn bent(
        &self,
        Handle { pick, key, side, reach, at }: Handle,
        to: Pos2,
        held: Modifiers,
        stage: &Stage<'_>,
    ) -> Sheet {
        let Some(keyframes) = self.before.keyframes(pick.track, pick.lane) else { return self.before.clone() };
        let (mut handles, to) = (keyframes.handles(pick.index), at + (to - self.from));
        let share = ((stage.axes.time(to.x) - key.time) / reach).max(0.02);
        let slope = theme::rounded((stage.axes.value(to.y) - key.value) / (share * reach));
        let weight = if held.shift { handles[side].weight } else { (100.0 * share.min(1.0)).round() / 100.0 };
        handles[side] = Tangent { slope, weight };
        let tangents = if held.alt || matches!(key.tangents, Tangents::Broken(_)) {
            Tangents::Broken(handles.map(|handle| Tangent { slope: theme::rounded(handle.slope), ..handle }))
        } else {
            Tangents::Aligned(slope, handles.map(|handle| handle.weight))
        };
        self.before.changed(false, |other, key| if other == pick { Key { tangents, ..key } } else { key })
    }
}

impl Animator {
    pub(super) fn interact(&mut self, ui: &Ui, response: &Response, stage: &Stage<'_>, session: &mut Session) {
        let (pointer, held) = ui.input(|input| (input.pointer.latest_pos(), input.modifiers));
        if let Some(gesture) = self.gesture.take_if(|gesture| gesture.view == stage.view) {
            return self.carry_on(ui, gesture, stage, session);
        }
        let Some(pointer) = pointer.filter(|_| self.gesture.is_none()) else { return };
        let is_pressed = |key| {
            response.hovered()
                && !ui.ctx().text_edit_focused()
                && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
        };
        let asked = self.asked.take_if(|_| self.pointed == Some(stage.view));
        let asked = asked.or(is_pressed(egui::Key::G).then_some(Transform::Move));
        let asked = asked.or(is_pressed(egui::Key::S).then_some(Transform::Scale));
        let begun =
            |action, from, typed, before| Some(Gesture { view: stage.view, action, from, before, typed, lock: None });

        if let Some(transform) = asked.filter(|_| !self.sheet.picks.is_empty()) {
            self.gesture = begun(Action::Transform(transform), pointer, Some(String::new()), self.sheet.clone());
        } else if response.drag_started_by(PointerButton::Primary) {
            let from = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let action = self.grab(from, held, stage);
            self.gesture = begun(action, from, None, self.sheet.clone());
        } else if response.clicked() || response.secondary_clicked() {
            match self.mark_at(pointer, stage) {
                Some(mark) if held.shift && self.has_picked(&mark) => {
                    self.sheet.picks.retain(|pick| !mark.picks.contains(pick));
                }
                Some(mark) if response.secondary_clicked() && self.has_picked(&mark) => {}
                Some(mark) => self.pick(mark.picks, held.shift),
                None if response.double_clicked() => self.add_key(pointer, stage, session),
                None => self.pick(Vec::new(), held.shift || response.secondary_clicked()),
            }
        }
    }

    /// What a drag from here does.
    fn grab(&mut self, from: Pos2, held: Modifiers, stage: &Stage<'_>) -> Action {
        let mark = self.mark_at(from, stage);
        let nearest = mark.as_ref().map_or(REACH, |mark| mark.at.distance(from));
        let handles = if stage.view == View::Curves { self.handles(stage) } else { Vec::new() };
        match (handles.into_iter().find(|handle| handle.at.distance(from) < nearest), mark) {
            (Some(handle), _) => Action::Bend(handle),
            (_, Some(mark)) => {
                let adds = held.shift && stage.view == View::DopeSheet || self.has_picked(&mark);
                self.pick(mark.picks, adds);
                Action::Transform(Transform::Move)
            }
            _ => Action::Select,
        }
    }

    fn carry_on(&mut self, ui: &Ui, mut gesture: Gesture, stage: &Stage<'_>, session: &mut Session) {
        gesture.read_keys(ui);
        let (pointer, held) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let [is_escaped, is_entered] =
            [egui::Key::Escape, egui::Key::Enter].map(|key| ui.input(|input| input.key_pressed(key)));
        if is_escaped || pointer.secondary_pressed() {
            return self.commit(gesture.before, session);
        }
        if let Some(to) = pointer.latest_pos() {
            let new = match gesture.action {
                Action::Transform(transform) => gesture.transformed(transform, to, held, self.snaps, stage),
                Action::Bend(handle) => gesture.bent(handle, to, held, stage),
                Action::Select => {
                    let inside = Rect::from_two_pos(gesture.from, to);
                    let marks = self.marks(stage).into_iter().filter(|mark| inside.contains(mark.at));
                    let (boxed, old) = (Picks::from_iter(marks.flat_map(|mark| mark.picks)), &gesture.before.picks);
                    let picks = if held.command {
                        old - &boxed
                    } else if held.shift {
                        old | &boxed
                    } else {
                        boxed
                    };
                    self.chosen.clear();
                    Sheet { picks, ..gesture.before.clone() }
                }
            };
            self.commit(new, session);
        }
        let has_ended =
            if gesture.typed.is_some() { is_entered || pointer.primary_released() } else { !pointer.primary_down() };
        self.gesture = Some(gesture).filter(|_| !has_ended);
    }

    /// Of keys that lie on one another, one that is selected is taken.
    fn mark_at(&self, at: Pos2, stage: &Stage<'_>) -> Option<Mark> {
        let distance = |mark: &Mark| mark.at.distance(at) - f32::from(self.has_picked(mark));
        self.marks(stage)
            .into_iter()
            .filter(|mark| distance(mark) < REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(super) fn has_picked(&self, mark: &Mark) -> bool {
        mark.picks.iter().all(|pick| self.sheet.picks.contains(pick))
    }

    fn pick(&mut self, picks: Vec<super::tracks::Pick>, adds: bool) {
        if !adds {
            self.sheet.picks.clear();
            self.chosen.clear();
        }
        self.sheet.picks.extend(picks);
    }

    /// It has the value that the curve had there.
    fn add_key(&mut self, at: Pos2, stage: &Stage<'_>, session: &mut Session) {
        let lanes = match stage.view {
            View::DopeSheet => self.row_at(at, stage).map(|row| row.lanes.clone()).unwrap_or_default(),
            View::Curves => self.curve_at(at, &stage.axes).into_iter().collect(),
        };
        let frame = stage.tempo.frame(stage.axes.time(at.x));
        let time = stage.tempo.time(if self.snaps { frame.round() } else { frame });
        let additions = lanes.into_iter().filter_map(|(track, lane)| {
            let Lane::Component(part) = lane else { return None };
            let channel = &self.sheet.tracks[track].animation.channels()[part];
            let value = if channel.keys().is_empty() { channel.at(time) } else { theme::rounded(channel.at(time)) };
            Some((track, lane, vec![Key::new(time, value)]))
        });
        self.commit(self.sheet.added(additions), session);
    }

    /// Pans and zooms.
    pub(super) fn navigate(&mut self, ui: &Ui, response: &Response, stage: &mut Stage<'_>) {
        let is_panned = response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary);
        let (mut pan, mut zoom) = (if is_panned { response.drag_delta() } else { Vec2::ZERO }, Vec2::splat(1.0));
        if response.hovered() && self.gesture.is_none() {
            let (wheel, pinch, held) =
                ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta(), input.modifiers));
            let turned = (wheel.y / 300.0).exp();
            (pan.x, zoom) = (pan.x + wheel.x, Vec2::new(if held.alt { pinch } else { pinch * turned }, turned));
        }
        if stage.view == View::DopeSheet {
            self.scroll -= std::mem::take(&mut pan.y);
            zoom.y = 1.0;
        }
        stage.axes.pan(pan);
        if let Some(about) = response.hover_pos().filter(|_| zoom != Vec2::splat(1.0)) {
            stage.axes.zoom(about, zoom);
        }
    }
}
