//! Groups and users' nodes: nested, imported, and scoped like names in a program.

use eddyline_render::{Disk, Effect};

use crate::harness::{Folder, LIBRARY, OrShow, Run, assert_close, graph, graph_with, run};
use crate::lattice::Lattice;

/// The inside of a group that gives `gain` · `x` + 1, and its negative.
const AFFINE: &str = r#"
    parameters: {"x": (type: Any), "gain": (type: Scalar, default: 2)},
    nodes: {"sum": multiply_add(a: Param("x"), b: Param("gain"), c: 1)},
    outputs: {"value": (value: From("sum")), "negative": (value: multiply(a: From("sum"), b: -1))}"#;

/// The inside of a group that applies `affine` twice, the second time with ten times the gain.
const TWICE: &str = r#"
    parameters: {"x": (type: Any), "gain": (type: Scalar, default: 2)},
    outputs: {"value": (value: affine(x: affine(x: Param("x"), gain: Param("gain")), gain: Expr("10 * gain")))}"#;

#[test]
fn groups_nest_and_each_use_has_its_own_inputs() {
    let groups = format!(r#"groups: {{"twice": ({TWICE}), "affine": ({AFFINE})}},"#);
    let nodes = r#""a": twice(x: 1), "b": twice(x: From("a"), gain: 3), "c": affine(x: 5)"#;
    assert_eq!(
        run(&graph_with(&groups, nodes, &["a", "b", "c", "c.negative"])).numbers(0),
        [61.0, 5521.0, 11.0, -11.0]
    );
}

#[test]
fn each_use_of_a_group_has_its_own_state() {
    let groups = r#"groups: {"total": (
        parameters: {"x": (type: Scalar)},
        nodes: {"zone": simulation(state: {"sum": (initial: 0, next: add(a: From("zone"), b: Param("x")))})},
        outputs: {"sum": (value: From("zone"))},
    )},"#;
    let nodes = r#""ones": total(x: 1), "triangle": total(x: From("ones"))"#;
    assert_eq!(run(&graph_with(groups, nodes, &["ones", "triangle"])).numbers(4), [4.0, 10.0]);
}

#[test]
fn a_group_in_a_repeat_can_be_given_the_iteration_and_have_a_repeat_of_its_own() {
    let groups = r#"groups: {"ramp_up": (
        parameters: {"x": (type: Scalar), "step": (type: Scalar)},
        nodes: {"loop": repeat(count: 3, state: {
            "sum": (initial: Param("x"), next: add(a: From("loop"), b: Expr("100 * step + iteration"))),
        })},
        outputs: {"sum": (value: From("loop"))},
    )},"#;
    let nodes = r#""outer": repeat(count: 3, state: {
        "sum": (initial: 0, next: ramp_up(x: From("outer"), step: Expr("iteration"))),
    })"#;
    assert_eq!(run(&graph_with(groups, nodes, &["outer"])).numbers(0), [909.0]);
}

#[test]
fn imports_and_files_are_found_from_the_file_that_names_them() {
    let folder = Folder::new();
    folder.write("kit/parts/affine.ron", &format!("(format: 1, {AFFINE})"));
    folder.write("kit/twice.ron", &format!(r#"(format: 1, imports: ["parts"], {TWICE})"#));
    folder.write("kit/My Data.ron", &graph(r#""file": array(file: "data/one.npy")"#, &["file"]));
    folder.write_array("kit/data/one.npy", &Lattice::new(&[2, 2]).scalars(|_| 1.0));
    let imports = r#"imports: ["kit/twice.ron", "kit/My Data.ron"],"#;
    assert_eq!(folder.run(&graph_with(imports, r#""out": twice(x: my_data())"#, &["out"])).numbers(0), [61.0]);
}

#[test]
fn a_graphs_own_kind_hides_a_built_in_one_but_not_inside_a_group_from_elsewhere() {
    let folder = Folder::new();
    folder.write("kit/affine.ron", &format!("(format: 1, {AFFINE})"));
    let mut library = LIBRARY.clone();
    library.add_folder(&folder.path().join("kit"), &Disk).or_show();
    let own = r#"groups: {"multiply_add": (outputs: {"value": (value: 99)})},"#;
    let path =
        folder.write("graph.ron", &graph_with(own, r#""own": multiply_add(), "kit": affine(x: 3)"#, &["own", "kit"]));
    assert_eq!(Run::new(&Effect::open(&path, &library).or_show()).numbers(0), [99.0, 7.0]);
}

#[test]
fn a_users_own_names_may_be_those_of_members_locals_and_other_nodes() {
    let folder = Folder::new();
    let manifest =
        r#"(format: 1, name: "mine", help: "", inputs: {"gain": (type: Scalar)}, output: (element: Scalar))"#;
    let wgsl = "
        struct Pair { gain: f32, x: f32 }
        alias Number = f32;
        const x = 2.0;
        var<private> uniforms: Number = 100.0;
        /* fn hidden() { /* nested */ */
        fn gain(gain: f32) -> Pair { return Pair(gain, x); }
        fn result(pair: Pair) -> f32 { let x = vec2f(pair.x, 0.0); return x.x * pair.gain; }
        fn value(cell: Cell, in: Inputs) -> f32 { return result(gain(in.gain)) + uniforms; } // No line end follows.";
    folder.write("mine.ron", manifest);
    folder.write("mine.wgsl", wgsl);
    let text = graph_with(r#"imports: ["mine.ron"],"#, r#""out": mine(gain: mine(gain: 3))"#, &["out"]);
    assert_eq!(folder.run(&text).numbers(0), [2.0 * (2.0 * 3.0 + 100.0) + 100.0]);
}

#[test]
fn a_users_node_serves_2d_and_3d_and_can_be_used_twice_in_one_pass() {
    let folder = Folder::new();
    let manifest = r#"(
        format: 1, name: "cubed", help: "Cubes a field, and adds the number of axes and a beat.",
        inputs: {"field": (type: Any), "rate": (type: Scalar, default: 1)},
        uniforms: {"beat": "rate * frame"},
        output: (element: Any),
    )"#;
    let wgsl = "const ONE = 1.0;\nfn cube(x: T) -> T { return x * x * x; }\n\
                fn value(cell: Cell, in: Inputs) -> T { return cube(in.field) + ONE * f32(AXES) + in.beat; }";
    folder.write("nodes/cubed.ron", manifest);
    folder.write("nodes/cubed.wgsl", wgsl);
    for size in [&[4, 2][..], &[4, 2, 2]] {
        let (lattice, axes) = (Lattice::new(size), size.len() as f64);
        let nodes = format!(
            r#""out": add(a: cubed(field: grid(field: position(), size: {})), b: cubed(field: 2, rate: 10))"#,
            lattice.ron()
        );
        let found = folder.run(&graph_with(r#"imports: ["nodes"],"#, &nodes, &["out"])).first(3);
        let expected = lattice.vectors(|point| point.map(|x| (x.powi(3) + axes + 3.0) + (8.0 + axes + 30.0)));
        assert_close(&found, &expected, 1e-5, "the user's node");
    }
}
