//! Flipbook sheets as their files hold them. The expected values come from the reference sprite, which is a white disc
//! of radius 0.1 that starts at (0.3, 0.3) and moves at (0.6, 0.3) units a second, at 60 frames a second.

use std::fs;
use std::path::Path;

use eddyline_compile::Target;
use eddyline_flipbook::{Blend, Flipbook, Image, Side, Vec2, Vec4};
use eddyline_io::Source;
use eddyline_render::{Destination, Effect, Error, Job, Report, load_flipbook};

use crate::harness::*;

const VELOCITY: Vec2 = Vec2::new(0.6, 0.3);
const BOTH: [&str; 2] = ["image=sheet.png", "motion=motion.png"];

fn sprite(side: usize) -> Effect {
    let mut effect = Effect::open(Path::new("reference/sprite"), &LIBRARY).or_show();
    effect.set("size", &format!("{side},{side}")).map_err(|error| error.message).or_show();
    effect
}

fn place(frame: f32) -> Vec2 {
    0.3 + VELOCITY * frame / 60.0
}

/// A soft disc that moves like the sprite, in some colour, and its mask. It has no velocity and no `size`.
fn glow(colour: &str) -> Effect {
    effect(&format!(
        r#"(format: 1,
            nodes: {{"disc": grid(field: sphere(centre: Expr("0.3 + (0.6, 0.3) * time"), radius: 0.15, softness: 0.15), size: (48, 48))}},
            outputs: {{"image": (value: multiply(a: From("disc"), b: {colour})), "mask": (value: From("disc"))}})"#
    ))
}

/// `options` are pairs such as `sheet=4x2`, and `files` are as on the command line.
fn render(effect: &Effect, folder: &Folder, frames: &str, options: &str, files: &[&str]) -> Result<Report, Error> {
    let destination = |file: &&str| {
        let Destination { outputs, path } = file.parse().or_show();
        Destination { outputs, path: folder.path().join(path) }
    };
    let mut chosen = effect.document.export.options.clone();
    options
        .split(' ')
        .filter_map(|pair| pair.split_once('='))
        .for_each(|(name, text)| chosen.set(name, text).or_show());
    let destinations: Vec<_> = files.iter().map(destination).collect();
    Job::with_options(effect, &destinations, Some(frames.parse().or_show()), chosen)?.run(&GPU, &GPU.target(), drop)
}

#[track_caller]
fn flipbook(effect: &Effect, frames: &str, options: &str, files: &[&str]) -> (Flipbook, Folder) {
    let folder = Folder::new();
    let report = render(effect, &folder, frames, options, files).or_show();
    (load_flipbook(&report.sheets[0]).or_show(), folder)
}

/// A file's own numbers.
fn stored(folder: &Folder, name: &str) -> Image {
    let array = eddyline_io::read(Source::File(&folder.path().join(name))).or_show().array;
    Image::from_channels(array.shape[1], array.shape[0], 4, &array.values)
}

/// Where a picture's red has its centre of mass, in shares of it.
fn middle(picture: &Image) -> Vec2 {
    let moments = Image::from_fn(picture.width, picture.height, |x, y| {
        Vec4::new(x as f32 + 0.5, y as f32 + 0.5, 1.0, 0.0) * picture[(x, y)].x
    });
    let [x, y, mass, _] = moments.texels.iter().sum::<Vec4>().to_array();
    Vec2::new(x / picture.width as f32, y / picture.height as f32) / mass
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, and not {expected}");
}

#[test]
fn a_sheet_is_tight_only_when_asked_and_then_plays_in_the_same_places() {
    for (options, is_tight) in [
        ("target=unity", false),
        ("tight=with_shader", false),
        ("tight=with_shader target=godot", true),
        ("tight=always", true),
    ] {
        let (flipbook, _folder) =
            flipbook(&sprite(64), "0-30x10", &format!("sheet=2x2 sheet_size=128x128 {options}"), &BOTH);
        let manifest = &flipbook.manifest;
        assert_eq!(
            [manifest.is_tight(), manifest.checks.coverage > 0.45],
            [is_tight; 2],
            "{options}: {}",
            manifest.checks
        );
        let share = middle(&flipbook.replay(0, 15.0 / 60.0, Blend::Motion));
        assert_near(Vec2::from(manifest.world_origin) + share * Vec2::from(manifest.world_size), place(15.0), 0.004);
    }
}

#[test]
fn a_manifest_with_no_cutout_or_coverage_opens() {
    let (written, folder) = flipbook(&sprite(32), "0-30x10", "sheet=2x2", &["sheet.png"]);
    let path = folder.path().join("sheet.json");
    let text = fs::read_to_string(&path).or_show().replace("\"cutout\"", "\"a\"").replace("\"coverage\":", "\"b\":");
    fs::write(&path, text).or_show();
    assert_eq!(load_flipbook(&path).or_show().replay(0, 0.2, Blend::Plain), written.replay(0, 0.2, Blend::Plain));
}

#[test]
fn frames_run_from_the_top_left_and_colour_lies_under_all_that_is_transparent() {
    let (flipbook, folder) = flipbook(&sprite(32), "0-40x10", "sheet=3x2", &["sheet.png"]);
    assert_eq!(flipbook.manifest.frames, [0, 10, 20, 30, 40]);
    let sheet = stored(&folder, "sheet.png");
    assert_eq!((sheet.width, sheet.height), (96, 64));
    for (cell, (left, bottom)) in [(0, 32), (32, 32), (64, 32), (0, 0), (32, 0)].into_iter().enumerate() {
        let alpha = Image::from_fn(32, 32, |x, y| Vec4::splat(sheet[(left + x, bottom + y)].w));
        assert_near(middle(&alpha), place(10.0 * cell as f32), 0.01);
    }
    assert!(sheet.texels.iter().all(|texel| texel.truncate().min_element() == 1.0));
}

#[test]
fn vectors_decode_to_the_step_between_cells_in_every_format_and_either_green() {
    for (options, file, green) in [("target=unity", "m.png", 1.0), ("green=down", "m.tga", -1.0), ("", "m.exr", 1.0)] {
        for (frames, step) in [("0-12x4", 4.0), ("0-3", 1.0)] {
            let files = ["sheet.png", &format!("motion={file}")];
            let (flipbook, folder) = flipbook(&sprite(64), frames, &format!("sheet=2x2 {options}"), &files);
            let expected = VELOCITY * Vec2::new(1.0, green) * step / 60.0;
            for texel in stored(&folder, file).texels {
                let vector = (Vec2::new(texel.x, texel.y) * 2.0 - 1.0) * flipbook.manifest.motion_scale.unwrap();
                assert_near(vector, expected, 3e-4);
            }
        }
    }
}

#[test]
fn an_effect_with_no_velocity_gets_vectors_that_beat_blending() {
    let (flipbook, _folder) = flipbook(&glow("(1, 0.5, 0.1, 0.2)"), "0-24x8", "sheet=2x2 green=down", &BOTH);
    let replay = flipbook.manifest.checks.replay.unwrap();
    assert!(replay.with_motion.unwrap() < replay.without_motion / 3.0, "{replay:?}");

    // Halfway from frame 8 to frame 16, the files alone give one whole disc where a cross-fade gives two faint ones.
    let truth = Run::new(&glow("(1, 0.5, 0.1, 0.2)")).first(12);
    let error = |blend| {
        let red = flipbook.replay(0, 12.0 / 60.0, blend).to_channels(1);
        largest_difference(&red, &Image::from_channels(48, 48, 4, &truth.values).to_channels(1))
    };
    assert!(error(Blend::Motion) < 0.06 && error(Blend::Plain) > 0.15, "{}", error(Blend::Motion));
}

#[test]
fn a_crop_is_a_power_of_two_with_empty_padding_and_the_manifest_says_where_it_lies() {
    let (flipbook, _folder) = flipbook(&sprite(100), "0-30", "sheet=4x2 fit=early crop=true pivot=0.5,0.3", &BOTH);
    let manifest = &flipbook.manifest;
    assert!(manifest.size.iter().all(|side| side.is_power_of_two()) && manifest.checks.touches.is_empty());
    let (origin, size) = (Vec2::from(manifest.world_origin), Vec2::from(manifest.world_size));
    assert!(size.x * size.y < 0.8, "{size}");
    assert_near(origin + Vec2::from(manifest.pivot) * size, Vec2::new(0.5, 0.3), 1e-5);
    assert_eq!(manifest.frames, [0, 1, 2, 6, 10, 15, 22, 30]);
    for (&frame, &time) in manifest.frames.iter().zip(&manifest.times) {
        let cell = flipbook.replay(0, time, Blend::Nearest);
        assert_near(origin + middle(&cell) * size, place(frame as f32), 0.003);
        let is_padding = |at: usize, side| at < 4 || at >= side - 4;
        let padding = Image::from_fn(cell.width, cell.height, |x, y| {
            cell[(x, y)] * f32::from(is_padding(x, cell.width) || is_padding(y, cell.height))
        });
        assert!(padding.texels.iter().all(|texel| texel.w == 0.0));
    }
}

#[test]
fn padding_is_empty_whichever_corners_the_effect_covers() {
    for (covered, height) in [("two", "0.5"), ("all", "4"), ("all at first", "4 - 100 * time")] {
        let fog = effect(&format!(
            r#"(format: 1,
                nodes: {{
                    "mask": grid(field: box(centre: (0.5, 0), extent: Expr("(2, {height})"), softness: 0.01), size: (8, 8)),
                    "fog": multiply(a: From("mask"), b: (1, 1, 1, 1)),
                }},
                outputs: {{"image": (value: From("fog")), "mask": (value: From("mask")), "b": (value: From("fog"), role: SixWayB)}})"#
        ));
        let (_, folder) = flipbook(&fog, "0-2", "sheet=2x2 padding=2", &["image=a.png", "b=b.png", "mask=c.png"]);
        let [image, six_way, mask] = ["a.png", "b.png", "c.png"].map(|name| stored(&folder, name));
        assert_eq!(image[(4, 10)].w, 1.0);
        // In the padding, and in the cell that has no frame.
        for at in [(0, 8), (4, 15), (12, 4)] {
            assert_eq!((image[at].w, six_way[at]), (0.0, Vec4::ZERO), "{covered}");
            // Data that is 1 in every corner of every frame is a depth, as far as can be told.
            assert_eq!(mask[at].x, f32::from(covered == "all"), "{covered}");
        }
    }
}

#[test]
fn a_sheet_counts_against_the_limit_of_memory_at_about_twice_the_size_of_its_texture() {
    let (sprite, folder) = (sprite(16), Folder::new());
    let mut options = sprite.document.export.options.clone();
    [("sheet", "8x8"), ("sheet_size", "16384")].into_iter().for_each(|(name, text)| options.set(name, text).or_show());
    let file = Destination { outputs: Vec::new(), path: folder.path().join("sheet.png") };
    let job = Job::with_options(&sprite, &[file], Some("0-3".parse().or_show()), options).or_show();
    let check = |bytes_a_texel: u64| job.check(&Target { memory_budget: bytes_a_texel << 28, ..Target::default() });
    assert!(check(4).unwrap_err().to_string().contains("over the limit"));
    check(9).or_show();
}

#[test]
fn supersampling_averages_a_finer_render_in_linear_light() {
    let (flipbook, _folder) = flipbook(&sprite(16), "5", "sheet=1x1 supersample=3", &["sheet.exr"]);
    let fine = Image::from_channels(48, 48, 4, &Run::new(&sprite(48)).first(5).values);
    let mean =
        Image::from_fn(16, 16, |x, y| (0..9).map(|at| fine[(3 * x + at % 3, 3 * y + at / 3)]).sum::<Vec4>() / 9.0);
    assert!(largest_difference(&flipbook.replay(0, 0.0, Blend::Plain).to_channels(4), &mean.to_channels(4)) < 1e-3);
}

#[test]
fn outputs_that_share_a_file_are_each_loaded_back() {
    let files = ["image,motion,mask=all.exr", "motion,mask=maps/packed.png"];
    let (flipbook, _folder) = flipbook(&glow("(1, 1, 1, 1)"), "0-12x4", "sheet=2x2", &files);
    let textures = flipbook.manifest.textures.iter();
    let places: Vec<_> = textures.map(|one| (one.file.as_str(), one.layer.as_deref(), one.channels.as_str())).collect();
    let layers = [("all.exr", None, "rgba"), ("all.exr", Some("motion"), "rg"), ("all.exr", Some("mask"), "r")];
    assert_eq!(places, [&layers[..], &[("maps/packed.png", None, "rg"), ("maps/packed.png", None, "b")]].concat());
    let cell = |texture| flipbook.replay_at(texture, 2.0, Blend::Nearest);
    for (a, b, channels) in [(0, 2, 1), (2, 4, 4), (1, 3, 2)] {
        assert!(largest_difference(&cell(a).to_channels(channels), &cell(b).to_channels(channels)) < 0.003, "{a}, {b}");
    }
}

#[test]
fn vectors_can_be_written_without_their_picture() {
    let (flipbook, _folder) = flipbook(&sprite(32), "0-12x4", "sheet=2x2", &["motion=motion.png"]);
    assert!((flipbook.manifest.motion_scale.unwrap() - VELOCITY.length() / 15.0).abs() < 1e-4);
    assert_eq!((flipbook.manifest.textures.len(), flipbook.manifest.checks.replay), (1, None));
}

#[test]
fn clipping_edges_and_long_steps_are_reported_with_what_to_change() {
    let folder = Folder::new();
    let report = render(&glow("(50, 50, 50, 1)"), &folder, "0-66x22", "sheet=2x2", &BOTH).or_show();
    let checks = load_flipbook(&report.sheets[0]).or_show().manifest.checks;
    assert!(checks.clipped[0].share > 0.5 && checks.touches == [Side::Right], "{checks:?}");
    for name in ["clipped", "edges", "motion"] {
        let finding = checks.findings.iter().find(|finding| finding.name == name).unwrap();
        assert!(!finding.is_ok && report.notes[0].contains(finding.advice.as_ref().unwrap()), "{finding:?}");
    }
}

#[test]
fn what_cannot_be_a_sheet_is_refused_and_leaves_no_file() {
    for (effect, frames, options, files, words) in [
        (sprite(32), "0-8", "sheet=4x2", &BOTH[..], "sheet of 8 cells can't hold 9"),
        (sprite(32), "0-6", "sheet=4x2 fit=even", &BOTH, "7 frames can't be fitted"),
        (sprite(128), "0-6", "sheet=256x1", &BOTH, "32768x128"),
        (sprite(32), "0-6", "sheet=4x2 padding=16", &BOTH, "padding"),
        (sprite(32), "0-6", "sheet=4x2", &["f.####.png"], "frame number"),
        (sprite(32), "0-6", "sheet=4x2", &["a.png", "motion=m.jpg"], "JPEG"),
        (sprite(32), "0-6", "sheet=4x2", &["image,motion=a.png"], "need 6"),
        (sprite(32), "0-6", "sheet=4x2 supersample=2", &["a.png", "f.####.npy"], "enlarge"),
        (glow("1"), "0-6", "sheet=4x2 supersample=2", &BOTH, "no `size`"),
    ] {
        let folder = Folder::new();
        let error = render(&effect, &folder, frames, options, files).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert_eq!(fs::read_dir(folder.path()).or_show().count(), 0);
    }
}

#[test]
fn a_manifest_that_does_not_match_its_sheets_is_refused_by_name() {
    let (_, folder) = flipbook(&sprite(16), "0-3", "sheet=2x2", &["sheet.png"]);
    let text = fs::read_to_string(folder.path().join("sheet.json")).or_show();
    for (old, new) in
        [("\"rows\": 2", "\"rows\": 0"), ("\"rows\": 2", "\"rows\": 1"), ("32,", "64,"), ("rgba", "x"), ("{", "")]
    {
        let error = load_flipbook(&folder.write("other.json", &text.replacen(old, new, 1))).unwrap_err().to_string();
        assert!(error.contains("other.json"), "{error}");
    }
}
