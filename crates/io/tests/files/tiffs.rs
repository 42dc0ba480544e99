//! TIFFs of every kind of sample, laid out by hand from the specification.

use std::collections::BTreeMap;

use eddyline_io::{read, read_header};
use half::f16;
use proptest::prelude::*;

use crate::colours::printer_profile;
use crate::{assert_close, assert_refused, embedded, is_tagged, light, load, seeded};

const FLOATS: (u16, &[u16]) = (339, &[3]);
const SIGNED: (u16, &[u16]) = (339, &[2]);
const GREY: (u16, &[u16]) = (262, &[1]);
const RGB: (u16, &[u16]) = (262, &[2]);

/// One pixel wide and two tall, in little-endian order, with no compression. The samples start at byte 8.
fn tiff(bits: u16, channels: u16, tags: &[(u16, &[u16])], samples: &[u8]) -> Vec<u8> {
    tiff_with(bits, channels, tags, None, samples)
}

/// The same with a further tag that isn't of shorts: its number, its type, and its bytes, which count one each.
fn tiff_with(
    bits: u16,
    channels: u16,
    tags: &[(u16, &[u16])],
    other: Option<(u16, u16, &[u8])>,
    samples: &[u8],
) -> Vec<u8> {
    let (bits, channels, length) = ([bits], [channels], [samples.len() as u16]);
    let usual: [(u16, &[u16]); 4] = [(256, &[1]), (257, &[2]), (258, &bits), (277, &channels)];
    let strips: [(u16, &[u16]); 2] = [(273, &[8]), (279, &length)];
    let strips = strips.iter().filter(|_| tags.iter().all(|(tag, _)| *tag != 324));
    let shorts = usual.iter().chain(strips).chain(tags).map(|&(tag, shorts)| {
        (tag, (3, shorts.len(), shorts.iter().flat_map(|short| short.to_le_bytes()).collect::<Vec<_>>()))
    });
    let other = other.map(|(tag, kind, bytes)| (tag, (kind, bytes.len(), bytes.into())));
    let entries: BTreeMap<_, _> = shorts.chain(other).collect();
    let (mut body, mut directory) = (samples.to_vec(), (entries.len() as u16).to_le_bytes().to_vec());
    for (tag, (kind, count, mut value)) in entries {
        if value.len() > 4 {
            let offset = (8 + body.len() as u32).to_le_bytes();
            body.extend(std::mem::replace(&mut value, offset.into()));
        }
        value.resize(4, 0);
        directory.extend([&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes(), &value].concat());
    }
    [b"II*\0", &(8 + body.len() as u32).to_le_bytes(), &body[..], &directory, &[0; 4]].concat()
}

fn reds(file: &[u8]) -> Vec<f32> {
    load(file).values.into_iter().step_by(4).collect()
}

#[test]
fn a_height_map_keeps_its_numbers_at_any_width_of_float() {
    let halves = [1024.0, -0.25].map(|height| f16::from_f32(height).to_le_bytes());
    let (floats, doubles) = ([1024.0, -0.25].map(f32::to_le_bytes), [1024.0, -0.25].map(f64::to_le_bytes));
    for (bits, samples) in [(16, halves.as_flattened()), (32, floats.as_flattened()), (64, doubles.as_flattened())] {
        let file = tiff(bits, 1, &[FLOATS, GREY], samples);
        let header = read_header(embedded(&file)).unwrap();
        assert_eq!((header.picture_bits, header.is_grey), (Some(32), true));
        assert_eq!(load(&file).values, [-0.25, -0.25, -0.25, 1.0, 1024.0, 1024.0, 1024.0, 1.0]);
    }
}

#[test]
fn colour_floats_are_turned_upright_and_made_finite() {
    let samples = [1.0, 2.0, 3.0, 4.0, f32::NAN, 6.0].map(f32::to_le_bytes);
    let loaded = read(embedded(&tiff(32, 3, &[FLOATS, RGB, (274, &[3])], samples.as_flattened()))).unwrap();
    assert_eq!((loaded.array.values, loaded.replaced), (vec![1.0, 2.0, 3.0, 1.0, 4.0, 0.0, 6.0, 1.0], 1));
}

#[test]
fn floats_in_planes_are_interleaved() {
    let samples = [1.0, 2.0, 3.0, 4.0].map(f32::to_le_bytes);
    let planes = [FLOATS, GREY, (284, &[2]), (273, &[8, 16]), (279, &[8, 8])];
    assert_eq!(load(&tiff(32, 2, &planes, samples.as_flattened())).values, [2.0, 4.0, 0.0, 1.0, 1.0, 3.0, 0.0, 1.0]);
}

#[test]
fn associated_alpha_is_divided_out() {
    let samples = [51, 0, 102, 102, 0, 0, 0, 0];
    assert_eq!(load(&tiff(8, 4, &[RGB, (338, &[1])], &samples)).values[..], [0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 1.0, 0.4]);
    assert_eq!(load(&tiff(8, 4, &[RGB, (338, &[2])], &samples)).values[4..], [0.2, 0.0, 0.4, 0.4]);
}

#[test]
fn floats_that_are_cut_short_are_refused() {
    assert_refused(read(embedded(&tiff(32, 1, &[FLOATS, GREY, (257, &[500])], &[0; 8]))), &["sample", "damaged"]);
}

#[test]
fn signed_samples_are_measurements_and_unsigned_ones_are_codes() {
    assert_eq!(reds(&tiff(16, 1, &[SIGNED, GREY], [1200, -20].map(i16::to_le_bytes).as_flattened())), [-20.0, 1200.0]);
    assert_eq!(reds(&tiff(32, 1, &[SIGNED, GREY], [70000, -1].map(i32::to_le_bytes).as_flattened())), [-1.0, 7e4]);
    assert_eq!(reds(&tiff(32, 1, &[GREY], [u32::MAX, 1 << 30].map(u32::to_le_bytes).as_flattened())), [0.25, 1.0]);
}

#[test]
fn packed_samples_index_a_palette() {
    let map = [0, 13107, 0, 65535, 0, 26214, 0, 0, 0, 0, 0, 0];
    let file = tiff(2, 1, &[(262, &[3]), (320, &map), (256, &[2])], &[0b0111_0000, 0b1100_0000]);
    assert_eq!(reds(&file), [1.0, 0.0, 0.2, 1.0]);
    assert_eq!(load(&file).values[8..12], [0.2, 0.4, 0.0, 1.0]);
}

#[test]
fn grey_may_be_inverted_and_have_alpha() {
    assert_close(
        &load(&tiff(8, 2, &[(262, &[0]), (338, &[2])], &[0, 0, 51, 102])).values[..4],
        &[0.8, 0.8, 0.8, 0.4],
        1e-7,
    );
    assert_eq!(load(&tiff(8, 2, &[GREY, (338, &[0])], &[0, 0, 51, 102])).values[..4], [0.2, 0.2, 0.2, 1.0]);
}

#[test]
fn floats_with_unassociated_alpha_are_multiplied_by_it() {
    let samples = [6.0, 0.0, 0.0, 0.5].map(f32::to_le_bytes).as_flattened().repeat(2);
    assert_eq!(light(&tiff(32, 4, &[FLOATS, RGB, (338, &[2])], &samples))[..4], [3.0, 0.0, 0.0, 0.5]);
    assert!(!is_tagged(&tiff(32, 4, &[FLOATS, RGB, (338, &[1])], &samples)));
}

#[test]
fn tiles_in_planes_lose_their_padding() {
    // Three tiles of 2×2 for each plane of a picture of 1×5, in which a sample is ten times its plane plus its row.
    let samples: Vec<_> = (0..2).flat_map(|plane| (0..6).flat_map(move |row| [10 * plane + row, 99])).collect();
    let tiles =
        [(257, &[5][..]), (284, &[2]), (322, &[2]), (323, &[2]), (324, &[8, 12, 16, 20, 24, 28]), (325, &[4; 6])];
    let expected = [4.0, 3.0, 2.0, 1.0, 0.0].map(|row| [row, 10.0 + row, 0.0, 1.0]);
    assert_eq!(load(&tiff(8, 2, &[&[SIGNED, GREY], &tiles[..]].concat(), &samples)).values, expected.as_flattened());
}

#[test]
fn a_bigtiff_is_a_tiff() {
    let mut file = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new_big(&mut file).unwrap();
    encoder.write_image::<tiff::encoder::colortype::RGB8>(1, 1, &[51, 102, 255]).unwrap();
    assert_eq!(load(file.get_ref()).values, [0.2, 0.4, 1.0, 1.0]);
}

#[test]
fn a_void_takes_its_neighbours_heights_and_no_alpha() {
    let samples = [100, -32768, 300].map(i16::to_le_bytes);
    let file = tiff_with(16, 1, &[SIGNED, GREY, (257, &[3])], Some((42113, 2, b"-32768\0")), samples.as_flattened());
    let loaded = read(embedded(&file)).unwrap();
    assert_eq!((&loaded.array.values[3..8], loaded.filled), (&[1.0, 200.0, 200.0, 200.0, 0.0][..], 1));
    assert_eq!(light(&file)[4..8], [0.0; 4]);
}

#[test]
fn gdal_says_what_codes_measure() {
    let metadata = br#"<Item name="OFFSET" sample="0" role="offset">-100</Item><Item role="scale">0.5</Item>"#;
    let file = tiff_with(8, 1, &[GREY], Some((42112, 2, &[&metadata[..], b"\0"].concat())), &[0, 250]);
    assert_eq!(reds(&file), [25.0, -100.0]);
}

#[test]
fn inks_follow_their_profile_or_else_are_ideal() {
    let (inks, samples) = ((262, &[5][..]), [51, 0, 0, 0, 0, 0, 0, 255]);
    assert_close(&load(&tiff(8, 4, &[inks], &samples)).values, &[0.0, 0.0, 0.0, 1.0, 0.8, 1.0, 1.0, 1.0], 1e-7);
    let printed = light(&tiff_with(8, 4, &[inks], Some((34675, 7, &printer_profile())), &samples));
    // An L* of 50.2 is a luminance of 0.186.
    assert_close(&printed, &[0.186, 0.186, 0.186, 1.0, 1.0, 1.0, 1.0, 1.0], 0.01);
}

#[test]
fn luma_and_chroma_become_rgb() {
    let file = tiff(8, 3, &[(262, &[6]), (530, &[1, 1])], &[255, 128, 128, 76, 85, 255]);
    assert_close(&load(&file).values, &[1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0], 0.005);
}

#[test]
fn what_is_not_read_is_named() {
    for (bits, tag, name) in [(8, (262, &[8][..]), "Lab"), (12, RGB, "BitsPerSample 12"), (8, (262, &[6]), "YCbCrSub")]
    {
        assert_refused(read_header(embedded(&tiff(bits, 3, &[tag], &[0; 10]))), &["sample", name]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_corrupted_tiff_loads_whole_or_is_refused_by_name(at: prop::sample::Index, byte in 0..20_u8) {
        let mut file = tiff(8, 4, &[RGB, (278, &[2]), (284, &[1]), (317, &[1]), (338, &[2]), (339, &[1])], &[7; 8]);
        *at.get_mut(&mut file) = byte;
        match read(embedded(&file)).map(|loaded| loaded.array) {
            Ok(array) => prop_assert_eq!(array.values.len(), array.shape.iter().product::<usize>()),
            Err(error) => prop_assert!(error.to_string().contains("sample")),
        }
    }
}
