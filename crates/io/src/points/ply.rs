//! The vertices of a PLY file, in text or in binary. Its faces and other elements are passed over.

use std::path::Path;

use super::binary::{self, Field, Kind, Number, Packed};
use super::columns::{self, Column};
use super::text::{BYTE_ORDER_MARK, Lines};
use super::{Attribute, Rows};
use crate::source::Bytes;
use crate::{Alpha, Error, layer};

/// The comment on 2D points, whose z is there only because other programs need one.
const FLAT: &str = "comment eddyline 2D";
const MOST_HEADER_LINES: usize = 10_000;

pub(super) fn is_one(start: &[u8]) -> bool {
    let start = start.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(start);
    start.split_at_checked(3).is_some_and(|(magic, rest)| {
        magic.eq_ignore_ascii_case(b"ply") && rest.first().is_none_or(u8::is_ascii_whitespace)
    })
}

#[derive(Default)]
struct Header {
    is_text: bool,
    is_flat: bool,
    elements: Vec<Element>,
}

struct Element {
    name: String,
    count: usize,
    columns: Vec<Column>,
    fields: Vec<Field>,
}

impl Header {
    fn read(lines: &mut Lines<'_>) -> Result<Self, Error> {
        let (mut header, mut is_big_endian) = (Self::default(), None);
        lines.advance()?;
        while lines.advance()? && lines.number < MOST_HEADER_LINES {
            let number = |name: &str| {
                let is_big_endian = is_big_endian.ok_or_else(|| lines.fault("comes before the format"))?;
                number(name, is_big_endian).ok_or_else(|| lines.fault(format_args!("has the unknown type `{name}`")))
            };
            let (column, field) = match lines.line().split_whitespace().collect::<Vec<_>>()[..] {
                ["end_header"] => return Ok(header),
                ["comment" | "obj_info", ..] => {
                    header.is_flat |= lines.line() == FLAT;
                    continue;
                }
                ["format", format @ ("ascii" | "binary_little_endian" | "binary_big_endian"), _] => {
                    (header.is_text, is_big_endian) = (format == "ascii", Some(format == "binary_big_endian"));
                    continue;
                }
                ["element", name, count] => {
                    let count = count.parse().map_err(|_| lines.fault("has no count"))?;
                    header.elements.push(Element { name: name.into(), count, columns: Vec::new(), fields: Vec::new() });
                    continue;
                }
                ["property", "list", length, item, _] => {
                    (Column::named(""), Field::List(number(length)?, number(item)?))
                }
                ["property", ty, ref name @ ..] if !name.is_empty() => {
                    let number = number(ty)?;
                    (Column { white: Some(number.white()), ..Column::named(name.join(" ")) }, Field::Number(number))
                }
                _ => return Err(lines.fault("is no part of a PLY's header")),
            };
            let element = header.elements.last_mut().ok_or_else(|| lines.fault("comes before any element"))?;
            element.columns.push(column);
            element.fields.push(field);
        }
        Err(Error::damaged(lines.path, "its header doesn't end"))
    }
}

fn number(name: &str, is_big_endian: bool) -> Option<Number> {
    let (kind, bytes) = match name {
        "char" | "int8" => (Kind::Signed, 1),
        "uchar" | "uint8" => (Kind::Unsigned, 1),
        "short" | "int16" => (Kind::Signed, 2),
        "ushort" | "uint16" => (Kind::Unsigned, 2),
        "int" | "int32" => (Kind::Signed, 4),
        "uint" | "uint32" => (Kind::Unsigned, 4),
        "int64" => (Kind::Signed, 8),
        "uint64" => (Kind::Unsigned, 8),
        "float" | "float32" => (Kind::Float, 4),
        "double" | "float64" => (Kind::Float, 8),
        _ => return None,
    };
    Some(Number { kind, bytes, is_big_endian })
}

pub(super) fn open<'a>(path: &'a Path, bytes: Box<dyn Bytes + 'a>) -> Result<Box<dyn Rows + 'a>, Error> {
    let mut lines = Lines::new(path, bytes);
    let Header { is_text, is_flat, elements } = Header::read(&mut lines)?;
    for Element { name, count, mut columns, fields } in elements {
        if name.eq_ignore_ascii_case("vertex") {
            columns.iter_mut().filter(|column| is_flat && column.name == "z").for_each(|z| z.name.clear());
            return match is_text {
                true => Ok(Box::new(Written { lines, columns, fields, count })),
                false => Packed { path, bytes: lines.bytes, columns, fields, count }.checked(),
            };
        }
        for _ in (0..count).take_while(|_| !fields.is_empty()) {
            if is_text {
                next_row(&mut lines)?;
            } else {
                let passed = fields.iter().try_for_each(|field| field.read(&mut lines.bytes).map(drop));
                passed.map_err(|cause| Error::read(path, cause))?;
            }
        }
    }
    Err(Error::unsupported(path, "has no element `vertex`", "a PLY of points or of a mesh"))
}

fn next_row(lines: &mut Lines<'_>) -> Result<(), Error> {
    if lines.advance()? { Ok(()) } else { Err(Error::damaged(lines.path, "it is cut short")) }
}

/// Vertices in text, one to a line.
struct Written<'a> {
    lines: Lines<'a>,
    columns: Vec<Column>,
    fields: Vec<Field>,
    count: usize,
}

impl Rows for Written<'_> {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn count(&self) -> usize {
        self.count
    }

    fn read(self: Box<Self>, columns: &[usize]) -> Result<Vec<f32>, Error> {
        let Self { mut lines, columns: all, fields, count } = *self;
        let (mut values, mut row) = (Vec::new(), vec![0.0_f32; fields.len()]);
        for _ in 0..count {
            next_row(&mut lines)?;
            let mut entries = lines.line().split_whitespace();
            for ((value, field), column) in row.iter_mut().zip(&fields).zip(&all) {
                let entry = entries.next().ok_or_else(|| lines.fault("has too few numbers"))?;
                *value = entry.parse().map_err(|_| lines.misfit(entry, &column.name))?;
                if let Field::List(..) = field {
                    entries.by_ref().take(*value as usize).for_each(drop);
                }
            }
            if entries.next().is_some() {
                return Err(lines.fault("has too many numbers"));
            }
            values.extend(columns.iter().map(|&column| row[column]));
        }
        Ok(values)
    }
}

fn is_position(attribute: &Attribute) -> bool {
    attribute.name == "position" && matches!(attribute.channels, 2 | 3)
}

/// Other programs show only codes of sRGB, so those follow the plain light.
fn is_shown(attribute: &Attribute) -> bool {
    attribute.name == "colour" && attribute.channels >= 3
}

/// The type and the name of each column.
pub(super) fn properties(path: &Path, attributes: &[Attribute]) -> Result<Vec<(&'static str, String)>, Error> {
    if !attributes.iter().any(is_position) {
        return Err(Error::unencodable(path, "a PLY needs a vector called `position` among its attributes"));
    }
    let mut properties = Vec::new();
    for attribute in attributes {
        let channels = if is_position(attribute) { 3 } else { attribute.channels };
        let names = columns::names(&Attribute { channels, ..attribute.clone() });
        properties.extend(names.into_iter().map(|name| ("float", name)));
        properties.extend(columns::SRGB.iter().filter(|_| is_shown(attribute)).map(|name| ("uchar", name.to_string())));
    }
    columns::check_distinct(path, properties.iter().map(|(_, name)| name.clone())).map(|()| properties)
}

/// Points, or with `faces` the vertices of a mesh.
pub(crate) fn write(
    path: &Path,
    attributes: &[Attribute],
    values: &[&[f32]],
    faces: Option<&[[u32; 3]]>,
) -> Result<(), Error> {
    let count = super::count(path, attributes, values)?;
    let is_flat = attributes.iter().any(|attribute| is_position(attribute) && attribute.channels == 2);
    let mut header = vec!["ply".to_owned(), "format binary_little_endian 1.0".into()];
    header.extend(is_flat.then(|| FLAT.into()));
    header.push(format!("element vertex {count}"));
    header.extend(properties(path, attributes)?.iter().map(|(ty, name)| format!("property {ty} {name}")));
    header.extend(faces.map(|faces| format!("element face {}\nproperty list uchar int vertex_indices", faces.len())));
    let faces = faces.unwrap_or_default();
    header.push("end_header\n".into());
    let extras: Vec<_> = attributes.iter().map(|one| (is_flat && is_position(one), is_shown(one))).collect();
    binary::write(path, header.join("\n").as_bytes(), count + faces.len(), |point, bytes| {
        if let Some(face) = point.checked_sub(count) {
            return bytes.extend([3].into_iter().chain(faces[face].into_iter().flat_map(u32::to_le_bytes)));
        }
        for (numbers, &(lacks_z, is_shown)) in super::row(attributes, values, point).zip(&extras) {
            bytes.extend(numbers.iter().chain(lacks_z.then_some(&0.0)).flat_map(|number| number.to_le_bytes()));
            if is_shown {
                let codes = layer::colour_codes(crate::raster::rgba(numbers), Alpha::Straight, 255.0);
                bytes.extend(codes.map(|code| (code * 255.0).round() as u8));
            }
        }
    })
}
