//! Takes little-endian numbers and names from a file, never going past its end.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::affine::Vector;
use super::canvas::Index;
use crate::source::Bytes;
use crate::{Error, Source};

const LONGEST_NAME: u32 = 4096;

pub(super) struct Input<'a> {
    pub path: &'a Path,
    bytes: Box<dyn Bytes + 'a>,
    position: u64,
    length: u64,
}

impl<'a> Input<'a> {
    pub fn open(source: Source<'a>) -> Result<Self, Error> {
        let (path, mut bytes) = source.open()?;
        let length = bytes.seek(SeekFrom::End(0)).and_then(|length| bytes.rewind().map(|()| length));
        Ok(Self { path, bytes, position: 0, length: length.map_err(|cause| Error::read(path, cause))? })
    }

    pub fn damaged(&self, detail: &str) -> Error {
        Error::damaged(self.path, detail)
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn skip(&mut self, count: u64) -> Result<(), Error> {
        if count > self.length.saturating_sub(self.position) {
            return Err(self.damaged("it is cut short"));
        }
        self.position += count;
        self.bytes.seek_relative(count as i64).map_err(|cause| Error::read(self.path, cause))
    }

    /// The count must be known to be small.
    pub fn bytes(&mut self, count: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; count];
        self.fill(&mut bytes).map(|()| bytes)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.position += bytes.len() as u64;
        self.bytes.read_exact(bytes).map_err(|cause| Error::read(self.path, cause))
    }

    pub fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.array()? != [0])
    }

    pub fn number(&mut self) -> Result<u32, Error> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn index(&mut self) -> Result<Index, Error> {
        let mut along = || self.array().map(|bytes| i64::from(i32::from_le_bytes(bytes)));
        Ok([along()?, along()?, along()?])
    }

    pub fn vector(&mut self) -> Result<Vector, Error> {
        let mut along = || self.array().map(f64::from_le_bytes);
        Ok([along()?, along()?, along()?])
    }

    pub fn name(&mut self) -> Result<String, Error> {
        let length = self.number()?;
        self.name_of_length(length)
    }

    pub fn name_of_length(&mut self, length: u32) -> Result<String, Error> {
        if length > LONGEST_NAME {
            return Err(self.damaged("a name is too long"));
        }
        Ok(String::from_utf8_lossy(&self.bytes(length as usize)?).into())
    }
}
