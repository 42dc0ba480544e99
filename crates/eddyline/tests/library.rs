//! The library, as another program uses it.

use std::sync::LazyLock;

use eddyline::{Device, Graph, Output, Player, Render, wgpu};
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
