//! What the survey says of points: which wires lie on them, and which attributes go together.

use eddyline_compile::{Content, Signal, Survey};

/// The attributes that say most about points at a glance, best first.
const TELLING: [&str; 3] = ["age", "colour", "velocity"];

/// The type of an attribute, or of the positions of a record of points.
pub fn points_of(content: &Content) -> Option<Signal> {
    let position = content.fields().iter().find(|(name, _)| name == "position");
    position.map_or(content, |(_, position)| position).signal().filter(|signal| signal.points.is_some())
}

pub fn is_record_of_points(content: &Content) -> bool {
    content.is_compound() && points_of(content).is_some()
}

/// The path of what is shown for the value with this path, which for a record is one of its fields.
pub fn shown_field(survey: &Survey, path: &str) -> String {
    let field = survey.first_field(path);
    let Some(record) = Attributes::around(survey, &field).filter(|_| field != path) else { return field };
    let telling = TELLING.into_iter().find(|name| record.names.contains(name));
    telling.map_or(field.clone(), |name| record.path_of(name))
}

/// The same for a plot, which counts a record of points.
pub fn plotted_field(survey: &Survey, path: &str) -> String {
    if survey.at(path).is_some_and(is_record_of_points) { path.into() } else { survey.first_field(path) }
}

/// The fields of a record that lie on points.
pub struct Attributes<'a> {
    pub record: &'a str,
    pub names: Vec<&'a str>,
    /// Which of them it was found by.
    pub index: usize,
}

impl<'a> Attributes<'a> {
    /// Those of the record of points that the attribute with this path is taken from.
    pub fn around(survey: &'a Survey, path: &'a str) -> Option<Self> {
        let (record, own) = path.rsplit_once('.')?;
        let fields = survey.at(record).filter(|content| is_record_of_points(content))?.fields().iter();
        let attributes = fields.filter(|(_, field)| !field.is_compound() && points_of(field).is_some());
        let names: Vec<_> = attributes.map(|(name, _)| name.as_str()).collect();
        Some(Self { record, index: names.iter().position(|name| *name == own)?, names })
    }

    pub fn path_of(&self, name: &str) -> String {
        format!("{}.{name}", self.record)
    }
}
