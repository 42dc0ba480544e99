//! The library, as another program uses it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use eddyline::{Device, ErrorKind, Graph, Output, Player, Render, wgpu};
use eddyline_io::Source;

static DEVICE: LazyLock<Device> = LazyLock::new(|| Device::new().unwrap());

fn tank() -> Graph {
    Graph::open("tests/fixtures/dye.ron").unwrap()
}

fn player(device: &Device) -> Player {
    Player::new(device, &tank(), &[Output::picture("image"), Output::numbers("dye"), Output::numbers("total")]).unwrap()
}

#[test]
fn a_player_gives_the_frames_that_a_render_writes() {
    let (folder, graph) = (tempfile::tempdir().unwrap(), tank());
    let render = Render::new(&graph).file(&[], folder.path().join("#.png")).file(&["dye"], folder.path().join("#.npy"));
    let rendered = render.frames_every(1..=5, 4).run(&DEVICE).unwrap();
    assert_eq!(rendered.files, ["1.png", "5.png", "1.npy", "5.npy"].map(|name| folder.path().join(name)));

    let mut player = player(&DEVICE);
    player.seek(8).and_then(|()| player.seek(4)).and_then(|()| player.step()).unwrap();
    let (picture, written) = (player.picture("image").unwrap(), image::open(&rendered.files[1]).unwrap().into_rgba8());
    assert_eq!(((picture.width, picture.height), picture.rgba), (written.dimensions(), written.into_raw()));
    let (array, written) =
        (player.array("dye").unwrap(), eddyline_io::read(Source::File(&rendered.files[3])).unwrap().array);
    assert_eq!((array.shape, array.values), (written.shape, written.values));
}

#[test]
fn a_value_changes_while_the_simulation_runs_on() {
    let mut player = player(&DEVICE);
    player.seek(3).unwrap();
    let (dye, picture) = (player.array("dye").unwrap(), player.picture("image").unwrap());
    assert!(player.set("glow", "lots").is_err());
    player.set("stir", 5).and_then(|()| player.set("glow", 0.5)).unwrap();
    assert!(player.array("dye").unwrap() == dye && player.picture("image").unwrap() != picture);
    // Σ (1 + frame) / 60, over the three frames of pre-roll and four more.
    player.step().unwrap();
    assert!((player.array("total").unwrap().values[0] - 7.0 / 60.0).abs() < 1e-6);
}

/// At four frames a second and three substeps, `travel` sums a collider's velocity, and `drag` the pointer's.
const PADDLE: &str = r#"(
    format: 1,
    fps: 4,
    parameters: {
        "place": (type: Vector, default: (1, 0)),
        "softness": (type: Scalar, default: 0.1),
        "depth": (type: Scalar, default: 0, limit: (0, 9)),
    },
    nodes: {
        "paddle": collider(position: Param("place")),
        "velocity": grid(field: From("paddle.velocity"), size: (1, 1)),
        "sum": simulation(substeps: 3, state: {
            "travel": (initial: (0, 0), next: add(a: From("sum.travel"), b: multiply(a: From("velocity"), b: Expr("dt")))),
            "drag": (initial: 0, next: add(a: From("sum.drag"), b: Expr("pointer.x - previous(pointer.x)"))),
        }),
    },
    outputs: {
        "velocity": (value: From("velocity")),
        "travel": (value: From("sum.travel")),
        "drag": (value: From("sum.drag")),
        "soft": (value: blur(field: grid(field: Param("depth"), size: (4, 4)), radius: Expr("softness - 0.05"))),
        "shallow": (value: Expr("depth - 5"), role: Assertion),
    },
)"#;

fn paddle() -> Player {
    let outputs = ["velocity", "travel", "drag", "soft"].map(Output::numbers);
    Player::new(&DEVICE, &Graph::from_text(PADDLE, ".").unwrap(), &outputs).unwrap()
}

#[track_caller]
fn assert_first(player: &mut Player, output: &str, expected: f32) {
    let found = player.array(output).unwrap().values[0];
    assert!((found - expected).abs() < 1e-4, "`{output}` is {found} at frame {}", player.frame());
}

#[test]
fn a_collider_that_is_set_has_a_velocity_for_one_step() {
    let mut player = paddle();
    for (places, velocity, travel) in [(&[3][..], 8.0, 2.0), (&[], 0.0, 2.0), (&[9, 2], -4.0, 1.0), (&[2], 0.0, 1.0)] {
        places.iter().for_each(|x| player.set("place", format!("{x},0")).unwrap());
        player.step().unwrap();
        assert_first(&mut player, "velocity", velocity);
        assert_first(&mut player, "travel", travel);
    }
    player.set("place", "7,0").and_then(|()| player.seek(100)).unwrap();
    assert_first(&mut player, "travel", 6.0);
    // An earlier frame is reached with the value as it now is, from the start.
    player.set("place", "8,0").and_then(|()| player.seek(2)).unwrap();
    assert_first(&mut player, "travel", 0.0);
}

#[test]
fn the_pointer_is_dragged_once_however_a_frame_is_cut() {
    let mut player = paddle();
    for (x, drag) in [(0.25, 0.0), (0.75, 0.5), (0.5, 0.25)] {
        player.point([x, 0.5], true).and_then(|()| player.seek(player.frame() + 2)).unwrap();
        assert_first(&mut player, "drag", drag);
    }
    assert!(player.point([f64::NAN, 0.0], true).is_err());
}

#[test]
fn a_live_value_is_refused_in_the_words_of_a_constant_one() {
    for (name, good, bad) in [("depth", 2.0, 10.0), ("softness", 0.2, 0.01)] {
        let mut graph = Graph::from_text(PADDLE, ".").unwrap();
        graph.set(name, bad).unwrap();
        let expected = Player::new(&DEVICE, &graph, &[Output::numbers("soft")]).unwrap_err().to_string();
        assert!(expected.contains("limit"), "{expected}");

        let mut player = paddle();
        (0..3).for_each(|_| player.set(name, good).and_then(|()| player.step()).unwrap());
        let before = player.array("soft").unwrap();
        let error = player.set(name, bad).unwrap_err();
        assert_eq!(error.to_string(), expected);
        assert!(matches!(error.kind(), ErrorKind::InvalidValue { name: refused, .. } if refused == name));
        player.step().unwrap();
        assert_eq!(player.array("soft").unwrap(), before);
    }
}

#[test]
fn a_render_reports_its_progress_and_can_be_cancelled() {
    let (folder, graph, flag) = (tempfile::tempdir().unwrap(), tank(), Arc::new(AtomicBool::new(false)));
    let render = |name| Render::new(&graph).file(&[], folder.path().join(name)).frames(0..=9).cancel_on(&flag);
    let mut reports = Vec::new();
    render("whole.gif").run_with_progress(&DEVICE, |progress| reports.push(progress)).unwrap();
    // Three steps of pre-roll, nine more, and ten frames.
    assert!(reports.iter().all(|progress| progress.total == 22) && reports.is_sorted_by_key(|progress| progress.done));
    assert_eq!((reports[0].done, reports[reports.len() - 1].done), (1, 22));

    let mut last = 0;
    let cancelled = render("cut.gif").run_with_progress(&DEVICE, |progress| {
        last = progress.done;
        flag.store(last >= 12, Ordering::Relaxed);
    });
    assert_eq!((cancelled.unwrap_err().kind(), last), (&ErrorKind::Cancelled, 12));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_graph_from_text_finds_files_in_its_folder_and_gives_each_mistake_its_line() {
    let graph =
        Graph::from_text(r#"(format: 1, imports: ["dye.ron"], outputs: {"out": (value: dye())})"#, "tests/fixtures");
    assert!(graph.unwrap().outputs().eq(["out"]));

    let text = "(format: 1, nodes: {\n\"a\": noize(),\n\"b\": blurr()}, outputs: {\"a\": (value: From(\"a\"))})";
    let error = Player::new(&DEVICE, &Graph::from_text(text, ".").unwrap(), &[Output::numbers("a")]).unwrap_err();
    let mut places: Vec<_> = error.mistakes().map(|mistake| (mistake.node.unwrap(), mistake.place.unwrap())).collect();
    places.sort();
    assert_eq!(places, [("a", 2), ("b", 3)].map(|(node, line)| (node.into(), ("<text>".into(), line))));
    assert_eq!(error.kind(), &ErrorKind::Invalid);
}

#[test]
fn an_error_has_a_kind_to_match() {
    use ErrorKind::{
        Assertion, File, InvalidOption, InvalidValue, Memory, UnknownAdapter, UnknownOutput, UnknownParameter,
    };
    macro_rules! assert_kind {
        ($outcome:expr, $($kind:tt)*) => {
            let error = $outcome.map(drop).unwrap_err();
            assert!(matches!(error.kind(), $($kind)*), "{:?}: {error}", error.kind());
        };
    }
    let play = |device: &Device, graph: &Graph, name| Player::new(device, graph, &[Output::numbers(name)]);
    assert_kind!(Graph::open("nowhere.ron"), File { path, .. } if path.ends_with("nowhere.ron"));
    assert_kind!(tank().set("stri", 1), UnknownParameter { name, .. } if name == "stri");
    assert_kind!(tank().set("fps", "fast"), InvalidValue { name, .. } if name == "fps");
    assert_kind!(Device::named("abacus"), UnknownAdapter { known, .. } if !known.is_empty());
    assert_kind!(play(&DEVICE, &tank(), "die"), UnknownOutput { name, .. } if name == "die");
    assert_kind!(
        play(&DEVICE.clone().with_memory_limit(100), &tank(), "dye"),
        Memory { needed: 101.., limit: Some(100), .. }
    );
    assert_kind!(Render::new(&tank()).option("bits", 7).run(&DEVICE), InvalidOption { name, .. } if name == "bits");
    assert_kind!(Render::new(&tank()).file(&[], "Cargo.toml/a.png").run(&DEVICE), File { path, .. } if path.ends_with("a.png"));

    let mut graph = tank();
    graph.set("start", "nowhere.npy").unwrap();
    assert_kind!(play(&DEVICE, &graph, "dye"), File { path, .. } if path.ends_with("nowhere.npy"));
    let mut player = paddle();
    player.step().and_then(|()| player.set("depth", 7)).unwrap();
    let outcome = player.step().and_then(|()| player.array("soft"));
    assert_kind!(outcome, Assertion { node, frame: 2.0, excess: 2.0, .. } if node == "shallow");
}

/// Its one texture is 128 GiB. The test runs itself again with half that to address, so that no machine has room.
#[cfg(target_os = "linux")]
#[test]
fn a_device_that_cannot_hold_a_graph_says_so_and_goes_on() {
    const MARK: &str = "EDDYLINE_TEST_IS_CONFINED";
    if std::env::var_os(MARK).is_none() {
        let mut again = std::process::Command::new("sh");
        again.args(["-c", r#"ulimit -v 67108864; exec "$0" a_device_that_cannot_hold"#]);
        let again = again.arg(std::env::current_exe().unwrap()).env(MARK, "1").output().unwrap();
        return assert!(String::from_utf8_lossy(&again.stdout).contains("ok. 1 passed"), "{again:?}");
    }
    let text = r#"(format: 1, outputs: {"huge": (value: grid(field: (1, 1, 1, 1), size: (2048, 2048, 2048)))})"#;
    let device = DEVICE.clone().with_memory_limit(u64::MAX);
    let error = Player::new(&device, &Graph::from_text(text, ".").unwrap(), &[Output::numbers("huge")]).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Memory { limit: None, .. }), "{error}");
    assert!(error.to_string().contains("128"), "{error}");
    player(&device).array("total").unwrap();
}

#[test]
fn on_the_callers_device_a_texture_holds_the_frame() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut player = player(&Device::from_wgpu(&adapter, &device, &queue).unwrap());
    let first = ["image", "dye"].map(|name| player.texture(name).unwrap());
    player.seek(3).unwrap();
    assert_eq!(["image", "dye"].map(|name| player.texture(name).unwrap()), first);
    assert_eq!(
        first.each_ref().map(wgpu::Texture::format),
        [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::R32Float]
    );

    let read = |texture: &wgpu::Texture| {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 256 * 12,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap().chunks(256).flat_map(|row| &row[..4 * 18]).copied().collect::<Vec<_>>()
    };
    let [picture, dye] = first.each_ref().map(read);
    assert_eq!(picture, player.picture("image").unwrap().rgba);
    assert_eq!(
        dye,
        player.array("dye").unwrap().values.iter().flat_map(|value| value.to_ne_bytes()).collect::<Vec<_>>()
    );
}

#[test]
fn each_mistake_is_an_error_that_names_it() {
    let new = |outputs: &[Output]| Player::new(&DEVICE, &tank(), outputs).map(drop);
    let tiny = DEVICE.clone().with_memory_limit(100);
    let mistakes = [
        (Graph::open("campfir").map(drop), "did you mean `campfire`?"),
        (tank().set("stri", 1), "did you mean `stir`?"),
        (Device::named("abacus").map(drop), "abacus"),
        (new(&[Output::numbers("die")]), "did you mean `dye`?"),
        (new(&[Output::picture("dye")]), "not a colour"),
        (new(&[Output::picture("image"), Output::numbers("image")]), "twice"),
        (Player::new(&tiny, &tank(), &[Output::numbers("dye")]).map(drop), "memory"),
        (player(&DEVICE).array("image").map(drop), "other form"),
        (player(&DEVICE).texture("lit").map(drop), "`lit`"),
        (player(&DEVICE).seek(u64::MAX), "limit"),
        (Render::new(&tank()).frames_every(0..=9, 0).run(&DEVICE).map(drop), "step of zero"),
        (Render::new(&tank()).option("bits", 7).run(&DEVICE).map(drop), "8, 16 or 32"),
    ];
    for (outcome, words) in mistakes {
        let said = outcome.expect_err(words).to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn the_types_can_cross_threads() {
    fn is_send<T: Send>() {}
    fn is_shared<T: Send + Sync>() {}
    is_send::<Player>();
    is_shared::<(Device, Graph, eddyline::Error)>();
    assert!(tank().parameters().eq(["stir", "glow", "start"]) && tank().outputs().eq(["image", "dye", "total"]));
}

#[test]
fn a_named_export_gives_a_render_its_values_frames_and_files() {
    let text = r#"(format: 2, parameters: {"gain": (type: Scalar, default: 1)},
        outputs: {"ramp": (value: grid(field: Expr("gain * time"), size: (1, 1)))},
        exports: {"late": (set: {"gain": 3, "fps": 2}, frames: "4", files: {"ramp": "late.npy"})})"#;
    let folder = tempfile::tempdir().unwrap();
    let graph = Graph::from_text(text, folder.path()).unwrap();
    assert!(graph.exports().eq(["late"]) && graph.with_export("early").is_err());
    let value = |graph: &Graph| {
        assert_eq!(Render::new(graph).run(&DEVICE).unwrap().files, [folder.path().join("late.npy")]);
        eddyline_io::read(Source::File(&folder.path().join("late.npy"))).unwrap().array.values[0]
    };
    let mut late = graph.with_export("late").unwrap();
    assert_eq!(value(&late), 6.0);
    late.set("gain", 5).unwrap();
    assert_eq!(value(&late), 10.0);
}
