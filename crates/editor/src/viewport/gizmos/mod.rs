//! Draws the scene's objects, and lets the selected ones be moved, turned, scaled and shaped.

mod change;
mod course;
mod drag;
mod grips;
mod knobs;
pub mod mover;

use eddyline_graph::edit::Part;
use eddyline_graph::{Handle, Object};
use egui::{Align2, Event, FontId, Key, Modifiers, Painter, PointerButton, Pos2, Stroke, Ui, vec2};
use egui_phosphor::regular as icons;
use glam::{DQuat, DVec3};

use super::{Line, Overlay};
use crate::live::Live;
use crate::objects::{Objects, Pose, Setting, look_of, wireframe};
use crate::session::Session;
use crate::theme;
use change::Change;
use drag::Drag;
use grips::{Action, Grip, Lock, Mode};
use knobs::Knob;

const MODES: [(Mode, Key, &str, &str); 3] = [
    (Mode::Move, Key::G, icons::ARROWS_OUT_CARDINAL, "Handles that move (G)"),
    (Mode::Turn, Key::R, icons::ARROWS_CLOCKWISE, "Handles that turn (R)"),
    (Mode::Scale, Key::S, icons::RESIZE, "Handles that scale (S)"),
];
/// The points around the pivot that are kept clear of knobs.
const HUB: f32 = 16.0;
const HINT: &str = "Drag a handle, or press G to move, R to turn or S to scale";
const DRAG_HINT: &str =
    "X, Y or Z locks to an axis, and with Shift to a plane · Ctrl snaps · Shift is fine · type a number · Esc cancels";

#[derive(Default)]
pub struct Gizmos {
    /// Which handles show, in 3D.
    mode: Mode,
    drag: Option<Drag>,
    /// Whether the button that ended a drag is still down, so that its click selects nothing.
    is_spent: bool,
}

/// The objects that are moved as wholes.
#[derive(Clone)]
struct Subjects {
    indices: Vec<usize>,
    pivot: DVec3,
    /// The first one's.
    axes: DQuat,
}

impl Subjects {
    /// A selected group stands for the objects in it. A shape goes with its carrier, if that is selected too.
    fn of(objects: &Objects, poses: &[Option<Pose>], session: &Session) -> Self {
        let mut indices = Vec::<usize>::new();
        for (index, object) in objects.all.iter().enumerate() {
            let is_free = object.controls.iter().any(|control| control.constant.is_some());
            let is_itself = object.is_on_canvas || object.carrier.is_none() && object.sort != Some(Object::Camera);
            let is_taken = objects
                .lineage(index)
                .any(|outer| indices.iter().any(|&it| objects.all[it].path == objects.all[outer].path));
            if is_free
                && is_itself
                && !is_taken
                && poses[index].is_some()
                && object.is_selected(session)
                && !session.directing.is_hidden(object)
            {
                indices.push(index);
            }
        }
        let frames = || indices.iter().filter_map(|&index| poses[index].as_ref());
        let pivot = frames().map(Pose::origin).sum::<DVec3>() / indices.len().max(1) as f64;
        let axes = frames().next().map(|pose| pose.outer.to_scale_rotation_translation().1 * pose.rotation);
        Self { pivot, axes: axes.filter(|axes| axes.is_finite()).unwrap_or_default().normalize(), indices }
    }

    /// Whether a mode would change anything, and if it turns them, whether about y alone.
    fn heed(&self, mode: Mode, objects: &Objects, poses: &[Option<Pose>]) -> Option<Lock> {
        let handles = self.indices.iter().flat_map(|&index| {
            let edits =
                poses[index].iter().flat_map(move |pose| no_change(mode).edits(&objects.all[index], pose, self.pivot));
            edits.map(move |(control, _)| objects.all[index].controls[control].handle)
        });
        handles
            .map(|handle| handle == Handle::Yaw)
            .reduce(|a, b| a && b)
            .map(|is_yaw| if is_yaw { Lock::Axis(1) } else { Lock::Free })
    }
}

fn no_change(mode: Mode) -> Change {
    match mode {
        Mode::Move => Change::Move(DVec3::ZERO),
        Mode::Turn => Change::Turn(DVec3::Z, 0.0),
        Mode::Scale => Change::Scale(DVec3::ONE),
    }
}

impl Gizmos {
    /// Its buttons, from right to left.
    pub fn bar(&mut self, ui: &mut Ui) {
        for (mode, _, icon, label) in MODES.into_iter().rev() {
            if theme::icon_button(ui, icon, label, self.mode == mode).clicked() {
                self.mode = mode;
            }
        }
    }

    pub fn show(&mut self, overlay: &mut Overlay<'_>, session: &mut Session, live: &Live) {
        self.show_in(Setting::of(session, live), overlay, session, live);
    }

    /// Over a flat picture, where only what is selected is drawn.
    pub fn show_flat(&mut self, overlay: &mut Overlay<'_>, session: &mut Session, live: &Live) {
        let (painter, view) = (overlay.painter, overlay.projection);
        let beneath = painter.add(egui::Shape::Noop);
        self.show_in(Setting { is_flat: true, ..Setting::of(session, live) }, overlay, session, live);
        let selected =
            overlay.lines.iter().filter(|line| line.owner.as_ref().is_some_and(|it| session.selection.contains(it)));
        let pieces = selected.flat_map(Line::segments).filter_map(|ends| view.project_segment(ends));
        painter.set(beneath, Vec::from_iter(pieces.map(|ends| egui::Shape::line_segment(ends, (1.25, theme::ACCENT)))));
    }

    fn show_in(&mut self, setting: Setting, overlay: &mut Overlay<'_>, session: &mut Session, live: &Live) {
        self.drag.take_if(|_| !live.orders.steering.is_dragging());
        let was_dragging = self.drag.is_some();
        let values = self.follow(overlay, session, live);
        let objects = session.directing.objects.clone();
        let poses = objects.poses(&setting, values.as_ref());
        draw(&objects, &poses, &setting, overlay, session);
        self.is_spent &= overlay.ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        if !was_dragging && !self.is_spent {
            self.offer(&objects, &poses, setting, overlay, session);
        }
        if let Some(drag) = &self.drag {
            session.directing.dragged = Some(drag.steered());
            overlay.hint = DRAG_HINT;
            guide(drag, overlay);
        }
        overlay.has_pointer |= was_dragging || self.drag.is_some() || self.is_spent;
    }

    /// Carries a drag on, or ends it. Gives the values that objects are to be drawn with in this frame.
    fn follow(&mut self, overlay: &Overlay<'_>, session: &mut Session, live: &Live) -> Option<crate::live::Values> {
        let drag = self.drag.as_mut()?;
        let (is_cancelled, is_done) = overlay.ui.input_mut(|input| {
            input.events.iter().for_each(|event| drag.hear(event));
            let played = live.orders.is_playing.then(|| live.frame());
            input
                .pointer
                .latest_pos()
                .into_iter()
                .for_each(|at| drag.follow(at, input.modifiers, &overlay.projection, played));
            let is_cancelled = input.key_pressed(Key::Escape) || input.pointer.button_pressed(PointerButton::Secondary);
            let is_confirmed = input.key_pressed(Key::Enter) || input.pointer.primary_pressed();
            input.events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_)));
            (is_cancelled, if drag.is_modal { is_confirmed } else { !input.pointer.primary_down() })
        });
        let values = (!is_cancelled).then(|| drag.values.clone());
        if let Some(drag) = self.drag.take_if(|_| is_cancelled || is_done) {
            self.is_spent = true;
            overlay.ui.ctx().request_repaint();
            if !is_cancelled {
                drag.commit(session);
            }
        }
        values
    }

    /// Shows the selection's grips, and begins a drag by one of them or by a key.
    fn offer(
        &mut self,
        objects: &Objects,
        poses: &[Option<Pose>],
        setting: Setting,
        overlay: &mut Overlay<'_>,
        session: &mut Session,
    ) {
        let (ui, subjects) = (overlay.ui, Subjects::of(objects, poses, session));
        let grips = self.grips(&subjects, poses, &setting, overlay, session);
        let is_free = overlay.response.contains_pointer() && !overlay.has_pointer;
        let taken = grips::show(&grips, overlay);
        let Some(at) = ui.input(|input| input.pointer.latest_pos()).filter(|_| is_free) else { return };
        if !grips.is_empty() {
            overlay.hint = HINT;
        }
        let is_struck = |key| {
            !ui.ctx().text_edit_focused()
                && ui.input_mut(|input| !input.pointer.any_down() && input.consume_key(Modifiers::NONE, key))
        };
        if let Some(action) = taken {
            self.drag = Drag::begin(action, at, subjects, poses, setting, session);
        } else if let Some((mode, ..)) = MODES.into_iter().find(|(_, key, ..)| is_struck(*key)) {
            let lock = subjects.heed(mode, objects, poses).unwrap_or(Lock::Free);
            self.drag = Drag::begin(Action::Whole(mode, lock), at, subjects, poses, setting, session);
            match &mut self.drag {
                Some(drag) => drag.is_modal = true,
                None if session.selection.is_empty() => session.complain("Select something first"),
                None => session.complain(format!(
                    "The selection has no input that would {} it, but for any that are wired or worked out",
                    format!("{mode:?}").to_lowercase()
                )),
            }
        }
    }

    fn grips(
        &self,
        subjects: &Subjects,
        poses: &[Option<Pose>],
        setting: &Setting,
        overlay: &Overlay<'_>,
        session: &Session,
    ) -> Vec<Grip> {
        let (objects, view) = (&session.directing.objects, &overlay.projection);
        let modes = MODES.into_iter().map(|(mode, ..)| mode).filter(|mode| setting.is_flat || *mode == self.mode);
        let wholes = modes.flat_map(|mode| {
            let axes = if mode == Mode::Scale { subjects.axes } else { DQuat::IDENTITY };
            let mut grips = Grip::of_mode(mode, subjects.pivot, axes, setting.is_flat, view);
            let heeded = subjects.heed(mode, objects, poses);
            grips.retain(|grip| {
                heeded.is_some_and(|only| only == Lock::Free || grip.action == Action::Whole(mode, only))
            });
            grips
        });
        let knobs = objects.all.iter().zip(poses).enumerate().flat_map(|(index, (object, pose))| {
            let is_shown = objects.lineage(index).any(|outer| objects.all[outer].is_selected(session))
                && !objects.lineage(index).any(|outer| session.directing.is_hidden(&objects.all[outer]));
            let knobs = pose
                .iter()
                .filter(move |_| is_shown)
                .flat_map(move |pose| Knob::all_of(index, object, pose, setting, view));
            knobs.filter_map(|knob| Grip::of_knob(knob, &object.controls[knob.control].input.1, view))
        });
        let mut grips: Vec<_> = wholes.collect();
        // The hub must stay within reach, so a knob that would cover it waits for a closer look.
        let hub = view.project(subjects.pivot).filter(|_| !grips.is_empty());
        grips.extend(knobs.filter(|knob| hub.is_none_or(|hub| hub.distance(knob.at) > HUB)));
        grips
    }
}

/// A shape has its carrier's colour, and a click on it selects that.
fn draw(objects: &Objects, poses: &[Option<Pose>], setting: &Setting, overlay: &mut Overlay<'_>, session: &Session) {
    for (index, (object, pose)) in objects.all.iter().zip(poses).enumerate() {
        let lineage = || objects.lineage(index).map(|outer| &objects.all[outer]);
        let (root, selected) = (lineage().last().unwrap_or(object), lineage().find(|outer| outer.is_selected(session)));
        let has_place =
            root.meshes.is_some() || [Handle::Place, Handle::Base, Handle::Azimuth].iter().any(|it| root.has(*it));
        let is_shown = selected.is_some() || root.sort.is_some_and(|sort| has_place || sort == Object::Light);
        let Some(pose) =
            pose.as_ref().filter(|_| is_shown && !lineage().any(|outer| session.directing.is_hidden(outer)))
        else {
            continue;
        };
        let is_at_eye = pose.origin().distance(overlay.projection.eye) < 1e-3 * setting.extent.length();
        if is_at_eye && object.sort == Some(Object::Camera) {
            continue;
        }
        let colour = root.sort.map_or(theme::DIM, |sort| look_of(sort).2);
        let owner = selected.unwrap_or(root).owner.clone().map(Part::Node);
        let drawn = wireframe(object, pose, setting).into_iter().map(|points| Line::new(points, colour));
        overlay.lines.extend(drawn.map(|line| owner.clone().into_iter().fold(line, Line::owned_by)));
    }
}

/// The axes that a drag is locked to, its tether, and what it has come to.
fn guide(drag: &Drag, overlay: &Overlay<'_>) {
    let (painter, view, pivot) = (overlay.painter, &overlay.projection, drag.subjects.pivot);
    let at = overlay.ui.input(|input| input.pointer.latest_pos()).unwrap_or(view.centre);
    if let Action::Whole(mode, lock) = drag.action {
        let lock = if let (Mode::Turn, Lock::Plane(axis)) = (mode, lock) { Lock::Axis(axis) } else { lock };
        grips::paint_lock(pivot, drag.axes(), lock, overlay);
        if let Some(hub) = view.project(pivot).filter(|_| mode != Mode::Move) {
            painter.extend(egui::Shape::dashed_line(&[hub, at], Stroke::new(1.0, theme::TEXT), 4.0, 4.0));
        }
    }
    caption(painter, painter.clip_rect().shrink(12.0).clamp(at + vec2(18.0, -18.0)), &drag.amount);
}

fn caption(painter: &Painter, at: Pos2, text: &str) {
    let galley = painter.layout_no_wrap(theme::sentence(text), FontId::proportional(12.0), theme::BRIGHT);
    let side =
        if at.x + galley.size().x > painter.clip_rect().right() { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
    let rect = side.anchor_size(at, galley.size());
    if !text.is_empty() {
        painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 4.0, theme::DEEPEST.gamma_multiply(0.85));
        painter.galley(rect.min, galley, theme::BRIGHT);
    }
}
