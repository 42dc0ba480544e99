//! Takes one small picture of a render as it goes by, whatever its files are.

use std::sync::mpsc::Sender;

use eddyline_compile::{Output, Plan};
use eddyline_graph::{ExportOptions, FlowScale, Role};
use eddyline_io::{Alpha, Coding, Depth, Format, Gamut, Layer, Picture, Raster, Speeds};

use crate::frames::Contents;
use crate::schedule::Schedule;
use crate::sinks::{Frame, Open};
use crate::writer::{Opened, Outlet};
use crate::{Error, encoder};

/// A grey, in linear light, against which both soot and flames show.
const BACKDROP: f32 = 0.04;

/// Looks at the middle frame of the first colour picture that is written, or else of the first grid.
pub(super) fn outlet(plan: &Plan, sinks: &[Opened], thumbnail: Sender<Picture>) -> Option<Opened> {
    let grids = plan.outputs.iter().enumerate().filter_map(|(index, output)| Some((index, output, output.space?)));
    let (index, output, _) =
        grids.min_by_key(|(_, output, space)| !(output.role == Role::Colour && space.axes == 2))?;
    let (_, Outlet { frames, .. }) = sinks.iter().find(|(_, outlet)| outlet.outputs.contains(&index))?;
    let frames = Schedule::single(frames.iter().nth(frames.count() as usize / 2)?);
    Some((
        Box::new(Poster { output: output.clone(), thumbnail }),
        Outlet { outputs: index..index + 1, frames, sequence: None },
    ))
}

struct Poster {
    output: Output,
    thumbnail: Sender<Picture>,
}

impl Open for Poster {
    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let (role, plain) = match &frame.contents[0] {
            Contents::Picture(picture) => (Role::Colour, decoded(picture)),
            numbers => self.flat(numbers),
        };
        let (plain, coding) = match role {
            Role::Colour | Role::SixWayA if plain.channels == 4 => {
                (over_backdrop(plain), Coding::Colour(Alpha::OverBlack, Gamut::Rec709))
            }
            _ => {
                let options = ExportOptions { flow_scale: Some(FlowScale::Percentile(99.0)), ..Default::default() };
                let coding = encoder::coding(Format::Jpeg, role, &options, plain.width, &Speeds::of(&plain));
                (plain, coding)
            }
        };
        let mut picture = Layer::encode("", &plain, coding, Depth::Eight).stored.to_picture();
        picture.rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
        self.thumbnail.send(eddyline_io::thumbnail(&picture)).expect("the render is being waited for");
        Ok(())
    }
}

impl Poster {
    /// A volume is seen from the front as an X-ray, with its thickest part white.
    fn flat(&self, contents: &Contents) -> (Role, Raster) {
        let Output { role, channels, is_on_faces, space, .. } = self.output;
        let space = space.expect("it is a grid");
        let [width, height, _] = space.resolution.map(|cells| cells + u32::from(is_on_faces));
        if space.axes == 2 {
            return (role, Raster { width, height, channels, values: contents.array().values.clone() });
        }
        let blocks: Vec<_> = match contents {
            Contents::Tiles(tiles) => tiles.0.iter().map(|tile| (tile.corner, tile.size, &tile.values)).collect(),
            whole => vec![([0; 3], space.resolution.map(|cells| cells as usize), &whole.array().values)],
        };
        let mut sums = vec![0.0; width as usize * height as usize];
        for ([x, y, _], size, values) in blocks {
            let [nx, ny, _] = size.map(|cells| cells + usize::from(is_on_faces));
            for (at, voxel) in values.chunks_exact(channels).enumerate() {
                let length = voxel.iter().map(|part| part * part).sum::<f32>().sqrt();
                sums[(y + at / nx % ny) * width as usize + x + at % nx] += length;
            }
        }
        let peak = sums.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let values = sums.iter().flat_map(|sum| [sum / peak; 4]).collect();
        (Role::Colour, Raster { width, height, channels: 4, values })
    }
}

fn decoded(&Picture { width, height, ref rgba }: &Picture) -> Raster {
    let values = rgba.chunks_exact(4 * width as usize).rev().flatten().map(|&code| f32::from(code) / 255.0).collect();
    let stored = Raster { width, height, channels: 4, values };
    Layer { name: String::new(), coding: Coding::Colour(Alpha::Straight, Gamut::Rec709), depth: Depth::Eight, stored }
        .decode()
}

fn over_backdrop(mut colours: Raster) -> Raster {
    for colour in colours.values.chunks_exact_mut(4) {
        let behind = BACKDROP * (1.0 - colour[3].clamp(0.0, 1.0));
        colour[..3].iter_mut().for_each(|light| *light += behind);
    }
    colours
}
