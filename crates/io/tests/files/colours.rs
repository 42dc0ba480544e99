//! Pictures whose tags give them a colour space, against the matrices and curves of the standards.

use eddyline_io::{Reading, read_as, read_header};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder};
use moxcms::ColorProfile;
use png::{BitDepth, ColorType};

use crate::pictures::png_row;
use crate::{assert_close, assert_refused, embedded, is_tagged, light, load};

const RGBA: (ColorType, BitDepth) = (ColorType::Rgba, BitDepth::Eight);
/// BT.2020's red in BT.709, by ITU-R BT.2407.
pub const RED_OF_2020: [f32; 4] = [1.6605, -0.1246, -0.0182, 1.0];
/// Adobe RGB's green in sRGB.
const GREEN_OF_ADOBE: [f32; 4] = [-0.3983, 1.0, -0.0429, 1.0];

fn fixed(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| ((number * 1e5).round() as u32).to_be_bytes()).collect()
}

fn encoded(mut encoder: impl ImageEncoder, profile: Vec<u8>, rgb: [u8; 3]) {
    encoder.set_icc_profile(profile).unwrap();
    encoder.write_image(&rgb, 1, 1, ExtendedColorType::Rgb8).unwrap();
}

/// A printer whose inks are all grey: with none the paper is white, and any black gives an L* of 50.2.
pub fn printer_profile() -> Vec<u8> {
    let mut header = [0; 128];
    header[8..24].copy_from_slice(b"\x02\x10\0\0prtrCMYKLab ");
    header[36..40].copy_from_slice(b"acsp");
    let identity = [1, 0, 0, 0, 1, 0, 0, 0, 1].map(|entry| [0, entry, 0, 0]);
    let ramps = |count| (0..count).flat_map(|_| 0..=255).collect::<Vec<u8>>();
    let corners = [[255, 128, 128, 128, 128, 128]; 8];
    let table = [b"mft1\0\0\0\0\x04\x03\x02\0", identity.as_flattened(), &ramps(4), corners.as_flattened(), &ramps(3)];
    let table = table.concat();
    header[..4].copy_from_slice(&(144 + table.len() as u32).to_be_bytes());
    [&header[..], b"\0\0\0\x01A2B0\0\0\0\x90", &(table.len() as u32).to_be_bytes(), &table].concat()
}

#[test]
fn a_png_is_lit_by_its_gamma_and_keeps_its_plain_numbers() {
    for gamma in [0.35, 1.0, 2.5] {
        let file = png_row(1, RGBA, &[(b"gAMA", &fixed(&[gamma]))], &[51, 102, 255, 102]);
        let [red, green] = [0.2_f32, 0.4].map(|code| 0.4 * code.powf(1.0 / gamma));
        assert_close(&light(&file), &[red, green, 0.4, 0.4], 1e-6);
        assert_close(&load(&file).values, &[0.2, 0.4, 1.0, 0.4], 1e-7);
    }
}

#[test]
fn every_way_of_saying_srgb_is_no_tag() {
    let (usual, linear) = (fixed(&[0.45455]), fixed(&[1.0]));
    let primaries = fixed(&[0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06]);
    let ways: [&[(_, &[u8])]; 4] = [
        &[(b"gAMA", &usual), (b"cHRM", &primaries)],
        &[(b"gAMA", &linear), (b"sRGB", &[0])],
        &[(b"gAMA", &linear), (b"cICP", &[1, 13, 0, 1])],
        &[(b"sBIT", &[5, 5, 5, 5])],
    ];
    ways.iter().for_each(|chunks| assert!(!is_tagged(&png_row(1, RGBA, chunks, &[0; 4])), "{chunks:?}"));
    let mut jpeg = Vec::new();
    encoded(JpegEncoder::new(&mut jpeg), ColorProfile::new_srgb().encode().unwrap(), [0; 3]);
    assert!(!is_tagged(&jpeg));
}

#[test]
fn a_png_has_its_own_primaries() {
    let primaries = fixed(&[0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046]);
    assert_close(&light(&png_row(1, RGBA, &[(b"cHRM", &primaries)], &[255, 0, 0, 255])), &RED_OF_2020, 1e-4);
    assert_close(&light(&png_row(1, RGBA, &[(b"cICP", &[9, 1, 0, 0])], &[235, 16, 16, 255])), &RED_OF_2020, 1e-4);
}

/// ITU-R BT.2408 puts it at 58% of PQ and 75% of HLG, whose peaks are 10000 and 1000 cd/m².
#[test]
fn the_reference_white_of_hdr_is_one() {
    for (transfer, white, peak) in [(16, 0.5807, 10000.0), (18, 0.75, 1000.0)] {
        let row = [[(white * 65535.0_f32) as u16; 3], [u16::MAX; 3]]
            .as_flattened()
            .iter()
            .flat_map(|code| code.to_be_bytes())
            .collect::<Vec<_>>();
        let file = png_row(2, (ColorType::Rgb, BitDepth::Sixteen), &[(b"cICP", &[9, transfer, 0, 1])], &row);
        let light = light(&file);
        assert_close(&[light[1], light[5] * 203.0 / peak], &[1.0, 1.0], 2e-3);
    }
}

#[test]
fn jpeg_png_and_webp_follow_their_profiles() {
    let (profile, mut files) = (ColorProfile::new_adobe_rgb().encode().unwrap(), [const { Vec::new() }; 3]);
    encoded(JpegEncoder::new_with_quality(&mut files[0], 100), profile.clone(), [0, 255, 0]);
    encoded(image::codecs::png::PngEncoder::new(&mut files[1]), profile.clone(), [0, 255, 0]);
    encoded(WebPEncoder::new_lossless(&mut files[2]), profile, [0, 255, 0]);
    files.iter().for_each(|file| assert_close(&light(file), &GREEN_OF_ADOBE, 2e-3));
}

#[test]
fn a_camera_says_adobe_rgb_in_its_exif() {
    let entry = |tag: u16, kind: u8, count: u8, value: [u8; 4]| {
        [&tag.to_be_bytes()[..], &[0, kind, 0, 0, 0, count], &value].concat()
    };
    let exif = [
        &b"MM\0*\0\0\0\x08\0\x01"[..],
        &entry(0x8769, 4, 1, [0, 0, 0, 26]),
        b"\0\0\0\0\0\x02",
        &entry(0xa001, 3, 1, [255, 255, 0, 0]),
        &entry(0xa005, 4, 1, [0, 0, 0, 56]),
        b"\0\0\0\0\0\x01",
        &entry(1, 2, 4, *b"R03\0"),
        b"\0\0\0\0",
    ];
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, 100);
    encoder.set_exif_metadata(exif.concat()).unwrap();
    encoder.write_image(&[0, 255, 0], 1, 1, ExtendedColorType::Rgb8).unwrap();
    assert_close(&light(&file), &GREEN_OF_ADOBE, 2e-3);
}

#[test]
fn a_tag_that_cannot_be_honoured_is_named_and_the_numbers_still_load() {
    let mut files = [png_row(1, RGBA, &[(b"cICP", &[1, 9, 0, 1])], &[0; 4]), Vec::new(), Vec::new()];
    encoded(JpegEncoder::new(&mut files[1]), b"no profile".into(), [0; 3]);
    encoded(JpegEncoder::new(&mut files[2]), printer_profile(), [0; 3]);
    for (file, tag) in files.iter().zip(["cICP", "ICC profile", "ICC profile for Cmyk"]) {
        assert!(read_header(embedded(file)).unwrap().is_tagged.unwrap_err().contains(tag));
        assert_refused(read_as(embedded(file), Reading::Light), &["sample", tag, "space: \"data\""]);
        assert_eq!(load(file).values[0], 0.0);
    }
}
