//! Logs, assertions, warnings, `--find-nan` and `bench`.

use std::fs;

use crate::shell::{COUNTER, Shell, assert_mentions};

fn shell_with(node: &str) -> Shell {
    let shell = Shell::new();
    shell.write("probed.ron", &COUNTER.replace("nodes: {", &format!("nodes: {{\n{node},")));
    shell
}

fn lines(shell: &Shell, name: &str) -> Vec<String> {
    fs::read_to_string(shell.path(name)).unwrap().lines().map(String::from).collect()
}

#[test]
fn outputs_and_nodes_share_a_log() {
    let shell = shell_with(r#""energy": kinetic_energy(velocity: grid(field: (2, 0), size: (4, 4)))"#);
    shell.run("render probed.ron --set fps=2 --frames 1-2 -o count,energy.energy=logs/x.csv");
    let header = "frame,time,count.min,count.mean,count.max,energy.energy";
    assert_eq!(lines(&shell, "logs/x.csv"), [header, "1,0.5,1.0,1.0,1.0,2.0", "2,1,2.0,2.0,2.0,2.0"]);
    assert_mentions(&shell.exits(1, "render probed.ron -o count,places=x.npy").stderr, &["only one output"]);
}

#[test]
fn a_failed_assertion_shows_its_line_and_keeps_the_log_but_no_animation() {
    let shell = shell_with(r#""low": assert(value: From("zone"), high: 1.5)"#);
    let printed = shell.exits(1, "render probed.ron --frames 0-5 -o x.csv -o x.gif");
    assert_mentions(&printed.stderr, &["at frame 2", "probed.ron:9", r#""low": assert("#]);
    assert_eq!(lines(&shell, "x.csv").len(), 3);
    assert_eq!(shell.list("."), ["counter.ron", "probed.ron", "x.csv"]);
}

#[test]
fn a_warning_is_given_once_with_its_first_frame_and_its_latest_value_and_stops_nothing() {
    let shell = Shell::new();
    let group = r#"groups: {"tank": (parameters: {"level": (type: Scalar)}, outputs: {
        "spilt": (value: Formula("reduce(level, 'maximum') - 1.4996"), role: Warning, help: "It lost {value} litres."),
    })},
    nodes: {"bath": tank(level: From("zone")),"#;
    shell.write("spill.ron", &COUNTER.replace("format: 1", "format: 2").replace("nodes: {", group));
    assert!(!shell.exits(0, "render spill.ron --frames 1 -o x.csv").stderr.contains("warning"));
    let said = shell.exits(0, "render spill.ron --frames 0-6x3 -o x.csv").stderr;
    assert_mentions(&said, &["warning: `bath`, first at frame 2: It lost 4.5 litres."]);
    assert_eq!((said.matches("warning").count(), lines(&shell, "x.csv").len()), (1, 4));
}

#[test]
fn find_nan_turns_a_warning_into_an_error_with_the_node() {
    let shell = shell_with(r#""grown": exponential(field: From("zone"), rate: 50)"#);
    let call = "render probed.ron --frames 0-3 -o grown=x.csv";
    assert_mentions(&shell.exits(0, call).stderr, &["warning", "frame 2", "--find-nan"]);
    assert_mentions(&shell.exits(1, &format!("{call} --find-nan")).stderr, &["`grown`", "inf", "frame 2"]);
}

#[test]
fn bench_lists_the_passes_and_writes_no_files() {
    let shell = Shell::new();
    assert_mentions(&shell.run("bench counter.ron"), &["ms a frame", "zone/add"]);
    let report = shell.json("bench counter.ron --frames 2-5 --set size=8,8 --json");
    assert_eq!((report["frames"].as_u64(), report["passes"][0]["runs_per_frame"].as_f64()), (Some(3), Some(1.0)));
    assert!(report["ms_per_frame"].is_f64() && report["memory_bytes"].as_u64() >= Some(8 * 8 * 4), "{report}");
    assert_eq!(shell.list("."), ["counter.ron"]);
}
