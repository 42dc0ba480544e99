//! Snapshots of the plans of small graphs. After a deliberate change, `INSTA_UPDATE=always` renews them.

use eddyline_compile::{Encoding, Plan, Target, Wanted};
use insta::assert_snapshot;

use crate::harness::{OrShow, effect, graph, graph_with, plan};

/// A scalar grid that changes every frame.
const SOURCE: &str = r#""source": grid(field: Expr("time"), size: (16, 16)),"#;

fn plan_of(nodes: &str, wires: &[&str]) -> Plan {
    plan(&effect(&graph(&format!("{SOURCE}{nodes}"), wires)), &Target::default())
}

fn sweeps(count: u32) -> Plan {
    let nodes = format!(
        r#""zone": simulation(state: {{"pressure": (initial: grid(size: (16, 16)), next: From("solve"))}}, nodes: {{
            "solve": repeat(count: {count}, state: {{"guess": (initial: From("zone"), next: From("sweep"))}}, nodes: {{
                "sweep": jacobi(field: From("solve"), rhs: From("source")),
            }}),
        }})"#
    );
    plan_of(&nodes, &["zone"])
}

#[test]
fn an_even_ping_pong_ends_where_it_began() {
    assert_snapshot!(sweeps(4));
}

#[test]
fn an_odd_ping_pong_trades_its_textures_for_good() {
    assert_snapshot!(sweeps(5));
}

#[test]
fn a_repeat_that_may_end_early_keeps_its_control() {
    let nodes = r#""solve": repeat(
        count: 50,
        until: From("largest"),
        state: {"guess": (initial: grid(size: (16, 16)), next: From("sweep"))},
        nodes: {
            "sweep": jacobi(field: From("solve"), rhs: From("source")),
            "largest": reduce(field: From("sweep"), operation: "maximum"),
        },
    )"#;
    assert_snapshot!(plan_of(nodes, &["solve"]));
}

#[test]
fn work_is_hoisted_to_where_it_changes() {
    let nodes = r#""zone": simulation(substeps: 2, state: {"heat": (initial: From("source"), next: From("solve"))}, nodes: {
        "solve": repeat(count: 4, state: {"guess": (initial: From("zone"), next: From("every_run"))}, nodes: {
            "once": grid(field: 1, size: (16, 16)),
            "every_frame": jacobi(field: From("source"), rhs: From("once")),
            "every_substep": jacobi(field: From("zone"), rhs: From("every_frame")),
            "every_run": jacobi(field: From("solve"), rhs: From("every_substep")),
        }),
    })"#;
    assert_snapshot!(plan_of(nodes, &["zone"]));
}

const CHAIN: &str = r#"
    "doubled": multiply(a: From("source"), b: 2),
    "raised": add(a: From("doubled"), b: 1),
    "bend": laplacian(field: From("raised")),
    "size": absolute(field: From("bend"))"#;

#[test]
fn own_cell_nodes_fuse_up_to_a_reader_of_neighbours() {
    assert_snapshot!(plan_of(CHAIN, &["size"]));
}

#[test]
fn an_unfused_chain_needs_only_two_textures() {
    let effect = effect(&graph(&format!("{SOURCE}{CHAIN}"), &["size"]));
    assert_snapshot!(plan(&effect, &Target { fuses: false, ..Target::default() }));
}

/// Diamonds one after another, each reading the last on both of its sides. The first reads `tip0`.
fn diamonds(count: usize) -> String {
    let diamond = |n: usize| {
        format!(
            r#""left{n}": add(a: From("tip{0}"), b: 1),
            "right{n}": multiply(a: From("tip{0}"), b: 2),
            "tip{n}": minimum(a: From("left{n}"), b: From("right{n}")),"#,
            n - 1
        )
    };
    (1..=count).map(diamond).collect()
}

#[test]
fn diamonds_fuse_whole() {
    assert_snapshot!(plan_of(&format!(r#""tip0": absolute(field: From("source")), {}"#, diamonds(2)), &["tip2"]));
}

#[test]
fn gridless_diamonds_grow_a_kernel_in_proportion() {
    let [ten, twenty] = [10, 20].map(|count| {
        let nodes = format!(r#""tip0": position(), {} "out": grid(field: From("tip{count}"))"#, diamonds(count));
        plan_of(&nodes, &["out"]).kernels[0].source.len()
    });
    assert!(twenty < 2 * ten, "ten diamonds take {ten} bytes, and twenty take {twenty}");
}

#[test]
fn a_switch_leaves_out_the_other_branch_and_its_state() {
    let nodes = r#"
        "cheap": laplacian(field: From("source")),
        "expensive": simulation(state: {"heat": (initial: grid(size: (64, 64, 64)), next: laplacian(field: From("expensive")))}),
        "chosen": switch(on: "draft", draft: From("cheap"), final: From("expensive"))"#;
    assert_snapshot!(plan_of(nodes, &["chosen"]));
}

const PYRAMID: &str = r#""levels": pyramid(
    smallest: 2,
    down: (
        state: {"level": (initial: From("source"), next: From("halved"))},
        nodes: {"halved": coarsen(field: From("levels.level"))},
    ),
    bottom: (nodes: {"bend": laplacian(field: From("levels.level"))}),
    up: (
        state: {"glow": (initial: From("bend"), next: From("joined"))},
        nodes: {"joined": add(a: From("levels.level"), b: From("levels.glow"))},
    ),
)"#;

#[test]
fn a_pyramid_unrolls_into_its_levels() {
    assert_snapshot!(plan_of(PYRAMID, &["levels"]));
}

#[test]
fn a_deeper_pyramid_needs_no_more_kernels() {
    let [shallow, deep] = [512, 4096].map(|side| {
        let nodes = format!(r#""source": grid(field: Expr("time"), size: ({side}, {side})), {PYRAMID}"#);
        plan(&effect(&graph(&nodes, &["levels"])), &Target::default()).kernels.len()
    });
    assert_eq!(deep, shallow);
}

#[test]
fn a_picture_is_a_render_pass_and_unwanted_outputs_cost_nothing() {
    let nodes = format!(r#"{SOURCE} "bend": laplacian(field: From("source")), "tint": ramp(field: From("source"))"#);
    let wanted = [Wanted { name: "out1".into(), encoding: Encoding::Picture }];
    assert_snapshot!(effect(&graph(&nodes, &["bend", "tint"])).compile(&wanted, &Target::default()).or_show());
}

#[test]
fn a_changed_value_or_size_leaves_the_kernels_as_they_are() {
    let parameters = r#"parameters: {"gain": (type: Scalar, default: 1), "size": (type: Size, default: (64, 64))},"#;
    let nodes =
        r#""bend": laplacian(field: grid(field: multiply(a: position(), b: Param("gain")), size: Param("size")))"#;
    let mut effect = effect(&graph_with(parameters, nodes, &["bend"]));
    let before = plan(&effect, &Target::default());
    effect.set("gain", "7.5").unwrap();
    effect.set("size", "200,100").unwrap();
    assert_eq!(plan(&effect, &Target::default()).kernels, before.kernels);
}
