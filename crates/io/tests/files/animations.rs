//! GIF timing and colour, as a decoder sees them.

use std::fs::{self, File};

use eddyline_io::{Animation, Picture};

use crate::assert_refused;

fn picture(width: u32, height: u32, colour: impl Fn(u32, u32) -> [u8; 3]) -> Picture {
    let pixels = (0..width * height).map(|index| colour(index % width, index / width));
    Picture { width, height, rgba: pixels.flat_map(|[r, g, b]| [r, g, b, 255]).collect() }
}

/// Black at the edges, through red and yellow to white, under a blue haze that grows downwards.
fn flame() -> Picture {
    picture(128, 128, |x, y| {
        let heat = (1.0 - (x as f32 - 64.0).hypot(y as f32 - 64.0) / 60.0).max(0.0);
        let haze = heat.sqrt() * y as f32 / 256.0;
        [3.0 * heat, 2.0 * heat * heat, heat.powi(4) + haze].map(|value| (255.0 * value) as u8)
    })
}

fn played(frames_per_second: f64, pictures: &[Picture]) -> Vec<gif::Frame<'static>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let mut animation = Animation::create(&path, frames_per_second).unwrap();
    for picture in pictures {
        animation.push(picture).unwrap();
    }
    animation.finish().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(path).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    decoder.into_iter().map(Result::unwrap).collect()
}

#[test]
fn every_frame_shows_at_its_true_time_for_at_least_two_centiseconds() {
    let pictures: Vec<_> = (0..=240).map(|index| picture(1, 1, |_, _| [index, 0, 0])).collect();
    for (rate, stride) in [(0.5, 1), (23.976, 1), (50.0, 1), (60.0, 2), (120.0, 3), (240.0, 5)] {
        let frames = played(rate, &pictures);
        assert_eq!(frames.len(), pictures.len().div_ceil(stride));
        let mut now = 0.0;
        for frame in frames {
            assert!(frame.delay >= 2);
            assert!((now - 100.0 * f64::from(frame.buffer[0]) / rate).abs() <= 0.501, "{rate}");
            now += f64::from(frame.delay);
        }
        assert!((now - 100.0 * 241.0 / rate).abs() <= 2.0, "{rate}");
    }
}

#[test]
fn a_picture_of_few_colours_is_exact() {
    for exact in [picture(256, 2, |x, _| [x as u8; 3]), picture(3, 3, |_, _| [0; 3])] {
        assert_eq!(*played(25.0, std::slice::from_ref(&exact))[0].buffer, exact.rgba);
    }
}

#[test]
fn alpha_is_ignored() {
    let clear = Picture { width: 1, height: 1, rgba: vec![9, 8, 7, 0] };
    assert_eq!(*played(25.0, &[clear])[0].buffer, [9, 8, 7, 255]);
}

#[test]
fn black_stays_black_beside_a_gradient() {
    let shown = &played(25.0, &[flame()])[0].buffer;
    for (shown, wanted) in shown.chunks(4).zip(flame().rgba.chunks(4)) {
        assert!(wanted != [0, 0, 0, 255] || shown == wanted);
    }
}

#[test]
fn a_gradient_is_close_in_each_pixel_and_closer_in_each_dither_tile() {
    let (shown, wanted) = (&played(25.0, &[flame()])[0].buffer, flame().rgba);
    let mut pixels = Vec::new();
    let mut tiles = vec![0.0; 32 * 32 * 3];
    for index in (0..wanted.len()).filter(|index| index % 4 < 3) {
        let error = f64::from(shown[index]) - f64::from(wanted[index]);
        let (x, y) = (index / 4 % 128, index / 4 / 128);
        pixels.push(error);
        tiles[3 * (y / 4 * 32 + x / 4) + index % 4] += error / 16.0;
    }
    let rms = |all: &[f64]| (all.iter().map(|x| x * x).sum::<f64>() / all.len() as f64).sqrt();
    // Errors of 1% and 0.4% of the range: 40 dB and 48 dB.
    assert!(rms(&pixels) < 2.55, "{}", rms(&pixels));
    assert!(rms(&tiles) < 1.0, "{}", rms(&tiles));
}

#[test]
fn frames_reach_the_disk_as_they_come_and_vanish_if_never_finished() {
    let folder = tempfile::tempdir().unwrap();
    let entries = || fs::read_dir(folder.path()).unwrap().map(Result::unwrap);
    let mut animation = Animation::create(&folder.path().join("a.gif"), 25.0).unwrap();
    for _ in 0..2 {
        animation.push(&picture(2, 2, |_, _| [1, 2, 3])).unwrap();
    }
    let draft = entries().find(|entry| entry.path().extension() == Some("part".as_ref())).unwrap();
    assert!(draft.file_name().to_string_lossy().starts_with('.'));
    assert!(fs::read(draft.path()).unwrap().starts_with(b"GIF89a"));
    drop(animation);
    assert_eq!(entries().count(), 0);
}

#[test]
fn what_a_gif_cannot_hold_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    for rate in [0.0, -1.0, 1e-9, f64::NAN, f64::INFINITY] {
        assert_refused(Animation::create(&path, rate), &["a.gif", "frames a second"]);
    }
    assert_refused(Animation::create(&path, 25.0).unwrap().finish(), &["no frames"]);
    let black = |width| picture(width, 1, |_, _| [0; 3]);
    let mut animation = Animation::create(&path, 25.0).unwrap();
    assert_refused(animation.push(&black(65_536)), &["65536x1"]);
    animation.push(&black(2)).unwrap();
    assert_refused(animation.push(&black(3)), &["3x1", "2x1"]);
}
