//! What every compositing node promises.

use super::{confetti, graph_of_each, results, run_on};
use crate::harness::{assert_close, run};
use crate::lattice::Lattice;

#[test]
fn a_node_with_no_effect_changes_no_bit() {
    let nodes = [
        "blend(front: (1, 2, 3, 0.5), back: $it, mask: 0)",
        "exposure(image: $it)",
        "levels(image: $it)",
        "curves(image: $it)",
        r#"curves(image: $it, scale: "srgb")"#,
        "hue_saturation(image: $it)",
        "shuffle(image: $it)",
        "transform(field: $it)",
        "resize(field: $it, size: (37, 23))",
        "tile(field: $it, count: 1)",
        "crop(field: $it)",
        "mirror(field: $it, pivot: (1, 0))",
        "displace(field: $it, amount: 0)",
        "heat_haze(image: $it, mask: 0, softness: 0.05)",
        "blur(field: $it, radius: 0)",
        "directional_blur(field: $it, travel: 0)",
        "radial_blur(field: $it, zoom: 0)",
        "bloom(image: $it, amount: 0)",
        "bloom(image: $it, threshold: 50)",
        "dilate(field: $it, radius: 0)",
        "pad(field: $it, mask: 1)",
        "pad(field: $it, mask: 0)",
    ];
    // Neither side is a power of two, and there is glow and light from outside the gamut.
    let mut picture = confetti(&Lattice::new(&[37, 23]), 1);
    picture.values.iter_mut().step_by(12).for_each(|red| *red += 7.3);
    assert_close(&run_on(&[("it", &picture)], &["trails(field: $it)"]).first(3), &picture, 0.0, "a still trail");
    picture.values.iter_mut().skip(1).step_by(20).for_each(|green| *green -= 0.4);
    for (node, found) in nodes.into_iter().zip(results(&picture, &nodes)) {
        assert_close(&found, &picture, 0.0, node);
    }
}

#[test]
fn a_flat_colour_stays_as_it_is_through_every_filter() {
    let flat = Lattice::new(&[37, 23]).channels(4, |_| [0.1, 0.7, 3.3, 0.9]);
    let nodes = [
        "blur(field: $it, radius: 0.03)",
        "blur(field: $it, radius: 0.3)",
        "blur(field: $it, radius: 1e6)",
        "bloom(image: $it)",
    ];
    for (node, found) in nodes.into_iter().zip(results(&flat, &nodes)) {
        assert_close(&found, &flat, 0.0, node);
    }
}

#[test]
fn a_picture_comes_out_the_same_at_two_resolutions() {
    let nodes = [
        "blur(field: $it, radius: 0.04)",
        "bloom(image: $it, amount: 1, radius: 0.02)",
        "bloom(image: $it, amount: 1, radius: 0.04, quick: true)",
        "directional_blur(field: $it, travel: (0.2, 0.1))",
        "radial_blur(field: $it, zoom: 0.5, spin: 30)",
        "dilate(field: $it, radius: 0.08)",
        "erode(field: $it, radius: 0.05)",
        "heat_haze(image: $it, strength: 0.02, wavelength: 0.6, softness: 0.02)",
        "transform(field: $it, angle: 25, scale: 0.7)",
        "multiply(a: distance_field(mask: $it), b: 4)",
    ];
    let [coarse, fine] = [1, 3].map(|factor| {
        let disc = format!(
            "grid(field: sphere(centre: (0.55, 0.45), radius: 0.15, softness: 0.15), size: ({0}, {0}))",
            60 * factor
        );
        let nodes = nodes.map(|node| format!("coarsen(field: {}, factor: {factor})", node.replace("$it", &disc)));
        run(&graph_of_each("", &nodes)).frame(0)
    });
    for ((node, coarse), fine) in nodes.into_iter().zip(coarse).zip(fine) {
        assert_close(&coarse, &fine, 0.05, node);
    }
}
