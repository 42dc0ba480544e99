//! Bundles: a header and some arrays of bytes, as a long render keeps its state and its frames.
//!
//! The first line is `eddyline KIND VERSION`. The rest is one gzip stream, whose checksum finds damage: a line of
//! JSON, `[header, [length, …]]`, and then each part's bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Draft, Error};

const LONGEST_LINE: u64 = 16 << 20;

/// The header of one kind of bundle.
pub trait Label: Serialize + DeserializeOwned {
    /// One word for what it heads.
    const KIND: &'static str;
    /// The version of its fields and of its parts' layout. It reads the headers of all earlier ones too.
    const VERSION: u32;
}

/// Writes a bundle.
pub fn write_bundle<L: Label>(path: &Path, label: &L, parts: &[&[u8]]) -> Result<(), Error> {
    let mut draft = Draft::of_bytes(path, format!("eddyline {} {}\n", L::KIND, L::VERSION).as_bytes())?;
    let lengths: Vec<_> = parts.iter().map(|part| part.len()).collect();
    let header = serde_json::to_string(&(label, lengths)).expect("a label is plain data") + "\n";
    let mut stream = GzEncoder::new(draft.file(), Compression::fast());
    let written = [header.as_bytes()].iter().chain(parts).try_for_each(|part| stream.write_all(part));
    written.and_then(|()| stream.finish().map(drop)).map_err(|cause| Error::write(path, cause))?;
    draft.publish()
}

/// A bundle of which only the header has been read.
pub struct Bundle<L> {
    /// That header.
    pub label: L,
    path: PathBuf,
    lengths: Vec<u64>,
    stream: BufReader<GzDecoder<BufReader<File>>>,
}

impl<L: Label> Bundle<L> {
    /// Refuses another kind, and a version that this one doesn't know.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut file = BufReader::new(File::open(path).map_err(|cause| Error::read(path, cause))?);
        let first = line(&mut file).map_err(|cause| Error::read(path, cause))?;
        let version = String::from_utf8_lossy(&first);
        let version = version.strip_prefix(&format!("eddyline {} ", L::KIND)).and_then(|rest| rest.trim().parse().ok());
        let version: u32 =
            version.ok_or_else(|| Error::damaged(path, format!("it doesn't start as a {} does", L::KIND)))?;
        if version > L::VERSION {
            let found = format!("is a {} of version {version}, and this eddyline knows {}", L::KIND, L::VERSION);
            return Err(Error::unsupported(path, found, "a newer eddyline"));
        }
        let mut stream = BufReader::new(GzDecoder::new(file));
        let header = line(&mut stream).map_err(|cause| Error::damaged(path, cause))?;
        let (label, lengths) = serde_json::from_slice(&header).map_err(|cause| Error::damaged(path, cause))?;
        Ok(Self { label, path: path.into(), lengths, stream })
    }

    /// Reads the rest, and checks the whole.
    pub fn parts(mut self) -> Result<Vec<Vec<u8>>, Error> {
        let read = |&length: &u64| {
            let mut part = Vec::new();
            let found = self.stream.by_ref().take(length).read_to_end(&mut part)?;
            if found as u64 == length { Ok(part) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
        };
        let parts = self.lengths.iter().map(read).collect::<io::Result<_>>();
        // The checksum is compared at the end of the stream, which damage may have moved.
        let checked = parts.and_then(|parts| match self.stream.fill_buf()? {
            [] => Ok(parts),
            _ => Err(io::Error::other("it is longer than its header says")),
        });
        checked.map_err(|cause| Error::damaged(&self.path, cause))
    }
}

fn line(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.take(LONGEST_LINE).read_until(b'\n', &mut line).map(|_| line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize, serde::Deserialize)]
    struct Plain;

    impl Label for Plain {
        const KIND: &'static str = "plain";
        const VERSION: u32 = 1;
    }

    #[test]
    fn no_flipped_bit_changes_what_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let (path, part) =
            (folder.path().join("a"), Vec::from_iter((0..600_u32).map(|index| (index * index % 7) as u8)));
        write_bundle(&path, &Plain, &[&part]).unwrap();
        let whole = std::fs::read(&path).unwrap();
        for bit in 0..8 * whole.len() {
            let mut damaged = whole.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            std::fs::write(&path, damaged).unwrap();
            let read = Bundle::<Plain>::open(&path).and_then(Bundle::parts);
            assert!(read.ok().is_none_or(|parts| parts == [part.as_slice()]), "bit {bit}");
        }
    }
}
