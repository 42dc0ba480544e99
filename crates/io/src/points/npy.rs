//! Points as a NumPy array: a plain one of one attribute, or a structured one with a field for each.

use std::path::Path;

use npyz::{DType, Endianness, TypeChar};

use super::binary::{self, Field, Kind, Number, Packed};
use super::columns::Column;
use super::{Attribute, Rows};
use crate::Error;
use crate::npy::{self, StoredArray};
use crate::source::Bytes;

const SHAPES: &str = "an array of points: (n,), (n, 2), (n, 3) or (n, 4), or (n,) with named fields";
/// NumPy starts the values at a multiple of this.
const ALIGNMENT: usize = 64;

pub(super) fn open<'a>(path: &'a Path, mut bytes: Box<dyn Bytes + 'a>) -> Result<Box<dyn Rows + 'a>, Error> {
    let header = npy::parse_header(path, &mut bytes)?;
    let width = match (header.dtype(), header.shape()) {
        (DType::Record(named), &[count]) => {
            let (columns, fields) = named.iter().flat_map(|field| columns_of(&field.name, &field.dtype)).unzip();
            return Packed { path, bytes, columns, fields, count: count.try_into().unwrap_or(usize::MAX) }.checked();
        }
        (DType::Plain(_), [_]) => 1,
        (DType::Plain(_), &[_, width @ 1..=4]) => width as usize,
        (_, shape) => return Err(Error::unsupported(path, format!("has the shape {shape:?}"), SHAPES)),
    };
    Ok(Box::new(Plain { array: StoredArray::after(path, header, bytes)?, columns: Column::nameless(width) }))
}

/// A field that isn't one to four numbers is passed over.
fn columns_of(name: &str, dtype: &DType) -> Vec<(Column, Field)> {
    let (count, item) = match dtype {
        DType::Array(count @ 1..=4, item) => (*count as usize, &**item),
        other => (1, other),
    };
    match number(item) {
        Some(number) => {
            let columns = Column::of_field(name, count).into_iter();
            columns.map(|column| (Column { white: Some(number.white()), ..column }, Field::Number(number))).collect()
        }
        None => vec![(Column::named(""), Field::Other(dtype.num_bytes().unwrap_or(usize::MAX)))],
    }
}

fn number(dtype: &DType) -> Option<Number> {
    let DType::Plain(plain) = dtype else { return None };
    let kind = match (plain.type_char(), plain.size_field()) {
        (TypeChar::Float, 2 | 4 | 8) => Kind::Float,
        (TypeChar::Int, 1 | 2 | 4 | 8) => Kind::Signed,
        (TypeChar::Uint | TypeChar::Bool, 1 | 2 | 4 | 8) => Kind::Unsigned,
        _ => return None,
    };
    Some(Number { kind, bytes: plain.size_field() as usize, is_big_endian: plain.endianness() == Endianness::Big })
}

struct Plain<'a> {
    array: StoredArray<'a>,
    columns: Vec<Column>,
}

impl Rows for Plain<'_> {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn count(&self) -> usize {
        self.array.shape[0]
    }

    /// Its one attribute has all the columns.
    fn read(self: Box<Self>, _: &[usize]) -> Result<Vec<f32>, Error> {
        self.array.decode().map(|array| array.values)
    }
}

pub(super) fn write(path: &Path, attributes: &[Attribute], values: &[&[f32]]) -> Result<(), Error> {
    let count = super::count(path, attributes, values)?;
    let field = |Attribute { name, channels, .. }: &Attribute| match channels {
        1 => format!("('{name}', '<f4')"),
        _ => format!("('{name}', '<f4', ({channels},))"),
    };
    let fields = attributes.iter().map(field).collect::<Vec<_>>().join(", ");
    let text = format!("{{'descr': [{fields}], 'fortran_order': False, 'shape': ({count},), }}");
    // Only version 3 has names in UTF-8, and its length takes four bytes.
    let (version, width) = if text.is_ascii() { (1, 2) } else { (3, 4) };
    let start = npy::MAGIC.len() + 2 + width;
    let length = (start + text.len() + 1).next_multiple_of(ALIGNMENT) - start;
    if length > npy::MAX_HEADER_BYTES {
        return Err(Error::unencodable(path, format!("NumPy reads no array of {} fields", attributes.len())));
    }
    let padding = " ".repeat(length - text.len() - 1) + "\n";
    let header = [npy::MAGIC, &[version, 0], &length.to_le_bytes()[..width], text.as_bytes(), padding.as_bytes()];
    binary::write(path, &header.concat(), count, |point, bytes| {
        bytes.extend(super::row(attributes, values, point).flatten().flat_map(|number| number.to_le_bytes()));
    })
}
