//! Keeping, copying and joining points, against the same done with lists.

use proptest::prelude::*;

use super::effect_of;
use crate::harness::{GPU, OrShow, Run, plan, seeded};

/// Makes a run take other numbers, with the kernels that it has.
fn frame_of(run: &mut Option<Run>, nodes: &str, formulas: &[&str]) -> Vec<Vec<f32>> {
    let effect = effect_of(nodes, formulas);
    let is_kept = run.as_mut().is_some_and(|run| run.0.replan(&plan(&effect, &GPU.target()).into()).or_show());
    let run = if is_kept { run.as_mut().expect("it was kept") } else { run.insert(Run::new(&effect)) };
    run.frame(0).into_iter().map(|output| output.values).collect()
}

#[test]
fn kept_and_copied_points_are_those_of_a_list() {
    let run = std::cell::RefCell::new(None);
    let counts = prop_oneof![0..3_u32, 254..259_u32, 1022..1027_u32, 3000..9000_u32, 65_530..70_000_u32];
    proptest!(seeded(12), |(count in counts, period in 1..7_u32, copies in 1..5_u32)| {
        let nodes = format!(
            r#""number": points(count: Expr("{count} + 0 * time")),
            "all": Record(position: Formula("(number, 0, 1)"), number: From("number"), tag: 7),
            "kept": keep_points(points: From("all"), keep: Formula("round(number - {period} * floor((number + 0.5) / {period})) == 0")),
            "copied": copy_points(points: From("kept"), count: Formula("round(kept.number - {copies} * floor((kept.number + 0.5) / {copies}))")),
            "joined": join_points(first: From("kept"), second: Record(position: From("copied.position"), copy: From("copied.copy")))"#
        );
        let found = frame_of(&mut run.borrow_mut(), &nodes, &["joined.position.x", "joined.copy", "joined.tag"]);
        let kept = (0..count).step_by(period as usize);
        let copied = kept.clone().flat_map(|number| (0..number % copies).map(move |copy| [number, copy, 0]));
        let expected: Vec<_> = kept.map(|number| [number, 0, 7]).chain(copied).collect();
        for (column, found) in found.iter().enumerate() {
            prop_assert!(found.iter().copied().eq(expected.iter().map(|row| row[column] as f32)), "column {column}");
        }
    });
}

#[test]
fn a_grid_is_picked_from_along_x_then_y_then_z() {
    let nodes = r#""cells": grid(field: Formula("dot(position - 0.5, (1, 3, 12))"), size: (3, 4, 5), width: 3)"#;
    let found = Run::new(&effect_of(nodes, &["pick(cells, points(point_count(cells)))"])).first(0);
    assert_eq!(found.values, Vec::from_iter((0..60).map(|cell| cell as f32)));
}

#[test]
fn state_keeps_its_own_count_when_the_points_that_it_started_on_change() {
    let nodes = r#""now": Formula("points(frame + 1) + 10 * frame"),
        "first": simulation(state: {"p": (initial: From("now"), next: Formula("first.p + 1"))}),
        "last": simulation(state: {"p": (initial: From("now"), next: From("now"))})"#;
    let found = Run::new(&effect_of(nodes, &["first", "last"])).frame(3);
    assert_eq!([&found[0].values[..], &found[1].values], [&[3.0][..], &[20.0, 21.0, 22.0]]);
}
