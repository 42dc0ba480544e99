//! What each role becomes in each picture format.

use eddyline_io::{Alpha, Array, Coding, Depth, Draft, Format, Gamut, Layer, Raster, Source};

use crate::shell::{Shell, assert_mentions};

/// Outputs that are the same in every cell. The box is 2 units and 8 cells wide.
const MAPS: &str = r#"(
    format: 1,
    fps: 10,
    outputs: {
        "glow": (value: grid(field: (0.5, 0.2, 0, 0), size: (8, 4))),
        "flow": (value: grid(field: (3, -4), size: (8, 4), location: "faces")),
        "foam": (value: grid(field: 0.2, size: (8, 4))),
        "phase": (value: grid(field: 0.6, size: (8, 4))),
        "height": (value: grid(field: 1000.25, size: (8, 4))),
        "spike": (value: grid(field: multiply_add(a: sphere(radius: 0.05, softness: 0), b: 1e6, c: 0.5), size: (15, 15))),
        "small": (value: grid(field: 0, size: (2, 2))),
        "motion": (value: grid(field: (0.25, 0.125), size: (8, 4), width: 2), role: Motion),
        "normal": (value: grid(field: (0.6, 0.6), size: (8, 4)), role: Normal),
        "far": (value: grid(field: 100000.25, size: (8, 4)), role: Depth),
        "near": (value: grid(field: 0.2, size: (8, 4)), role: Depth),
        "wrong": (value: grid(field: (1, 2), size: (8, 4)), role: Depth),
        "lit": (value: grid(field: (0.2, 0.4, 0.6, 0), size: (8, 4)), role: SixWayB),
    },
)"#;

fn maps() -> Shell {
    let shell = Shell::new();
    shell.write("maps.ron", MAPS);
    shell
}

fn codes(shell: &Shell, name: &str, levels: f32) -> Vec<u32> {
    shell.read(name).values.iter().map(|value| (value * levels).round() as u32).collect()
}

fn first_codes(shell: &Shell, name: &str) -> Vec<u32> {
    codes(shell, name, 255.0)[..4].into()
}

fn recorded(shell: &Shell, name: &str) -> eddyline_io::Recorded {
    eddyline_io::read_header(Source::File(&shell.path(name))).unwrap().recorded
}

/// A 64x32 picture of numbers from 0 to 1 with no pattern to them.
fn scattered() -> Raster {
    let hash = |index: u32| (index.wrapping_mul(index).wrapping_mul(2_654_435_761) >> 8) as f32 / (1 << 24) as f32;
    Raster { width: 64, height: 32, channels: 4, values: (1..=64 * 32 * 4).map(hash).collect() }
}

#[test]
fn untouched_footage_comes_out_as_it_went_in() {
    let shell = Shell::new();
    let mut footage = scattered();
    // A pixel with no alpha has no colour to keep.
    footage.values.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = alpha.max(0.004));
    for (name, depth) in [
        ("8.png", Depth::Eight),
        ("8.tga", Depth::Eight),
        ("16.png", Depth::Sixteen),
        ("16.exr", Depth::Half),
        ("32.exr", Depth::Float),
    ] {
        let (path, layer) = (shell.path(name), Layer::encode("", &footage, Coding::Linear, depth));
        Draft::of_layers(&path, Format::of(&path).unwrap(), &[layer]).unwrap().publish().unwrap();
        shell.run(&format!("render reference/image --set image={name} --bits {} -o out{name}", depth.bits()));
        assert!(shell.read(&format!("out{name}")) == shell.read(name), "{name} changed");
    }
}

#[test]
fn the_gpu_and_the_cpu_encode_colour_alike() {
    let shell = Shell::new();
    let values = scattered().values.iter().map(|value| 1.2 * value.powi(4) - 0.001).collect();
    eddyline_io::write_npy(&shell.path("in.npy"), &Array { shape: vec![32, 64, 4], values }).unwrap();
    shell.run("render reference/image --set image=in.npy -o gpu.png");
    let light = Raster { values: shell.read("in.npy").values, ..scattered() };
    let cpu = Layer::encode("", &light, Coding::Colour(Alpha::Straight, Gamut::Rec709), Depth::Eight).stored.values;
    let steps = cpu.iter().zip(codes(&shell, "gpu.png", 255.0)).map(|(cpu, gpu)| (cpu * 255.0 - gpu as f32).abs());
    assert!(steps.fold(0.0, f32::max) < 1.01);
}

#[test]
fn glow_raises_straight_alpha_and_leaves_premultiplied_alpha() {
    let shell = maps();
    shell.run("render maps.ron -o straight.tga");
    shell.run("render --premultiplied maps.ron -o premultiplied.png");
    assert_eq!(first_codes(&shell, "straight.tga"), [255, 169, 0, 128]);
    assert_eq!(first_codes(&shell, "premultiplied.png"), [188, 124, 0, 0]);
}

#[test]
fn outputs_are_packed_side_by_side_each_by_its_role() {
    let shell = maps();
    shell.run("render maps.ron --flow-scale auto --target godot --green up -o flow,foam,phase=a.png -o lit=b.png");
    assert_eq!(first_codes(&shell, "a.png"), [128 + 95, 0, 51, 153]);
    assert_eq!(
        (recorded(&shell, "a.png").flow_scale, recorded(&shell, "a.png").is_green_down),
        (Some(4.0), Some(false))
    );
    assert_eq!(first_codes(&shell, "b.png"), [51, 102, 153, 0]);
    shell.run("render maps.ron --flow-scale 4 --green down --bits 16 -o flow=c.png -o phase=d.png");
    assert_eq!(codes(&shell, "c.png", 65535.0)[..4], [32768 + 24575, 65535, 0, 65535]);
    assert_eq!(codes(&shell, "d.png", 65535.0)[..4], [39321, 39321, 39321, 65535]);
}

#[test]
fn an_exr_holds_plain_numbers_and_names_its_layers() {
    let shell = maps();
    shell.run("render maps.ron -o flow,height=flow.exr -o glow,normal,foam=layers.exr");
    assert_eq!(shell.read("flow.exr").values[..4], [3.0, -4.0, 1000.25, 1.0]);
    let file = std::fs::read(shell.path("layers.exr")).unwrap();
    assert_mentions(&String::from_utf8_lossy(&file), &["\0R\0", "normal.R\0", "normal.B\0", "foam.Y\0"]);
}

#[test]
fn the_first_depth_is_an_exrs_z_in_full_floats_and_a_pair_of_channels_gets_a_blue() {
    let shell = maps();
    shell.run("render maps.ron --bits 16 -o glow,far,near,motion=a.exr -o far=b.exr -o near=c.png");
    // In the list of channels, each name is followed by 1 for half floats or 2 for full ones.
    let channels = ["\0R\0\x01", "\0Z\0\x02", "near.Z\0\x02", "motion.G\0\x01", "motion.B\0\x01"];
    assert_mentions(&String::from_utf8_lossy(&std::fs::read(shell.path("a.exr")).unwrap()), &channels);
    let depth = eddyline_io::read(Source::File(&shell.path("a.exr")).layer(Some("Z"))).unwrap();
    assert_eq!(depth.array.values[0], 100_000.25);
    assert_eq!((shell.read("b.exr").values[0], first_codes(&shell, "c.png")[0]), (100_000.25, 51));
}

#[test]
fn motion_is_the_pixels_to_the_next_frame_that_is_written() {
    let shell = maps();
    // 0.25 units a second is 1 pixel a second, and these frames are half a second apart.
    shell.run("render maps.ron --frames 0-5x5 --flow-scale 2.5 --green down -o motion=#.exr -o motion=#.png");
    assert_eq!(shell.read("5.exr").values[..2], [0.5, -0.25]);
    assert_eq!(
        (&first_codes(&shell, "5.png")[..2], recorded(&shell, "5.png").motion_scale),
        (&[153, 115][..], Some(2.5))
    );
}

#[test]
fn green_follows_the_target() {
    let shell = maps();
    for (target, flow, normal) in [("unity", 0, 204), ("unreal", 255, 51), ("godot", 255, 204)] {
        shell.run(&format!("render maps.ron --target {target} --flow-scale 4 -o flow=flow.png -o normal=normal.png"));
        assert_eq!(
            [first_codes(&shell, "flow.png")[1], first_codes(&shell, "normal.png")[1]],
            [flow, normal],
            "{target}"
        );
    }
}

#[test]
fn whatever_a_file_cannot_hold_is_warned_of() {
    let shell = maps();
    let files =
        "-o flow=a.png -o height=b.png -o foam=c.png -o height=d.exr -o spike=e.png -o spike=f.exr -o lit=g.jpg";
    let warnings = shell.exits(0, &format!("render maps.ron {files} --flow-scale 3.9 --bits 16")).stderr;
    assert_mentions(&warnings, &["`flow` is clipped in a.png", "--flow-scale", "`height` is clipped in b.png"]);
    assert_mentions(&warnings, &["clipped in e.png", "clipped in f.exr", "65504", "fourth channel in g.jpg"]);
    assert_eq!(warnings.matches("warning").count(), 5, "{warnings}");
}

#[test]
fn outputs_that_cannot_share_a_file_are_refused() {
    let shell = maps();
    for (output, naming) in [
        ("glow,foam=a.png", "need 5"),
        ("flow,foam,phase=a.jpg", "has 3 channels"),
        ("foam,small=a.exr", "`small` is 2x2"),
        ("glow,foam,foam=a.exr", "`foam` twice"),
        ("wrong=a.exr", "role `Depth`, but has 2 channels"),
        ("foam,phase=a.npy", "only one"),
    ] {
        assert_mentions(&shell.exits(1, &format!("render maps.ron -o {output}")).stderr, &[naming]);
    }
    assert_eq!(shell.list("."), ["counter.ron", "maps.ron"]);
}
