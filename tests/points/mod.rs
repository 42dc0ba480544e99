//! Points: the domain, and the nodes that work on it.

mod domain;
mod draw;
mod emitters;
mod flight;
mod gas;
mod growth;
mod places;
mod sets;

use eddyline_render::Effect;

use crate::harness::{Run, effect};

/// A graph of these nodes, with an output for each formula.
pub fn effect_of(nodes: &str, formulas: &[&str]) -> Effect {
    let output = |(index, formula)| format!(r#""out{index}": (value: Formula("{formula}")),"#);
    let outputs: String = formulas.iter().enumerate().map(output).collect();
    effect(&format!("(format: 2, nodes: {{{nodes}}}, outputs: {{{outputs}}})"))
}

/// The numbers of each formula, after some seconds at some frame rate.
pub fn at_time<const N: usize>(nodes: &str, formulas: [&str; N], fps: u32, seconds: f64) -> [Vec<f32>; N] {
    let mut effect = effect_of(nodes, &formulas);
    effect.set("fps", &fps.to_string()).expect("every graph has a frame rate");
    let mut outputs = Run::new(&effect).frame((seconds * f64::from(fps)).round() as u64).into_iter();
    formulas.map(|_| outputs.next().expect("each formula is an output").values)
}

#[track_caller]
pub fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    let is_near = |(found, expected): (&f32, &f32)| (found - expected).abs() <= tolerance;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?} is not {expected:?}");
}
