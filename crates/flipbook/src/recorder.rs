//! Takes an effect's frames as they are rendered, and keeps what its sheets and their checks will need.

use std::collections::BTreeMap;
use std::io::Cursor;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::extent::Extent;
use crate::fill::fill;
use crate::motion::{self, Flow, Tracer};
use crate::spool::{Spool, Store, Ticket};
use crate::tight::Trim;
use crate::{Error, Framing, Image, Layout, Raster, Recording, Schedule, Window};

/// In texels a frame. Nothing this fast can be followed, and sums of it stay finite.
const FASTEST: Vec2 = Vec2::splat(1e4);

/// What each frame of an effect comes with.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The pictures that get a sheet each. The first sets the size of the cells, guides the vectors, and is checked.
    pub layers: Vec<Layer>,
    /// The first picture's width in texels, as it arrives.
    pub width: usize,
    /// The velocity, if vectors are to be traced through one.
    pub velocity: Option<Velocity>,
    /// Frames in a second of playback.
    pub fps: f64,
}

/// A picture that each frame comes with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// The part of the world that it shows.
    pub window: Window,
    /// Whether it is premultiplied colour, and not data.
    pub is_colour: bool,
    /// What stands for nothing in it. If that isn't known, it is what lies round the effect.
    pub empty: Option<Vec4>,
}

/// A velocity in world units a second that each frame comes with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Velocity {
    /// The part of the world that it covers.
    pub window: Window,
    /// Whether its third channel says how much is seen at each texel. If not, the first picture does.
    pub has_coverage: bool,
    /// The effect's seconds from one frame to the next.
    pub dt: f32,
}

/// What finishing a recording takes, at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    /// The texels in each sheet.
    pub texels: u64,
    /// The bytes for bleeding colour through a cell.
    pub to_bleed: u64,
    /// The bytes for each thread that checks the cells, besides one picture.
    pub to_check: u64,
    /// The same for each that fits their vectors.
    pub to_fit: u64,
}

/// All that is kept of an effect.
pub(crate) struct Takes {
    pub scene: Scene,
    pub schedule: Schedule,
    pub framing: Framing,
    pub spool: Spool,
    /// Each layer of a cell's frame, and the first layer of a witness.
    pub pictures: BTreeMap<u64, Vec<Ticket>>,
    /// For each cell, the traced displacement to the next in world units, over the first layer's window.
    pub guesses: Vec<Ticket>,
    /// One for each layer.
    pub extents: Vec<Extent>,
}

/// Collects frames. It keeps no more than four for each cell, however many there are.
pub struct Recorder {
    takes: Takes,
    tracer: Option<Tracer>,
    /// The frame that the tracer has reached.
    traced: u64,
    /// The velocity that a loop comes back to.
    first_velocity: Option<Flow>,
    /// How the whole picture would be laid out.
    uncropped: Layout,
}

impl Recorder {
    /// Refuses a framing that wouldn't do for the whole picture.
    pub fn new(scene: Scene, schedule: Schedule, framing: Framing) -> Result<Self, Error> {
        let (pictures, guesses, extents) = Default::default();
        let takes = Takes {
            scene,
            schedule,
            framing,
            spool: Spool::new(Box::new(Cursor::new(Vec::new()))),
            pictures,
            guesses,
            extents,
        };
        let uncropped = framing.view(takes.picture(), takes.texel(), None)?.layout;
        Ok(Self { takes, tracer: None, traced: 0, first_velocity: None, uncropped })
    }

    /// What it will need, whatever the frames hold.
    pub fn needs(&self) -> Needs {
        let (Layout { columns, rows, width, height }, framing) = (self.uncropped, self.takes.framing);
        // A crop that is enlarged to a power of two may round its shorter side up too.
        let texels = (width * height) as u64 * if framing.crops && framing.size.is_none() { 2 } else { 1 };
        let cell = texels.div_ceil((columns * rows) as u64);
        Needs { texels, to_bleed: 6 * cell, to_check: 128 * cell.min(1 << 18), to_fit: 1280 * cell.min(1 << 16) }
    }

    /// Makes it keep its frames out of memory. This comes before the first of them.
    pub fn keep_in(&mut self, store: Box<dyn Store>) {
        self.takes.spool = Spool::new(store);
    }

    /// Takes the next of the [schedule's frames](Schedule::frames): a picture for each layer, and any velocity.
    pub fn push(&mut self, frame: u64, pictures: &[Image], velocity: Option<&Image>) -> Result<(), Error> {
        let takes = &mut self.takes;
        if takes.extents.is_empty() {
            takes.extents =
                takes.scene.layers.iter().zip(pictures).map(|(&layer, first)| Extent::new(layer, first)).collect();
        }
        takes.extents.iter_mut().zip(pictures).for_each(|(extent, picture)| extent.cover(picture));

        let cell = takes.schedule.cell_at(frame);
        let is_cell = takes.schedule.cells[cell] == frame;
        if is_cell || takes.schedule.witnesses(cell).any(|witness| witness == frame) {
            let kept = if is_cell { pictures } else { &pictures[..1] };
            let tickets = kept.iter().map(|picture| takes.spool.put(picture)).collect::<Result<_, _>>()?;
            takes.pictures.insert(frame, tickets);
        }

        let Some(velocity) = takes.scene.velocity.zip(velocity) else { return Ok(()) };
        let known = takes.seen_velocity(velocity.0, velocity.1, &pictures[0]);
        let velocity = match &self.tracer {
            // What has left the picture goes on as it was.
            Some(tracer) if known.texels.iter().all(|texel| texel.z == 0.0) => tracer.velocity().clone(),
            _ => fill(&known.map(|texel| texel.truncate() / texel.z.max(1e-20)), &known.map(|texel| texel.z)),
        };
        self.tracer.iter_mut().for_each(|tracer| tracer.advance(&velocity, frame - self.traced));
        self.traced = frame;
        if is_cell {
            self.first_velocity.get_or_insert_with(|| velocity.clone());
            self.tracer.replace(Tracer::new(velocity)).map(|done| takes.keep_guess(&done)).transpose()?;
        }
        Ok(())
    }

    /// Settles the crop, once every frame has come.
    pub fn finish(self) -> Result<Recording, Error> {
        let Self { mut takes, tracer, traced, first_velocity, .. } = self;
        if let Some((mut tracer, first_velocity)) = tracer.zip(first_velocity) {
            let rest = takes.schedule.end() - traced;
            if takes.schedule.stretch.is_loop {
                tracer.advance(&first_velocity, rest);
            } else {
                tracer.coast(rest);
            }
            takes.keep_guess(&tracer)?;
        }
        let view = takes.framing.view(takes.picture(), takes.texel(), takes.content())?;
        Ok(Recording { trim: Trim::of(&takes, view)?, takes, view })
    }
}

impl Takes {
    /// The part of the world that the first layer shows.
    pub fn picture(&self) -> Window {
        self.scene.layers[0].window
    }

    /// A box round the effect, in every layer and frame.
    pub fn content(&self) -> Option<Window> {
        self.extents.iter().filter_map(Extent::bounds).reduce(Window::union)
    }

    /// The width of one of the first layer's texels, had it not been supersampled.
    fn texel(&self) -> f32 {
        self.picture().size.x * self.framing.supersampling as f32 / self.scene.width as f32
    }

    /// A velocity on the tracer's grid, in its texels a frame, times how much is seen there. That is the third part.
    fn seen_velocity(&self, velocity: Velocity, field: &Image, picture: &Image) -> Raster<Vec3> {
        let Velocity { window, has_coverage, dt } = velocity;
        let weights = if has_coverage {
            motion::presence(&field.map(|texel| Vec4::splat(texel.z.max(0.0))))
        } else {
            let background = self.extents[0].background();
            let presence = motion::presence(&picture.map(|texel| texel - background));
            presence.resampled(window.within(self.picture(), picture.size()), field.width, field.height, 0.0)
        };
        let (width, height) = motion::working_size(self.picture().size / self.texel());
        let texels_a_frame = dt * Vec2::new(width as f32, height as f32) / self.picture().size;
        // Weighted before it is shrunk, so that empty texels don't slow the edges.
        let weighted = field
            .zip(&weights, |texel, weight| (texel.xy() * texels_a_frame).clamp(-FASTEST, FASTEST).extend(1.0) * weight);
        weighted.resampled(self.picture().within(window, field.size()), width, height, Vec3::ZERO)
    }

    fn keep_guess(&mut self, tracer: &Tracer) -> Result<(), Error> {
        let units = self.picture().size / tracer.travelled().size();
        self.guesses.push(self.spool.put_flow(&tracer.travelled().map(|vector| vector * units))?);
        Ok(())
    }
}
