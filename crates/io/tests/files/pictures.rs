//! Stills, against the sample values that their specifications give.

use std::fs;
use std::io::Cursor;

use eddyline_io::{Draft, Error, Format, Picture, Source, read, read_header, write_jpeg};
use image::{ImageFormat, RgbaImage};
use png::{BitDepth, ColorType};
use proptest::prelude::*;

use crate::{assert_close, assert_refused, embedded, load, seeded};

/// A PNG of one row, with extra chunks before its pixels.
pub fn png_row(
    width: u32,
    (colour, depth): (ColorType, BitDepth),
    chunks: &[(&[u8; 4], &[u8])],
    row: &[u8],
) -> Vec<u8> {
    let mut info = png::Info::with_size(width, 1);
    (info.color_type, info.bit_depth) = (colour, depth);
    let mut file = Vec::new();
    let (palettes, others): (Vec<_>, Vec<_>) = chunks.iter().partition(|(name, _)| *name == b"PLTE");
    info.palette = palettes.first().map(|&&(_, data)| data.into());
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    for &(name, data) in others {
        writer.write_chunk(png::chunk::ChunkType(*name), data).unwrap();
    }
    writer.write_image_data(row).unwrap();
    writer.finish().unwrap();
    file
}

/// Big-endian TIFF with one tag, the orientation.
fn exif(orientation: u8) -> Vec<u8> {
    [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]].concat()
}

/// A 32x16 JPEG, written from a transparent picture that is red in its top left 8x8 pixels.
fn jpeg_with_a_red_corner() -> Vec<u8> {
    let red = |index| {
        if index % 32 < 8 && index / 32 < 8 { 255 } else { 0 }
    };
    let rgba = (0..32 * 16).flat_map(|index| [red(index), 0, 0, 0]).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.jpg");
    write_jpeg(&path, &Picture { width: 32, height: 16, rgba }).unwrap();
    fs::read(path).unwrap()
}

fn write_png(path: &std::path::Path, picture: &Picture) -> Result<(), Error> {
    Draft::of_picture(path, Format::Png, picture)?.publish()
}

#[test]
fn a_written_png_loads_bottom_row_first_and_straight_whatever_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.npy");
    let rgba = vec![255, 51, 0, 0, 0, 102, 255, 204];
    write_png(&path, &Picture { width: 1, height: 2, rgba }).unwrap();
    let header = read_header(Source::File(&path)).unwrap();
    assert_eq!((header.shape, header.picture_bits), (vec![2, 1, 4], Some(8)));
    let values = read(Source::File(&path)).unwrap().array.values;
    assert_close(&values, &[0.0, 0.4, 1.0, 0.8, 1.0, 0.2, 0.0, 0.0], 1e-7);
}

#[test]
fn all_sixteen_bits_are_kept() {
    let file = png_row(1, (ColorType::GrayscaleAlpha, BitDepth::Sixteen), &[], &[0x80, 1, 0, 1]);
    let grey = 32769.0 / 65535.0;
    assert_close(&load(&file).values, &[grey, grey, grey, 1.0 / 65535.0], 1e-7);
}

#[test]
fn packed_greys_span_zero_to_one_and_the_keyed_one_is_transparent() {
    let kind = (ColorType::Grayscale, BitDepth::Two);
    let file = png_row(4, kind, &[(b"tRNS", &[0, 2])], &[0b00_01_10_11]);
    let expected = [(0.0, 1.0), (1.0 / 3.0, 1.0), (2.0 / 3.0, 0.0), (1.0, 1.0)];
    let expected = expected.map(|(grey, alpha)| [grey, grey, grey, alpha]);
    assert_close(&load(&file).values, expected.as_flattened(), 1e-7);
}

#[test]
fn palette_entries_without_an_alpha_are_opaque() {
    let chunks: [(_, &[u8]); 2] = [(b"PLTE", &[255, 0, 0, 0, 0, 255]), (b"tRNS", &[51])];
    let file = png_row(2, (ColorType::Indexed, BitDepth::One), &chunks, &[0b0100_0000]);
    assert_close(&load(&file).values, &[1.0, 0.0, 0.0, 0.2, 0.0, 0.0, 1.0, 1.0], 1e-7);
}

#[test]
fn a_png_is_turned_as_its_exif_says() {
    let array = load(&png_row(2, (ColorType::Grayscale, BitDepth::Eight), &[(b"eXIf", &exif(6))], &[51, 102]));
    assert_eq!(array.shape, [2, 1, 4]);
    assert_close(&array.values, &[0.4, 0.4, 0.4, 1.0, 0.2, 0.2, 0.2, 1.0], 1e-7);
}

#[test]
fn a_jpeg_loads_upright_in_all_eight_orientations() {
    let jpeg = jpeg_with_a_red_corner();
    // Where EXIF shows the first stored pixel, as (on the right, at the top).
    let corners = [(false, true), (true, true), (true, false), (false, false)];
    for (orientation, (right, top)) in (1..=8).zip(corners.into_iter().cycle()) {
        let segment = [&b"\xff\xe1\0\x22Exif\0\0"[..], &exif(orientation)].concat();
        let array = load(&[&jpeg[..2], &segment, &jpeg[2..]].concat());
        let (width, height) = if orientation < 5 { (32, 16) } else { (16, 32) };
        assert_eq!(array.shape, [height, width, 4]);
        let (x, y) = (usize::from(right) * (width - 1), usize::from(top) * (height - 1));
        assert_close(&array.values[4 * (y * width + x)..][..4], &[1.0, 0.0, 0.0, 1.0], 0.02);
    }
}

#[test]
fn a_picture_claiming_billions_of_pixels_is_refused_from_its_header() {
    let mut jpeg = jpeg_with_a_red_corner();
    let frame_header = jpeg.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    jpeg[frame_header + 5..][..4].fill(0xff);
    assert_refused(read_header(embedded(&jpeg)), &["sample", "65535", "too large"]);
}

#[test]
fn a_png_cut_short_has_a_header_but_does_not_load() {
    let row: Vec<u8> = (0..=255_u8).map(|x| x.wrapping_mul(x)).collect();
    let file = png_row(256, (ColorType::Grayscale, BitDepth::Eight), &[], &row);
    let half = embedded(&file[..file.len() / 2]);
    assert_eq!(read_header(half).unwrap().shape, [1, 256, 4]);
    assert_refused(read(half), &["sample", "cut short"]);
}

#[test]
fn a_jpeg_cut_short_is_refused_even_if_its_thumbnail_is_whole() {
    let jpeg = jpeg_with_a_red_corner();
    let file = [&jpeg[..2], b"\xff\xe2\0\x06\xff\xd8\xff\xd9", &jpeg[2..]].concat();
    assert_eq!(load(&[&file[..], b"a trailer"].concat()).shape, [16, 32, 4]);
    (3..file.len()).for_each(|length| assert_refused(read(embedded(&file[..length])), &["sample", "cut short"]));
}

#[test]
fn tga_tiff_webp_and_bmp_load_bottom_row_first_and_straight() {
    let picture = RgbaImage::from_raw(1, 2, vec![255, 51, 0, 102, 0, 102, 255, 204]).unwrap();
    for (name, format) in
        [("a.TGA", ImageFormat::Tga), ("a", ImageFormat::Tiff), ("a.tga", ImageFormat::WebP), ("a", ImageFormat::Bmp)]
    {
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, format).unwrap();
        let values = read(Source::Embedded { name, bytes: file.get_ref() }).unwrap().array.values;
        assert_close(&values, &[0.0, 0.4, 1.0, 0.8, 1.0, 0.2, 0.0, 0.4], 1e-7);
    }
}

#[test]
fn a_recorded_scale_that_makes_no_sense_is_refused() {
    let file = png_row(1, (ColorType::Grayscale, BitDepth::Eight), &[(b"tEXt", b"eddyline:flow_scale\0-2")], &[0]);
    assert_refused(read_header(embedded(&file)), &["sample", "flow_scale is `-2`"]);
}

#[test]
fn what_is_no_picture_or_array_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(read(Source::File(&folder.path().join("missing.png"))), &["missing.png"]);
    assert_refused(read(Source::File(folder.path())), &["folder"]);
    assert_refused(read(embedded(b"")), &["sample", "empty"]);
    assert_refused(read(embedded(b"qoif")), &["sample", "QOI", "PNG"]);
    assert_refused(read(embedded(b"hello")), &["sample", "no known format"]);
}

#[test]
fn a_picture_that_its_format_cannot_hold_is_not_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let picture = |width, bytes| Picture { width, height: 1, rgba: vec![0; bytes] };
    assert_refused(write_png(&path, &picture(0, 0)), &["out", "0x1"]);
    assert_refused(write_png(&path, &picture(2, 7)), &["7 bytes"]);
    assert_refused(write_png(&path, &picture(2, 9)), &["9 bytes"]);
    assert_refused(write_jpeg(&path, &picture(70_000, 280_000)), &["70000x1"]);
    assert!(!path.exists());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_corrupted_jpeg_loads_whole_or_is_refused_by_name(at: prop::sample::Index, byte: u8) {
        let mut file = jpeg_with_a_red_corner();
        *at.get_mut(&mut file) = byte;
        match read(embedded(&file)).map(|loaded| loaded.array) {
            Ok(array) => prop_assert_eq!(array.values.len(), array.shape.iter().product::<usize>()),
            Err(error) => prop_assert!(error.to_string().contains("sample")),
        }
    }
}
