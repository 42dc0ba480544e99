//! Births, against the integral of their rate and the statistics of their shapes.

use std::f32::consts::PI;

use super::{assert_near, at_time};

#[test]
fn births_follow_the_rate_the_bursts_and_the_distance_at_any_frame_rate() {
    let nodes = r#""ramped": point_emitter(shape: "point", position: 0, speed: 0, life: 9, rate: Expr("81 * time")),
        "bursting": point_emitter(shape: "point", position: 0, speed: 0, life: 9, rate: 0, burst: 2, burst_time: 0.25,
            burst_interval: 0.3),
        "moving": point_emitter(shape: "point", position: Expr("(3 * time, 0, 0)"), speed: 0, inherit: 0, life: 9, rate: 0,
            per_unit: 3.5),
        "all": particles(gravity: 0, emitters: [Record(base: From("ramped"), from: 1), Record(base: From("bursting"), from: 2),
            Record(base: From("moving"), from: 3)])"#;
    for fps in [4, 50] {
        let [from, age, x, id] = at_time(nodes, ["all.from", "all.age", "all.position.x", "all.id"], fps, 1.0);
        let of = |emitter: f32, values: &[f32]| -> Vec<_> {
            values.iter().zip(&from).filter(|(_, from)| **from == emitter).map(|(value, _)| *value).collect()
        };
        // 40.5·t² have been born by the time t. Within a step the rate is taken as steady.
        let ramped = Vec::from_iter((0..41).map(|n| 1.0 - (n as f32 / 40.5).sqrt()));
        assert_near(&of(1.0, &age), &ramped, 0.26 / fps as f32);
        assert_near(&of(2.0, &age), &[0.75, 0.75, 0.45, 0.45, 0.15, 0.15], 1e-5);
        assert_near(&of(3.0, &x), &Vec::from_iter((0..11).map(|n| n as f32 / 3.5)), 1e-3);
        assert!(id.iter().copied().eq((0..58).map(|id| id as f32)));
    }
}

#[test]
fn shapes_and_directions_are_filled_evenly() {
    let tests = [
        ("length(place_in_shape(luck, 'sphere', 2)) < 0.7", [0.49, 0.343]),
        ("length(place_in_shape(luck, 'disc', 2)) < 0.7", [0.49, 0.49]),
        ("place_in_shape(luck, 'sphere', 2, 'surface').y > 0.5", [1.0 / 3.0, 0.25]),
        ("place_in_shape(luck, 'box', (1, 2, 3), 'surface').x == 0.5", [2.0 / 6.0, 6.0 / 22.0]),
        ("place_in_shape(luck, 'line', 2).x > 0.5", [0.25, 0.25]),
        ("dot(spread_direction(luck, (3, 4, 0), 'cone', 60), (0.6, 0.8, 0)) > 0.4999", [1.0, 1.0]),
        ("spread_direction(luck, (0, 1, 0), 'cone', 90).y > 0.5", [2.0 / 3.0, 0.5]),
        ("abs(spread_direction(luck, (0, 1, 0), 'disc', 30).y) > 0.25", [1.0 - 0.25_f32.asin() / (PI / 6.0), 0.5]),
        ("spread_direction(luck, (0, 1, 0), 'sphere').x > 0.5", [1.0 / 3.0, 0.25]),
    ];
    for axes in [2, 3] {
        let nodes = format!(r#""luck": Formula("random_for(points(20000, {axes}))")"#);
        let found = at_time(&nodes, tests.map(|(test, _)| test), 1, 0.0);
        let shares = found.map(|passed| passed.iter().sum::<f32>() / 20000.0);
        assert_near(&shares, &tests.map(|(_, shares)| shares[axes - 2]), 0.012);
    }
}

#[test]
fn points_give_birth_where_and_when_they_fly_hit_and_die() {
    // It lands after 0.2 s, bounces straight back, and dies 0.13 s later.
    let nodes = r#""first": Record(position: Formula("points(1, 2) + (0, 0)"), velocity: (1, -5), life: 0.33, tag: (7, 8)),
        "parent": particles(initial: From("first"), gravity: 0, drag: 0, ground: true, ground_height: -1, bounce: 1, friction: 0,
            substeps: 3),
        "children": particles(gravity: 0, emitters: [
            event_emitter(events: From("parent.hit"), count: 2, speed: 0, inherit: 0),
            event_emitter(events: From("parent.died"), count: 1, speed: 0, inherit: 0),
            trail_emitter(parents: From("parent"), rate: 40, speed: 0, inherit: 0, radius: 0),
        ])"#;
    let fields = ["children.position.x", "children.position.y", "children.age", "children.radius", "children.tag.y"];
    let [x, y, age, radius, tag] = at_time(nodes, fields, 4, 0.5);
    let (trail, sudden): (Vec<_>, Vec<_>) = (0..x.len()).partition(|&index| radius[index] == 0.0);
    let places = Vec::from_iter(sudden.iter().flat_map(|&index| [x[index], y[index]]));
    assert_near(&places, &[0.2, -1.0, 0.2, -1.0, 0.33, -0.35], 1e-3);
    assert_near(&Vec::from_iter(trail.windows(2).map(|pair| x[pair[1]] - x[pair[0]])), &[0.025; 9], 1e-4);
    assert_near(&age, &Vec::from_iter(x.iter().map(|x| 0.5 - x)), 1e-4);
    assert!(tag.iter().all(|tag| *tag == 8.0));
}

#[test]
fn ramps_follow_life_and_speed() {
    let nodes = r#""some": Record(position: Formula("points(3) * (1, 0, 0)"), velocity: Formula("(0, points(3), 0)"),
            age: Formula("points(3)"), life: 4, radius: 2, colour: (0.5, 1, 1, 1)),
        "aged": over_life(points: From("some"), size: Ramp([(0, 0), (0.25, 1), (1, 0.25)])),
        "fast": over_speed(points: From("some"), fast: 2)"#;
    let found = at_time(nodes, ["aged.radius", "aged.colour.r", "fast.colour.g"], 1, 0.0);
    assert_near(&found.concat(), &[0.0, 2.0, 1.5, 0.5, 0.375, 0.25, 0.0, 0.5, 1.0], 1e-6);
}
