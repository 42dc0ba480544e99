//! Keeps frames out of memory until the last has come, since only then are the crop and the vectors' scale known.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use glam::{Vec4, Vec4Swizzles};

use crate::Image;
use crate::motion::Flow;

const TEXELS_AT_ONCE: usize = 1 << 14;

/// Somewhere to keep frames, such as a temporary file.
pub trait Store: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> Store for T {}

pub(crate) struct Spool(Mutex<Box<dyn Store>>);

/// Where an image is in the spool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticket {
    start: u64,
    width: usize,
    height: usize,
}

impl Spool {
    pub fn new(store: Box<dyn Store>) -> Self {
        Self(Mutex::new(store))
    }

    pub fn put(&self, image: &Image) -> io::Result<Ticket> {
        let mut store = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = store.seek(SeekFrom::End(0))?;
        for texels in image.texels.chunks(TEXELS_AT_ONCE) {
            let bytes: Vec<_> = texels.iter().map(|texel| texel.to_array().map(f32::to_ne_bytes)).collect();
            store.write_all(bytes.as_flattened().as_flattened())?;
        }
        Ok(Ticket { start, width: image.width, height: image.height })
    }

    pub fn get(&self, Ticket { start, width, height }: Ticket) -> io::Result<Image> {
        let (mut image, mut bytes) = (Image::blank(width, height), Vec::new());
        let mut store = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        store.seek(SeekFrom::Start(start))?;
        for texels in image.texels.chunks_mut(TEXELS_AT_ONCE) {
            bytes.resize(texels.len(), [[0; 4]; 4]);
            store.read_exact(bytes.as_flattened_mut().as_flattened_mut())?;
            texels.iter_mut().zip(&bytes).for_each(|(texel, bytes)| *texel = Vec4::from(bytes.map(f32::from_ne_bytes)));
        }
        Ok(image)
    }

    pub fn put_flow(&self, flow: &Flow) -> io::Result<Ticket> {
        self.put(&flow.map(|vector| vector.extend(0.0).extend(0.0)))
    }

    pub fn get_flow(&self, ticket: Ticket) -> io::Result<Flow> {
        Ok(self.get(ticket)?.map(Vec4::xy))
    }
}
