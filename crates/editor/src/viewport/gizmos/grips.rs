//! What can be taken hold of, how each is drawn, and which is under the pointer.

use egui::{Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Vec2, vec2};
use glam::{DQuat, DVec3};

use super::knobs::Knob;
use crate::objects::circle;
use crate::theme;
use crate::viewer::distance_to_segment;
use crate::viewport::{Overlay, Projection};

/// In points: the length of an arm, and how near to a grip the pointer must be.
const ARM: f64 = 76.0;
const REACH: f32 = 8.0;
const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];
const AXIS_COLOURS: [Color32; 3] =
    [Color32::from_rgb(245, 75, 90), Color32::from_rgb(135, 210, 60), Color32::from_rgb(65, 145, 255)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Move,
    Turn,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    Free,
    Axis(usize),
    /// To all but this axis.
    Plane(usize),
}

impl Lock {
    /// 1 for each axis that it leaves free.
    pub fn mask(self) -> DVec3 {
        match self {
            Self::Free => DVec3::ONE,
            Self::Axis(axis) => DVec3::AXES[axis],
            Self::Plane(axis) => DVec3::ONE - DVec3::AXES[axis],
        }
    }

    /// To follow a mode's name.
    pub fn words(self, mode: Mode) -> String {
        match (self, mode) {
            (Self::Free, _) => "freely".into(),
            (Self::Axis(axis) | Self::Plane(axis), Mode::Turn) => format!("about {}", AXIS_NAMES[axis]),
            (Self::Axis(axis), _) => format!("along {}", AXIS_NAMES[axis]),
            (Self::Plane(axis), _) => format!("across {}", AXIS_NAMES[axis]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Whole(Mode, Lock),
    Knob(Knob),
}

pub struct Grip {
    pub action: Action,
    label: String,
    /// A place on it that is sure to take the pointer.
    pub at: Pos2,
    figure: Figure,
    colour: Color32,
}

enum Figure {
    /// From this point, and ending in an arrow's head or a block.
    Arm(Pos2, Mode),
    Patch([Pos2; 4]),
    Ring(Vec<[Pos2; 2]>),
    Hub,
    Dot,
}

impl Grip {
    pub fn of_knob(knob: Knob, name: &str, view: &Projection) -> Option<Self> {
        let (label, at) = (format!("Handle of {name}"), view.project(knob.at)?);
        Some(Self { action: Action::Knob(knob), label, at, figure: Figure::Dot, colour: theme::ACCENT })
    }

    /// Those of one mode. An arm that points at the eye, and a patch that is seen edge on, are left out.
    pub fn of_mode(mode: Mode, pivot: DVec3, axes: DQuat, is_flat: bool, view: &Projection) -> Vec<Self> {
        let Some(hub) = view.project(pivot) else { return Vec::new() };
        let (arm, sight) = (ARM * view.grain(pivot), view.ray(hub).direction);
        let way = |axis: usize| axes * DVec3::AXES[axis % 3];
        let grip = |lock: Lock, at, figure| {
            let colour =
                if let Lock::Axis(axis) | Lock::Plane(axis) = lock { AXIS_COLOURS[axis] } else { theme::BRIGHT };
            Self {
                action: Action::Whole(mode, lock),
                label: format!("{mode:?} {}", lock.words(mode)),
                at,
                figure,
                colour,
            }
        };
        let ring = |lock, radii: [DVec3; 2], is_whole: bool| {
            let points = circle(pivot, radii);
            let near =
                points.windows(2).filter(|pair| is_whole || (pair[0] + pair[1] - 2.0 * pivot).dot(sight) < 0.3 * arm);
            let pieces: Vec<_> = near.filter_map(|pair| view.project_segment([pair[0], pair[1]])).collect();
            Some(grip(lock, pieces.get(pieces.len() / 8)?[0], Figure::Ring(pieces)))
        };
        if mode == Mode::Turn {
            let round = (0..3)
                .filter(|_| !is_flat)
                .filter_map(|axis| ring(Lock::Axis(axis), [1, 2].map(|next| arm * way(axis + next)), false));
            return round
                .chain(ring(Lock::Free, [view.right(), view.up()].map(|side| 1.25 * arm * side), true))
                .collect();
        }
        // In a plane all three modes show at once, with the blocks beyond the ring.
        let [start, end] = if is_flat && mode == Mode::Scale { [1.4, 1.55] } else { [0.2, 1.0] };
        let arms = (0..3).filter(|&axis| way(axis).dot(sight).abs() < 0.98).filter_map(|axis| {
            let [from, to] = view.project_segment([start, end].map(|share| pivot + share * arm * way(axis)))?;
            Some(grip(Lock::Axis(axis), to, Figure::Arm(from, mode)))
        });
        let patches = (0..3).filter(|&axis| !is_flat && way(axis).dot(sight).abs() > 0.25).filter_map(|axis| {
            let corner = |[a, b]: [f64; 2]| view.project(pivot + arm * (a * way(axis + 1) + b * way(axis + 2)));
            let corners = [corner([0.4, 0.4])?, corner([0.58, 0.4])?, corner([0.58, 0.58])?, corner([0.4, 0.58])?];
            Some(grip(Lock::Plane(axis), corners[0].lerp(corners[2], 0.5), Figure::Patch(corners)))
        });
        let free = match mode {
            Mode::Scale if is_flat => None,
            Mode::Scale => ring(Lock::Free, [view.right(), view.up()].map(|side| 1.25 * arm * side), true),
            _ => Some(grip(Lock::Free, hub, Figure::Hub)),
        };
        patches.chain(arms).chain(free).collect()
    }

    /// How far the pointer is from it, if it is within reach. Small ones count as nearer.
    fn distance(&self, to: Pos2) -> Option<f32> {
        let distance = match &self.figure {
            Figure::Arm(from, _) => distance_to_segment(to, [*from, self.at]),
            Figure::Ring(pieces) => pieces.iter().map(|ends| distance_to_segment(to, *ends)).reduce(f32::min)?,
            Figure::Patch(_) | Figure::Dot => self.at.distance(to) - 3.0,
            Figure::Hub => self.at.distance(to) - 5.0,
        };
        (distance <= REACH).then_some(distance)
    }

    fn paint(&self, painter: &Painter, is_hot: bool) {
        let colour = if is_hot { self.colour.lerp_to_gamma(Color32::WHITE, 0.6) } else { self.colour };
        let width = if is_hot { 3.0 } else { 2.0 };
        // A dark edge keeps it in sight against a flame.
        let (stroke, edge) = (Stroke::new(width, colour), Stroke::new(width + 2.0, Color32::from_black_alpha(90)));
        match &self.figure {
            Figure::Arm(from, mode) => {
                [edge, stroke].into_iter().for_each(|stroke| _ = painter.line_segment([*from, self.at], stroke));
                let along = (self.at - *from).normalized();
                let head = [8.0 * along, 5.0 * along.rot90() - 7.0 * along, -5.0 * along.rot90() - 7.0 * along];
                painter.add(match mode {
                    Mode::Scale => Shape::rect_filled(Rect::from_center_size(self.at, Vec2::splat(9.0)), 1.0, colour),
                    _ => Shape::convex_polygon(head.map(|corner| self.at + corner).into(), colour, Stroke::NONE),
                });
            }
            Figure::Patch(corners) => {
                painter.add(Shape::convex_polygon(
                    corners.to_vec(),
                    colour.gamma_multiply(0.45),
                    Stroke::new(1.0, colour),
                ));
            }
            Figure::Ring(pieces) => {
                for stroke in [edge, stroke] {
                    painter.extend(pieces.iter().map(|ends| Shape::line_segment(*ends, stroke)));
                }
            }
            Figure::Hub => {
                [edge, stroke].into_iter().for_each(|stroke| _ = painter.circle_stroke(self.at, 9.0, stroke));
            }
            Figure::Dot => _ = painter.circle(self.at, width + 2.5, colour, Stroke::new(1.5, theme::DEEPEST)),
        }
        if is_hot {
            super::caption(painter, self.at + vec2(16.0, -16.0), self.label.trim_start_matches("Handle of "));
        }
    }
}

/// Draws some grips, and claims the pointer if it is on one. Gives that one's action if it has just been pressed.
pub fn show(grips: &[Grip], overlay: &mut Overlay<'_>) -> Option<Action> {
    let (ui, is_free) = (overlay.ui, overlay.response.contains_pointer() && !overlay.has_pointer);
    let (at, is_pressed, is_down) =
        ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_pressed(), input.pointer.any_down()));
    let at = at.filter(|_| is_free && (is_pressed || !is_down));
    let near = grips.iter().filter_map(|grip| Some((grip.action, grip.distance(at?)?)));
    let hot = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(action, _)| action);
    for (index, grip) in grips.iter().enumerate() {
        grip.paint(overlay.painter, hot == Some(grip.action));
        let spot = ui.interact(
            Rect::from_center_size(grip.at, Vec2::splat(2.0)),
            ui.id().with((index, &grip.label, grips.len())),
            Sense::hover(),
        );
        spot.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &grip.label));
    }
    overlay.has_pointer |= hot.is_some();
    hot.filter(|_| is_pressed)
}

/// A line along each axis that a lock leaves free.
pub fn paint_lock(pivot: DVec3, axes: DQuat, lock: Lock, overlay: &Overlay<'_>) {
    for axis in (0..3).filter(|&axis| lock != Lock::Free && lock.mask()[axis] > 0.0) {
        let far = axes * DVec3::AXES[axis] * 4000.0 * overlay.projection.grain(pivot);
        let seen = overlay.projection.project_segment([pivot - far, pivot + far]);
        seen.into_iter().for_each(|ends| _ = overlay.painter.line_segment(ends, (1.25, AXIS_COLOURS[axis])));
    }
}
