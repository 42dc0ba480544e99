//! The foam's texture, and the views of water on terrain.

use std::f64::consts::PI;

use super::assert_near;
use crate::harness::{graph, graph_with, run};

#[test]
fn each_mapping_rides_the_flow_and_starts_afresh_only_while_it_is_hidden() {
    let nodes = r#""afloat": flow_mappings(
        velocity: grid(field: (2, -1), size: (8, 8), width: 16), period: 0.8, position: Expr("(3, 9) + time * (2, -1)"),
    ),
    "first": grid(field: From("afloat.first"), size: (1, 1)),
    "second": grid(field: From("afloat.second"), size: (1, 1))"#;
    let mut run = run(&graph_with("fps: 20,", nodes, &["first", "second"]));
    let frames: Vec<_> = (0..=36).map(|frame| run.frame(frame)).collect();
    let mut angles = Vec::new();
    for pair in frames.windows(2) {
        assert_near((pair[0][0].values[3] + pair[0][1].values[3]).into(), 1.0, 1e-6, "the sum of the weights");
        for (before, after) in pair[0].iter().zip(&pair[1]).map(|(before, after)| (&before.values, &after.values)) {
            if (0..3).any(|channel| (after[channel] - before[channel]).abs() > 1e-3) {
                assert_near(before[3].min(after[3]).into(), 0.0, 1e-6, "the weight of a mapping that jumps");
                angles.push(after[2].to_bits());
            }
        }
    }
    angles.sort_unstable();
    angles.dedup();
    assert_eq!(angles.len(), 4, "one should start every 0.4 s, each at an angle of its own");
}

#[test]
fn lace_covers_the_share_that_there_is_foam_for_at_any_softness_all_through_the_cross_fade() {
    let nodes = r#""still": grid(field: (0, 0), size: (2, 2)),
        "lace": foam_texture(foam: remap(field: component(field: position(), axis: "y"), start: 0, end: 90, curve: "unclamped"),
            velocity: From("still"), softness: Keys([(0, 0, "hold"), (0.7, 0.3, "hold"), (0.9, 2)])),
        "cover": grid(field: From("lace"), size: (256, 50), width: 460.8)"#;
    let mut run = run(&graph_with("fps: 4,", nodes, &["cover"]));
    for frame in 0..5 {
        for (band, cover) in run.first(frame).values.chunks(10 * 256).enumerate() {
            let share = f64::from(cover.iter().sum::<f32>()) / cover.len() as f64;
            assert_near(share, 0.1 + 0.2 * band as f64, 0.05, "the share that is covered");
        }
    }
}

#[test]
fn ripples_keep_their_strength_through_the_cross_fade() {
    let nodes = r#""afloat": flow_mappings(velocity: grid(field: (0, 0), size: (2, 2))),
        "slope": grid(field: ripples(first: From("afloat.first"), second: From("afloat.second")), size: (64, 64), width: 90)"#;
    let mut run = run(&graph_with("fps: 2,", nodes, &["slope"]));
    let [alone, blended] = [0, 1].map(|frame| run.first(frame).values.iter().map(|slope| slope * slope).sum::<f32>());
    assert_near((blended / alone).into(), 1.0, 0.08, "the variance of the blend over that of one mapping");
}

#[test]
fn a_camera_sees_a_slope_where_its_rays_meet_it() {
    let nodes = r#""hill": grid(field: dot(a: position(), b: (0.1, 0.2)), size: (32, 32), width: 100),
        "seen": terrain_view(
            height: From("hill"), ground: From("hill"), lowest: 0, highest: 30,
            size: (9, 9), aim: (0.4, 0.6), azimuth: 0, elevation: 45, zoom: 4, field_of_view: 30,
        )"#;
    let seen = run(&graph(nodes, &["seen"])).first(0).values;
    // The frame is 25 m wide at the aim.
    let (diagonal, range) = (0.5_f64.sqrt(), 12.5 / (PI / 12.0).tan());
    let eye = [40.0, 60.0 - range * diagonal, 16.0 + range * diagonal];
    let above = |[x, y, z]: [f64; 3]| z - 0.1 * x - 0.2 * y;
    for (pixel, found) in seen.chunks(4).enumerate() {
        let [right, up] = [pixel % 9, pixel / 9].map(|index| (index as f64 - 4.0) * 25.0 / 9.0);
        let way = [right, (range + up) * diagonal, (up - range) * diagonal];
        for axis in 0..3 {
            assert_near(found[axis].into(), eye[axis] - way[axis] * above(eye) / above(way), 0.01, "a point");
        }
    }
}

/// Pixels are kilometres wide, so that every pattern has faded to its mean.
#[test]
fn from_above_water_dims_wet_ground_by_beers_law_and_reflects_2_percent_of_the_sky() {
    let nodes = r#""bed": grid(size: (4, 4), width: 40000),
        "view": water_view(
            bed: From("bed"), depth: Keys([(0, 0, "hold"), (0.5, 0.5, "hold"), (1.5, 2, "hold"), (2.5, 1000)]),
            view: "above", size: (4, 4), sunlight: 0, skylight: 1, murk: 0, tint: 0,
        )"#;
    let mut run = run(&graph_with("fps: 1,", nodes, &["view"]));
    let [dry, shallow, deep, abyss] = [0, 1, 2, 3].map(|frame| run.first(frame).values);
    for (channel, absorption) in [0.45_f64, 0.1, 0.06].into_iter().enumerate() {
        for (found, depth) in [(&shallow, 0.5), (&deep, 2.0)] {
            let share = (found[channel] - abyss[channel]) / dry[channel];
            assert_near(share.into(), 0.98 * 0.6 * (-2.0 * absorption * depth).exp(), 1e-3, "the light from the bed");
        }
    }
    assert!(abyss[2] > abyss[0] && abyss[0] > 0.02, "a blue sky should show in it: {abyss:?}");
}
