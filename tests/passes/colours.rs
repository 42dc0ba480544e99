//! Coloured smoke, against grey smoke that has each channel's albedo.

use super::{STRAIGHT, assert_near, outputs, pixels};

const ALBEDO: [f64; 3] = [0.9, 0.5, 0.2];

/// Each channel must be as in smoke of that whiteness, after any number of bounces.
fn assert_lit_as_greys(stage: impl Fn(&str) -> String, puff: &str) {
    let [red, green, blue] = ALBEDO;
    let colour = format!("multiply(a: {puff}, b: ({red}, {green}, {blue}, 1))");
    let [coloured] = outputs(&stage(&format!("density: {puff}, whiteness: 1, colour: {colour}")), ["linear"]);
    for (channel, albedo) in ALBEDO.into_iter().enumerate() {
        let [grey] = outputs(&stage(&format!("density: {puff}, whiteness: {albedo}")), ["linear"]);
        assert!(pixels(&grey).any(|(_, pixel)| pixel[channel] > 0.1));
        for ((place, found), (_, expected)) in pixels(&coloured).zip(pixels(&grey)) {
            let parts = |pixel: &[f64]| [pixel[channel], pixel[3]];
            assert_near(&parts(&found), &parts(&expected), 0.002 + 0.02 * expected[channel], (channel, place));
        }
    }
}

#[test]
fn each_channel_of_a_coloured_volume_is_lit_as_smoke_of_its_albedo() {
    let puff = "grid(field: sphere(radius: 0.3, softness: 0.2), size: (24, 24, 24))";
    assert_lit_as_greys(|inputs| STRAIGHT.stage(inputs), puff);
}

#[test]
fn each_channel_of_flat_coloured_smoke_and_its_haze_is_lit_as_smoke_of_its_albedo() {
    let puff = "grid(field: sphere(radius: 0.3, softness: 0.2), size: (32, 32))";
    assert_lit_as_greys(|inputs| format!("stage_2d({inputs}, size: (32, 32))"), puff);
}

#[test]
fn red_wisps_with_clear_air_between_them_send_out_no_blue() {
    let wisps = r#"Formula("grid(noise(wavelength: 0.15) > 0.3, (32, 32, 32))")"#;
    let inputs = format!("density: {wisps}, colour: multiply(a: {wisps}, b: (1, 0, 0, 1)), thickness: 3");
    let [linear] = outputs(&STRAIGHT.stage(&inputs), ["linear"]);
    assert!(pixels(&linear).any(|(_, pixel)| pixel[0] > 0.1));
    pixels(&linear).for_each(|(place, pixel)| assert_near(&pixel[2..3], &[0.0], 1e-3, place));
}
