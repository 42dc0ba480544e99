//! The panel that shows a value: pan, zoom, orbit, read it under the pointer, stir it, and draw in it.

mod brushes;
mod camera;
mod courses;
pub mod overlays;
mod plate;
mod points;
mod runs;
mod subject;
mod trail;
mod world;

use std::sync::Arc;

use eddyline_compile::Pointer;
use eddyline_graph::edit::Part;
use eddyline_graph::{Asset, Element, PortType};
use egui::{Color32, Painter, PointerButton, Pos2, Rect, Response, RichText, Sense, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icons;
use wgpu::FilterMode;

use crate::command::{PaintCommand, ViewCommand};
use crate::inspector::FileFor;
use crate::live::{Live, Scene, picture_space, signal_at};
use crate::picture::{Cells, Picture, Reader, Registry};
use crate::session::Session;
use crate::take::{self, Take};
use crate::theme;
use crate::viewport::gizmos::Gizmos;
use crate::viewport::{Overlay, Viewport};
use brushes::Brushes;
use camera::Camera;
use subject::Subject;
use world::World;
pub use world::{distance_to_segment, rounded};

pub struct Viewer {
    registry: Registry,
    /// Of the cell under the pointer, and of the lattice that a vector's streaks follow.
    pointed: Reader,
    lattice: Reader,
    /// Against the size that just fits, and from the middle.
    zoom: f32,
    pan: Vec2,
    has_checkers: bool,
    has_plate: bool,
    has_streaks: bool,
    brushes: Brushes,
    pub take: Option<Take>,
    /// Those over a flat picture.
    gizmos: Gizmos,
    pub viewport: Viewport,
    /// Whether a stage's picture is shown with no viewport, as the player does.
    is_plain: bool,
    /// Whether a drag paints, turns a camera or has a handle, so that it doesn't also stir.
    is_painting: bool,
    is_turning: bool,
    is_handling: bool,
    /// What the pointer can do here, if that is more than usual.
    pub hint: Option<&'static str>,
    pub wants_file: Option<FileFor>,
    pub wants_table: bool,
}

impl Default for Viewer {
    fn default() -> Self {
        Self {
            registry: Registry::default(),
            pointed: Reader::default(),
            lattice: Reader::default(),
            zoom: 1.0,
            pan: Vec2::ZERO,
            has_checkers: true,
            has_plate: false,
            has_streaks: true,
            brushes: Brushes::default(),
            take: None,
            gizmos: Gizmos::default(),
            viewport: Viewport::default(),
            is_plain: false,
            is_painting: false,
            is_turning: false,
            is_handling: false,
            hint: None,
            wants_file: None,
            wants_table: false,
        }
    }
}

impl Viewer {
    pub fn over_black() -> Self {
        Self { has_checkers: false, is_plain: true, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live) {
        let subject = Subject::of(session, &live.report.survey);
        session.stand_in.clone_from(&subject.stand_in);
        bar(ui, |ui| self.toolbar(ui, subject.offer.as_deref(), session, live));
        runs::show(ui, session, live);
        if self.has_plate && takes_plate(live) {
            self.wants_file = plate::bar(ui, session, live);
        }
        live.orders.plate = (self.has_plate && !session.plate.is_empty())
            .then(|| Asset::named(&session.plate, Some(&session.effect.source)));
        if let Some(strokes) = &subject.strokes {
            bar(ui, |ui| self.brushes.bar(ui, strokes, session));
        }
        let has_brush = subject.strokes.is_some() && self.brushes.brush.is_some();
        live.orders.is_flowing = has_brush || !subject.courses.is_empty();
        let shown = self.picture(ui, live);
        self.hint = self.viewport.show(ui, Some(session), live);
        let Some((picture, rect, response)) = shown else { return };
        let painter = ui.painter_at(response.rect);
        let is_free = self.is_3d(live) && self.viewport.has_picture(&live.report);
        let pointer = response.hover_pos().filter(|at| rect.contains(*at) && (picture.form.is_dotted || !is_free));
        self.readout(ui, &painter, &picture, pointer.map(|at| place_in(rect, at)));
        if self.is_3d(live) && !live.orders.is_flowing {
            return;
        }
        if picture.form.is_dotted {
            self.hint = Some(points::HINT);
        }

        // Over a camera's picture, only what has been selected is drawn.
        let world = World::over(&picture, rect, subject.space.or(live.report.domain))
            .filter(|world| live.orders.is_flowing && (world.is_pictured || !session.selection.is_empty()));
        let can_turn =
            world.is_none() && picture.form.element == Element::Colour && !picture.form.is_dotted && !self.is_3d(live);
        let camera = can_turn.then(|| Camera::of(session, live.report.can_stir)).flatten();
        (self.is_painting, self.is_turning) = (has_brush && world.is_some(), camera.is_some());
        if let Some(world) = world {
            world.outline(&painter);
            subject.strokes.iter().for_each(|list| self.brushes.paint(ui, &response, world, list, session));
            subject.courses.iter().for_each(|list| courses::show(ui, &response, world, list, session));
            self.hint = Some(if has_brush { brushes::HINT } else { courses::HINT });
        }
        if let Some(camera) = camera {
            camera.follow(&response, session);
            self.hint = Some(camera::HINT);
        }
        // A flat stage's picture is one unit wide whatever box it shows, so the box is fitted to it.
        let is_flat = live.report.domain.is_some_and(|domain| domain.axes == 2);
        let plane = World::over(&picture, rect, live.report.domain);
        let plane = plane.filter(|plane| (plane.is_pictured || is_flat) && !self.is_painting);
        self.is_handling = plane.is_some_and(|plane| {
            if !session.selection.is_empty() {
                plane.outline(&painter);
            }
            let (projection, lines) = (plane.projection(response.rect), &mut Vec::new());
            let mut overlay =
                Overlay { ui, response: &response, painter: &painter, projection, lines, has_pointer: false, hint: "" };
            self.viewport.paths.show(&mut overlay, session, live);
            self.gizmos.show_flat(&mut overlay, session, live);
            self.hint = Some(overlay.hint).filter(|hint| !hint.is_empty()).or(self.hint);
            overlay.has_pointer
        });
    }

    /// The legend, and the numbers at the pointer's place in the picture.
    fn readout(&mut self, ui: &Ui, painter: &Painter, picture: &Arc<Picture>, place: Option<[f32; 2]>) {
        if place.is_none() && !picture.form.is_mapped() {
            return;
        }
        let cell = Cells::at(place.unwrap_or_default(), picture.size());
        let Some(excerpt) = self.pointed.read(ui.ctx(), picture, cell) else { return };
        if picture.form.is_mapped() {
            overlays::legend(ui, painter, &picture.form.colour_map(), excerpt.range);
        }
        if place.is_some() {
            overlays::cell(ui, painter, picture, excerpt);
        }
    }

    pub fn run(&mut self, command: PaintCommand, session: &mut Session) {
        match session.lists(&PortType::Strokes).first() {
            Some(list) => self.brushes.run(command, list, session),
            None => session.complain("To paint, select a node that takes strokes. Tab and `paint` finds one"),
        }
    }

    pub fn run_view(&mut self, command: ViewCommand, session: &mut Session, live: &mut Live) {
        if command == ViewCommand::Frame {
            (self.zoom, self.pan) = (1.0, Vec2::ZERO);
        }
        self.viewport.run(command, session, live);
    }

    /// The picture with no controls.
    pub fn show_alone(&mut self, ui: &mut Ui, live: &mut Live) {
        self.picture(ui, live);
        self.viewport.show(ui, None, live);
    }

    /// Whether the viewport has the pointer, and is drawn.
    fn is_3d(&self, live: &Live) -> bool {
        live.report.scene.as_deref().is_some_and(|scene| !(self.is_plain && matches!(scene, Scene::Stage(_))))
    }

    /// Gives the picture and its place, if there is one.
    fn picture(&mut self, ui: &mut Ui, live: &mut Live) -> Option<(Arc<Picture>, Rect, Response)> {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The viewer's picture"));
        let (painter, report) = (ui.painter_at(area), live.report.clone());
        painter.rect_filled(area, 0.0, theme::DEEPEST);
        let picture = report.picture.clone().filter(|_| report.placeholder.is_none());
        points::ask_for_size(area, live);
        let is_3d = self.is_3d(live);
        if is_3d {
            let (factor, slide) = self.viewport.navigate(ui, &response, live);
            self.slide(&response, factor, slide);
        }
        self.viewport.seen = Some(report.clone());
        let is_free = is_3d && self.viewport.has_picture(&report);
        let shown = picture.and_then(|picture| {
            let response = response.clone();
            if is_free {
                return Some((picture, area, response));
            }
            let Some(size) = picture.form.size.map(|[width, height]| vec2(width as f32, height as f32)) else {
                let excerpt = self.pointed.read(ui.ctx(), &picture, Cells::at([0.0; 2], picture.size()))?;
                overlays::centred(&painter, &overlays::numbers(excerpt.first()), 26.0, theme::BRIGHT);
                return None;
            };
            if let Some(sight) = report.sight {
                let texture = self.registry.set(ui.ctx(), "view", &picture, FilterMode::Linear);
                let rect = points::show(ui, &response, texture, sight, live);
                return Some((picture, rect, response));
            }
            if !is_3d {
                self.slide(&response, zoom_factor(ui), pan_of(&response));
            }
            let scale = self.zoom * (area.size() / size).min_elem();
            let rect = Rect::from_center_size(area.center() + self.pan, scale * size);
            if picture.form.element == Element::Colour {
                overlays::backdrop(&painter, rect, self.has_checkers);
            }
            // Close up, cells are shown as they are.
            let filter = if scale > 8.0 && self.zoom > 1.0 { FilterMode::Nearest } else { FilterMode::Linear };
            let is_mapped = picture.form.element == Element::Vector && !picture.form.is_flowing;
            let tint = if is_mapped { Color32::from_gray(170) } else { Color32::WHITE };
            if let Some(texture) = self.registry.set(ui.ctx(), "view", &picture, filter) {
                painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), tint);
            }
            if picture.form.element == Element::Vector
                && let Some(lattice) = self.lattice.read(ui.ctx(), &picture, overlays::lattice(&picture, rect, area))
            {
                overlays::flow(&painter, lattice, rect, self.has_streaks);
            }
            self.take.iter_mut().for_each(|take| take.show(ui, area, rect, self.has_checkers, &report));
            let stirs =
                if is_3d { self.viewport.stirs } else { !self.is_painting && !self.is_turning && !self.is_handling };
            if stirs {
                point(&response, rect, live);
            }
            Some((picture, rect, response))
        });
        if is_3d {
            self.viewport.lay(&painter, &response, shown.as_ref().map(|(_, rect, _)| *rect), &report);
        }
        if is_free && report.count == Some(0) {
            overlays::centred(&painter, points::NONE, 13.0, theme::DIM);
        }
        overlays::status(ui, &painter, &report);
        shown
    }

    /// Magnifies the picture about the pointer, and moves it.
    fn slide(&mut self, response: &Response, factor: f32, by: Vec2) {
        self.pan += by;
        if let Some(at) = response.hover_pos() {
            let (zoom, held) = ((self.zoom * factor).clamp(0.1, 256.0), at - response.rect.center());
            (self.pan, self.zoom) = (held + (self.pan - held) * zoom / self.zoom, zoom);
        }
        if response.double_clicked() && !self.is_painting {
            (self.zoom, self.pan) = (1.0, Vec2::ZERO);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, offer: Option<&str>, session: &mut Session, live: &mut Live) {
        let signal = live.orders.viewed.as_ref().and_then(|path| signal_at(&live.report.survey, path));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if theme::icon_button(ui, icons::CORNERS_OUT, "Fit the picture (double click)", false).clicked() {
                (self.zoom, self.pan) = (1.0, Vec2::ZERO);
                points::fit(live);
                self.viewport.fit(live);
            }
            let is_free = self.is_3d(live) && self.viewport.has_picture(&live.report);
            if self.is_3d(live) {
                self.viewport.bar(ui, session, live);
            }
            if signal.is_some_and(|signal| signal.points.is_some()) {
                self.wants_table |= theme::icon_button(ui, icons::TABLE, "List their values", false).clicked();
                points::choose_attribute(ui, session, live);
            }
            if let Some(name) = offer
                && ui.button(format!("Edit the {}", name.replace('_', " "))).clicked()
            {
                session.selection = [Part::Parameter(name.into())].into();
            }
            match live
                .report
                .picture
                .as_ref()
                .filter(|picture| !picture.form.is_dotted && !is_free)
                .map(|picture| picture.form.element)
            {
                Some(Element::Colour) => {
                    self.has_checkers ^=
                        theme::icon_button(ui, icons::CHECKERBOARD, "Show transparency", self.has_checkers).clicked();
                }
                Some(Element::Vector) => {
                    self.has_streaks ^=
                        theme::icon_button(ui, icons::WIND, "Streaks, not arrows", self.has_streaks).clicked();
                }
                _ => {}
            }
            if !is_free {
                take::bar(ui, &mut self.take, session, live);
            }
            if takes_plate(live) && !is_free {
                self.has_plate ^=
                    theme::icon_button(ui, icons::FILM_STRIP, "Show a plate behind", self.has_plate).clicked();
            }
            if signal.and_then(|signal| signal.space).is_some_and(|space| space.axes == 3) {
                let volume = &mut live.orders.volume;
                volume.is_slice ^=
                    theme::icon_button(ui, icons::SQUARE_HALF, "Show a slice", volume.is_slice).clicked();
                if volume.is_slice {
                    ui.add(egui::DragValue::new(&mut volume.depth).range(0.0..=1.0).speed(0.005).fixed_decimals(2))
                        .on_hover_text("How far along the axis");
                    ["x", "y", "z"]
                        .into_iter()
                        .enumerate()
                        .rev()
                        .for_each(|(axis, name)| _ = ui.selectable_value(&mut volume.across, axis, name));
                }
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                if (session.viewed.is_some() || session.stand_in.is_some())
                    && theme::icon_button(ui, icons::ARROW_U_UP_LEFT, "Back to the output", false).clicked()
                    && session.viewed.take().is_none()
                {
                    session.selection.clear();
                }
                let output = session.effect.graph.outputs.keys().next();
                let name = live
                    .orders
                    .viewed
                    .as_ref()
                    .filter(|_| session.viewed.is_some())
                    .or(session.stand_in.as_ref())
                    .or(output.filter(|_| live.orders.result.is_some()))
                    .or(live.orders.viewed.as_ref())
                    .map(|path| theme::title(&path.replace(['/', '.'], " › ").replace("__", " ")));
                ui.add_space(4.0);
                ui.add(egui::Label::new(RichText::new(name.unwrap_or_default()).color(theme::BRIGHT)).truncate());
                let count = live.report.count.filter(|_| live.report.placeholder.is_none());
                let about = signal.map(|signal| crate::canvas::describe(signal, count)).unwrap_or_default();
                ui.add(egui::Label::new(RichText::new(about).size(11.0).weak()).truncate());
            });
        });
    }
}

/// A strip of controls along the top of a panel.
pub fn bar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().fill(theme::PANEL).inner_margin(vec2(6.0, 3.0)).show(ui, |ui| ui.horizontal(contents));
    ui.add_space(-ui.spacing().item_spacing.y);
}

/// How far a drag has panned in this frame.
fn pan_of(response: &Response) -> Vec2 {
    let is_panning = response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary);
    if is_panning { response.drag_delta() } else { Vec2::ZERO }
}

/// How much the wheel or a pinch has magnified in this frame.
fn zoom_factor(ui: &Ui) -> f32 {
    ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp())
}

fn takes_plate(live: &Live) -> bool {
    live.orders.viewed.as_ref().and_then(|path| signal_at(&live.report.survey, path)).and_then(picture_space).is_some()
}

/// A drag is the graph's `pointer`.
fn point(response: &Response, rect: Rect, live: &mut Live) {
    let is_dragged = response.dragged_by(PointerButton::Primary);
    let at = response.interact_pointer_pos().filter(|_| is_dragged).map(|at| place_in(rect, at).map(f64::from));
    live.orders.pointer = Pointer { position: at.unwrap_or(live.orders.pointer.position), is_pressed: is_dragged };
}

/// From 0 to 1 across a rectangle, and up it.
fn place_in(rect: Rect, at: Pos2) -> [f32; 2] {
    [(at.x - rect.left()) / rect.width(), (rect.bottom() - at.y) / rect.height()]
}
