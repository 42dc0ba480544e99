//! Codings, against the formulas that engines decode them with.

use eddyline_io::{
    Alpha, Coding, Depth, Draft, Format, Gamut, Layer, Raster, Recorded, Source, Speeds, read, read_header,
};
use proptest::prelude::*;

use crate::seeded;

const UNIT_FLOW: Coding = Coding::Flow { scale: 1.0, is_green_down: false };

fn row(channels: usize, values: &[f32]) -> Raster {
    Raster { width: (values.len() / channels) as u32, height: 1, channels, values: values.into() }
}

fn codes(pixel: &[f32], coding: Coding, depth: Depth) -> Vec<u32> {
    let levels = f32::from(u16::MAX >> (16 - depth.bits()));
    let stored = Layer::encode("", &row(pixel.len(), pixel), coding, depth).stored;
    stored.values.iter().map(|value| (value * levels).round() as u32).collect()
}

#[test]
fn a_flow_has_as_many_steps_each_way_and_rests_on_the_upper_middle_code() {
    for (flow, narrow, wide) in [
        ([0.0, -1e-6], [128, 128], [32768, 32768]),
        ([1.0, -1.0], [255, 0], [65535, 0]),
        ([7.0, f32::NAN], [255, 128], [65535, 32768]),
        ([0.25, -0.25], [160, 95], [40960, 24575]),
    ] {
        assert_eq!(codes(&flow, UNIT_FLOW, Depth::Eight), narrow);
        assert_eq!(codes(&flow, UNIT_FLOW, Depth::Sixteen), wide);
    }
}

#[test]
fn a_normal_with_no_z_is_completed() {
    assert_eq!(codes(&[0.0, 0.6], Coding::Normal { is_green_down: true }, Depth::Eight)[1..], [51, 230]);
}

#[test]
fn premultiplied_glow_keeps_its_light_and_no_alpha() {
    // sRGB 188 is half the light, and 124 a fifth.
    assert_eq!(
        codes(&[0.5, 0.2, 0.0, 0.0], Coding::Colour(Alpha::Premultiplied, Gamut::Rec709), Depth::Eight),
        [188, 124, 0, 0]
    );
}

#[test]
fn a_half_float_is_never_infinite() {
    let layer = Layer::encode("", &row(3, &[1e9, f32::NEG_INFINITY, f32::NAN]), Coding::Linear, Depth::Half);
    assert_eq!(layer.stored.values, [65504.0, -65504.0, 0.0]);
}

#[test]
fn a_percentile_covers_every_picture_and_ignores_still_pixels() {
    let mut speeds = Speeds::of(&row(2, &[0.0, 1e-6].repeat(5000)));
    for speed in (1..=199).map(|speed| speed as f32).chain([900.0, f32::INFINITY]) {
        speeds.add(&row(2, &[0.0, -speed]));
    }
    assert_eq!([50.0, 99.0, 100.0].map(|percent| speeds.percentile(percent)), [100.0, 198.0, 900.0].map(Some));
    assert_eq!(Speeds::of(&row(2, &[0.0; 8])).percentile(99.0), None);
}

#[test]
fn a_vector_that_is_too_long_keeps_its_direction() {
    assert_eq!(codes(&[-3.0, 1.0], UNIT_FLOW, Depth::Eight), [0, 128 + 42]);
    assert_eq!(codes(&[5.0, -1.0], Coding::Motion { scale: 2.0, is_green_down: false }, Depth::Eight), [255, 102]);
    assert_eq!(codes(&[1.0, -1.0, 5.0], Coding::Normal { is_green_down: false }, Depth::Eight), [153, 102, 255]);
}

#[test]
fn a_packed_map_comes_back_with_its_scale_and_green() {
    let folder = tempfile::tempdir().unwrap();
    let flow = Coding::Flow { scale: 2.5, is_green_down: true };
    for (name, depth, expected) in [
        ("a.png", Depth::Eight, [1.0, 0.0, 0.2, 0.0]),
        ("b.png", Depth::Sixteen, [1.0, 0.0, 0.2, 0.0]),
        ("c.exr", Depth::Float, [1.0, -1.0, 0.2, 0.0]),
    ] {
        let path = folder.path().join(name);
        let layers =
            [("flow", &[2.5, 2.5][..], flow), ("foam", &[0.2], Coding::Linear), ("phase", &[0.0], Coding::Linear)]
                .map(|(name, pixel, coding)| Layer::encode(name, &row(pixel.len(), pixel), coding, depth));
        Draft::of_layers(&path, Format::of(&path).unwrap(), &layers).unwrap().publish().unwrap();
        let header = read_header(Source::File(&path)).unwrap();
        assert_eq!(header.picture_bits, Some(depth.bits()));
        assert_eq!(header.recorded, Recorded { flow_scale: Some(2.5), motion_scale: None, is_green_down: Some(true) });
        assert_eq!(read(Source::File(&path)).unwrap().array.values, expected, "{name}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn vectors_decode_to_within_half_a_step(
        shares in prop::array::uniform2(-1.0..1.0_f32),
        scale in 0.01..100.0_f32,
        is_green_down: bool,
        (depth, steps) in prop::sample::select(&[(Depth::Eight, 127.0), (Depth::Sixteen, 32767.0), (Depth::Half, 2047.0)][..]),
    ) {
        let plain = row(2, &shares.map(|share| share * scale));
        for coding in [Coding::Flow { scale, is_green_down }, Coding::Motion { scale, is_green_down }] {
            let decoded = Layer::encode("", &plain, coding, depth).decode();
            for (found, expected) in decoded.values.iter().zip(&plain.values) {
                prop_assert!((found - expected).abs() <= 0.51 * scale / steps, "{found} should be {expected}");
            }
        }
    }

    #[test]
    fn a_glow_of_any_strength_survives_straight_alpha(strength in -3.3..0.0_f32, hue in prop::array::uniform2(0.0..1.0_f32)) {
        let glow = [1.0, hue[0], hue[1], 0.0].map(|share| share * 10_f32.powf(strength));
        let decoded = Layer::encode("", &row(4, &glow), Coding::Colour(Alpha::Straight, Gamut::Rec709), Depth::Eight).decode().values;
        for channel in 0..3 {
            prop_assert!((decoded[channel] - glow[channel]).abs() <= 0.05 * glow[0], "{decoded:?} should be {glow:?}");
        }
    }
}
