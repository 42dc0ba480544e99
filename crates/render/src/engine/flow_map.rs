//! The manifest of a flow map, and the shader that makes a picture flow along it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use eddyline_compile::Output;
use eddyline_flipbook::{Green, Role, Texture};
use eddyline_graph::ExportOptions;
use eddyline_io::{Coding, Draft};
use serde::Serialize;

use super::{Asset, Blanks, Game, find};
use crate::destination::File;
use crate::{Error, Report, WrittenPicture, textures};

/// Seconds in which each copy of the picture slides and jumps back.
const PERIOD: f64 = 1.5;
/// How far a copy may slide each way, in its own tiles, before it looks stretched.
const FARTHEST_SLIDE: f64 = 0.1;
const MOST_TILES: f64 = 32.0;

#[derive(Serialize)]
struct FlowMap {
    size: [u32; 2],
    world_size: [f64; 2],
    /// The speed that a full channel stands for.
    flow_scale: f32,
    green: Green,
    period: f64,
    /// How far a full channel slides a copy each way, in widths of the map.
    strength: f64,
    /// The flow's own file first, and then the render's other single pictures.
    textures: Vec<Texture>,
    #[serde(skip)]
    longest_side: usize,
}

/// The files that [`equip_flow_maps`] will add to these.
pub(crate) fn flow_map_equipment<'a>(
    options: &ExportOptions,
    files: impl Iterator<Item = &'a File>,
    outputs: &[Output],
) -> BTreeSet<PathBuf> {
    let Some(game) = Game::of(options) else { return BTreeSet::new() };
    let is_flow = |name: &String| outputs.iter().any(|one| one.name == *name && one.role == eddyline_graph::Role::Flow);
    let maps =
        files.filter(|file| file.format.is_still() && !file.pattern.is_numbered() && file.outputs.iter().any(is_flow));
    maps.map(|map| map.pattern.at(0).with_extension("json")).flat_map(|path| [game.shader_path(&path), path]).collect()
}

/// Writes a manifest and a shader beside each single picture that holds a flow, if the target is a game engine.
pub(crate) fn equip_flow_maps(options: &ExportOptions, outputs: &[Output], report: &mut Report) -> Result<(), Error> {
    let Some(game) = Game::of(options) else { return Ok(()) };
    let singles = report.pictures.iter().filter(|picture| picture.format.is_still() && !picture.pattern.is_numbered());
    let (maps, others): (Vec<_>, Vec<_>) = singles.cloned().partition(|picture| flow_of(picture).is_some());
    let mut taken = HashSet::new();
    for picture in &maps {
        let path = picture.pattern.at(0).with_extension("json");
        if !taken.insert(path.clone()) {
            report.warnings.push(format!("{} has no manifest, since {} is another's", picture.pattern, path.display()));
            continue;
        }
        let map = FlowMap::new(picture, &others, outputs, options, &path);
        game.equip(&map, &path, report)?.into_iter().try_for_each(Draft::publish)?;
        report.extras.extend([path.clone(), game.shader_path(&path)]);
    }
    Ok(())
}

/// The name, the scale and the green of the flow that a picture holds.
fn flow_of(picture: &WrittenPicture) -> Option<(&str, f32, Green)> {
    picture.layers.iter().find_map(|layer| {
        let Coding::Flow { scale, is_green_down } = layer.coding else { return None };
        Some((layer.output.as_str(), scale, if is_green_down { Green::Down } else { Green::Up }))
    })
}

impl FlowMap {
    /// A copy crosses twice the strength in a period, which is the flow's true speed unless that is too far.
    fn new(
        picture: &WrittenPicture,
        others: &[WrittenPicture],
        outputs: &[Output],
        options: &ExportOptions,
        path: &Path,
    ) -> Self {
        let pictures = || [picture].into_iter().chain(others);
        let describe =
            |one: &WrittenPicture| textures::describe(&one.pattern.at(0), one.format, &one.layers, options, path);
        let (name, flow_scale, green) = flow_of(picture).expect("it holds a flow");
        let space = outputs.iter().find(|output| output.name == name).and_then(|output| output.space);
        let [width, height, _] = space.expect("a picture has a grid").extent;
        Self {
            size: picture.size,
            world_size: [width, height],
            flow_scale,
            green,
            period: PERIOD,
            strength: (f64::from(flow_scale) / width * PERIOD / 2.0).min(FARTHEST_SLIDE),
            textures: pictures().flat_map(describe).collect(),
            longest_side: pictures().flat_map(|one| one.size).max().unwrap_or_default() as usize,
        }
    }
}

impl Asset for FlowMap {
    fn textures(&self) -> &[Texture] {
        &self.textures
    }

    fn longest_side(&self) -> usize {
        self.longest_side
    }

    fn template(game: Game) -> &'static str {
        match game {
            Game::Unity => include_str!("shaders/flow_map.shader"),
            Game::Unreal => include_str!("shaders/flow_map.hlsl"),
            Game::Godot => include_str!("shaders/flow_map.gdshader"),
        }
    }

    fn blanks(&self, game: Game) -> Blanks {
        let flow = self.textures.iter().find(|texture| texture.role == Role::Flow).expect("it holds a flow");
        let aspect = self.world_size[0] / self.world_size[1];
        let tiles = (FARTHEST_SLIDE / self.strength).floor().clamp(1.0, MOST_TILES);
        let mut blanks = Blanks::default();
        blanks.text("flow_map", &flow.file);
        blanks.code("flow_channels", &flow.channels);
        blanks.switch("coded", !flow.is_float);
        blanks.numbers("levels", &[2_f64.powi(flow.bits.into()) - 1.0]);
        blanks.numbers("flow_to_uv", &[1.0, aspect * game.green_to_v(self.green)]);
        blanks.numbers("period", &[self.period]);
        blanks.numbers("strength", &[self.strength]);
        blanks.numbers("tiles", &[tiles, tiles / aspect]);
        for (name, blank) in [("foam", "foam_channel"), ("phase", "phase_channel")] {
            let is_it = |one: &Texture| one.file == flow.file && one.channels.len() == 1 && one.output.contains(name);
            let packed = find(&self.textures, is_it);
            blanks.switch(name, packed.is_some());
            blanks.code(blank, packed.map_or("", |packed| &packed.channels));
        }
        blanks
    }
}
