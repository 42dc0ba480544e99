//! NumPy's `.npy` format: any real array in, float32 out.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::array::count;
use crate::draft::Draft;
use crate::source::Bytes;
use crate::{Array, Error};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit on a header's length.
pub(crate) const MAX_HEADER_BYTES: usize = 10_000;
/// How deep brackets nest round the shape of a field. The parser's cost explodes with their nesting.
const MAX_HEADER_DEPTH: usize = 4;
/// NumPy's own limit on an array's rank.
const MAX_RANK: usize = 64;
const READABLE: &str = "float16, float32, float64, integers or booleans";
const STRUCTURED: &str = "holds a structured array";

/// Writes a float32 array in C order, in the machine's byte order (little-endian on every
/// supported platform).
pub fn write_npy(path: &Path, array: &Array) -> Result<(), Error> {
    let Array { shape, values } = array;
    if shape.len() > MAX_RANK || count(shape) != Some(values.len()) {
        let detail = format!("{} values make no array of shape {shape:?}", values.len());
        return Err(Error::unencodable(path, detail));
    }
    let header = encode_header(shape).map_err(|cause| Error::unencodable(path, cause))?;
    let mut draft = Draft::create(path)?;
    draft.append(&header)?;
    draft.append(bytemuck::cast_slice(values))?;
    draft.publish()
}

/// The header alone, since `npyz` would write the values one at a time.
fn encode_header(shape: &[usize]) -> io::Result<Vec<u8>> {
    let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
    let mut header = Vec::new();
    WriteOptions::<f32>::new().default_dtype().shape(&shape).writer(&mut header).begin_nd()?;
    Ok(header)
}

type Reader<'a> = NpyFile<Box<dyn Bytes + 'a>>;
type Convert = fn(Reader<'_>, &mut Vec<f32>) -> io::Result<()>;

/// An array of a readable type, whose values are all in the file.
pub(crate) struct StoredArray<'a> {
    pub shape: Vec<usize>,
    path: &'a Path,
    reader: Reader<'a>,
    convert: Convert,
}

impl<'a> StoredArray<'a> {
    pub fn open(path: &'a Path, mut bytes: Box<dyn Bytes + 'a>) -> Result<Self, Error> {
        let array = Self::after(path, parse_header(path, &mut bytes)?, bytes)?;
        if array.shape.contains(&0) {
            let found = format!("holds an empty array of shape {:?}", array.shape);
            return Err(Error::unsupported(path, found, "one with at least one value"));
        }
        Ok(array)
    }

    /// The array that follows a header. It may be empty.
    pub fn after(path: &'a Path, header: NpyHeader, mut bytes: Box<dyn Bytes + 'a>) -> Result<Self, Error> {
        let convert = converter(&header.dtype()).map_err(|found| Error::unsupported(path, found, READABLE))?;
        let shape: Vec<usize> =
            (header.shape().iter()).map(|&length| usize::try_from(length).unwrap_or(usize::MAX)).collect();
        let needed = (count(&shape).zip(header.dtype().num_bytes()))
            .and_then(|(count, size)| count.checked_mul(size))
            .ok_or_else(|| Error::too_large(path, &shape))?;
        let present = bytes_left(&mut bytes).map_err(|cause| Error::read(path, cause))?;
        if present < needed as u64 {
            let detail = format!("it is cut short: shape {shape:?} takes {needed} bytes, not {present}");
            return Err(Error::damaged(path, detail));
        }
        let reader = NpyFile::with_header(header, bytes);
        Ok(Self { shape, path, reader, convert })
    }

    pub fn decode(self) -> Result<Array, Error> {
        let Self { shape, path, reader, convert } = self;
        let allocate = || {
            let mut values = Vec::new();
            match values.try_reserve_exact(shape.iter().product()) {
                Ok(()) => Ok(values),
                Err(_) => Err(Error::too_large(path, &shape)),
            }
        };
        let order = reader.order();
        let mut values = allocate()?;
        convert(reader, &mut values).map_err(|cause| Error::read(path, cause))?;
        if order == Order::Fortran {
            let stored = std::mem::replace(&mut values, allocate()?);
            values.extend((0..stored.len()).map(|index| stored[fortran_index(index, &shape)]));
        }
        Ok(Array { shape, values })
    }
}

pub(crate) fn parse_header(path: &Path, bytes: &mut impl Bytes) -> Result<NpyHeader, Error> {
    let unreadable = |cause| Error::read(path, cause);
    // `npyz` trusts the header's stated length and nesting, so those are looked at first.
    let length = header_length(bytes).map_err(unreadable)?;
    if length > MAX_HEADER_BYTES {
        return Err(Error::damaged(path, format!("its header claims {length} bytes")));
    }
    let mut text = vec![0; length];
    bytes.read_exact(&mut text).map_err(unreadable)?;
    let text = String::from_utf8_lossy(&text);
    if depth(&text) > MAX_HEADER_DEPTH {
        return Err(Error::unsupported(path, STRUCTURED, READABLE));
    }
    // `npyz` has no name for this type, and would call the header malformed.
    if text.contains("'|O'") {
        return Err(Error::unsupported(path, "holds Python objects", READABLE));
    }
    bytes.rewind().map_err(unreadable)?;
    NpyHeader::from_reader(bytes).map_err(|_| Error::damaged(path, "its header is malformed"))
}

/// How deep a header's brackets may nest. One that closes inside a name doesn't count, nor does any after a mark that
/// makes names harder to tell.
fn depth(text: &str) -> usize {
    let (mut depth, mut deepest, mut is_quoted, mut is_plain) = (0_usize, 0, false, true);
    for character in text.chars() {
        match character {
            '\'' => is_quoted = !is_quoted,
            '"' | '\\' => is_plain = false,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if is_plain && !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// The length follows the magic and the version: two bytes in version 1, and four after that.
fn header_length(bytes: &mut impl Read) -> io::Result<usize> {
    let mut start = [0; MAGIC.len() + 2];
    bytes.read_exact(&mut start)?;
    let width = if start[MAGIC.len()] == 1 { 2 } else { 4 };
    let mut length = [0; 4];
    bytes.read_exact(&mut length[..width])?;
    Ok(u32::from_le_bytes(length) as usize)
}

pub(crate) fn bytes_left(bytes: &mut impl Seek) -> io::Result<u64> {
    let here = bytes.stream_position()?;
    let end = bytes.seek(SeekFrom::End(0))?;
    bytes.seek(SeekFrom::Start(here))?;
    Ok(end.saturating_sub(here))
}

/// How to turn this type into `f32`, or else what to call it.
fn converter(dtype: &DType) -> Result<Convert, String> {
    macro_rules! cast {
        ($stored:ty) => {
            |reader, values| convert(reader, values, |value: $stored| value as f32)
        };
    }
    let DType::Plain(plain) = dtype else {
        return Err(STRUCTURED.to_owned());
    };
    Ok(match (plain.type_char(), plain.size_field()) {
        (TypeChar::Bool, 1) => |reader, values| convert::<bool>(reader, values, f32::from),
        (TypeChar::Float, 2) => |reader, values| convert(reader, values, f16::to_f32),
        (TypeChar::Float, 4) => |reader, values| convert(reader, values, |value| value),
        (TypeChar::Float, 8) => cast!(f64),
        (TypeChar::Int, 1) => cast!(i8),
        (TypeChar::Int, 2) => cast!(i16),
        (TypeChar::Int, 4) => cast!(i32),
        (TypeChar::Int, 8) => cast!(i64),
        (TypeChar::Uint, 1) => cast!(u8),
        (TypeChar::Uint, 2) => cast!(u16),
        (TypeChar::Uint, 4) => cast!(u32),
        (TypeChar::Uint, 8) => cast!(u64),
        (other, _) => return Err(format!("holds {} ({plain})", describe(other))),
    })
}

fn describe(kind: TypeChar) -> &'static str {
    match kind {
        TypeChar::Complex => "complex numbers",
        TypeChar::Float => "extended-precision floats",
        TypeChar::ByteStr | TypeChar::UnicodeStr => "strings",
        TypeChar::DateTime | TypeChar::TimeDelta => "dates or durations",
        _ => "raw data",
    }
}

fn convert<T: Deserialize>(reader: Reader<'_>, values: &mut Vec<f32>, to_f32: impl Fn(T) -> f32) -> io::Result<()> {
    for value in reader.data().map_err(io::Error::other)? {
        values.push(to_f32(value?));
    }
    Ok(())
}

/// Where Fortran order keeps the value that C order keeps at `index`: the same digits, reversed.
fn fortran_index(mut index: usize, shape: &[usize]) -> usize {
    let mut reversed = 0;
    for &length in shape.iter().rev() {
        reversed = reversed * length + index % length;
        index /= length;
    }
    reversed
}
