//! The start screen: the gallery, recent files, and work that a crash left behind.

use std::path::PathBuf;
use std::sync::Arc;

use eddyline_graph::{Document, Graph};
use eddyline_render::built_in;
use egui::{Align2, Color32, ColorImage, FontId, Pos2, Rect, RichText, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use crate::inspector::widgets::line_of_text;
use crate::session::{Home, Recovered};
use crate::textures::Textures;
use crate::theme;

/// These come first: they are the quickest to play with.
const LEADING: [&str; 4] = ["starter", "fire", "blaze", "ink"];

pub struct Start {
    gallery: Vec<Exhibit>,
    search: String,
    recent: Vec<PathBuf>,
    recovered: Vec<Recovered>,
    textures: Textures,
    /// Why the last thing that was chosen wouldn't open.
    pub complaint: Option<String>,
}

struct Exhibit {
    name: String,
    description: String,
    /// All that it can be found by, in lower case.
    words: String,
    thumbnail: Option<Arc<ColorImage>>,
}

pub enum Pick {
    Empty,
    FlowMap,
    Browse,
    /// A file, or a built-in graph.
    Graph(PathBuf),
    Recover(Recovered),
}

impl Start {
    pub fn new(home: &Home) -> Self {
        let graphs = built_in::graphs().into_iter().filter(|(name, _)| !name.contains('/'));
        let exhibit = |(name, source): (String, _)| {
            let Graph { description, keywords, .. } = Document::parse(&source).unwrap_or_default().graph;
            let words = format!("{} {description} {}", theme::title(&name), keywords.join(" ")).to_lowercase();
            Exhibit { thumbnail: thumbnail(&name), name, description, words }
        };
        let mut gallery: Vec<_> = graphs.map(exhibit).collect();
        gallery.sort_by_key(|exhibit| LEADING.iter().position(|name| *name == exhibit.name).unwrap_or(LEADING.len()));
        Self {
            gallery,
            search: String::new(),
            recent: home.recent(),
            recovered: home.recovered(),
            textures: Textures::default(),
            complaint: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Pick> {
        let side = egui::Panel::left("start")
            .exact_size(260.0)
            .resizable(false)
            .frame(egui::Frame::new().fill(theme::PANEL).inner_margin(24.0));
        let picked = side.show(ui, |ui| self.files(ui)).inner;
        let main = egui::CentralPanel::default().frame(egui::Frame::new().fill(theme::CANVAS));
        let gallery = |ui: &mut Ui| egui::Frame::new().inner_margin(24.0).show(ui, |ui| self.gallery(ui)).inner;
        picked.or(main.show(ui, |ui| egui::ScrollArea::vertical().auto_shrink(false).show(ui, gallery).inner).inner)
    }

    fn files(&mut self, ui: &mut Ui) -> Option<Pick> {
        let mut picked = None;
        ui.label(RichText::new("eddyline").size(30.0).color(theme::BRIGHT));
        ui.weak("Fire, smoke and water, from nodes.");
        ui.add_space(16.0);
        for (label, pick) in
            [("Empty graph", Pick::Empty), ("Paint a flow map", Pick::FlowMap), ("Open…", Pick::Browse)]
        {
            picked = picked
                .or(ui.add_sized(vec2(ui.available_width(), 30.0), egui::Button::new(label)).clicked().then_some(pick));
        }
        for index in (0..self.recovered.len()).rev() {
            ui.add_space(14.0);
            let name = self.recovered[index].original.file_stem().unwrap_or_default().display();
            ui.colored_label(theme::ACCENT, format!("Unsaved work on {name} was kept."));
            match ui
                .horizontal(|ui| (ui.add(theme::main_button("Recover")).clicked(), ui.button("Discard").clicked()))
                .inner
            {
                (true, _) => picked = Some(Pick::Recover(self.recovered.remove(index))),
                (_, true) => self.recovered.remove(index).discard(),
                _ => {}
            }
        }
        if !self.recent.is_empty() {
            ui.add_space(18.0);
            ui.weak("Recent");
        }
        for path in &self.recent {
            let name = egui::Button::selectable(false, path.file_stem().unwrap_or_default().to_string_lossy())
                .truncate()
                .min_size(vec2(ui.available_width(), 24.0));
            picked = picked.or(ui
                .add(name)
                .on_hover_text(path.display().to_string())
                .clicked()
                .then(|| Pick::Graph(path.clone())));
        }
        picked
    }

    fn gallery(&mut self, ui: &mut Ui) -> Option<Pick> {
        const GAP: f32 = 12.0;
        if let Some(complaint) = &self.complaint {
            ui.label(RichText::new(complaint).monospace().color(theme::ERROR));
            ui.add_space(8.0);
        }
        ui.horizontal(|ui| {
            ui.heading("Start from the gallery");
            let search = |ui: &mut Ui| line_of_text(ui, "Search", &mut self.search, "Search: water, loop, 3D…", 200.0);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), search);
        });
        let search = self.search.to_lowercase();
        let is_sought = |exhibit: &&Exhibit| search.split_whitespace().all(|word| exhibit.words.contains(word));
        let found: Vec<_> = self.gallery.iter().filter(is_sought).collect();
        if found.is_empty() {
            ui.weak("No graph matches that.");
        }
        ui.add_space(8.0);
        let columns = ((ui.available_width() + GAP) / (160.0 + GAP)).floor().clamp(1.0, 8.0);
        let width = ((ui.available_width() + GAP) / columns - GAP).floor();
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let mut picked = None;
        for row in found.chunks(columns as usize) {
            ui.horizontal(|ui| {
                let clicked = row.iter().filter(|exhibit| exhibit.card(ui, width, &mut self.textures).clicked()).last();
                picked = picked.take().or(clicked.map(|exhibit| Pick::Graph(exhibit.name.clone().into())));
            });
        }
        picked
    }
}

impl Exhibit {
    fn card(&self, ui: &mut Ui, width: f32, textures: &mut Textures) -> egui::Response {
        let (rect, response) = ui.allocate_exact_size(vec2(width, 0.75 * width + 62.0), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, theme::title(&self.name)));
        let (painter, picture) = (ui.painter(), rect.with_max_y(rect.top() + 0.75 * width));
        let corners = egui::CornerRadius { nw: 7, ne: 7, sw: 0, se: 0 };
        painter.rect_filled(rect, 7.0, theme::PANEL);
        painter.add(match &self.thumbnail {
            Some(image) => {
                let texture = textures.set(ui.ctx(), &self.name, image);
                egui::epaint::RectShape::filled(picture, corners, Color32::WHITE)
                    .with_texture(texture, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)))
            }
            None => egui::epaint::RectShape::filled(picture, corners, theme::DEEPEST),
        });
        painter.text(
            picture.left_bottom() + vec2(10.0, 7.0),
            Align2::LEFT_TOP,
            theme::title(&self.name),
            FontId::proportional(14.0),
            theme::BRIGHT,
        );
        let mut words = egui::text::LayoutJob::simple(
            self.description.clone(),
            FontId::proportional(11.0),
            theme::DIM,
            width - 20.0,
        );
        words.wrap.max_rows = 2;
        painter.galley(picture.left_bottom() + vec2(10.0, 27.0), painter.layout_job(words), theme::DIM);
        if response.hovered() || response.has_focus() {
            painter.rect_stroke(rect, 7.0, Stroke::new(1.5, theme::ACCENT), StrokeKind::Outside);
        }
        response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(&self.description)
    }
}

fn thumbnail(name: &str) -> Option<Arc<ColorImage>> {
    let array =
        eddyline_io::read(eddyline_io::Source::Embedded { name, bytes: built_in::thumbnail(name)? }).ok()?.array;
    let [height, width, _] = array.shape[..] else { return None };
    let bytes: Vec<_> =
        array.values.chunks_exact(4 * width).rev().flatten().map(|value| (255.0 * value).round() as u8).collect();
    Some(ColorImage::from_rgba_unmultiplied([width, height], &bytes).into())
}
