//! A user's own graphs and nodes: `new`, and folders of kinds.

use crate::shell::{Shell, assert_mentions};

const MANIFEST: &str = r#"(
    format: 1,
    name: "boost",
    help: "Makes more of a field.",
    inputs: {"field": (type: Any, help: "The field.")},
    output: (element: Any),
)"#;

fn with_a_node(shell: Shell, formula: &str) -> Shell {
    shell.write("kinds/boost.ron", MANIFEST);
    shell.write("kinds/boost.wgsl", &format!("fn value(cell: Cell, in: Inputs) -> T {{\n    return {formula};\n}}\n"));
    shell.write("uses.ron", r#"(format: 1, outputs: {"out": (value: boost(field: grid(field: 3, size: (2, 1))))})"#);
    shell
}

#[test]
fn a_node_is_two_files_and_an_edit_shows_on_the_next_run() {
    let shell = with_a_node(Shell::new(), "2.0 * in.field");
    assert_mentions(&shell.exits(1, "check uses.ron").stderr, &["boost"]);
    assert_mentions(&shell.run("nodes --nodes kinds"), &["boost", "Makes more of a field."]);
    shell.run("render uses.ron --nodes kinds -o out.npy");
    assert_eq!(shell.read("out.npy").values, [6.0; 2]);

    let shell = with_a_node(shell, "in.field * in.field").with_variable("EDDYLINE_NODES", "kinds");
    shell.run("render uses.ron -o out.npy");
    assert_eq!(shell.read("out.npy").values, [9.0; 2]);
}

#[test]
fn a_broken_node_is_refused_on_its_own_line() {
    let shell = with_a_node(Shell::new(), "in.feild");
    assert_mentions(
        &shell.exits(1, "render uses.ron --nodes kinds -o out.npy").stderr,
        &["boost.wgsl:2", "uses.ron:1"],
    );
}

#[test]
fn a_manifest_with_no_shader_beside_it_says_so() {
    let shell = Shell::new();
    shell.write("kinds/boost.ron", MANIFEST);
    assert_mentions(&shell.exits(1, "nodes --nodes kinds").stderr, &["boost.ron", "boost.wgsl"]);
}

#[test]
fn new_writes_a_graph_to_start_from() {
    let shell = Shell::new();
    shell.run("new shots/mine.ron");
    assert_eq!(shell.run("check shots/mine.ron"), "shots/mine.ron: ok\n");
}

#[test]
fn new_never_overwrites() {
    let shell = Shell::new();
    shell.write("mine.ron", "my work");
    assert_mentions(&shell.exits(1, "new mine.ron --from counter.ron").stderr, &["mine.ron"]);
    assert_eq!(std::fs::read_to_string(shell.path("mine.ron")).unwrap(), "my work");
}

#[test]
fn a_copy_of_a_built_in_graph_renders_the_same() {
    let shell = Shell::new();
    shell.run("new copy.ron --from reference/jacobi");
    shell.run("render copy.ron -o copy.npy");
    shell.run("render reference/jacobi -o original.npy");
    assert_eq!(shell.read("copy.npy"), shell.read("original.npy"));
}

#[test]
fn a_copy_keeps_its_comments_and_leads_to_files_that_are_not_there_yet() {
    let shell = Shell::new();
    let text =
        "\u{feff}// Mine.\r\n(\r\n\tformat: 1,\r\n\tnodes: {\"a\": image(file: \"shot.####.exr\" /* plate */)},\r\n)";
    shell.write("shots/first.ron", text);
    shell.run("new nowhere/../far/second.ron --from shots/first.ron");
    let copy = std::fs::read_to_string(shell.path("far/second.ron")).unwrap();
    let moved = text.replace("shot.#", "../shots/shot.#");
    assert!(copy.starts_with(&format!("{}\tkinds: {{\r\n\t\t\"image\": ", moved.trim_end_matches(')'))), "{copy}");
}

#[test]
fn a_copy_in_another_folder_still_finds_its_imports_and_files() {
    let shell = with_a_node(Shell::new(), "2.0 * in.field");
    shell.run("render counter.ron --frames 4 -o fours.npy");
    shell.write(
        "first.ron",
        r#"(format: 1, imports: ["kinds"], outputs: {"out": (value: boost(field: array(file: "fours.npy")))})"#,
    );
    shell.run("new far/away/second.ron --from first.ron");
    shell.run("render far/away/second.ron -o out.npy");
    assert_eq!(shell.read("out.npy").values, [8.0; 8]);
}
