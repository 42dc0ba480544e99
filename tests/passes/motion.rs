//! Motion vectors are the velocity of what is seen, in widths of the picture a second.
//!
//! Rays find a ball's surface only to within a cell, and the tolerances are what a cell's depth does to its speed.

use std::path::Path;

use eddyline_io::Array;
use eddyline_render::Effect;

use super::{PIXELS, STRAIGHT, VIEWS, View, assert_near, ball, outputs, pixels};
use crate::harness::{LIBRARY, OrShow, Run, graph_with, run};
use crate::lattice::{Lattice, Point, along, length};

const VELOCITY: Point = [0.5, -0.3, 0.8];
const INSTANT: f64 = 1e-5;

fn speed(before: [f64; 2], after: [f64; 2]) -> [f64; 2] {
    [0, 1].map(|axis| (after[axis] - before[axis]) / INSTANT)
}

#[test]
fn a_ball_of_smoke_or_a_solid_one_crosses_the_picture_as_its_surface_does() {
    let ([x, y, z], ball) = (VELOCITY, ball());
    let smoke = format!("density: {ball}, cutoff: 0.5, thickness: 1000, velocity: ({x}, {y}, {z})");
    let solid =
        format!("density: grid(size: (32, 32, 32)), velocity: 9, solid: {ball}, solid_velocity: ({x}, {y}, {z})");
    for (view, inputs) in VIEWS.into_iter().flat_map(|view| [(view, &smoke), (view, &solid)]) {
        let [motion] = outputs(&view.stage(inputs), ["motion"]);
        for (point, found) in view.on_ball(&motion) {
            let expected = speed(view.place_in_picture(point), view.place_in_picture(along(point, VELOCITY, INSTANT)));
            assert_near(&found[..2], &expected, 0.012, (view, point));
            assert_near(&found[2..], &[1.0], 0.01, "what is seen");
        }
        view.assert_around_ball(&motion, &[0.0; 3]);
    }
}

/// The motion of a still ball in one frame. `shot` is a stage or `passes`, less its smoke and size.
fn motion_of_ball(shot: &str, frame: u64) -> Array {
    let smoke =
        format!(r#"(density: From("ball"), cutoff: 0.5, thickness: 1000, size: {}, "#, Lattice::new(&PIXELS).ron());
    let nodes = format!(r#""ball": {}, "shot": {}"#, ball(), shot.replacen('(', &smoke, 1));
    run(&graph_with("fps: 240,", &nodes, &["shot.motion"])).first(frame)
}

#[test]
fn a_camera_that_orbits_a_still_ball_sees_it_turn_however_it_is_animated() {
    let view = VIEWS[2];
    let camera = |azimuth: &str| {
        format!(r#"camera(volume: From("ball"), aspect: {}, azimuth: {azimuth}, elevation: -20)"#, View::WIDTH)
    };
    let (turning, by_wire) = (r#"Expr("90 * time - 60")"#, "add(a: time(speed: 90), b: -60)");
    let shots = [
        format!("stage(azimuth: {turning}, elevation: -20, zoom: 1)"),
        format!("stage(azimuth: {by_wire}, elevation: -20, zoom: 1)"),
        format!("passes(camera: {})", camera(&format!("reduce(field: grid(field: {turning}, size: (1, 1)))"))),
        format!("passes(camera: {}, previous_camera: {})", camera("-60"), camera(r#"Expr("-60 - 90 * dt")"#)),
    ];
    let later = View { azimuth: view.azimuth + 90.0 * INSTANT, ..view };
    for shot in shots {
        for (point, found) in view.on_ball(&motion_of_ball(&shot, 0)) {
            let expected = speed(view.place_in_picture(point), later.place_in_picture(point));
            assert_near(&found[..2], &expected, 0.035, (&shot, point));
        }
    }
}

#[test]
fn a_zoom_spreads_the_picture_from_its_middle_and_a_pan_slides_it() {
    let shot =
        r#"stage(projection: "orthographic", elevation: 0, zoom: Expr("1 + 2 * time"), pan: Expr("(time, -time)"))"#;
    for (point, found) in STRAIGHT.on_ball(&motion_of_ball(shot, 0)) {
        let expected = [2.0 * (point[0] - 0.5) - 1.0, 2.0 * (point[1] - 0.5) + 1.0].map(|part| part / View::WIDTH);
        assert_near(&found[..2], &expected, 0.01, point);
    }
}

#[test]
fn a_cut_between_two_views_is_no_motion() {
    let shot =
        r#"stage(projection: "orthographic", elevation: 0, zoom: 1, azimuth: Keys([(0, 70, "hold"), (0.002, 0)]))"#;
    for (point, found) in STRAIGHT.on_ball(&motion_of_ball(shot, 1)) {
        assert_near(&found[..2], &[0.0; 2], 1e-3, point);
    }
}

#[test]
fn fire_has_motion_of_its_own_until_smoke_hides_it() {
    // Smoke fills the near half and goes right. Fire fills the far half and goes up.
    let near = "grid(field: box(centre: (0.5, 0.5, 1), extent: (4, 4, 1), softness: 0), size: (64, 64, 64))";
    let fire = format!("multiply(a: subtract(a: 1, b: {near}), b: (0.72, 0.72, 0.72, 0))");
    let velocity = format!("mix(a: (0, 1, 0), b: (1, 0, 0), amount: {near})");
    for depth in [0.0_f64, 1.0, 8.0] {
        let inputs = format!("density: {near}, thickness: {}, emission: {fire}, velocity: {velocity}", 2.0 * depth);
        let [motion] = outputs(&STRAIGHT.stage(&inputs), ["motion"]);
        // The fire's light is 0.36, which is two mid greys.
        let weights = [1.0 - (-depth).exp(), 2.0 * (-depth).exp()];
        let expected = weights.map(|weight| weight / (weights[0] + weights[1]) / View::WIDTH);
        for (_, found) in STRAIGHT.on_ball(&motion) {
            assert_near(&found[..2], &expected, 0.02, depth);
        }
    }
}

#[test]
fn flat_gas_moves_as_its_box_is_stretched_to_the_picture() {
    let disc = "grid(field: sphere(centre: (1, 2), radius: 1), size: (32, 16), width: 8, origin: (-3, 0))";
    let stage = format!("stage_2d(density: {disc}, thickness: 9, velocity: (2, -1), size: (40, 60))");
    let [motion] = outputs(&stage, ["motion"]);
    for ([x, y, _], found) in pixels(&motion) {
        match length([8.0 * x - 4.0, 4.0 * y / 1.5 - 2.0, 0.0]) {
            ..0.7 => assert_near(&found, &[2.0 / 8.0, -1.5 / 4.0, 1.0], 1e-3, (x, y)),
            1.5.. => assert_near(&found, &[0.0; 3], 0.0, (x, y)),
            _ => {}
        }
    }
}

#[test]
fn what_the_ready_groups_show_rises() {
    let small =
        [("smoke_2d", "(24, 30)"), ("fire_2d", "(24, 30)"), ("smoke_3d", "(10, 14, 10)"), ("fire_3d", "(10, 14, 10)")];
    for (kind, size) in small {
        let nodes = format!(r#""gas": {kind}(size: {size}, picture: (24, 32))"#);
        let motion = run(&graph_with("fps: 30,", &nodes, &["gas.motion"])).first(8);
        let seen: Vec<_> = pixels(&motion).map(|(_, pixel)| pixel).filter(|pixel| pixel[2] > 0.2).collect();
        let [across, up] = [0, 1].map(|axis| seen.iter().map(|pixel| pixel[axis]).sum::<f64>() / seen.len() as f64);
        assert!(up > 0.05 && up > 2.0 * across.abs(), "{kind} moves by ({across}, {up}) in {} pixels", seen.len());
    }
}

#[test]
fn the_reference_sprite_goes_where_its_motion_says() {
    let mut sprite = Effect::open(Path::new("reference/sprite"), &LIBRARY).or_show();
    sprite.set("velocity", "0.4,-0.2").map_err(|error| error.message).or_show();
    let frame = Run::new(&sprite).frame(30);
    for (([x, y, _], colour), (_, motion)) in pixels(&frame[0]).zip(pixels(&frame[1])) {
        let found = [colour, motion].concat();
        match length([x - 0.5, y - 0.2, 0.0]) {
            ..0.09 => assert_near(&found, &[1.0, 1.0, 1.0, 1.0, 0.4, -0.2], 1e-6, (x, y)),
            0.11.. => assert_near(&found, &[0.0; 6], 0.0, (x, y)),
            _ => {}
        }
    }
}
