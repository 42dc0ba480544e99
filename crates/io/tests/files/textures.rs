//! TGA, BMP, DDS, Radiance HDR and RAW terrain, laid out by hand from their specifications.

use eddyline_io::{Error, Loaded, Reading, Source, read, read_as, read_header};

use crate::colours::RED_OF_2020;
use crate::{assert_close, assert_refused, embedded, is_tagged, light, load};

fn named(name: &str, bytes: &[u8], reading: Reading) -> Result<Loaded, Error> {
    read_as(Source::Embedded { name, bytes }, reading)
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// One BGRA pixel, with an extension area that has a gamma in tenths and an attributes type.
fn tga(alpha_bits: u8, pixel: [u8; 4], extension: Option<(u8, u8)>) -> Vec<u8> {
    let mut file = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, alpha_bits][..], &pixel].concat();
    if let Some((gamma, attributes)) = extension {
        let mut area = [0; 495];
        (area[478], area[480], area[494]) = (gamma, 10, attributes);
        file.extend([&area[..], &words(&[22, 0]), b"TRUEVISION-XFILE.\0"].concat());
    }
    file
}

#[test]
fn a_tga_says_what_its_fourth_channel_and_its_gamma_are() {
    for (file, reading, expected) in [
        (tga(0, [0, 0, 51, 0], None), Reading::Numbers, [0.2, 1.0]),
        (tga(0, [0, 0, 51, 102], None), Reading::Numbers, [0.2, 0.4]),
        (tga(8, [0, 0, 51, 0], None), Reading::Numbers, [0.2, 0.0]),
        (tga(8, [0, 0, 51, 102], Some((0, 1))), Reading::Numbers, [0.2, 1.0]),
        (tga(8, [0, 0, 51, 102], Some((0, 4))), Reading::Numbers, [0.5, 0.4]),
        (tga(8, [0, 0, 51, 255], Some((20, 3))), Reading::Light, [0.04, 1.0]),
    ] {
        let pixel = named("a.tga", &file, reading).unwrap().array.values;
        assert_close(&[pixel[0], pixel[3]], &expected, 1e-6);
    }
}

/// A red pixel below one of 0.4 green. Its header is of version 5, from the colour space on.
fn bmp(space: &[u32], profile: &[u8]) -> Vec<u8> {
    let mut header = [&[124, 1, 2, 24 << 16 | 1], &[0; 10][..], space].concat();
    header.resize(31, 0);
    (header[28], header[29]) = (124 + 8, profile.len() as u32);
    [b"BM", &words(&[0, 0, 138])[..], &words(&header), &[0, 0, 255, 0, 0, 102, 0, 0], profile].concat()
}

#[test]
fn a_bmp_has_its_own_colour_space() {
    let kind = |name: &[u8; 4]| [u32::from_be_bytes(*name)];
    assert_close(&load(&bmp(&kind(b"sRGB"), &[])).values, &[1.0, 0.0, 0.0, 1.0, 0.0, 0.4, 0.0, 1.0], 1e-7);
    assert!(!is_tagged(&bmp(&[], &[])));
    assert_close(&light(&bmp(&[&[0; 10][..], &[2 << 16; 3]].concat(), &[]))[5..6], &[0.16], 1e-6);
    let profile = moxcms::ColorProfile::new_bt2020().encode().unwrap();
    assert_close(&light(&bmp(&kind(b"MBED"), &profile))[..4], &RED_OF_2020, 2e-3);
    assert_refused(read_as(embedded(&bmp(&kind(b"LINK"), &[])), Reading::Light), &["ICC profile", "linked"]);
}

/// One texel wide and two tall, with the header of Direct3D 10.
fn dds(format: u32, layers: u32, alpha_mode: u32, data: &[u8]) -> Vec<u8> {
    let pixel_format = [32, 4, u32::from_le_bytes(*b"DX10"), 0, 0, 0, 0, 0];
    let header = [&[124, 0x1007, 2, 1][..], &[0; 14], &pixel_format, &[0x1000, 0, 0, 0, 0]].concat();
    [b"DDS ", &words(&header)[..], &words(&[format, 3, 0, layers, alpha_mode]), data].concat()
}

#[test]
fn a_dds_loads_bottom_row_first_by_its_format_and_alpha_mode() {
    let (rgba_8, rgba_32f, bc1, bc5) = (28, 2, 71, 83);
    let red_over_blue = dds(bc1, 1, 0, &[0, 0xf8, 0x1f, 0, 0, 1, 0, 0]);
    assert_eq!(load(&red_over_blue).values, [0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0]);
    assert_close(&load(&dds(rgba_8, 1, 2, &[51, 0, 0, 102].repeat(2))).values[..4], &[0.5, 0.0, 0.0, 0.4], 1e-6);
    let floats = words(&[8.0, 0.0, 0.0, 0.5].map(f32::to_bits)).repeat(2);
    assert_eq!(light(&dds(rgba_32f, 1, 1, &floats))[0], 4.0);
    assert!(!is_tagged(&dds(rgba_32f, 1, 2, &floats)));
    // The normal (0.6, 0, 0.8).
    let normal = dds(bc5, 1, 0, &[204, 0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 0, 0, 0, 0]);
    assert_close(&load(&normal).values[..3], &[0.8, 0.5, 0.9], 3e-3);
    assert_refused(read_header(embedded(&dds(bc1, 3, 0, &[0; 24]))), &["sample", "array"]);
    assert_refused(read(embedded(&dds(bc1, 1, 0, &[0; 4]))), &["sample", "cut short"]);
}

#[test]
fn a_radiance_picture_is_linear_less_its_exposure() {
    // The mantissa 128 with the exponent 131 is 4.
    let file = |lines: &str| {
        [format!("#?RGBE\n{lines}FORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n").as_bytes(), &[128, 0, 0, 131]].concat()
    };
    assert_eq!(load(&file("EXPOSURE=8\n")).values, [4.0, 0.0, 0.0, 1.0]);
    assert!(!is_tagged(&file("GAMMA=1\nEXPOSURE=1\nPRIMARIES=0 0 0 0 0 0 0 0\n")));
    assert_eq!(light(&file("EXPOSURE=8\nEXPOSURE=2\n"))[0], 0.25);
    assert_close(&light(&file("GAMMA=0.5\n"))[..1], &[16.0], 1e-5);
    let wide = file("EXPOSURE=4\nPRIMARIES=0.708 0.292 0.170 0.797 0.131 0.046 0.3127 0.3290\n");
    assert_close(&light(&wide), &RED_OF_2020, 1e-4);
}

#[test]
fn raw_terrain_is_a_square_or_has_its_size_in_its_name() {
    let heights = |name, bytes: &[u8]| {
        let array = named(name, bytes, Reading::Numbers).unwrap().array;
        (array.shape, array.values.into_iter().step_by(4).collect::<Vec<_>>())
    };
    // The first height reads as a BMP's signature.
    let codes = [0x4d42, 13107, 65535, 0_u16].map(u16::to_le_bytes);
    let first = 19778.0 / 65535.0;
    for name in ["a.r16", "a.RAW", "tile_x0_y0.r16", "0x1.raw"] {
        assert_eq!(heights(name, codes.as_flattened()), (vec![2, 2, 4], vec![1.0, 0.0, first, 0.2]));
    }
    assert_eq!(heights("a_4X1.r16", codes.as_flattened()), (vec![1, 4, 4], vec![first, 0.2, 1.0, 0.0]));
    assert_eq!(heights("a.raw", &[0, 51, 255, 102]).1, [1.0, 0.4, 0.0, 0.2]);
    assert_eq!(heights("a.r32", &(-12.5_f32).to_le_bytes()).1, [-12.5]);
    assert_refused(named("a.r16", &[0; 6], Reading::Numbers), &["a.r16", "6 bytes", "square", "1025x513"]);
}
