//! The `volume` node: VDB files in their place in the world, and sequences whose bounds change.

use eddyline_compile::Target;
use eddyline_io::{Lattice, Volume, Voxel, write_vdb};

use crate::harness::{Folder, OrShow, graph, largest_difference, plan};

const KINDS: &[u8] = include_bytes!("../crates/io/tests/files/vdb/kinds.vdb");

/// A row of two equal voxels along x.
fn row(name: &str, start: f64, voxel_size: f64, value: &[f32]) -> Volume {
    let voxel = if value.len() == 1 { Voxel::Scalar } else { Voxel::Vector };
    let lattice = Lattice { size: [2, 1, 1], corner: [start, 0.0, 0.0], voxel_size };
    Volume { name: name.into(), voxel, lattice, values: value.repeat(2) }
}

fn sequence(frames: &[&[Volume]]) -> Folder {
    let folder = Folder::new();
    for (number, volumes) in frames.iter().enumerate() {
        write_vdb(
            &folder.path().join(format!("smoke.{}.vdb", 1001 + number)),
            &volumes.iter().cloned().map(Into::into).collect::<Vec<_>>(),
            false,
        )
        .or_show();
    }
    folder
}

fn load(inputs: &str) -> String {
    graph(&format!(r#""load": volume(file: "smoke.####.vdb", {inputs})"#), &["load"])
}

#[test]
fn frames_with_bounds_of_their_own_share_one_box() {
    let folder = sequence(&[
        &[row("density", 0.0, 0.5, &[0.0])],
        &[row("density", -1.0, 0.5, &[1.0])],
        &[row("flame", 9.0, 0.5, &[7.0])],
        &[row("density", 0.5, 0.5, &[3.0])],
    ]);
    let effect = folder.effect(&load(""));
    assert_eq!(effect.frames().map(|frames| frames.last()), Some(3));
    let space = plan(&effect, &Target::default()).outputs[0].space.expect("it is a grid");
    assert_eq!((space.origin, space.extent), ([-1.0, 0.0, 0.0], [2.5, 0.5, 0.5]));

    let mut run = folder.run(&load(r#"ends: "loop""#));
    let (first, last) = ([1.0, 1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 3.0, 3.0]);
    assert_eq!([0, 3, 1, 2, 5].map(|frame| run.first(frame).values), [[0.0; 5], last, first, [0.0; 5], first]);
    assert!(matches!(&run.0.take_warnings()[..], [only] if only.contains("smoke.1003.vdb has no grid `density`")));
}

#[test]
fn a_frame_of_coarser_voxels_keeps_its_amount() {
    let folder = sequence(&[&[row("density", 0.0, 0.5, &[1.0])], &[row("density", 0.25, 1.0, &[3.0])]]);
    let nodes = r#""total": integral(field: volume(file: "smoke.####.vdb"))"#;
    let mut run = folder.run(&graph(nodes, &["total"]));
    assert_eq!([0, 1].map(|frame| run.numbers(frame)[0]), [0.25, 6.0]);
}

#[test]
fn vectors_turn_and_scale_with_their_volume_and_colours_do_not() {
    let folder = sequence(&[&[row("density", 1.0, 0.5, &[1.0, 2.0, 3.0])]]);
    let placed = |element| load(&format!(r#"element: "{element}", up: "z", scale: 2, offset: (10, 20, 30)"#));
    let space = plan(&folder.effect(&placed("vector")), &Target::default()).outputs[0].space.expect("it is a grid");
    assert_eq!((space.origin, space.extent), ([12.0, 20.0, 29.0], [2.0, 1.0, 1.0]));
    assert_eq!(folder.run(&placed("vector")).first(0).values, [2.0, 6.0, -4.0].repeat(2));
    assert_eq!(folder.run(&placed("colour")).first(0).values, [1.0, 2.0, 3.0, 1.0].repeat(2));
}

#[test]
fn a_level_set_is_outside_beyond_its_box() {
    let folder = Folder::new();
    std::fs::write(folder.path().join("kinds.vdb"), KINDS).or_show();
    let nodes = r#""line": grid(
        field: volume(file: "kinds.vdb", grid: "ball"), size: (5, 1, 1), width: 5, origin: (-0.5, 1.5, 1.5),
    )"#;
    let found = folder.run(&graph(nodes, &["line"])).first(0).values;
    assert!(largest_difference(&found, &[0.3, 0.0, -0.3, 0.0, 0.3]) < 2e-3, "{found:?}");
}

#[test]
fn a_grid_that_is_missing_unfit_or_too_long_is_refused_by_name() {
    let folder = sequence(&[
        &[row("soot", 0.0, 1.0, &[1.0]), row("vel", 0.0, 1.0, &[1.0; 3])],
        &[row("soot", 3000.0, 1.0, &[1.0]), row("flame", 0.0, 1.0, &[1.0])],
    ]);
    for (inputs, words) in [
        ("", "smoke.####.vdb has no grid `density`; choose from `flame`, `soot`, `vel`"),
        (r#"grid: "vel""#, r#"element: "vector""#),
        (r#"grid: "soot""#, "smoke.####.vdb is 3002 voxels long, over the limit of 2048"),
    ] {
        let error = folder.effect(&load(inputs)).check(&Target::default()).expect_err("it is refused").to_string();
        assert!(error.contains(words), "{error}");
    }
}
