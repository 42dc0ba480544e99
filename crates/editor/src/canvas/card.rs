//! One box on the canvas, and where its rows and pins lie.

use eddyline_graph::edit::{Nest, Part, Plug, Socket};
use egui::{Color32, Pos2, Rect, Vec2, pos2, vec2};

pub const WIDTH: f32 = 168.0;
/// That of a card with a formula on it, and the letters and the height of each line of that.
pub const FORMULA_WIDTH: f32 = 240.0;
pub const FORMULA_LETTERS: usize = 33;
pub const FORMULA_LINE: f32 = 14.0;
pub const HEADER: f32 = 26.0;
pub const ROW: f32 = 20.0;
pub const THUMBNAIL: f32 = 76.0;
/// The sizes of a frame's title and of its note.
pub const FRAME_TYPE: [f32; 2] = [17.0, 13.0];

/// One box.
pub struct Card {
    pub part: Part,
    /// The zones that it is drawn inside. A zone's own ends are inside it.
    pub nest: Nest,
    pub title: String,
    pub subtitle: String,
    pub note: String,
    /// The lines of its formula.
    pub formula: Vec<String>,
    /// How much of it the graph promotes, if any.
    pub promoted: String,
    pub tint: Color32,
    pub shape: Shape,
    pub is_bypassed: bool,
    /// Whether it is showing all of its pins, if it has more than it usually shows.
    pub is_unfolded: Option<bool>,
    pub inputs: Vec<InputRow>,
    pub outputs: Vec<OutputRow>,
    /// How many of the outputs are state, which runs straight through a zone's end.
    pub through: usize,
    pub rect: Rect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Plain,
    /// With a thumbnail.
    Pictured,
    /// A reroute.
    Dot,
    /// An annotation.
    Frame,
}

pub struct InputRow {
    pub socket: Socket,
    pub label: String,
    pub colour: Color32,
    /// What it is set to, if that is no wire.
    pub setting: String,
    /// Whether that is the name of a parameter, which is shown as a label in place of a wire.
    pub is_parameter: bool,
}

pub struct OutputRow {
    pub plug: Plug,
    /// The output's name, if it has one, and then those of fields, after dots.
    pub label: String,
    /// The value's path; or, for a parameter, its colour.
    pub path: Option<String>,
    pub colour: Option<Color32>,
    pub is_promoted: bool,
}

impl InputRow {
    pub fn plain(socket: Socket, label: String) -> Self {
        Self { socket, label, colour: crate::theme::of_content(None), setting: String::new(), is_parameter: false }
    }
}

impl Card {
    pub fn bare(part: Part, title: String, tint: Color32) -> Self {
        let (nest, subtitle, note, rect) = (Nest::new(), String::new(), String::new(), Rect::ZERO);
        Self {
            part,
            nest,
            title,
            subtitle,
            note,
            formula: Vec::new(),
            promoted: String::new(),
            through: 0,
            tint,
            shape: Shape::Plain,
            is_bypassed: false,
            is_unfolded: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            rect,
        }
    }

    /// A node has its outputs above its inputs, and a lone output in the header. A zone's end has its further outputs last.
    fn input_row(&self, index: usize) -> Option<usize> {
        match (&self.part, self.outputs.len()) {
            (Part::Output(_), _) => None,
            (Part::Node(_), outputs @ 2..) => Some(outputs + index),
            _ => Some(index),
        }
    }

    fn output_row(&self, index: usize) -> Option<usize> {
        match self.part {
            Part::Start(..) | Part::End(..) if index >= self.through => Some(self.inputs.len() + index - self.through),
            Part::Start(..) | Part::End(..) => Some(index),
            _ => (self.outputs.len() > 1).then_some(index),
        }
    }

    pub fn rows(&self) -> usize {
        self.input_row(self.inputs.len()).max(self.output_row(self.outputs.len())).unwrap_or_default()
    }

    /// The header and the formula.
    fn rows_start(&self) -> f32 {
        HEADER + if self.formula.is_empty() { 0.0 } else { 8.0 + self.formula.len() as f32 * FORMULA_LINE }
    }

    pub fn size(&self) -> Vec2 {
        let rows = if self.rows() > 0 { self.rows() as f32 * ROW + 8.0 } else { 0.0 };
        let width = if self.formula.is_empty() { WIDTH } else { FORMULA_WIDTH };
        match self.shape {
            Shape::Dot => vec2(36.0, 14.0),
            Shape::Pictured => vec2(width, self.rows_start() + rows + THUMBNAIL),
            _ => vec2(width, self.rows_start() + rows),
        }
    }

    fn pin_height(&self, row: Option<usize>) -> f32 {
        match (self.shape, row) {
            (Shape::Dot, _) => self.rect.center().y,
            (_, Some(row)) => self.rect.top() + self.rows_start() + 4.0 + (row as f32 + 0.5) * ROW,
            (_, None) => self.rect.top() + 0.5 * HEADER,
        }
    }

    pub fn input_pin(&self, index: usize) -> Pos2 {
        pos2(self.rect.left(), self.pin_height(self.input_row(index)))
    }

    pub fn output_pin(&self, index: usize) -> Pos2 {
        pos2(self.rect.right(), self.pin_height(self.output_row(index)))
    }

    /// The output that a wire is drawn from, and the fields that it takes of that if those have no pins showing.
    pub fn output_for<'a>(&self, plug: &'a Plug) -> Option<(usize, &'a str)> {
        let path = plug.path().unwrap_or_default();
        let rest =
            |row: &OutputRow| path.strip_prefix(&row.label).filter(|rest| rest.is_empty() || rest.starts_with('.'));
        let named = self.outputs.iter().enumerate().filter_map(|(index, row)| Some((index, rest(row)?)));
        let same = self.outputs.iter().position(|row| row.plug == *plug).map(|index| (index, ""));
        let first = (self.through == 0 && !self.outputs.is_empty()).then_some((0, path));
        let (index, fields) = same.or(named.min_by_key(|(_, rest)| rest.len())).or(first)?;
        Some((index, fields.trim_start_matches('.')))
    }

    /// The arrow that shows and hides its further pins.
    pub fn arrow(&self) -> Option<Rect> {
        self.is_unfolded.map(|_| Rect::from_min_size(self.rect.min, vec2(22.0, HEADER)))
    }

    /// The room that a frame of this width needs for its title and its note.
    pub fn heading_height(&self, width: f32) -> f32 {
        let [title, note] = FRAME_TYPE;
        let lines = (self.note.chars().count() as f32 * 0.55 * note / (width - 20.0)).ceil();
        (28.0 + if self.title.is_empty() { 0.0 } else { 1.3 * title } + lines * 1.25 * note).round()
    }

    /// Whether an output has a row to itself.
    pub fn has_label(&self, output: usize) -> bool {
        output >= self.through && self.output_row(output).is_some()
    }
}
