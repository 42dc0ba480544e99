//! Volumes, as OpenVDB itself reads them back.

use std::process::Command;

use serde_json::Value;

use crate::shell::{Shell, assert_mentions};

/// Fields whose values tell where they are. The grids end partway through a leaf, and span two of the nodes above.
const FIELDS: &str = r#"(
    format: 1,
    nodes: {
        "place": grid(field: position(), size: (130, 9, 11), width: 32.5, origin: (-4, 1, 2)),
        "ramp": dot(a: From("place"), b: (1, 40, 200)),
        "block": box(centre: Expr("(27.5 - frame, 2, 3)"), extent: (2, 1, 0.5), softness: 0.01),
    },
    outputs: {
        "density": (value: multiply(a: From("ramp"), b: From("block"))),
        "place": (value: From("place")),
        "faces": (value: grid(field: position(), size: (3, 4, 5), width: 6, origin: (1, 2, 3), location: "faces")),
        "fine": (value: grid(field: position(), size: (4, 4, 4), width: 2, origin: (3, 4, 5))),
        "huge": (value: grid(field: 70000, size: (1, 1, 1), origin: (1e6, 1e6, 0))),
        "tint": (value: grid(field: (0.25, 0.5, 0.75, 1), size: (1, 1, 1))),
        "nothing": (value: grid(field: 0, size: (4, 4, 4))),
        "flat": (value: grid(field: 1, size: (4, 4))),
    },
)"#;

/// Prints each grid's name with its active voxels, as pairs of a place in the world and a value.
const READ: &str = "\
import json, sys, pyopenvdb
print(json.dumps({grid.name: [(grid.transform.indexToWorld(voxel.min), voxel.value) for voxel in grid.citerOnValues()]
                  for grid in pyopenvdb.readAll(sys.argv[1])[0]}))";

type Voxels = Vec<([f64; 3], Value)>;

fn fields() -> Shell {
    let shell = Shell::new();
    shell.write("fields.ron", FIELDS);
    shell
}

fn read<const N: usize>(shell: &Shell, file: &str, names: [&str; N]) -> [Voxels; N] {
    let output = Command::new("/usr/bin/python3").args(["-c", READ]).arg(shell.path(file)).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "this needs python3-openvdb, which `cargo xtask test` installs\n{complaint}");
    let mut grids: serde_json::Map<_, _> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(grids.len(), N);
    names.map(|name| serde_json::from_value(grids[name].take()).unwrap())
}

#[track_caller]
fn assert_holds(voxels: &Voxels, count: usize, tolerance: f64, expected: impl Fn([f64; 3]) -> Vec<f64>) {
    assert_eq!(voxels.len(), count);
    for (place, value) in voxels {
        let found = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let expected = expected(*place);
        let is_near = |(a, b): (&Value, &f64)| (a.as_f64().unwrap() - b).abs() <= tolerance * b.abs().max(1.0);
        assert!(found.len() == expected.len() && found.iter().zip(&expected).all(is_near), "{value} at {place:?}");
    }
}

fn ramp([x, y, z]: [f64; 3]) -> Vec<f64> {
    vec![x + 40.0 * y + 200.0 * z]
}

/// The block is 8 by 4 by 2 voxels.
const IN_BLOCK: usize = 64;

#[test]
fn each_grid_has_its_values_at_their_true_places_and_no_empty_voxels() {
    let shell = fields();
    for (bits, tolerance) in [(32, 1e-6), (16, 1e-3)] {
        shell.run(&format!("render fields.ron --bits {bits} -o density,place,faces,tint,nothing=a.vdb"));
        let [density, place, faces, tint, nothing] =
            read(&shell, "a.vdb", ["density", "place", "faces", "tint", "nothing"]);
        assert_holds(&density, IN_BLOCK, tolerance, ramp);
        assert_holds(&place, 130 * 9 * 11, tolerance, Vec::from);
        assert_holds(&faces, 3 * 4 * 5, tolerance, Vec::from);
        assert_holds(&tint, 1, tolerance, |_| vec![0.25, 0.5, 0.75]);
        assert!(nothing.is_empty());
    }
}

#[test]
fn for_blender_places_and_vectors_turn_together_and_colours_do_not() {
    let shell = fields();
    shell.run("render fields.ron --target blender -o density,place,tint=a.vdb");
    let [density, place, tint] = read(&shell, "a.vdb", ["density", "place", "tint"]);
    assert_holds(&density, IN_BLOCK, 1e-6, |[x, y, z]| ramp([x, z, -y]));
    assert_holds(&place, 130 * 9 * 11, 1e-6, Vec::from);
    assert_holds(&tint, 1, 1e-6, |_| vec![0.25, 0.5, 0.75]);
}

#[test]
fn for_unreal_y_and_z_trade_places_and_all_grids_have_the_finest_voxels() {
    let shell = fields();
    shell.run("render fields.ron --target unreal -o faces,fine=a.vdb");
    let [faces, fine] = read(&shell, "a.vdb", ["faces", "fine"]);
    assert_holds(&fine, 4 * 4 * 4, 1e-6, Vec::from);
    // The box runs from (1, 3, 2) to (7, 13, 10), and its values are held beyond the outermost centres.
    assert_holds(&faces, 12 * 20 * 16, 1e-6, |[x, y, z]| {
        vec![x.clamp(2.0, 6.0), y.clamp(4.0, 12.0), z.clamp(3.0, 9.0)]
    });
    assert_mentions(&shell.exits(1, "render fields.ron --target unreal -o fine,huge=b.vdb").stderr, &["memory"]);
}

#[test]
fn what_half_floats_cannot_hold_is_warned_of() {
    assert_mentions(&fields().exits(0, "render fields.ron --bits 16 -o huge=a.vdb").stderr, &["`huge` is clipped"]);
}

#[test]
fn a_sequence_has_a_small_and_repeatable_file_for_each_frame() {
    let shell = fields();
    shell.run("render fields.ron --frames 0-20x20 -o smoke.##.vdb");
    let [late] = read(&shell, "smoke.20.vdb", ["density"]);
    assert_eq!(late.iter().map(|([x, ..], _)| x).sum::<f64>() / IN_BLOCK as f64, 27.5 - 20.0);

    shell.run("render fields.ron --frames 20 -o again.vdb");
    let [first, again] = ["smoke.20.vdb", "again.vdb"].map(|name| std::fs::read(shell.path(name)).unwrap());
    assert!(first == again);
    let dense_bytes = 130 * 9 * 11 * size_of::<f32>();
    assert!(first.len() < dense_bytes / 4, "{} bytes", first.len());
}

#[test]
fn what_a_volume_cannot_hold_is_refused() {
    let shell = fields();
    for (call, naming) in [
        ("-o density,flat=a.vdb", "`flat` is a 2D grid"),
        ("-o density,density=a.vdb", "`density` twice"),
        ("-o a.vdb --frames 0-1", "####"),
        ("-o a.vdb --bits 8", "8 bits"),
    ] {
        assert_mentions(&shell.exits(1, &format!("render fields.ron {call}")).stderr, &[naming]);
    }
    assert_eq!(shell.list("."), ["counter.ron", "fields.ron"]);
}

#[test]
fn a_sparse_grid_is_written_tile_by_tile_and_is_too_vast_for_an_array() {
    let shell = Shell::new();
    shell.write(
        "vast.ron",
        r#"(format: 2, nodes: {
            "box": Formula("blank(grid((0, 0), (1500, 1500, 1500), 1500, location: 'faces'), 'vector')"),
            "spots": Formula("max(sphere((4, 12, 20), 1, 0), sphere((1500, 1404, 4), 1, 0))"),
            "tiles": Formula("sparse(box, spots, sparse(blank(coarsen(length(box), 8)), search_cells(spots)))"),
        }, outputs: {"place": (value: Formula("resample(position, tiles)")), "ramp": (value: Formula("refine(dot(position, (1, 40, 200)), length(tiles))"))})"#,
    );
    // The second tile is cut in half by the box's side.
    const CELLS: usize = 8 * 8 * 8 * 3 / 2;
    shell.run("render vast.ron -o place,ramp=a.vdb");
    let [place, fine] = read(&shell, "a.vdb", ["place", "ramp"]);
    assert_holds(&place, CELLS, 1e-6, Vec::from);
    assert_holds(&fine, 8 * CELLS, 1e-6, ramp);

    shell.run("render vast.ron --target blender -o place=b.vdb");
    assert_holds(&read(&shell, "b.vdb", ["place"])[0], CELLS, 1e-6, Vec::from);
    shell.run("render vast.ron --target unreal -o place,ramp=c.vdb");
    assert_eq!(read(&shell, "c.vdb", ["place", "ramp"]).map(|grid| grid.len()), [8 * CELLS; 2]);
    assert_mentions(&shell.exits(1, "render vast.ron -o ramp=a.npy").stderr, &["over the limit"]);
}
