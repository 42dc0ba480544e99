//! A frame depends on its number alone, and a steady one makes nothing new.

use std::sync::Arc;

use crate::harness::{Folder, GPU, LIBRARY, OrShow, Run, effect, graph, graph_with, largest_difference, plan, run};
use crate::lattice::Lattice;

/// State, constants, noise in time, an odd ping-pong, and loops that are steered from the GPU.
fn busy_graph() -> Run {
    let nodes = r#"
        "start": grid(field: noise(), size: (24, 16)),
        "zone": simulation(
            substeps: multiply(a: reduce(field: From("start"), operation: "maximum"), b: 3),
            state: {"dye": (initial: From("start"), next: From("settle"))},
            nodes: {
                "moved": advect(field: From("zone"), velocity: curl_noise(speed: 2)),
                "smooth": repeat(count: 3, state: {
                    "dye": (initial: From("moved"), next: jacobi(field: From("smooth"), rhs: From("start"))),
                }),
                "settle": repeat(count: 4, until: Expr("iteration >= frame % 3"), state: {
                    "dye": (initial: From("smooth"), next: jacobi(field: From("settle"), rhs: 0)),
                }),
            },
        ),
        "shown": add(a: From("zone"), b: From("start"))"#;
    run(&graph_with("pre_roll: 0.05,", nodes, &["shown", "zone"]))
}

#[test]
fn seeking_gives_the_same_bits_as_a_fresh_run() {
    let mut wanderer = busy_graph();
    for frame in [6, 2, 2, 3, 0, 7] {
        assert_eq!(wanderer.frame(frame), busy_graph().frame(frame), "at frame {frame}");
    }
    assert!(largest_difference(&wanderer.first(7).values, &wanderer.first(6).values) > 0.0, "it stands still");
}

#[test]
fn starting_again_remakes_an_initial_value_whose_texture_has_been_reused() {
    let nodes = r#""zone": simulation(state: {
        "heat": (initial: grid(field: 5, size: (1, 1)), next: jacobi(field: add(a: From("zone"), b: 1), rhs: 0)),
    })"#;
    let mut heat = run(&graph_with("", nodes, &["zone"]));
    assert_eq!([3, 0, 1].map(|frame| heat.numbers(frame)), [[8.0], [5.0], [6.0]]);
}

#[test]
fn a_simulation_can_be_left_uncompiled_until_it_steps() {
    let nodes = r#""sum": simulation(state: {"x": (initial: 2, next: multiply(a: From("sum"), b: 3))})"#;
    let gpu = eddyline_render::device::open(None).or_show();
    let plan = std::sync::Arc::new(plan(&effect(&graph(nodes, &["sum"])), &gpu.target()));
    let mut run = Run(eddyline_gpu::Runtime::new(&gpu.deferring_steps(), plan.clone()).or_show());
    assert!(run.numbers(0) == [2.0] && gpu.pipeline_count() < plan.kernels.len());
    assert!(run.numbers(2) == [18.0] && gpu.pipeline_count() == plan.kernels.len());
}

#[test]
fn a_steady_frame_creates_nothing() {
    let mut busy = busy_graph();
    (0..4).for_each(|frame| drop(busy.frame(frame)));
    let warm = busy.0.created();
    (4..16).chain(0..4).for_each(|frame| drop(busy.frame(frame)));
    assert_eq!(busy.0.created(), warm);
}

#[test]
fn a_capture_keeps_its_frame_while_later_ones_are_made() {
    let Run(mut runtime) = run(&graph_with("", r#""now": add(a: Expr("frame"))"#, &["now"]));
    let captures = [3, 4, 5].map(|frame| runtime.render(frame).and_then(|()| runtime.capture(0)).unwrap());
    assert_eq!(captures.map(|capture| runtime.floats(capture).unwrap()), [[3.0], [4.0], [5.0]]);
}

#[test]
fn a_file_survives_the_loops_that_start_from_it_and_a_new_upload_starts_again() {
    let folder = Folder::new();
    folder.write_array("start.npy", &Lattice::new(&[1, 1]).scalars(|_| 3.0));
    let nodes = r#""file": array(file: "start.npy"),
        "doubled": repeat(count: 3, state: {"value": (initial: From("file"), next: multiply(a: From("doubled"), b: 2))}),
        "zone": simulation(state: {"value": (initial: From("file"), next: add(a: From("zone"), b: From("doubled")))})"#;
    let mut sum = folder.run(&graph_with("", nodes, &["zone"]));
    assert_eq!([sum.numbers(2), sum.numbers(1)], [[3.0 + 2.0 * 24.0], [3.0 + 24.0]]);
    sum.0.upload(0, &[1.0]).unwrap();
    assert_eq!(sum.numbers(1), [1.0 + 8.0]);
}

#[test]
fn a_number_that_is_not_finite_fails_its_frame_and_no_other() {
    let nodes = r#""zone": simulation(state: {"sum": (initial: 0, next: From("more"))}, nodes: {
        "more": add(a: From("zone"), b: Expr("2 / (2 - frame)")),
    })"#;
    let mut sum = run(&graph_with("", nodes, &["zone"]));
    let error = sum.0.render(5).unwrap_err().to_string();
    assert!(error.contains("more") && error.contains("frame 2"), "{error}");
    assert_eq!(sum.numbers(2), [1.0 + 2.0]);
}

#[test]
fn a_stroke_can_outgrow_its_texture_with_the_plan_changed_in_place() {
    let painted = |count: u32| {
        let points: String = (0..count).map(|index| format!("({}, 0.5),", f64::from(index) / 2000.0)).collect();
        let strokes = format!(r#"Strokes([(brush: "comb", radius: 0.2, strength: 1, points: [{points}])])"#);
        let nodes = format!(r#""map": paint_flow(flow: grid(field: (0, 0), size: (8, 8)), strokes: {strokes})"#);
        effect(&graph_with("", &nodes, &["map"]))
    };
    let (mut run, long) = (Run::new(&painted(100)), painted(2000));
    let (before, grown) = (run.first(0), Arc::new(plan(&long, &GPU.target())));
    assert!(grown.resources != run.0.plan().resources && run.0.replan(&grown).or_show());
    let after = run.first(0);
    assert!(after.values != before.values && after.values == Run::new(&long).first(0).values);
}

#[test]
fn every_trial_passes_while_the_device_counts_its_passes() {
    let gpu = GPU.clone().with_passes_counted();
    for trial in eddyline_render::doctor::TRIALS {
        let (error, _) = trial.run(&gpu, &LIBRARY).or_show();
        assert!(error <= trial.tolerance, "{} is out by {error}", trial.name);
    }
}

#[test]
fn a_rough_repeat_goes_on_from_where_it_stopped_and_ends_as_a_render_does() {
    // After n runs, the sum is n (n + 1) / 2. One piece of state is read at its neighbours, so it trades places.
    let nodes = r#"
        "sums": repeat(count: 7, rough: 2, state: {
            "plain": (initial: grid(field: Expr("time"), size: (80, 80)), next: add(a: From("sums.plain"), b: Expr("iteration + 1"))),
            "soft": (initial: From("ones"), next: add(a: soften(field: From("sums.soft")), b: Expr("iteration + 1"))),
        }),
        "ones": grid(field: Expr("1 + time"), size: (80, 80)),
        "after": soften(field: soften(field: add(a: From("sums.plain"), b: From("sums.soft"))))"#;
    let mut run = run(&graph(nodes, &["after"]));
    let whole = run.first(0);
    for (further, runs) in [(None, 2.0), (Some(1), 3.0), (Some(1), 4.0), (None, 2.0), (Some(3), 5.0), (Some(9), 7.0)] {
        run.0.render_roughly(further);
        assert!((run.numbers(0)[0] - (1.0 + runs * (runs + 1.0))).abs() < 1e-3, "after {runs} runs");
        assert_eq!(run.0.refined_share(), (runs < 7.0).then_some(runs / 7.0));
    }
    run.0.render_roughly(Some(1));
    assert_eq!(run.first(0).values, whole.values);
}
