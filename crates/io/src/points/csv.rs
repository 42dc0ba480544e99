//! CSV with a row for each point, as spreadsheets, NumPy and scanners' programs write it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::columns::{self, Column};
use super::text::Lines;
use super::{Attribute, Rows};
use crate::source::Bytes;
use crate::{Draft, Error};

const EXTENSIONS: [&str; 4] = ["csv", "tsv", "txt", "xyz"];
/// How many bytes are gathered for each write.
const BATCH: usize = 1 << 20;

/// It has no signature, so it must be named as such.
pub(super) fn is_one(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// What lies between a row's entries.
#[derive(Clone, Copy)]
struct Separator(char);

impl Separator {
    fn of(line: &str) -> Self {
        let unquoted = || line.split('"').step_by(2);
        Self(['\t', ';', ','].into_iter().find(|&mark| unquoted().any(|part| part.contains(mark))).unwrap_or(' '))
    }

    fn split(self, line: &str) -> impl Iterator<Item = &str> {
        let mut is_quoted = false;
        let entries = line.split(move |character| {
            is_quoted ^= character == '"';
            character == self.0 && !is_quoted
        });
        entries.filter(move |entry| self.0 != ' ' || !entry.is_empty()).map(|entry| entry.trim().trim_matches('"'))
    }

    /// Where commas don't separate, they are decimal points.
    fn number(self, entry: &str) -> Option<f32> {
        entry.parse().ok().or_else(|| entry.replace(',', ".").parse().ok().filter(|_| self.0 != ','))
    }
}

/// The words of a line that is a comment.
fn comment(line: &str) -> Option<&str> {
    line.strip_prefix('#').or_else(|| line.strip_prefix("//"))
}

struct Table<'a> {
    lines: Lines<'a>,
    separator: Separator,
    columns: Vec<Column>,
    /// The number of the line that names the columns, unless that is a comment or there is none.
    heading: Option<usize>,
    count: usize,
}

/// The columns are named by the first row, or else by a comment just before it.
pub(super) fn open<'a>(path: &'a Path, bytes: Box<dyn Bytes + 'a>) -> Result<Box<dyn Rows + 'a>, Error> {
    let (mut lines, mut remark) = (Lines::new(path, bytes), String::new());
    while lines.advance()?
        && let Some(words) = comment(lines.line())
    {
        remark = words.into();
    }
    let first = if lines.line().is_empty() { &remark } else { lines.line() };
    let separator = Separator::of(first);
    let named = |line| separator.split(line).map(Column::named).collect::<Vec<_>>();
    let width = separator.split(first).count();
    let (columns, heading) = if separator.split(first).all(|entry| separator.number(entry).is_none()) {
        (named(first), Some(lines.number))
    } else if !remark.is_empty() && named(&remark).len() == width {
        (named(&remark), None)
    } else if width <= 4 {
        (Column::nameless(width), None)
    } else {
        return Err(Error::unsupported(
            path,
            format!("has {width} columns with no names"),
            "a first row that names them",
        ));
    };
    let mut table = Table { lines, separator, columns, heading, count: 0 };
    table.lines.rewind()?;
    while table.advance()? {
        if table.count == 0 {
            let entries = table.columns.iter_mut().zip(separator.split(table.lines.line()));
            entries.for_each(|(column, entry)| column.is_text = separator.number(entry).is_none());
        }
        table.count += 1;
    }
    Ok(Box::new(table))
}

impl Table<'_> {
    /// Goes on to the next point, if there is one.
    fn advance(&mut self) -> Result<bool, Error> {
        while self.lines.advance()? {
            let line = self.lines.line();
            let is_bare = line.chars().all(|character| character == self.separator.0);
            if !is_bare && comment(line).is_none() && self.heading != Some(self.lines.number) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Rows for Table<'_> {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn count(&self) -> usize {
        self.count
    }

    fn read(mut self: Box<Self>, columns: &[usize]) -> Result<Vec<f32>, Error> {
        let mut values = Vec::with_capacity(self.count * columns.len());
        self.lines.rewind()?;
        for _ in 0..self.count {
            self.advance()?;
            let Self { lines, separator, columns: all, .. } = &*self;
            let entries: Vec<_> = separator.split(lines.line()).collect();
            if entries.len() != all.len() {
                return Err(lines.fault(format_args!("has {} entries, and not {}", entries.len(), all.len())));
            }
            for &column in columns {
                let entry = entries[column];
                values.push(separator.number(entry).ok_or_else(|| lines.misfit(entry, &all[column].name))?);
            }
        }
        Ok(values)
    }
}

/// A CSV of points that is being written. It takes its name only when it is finished.
#[derive(Debug)]
pub struct PointTable {
    path: PathBuf,
    attributes: Vec<Attribute>,
    draft: Draft,
}

impl PointTable {
    /// Starts a table, with some columns of labels before the attributes.
    pub fn create(path: &Path, labels: &[&str], attributes: &[Attribute]) -> Result<Self, Error> {
        let names = labels.iter().map(ToString::to_string).chain(attributes.iter().flat_map(columns::names));
        columns::check_distinct(path, names.clone())?;
        let draft = Draft::of_bytes(path, (names.collect::<Vec<_>>().join(",") + "\n").as_bytes())?;
        Ok(Self { path: path.into(), attributes: attributes.into(), draft })
    }

    /// Adds points, which all have the same labels. Each number has the fewest digits that give it back exactly.
    pub fn push(&mut self, labels: &[String], values: &[&[f32]]) -> Result<(), Error> {
        let count = super::count(&self.path, &self.attributes, values)?;
        let (start, mut batch) = (labels.iter().flat_map(|label| [label, ","]).collect::<String>(), String::new());
        for point in 0..count {
            batch += &start;
            for number in super::row(&self.attributes, values, point).flatten() {
                write!(batch, "{number:?},").expect("a string takes any text");
            }
            batch.pop();
            batch.push('\n');
            if batch.len() >= BATCH || point + 1 == count {
                self.draft.append(batch.as_bytes())?;
                batch.clear();
            }
        }
        Ok(())
    }

    /// Gives the file its name.
    pub fn finish(self) -> Result<(), Error> {
        self.draft.publish()
    }
}
