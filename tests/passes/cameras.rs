//! Cameras, against the geometry of a pinhole, in every node that looks.

use eddyline_io::Array;

use super::{assert_near, ball, outputs, pixels};
use crate::harness::{assert_close, graph_with, run};

/// It looks at the unit cube's middle from 2 away, and there its picture is 1 wide.
const PINHOLE: &str = "position: (0.5, 0.5, 2.5), lens: 72";

fn value(node: &str) -> Array {
    let [found] = outputs(node, ["value"]);
    found
}

/// The middle of what is bright in one channel.
fn centroid(picture: &Array, channel: usize) -> [f64; 2] {
    let total: f64 = pixels(picture).map(|(_, pixel)| pixel[channel]).sum();
    [0, 1].map(|axis| pixels(picture).map(|(place, pixel)| place[axis] * pixel[channel]).sum::<f64>() / total)
}

#[test]
fn each_setting_moves_a_point_as_a_pinhole_does() {
    // The point is 0.2 right of the axis, 0.1 above it and 1.6 in front. Places are from the picture's middle.
    let half = 0.5_f64.sqrt();
    let cases = [
        (PINHOLE.to_owned(), [0.25, 0.125, 1.6]),
        ("lens: 18".into(), [0.0625, 0.03125, 1.6]),
        ("lens: 18, sensor: 9".into(), [0.25, 0.125, 1.6]),
        (format!("{PINHOLE}, roll: 90"), [0.125, -0.25, 1.6]),
        (format!("{PINHOLE}, shift: (0.1, -0.2)"), [0.15, 0.325, 1.6]),
        (r#"projection: "orthographic", width: 4, shift: (0.1, 0)"#.into(), [-0.05, 0.025, 1.6]),
        (format!("{PINHOLE}, aim: (0.7, 0.6, 0.9)"), [0.0, 0.0, 2.61_f64.sqrt()]),
        ("position: (0.5, 1.6, 0.5), lens: 36".into(), [0.2, -0.4, 1.0]),
        (
            format!(r#"{PINHOLE}, pointing: "rotation", rotation: (0, 45, 0)"#),
            [3.6 / 1.4, 0.2 / (1.4 * half), 1.4 * half],
        ),
        (
            format!(r#"{PINHOLE}, pointing: "rotation", rotation: (45, 0, 0)"#),
            [0.4 / (1.7 * half), -3.0 / 1.7, 1.7 * half],
        ),
        (r#"position: (1.7, 0.5, 0.5), lens: 36, pointing: "rotation", rotation: (0, 90, 90)"#.into(), [0.1, 0.4, 1.0]),
    ];
    for (settings, [x, y, depth]) in cases {
        let found = value(&format!("to_picture(point: (0.7, 0.6, 0.9), aspect: 2, camera: free_camera({settings}))"));
        assert_near(
            &found.values.into_iter().map(f64::from).collect::<Vec<_>>(),
            &[x + 0.5, y + 0.25, depth],
            2e-3,
            settings,
        );
    }
}

#[test]
fn an_orbit_is_the_camera_that_looks_at_its_aim_from_its_place() {
    // The box is 1 high, so with a field of view of 90° the eye is half a unit from its middle.
    let (azimuth, elevation) = (60_f64.to_radians(), 30_f64.to_radians());
    let eye = [azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos()];
    let [x, y, z] = eye.map(|part| 0.5 + 0.5 * part);
    let angles = "azimuth: 60, elevation: 30, roll: 20, shift: (0.1, 0)";
    let look = |camera: &str| {
        let smoke = "grid(field: sphere(centre: (0.4, 0.6, 0.5), radius: 0.2, softness: 0.2), size: (16, 16, 16))";
        value(&format!("ray_march(density: {smoke}, size: (24, 24), shadow: 0, {camera})"))
    };
    let expected =
        look(&format!("camera: free_camera(position: ({x}, {y}, {z}), lens: 18, roll: 20, shift: (0.1, 0))"));
    assert!(expected.values.iter().any(|&value| value > 0.9));
    for camera in [format!("{angles}, field_of_view: 90"), format!("camera: orbit({angles}, distance: 0.5, lens: 18)")]
    {
        assert_close(&look(&camera), &expected, 5e-3, &camera);
    }
}

#[test]
fn a_camera_inside_the_smoke_sees_only_what_is_in_front_of_it() {
    let camera = r#"free_camera(position: (0.5, 0.5, 0.3), pointing: "rotation", lens: 36)"#;
    let inputs =
        format!("density: grid(field: 1, size: (16, 16, 16)), thickness: 2, velocity: (1, 0, 0), camera: {camera}");
    let [linear, motion] = outputs(&format!("stage({inputs}, size: (9, 9), transparent: true)"), ["linear", "motion"]);
    for ([x, y, _], pixel) in pixels(&linear) {
        let to_far_side = 0.3 * (1.0 + (x - 0.5).powi(2) + (y - 0.5).powi(2)).sqrt();
        assert_near(&pixel[3..], &[1.0 - (-2.0 * to_far_side).exp()], 2e-3, (x, y));
    }
    // Smoke crosses the picture at one over its depth, and none counts as nearer than a cell.
    assert!(pixels(&motion).all(|(_, pixel)| (1.0 / 0.3..16.0).contains(&pixel[0])), "{:?}", motion.values);
}

#[test]
fn smoke_sparks_a_mesh_and_a_terrain_line_up_in_one_camera() {
    // Each is around the origin, which is 0.8 left of the axis and 8 in front. So it shows 0.2 left of the middle.
    let camera = "free_camera(position: (0.8, 8, 0), aim: (0.8, 0, 0), lens: 72, shift: (-0.1, 0.05))";
    let view = format!("size: (64, 48), camera: {camera}");
    let expected = [0.5 - 0.2 + 0.1, 0.375 - 0.05];
    let puff = "grid(field: sphere(centre: 0, radius: 0.3), size: (16, 16, 16), origin: -0.5)";
    let [smoke] = outputs(&format!("stage(density: {puff}, transparent: true, {view})"), ["linear"]);
    assert_near(&centroid(&smoke, 3), &expected, 4e-3, "the smoke");

    let sparks =
        "sparks(count: (1, 1, 1), centre: 0, ground: -1, burst: 1, radius: 0.03, size: (64, 48), camera: shot)";
    let spark = value(&format!(r#"Formula("grid({sparks}.image, (64, 48))", (shot: {camera}))"#));
    assert_near(&centroid(&spark, 0), &expected, 4e-3, "the spark");

    let ring = value(&format!("mesh_surface(hits: mesh_view({view}))"));
    let flat = "grid(size: (8, 8), width: 2, origin: -1)";
    let terrain = value(&format!("terrain_view(height: {flat}, ground: 0, lowest: 0, highest: 0, {view})"));
    let place = |[x, y, z]: [f64; 3]| [0.6 + 2.0 * (x - 0.8) / (8.0 - y), 0.325 - 2.0 * z / (8.0 - y)];
    for (picture, is_map) in [(ring, false), (terrain, true)] {
        let hits: Vec<_> = pixels(&picture).filter(|(_, hit)| hit[3] > 0.0).collect();
        assert!(hits.len() > 300, "{} pixels", hits.len());
        for (pixel, hit) in hits {
            let point = if is_map { [hit[0], hit[2], -hit[1]] } else { [hit[0], hit[1], hit[2]] };
            assert_near(&place(point), &pixel[..2], 1e-3, (is_map, point));
        }
    }
}

#[test]
fn a_view_that_has_been_through_a_data_parameter_is_the_same_camera() {
    let groups = r#"groups: {"shot": (parameters: {"view": (type: Data), "smoke": (type: Scalar)},
        outputs: {"image": (value: ray_march(density: Param("smoke"), camera: Param("view"), size: (16, 16), shadow: 0))})},"#;
    let nodes = format!(
        r#""ball": {}, "camera": camera(volume: From("ball"), azimuth: 40, pan: (0.2, 0.1, 0)),
        "through": shot(view: From("camera"), smoke: From("ball")),
        "direct": ray_march(density: From("ball"), camera: From("camera"), size: (16, 16), shadow: 0)"#,
        ball()
    );
    let found = run(&graph_with(groups, &nodes, &["through", "direct"])).frame(0);
    assert!(centroid(&found[1], 3)[0] < 0.4);
    assert_close(&found[0], &found[1], 1e-4, "the picture");
}
