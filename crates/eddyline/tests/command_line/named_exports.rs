//! A graph's named `exports`, and `--export`.

use crate::shell::{COUNTER, Shell, assert_mentions};

const TRIPLED: &str = r#""tripled": (description: "Thrice as fast.", set: {"gain": 3, "size": (2, 1)},
    frames: "2-3", files: {"count": "tripled/#.npy"})"#;

/// The named exports start on line 4.
fn exporting(exports: &str) -> Shell {
    let shell = Shell::new();
    let fields = r#"export: (frames: "5", bits: 16, files: {"count": "plain.npy"}),"#;
    shell.write(
        "counter.ron",
        &COUNTER.replace("format: 1,", &format!("format: 2,\n{fields}\nexports: {{{exports}}},")),
    );
    shell
}

#[test]
fn a_named_export_is_followed_only_when_it_is_asked_for_and_flags_override_it() {
    let shell = exporting(TRIPLED);
    shell.run("render counter.ron --export tripled");
    assert_eq!(shell.list("."), ["counter.ron", "tripled"]);
    assert_eq!(["2", "3"].map(|frame| shell.read(&format!("tripled/{frame}.npy")).values), [[6.0; 2], [9.0; 2]]);
    shell.run("render counter.ron --set gain=10 --export tripled --frames 4");
    assert_eq!(shell.read("tripled/4.npy").values, [40.0; 2]);
    shell.run("render counter.ron");
    assert_eq!(shell.read("plain.npy").values, [5.0; 8]);
}

#[test]
fn a_named_export_inherits_nothing_and_has_a_file_name_of_its_own() {
    let shell = exporting(r#""bare": ()"#);
    shell.run("render counter.ron --export bare");
    assert_eq!(shell.list("counter"), ["counter_bare.0000.png"]);
    let header = eddyline_io::read_header(eddyline_io::Source::File(&shell.path("counter/counter_bare.0000.png")));
    assert_eq!(header.unwrap().picture_bits, Some(8));
}

#[test]
fn its_sheet_goes_to_another_still_unless_that_has_other_frames() {
    let shell =
        exporting(r#""book": (set: {"size": (16, 16)}, frames: "1-4", sheet: "2x2", files: {"count": "own.png"})"#);
    for flags in ["-o sheet.png", "-o one.png --frames 1", "-o each.#.png"] {
        shell.run(&format!("render counter.ron --export book {flags}"));
    }
    assert_eq!(["sheet.png", "one.png", "each.4.png"].map(|name| shell.read(name).shape[0]), [32, 16, 16]);
}

#[test]
fn it_sets_the_clock_and_reads_its_files_from_the_graphs_folder_wherever_that_is_copied() {
    let shell = Shell::new();
    shell.run("render counter.ron --frames 7 -o shot/seven.npy");
    shell.write(
        "shot/late.ron",
        r#"(format: 2, parameters: {"plate": (type: File, default: "builtin:none")},
        outputs: {"sum": (value: add(a: image(file: Param("plate")), b: Expr("time")))},
        exports: {"slow": (set: {"plate": "seven.npy", "fps": 2}, frames: "1", files: {"sum": "sum.npy"})})"#,
    );
    shell.run("new copy.ron --from shot/late.ron");
    for (graph, file) in [("shot/late.ron", "shot/sum.npy"), ("copy.ron", "sum.npy")] {
        shell.run(&format!("render {graph} --export slow"));
        assert_eq!(shell.read(file).values[0], 7.5);
    }
    let refusal = shell.exits(1, "render copy.ron --set plate=sum.npy -o shot/seven.npy");
    assert_mentions(&refusal.stderr, &["overwrite"]);
}

#[test]
fn they_are_listed_and_a_wrong_name_brings_the_nearest() {
    let shell = exporting(TRIPLED);
    assert_mentions(&shell.run("graphs counter.ron"), &["Exports\n  tripled  Thrice as fast."]);
    assert_eq!(shell.json("graphs counter.ron --json")[0]["exports"][0]["name"], "tripled");
    assert_mentions(&shell.run("check counter.ron"), &["ok"]);
    assert_mentions(&shell.exits(1, "render counter.ron --export triple").stderr, &["did you mean `tripled`?"]);
    assert_mentions(&Shell::new().exits(1, "render counter.ron --export any").stderr, &["no named `exports`"]);
}

#[test]
fn a_mistake_in_any_of_them_is_checked_at_its_line() {
    for (fields, naming) in [
        (r#"set: {"gian": 2}"#, "did you mean `gain`?"),
        (r#"set: {"gain": true}"#, "a number"),
        (r#"set: {"gain": 101}"#, "export `bad`: parameter `gain`"),
        (r#"set: {"fps": 0}"#, "from 0.01"),
        (r#"set: {"gain": Expr("time")}"#, "can set only"),
        (r#"set: {"gain": 1, "gain": 2}"#, "twice"),
        (r#"sets: {"gain": 2}"#, "did you mean `set`?"),
        (r#"files: {"cuont": "a.png"}"#, "did you mean `count`?"),
        (r#"files: {"count": "a.xyz"}"#, ".xyz"),
    ] {
        let shell = exporting(&format!("\"good\": (), \"bad\": (\n{fields})"));
        assert_mentions(&shell.exits(1, "check counter.ron").stderr, &["counter.ron:5", naming]);
    }
    let shell = Shell::new();
    shell.write("counter.ron", &COUNTER.replace("format: 1,", r#"format: 2, export: (set: {"gain": 2}),"#));
    assert_mentions(&shell.exits(1, "check counter.ron").stderr, &["belongs in one of the named `exports`"]);
}

#[test]
fn a_farms_tasks_follow_it_and_notice_when_it_changes() {
    let shell = exporting(TRIPLED);
    shell.run("farm openjd job counter.ron --export tripled");
    ["simulate 0", "render 0 0", "assemble"]
        .iter()
        .for_each(|task| _ = shell.run(&format!("task job/job.json {task}")));
    assert_eq!(shell.read("tripled/3.npy").values, [9.0; 2]);
    let text = std::fs::read_to_string(shell.path("counter.ron")).unwrap();
    shell.write("counter.ron", &text.replace(r#""gain": 3"#, r#""gain": 4"#));
    assert_mentions(&shell.exits(1, "task job/job.json assemble").stderr, &["has changed"]);
}

#[test]
fn checkpoints_are_of_the_simulation_with_its_values() {
    let shell = exporting(TRIPLED);
    let call = "render counter.ron --checkpoints kept --checkpoint-every 2";
    shell.run(&format!("{call} --export tripled"));
    assert_mentions(&shell.exits(0, &format!("{call} --export tripled --resume")).stderr, &["finished already: 2"]);
    shell.exits(1, &format!("{call} --resume"));
}
