//! The values of one node: their type, which of them are stored, and how those are packed.

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use glam::Vec3;
use half::f16;

use super::input::Input;
use super::{ACTIVE_VALUES_ONLY, REST_IS_BACKGROUND, REST_IS_SIGNED, blosc};
use crate::Error;

const ZIP: u32 = 1;
const BLOSC: u32 = 4;
/// Starts a node's values, to say that the inactive ones are stored too.
const ALL_ARE_STORED: u8 = 6;

/// A bit for each of a node's entries.
pub(super) struct Mask(pub Vec<u8>);

impl Mask {
    pub fn read(input: &mut Input<'_>, entries: usize) -> Result<Self, Error> {
        input.bytes(entries / 8).map(Self)
    }

    pub fn has(&self, entry: usize) -> bool {
        self.0[entry / 8] >> (entry % 8) & 1 == 1
    }

    /// The entries that are set, in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let bytes = (0..self.0.len()).filter(|&byte| self.0[byte] != 0);
        bytes.flat_map(|byte| 8 * byte..8 * byte + 8).filter(|&entry| self.has(entry))
    }

    fn entries(&self) -> usize {
        8 * self.0.len()
    }

    fn count(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Number {
    Half,
    Float,
    Double,
    Integer,
    Long,
}

impl Number {
    fn length(self) -> usize {
        match self {
            Self::Half => 2,
            Self::Float | Self::Integer => 4,
            Self::Double | Self::Long => 8,
        }
    }

    fn decode(self, bytes: &[u8]) -> Vec<f32> {
        fn each<const N: usize>(bytes: &[u8], decode: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            bytes.as_chunks().0.iter().copied().map(decode).collect()
        }
        match self {
            Self::Half => each(bytes, |bytes| f16::from_le_bytes(bytes).into()),
            Self::Float => each(bytes, f32::from_le_bytes),
            Self::Double => each(bytes, |bytes| f64::from_le_bytes(bytes) as f32),
            Self::Integer => each(bytes, |bytes| i32::from_le_bytes(bytes) as f32),
            Self::Long => each(bytes, |bytes| i64::from_le_bytes(bytes) as f32),
        }
    }
}

/// How a grid's values are written. Each is read as three numbers, which in a scalar grid are the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coding {
    pub channels: usize,
    number: Number,
    /// Whether its arrays hold halves. A lone value keeps its own type.
    is_halved: bool,
    compression: u32,
}

impl Coding {
    /// `None` for a type that holds neither numbers nor vectors.
    pub fn new(value_type: &str, is_half: bool, compression: u32) -> Option<Self> {
        let (number, channels) = match value_type {
            "half" => (Number::Half, 1),
            "float" => (Number::Float, 1),
            "double" => (Number::Double, 1),
            "int32" => (Number::Integer, 1),
            "int64" => (Number::Long, 1),
            "vec3s" => (Number::Float, 3),
            "vec3d" => (Number::Double, 3),
            "vec3i" => (Number::Integer, 3),
            _ => return None,
        };
        let is_halved = is_half && matches!(number, Number::Float | Number::Double);
        Some(Self { channels, number, is_halved, compression })
    }

    pub fn lone_value(self, input: &mut Input<'_>) -> Result<Vec3, Error> {
        Ok(value(&self.number.decode(&input.bytes(self.channels * self.number.length())?)))
    }

    /// The value of each of a node's entries, active or not.
    pub fn node(self, input: &mut Input<'_>, active: &Mask, background: Vec3) -> Result<Vec<Vec3>, Error> {
        let Omitted { stored, values, choices } = self.omitted(input, active, background)?;
        let numbers = self.stored_number().decode(&self.unpack(input, stored)?);
        let mut found = numbers.chunks_exact(self.channels).map(value);
        if stored == active.entries() {
            return Ok(found.collect());
        }
        let omitted = |entry| values[usize::from(choices.as_ref().is_some_and(|choices| choices.has(entry)))];
        let at = |entry| active.has(entry).then(|| found.next()).flatten().unwrap_or_else(|| omitted(entry));
        Ok((0..active.entries()).map(at).collect())
    }

    pub fn skip_node(self, input: &mut Input<'_>, active: &Mask) -> Result<(), Error> {
        let stored = self.omitted(input, active, Vec3::ZERO)?.stored;
        let (Chunk::Plain(length) | Chunk::Packed(length)) = self.chunk(input, stored)?;
        input.skip(length as u64)
    }

    fn omitted(self, input: &mut Input<'_>, active: &Mask, background: Vec3) -> Result<Omitted, Error> {
        let [form] = input.array()?;
        let values = match form {
            REST_IS_BACKGROUND | ALL_ARE_STORED => [background; 2],
            1 | REST_IS_SIGNED => [-background, background],
            2 | 4 => [self.lone_value(input)?, background],
            5 => [self.lone_value(input)?, self.lone_value(input)?],
            _ => return Err(input.damaged("a node's values are in no known form")),
        };
        let choices = matches!(form, 3..=5).then(|| Mask::read(input, active.entries())).transpose()?;
        let is_masked = self.compression & ACTIVE_VALUES_ONLY != 0 && form != ALL_ARE_STORED;
        Ok(Omitted { stored: if is_masked { active.count() } else { active.entries() }, values, choices })
    }

    fn stored_number(self) -> Number {
        if self.is_halved { Number::Half } else { self.number }
    }

    fn length_of(self, count: usize) -> usize {
        count * self.channels * self.stored_number().length()
    }

    fn chunk(self, input: &mut Input<'_>, count: usize) -> Result<Chunk, Error> {
        /// Far more than either kind of packing adds to what it can't shrink.
        const OVERHEAD: i64 = 4096;
        let length = self.length_of(count);
        // An empty array of halves is left out, length and all.
        if self.compression & (ZIP | BLOSC) == 0 || self.is_halved && count == 0 {
            return Ok(Chunk::Plain(length));
        }
        match i64::from_le_bytes(input.array()?) {
            stated if stated == -(length as i64) => Ok(Chunk::Plain(length)),
            stated if (1..length as i64 + OVERHEAD).contains(&stated) => Ok(Chunk::Packed(stated as usize)),
            _ => Err(input.damaged("a node's values have the wrong length")),
        }
    }

    /// The bytes of that many values.
    fn unpack(self, input: &mut Input<'_>, count: usize) -> Result<Vec<u8>, Error> {
        let packed = match self.chunk(input, count)? {
            Chunk::Plain(length) => return input.bytes(length),
            Chunk::Packed(length) => input.bytes(length)?,
        };
        let unpack = if self.compression & BLOSC != 0 { blosc::unpack } else { unzip };
        unpack(&packed, self.length_of(count)).ok_or_else(|| input.damaged("a node's values can't be unpacked"))
    }
}

/// What a node leaves out.
struct Omitted {
    /// How many values it does store: all of them, or the active ones.
    stored: usize,
    /// Each of the others is the first of these, or where it is among the `choices`, the second.
    values: [Vec3; 2],
    choices: Option<Mask>,
}

/// An array, with its length in the file.
enum Chunk {
    Plain(usize),
    Packed(usize),
}

fn value(numbers: &[f32]) -> Vec3 {
    if let &[x, y, z] = numbers { Vec3::new(x, y, z) } else { Vec3::splat(numbers[0]) }
}

fn unzip(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    (ZlibDecoder::new(packed).take(length as u64 + 1).read_to_end(&mut bytes).ok()? == length).then_some(bytes)
}
