//! What the device decides for itself, and what comes back from it late, gives the frames that waiting would.

use eddyline_gpu::Error;
use eddyline_render::Effect;

use crate::harness::{GPU, LIBRARY, OrShow, Run, effect, graph};

fn on(effect: &Effect, is_cpu: bool) -> Run {
    Run::on(effect, &GPU.target().tuned_for_cpu(is_cpu))
}

/// The waits in some frames that follow one another.
fn waits(run: &mut Run, frames: std::ops::Range<u64>) -> u64 {
    run.0.render(frames.start - 1).or_show();
    run.0.take_counts();
    frames.for_each(|frame| run.0.render(frame).or_show());
    run.0.finish().or_show();
    run.0.take_counts().waits
}

/// A simulation that adds, in each step, the runs of a loop that is asked for `wanted` and may have `most`.
fn counting(wanted: &str, most: u32) -> Effect {
    let nodes = format!(
        r#""zone": simulation(state: {{"sum": (initial: grid(size: (9, 7)), next: From("count"))}}, nodes: {{
            "count": repeat(count: {most}, until: Expr("iteration + 1 >= {wanted}"), state: {{
                "sum": (initial: From("zone"), next: add(a: From("count"), b: 1)),
            }}),
        }})"#
    );
    effect(&graph(&nodes, &["zone"]))
}

#[test]
fn a_short_loop_ends_on_the_device_after_any_number_of_runs() {
    for most in [1, 2, 5] {
        let mut run = on(&counting("frame + 1", most), false);
        let sums: Vec<_> = (1..=7).map(|frame| run.numbers(frame)[0]).collect();
        let expected = (1..=7).map(|frame| (1..=frame).map(|wanted| most.min(wanted) as f32).sum());
        assert_eq!(sums, expected.collect::<Vec<f32>>());
        assert_eq!(waits(&mut run, 8..12), 0);
    }
}

#[test]
fn a_loop_within_one_that_has_ended_does_nothing() {
    let nodes = r#""outer": repeat(count: 4, until: Expr("iteration >= frame % 4"), state: {
        "sum": (initial: grid(size: (9, 7)), next: From("inner")),
    }, nodes: {
        "inner": repeat(count: 3, until: Expr("iteration >= floor(frame / 4)"), state: {
            "sum": (initial: add(a: From("outer"), b: 100), next: add(a: From("inner"), b: 1)),
        }),
    })"#;
    let mut run = on(&effect(&graph(nodes, &["outer"])), false);
    for frame in 0..12 {
        assert_eq!(run.numbers(frame), [((frame % 4 + 1) * (101 + frame / 4)) as f32], "at frame {frame}");
    }
    assert_eq!(run.0.take_counts().waits, 0);
}

#[test]
fn a_long_loop_is_recorded_for_the_runs_that_it_has_needed() {
    let mut run = on(&counting("6", 1000), false);
    assert_eq!(waits(&mut run, 3..13), 0);
    run.0.render(13).or_show();
    assert!(run.0.take_counts().passes < 40);
    assert_eq!(run.numbers(13), [6.0 * 13.0]);
}

#[test]
fn a_step_that_needed_more_runs_is_taken_again_with_all_that_was_captured_since() {
    let Run(mut runtime) = on(&counting("2 + 30 * (frame % 5 == 3)", 1000), false);
    let captures: Vec<_> =
        (0..12).map(|frame| runtime.render(frame).and_then(|()| runtime.capture(0)).or_show()).collect();
    let sums: Vec<_> = captures.into_iter().map(|capture| runtime.floats(capture).or_show()[0]).collect();
    let expected = (0..12).map(|frame| (0..frame).map(|step| if step % 5 == 3 { 32.0 } else { 2.0 }).sum());
    assert_eq!(sums, expected.collect::<Vec<f32>>());
}

#[test]
fn a_step_that_fails_only_by_its_own_wrong_guess_does_not_fail() {
    // Cut short, the loop leaves a count of substeps that is past the limit.
    let nodes = r#""wanted": repeat(count: 100, until: Expr("iteration >= 30 * (frame == 5)"), state: {
        "count": (initial: 0, next: reroute(field: Expr("2 + 20000 * (iteration < 30 * (frame == 5))"))),
    }),
    "zone": simulation(substeps: From("wanted"), state: {"steps": (initial: 0, next: add(a: From("zone"), b: 1))})"#;
    assert_eq!(on(&effect(&graph(nodes, &["zone"])), false).numbers(8), [16.0]);
}

#[test]
fn steps_that_a_pace_refuses_are_made_up_as_they_are_by_waiting() {
    // It needs 3 steps a frame, and then suddenly 40. It counts the time that they cover, and the steps.
    let nodes = r#""zone": simulation(pace: From("zone.pace"), state: {
        "pace": (initial: vector(x: 170), next: vector(x: From("needed"), y: From("refusals"))),
        "covered": (initial: 0, next: add(a: From("zone.covered"), b: mix(a: Expr("dt"), b: 0, amount: From("is_refused")))),
        "steps": (initial: 0, next: add(a: From("zone.steps"), b: subtract(a: 1, b: From("is_refused")))),
    }, nodes: {
        "needed": reroute(field: Expr("170 + 2220 * (frame >= 4)")),
        "is_refused": remap(field: multiply(a: component(field: From("zone.pace")), b: Expr("dt")), start: 1.1, end: 1.1),
        "refusals": multiply(a: add(a: component(field: From("zone.pace"), axis: "y"), b: 1), b: From("is_refused")),
    })"#;
    let effect = effect(&graph(nodes, &["zone.covered", "zone.steps"]));
    let [mut guessing, mut waiting] = [false, true].map(|is_cpu| on(&effect, is_cpu));
    let found = guessing.numbers(9);
    assert_eq!(found, waiting.numbers(9));
    assert!((found[0] - 9.0 / 60.0).abs() < 1e-6 && found[1] > 4.0 * 40.0, "{found:?}");
    assert_eq!(waits(&mut guessing, 10..16), 0);

    for frame in 3..7 {
        let [mut first, mut resumed] = [(); 2].map(|()| on(&effect, false));
        first.0.render(frame).or_show();
        resumed.0.resume(&first.0.snapshot().or_show().unwrap()).or_show();
        assert_eq!(resumed.numbers(9), found, "resumed at frame {frame}");
    }
}

#[test]
fn a_late_assertion_spoils_its_own_frame_and_those_after_but_none_before() {
    let nodes = r#""zone": simulation(state: {"count": (initial: 0, next: add(a: From("zone"), b: 1))}),
        "small": assert(value: From("zone"), high: 2.5)"#;
    let Run(mut runtime) = on(&effect(&graph(nodes, &["zone"])), false);
    let captures: Vec<_> =
        (0..5).map(|frame| runtime.render(frame).and_then(|()| runtime.capture(0)).or_show()).collect();
    assert_eq!(runtime.take_counts().waits, 0);
    for (frame, capture) in captures.into_iter().enumerate() {
        match runtime.floats(capture) {
            Ok(count) => assert!(frame < 3 && count == [frame as f32]),
            Err(error) => assert!(frame >= 3 && matches!(error, Error::Assertion { frame: 3.0, .. }), "{error}"),
        }
    }
}

#[test]
fn steady_frames_of_viscous_gas_and_of_water_never_wait() {
    let nodes = r#""gas": gas(air: air(size: (24, 32)), viscosity: 0.002, source: emitter(position: (0, 0.3)))"#;
    let water = Effect::open("reference/flood".as_ref(), &LIBRARY).or_show();
    for effect in [effect(&graph(nodes, &["gas"])), water] {
        assert_eq!(waits(&mut on(&effect, false), 3..9), 0);
    }
}
