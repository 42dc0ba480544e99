//! Pictures and arrays: stills, numbered sequences of them, and videos.

use std::fmt::Display;
use std::path::PathBuf;

use eddyline_compile::{ClipHeader, FileHeader};
use eddyline_gpu::{Frame, Frames};
use eddyline_graph::Asset;
use eddyline_io::{Footage, Header, Loaded, Reading, Sequence, Source, Timing};

use super::{changed, source, videos};

enum Kind {
    Still,
    Sequence(Sequence),
    Video(Box<Footage>),
}

fn kind(asset: &Asset) -> Result<Kind, eddyline_io::Error> {
    let Asset::File(path) = asset else { return Ok(Kind::Still) };
    Ok(match Sequence::find(path)? {
        Some(files) => Kind::Sequence(files),
        None if Footage::holds(path)? => Kind::Video(videos::probe(asset, path)?),
        None => Kind::Still,
    })
}

/// An asset as a video, if it is one.
pub(crate) fn video(asset: &Asset) -> Result<Option<Box<Footage>>, eddyline_io::Error> {
    Ok(if let Kind::Video(video) = kind(asset)? { Some(video) } else { None })
}

/// The files on disk that an asset stands for.
pub(crate) fn paths(asset: &Asset) -> Vec<PathBuf> {
    let Asset::File(path) = asset else { return Vec::new() };
    match Sequence::files(path) {
        Ok(Some(files)) => files.into_values().collect(),
        _ => vec![path.clone()],
    }
}

pub(crate) fn header(asset: &Asset, layer: Option<&str>) -> Result<FileHeader, String> {
    let (header, clip) = match kind(asset).map_err(words)? {
        Kind::Still => (eddyline_io::read_header(source(asset)?.layer(layer)), None),
        Kind::Sequence(files) => {
            (eddyline_io::read_header(Source::File(&files.paths[0]).layer(layer)), Some(sequence_header(&files)))
        }
        Kind::Video(_) if layer.is_some() => return Err(format!("{asset} is a video, but only an EXR has layers")),
        Kind::Video(video) => {
            let Timing { frames, rate, starts } = video.timing.clone();
            (Ok(video.header()), Some(ClipHeader { frames, rate: Some(rate), starts, first_number: 0 }))
        }
    };
    Ok(FileHeader { clip, layer: layer.map(Into::into), ..for_compiler(header.map_err(words)?) })
}

/// The files of a sequence and its timing, or else the one file.
pub(super) fn members(asset: &Asset) -> Result<(Vec<Asset>, Option<ClipHeader>), String> {
    let sequence = if let Asset::File(path) = asset { Sequence::find(path).map_err(words)? } else { None };
    let clip = sequence.as_ref().map(sequence_header);
    Ok((sequence.map_or(vec![asset.clone()], |files| files.paths.into_iter().map(Asset::File).collect()), clip))
}

fn sequence_header(&Sequence { first, step, ref paths }: &Sequence) -> ClipHeader {
    let frames = paths.len() as u64;
    let starts = (step > 1).then(|| (0..=frames).map(|frame| frame as f64 * step as f64).collect());
    ClipHeader { frames, rate: None, starts, first_number: first }
}

fn for_compiler(header: Header) -> FileHeader {
    let Header { shape, picture_bits, is_grey, is_tagged, recorded, is_revised } = header;
    let green = if recorded.is_green_down == Some(true) { -1.0 } else { 1.0 };
    let flow = recorded.flow_scale.map(|scale| [1.0, green].map(|sign| sign * f64::from(scale)));
    FileHeader { shape, picture_bits, is_grey, is_tagged, flow, clip: None, layer: None, is_revised }
}

/// A picture in the usual colour space is left for its node to decode, on the GPU.
fn reading(planned: &FileHeader, is_colour: bool) -> Reading {
    if is_colour && planned.is_tagged == Ok(true) { Reading::Light } else { Reading::Numbers }
}

pub(super) fn still(asset: &Asset, planned: &FileHeader, is_colour: bool) -> Result<Frame, String> {
    let file = source(asset)?;
    let loaded =
        eddyline_io::read_as(file.layer(planned.layer.as_deref()), reading(planned, is_colour)).map_err(words)?;
    if loaded.array.shape != planned.shape { Err(changed(asset)) } else { Ok(frame(asset, loaded)) }
}

pub(super) fn frames(asset: &Asset, planned: &FileHeader, is_colour: bool) -> Result<Frames, String> {
    let (planned, reading) = (planned.clone(), reading(planned, is_colour));
    let count = planned.clip.as_ref().map(|clip| clip.frames);
    Ok(match kind(asset).map_err(words)? {
        Kind::Sequence(Sequence { paths, .. }) if Some(paths.len() as u64) >= count => Box::new(move |number| {
            let path = &paths[number as usize];
            let own = eddyline_io::read_header(Source::File(path).layer(planned.layer.as_deref()));
            let own = for_compiler(own.map_err(words)?);
            // Light is the same whatever it was stored as.
            let is_coded_alike = reading == Reading::Light
                || own.picture_bits == planned.picture_bits && !(is_colour && own.is_tagged?);
            if (&own.shape, own.flow) != (&planned.shape, planned.flow) || !is_coded_alike {
                let (path, first) = (path.display(), paths[0].display());
                return Err(format!(
                    "{path} has another size, depth, colour space or scale than {first}, which starts its sequence"
                ));
            }
            still(&Asset::File(path.clone()), &planned, is_colour)
        }),
        Kind::Video(video) if video.header().shape == planned.shape => {
            let frames = video.timing.frames;
            let mut warning = (video.damage.as_ref())
                .map(|words| format!("{asset} is damaged or cut short, and {frames} frames were found ({words})"));
            let mut player = video.player(reading).map_err(words)?;
            Box::new(move |number| Ok(Frame { values: player.frame(number).map_err(words)?, warning: warning.take() }))
        }
        _ => return Err(changed(asset)),
    })
}

pub(super) fn frame(asset: &Asset, Loaded { array, replaced, filled }: Loaded) -> Frame {
    let mended = [
        (replaced, "values that are NaN or infinite were read as 0"),
        (filled, "pixels that are marked as no-data were filled in from their neighbours"),
    ];
    let mended = mended.iter().filter(|(count, _)| *count > 0);
    let warnings = mended.map(|(count, what)| format!("{asset}: {what} ({count} of them)"));
    Frame { values: array.values, warning: warnings.reduce(|first, second| format!("{first}; {second}")) }
}

pub(super) fn words(error: impl Display) -> String {
    error.to_string()
}
