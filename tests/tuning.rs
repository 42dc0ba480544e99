//! Each way that the compiler tunes a plan gives what the plain way does.

use eddyline_compile::{Plan, Step, Storage, Target};
use eddyline_render::Effect;

use crate::harness::{GPU, LIBRARY, OrShow, Run, assert_close, effect, filter_error, graph, plan};

/// Rows of every length that a strip can leave over, and rows longer than a workgroup.
const SIZES: [&str; 8] = ["(1, 3)", "(2, 5)", "(7, 4)", "(8, 9)", "(69, 19)", "(5, 18, 4)", "(12, 5, 7)", "(37, 5, 3)"];

fn plain() -> Target {
    GPU.target().tuned_for_cpu(false)
}

fn tuned() -> Target {
    GPU.target().tuned_for_cpu(true)
}

#[track_caller]
fn assert_same_when_tuned(text: &str, tolerance: f64) -> Plan {
    let effect = effect(text);
    let [found, expected] = [tuned(), plain()].map(|target| Run::on(&effect, &target).frame(2));
    found.iter().zip(&expected).for_each(|(found, expected)| assert_close(found, expected, tolerance, text));
    plan(&effect, &tuned())
}

fn has_strips(plan: &Plan) -> bool {
    plan.resources.iter().any(|resource| resource.storage == Storage::Strips)
}

/// State that starts from a plain texture, and is swept, reduced and differentiated.
fn sweeping(size: &str, edges: &str) -> String {
    let nodes = format!(
        r#""start": boundary(field: grid(field: noise(), size: {size}), {edges}),
        "zone": simulation(state: {{"heat": (initial: From("start"), next: From("sweeps"))}}, nodes: {{
            "sweeps": repeat(count: 3, state: {{
                "heat": (initial: From("zone"), next: jacobi(field: From("sweeps"), rhs: multiply(a: From("zone"), b: 2))),
            }}),
        }}),
        "most": reduce(field: From("zone"), operation: "maximum"),
        "slope": multiply(a: gradient(field: From("zone"), location: "faces"), b: 0.01),
        "seen": resample(field: sample(field: From("start")), like: From("start"))"#
    );
    graph(&nodes, &["zone", "most", "slope", "seen"])
}

#[test]
fn strips_hold_what_plain_texels_do_at_any_width_and_boundary() {
    for size in SIZES {
        for edges in [r#"edges: "clamp""#, r#"edges: "wall", edge_value: 0.5, left: "constant", left_value: 2"#] {
            assert!(has_strips(&assert_same_when_tuned(&sweeping(size, edges), 1e-5)), "at {size}");
        }
    }
}

#[test]
fn a_field_that_wraps_round_stays_plain() {
    assert!(!has_strips(&assert_same_when_tuned(&sweeping("(6, 5)", r#"edges: "repeat""#), 1e-5)));
}

#[test]
fn state_goes_between_strips_and_plain_texels() {
    let effect = effect(&sweeping("(7, 4)", ""));
    let expected = Run::on(&effect, &plain()).first(3);
    for (from, to) in [(plain(), tuned()), (tuned(), plain()), (tuned(), tuned())] {
        let [mut first, mut adopting, mut resuming] = [&from, &to, &to].map(|target| Run::on(&effect, target));
        first.frame(2);
        adopting.0.adopt(&mut first.0).or_show();
        resuming.0.resume(&first.0.snapshot().or_show().unwrap()).or_show();
        assert_eq!([adopting.0.steps(), resuming.0.steps()], [Some(2); 2]);
        assert_close(&adopting.first(3), &expected, 1e-5, "adopted state");
        assert_close(&resuming.first(3), &expected, 1e-5, "resumed state");
    }
}

#[test]
fn multigrid_without_solids_solves_as_it_does_with_an_empty_mask_of_them() {
    for size in ["(37, 23)", "(65, 64)", "(19, 13, 11)"] {
        let nodes = format!(
            r#""flow": grid(field: multiply(a: noise(), b: (1, 0.5, 2)), size: {size}, location: "faces", edges: "slip"),
            "bare": project(velocity: From("flow"), iterations: 12),
            "masked": project(velocity: From("flow"), solid: grid(size: {size}), iterations: 12)"#
        );
        let text = graph(&nodes, &["bare", "masked"]);
        assert!(has_strips(&assert_same_when_tuned(&text, 1e-3)));
        let outputs = Run::new(&effect(&text)).frame(0);
        assert_close(&outputs[0], &outputs[1], 1e-3, size);
    }
}

#[test]
fn a_masked_node_is_its_field_inside_the_mask_and_zero_outside() {
    for size in SIZES {
        let nodes = format!(
            r#""mask": grid(field: noise(seed: 1), size: {size}),
            "field": grid(field: multiply(a: noise(), b: (1, 2, 3, 4)), size: {size}),
            "masked": within(mask: From("mask"), field: multiply(a: From("field"), b: noise(seed: 2))),
            "read_on": add(a: within(mask: noise(seed: 1), field: add(a: From("field"), b: 1)), b: 1)"#
        );
        let text = graph(&nodes, &["mask", "field", "masked", "read_on"]);
        assert_same_when_tuned(&text, 1e-5);
        let outputs = Run::on(&effect(&text), &tuned()).frame(0);
        for (index, (field, read_on)) in outputs[1].values.iter().zip(&outputs[3].values).enumerate() {
            let is_inside = outputs[0].values[index / 4] > 0.0;
            assert!((read_on - if is_inside { field + 2.0 } else { 1.0 }).abs() < 1e-5, "entry {index} at {size}");
            assert!(is_inside || outputs[2].values[index] == 0.0, "entry {index} at {size}");
        }
    }
}

#[test]
fn shadows_that_skip_clear_air_equal_those_that_do_not() {
    for light in ["(0, -1, 0)", "(0.8, -0.58, -0.12)", "(-1, 1, 1)", "subtract(a: position(), b: (0.7, 0.9, 0.2))"] {
        let nodes = r#""smoke": grid(field: sphere(centre: (0.4, 0.55, 0.3), radius: 0.07), size: (50, 61, 43)),
            "sparse": optical_depth(density: From("smoke"), extinction: 1, light: LIGHT),
            "a": cast_shadow(field: From("smoke"), light: LIGHT),
            "b": cast_shadow(field: From("a"), light: LIGHT, stage: 1),
            "c": cast_shadow(field: From("b"), light: LIGHT, stage: 2),
            "dense": cast_shadow(field: From("c"), light: LIGHT, stage: 3)"#;
        let outputs = Run::new(&effect(&graph(&nodes.replace("LIGHT", light), &["sparse", "dense"]))).frame(0);
        assert!(outputs[1].values.iter().any(|&depth| depth > 0.12), "the ball is 0.14 across");
        assert_close(&outputs[0], &outputs[1], 1e-3 + 0.14 * filter_error(), light);
    }
}

#[test]
fn state_that_goes_through_an_odd_number_of_passes_trades_two_textures() {
    let nodes = r#""zone": simulation(state: {"heat": (
        initial: grid(field: noise(), size: (8, 8)),
        next: jacobi(field: jacobi(field: jacobi(field: From("zone"), rhs: 0), rhs: 0), rhs: 0),
    )})"#;
    let plan = plan(&effect(&graph(nodes, &["zone"])), &plain());
    let steps = plan.programs.advance[0].flattened();
    assert_eq!(plan.resources.len(), 2, "{plan}");
    assert!(matches!(steps.last(), Some(Step::Move { .. })), "{plan}");
}

#[test]
fn the_plume_plans_at_most_64_bytes_a_cell_in_2d_and_80_in_3d() {
    for (size, cells, most) in [("512,512", 512 * 512, 64), ("64,64,64", 64 * 64 * 64, 80)] {
        for (solver, target) in [("jacobi", tuned()), ("multigrid", tuned()), ("multigrid", plain())] {
            let mut plume = Effect::open("reference/plume".as_ref(), &LIBRARY).or_show();
            plume.set("size", size).and_then(|()| plume.set("solver", solver)).unwrap();
            let bytes: u64 = plan(&plume, &target).resources.iter().map(|resource| resource.bytes()).sum();
            assert!(bytes <= most * cells, "{solver} at {size} takes {} bytes a cell", bytes / cells);
        }
    }
}

#[test]
fn a_group_can_ask_whether_a_parameter_is_wired() {
    let text = r#"(format: 1,
        outputs: {"fixed": (value: probe(input: 5)), "fed": (value: probe(input: time()))},
        groups: {"probe": (parameters: {"input": (type: Scalar)}, outputs: {"is": (value: Expr("wired(input)"))})},
    )"#;
    assert_eq!(Run::new(&effect(text)).numbers(0), [0.0, 1.0]);
}
