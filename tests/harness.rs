//! Loads, compiles and runs graphs, on one device that all the tests share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use eddyline_compile::{Plan, Target};
use eddyline_gpu::{Gpu, Runtime};
use eddyline_graph::{Library, Source};
use eddyline_io::Array;
use eddyline_render::{Effect, built_in};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

/// The best adapter, with the forms of pass that `EDDYLINE_TUNE_FOR` names, or else its own.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let gpu = eddyline_render::device::open(None).or_show();
    let is_cpu =
        std::env::var("EDDYLINE_TUNE_FOR").map_or(gpu.target().is_cpu, |kind| kind.eq_ignore_ascii_case("cpu"));
    let target = gpu.target().tuned_for_cpu(is_cpu);
    gpu.with_target(target)
});
pub static LIBRARY: LazyLock<Library> = LazyLock::new(|| built_in::library().or_show());

/// `unwrap`, but showing the error as a user would see it.
pub trait OrShow<T> {
    fn or_show(self) -> T;
}

impl<T, E: std::fmt::Display> OrShow<T> for Result<T, E> {
    #[track_caller]
    fn or_show(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{error}"),
        }
    }
}

/// A graph file of these nodes, with an output for each wire. `header` holds any other fields.
pub fn graph_with(header: &str, nodes: &str, wires: &[&str]) -> String {
    let output = |(index, wire)| format!(r#""out{index}": (value: From("{wire}")),"#);
    let outputs: String = wires.iter().enumerate().map(output).collect();
    format!("(format: 1, {header} nodes: {{{nodes}}}, outputs: {{{outputs}}})")
}

pub fn graph(nodes: &str, wires: &[&str]) -> String {
    graph_with("", nodes, wires)
}

/// A graph file whose one output is this input.
pub fn graph_of(input: &str) -> String {
    format!(r#"(format: 1, outputs: {{"out": (value: {input})}})"#)
}

#[track_caller]
pub fn effect(text: &str) -> Effect {
    Effect::new(Source::embedded("test.ron", text), &LIBRARY).or_show()
}

#[track_caller]
pub fn plan(effect: &Effect, target: &Target) -> Plan {
    effect.compile(&effect.all_outputs(), target).or_show()
}

/// What naga finds wrong with a kernel.
pub fn fault_in(wgsl: &str) -> Option<String> {
    let module = match naga::front::wgsl::parse_str(wgsl) {
        Ok(module) => module,
        Err(error) => return Some(error.emit_to_string(wgsl)),
    };
    let validated = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    validated.err().map(|error| error.emit_to_string(wgsl))
}

/// The device as it is, but with its samplers used wherever they can be, or nowhere.
pub fn sampling_targets() -> [Target; 2] {
    [GPU.target().tuned_for_cpu(false), Target { filters_f32: false, ..GPU.target() }]
}

/// How far a filtered sample may be out, as a share of the step between two texels. GPUs keep
/// only eight bits of the weights.
pub fn filter_error() -> f64 {
    if GPU.adapter().is_cpu() { 1e-4 } else { 1.0 / 128.0 }
}

/// An effect running on the shared device.
pub struct Run(pub Runtime);

impl Run {
    #[track_caller]
    pub fn new(effect: &Effect) -> Self {
        Self::on(effect, &GPU.target())
    }

    #[track_caller]
    pub fn on(effect: &Effect, target: &Target) -> Self {
        let gpu = GPU.clone().with_target(target.clone());
        Self(eddyline_render::start(&gpu, Arc::new(plan(effect, target))).or_show().0)
    }

    /// Every output of a frame.
    pub fn frame(&mut self, frame: u64) -> Vec<Array> {
        self.0.render(frame).or_show();
        let count = self.0.plan().outputs.len();
        let read = |index| {
            let capture = self.0.capture(index).or_show();
            let values = self.0.floats(capture).or_show();
            Array { shape: self.0.plan().outputs[index].shape_of(values.len()), values }
        };
        (0..count).map(read).collect()
    }

    /// The first output of a frame.
    pub fn first(&mut self, frame: u64) -> Array {
        self.frame(frame).swap_remove(0)
    }

    /// The first number of each output of a frame.
    pub fn numbers(&mut self, frame: u64) -> Vec<f32> {
        self.frame(frame).iter().map(|output| output.values[0]).collect()
    }
}

#[track_caller]
pub fn run(text: &str) -> Run {
    Run::new(&effect(text))
}

/// A temporary folder, for graphs that read other files.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().or_show())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path().join(name);
        eddyline_io::write_text(&path, text, true).or_show();
        path
    }

    pub fn write_array(&self, name: &str, array: &Array) {
        eddyline_io::write_npy(&self.path().join(name), array).or_show();
    }

    /// Saves a graph here as `graph.ron`, and opens it.
    #[track_caller]
    pub fn effect(&self, text: &str) -> Effect {
        Effect::open(&self.write("graph.ron", text), &LIBRARY).or_show()
    }

    #[track_caller]
    pub fn run(&self, text: &str) -> Run {
        Run::new(&self.effect(text))
    }
}

/// The largest difference between two lists of numbers, which is infinite if any is NaN.
#[track_caller]
pub fn largest_difference(found: &[f32], expected: &[f32]) -> f64 {
    assert_eq!(found.len(), expected.len(), "the lengths differ");
    let differences = found.iter().zip(expected).map(|(a, b)| f64::from((a - b).abs()));
    differences.map(|difference| if difference.is_nan() { f64::INFINITY } else { difference }).fold(0.0, f64::max)
}

#[track_caller]
pub fn assert_close(found: &Array, expected: &Array, tolerance: f64, what: &str) {
    assert_eq!(found.shape, expected.shape, "the shape of {what}");
    let error = largest_difference(&found.values, &expected.values);
    let start = |array: &Array| array.values.iter().take(48).copied().collect::<Vec<_>>();
    assert!(error <= tolerance, "{what} is out by {error}:\n found {:?}\nwanted {:?}", start(found), start(expected));
}

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
