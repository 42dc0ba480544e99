//! The compositing nodes, against mathematics and the formulas of the W3C.

mod blending;
mod blurs;
mod gallery;
mod geometry;
mod grading;
mod masks;
mod patterns;
mod sparks;
mod whole;

use eddyline_io::Array;

use crate::harness::{Folder, Run};
use crate::lattice::{Lattice, Point};

/// A graph with an output for each of these inputs. `header` holds any other fields.
fn graph_of_each(header: &str, inputs: &[impl AsRef<str>]) -> String {
    let output = |(index, input): (usize, &str)| format!(r#""out{index}": (value: {input}),"#);
    let outputs: String = inputs.iter().map(AsRef::as_ref).enumerate().map(output).collect();
    format!("(format: 1, {header} outputs: {{{outputs}}})")
}

/// Runs these inputs, in which `$NAME` stands for an array: a picture if it has four channels, and vectors if two.
#[track_caller]
fn run_on(arrays: &[(&str, &Array)], inputs: &[impl AsRef<str>]) -> Run {
    let (folder, mut text) = (Folder::new(), graph_of_each("", inputs));
    for (name, array) in arrays {
        folder.write_array(&format!("{name}.npy"), array);
        let node = match array.shape[2..] {
            [4] => format!(r#"image(file: "{name}.npy")"#),
            [2] => format!(r#"array(file: "{name}.npy", element: "vector")"#),
            _ => format!(r#"array(file: "{name}.npy")"#),
        };
        text = text.replace(&format!("${name}"), &node);
    }
    folder.run(&text)
}

/// What these inputs give in the first frame, with `$it` standing for the array.
#[track_caller]
fn results(it: &Array, inputs: &[impl AsRef<str>]) -> Vec<Array> {
    run_on(&[("it", it)], inputs).frame(0)
}

/// From 0 to 1, and unrelated from cell to cell and from seed to seed.
fn speckle([x, y, z]: Point, seed: u32) -> f64 {
    (43758.5453 * (1298.98 * x + 7823.3 * y + 3771.9 * z + f64::from(seed)).sin()).rem_euclid(1.0)
}

/// Premultiplied colours of every opacity.
fn confetti(lattice: &Lattice, seed: u32) -> Array {
    lattice.channels(4, |point| {
        let [r, g, b, a] = [0, 1, 2, 3].map(|channel| speckle(point, 4 * seed + channel));
        let alpha = (1.4 * a - 0.2).clamp(0.0, 1.0);
        [r * alpha, g * alpha, b * alpha, alpha]
    })
}

fn pixels(picture: &Array) -> impl Iterator<Item = [f64; 4]> {
    picture.values.chunks_exact(4).map(|pixel| std::array::from_fn(|channel| pixel[channel].into()))
}

fn picture_like(picture: &Array, pixels: impl Iterator<Item = [f64; 4]>) -> Array {
    Array { shape: picture.shape.clone(), values: pixels.flatten().map(|value| value as f32).collect() }
}

/// A scalar that is 1 in the cell nearest a point, and 0 elsewhere.
fn impulse(lattice: &Lattice, at: Point) -> Array {
    let is_near = |point: Point| (0..3).all(|axis| (point[axis] - at[axis]).abs() < 0.5 * lattice.cell_size());
    lattice.scalars(|point| is_near(point).into())
}

/// The sum over a scalar's cells of its value times a function of their place.
fn moment(lattice: &Lattice, scalar: &Array, of: impl Fn(Point) -> f64) -> f64 {
    lattice.centres().zip(&scalar.values).map(|(point, &value)| of(point) * f64::from(value)).sum()
}
