//! Writes layers as one part with prefixed channels, which is what compositors read fastest.

use std::collections::HashMap;
use std::io::{Seek, Write};

use exr::meta::attribute::Chromaticities;
use exr::prelude::{
    AnyChannel, AnyChannels, AttributeValue, Encoding, FlatSamples, Image, LayerAttributes, Text, Vec2, WritableImage,
    f16,
};

use crate::{Coding, Depth, Gamut, Layer, Recorded};

/// Which layer a channel of the file comes from, and which of that layer's channels.
type Source = (usize, usize);

/// A file's channels, which are gathered a strip at a time from the top.
pub(crate) struct Planes {
    size: (usize, usize),
    recorded: Recorded,
    /// That of its colours, if it has any.
    gamut: Option<Gamut>,
    channels: Vec<(Source, AnyChannel<FlatSamples>)>,
}

impl Planes {
    /// The first layer is the file's own picture. Each of the rest goes under its name, but for the first depth, which
    /// is the file's own `Z`.
    pub fn new(layers: &[Layer], height: u32) -> Self {
        let size = (layers[0].stored.width as usize, height as usize);
        let (mut named, own_z) = (own_picture(layers), layers.iter().position(|layer| layer.coding == Coding::Z));
        for (index, layer) in layers.iter().enumerate().skip(1) {
            let prefix = if Some(index) == own_z { String::new() } else { format!("{}.", layer.name) };
            let letters = letters(layer.coding, layer.stored.channels).iter().enumerate();
            named.extend(letters.map(|(channel, letter)| (format!("{prefix}{letter}"), (index, channel))));
        }
        let channel = |(name, source): (String, Source)| {
            let samples = match layers[source.0].depth {
                Depth::Half => FlatSamples::F16(Vec::with_capacity(size.0 * size.1)),
                _ => FlatSamples::F32(Vec::with_capacity(size.0 * size.1)),
            };
            (source, AnyChannel::new(text(&name), samples))
        };
        let channels = named.into_iter().map(channel).collect();
        Self { size, recorded: Recorded::of(layers), gamut: Layer::gamut(layers), channels }
    }

    /// A channel that its layer doesn't have is zero.
    pub fn add(&mut self, strip: &[Layer]) {
        for ((layer, index), channel) in &mut self.channels {
            let values = strip[*layer].stored.downwards().map(|pixel| pixel.get(*index).copied().unwrap_or_default());
            match &mut channel.sample_data {
                FlatSamples::F16(halves) => halves.extend(values.map(f16::from_f32)),
                FlatSamples::F32(floats) => floats.extend(values),
                FlatSamples::U32(_) => unreachable!("a layer holds floats"),
            }
        }
    }

    pub fn write(self, file: impl Write + Seek) -> exr::error::UnitResult {
        let attributes = LayerAttributes { other: in_order(self.recorded), ..Default::default() };
        let channels = AnyChannels::sort(self.channels.into_iter().map(|(_, channel)| channel).collect());
        let part = exr::prelude::Layer::new(self.size, attributes, Encoding::SMALL_LOSSLESS, channels);
        let mut image = Image::from_layer(part);
        image.attributes.chromaticities = self.gamut.map(chromaticities);
        let space = text(self.gamut.map_or("data", Gamut::interop_id));
        image.attributes.other.insert(text("colorInteropID"), AttributeValue::Text(space));
        image.write().non_parallel().to_unbuffered(file)
    }
}

/// `exr` writes attributes in a hash map's random order, and a frame's bytes must be the same in every render.
/// There are three at most, so one map in six will do.
fn in_order(recorded: Recorded) -> HashMap<Text, AttributeValue> {
    loop {
        let entries = recorded.entries().map(|(key, value)| (text(key), AttributeValue::Text(text(&value))));
        let map: HashMap<_, _> = entries.collect();
        if map.keys().map(Text::as_slice).is_sorted() {
            return map;
        }
    }
}

fn chromaticities(gamut: Gamut) -> Chromaticities {
    let [red, green, blue, white] = gamut.primaries().0.map(|[x, y]| Vec2(x, y));
    Chromaticities { red, green, blue, white }
}

/// Engines read nothing else, so a flow's spare channels take the lone numbers that follow it.
fn own_picture(layers: &[Layer]) -> Vec<(String, Source)> {
    let mut sources: Vec<_> = (0..layers[0].stored.channels).map(|channel| (0, channel)).collect();
    if matches!(layers[0].coding, Coding::Flow { .. }) {
        sources
            .extend((1..layers.len()).take_while(|&layer| layers[layer].stored.channels == 1).map(|layer| (layer, 0)));
    }
    let letters = letters(layers[0].coding, sources.len()).iter().map(ToString::to_string);
    letters.zip(sources.into_iter().chain([(0, 2)])).collect()
}

/// Two channels get a blue, since few programs read them rightly without.
fn letters(coding: Coding, channels: usize) -> &'static [&'static str] {
    match channels {
        1 if coding == Coding::Z => &["Z"],
        1 => &["Y"],
        2 | 3 => &["R", "G", "B"],
        _ => &["R", "G", "B", "A"],
    }
}

/// OpenEXR takes its text as UTF-8.
fn text(text: &str) -> Text {
    Text::from_slice_unchecked(text.as_bytes())
}
