//! Repeats, simulations, pyramids and switches, on sums with known answers.

use crate::harness::{Run, assert_close, effect, graph, graph_with, largest_difference, run};
use crate::lattice::Lattice;

#[test]
fn a_repeat_runs_as_often_as_it_is_told_and_hands_its_values_on_together() {
    let fibonacci = [0.0, 1.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0];
    for count in 0..7 {
        let nodes = format!(
            r#""pair": repeat(count: {count}, state: {{
                "a": (initial: grid(field: 0, size: (2, 2)), next: From("pair.b")),
                "b": (initial: grid(field: 1, size: (2, 2)), next: add(a: From("pair.a"), b: From("pair.b"))),
            }})"#
        );
        assert_eq!(run(&graph(&nodes, &["pair.a", "pair.b"])).numbers(0), fibonacci[count..count + 2]);
    }
}

#[test]
fn carried_values_can_go_round_in_a_ring() {
    let state = r#"state: {
        "a": (initial: 0, next: From("ring.b")),
        "b": (initial: 1, next: From("ring.c")),
        "c": (initial: 2, next: From("ring.a")),
    }"#;
    let wires = ["ring.a", "ring.b", "ring.c"];
    let mut zone = run(&graph(&format!(r#""ring": simulation({state})"#), &wires));
    for turns in 0..5 {
        let expected = [0, 1, 2].map(|start| ((start + turns) % 3) as f32);
        let repeat = format!(r#""ring": repeat(count: {turns}, {state})"#);
        assert_eq!(run(&graph(&repeat, &wires)).numbers(0), expected);
        assert_eq!(zone.numbers(turns), expected);
    }
}

#[test]
fn nested_repeats_each_count_their_own_iterations() {
    let nodes = r#""outer": repeat(count: 3, state: {"digits": (initial: 0, next: From("shifted"))}, nodes: {
        "inner": repeat(count: 5, state: {
            "sum": (initial: Expr("iteration"), next: add(a: From("inner.sum"), b: Expr("iteration"))),
        }),
        "shifted": multiply_add(a: From("outer.digits"), b: 100, c: From("inner.sum")),
    })"#;
    // Run i of the outer repeat appends i + (0 + 1 + 2 + 3 + 4).
    assert_eq!(run(&graph(nodes, &["outer"])).numbers(0), [101_112.0]);
}

#[test]
fn until_ends_a_repeat_after_an_odd_or_an_even_number_of_runs_or_at_its_count() {
    let nodes = r#""doubling": repeat(
        count: 6,
        until: subtract(a: reduce(field: From("twice"), operation: "maximum"), b: Expr("frame")),
        state: {"value": (initial: grid(field: 1, size: (3, 3)), next: From("twice"))},
        nodes: {"twice": multiply(a: From("doubling.value"), b: 2)},
    )"#;
    let mut doubling = run(&graph(nodes, &["doubling"]));
    for (frame, power_above) in [(0, 2.0), (2, 4.0), (5, 8.0), (15, 16.0), (16, 32.0), (1000, 64.0), (3, 4.0)] {
        assert_eq!(doubling.numbers(frame), [power_above], "at frame {frame}");
    }
}

#[test]
fn a_long_repeat_keeps_each_runs_own_numbers_across_submissions() {
    let nodes = r#""total": repeat(count: 3001, state: {
        "sum": (initial: 0, next: add(a: From("total.sum"), b: Expr("iteration"))),
    })"#;
    assert_eq!(run(&graph(nodes, &["total"])).numbers(0), [3000.0 * 3001.0 / 2.0]);
}

/// Counts its substeps, and sums dt and time · dt, at one frame a second.
fn integrator(inputs: &str) -> Run {
    let nodes = format!(
        r#""zone": simulation({inputs}, state: {{
            "steps": (initial: 0, next: add(a: From("zone.steps"), b: 1)),
            "elapsed": (initial: 0, next: add(a: From("zone.elapsed"), b: Expr("dt"))),
            "area": (initial: 0, next: add(a: From("zone.area"), b: Expr("time * dt"))),
        }})"#
    );
    run(&graph_with("fps: 1,", &nodes, &["zone.steps", "zone.elapsed", "zone.area"]))
}

#[test]
fn substeps_cut_a_frame_into_equal_steps_that_each_start_on_time() {
    for substeps in [1.0, 2.0, 4.0] {
        let mut zone = integrator(&format!("substeps: {substeps}"));
        assert_eq!(zone.numbers(0), [0.0; 3]);
        // The left Riemann sum of t up to T is T·(T − dt) / 2.
        assert_eq!(zone.numbers(3), [3.0 * substeps, 3.0, 3.0 * (3.0 - 1.0 / substeps) / 2.0]);
    }
}

#[test]
fn wired_substeps_are_rounded_up_and_kept_from_one_to_the_most() {
    let wanted = r#"reduce(field: grid(field: Expr("1.5 * time - 1"), size: (2, 2)), operation: "maximum")"#;
    let mut zone = integrator(&format!("substeps: {wanted}, most_substeps: 4"));
    // −1, 0.5, 2, 3.5 and 5 are wanted, so there are 1, 1, 2, 4 and 4.
    for (frame, steps) in (1..).zip([1.0, 2.0, 4.0, 8.0, 12.0]) {
        assert_eq!(zone.numbers(frame)[..2], [steps, frame as f32]);
    }
}

#[test]
fn wired_substeps_are_all_taken_up_to_the_hard_limit_and_fail_past_it() {
    let mut zone = integrator(r#"substeps: Keys([(0, 100), (1, 10001)])"#);
    assert_eq!(zone.numbers(1)[0], 100.0);
    let error = zone.0.render(2).unwrap_err().to_string();
    assert!(error.contains("`zone` needs 10001 steps to reach frame 2, over the limit of 10000"), "{error}");
}

/// Sums dt and time · dt over the steps that are no longer than 1 / `needed`, and refuses the rest.
fn paced(needed: &str, inputs: &str) -> Run {
    let nodes = format!(
        r#""zone": simulation(pace: From("zone.pace"), {inputs} state: {{
            "elapsed": (initial: 0, next: add(a: From("zone.elapsed"), b: From("step"))),
            "area": (initial: 0, next: multiply_add(a: From("step"), b: Expr("time + dt / 2"), c: From("zone.area"))),
            "pace": (initial: (0, 0), next: vector(x: Expr("{needed}"), y: multiply(a: From("count"), b: From("refused")))),
        }}, nodes: {{
            "refused": reroute(field: Expr("dt * ({needed}) > 1.001")),
            "step": mix(a: Expr("dt"), b: 0, amount: From("refused")),
            "count": add(a: component(field: From("zone.pace"), axis: "y"), b: 1),
        }})"#
    );
    run(&graph_with("fps: 1,", &nodes, &["zone.elapsed", "zone.area"]))
}

#[test]
fn a_paced_simulation_covers_each_moment_once_however_its_pace_rises() {
    for needed in ["3", "100", "if(time + dt > 1.3, 70, 4)", "1 + 30 * time"] {
        let mut zone = paced(needed, "");
        for frame in [1_u8, 2, 3, 1] {
            let (found, time) = (zone.numbers(frame.into()), f32::from(frame));
            assert!(largest_difference(&found, &[time, time * time / 2.0]) < 1e-4, "{needed}: {found:?} at {time} s");
        }
    }
}

#[test]
fn a_pace_past_the_most_substeps_fails_by_node_and_frame() {
    let mut zone = paced("if(time < 2, 8, 20)", "most_substeps: 8,");
    assert_eq!(zone.numbers(2)[0], 2.0);
    let error = zone.0.render(3).unwrap_err().to_string();
    assert!(error.contains("`zone` needs 20 steps to reach frame 3, but `most_substeps` is 8"), "{error}");
}

#[test]
fn a_simulation_that_refuses_every_step_fails() {
    let nodes = r#""zone": simulation(pace: From("zone"), most_substeps: 20, state: {"pace": (initial: (0, 0), next: (1, 99))})"#;
    let mut zone = run(&graph(nodes, &["zone"]));
    let error = zone.0.render(1).and_then(|()| zone.0.finish()).unwrap_err().to_string();
    assert!(error.contains("`most_substeps` is 20"), "{error}");
}

#[test]
fn a_simulation_inside_another_loop_steps_on_each_of_its_runs() {
    for outer in ["simulation(substeps: 3", "repeat(count: 3"] {
        let nodes = format!(
            r#""outer": {outer}, state: {{"seen": (initial: 0, next: From("inner"))}}, nodes: {{
                "inner": simulation(substeps: 2, state: {{"steps": (initial: 0, next: add(a: From("inner"), b: 1))}}),
            }})"#
        );
        assert_eq!(run(&graph(&nodes, &["outer"])).numbers(4), [4.0 * 3.0 * 2.0], "in {outer})");
    }
}

#[test]
fn a_simulation_two_repeats_deep_steps_on_each_run_of_both() {
    let nodes = r#""outer": repeat(count: 2, state: {"seen": (initial: 0, next: From("middle"))}, nodes: {
        "middle": repeat(count: 3, state: {"seen": (initial: From("outer"), next: From("inner"))}, nodes: {
            "inner": simulation(state: {"steps": (initial: 0, next: add(a: From("inner"), b: 1))}),
        }),
    })"#;
    assert_eq!(run(&graph(nodes, &["outer"])).numbers(4), [4.0 * 2.0 * 3.0]);
}

#[test]
fn a_simulation_sees_the_step_that_an_earlier_one_has_just_taken() {
    let nodes = r#"
        "total": simulation(state: {"sum": (initial: 0, next: add(a: From("total"), b: From("counter")))}),
        "counter": simulation(state: {"count": (initial: 0, next: add(a: From("counter"), b: 1))})"#;
    assert_eq!(run(&graph(nodes, &["counter", "total"])).numbers(4), [4.0, 1.0 + 2.0 + 3.0 + 4.0]);
}

/// Each level gives its own cell size, and the way up adds them all together.
fn sum_of_cell_sizes(size: &str, inputs: &str) -> String {
    let nodes = format!(
        r#""levels": pyramid(
            {inputs},
            down: (
                state: {{"level": (initial: grid(size: {size}), next: coarsen(field: From("levels.level")))}},
                nodes: {{"own": resample(field: cell_size(), like: From("levels.level"))}},
            ),
            bottom: (nodes: {{"last": resample(field: cell_size(), like: From("levels.level"))}}),
            up: (state: {{"sum": (initial: From("last"), next: add(a: From("own"), b: From("levels.sum")))}}),
        )"#
    );
    graph(&nodes, &["levels.sum"])
}

#[test]
fn a_pyramid_halves_until_it_is_small_or_has_enough_levels() {
    let cases: [(&[usize], _, _); 5] = [
        (&[16, 16], "smallest: 4", 3),
        (&[13, 5], "smallest: 1", 5),
        (&[16, 16], "smallest: 1, levels: 2", 2),
        (&[4, 4], "smallest: 4", 1),
        (&[5, 9, 3], "smallest: 2", 4),
    ];
    for (size, inputs, levels) in cases {
        let lattice = Lattice::new(size);
        let expected = lattice.scalars(|_| lattice.cell_size() * f64::from((1 << levels) - 1));
        assert_close(&run(&sum_of_cell_sizes(&lattice.ron(), inputs)).first(0), &expected, 1e-5, inputs);
    }
}

#[test]
fn a_pyramid_of_means_takes_the_whole_mean_back_to_every_cell() {
    let nodes = r#""means": pyramid(
        smallest: 1,
        down: (state: {"level": (initial: grid(field: position(), size: (8, 4)), next: coarsen(field: From("means.level")))}),
        up: (state: {"mean": (initial: From("means.level"), next: resample(field: From("means.mean"), like: From("means.level")))}),
    )"#;
    let expected = Lattice::new(&[8, 4]).vectors(|_| [0.5, 0.25, 0.0]);
    assert_close(&run(&graph(nodes, &["means"])).first(0), &expected, 1e-6, "the mean position");
}

#[test]
fn a_switch_follows_its_choice_or_its_boolean() {
    let parameters = r#"parameters: {
        "fuel": (type: Choice(["wood", "gas", "oil"]), default: "wood"),
        "lit": (type: Boolean, default: false),
    },"#;
    let nodes = r#"
        "heat": switch(on: Param("fuel"), wood: 1, gas: 2, otherwise: 3),
        "light": switch(on: Param("lit"), true: 10, false: 20)"#;
    let mut effect = effect(&graph_with(parameters, nodes, &["heat", "light"]));
    assert_eq!(Run::new(&effect).numbers(0), [1.0, 20.0]);
    for (fuel, lit, expected) in [("gas", "true", [2.0, 10.0]), ("oil", "false", [3.0, 20.0])] {
        effect.set("fuel", fuel).unwrap();
        effect.set("lit", lit).unwrap();
        assert_eq!(Run::new(&effect).numbers(0), expected);
    }
}
