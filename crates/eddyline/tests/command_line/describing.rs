//! `nodes`, `graphs`, `adapters`, `check` and `plan`.

use serde_json::Value;

use crate::shell::{Shell, assert_mentions};

/// A shell in which Vulkan can find no driver.
fn without_a_driver() -> Shell {
    Shell::new().with_variable("VK_DRIVER_FILES", "none.json").with_variable("VK_ICD_FILENAMES", "none.json")
}

/// The names in a JSON listing, each of which must come with help.
#[track_caller]
fn names(listing: &Value) -> Vec<&str> {
    let entries = listing.as_array().unwrap();
    for entry in entries {
        assert_ne!(entry["help"].as_str().unwrap(), "", "{entry}");
    }
    entries.iter().map(|entry| entry["name"].as_str().unwrap()).collect()
}

#[test]
fn nodes_lists_kinds_groups_and_constructs() {
    let shell = without_a_driver();
    let listing = shell.json("nodes --json");
    let names = names(&listing);
    assert!(["advect", "ray_march", "optical_depth", "repeat"].iter().all(|name| names.contains(name)), "{names:?}");
    assert_mentions(&shell.run("nodes"), &names);
    assert_mentions(&shell.run("nodes advect"), &["velocity", "semi_lagrangian|maccormack"]);
}

#[test]
fn graphs_lists_the_built_in_graphs_and_no_groups() {
    let shell = without_a_driver();
    let listing = shell.json("graphs --json");
    let names = names(&listing);
    assert!(names.contains(&"reference/plume") && !names.iter().any(|name| name.contains("optical_depth")));
    assert_mentions(&shell.run("graphs"), &names);
    assert_mentions(&shell.run("graphs counter.ron"), &["Counts frames.", "gain", "What each frame adds.", "places"]);
}

#[test]
fn a_render_names_the_adapter_that_it_was_given() {
    let shell = Shell::new();
    let listing = shell.run("adapters");
    let first = listing.lines().next().unwrap().strip_prefix("0  ").unwrap();
    assert_mentions(&shell.exits(0, "render counter.ron -o out.npy --adapter 0").stderr, &[first]);
    assert_mentions(&shell.exits(1, "render counter.ron -o out.npy --adapter abacus").stderr, &["abacus", first]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_a_render_says_so() {
    assert_mentions(&without_a_driver().exits(1, "render counter.ron -o out.npy").stderr, &["driver"]);
}

#[test]
fn check_reports_on_every_graph_with_files_and_lines() {
    let shell = without_a_driver();
    shell.write("first.ron", "(format: 1, nodes: {\n\"a\": noize(),\n})");
    shell.write("second.ron", "(format: 1,\n\nnodes: {,})");
    assert_eq!(shell.run("check counter.ron reference/plume"), "counter.ron: ok\nreference/plume: ok\n");
    let printed = shell.exits(1, "check first.ron counter.ron second.ron");
    assert_eq!(printed.stdout, "counter.ron: ok\n");
    assert_mentions(&printed.stderr, &["first.ron:2", "did you mean `noise`?", "second.ron:3"]);
}

#[test]
fn plan_gives_the_passes_the_textures_and_their_memory() {
    let shell = without_a_driver();
    shell.write(
        "slope.ron",
        r#"(format: 1,
        parameters: {"size": (type: Size, default: (8, 8))},
        nodes: {"hill": grid(field: sphere(), size: Param("size")), "slope": gradient(field: From("hill"))},
        outputs: {"slope": (value: From("slope"))},
    )"#,
    );
    let plan = shell.json("plan slope.ron --json --set size=32,16");
    assert_eq!([&plan["passes"][0]["name"], &plan["passes"][1]["name"]], ["hill", "slope"]);
    assert_eq!(plan["textures"].as_array().unwrap().len(), 2);
    // A scalar and a 2D vector, in four bytes a number.
    assert_eq!(plan["memory_bytes"], 32 * 16 * (1 + 2) * 4);
    assert_mentions(&shell.run("plan slope.ron --set size=32,16"), &["32×16 rg32float", "6.0 KiB"]);
    assert_mentions(&shell.run("plan slope.ron --wgsl"), &["@compute", "hill"]);
}

#[test]
fn a_plan_takes_the_forms_of_the_kind_of_adapter_that_it_is_tuned_for() {
    let has_strips = |shell: Shell, rest: &str| {
        let plan = shell.json(&format!("plan reference/plume --json {rest}"));
        plan["textures"].as_array().unwrap().iter().any(|texture| texture["storage"] == "strips")
    };
    let for_cpu = || Shell::new().with_variable("EDDYLINE_TUNE_FOR", "CPU");
    let found = ["", "--tune-for gpu", "--tune-for gpu --adapter 0"].map(|rest| has_strips(for_cpu(), rest));
    assert_eq!(found, [true, false, false]);
}

#[test]
fn the_doctor_reports_on_the_adapter_and_each_trial() {
    let shell = Shell::new();
    let adapter = shell.run("adapters").lines().next().unwrap()[3..].to_owned();
    assert_mentions(
        &shell.run("doctor --adapter 0"),
        &[&adapter, "driver:", "ok     pressure", "ms a step", "All is well"],
    );
}
