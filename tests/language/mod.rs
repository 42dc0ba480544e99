//! Formulas, records, lists, promotion and the migration from format 1.

mod formulas;
mod gizmos;
mod manual;
mod migration;
mod promotion;
mod records;

use eddyline_compile::Target;
use eddyline_graph::Source;
use eddyline_render::Effect;

use crate::harness::{self, LIBRARY};

/// A graph file in format 2, with an output for each wire.
fn graph(header: &str, nodes: &str, wires: &[&str]) -> String {
    harness::graph_with(header, nodes, wires).replacen("format: 1", "format: 2", 1)
}

/// All the numbers of each wire, at frame 0.
#[track_caller]
fn values(header: &str, nodes: &str, wires: &[&str]) -> Vec<Vec<f32>> {
    harness::run(&graph(header, nodes, wires)).frame(0).into_iter().map(|array| array.values).collect()
}

/// Checks that a graph has one fault, whose report has these words.
#[track_caller]
fn assert_refused(text: &str, words: &str) {
    let checked = Effect::new(Source::embedded("test.ron", text), &LIBRARY).and_then(|it| it.check(&Target::default()));
    let errors = checked.expect_err(words);
    assert!(errors.0.len() == 1 && errors.to_string().contains(words), "expected {words}, but got\n{errors}");
}
