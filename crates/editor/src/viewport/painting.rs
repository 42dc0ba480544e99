//! Gathers what the viewport's image is made from, and has it painted when any of that has changed.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use eddyline_graph::edit::Part;
use egui::{Color32, Context, Pos2, Rect, Shape, Vec2, pos2};
use glam::DVec3;

use super::view::View;
use super::{Line, Projection, axes};
use crate::live::Report;
use crate::picture::{Picture, Registry, Scenery, Segment, Setup};
use crate::theme;

/// How much of a hidden line shows, and of one that is selected.
const GHOSTS: [f32; 2] = [0.12, 0.35];
/// How far the grid reaches, in distances to the pivot.
const GRID_REACH: f64 = 5.0;
/// That of a texture on any device.
const LONGEST_SIDE: f32 = 8192.0;

/// One frame of the viewport.
pub struct Painting<'a> {
    pub projection: Projection,
    /// The free view, under which the picture and the grid are drawn. A camera's picture is the viewer's to draw.
    pub view: Option<View>,
    pub has_grid: bool,
    pub lines: &'a [Line],
    pub selection: &'a BTreeSet<Part>,
}

#[derive(Default)]
pub struct Easel {
    registry: Registry,
    last: Option<(Scenery, Arc<Picture>)>,
    /// The report that the canvas was painted from, whose textures have other contents in the next.
    painted: Weak<Report>,
}

impl Easel {
    pub fn show(&mut self, context: &Context, painting: &Painting<'_>, report: &Arc<Report>) -> Option<Shape> {
        let (scenery, last) = (painting.scenery(context, report), self.last.take());
        let is_same = |(last, _): &(Scenery, _)| (last.setup, &last.segments) == (scenery.setup, &scenery.segments);
        let is_painted = last.as_ref().is_some_and(is_same) && self.painted.as_ptr() == Arc::as_ptr(report);
        let canvas = scenery.canvas(report.pipelines.as_ref()?, last.map(|(_, canvas)| canvas));
        let (scenery, canvas) = self.last.insert((scenery, canvas));
        let texture = self.registry.set(context, "scenery", canvas, wgpu::FilterMode::Linear)?;
        if !is_painted {
            scenery.paint(canvas);
            self.painted = Arc::downgrade(report);
        }
        Some(Shape::image(
            texture,
            painting.projection.rect,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        ))
    }

    /// Waits for a copy of the last frame's image.
    pub fn image(&self) -> Option<egui::ColorImage> {
        let (scenery, canvas) = self.last.as_ref()?;
        scenery.paint(canvas);
        canvas.wait_for_image()
    }
}

impl Painting<'_> {
    fn scenery(&self, context: &Context, report: &Report) -> Scenery {
        let size = self.projection.rect.size() * context.pixels_per_point();
        let size = (size * (LONGEST_SIDE / size.max_elem()).min(1.0)).round().max(Vec2::splat(1.0));
        let pixels = Rect::from_min_size(Pos2::ZERO, size);
        let screen = Projection::of(self.projection.camera(), pixels, pixels);
        let [starts, directions] = screen.rays().map(|columns| columns.map(|it| it.extend(0.0).as_vec4().to_array()));
        let mut setup = Setup {
            to_screen: screen.matrix().as_mat4().to_cols_array(),
            starts,
            directions,
            size: size.into(),
            pixels_per_point: context.pixels_per_point(),
            is_orthographic: screen.is_orthographic.into(),
            ..Setup::default()
        };
        let unit = Rect::from_center_size(Pos2::ZERO, Vec2::splat(1.0));
        let shot = report.shot.as_ref().map(|shot| (Projection::of(shot.camera, unit, unit), shot.veil.clone()));
        if let Some((shot, veil)) = &shot {
            setup.to_shot = shot.matrix().as_mat4().to_cols_array();
            setup.shot_scale = if veil.is_some() { shot.scale as f32 } else { 0.0 };
        }
        if let Some((view, (shot, _))) = self.view.zip(shot.as_ref()) {
            setup.picture_depth = shot.depth(view.pivot).max(0.1 * view.distance) as f32;
            setup.picture_opacity = (2.0 * shot.forward().dot(screen.forward())).clamp(0.0, 1.0) as f32;
        }
        if let Some(view) = self.view.filter(|_| self.has_grid) {
            let plane = view.ruled_axes();
            setup.axes = plane.map(|axis| DVec3::AXES[axis].extend(0.0).as_vec4().to_array());
            setup.axis_colours = plane.map(|axis| axes::COLOURS[axis].gamma_multiply(0.75).to_normalized_gamma_f32());
            let radius = GRID_REACH * view.distance.max(view.eye().y.abs());
            setup.ball = view.pivot.extend(radius).as_vec4().to_array();
            setup.grid_opacity = 1.0;
        }
        let picture = report.picture.clone().filter(|_| setup.picture_opacity > 0.0 && report.placeholder.is_none());
        Scenery { setup, segments: self.segments(), picture, veil: shot.and_then(|(_, veil)| veil) }
    }

    /// Those that are selected come last, to lie on top.
    fn segments(&self) -> Vec<Segment> {
        let is_selected = |line: &Line| line.owner.as_ref().is_some_and(|owner| self.selection.contains(owner));
        let layer = |is_lit: bool| {
            self.lines.iter().filter(move |line| is_selected(line) == is_lit).flat_map(move |line| {
                let (colour, width) =
                    if is_lit { (theme::ACCENT, line.width + 0.4) } else { (line.colour, line.width) };
                let (colour, ghost) = (colour.to_array(), GHOSTS[usize::from(is_lit)]);
                let ends = line.segments().map(|ends| ends.map(|end| end.as_vec3().to_array()));
                ends.map(move |[start, end]| Segment { start, width, end, ghost, colour })
            })
        };
        layer(false).chain(layer(true)).collect()
    }
}
