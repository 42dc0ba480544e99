//! EXR files with other channels, windows and layouts than ours.

use std::io::Cursor;

use eddyline_io::{read, read_header};
use exr::image::Levels;
use exr::math::RoundingMode;
use exr::meta::attribute::Chromaticities;
use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Encoding, FlatSamples, Image, ImageAttributes, IntegerBounds, Layer,
    LayerAttributes, Vec2, WritableImage,
};
use proptest::prelude::*;

use crate::{assert_close, assert_refused, embedded, light, load, seeded};

/// A file with its data at `position`, shown through the window `display`. Its top row comes first.
fn windowed(
    size: (usize, usize),
    position: (i32, i32),
    display: IntegerBounds,
    channels: &[(&str, &[f32])],
) -> Vec<u8> {
    let channels = channels.iter().map(|&(name, values)| AnyChannel::new(name, FlatSamples::F32(values.into())));
    let attributes = LayerAttributes::default().with_position(position.into());
    let layer = Layer::new(size, attributes, Encoding::UNCOMPRESSED, AnyChannels::sort(channels.collect()));
    let mut image = Image::from_layer(layer);
    image.attributes.display_window = display;
    let mut file = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).unwrap();
    file.into_inner()
}

/// One pixel, whose channels hold 1, 2, 3 and so on.
fn pixel(names: &[&str]) -> Vec<u8> {
    let values: Vec<_> = (1..=names.len()).map(|value| [value as f32]).collect();
    let channels: Vec<_> = names.iter().zip(&values).map(|(name, value)| (*name, &value[..])).collect();
    windowed((1, 1), (0, 0), IntegerBounds::from_dimensions((1, 1)), &channels)
}

#[test]
fn any_channels_make_a_picture() {
    for (names, expected) in [
        (&["R", "G", "B", "A", "Z"][..], [1.0, 2.0, 3.0, 4.0]),
        (&["r", "g"], [1.0, 2.0, 0.0, 1.0]),
        (&["depth"], [1.0, 1.0, 1.0, 1.0]),
        (&["Z", "G"], [0.0, 2.0, 0.0, 1.0]),
        (&["A", "Y"], [2.0, 2.0, 2.0, 1.0]),
        (&["Z", "Y", "X"], [3.0, 2.0, 1.0, 1.0]),
        (&["u", "v"], [1.0, 2.0, 0.0, 1.0]),
        (&["Y", "normal.R", "normal.G"], [1.0, 1.0, 1.0, 1.0]),
        (&["Z", "diffuse.red", "diffuse.green"], [2.0, 3.0, 0.0, 1.0]),
        (&["View.AO.R", "View.Combined.R", "View.Combined.G", "View.Combined.A"], [2.0, 3.0, 0.0, 4.0]),
    ] {
        assert_eq!(load(&pixel(names)).values, expected, "{names:?}");
    }
}

/// One pixel in each part, whose red is 1 in the first, 2 in the second and so on.
fn parts(names: &[&str], chromaticities: Option<Chromaticities>) -> Vec<u8> {
    let part = |(name, red): (&&str, u8)| {
        let channels = [("R", red), ("G", 0), ("B", 0)];
        let channels = channels.map(|(name, value)| AnyChannel::new(name, FlatSamples::F32(vec![value.into()])));
        let channels = AnyChannels::sort(channels.into_iter().collect());
        Layer::new((1, 1), LayerAttributes::named(*name), Encoding::UNCOMPRESSED, channels)
    };
    let (attributes, mut file) =
        (ImageAttributes { chromaticities, ..ImageAttributes::with_size((1, 1)) }, Cursor::new(Vec::new()));
    let image = Image::from_layers(attributes, names.iter().zip(1..).map(part).collect::<Vec<_>>());
    image.write().non_parallel().to_buffered(&mut file).unwrap();
    file.into_inner()
}

#[test]
fn the_main_part_is_known_by_its_name() {
    for main in ["rgba", "RGBA.left", "rgba_main", "C", "ViewLayer.Combined"] {
        assert_eq!(load(&parts(&["N", "diffuse_color", main, "Z"], None)).values[0], 3.0, "{main}");
    }
    assert_eq!(load(&parts(&["albedo", "N"], None)).values[0], 1.0);
}

fn layer(file: &[u8], name: &str) -> Result<Vec<f32>, eddyline_io::Error> {
    Ok(read(embedded(file).layer(Some(name)))?.array.values)
}

#[test]
fn a_layer_or_a_part_is_found_by_its_name_in_any_case() {
    let file = pixel(&["R", "G", "B", "View.AO.R", "View.AO.G", "depth.Z"]);
    assert_eq!(layer(&file, "view.ao").unwrap(), [4.0, 5.0, 0.0, 1.0]);
    assert_eq!(layer(&file, "Depth").unwrap(), [6.0, 6.0, 6.0, 1.0]);
    assert_eq!(layer(&parts(&["rgba", "N", "albedo"], None), "n").unwrap(), [2.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_missing_layer_is_refused_with_those_that_there_are() {
    assert_refused(layer(&pixel(&["R", "View.AO.R", "depth.Z"]), "AO"), &["sample", "`AO`", "from `View.AO`, `depth`"]);
    assert_refused(layer(&parts(&["rgba", "N"], None), "Z"), &["no layer `Z`", "from `N`, `rgba`"]);
    assert_refused(layer(&pixel(&["R", "G"]), "depth"), &["no layer `depth`", "none of its layers has a name"]);
}

/// The first column of the Academy's matrix from ACES 2065-1 to linear sRGB.
#[test]
fn chromaticities_are_brought_to_srgb_with_their_white() {
    let (red, green, blue) = (Vec2(0.7347, 0.2653), Vec2(0.0, 1.0), Vec2(0.0001, -0.077));
    let file = parts(&["rgba"], Some(Chromaticities { red, green, blue, white: Vec2(0.32168, 0.33767) }));
    assert_close(&light(&file), &[2.5217, -0.2765, -0.0154, 1.0], 5e-4);
    assert_eq!(load(&file).values, [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn the_display_window_is_transparent_outside_the_data() {
    let display = IntegerBounds::new((-4, 6), (2, 2));
    let file = windowed((2, 2), (-3, 5), display, &[("Y", &[1.0, 2.0, 3.0, 4.0])]);
    // Only the data's bottom left pixel shows, at the top right.
    assert_eq!(load(&file).values, [[0.0; 4], [0.0; 4], [0.0; 4], [3.0, 3.0, 3.0, 1.0]].concat());
}

#[test]
fn tiles_give_their_finest_level() {
    let levels = [(0..16).map(|value| value as f32).collect(), vec![-1.0; 4], vec![-2.0]].map(FlatSamples::F32);
    let levels = Levels::Mip { rounding_mode: RoundingMode::Down, level_data: levels.into() };
    let encoding = Encoding { blocks: Blocks::Tiles(Vec2(3, 3)), ..Encoding::FAST_LOSSLESS };
    let channels = AnyChannels::sort(vec![AnyChannel::new("Y", levels)].into());
    let mut file = Cursor::new(Vec::new());
    let image = Image::from_layer(Layer::new((4, 4), LayerAttributes::default(), encoding, channels));
    image.write().non_parallel().to_buffered(&mut file).unwrap();
    let reds: Vec<_> = load(file.get_ref()).values.iter().step_by(4).map(|&red| red as i32).collect();
    assert_eq!(reds, [12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3]);
}

#[test]
fn what_is_not_finite_is_counted_and_read_as_zero() {
    let channels = [("R", &[f32::NAN][..]), ("G", &[f32::INFINITY]), ("B", &[-3e30])];
    let file = windowed((1, 1), (0, 0), IntegerBounds::from_dimensions((1, 1)), &channels);
    let loaded = read(embedded(&file)).unwrap();
    assert_eq!((loaded.array.values, loaded.replaced), (vec![0.0, 0.0, -3e30, 1.0], 2));
}

#[test]
fn deep_subsampled_and_vast_files_are_refused_from_their_headers() {
    let four = |display| windowed((2, 2), (0, 0), IntegerBounds::from_dimensions(display), &[("BY", &[0.0; 4])]);
    let mut deep = four((2, 2));
    deep[5] |= 0x08;
    assert_refused(read_header(embedded(&deep)), &["sample", "deep"]);
    // After a channel's name come four bytes of type, four of flags, and its sampling along x.
    let mut subsampled = four((2, 2));
    let name = subsampled.windows(3).position(|name| name == b"BY\0").unwrap();
    subsampled[name + 3 + 8] = 2;
    assert_refused(read_header(embedded(&subsampled)), &["sample", "subsampled"]);
    assert_refused(read_header(embedded(&four((100_000, 100_000)))), &["sample", "too large"]);
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let file = windowed((2, 2), (0, 0), IntegerBounds::from_dimensions((2, 2)), &[("Y", &[1.0; 4])]);
    (4..file.len()).for_each(|length| assert_refused(read(embedded(&file[..length])), &["sample"]));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_corrupted_file_loads_whole_or_is_refused_by_name(at: prop::sample::Index, bit in 0..8) {
        let mut file = pixel(&["R", "G", "B"]);
        *at.get_mut(&mut file) ^= 1_u8 << bit;
        match read(embedded(&file)).map(|loaded| loaded.array) {
            Ok(array) => prop_assert_eq!(array.values.len(), array.shape.iter().product::<usize>()),
            Err(error) => prop_assert!(error.to_string().contains("sample")),
        }
    }
}
