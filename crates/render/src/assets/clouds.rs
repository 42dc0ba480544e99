//! Files of points. Every count of a sequence is known beforehand, but only the frame that is shown is in memory.

use std::path::Path;
use std::sync::Arc;

use eddyline_compile::{AttributeHeader, ClipHeader, Clouds};
use eddyline_gpu::{Frame, Frames};
use eddyline_graph::Asset;
use eddyline_io::{Attribute, PointsHeader};

use super::cache::Cache;
use super::files::{frame, members, words};
use super::{changed, source};

/// The files of points on the disk, and those that are built in.
pub(crate) struct CloudFiles;

/// The files that an asset stands for, and what each holds.
struct Listing {
    files: Vec<(Asset, Arc<PointsHeader>)>,
    clip: Option<ClipHeader>,
}

impl Listing {
    fn new(asset: &Asset) -> Result<Self, String> {
        static HEADERS: Cache<Arc<PointsHeader>> = Cache::new();
        let read = |file: &Asset| eddyline_io::read_points_header(source(file)?).map(Arc::new).map_err(words);
        let (files, clip) = members(asset)?;
        let files = files.into_iter().map(|file| HEADERS.get(&file, || read(&file)).map(|header| (file, header)));
        Ok(Self { files: files.collect::<Result<_, _>>()?, clip })
    }

    /// The files that have points, or else the first. Other programs leave the attributes out of an empty one.
    fn telling(&self) -> Vec<&(Asset, Arc<PointsHeader>)> {
        let filled: Vec<_> = self.files.iter().filter(|(_, header)| header.count > 0).collect();
        if filled.is_empty() { vec![&self.files[0]] } else { filled }
    }

    fn header(&self, name: &str) -> Result<AttributeHeader, String> {
        let find = |(file, header): &(Asset, Arc<PointsHeader>)| {
            let index = header.require(name, Path::new(&file.to_string())).map_err(words)?;
            Ok::<_, String>(header.attributes[index].clone())
        };
        let files = self.telling();
        let (Attribute { name, channels, is_colour }, (first, header)) = (find(files[0])?, files[0]);
        for file in files {
            if find(file)?.channels != channels {
                return Err(format!("`{name}` has other components in {} than in {first}", file.0));
            }
        }
        let axes = header.find("position").map(|position| header.attributes[position].channels);
        let counts = self.files.iter().map(|(_, header)| header.count as u32).collect();
        let (axes, clip) = (axes.filter(|axes| (2..=3).contains(axes)), self.clip.clone());
        Ok(AttributeHeader { name, channels, is_colour, axes, counts, clip })
    }
}

impl Clouds for CloudFiles {
    fn attributes(&self, asset: &Asset) -> Result<Vec<String>, String> {
        let listing = Listing::new(asset)?;
        Ok(listing.telling()[0].1.attributes.iter().map(|attribute| attribute.name.clone()).collect())
    }

    fn header(&self, asset: &Asset, name: &str) -> Result<AttributeHeader, String> {
        Listing::new(asset)?.header(name)
    }
}

/// Gives `channels` numbers for each point, of which a colour's last may be an alpha of 1. A lone file is frame 0.
pub(super) fn frames(
    asset: &Asset,
    planned: &AttributeHeader,
    channels: usize,
    is_z_up: bool,
) -> Result<Frames, String> {
    let (listing, planned) = (Listing::new(asset)?, planned.clone());
    if listing.header(&planned.name)? != planned {
        return Err(changed(asset));
    }
    Ok(Box::new(move |number| {
        let (file, header) = &listing.files[number as usize];
        if header.count == 0 {
            return Ok(Frame { values: Vec::new(), warning: None });
        }
        let mut loaded = eddyline_io::read_attribute(source(file)?, &planned.name).map_err(words)?;
        if loaded.array.shape != [header.count, planned.channels] {
            return Err(changed(file));
        }
        let values = &mut loaded.array.values;
        if is_z_up {
            values
                .as_chunks_mut()
                .0
                .iter_mut()
                .for_each(|vector: &mut [f32; 3]| *vector = [vector[0], vector[2], -vector[1]]);
        } else if channels > planned.channels {
            *values = values.as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, 1.0]).collect();
        }
        Ok(frame(file, loaded))
    }))
}
