//! Each gallery graph still looks as it did.
//!
//! One that doesn't leaves `NAME.fresh.png` and `NAME.error.png` beside its snapshot. Look at those, and then set
//! `EDDYLINE_BLESS=1` to renew the snapshots.

mod likeness;

use std::fs;
use std::path::{Path, PathBuf};

use eddyline_io::{Draft, Format, Picture, Source};
use eddyline_render::{Destination, Effect, Job, built_in};

use crate::harness::{Folder, GPU, LIBRARY, OrShow};
use likeness::Errors;

const SIZE: (u32, u32) = (128, 96);

macro_rules! gallery {
    ($($name:ident)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        mod matches_its_snapshot {
            $(#[test]
            fn $name() {
                super::hold_to_snapshot(stringify!($name));
            })*
        }
    };
}

gallery! {
    blaze blood_hit breaking_wave campfire campfire_flipbook coast confinement container crown_splash cumulus
    dam_break dust_impact embers_figure explosion explosion_six_way fire fireworks flamethrower flow grinder
    ground_fog heat_haze honey ink lava magic_swirl mesh_flow missile_trail mushroom_cloud muzzle_flash
    plate_explosion portal pour river runner signal_smoke smoke splash_2d starter statue steam tornado turbulence
    vortex_street wind
}

fn hold_to_snapshot(name: &str) {
    let (fresh, [snapshot, fresh_path, map_path]) =
        (draft(name), ["png", "fresh.png", "error.png"].map(|end| path(name, end)));
    [&fresh_path, &map_path].into_iter().for_each(|stale| drop(fs::remove_file(stale)));
    if std::env::var_os("EDDYLINE_BLESS").is_some() {
        write(&snapshot, &fresh);
    }
    let expected = read(&snapshot);
    assert_eq!((fresh.width, fresh.height), (expected.width, expected.height), "the size of {name}");
    let errors = Errors::between(&fresh, &expected);
    println!("{name}: {errors}");
    if !errors.are_slight() {
        write(&fresh_path, &fresh);
        write(&map_path, &errors.map());
        panic!("{name} has changed: see {} and {}", fresh_path.display(), map_path.display());
    }
    let flat = repainted(&fresh, |_, _, channel| fresh.rgba[channel].into());
    assert!(!Errors::between(&fresh, &flat).are_slight(), "{name} is too flat for its snapshot to show anything");
}

fn path(name: &str, ending: &str) -> PathBuf {
    format!("snapshots/gallery/{name}.{ending}").into()
}

/// A small draft of frame 10, which is too soon for a fluid to have made much of a driver's rounding.
fn draft(name: &str) -> Picture {
    let (mut effect, folder) = (Effect::open(Path::new(name), &LIBRARY).or_show(), Folder::new());
    for (parameter, value) in [("quality", "0.3"), ("size", &format!("{},{}", SIZE.0, SIZE.1))] {
        if effect.document.graph.parameters.contains_key(parameter) {
            effect.set(parameter, value).map_err(|error| error.message).or_show();
        }
    }
    effect.set("pre_roll", "0").map_err(|error| error.message).or_show();
    let destinations = [Destination { outputs: Vec::new(), path: folder.path().join("draft.png") }];
    Job::new(&effect, &destinations, "10".parse().ok()).or_show().run(&GPU, &GPU.target(), drop).or_show();
    thinned(&read(&destinations[0].path))
}

/// For a graph that takes its size from a file. Averaging would hide a fine pattern, and so would an even stride.
fn thinned(picture: &Picture) -> Picture {
    let stride = picture.width.div_ceil(SIZE.0) | 1;
    let rows = picture.rgba.chunks(4 * picture.width as usize).step_by(stride as usize);
    let rgba = rows.flat_map(|row| row.chunks(4).step_by(stride as usize)).flatten().copied().collect();
    Picture { width: picture.width.div_ceil(stride), height: picture.height.div_ceil(stride), rgba }
}

fn read(path: &Path) -> Picture {
    let array = eddyline_io::read(Source::File(path)).or_show().array;
    let (height, width) = (array.shape[0], array.shape[1]);
    let rgba = array.values.chunks(4 * width).rev().flatten().map(|share| (255.0 * share).round() as u8).collect();
    Picture { width: width as u32, height: height as u32, rgba }
}

fn write(path: &Path, picture: &Picture) {
    Draft::of_picture(path, Format::Png, picture).and_then(Draft::publish).or_show();
}

/// A pixel's code, with the edges carried on.
fn code(picture: &Picture, x: i32, y: i32, channel: usize) -> i32 {
    let (x, y) = (x.clamp(0, picture.width as i32 - 1), y.clamp(0, picture.height as i32 - 1));
    picture.rgba[4 * (y * picture.width as i32 + x) as usize + channel].into()
}

/// A picture of the same size, with the code that `paint` gives for each x, y and channel.
fn repainted(like: &Picture, paint: impl Fn(i32, i32, usize) -> i32) -> Picture {
    let (width, height) = (like.width as i32, like.height as i32);
    let codes = (0..4 * width * height).map(|at| paint(at / 4 % width, at / 4 / width, at as usize % 4));
    Picture { rgba: codes.map(|code| code.clamp(0, 255) as u8).collect(), ..*like }
}

/// With this many codes added to each colour.
fn shifted(picture: &Picture, shift: impl Fn(i32, i32) -> i32) -> Picture {
    repainted(picture, |x, y, channel| code(picture, x, y, channel) + if channel < 3 { shift(x, y) } else { 0 })
}

fn checker(x: i32, y: i32) -> i32 {
    (x + y) % 2 * 2 - 1
}

/// The most that the mean of any of 12×12 blocks differs by, in codes.
fn block_error(a: &Picture, b: &Picture) -> f32 {
    let (width, height, mut blocks) = (a.width as usize, a.height as usize, [(0.0_f32, 0.0); 12 * 12 * 4]);
    for (at, (&a, &b)) in a.rgba.iter().zip(&b.rgba).enumerate() {
        let (sum, count) = &mut blocks[4 * (at / 4 / width * 12 / height * 12 + at / 4 % width * 12 / width) + at % 4];
        (*sum, *count) = (*sum + f32::from(a) - f32::from(b), *count + 1.0);
    }
    blocks.into_iter().map(|(sum, count)| (sum / count).abs()).fold(0.0, f32::max)
}

#[test]
fn each_gallery_graph_has_a_test_and_a_thumbnail() {
    assert_eq!(Vec::from_iter(built_in::graphs().keys().filter(|name| !name.contains('/'))), NAMES);
    assert_eq!(NAMES.iter().find(|name| built_in::thumbnail(name).is_none()), None);
}

#[test]
fn the_errors_of_a_checker_over_grey_are_those_of_the_formula() {
    let grey = Picture { width: 256, height: 256, rgba: [100, 100, 100, 255].repeat(256 * 256) };
    let errors = Errors::between(&grey, &shifted(&grey, |x, y| 3 + 8 * checker(x, y)));
    // Its variance is 8², and C₂ is (0.03 × 255)². The edges are carried on, which lowers the first a little.
    assert!((errors.detail.mean() - 64.0 / (64.0 + 58.5225)).abs() < 1e-3, "{}", errors.detail.mean());
    assert!((255.0 * errors.colour.mean() - 3.0).abs() < 1e-2, "{}", errors.colour.mean());
}

#[test]
fn a_blur_and_a_faint_weave_are_caught_though_block_means_hardly_change() {
    for name in ["campfire", "dam_break", "smoke"] {
        let picture = &read(&path(name, "png"));
        let blurred = repainted(picture, |x, y, channel| {
            let row = |y| {
                code(picture, x - 1, y, channel) + 2 * code(picture, x, y, channel) + code(picture, x + 1, y, channel)
            };
            (row(y - 1) + 2 * row(y) + row(y + 1) + 8) / 16
        });
        for (fault, changed) in [("blur", blurred), ("weave", shifted(picture, |x, y| 2 * checker(x, y)))] {
            assert!(block_error(picture, &changed) < 8.0, "a {fault} of {name}: {}", block_error(picture, &changed));
            assert!(!Errors::between(picture, &changed).are_slight(), "a {fault} of {name} passes");
        }
    }
}

#[test]
fn rounding_passes_and_a_change_of_tone_does_not() {
    let picture = &read(&path("dam_break", "png"));
    assert!(Errors::between(picture, &shifted(picture, checker)).are_slight());
    assert!(Errors::between(picture, &shifted(picture, |_, _| 1)).are_slight());
    assert!(!Errors::between(picture, &shifted(picture, |_, _| 2)).are_slight());
}
