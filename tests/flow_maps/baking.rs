//! Flow maps from curves, slopes and simulations, around obstacles, and to files and back.

use eddyline_graph::ExportOptions;
use eddyline_render::{Destination, Job};

use super::{assert_near, at};
use crate::harness::{Folder, GPU, OrShow, assert_close, graph, graph_with, run};

/// Writes the first output of a graph, with these options.
pub fn export(folder: &Folder, text: &str, to: &str, options: &[(&str, &str)]) -> Result<(), String> {
    let Ok(mut destination) = to.parse::<Destination>();
    destination.path = folder.path().join(&destination.path);
    let mut all = ExportOptions::default();
    options.iter().for_each(|(name, value)| all.set(name, value).or_show());
    let effect = folder.effect(text);
    let done = Job::with_options(&effect, &[destination], None, all).and_then(|job| job.run(&GPU, &GPU.target(), drop));
    done.map(drop).map_err(|error| error.to_string())
}

#[test]
fn a_point_is_measured_against_a_straight_curve() {
    let nodes = r#""line": along_curve(curve: Curve([(1, 1), (2.2, 2.6, 3), (4, 5, 3)]), at: (3.9, 3.2))"#;
    let wires = ["line.side", "line.share", "line.length", "line.weight", "line.point", "line.direction"];
    let found: Vec<_> = run(&graph(nodes, &wires)).frame(0).into_iter().flat_map(|output| output.values).collect();
    // The point is 3.5 along (0.6, 0.8), and 1 to its right.
    assert_near(&found, &[-1.0, 0.7, 5.0, 3.0, 3.1, 3.8, 0.0, 0.6, 0.8, 0.0], 1e-4);
}

#[test]
fn a_flow_along_a_curve_is_a_parabola_across_it() {
    let nodes =
        r#""map": grid(field: curve_flow(curve: Curve([(0.5, 1), (0.5, 0)]), width: 0.48, speed: 2), size: (25, 25))"#;
    let map = run(&graph(nodes, &["map"])).first(0);
    for (x, speed) in [(0.5, 2.0), (0.62, 1.5), (0.38, 1.5), (0.78, 0.0)] {
        assert_near(at(&map, [x, 0.5]), &[0.0, -speed], 1e-4);
    }
}

#[test]
fn a_flow_down_a_slope_goes_as_the_root_of_its_steepness_right_up_to_the_sides() {
    let nodes =
        r#""map": slope_flow(height: grid(field: dot(a: position(), b: (0.15, -0.2)), size: (64, 64)), speed: 3)"#;
    let map = run(&graph(nodes, &["map"])).first(0);
    for place in [[0.5, 0.5], [0.001, 0.5], [0.999, 0.999]] {
        assert_near(at(&map, place), &[-0.9, 1.2], 1e-3);
    }
}

#[test]
fn an_average_takes_its_own_stretch_of_time_by_weight_at_any_frame_rate() {
    let nodes = r#"
        "ramp": grid(field: Expr("(time, 1)"), size: (2, 2)),
        "all": time_average(field: From("ramp")),
        "brief": time_average(field: From("ramp"), start: 0.41, duration: 0.02),
        "some": time_average(field: From("ramp"), start: 0.2, duration: 0.4, weight: Expr("time"))"#;
    for fps in [10_u8, 60] {
        let outputs = run(&graph_with(&format!("fps: {fps},"), nodes, &["all", "brief", "some"])).frame(fps.into());
        assert_near(&outputs[0].values[..2], &[0.5, 1.0], 1e-4);
        assert_near(&outputs[1].values[..2], &[0.42, 1.0], 0.5 / f64::from(fps));
        // ∫t² / ∫t, from 0.2 to 0.6.
        assert_near(&outputs[2].values[..2], &[0.208 / 3.0 / 0.16, 1.0], 5e-3);
    }
}

#[test]
fn a_map_that_keeps_its_sources_and_meets_no_obstacle_is_unchanged() {
    let nodes = r#""map": grid(field: curl_noise(wavelength: 0.1), size: (16, 16)),
        "kept": flow_around(flow: From("map"), keep_sources: 1)"#;
    let maps = run(&graph(nodes, &["map", "kept"])).frame(0);
    assert_close(&maps[1], &maps[0], 1e-5, "the map");
}

#[test]
fn an_even_flow_goes_round_a_disc_as_potential_flow_does() {
    let nodes = r#""map": flow_around(flow: grid(field: (1, 0), size: (125, 125)), obstacles: sphere(radius: 0.06, softness: 0))"#;
    let map = run(&graph(nodes, &["map"])).first(0);
    assert_eq!(at(&map, [0.5, 0.5]), [0.0, 0.0]);
    // At twice the radius, it is 1 ± ¼ beside the disc and before it.
    assert_near(at(&map, [0.5, 0.62]), &[1.25, 0.0], 0.05);
    assert_near(at(&map, [0.38, 0.5]), &[0.75, 0.0], 0.05);
}

#[test]
fn projection_removes_a_source_unless_it_is_to_be_kept() {
    for edges in ["open", "closed", "repeat"] {
        let nodes = format!(
            r#""well": grid(field: multiply(a: subtract(a: position(), b: 0.5), b: sphere(radius: 0.2, softness: 0.2)), size: (25, 25)),
            "gone": flow_around(flow: From("well"), edges: "{edges}"),
            "kept": flow_around(flow: From("well"), edges: "{edges}", keep_sources: 1)"#
        );
        let maps = run(&graph(&nodes, &["gone", "kept"])).frame(0);
        assert_near(at(&maps[0], [0.54, 0.5]), &[0.0, 0.0], 2e-3);
        assert_near(at(&maps[1], [0.54, 0.5]), &[0.04, 0.0], 2e-3);
    }
}

#[test]
fn a_written_map_reads_back_with_its_own_scale_and_green() {
    let folder = Folder::new();
    let written = graph(r#""map": grid(field: (1.5, -2), size: (4, 4))"#, &["map"]);
    let green = ("green", "down");
    for (name, options, tolerance) in [
        ("a.png", &[green, ("flow_scale", "4")][..], 4.0 / 254.0),
        ("b.png", &[green, ("flow_scale", "auto"), ("bits", "16")], 1e-4),
        ("c.exr", &[green], 0.0),
    ] {
        export(&folder, &written, name, options).or_show();
        let read = folder.run(&graph(&format!(r#""map": flow_map(file: "{name}")"#), &["map"])).first(0);
        assert_near(&read.values[..2], &[1.5, -2.0], tolerance);
    }
}

#[test]
fn a_grey_picture_is_no_flow_map() {
    let folder = Folder::new();
    export(&folder, &graph(r#""height": grid(field: 0.5, size: (4, 4))"#, &["height"]), "hills.png", &[("bits", "16")])
        .or_show();
    let refusal = folder.effect(&graph(r#""map": flow_map(file: "hills.png")"#, &["map"])).check(&GPU.target());
    assert!(refusal.unwrap_err().to_string().contains("hills.png is a grey picture"));
}
