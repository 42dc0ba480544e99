use eddyline_compile::Target;
use eddyline_graph::{Expr, PortType, formula};
use proptest::prelude::*;

use super::{assert_refused, graph, values};
use crate::harness::{LIBRARY, effect, largest_difference, plan, run, seeded};

/// Its cells are at x = 0.25 and 0.75, and y = 0.25.
const PAIR: &str = r#""at": grid(field: position(), size: (2, 1))"#;

#[test]
fn a_formula_is_worked_out_for_each_cell() {
    for (text, expected) in [
        ("gain * (1 + dot(at, (4, 8)))", vec![8.0, 12.0]),
        ("at.yx", vec![0.25, 0.25, 0.25, 0.75]),
        ("at.x * 0 + position.x", vec![0.25, 0.75]),
        ("(at.xy, 1, 2)", vec![0.25, 0.25, 1.0, 2.0, 0.75, 0.25, 1.0, 2.0]),
        ("dot((at.x, 1, 2, 3).rgb, (4, 0, 1))", vec![3.0, 5.0]),
        ("length(-at.x) + length((3 * at.y, 1))", vec![1.5, 2.0]),
        ("normalize((4 * at.x - 1, 0))", vec![0.0, 0.0, 1.0, 0.0]),
        ("cross((0, 0, 4), at)", vec![-1.0, 1.0, -1.0, 3.0]),
        ("cross(at, (0, 0, 4))", vec![1.0, -1.0, 1.0, -3.0]),
        ("cross(at, (0, 4))", vec![1.0, 3.0]),
        ("(4 * at.yx, 1, 2)", vec![1.0, 1.0, 1.0, 2.0, 1.0, 3.0, 1.0, 2.0]),
        ("if(at.x > 0.5, gain, -1) / 0 + 1 / 0 + remap(at.x, 0.25, end: 1.25)", vec![0.0, 0.5]),
        ("at.x - reduce(at.x, operation: 'maximum')", vec![-0.5, 0.0]),
        ("if(gain == 2, at.x, no_such_name)", vec![0.25, 0.75]),
    ] {
        let nodes = format!(r#"{PAIR}, "f": Formula("{text}")"#);
        let found = values(r#"parameters: {"gain": (type: Scalar, default: 2)},"#, &nodes, &["f"]);
        assert!(largest_difference(&found[0], &expected) < 1e-6, "{text}: {found:?}");
    }
}

/// The CPU's are Rust's own, in f64.
#[test]
fn each_function_gives_for_a_wire_what_it_gives_for_a_number() {
    let operators = ["%", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"].map(|operator| format!("a {operator} b"));
    let calls = Expr::functions().filter(|name| !["cross", "normalize", "dot", "ever"].contains(name)).map(|name| {
        let fits = |arguments: &&str| Expr::parse(&format!("{name}({arguments})"), &Nothing).is_ok();
        let count = ["1", "1, 1", "1, 1, 1"].iter().position(fits).unwrap() + 1;
        format!("{name}({})", ["a", "b", "c"][..count].join(", "))
    });
    let texts: Vec<_> = operators.into_iter().chain(calls).collect();
    for [a, b, c] in [[2.5, 3.0, 2.75], [-2.5, 3.0, 0.5], [7.25, -2.0, 0.0], [1.0, 1.0, 1.0]] {
        let texts = texts.iter().filter(|text| a > 0.0 || !["log(a)", "sqrt(a)"].contains(&text.as_str()));
        let (mut nodes, mut wires) = (String::new(), Vec::new());
        for (index, text) in texts.clone().enumerate() {
            nodes += &format!(
                r#""wired_{index}": Formula("{text}", (a: add(a: {a}), b: add(a: {b}), c: add(a: {c}))),
                "plain_{index}": Formula("{text}", (a: {a}, b: {b}, c: {c})),"#
            );
            wires.extend([format!("wired_{index}"), format!("plain_{index}")]);
        }
        let found = values("", &nodes, &Vec::from_iter(wires.iter().map(String::as_str)));
        for (text, pair) in texts.zip(found.chunks(2)) {
            let (wired, plain) = (pair[0][0], pair[1][0]);
            assert!(
                (wired - plain).abs() <= 1e-3 * plain.abs().max(1.0),
                "{text} of {a}, {b}, {c}: {wired} and {plain}"
            );
        }
    }
}

struct Nothing;

impl eddyline_graph::Names for Nothing {
    fn get(&self, _: &str) -> Option<Result<Expr, eddyline_graph::Diagnostic>> {
        None
    }

    fn all(&self) -> Vec<&str> {
        Vec::new()
    }
}

#[test]
fn a_name_is_an_input_then_another_node_then_a_parameter() {
    let header = r#"parameters: {"x": (type: Scalar, default: 1)},"#;
    let nodes = r#""other": Formula("x"), "own": Formula("x", (x: 100)), "x": add(a: Formula("x"), b: 10)"#;
    assert_eq!(values(header, nodes, &["x", "other", "own"]), [[11.0], [11.0], [100.0]]);
}

#[test]
fn a_field_whose_name_could_be_a_swizzle_is_one_component_of_a_join() {
    let nodes = format!(r#"{PAIR}, "r": Record(bar: Formula("at.x")), "f": Formula("(r.bar, 1)")"#);
    assert_eq!(values("", &nodes, &["f"]), [[0.25, 1.0, 0.75, 1.0]]);
}

#[test]
fn a_bypassed_formula_hands_on_the_first_node_that_it_names() {
    let nodes = r#""x": add(a: 3), "f": Formula("pi * x", (bypass: true))"#;
    assert_eq!(values("", nodes, &["f"]), [[3.0]]);
}

#[test]
fn numbers_in_square_brackets_are_a_list() {
    assert_eq!(values("", r#""f": Formula("(count(all), sum(all))", (all: [1, 2, 4]))"#, &["f"]), [[3.0, 7.0, 0.0]]);
}

#[test]
fn sums_of_long_lists_count_towards_the_limit_on_nodes() {
    let doubled = (0..11).map(|n| format!(r#""l{}": List(a: From("l{n}"), b: From("l{n}")),"#, n + 1));
    let each = r#""each": repeat(over: From("l11"), state: {"x": (initial: 0, next: Formula("sum(l11)"))})"#;
    let nodes = format!(r#""l0": List(a: 1, b: 2), {} {each}"#, String::from_iter(doubled));
    assert_refused(&graph("", &nodes, &["each"]), "expands past the limit");
}

#[test]
fn a_formula_with_no_wires_can_shape_the_plan() {
    let nodes = r#""side": Formula("1 + 2"), "g": grid(field: 1, size: Formula("(side, side - 1)"))"#;
    assert_eq!(run(&graph("", nodes, &["g"])).first(0).shape, [2, 3]);
}

#[test]
fn a_formula_is_one_pass_however_often_it_reads_a_value() {
    let nodes = format!(r#"{PAIR}, "a": laplacian(field: From("at")), "f": Formula("a.x * a.y + a.x / length(a)")"#);
    let plan = plan(&effect(&graph("", &nodes, &["f"])), &Target::default());
    assert_eq!(plan.resources.len(), 2, "{plan}");
}

#[test]
fn an_expression_takes_a_wired_parameter_and_its_speed() {
    let group = r#"groups: {"speed": (parameters: {"at": (type: Scalar)}, outputs: {"v": (value: Expr("(at - previous(at)) / dt"))})},"#;
    let nodes = r#""v": speed(at: multiply(a: Expr("time"), b: 3))"#;
    assert!((run(&graph(group, nodes, &["v"])).numbers(2)[0] - 3.0).abs() < 1e-4);
}

#[test]
fn a_wire_reaches_a_uniform() {
    let [plain, wired] = ["2", "add(a: 2)"].map(|speed| {
        run(&graph("", &format!(r#""n": grid(field: noise(speed: {speed}), size: (8, 8))"#), &["n"])).first(30).values
    });
    assert!(largest_difference(&plain, &wired) < 1e-4 && plain[0] != plain[9]);
}

/// Those of a kind's `pins` that refuse a wire, found by halving. Any other fault, such as a missing grid, is no matter.
fn refusing<'a>(kind: &str, grids: &str, pins: &[&'a str]) -> Vec<&'a str> {
    let wires: String = pins.iter().map(|input| format!("{input}: add(a: 1), ")).collect();
    let mut effect = effect(&graph("", &format!(r#""n": {kind}({grids}{wires})"#), &["n"]));
    effect.graph.parameters.insert("unset".into(), eddyline_graph::Port::of(PortType::Scalar).into());
    let Err(report) = effect.check(&Target::default()).map_err(|errors| errors.to_string()) else { return Vec::new() };
    if pins.len() > 1 {
        return pins.chunks(pins.len().div_ceil(2)).flat_map(|half| refusing(kind, grids, half)).collect();
    }
    let is_refusal = ["be wired", "not a wire", "doesn't change with time"].iter().any(|words| report.contains(words));
    if is_refusal { pins.to_vec() } else { Vec::new() }
}

#[test]
fn every_input_that_shows_a_pin_takes_a_wire() {
    let mut refusals = Vec::new();
    for (name, kind) in LIBRARY.kinds() {
        let (needed, optional): (Vec<_>, Vec<_>) = kind
            .inputs()
            .iter()
            .filter(|(_, port)| port.ty.takes_wires())
            .partition(|(_, port)| port.default.is_none());
        let pins = Vec::from_iter(optional.iter().filter(|(_, port)| port.has_pin).map(|(input, _)| input.as_str()));
        for size in ["(8, 8)", "(8, 8, 8)"].into_iter().take(if needed.is_empty() { 1 } else { 2 }) {
            let grids: String = needed.iter().map(|(input, _)| format!("{input}: grid(size: {size}), ")).collect();
            refusals.extend(refusing(name, &grids, &pins).into_iter().map(|input| format!("{name}.{input}")));
        }
    }
    assert!(refusals.is_empty(), "these show a pin, but refuse a wire: {refusals:?}");
}

#[test]
fn mistakes_are_named_at_their_place() {
    for (text, words) in [
        ("1 + att", "did you mean `at`?"),
        ("dot(at.x, at.y)", "a dot product needs a vector"),
        ("at.q", "there is no output or component `q`"),
        ("gradiant(at.x)", "did you mean `gradient`?"),
        ("clamp(at)", "`clamp` takes 3 arguments, not 1"),
        ("remap(at, ned: 1)", "did you mean `end`?"),
        ("at + 'left'", "not \"left\""),
        ("(at.xy, at.xy, 1)", "one to four components, not 5"),
        ("at *", "the expression ends"),
        ("image('a.png')", "a path can't be written in a formula"),
        ("at + (at.x, 0, 0, 1)", "one is vector and another colour"),
    ] {
        assert_refused(&graph("", &format!(r#"{PAIR}, "f": Formula("{text}")"#), &["f"]), words);
    }
    let errors = effect(&graph("", r#""f": Formula("1 + lost * 2")"#, &["f"])).check(&Target::default()).unwrap_err();
    let place = errors.0[0].places.last().unwrap();
    assert_eq!(&place.source.text[place.span.clone()], "lost");
    assert_refused(&graph("", r#""a": Formula("b"), "b": Formula("a")"#, &["a"]), "cycle");
}

#[test]
fn a_formula_that_calls_its_own_group_is_refused() {
    let group = r#"groups: {"again": (outputs: {"v": (value: Formula("1 + again()"))})},"#;
    assert_refused(&graph(group, r#""v": again()"#, &["v"]), "contains itself");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_text_compiles_or_is_refused(text in r"(at|r|l|\.(x|a|rgb)|sum\(|if\(|noise\(|min\(|ever\(|'a'|a:|[-+*/^(),<1 ]){1,9}") {
        let nodes = format!(r#"{PAIR}, "r": Record(a: From("at"), b: 1), "l": List(a: From("r")), "f": Formula("{text}")"#);
        let checked = effect(&graph("", &nodes, &["f"])).check(&Target::default());
        prop_assert!(formula::check(&text).is_ok() || checked.is_err());
        prop_assert!(formula::names(&text).iter().all(|name| text[name.span.clone()] == *name.name));
    }
}
