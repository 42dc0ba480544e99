//! Opens an input, and hands it to the decoder that its first bytes call for.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use crate::decode::{self, StoredPicture};
use crate::npy::{self, StoredArray};
use crate::openexr::{self, StoredExr};
use crate::{Error, Header, Loaded, Recorded};

pub(crate) const READABLE: &str =
    "a PNG, JPEG, EXR, TGA, TIFF, WebP, BMP, DDS, Radiance HDR, RAW terrain or NumPy .npy file, or a video";

/// Where an input's bytes are.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// On disk.
    File(&'a Path),
    /// In memory.
    Embedded {
        /// What errors call it.
        name: &'a str,
        /// The whole file.
        bytes: &'a [u8],
    },
    /// In one layer or part of an EXR.
    Layer {
        /// The EXR.
        file: &'a Self,
        /// The layer's name or the part's, in any case.
        name: &'a str,
    },
}

impl<'a> Source<'a> {
    /// The layer of that name, or with none, the file's own picture.
    pub fn layer(&'a self, name: Option<&'a str>) -> Self {
        name.map_or(*self, |name| Self::Layer { file: self, name })
    }

    /// What errors call it, and its bytes.
    pub(crate) fn open(self) -> Result<(&'a Path, Box<dyn Bytes + 'a>), Error> {
        Ok(match self {
            Self::File(path) => {
                let file = open_file(path).map_err(|cause| Error::read(path, cause))?;
                (path, Box::new(BufReader::new(file)))
            }
            Self::Embedded { name, bytes } => (Path::new(name), Box::new(Cursor::new(bytes))),
            Self::Layer { file, .. } => file.open()?,
        })
    }
}

/// What is wanted of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// RGBA as stored, with codes scaled to 0..1 and no curve.
    Numbers,
    /// The colours that its tags give it, as linear, premultiplied light with sRGB's primaries.
    Light,
}

/// Finds a file's shape and kind from its content, decoding no pixels.
pub fn read_header(source: Source<'_>) -> Result<Header, Error> {
    Ok(match Stored::open(source)? {
        Stored::Array(array) => Header {
            shape: array.shape,
            picture_bits: None,
            is_grey: false,
            is_tagged: Ok(false),
            recorded: Recorded::default(),
            is_revised: false,
        },
        Stored::Picture(picture) => picture.header(),
        Stored::Exr(exr) => exr.header(),
    })
}

/// Reads the [numbers](Reading::Numbers) in a picture or a `.npy`.
pub fn read(source: Source<'_>) -> Result<Loaded, Error> {
    read_as(source, Reading::Numbers)
}

/// Reads a picture or a `.npy`, whatever its extension. Only a TGA and RAW terrain, which have no signature, must be
/// named as such.
///
/// A picture gives RGBA, **bottom** row first.
/// An array may hold floats, integers (which are not rescaled) or booleans, and must not be empty.
pub fn read_as(source: Source<'_>, reading: Reading) -> Result<Loaded, Error> {
    match Stored::open(source)? {
        Stored::Array(array) => array.decode().map(Loaded::made_finite),
        Stored::Picture(picture) => picture.decode(reading),
        Stored::Exr(exr) => exr.decode(reading),
    }
}

/// A file's bytes, on disk or in memory.
pub(crate) trait Bytes: BufRead + Seek {}

impl<T: BufRead + Seek> Bytes for T {}

/// A file whose header has been read and accepted.
enum Stored<'a> {
    Array(StoredArray<'a>),
    Picture(Box<StoredPicture<'a>>),
    Exr(Box<StoredExr<'a>>),
}

impl<'a> Stored<'a> {
    fn open(source: Source<'a>) -> Result<Self, Error> {
        let (path, mut bytes) = source.open()?;
        let start = bytes.fill_buf().map_err(|cause| Error::read(path, cause))?;
        let layer = if let Source::Layer { name, .. } = source { Some(name) } else { None };
        if start.starts_with(openexr::MAGIC) {
            return StoredExr::open(path, bytes, layer).map(Box::new).map(Self::Exr);
        }
        if let Some(layer) = layer {
            return Err(Error::unsupported(path, format!("has no layer `{layer}`"), "an EXR, or leave out `layer`"));
        }
        if start.starts_with(npy::MAGIC) {
            return StoredArray::open(path, bytes).map(Self::Array);
        }
        let Some(open) = decode::opener(path, start) else {
            let found = match image::guess_format(start) {
                Ok(other) => format!("is in the {} format", format!("{other:?}").to_uppercase()),
                Err(_) if start.is_empty() => "is empty".to_owned(),
                Err(_) => "is in no known format".to_owned(),
            };
            return Err(Error::unsupported(path, found, READABLE));
        };
        match open(path, bytes)? {
            picture if picture.is_animated => Err(Error::unsupported(path, "is animated", "stills in a sequence")),
            picture => Ok(Self::Picture(Box::new(picture))),
        }
    }
}

/// Whether a file that starts so is an array or a picture of a format that is read.
pub(crate) fn is_still(path: &Path, start: &[u8]) -> bool {
    start.starts_with(npy::MAGIC) || start.starts_with(openexr::MAGIC) || decode::opener(path, start).is_some()
}

fn open_file(path: &Path) -> io::Result<File> {
    // Asked first, because opening a pipe waits for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is a folder or a device, not a file"));
    }
    File::open(path)
}
