//! A mistake is reported with its file and line, its node's path, and what to do.

use eddyline_compile::Target;
use eddyline_graph::{Diagnostic, Diagnostics};
use eddyline_render::Effect;

use crate::harness::{Folder, LIBRARY, graph, graph_of, graph_with};

#[track_caller]
fn errors_in(folder: &Folder, text: &str) -> Diagnostics {
    let opened = Effect::open(&folder.write("graph.ron", text), &LIBRARY);
    opened.and_then(|effect| effect.check(&Target::default())).expect_err("the graph should be refused")
}

#[track_caller]
fn only(errors: &Diagnostics) -> Diagnostic {
    assert_eq!(errors.0.len(), 1, "{errors}");
    errors.0[0].clone()
}

#[track_caller]
fn error(text: &str) -> Diagnostic {
    only(&errors_in(&Folder::new(), text))
}

/// Each of its places as `file:line`, outermost first.
fn places(error: &Diagnostic) -> Vec<String> {
    let file = |name: &str| name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    error.places.iter().map(|place| format!("{}:{}", file(&place.source.name), place.line())).collect()
}

#[test]
fn a_fault_in_a_group_names_the_path_and_the_line_in_each_file() {
    let folder = Folder::new();
    folder.write("inner.ron", &graph("\n\n\"bad\": add(\n  a: From(\"nowhere\"),\n)", &["bad"]));
    folder.write("outer.ron", &graph_with(r#"imports: ["inner.ron"],"#, "\n\n\"middle\": inner()", &["middle"]));
    let errors = errors_in(&folder, &graph_with(r#"imports: ["outer.ron"],"#, "\n\"top\": outer()", &["top"]));
    assert_eq!(only(&errors).node.as_deref(), Some("top/middle/bad"));
    assert_eq!(places(&only(&errors)), ["graph.ron:2", "outer.ron:3", "inner.ron:4"]);
    let shown = errors.to_string();
    for part in ["graph.ron:2", "inner.ron:4", "top/middle/bad", r#"a: From("nowhere")"#] {
        assert!(shown.contains(part), "`{part}` is not in\n{shown}");
    }
}

#[test]
fn a_pace_is_a_vector_of_the_simulations_own_state_and_stands_alone() {
    for (inputs, expected) in [
        ("pace: (60, 0)", "own state"),
        (r#"pace: From("zone.count")"#, "own state"),
        (r#"pace: From("zone.pace"), substeps: 2"#, "`substeps` can't be set as well"),
    ] {
        let state = r#"{"count": (initial: 0, next: 1), "pace": (initial: (1, 0), next: (1, 0))}"#;
        let error = error(&graph(&format!(r#""zone": simulation({inputs}, state: {state})"#), &["zone"]));
        assert!(error.message.contains(expected), "{}", error.message);
    }
}

#[test]
fn a_misspelt_name_of_any_sort_suggests_the_nearest() {
    let header = r#"parameters: {"speed": (type: Scalar, default: 1)},"#;
    let others = r#""source": grid(), "zone": simulation(state: {"heat": (initial: 0, next: 1)}),"#;
    let cases = [
        (r#"laplacain(field: From("source"))"#, "laplacian"),
        (r#"laplacian(feild: From("source"))"#, "field"),
        (r#"laplacian(field: From("sorce"))"#, "source"),
        (r#"add(a: From("zone.haet"))"#, "heat"),
        (r#"add(a: Param("sped"))"#, "speed"),
        (r#"add(a: Expr("2 * speeed"))"#, "speed"),
        (r#"add(a: Expr("smothstep(0, 1, time)"))"#, "smoothstep"),
        (r#"grid(edges: "miror")"#, "mirror"),
        (r#"repaet(count: 2)"#, "repeat"),
        (r#"repeat(cuont: 2, state: {"x": (initial: 0, next: 1)})"#, "count"),
        (r#"repeat(state: {"x": (inital: 0, next: 1)})"#, "initial"),
    ];
    for (node, nearest) in cases {
        let error = error(&graph_with(header, &format!("{others}\n\"out\": {node}"), &["out"]));
        assert_eq!(error.help, Some(format!("did you mean `{nearest}`?")), "for {node}: {}", error.message);
        assert_eq!(places(&error), ["graph.ron:2"], "for {node}");
    }
}

#[test]
fn an_export_of_no_output_is_reported_on_its_line() {
    let error = error(&graph_with("\nexport: (files: {\"ot0\": \"out.png\"}),", r#""sum": add()"#, &["sum"]));
    assert_eq!((places(&error), error.help), (vec!["graph.ron:2".into()], Some("did you mean `out0`?".into())));
}

#[test]
fn a_cycle_lists_its_nodes_and_suggests_a_simulation_zone() {
    let nodes = r#""before": add(), "a": add(a: From("c"), b: From("before")), "b": add(a: From("a")),
        "c": add(a: absolute(field: From("b"))), "after": add(a: From("c"))"#;
    let ring = error(&graph(nodes, &["after"]));
    assert!(ring.message.ends_with("cycle: a → b → c → a"), "{}", ring.message);
    assert!(ring.help.unwrap().contains("simulation zone"));
    assert!(error(&graph(r#""me": add(a: From("me"))"#, &["me"])).message.ends_with("cycle: me → me"));
}

#[test]
fn every_fault_is_reported_at_once_and_none_twice() {
    let nodes = r#"
        "kind": no_such_kind(),
        "value": grid(size: (0, 4)),
        "element": gradient(field: grid(field: position())),
        "downstream": add(a: From("kind"), b: add(a: From("value"), b: From("element")))"#;
    let errors = errors_in(&Folder::new(), &graph(nodes, &["downstream", "element"]));
    let found: Vec<_> = errors.0.iter().flat_map(places).collect();
    assert_eq!(found, ["graph.ron:2", "graph.ron:3", "graph.ron:4"], "{errors}");
}

#[test]
fn a_wire_or_a_value_that_does_not_fit_says_why() {
    let cases = [
        ("gradient(field: grid(field: position()))", "expected scalar, but this is vector"),
        ("add(a: grid(size: (4, 4)), b: grid(size: (4, 4, 4)))", "expected a 2D grid, but this one is 3D"),
        ("add(a: position(), b: colour())", "one is vector and another colour"),
        ("position()", "no grid yet"),
        ("laplacian()", "needs the input `field`"),
        (r#"grid(location: "faces")"#, "only a vector can lie on faces"),
        (r#"boundary(field: grid(), left: "repeat")"#, "must both repeat"),
        (r#"grid(size: Expr("(frame, 4)"))"#, "change with time"),
        ("grid(size: (100000, 4))", "over the limit of 16384 cells a side"),
        ("grid(size: (2000, 2000, 2000))", "of memory, over the limit"),
        ("add(a: 1e300)", "finite"),
        (r#"add(a: Expr("iteration"))"#, "only known inside a repeat"),
        (r#"array(file: "missing.npy")"#, "missing.npy"),
        (r#"switch(on: "c", a: 1, b: 2)"#, "no case `c`"),
    ];
    for (node, reason) in cases {
        let message = error(&graph_of(node)).message;
        assert!(message.contains(reason), "{node} is refused with: {message}");
    }
}

#[test]
fn a_loop_that_is_miswired_says_how() {
    let cases = [
        (r#"repeat(state: {"x": (initial: 0, next: noise())})"#, "expected one value, but this varies"),
        (r#"repeat(state: {"x": (initial: noise(), next: 1)})"#, "no grid yet"),
        (r#"repeat(state: {"x": (initial: 0, next: coarsen(field: From("out.x")))})"#, "no grid yet"),
        (r#"repeat(until: grid(), state: {"x": (initial: 0, next: 1)})"#, "expected one value, but this is a grid"),
        (r#"repeat(count: 1.5, state: {"x": (initial: 0, next: 1)})"#, "whole number"),
        (r#"simulation(state: {"x": (initial: From("out.x"), next: 1)})"#, "`out`"),
        (
            r#"simulation(state: {"x": (initial: 0, next: 1)}, nodes: {"hidden": add()}), "b": add(a: From("hidden"))"#,
            "is inside `out`",
        ),
        (
            r#"repeat(state: {"x": (initial: 0, next: From("zone"))}, nodes: {
                "zone": simulation(state: {"y": (initial: From("out"), next: 1)}),
            })"#,
            "can't depend on the repeat around it",
        ),
    ];
    for (node, reason) in cases {
        let message = error(&graph(&format!(r#""out": {node}"#), &["out"])).message;
        assert!(message.contains(reason), "{node} is refused with: {message}");
    }
}

#[test]
fn a_syntax_error_is_on_its_own_line_after_wide_characters_and_windows_line_ends() {
    let text =
        "\u{feff}(\r\n  format: 1,\r\n  description: \"渦 → ∇×u\",\r\n  nodes: {\"é\": add(a: 1) \"b\": add()},\r\n)";
    let errors = errors_in(&Folder::new(), text);
    assert_eq!(places(&only(&errors)), ["graph.ron:4"]);
    assert!(errors.to_string().contains("graph.ron:4"), "{errors}");
}

#[test]
fn a_fault_that_cannot_be_seen_is_named() {
    for (text, cause) in
        [("(format: 1,\u{a0}fps: 30)", "U+00A0"), ("(format:\u{a0}1)", "U+00A0"), ("\u{feff}\n", "empty")]
    {
        let help = error(text).help.unwrap_or_default();
        assert!(help.contains(cause), "{text:?} gets `{help}`");
    }
}

#[test]
fn a_newer_format_or_kind_is_refused_as_newer() {
    let newer_format = error("(format: 99, particles: [])");
    assert!(newer_format.message.contains("format 99") && newer_format.help.unwrap().contains("newer version"));
    let newer_kind = error(&graph_with(r#"kinds: {"add": 99},"#, r#""sum": add()"#, &["sum"]));
    assert!(newer_kind.message.contains("version 99 of `add`"), "{}", newer_kind.message);
}

#[test]
fn a_users_broken_wgsl_is_reported_on_its_own_line() {
    let faults =
        ["let x = ;", "let x = in.feild;", "let x: i32 = in.field;", "let x = missing(1.0);", "return vec2f(1.0);"];
    for fault in faults {
        let folder = Folder::new();
        let manifest =
            r#"(format: 1, name: "mine", help: "", inputs: {"field": (type: Scalar)}, output: (element: Scalar))"#;
        folder.write("mine.ron", manifest);
        folder.write(
            "mine.wgsl",
            &format!("// ∇\nfn value(cell: Cell, in: Inputs) -> f32 {{\n    {fault}\n    return 1.0;\n}}\n"),
        );
        let text = graph_with(r#"imports: ["mine.ron"],"#, "\n\"used\": mine(field: grid())", &["used"]);
        let error = only(&errors_in(&folder, &text));
        assert_eq!(places(&error), ["graph.ron:2", "mine.wgsl:3"], "for `{fault}`: {}", error.message);
        assert_eq!(error.node.as_deref(), Some("used"));
    }
}

#[test]
fn a_group_that_includes_itself_is_refused() {
    let uses = |kind: &str| format!(r#"(outputs: {{"value": (value: {kind}())}})"#);
    for groups in [format!(r#""a": {}"#, uses("a")), format!(r#""a": {}, "b": {}"#, uses("b"), uses("a"))] {
        let message = error(&graph_with(&format!("groups: {{{groups}}},"), r#""out": a()"#, &["out"])).message;
        assert!(message.contains("contains itself"), "{message}");
    }
}

#[test]
fn a_default_that_uses_its_own_group_stops_at_a_limit() {
    let groups = r#"groups: {"a": (
        parameters: {"x": (type: Scalar, default: a()), "y": (type: Scalar, default: a())},
        outputs: {"value": (value: Param("x"))},
    )},"#;
    let errors = errors_in(&Folder::new(), &graph_with(groups, r#""out": a()"#, &["out"]));
    assert!(errors.0.iter().all(|error| error.message.contains("limit")), "{errors}");
}

#[test]
fn files_that_import_each_other_are_refused() {
    let folder = Folder::new();
    folder.write("other.ron", r#"(format: 1, imports: ["graph.ron"])"#);
    let error = only(&errors_in(&folder, r#"(format: 1, imports: ["other.ron"])"#));
    assert!(error.message.ends_with("graph.ron imports itself"), "{}", error.message);
    assert_eq!(places(&error), ["other.ron:1"]);
}
