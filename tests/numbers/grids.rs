//! Making, resizing and reducing grids, and their precision.

use eddyline_compile::{Format, Target};

use crate::harness::{Folder, GPU, Run, assert_close, effect, filter_error, graph, graph_of, plan, run};
use crate::lattice::{Lattice, Point};

#[test]
fn a_grid_puts_its_centres_and_faces_where_its_box_says() {
    for size in [&[4, 3][..], &[4, 3, 2]] {
        let lattice = Lattice::new(size);
        let placed = |[x, y, z]: Point| [2.0 * x - 1.0, 2.0 * y + 3.0, 2.0 * z + 0.5];
        for (location, expected) in [("centres", lattice.vectors(placed)), ("faces", lattice.faces(placed))] {
            let size = lattice.ron();
            let grid = format!(
                r#"grid(field: position(), size: {size}, width: 2, origin: (-1, 3, 0.5), location: "{location}")"#
            );
            assert_close(&run(&graph_of(&grid)).first(0), &expected, 0.0, location);
        }
    }
}

#[test]
fn reductions_cover_every_cell_once_in_one_stage_or_several() {
    for size in [&[1, 1][..], &[5, 3], &[33, 70], &[1100, 2], &[9, 17, 3], &[70, 2, 2]] {
        let (lattice, folder) = (Lattice::new(size), Folder::new());
        // Small whole numbers, which sum exactly in any order. The extremes are in the last cell.
        let mut cells = lattice.scalars(|[x, y, z]| ((977.0 * x + 613.0 * y + 331.0 * z) % 19.0).floor() - 9.0);
        *cells.values.last_mut().unwrap() = -50.0;
        folder.write_array("cells.npy", &cells);
        let nodes = r#""cells": array(file: "cells.npy"),
            "sum": reduce(field: From("cells")),
            "least": reduce(field: From("cells"), operation: "minimum"),
            "most": reduce(field: multiply(a: From("cells"), b: -1), operation: "maximum")"#;
        let found = folder.run(&graph(nodes, &["sum", "least", "most"])).numbers(0);
        assert_eq!(found, [cells.values.iter().sum(), -50.0, 50.0], "for {size:?}");
    }
}

#[test]
fn a_reduced_vector_can_be_read_by_every_cell() {
    for size in [&[8, 4][..], &[8, 4, 4]] {
        let lattice = Lattice::new(size);
        let nodes = format!(
            r#""places": grid(field: position(), size: {}),
            "centred": multiply_add(a: reduce(field: From("places")), b: Expr("-1 / {}"), c: From("places"))"#,
            lattice.ron(),
            size.iter().product::<usize>()
        );
        let expected = lattice.vectors(|[x, y, z]| [x - 0.5, y - 0.25, z - 0.25]);
        assert_close(&run(&graph(&nodes, &["centred"])).first(0), &expected, 1e-6, "the offset from the mean");
    }
}

#[test]
fn coarsening_keeps_each_blocks_mean_or_extreme_and_the_last_may_be_short() {
    // The row is 0.5, 1.5, … 6.5.
    let row = r#"grid(field: component(field: position()), size: (7, 1), width: 7)"#;
    let cases: [(_, &[f32]); 5] = [
        ("factor: 2", &[1.0, 3.0, 5.0, 6.5]),
        ("factor: 3", &[1.5, 4.5, 6.5]),
        (r#"factor: 3, operation: "minimum""#, &[0.5, 3.5, 6.5]),
        (r#"factor: 3, operation: "maximum""#, &[2.5, 5.5, 6.5]),
        (r#"factor: 3, operation: "maximum", margin: 1"#, &[3.5, 6.5, 6.5]),
    ];
    for (inputs, expected) in cases {
        assert_eq!(run(&graph_of(&format!("coarsen(field: {row}, {inputs})"))).first(0).values, expected, "{inputs}");
    }
}

#[test]
fn another_resolution_reproduces_a_linear_field_between_the_outermost_centres() {
    let coarse = "grid(field: position(), size: (4, 2, 2))";
    let held = |[x, y, z]: Point| [x.clamp(0.125, 0.875), y.clamp(0.125, 0.375), z.clamp(0.125, 0.375)];
    let expected = Lattice::new(&[12, 6, 6]).vectors(held);
    for finer in [
        format!("refine(field: {coarse}, factor: 3)"),
        format!("resample(field: {coarse}, like: grid(size: (12, 6, 6)))"),
        format!("add(a: grid(size: (12, 6, 6)), b: {coarse})"),
        format!("stretch(field: {coarse}, size: (12, 6, 6), width: 5)"),
    ] {
        assert_close(&run(&graph_of(&finer)).first(0), &expected, filter_error(), &finer);
    }
}

#[test]
fn sample_takes_a_slice_through_a_volume() {
    let volume = "grid(field: dot(a: position(), b: (1, 10, 100)), size: (4, 4, 4))";
    let slice = |place: &str| {
        run(&graph_of(&format!("grid(field: sample(field: {volume}, position: {place}), size: (4, 4))"))).first(0)
    };
    let (pixels, tolerance) = (Lattice::new(&[4, 4]), 10.0 * filter_error());

    let upright = slice("add(a: position(), b: (0, 0, 0.375))");
    assert_close(&upright, &pixels.scalars(|[x, y, _]| x + 10.0 * y + 37.5), tolerance, "the slice at z = ⅜");

    // A position on a 2D grid is still worked out in 2D, where this sweep gives ¼. In 3D it would give ⅙.
    let height = "jacobi(field: grid(size: (4, 4)), rhs: -16)";
    let level = slice(&format!("vector(x: component(field: position()), y: {height})"));
    assert_close(&level, &pixels.scalars(|[x, ..]| x + 2.5 + 12.5), tolerance, "the row at y = ¼");
}

#[test]
fn half_precision_keeps_eleven_bits_in_half_the_memory() {
    let thirds = |precision| {
        effect(&graph_of(&format!(r#"grid(field: Expr("(1, 2, 4, 8) / 3"), size: (3, 3), precision: "{precision}")"#)))
    };
    let [half, full] = ["f16", "f32"].map(|precision| plan(&thirds(precision), &Target::default()));
    assert_eq!((half.resources[0].format, 2 * half.memory_bytes()), (Format::F16(4), full.memory_bytes()));
    // A third is 1365⅓ steps of 2⁻¹², so rounding down and rounding to the nearest agree.
    assert_eq!(Run::new(&thirds("f16")).first(0).values[..4], [1.0, 2.0, 4.0, 8.0].map(|n| n * 1365.0 / 4096.0));
}

#[test]
fn half_precision_state_works_with_and_without_narrow_textures() {
    let nodes = r#""zone": simulation(state: {"flow": (
        initial: grid(field: position(), size: (8, 8), precision: "f16"),
        next: add(a: grid(field: (0.25, 0.5), size: (8, 8)), b: From("zone")),
    )})"#;
    let expected = Lattice::new(&[8, 8]).vectors(|[x, y, _]| [x + 0.75, y + 1.5, 0.0]);
    for target in [GPU.target(), Target { stores_narrow_f16: false, ..GPU.target() }] {
        assert_close(&Run::on(&effect(&graph(nodes, &["zone"])), &target).first(3), &expected, 0.0, "the state");
    }
}
