//! Water in a basin, which the tests of the solver share.

use eddyline_io::Array;

use crate::harness::{Folder, Run, graph_with};
use crate::lattice::Lattice;

pub const GRAVITY: f64 = 9.81;

/// A grid of cells, its width in metres, and the frames in a second.
#[derive(Clone, Copy)]
pub struct Basin {
    pub size: [usize; 2],
    pub width: f64,
    pub fps: f64,
}

pub const POND: Basin = Basin { size: [16, 16], width: 16.0, fps: 10.0 };
pub const CHANNEL: Basin = Basin { size: [64, 2], width: 32.0, fps: 10.0 };

impl Basin {
    pub fn cell_area(self) -> f64 {
        (self.width / self.size[0] as f64).powi(2)
    }

    pub fn tabulate(self, field: impl Fn(f64, f64) -> f64) -> Array {
        Lattice::new(&self.size).scalars(|[x, y, _]| field(x * self.width, y * self.width))
    }

    /// Water on a bed that is `ground`, unless `inputs` has another. It has no friction unless they say so.
    pub fn flood(self, bed: impl Fn(f64, f64) -> f64, depth: impl Fn(f64, f64) -> f64, inputs: &str) -> Flood {
        let folder = Folder::new();
        folder.write_array("bed.npy", &self.tabulate(bed));
        folder.write_array("depth.npy", &self.tabulate(depth));
        let defaults = [("bed:", r#"From("ground")"#), ("roughness:", "0")];
        let unset = defaults.iter().filter(|(name, _)| !inputs.contains(name));
        let defaults: String = unset.map(|(name, value)| format!("{name} {value}, ")).collect();
        let Self { width, fps, .. } = self;
        let nodes = format!(
            r#""ground": array(file: "bed.npy", width: {width}),
            "water": shallow_water(depth: array(file: "depth.npy", width: {width}), {defaults} {inputs}),"#
        );
        let wires = ["water.depth", "water.velocity", "water.foam"];
        Flood { basin: self, run: folder.run(&graph_with(&format!("fps: {fps},"), &nodes, &wires)) }
    }
}

pub struct Flood {
    basin: Basin,
    pub run: Run,
}

pub struct Water {
    pub depth: Vec<f32>,
    pub velocity: Vec<f32>,
    pub foam: Vec<f32>,
    pub volume: f64,
}

impl Flood {
    /// The water at a time, once it has passed the checks that hold for any water.
    #[track_caller]
    pub fn at(&mut self, seconds: f64) -> Water {
        let outputs: [_; 3] = self.run.frame((seconds * self.basin.fps).round() as u64).try_into().unwrap();
        let [depth, velocity, foam] = outputs.map(|output| output.values);
        assert!(depth.iter().all(|depth| depth.is_finite() && *depth >= 0.0), "a depth is negative or not finite");
        assert!(velocity.iter().all(|speed| speed.is_finite()), "a velocity is not finite");
        assert!(foam.iter().all(|foam| (0.0..=1.0).contains(foam)), "some foam is outside 0 to 1");
        let volume = total(&depth) * self.basin.cell_area();
        Water { depth, velocity, foam, volume }
    }
}

pub fn total(values: &[f32]) -> f64 {
    values.iter().copied().map(f64::from).sum()
}

pub fn peak(values: &[f32]) -> f64 {
    values.iter().map(|value| f64::from(value.abs())).fold(0.0, f64::max)
}

pub fn relative_error(found: &[f32], exact: &[f32]) -> f64 {
    found.iter().zip(exact).map(|(found, exact)| f64::from((found - exact).abs())).sum::<f64>() / total(exact)
}

pub fn even(value: f64) -> impl Fn(f64, f64) -> f64 {
    move |_, _| value
}

/// One value before a place along x, and another after it.
pub fn dam(place: f64, before: f64, after: f64) -> impl Fn(f64, f64) -> f64 {
    move |x, _| if x < place { before } else { after }
}

/// A hill 1.5 m high on a rippled floor, in steps that f32 can hold at 1000 m.
pub fn island(x: f64, y: f64) -> f64 {
    let height = 1.5 * (-((x - 9.0).powi(2) + (y - 7.0).powi(2)) / 8.0).exp() + 0.1 * x.sin();
    (height * 1024.0).round() / 1024.0
}
