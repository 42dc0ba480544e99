//! Draws the canvas. Everything is placed in screen points, so that text is sharp at any zoom.

use std::collections::{BTreeSet, HashMap};

use eddyline_compile::{Content, readable_bytes};
use eddyline_graph::edit::Part;
use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, CornerRadius, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};
use egui_phosphor::regular as icons;

use super::card::{Card, FORMULA_LINE, FRAME_TYPE, HEADER, InputRow, Shape, THUMBNAIL};
use super::scene::{Link, Scene};
use crate::live::{Report, points_of, shown_field};
use crate::picture::Registry;
use crate::theme;

/// Below this zoom, only titles are written.
const LEGIBLE: f32 = 0.5;
/// Below this, a card is a plain block.
const TITLED: f32 = 0.2;

/// All that is needed to draw a scene.
pub struct Brush<'a> {
    pub painter: Painter,
    pub scene: &'a Scene,
    pub to_screen: TSTransform,
    pub selection: &'a BTreeSet<Part>,
    pub report: &'a Report,
    pub textures: &'a Registry,
    /// The path of what the viewer shows.
    pub viewed: Option<&'a str>,
    /// By the names of nodes: what is wrong, and the milliseconds and bytes that they take.
    pub errors: HashMap<&'a str, String>,
    pub costs: HashMap<&'a str, (f32, u64)>,
}

impl Brush<'_> {
    pub fn zoom(&self) -> f32 {
        self.to_screen.scaling
    }

    pub fn background(&self) {
        let area = self.painter.clip_rect();
        let spacing = 32.0 * self.zoom() * (0.75 / self.zoom()).log2().ceil().max(0.0).exp2();
        let along = |low: f32, high: f32, offset: f32| {
            let first = low + (offset - low).rem_euclid(spacing);
            (0..).map(move |step| first + step as f32 * spacing).take_while(move |at| *at < high)
        };
        let faint = Stroke::new(1.0, Color32::from_rgb(27, 29, 34));
        along(area.left(), area.right(), self.to_screen.translation.x)
            .for_each(|x| _ = self.painter.vline(x, area.y_range(), faint));
        along(area.top(), area.bottom(), self.to_screen.translation.y)
            .for_each(|y| _ = self.painter.hline(area.x_range(), y, faint));

        for frame in self.scene.cards.iter().filter(|card| card.shape == Shape::Frame) {
            let rect = self.to_screen * frame.rect;
            let outline = if self.selection.contains(&frame.part) { theme::ACCENT } else { theme::LINE };
            self.painter.rect(
                rect,
                6.0 * self.zoom(),
                Color32::from_white_alpha(5),
                Stroke::new(1.0, outline),
                StrokeKind::Inside,
            );
            let mut room = rect.shrink(10.0 * self.zoom());
            for ((text, colour), size) in
                [(&frame.title, theme::BRIGHT), (&frame.note, theme::TEXT)].into_iter().zip(FRAME_TYPE)
            {
                let galley = self.painter.layout(theme::quoted(text), self.font(size), colour, room.width());
                let height = if text.is_empty() { 0.0 } else { galley.size().y + 2.0 * self.zoom() };
                self.painter.galley(room.min, galley, colour);
                room.min.y += height;
            }
            self.painter.text(
                rect.max - vec2(3.0, 3.0),
                Align2::RIGHT_BOTTOM,
                icons::NOTCHES,
                theme::icon_font(12.0),
                theme::DIM,
            );
        }
        for zone in self.scene.zones() {
            let (fill, outline) =
                (theme::ZONE.gamma_multiply(0.06), Stroke::new(1.0, theme::ZONE.gamma_multiply(0.45)));
            self.painter.rect(self.to_screen * zone, 12.0 * self.zoom(), fill, outline, StrokeKind::Inside);
        }
    }

    pub fn card(&self, card: &Card) {
        let (rect, zoom) = (self.to_screen * card.rect, self.zoom());
        if card.shape == Shape::Frame || !self.painter.clip_rect().intersects(rect.expand(60.0 * zoom)) {
            return;
        }
        let error =
            card.part.node().and_then(|name| self.errors.get(name)).filter(|_| !matches!(card.part, Part::End(..)));
        let outline = match (self.selection.contains(&card.part), error) {
            (true, _) => Stroke::new(1.5, theme::ACCENT),
            (_, Some(_)) => Stroke::new(1.5, theme::ERROR),
            _ => Stroke::new(1.0, if card.rows() == 0 { theme::LINE } else { theme::DEEPEST }),
        };
        let radius = (6.0 * zoom).round() as u8;
        let mut painter = self.painter.clone();
        painter.set_opacity(if card.is_bypassed { 0.45 } else { 1.0 });
        if zoom < TITLED && outline.width <= 1.0 {
            painter.rect_filled(rect, 0.0, theme::CARD);
            painter.rect_filled(rect.with_max_y(rect.bottom().min(rect.top() + HEADER * zoom)), 0.0, card.tint);
            return;
        }
        painter.rect(rect, radius, theme::CARD, outline, StrokeKind::Outside);
        if card.shape == Shape::Dot {
            return;
        }
        let header = rect.with_max_y(rect.top() + HEADER * zoom);
        let tint = card.tint.lerp_to_gamma(theme::ERROR, if error.is_some() { 0.5 } else { 0.0 });
        let below = if card.rect.height() > HEADER { 0 } else { radius };
        painter.rect_filled(header, CornerRadius { nw: radius, ne: radius, sw: below, se: below }, tint);
        if card.shape == Shape::Pictured {
            self.thumbnail(card, rect.with_min_y(rect.bottom() - THUMBNAIL * zoom).shrink(4.0 * zoom));
        }
        if zoom >= TITLED {
            self.heading(card, header.shrink2(vec2(10.0 * zoom, 0.0)));
        }
        if zoom >= LEGIBLE {
            self.formula(card, header.left_bottom());
            self.rows(card);
            self.margins(card, rect, error.map(String::as_str));
        }
    }

    fn heading(&self, card: &Card, mut room: Rect) {
        let is_viewed = card.outputs.iter().any(|row| row.path.is_some() && row.path.as_deref() == self.viewed);
        if is_viewed && !matches!(card.part, Part::Start(..)) {
            room.max.x = self
                .painter
                .text(
                    room.right_center(),
                    Align2::RIGHT_CENTER,
                    icons::EYE,
                    theme::icon_font(self.font(14.0).size),
                    theme::ACCENT,
                )
                .left()
                - 4.0;
        }
        if let Some(is_unfolded) = card.is_unfolded.filter(|_| self.zoom() >= LEGIBLE) {
            let (arrow, font) = (if is_unfolded { icons::CARET_DOWN } else { icons::CARET_RIGHT }, self.font(11.0));
            let at = room.left_center() - vec2(4.0 * self.zoom(), 0.0);
            let arrow = self.painter.text(at, Align2::LEFT_CENTER, arrow, theme::icon_font(font.size), theme::TEXT);
            room.min.x = arrow.right() + 3.0 * self.zoom();
        }
        let size = if self.zoom() < LEGIBLE { 19.0 } else { 13.0 };
        let title = self.line(room.left_center(), Align2::LEFT_CENTER, &card.title, size, theme::BRIGHT, room.width());
        let spare = room.right() - title.right() - 8.0 * self.zoom();
        if self.zoom() >= LEGIBLE && spare > 30.0 * self.zoom() {
            self.line(
                room.right_center(),
                Align2::RIGHT_CENTER,
                &card.subtitle,
                11.0,
                Color32::from_white_alpha(130),
                spare,
            );
        }
    }

    fn formula(&self, card: &Card, corner: Pos2) {
        // Rounded up as other type is, a full line would run over the edge.
        let font = FontId::monospace((44.0 * self.zoom()).floor() / 4.0);
        for (index, line) in card.formula.iter().enumerate() {
            let at = corner + vec2(11.0, 6.0 + index as f32 * FORMULA_LINE) * self.zoom();
            self.painter.text(at, Align2::LEFT_TOP, line, font.clone(), theme::BRIGHT);
        }
    }

    fn rows(&self, card: &Card) {
        let (inset, width) = (vec2(11.0 * self.zoom(), 0.0), (card.rect.width() - 22.0) * self.zoom());
        for (index, row) in card.inputs.iter().enumerate().filter(|_| card.rows() > 0) {
            self.input(row, self.to_screen * card.input_pin(index) + inset, width);
        }
        for (index, row) in card.outputs.iter().enumerate().filter(|(index, _)| card.has_label(*index)) {
            let colour = if row.path.as_deref() == self.viewed {
                theme::ACCENT
            } else if row.is_promoted {
                theme::PARAMETER
            } else {
                theme::TEXT
            };
            let label = match row.label.as_str() {
                "" => "Whole record".into(),
                path => theme::title(&path.replace('.', " › ")),
            };
            self.line(
                self.to_screen * card.output_pin(index) - inset,
                Align2::RIGHT_CENTER,
                &label,
                12.0,
                colour,
                width,
            );
        }
    }

    fn input(&self, row: &InputRow, start: Pos2, width: f32) {
        if row.label.is_empty() {
            self.line(start, Align2::LEFT_CENTER, &row.setting, 11.0, theme::DIM, width);
            return;
        }
        // A parameter with the input's own name needn't be named twice.
        let is_namesake = row.is_parameter && theme::title(&row.setting) == theme::title(&row.label);
        let backing = self.painter.add(egui::Shape::Noop);
        let colour = if is_namesake { theme::PARAMETER } else { theme::TEXT };
        let mut last = self.line(start, Align2::LEFT_CENTER, &row.label, 12.0, colour, width);
        if !is_namesake && !row.setting.is_empty() {
            let colour = if row.is_parameter { theme::PARAMETER } else { theme::DIM };
            let spare = width - last.width() - 11.0 * self.zoom();
            last = self.line(start + vec2(width, 0.0), Align2::RIGHT_CENTER, &row.setting, 11.0, colour, spare);
        }
        if row.is_parameter {
            let (rect, fill) = (last.expand2(vec2(4.0, 1.0) * self.zoom()), theme::ZONE.gamma_multiply(0.2));
            self.painter.set(backing, egui::Shape::rect_filled(rect, 4.0 * self.zoom(), fill));
        }
    }

    /// Above a card go its cost or what is promoted of it, and the sign of a note, and below it its error.
    fn margins(&self, card: &Card, rect: Rect, error: Option<&str>) {
        let above = vec2(0.0, -4.0 * self.zoom());
        if let Some((milliseconds, bytes)) =
            card.part.node().and_then(|name| self.costs.get(name)).filter(|_| !matches!(card.part, Part::End(..)))
        {
            let share = milliseconds / self.costs.values().map(|cost| cost.0).sum::<f32>().max(1e-6);
            let text = format!("{milliseconds:.2} ms · {}", readable_bytes(*bytes));
            self.line(
                rect.min + above,
                Align2::LEFT_BOTTOM,
                &text,
                11.0,
                theme::DIM.lerp_to_gamma(theme::ACCENT, share.sqrt()),
                rect.width(),
            );
        } else if !card.promoted.is_empty() {
            let (text, width) = (format!("↑ {}", card.promoted), rect.width() - 16.0 * self.zoom());
            self.line(rect.min + above, Align2::LEFT_BOTTOM, &text, 11.0, theme::PARAMETER, width);
        }
        if !card.note.is_empty() {
            self.painter.text(
                rect.right_top() + above,
                Align2::RIGHT_BOTTOM,
                icons::CHAT_TEXT,
                theme::icon_font(self.font(13.0).size),
                theme::DIM,
            );
        }
        if let Some(error) = error {
            let mut job = LayoutJob::simple(theme::quoted(error), self.font(11.0), theme::ERROR, rect.width());
            job.wrap.max_rows = 3;
            self.painter.galley(rect.left_bottom() - above, self.painter.layout_job(job), theme::ERROR);
        }
    }

    fn thumbnail(&self, card: &Card, room: Rect) {
        self.painter.rect_filled(room, 3.0 * self.zoom(), theme::DEEPEST);
        let path = card.outputs.first().and_then(|row| row.path.as_deref()).unwrap_or_default();
        let (content, path) = (self.report.survey.at(path), &shown_field(&self.report.survey, path));
        if let Some((texture, picture)) = self.textures.get(path).zip(self.report.thumbnails.get(path)) {
            let size = Vec2::from(picture.size().map(|side| side as f32));
            let rect = Rect::from_center_size(room.center(), size * (room.size() / size).min_elem());
            let tint = Color32::WHITE.gamma_multiply(if self.report.is_behind { theme::OUTDATED } else { 1.0 });
            self.painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), tint);
        } else if let Some(content) = content.filter(|_| self.zoom() >= LEGIBLE) {
            let why = match content {
                Content::Record(fields) => &theme::counted(fields.len(), "field"),
                Content::List(items) => &theme::counted(items.len(), "item"),
                _ if points_of(content).is_some() => "points",
                _ if content.signal().is_some_and(|signal| !signal.varies) => "one value",
                _ => "",
            };
            self.line(room.center(), Align2::CENTER_CENTER, why, 11.0, theme::DIM, room.width());
        }
    }

    pub fn output_colour(&self, card: usize, output: usize) -> Color32 {
        let row = &self.scene.cards[card].outputs[output];
        row.colour.unwrap_or_else(|| theme::of_content(row.path.as_ref().and_then(|path| self.report.survey.at(path))))
    }

    pub fn is_on_points(&self, card: usize, output: usize) -> bool {
        let path = self.scene.cards[card].outputs[output].path.as_ref();
        path.and_then(|path| points_of(self.report.survey.at(path)?)).is_some()
    }

    /// Strings beads along a wire, which mark it as one on points.
    pub fn beads(&self, link: Link) {
        const SPACING: f32 = 11.0;
        let [from, to] = self.scene.ends(link).map(|end| self.to_screen * end);
        let wire = CubicBezierShape::from_points_stroke(
            curve(from, to, self.zoom()),
            false,
            Color32::TRANSPARENT,
            Stroke::NONE,
        );
        let (line, spacing) = (wire.flatten(Some(0.2)), SPACING * self.zoom());
        let colour = self.output_colour(link.from.0, link.from.1);
        self.painter.extend(egui::Shape::dotted_line(&line, colour, spacing, 2.4 * self.zoom()));
    }

    pub fn wire(&self, link: Link, stroke: Stroke) {
        let [from, to] = self.scene.ends(link).map(|end| self.to_screen * end);
        let shape =
            CubicBezierShape::from_points_stroke(curve(from, to, self.zoom()), false, Color32::TRANSPARENT, stroke);
        // Far out there are many wires and each is short, so they get few pieces.
        let pieces = (from.distance(to) / 8.0).clamp(2.0, 24.0) as usize;
        self.painter.line((0..=pieces).map(|piece| shape.sample(piece as f32 / pieces as f32)).collect(), stroke);
    }

    pub fn font(&self, size: f32) -> FontId {
        FontId::proportional(((2.0 * size * self.zoom()).round() / 2.0).max(1.0))
    }

    /// One line of text, cut short at `width`.
    fn line(&self, at: Pos2, align: Align2, text: &str, size: f32, colour: Color32, width: f32) -> Rect {
        let mut job = LayoutJob::simple_singleline(text.into(), self.font(size), colour);
        job.wrap = TextWrapping::truncate_at_width(width.max(1.0));
        let galley = self.painter.layout_job(job);
        let rect = align.anchor_size(at, galley.size());
        self.painter.galley(rect.min, galley, colour);
        rect
    }
}

/// How far a wire runs level before it turns, at a zoom of 1.
pub const WIRE_REACH: f32 = 40.0;

/// The control points of a wire, as the node widget draws it.
pub fn curve(from: Pos2, to: Pos2, zoom: f32) -> [Pos2; 4] {
    let reach = vec2((WIRE_REACH * zoom).max(from.distance(to) / 6.0), 0.0);
    [from, from + reach, to - reach, to]
}
