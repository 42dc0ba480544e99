//! The colours that the viewer gives to numbers, the numbers that it reads back, and what the window draws.

use std::sync::Arc;

use egui::mutex::RwLock;
use egui::{Color32, Pos2, Shape, vec2};
use egui_wgpu::{Renderer, ScreenDescriptor};

use crate::user::{User, setting};

/// A square grid, whose cell at `x` and `y` holds what this WGSL gives.
fn graph(side: u32, element: &str, wgsl: &str) -> String {
    format!(
        r#"(format: 1, nodes: {{"cells": code(a: grid(size: ({side}, {side})), element: "{element}", wgsl: "
            fn value(cell: Cell, in: Inputs) -> Output {{ let x = f32(cell.index.x); let y = f32(cell.index.y); {wgsl} }}")}},
        outputs: {{"image": (value: From("cells"))}})"#
    )
}

#[track_caller]
fn assert_alike(found: Color32, expected: Color32) {
    let is_alike = found.to_array().into_iter().zip(expected.to_array()).all(|(a, b)| a.abs_diff(b) <= 1);
    assert!(is_alike, "found {found:?}, and wanted {expected:?}");
}

#[test]
fn a_scalar_is_mapped_over_the_range_of_its_finite_cells() {
    // Two cells hold an infinity and a NaN.
    let wgsl = "return select(x - y / 2, bitcast<f32>(0x7f800000u + u32(x)), x < 2 && y == 5);";
    let mut user = User::editing(&graph(81, "scalar", wgsl));
    let picture = user.picture();
    for ((x, y), [r, g, b]) in [
        ((80, 0), [252, 246, 190]),
        ((10, 0), [45, 18, 57]),
        ((10, 20), [12, 12, 18]),
        ((0, 80), [28, 110, 176]),
        ((0, 5), [255, 0, 255]),
        ((1, 5), [255, 0, 255]),
    ] {
        assert_alike(picture[(x, 80 - y)], Color32::from_rgb(r, g, b));
    }
    user.wait_until(|user| user.has("Colours from -80 to 80"));
    user.point_at(user.in_picture(70.5 / 81.0, 9.5 / 81.0));
    user.wait_until(|user| user.has("70, 9:   65.5"));
}

#[test]
fn the_legend_and_the_pointed_cell_follow_the_frame() {
    let mut user = User::editing(&graph(4, "scalar", "return (x + 1) * (1 + round(60 * in.seconds));"));
    for frame in [9, 2] {
        user.set("frame", &frame.to_string());
        user.point_at(user.in_picture(0.3, 0.9));
        let (legend, cell) = (format!("Colours from 0 to {}", 4 * (1 + frame)), format!("1, 3:   {}", 2 * (1 + frame)));
        user.wait_until(|user| user.has(&legend) && user.has(&cell));
    }
}

#[test]
fn streaks_run_along_a_vector() {
    let mut user = User::editing(&graph(600, "vector", "return vec3f(3, 4, 0) * step(300, y);"));
    user.wait_until(|user| user.has("Colours from 0 to 5"));
    let pieces = |user: &User| -> Vec<[Pos2; 2]> {
        let viewer = egui::Rect::from_two_pos(user.in_picture(0.0, 0.0), user.in_picture(1.0, 1.0)).shrink(9.0);
        let pieces = user.screen.output().shapes.iter().filter_map(|clipped| match clipped.shape {
            Shape::LineSegment { points, .. } => Some(points).filter(|[from, _]| viewer.contains(*from)),
            _ => None,
        });
        pieces.collect()
    };
    user.wait_until(|user| pieces(user).len() > 1000);
    for [from, to] in pieces(&user) {
        assert!(((to - from).normalized() - vec2(0.6, -0.8)).length() < 1e-3, "from {from} to {to}");
        assert!(from.y < user.in_picture(0.0, 0.49).y, "the lower half is still, but not at {from}");
    }
}

#[test]
fn a_colour_is_shown_as_its_png_has_it() {
    let mut user = User::editing(&graph(8, "colour", "return vec4f(x / 5, y * y / 2000, 0.1, y / 7);"));
    let picture = user.picture();
    user.render(&["graph.ron", "-o", "still.png"]);
    let written = image::open(user.path("still.png")).unwrap().into_rgba8();
    for (x, y, &image::Rgba([r, g, b, a])) in written.enumerate_pixels() {
        assert_alike(picture[(x as usize, y as usize)], Color32::from_rgba_unmultiplied(r, g, b, a));
    }
}

/// The pixel that egui's renderer draws at a place on the screen. It has been given no font, so it draws only pictures.
fn drawn_at(user: &User, renderer: &mut Renderer, at: Pos2) -> Color32 {
    const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 512, height: 192, depth_or_array_layers: 1 };
    let (_, _, device, queue) = setting(user.folder.path()).gpu.handles();
    let screen = ScreenDescriptor { size_in_pixels: [SIZE.width, SIZE.height], pixels_per_point: 0.125 };
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer =
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false });

    let meshes = user.screen.ctx.tessellate(user.screen.output().shapes.clone(), 1.0);
    let (mut encoder, view) =
        (device.create_command_encoder(&Default::default()), target.create_view(&Default::default()));
    renderer.update_buffers(&device, &queue, &mut encoder, &meshes, &screen);
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &meshes, &screen);
    let [x, y] = [at.x, at.y].map(|points| (points * screen.pixels_per_point) as u32);
    encoder.copy_texture_to_buffer(
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..target.as_image_copy() },
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() },
        Default::default(),
    );
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    let bytes = buffer.get_mapped_range(..).unwrap();
    Color32::from_rgba_premultiplied(bytes[0], bytes[1], bytes[2], bytes[3])
}

#[test]
fn the_window_draws_each_frame_upright_from_its_texture() {
    let mut user =
        User::editing(&graph(8, "colour", "return vec4f(step(4, x), step(4, y), step(0.1, in.seconds), 1);"));
    let (_, _, device, _) = setting(user.folder.path()).gpu.handles();
    let renderer = Arc::new(RwLock::new(Renderer::new(&device, wgpu::TextureFormat::Rgba8Unorm, Default::default())));
    eddyline_editor::draw_with(&user.screen.ctx, renderer.clone());
    for (frame, blue) in [("1", 0), ("20", 255)] {
        user.set("frame", frame);
        user.picture();
        for ((x, y), (red, green)) in [((0.2, 0.2), (0, 0)), ((0.8, 0.2), (255, 0)), ((0.2, 0.8), (0, 255))] {
            let drawn = drawn_at(&user, &mut renderer.write(), user.in_picture(x, y));
            assert_eq!(drawn, Color32::from_rgb(red, green, blue));
        }
    }
}
