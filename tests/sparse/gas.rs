//! A gas in a vast box.

use super::effect_of;
use crate::harness::{GPU, Run, plan};

const CELL: f64 = 1.0 / 16.0;

fn plumes(cells: u32, places: &[f64]) -> String {
    let source = |x| format!("source(mask: sphere(centre: ({x:?}, 0.3, 0.5), radius: 0.2), velocity: (0, 1.5, 0))");
    let sources: Vec<_> = places.iter().map(source).collect();
    format!(
        r#""gas": gas(air: air(size: ({cells}, {cells}, {cells}), width: {:?}), emitters: [{}], detail: 1, margin: 0,
            turbulence: 0, swirl: 0, wisps: 0)"#,
        f64::from(cells) * CELL,
        sources.join(", "),
    )
}

#[test]
fn two_plumes_far_apart_each_rise_as_one_does_in_a_small_box() {
    let measures = ["integral(gas.smoke)", "integral(gas.smoke * position.y)"];
    let alone = Run::new(&effect_of(&plumes(40, &[0.5]), &measures)).numbers(16);
    let mut run = Run::new(&effect_of(&plumes(1024, &[-24.5, 25.5]), &measures));
    for (found, alone) in run.numbers(16).into_iter().zip(alone) {
        assert!((found / (2.0 * alone) - 1.0).abs() < 0.01, "{found} against twice {alone}");
    }
    assert!(run.0.memory_bytes() < 150 << 20);
}

#[test]
fn a_box_that_is_small_closed_or_flat_stays_dense() {
    for air in
        ["size: (64, 64, 64)", r#"size: (130, 130, 130), walls: "closed""#, r#"size: (64, 64), sparse: "always""#]
    {
        let effect = effect_of(&format!(r#""gas": gas(air: air({air}), detail: 1)"#), &["gas.smoke"]);
        assert!(plan(&effect, &GPU.target()).resources.iter().all(|resource| resource.population.is_none()), "{air}");
    }
}

/// A ball with a radius of 0.5 at a height of 6, in a box of 512³ cells.
const CLOUD: &str = r#""ball": sphere(centre: (20, 6, 20), radius: 0.5, softness: 0.2),
    "whole": Formula("blank(grid(0, (512, 512, 512), 32))"),
    "smoke": Formula("resample(ball, sparse(whole, search_cells(ball), sparse(blank(coarsen(whole, 8)), search_cells(ball))))")"#;

/// The irradiance at some places under that cloud.
fn ground_light(settings: &str, light: &str, places: [&str; 2]) -> Vec<f32> {
    let nodes = format!(r#"{CLOUD}, "shadow": optical_depth(density: From("smoke"), light: {light}, {settings})"#);
    let lit = places.map(|at| format!("grid(light_on_surface(1, {light}, shadow: shadow, point: {at}).g, (1, 1))"));
    Run::new(&effect_of(&nodes, &lit.each_ref().map(String::as_str))).numbers(0)
}

#[test]
fn a_sparse_cloud_shades_the_ground_far_from_its_tiles_by_beers_law() {
    let found = ground_light("extinction: 2", "(1, -1, 0)", ["(26, 0, 20)", "(26, 0, 22)"]);
    let slant = 0.5_f32.sqrt();
    assert!((-(found[0] / slant).ln() - 2.0).abs() < 0.1 && (found[1] - slant).abs() < 1e-4, "{found:?}");
}

#[test]
fn a_wide_light_shines_round_a_sparse_cloud() {
    // From the ground, the light's disc has twice the ball's radius, so the ball hides a quarter of it.
    let found = ground_light("extinction: 10, spread: 0.1667", "(0, -1, 0)", ["(20, 0, 20)", "(22.5, 0, 20)"]);
    assert!((found[0] - 0.75).abs() < 0.15 && found[1] > 0.98, "{found:?}");
}
