//! Whole recordings of pictures that are given by formulas, so that their motion and their checks are known.

use std::f32::consts::{SQRT_2, TAU};
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use eddyline_flipbook::*;

const SIDE: usize = 48;
const WORLD: Window = Window { corner: Vec2::ZERO, size: Vec2::ONE };
const ROW: Framing = Framing {
    columns: 4,
    rows: 1,
    size: None,
    crops: false,
    is_tight: false,
    padding: 0,
    pivot: None,
    supersampling: 1,
};

/// Something that depends on the place, from 0 to 1, and on the frame.
type Field<'a, T> = &'a dyn Fn(Vec2, f32) -> T;

fn blob(at: Vec2, middle: Vec2, radius: f32) -> f32 {
    (1.0 - at.distance_squared(middle) / (radius * radius)).max(0.0).powi(2)
}

/// Four cells, four frames apart.
fn stretch(is_loop: bool, overlap: Range<u64>) -> Stretch {
    Stretch { first: 0, count: 4, step: 4, is_loop, overlap }
}

/// The velocity is in shares of the picture a frame.
fn record(stretch: Stretch, framing: Framing, picture: Field<f32>, velocity: Option<Field<Vec2>>) -> Recording {
    let schedule = Schedule::new(stretch, framing.columns * framing.rows).unwrap();
    let scene = Scene {
        layers: vec![Layer { window: WORLD, is_colour: true, empty: Some(Vec4::ZERO) }],
        width: SIDE,
        velocity: velocity.map(|_| Velocity { window: WORLD, has_coverage: false, dt: 1.0 }),
        fps: 8.0,
    };
    let mut recorder = Recorder::new(scene, schedule.clone(), framing).unwrap();
    for frame in schedule.frames(velocity.is_some()) {
        let image = |texel: Field<Vec4>| {
            Image::from_fn(SIDE, SIDE, |x, y| texel((Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32, frame as f32))
        };
        let velocity = velocity.map(|velocity| image(&|at, frame| velocity(at, frame).extend(0.0).extend(0.0)));
        recorder.push(frame, &[image(&|at, frame| Vec4::splat(picture(at, frame)))], velocity.as_ref()).unwrap();
    }
    recorder.finish().unwrap()
}

/// A texture of floats.
fn texture(role: Role) -> Texture {
    Texture {
        output: String::new(),
        file: String::new(),
        channels: "rgba".into(),
        layer: None,
        role,
        bits: 32,
        is_float: true,
        srgb: false,
        alpha: Alpha::Data,
        green: None,
        flow_scale: None,
    }
}

/// The picture and its vectors, with the checks filled in.
fn play(recording: &Recording) -> Flipbook {
    let vectors = recording.vectors(&AtomicBool::new(false)).unwrap();
    let manifest = recording.manifest(vec![texture(Role::Colour), texture(Role::Motion)], Some(&vectors), Green::Up);
    let mut sheets = vec![Sheet::blank(manifest.size, 4, &manifest.textures[0]); 2];
    recording.strips(0, &mut |corner, strip| sheets[0].paste(corner, &strip)).unwrap();
    recording.fill_motion(&vectors, Green::Up, &mut sheets[1]).unwrap();
    let mut flipbook = Flipbook::new(manifest, sheets).unwrap();
    let replay = recording.replay_error(&flipbook, &Image::clone).unwrap();
    flipbook.manifest.checks = recording.checks(replay, Vec::new(), Some(&vectors)).unwrap();
    flipbook
}

/// A cell's vector at a place in the world, in world units.
fn vector(flipbook: &Flipbook, cell: usize, at: Vec2) -> Vec2 {
    let Manifest { world_origin, world_size, motion_scale, .. } = flipbook.manifest;
    let (codes, uv) =
        (flipbook.replay_at(1, cell as f64, Blend::Nearest), (at - Vec2::from(world_origin)) / Vec2::from(world_size));
    let code = codes[((uv.x * codes.width as f32) as usize, (uv.y * codes.height as f32) as usize)];
    (Vec2::new(code.x, code.y) * 2.0 - 1.0) * motion_scale.unwrap() * Vec2::from(world_size)
}

fn errors(flipbook: &Flipbook) -> (f32, f32) {
    let replay = flipbook.manifest.checks.replay.unwrap();
    (replay.without_motion, replay.with_motion.unwrap())
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, and not {expected}");
}

#[test]
fn pictures_alone_give_the_step_of_something_that_moves_and_beat_blending() {
    let (start, velocity) = (Vec2::new(0.3, 0.6), Vec2::new(0.02, -0.01));
    let moving = |at, frame| blob(at, start + velocity * frame, 0.15);
    for framing in
        [ROW, Framing { crops: true, padding: 2, ..ROW }, Framing { columns: 5, size: Some([256, 64]), ..ROW }]
    {
        let flipbook = play(&record(stretch(false, 0..0), framing, &moving, None));
        (0..4).for_each(|cell| {
            assert_near(vector(&flipbook, cell, start + velocity * 4.0 * cell as f32), 4.0 * velocity, 0.003);
        });
        let (plain, moved) = errors(&flipbook);
        assert!(moved < plain / 4.0, "{moved} against {plain}");
    }
}

#[test]
fn an_exact_velocity_gives_the_chords_of_a_circle_and_a_loops_last_leads_to_its_first() {
    let place = |frame: f32| 0.5 + 0.2 * Vec2::from_angle(TAU * frame / 16.0);
    let velocity = |_, frame| (place(frame) - 0.5).perp() * TAU / 16.0;
    let flipbook = play(&record(stretch(true, 0..0), ROW, &|at, frame| blob(at, place(frame), 0.15), Some(&velocity)));
    for (cell, frame) in [0.0, 4.0, 8.0, 12.0].into_iter().enumerate() {
        let chord = place(frame + 4.0) - place(frame);
        // The second place is far outside the silhouette.
        [place(frame), Vec2::splat(0.02)]
            .into_iter()
            .for_each(|at| assert_near(vector(&flipbook, cell, at), chord, 0.003));
    }
    assert!((flipbook.manifest.motion_scale.unwrap() - 0.2 * SQRT_2).abs() < 0.005);
}

#[test]
fn a_flame_that_stands_in_rising_gas_is_not_carried_away() {
    let middle = Vec2::splat(0.5);
    let flipbook =
        play(&record(stretch(false, 0..0), ROW, &|at, _| blob(at, middle, 0.3), Some(&|_, _| Vec2::Y * 0.02)));
    assert_near(vector(&flipbook, 1, middle), Vec2::ZERO, 0.002);
}

#[test]
fn what_fades_or_thins_where_it_stands_has_no_vectors() {
    let puff = |at, frame: f32| blob(at, Vec2::splat(0.5), 0.3) * (1.0 - 0.3 * frame);
    let smoke = |at, frame| 1.0 - (-6.0 * puff(at, frame)).exp();
    let is_still = |_, _| Vec2::ZERO;
    // With no frames between the cells, nothing but the fit decides.
    let stretch = Stretch { step: 1, ..stretch(false, 0..0) };
    for (picture, velocity) in [(&puff as Field<f32>, None), (&smoke, None), (&smoke, Some(&is_still as Field<Vec2>))] {
        let longest = play(&record(stretch.clone(), ROW, picture, velocity)).manifest.motion_scale.unwrap();
        assert!(longest * (SIDE as f32) < 0.5, "{longest}");
    }
}

#[test]
fn what_fades_as_it_moves_or_truly_grows_is_followed() {
    let (start, velocity) = (Vec2::new(0.3, 0.5), Vec2::new(0.03, 0.0));
    let fading = |at, frame| blob(at, start + velocity * frame, 0.2) * (1.0 - 0.06 * frame);
    let flipbook = play(&record(stretch(false, 0..0), ROW, &fading, None));
    assert_near(vector(&flipbook, 1, start + velocity * 4.0), 4.0 * velocity, 0.01);

    let growing = |at: Vec2, frame: f32| ((0.15 + 0.02 * frame - at.distance(Vec2::splat(0.5))) * 20.0).clamp(0.0, 1.0);
    let flipbook = play(&record(stretch(false, 0..0), ROW, &growing, None));
    assert_near(vector(&flipbook, 1, Vec2::new(0.7, 0.5)), Vec2::new(0.08, 0.0), 0.015);
}

#[test]
fn vectors_never_replay_worse_than_none() {
    // Two things that take turns where they stand, and stripes that move too little to be worth filtering.
    let [left, right] = [0.42, 0.58].map(|x| Vec2::new(x, 0.5));
    let turns = |at, frame: f32| blob(at, left, 0.2) * (1.0 - frame / 12.0) + blob(at, right, 0.2) * frame / 12.0;
    let stripes = |at: Vec2, frame: f32| 0.5 + 0.5 * (70.0 * (at.x - 0.002 * frame)).sin();
    for picture in [&turns as Field<f32>, &stripes] {
        let (plain, moved) = errors(&play(&record(stretch(false, 0..0), ROW, picture, None)));
        assert!(moved <= plain, "{moved} against {plain}");
    }
}

#[test]
fn what_leaves_the_picture_keeps_its_speed_and_is_reported() {
    let (start, velocity) = (Vec2::new(0.5, 0.9), Vec2::new(0.0, 0.1));
    let leaving = |at, frame| blob(at, start + velocity * frame, 0.08);
    let flipbook = play(&record(stretch(false, 0..0), ROW, &|at, frame| leaving(at, frame), Some(&|_, _| velocity)));
    assert_near(vector(&flipbook, 0, start), 4.0 * velocity, 1e-4);
    assert_eq!(flipbook.manifest.checks.touches, [Side::Top]);
}

#[test]
fn a_fade_is_replayed_exactly_and_its_seam_and_overlap_are_as_arithmetic_says() {
    // The cells have the strengths 1, 0.8, 0.6 and 0.4, whose mean is 0.7.
    let fading = |at, frame: f32| blob(at, Vec2::splat(0.5), 0.3) * (1.0 - 0.05 * frame);
    let checks = play(&record(stretch(false, 0..8), ROW, &fading, None)).manifest.checks;
    let (replay, seam, overlap) = (checks.replay.unwrap(), checks.seam.unwrap(), checks.overlap.unwrap());
    assert!(replay.frames == 9 && replay.without_motion < 1e-5);
    assert_near(Vec2::new(seam.step, seam.mean_step), Vec2::new(0.6, 0.2) / 0.7, 1e-4);
    assert_near(Vec2::new(overlap.brightness, overlap.contrast), Vec2::splat(0.9 / 0.5), 1e-4);

    let looped = play(&record(stretch(true, 0..8), ROW, &fading, None)).manifest.checks;
    for name in ["seam", "overlap"] {
        let finding = looped.findings.iter().find(|finding| finding.name == name).unwrap();
        assert!(!finding.is_ok && finding.advice.is_some(), "{finding:?}");
    }
}

#[test]
fn colour_bleeds_through_its_own_cell_and_into_empty_ones() {
    let (red, blue) = ([1.0, 0.0, 0.0, 0.5], [0.0, 0.0, 1.0, 0.1]);
    let mut sheet = Sheet::blank([24, 8], 4, &texture(Role::Colour));
    sheet.paste([0, 0], &Image::from_channels(1, 1, 4, &red));
    sheet.paste([8, 3], &Image::from_channels(1, 1, 4, &blue));
    Layout { columns: 3, rows: 1, width: 24, height: 8 }.bleed(&mut sheet);
    let sheet = Image::from_channels(24, 8, 4, &sheet.rows(0..8));
    assert_eq!([sheet[(0, 0)], sheet[(8, 3)]], [red, blue].map(Vec4::from));
    assert_eq!([sheet[(7, 3)], sheet[(9, 7)], sheet[(20, 2)]], [Vec4::X, Vec4::Z, Vec4::Z]);
}

#[test]
fn a_crop_touches_its_cells_edge_only_without_padding() {
    let square = |at: Vec2, _| f32::from((at - 0.5).abs().max_element() < 0.25);
    let touches = |padding| {
        play(&record(stretch(false, 0..0), Framing { crops: true, padding, ..ROW }, &square, None))
            .manifest
            .checks
            .touches
    };
    assert_eq!(touches(2), []);
    let tight = Framing { crops: true, size: Some([32, 8]), ..ROW };
    assert_eq!(play(&record(stretch(false, 0..0), tight, &square, None)).manifest.checks.touches.len(), 4);
}

#[test]
fn tight_cells_fill_the_sheet_and_replay_where_loose_ones_do() {
    let radius = |frame: f32| 0.12 + 0.025 * frame;
    let swelling = |at, frame| blob(at, Vec2::new(0.5, 0.2 + 0.025 * frame), radius(frame));
    let loose = Framing { size: Some([384, 96]), crops: true, padding: 2, ..ROW };
    let [loose, tight] = [loose, Framing { is_tight: true, ..loose }]
        .map(|framing| play(&record(stretch(false, 0..0), framing, &swelling, None)));

    // A disc covers π/4 of its box. That has a texel to spare on each side, and the padding is round it.
    let share = |frame| TAU / 8.0 * (radius(frame) / (radius(frame) + 1.0 / SIDE as f32) * 92.0 / 96.0).powi(2);
    let expected = [0.0, 4.0, 8.0, 12.0].map(share).iter().sum::<f32>() / 4.0;
    assert!((tight.manifest.checks.coverage - expected).abs() < 0.06, "{:?} for {expected}", tight.manifest.checks);
    assert!(loose.manifest.checks.coverage < 0.35 && !loose.manifest.is_tight());

    for position in [0.0, 0.5, 1.25, 3.0] {
        let [loose, tight] = [&loose, &tight].map(|flipbook| flipbook.replay_at(0, position, Blend::Motion).texels);
        let worst = loose.iter().zip(&tight).map(|(loose, tight)| (loose.w - tight.w).abs()).fold(0.0, f32::max);
        assert!(worst < 0.02, "{worst} at {position}");
    }
    assert!(errors(&tight).1 < errors(&loose).1 + 0.01);
}

#[test]
fn a_tight_cell_keeps_all_of_a_backdrop() {
    let picture = |at, _| 1.0 + blob(at, Vec2::splat(0.5), 0.1);
    let manifest = play(&record(stretch(false, 0..0), Framing { is_tight: true, ..ROW }, &picture, None)).manifest;
    assert!(
        manifest.windows.as_flattened().iter().zip([0.0, 0.0, 1.0, 1.0].repeat(4)).all(|(a, b)| (a - b).abs() < 1e-5)
    );
    assert!(manifest.cutout.len() == 4 && manifest.checks.coverage == 1.0);
}

#[test]
fn nothing_at_all_in_one_tiny_cell_gives_finite_figures() {
    for (count, is_loop) in [(1, false), (1, true), (4, true)] {
        let framing = Framing { size: Some([4, 1]), crops: true, ..ROW };
        let stretch = Stretch { count, ..stretch(is_loop, 0..2) };
        let manifest = play(&record(stretch, framing, &|_, _| 0.0, Some(&|_, _| Vec2::splat(1e38)))).manifest;
        let text = format!("{manifest:?}");
        assert!(manifest.motion_scale == Some(0.0) && !text.contains("NaN") && !text.contains("inf"), "{text}");
    }
}

#[test]
fn time_finds_its_cell_and_a_loop_wraps_where_a_one_shot_holds() {
    let manifest =
        |is_loop| record(stretch(is_loop, 0..0), ROW, &|_, _| 0.0, None).manifest(Vec::new(), None, Green::Up);
    let times = [-0.25, 0.625, 1.75, 2.5];
    assert_eq!(times.map(|time| manifest(true).position(time)), [3.5, 1.25, 3.5, 1.0]);
    assert_eq!(times.map(|time| manifest(false).position(time)), [0.0, 1.25, 3.0, 3.0]);
}

#[test]
fn a_long_stretch_needs_no_more_frames_than_a_short_one() {
    let needed = |count| {
        let schedule = Schedule::fitted(Stretch { count, step: 1, ..stretch(true, 0..0) }, 4, |share| share).unwrap();
        [false, true].map(|traces| schedule.frames(traces).count())
    };
    assert_eq!(needed(100), needed(1 << 40));
}
