//! Drawing points, against the areas of their shapes and the laws of light.

use std::f64::consts::PI;

use eddyline_io::Array;

use super::effect_of;
use crate::harness::{Folder, Run};

/// A picture of 12 squares in a row, each 32 pixels wide, in which a unit is a pixel. Point `n` lies near the middle of
/// square `n`, at its own place in a pixel.
const ROW: &str = r#""n": points(count: 12, axes: 2),
    "place": Formula("(32 * n + 16 + fract(0.37 * n), 16 + fract(0.61 * n))"),
    "camera": free_camera(projection: "orthographic", pointing: "rotation", position: (192, 16, 0), width: 384)"#;

fn row_of(looks: &[&str]) -> Vec<Array> {
    let drawn = |look| format!("draw_points({look}, (384, 32), camera, ambient: 1)");
    let formulas: Vec<_> = looks.iter().map(drawn).collect();
    let nodes = format!(r#"{ROW}, "p": Record(position: From("place"), radius: Formula("0.02 * 1.68^n"))"#);
    Run::new(&effect_of(&nodes, &Vec::from_iter(formulas.iter().map(String::as_str)))).frame(0)
}

fn radius_of(number: usize) -> f64 {
    0.02 * 1.68_f64.powi(number as i32)
}

fn pixel(picture: &Array, x: usize, y: usize) -> &[f32] {
    let (width, channels) = (picture.shape[1], picture.shape.get(2).copied().unwrap_or(1));
    &picture.values[channels * (y * width + x)..][..channels]
}

/// The sum of one channel over each of some equal columns.
fn totals(picture: &Array, channel: usize, columns: usize) -> Vec<f64> {
    let (height, width) = (picture.shape[0], picture.shape[1] / columns);
    let column = |x| (0..height).map(move |y| f64::from(pixel(picture, x, y)[channel]));
    (0..columns).map(|at| (at * width..(at + 1) * width).flat_map(column).sum()).collect()
}

#[track_caller]
fn assert_within(found: f64, expected: f64, share: f64, what: impl std::fmt::Debug) {
    assert!((found - expected).abs() <= share * expected.abs(), "{what:?} is {found}, not {expected}");
}

#[track_caller]
fn assert_pixel(found: &[f32], expected: &[f64], tolerance: f64) {
    let is_near = found.iter().zip(expected).all(|(&found, expected)| (f64::from(found) - expected).abs() <= tolerance);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn a_disc_of_any_size_gives_the_light_of_its_area_wherever_it_lies() {
    let disc = |softness| format!("discs(p, opacity: 0, emission: (1, 1, 1), softness: {softness})");
    for picture in row_of(&[&disc(0), &disc(1)]) {
        for (number, total) in totals(&picture, 0, 12).into_iter().enumerate() {
            assert_within(total, PI * radius_of(number).powi(2), 0.01, number);
        }
        assert!(picture.values.chunks(4).all(|pixel| pixel[0] < 1.001 && pixel[3] == 0.0));
    }
}

#[test]
fn a_dash_has_the_area_of_a_capsule_or_spreads_that_of_a_disc() {
    let tail = "place + 8 * (cos(n), sin(n))";
    let dash =
        |blur| format!("dashes(p, opacity: 0, emission: (1, 1, 1), softness: 0, fade: 0, blur: {blur}, tail: {tail})");
    for (picture, length) in row_of(&[&dash(0), &dash(1)]).iter().zip([8.0, 0.0]) {
        for (number, total) in totals(picture, 0, 12).into_iter().enumerate() {
            let radius = radius_of(number);
            assert_within(total, radius * (2.0 * length + PI * radius), 0.03, number);
        }
    }
}

#[test]
fn two_layers_and_a_light_are_laid_over_one_another_by_depth() {
    // Red is nearer in the even squares. The light is in front in the first four, between in the next, and then behind.
    let nodes = r#""n": points(count: 12), "x": Formula("(n + 0.5) / 12"), "side": Formula("1 - 2 * (n % 2)"),
        "red": Record(position: Formula("(x, 1 / 24, side)"), colour: (0.6, 0, 0, 0.6), radius: 0.03),
        "green": Record(position: Formula("(x, 1 / 24, -side)"), colour: (0, 0.9, 0, 0.9), radius: 0.03),
        "blue": Record(position: Formula("(x, 1 / 24, 9 - 9 * floor(n / 4))"), radius: 0.03),
        "picture": draw_points(size: (192, 16),
            points: [From("red"), From("green"), discs(points: From("blue"), opacity: 0, emission: (0, 0, 1))])"#;
    let picture = Run::new(&effect_of(nodes, &["picture"])).first(0);
    for square in 0..12 {
        let [red, green] = if square % 2 == 0 { [0.6, 0.9 * 0.4] } else { [0.6 * 0.1, 0.9] };
        let found = pixel(&picture, 16 * square + 8, 8);
        assert_pixel(&[found[0], found[1], found[3]], &[red, green, 1.0 - 0.4 * 0.1], 2e-3);
        let (least, most) = [(0.999, 1.001), (0.1, 1.001), (0.039, 0.043)][square / 4];
        assert!((least..most).contains(&found[2]), "the light in square {square} is {}", found[2]);
    }
}

#[test]
fn in_2d_the_later_point_is_in_front() {
    let nodes = r#""n": points(count: 3, axes: 2),
        "p": Record(position: Formula("(0.5 + 0 * n, 0.5)"), radius: 0.3, colour: Formula("(n == 0, n == 1, n == 2, 1)"))"#;
    let picture = Run::new(&effect_of(nodes, &["draw_points(p, (16, 16))"])).first(0);
    assert_pixel(pixel(&picture, 8, 8), &[0.0, 0.0, 1.0, 1.0], 0.01);
}

#[test]
fn ribbons_follow_their_own_strands_with_no_seams() {
    // Two three-quarter circles, whose points take turns in the list.
    let nodes = r#""n": points(count: 50, axes: 2), "strand": Formula("n % 2"), "angle": Formula("floor(n / 2) * pi / 16"),
        "p": Record(position: Formula("(0.25 + 0.5 * strand, 0.25) + 0.2 * (cos(angle), sin(angle))"),
            radius: Formula("if(strand, 0.001, 0.025)"))"#;
    let look = "ribbons(p, strand, opacity: 0, emission: (1, 1, 1), softness: 0)";
    let picture = Run::new(&effect_of(nodes, &[&format!("draw_points({look}, (128, 64))")])).first(0);
    let length = 24.0 * 2.0 * 0.2 * (PI / 32.0).sin() * 128.0;
    for (total, radius) in totals(&picture, 0, 2).into_iter().zip([0.025, 0.001]) {
        assert_within(total, length * 2.0 * radius * 128.0, 0.015, radius);
    }
    for step in 1..90 {
        let (y, x) = (f64::from(step) * PI / 60.0).sin_cos();
        assert_pixel(pixel(&picture, (32.0 + 25.6 * x) as usize, (32.0 + 25.6 * y) as usize), &[1.0], 1e-3);
    }
}

#[test]
fn a_sprite_plays_its_frames_from_the_top_left_and_keeps_their_light_as_it_shrinks() {
    // Frame k has a fine checker of mean k + 1 in red, and green in its right half.
    let nodes = format!(
        r#"{ROW}, "sheet": grid(size: (64, 64), field: Formula("(2 * ((floor(64 * position.x) + floor(64 * position.y)) % 2)
            * (1 + floor(2 * position.x) + 2 * (position.y < 0.5)), fract(2 * position.x) > 0.5, 0, 0)")),
        "p": Record(position: From("place"), radius: Formula("0.02 * 1.68^n"), age: Formula("n / 11"), spin: Expr("pi / 2"))"#
    );
    let look = "draw_points(sprites(p, sheet, 2, 2, opacity: 0, emission: (1, 1, 1)), (384, 32), camera)";
    let picture = Run::new(&effect_of(&nodes, &[look])).first(0);
    for (number, total) in totals(&picture, 0, 12).into_iter().enumerate() {
        assert_within(total, 4.0 * radius_of(number).powi(2) * (1.0 + 3.0 * number as f64 / 11.0), 0.03, number);
    }
    // The last has made a quarter turn, so its right half is on top.
    assert_pixel(pixel(&picture, 368, 19), &[4.0, 1.0], 0.1);
    assert_pixel(pixel(&picture, 368, 13), &[4.0, 0.0], 0.1);
}

#[test]
fn tumbling_cubes_cover_a_quarter_of_their_surface_on_average() {
    let folder = Folder::new();
    let corners: String =
        (0..8).map(|bits| format!("v {} {} {}\n", 5 + (bits & 1), bits >> 1 & 1, bits >> 2)).collect();
    folder.write("cube.obj", &(corners + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"));
    let text = r#"(format: 2, nodes: {
        "n": points(count: 256, axes: 2), "column": Formula("floor(n / 16)"),
        "p": Record(position: Formula("(column + 0.5, n % 16 + 0.5) / 16"), radius: Formula("if(column < 8, 0.3, 4) / 256")),
    }, outputs: {"out": (value: draw_points(points: debris(points: From("p"), mesh: "cube.obj"), size: (256, 256)))})"#;
    for (total, radius) in totals(&folder.run(text).first(0), 3, 2).into_iter().zip([0.3, 4.0]) {
        // Cauchy's formula.
        assert_within(total / 128.0, 6.0 * 4.0 * radius * radius / 4.0, 0.04, radius);
    }
}

/// Three points in a row, before a slab of smoke, in its middle and behind it.
fn staged(look: &str, inputs: &str, outputs: &[&str]) -> Vec<Array> {
    let nodes = format!(
        r#""n": points(count: 3), "smoke": grid(field: 1, size: (8, 8, 8)),
        "p": Record(position: Formula("((n + 0.5) / 3, 0.5, 1.25 - 0.75 * n)"), velocity: (0.3, -0.2, 1), radius: 0.1),
        "it": stage(density: From("smoke"), points: Formula("{look}"), size: (48, 48), thickness: 1, whiteness: 0,
            transparent: true, projection: "orthographic", elevation: 0, zoom: 1, {inputs})"#
    );
    Run::new(&effect_of(&nodes, outputs)).frame(0)
}

#[test]
fn points_hide_the_fire_behind_them_and_are_hidden_by_the_smoke_in_front() {
    let found = staged(
        "discs(p, colour: (0, 0, 0, 1), emission: (0, 1, 0))",
        "emission: (1, 0, 0)",
        &["it.linear", "it.emission"],
    );
    for (number, depth) in [0.0_f64, 0.5, 1.0].into_iter().enumerate() {
        let through = (-depth).exp();
        assert_pixel(pixel(&found[0], 16 * number + 8, 24), &[1.0 - through, through, 0.0, 1.0], 0.01);
        assert_pixel(pixel(&found[1], 16 * number + 8, 24), &[1.0 - through, through, 0.0, 0.0], 0.01);
    }
}

#[test]
fn a_solid_hides_the_points_behind_it_and_they_show_in_the_passes() {
    let wall = r#"solid: Formula("grid(position.z < 0.25, (8, 8, 8))"), cutoff: 1"#;
    let found = staged("discs(p, opacity: 0, emission: (0, 90, 0))", wall, &["it.emission", "it.motion", "it.depth"]);
    for (total, share) in totals(&found[0], 1, 3).into_iter().zip([1.0, 1.0, 0.0]) {
        assert_within(total, share * 90.0 * PI * 4.8 * 4.8, 0.01, share);
    }
    assert_pixel(pixel(&found[1], 24, 24), &[0.3, -0.2, 1.0], 0.005);
    assert_pixel(pixel(&found[1], 40, 24), &[0.0, 0.0, 1.0], 0.005);
    assert_pixel(pixel(&found[2], 24, 24), &[0.5], 0.005);
}

#[test]
fn points_take_a_light_in_the_shadow_of_the_smoke() {
    let sun = "lights: light(direction: (0, -1, 0), strength: 8), shadows: 1";
    let found = staged("discs(p, colour: (0.5, 0.5, 0.5))", sun, &["it.linear"]).remove(0);
    // They scatter evenly. Only the middle one is under any smoke, and the last is seen through it all.
    for (number, depth) in [0.0_f64, 1.0, 1.0].into_iter().enumerate() {
        assert_within(
            pixel(&found, 16 * number + 8, 24)[0].into(),
            0.5 * 8.0 / (4.0 * PI) * (-depth).exp(),
            0.03,
            number,
        );
    }
}

#[test]
fn on_a_flat_stage_they_lie_within_the_smoke_and_behind_the_solids() {
    let nodes = r#""n": points(count: 2, axes: 2), "p": Record(position: Formula("(11 + 2 * n, 1)"), velocity: (2, 1), radius: 0.5),
        "smoke": grid(field: 1, size: (8, 4), width: 4, origin: (10, 0)),
        "it": stage_2d(density: From("smoke"), solid: Formula("position.x > 12"), thickness: 1, immersion: 0.25, whiteness: 0,
            points: discs(points: From("p"), opacity: 0, emission: (0, 90, 0)), solid_colour: (0, 0, 0), transparent: true, size: (32, 16))"#;
    let found = Run::new(&effect_of(nodes, &["it.linear", "it.emission", "it.motion"])).frame(0);
    for picture in &found[..2] {
        let light = totals(picture, 1, 2);
        assert_within(light[0], 90.0 * PI * 16.0 * (1.0 - 0.25 * (1.0 - (-1.0_f64).exp())), 0.01, "the first");
        assert_eq!(light[1], 0.0);
    }
    assert_pixel(pixel(&found[2], 8, 8), &[0.5, 0.25, 1.0], 0.005);
}

#[test]
fn streaks_are_the_sum_of_their_lines() {
    let nodes = r#""n": points(count: 100, axes: 2), "head": Formula("(fract(0.37 * n), fract(0.61 * n))"),
        "tail": Formula("head + 0.3 * (cos(n), sin(n))")"#;
    let found =
        Run::new(&effect_of(nodes, &["grid(streaks(head, tail, radius: 0.02), (48, 48))", "head", "tail"])).frame(0);
    for (x, y) in (0..48 * 48).map(|at| (at % 48, at / 48)) {
        let line = |(head, tail): (&[f32], &[f32])| {
            let (offset, span) = (
                [(x as f32 + 0.5) / 48.0 - head[0], (y as f32 + 0.5) / 48.0 - head[1]],
                [0, 1].map(|axis| tail[axis] - head[axis]),
            );
            let along = ((offset[0] * span[0] + offset[1] * span[1]) / span[0].hypot(span[1]).powi(2)).clamp(0.0, 1.0);
            let gap = ((offset[0] - along * span[0]).hypot(offset[1] - along * span[1]) / 0.04).min(1.0);
            f64::from((1.0 - 0.8 * along) * (1.0 - gap * gap * (3.0 - 2.0 * gap)))
        };
        assert_pixel(
            pixel(&found[0], x, y),
            &[found[1].values.chunks(2).zip(found[2].values.chunks(2)).map(line).sum()],
            1e-3,
        );
    }
}

#[test]
fn in_perspective_they_shrink_with_distance_and_none_comes_from_behind_the_camera() {
    // The third is behind the camera, the fourth at its eye and the fifth nowhere.
    let nodes = r#""n": points(count: Expr("5 * frame")), "z": Formula("if(n < 2, -2 - 2 * n, 6 - 2 * n)"),
        "p": Record(position: Formula("((n - 0.5) * -z / 2, 0, z) * if(n == 4, exp(25 * n), 1)"), radius: 0.1),
        "camera": free_camera(position: (0, 0, 0), aim: (0, 0, -1), lens: 36)"#;
    let look = "draw_points(discs(p, opacity: 0, emission: (1, 1, 1)), (64, 32), camera)";
    let mut run = Run::new(&effect_of(nodes, &[look]));
    assert!(run.first(0).values.iter().all(|&value| value == 0.0));
    for (total, distance) in totals(&run.first(1), 0, 2).into_iter().zip([2.0, 4.0]) {
        assert_within(total, PI * (6.4_f64 / distance).powi(2), 0.01, distance);
    }
}
