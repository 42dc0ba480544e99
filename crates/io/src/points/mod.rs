//! Points with attributes, in NumPy's format, CSV and PLY. Each of those is a table with a row for each point.

mod binary;
mod columns;
mod csv;
mod npy;
pub(crate) mod ply;
mod text;

use std::io::BufRead;
use std::path::Path;

pub use csv::PointTable;

use self::columns::{Column, Group};
use crate::{Array, Error, Format, Loaded, Source};

/// The most points in a file, which is as many as an `f32` can number.
const MOST_POINTS: usize = 1 << f32::MANTISSA_DIGITS;
const READABLE: &str = "a PLY, a .csv or a NumPy .npy file";

/// Something that each point has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Letters, digits and `_`.
    pub name: String,
    /// Its numbers, from one to four.
    pub channels: usize,
    /// Whether those are linear, premultiplied light.
    pub is_colour: bool,
}

/// What a file of points holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PointsHeader {
    /// How many points.
    pub count: usize,
    /// Their attributes, in the file's order.
    pub attributes: Vec<Attribute>,
}

impl PointsHeader {
    /// Which attribute has this name, in any letter case. No name stands for the position, or for the only one.
    pub fn find(&self, name: &str) -> Option<usize> {
        let names = || self.attributes.iter().map(|attribute| attribute.name.as_str());
        let name = match name {
            "" if self.attributes.len() == 1 => return Some(0),
            "" => "position".into(),
            name => columns::identifier(name),
        };
        let is_alike = |known: &str| known.eq_ignore_ascii_case(&name);
        let usual = || columns::usual_name(&name, 3).and_then(|usual| names().position(|known| known == usual));
        names().position(|known| known == name).or_else(|| names().position(is_alike)).or_else(usual)
    }

    /// The same, or an error that lists the names in the file at `path`.
    pub fn require(&self, name: &str, path: &Path) -> Result<usize, Error> {
        self.find(name).ok_or_else(|| Error::NoAttribute {
            path: path.into(),
            wanted: if name.is_empty() { "position" } else { name }.into(),
            attributes: self.attributes.iter().map(|attribute| attribute.name.clone()).collect(),
        })
    }
}

/// Finds a file's count and attributes. A CSV is read through for that, though no number is kept.
pub fn read_points_header(source: Source<'_>) -> Result<PointsHeader, Error> {
    Stored::open(source).map(|stored| stored.header)
}

/// Reads one attribute in the file's order, with the shape (points, channels).
pub fn read_attribute(source: Source<'_>, name: &str) -> Result<Loaded, Error> {
    let Stored { path, header, mut groups, rows } = Stored::open(source)?;
    let group = groups.swap_remove(header.require(name, path)?);
    let mut values = rows.read(&group.columns)?;
    group.decode(&mut values);
    Ok(Loaded::made_finite(Array { shape: vec![header.count, group.columns.len()], values }))
}

/// Writes points as a binary PLY, a CSV or a structured `.npy`. Each attribute has a list of all its numbers.
pub fn write_points(path: &Path, attributes: &[Attribute], values: &[&[f32]]) -> Result<(), Error> {
    check_attributes(path, attributes)?;
    match Format::of(path)? {
        Format::Ply => ply::write(path, attributes, values, None),
        Format::Npy => npy::write(path, attributes, values),
        Format::Csv => {
            let mut table = PointTable::create(path, &[], attributes)?;
            table.push(&[], values)?;
            table.finish()
        }
        _ => Err(Error::unencodable(path, format!("points go in {READABLE}"))),
    }
}

/// Refuses attributes that a file could not hold, or not tell apart.
pub fn check_attributes(path: &Path, attributes: &[Attribute]) -> Result<(), Error> {
    columns::check_distinct(path, attributes.iter().map(|attribute| attribute.name.clone()))?;
    match Format::of(path)? {
        Format::Ply => ply::properties(path, attributes).map(drop),
        Format::Csv => columns::check_distinct(path, attributes.iter().flat_map(columns::names)),
        _ => Ok(()),
    }
}

/// How many points these attributes are of, which must be the same for them all.
fn count(path: &Path, attributes: &[Attribute], values: &[&[f32]]) -> Result<usize, Error> {
    let lists = || attributes.iter().zip(values);
    let count = lists().next().map_or(0, |(first, values)| values.len() / first.channels);
    match lists().find(|(attribute, values)| values.len() != count * attribute.channels) {
        Some((Attribute { name, .. }, _)) => {
            Err(Error::unencodable(path, format!("`{name}` is not of the same {count} points as the rest")))
        }
        None => Ok(count),
    }
}

/// One point's numbers, attribute by attribute.
fn row<'a>(attributes: &'a [Attribute], values: &'a [&'a [f32]], point: usize) -> impl Iterator<Item = &'a [f32]> {
    attributes.iter().zip(values).map(move |(one, values)| &values[point * one.channels..][..one.channels])
}

/// A file whose header has been read.
trait Rows {
    fn columns(&self) -> &[Column];

    fn count(&self) -> usize;

    /// The numbers in some of its columns, row by row.
    fn read(self: Box<Self>, columns: &[usize]) -> Result<Vec<f32>, Error>;
}

struct Stored<'a> {
    path: &'a Path,
    header: PointsHeader,
    /// The columns of each attribute.
    groups: Vec<Group>,
    rows: Box<dyn Rows + 'a>,
}

impl<'a> Stored<'a> {
    fn open(source: Source<'a>) -> Result<Self, Error> {
        let (path, mut bytes) = source.open()?;
        let start = bytes.fill_buf().map_err(|cause| Error::read(path, cause))?;
        let rows = if start.is_empty() {
            return Err(Error::unsupported(path, "is empty", READABLE));
        } else if start.starts_with(crate::npy::MAGIC) {
            npy::open(path, bytes)?
        } else if ply::is_one(start) {
            ply::open(path, bytes)?
        } else if csv::is_one(path) {
            csv::open(path, bytes)?
        } else {
            return Err(Error::unsupported(path, "is in no known format of points", READABLE));
        };
        check_count(path, rows.count())?;
        let (attributes, groups) = columns::group(rows.columns()).into_iter().unzip();
        Ok(Self { path, header: PointsHeader { count: rows.count(), attributes }, groups, rows })
    }
}

fn check_count(path: &Path, count: usize) -> Result<(), Error> {
    let refusal = || Error::unsupported(path, format!("has {count} points, over the limit of {MOST_POINTS}"), "fewer");
    if count > MOST_POINTS { Err(refusal()) } else { Ok(()) }
}
