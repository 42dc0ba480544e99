//! Writes fog, level sets and vectors in version 224 of the format, keeping only the voxels that hold something.

use std::collections::HashMap;
use std::path::Path;

use half::f16;

use super::{ACTIVE_VALUES_ONLY, LEVELS, MAGIC, REST_IS_BACKGROUND, REST_IS_SIGNED, UUID_LENGTH, span};
use crate::array::count;
use crate::level_set::HALF_WIDTH;
use crate::{Draft, Error, Lattice, SparseVolume, Volume, Voxel, digest};

const FILE_VERSION: u32 = 224;
/// The oldest release of OpenVDB that reads this version.
const LIBRARY_VERSION: [u32; 2] = [4, 0];
/// Voxels this faint are left out. In a grid whose peak is below 1, it is a share of that peak.
const FAINT: f32 = 1e-4;

/// Writes the volumes in their order, as half floats or as whole ones. Values that aren't finite are left out.
pub fn write_vdb(path: &Path, volumes: &[SparseVolume], is_half: bool) -> Result<(), Error> {
    for Volume { name, voxel, lattice: Lattice { size, .. }, values } in
        volumes.iter().flat_map(|volume| &volume.blocks)
    {
        if count(&[&size[..], &[voxel.channels()]].concat()) != Some(values.len()) {
            let detail = format!("the {} values of `{name}` make no grid of size {size:?}", values.len());
            return Err(Error::unencodable(path, detail));
        }
    }
    let mut file = Bytes::default();
    file.put(MAGIC.to_le_bytes());
    [FILE_VERSION, LIBRARY_VERSION[0], LIBRARY_VERSION[1]].into_iter().for_each(|version| file.number(version));
    let has_offsets = true;
    file.put([u8::from(has_offsets)]);
    let uuid_at = file.reserve(UUID_LENGTH);
    file.metadata(&[("creator", Datum::Text("eddyline"))]);
    file.number(volumes.len() as u32);
    volumes.iter().for_each(|volume| Tree::of(volume, is_half).write(&mut file));
    file.fill(uuid_at, uuid_of(&file.0).as_bytes());
    Draft::of_bytes(path, &file.0)?.publish()
}

/// Readers tell files apart by a UUID. One made from the contents keeps a render repeatable.
fn uuid_of(contents: &[u8]) -> String {
    let hex = digest(contents).to_hex();
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..32]].join("-")
}

type Index = [usize; 3];

/// A volume's active voxels, gathered into nodes.
struct Tree<'a> {
    volume: &'a SparseVolume,
    /// The blocks that reach into each node, by its side and its origin.
    blocks: HashMap<(usize, Index), Vec<Block<'a>>>,
    is_half: bool,
    faint: f32,
    /// How far from the surface a level set's voxels are active, which is also its background.
    band: Option<f32>,
}

/// A box of voxels, and the index of its first.
type Block<'a> = (Index, &'a Volume);

/// A cube with something in it.
struct Node {
    origin: Index,
    /// A bit for each child or, in a leaf, for each voxel.
    mask: Vec<u8>,
    /// A bit for each of the rest that lies within a level set.
    inside: Vec<u8>,
    /// Empty in a leaf.
    children: Vec<Node>,
}

/// What a node has in one place.
#[derive(PartialEq)]
enum Entry {
    /// A child, or an active voxel.
    Kept,
    Background,
    /// Minus the background.
    Inside,
}

impl<'a> Tree<'a> {
    fn of(volume: &'a SparseVolume, is_half: bool) -> Self {
        let finite = volume.blocks.iter().flat_map(|block| &block.values).filter(|value| value.is_finite());
        let peak = finite.fold(0.0_f32, |peak, value| peak.max(value.abs()));
        let mut blocks = HashMap::<_, Vec<_>>::new();
        for block in &volume.blocks {
            let [first, end] = volume.lattice.span_of(block.lattice);
            for side in (0..LEVELS.len()).map(|level| span(&LEVELS[level..])) {
                let counts = std::array::from_fn(|axis| end[axis].div_ceil(side) - first[axis] / side);
                for origin in cube(first.map(|at| at - at % side), counts, side) {
                    blocks.entry((side, origin)).or_default().push((first, block));
                }
            }
        }
        let band = (volume.voxel == Voxel::Distance).then_some((HALF_WIDTH as f64 * volume.lattice.voxel_size) as f32);
        Self { volume, blocks, is_half, faint: FAINT * peak.min(1.0), band }
    }

    /// A voxel's numbers, if it is in one of these blocks.
    fn voxel(blocks: &[Block<'a>], at: Index) -> Option<&'a [f32]> {
        blocks.iter().find_map(|(first, Volume { voxel, lattice, values, .. })| {
            let [x, y, z] = std::array::from_fn(|axis| at[axis].wrapping_sub(first[axis]));
            let [nx, ny, nz] = lattice.size;
            (x < nx && y < ny && z < nz)
                .then(|| &values[((z * ny + y) * nx + x) * voxel.channels()..][..voxel.channels()])
        })
    }

    fn entry(&self, numbers: &[f32]) -> Entry {
        let is_finite = numbers.iter().all(|number| number.is_finite());
        match self.band {
            Some(band) if numbers[0].abs() < band => Entry::Kept,
            Some(_) if numbers[0] < 0.0 => Entry::Inside,
            None if is_finite && numbers.iter().any(|number| number.abs() > self.faint) => Entry::Kept,
            _ => Entry::Background,
        }
    }

    fn upper_nodes(&self) -> Vec<Node> {
        let side = span(&LEVELS);
        let origins = cube([0; 3], self.volume.lattice.size.map(|voxels| voxels.div_ceil(side)), side);
        origins.filter_map(|origin| self.node(origin, &LEVELS)).collect()
    }

    fn node(&self, origin: Index, levels: &[u32]) -> Option<Node> {
        let (side, below, blocks) = (1 << levels[0], &levels[1..], self.blocks.get(&(span(levels), origin))?);
        let none = vec![0; side * side * side / 8];
        let mut node = Node { origin, mask: none.clone(), inside: none, children: Vec::new() };
        for (bit, at) in cube(origin, [side; 3], span(below)).enumerate() {
            let entry = match below {
                [] => Self::voxel(blocks, at).map_or(Entry::Background, |numbers| self.entry(numbers)),
                _ => self.node(at, below).map_or(Entry::Background, |child| node.adopt(child)),
            };
            node.mask[bit / 8] |= u8::from(entry == Entry::Kept) << (bit % 8);
            node.inside[bit / 8] |= u8::from(entry == Entry::Inside) << (bit % 8);
        }
        node.mask.iter().chain(&node.inside).any(|&bits| bits != 0).then_some(node)
    }

    fn write(&self, file: &mut Bytes) {
        let SparseVolume { name, voxel, .. } = self.volume;
        let upper_nodes = self.upper_nodes();
        let lower_nodes = upper_nodes.iter().flat_map(|node| &node.children);
        let leaves: Vec<_> = lower_nodes.flat_map(|node| &node.children).collect();

        let number = if voxel.channels() == 1 { "float" } else { "vec3s" };
        let instance_of = "";
        file.text(name);
        file.text(&format!("Tree_{number}_5_4_3{}", if self.is_half { "_HalfFloat" } else { "" }));
        file.text(instance_of);
        let [start, values_start, end] = [(); 3].map(|()| file.reserve(size_of::<u64>()));

        file.point_here(start);
        file.number(ACTIVE_VALUES_ONLY);
        self.write_metadata(&leaves, file);
        self.write_transform(file);
        self.write_root(&upper_nodes, file);
        file.point_here(values_start);
        leaves.iter().for_each(|leaf| self.write_values(leaf, file));
        file.point_here(end);
    }

    fn write_metadata(&self, leaves: &[&Node], file: &mut Bytes) {
        let (mut low, mut high, mut voxels) = ([i32::MAX; 3], [i32::MIN; 3], 0);
        for at in leaves.iter().flat_map(|leaf| leaf.active_voxels()) {
            low = std::array::from_fn(|axis| low[axis].min(at[axis] as i32));
            high = std::array::from_fn(|axis| high[axis].max(at[axis] as i32));
            voxels += 1;
        }
        let (class, vector_type) = match self.volume.voxel {
            Voxel::Scalar => ("fog volume", "invariant"),
            Voxel::Distance => ("level set", "invariant"),
            Voxel::Vector => ("unknown", "contravariant relative"),
            Voxel::Triple => ("unknown", "invariant"),
        };
        file.metadata(&[
            ("class", Datum::Text(class)),
            ("file_bbox_max", Datum::Index(high)),
            ("file_bbox_min", Datum::Index(low)),
            ("file_compression", Datum::Text("active values")),
            ("file_voxel_count", Datum::Count(voxels)),
            ("is_local_space", Datum::Flag(false)),
            ("is_saved_as_half_float", Datum::Flag(self.is_half)),
            ("name", Datum::Text(&self.volume.name)),
            ("vector_type", Datum::Text(vector_type)),
        ]);
    }

    /// An index stands for its voxel's centre. The map is stored with all that OpenVDB derives from it.
    fn write_transform(&self, file: &mut Bytes) {
        let Lattice { corner, voxel_size: h, .. } = self.volume.lattice;
        file.text("UniformScaleTranslateMap");
        let translation = corner.map(|low| low + h / 2.0);
        let scales = [h, h, 1.0 / h, 1.0 / (h * h), 0.5 / h].map(|scale| [scale; 3]);
        translation.iter().chain(scales.as_flattened()).for_each(|number| file.put(number.to_le_bytes()));
    }

    fn write_root(&self, upper_nodes: &[Node], file: &mut Bytes) {
        let (buffers, background, tiles) = (1, self.band.unwrap_or_default(), 0);
        file.number(buffers);
        // The background is in whole floats, even where the voxels are halves.
        (0..self.volume.voxel.channels()).for_each(|_| file.put(background.to_le_bytes()));
        file.number(tiles);
        file.number(upper_nodes.len() as u32);
        for node in upper_nodes {
            node.origin.into_iter().for_each(|at| file.number(at as u32));
            node.write_topology(&LEVELS, file);
        }
    }

    fn write_values(&self, leaf: &Node, file: &mut Bytes) {
        file.put(&leaf.mask);
        leaf.write_rest(file);
        let blocks = &self.blocks[&(span(&LEVELS[2..]), leaf.origin)];
        for &number in leaf.active_voxels().filter_map(|at| Self::voxel(blocks, at)).flatten() {
            if self.is_half {
                file.put(f16::from_f32(number).clamp(f16::MIN, f16::MAX).to_le_bytes());
            } else {
                file.put(number.to_le_bytes());
            }
        }
    }
}

impl Node {
    fn active_voxels(&self) -> impl Iterator<Item = Index> {
        let voxels = cube(self.origin, [1 << LEVELS[2]; 3], 1).enumerate();
        voxels.filter(|(bit, _)| self.mask[bit / 8] >> (bit % 8) & 1 == 1).map(|(_, at)| at)
    }

    /// Keeps a child, unless one tile can stand for it.
    fn adopt(&mut self, child: Self) -> Entry {
        if child.inside.iter().all(|&bits| bits == u8::MAX) {
            return Entry::Inside;
        }
        self.children.push(child);
        Entry::Kept
    }

    fn write_topology(&self, levels: &[u32], file: &mut Bytes) {
        file.put(&self.mask);
        if levels.len() > 1 {
            // A second mask, of the tiles that are active. There are none.
            file.reserve(self.mask.len());
            self.write_rest(file);
            self.children.iter().for_each(|child| child.write_topology(&levels[1..], file));
        }
    }

    /// Says what the entries that aren't kept hold.
    fn write_rest(&self, file: &mut Bytes) {
        if self.inside.iter().all(|&bits| bits == 0) {
            return file.put([REST_IS_BACKGROUND]);
        }
        file.put([REST_IS_SIGNED]);
        file.put(Vec::from_iter(self.inside.iter().map(|bits| !bits)));
    }
}

/// Places that are `step` apart, in the file's order.
fn cube([x, y, z]: Index, [nx, ny, nz]: Index, step: usize) -> impl Iterator<Item = Index> {
    let along = move |start, count| (0..count).map(move |index| start + index * step);
    along(x, nx).flat_map(move |x| along(y, ny).flat_map(move |y| along(z, nz).map(move |z| [x, y, z])))
}

/// One value of metadata.
enum Datum<'a> {
    Text(&'a str),
    Flag(bool),
    Count(i64),
    Index([i32; 3]),
}

/// A file in the making. Its numbers are little-endian.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn put(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.extend_from_slice(bytes.as_ref());
    }

    fn number(&mut self, number: u32) {
        self.put(number.to_le_bytes());
    }

    fn sized(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        self.put(bytes);
    }

    fn text(&mut self, text: &str) {
        self.sized(text.as_bytes());
    }

    fn metadata(&mut self, entries: &[(&str, Datum)]) {
        self.number(entries.len() as u32);
        for (name, datum) in entries {
            let (kind, bytes) = match *datum {
                Datum::Text(text) => ("string", text.into()),
                Datum::Flag(flag) => ("bool", vec![flag.into()]),
                Datum::Count(count) => ("int64", count.to_le_bytes().into()),
                Datum::Index(index) => ("vec3i", index.map(i32::to_le_bytes).concat()),
            };
            self.text(name);
            self.text(kind);
            self.sized(&bytes);
        }
    }

    /// Adds zeros, and says where they start.
    fn reserve(&mut self, length: usize) -> usize {
        let at = self.0.len();
        self.0.resize(at + length, 0);
        at
    }

    fn fill(&mut self, at: usize, bytes: &[u8]) {
        self.0[at..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Fills a reserved offset with that of the next byte.
    fn point_here(&mut self, offset_at: usize) {
        self.fill(offset_at, &(self.0.len() as u64).to_le_bytes());
    }
}
