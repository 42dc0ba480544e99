//! Six-way light maps, their emission, and `relight`.

use eddyline_io::Array;

use super::{STRAIGHT, VIEWS, assert_near, ball, outputs, pixels};
use crate::harness::{graph_of, run};
use crate::lattice::length;

const MAPS: [&str; 2] = ["six_way_a", "six_way_b"];

/// Checks the maps of something round, in the middle of the picture.
#[track_caller]
fn assert_bright_on_own_sides([a, b]: &[Array; 2], what: &str) {
    let middle = [0.5, 0.5 * a.shape[0] as f64 / a.shape[1] as f64];
    let mean = |map: &Array, channel: usize, holds: &dyn Fn([f64; 2], f64) -> bool| {
        let held =
            pixels(map).zip(pixels(a)).filter(|(([x, y, _], _), (_, a))| holds([x - middle[0], y - middle[1]], a[3]));
        let (light, opacity) = held.fold((0.0, 0.0), |sums, ((_, map), (_, a))| (sums.0 + map[channel], sums.1 + a[3]));
        light / opacity
    };
    for (map, side) in [(a, 1.0), (b, -1.0)] {
        for axis in 0..2 {
            let half = |axis: usize, side: f64, channel| mean(map, channel, &|place, _| side * place[axis] > 0.0);
            let (own, far) = (half(axis, side, axis), half(axis, -side, axis));
            assert!(own > 1.8 * far, "{what}: {own} on side {side} of axis {axis}, and {far} opposite");
            assert_near(&[half(1 - axis, 1.0, axis) / half(1 - axis, -1.0, axis)], &[1.0], 0.1, (what, side, axis));
        }
    }
    let core = |map| mean(map, 2, &|[x, y], _| length([x, y, 0.0]) < 0.08);
    let back_at_edge = mean(a, 2, &|_, opacity| opacity < 0.6);
    assert!(
        back_at_edge > 0.6 && core(a) < 0.15,
        "{what}: back is {back_at_edge} at the edge, {} in the core",
        core(a)
    );
    assert!(core(b) > 0.5, "{what}: front is {} in the core", core(b));
    for ((place, a), (_, b)) in pixels(a).zip(pixels(b)) {
        assert!(
            a[..3].iter().chain(&b[..3]).all(|light| (0.0..=a[3] + 1e-3).contains(light)),
            "{a:?}, {b:?} at {place:?}"
        );
    }
}

#[test]
fn each_map_of_a_ball_is_bright_on_its_own_side_from_any_camera() {
    let puff = "grid(field: sphere(radius: 0.28, softness: 0.2), size: (40, 40, 40))";
    for view in VIEWS {
        let maps = outputs(&view.stage(&format!("density: {puff}, thickness: 20, shadows: 1")), MAPS);
        assert_bright_on_own_sides(&maps, &format!("{view:?}"));
    }
}

#[test]
fn each_map_of_a_flat_puff_is_bright_on_its_own_side() {
    let puff = "grid(field: sphere(radius: 0.2, softness: 0.3), size: (64, 64))";
    let maps = outputs(&format!("passes_2d(density: {puff}, thickness: 8, relief: 0.15, size: (48, 48))"), MAPS);
    assert_bright_on_own_sides(&maps, "2D");
}

/// The mean of something over the orders of scattering, each of which sees half the last one's extinction.
fn over_orders(of_scale: impl Fn(f64) -> f64) -> f64 {
    let weighted =
        |of: &dyn Fn(f64) -> f64| (0..4).map(|order| 0.45_f64.powi(order) * of(0.5_f64.powi(order))).sum::<f64>();
    weighted(&of_scale) / weighted(&|_| 1.0)
}

/// The integral of exp(−rate · t) from 0 to `depth`.
fn faded(rate: f64, depth: f64) -> f64 {
    if rate == 0.0 { depth } else { (1.0 - (-rate * depth).exp()) / rate }
}

#[test]
fn a_slab_is_lit_from_the_back_and_the_front_as_the_closed_forms_say() {
    let depth = 2.0;
    let back = over_orders(|scale| (-scale * depth).exp() * faded(1.0 - scale, depth));
    let front = over_orders(|scale| faded(1.0 + scale, depth));
    let cube = STRAIGHT.stage(&format!("density: grid(field: 1, size: (48, 48, 48)), thickness: {depth}, shadows: 1"));
    let layer = format!("stage_2d(density: grid(field: 1, size: (8, 8)), thickness: {depth}, size: (40, 32))");
    for stage in [cube, layer] {
        let [a, b] = outputs(&stage, MAPS).map(|map| STRAIGHT.on_ball(&map));
        for ((_, a), (_, b)) in a.into_iter().zip(b) {
            assert_near(&[a[2], b[2], a[3]], &[back, front, faded(1.0, depth)], 0.015, &stage);
        }
    }
}

#[test]
fn a_cube_is_lit_from_its_sides_as_the_closed_form_says() {
    let stage = STRAIGHT.stage("density: grid(field: 1, size: (48, 48, 48)), thickness: 3, shadows: 1");
    let [a, b] = outputs(&stage, MAPS).map(|map| STRAIGHT.on_ball(&map));
    let lit = |within: f64| faded(1.0, 3.0) * over_orders(|scale| (-scale * 3.0 * within).exp());
    for (([x, y, _], a), (_, b)) in a.into_iter().zip(b) {
        assert_near(&[a[0], a[1], b[0], b[1]], &[1.0 - x, 1.0 - y, x, y].map(lit), 0.01, (x, y));
    }
}

#[test]
fn the_maps_are_as_opaque_as_the_picture_and_empty_around_it() {
    let view = VIEWS[2];
    let inputs = format!("density: {}, thickness: 4, cutoff: 0.2, supersampling: 2", ball());
    let [picture, a, b] = outputs(&view.stage(&inputs), ["image", "six_way_a", "six_way_b"]);
    for ((place, picture), (_, a)) in pixels(&picture).zip(pixels(&a)) {
        assert_near(&a[3..], &picture[3..], 0.01, place);
    }
    [picture, a, b].iter().for_each(|output| view.assert_around_ball(output, &[0.0; 4]));
}

#[test]
fn emission_is_hidden_by_smoke_and_needs_none() {
    for thickness in [0.0, 3.0] {
        let inputs =
            format!("density: grid(field: 1, size: (16, 16, 16)), thickness: {thickness}, emission: (6, 3, 1)");
        let stage = STRAIGHT.stage(&format!("{inputs}, emission_scale: 5"));
        let [emission, b] = outputs(&stage, ["emission", "six_way_b"]).map(|output| STRAIGHT.on_ball(&output));
        let [red, green, blue] = [6.0, 3.0, 1.0].map(|light| light * faded(thickness, 1.0));
        for ((_, emission), (_, b)) in emission.into_iter().zip(b) {
            assert_near(&emission, &[red, green, blue, 0.0], 1e-3, thickness);
            assert_near(&b[3..], &[(0.2126 * red + 0.7152 * green + 0.0722 * blue) / 5.0], 1e-3, thickness);
        }
    }
}

#[test]
fn relight_weighs_each_map_by_the_square_of_the_lights_part_on_its_side() {
    let maps = "six_way_a: grid(field: (1, 2, 3, 0.5), size: (1, 1)), six_way_b: (4, 5, 6, 0.25)";
    let colours = "key: (1, 0, 0), sky: (0, 1, 0), fire: Ramp([(0, (0, 0, 0)), (1, (0, 0, 1))]), emission_scale: 12";
    let lights = [
        ("(-2, 0, 0)", 1.0),
        ("(0, -1, 0)", 2.0),
        ("(0, 0, 1)", 3.0),
        ("(1, 0, 0)", 4.0),
        ("(0, 1, 0)", 5.0),
        ("(0, 0, -1)", 6.0),
        ("(-3, 0, -4)", 0.36 * 1.0 + 0.64 * 6.0),
    ];
    for (light, keyed) in lights {
        let lit = run(&graph_of(&format!("relight({maps}, {colours}, light: {light})"))).first(0);
        let found: Vec<_> = lit.values.into_iter().map(f64::from).collect();
        assert_near(&found, &[keyed, 3.5, 3.0 * 0.75, 0.5], 1e-4, light);
    }
}
