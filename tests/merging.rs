//! Passes that are merged, chained, cut up or kept in buffers give what they would alone.

use eddyline_compile::{Plan, Storage, Target, Workgroups};

use crate::harness::{GPU, Run, assert_close, effect, filter_error, graph, plan};

fn for_gpu() -> Target {
    GPU.target().tuned_for_cpu(false)
}

/// The plan, once its outputs have been compared with those of one in which each node has a pass to itself.
#[track_caller]
fn same_as_unmerged(nodes: &str, outputs: &[&str], target: &Target) -> Plan {
    let effect = effect(&graph(nodes, outputs));
    let unmerged = Target { fuses: false, ..GPU.target().tuned_for_cpu(true) };
    let [found, expected] = [target, &unmerged].map(|target| Run::on(&effect, target).frame(1));
    for ((found, expected), name) in found.iter().zip(&expected).zip(outputs) {
        assert_close(found, expected, 10.0 * filter_error(), name);
    }
    plan(&effect, target)
}

const SIBLINGS: &str = r#""source": grid(field: noise(speed: 1), size: (37, 21)),
    "bend": multiply(a: laplacian(field: From("source")), b: 0.001),
    "doubled": multiply(a: From("bend"), b: 2),
    "squared": multiply(a: From("bend"), b: From("bend")),
    "slope": multiply(a: gradient(field: From("source")), b: 0.1),
    "most": reduce(field: From("squared"), operation: "maximum")"#;

#[test]
fn siblings_share_a_pass_and_what_only_they_read_is_never_stored() {
    let plan = same_as_unmerged(SIBLINGS, &["doubled", "squared", "slope", "most"], &for_gpu());
    let parts = |pass: usize| plan.passes[pass].parts.iter().map(|part| (part.name.as_str(), part.writes.is_some()));
    let expected = [("bend", false), ("doubled", true), ("squared", true), ("slope", true), ("most", true)];
    assert_eq!(parts(1).collect::<Vec<_>>(), expected, "{plan}");
}

#[test]
fn a_pass_writes_no_more_textures_than_a_device_allows() {
    let target = Target { outputs_per_pass: 2, ..for_gpu() };
    let plan = same_as_unmerged(SIBLINGS, &["doubled", "squared", "slope", "bend"], &target);
    assert_eq!(plan.passes.iter().map(|pass| pass.writes().count()).collect::<Vec<_>>(), [1, 2, 2], "{plan}");
}

#[test]
fn the_coarse_levels_of_a_pyramid_are_one_dispatch() {
    for size in ["(200, 131)", "(33, 40, 21)"] {
        let nodes = format!(r#""cycle": v_cycle(rhs: multiply(a: grid(field: noise(), size: {size}), b: 100))"#);
        let plan = same_as_unmerged(&nodes, &["cycle"], &for_gpu());
        let is_small = |id: usize| plan.resources[id].entries() <= 2048;
        let chains: Vec<_> = plan.passes.iter().filter(|pass| pass.writes().any(is_small)).collect();
        assert!(matches!(chains[..], [chain] if chain.parts.len() > 12), "{plan}");
    }
}

#[test]
fn how_a_simulation_is_shown_changes_no_bit_of_it() {
    let nodes = r#""zone": simulation(state: {"heat": (initial: grid(field: noise(), size: (48, 40)), next: From("next"))}, nodes: {
        "rough": coarsen(field: grid(field: From("zone"), size: (48, 40), precision: "f16"), factor: 4),
        "sum": reduce(field: poisson(rhs: From("zone"), iterations: 2)),
        "next": multiply_add(a: From("zone"), b: 0.5, c: multiply(a: sample(field: From("rough")), b: sine(turns: From("sum")))),
    }),
    "large": grid(field: From("zone"), size: (512, 512))"#;
    for is_cpu in [false, true] {
        let target = GPU.target().tuned_for_cpu(is_cpu);
        let [alone, shown] =
            [&["zone"][..], &["zone", "large"]].map(|wires| Run::on(&effect(&graph(nodes, wires)), &target).first(4));
        assert_eq!(alone, shown);
    }
}

#[test]
fn a_reduction_takes_every_cell_once_in_at_most_two_passes() {
    for size in [&[1, 1][..], &[17, 3], &[255, 257], &[700, 300], &[9, 5, 3], &[65, 33, 47]] {
        let sides: Vec<_> = size.iter().map(u32::to_string).collect();
        let nodes = format!(
            r#""column": grid(field: divide(a: component(field: position()), b: cell_size()), size: ({})),
            "count": reduce(field: multiply_add(a: From("column"), b: 0, c: 1)),
            "least": reduce(field: From("column"), operation: "minimum"),
            "most": reduce(field: multiply(a: From("column"), b: -1), operation: "maximum"),
            "last": reduce(field: From("column"), operation: "maximum")"#,
            sides.join(", ")
        );
        let effect = effect(&graph(&nodes, &["count", "least", "most", "last"]));
        for is_cpu in [false, true] {
            let target = GPU.target().tuned_for_cpu(is_cpu);
            let found = Run::on(&effect, &target).numbers(0).into_iter().map(|number| (2.0 * number).round() / 2.0);
            let expected = [size.iter().product::<u32>() as f32, 0.5, -0.5, size[0] as f32 - 0.5];
            assert_eq!(found.collect::<Vec<_>>(), expected, "at {size:?}");
            assert!(plan(&effect, &target).passes.len() <= 2, "at {size:?}");
        }
    }
}

#[test]
fn a_large_vector_that_nothing_filters_lies_unpadded_in_a_buffer_if_it_fits() {
    let nodes = r#""flow": grid(field: multiply(a: position(), b: position()), size: (64, 64, 65)),
        "spread": divergence(field: From("flow"))"#;
    let storage = |plan: Plan| (plan.resources[0].storage, plan.resources[0].bytes() / (64 * 64 * 65));
    assert_eq!(storage(same_as_unmerged(nodes, &["spread"], &for_gpu())), (Storage::Buffer, 12));
    let cramped = Target { largest_buffer: 3 << 20, ..for_gpu() };
    assert_eq!(storage(plan(&effect(&graph(nodes, &["spread"])), &cramped)), (Storage::Texture, 16));
}

#[test]
fn what_is_larger_than_a_buffer_comes_back_in_pieces() {
    for size in ["(100, 37)", "(20, 9, 11)", "(70, 50, 3)"] {
        let effect = effect(&graph(&format!(r#""place": grid(field: position(), size: {size})"#), &["place"]));
        let mut cramped = Run::on(&effect, &Target { largest_buffer: 10_000, ..for_gpu() });
        assert_eq!(cramped.first(0), Run::on(&effect, &for_gpu()).first(0), "at {size}");
        assert!(cramped.0.created().buffers > 3, "at {size}");
    }
}

#[test]
fn a_long_dispatch_goes_in_pieces_that_cover_it() {
    // A loop of a user's could take any time, so it counts as a long one.
    let folder = crate::harness::Folder::new();
    folder.write("kinds/row.ron", r#"(format: 1, name: "row", help: "", output: (element: Scalar, grid: Everywhere))"#);
    folder.write(
        "kinds/row.wgsl",
        "fn value(cell: Cell, in: Inputs) -> f32 { var sum = 0; for (var i = 0; i < 1; i++) { sum += cell.index.x + 2048 * cell.index.y; } return f32(sum); }",
    );
    let text = r#"(format: 1, imports: ["kinds"], outputs: {"out": (value: grid(field: row(), size: (2048, 1030)))})"#;
    let mut run = folder.run(text);
    assert!(matches!(&run.0.plan().passes[0].workgroups, Workgroups::Pieces(pieces) if pieces.len() >= 3));
    assert!(run.first(0).values.iter().enumerate().all(|(index, &value)| value == index as f32));
}

#[test]
fn a_mask_on_a_coarser_grid_leaves_out_no_cell_that_it_reaches() {
    for (coarse, fine) in [("(11, 7)", "(75, 50)"), ("(6, 9, 5)", "(20, 31, 18)")] {
        let nodes = format!(
            r#""mask": grid(field: subtract(a: noise(), b: 0.35), size: {coarse}),
            "masked": within(mask: From("mask"), field: grid(field: 1, size: {fine})),
            "seen": resample(field: From("mask"), like: From("masked"))"#
        );
        let effect = effect(&graph(&nodes, &["masked", "seen"]));
        let target = GPU.target().tuned_for_cpu(true);
        assert!(plan(&effect, &target).passes.iter().any(|pass| matches!(pass.workgroups, Workgroups::Counted(_))));
        let outputs = Run::on(&effect, &target).frame(0);
        let expected: Vec<_> = outputs[1].values.iter().map(|&mask| f32::from(mask > 0.0)).collect();
        assert!(expected.contains(&0.0) && expected.contains(&1.0));
        assert_eq!(outputs[0].values, expected, "at {fine}");
    }
}
