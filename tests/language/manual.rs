use eddyline_compile::Target;

use crate::harness::{OrShow, effect};

/// An example is a whole file, some of a file's fields, or some nodes.
#[test]
fn the_manuals_examples_have_no_faults() {
    let manual = std::fs::read_to_string("../docs/graph-format.md").unwrap();
    let examples = manual.split("```ron\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    // These lean on a folder, or on the example before them.
    let examples: Vec<_> = examples.filter(|text| !text.contains("imports:") && !text.contains("assert(")).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let effect = effect(&match example.chars().next() {
            Some('(') => example.into(),
            Some('"') => format!("(format: 2, nodes: {{{example}}})"),
            _ => format!("(format: 2, {example})"),
        });
        effect.survey(&Target::default()).errors.or(()).or_show();
    }
}
