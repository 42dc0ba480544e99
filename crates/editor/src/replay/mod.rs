//! The panel that plays a written sheet as an engine would, by the same replay that checked it.

mod light;
mod show;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use eddyline_flipbook::{Blend, Finding, Flipbook, Manifest};
use eddyline_render::{Effect, Error, Job};
use egui::{Align2, Color32, ColorImage, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icons;

use crate::inspector::widgets::{self, Number, Typed};
use crate::session::first_message;
use crate::textures::Textures;
use crate::theme;
use crate::viewer::{bar, overlays};
use light::Light;
use show::{Moment, Subject};

const BLENDS: [(Blend, &str, &str); 3] = [
    (Blend::Nearest, "Steps", "Each cell as it is"),
    (Blend::Plain, "Fade", "A plain cross-fade between cells"),
    (Blend::Motion, "Vectors", "A cross-fade along the motion vectors"),
];
const SPEEDS: [(f64, &str); 4] = [(1.0, "1×"), (0.5, "½×"), (0.25, "¼×"), (0.1, "0.1×")];
/// Fringes show against the lighter ones. The first is the checkerboard.
const BACKDROPS: [Color32; 4] =
    [Color32::TRANSPARENT, Color32::BLACK, Color32::from_gray(119), Color32::from_rgb(126, 172, 226)];

pub struct Replay {
    loading: Option<JoinHandle<Result<Flipbook, Error>>>,
    /// The sheets, or why they couldn't be read.
    flipbook: Option<Result<Arc<Flipbook>, String>>,
    was_shown: bool,
    /// Indices into the flipbook's subjects, [`SPEEDS`] and [`BACKDROPS`].
    subject: usize,
    speed: usize,
    backdrop: usize,
    blend: Blend,
    /// Whether a plain fade is shown beside it.
    is_compared: bool,
    /// Whether the cut-out and a tight cell's window are drawn.
    is_outlined: bool,
    is_playing: bool,
    seconds: f64,
    light: Light,
    shown: Vec<(Moment, Arc<ColorImage>)>,
    textures: Textures,
}

impl Default for Replay {
    fn default() -> Self {
        Self {
            loading: None,
            flipbook: None,
            was_shown: false,
            subject: 0,
            speed: 0,
            backdrop: 0,
            blend: Blend::Motion,
            is_compared: false,
            is_outlined: false,
            is_playing: true,
            seconds: 0.0,
            light: Light::default(),
            shown: Vec::new(),
            textures: Textures::default(),
        }
    }
}

impl Replay {
    /// Starts to read a manifest and its sheets.
    pub fn open(&mut self, manifest: &Path, context: &egui::Context) {
        let (manifest, context) = (manifest.to_owned(), context.clone());
        self.flipbook = None;
        self.loading = Some(std::thread::spawn(move || {
            let flipbook = eddyline_render::load_flipbook(&manifest);
            context.request_repaint_after_secs(0.05);
            flipbook
        }));
    }

    pub fn play(&mut self, flipbook: Result<Flipbook, Error>) {
        self.flipbook = Some(flipbook.map(Arc::new).map_err(|error| first_message(&error.into())));
        (self.loading, self.shown, self.seconds) = (None, Vec::new(), 0.0);
    }

    pub fn findings(&self) -> Option<&[Finding]> {
        Some(&self.flipbook.as_ref()?.as_ref().ok()?.manifest.checks.findings)
    }

    pub fn picture(&self) -> Option<Arc<ColorImage>> {
        Some(self.shown.last()?.1.clone())
    }

    /// The first time that it is shown with nothing to play, it looks for the sheet that the graph last exported.
    pub fn show(&mut self, ui: &mut Ui, effect: &Effect) {
        if !std::mem::replace(&mut self.was_shown, true) && self.flipbook.is_none() && self.loading.is_none() {
            exported_manifest(effect).into_iter().for_each(|manifest| self.open(&manifest, ui.ctx()));
        }
        if let Some(thread) = self.loading.take_if(|thread| thread.is_finished()) {
            self.play(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        let flipbook = match &self.flipbook {
            Some(Ok(flipbook)) => flipbook.clone(),
            Some(Err(why)) => return placeholder(ui, &theme::quoted(why), theme::ERROR),
            None if self.loading.is_some() => return placeholder(ui, "Reading the sheet…", theme::DIM),
            None => {
                return placeholder(
                    ui,
                    "Export a sheet, or drop its .json, to play it as an engine would.",
                    theme::DIM,
                );
            }
        };
        let (manifest, subjects) = (&flipbook.manifest, Subject::all(&flipbook.manifest));
        self.subject = self.subject.min(subjects.len().saturating_sub(1));
        let Some(&(subject, _)) = subjects.get(self.subject) else {
            return placeholder(ui, "The manifest lists no textures.", theme::ERROR);
        };
        let is_relit = matches!(subject, Subject::SixWay(_));
        bar(ui, |ui| self.toolbar(ui, manifest, &subjects, is_relit));
        let below = egui::Panel::bottom("checks").frame(egui::Frame::new().fill(theme::PANEL).inner_margin(8.0));
        below.resizable(false).show_separator_line(false).show(ui, |ui| {
            ui.horizontal(|ui| self.transport(ui, manifest));
            let checks = egui::CollapsingHeader::new(RichText::new("Checks").weak()).default_open(true);
            checks.show_unindented(ui, |ui| findings(ui, &manifest.checks.findings));
        });

        let passed = ui.input(|input| input.stable_dt).min(0.25);
        if self.is_playing {
            self.seconds = (self.seconds + f64::from(passed) * SPEEDS[self.speed].0) % manifest.duration;
            ui.ctx().request_repaint();
        }
        if is_relit && self.light.is_circling {
            self.light.circle(passed);
            ui.ctx().request_repaint();
        }
        let position = manifest.position(self.seconds);
        let moment = |blend| Moment { subject, position, blend, towards_light: self.light.towards };
        let is_compared = self.is_compared && manifest.motion_scale.is_some();
        let blends = if is_compared { &[Blend::Plain, Blend::Motion][..] } else { &[self.blend] };
        self.screen(ui, &flipbook, blends.iter().copied().map(moment).collect());
    }

    fn toolbar(&mut self, ui: &mut Ui, manifest: &Manifest, subjects: &[(Subject, &str)], is_relit: bool) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let names: Vec<_> = subjects.iter().map(|(_, name)| name).collect();
        self.subject = widgets::choice(ui, "Texture", &names, Some(self.subject), 104.0).unwrap_or(self.subject);
        ui.add_space(6.0);
        let has_vectors = manifest.motion_scale.is_some();
        let used = if self.blend == Blend::Motion && !has_vectors { Blend::Plain } else { self.blend };
        let is_compared = self.is_compared && has_vectors;
        let mut is_chosen = |label: &str, help: &str, is_on: bool, needs_vectors: bool| {
            let button = ui.add_enabled(has_vectors || !needs_vectors, egui::Button::selectable(is_on, label));
            button.on_hover_text(help).on_disabled_hover_text("Export the sheet with motion vectors").clicked()
        };
        for (blend, label, help) in BLENDS {
            if is_chosen(label, help, used == blend && !is_compared, blend == Blend::Motion) {
                (self.blend, self.is_compared) = (blend, false);
            }
        }
        self.is_compared |= is_chosen("Both", "The plain fade beside the vectors", is_compared, true);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if theme::icon_button(ui, icons::CHECKERBOARD, "Another backdrop", false).clicked() {
                self.backdrop = (self.backdrop + 1) % BACKDROPS.len();
            }
            self.is_outlined ^=
                theme::icon_button(ui, icons::POLYGON, "Show the cut-out and the cell", self.is_outlined).clicked();
            let label = "Circle the light, or drag it";
            self.light.is_circling ^=
                is_relit && theme::icon_button(ui, icons::SUN, label, self.light.is_circling).clicked();
        });
    }

    fn transport(&mut self, ui: &mut Ui, manifest: &Manifest) {
        let (icon, label) = if self.is_playing { (icons::PAUSE, "Hold the sheet") } else { (icons::PLAY, "Play on") };
        self.is_playing ^= theme::icon_button(ui, icon, label, false).clicked();
        let speeds = SPEEDS.map(|(_, name)| name);
        self.speed = widgets::choice(ui, "Speed", &speeds, Some(self.speed), 60.0).unwrap_or(self.speed);
        let cells = Some((0.0, manifest.frames.len() as f64));
        let cell = Number { name: "cell", range: cells, limit: cells, is_whole: false, unit: "cells" };
        let (position, width) = (manifest.position(self.seconds), ui.available_width());
        let field = ui.horizontal(|ui| cell.show(ui, position, width));
        if let Some(Typed::Number(position)) = field.inner {
            let time = |cell: usize| manifest.times.get(cell).copied().unwrap_or(manifest.duration);
            self.seconds = egui::lerp(time(position as usize)..=time(position as usize + 1), position.fract());
        }
        self.is_playing &= !(field.response.contains_pointer() && ui.input(|input| input.pointer.primary_pressed()));
    }

    /// Shows each moment, side by side or one over another, whichever leaves them larger.
    fn screen(&mut self, ui: &mut Ui, flipbook: &Flipbook, moments: Vec<Moment>) {
        if !self.shown.iter().map(|(moment, _)| moment).eq(&moments) {
            self.shown = moments.into_iter().map(|moment| (moment, moment.picture(flipbook).into())).collect();
        }
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The sheet's picture"));
        let (painter, count) = (ui.painter_at(area), self.shown.len() as f32);
        painter.rect_filled(area, 0.0, theme::DEEPEST);
        for (index, (moment, image)) in self.shown.iter().enumerate() {
            let size = vec2(image.width() as f32, image.height() as f32);
            let fit = |along: Vec2| (area.size() / (size * (Vec2::ONE + along * (count - 1.0)))).min_elem();
            let along = if fit(Vec2::X) >= fit(Vec2::Y) { Vec2::X } else { Vec2::Y };
            let (size, place) = (size * fit(along), index as f32 - 0.5 * (count - 1.0));
            let rect = Rect::from_center_size(area.center() + place * along * (size + Vec2::splat(3.0)), size);
            overlays::backdrop(&painter, rect, true);
            painter.rect_filled(rect, 0.0, BACKDROPS[self.backdrop]);
            let texture = self.textures.set(ui.ctx(), &format!("replay {index}"), image);
            painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
            if self.is_outlined {
                painter.extend(outlines(&flipbook.manifest, moment.position as usize, rect));
            }
            if let Some((_, name, _)) = BLENDS.iter().find(|(blend, ..)| *blend == moment.blend && count > 1.0) {
                overlays::chip(&painter, rect.min + vec2(8.0, 8.0), Align2::LEFT_TOP, (*name).into(), theme::TEXT);
            }
        }
        if matches!(self.shown[0].0.subject, Subject::SixWay(_)) {
            response.interact_pointer_pos().into_iter().for_each(|at| self.light.put(at, area));
            self.light.draw(&painter, area);
        }
    }
}

/// The cut-out, and the part of the quad that a cell shows.
fn outlines(manifest: &Manifest, cell: usize, quad: Rect) -> [Shape; 2] {
    let line = |points: &[[f32; 2]], colour| {
        let points = points.iter().map(|&[u, v]| quad.lerp_inside(vec2(u, 1.0 - v)));
        Shape::closed_line(points.collect(), Stroke::new(1.0, colour))
    };
    let [left, bottom, right, top] = manifest.windows.get(cell).copied().unwrap_or([0.0, 0.0, 1.0, 1.0]);
    [
        line(&[[left, bottom], [right, bottom], [right, top], [left, top]], theme::DIM),
        line(&manifest.cutout, theme::ACCENT),
    ]
}

/// The newest that any of the graph's exports has written.
fn exported_manifest(effect: &Effect) -> Option<PathBuf> {
    let named = effect.document.exports.keys().filter_map(|name| {
        let mut effect = effect.clone();
        effect.follow_export(name).ok().and_then(|()| manifest_of(&effect))
    });
    let written = |path: &PathBuf| path.metadata().and_then(|metadata| metadata.modified()).ok();
    manifest_of(effect).into_iter().chain(named).max_by_key(written)
}

fn manifest_of(effect: &Effect) -> Option<PathBuf> {
    let job = Job::new(effect, &[], None).ok().filter(|_| effect.document.export.options.sheet.is_some())?;
    job.paths().into_iter().map(PathBuf::from).find(|path| path.extension() == Some("json".as_ref()) && path.exists())
}

fn placeholder(ui: &mut Ui, text: &str, colour: Color32) {
    ui.painter().rect_filled(ui.max_rect(), 0.0, theme::DEEPEST);
    egui::Frame::new().inner_margin(40.0).show(ui, |ui| ui.centered_and_justified(|ui| ui.colored_label(colour, text)));
}

/// What a sheet's checks found, each with what to change.
pub fn findings(ui: &mut Ui, findings: &[Finding]) {
    for Finding { name, text, is_ok, advice } in findings {
        ui.horizontal_top(|ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing) = (0.0, vec2(6.0, 1.0));
            let (icon, colour) = if *is_ok { (icons::CHECK, theme::GOOD) } else { (icons::WARNING, theme::ACCENT) };
            ui.label(RichText::new(icon).font(theme::icon_font(14.0)).color(colour));
            ui.vertical(|ui| {
                ui.label(RichText::new(theme::quoted(&format!("{}: {text}", theme::title(name)))).size(12.0));
                let advice = advice.iter().map(|advice| RichText::new(theme::sentence(advice)).size(12.0));
                advice.for_each(|advice| _ = ui.label(advice.color(if *is_ok { theme::DIM } else { colour })));
            });
        });
    }
}
