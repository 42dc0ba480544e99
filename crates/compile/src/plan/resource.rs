//! The textures and buffers that a plan's values are kept in.

use crate::{points, tiles};

/// An index into [`Plan::resources`](super::Plan::resources).
pub type ResourceId = usize;

/// A box of entries, and where a device keeps them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    /// Entries along each axis.
    pub size: [u32; 3],
    /// Whether it is a volume.
    pub is_3d: bool,
    /// What each entry holds.
    pub format: Format,
    /// What it lies in.
    pub storage: Storage,
    /// The points or the live tiles that it is for, if any. A runtime grows all of a population's resources at once.
    pub population: Option<usize>,
}

/// What a resource lies in. In a buffer, x varies fastest and nothing is padded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// A texture, with an entry to each texel.
    Texture,
    /// A texture with four scalars of a row in each texel. The lanes past a row's end repeat its last.
    Strips,
    /// A buffer of its own.
    Buffer,
    /// A part of the one buffer that small values share, so that a pass can bind any number of them.
    Arena,
}

impl Resource {
    /// A row of entries.
    pub fn list(length: u32, format: Format, storage: Storage) -> Self {
        Self { size: [length, 1, 1], is_3d: false, format, storage, population: None }
    }

    /// The same entries, kept in another way.
    #[must_use]
    pub fn stored_as(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    /// The entries along each of its slots, if it is an atlas of live tiles.
    pub fn pitch(self) -> Option<u32> {
        (self.is_3d && self.population.is_some()).then_some(self.size[0] / tiles::ACROSS)
    }

    /// The first entry of a live tile's slot, if it is an atlas. Kernels find it by `slot_of`, in `atlas.wgsl`.
    pub fn slot(self, number: u32) -> Option<[u32; 3]> {
        let (row, pitch) = (number / tiles::ACROSS, self.pitch()?);
        let (shell, along) = (row.isqrt(), row - row.isqrt().pow(2));
        let [y, z] = if along < shell { [shell, along] } else { [along - shell, shell] };
        Some([number % tiles::ACROSS, y, z].map(|slots| slots * pitch))
    }

    /// How many of its population it has room for.
    pub fn capacity(self) -> u32 {
        let [_, height, depth] = self.size;
        self.pitch().map_or(height * points::ROW, |pitch| tiles::ACROSS * (height / pitch) * (depth / pitch))
    }

    /// How many of a population all its resources have room for, if it has any among these.
    pub fn room_in<'a>(resources: impl IntoIterator<Item = &'a Self>, population: usize) -> Option<u32> {
        resources
            .into_iter()
            .filter(|resource| resource.population == Some(population))
            .map(|resource| resource.capacity())
            .min()
    }

    /// The same with room for so many of its population: rows of points, or the sides of a square of rows of slots.
    #[must_use]
    pub fn holding(self, count: u32) -> Self {
        let [height, depth] = self.pitch().map_or([count.div_ceil(points::ROW), 1], |pitch| {
            let rows = count.div_ceil(tiles::ACROSS);
            let height = rows.saturating_sub(1).isqrt() + 1;
            [height, rows.div_ceil(height)].map(|slots| slots * pitch)
        });
        Self { size: [self.size[0], height, depth], ..self }
    }

    /// The size that it has grown to if it has this many entries. `None` if it can't have just that many.
    pub fn with_entries(self, entries: u64) -> Option<Self> {
        let least = self.holding(1);
        let count =
            (entries / least.entries()).checked_mul(least.capacity().into()).and_then(|count| count.try_into().ok());
        let grown = if self.population.is_some() { self.holding(count?) } else { self };
        (entries > 0 && grown.entries() == entries).then_some(grown)
    }

    /// It as a device sees it, with one entry to a texel.
    pub fn texels(self) -> Self {
        let [width, height, depth] = self.size;
        let size = [width.div_ceil(4), height, depth];
        match self.storage {
            Storage::Strips => Self { size, format: Format::F32(4), storage: Storage::Texture, ..self },
            _ => self,
        }
    }

    /// Whether it lies in the arena.
    pub fn is_in_arena(self) -> bool {
        self.storage == Storage::Arena
    }

    /// How many entries it has.
    pub fn entries(self) -> u64 {
        self.size.iter().fold(1, |entries: u64, &side| entries.saturating_mul(side.into()))
    }

    /// Its size in memory.
    pub fn bytes(self) -> u64 {
        let texels = self.texels();
        texels.entries().saturating_mul(texels.format.texel_bytes() as u64)
    }
}

/// What an entry holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// One, two or four 32-bit floats. A buffer may also have three.
    F32(usize),
    /// One, two or four 16-bit floats, in a texture.
    F16(usize),
    /// This many 32-bit integers, in a buffer. Passes add to them atomically.
    U32(usize),
    /// Four bytes.
    Rgba8,
}

impl Format {
    /// The numbers in an entry.
    pub fn channels(self) -> usize {
        match self {
            Self::F32(channels) | Self::F16(channels) | Self::U32(channels) => channels,
            Self::Rgba8 => 4,
        }
    }

    /// The size of an entry.
    pub fn texel_bytes(self) -> usize {
        match self {
            Self::F32(channels) | Self::U32(channels) => 4 * channels,
            Self::F16(channels) => 2 * channels,
            Self::Rgba8 => 4,
        }
    }
}
