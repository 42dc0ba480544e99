//! Flipbook sheets: every frame in one picture for each output, all with one layout and one manifest.

mod cast;
mod load;
mod memory;
mod supersample;
mod write;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use eddyline_compile::{Encoding, Output, Plan, Wanted};
use eddyline_flipbook::{Framing, Recorder, Schedule, Stretch, Vec2};
use eddyline_graph::{Diagnostic, ExportOptions, FrameIndex, Pivot, Role, Size};
pub use load::load_flipbook;
use rayon::ThreadPoolBuilder;

use self::cast::Cast;
use self::memory::Memory;
use self::supersample::Supersampling;
use super::{Frame, Open, Order, Sink};
use crate::destination::File;
use crate::engine::Game;
use crate::{Effect, Error, Report};

/// Empty texels inside a cropped cell's edge, which keep its neighbours out of the first two mipmaps.
const PADDING: u32 = 4;

impl Effect {
    /// Whether a name asks a sheet for motion vectors that the graph doesn't give, and that come from its pictures.
    pub(crate) fn leaves_to_sheet(&self, name: &str) -> bool {
        let graph = &self.graph;
        name == "motion" && !graph.outputs.contains_key(name) && !graph.nodes.contains_key(name)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Sheets {
    files: Vec<File>,
    options: ExportOptions,
    /// The outputs to render, each once.
    names: Vec<String>,
    schedule: Schedule,
    frames: BTreeSet<FrameIndex>,
    framing: Framing,
    supersampling: Option<Supersampling>,
}

impl Sheets {
    /// Takes the stills that have no place for a frame number, if a sheet is asked for, and leaves the other files.
    pub fn take(files: &mut Vec<File>, order: &Order, effect: &Effect) -> Result<Option<Self>, Error> {
        let Some(cells) = order.options.sheet else { return Ok(None) };
        let own: Vec<_> = files.extract_if(.., |file| file.can_be_sheet()).collect();
        if own.is_empty() {
            let error = Diagnostic::new("a sheet is one picture, but each picture's name has a frame number");
            return Err(Error::option("sheet", error.help("name a file such as sheet.png")));
        }
        let is_motion = |name: &str| {
            let output = effect.graph.outputs.get(name);
            output.is_some_and(|output| output.role == Some(Role::Motion))
        };
        let mut names = Vec::<String>::new();
        for name in own.iter().flat_map(|file| &file.outputs) {
            if !names.contains(name) && !effect.leaves_to_sheet(name) {
                names.push(name.clone());
            }
        }
        // Vectors alone still need a picture to be fitted to.
        if names.iter().all(|name| is_motion(name)) {
            names.extend(effect.graph.outputs.keys().find(|name| !is_motion(name)).cloned());
        }
        let schedule = schedule(order, cells).map_err(refusal)?;
        Ok(Some(Self {
            frames: schedule.frames(names.iter().any(|name| is_motion(name))).collect(),
            framing: framing(&order.options, cells),
            supersampling: Supersampling::of(&order.options, effect, files)?,
            files: own,
            // Engines take a texture to be in Rec. 709, whatever its tags say.
            options: ExportOptions { colour_space: None, ..order.options.clone() },
            names,
            schedule,
        }))
    }

    fn manifest_path(&self) -> PathBuf {
        self.files[0].pattern.at(0).with_extension("json")
    }
}

fn schedule(Order { frames, options, looped }: &Order, cells: Size) -> Result<Schedule, eddyline_flipbook::Error> {
    let stretch = Stretch {
        first: frames.first(),
        count: frames.count(),
        step: frames.step(),
        is_loop: looped.is_some(),
        overlap: looped.map_or(0..0, |looped| looped.overlap()),
    };
    let cells = cells.across as usize * cells.down as usize;
    match &options.fit {
        Some(fit) => Schedule::fitted(stretch, cells, |share| fit.time_at(share)),
        None => Schedule::new(stretch, cells),
    }
}

fn framing(options: &ExportOptions, cells: Size) -> Framing {
    let is_tight = options.is_tight();
    let crops = options.crop.unwrap_or(options.tight.is_some());
    Framing {
        columns: cells.across as usize,
        rows: cells.down as usize,
        size: options.sheet_size.map(|size| [size.across as usize, size.down as usize]),
        crops,
        is_tight,
        padding: options.padding.unwrap_or(if crops || is_tight { PADDING } else { 0 }) as usize,
        pivot: options.pivot.map(|Pivot([x, y])| Vec2::new(x as f32, y as f32)),
        supersampling: options.supersample.unwrap_or(1) as usize,
    }
}

/// Lays an error at the option that would mend it.
fn refusal(error: eddyline_flipbook::Error) -> Error {
    use eddyline_flipbook::Error::*;
    let option = match error {
        Cancelled => return Error::Cancelled,
        TooFewFrames { .. } => "fit",
        TooLarge { .. } | TooSmall { .. } => "sheet_size",
        TooManyFrames { .. } | Spool(_) | Mismatch(_) => "sheet",
    };
    Error::option(option, error.help().into_iter().fold(Diagnostic::new(error.to_string()), Diagnostic::help))
}

impl Sink for Sheets {
    fn files(&self) -> &[File] {
        &self.files
    }

    fn companions(&self) -> Vec<PathBuf> {
        let equipment = Game::of(&self.options).map(|game| game.sheet_equipment(&self.manifest_path()));
        [self.manifest_path()].into_iter().chain(equipment.into_iter().flatten()).collect()
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.names.iter().map(|name| Wanted { name: name.clone(), encoding: Encoding::Pixels }).collect()
    }

    fn own_frames(&self) -> Option<&BTreeSet<FrameIndex>> {
        Some(&self.frames)
    }

    fn adjust(&self, effect: &mut Effect) -> Result<(), Error> {
        self.supersampling.map_or(Ok(()), |supersampling| supersampling.enlarge(effect))
    }

    fn open(&self, outputs: &[Output], plan: &Plan) -> Result<Box<dyn Open>, Error> {
        let cast = Cast::new(&self.files, outputs)?;
        self.supersampling.map_or(Ok(()), |supersampling| supersampling.check(cast.guide()))?;
        let recorder = Recorder::new(cast.scene(plan.timing), self.schedule.clone(), self.framing).map_err(refusal)?;
        let memory = Memory::of(self, &cast, recorder.needs());
        Ok(Box::new(Filling { sheets: self.clone(), cast, recorder, memory, threads: 1, is_cancelled: Arc::default() }))
    }
}

/// Sheets that are taking their frames.
struct Filling {
    sheets: Sheets,
    cast: Cast,
    recorder: Recorder,
    memory: Memory,
    /// How many cells are worked on at once.
    threads: usize,
    is_cancelled: Arc<AtomicBool>,
}

impl Open for Filling {
    fn memory_bytes(&self) -> u64 {
        self.memory.least
    }

    fn allow_bytes(&mut self, spare: u64) {
        self.threads = (1 + spare / self.memory.per_thread).try_into().unwrap_or(usize::MAX);
    }

    fn cancel_on(&mut self, flag: &Arc<AtomicBool>) {
        self.is_cancelled = flag.clone();
    }

    fn rehearse(&mut self) -> Result<(), Error> {
        self.recorder.keep_in(Box::new(eddyline_io::scratch(&self.sheets.manifest_path())?));
        Ok(())
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let (pictures, velocity) = self.cast.images(frame.contents);
        self.recorder.push(frame.number, &pictures, velocity.as_ref()).map_err(refusal)
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        let Self { sheets, cast, recorder, threads, is_cancelled, .. } = *self;
        let pool = ThreadPoolBuilder::new().num_threads(threads.min(rayon::current_num_threads())).build();
        pool.map_err(|cause| Diagnostic::new(format!("cannot start a thread for the sheet: {cause}")))?.install(|| {
            let recording = recorder.finish().map_err(refusal)?;
            let vectors = cast.has_motion().then(|| recording.vectors(&is_cancelled)).transpose().map_err(refusal)?;
            write::Writing { sheets: &sheets, cast: &cast, recording, vectors }.publish(report)
        })
    }
}
