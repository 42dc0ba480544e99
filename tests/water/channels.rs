//! Water runs alike whichever way the grid lies.

use super::assert_near;
use super::basin::{Basin, POND, even};

const SLOPE: f64 = 0.01;
const ROUGHNESS: f64 = 0.04;
const DEPTH: f64 = 0.3;
const VALLEY: Basin = Basin { size: [48, 48], width: 48.0, fps: 1.0 };

/// The water in the middle of a straight channel from the left side, as a share of that with which Manning's law
/// carries the same discharge. `section` is its bed by the distance from its middle, in half widths.
fn fullness(heading: [f64; 2], width: f64, section: fn(f64) -> f64) -> f64 {
    let [cos, sin] = heading.map(|part| part / heading[0].hypot(heading[1]));
    let along = |x: f64, y: f64| x * cos + (y - 4.1) * sin;
    let bed = |x: f64, y: f64| section(((y - 4.1) * cos - x * sin).abs() / (0.5 * width));
    let normal = |x, y| (DEPTH - bed(x, y)).max(0.0);
    // A stretch that the stairs of the banks repeat along.
    let stretch = |x: f64, _| f64::from((16.0..32.0).contains(&x));
    let (inside, length) = (VALLEY.tabulate(stretch).values, 16.0 / cos);
    let sum = |depths: &[f32], power: f64| -> f64 {
        depths.iter().zip(&inside).map(|(&depth, &inside)| f64::from(depth).powf(power) * f64::from(inside)).sum()
    };
    let expected = VALLEY.tabulate(normal).values;
    let discharge = sum(&expected, 5.0 / 3.0) / length * SLOPE.sqrt() / ROUGHNESS;

    let inputs = format!(
        r#"spring: sphere(centre: ({}, {}), radius: 0.1), spring_rate: {discharge}, roughness: {ROUGHNESS},
        right: "open", top: "open""#,
        2.0 * cos,
        4.1 + 2.0 * sin
    );
    let found = VALLEY.flood(|x, y| bed(x, y) - SLOPE * along(x, y), normal, &inputs).at(70.0).depth;
    sum(&found, 1.0) / sum(&expected, 1.0)
}

fn trench(outward: f64) -> f64 {
    if outward < 1.0 { 0.0 } else { 5.0 }
}

#[test]
fn a_trench_runs_at_mannings_depth_along_an_axis_and_across_the_grid() {
    for (heading, width) in [([1.0, 0.0], 3.0), ([1.0, 1.0], 8.0), ([1.0, 1.0], 1.5), ([2.0, 1.0], 6.0)] {
        assert_near(fullness(heading, width, trench), 1.0, 0.04, &format!("{width} cells wide along {heading:?}, it"));
    }
}

#[test]
fn a_rounded_channel_runs_at_mannings_depth_along_an_axis_and_across_the_grid() {
    for (heading, width) in [([1.0, 0.0], 6.0), ([1.0, 1.0], 8.0), ([1.0, 1.0], 4.0), ([2.0, 1.0], 6.0)] {
        let found = fullness(heading, width, |outward| DEPTH * outward * outward);
        // Its area goes as its depth to the power of 3/2.
        assert_near(found.powf(2.0 / 3.0), 1.0, 0.05, &format!("{width} cells wide along {heading:?}, it"));
    }
}

#[test]
fn a_sheet_runs_as_fast_down_a_diagonal_slope_however_long_its_steps() {
    // Manning's speed for 1 cm of water on a slope of 1 in 10, as far as the sides haven't been felt.
    let expected = 0.01_f64.powf(2.0 / 3.0) * 0.1_f64.sqrt() / 0.03;
    for [cos, sin] in [[1.0, 0.0], [0.6, 0.8]] {
        let basin = Basin { width: 160.0, fps: 0.2, ..POND };
        let water = basin.flood(|x, y| -0.1 * (x * cos + y * sin), even(0.01), "roughness: 0.03").at(40.0);
        let middle = 2 * (10 * 17 + 10);
        assert_near(water.velocity[middle].into(), cos * expected, 0.01 * expected, "the speed along x");
        assert_near(water.velocity[middle + 1].into(), sin * expected, 0.01 * expected, "the speed along y");
    }
}

#[test]
fn a_diagonal_dyke_one_cell_thick_holds() {
    let dyke = |x: f64, y: f64| 3.0 * f64::from(x == y);
    let depth = POND.flood(dyke, |x, y| f64::from(x < y), "velocity: (1, -0.5)").at(2.0).depth;
    assert!((0..256).all(|cell| cell % 16 < cell / 16 || depth[cell] == 0.0), "{depth:?}");
}
