//! Points go into files, and come back.

use std::fs;

use eddyline_io::Source;

use crate::shell::{Shell, assert_mentions};

/// At frame f there are f points, whose ids run from f to 2f - 1. Each is at (id, f, -1).
pub const MARCH: &str = r#"(
    format: 2,
    fps: 10,
    nodes: {"id": Formula("points(frame) + frame")},
    outputs: {
        "points": (value: Record(position: Formula("(id, frame, -1)"), id: From("id"), radius: 0.25, colour: Formula("(id, 0, 0, 0.5)"))),
        "other": (value: points(count: 2)),
        "time": (value: Expr("time")),
    },
)"#;

const READER: &str = r#"(
    format: 2,
    promote: {"cloud": (inputs: ["file", "up"], outputs: ["points"])},
    nodes: {"cloud": point_cloud()},
    outputs: {"reach": (value: Formula("cloud.id + cloud.radius * cloud.position.y"))},
)"#;

fn march() -> Shell {
    let shell = Shell::new();
    shell.write("march.ron", MARCH);
    shell.write("reader.ron", READER);
    shell
}

fn text(shell: &Shell, name: &str) -> String {
    fs::read_to_string(shell.path(name)).unwrap()
}

#[track_caller]
fn attribute(shell: &Shell, file: &str, name: &str) -> Vec<f32> {
    eddyline_io::read_attribute(Source::File(&shell.path(file)), name).unwrap().array.values
}

#[test]
fn a_sequence_whose_count_varies_comes_back_from_each_format() {
    let shell = march();
    shell.run("render march.ron --frames 0-3 -o out/a.#.ply -o out/a.#.csv -o out/a.#.npy");
    assert_eq!(
        text(&shell, "out/a.1.csv"),
        "x,y,z,id,radius,colour_r,colour_g,colour_b,colour_a\n1.0,1.0,-1.0,1.0,0.25,1.0,0.0,0.0,0.5\n"
    );
    for format in ["ply", "csv", "npy"] {
        shell.run(&format!(
            "render reader.ron --set file=out/a.#.{format} -o points={format}/b.#.csv -o reach=reach.#.npy"
        ));
        for frame in 0..=3 {
            assert_eq!(text(&shell, &format!("{format}/b.{frame}.csv")), text(&shell, &format!("out/a.{frame}.csv")));
        }
        assert_eq!(attribute(&shell, "reach.3.npy", ""), [3.75, 4.75, 5.75]);
    }
}

#[test]
fn a_sequence_may_outgrow_a_row_and_then_shrink() {
    let shell = march();
    for (frame, count) in [1, 2500, 3].into_iter().enumerate() {
        let rows: String = (0..count).map(|id| format!("0,{frame},{id},2\n")).collect();
        shell.write(&format!("in.{frame}.csv"), &format!("x,y,id,radius\n{rows}"));
    }
    shell.run("render reader.ron --set file=in.#.csv -o reach=reach.#.npy");
    assert_eq!(attribute(&shell, "reach.1.npy", ""), Vec::from_iter((2..2502).map(|reach| reach as f32)));
    assert_eq!(attribute(&shell, "reach.2.npy", ""), [4.0, 5.0, 6.0]);
    shell.write("in.2.csv", "x,y,radius\n0,0,1\n");
    let refusal = shell.exits(1, "render reader.ron --set file=in.#.csv -o reach=reach.#.npy").stderr;
    assert_mentions(&refusal, &["in.2.csv", "no attribute `id`", "`position`, `radius`"]);
}

#[test]
fn blenders_z_is_up_on_the_way_out_and_in() {
    let shell = march();
    shell.run("render march.ron --frames 2 --target blender -o a.ply");
    assert_eq!(attribute(&shell, "a.ply", "position"), [2.0, 1.0, 2.0, 3.0, 1.0, 2.0]);
    shell.run("render reader.ron --set file=a.ply --set up=z -o points.position=b.npy");
    assert_eq!(shell.read("b.npy").values, [2.0, 2.0, -1.0, 3.0, 2.0, -1.0]);
}

#[test]
fn one_table_holds_all_the_frames_and_a_resumed_render_writes_it_again() {
    let shell = march();
    let call =
        "render march.ron --frames 0-2 --checkpoints saved --resume -o points.id=all.csv -o time,points.id=log.csv";
    for _ in 0..2 {
        shell.run(call);
        assert_eq!(text(&shell, "all.csv"), "frame,time,id\n1,0.1,1.0\n2,0.2,2.0\n2,0.2,3.0\n");
        let log = text(&shell, "log.csv");
        assert_mentions(
            &log,
            &["points.id.count,points.id.min", "0,0,0.0,0,NaN,NaN,NaN\n", "2,0.2,0.2,2,2.0,2.5,3.0\n"],
        );
        fs::remove_file(shell.path("all.csv")).unwrap();
    }
}

#[test]
fn what_cannot_hold_points_says_so() {
    let shell = march();
    shell.run("check march.ron");
    shell.run("plan march.ron");
    shell.write("broken.ron", &MARCH.replace("radius: 0.25", r#"radius: Formula("id + points(2)")"#));
    assert_mentions(&shell.exits(1, "check broken.ron").stderr, &["other points"]);
    for (call, words) in [
        ("-o a.png", "write points to a .ply"),
        ("-o other=a.mp4", "lies on points"),
        ("-o other=a.png --sheet 2x1 --frames 0-1", "lies on points"),
        ("-o other=a.vdb", "`other` lies on points"),
        ("-o other=a.glb", "lies on points"),
        ("-o other=a.ply", "needs a vector called `position`"),
        ("-o time=a.ply", "`time` is one value"),
        ("-o points,other=a.csv", "`other` lies on other points"),
        ("-o points,id=a.npy", "two of its columns would be called `id`"),
        ("-o a.ply --frames 0-1", "can hold one frame"),
        ("-o a.#.ply --frames 0-7 --loop", "a loop blends two runs"),
        ("-o a.#.glb", "leave the frame number out"),
        ("-o a.glb --frames 0-20000", "don't fit in 16384 texels"),
        ("-o points.position=a.glb --frames 0-1", "give them an attribute `id`"),
    ] {
        assert_mentions(&shell.exits(1, &format!("render march.ron {call}")).stderr, &[words]);
    }
    assert_eq!(shell.list("."), ["broken.ron", "counter.ron", "march.ron", "reader.ron"]);
}

#[test]
fn each_point_keeps_its_slot_in_a_vertex_animation() {
    let shell = march();
    shell.run("render march.ron --frames 0-9 -o fx.glb");
    let manifest: serde_json::Value = serde_json::from_str(&text(&shell, "fx.json")).unwrap();
    assert_eq!((&manifest["fps"], &manifest["bounds"][1]), (&10.0.into(), &[17.25, 9.25, -0.75].into()));
    let [positions, colours] = ["fx_position.exr", "fx_colour.exr"].map(|name| shell.read(name));
    let slots = positions.shape[1] * manifest["rows_per_frame"].as_u64().unwrap() as usize;
    let downwards = |picture: &eddyline_io::Array| -> Vec<[f32; 4]> {
        picture.values.as_chunks().0.chunks(picture.shape[1]).rev().flatten().copied().collect()
    };
    let (positions, colours) = (downwards(&positions), downwards(&colours));
    for (frame, texels) in positions.chunks(slots).enumerate() {
        let mut shown: Vec<_> = texels.iter().copied().filter(|texel| texel[3] > 0.0).collect();
        shown.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert_eq!(shown, Vec::from_iter((frame..2 * frame).map(|id| [id as f32, frame as f32, -1.0, 0.25])));
    }
    // Wherever a blend of two frames shows anything, both hold the same point.
    for (before, after) in positions.iter().zip(&positions[slots..]).filter(|(a, b)| a[3] + b[3] > 0.0) {
        assert_eq!(before[0], after[0]);
    }
    assert!(
        positions.iter().zip(colours).all(|(place, colour)| place[3] == 0.0 || colour == [place[0], 0.0, 0.0, 0.5])
    );
    let quads = eddyline_io::read_mesh(Source::File(&shell.path("fx.glb"))).unwrap().triangles().count() / 2;
    assert!(quads < 17 && quads == manifest["slots"].as_u64().unwrap() as usize + 2, "{quads} quads for 17 ids");

    shell.write("mine_colour.exr", "my own");
    assert_mentions(&shell.exits(1, "render march.ron -o mine.glb").stderr, &["mine_colour.exr would be replaced"]);
}
