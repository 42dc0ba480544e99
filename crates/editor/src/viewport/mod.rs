//! The 3D view: the effect from anywhere, with the things that make it drawn in place.
//!
//! In each frame the pointer moves the view, the viewer draws a camera's picture if that is looked through, the tools have
//! their turn, and last their lines are painted in beneath their handles.

mod axes;
mod bar;
mod drawing;
mod filming;
pub mod gizmos;
mod navigation;
mod painting;
pub mod paths;
mod projection;
mod view;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use eddyline_graph::edit::Part;
use egui::layers::ShapeIdx;
use egui::{Align2, Color32, Key, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::DVec3;

use crate::live::{Eye, Live, Report, Scene, Stage, TileDetail};
use crate::session::Session;
use crate::theme;
use crate::viewer::overlays;
pub use drawing::Line;
use navigation::Motion;
use painting::{Easel, Painting};
pub use projection::Projection;
use view::View;

/// The plain keys that are the tools' while the pointer is over the viewport, and no command's.
pub const KEYS: &[Key] = &[];

/// How long the view rests before its picture is refined.
const REST: Duration = Duration::from_millis(150);
const HINT: &str =
    "Drag orbits · Shift+drag pans · the wheel zooms · right drag and WASD fly · F frames · 0 is the camera";
const FLYING: &str = "WASD fly · Q and E sink and rise · Shift hurries · a drag looks round · Esc lands";

/// What a tool has of the viewport for one frame, before the view gets the pointer.
pub struct Overlay<'a> {
    pub ui: &'a Ui,
    pub response: &'a Response,
    /// For handles, which nothing hides.
    pub painter: &'a Painter,
    pub projection: Projection,
    /// What is to be drawn in depth.
    pub lines: &'a mut Vec<Line>,
    /// Whether the left button is spoken for. A tool leaves it and the keys alone if so, and sets this while it wants them.
    pub has_pointer: bool,
    /// What the pointer can do, for the status bar.
    pub hint: &'static str,
}

#[derive(Default)]
pub struct Viewport {
    view: View,
    gizmos: gizmos::Gizmos,
    pub paths: paths::Paths,
    /// Whether a stage is seen in that view, and not through a camera.
    is_free: bool,
    /// The node that is looked through, unless that is the stage's own camera.
    camera: Option<String>,
    /// Whether the user has chosen what the view takes in. Until then, it keeps a volume or points in sight.
    is_placed: bool,
    /// Whether the grid and the outlines are left out.
    is_bare: bool,
    shows_tiles: bool,
    /// Whether a drag over a camera's picture is the graph's `pointer`.
    pub stirs: bool,
    pub is_flying: bool,
    pub is_hovered: bool,
    /// How far the view has followed the left button's drag, if no tool wanted that as it began.
    dragged_to: Option<Pos2>,
    /// When the view will have been still for long enough, by egui's clock.
    rested: f64,
    size: Vec2,
    /// The report that this frame's orders answer, if the viewer is in sight.
    pub seen: Option<Arc<Report>>,
    /// This frame's, once the viewer has made room for it.
    laid: Option<Laid>,
    lines: Vec<Line>,
    easel: Easel,
}

struct Laid {
    response: Response,
    projection: Projection,
    /// The camera's, if one is looked through.
    frame: Option<Rect>,
    /// The place for its image among what is painted.
    layer: ShapeIdx,
}

impl Viewport {
    /// Its part of the viewer's toolbar, from right to left.
    pub fn bar(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live) {
        self.buttons(ui, session, live);
        self.gizmos.bar(ui);
    }

    /// Each tool in turn draws, and may take the pointer.
    fn tools(&mut self, overlay: &mut Overlay<'_>, session: &mut Session, live: &mut Live) {
        self.paths.show(overlay, session, live);
        self.gizmos.show(overlay, session, live);
    }

    /// Each frame starts as if it were out of sight, and so still.
    pub fn begin(&mut self, ui: &Ui, live: &mut Live) {
        let lands = ui.input(|it| it.key_pressed(Key::Escape) || it.key_pressed(Key::Enter) || it.pointer.any_click());
        self.is_flying &= self.seen.take().is_some_and(|report| report.scene.is_some()) && !lands;
        live.orders.viewing.is_moving = false;
    }

    /// Whether it draws the picture itself. It goes on until a camera's has come.
    pub fn has_picture(&self, report: &Report) -> bool {
        !self.is_through_camera(report) || report.shot.as_ref().is_some_and(|shot| shot.is_free)
    }

    fn is_through_camera(&self, report: &Report) -> bool {
        !self.is_free && report.scene.as_deref().and_then(Scene::stage).is_some()
    }

    /// Moves the view, and orders its picture. Through a camera, it gives how much to magnify and slide the frame instead.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, live: &mut Live) -> (f32, Vec2) {
        let (report, rect, now) = (live.report.clone(), response.rect, ui.input(|input| input.time));
        (self.is_hovered, self.size) = (response.contains_pointer(), rect.size());
        let drag = self.dragged_to.take().zip(response.interact_pointer_pos());
        self.dragged_to = drag.map(|(_, to)| to).filter(|_| response.dragged_by(PointerButton::Primary));
        let stage = report.scene.as_deref().and_then(Scene::stage);
        self.camera = self.camera.take().filter(|camera| stage.is_none_or(|stage| stage.cameras.contains(camera)));
        let keeps_in_sight = stage.is_none() && !self.is_placed;
        if keeps_in_sight && !ui.input(|input| input.pointer.any_down()) {
            bounds(&report).into_iter().for_each(|bounds| self.view.frame(bounds));
        }

        let motion = Motion::read(ui, response, drag.map_or(Vec2::ZERO, |(from, to)| to - from), self.is_flying);
        let slide = motion.slide().filter(|_| self.is_through_camera(&report));
        if slide.is_none() && !motion.is_still() {
            motion.apply(self.free(&report), response);
            self.is_placed |= !motion.only_orbits();
            self.rested = now + REST.as_secs_f64();
        }
        let viewing = &mut live.orders.viewing;
        viewing.is_moving = now < self.rested;
        if viewing.is_moving {
            ui.ctx().request_repaint();
        }
        // Another size is another plan, which waits until a panel's edge is let go.
        if viewing.size == [0; 2] || !ui.input(|input| input.pointer.any_down()) {
            viewing.size = <[f32; 2]>::from(rect.size() * ui.pixels_per_point()).map(|side| side.round() as u32);
        }
        (viewing.eye, viewing.has_lines) = (Some(self.eye(&report, rect)), !self.is_bare);
        viewing.tiles = match (self.shows_tiles && !self.is_bare, keeps_in_sight && report.tiles.is_some()) {
            (true, _) => TileDetail::Edges,
            (_, true) => TileDetail::Bounds,
            _ => TileDetail::Nothing,
        };
        slide.unwrap_or((1.0, Vec2::ZERO))
    }

    fn eye(&self, report: &Report, rect: Rect) -> Eye {
        match &self.camera {
            _ if !self.is_through_camera(report) => Eye::Free(self.view.projection(rect).camera()),
            Some(camera) => Eye::Camera(camera.clone()),
            None => Eye::Render,
        }
    }

    /// The view, which takes over from a camera that is being looked through.
    fn free(&mut self, report: &Report) -> &mut View {
        if let Some(stage) = report.scene.as_deref().and_then(Scene::stage).filter(|_| !self.is_free) {
            let bounds = bounds(report).unwrap_or([DVec3::ZERO, DVec3::ONE]);
            match &report.shot {
                Some(shot) if shot.is_free => {}
                Some(shot) => self.view = View::of(shot.camera, bounds, self.frame_width(stage)),
                None => self.view.frame(bounds),
            }
            (self.is_free, self.is_placed) = (true, true);
        }
        &mut self.view
    }

    /// That of a stage's picture as it just fits, in lengths of the panel's shorter side.
    fn frame_width(&self, Stage { size: [width, height], .. }: &Stage) -> f64 {
        let size = self.size.max(Vec2::splat(1.0));
        f64::from(size.x.min(size.y * *width as f32 / *height as f32) / size.min_elem())
    }

    /// Takes in the whole scene, unless a camera is looked through.
    pub fn fit(&mut self, live: &mut Live) {
        if matches!(live.report.scene.as_deref(), Some(Scene::Points(..))) {
            live.orders.points.fits += 1;
        }
        if let Some(bounds) = bounds(&live.report).filter(|_| !self.is_through_camera(&live.report)) {
            self.view.frame(bounds);
            self.is_placed = false;
        }
    }

    /// Keeps a place for its image, over the viewer's picture of a camera's `frame`, if it has drawn one.
    pub fn lay(&mut self, painter: &Painter, response: &Response, frame: Option<Rect>, report: &Report) {
        let through = |(frame, shot): (Rect, &crate::live::Shot)| Projection::of(shot.camera, frame, response.rect);
        let free = self.has_picture(report).then(|| self.view.projection(response.rect));
        let (response, layer) = (response.clone(), painter.add(egui::Shape::Noop));
        let projection = free.or(frame.zip(report.shot.as_ref()).map(through));
        if projection.is_none() && !self.stirs {
            self.take_drag(&response);
        }
        self.laid =
            projection.map(|projection| Laid { response, projection, frame: frame.filter(|_| free.is_none()), layer });
    }

    /// Lets the tools work, selects what is clicked, and paints. Gives a hint for the status bar, if it is in sight.
    pub fn show(&mut self, ui: &Ui, mut session: Option<&mut Session>, live: &mut Live) -> Option<&'static str> {
        let Laid { ref response, projection, frame, layer } = self.laid.take()?;
        let (painter, report) = (&ui.painter_at(response.rect), live.report.clone());
        let is_stirring = self.stirs && frame.is_some();
        let is_navigating = self.dragged_to.is_some()
            || self.is_flying
            || response.dragged_by(PointerButton::Secondary)
            || ui.input(|input| {
                input.modifiers.alt && (!input.pointer.primary_down() || input.pointer.primary_pressed())
            });
        let mut lines = Vec::new();
        let is_box = |object: &crate::objects::SceneObject| object.sort == Some(eddyline_graph::Object::Domain);
        let has_box = session.as_ref().is_some_and(|session| session.directing.objects.all.iter().any(is_box));
        if let Some(Scene::Volume(..) | Scene::Stage(_)) = report.scene.as_deref().filter(|_| !has_box) {
            lines.extend(
                extent(&report).into_iter().flat_map(|corners| Line::edges(corners, Color32::from_white_alpha(50))),
            );
        }
        let tiles = report.tiles.iter().filter(|_| self.shows_tiles).flat_map(|tiles| &*tiles.edges);
        lines.extend(tiles.map(|edge| Line::new(*edge, Color32::from_rgba_unmultiplied(90, 200, 255, 70))));
        let has_pointer = is_navigating || is_stirring;
        let mut overlay = Overlay { ui, response, painter, projection, lines: &mut lines, has_pointer, hint: HINT };
        if let Some(session) = session.as_deref_mut() {
            self.tools(&mut overlay, session, live);
        }
        let Overlay { has_pointer, hint, .. } = overlay;
        let is_alt = ui.input(|input| input.modifiers.alt) && is_navigating;
        if is_alt || self.is_flying || !has_pointer {
            self.take_drag(response);
        }
        let shown = if self.is_bare { &[] } else { &lines[..] };
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked() && !has_pointer) {
            let owners = drawing::owners_at(shown, &projection, at);
            if response.double_clicked() && owners.is_empty() {
                self.fit(live);
            }
            if let Some(session) = session.as_deref_mut() {
                select(&mut session.selection, &owners, ui.input(|input| input.modifiers.shift));
            }
        }

        let (view, nothing) = (frame.is_none().then_some(self.view), BTreeSet::new());
        let selection = session.map_or(&nothing, |session| &session.selection);
        let painting = Painting { projection, view, has_grid: !self.is_bare, lines: shown, selection };
        self.easel.show(ui.ctx(), &painting, &report).into_iter().for_each(|image| painter.set(layer, image));
        if let Some(frame) = frame.filter(|_| !self.is_bare) {
            painter.rect_stroke(frame, 0.0, Stroke::new(1.0, theme::LINE), StrokeKind::Outside);
        }
        self.caption(ui, painter, frame.is_some());
        if let Some(side) = axes::show(ui, painter, &projection) {
            self.free(&report).face(side);
            ui.ctx().request_repaint();
        }
        self.lines = lines;
        Some(if self.is_flying { FLYING } else { hint })
    }

    fn take_drag(&mut self, response: &Response) {
        if response.drag_started_by(PointerButton::Primary) {
            self.dragged_to = response.ctx.input(|input| input.pointer.press_origin());
            response.ctx.request_repaint();
        }
    }

    fn caption(&self, ui: &Ui, painter: &Painter, is_through_camera: bool) {
        let name = match &self.camera {
            _ if !is_through_camera => self.view.name(),
            Some(camera) => format!("Through {}", theme::title(camera)),
            None => "Through the camera".into(),
        };
        let at = painter.clip_rect().right_top() + vec2(-10.0, 92.0);
        overlays::announce(ui, "view", Rect::from_pos(at), &name);
        painter.text(at, Align2::RIGHT_TOP, name, egui::FontId::proportional(11.0), theme::DIM);
    }

    /// Whether the orders are those that it will go on giving, for what it has been told.
    pub fn is_settled(&self, live: &Live) -> bool {
        let is_answered = |seen: &Arc<Report>| seen.scene == live.report.scene && bounds(seen) == bounds(&live.report);
        !live.orders.viewing.is_moving && self.seen.as_ref().is_none_or(is_answered)
    }

    /// Waits for a copy of what it last drew over the viewer.
    pub fn image(&self) -> Option<egui::ColorImage> {
        self.easel.image()
    }
}

/// The corners of the scene's box, or of its live tiles if it is sparse.
fn bounds(report: &Report) -> Option<[DVec3; 2]> {
    report.tiles.as_ref().and_then(|tiles| tiles.bounds).or_else(|| extent(report))
}

fn extent(report: &Report) -> Option<[DVec3; 2]> {
    match report.scene.as_deref()? {
        Scene::Stage(stage) => stage.space.or(report.domain).as_ref().map(drawing::corners),
        Scene::Volume(_, signal) => signal.space.as_ref().map(drawing::corners),
        Scene::Points(..) => report.reach.map(|reach| [reach.0, reach.1].map(|corner| corner.map(f64::from).into())),
    }
}

/// A click takes the nearest of the `owners` under it, and another the next. With Shift, it adds that or takes it away.
fn select(selection: &mut BTreeSet<Part>, owners: &[&Part], adds: bool) {
    let last = owners.iter().position(|owner| !adds && selection.len() == 1 && selection.contains(owner));
    let next = owners.get(last.map_or(0, |last| (last + 1) % owners.len()));
    if !adds {
        selection.clear();
    }
    if let Some(&owner) = next.filter(|owner| !selection.remove(owner)) {
        selection.insert(owner.clone());
    }
}
