//! `nodes --markdown`, and the page of the manual that it makes.

use crate::shell::{Shell, assert_mentions};

#[test]
fn the_node_reference_is_up_to_date() {
    let kept = std::fs::read_to_string("../../docs/nodes.md").unwrap();
    assert!(
        Shell::new().run("nodes --markdown").lines().eq(kept.lines()),
        "docs/nodes.md is stale: renew it with `cargo run -- nodes --markdown > docs/nodes.md`"
    );
}

#[test]
fn the_reference_describes_a_users_own_group_and_keeps_its_tables_whole() {
    let shell = Shell::new();
    shell.write(
        "mine/gain.ron",
        r#"(format: 1, description: "Scales a wave.",
        parameters: {"by": (type: Scalar, default: 2, range: (0, 4), limit: (0, inf), unit: "m", help: "|a|\nor b.")},
        outputs: {"low": (value: Param("by"), help: "The trough."), "high": (value: Param("by"))})"#,
    );
    let input = r"| `by` | scalar | `2` | m | 0 to 4; at least 0 | \|a\| or b. |";
    let parts = ["[gain](#gain)", "### gain\n\nScales a wave.", input, "| `low` | The trough. |", "| `high` |"];
    assert_mentions(&shell.run("nodes --markdown --nodes mine"), &parts);
}
