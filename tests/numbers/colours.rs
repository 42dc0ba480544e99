//! The colour nodes, on linear, premultiplied RGBA.

use crate::harness::{graph_of, largest_difference, run};

fn value(node: &str) -> Vec<f32> {
    run(&graph_of(node)).first(0).values
}

#[track_caller]
fn assert_gives(node: &str, expected: &[f32]) {
    let found = value(node);
    assert!(largest_difference(&found, expected) < 1e-5, "{node} gives {found:?}, not {expected:?}");
}

#[test]
fn over_is_porter_and_duffs() {
    assert_gives("over(front: (0.2, 0.1, 0, 0.25), back: (0.4, 0, 0.8, 0.8))", &[0.5, 0.1, 0.6, 0.85]);
    assert_gives("over(front: (0.2, 0.1, 0, 0.25))", &[0.2, 0.1, 0.0, 1.0]);
}

#[test]
fn luminance_has_the_weights_of_rec_709() {
    for (primary, weight) in [("r", 0.2126), ("g", 0.7152), ("b", 0.0722)] {
        assert_gives(&format!("luminance(colour: colour({primary}: 1))"), &[weight]);
    }
}

#[test]
fn a_scalar_is_an_opaque_grey_to_a_colour_input_and_a_mask_in_arithmetic() {
    assert_gives("over(front: add(a: 0.25), back: (1, 0, 0))", &[0.25, 0.25, 0.25, 1.0]);
    assert_gives("multiply(a: colour(r: 1, g: 0.5), b: add(a: 0.5))", &[0.5, 0.25, 0.0, 0.5]);
}

#[test]
fn a_ramp_blends_its_stops_in_linear_light_and_holds_its_ends() {
    let stops = r##"Ramp([(0.2, "#ff0000"), (0.6, (0, 2, 0)), (0.8, (0, 0, 0, 0))])"##;
    let cases =
        [(-1.0, [1.0, 0.0, 0.0, 1.0]), (0.3, [0.75, 0.5, 0.0, 1.0]), (0.7, [0.0, 1.0, 0.0, 0.5]), (5.0, [0.0; 4])];
    for (position, expected) in cases {
        assert_gives(&format!("ramp(field: {position}, ramp: {stops})"), &expected);
    }
}

#[test]
fn tone_mapping_follows_its_curve_after_the_exposure_and_keeps_alpha() {
    let mapped = |curve| format!(r#"tone_map(image: (0, 0.5, 1.5, 0.5), exposure: 1, curve: "{curve}")"#);
    assert_gives(&mapped("reinhard"), &[0.0, 0.5, 0.75, 0.5]);
    assert_gives(&mapped("exponential"), &[0.0, 1.0 - (-1.0_f32).exp(), 1.0 - (-3.0_f32).exp(), 0.5]);
    // Narkowicz 2016: x·(2.51x + 0.03) / (x·(2.43x + 0.59) + 0.14).
    assert_gives(&mapped("filmic"), &[0.0, 2.54 / 3.16, 22.68 / 23.78, 0.5]);
}

#[test]
fn the_vivid_curve_keeps_a_bright_colours_hue_and_burns_out_to_white() {
    let mapped = |light: &str| value(&format!(r#"tone_map(image: {light}, curve: "vivid")"#));
    // The hue is how far the middle channel lies from the least to the largest.
    for (light, hue) in [("(0.2, 0.04, 0.4)", 4.0 / 9.0), ("(4, 0.8, 8)", 4.0 / 9.0), ("(6, 1, 21)", 0.25)] {
        let [red, green, blue, _] = mapped(light)[..] else { panic!("it is a colour") };
        assert!(((red - green) / (blue - green) - hue).abs() < 1e-4, "{light}");
    }
    assert!(mapped("(4, 0.8, 8)")[1] < 0.3, "the exponential curve gives 0.55");
    let (edge, body) = (mapped("(1, 0.2, 0)"), mapped("(8, 2, 0)"));
    assert!(edge[2] < 0.01 && body[1] > 0.8 && body[2] > 0.2, "fire goes from orange to cream: {edge:?}, {body:?}");
    assert!(largest_difference(&mapped("(500, 100, 1000)")[..3], &[1.0; 3]) < 1e-3);
    assert!(largest_difference(&mapped("(2, 2, 2)")[..3], &[1.0 - (-2.0_f32).exp(); 3]) < 1e-5);
}

#[test]
fn agx_and_aces_look_as_they_do_in_blender() {
    // The sRGB codes of Blender 5.0's views "AgX" and "ACES 1.3", through OpenColorIO.
    let cases: [(&str, [u8; 3], [u8; 3]); 10] = [
        ("(0, 0, 0)", [0, 0, 0], [0, 0, 0]),
        ("(0.02, 0.02, 0.02)", [32, 32, 32], [11, 11, 11]),
        ("(0.18, 0.18, 0.18)", [118, 118, 118], [91, 91, 91]),
        ("(2, 2, 2)", [217, 217, 217], [230, 230, 230]),
        ("(0.1, 0.02, 0.01)", [83, 32, 15], [52, 11, 5]),
        ("(1, 0, 0)", [219, 57, 33], [205, 0, 6]),
        ("(4, 1, 0.1)", [245, 193, 163], [252, 213, 123]),
        ("(0.2, 0.6, 0.1)", [133, 175, 102], [110, 178, 74]),
        ("(0.5, 0.5, 12)", [200, 211, 255], [217, 183, 255]),
        ("(1000, 1000, 1000)", [255, 255, 255], [255, 255, 255]),
    ];
    let code =
        |light: f32| 255.0 * if light < 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    for (light, agx, aces) in cases {
        // Blender's AgX is a table, which a formula only comes near.
        for (curve, expected, within) in [("agx", agx, 3.0), ("aces", aces, 0.75)] {
            let found = value(&format!(r#"tone_map(image: {light}, curve: "{curve}")"#));
            let found = [0, 1, 2].map(|channel| code(found[channel]));
            assert!(
                largest_difference(&found, &expected.map(f32::from)) < within,
                "{curve} gives {found:?} for {light}"
            );
        }
    }
}

#[test]
fn a_black_body_lies_on_the_planckian_locus() {
    // CIE 1931 chromaticities. 2856 K is illuminant A.
    let locus =
        [(2000, [0.5267, 0.4133]), (2856, [0.4476, 0.4074]), (5000, [0.3451, 0.3516]), (10_000, [0.2807, 0.2884])];
    // IEC 61966-2-1.
    let to_xyz = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]];
    for (kelvin, expected) in locus {
        let rgb = value(&format!("black_body(temperature: {kelvin})"));
        let [x, y, z] =
            to_xyz.map(|row: [f32; 3]| row.iter().zip(&rgb).map(|(weight, light)| weight * light).sum::<f32>());
        let found = [x / (x + y + z), y / (x + y + z)];
        assert!(largest_difference(&found, &expected) < 1e-3, "{kelvin} K is at {found:?}");
    }
}

#[test]
fn a_black_body_too_red_for_the_display_has_no_negative_light() {
    let ember = value("black_body(temperature: 1000)");
    assert!(ember[0] > ember[1] && ember[1] >= 0.0 && ember[2] == 0.0, "{ember:?}");
}
