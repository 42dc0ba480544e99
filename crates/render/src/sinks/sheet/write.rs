//! Encodes the sheets, replays what was encoded, and publishes the files together with their manifest.

use std::path::Path;

use eddyline_flipbook::{
    self as flipbook, Clipped, Flipbook, Image, Manifest, Recording, ReplayError, Sheet, Texture, Vectors,
};
use eddyline_graph::Role;
use eddyline_io::{Alpha, Clipping, Coding, Depth, Draft, Format, Layer, Raster, Speeds};

use super::cast::{Cast, Part};
use super::{Sheets, refusal};
use crate::destination::File;
use crate::engine::{Game, manifest_draft};
use crate::{Error, Report, Stored, encoder, textures};

/// The rows that are handed to a file's encoder at once.
const STRIP: usize = 16;

pub(super) struct Writing<'a> {
    pub sheets: &'a Sheets,
    pub cast: &'a Cast,
    pub recording: Recording,
    pub vectors: Option<Vectors>,
}

/// One output's sheet, and how its file holds it.
struct Encoded {
    stored: Stored,
    texture: Texture,
    sheet: Sheet,
}

impl Writing<'_> {
    pub fn publish(self, report: &mut Report) -> Result<(), Error> {
        let (mut drafts, mut textures, mut clipped) = (Vec::new(), Vec::new(), Vec::new());
        // Only the two that are replayed outlive their file.
        let (mut guide, mut motion) = (None, None);
        for (file, parts) in self.sheets.files.iter().zip(&self.cast.parts) {
            let encoded = self.encode(file, parts, &mut clipped).map_err(refusal)?;
            drafts.push(self.draft(&file.pattern.at(0), file.format, &encoded)?);
            for (part, one) in parts.iter().zip(encoded) {
                textures.push(one.texture.clone());
                match part {
                    Part::Layer(0) => guide = guide.or(Some(one)),
                    Part::Vectors => motion = motion.or(Some(one)),
                    Part::Layer(_) => {}
                }
            }
        }
        let replay = guide.map(|guide| self.replay(guide, motion)).transpose().map_err(refusal)?.flatten();
        let checks = self.recording.checks(replay, clipped, self.vectors.as_ref()).map_err(refusal)?;
        let manifest = Manifest { checks, ..self.manifest(textures) };

        let path = self.sheets.manifest_path();
        match Game::of(&self.sheets.options) {
            Some(game) => drafts.extend(game.equip_sheets(&manifest, &path, report)?),
            None => drafts.push(manifest_draft(&path, &manifest)?),
        }
        drafts.into_iter().try_for_each(Draft::publish)?;
        report.notes.push(summary(&self.sheets.files[0], &manifest));
        report.sheets.push(path);
        Ok(())
    }

    fn green(&self) -> flipbook::Green {
        textures::green(self.sheets.options.flow_green())
    }

    fn manifest(&self, textures: Vec<Texture>) -> Manifest {
        self.recording.manifest(textures, self.vectors.as_ref(), self.green())
    }

    fn size(&self) -> [usize; 2] {
        [self.recording.layout().width, self.recording.layout().height]
    }

    /// The sheets of one file.
    fn encode(&self, file: &File, parts: &[Part], clipped: &mut Vec<Clipped>) -> Result<Vec<Encoded>, flipbook::Error> {
        let stored = file.outputs.iter().zip(parts).map(|(name, &part)| self.storage(name, part, file.format));
        let stored = stored.collect::<Result<Vec<_>, _>>()?;
        let (path, manifest) = (file.pattern.at(0), self.sheets.manifest_path());
        let textures = textures::describe(&path, file.format, &stored, &self.sheets.options, &manifest);
        let encode = |((stored, texture), &part): ((Stored, Texture), &Part)| {
            let mut sheet = Sheet::blank(self.size(), stored.channels, &texture);
            if let Part::Layer(layer) = part {
                self.fill(layer, &stored, &mut sheet, clipped)?;
            } else {
                let vectors = self.vectors.as_ref().expect("they were fitted");
                self.recording.fill_motion(vectors, self.green(), &mut sheet)?;
            }
            Ok(Encoded { stored, texture, sheet })
        };
        stored.into_iter().zip(textures).zip(parts).map(encode).collect()
    }

    /// Even in floats the vectors are biased, so that one shader plays any format.
    fn storage(&self, name: &str, part: Part, format: Format) -> Result<Stored, flipbook::Error> {
        let (options, role, mut speeds) = (&self.sheets.options, self.cast.role(part), Speeds::default());
        let coding = if let Part::Layer(layer) = part {
            if encoder::is_measured(format, role, options) {
                self.recording.strips(layer, &mut |_, strip| speeds.add(&self.plain(layer, &strip)))?;
            }
            encoder::coding(format, role, options, self.size()[0] as u32, &speeds)
        } else {
            Coding::Linear
        };
        let (channels, depth) = (self.cast.channels(part), encoder::depth(format, role, options));
        Ok(Stored { output: name.into(), role, channels, coding, depth })
    }

    fn fill(
        &self,
        layer: usize,
        stored: &Stored,
        sheet: &mut Sheet,
        clipped: &mut Vec<Clipped>,
    ) -> Result<(), flipbook::Error> {
        let &Stored { ref output, role, coding, depth, .. } = stored;
        let (limits, mut clipping) = (if role == Role::Colour { Coding::Linear } else { coding }, Clipping::default());
        self.recording.strips(layer, &mut |corner, strip| {
            let plain = self.plain(layer, &strip);
            clipping.add(&plain, limits, depth);
            sheet.paste(corner, &image(&Layer::encode(output, &plain, coding, depth).stored));
        })?;
        if depth != Depth::Float && clipped.iter().all(|known| known.output != *output) {
            clipped.push(Clipped { output: output.clone(), share: clipping.share() });
        }
        if matches!(coding, Coding::Colour(Alpha::Straight, _)) {
            self.recording.layout().bleed(sheet);
        }
        Ok(())
    }

    /// Part of a layer's sheet, with the channels of its output.
    fn plain(&self, layer: usize, part: &Image) -> Raster {
        let channels = self.cast.layer(layer).channels;
        Raster { width: part.width as u32, height: part.height as u32, channels, values: part.to_channels(channels) }
    }

    fn draft(&self, path: &Path, format: Format, sheets: &[Encoded]) -> Result<Draft, eddyline_io::Error> {
        let [width, height] = self.size();
        let strip = |bottom: usize| {
            let rows = bottom..height.min(bottom + STRIP);
            let layer =
                |&Encoded { stored: Stored { ref output, channels, coding, depth, .. }, ref sheet, .. }: &Encoded| {
                    let values = sheet.rows(rows.clone());
                    let stored = Raster { width: width as u32, height: rows.len() as u32, channels, values };
                    Layer { name: output.clone(), coding, depth, stored }
                };
            sheets.iter().map(layer).collect::<Vec<_>>()
        };
        Draft::of_strips(path, format, height as u32, (0..height).step_by(STRIP).rev().map(strip))
    }

    fn replay(&self, guide: Encoded, motion: Option<Encoded>) -> Result<Option<ReplayError>, flipbook::Error> {
        let Stored { coding, depth, .. } = guide.stored;
        let store = |picture: &Image| image(&Layer::encode("", &self.plain(0, picture), coding, depth).stored);
        let (textures, sheets) = [guide].into_iter().chain(motion).map(|one| (one.texture, one.sheet)).unzip();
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

fn image(Raster { width, height, channels, values }: &Raster) -> Image {
    Image::from_channels(*width as usize, *height as usize, *channels, values)
}
