//! Sparse grids: what they hold is what a dense grid would, and what they cost follows their live tiles.

mod gas;
mod layout;

use eddyline_render::Effect;

use crate::harness::{GPU, Run, effect};

/// A graph of these nodes, with an output for each formula.
fn effect_of(nodes: &str, formulas: &[&str]) -> Effect {
    let output = |(index, formula)| format!(r#""out{index}": (value: Formula("{formula}")),"#);
    let outputs: String = formulas.iter().enumerate().map(output).collect();
    effect(&format!("(format: 2, fps: 30, nodes: {{{nodes}}}, outputs: {{{outputs}}})"))
}

fn on(effect: &Effect, is_cpu: bool) -> Run {
    Run::on(effect, &GPU.target().tuned_for_cpu(is_cpu))
}
