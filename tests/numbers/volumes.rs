//! Ray marching through a unit cube, against the closed forms for a uniform medium.

use std::f64::consts::PI;

use eddyline_io::Array;

use crate::harness::{assert_close, graph_of, run};
use crate::lattice::{Lattice, Point, along, dot, length};

const PIXELS: usize = 16;
const CAMERAS: [&str; 2] = ["orthographic", "perspective"];
const FIELD_OF_VIEW: f64 = 40.0;

fn render(camera: &str, density: &str, inputs: &str) -> Array {
    let density = format!("grid(field: {density}, size: (32, 32, 32))");
    let view = format!(r#"size: ({PIXELS}, {PIXELS}), projection: "{camera}", field_of_view: {FIELD_OF_VIEW}"#);
    run(&graph_of(&format!("ray_march(density: {density}, {view}, {inputs})"))).first(0)
}

/// The part of a pixel's ray that is inside the cube.
struct Chord {
    entry: Point,
    direction: Point,
    length: f64,
}

/// A picture of something grey. The camera looks along −z, and frames the cube's middle slice.
fn picture(camera: &str, light_and_alpha: impl Fn(&Chord) -> (f64, f64)) -> Array {
    let eye = [0.5, 0.5, 0.5 + 0.5 / (FIELD_OF_VIEW / 2.0).to_radians().tan()];
    Lattice::new(&[PIXELS, PIXELS]).channels(4, |[x, y, _]| {
        let aim = [x, y, 0.5];
        let towards = if camera == "perspective" { along(aim, eye, -1.0) } else { [0.0, 0.0, -1.0] };
        let direction = towards.map(|part| part / length(towards));
        let to_sides = |axis: usize| (aim[axis].min(1.0 - aim[axis]) / direction[axis].abs()).abs();
        let before = 0.5 / -direction[2];
        let after = before.min(to_sides(0)).min(to_sides(1));
        let (light, alpha) =
            light_and_alpha(&Chord { entry: along(aim, direction, -before), direction, length: before + after });
        [light, light, light, alpha]
    })
}

/// The integral of exp(−rate · s) from 0 to `length`.
fn faded_length(rate: f64, length: f64) -> f64 {
    (1.0 - (-rate * length).exp()) / rate
}

#[test]
fn absorption_follows_beer_and_lambert_at_any_step() {
    for camera in CAMERAS {
        let expected = picture(camera, |chord| (0.0, 1.0 - (-0.5 * 3.0 * chord.length).exp()));
        for step in [0.25, 4.0] {
            let found = render(camera, "0.5", &format!("absorption: 3, scattering: 0, step: {step}"));
            assert_close(&found, &expected, 1e-3, camera);
        }
    }
}

#[test]
fn emission_adds_up_along_the_ray_and_is_dimmed_on_its_way_out() {
    for camera in CAMERAS {
        let glowing = |density| render(camera, density, "absorption: 2, scattering: 0, emission: (3, 3, 3)");
        assert_close(&glowing("0"), &picture(camera, |chord| (3.0 * chord.length, 0.0)), 1e-3, camera);
        let dimmed =
            picture(camera, |chord| (3.0 * faded_length(2.0, chord.length), 1.0 - (-2.0 * chord.length).exp()));
        assert_close(&glowing("1"), &dimmed, 1e-3, camera);
    }
}

#[test]
fn a_lit_slab_scatters_as_the_closed_form_says() {
    let (scattering, extinction, irradiance) = (1.5, 2.0, 10.0);
    let lights: [(Point, f64); 3] = [([0.0, 0.0, -1.0], -0.3), ([0.0, -1.0, 0.0], 0.0), ([1.0, 0.0, 0.0], 0.5)];
    for (camera, (light, g)) in CAMERAS.into_iter().flat_map(|camera| lights.map(|light| (camera, light))) {
        let expected = picture(camera, |chord| {
            let cosine = -dot(light, chord.direction);
            let phase = (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
            // The depth below the lit side changes at a steady rate along the ray.
            let depth = 0.5 + dot(along(chord.entry, [0.5; 3], -1.0), light);
            let lit_length = (-extinction * depth).exp() * faded_length(extinction * (1.0 - cosine), chord.length);
            (scattering * phase * irradiance * lit_length, 1.0 - (-extinction * chord.length).exp())
        });
        let [x, y, z] = light;
        let inputs =
            format!("absorption: 0.5, scattering: 1.5, irradiance: 10, light: ({x}, {y}, {z}), anisotropy: {g}");
        assert_close(&render(camera, "1", &inputs), &expected, 0.015, &format!("{camera} with {inputs}"));
    }
}

#[test]
fn the_occupied_corners_bound_the_cells_above_zero() {
    let slab = "box(centre: (1.5, 0.5, -0.25), extent: (1, 0.5, 1.5), softness: 0)";
    let field = format!("grid(field: {slab}, size: (16, 8, 12), width: 4, origin: (-1, 0, -2))");
    for (corner, expected) in [("low", [1.0, 0.25, -1.0]), ("high", [2.0, 0.75, 0.5])] {
        let found = run(&graph_of(&format!(r#"occupied_corner(field: {field}, corner: "{corner}")"#))).first(0);
        assert_eq!(found.values, expected, "{corner}");
    }
}

#[test]
fn skipping_empty_space_loses_none_of_the_smoke_and_the_camera_orbits_it() {
    // A quarter of the cube along x, all of it along z, and the top half.
    let slab = "box(centre: (0.625, 1, 0.5), extent: (0.25, 1, 4), softness: 0)";
    let pixels = Lattice::new(&[PIXELS, PIXELS]);
    let shadow = |thickness: fn(f64, f64) -> f64| {
        pixels.channels(4, |[x, y, _]| [0.0, 0.0, 0.0, 1.0 - (-2.0 * thickness(x, y)).exp()])
    };
    let views = [
        ("azimuth: 0", shadow(|x, y| if (0.5..0.75).contains(&x) && y > 0.5 { 1.0 } else { 0.0 })),
        ("azimuth: 180", shadow(|x, y| if (0.25..0.5).contains(&x) && y > 0.5 { 1.0 } else { 0.0 })),
        ("azimuth: 90", shadow(|_, y| if y > 0.5 { 0.25 } else { 0.0 })),
        ("elevation: 90", shadow(|x, _| if (0.5..0.75).contains(&x) { 0.5 } else { 0.0 })),
    ];
    for (view, expected) in views {
        assert_close(
            &render("orthographic", slab, &format!("absorption: 2, scattering: 0, {view}")),
            &expected,
            0.01,
            view,
        );
    }
}
