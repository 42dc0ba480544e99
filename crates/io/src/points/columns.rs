//! Which columns of a table make up which attribute, by their names.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Attribute;
use crate::{Error, from_srgb};

/// Whole names of columns that go together. They may stop after the second, or a colour's after the third.
const FAMILIES: [(&str, &[&str]); 5] = [
    ("position", &["x", "y", "z"]),
    ("velocity", &["vx", "vy", "vz"]),
    ("normal", &["nx", "ny", "nz"]),
    ("colour", &SRGB),
    ("colour", &RGBA),
];
pub(super) const SRGB: [&str; 4] = ["red", "green", "blue", "alpha"];
const RGBA: [&str; 4] = ["r", "g", "b", "a"];
const XYZW: [&str; 4] = ["x", "y", "z", "w"];
const DIGITS: [&str; 4] = ["0", "1", "2", "3"];

/// The attributes that have a meaning, the fewest channels of each, and what other programs call it.
const USUAL: [(&str, usize, &[&str]); 9] = [
    ("position", 2, &["P", "points"]),
    ("velocity", 2, &["v"]),
    ("normal", 2, &["N"]),
    ("colour", 3, &["color", "Cd"]),
    ("radius", 1, &["pscale"]),
    ("id", 1, &[]),
    ("age", 1, &[]),
    ("life", 1, &[]),
    ("spin", 1, &[]),
];

pub(super) struct Column {
    /// One with none is passed over.
    pub name: String,
    /// The number that is white, if it is a channel of sRGB and its type says.
    pub white: Option<f32>,
    /// Whether it starts with words, and not with a number.
    pub is_text: bool,
}

impl Column {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), white: None, is_text: false }
    }

    /// The columns of a table of up to four that has no names. Two or three are a position.
    pub fn nameless(count: usize) -> Vec<Self> {
        Self::of_field(if matches!(count, 2 | 3) { "position" } else { "value" }, count)
    }

    /// The columns of a field that is a short array.
    pub fn of_field(name: &str, count: usize) -> Vec<Self> {
        let name = |index| if count == 1 { name.into() } else { format!("{name}[{index}]") };
        (0..count).map(name).map(Self::named).collect()
    }
}

/// The columns of one attribute.
pub(super) struct Group {
    pub columns: Vec<usize>,
    /// For sRGB with straight alpha, each column's white.
    whites: Option<Vec<Option<f32>>>,
}

impl Group {
    /// Brings sRGB to linear, premultiplied light. With no type to say, it is out of 255 if any of it is above 1.
    pub fn decode(&self, values: &mut [f32]) {
        let Some(whites) = &self.whites else { return };
        let guessed = if values.iter().any(|&value| value > 1.0) { 255.0 } else { 1.0 };
        for colour in values.chunks_exact_mut(whites.len()) {
            colour.iter_mut().zip(whites).for_each(|(value, white)| *value /= white.unwrap_or(guessed));
            let alpha = colour.get(3).copied().unwrap_or(1.0);
            colour[..3].iter_mut().for_each(|value| *value = from_srgb(*value) * alpha);
        }
    }
}

/// A table's attributes. Of two with one name, the first is kept, but plain light is preferred to sRGB.
pub(super) fn group(columns: &[Column]) -> Vec<(Attribute, Group)> {
    let lower: Vec<_> = columns.iter().map(|column| column.name.to_lowercase()).collect();
    let indices: HashMap<_, _> = lower.iter().enumerate().rev().map(|(index, name)| (name.as_str(), index)).collect();
    let (mut found, mut taken) = (Vec::new(), HashSet::new());
    for (index, column) in columns.iter().enumerate() {
        let Some(Lead { name, members, is_colour, is_srgb }) = Lead::of(&column.name) else { continue };
        let rest = members[1..].iter().map_while(|name| indices.get(name.to_lowercase().as_str()).copied());
        let own: Vec<_> = [index].into_iter().chain(rest).collect();
        if own.len() >= 2 + usize::from(is_colour == Some(true)) {
            taken.extend(own.iter().copied());
            let whites = is_srgb.then(|| own.iter().map(|&index| columns[index].white).collect());
            let is_colour = is_colour.unwrap_or(own.len() == 4);
            found.push((Attribute { name, channels: own.len(), is_colour }, Group { columns: own, whites }));
        }
    }
    for (index, Column { name, is_text, .. }) in columns.iter().enumerate() {
        if !taken.contains(&index) && !name.is_empty() && !is_text {
            let attribute = Attribute { name: identifier(name), channels: 1, is_colour: false };
            found.push((attribute, Group { columns: vec![index], whites: None }));
        }
    }
    found.sort_by_key(|(_, group)| group.whites.is_some());
    let mut names = HashSet::new();
    found.retain(|(attribute, _)| names.insert(attribute.name.clone()));
    for (attribute, _) in &mut found {
        if let Some(usual) = usual_name(&attribute.name, attribute.channels).filter(|&name| names.insert(name.into())) {
            attribute.name = usual.into();
        }
        attribute.is_colour |= attribute.name == "colour" && attribute.channels >= 3;
    }
    found.sort_by_key(|(_, group)| group.columns[0]);
    found
}

/// What a column would be the first of.
struct Lead {
    name: String,
    /// The names that its columns would have.
    members: Vec<String>,
    /// Numbered columns don't say.
    is_colour: Option<bool>,
    is_srgb: bool,
}

impl Lead {
    /// Takes `x` and its like, and names such as `spin_x`, `spin.x`, `spin:0`, `spin[0]` and `tint_r`.
    fn of(column: &str) -> Option<Self> {
        if let Some((name, members)) = FAMILIES.iter().find(|(_, members)| members[0].eq_ignore_ascii_case(column)) {
            let (members, is_srgb) = (members.iter().map(ToString::to_string).collect(), *name == "colour");
            return Some(Self { name: name.to_string(), members, is_colour: Some(is_srgb), is_srgb });
        }
        let open = column.trim_end_matches(']');
        let (stem, first) = open.split_at(open.rfind(['_', '.', ':', '[']).filter(|&mark| mark > 0)? + 1);
        let spellings = [(XYZW, Some(false)), (RGBA, Some(true)), (DIGITS, None)];
        let (letters, is_colour) = spellings.into_iter().find(|(letters, _)| letters[0].eq_ignore_ascii_case(first))?;
        let members = letters.iter().map(|letter| format!("{stem}{letter}{}", &column[open.len()..])).collect();
        Some(Self { name: identifier(&stem[..stem.len() - 1]), members, is_colour, is_srgb: false })
    }
}

pub(super) fn usual_name(name: &str, channels: usize) -> Option<&'static str> {
    let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
    let mut fitting = USUAL.into_iter().filter(|(_, fewest, _)| channels >= *fewest);
    fitting.find(|(usual, _, others)| is_it(usual) || others.iter().any(is_it)).map(|(usual, ..)| usual)
}

/// A name that a graph can give a field.
pub(super) fn identifier(name: &str) -> String {
    name.trim().replace(|character: char| !character.is_alphanumeric(), "_")
}

/// The names that an attribute's columns are written with, which are those that Blender writes.
pub(super) fn names(Attribute { name, channels, is_colour }: &Attribute) -> Vec<String> {
    let letters = if *is_colour { RGBA } else { XYZW }.into_iter().take(*channels);
    match channels {
        1 => vec![name.clone()],
        2 | 3 if name == "position" => letters.map(String::from).collect(),
        _ => letters.map(|letter| format!("{name}_{letter}")).collect(),
    }
}

pub(super) fn check_distinct(path: &Path, mut names: impl Iterator<Item = String>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    match names.find(|name| !seen.insert(name.clone())) {
        Some(name) => Err(Error::unencodable(path, format!("two of its columns would be called `{name}`"))),
        None => Ok(()),
    }
}
