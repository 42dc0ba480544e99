//! Logs, assertions, `--find-nan` and `bench`.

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
