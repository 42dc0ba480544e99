//! Nodes that supply a whole kernel: with workgroup memory, or adding into their output.

use crate::harness::{Folder, LIBRARY, graph, run};

#[test]
fn a_running_sum_of_the_odd_numbers_is_the_squares() {
    for (size, width) in [("(1, 2)", 1), ("(63, 3)", 63), ("(300, 2)", 300), ("(65, 2, 3)", 65)] {
        let nodes = format!(
            r#""odd": grid(field: multiply(a: component(field: position()), b: 2), size: {size}, width: {width}),
            "sum": running_sum(field: From("odd"))"#
        );
        let sums = run(&graph(&nodes, &["sum"])).first(0).values;
        let squares = (0..sums.len()).map(|index| ((index % width + 1) as f32).powi(2));
        assert_eq!(sums, squares.collect::<Vec<_>>(), "at {size}");
    }
}

#[test]
fn scattering_shares_a_value_between_cells_and_drops_what_leaves_the_box() {
    let nodes = r#""ones": grid(field: (1, -2), size: (4, 1), width: 4),
        "moved": scatter(field: From("ones"), position: add(a: position(), b: (1.25, 0)))"#;
    let expected = [0.0, 0.75, 1.0, 1.25].map(|share| [share, -2.0 * share]);
    assert_eq!(run(&graph(nodes, &["moved"])).first(0).values, expected.as_flattened());
}

#[test]
fn a_scattered_sum_is_exact_whatever_the_sizes_and_the_order() {
    for (size, scale) in [("(301, 203)", 1.0), ("(31, 29, 37)", 1e-20), ("(64, 64)", 1e20)] {
        let nodes = format!(
            r#""amount": grid(field: multiply(a: noise(wavelength: 0.05), b: {scale:e}), size: {size}),
            "heap": scatter(field: From("amount"), position: (0.5, 0.5), like: grid(size: (1, 1)))"#
        );
        let outputs = run(&graph(&nodes, &["amount", "heap"])).frame(0);
        // The terms nearly cancel, so a sum in f32 would be out by far more than this.
        let sum: f64 = outputs[0].values.iter().copied().map(f64::from).sum();
        let found = f64::from(outputs[1].values[0]);
        assert!((found / sum - 1.0).abs() < 2e-7, "{found} against {sum} at {size}");
    }
}

#[test]
fn a_scatter_starts_from_nothing_in_each_run_of_a_loop_that_ends_early() {
    let nodes = r#""shifts": repeat(count: 5, until: Expr("iteration >= frame"), state: {
        "row": (
            initial: grid(field: 1, size: (6, 1), width: 6),
            next: scatter(field: From("shifts"), position: add(a: position(), b: (1, 0))),
        ),
    })"#;
    let mut shifts = run(&graph(nodes, &["shifts"]));
    for frame in 0..5 {
        let expected = (0..6).map(|cell| f32::from(cell > frame));
        assert_eq!(shifts.first(frame).values, expected.collect::<Vec<_>>());
    }
}

const USE: &str = r#"(format: 1, imports: ["kinds"], outputs: {
    "out": (value: flip(field: grid(field: component(field: position()), size: (8, 1), width: 8))),
})"#;

fn flipping(kernel: &str, wgsl: &str) -> Folder {
    let folder = Folder::new();
    let manifest =
        r#"(format: 1, name: "flip", help: "", inputs: {"field": (type: Scalar)}, output: (element: Scalar)"#;
    folder.write("kinds/flip.ron", &format!("{manifest}, {kernel})"));
    folder.write("kinds/flip.wgsl", wgsl);
    folder
}

const FLIP: &str = "var<workgroup> row: array<f32, 4>;
    fn run(thread: Thread, in: Inputs) {
        row[thread.index] = in.field;
        workgroupBarrier();
        if thread.index > 0 { store(thread.cell.index, row[3 - thread.index]); }
        store(thread.cell.index + 8 * X, 9.0);
    }";

#[test]
fn a_users_kernel_has_workgroup_memory_and_what_it_leaves_out_is_zero() {
    let values = flipping("kernel: (threads: (4, 1, 1))", FLIP).run(USE).first(0).values;
    assert_eq!(values, [0.0, 2.5, 1.5, 0.5, 0.0, 6.5, 5.5, 4.5]);
}

#[test]
fn a_kernel_that_no_device_need_take_is_refused() {
    let cell = "var<workgroup> one: f32; fn value(cell: Cell, in: Inputs) -> f32 { return one; }";
    for (kernel, wgsl, words) in [
        ("kernel: (threads: (32, 16, 1))", FLIP, "between 1 and 256"),
        ("kernel: (threads: (4, 1, 1))", &FLIP.replace("f32, 4", "f32, 5000"), "20000 bytes of workgroup memory"),
        (r#"kernel: (threads: (4, 1, 1), over: "feild")"#, FLIP, "feild"),
        (r#"kernel: (threads: (4, 1, 1), adds: "field")"#, FLIP, "varies from place to place"),
        ("kernel: (threads: (4, 1, 1))", cell, "fn run(thread: Thread, in: Inputs)"),
        ("", cell, "has a `kernel`"),
    ] {
        let folder = flipping(kernel, wgsl);
        let path = folder.write("use.ron", USE);
        let error = match eddyline_render::Effect::open(&path, &LIBRARY) {
            Ok(effect) => effect.compile(&effect.all_outputs(), &Default::default()).unwrap_err().to_string(),
            Err(error) => error.to_string(),
        };
        assert!(error.contains(words), "{error}");
    }
}
