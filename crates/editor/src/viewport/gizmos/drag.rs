//! One drag, by a grip or by a key: from the pointer's course to new values, which are written once it ends.

use std::sync::Arc;

use eddyline_compile::FrameIndex;
use eddyline_graph::{Handle, Numbers, Value};
use egui::{Event, Key, Modifiers, Pos2};
use glam::{DQuat, DVec3};
use indexmap::IndexMap;

use super::Subjects;
use super::change::Change;
use super::course::Course;
use super::grips::{Action, Lock, Mode};
use crate::live::Values;
use crate::objects::{Control, Objects, Pose, Setting, vector};
use crate::session::{Constant, Session};
use crate::theme;
use crate::viewport::Projection;

pub struct Drag {
    pub action: Action,
    /// Whether a key began it, so that no button is held.
    pub is_modal: bool,
    /// Whether its lock is to the first object's own axes.
    is_local: bool,
    /// As they were when it began.
    objects: Arc<Objects>,
    poses: Vec<Option<Pose>>,
    setting: Setting,
    pub subjects: Subjects,
    course: Course,
    /// A number that takes the pointer's place.
    typed: String,
    held: IndexMap<String, Held>,
    pub values: Values,
    has_moved: bool,
    /// What it has come to, for people.
    pub amount: String,
}

/// One of the constants that it sets.
struct Held {
    constant: Constant,
    start: Numbers,
    shapes_plan: bool,
    /// Its value in each frame that has been played.
    played: Vec<(FrameIndex, Numbers)>,
}

impl Drag {
    /// `None` if there is nothing that it could change.
    pub fn begin(
        action: Action,
        at: Pos2,
        subjects: Subjects,
        poses: &[Option<Pose>],
        setting: Setting,
        session: &Session,
    ) -> Option<Self> {
        let mut drag = Self {
            action,
            is_modal: false,
            is_local: false,
            objects: session.directing.objects.clone(),
            poses: poses.into(),
            setting,
            subjects,
            course: Course::from(at),
            typed: String::new(),
            held: IndexMap::new(),
            values: Values::new(),
            has_moved: false,
            amount: String::new(),
        };
        let edited = match action {
            Action::Whole(mode, _) => drag.whole(super::no_change(mode)),
            Action::Knob(knob) => drag.knob(knob.at, None),
        };
        let held = edited.into_iter().filter_map(|(control, start, _)| {
            let constant = session.constant_at(&control.input.0, &control.input.1)?;
            let shapes_plan = [Handle::Base, Handle::Width, Handle::Cells].contains(&control.handle);
            let start = fitted(control, start, vector(start), 0.0, setting.is_flat);
            Some((constant.path(), Held { constant, start, shapes_plan, played: Vec::new() }))
        });
        drag.held = held.collect();
        drag.values = drag.held.iter().map(|(path, held)| (path.clone(), held.start)).collect();
        (!drag.held.is_empty()).then_some(drag)
    }

    /// X, Y or Z locks it to the world's axis, then to the object's, and then lets go. With Shift, that axis is left out.
    pub fn hear(&mut self, event: &Event) {
        let Action::Whole(mode, lock) = &mut self.action else { return };
        match event {
            Event::Key { key: Key::Backspace, pressed: true, .. } => _ = self.typed.pop(),
            Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                let Some(axis) = [Key::X, Key::Y, Key::Z].iter().position(|axis| axis == key) else { return };
                let wanted = if modifiers.shift { Lock::Plane(axis) } else { Lock::Axis(axis) };
                let is_again = *lock == wanted;
                if !self.setting.is_flat || (axis == 2) == (*mode == Mode::Turn) {
                    let is_over = is_again && (self.is_local || *mode == Mode::Scale);
                    (*lock, self.is_local) = if is_over { (Lock::Free, false) } else { (wanted, is_again) };
                }
            }
            Event::Text(text) => {
                self.typed.extend(text.chars().filter(|letter| letter.is_ascii_digit() || "-.".contains(*letter)));
            }
            _ => {}
        }
    }

    /// The axes that it is locked to some of.
    pub fn axes(&self) -> DQuat {
        let is_local = self.is_local || matches!(self.action, Action::Whole(Mode::Scale, _));
        if is_local { self.subjects.axes } else { DQuat::IDENTITY }
    }

    /// `played` is the frame, while the effect plays.
    pub fn follow(&mut self, at: Pos2, modifiers: Modifiers, view: &Projection, played: Option<FrameIndex>) {
        self.course.follow(at, modifiers, self.subjects.pivot, view);
        let edited = match self.action {
            Action::Whole(mode, lock) => {
                let change = self.change(mode, lock, view);
                self.amount = self.describe(change, mode, lock);
                self.whole(change)
            }
            Action::Knob(knob) => {
                let way = knob
                    .outward
                    .zip(self.poses[knob.object].as_ref())
                    .map(|(way, pose)| pose.frame.transform_vector3(way));
                let moved = way.map_or_else(
                    || self.course.across(knob.at, view.forward(), view),
                    |way| self.course.along(knob.at, way, view),
                );
                self.knob(knob.at + moved.unwrap_or_default(), self.course.step_at(knob.at, view))
            }
        };
        let quantum = if self.typed.is_empty() { 1e-4 * self.setting.extent.max_element().min(1.0) } else { 1e-9 };
        let new = |(control, start, new): (&Control, _, DVec3)| {
            Some((control.constant.clone()?, fitted(control, start, new, quantum, self.setting.is_flat)))
                .filter(|_| new.is_finite())
        };
        let values: Vec<_> = edited.into_iter().filter_map(new).collect();
        for (path, value) in values {
            let Some(held) = self.held.get_mut(&path) else { continue };
            self.has_moved |= value != held.start;
            held.played.pop_if(|(frame, _)| Some(*frame) == played);
            held.played.extend(played.map(|frame| (frame, value)));
            self.values.insert(path, value);
        }
        if let (Action::Knob(_), Some((held, value))) =
            (self.action, self.held.values().zip(self.values.values()).next())
        {
            self.amount = format!("{} {value}", theme::title(&held.constant.name));
        }
    }

    fn change(&self, mode: Mode, lock: Lock, view: &Projection) -> Change {
        let (pivot, axes, typed) = (self.subjects.pivot, self.axes(), self.typed.parse::<f64>().ok());
        match (mode, lock) {
            (Mode::Move, _) => {
                let first = axes * DVec3::AXES[lock.mask().max_position()];
                Change::Move(typed.map_or_else(|| self.course.moved(pivot, axes, lock, view), |typed| typed * first))
            }
            (Mode::Turn, _) => {
                let axis = if let Lock::Axis(axis) | Lock::Plane(axis) = lock {
                    axes * DVec3::AXES[axis]
                } else {
                    -view.forward()
                };
                Change::Turn(axis, typed.unwrap_or_else(|| self.course.turned(pivot, axis, view)))
            }
            (Mode::Scale, _) => {
                let factor = typed.unwrap_or_else(|| self.course.scaled(pivot, view)).max(0.01);
                Change::Scale(DVec3::ONE + lock.mask() * (factor - 1.0))
            }
        }
    }

    fn describe(&self, change: Change, mode: Mode, lock: Lock) -> String {
        let amount = match (change, lock) {
            _ if !self.typed.is_empty() => format!("{}|", self.typed),
            (Change::Move(by), Lock::Axis(axis)) => theme::figure((self.axes().inverse() * by)[axis]),
            (Change::Move(by), _) => theme::figure(by.length()),
            (Change::Turn(_, degrees), _) => format!("{degrees:.1}°"),
            (Change::Scale(factors), _) => format!("× {:.3}", factors[lock.mask().max_position()]),
        };
        format!("{mode:?} {}{}: {amount}", lock.words(mode), if self.is_local { ", its own" } else { "" })
    }

    /// Each control that a change sets, with its value at the start and its new one.
    fn whole(&self, change: Change) -> Vec<(&Control, Numbers, DVec3)> {
        let of = |&index: &usize| {
            self.edited(index, |pose| change.edits(&self.objects.all[index], pose, self.subjects.pivot))
        };
        self.subjects.indices.iter().flat_map(of).collect()
    }

    fn knob(&self, to: DVec3, step: Option<f64>) -> Vec<(&Control, Numbers, DVec3)> {
        let Action::Knob(knob) = self.action else { return Vec::new() };
        self.edited(knob.object, |pose| knob.edits(&self.objects.all[knob.object], pose, to, step))
    }

    fn edited(
        &self,
        object: usize,
        edits: impl FnOnce(&Pose) -> super::change::Edits,
    ) -> Vec<(&Control, Numbers, DVec3)> {
        let (Some(pose), controls) = (&self.poses[object], &self.objects.all[object].controls) else {
            return Vec::new();
        };
        edits(pose)
            .into_iter()
            .filter_map(|(index, new)| Some((&controls[index], pose.values[index].1?, new)))
            .collect()
    }

    /// What the effect is to follow. Nothing is planned for a grip that is only pressed.
    pub fn steered(&self) -> Values {
        let is_steered = self.has_moved && self.held.values().all(|held| !held.shapes_plan);
        if is_steered { self.values.clone() } else { Values::new() }
    }

    /// Writes what has changed, as one step to undo.
    pub fn commit(self, session: &mut Session) {
        for (Held { constant, start, played, .. }, last) in self.held.into_values().zip(self.values.into_values()) {
            // What a modulator adds is no part of the constant.
            let kept = if let Some(Value::Numbers(kept)) = constant.value { kept } else { start };
            let written = |value: Numbers| {
                let part = |axis: usize| match kept.component(axis) {
                    kept if value[axis] == start[axis] => kept,
                    kept if (kept - start[axis]).abs() < 1e-6 => value[axis],
                    kept => tidy(value[axis] + kept - start[axis], 1e-6),
                };
                Numbers::new(&Vec::from_iter((0..value.len()).map(part))).unwrap_or(value)
            };
            if played.iter().any(|(_, value)| *value != start) {
                session.record_constant(
                    &constant,
                    &Vec::from_iter(played.into_iter().map(|(frame, value)| (frame, written(value)))),
                );
            } else if last != start {
                session.set_constant(&constant, Value::Numbers(written(last)));
            }
        }
    }
}

/// A new value as its input takes it. What has changed is rounded, so that files stay short; and in a plane, z never does.
fn fitted(control: &Control, start: Numbers, new: DVec3, quantum: f64, is_flat: bool) -> Numbers {
    let width = match control.handle {
        _ if control.is_scalar => 1,
        Handle::Cells | Handle::Axis if start.len() > 1 || is_flat => start.len(),
        _ if is_flat => start.len().max(2),
        _ => 3,
    };
    let is_angle = matches!(
        control.handle,
        Handle::Angle
            | Handle::Yaw
            | Handle::Rotation
            | Handle::Cone
            | Handle::Spread
            | Handle::Azimuth
            | Handle::Elevation
    );
    let quantum = match control.handle {
        Handle::Base | Handle::Width => 0.01 * quantum,
        _ if is_angle => (100.0 * quantum).min(0.01),
        _ => quantum,
    };
    let (least, most) = control.limit.unwrap_or((f64::MIN, f64::MAX));
    let part = |axis: usize| match start.component(axis) {
        old if (new[axis] - old).abs() <= 0.5 * quantum || is_flat && axis == 2 => old,
        _ => tidy(new[axis], quantum).clamp(least, most),
    };
    Numbers::new(&Vec::from_iter((0..width).map(part))).unwrap_or(start)
}

/// With the fewest decimals that keep it to within `quantum`.
fn tidy(number: f64, quantum: f64) -> f64 {
    let scale = 10_f64.powf(-(quantum.log10() + 1e-9).floor());
    (number * scale).round() / scale + 0.0
}
