//! Reads an EXR's display window as RGBA, a block at a time.

use std::collections::BTreeSet;
use std::path::Path;

use exr::block::UncompressedBlock;
use exr::block::lines::LineRef;
use exr::block::reader::{ChunksReader, Reader};
use exr::meta::MetaData;
use exr::meta::header::Header;
use exr::prelude::{AttributeValue, SampleType, Vec2, f16};

use crate::colour::{self, ColourSpace, Converter, Primaries, Tagged};
use crate::decode::check_shape;
use crate::source::Bytes;
use crate::{Array, Error, Loaded, Reading, Recorded};

pub(crate) const MAGIC: &[u8] = &[0x76, 0x2f, 0x31, 0x01];
/// The bit of the version's second byte that marks a file with deep parts.
const DEEP: u8 = 0x08;

/// An EXR whose header has been accepted.
pub(crate) struct StoredExr<'a> {
    shape: Vec<usize>,
    recorded: Recorded,
    space: Tagged,
    path: &'a Path,
    reader: Reader<Box<dyn Bytes + 'a>>,
    choice: Choice,
}

/// The layer that is read.
struct Choice {
    part: usize,
    /// The part's channel for each of red, green, blue and alpha.
    sources: [Option<usize>; 4],
    /// Whether its part's name is what put it ahead of an earlier one.
    is_by_part_name: bool,
    /// Whether it holds luminance and chroma.
    has_chroma: bool,
}

impl<'a> StoredExr<'a> {
    /// With no `layer`, it takes the one that is most like the file's own picture.
    pub fn open(path: &'a Path, mut bytes: Box<dyn Bytes + 'a>, layer: Option<&str>) -> Result<Self, Error> {
        if bytes.fill_buf().map_err(|cause| Error::read(path, cause))?.get(5).is_some_and(|flags| flags & DEEP != 0) {
            return Err(Error::unsupported(path, "is a deep EXR", "a flattened one"));
        }
        let reader = Reader::read_from_buffered(bytes, false).map_err(|cause| undecodable(path, cause))?;
        let choice = choose(reader.meta_data(), layer).ok_or_else(|| match layer {
            Some(wanted) => {
                Error::NoLayer { path: path.into(), wanted: wanted.into(), layers: names(reader.meta_data()) }
            }
            None => Error::damaged(path, "it has no channels"),
        })?;
        let header = &reader.headers()[choice.part];
        let Vec2(width, height) = header.shared_attributes.display_window.size;
        let shape = check_shape(path, width, height)?;
        check_shape(path, header.layer_size.0, header.layer_size.1)?;
        let recorded = Recorded::parse(|key| attribute(header, key)).map_err(|detail| Error::damaged(path, detail))?;
        let space = if choice.has_chroma { Err("the chroma channels RY and BY".into()) } else { space(header) };
        Ok(Self { shape, recorded, space, path, reader, choice })
    }

    pub fn header(&self) -> crate::Header {
        crate::Header {
            shape: self.shape.clone(),
            picture_bits: Some(32),
            is_grey: false,
            is_tagged: colour::is_unusual(self.path, &self.space, 32),
            recorded: self.recorded,
            is_revised: self.choice.is_by_part_name,
        }
    }

    pub fn decode(self, reading: Reading) -> Result<Loaded, Error> {
        let Self { shape, path, reader, space, choice: Choice { part, sources, .. }, .. } = self;
        let converter = (reading == Reading::Light).then(|| Converter::new(path, &space)).transpose()?;
        let mut values = Vec::new();
        values.try_reserve_exact(shape.iter().product()).map_err(|_| Error::too_large(path, &shape))?;
        values.resize(shape.iter().product(), 0.0);
        let mut window = Window { values, sources, pixels_read: 0 };
        let pixels = reader.headers()[part].layer_size.area();
        reader
            .filter_chunks(false, |_, tile, block| block.layer == part && tile.is_largest_resolution_level())
            .and_then(|chunks| {
                chunks.decompress_sequential(false, |meta, block| window.add(&meta.headers[part], &block))
            })
            .map_err(|cause| undecodable(path, cause))?;
        if window.pixels_read < pixels {
            return Err(Error::damaged(path, "some of its pixels are missing"));
        }
        Ok(Loaded::made_finite(Array { shape, values: window.values }).converted(converter))
    }
}

/// By the Color Interop Forum's name for it, or else by its chromaticities.
fn space(header: &Header) -> Tagged {
    let primaries = match attribute(header, "colorInteropID").as_deref() {
        Some("data" | "lin_rec709_scene" | "lin_rec709_display") => Primaries::SRGB,
        Some("lin_ap0_scene") => Primaries::ACES_AP0,
        Some("lin_ap1_scene") => Primaries::ACES_AP1,
        Some("lin_p3d65_scene" | "lin_p3d65_display") => Primaries::DISPLAY_P3,
        Some("lin_rec2020_scene" | "lin_rec2020_display") => Primaries::BT_2020,
        Some("lin_adobergb_scene") => Primaries::ADOBE_RGB,
        None | Some("" | "unknown") => header.shared_attributes.chromaticities.map_or(Primaries::SRGB, |given| {
            Primaries([given.red, given.green, given.blue, given.white].map(|Vec2(x, y)| [x, y]))
        }),
        Some(other) => return Err(format!("the colorInteropID `{other}`")),
    };
    ColourSpace::linear().with_primaries(primaries, "chromaticities")
}

/// The display window, bottom row first. It is transparent outside the data window.
struct Window {
    values: Vec<f32>,
    sources: [Option<usize>; 4],
    pixels_read: usize,
}

impl Window {
    fn add(&mut self, header: &Header, block: &UncompressedBlock) -> exr::error::UnitResult {
        let (display, data) = (header.shared_attributes.display_window, header.own_attributes.layer_position);
        let Vec2(width, height) = display.size;
        let within = |at: usize, data: i32, display: i32, side: usize| {
            usize::try_from(at as i64 + i64::from(data) - i64::from(display)).ok().filter(|&at| at < side)
        };
        self.pixels_read += block.index.pixel_size.area();
        for line in block.lines(&header.channels) {
            let (channel, Vec2(left, y)) = (line.location.channel, line.location.position);
            let Some(y) = within(y, data.1, display.position.1, height) else { continue };
            if !self.sources.contains(&Some(channel)) {
                continue;
            }
            for (x, sample) in (left..).zip(samples(&line, header.channels.list[channel].sample_type)?) {
                let Some(x) = within(x, data.0, display.position.0, width) else { continue };
                let pixel = &mut self.values[4 * ((height - 1 - y) * width + x)..][..4];
                for (value, _) in pixel.iter_mut().zip(self.sources).filter(|(_, source)| *source == Some(channel)) {
                    *value = sample;
                }
                if self.sources[3].is_none() {
                    pixel[3] = 1.0;
                }
            }
        }
        Ok(())
    }
}

fn samples(line: &LineRef<'_>, kind: SampleType) -> exr::error::Result<Vec<f32>> {
    match kind {
        SampleType::F16 => line.read_samples::<f16>().map(|sample| sample.map(f16::to_f32)).collect(),
        SampleType::F32 => line.read_samples::<f32>().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|sample| sample.map(|whole| whole as f32)).collect(),
    }
}

/// The names of a file's parts and layers, as it spells them.
fn names(meta: &MetaData) -> Vec<String> {
    let mut names = BTreeSet::new();
    for header in &meta.headers {
        names.insert(part_name(header));
        let layer =
            |name: String| name.rsplit_once('.').map(|(layer, _)| layer.to_owned()).or((name == "Z").then_some(name));
        names.extend(header.channels.list.iter().filter_map(|channel| layer(channel.name.to_string())));
    }
    names.into_iter().filter(|name| !name.is_empty()).collect()
}

fn part_name(header: &Header) -> String {
    header.own_attributes.layer_name.as_ref().map(ToString::to_string).unwrap_or_default()
}

/// Of the layers that have the wanted name, or else lie in a part that has, the one that is most like a picture.
fn choose(meta: &MetaData, wanted: Option<&str>) -> Option<Choice> {
    let mut layers = Vec::<(usize, String, Vec<(usize, String)>)>::new();
    for (part, header) in meta.headers.iter().enumerate() {
        for (index, channel) in header.channels.list.iter().enumerate() {
            let name = channel.name.to_string().to_lowercase();
            let (layer, letter) = name.rsplit_once('.').unwrap_or(("", &name));
            match layers.iter_mut().find(|(known_part, known, _)| (*known_part, known.as_str()) == (part, layer)) {
                Some((.., channels)) => channels.push((index, letter.into())),
                None => layers.push((part, layer.into(), vec![(index, letter.into())])),
            }
            // The file's own depth can be asked for as a layer.
            layers.extend((name == "z").then(|| (part, name.clone(), vec![(index, name.clone())])));
        }
    }
    let rank = |(_, layer, channels): &&(usize, String, Vec<(usize, String)>)| {
        let is_picture =
            find(channels, &["r", "red"]).is_some() || layer.is_empty() && find(channels, &["y"]).is_some();
        let is_main = ["", "rgba", "beauty", "combined"].contains(&layer.rsplit('.').next().unwrap_or_default());
        (!is_picture, !is_main)
    };
    if let Some(wanted) = wanted.map(str::to_lowercase) {
        let is_layer = layers.iter().any(|(_, layer, _)| *layer == wanted);
        layers.retain(|(part, layer, _)| {
            if is_layer { *layer == wanted } else { part_name(&meta.headers[*part]).to_lowercase() == wanted }
        });
    }
    let chosen = layers.iter().min_by_key(|layer| (rank(layer), !is_main_part(&meta.headers[layer.0])))?;
    let (part, _, channels) = chosen;
    let is_by_part_name = layers.iter().min_by_key(rank) != Some(chosen);
    Some(Choice {
        part: *part,
        sources: arrange(channels),
        is_by_part_name,
        has_chroma: find(channels, &["ry"]).is_some(),
    })
}

/// A view's name may go with it, as in `rgba.left` or `rgba_left`, and a render layer's, as in `ViewLayer.Combined`.
fn is_main_part(header: &Header) -> bool {
    const NAMES: [&str; 9] = ["rgba", "rgb", "beauty", "combined", "main", "color", "colour", "c", "ci"];
    let name = part_name(header).to_lowercase();
    let view = header.own_attributes.view_name.as_ref().map(|name| name.to_string().to_lowercase());
    let views = [view.as_deref().unwrap_or("main"), "left", "right"];
    let layer =
        name.rsplit_once(['.', '_']).filter(|(_, last)| views.contains(last)).map_or(&*name, |(layer, _)| layer);
    layer.is_empty() || NAMES.contains(&layer.rsplit('.').next().unwrap_or_default())
}

/// A lone channel is grey, with or without alpha. Channels of no known names are taken in order.
fn arrange(channels: &[(usize, String)]) -> [Option<usize>; 4] {
    let alpha = find(channels, &["a", "alpha"]).filter(|_| channels.len() > 1);
    let colours = [["r", "red"], ["g", "green"], ["b", "blue"]].map(|names| find(channels, &names));
    let others: Vec<_> = channels.iter().map(|(index, _)| *index).filter(|&index| Some(index) != alpha).collect();
    let luminance = find(channels, &["y"]).filter(|_| find(channels, &["x"]).is_none());
    let [red, green, blue] = match (others.as_slice(), colours, luminance) {
        (&[grey], ..) | (_, [None, None, None], Some(grey)) => [Some(grey); 3],
        (_, [None, None, None], None) => [0, 1, 2].map(|place| others.get(place).copied()),
        _ => colours,
    };
    [red, green, blue, alpha]
}

fn find(channels: &[(usize, String)], names: &[&str]) -> Option<usize> {
    channels.iter().find(|(_, name)| names.contains(&name.as_str())).map(|(index, _)| *index)
}

fn attribute(header: &Header, key: &str) -> Option<String> {
    match header.own_attributes.other.get(key.as_bytes())? {
        AttributeValue::Text(text) => Some(text.to_string()),
        AttributeValue::F32(number) => Some(number.to_string()),
        _ => None,
    }
}

fn undecodable(path: &Path, cause: exr::error::Error) -> Error {
    use exr::error::Error::{Io, NotSupported};
    match cause {
        Io(cause) => Error::read(path, cause),
        NotSupported(what) if what.contains("subsampl") => {
            Error::unsupported(path, "has subsampled channels", "an EXR with full RGB channels")
        }
        NotSupported(what) => {
            Error::unsupported(path, format!("has a feature that is not read ({what})"), "an EXR with ZIP compression")
        }
        other => Error::damaged(path, other),
    }
}
