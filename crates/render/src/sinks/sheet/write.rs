//! Encodes the sheets, replays what was encoded, and publishes the files together with their manifest.

use eddyline_flipbook::{
    self as flipbook, Clipped, Flipbook, Image, Manifest, Recording, ReplayError, Texture, Vectors,
};
use eddyline_graph::Role;
use eddyline_io::{Alpha, Coding, Draft, Layer, Raster};

use super::cast::{Cast, Part};
use super::{Sheets, refusal};
use crate::destination::File;
use crate::engine::{Game, manifest_draft};
use crate::textures::{self, is_float};
use crate::{Error, Report, encoder};

pub(super) struct Writing<'a> {
    pub sheets: &'a Sheets,
    pub cast: &'a Cast,
    pub recording: Recording,
    pub vectors: Option<Vectors>,
}

/// A sheet as its file holds it.
struct Stored {
    texture: Texture,
    layer: Layer,
}

impl Writing<'_> {
    pub fn publish(self, report: &mut Report) -> Result<(), Error> {
        let (mut drafts, mut textures, mut clipped) = (Vec::new(), Vec::new(), Vec::new());
        // Only the two that are replayed outlive their file.
        let (mut guide, mut motion) = (None, None);
        for (file, parts) in self.sheets.files.iter().zip(&self.cast.parts) {
            let layers =
                file.outputs.iter().zip(parts).map(|(name, &part)| self.encode(name, part, file, &mut clipped));
            let layers = layers.collect::<Result<Vec<_>, _>>()?;
            drafts.push(Draft::of_layers(&file.pattern.at(0), file.format, &layers)?);
            let described = self.textures(file, parts, &layers);
            textures.extend(described.iter().cloned());
            for ((part, texture), layer) in parts.iter().zip(described).zip(layers) {
                match part {
                    Part::Layer(0) => guide = guide.or(Some(Stored { texture, layer })),
                    Part::Vectors => motion = motion.or(Some(Stored { texture, layer })),
                    Part::Layer(_) => {}
                }
            }
        }
        let replay = guide.map(|guide| self.replay(guide, motion)).transpose().map_err(refusal)?.flatten();
        let checks = self.recording.checks(replay, clipped, self.vectors.as_ref()).map_err(refusal)?;
        let manifest = Manifest { checks, ..self.manifest(textures) };

        let path = self.sheets.manifest_path();
        match Game::of(&self.sheets.options) {
            Some(game) => drafts.extend(game.equip(&manifest, &path, report)?),
            None => drafts.push(manifest_draft(&path, &manifest)?),
        }
        drafts.into_iter().try_for_each(Draft::publish)?;
        report.notes.push(summary(&self.sheets.files[0], &manifest));
        report.sheets.push(path);
        Ok(())
    }

    fn role(&self, part: Part) -> Role {
        if let Part::Layer(layer) = part { self.cast.layer(layer).role } else { Role::Motion }
    }

    fn green(&self) -> flipbook::Green {
        textures::green(self.sheets.options.flow_green())
    }

    fn manifest(&self, textures: Vec<Texture>) -> Manifest {
        self.recording.manifest(textures, self.vectors.as_ref(), self.green())
    }

    fn encode(&self, name: &str, part: Part, file: &File, clipped: &mut Vec<Clipped>) -> Result<Layer, Error> {
        let (options, role) = (&self.sheets.options, self.role(part));
        let depth = encoder::depth(file.format, role, options);
        let Part::Layer(index) = part else {
            // Even in floats the vectors are biased, so that one shader plays any format.
            let sheet = self.recording.motion_sheet(self.vectors.as_ref().expect("they were fitted"), self.green());
            return Ok(Layer::encode(name, &raster(&sheet, 2), Coding::Linear, depth));
        };
        let plain = raster(&self.recording.sheet(index).map_err(refusal)?, self.cast.layer(index).channels);
        let coding = encoder::coding(file.format, role, options, plain.width, &eddyline_io::Speeds::of(&plain));
        if !is_float(depth) && clipped.iter().all(|known| known.output != name) {
            let limits = if role == Role::Colour { Coding::Linear } else { coding };
            let mut clipping = eddyline_io::Clipping::default();
            clipping.add(&plain, limits, depth);
            clipped.push(Clipped { output: name.into(), share: clipping.share() });
        }
        let mut layer = Layer::encode(name, &plain, coding, depth);
        drop(plain);
        if coding == Coding::Colour(Alpha::Straight) {
            let mut sheet = image(&layer.stored);
            self.recording.layout().bleed(&mut sheet);
            layer = Layer { coding, ..Layer::encode(name, &raster(&sheet, 4), Coding::Linear, depth) };
        }
        Ok(layer)
    }

    fn textures(&self, file: &File, parts: &[Part], layers: &[Layer]) -> Vec<Texture> {
        let stored: Vec<_> =
            layers.iter().zip(parts).map(|(layer, &part)| crate::Stored::of(layer, self.role(part))).collect();
        textures::describe(
            &file.pattern.at(0),
            file.format,
            &stored,
            &self.sheets.options,
            &self.sheets.manifest_path(),
        )
    }

    fn replay(&self, guide: Stored, motion: Option<Stored>) -> Result<Option<ReplayError>, flipbook::Error> {
        let (coding, depth, channels) = (guide.layer.coding, guide.layer.depth, self.cast.guide().channels);
        let store = |picture: &Image| image(&Layer::encode("", &raster(picture, channels), coding, depth).stored);
        let played = [guide].into_iter().chain(motion);
        let (textures, sheets) = played.map(|Stored { texture, layer }| (texture, image(&layer.stored))).unzip();
        self.recording.replay_error(&Flipbook::new(self.manifest(textures), sheets)?, &store)
    }
}

fn summary(first: &File, manifest: &Manifest) -> String {
    let Manifest { columns, rows, size: [width, height], frames, duration, checks, .. } = manifest;
    let (name, count) = (&first.pattern, frames.len());
    format!(
        "{name}: {width}x{height}, with {count} of {columns}x{rows} cells filled, plays for {duration:.2} s\n{checks}"
    )
}

fn raster(image: &Image, channels: usize) -> Raster {
    Raster { width: image.width as u32, height: image.height as u32, channels, values: image.to_channels(channels) }
}

fn image(Raster { width, height, channels, values }: &Raster) -> Image {
    Image::from_channels(*width as usize, *height as usize, *channels, values)
}
