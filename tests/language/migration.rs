use eddyline_graph::{Input, Node, Value};

use super::graph;
use crate::harness::{self, Run, effect, run};

/// The middle of the mask of an emitter with its default place, in a box that holds either format's.
const CENTROID: &str = r#"
    "source": emitter(),
    "mask": grid(field: From("source"), size: (48, 48), origin: (-1, -1), width: 2),
    "moment": integral(field: multiply(a: From("mask"), b: component(field: position()))),
    "x": divide(a: From("moment"), b: integral(field: From("mask")))"#;

#[track_caller]
fn assert_centred_on(mut run: Run, x: f32) {
    let found = run.numbers(0)[0];
    assert!((found - x).abs() < 0.03, "{found} is not {x}");
}

#[test]
fn a_file_keeps_the_defaults_of_its_format() {
    assert_centred_on(run(&harness::graph(CENTROID, &["x"])), 0.0);
    assert_centred_on(run(&graph("", CENTROID, &["x"])), 0.5);
}

#[test]
fn a_file_stays_in_format_1_until_it_needs_the_new_syntax() {
    let mut old = effect(&harness::graph(CENTROID, &["x"]));
    let saved = old.document.to_ron();
    assert!(saved.contains("format: 1") && saved.contains("emitter()"), "{saved}");

    old.document.graph.nodes.insert("twice".into(), Node::formula("2 * x").into());
    let saved = old.document.to_ron();
    assert!(saved.contains("format: 2"), "{saved}");
    assert_centred_on(run(&saved), 0.0);
}

#[test]
fn a_node_added_to_a_file_of_format_1_keeps_todays_defaults() {
    let mut old = effect(&harness::graph(CENTROID, &["x"]));
    old.document.graph.nodes["source"] = Node::new("emitter", "").into();
    let saved = old.document.to_ron();
    assert!(saved.contains("format: 1"), "{saved}");
    assert_centred_on(run(&saved), 0.5);
}

#[test]
fn a_users_own_kind_keeps_its_defaults_whatever_it_is_called() {
    for name in ["emitter", "List", "Record"] {
        let group = format!(
            r#"groups: {{"{name}": (parameters: {{"position": (type: Scalar, default: 7)}}, outputs: {{"v": (value: Param("position"))}})}},"#
        );
        let old = effect(&harness::graph_with(&group, &format!(r#""x": {name}()"#), &["x"]));
        assert_eq!(Run::new(&old).numbers(0), [7.0]);
        assert_eq!(run(&old.document.to_ron()).numbers(0), [7.0]);
    }
}

#[test]
fn format_1_takes_numbers_in_square_brackets() {
    let old = effect(&harness::graph(r#""x": add(a: [2, 3])"#, &["x"]));
    assert!(
        matches!(&old.document.graph.nodes["x"].inputs["a"].item, Input::Value(Value::Numbers(n)) if **n == [2.0, 3.0])
    );
}

/// Above 2,048, an f16 holds only even numbers.
#[test]
fn all_the_readers_of_an_f16_grid_see_it_rounded() {
    let nodes = r#""half": grid(field: add(a: component(field: position()), b: 2049), size: (1, 1), precision: "f16"),
        "x": add(a: subtract(a: From("half"), b: 2048), b: fraction(field: From("half")))"#;
    assert!([0.0, 2.0].contains(&run(&harness::graph(nodes, &["x"])).numbers(0)[0]));
}
