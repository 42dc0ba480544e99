//! Blurs and bloom, by their responses to one lit cell.

use std::f64::consts::{LN_2, TAU};

use super::{impulse, moment, results, speckle};
use crate::harness::{assert_close, filter_error, graph, largest_difference, run};
use crate::lattice::{Lattice, Point, along, dot};

/// The middle of a box whose sides are all odd, which is the middle of a cell.
fn middle(lattice: &Lattice) -> Point {
    std::array::from_fn(|axis| lattice.size.get(axis).map_or(0.0, |&cells| 0.5 * cells as f64 * lattice.cell_size()))
}

#[test]
fn a_blur_is_a_gaussian_of_its_radius_from_a_fifth_of_a_cell_upwards() {
    for (size, radii) in
        [(&[201, 187][..], &[0.2, 0.6, 1.5, 2.75, 3.0, 5.5, 11.0, 19.0][..]), (&[41, 39, 37], &[1.0, 3.5])]
    {
        let lattice = Lattice::new(size);
        let (h, centre) = (lattice.cell_size(), middle(&lattice));
        let nodes: Vec<_> = radii.iter().map(|cells| format!("blur(field: $it, radius: {})", cells * h)).collect();
        for (cells, found) in radii.iter().zip(results(&impulse(&lattice, centre), &nodes)) {
            let offset = |point| along(point, centre, -1.0).map(|x| x / (cells * h));
            assert!((moment(&lattice, &found, |_| 1.0) - 1.0).abs() < 2e-3, "{cells} cells lose light");
            for axis in 0..size.len() {
                let [mean, variance] = [1, 2].map(|n| moment(&lattice, &found, |point| offset(point)[axis].powi(n)));
                assert!(mean.abs() < 2e-3 && (variance - 1.0).abs() < 0.01, "{cells} cells give {mean} and {variance}");
            }
            if *cells >= 1.0 {
                let peak = (cells * TAU.sqrt()).powi(size.len() as i32).recip();
                let bell = lattice.scalars(|point| peak * (-0.5 * dot(offset(point), offset(point))).exp());
                assert_close(&found, &bell, 0.01 * peak, &format!("the bell of {cells} cells"));
            }
        }
    }
}

#[test]
fn a_blur_has_no_step_where_one_level_hands_over_to_the_next() {
    let lattice = Lattice::new(&[45, 38]);
    let picture = lattice.scalars(|point| speckle(point, 0).round());
    let handovers = [2.5, 3.0, 5.0, 6.0, 10.0, 12.0, 20.0, 24.0, 80.0, 96.0];
    let either_side =
        |cells: f64| [0.9999, 1.0001].map(|near| format!("blur(field: $it, radius: {})", near * cells / 45.0));
    for (cells, pair) in
        handovers.into_iter().zip(results(&picture, handovers.map(either_side).as_flattened()).chunks(2))
    {
        let step = largest_difference(&pair[0].values, &pair[1].values);
        assert!(step < 2e-4, "it steps by {step} at {cells} cells");
    }
}

#[test]
fn a_blur_wraps_round_sides_that_repeat_at_any_size() {
    // A Gaussian scales a wave of k turns a unit by exp(−2π²σ²k²).
    let lattice = Lattice::new(&[75, 45]);
    let wave = |[x, y, _]: Point| (TAU * (x + y / 0.6) + 1.0).sin();
    let found =
        results(&lattice.scalars(wave), &[r#"blur(field: boundary(field: $it, edges: "repeat"), radius: 0.09)"#]);
    let gain = (-0.5 * (TAU * 0.09_f64).powi(2) * (1.0 + 1.0 / 0.36)).exp();
    assert_close(&found[0], &lattice.scalars(|point| gain * wave(point)), 5e-3, "the wave");
}

#[test]
fn a_directional_blur_is_an_even_streak_of_its_length() {
    let lattice = Lattice::new(&[41, 41]);
    let centre = middle(&lattice);
    let nodes =
        ["(10, 0)", "(18, 24)"].map(|cells| format!(r#"directional_blur(field: $it, travel: Expr("{cells} / 41"))"#));
    let found = results(&impulse(&lattice, centre), &nodes);
    let offset = |point| along(point, centre, -1.0).map(|x| 41.0 * x);

    let level = lattice.scalars(|point| {
        let [x, y, _] = offset(point);
        0.1 * (5.5 - x.abs()).clamp(0.0, 1.0) * f64::from(y.abs() < 0.5)
    });
    assert_close(&found[0], &level, filter_error(), "ten cells along x");
    // An even line of length L has a variance of L²/12.
    let variance = |direction| moment(&lattice, &found[1], |point| dot(offset(point), direction).powi(2));
    assert!((variance([0.6, 0.8, 0.0]) / 75.0 - 1.0).abs() < 0.01 && variance([0.8, -0.6, 0.0]) < 0.25);
}

#[test]
fn a_radial_blur_is_the_mean_over_its_zoom_or_its_spin() {
    let lattice = Lattice::new(&[64, 64]);
    let nodes = ["zoom: 1", r#"zoom: 1, shutter: "forward""#, "zoom: 0, spin: 60"].map(|inputs| {
        let slope = "grid(field: subtract(a: component(field: position()), b: 0.5), size: (128, 128), width: 2, origin: (-0.5, -0.5))";
        format!("resample(field: radial_blur(field: {slope}, {inputs}), like: $it)")
    });
    // The means of 2^t from −½ to ½ and from −1 to 0, and of a cosine over ±30°.
    let gains = [(2.0_f64.sqrt() - 0.5_f64.sqrt()) / LN_2, 0.5 / LN_2, 0.5 / 30.0_f64.to_radians()];
    for ((node, gain), found) in nodes.iter().zip(gains).zip(results(&lattice.scalars(|_| 0.0), &nodes)) {
        assert_close(&found, &lattice.scalars(|[x, ..]| gain * (x - 0.5)), 0.5 * lattice.cell_size(), node);
    }
}

#[test]
fn spreading_keeps_the_total_at_either_resolution() {
    for size in [&[32, 32][..], &[16, 16, 16]] {
        let lattice = Lattice::new(size);
        for (output, factor) in [("field", 2_i32), ("coarse", 4)] {
            let nodes = format!(
                r#""it": grid(field: box(centre: 0.3, extent: 0.25, softness: 0), size: {}), "spread": spread(field: From("it"))"#,
                lattice.ron()
            );
            let found = run(&graph(&nodes, &["it", &format!("spread.{output}")])).frame(0);
            let [before, after] = [0, 1].map(|index| found[index].values.iter().sum::<f32>());
            let after = after * factor.pow(size.len() as u32) as f32;
            assert!((after / before - 1.0).abs() < 1e-3, "{after} of {before} is left in `{output}` at {size:?}");
        }
    }
}

#[test]
fn bloom_moves_only_the_light_above_its_threshold_and_keeps_the_total() {
    let lattice = Lattice::new(&[63, 63]);
    let mut picture = impulse(&lattice, middle(&lattice));
    picture.values.iter_mut().for_each(|value| *value = 0.5 + 100.5 * *value);
    let node = r#"bloom(image: boundary(field: $it, edges: "repeat"), amount: 0.25, radius: 0.05, threshold: 1)"#;
    let found =
        results(&picture, &[format!("component(field: {node})"), format!(r#"component(field: {node}, axis: "a")"#)]);
    let peak = found[0].values.iter().copied().fold(0.0, f32::max);
    assert!((76.0..76.5).contains(&peak), "a quarter of the 100 above the threshold should go, but {peak} is left");
    assert!(found[0].values.iter().all(|&value| value > 0.5));
    assert!((moment(&lattice, &found[0], |_| 1.0) - moment(&lattice, &picture, |_| 1.0)).abs() < 0.2);
    assert!(found[1].values.iter().all(|&alpha| alpha == 1.0));
}
