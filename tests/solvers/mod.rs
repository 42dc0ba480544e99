//! The fluid solvers and their lights, against exact solutions and the laws that they must keep.

mod amounts;
mod calm;
mod detail;
mod emitters;
mod flows;
mod forces;
mod gas;
mod lights;
mod pressure;
mod schemes;
mod sources;
mod transport;
mod tutorial;

use eddyline_io::Array;

use crate::lattice::Lattice;

/// A cell's or a face's place along x, y and z.
type Index = [usize; 3];

/// Each cell of a lattice, x changing fastest.
fn cells(lattice: &Lattice) -> impl Iterator<Item = Index> + use<> {
    let [nx, ny, nz] = std::array::from_fn(|axis| lattice.size.get(axis).copied().unwrap_or(1));
    (0..nx * ny * nz).map(move |index| [index % nx, index / nx % ny, index / (nx * ny)])
}

fn next(mut index: Index, axis: usize) -> Index {
    index[axis] += 1;
    index
}

/// The flow through a cell's low face.
fn flow_at(faces: &Array, [x, y, z]: Index, axis: usize) -> f64 {
    let [.., rows, columns, axes] = faces.shape[..] else { panic!("{:?} is not a flow", faces.shape) };
    faces.values[((z * rows + y) * columns + x) * axes + axis].into()
}

/// Each cell's divergence.
fn divergences(lattice: &Lattice, faces: &Array) -> Vec<f64> {
    let slope =
        |cell, axis| (flow_at(faces, next(cell, axis), axis) - flow_at(faces, cell, axis)) / lattice.cell_size();
    cells(lattice).map(|cell| (0..lattice.axes()).map(|axis| slope(cell, axis)).sum()).collect()
}

fn norm(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(|value| value * value).sum::<f64>().sqrt()
}

fn numbers(array: &Array) -> impl Iterator<Item = f64> {
    array.values.iter().copied().map(f64::from)
}

/// The largest magnitude, which is infinite if any is NaN.
fn peak(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(|value| if value.is_nan() { f64::INFINITY } else { value.abs() }).fold(0.0, f64::max)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64, what: &str) {
    assert!((found - expected).abs() <= tolerance, "{what} is {found}, and should be {expected} ± {tolerance}");
}
