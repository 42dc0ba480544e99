//! A render that is stopped and resumed gives the bytes of one that isn't.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::shell::{Shell, assert_mentions};

/// Sequences, and files that hold many frames, in the folder `TO`.
pub const FILES: &str = "-o TO/a.##.png -o dye=TO/dye.##.npy -o TO/all.gif -o total,dye=TO/log.csv";

/// With `dye.ron`, a small simulation.
pub fn tank() -> Shell {
    let shell = Shell::new();
    shell.write("dye.ron", include_str!("../fixtures/dye.ron"));
    shell
}

pub fn render(shell: &Shell, folder: &str, rest: &str) -> String {
    shell.exits(0, &format!("render dye.ron {}", rest.replace("TO", folder))).stderr
}

#[track_caller]
pub fn assert_same(shell: &Shell, found: &str, expected: &str) {
    let (found, expected) = (shell.contents(found), shell.contents(expected));
    assert!(found.iter().map(|(name, _)| name).eq(expected.iter().map(|(name, _)| name)));
    found.iter().zip(&expected).for_each(|(found, expected)| assert!(found == expected, "{} differs", found.0));
}

#[test]
fn a_render_that_is_killed_goes_on_from_where_it_was() {
    let (shell, call) = (tank(), format!("{FILES} --frames 0-99"));
    render(&shell, "unbroken", &call);
    let call = format!("{call} --checkpoints saved --checkpoint-every 7 --resume");
    let mut first = shell.command(&format!("render dye.ron {}", call.replace("TO", "broken")));
    let mut first = first.stderr(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
    while !shell.path("saved/frames/000010.frame").exists() {
        assert!(first.try_wait().unwrap().is_none() || shell.path("broken/all.gif").exists());
        std::thread::yield_now();
    }
    first.kill().unwrap();
    first.wait().unwrap();
    assert_mentions(&render(&shell, "broken", &call), &["finished already"]);
    assert_same(&shell, "broken", "unbroken");
}

#[test]
fn only_the_frames_that_are_missing_or_changed_are_made_again() {
    let (shell, call) = (tank(), format!("{FILES} --frames 2-20x2 --checkpoints saved --checkpoint-every 5"));
    render(&shell, "unbroken", &format!("{FILES} --frames 2-20x2"));
    render(&shell, "out", &call);
    assert_eq!(shell.list("saved").len(), 5 + 1, "one at each fifth frame, and the frames' folder");
    fs::remove_file(shell.path("out/a.08.png")).unwrap();
    fs::remove_file(shell.path("out/all.gif")).unwrap();
    shell.write("out/dye.16.npy", "something else");
    shell.write("saved/frames/000012.frame", "eddyline frame 1\ndamaged");
    assert_mentions(&render(&shell, "out", &format!("{call} --resume")), &["finished already: 7"]);
    assert_same(&shell, "out", "unbroken");
}

#[test]
fn checkpoints_outlast_a_change_of_lighting_names_or_outputs() {
    let shell = tank();
    render(&shell, "first", &format!("{FILES} --frames 0-10 --checkpoints saved --checkpoint-every 10"));
    let renamed = include_str!("../fixtures/dye.ron").replace("tank", "basin").replace('\n', "\r\n");
    shell.write("dye.ron", &renamed);
    let call = "-o TO/a.##.png --frames 9-12 --set glow=2";
    render(&shell, "unbroken", call);
    assert!(!render(&shell, "first", &format!("{call} --checkpoints saved --resume")).contains("finished already"));
    assert_eq!(shell.contents("first")[9..13], shell.contents("unbroken"));
}

#[test]
fn the_checkpoints_of_another_simulation_are_refused_and_kept() {
    let shell = tank();
    shell.run("render counter.ron --frames 1 -o start.npy");
    let call = "render dye.ron -o out.npy --frames 3 --checkpoints saved --set start=start.npy";
    shell.run(call);
    let before = fs::read(shell.path("saved/000000.checkpoint")).unwrap();
    let assert_stale =
        |call: &str| assert_mentions(&shell.exits(1, call).stderr, &["000000.checkpoint is stale", "tank/dye"]);
    for change in ["--resume --set stir=1.001", "--resume --set seed=1", "--resume --set fps=50", "--set pre_roll=0"] {
        assert_stale(&format!("{call} {change}"));
    }

    fs::copy(shell.path("start.npy"), shell.path("moved.npy")).unwrap();
    shell.run(&format!("{call} --resume --set start=moved.npy"));
    shell.run("render counter.ron --frames 2 -o start.npy");
    assert_stale(&format!("{call} --resume"));
    assert_eq!(fs::read(shell.path("saved/000000.checkpoint")).unwrap(), before);
}

#[test]
fn a_frame_is_made_again_for_other_layers_other_vertices_or_a_search_for_nans() {
    let shell = tank();
    let is_skipped =
        |call: &str| shell.exits(0, &format!("render {call} --checkpoints saved --resume")).stderr.contains("already");
    let calls = ["image,dye=x.#.exr -o lit=y.#.exr", "image=x.#.exr -o dye,lit=y.#.exr"]
        .map(|files| format!("dye.ron -o {files}"));
    assert_eq!([0, 0, 1, 1].map(|call| is_skipped(&calls[call])), [false, true, false, true]);
    assert!(!is_skipped(&format!("{} --find-nan", calls[1])));

    let view = r#""bufferView": 0, "componentType": 5126, "count": 3"#;
    shell.write(
        "mesh.gltf",
        &format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}}}]}}],
        "accessors": [{{{view}, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}}, {{{view}, "type": "VEC2"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{"uri": "mesh.bin", "byteLength": 36}}]}}"#
        ),
    );
    shell
        .write("mesh.ron", r#"(format: 1, outputs: {"cover": (value: mesh_layout(mesh: "mesh.gltf", size: (4, 4)))})"#);
    let with_width = |width: f32| {
        fs::write(
            shell.path("mesh.bin"),
            [0.0, 0.0, 0.0, width, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat(),
        )
        .unwrap();
        is_skipped("mesh.ron -o cover.npy")
    };
    assert_eq!([1.0, 1.0, 0.5].map(with_width), [false, true, false]);
}

#[test]
fn the_checkpoints_of_another_layer_are_refused() {
    let shell = tank();
    shell.run("render dye.ron -o image,dye=shot.exr");
    shell.write(
        "kept.ron",
        r#"(format: 2, promote: {"shot": (inputs: ["layer"])}, outputs: {"kept": (value: From("zone"))}, nodes: {
            "shot": image(file: "shot.exr"),
            "zone": simulation(state: {"kept": (initial: From("shot"), next: From("zone"))}),
        })"#,
    );
    let call = "render kept.ron -o kept.npy --frames 2 --checkpoints saved --resume";
    shell.run(&format!("{call} --set layer=dye"));
    assert_mentions(&shell.exits(0, &format!("{call} --set layer=dye")).stderr, &["finished already"]);
    assert_mentions(&shell.exits(1, call).stderr, &["saved", "checkpoint"]);
}

#[test]
fn a_change_to_a_users_manifest_or_wgsl_makes_checkpoints_stale() {
    let shell = Shell::new();
    let write = |help: &str, rule: &str, sum: &str| {
        let inputs = r#"inputs: {"a": (type: Scalar), "b": (type: Scalar, default: 1)}"#;
        shell.write(
            "kinds/add.ron",
            &format!(r#"(format: 1, name: "add", help: "{help}", {inputs}, output: (element: Scalar), {rule})"#),
        );
        shell.write("kinds/add.wgsl", &format!("fn value(cell: Cell, in: Inputs) -> f32 {{ return {sum}; }}"));
    };
    let changes =
        [(0, "", "", "in.a"), (0, "Adds.", "", "in.a"), (1, "", r#"masked_by: "b""#, "in.a"), (1, "", "", "in.b")];
    for (status, help, rule, sum) in changes {
        write(help, rule, sum);
        let said =
            shell.exits(status, "render counter.ron -o out.npy --nodes kinds --checkpoints saved --resume").stderr;
        assert_eq!(said.contains("stale"), status == 1, "{said}");
    }
}

/// In place of another release, this is a copy of the program with one line of a built-in shader changed.
#[cfg(target_os = "linux")]
#[test]
fn a_change_to_a_built_in_shader_makes_stale_only_what_it_computed() {
    let (shell, call) = (tank(), "render dye.ron -o a.#.png --frames 0-3 --checkpoints saved --resume");
    shell.run(call);
    let before = fs::read(shell.path("saved/000000.checkpoint")).unwrap();
    let changed = |from: &str, to: &str| shell.with_changed_program(from, to);
    let said = changed("const CELLS_PER_TRACE = 2.0;", "const CELLS_PER_TRACE = 3.0;").exits(1, call).stderr;
    assert_mentions(&said, &["000000.checkpoint is stale", "`advect` has changed", "tank/dye"]);
    assert_eq!(fs::read(shell.path("saved/000000.checkpoint")).unwrap(), before);

    let is_kept = |shell: Shell| shell.exits(0, call).stderr.contains("finished already: 4");
    assert!(is_kept(changed("// A sample with less weight", "// A remark with less weight")));
    assert!(
        !is_kept(changed("return ramp_at(in.field);", "return ramp_at(0.500000);")),
        "the ramp colours the frames, and not the simulation"
    );
}

#[test]
fn an_assertion_is_checked_in_the_frames_that_resuming_would_jump_over() {
    let (shell, call) = (Shell::new(), "render counter.ron -o a.npy --checkpoints saved --checkpoint-every 5 --resume");
    shell.run(&format!("{call} --frames 10"));
    let assert_that = |value: &str| {
        let nodes = format!(r#"nodes: {{"bounded": assert(value: Expr("{value}"), low: 0, high: 1),"#);
        shell.write("counter.ron", &crate::shell::COUNTER.replace("nodes: {", &nodes));
    };
    assert_that("2 * (frame == 3)");
    assert_mentions(&shell.exits(1, &format!("{call} --frames 11")).stderr, &["assertion failed at frame 3"]);

    assert_that("frame == 3");
    shell.run(&format!("{call} --frames 11"));
    fs::remove_file(shell.path("saved/000000.checkpoint")).unwrap();
    shell.run(&format!("{call} --frames 12"));
    assert!(!shell.path("saved/000000.checkpoint").exists(), "one that has held needn't be checked again");
    assert_eq!(shell.read("a.npy").values, [12.0; 8]);
}

#[test]
fn a_checkpoint_records_the_revised_parts_that_it_used() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Header {
        states: serde_json::Value,
    }
    impl eddyline_io::Label for Header {
        const KIND: &'static str = "checkpoint";
        const VERSION: u32 = 2;
    }
    let shell = Shell::new();
    shell.write("counter.ron", &crate::shell::COUNTER.replace(r#"Param("gain")"#, r#"Expr("previous(time)")"#));
    shell.run("render counter.ron -o a.npy --checkpoints saved");
    let header = eddyline_io::Bundle::<Header>::open(&shell.path("saved/000000.checkpoint")).unwrap().label;
    assert_eq!(header.states[0]["revisions"]["previous"], "2");
}

#[test]
fn a_damaged_or_newer_checkpoint_is_refused_by_name() {
    let (shell, call) = (tank(), "render dye.ron -o out.npy --checkpoints saved --resume --frames");
    shell.run(&format!("{call} 0"));
    let whole = fs::read(shell.path("saved/000000.checkpoint")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() - 40] ^= 1;
    let newer = b"eddyline checkpoint 3\n".to_vec();
    for (bytes, word) in
        [(whole[..whole.len() - 3].into(), "damaged"), (flipped, "damaged"), (vec![], "damaged"), (newer, "newer")]
    {
        fs::write(shell.path("saved/000000.checkpoint"), bytes).unwrap();
        assert_mentions(&shell.exits(1, &format!("{call} 1")).stderr, &["000000.checkpoint", word]);
    }
}

#[test]
fn a_folder_of_each_version_still_resumes() {
    ["checkpoints_1", "checkpoints_2"].into_iter().for_each(assert_resumes);
}

fn assert_resumes(sample: &str) {
    let shell = tank();
    fs::create_dir_all(shell.path("saved/frames")).unwrap();
    for name in ["001000.checkpoint", "frames/001000.frame"] {
        let fixture = Path::new("tests/fixtures").join(sample).join(name);
        fs::copy(fixture, shell.path("saved").join(name)).unwrap();
    }
    // The dye was carried by an `advect` that has since changed, and the total was not.
    let checkpoint = || fs::read(shell.path("saved/001000.checkpoint")).unwrap();
    let before = checkpoint();
    let refusal = shell.exits(1, "render dye.ron -o dye=log.csv --frames 1000-1001 --checkpoints saved --resume");
    assert_mentions(&refusal.stderr, &["`advect` has changed", "tank/dye"]);
    assert_eq!(checkpoint(), before);
    render(&shell, "", "-o total=log.csv --frames 1000-1001 --checkpoints saved --resume");
    assert!(!shell.path("saved/000000.checkpoint").exists(), "it started from the beginning");
    // The total is Σ (1 + frame) / 60.
    let log = fs::read_to_string(shell.path("log.csv")).unwrap();
    let total: f64 = log.trim().rsplit(',').next().unwrap().parse().unwrap();
    assert!((total / (1001.0 * 1002.0 / 120.0) - 1.0).abs() < 1e-3, "{log}");
}

#[test]
fn an_animated_scene_goes_on_from_a_checkpoint_until_its_keys_change() {
    let (shell, cart) = (Shell::new(), include_str!("../../../../tests/fixtures/scenes/cart.gltf"));
    shell.write("cart.gltf", cart);
    shell.write(
        "dye.ron",
        r#"(format: 2, fps: 10, nodes: {
            "cart": scene(file: "cart.gltf", ends: "loop"),
            "wake": simulation(substeps: 2, state: {"dye": (initial: grid(size: (4, 4, 4)), next: From("more"))}, nodes: {
                "more": Formula("0.9 * wake.dye + nearest_on_mesh(cart, 9).x + scene_node(cart, 'Hook').position.x"),
            }),
        }, outputs: {"dye": (value: From("wake.dye"))})"#,
    );
    let call = "-o TO/##.npy --checkpoints saved --checkpoint-every 4 --resume --frames";
    render(&shell, "unbroken", "-o TO/##.npy --frames 0-13");
    for frames in ["9-13", "5-8", "0-4"] {
        render(&shell, "pieces", &format!("{call} {frames}"));
    }
    assert_same(&shell, "pieces", "unbroken");
    shell.write("cart.gltf", &cart.replace(r#""output": 3"#, r#""output": 4"#));
    assert_mentions(&shell.exits(1, &format!("render dye.ron {call} 14")).stderr, &["saved"]);
}
