//! `render --vary`

use std::fs;

use crate::shell::{COUNTER, Shell, assert_mentions};

fn skipped(shell: &Shell, status: i32, call: &str) -> usize {
    shell.exits(status, call).stderr.matches("skipped").count()
}

#[test]
fn each_combination_is_the_render_with_those_values_and_is_named_after_them() {
    let shell = Shell::new();
    let listed = shell.run("render counter.ron --frames 3 --vary gain=1-2 --vary size=2x2,(3,1) -o out/{size}/n.#.npy");
    let files = ["2x2/n_gain_1", "3_1/n_gain_1", "2x2/n_gain_2", "3_1/n_gain_2"];
    let expected = files.iter().map(|file| format!("out/{file}.#.npy")).chain(["out/n_contact_sheet.png".into()]);
    assert!(listed.replace('\\', "/").lines().eq(expected), "{listed}");
    let values = files.map(|file| shell.read(&format!("out/{file}.3.npy")).values);
    assert_eq!(values, [vec![3.0; 4], vec![3.0; 3], vec![6.0; 4], vec![6.0; 3]]);
}

#[test]
fn a_varied_seed_gives_what_setting_it_does() {
    let shell = Shell::new();
    for node in ["noise", "turbulence_warp"] {
        shell
            .write("a.ron", &format!(r#"(format: 1, outputs: {{"a": (value: grid(field: {node}(), size: (8, 8)))}})"#));
        assert!(!shell.exits(0, "render a.ron --vary seed=1-2 -o a.npy").stderr.contains("warning"));
        shell.run("render a.ron --set seed=2 -o b.npy");
        assert!(shell.read("a_seed_2.npy") == shell.read("b.npy") && shell.read("a_seed_1.npy") != shell.read("b.npy"));
    }
}

#[test]
fn a_value_that_changes_nothing_is_pointed_out() {
    let said = Shell::new().exits(0, "render counter.ron --vary seed=1-2 -o a.npy").stderr;
    assert_mentions(&said, &["seed=2\nwarning: its values make no difference from `seed=1`"]);
}

#[test]
fn only_what_is_missing_damaged_or_out_of_date_is_rendered_again() {
    let shell = Shell::new();
    let call = "render counter.ron --frames 1-2 --vary gain=1-3 -o n.#.npy";
    let first = shell.run(call);
    let sheet = shell.read("n_contact_sheet.png");
    assert_eq!(skipped(&shell, 0, call), 3);
    assert!(shell.run(call) == first && shell.read("n_contact_sheet.png") == sheet);

    fs::remove_file(shell.path("n_gain_1.2.npy")).unwrap();
    shell.write("n_gain_3.1.npy", "cut short");
    assert_eq!(skipped(&shell, 0, call), 1);
    assert_eq!([shell.read("n_gain_1.2.npy").values[0], shell.read("n_gain_3.1.npy").values[0]], [2.0, 3.0]);

    shell.write("counter.ron", &COUNTER.replace("Counts frames.", "Has a new description."));
    assert_eq!(skipped(&shell, 0, &call.replace("1-3", "1-4")), 3);
    assert_eq!(skipped(&shell, 0, &format!("{call} --set size=2,2")), 0);
}

#[test]
fn a_change_to_a_file_that_the_graph_reads_is_noticed() {
    let shell = Shell::new();
    for frame in [0, 1] {
        shell.run(&format!("render counter.ron --frames {frame} -o in.png"));
        assert_eq!(skipped(&shell, 0, "render reference/image --set image=in.png --vary seed=1 -o out.png"), 0);
        assert_eq!(shell.read("out_seed_1.png").values[0], frame as f32);
    }
}

#[test]
fn the_rest_go_on_when_one_fails_and_the_contact_sheet_shows_each_in_its_place() {
    let shell = Shell::new();
    let checked = r#"nodes: {"bounded": assert(value: From("zone"), low: 0, high: 1),"#;
    shell.write("counter.ron", &COUNTER.replace("nodes: {", checked));
    // The second fails its assertion while it runs, and the third is beyond the parameter's limit.
    let call = "render counter.ron --frames 1 --vary gain=0.4,2,101,0.8 -o n.png";
    assert_mentions(&shell.exits(1, call).stderr, &["bounded", "2 of 4 variations failed: `gain=2`, `gain=101`"]);
    let left = [".eddyline-variations", "counter.ron", "n_contact_sheet.png", "n_gain_0.4.png", "n_gain_0.8.png"];
    assert_eq!(shell.list("."), left);
    assert_eq!(skipped(&shell, 1, call), 2);

    let sheet = shell.read("n_contact_sheet.png");
    let [height, width, _] = sheet.shape[..] else { panic!("it is no picture") };
    let red = |across: usize, up: usize| sheet.values[4 * (height * up / 4 * width + width * across / 4)];
    assert_eq!([red(1, 3), red(3, 1)], [0.4, 0.8]);
    assert!(red(3, 3) < 0.4 || red(3, 3) > 0.8);
}

#[test]
fn each_variation_of_a_sheet_has_its_own_manifest_and_shader() {
    let shell = Shell::new();
    let call = "render reference/sprite --set size=16,16 --frames 0-3 --sheet 2x2 --target godot -o out/a.png";
    shell.run(&format!("{call} --vary velocity=(0.5,0),(0,1)"));
    let beside =
        |name| [".gdshader", ".json", ".png", "_cutout.obj"].map(|ending| format!("a_velocity_{name}{ending}"));
    assert_eq!(shell.list("out")[2..], ["0.5_0", "0_1"].map(beside).concat());
}

#[test]
fn a_fault_that_all_share_is_refused_once_and_writes_nothing() {
    let shell = Shell::new();
    for (status, call, naming) in [
        (1, "--vary gian=1-9 -o a.png", "did you mean `gain`?"),
        (1, "--vary gain=1-9 -o a.xyz", "extension"),
        (1, "--vary gain=1-9 -o {seed}.png", "`seed`"),
        (1, "--vary gain=1,2,1 -o a.png", "would both be written"),
        (1, "--vary gain=1 --vary gain=2 -o a.png", "varied twice"),
        (1, "--vary gain=1-99 --vary seed=1-99 -o a.png", "9801 variations"),
        (2, "--vary gain=3-1 -o a.png", "backwards"),
        (2, "--vary gain -o a.png", "seed=1-20"),
    ] {
        let said = shell.exits(status, &format!("render counter.ron {call}")).stderr;
        assert_eq!(said.matches(naming).count(), 1, "{said}");
    }
    assert_eq!(shell.list("."), ["counter.ron"]);
}
