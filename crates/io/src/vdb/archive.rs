//! Lists a file's grids: what each holds, where it lies in the world, and where its tree is.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::affine::{Affine, Vector};
use super::canvas::{Bounds, Canvas};
use super::input::Input;
use super::tree::Tree;
use super::values::Coding;
use super::{MAGIC, UUID_LENGTH};
use crate::{Error, Source};

/// From OpenVDB 1.0 to 13.
const VERSIONS: RangeInclusive<u32> = 222..=225;
const MOST_GRIDS: u32 = 4096;
/// Comes before the number that tells grids of one name apart.
const SEPARATOR: char = '\x1e';

/// What a VDB file holds, known without unpacking its values.
#[derive(Clone, Debug)]
pub struct Vdb {
    path: PathBuf,
    grids: Vec<(String, Result<VdbGrid, Unreadable>)>,
}

/// One of a file's grids of numbers or vectors.
#[derive(Clone, Debug)]
pub struct VdbGrid {
    pub(super) name: String,
    pub(super) class: Class,
    /// From an index, which stands for its voxel's centre, to the world.
    pub(super) transform: Affine,
    pub(super) voxels: Voxels,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Class {
    #[default]
    Plain,
    /// Its values are distances.
    LevelSet,
    /// Each component of its vectors lies on the voxel's low face across that axis.
    Staggered,
}

/// A tree in the file, which several grids may share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Voxels {
    start: u64,
    pub coding: Coding,
    pub background: Vec3,
    /// Those of the active ones.
    pub bounds: Bounds,
}

/// Why one grid can't be read, though the rest of its file may be.
#[derive(Clone, Debug)]
struct Unreadable {
    found: String,
    wanted: &'static str,
}

impl Unreadable {
    fn error(&self, path: &Path) -> Error {
        Error::unsupported(path, &self.found, self.wanted)
    }
}

impl Vdb {
    /// Lists a file's grids.
    pub fn open(source: Source<'_>) -> Result<Self, Error> {
        let input = &mut Input::open(source)?;
        let has_offsets = header(input)?;
        let count = input.number()?;
        if count > MOST_GRIDS {
            return Err(Error::unsupported(input.path, format!("has {count} grids"), "at most 4096"));
        }
        let mut vdb = Self { path: input.path.into(), grids: Vec::new() };
        (0..count).try_for_each(|_| vdb.add_grid(input, has_offsets))?;
        Ok(vdb)
    }

    /// Those of all its grids. Several of one name are numbered, as `density[0]` and `density[1]`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.grids.iter().map(|(name, _)| name.as_str())
    }

    /// The first grid of that name, if there is one.
    pub fn grid(&self, name: &str) -> Result<Option<&VdbGrid>, Error> {
        let found = self.named(name).or_else(|| self.named(&format!("{name}[0]")));
        found.map(|grid| grid.as_ref().map_err(|why| why.error(&self.path))).transpose()
    }

    fn named(&self, name: &str) -> Option<&Result<VdbGrid, Unreadable>> {
        self.grids.iter().find(|(known, _)| known == name).map(|(_, grid)| grid)
    }

    fn add_grid(&mut self, input: &mut Input<'_>, has_offsets: bool) -> Result<(), Error> {
        let (name, kind, parent) = (numbered(input.name()?), input.name()?, numbered(input.name()?));
        let [_start, _leaves, end] = [input.array()?, input.array()?, input.array()?].map(u64::from_le_bytes);
        let end = Some(end).filter(|&end| has_offsets && end != 0);
        let grid = self.read_grid(input, &name, &kind, &parent, end.is_some())?;
        match (end, &grid) {
            (Some(end), _) if end < input.position() => return Err(input.damaged("a grid runs past its end")),
            (Some(end), _) => input.skip(end - input.position())?,
            // Nothing says where the next one starts.
            (None, Err(why)) => return Err(why.error(input.path)),
            (None, Ok(_)) => {}
        }
        self.grids.push((name, grid));
        Ok(())
    }

    /// Unless it `may_stop` early, this reads to the grid's end.
    fn read_grid(
        &self,
        input: &mut Input<'_>,
        name: &str,
        kind: &str,
        parent: &str,
        may_stop: bool,
    ) -> Result<Result<VdbGrid, Unreadable>, Error> {
        let unreadable = |what: &str, wanted| Ok(Err(Unreadable { found: format!("has {what} in `{name}`"), wanted }));
        let (compression, Metadata { class, is_half, bounds }) = (input.number()?, metadata(input)?);
        let Some(transform) = transform(input)? else {
            return unreadable("a transform that isn't linear, such as a frustum", "a grid that is resampled to a box");
        };
        let is_half = is_half.unwrap_or(kind.ends_with("_HalfFloat"));
        let value_type = kind.trim_start_matches("Tree_").trim_end_matches("_HalfFloat").trim_end_matches("_5_4_3");
        let Some(coding) = Coding::new(value_type, is_half, compression) else {
            return unreadable(&format!("values of the type `{value_type}`"), "a grid of numbers or vectors");
        };
        let voxels = match self.named(parent) {
            _ if parent.is_empty() => {
                Voxels::find(input, coding, bounds.filter(|bounds| may_stop && !bounds.is_empty()))?
            }
            Some(Ok(parent)) => parent.voxels,
            Some(Err(why)) => return Ok(Err(why.clone())),
            None => return Err(input.damaged("a grid shares the voxels of one that isn't there")),
        };
        Ok(Ok(VdbGrid { name: name.into(), class, transform, voxels }))
    }
}

impl VdbGrid {
    /// The numbers in each voxel: 1 or 3.
    pub fn channels(&self) -> usize {
        self.voxels.coding.channels
    }

    /// How far each component lies before its voxel's centre.
    pub(super) fn stagger(&self) -> f64 {
        if self.class == Class::Staggered && self.channels() == 3 { 0.5 } else { 0.0 }
    }

    pub(super) fn background(&self) -> Vec<f32> {
        let numbers = self.voxels.background.to_array().map(|number| if number.is_finite() { number } else { 0.0 });
        numbers[..self.channels()].into()
    }
}

impl Voxels {
    /// Stated bounds spare a long sequence from being read through.
    fn find(input: &mut Input<'_>, coding: Coding, stated: Option<Bounds>) -> Result<Self, Error> {
        let start = input.position();
        let tree = Tree::open(input, coding, None)?;
        Ok(Self { start, coding, background: tree.background, bounds: stated.map_or_else(|| tree.read(), Ok)? })
    }

    /// Paints all that isn't background.
    pub fn paint(self, input: &mut Input<'_>, canvas: Canvas<'_>) -> Result<(), Error> {
        input.skip(self.start)?;
        let active = Tree::open(input, self.coding, Some(canvas))?.read()?;
        if self.bounds.holds(active) { Ok(()) } else { Err(input.damaged("a grid has voxels outside its bounds")) }
    }
}

/// Reads up to the count of grids, and says whether each tells where it ends.
fn header(input: &mut Input<'_>) -> Result<bool, Error> {
    if input.array().ok() != Some(MAGIC.to_le_bytes()) {
        return Err(Error::unsupported(input.path, "is not an OpenVDB file", "a .vdb, and not NanoVDB or .bgeo"));
    }
    let version = input.number()?;
    if !VERSIONS.contains(&version) {
        return Err(Error::unsupported(input.path, format!("is in version {version} of VDB"), "222 to 225"));
    }
    let (_library, has_offsets, _uuid) = (input.array::<8>()?, input.flag()?, input.array::<UUID_LENGTH>()?);
    metadata(input).map(|_| has_offsets)
}

fn numbered(name: String) -> String {
    if name.contains(SEPARATOR) { name.replacen(SEPARATOR, "[", 1) + "]" } else { name }
}

#[derive(Default)]
struct Metadata {
    class: Class,
    is_half: Option<bool>,
    bounds: Option<Bounds>,
}

fn metadata(input: &mut Input<'_>) -> Result<Metadata, Error> {
    let (mut metadata, mut low, mut high) = (Metadata::default(), None, None);
    for _ in 0..input.number()? {
        match (input.name()?.as_str(), input.name()?.as_str(), input.number()?) {
            ("class", "string", length) => match input.name_of_length(length)?.as_str() {
                "level set" => metadata.class = Class::LevelSet,
                "staggered" => metadata.class = Class::Staggered,
                _ => {}
            },
            ("is_saved_as_half_float", "bool", 1) => metadata.is_half = Some(input.flag()?),
            ("file_bbox_min", "vec3i", 12) => low = Some(input.index()?),
            ("file_bbox_max", "vec3i", 12) => high = Some(input.index()?),
            (.., length) => input.skip(length.into())?,
        }
    }
    Ok(Metadata { bounds: low.zip(high).map(|(low, high)| Bounds { low, high }), ..metadata })
}

/// `None` if it isn't affine.
fn transform(input: &mut Input<'_>) -> Result<Option<Affine>, Error> {
    let scaling = |origin, input: &mut Input<'_>| {
        let scale = input.vector()?;
        // Four more vectors are derived from it.
        input.skip(4 * size_of::<Vector>() as u64).map(|()| Affine::scaling(scale, origin))
    };
    Ok(Some(match input.name()?.as_str() {
        "TranslationMap" => Affine::scaling([1.0; 3], input.vector()?),
        "ScaleMap" | "UniformScaleMap" => scaling([0.0; 3], input)?,
        "ScaleTranslateMap" | "UniformScaleTranslateMap" => scaling(input.vector()?, input)?,
        "AffineMap" | "UnitaryMap" => {
            let mut row = || input.vector().and_then(|row| input.skip(size_of::<f64>() as u64).map(|()| row));
            Affine { axes: [row()?, row()?, row()?], origin: row()? }
        }
        _ => return Ok(None),
    }))
}
