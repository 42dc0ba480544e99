use std::f32::consts::PI;

use eddyline_io::Array;

use crate::harness::{self, Folder};

/// Straight down on the unit box, with x to the right, from 3 above its floor.
const FROM_ABOVE: &str = r#"size: (16, 16),
    camera: free_camera(position: (0.5, 3, 0.5), aim: (0.5, 0, 0.5), projection: "orthographic")"#;
/// An irradiance of 2, from straight above.
const NOON: &str = "lights: [light(direction: (0, -1, 0), strength: 2)]";

/// Renders a stage beside `shelf.obj`, a level sheet over the box's left half at a height of 0.5.
fn render(settings: &str, outputs: &[&str]) -> Vec<Array> {
    let folder = Folder::new();
    folder.write("shelf.obj", "v -1 0.5 -1\nv -1 0.5 2\nv 0.5 0.5 2\nv 0.5 0.5 -1\nf 1 2 3 4\n");
    let nodes = format!(
        r#""box": grid(size: (32, 32, 32)), "fog": resample(field: 1, like: From("box")),
        "stage": stage({FROM_ABOVE}, {settings})"#
    );
    let wires: Vec<_> = outputs.iter().map(|output| format!("stage.{output}")).collect();
    let text = harness::graph(&nodes, &Vec::from_iter(wires.iter().map(String::as_str)));
    folder.run(&text.replacen("format: 1", "format: 2", 1)).frame(0)
}

/// One channel over the shelf, and beside it.
#[track_caller]
fn assert_halves(picture: &Array, channel: usize, expected: [f32; 2], tolerance: f32) {
    let channels = picture.values.len() / 256;
    let found = [3, 12].map(|x| picture.values[(8 * 16 + x) * channels + channel]);
    assert!((0..2).all(|side| (found[side] - expected[side]).abs() <= tolerance), "{found:?} is not {expected:?}");
}

#[test]
fn a_holdout_ends_rays_and_adds_no_opacity() {
    let settings =
        r#"density: From("fog"), thickness: 2, transparent: true, meshes: prop(scene: "shelf.obj", role: "holdout")"#;
    let [linear, six_way] = &render(settings, &["linear", "six_way_a"])[..] else { panic!() };
    let opacity = [0.5_f32, 1.0].map(|depth| 1.0 - (-2.0 * depth).exp());
    assert_halves(linear, 3, opacity, 0.01);
    assert_halves(six_way, 3, opacity, 0.01);
}

#[test]
fn a_mesh_is_lit_by_lamberts_law_through_the_smoke_above_it() {
    let settings = format!(
        r#"density: From("fog"), thickness: 1, whiteness: 0, shadows: 1, transparent: true, {NOON},
        meshes: prop(scene: "shelf.obj", colour: (0.5, 0.5, 0.5), gloss: 0)"#
    );
    // The light goes down through half of the box, and back up. Its shadow is read a cell and a half of 16 higher.
    let through = (-(0.5 - 1.5 / 16.0) - 0.5_f32).exp();
    assert_halves(&render(&settings, &["linear"])[0], 0, [0.5 * 2.0 / PI * through, 0.0], 0.003);
}

#[test]
fn a_mesh_shades_the_smoke_under_it() {
    let settings = |meshes| {
        format!(
            r#"density: Formula("fog * (position.y < 0.4)"), thickness: 1, transparent: true, meshes: {meshes},
            lights: [light(direction: (0, -1, 0), strength: 2)]"#
        )
    };
    // From above the roof would hide it all, so it is put behind the camera.
    let roof = r#"prop(scene: scene(file: "shelf.obj", position: (0, 20, 0)), role: "holdout")"#;
    let open = render(&settings("[]"), &["linear"])[0].values[(8 * 16 + 12) * 4];
    assert!(open > 0.01);
    assert_halves(&render(&settings(roof), &["linear"])[0], 0, [0.0, open], 1e-4);
}

#[test]
fn what_a_mask_cuts_from_a_mesh_hides_nothing_and_casts_no_shadow() {
    let settings = format!(
        r#"density: From("box"), transparent: true, {NOON}, meshes: [
            prop(scene: scene(file: "shelf.obj", position: (0.6, -0.25, 0)), colour: (0.2, 0.2, 0.2), gloss: 0),
            prop(scene: scene(file: "shelf.obj", position: (0.6, 0, 0)), colour: (0.5, 0.5, 0.5), gloss: 0,
                mask: Formula("position.x < 0.5"))]"#
    );
    assert_halves(&render(&settings, &["linear"])[0], 0, [0.5, 0.2].map(|albedo| albedo * 2.0 / PI), 0.003);
}

#[test]
fn a_catcher_gives_the_share_of_the_light_that_the_smoke_lets_through() {
    let settings = format!(
        r#"density: Formula("fog * (position.y > 0.75)"), thickness: 4, whiteness: 0, shadows: 1, floor: "holdout", {NOON},
        transparent: true, meshes: prop(scene: "shelf.obj", role: "catcher")"#
    );
    let [shadow, linear] = &render(&settings, &["shadow", "linear"])[..] else { panic!() };
    let through = (-1.0_f32).exp();
    assert_halves(shadow, 1, [through, 1.0], 0.01);
    assert_halves(linear, 3, [1.0 - through * through, 1.0 - through], 0.02);
}

#[test]
fn a_plate_is_left_as_it_is_until_a_fire_lights_it() {
    let plated = |emission: &str| {
        let settings = format!(
            r#"density: From("box"), bloom: 0, plate: grid(field: (0.2, 0.3, 0.4, 1)), {NOON}, emission: {emission}"#
        );
        render(&settings, &["image"]).remove(0)
    };
    assert_halves(&plated("(0, 0, 0, 0)"), 1, [0.3; 2], 1e-3);
    let lit = plated(r#"Formula("resample(sphere((0.5, 0.3, 0.1), 0.08) * (100, 0, 0, 0), box)")"#);
    assert_halves(&lit, 1, [0.3; 2], 1e-3);
    // The ball adds its power times the cosine over the distance squared to the sun's 2.
    let fire = 100.0 * 4.0 / 3.0 * PI * 0.08_f32.powi(3) * 0.3 / 0.1238_f32.powf(1.5);
    assert!((lit.values[(11 * 16 + 8) * 4] - 0.2 * (1.0 + fire / 2.0)).abs() < 0.02);
}

#[test]
fn z_is_the_distance_in_front_of_the_camera() {
    let sheet = r#"density: Formula("fog * (abs(position.y - 0.25) < 0.03)"), thickness: 100"#;
    assert_halves(&render(&format!(r#"{sheet}, meshes: "shelf.obj""#), &["z"])[0], 0, [2.5, 2.75], 0.04);
    assert_halves(
        &render(r#"density: From("box"), transparent: true, meshes: "shelf.obj""#, &["z"])[0],
        0,
        [2.5, 1e10],
        1e-5,
    );
}

#[test]
fn emission_and_scattering_add_up_to_the_picture() {
    let settings = r#"density: From("fog"), thickness: 2, emission: Formula("fog * (3, 1, 0, 0)"),
        meshes: prop(scene: "shelf.obj", emission: (0.5, 0, 0))"#;
    let [linear, emission, scattering] = &render(settings, &["linear", "emission", "scattering"])[..] else { panic!() };
    let given_off = |depth: f32| 1.5 * (1.0 - (-2.0 * depth).exp());
    assert_halves(emission, 0, [given_off(0.5) + 0.5 * (-1.0_f32).exp(), given_off(1.0)], 0.01);
    let sum = |x: usize| [emission, scattering].map(|pass| pass.values[(8 * 16 + x) * 4]).iter().sum();
    assert_halves(linear, 0, [sum(3), sum(12)], 0.01);
}
