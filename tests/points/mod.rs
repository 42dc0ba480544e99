//! Points: the domain, and the nodes that work on it.

mod domain;
mod draw;
mod gas;
mod growth;
mod places;
mod sets;

use eddyline_render::Effect;

use crate::harness::effect;

/// A graph of these nodes, with an output for each formula.
pub fn effect_of(nodes: &str, formulas: &[&str]) -> Effect {
    let output = |(index, formula)| format!(r#""out{index}": (value: Formula("{formula}")),"#);
    let outputs: String = formulas.iter().enumerate().map(output).collect();
    effect(&format!("(format: 2, nodes: {{{nodes}}}, outputs: {{{outputs}}})"))
}
