//! Rows of packed numbers, as a binary PLY and a structured array hold them.

use std::io::{self, Read};
use std::path::Path;

use half::f16;

use super::Rows;
use super::columns::Column;
use crate::source::Bytes;
use crate::{Draft, Error};

/// How many bytes are gathered for each write.
const BATCH: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub kind: Kind,
    /// 1, 2, 4 or 8.
    pub bytes: usize,
    pub is_big_endian: bool,
}

impl Number {
    /// The highest integer, or for floats 1.
    pub fn white(self) -> f32 {
        match self.kind {
            Kind::Signed => 2_f32.powi(8 * self.bytes as i32 - 1) - 1.0,
            Kind::Unsigned => 2_f32.powi(8 * self.bytes as i32) - 1.0,
            Kind::Float => 1.0,
        }
    }

    fn read(self, from: &mut impl Read) -> io::Result<f64> {
        let mut bytes = [0; 8];
        from.read_exact(&mut bytes[..self.bytes])?;
        if self.is_big_endian {
            bytes[..self.bytes].reverse();
        }
        let (bits, spare) = (u64::from_le_bytes(bytes), 64 - 8 * self.bytes);
        Ok(match (self.kind, self.bytes) {
            (Kind::Signed, _) => ((bits << spare) as i64 >> spare) as f64,
            (Kind::Unsigned, _) => bits as f64,
            (Kind::Float, 2) => f16::from_bits(bits as u16).into(),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
        })
    }
}

/// What a row holds in one column.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Number(Number),
    /// A length, and then that many numbers. It is passed over.
    List(Number, Number),
    /// So many bytes, which are passed over too.
    Other(usize),
}

impl Field {
    fn least_bytes(self) -> usize {
        let (Self::Number(Number { bytes, .. }) | Self::List(Number { bytes, .. }, _) | Self::Other(bytes)) = self;
        bytes
    }

    /// Its number, or 0 if it is none.
    pub fn read(self, from: &mut impl Read) -> io::Result<f32> {
        let length = match self {
            Self::Number(number) => return number.read(from).map(|value| value as f32),
            Self::List(length, item) => (length.read(from)? * item.bytes as f64) as u64,
            Self::Other(bytes) => bytes as u64,
        };
        let skipped = io::copy(&mut from.take(length), &mut io::sink())?;
        if skipped == length { Ok(0.0) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}

pub(super) struct Packed<'a> {
    pub path: &'a Path,
    /// At the first row.
    pub bytes: Box<dyn Bytes + 'a>,
    pub columns: Vec<Column>,
    /// One for each column.
    pub fields: Vec<Field>,
    pub count: usize,
}

impl<'a> Packed<'a> {
    /// Refuses a file that is too short for its rows.
    pub fn checked(mut self) -> Result<Box<dyn Rows + 'a>, Error> {
        let Self { path, count, .. } = self;
        super::check_count(path, count)?;
        let row = self.fields.iter().map(|field| field.least_bytes() as u64).fold(0, u64::saturating_add);
        let needed = row.saturating_mul(count as u64);
        let present = crate::npy::bytes_left(&mut self.bytes).map_err(|cause| Error::read(path, cause))?;
        if present < needed {
            return Err(Error::damaged(
                path,
                format!("it is cut short: {count} points take {needed} bytes, not {present}"),
            ));
        }
        Ok(Box::new(self))
    }
}

impl Rows for Packed<'_> {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn count(&self) -> usize {
        self.count
    }

    fn read(mut self: Box<Self>, columns: &[usize]) -> Result<Vec<f32>, Error> {
        let (mut values, mut row) = (Vec::with_capacity(self.count * columns.len()), vec![0.0; self.fields.len()]);
        for _ in 0..self.count {
            for (value, field) in row.iter_mut().zip(&self.fields) {
                *value = field.read(&mut self.bytes).map_err(|cause| Error::read(self.path, cause))?;
            }
            values.extend(columns.iter().map(|&column| row[column]));
        }
        Ok(values)
    }
}

/// Writes a header, and then what `row` adds for each point.
pub(super) fn write(path: &Path, header: &[u8], count: usize, row: impl Fn(usize, &mut Vec<u8>)) -> Result<(), Error> {
    let (mut draft, mut batch) = (Draft::of_bytes(path, header)?, Vec::new());
    for point in 0..count {
        row(point, &mut batch);
        if batch.len() >= BATCH || point + 1 == count {
            draft.append(&batch)?;
            batch.clear();
        }
    }
    draft.publish()
}
