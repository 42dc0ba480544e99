//! Points are born and die with no capacity set, and how room is found for them shows in no result.

use eddyline_compile::Target;
use eddyline_gpu::Error;
use eddyline_render::Effect;

use super::effect_of;
use crate::harness::{GPU, OrShow, Run};

/// Each step gives birth to `births` points, which are numbered, and live for three steps.
fn flock(births: &str) -> Effect {
    let nodes = format!(
        r#""nest": points(count: Expr("{births}")),
        "life": simulation(state: {{"all": (initial: Record(position: Formula("points(0) * (0, 0, 0)"), age: 0, number: 0), next: From("living"))}}, nodes: {{
            "joined": join_points(first: From("life.all"), second: Record(position: Formula("nest * (1, 0, 0)"), number: From("nest"))),
            "older": Record(base: From("joined"), age: Formula("joined.age + 1"), position: Formula("joined.position + (0, 1, 0)")),
            "living": keep_points(points: From("older"), keep: Formula("older.age <= 3")),
        }}),
        "twins": copy_points(points: From("life.all"), count: Formula("life.all.age == 1"))"#
    );
    effect_of(&nodes, &["life.all.number + 1000000 * life.all.position.y", "twins.number"])
}

const SURGES: &str = "100 + 9000 * (frame == 4) + 70000 * (frame == 9)";

fn expected(frame: u64) -> [Vec<f32>; 2] {
    let births = |step: u64| 0..100 + 9000 * u64::from(step == 4) + 70000 * u64::from(step == 9);
    let living = (frame.saturating_sub(3)..frame)
        .flat_map(|step| births(step).map(move |number| number + 1_000_000 * (frame - step)));
    [
        living.map(|value| value as f32).collect(),
        frame.checked_sub(1).into_iter().flat_map(births).map(|value| value as f32).collect(),
    ]
}

fn on(effect: &Effect, is_cpu: bool) -> Run {
    Run::on(effect, &GPU.target().tuned_for_cpu(is_cpu))
}

#[test]
fn a_surge_loses_no_point_whether_room_is_guessed_or_waited_for() {
    for is_cpu in [false, true] {
        let Run(mut runtime) = on(&flock(SURGES), is_cpu);
        let mut capture =
            |frame| runtime.render(frame).and_then(|()| Ok([runtime.capture(0)?, runtime.capture(1)?])).or_show();
        let captures: Vec<_> = (0..15).map(&mut capture).collect();
        for (frame, captures) in (0..).zip(captures) {
            assert!(captures.map(|capture| runtime.floats(capture).or_show()) == expected(frame), "at frame {frame}");
        }
    }
}

#[test]
fn a_count_that_rises_steadily_is_never_waited_for() {
    let mut run = on(&flock("1000 * 1.03 ^ frame"), false);
    run.frame(7);
    run.frame(8);
    let before = (run.0.take_counts(), run.0.memory_bytes()).1;
    (9..60).for_each(|frame| run.0.render(frame).or_show());
    run.0.finish().or_show();
    assert_eq!(run.0.take_counts().waits, 0);
    assert!(run.0.memory_bytes() > 3 * before);
}

#[test]
fn state_goes_on_in_a_runtime_that_has_less_room_or_more() {
    let effect = flock(SURGES);
    let [mut first, mut resumed, mut restored] = [(); 3].map(|()| Run::new(&effect));
    first.frame(6);
    let (snapshot, checkpoint) = (first.0.snapshot().or_show().unwrap(), first.0.checkpoint().or_show().unwrap());
    first.frame(12);
    resumed.0.resume(&snapshot).or_show();
    first.0.resume(&snapshot).or_show();
    restored.0.restore(&checkpoint).or_show();
    for run in [&mut first, &mut resumed, &mut restored] {
        assert!(run.frame(7).into_iter().map(|output| output.values).eq(expected(7)));
    }
}

#[test]
fn points_past_the_memory_or_the_limit_are_an_error_that_names_their_source() {
    for is_cpu in [false, true] {
        let target = Target { memory_budget: 4 << 20, ..GPU.target().tuned_for_cpu(is_cpu) };
        let fail = |births| {
            let Run(mut runtime) = Run::on(&flock(births), &target);
            runtime.render(8).and_then(|()| runtime.finish()).expect_err(births)
        };
        let crowded = fail("50000 * (frame > 1)");
        assert!(
            matches!(&crowded, Error::TooManyPoints { sources, .. } if sources.contains(&"nest".into())),
            "{crowded}"
        );
        assert!(crowded.to_string().contains("--memory"), "{crowded}");
        assert!(fail("1e30 * (frame == 3)").to_string().starts_with("node `nest` has"));
    }
}
