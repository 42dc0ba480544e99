//! Lights in a unit cube of smoke against their closed forms, and the energy of multiple scattering.

use std::f64::consts::PI;

use eddyline_io::Array;

use super::{assert_near, numbers};
use crate::harness::{graph_of, graph_with, run};
use crate::lattice::{Lattice, Point, along, length};

const CELLS: usize = 24;

/// Each cell's place, and the red of the light that reaches it.
fn lit(light: &str, density: &str, inputs: &str) -> Vec<(Point, f64)> {
    let lattice = Lattice::new(&[CELLS; 3]);
    let density = format!("grid(field: {density}, size: {})", lattice.ron());
    let found = run(&graph_of(&format!("resample(field: {light}(density: {density}, {inputs}), like: {density})")));
    lattice.centres().zip(numbers(&{ found }.first(0)).step_by(4)).collect()
}

/// How far it is from a point to the cube's side.
fn way_out(point: Point, direction: Point) -> f64 {
    let to_side = |axis: usize| (f64::from(direction[axis] > 0.0) - point[axis]).abs() / direction[axis].abs();
    (0..3).map(to_side).fold(f64::INFINITY, f64::min) * length(direction)
}

#[test]
fn a_directional_light_fades_by_beers_law() {
    for (light, tolerance) in [([0.0, -1.0, 0.0], 1e-3), ([0.6, -0.7, 0.3], 0.1)] {
        let inputs = format!("extinction: 4, irradiance: 5, light: {:?}", <(f64, f64, f64)>::from(light));
        for (point, found) in lit("directional_light", "0.5", &inputs) {
            let exact = 5.0 / (4.0 * PI) * (-2.0 * way_out(point, light.map(|part| -part))).exp();
            assert_near(found, exact, tolerance * exact, &format!("the light at {point:?}"));
        }
    }
}

#[test]
fn a_point_light_fades_by_beers_law_and_the_square_of_the_distance() {
    for (extinction, tolerance) in [(0.0, 1e-4), (4.0, 0.05)] {
        let inputs = format!("extinction: {extinction}, intensity: 5, position: (0.4, 0.6, 0.5), radius: 0.1");
        for (point, found) in lit("point_light", "0.5", &inputs) {
            let distance = length(along(point, [0.4, 0.6, 0.5], -1.0));
            let exact = 5.0 / (4.0 * PI * distance.max(0.1).powi(2)) * (-0.5 * extinction * distance).exp();
            assert_near(found, exact, tolerance * exact, &format!("the light at {point:?}"));
        }
    }
}

#[test]
fn lights_fade_by_beers_law_when_far_smoke_is_read_from_a_coarser_grid() {
    let coarse = "extinction: 4, coarse: grid(field: 0.5, size: (12, 12, 12))";
    for ([_, y, _], found) in lit("directional_light", "0.5", &format!("{coarse}, irradiance: 5, light: (0, -1, 0)")) {
        let exact = 5.0 / (4.0 * PI) * (-2.0 * (1.0 - y)).exp();
        // Where the four near cells end above the last coarse centre, the rest is taken from that centre.
        let tolerance = if (4.0..5.0).contains(&((1.0 - y) * CELLS as f64)) { 0.05 } else { 2e-3 };
        assert_near(found, exact, tolerance * exact, &format!("the light at a height of {y}"));
    }
}

#[test]
fn a_solid_casts_a_shadow_straight_behind_it() {
    let inputs = "irradiance: 5, light: (0, -1, 0), solid: box(centre: (0.5, 0.7, 0.5), extent: (0.5, 0.3, 0.5))";
    for ([x, y, z], found) in lit("directional_light", "0", inputs).into_iter().filter(|([_, y, _], _)| *y < 0.5) {
        let is_shaded = (x - 0.5).abs().max((z - 0.5).abs()) < 0.25;
        assert_near(found * 4.0 * PI / 5.0, (!is_shaded).into(), 0.01, &format!("the light at {x}, {y}, {z}"));
    }
}

#[test]
fn the_sky_lights_clear_air_fully_and_smoke_less_with_depth() {
    for (_, found) in lit("sky_light", "0", "extinction: 8, colour: 0.7") {
        assert_near(found, 0.7, 1e-5, "the light in clear air");
    }
    let smoky = lit("sky_light", "0.5", "extinction: 8, colour: 0.7");
    let column: Vec<_> = smoky.into_iter().skip(CELLS / 2 * (1 + CELLS * CELLS)).step_by(CELLS).take(CELLS).collect();
    assert!(column.windows(2).all(|pair| pair[0].1 < pair[1].1), "{column:?}");
    // Scattered light gets down too, so there is more than the direct beam, but never more than the sky.
    for ([_, y, _], found) in column {
        assert!((0.5 * 0.7 * (-4.0 * (1.0 - y)).exp()..0.7).contains(&found), "{found} at a height of {y}");
    }
}

const VIEWS: u64 = 24;
const RADIUS: f64 = 0.45;

/// The power that a white ball of steam sends out in all directions, as a share of what it takes from the beam.
fn share_scattered(optical_radius: f64, anisotropy: f64, bounces: u32) -> f64 {
    // The light comes from above, so only the camera's elevation matters. Equal steps in its sine
    // cover equal solid angles.
    let sine = format!("(2 * (frame + 0.5) / {VIEWS} - 1)");
    let nodes = format!(
        r#""view": ray_march(
            density: grid(field: sphere(radius: {RADIUS}), size: (32, 32, 32)), size: (32, 32),
            absorption: 0, scattering: {}, anisotropy: {anisotropy}, bounces: {bounces}, tint: 1,
            light: (0, -1, 0), irradiance: 1, ambient: 0, step: 0.5, zoom: 1,
            projection: "orthographic", elevation: Expr("atan2({sine}, sqrt(1 - {sine}^2)) * 180 / pi"),
        ),"#,
        optical_radius / RADIUS
    );
    let mut views = run(&graph_with("", &nodes, &["view"]));
    let mean = |picture: &Array, channel| numbers(picture).skip(channel).step_by(4).sum::<f64>() / 1024.0;
    let pictures: Vec<_> = (0..VIEWS).map(|view| views.first(view)).collect();
    let scattered = 4.0 * PI * pictures.iter().map(|picture| mean(picture, 0)).sum::<f64>() / VIEWS as f64;
    // A ball stops as much of the beam as it hides of the background, from any side.
    scattered / mean(&pictures[0], 3)
}

#[test]
fn thin_steam_scatters_all_the_light_that_it_stops() {
    for bounces in [0, 8] {
        assert_near(share_scattered(0.02, 0.3, bounces), 1.0, 0.04, "the share");
    }
}

#[test]
fn multiple_scattering_brightens_thick_steam_and_gains_no_energy() {
    for anisotropy in [0.0, 0.6] {
        for optical_radius in [0.3, 1.0, 3.0, 10.0] {
            let shares = [0, 1, 3, 8].map(|bounces| share_scattered(optical_radius, anisotropy, bounces));
            let case = format!("{shares:?} at an optical radius of {optical_radius}, with g = {anisotropy}");
            eprintln!("{case}");
            assert!(shares.is_sorted() && shares[3] < 1.02, "{case}");
            assert!(optical_radius < 3.0 || shares[2] > 1.5 * shares[0], "{case}");
        }
    }
}
