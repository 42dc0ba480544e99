//! Runs the graph on a thread of its own, so that neither compiling nor a slow frame holds up the window.
//!
//! The window states what it wants as [`Orders`], and reads the latest [`Report`]. Neither waits.

mod attributes;
mod camera;
mod dots;
mod film;
mod follower;
mod lens;
mod scene;
mod sight;
mod simulator;
mod steering;
mod worker;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use eddyline_compile::{FrameIndex, Pointer, Runs, Space, Survey};
use eddyline_gpu::Gpu;
use eddyline_graph::{Asset, Diagnostics, Element};
use eddyline_render::Effect;

use crate::picture::{Picture, Pipelines};
pub use attributes::{Attributes, is_record_of_points, plotted_field, points_of, shown_field};
pub use camera::Camera;
pub use dots::PAGE;
pub use film::Film;
pub use lens::{VolumeView, picture_space, signal_at};
pub use scene::{Scene, Stage};
pub use sight::{Bounds, PointsView, Sight};
pub use steering::{Steering, Values};
pub use worker::upstream;

/// How many times each of some files has changed on disk.
pub type Changes = BTreeMap<Asset, u64>;

/// What the window wants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Orders {
    /// Goes up whenever the graph's meaning may have changed.
    pub revision: u64,
    /// Any change in these comes with a new revision.
    pub changes: Changes,
    /// The path of the value that the graph's first output is.
    pub result: Option<String>,
    /// The path of the value to show.
    pub viewed: Option<String>,
    /// The zones that are looked into, and at which run.
    pub runs: Runs,
    pub volume: VolumeView,
    pub points: PointsView,
    pub viewing: Viewing,
    /// The number of the first of the viewed points to list, while the table is in sight.
    pub page: Option<u32>,
    /// What to show behind the viewed value, if that is a picture.
    pub plate: Option<Asset>,
    /// Whether a flat vector is shown with a texture running along it.
    pub is_flowing: bool,
    /// Whether the viewed value stands in for the result, while it is drawn on.
    pub is_stand_in: bool,
    pub thumbnails: Vec<String>,
    /// The paths of the wires whose points are to be counted.
    pub counted: Vec<String>,
    pub probes: Vec<String>,
    pub is_timed: bool,
    pub is_playing: bool,
    /// Whether the graph is only to be typed, and not run.
    pub is_held: bool,
    /// The frames to go round, unless play is to run on.
    pub looped: Option<(FrameIndex, FrameIndex)>,
    /// A frame to go to, with a count that tells one such order from the last.
    pub seek: (u64, FrameIndex),
    pub pointer: Pointer,
    pub steering: Steering,
    /// The most bytes for the pictures of frames that have been shown.
    pub cache_budget: u64,
}

/// How the viewport wants a [`Scene`] shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Viewing {
    /// With none, a stage's picture is shown like any other.
    pub eye: Option<Eye>,
    /// The panel's pixels.
    pub size: [u32; 2],
    /// Whether a quick picture is wanted more than a fine one.
    pub is_moving: bool,
    pub has_lines: bool,
    /// What it needs of a sparse simulation's tiles in every frame.
    pub tiles: TileDetail,
}

/// How much is found out about live tiles, which takes a wait for the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TileDetail {
    #[default]
    Nothing,
    Bounds,
    Edges,
}

/// Where a sparse simulation's live tiles are.
#[derive(Clone, Debug, Default)]
pub struct Tiles {
    /// The corners of the box round them, when they were last read.
    pub bounds: Option<[glam::DVec3; 2]>,
    /// Their outline, if that is asked for.
    pub edges: Arc<[[glam::DVec3; 2]]>,
}

impl Viewing {
    /// Whether both look through the same camera, wherever that has moved to.
    fn has_same_eye(&self, other: &Self) -> bool {
        matches!((&self.eye, &other.eye), (Some(Eye::Free(_)), Some(Eye::Free(_)))) || self.eye == other.eye
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Eye {
    /// The camera that the graph renders through.
    Render,
    /// Another of its nodes.
    Camera(String),
    /// One whose picture fills the panel.
    Free(Camera),
}

/// How a picture of a scene was taken.
#[derive(Clone, Debug)]
pub struct Shot {
    pub camera: Camera,
    /// Whether that was the viewport's own.
    pub is_free: bool,
    /// What hides what from it, as `smoke_veil` gives it.
    pub veil: Option<wgpu::Texture>,
}

/// How things stand.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub survey: Arc<Survey>,
    /// The revision of the graph that the survey is of.
    pub surveyed: u64,
    /// Why the last change can't be shown, or why play stopped.
    pub errors: Diagnostics,
    /// What the graph's own warnings have had to say since the last change.
    pub alerts: Vec<String>,
    /// Why the plate is left out.
    pub plate_fault: Option<String>,
    /// What to say in place of a picture, if the viewed value has none.
    pub placeholder: Option<&'static str>,
    pub picture: Option<Arc<Picture>>,
    /// The frame that it is of.
    pub pictured: FrameIndex,
    /// The frames that can be shown at once, and the most bytes that they may take on this device.
    pub film: Arc<Film>,
    pub cache_budget: u64,
    /// Whether the picture is from the film, and the table, the counts and the thumbnails are of another frame.
    pub is_behind: bool,
    /// What there is to see in three dimensions, and how the picture of that was taken.
    pub scene: Option<Arc<Scene>>,
    pub shot: Option<Shot>,
    /// Why the viewport's own picture can't be made, though the graph's can.
    pub shot_fault: Option<String>,
    /// What paints pictures, for the window's own.
    pub pipelines: Option<Arc<Pipelines>>,
    /// How many plans have been made, and how many frames simulated.
    pub plans: u64,
    pub simulated: u64,
    /// If the picture is of points: how they are seen if they are flat, where they have been if not, and how many there are.
    pub sight: Option<Sight>,
    pub reach: Option<Bounds>,
    pub count: Option<u32>,
    pub page: Option<Arc<Page>>,
    pub thumbnails: HashMap<String, Arc<Picture>>,
    /// The points on each wire that has been counted.
    pub counts: HashMap<String, u32>,
    /// The frame that is being made or shown.
    pub frame: FrameIndex,
    /// What is being waited for, and how far along it is.
    pub busy: Option<(&'static str, Option<f32>)>,
    pub milliseconds: f32,
    pub memory: u64,
    /// The frames that have checkpoints.
    pub cached: Vec<FrameIndex>,
    /// Whether edits or the pointer have taken the simulation off the course that a render would follow.
    pub is_live: bool,
    /// The box of the first simulation.
    pub domain: Option<Space>,
    /// Its live tiles, if it is sparse.
    pub tiles: Option<Tiles>,
    /// Whether a drag in the viewer does anything to the graph.
    pub can_stir: bool,
    pub costs: Arc<Vec<Cost>>,
    /// Each probe's value at each frame.
    pub plots: Arc<HashMap<String, BTreeMap<FrameIndex, f32>>>,
    /// The count of the orders that have been carried out in full.
    settled: u64,
    /// The count of the last seek that it has taken up.
    sought: u64,
    /// How many times a fault has stopped play.
    faults: u64,
}

/// The values of a run of points, at one frame.
#[derive(Debug)]
pub struct Page {
    /// The numbers of those that it lists.
    pub rows: Range<u32>,
    /// How many there are in all.
    pub count: u32,
    pub columns: Vec<Column>,
}

/// One attribute of the points on a page.
#[derive(Debug)]
pub struct Column {
    pub name: String,
    pub element: Element,
    /// How many of the numbers each point has.
    pub width: usize,
    pub values: Vec<f32>,
}

/// What one pass takes in a frame.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The path of its node.
    pub path: String,
    pub milliseconds: f32,
    /// The texture that it writes, and its size.
    pub texture: (usize, u64),
}

#[derive(Default)]
struct Desk {
    orders: Orders,
    effect: Option<Arc<Effect>>,
    /// How many times the orders have changed.
    count: u64,
    is_closing: bool,
    report: Arc<Report>,
}

#[derive(Default)]
struct Shared {
    desk: Mutex<Desk>,
    bell: Condvar,
}

impl Shared {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The window's end of the thread.
pub struct Live {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    pub orders: Orders,
    pub report: Arc<Report>,
}

impl Live {
    pub fn start(gpu: &Gpu, context: &egui::Context) -> Self {
        let shared = Arc::new(Shared::default());
        let (gpu, theirs, context) = (gpu.shared(), shared.clone(), context.clone());
        let thread = Some(std::thread::spawn(move || worker::Worker::new(gpu, theirs, context).run()));
        Self { shared, thread, orders: Orders { is_playing: true, ..Orders::default() }, report: Arc::default() }
    }

    /// Hands over the orders, and takes the latest report.
    pub fn exchange(&mut self, effect: &Arc<Effect>) {
        self.orders.is_held &= !self.orders.is_playing;
        let mut desk = self.shared.desk();
        if desk.orders != self.orders || desk.effect.is_none() {
            (desk.orders, desk.effect) = (self.orders.clone(), Some(effect.clone()));
            desk.count += 1;
            self.shared.bell.notify_one();
        }
        self.orders.is_playing &= desk.report.faults == self.report.faults;
        self.report = desk.report.clone();
    }

    /// Keeps the graph from running until it is played.
    pub fn hold(&mut self) {
        (self.orders.is_playing, self.orders.is_held) = (false, true);
    }

    pub fn seek(&mut self, frame: FrameIndex) {
        self.orders.seek = (self.orders.seek.0 + 1, frame);
    }

    /// The frame that it is at, or has been told to go to.
    pub fn frame(&self) -> FrameIndex {
        if self.report.sought == self.orders.seek.0 { self.report.frame } else { self.orders.seek.1 }
    }

    /// Whether the report is the final answer to the orders.
    pub fn is_settled(&self) -> bool {
        let desk = self.shared.desk();
        desk.orders == self.orders && self.report.settled == desk.count
    }

    /// Waits for the thread to end, which a driver needs before the program does.
    pub fn stop(&mut self) {
        self.dismiss();
        drop(self.thread.take().map(JoinHandle::join));
    }

    /// Tells the thread to end, without waiting for the pass that it is in.
    pub fn dismiss(&self) {
        self.shared.desk().is_closing = true;
        self.shared.bell.notify_one();
    }

    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.stop();
    }
}
