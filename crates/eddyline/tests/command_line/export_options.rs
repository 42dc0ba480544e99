//! A graph's export options, and the flags that override them.

use eddyline_io::Source;

use crate::shell::{COUNTER, Shell, assert_mentions};

fn exporting(export: &str) -> Shell {
    let shell = Shell::new();
    shell.write("counter.ron", &COUNTER.replace("format: 1,", &format!("format: 1,\nexport: ({export}),")));
    shell
}

fn bits(shell: &Shell, name: &str) -> u8 {
    eddyline_io::read_header(Source::File(&shell.path(name))).unwrap().picture_bits.unwrap()
}

#[test]
fn the_graphs_options_apply_unless_a_flag_overrides_them() {
    let shell = exporting(r#"frames: "1", bits: 16, files: {"places, count": "own.png"}"#);
    shell.run("render counter.ron");
    assert_eq!((bits(&shell, "own.png"), shell.read("own.png").values[2]), (16, 1.0));
    for (flags, expected) in [("", 16), ("--bits 8", 8), ("--bits none", 8)] {
        shell.run(&format!("render counter.ron -o other.png {flags}"));
        assert_eq!(bits(&shell, "other.png"), expected, "{flags}");
    }
}

#[test]
fn other_files_than_the_graphs_own_are_no_sheet_and_ignore_what_they_cannot_use() {
    let shell =
        exporting(r#"frames: "2-5", sheet: "2x2", crop: true, loop: 0.5, bits: 16, files: {"count": "own.png"}"#);
    shell.run("render counter.ron -o still.npy -o still.jpg");
    shell.run("render counter.ron --frames 0-1 -o #.png");
    assert_eq!(shell.read("still.npy").values, [2.0; 8]);
    assert_eq!((shell.read("0.png").values[0], shell.read("1.png").values[0]), (0.0, 1.0));
    assert_eq!(shell.list("."), ["0.png", "1.png", "counter.ron", "still.jpg", "still.npy"]);
}

#[test]
fn a_flag_that_no_file_can_follow_is_refused() {
    let shell = Shell::new();
    for (status, call, naming) in [
        (1, "-o a.png --bits 32", "EXR"),
        (1, "-o a.jpg --bits 16", "16 bits"),
        (1, "-o a.mp4 --premultiplied", "alpha"),
        (1, "-o a.exr --premultiplied=false", "always premultiplied"),
        (1, "-o a.exr --flow-scale 2", "as they are"),
        (1, "-o a.png -o a.mov --colour-space acescg", "needs an EXR"),
        (1, "-o a.tga -o a.gif --colour-space rec2020", "a PNG"),
        (1, "-o a.exr --sheet 2x2 --colour-space acescg", "no sheet"),
        (2, "-o a.png --colour-space p3", "rec709, rec2020, acescg"),
        (1, "-o a.gif --mute", "an MP4"),
        (1, "-o a.png --crop", "`sheet`"),
        (1, "-o a.gif --sheet 2x2", "PNG"),
        (1, "-o a.png --loop", "more than one frame"),
        (1, "-o a.png --bake uv", ".glb"),
        (1, "-o a.####.mp4", "no frame number"),
        (2, "-o a.png --bits 12", "8, 16 or 32"),
        (2, "-o a.png --sheet 0x4", "from 1 to"),
        (2, "-o a.png --fit 0,0.6,0.5,1", "rise from 0 to 1"),
        (2, "-o a.png --flow-scale NaN", "auto"),
        (2, "-o a.png --target cryengine", "unity, unreal"),
    ] {
        assert_mentions(&shell.exits(status, &format!("render counter.ron {call}")).stderr, &[naming]);
    }
    assert_eq!(shell.list("."), ["counter.ron"]);
}

#[test]
fn a_mistake_in_the_export_is_checked_at_its_line() {
    for (export, naming) in [
        ("sheat: 8", "did you mean `sheet`?"),
        ("pivot: (0.5, 2)", "from 0 to 1"),
        ("bits: 8, bits: 16", "twice"),
        (r#"files: {"count,": "a.png"}"#, "commas"),
        (r#"files: {"count,plaecs": "a.png"}"#, "did you mean `places`?"),
        (r#"files: {"count": "a.xyz"}"#, ".xyz"),
        (r#"frames: "0-1", files: {"places,places,count": "a.gif"}"#, "need 5"),
    ] {
        assert_mentions(&exporting(export).exits(1, "check counter.ron").stderr, &["counter.ron:3", naming]);
    }
}

#[test]
fn a_sequence_that_the_graph_reads_is_never_overwritten() {
    let shell = Shell::new();
    shell.run("render counter.ron --frames 3-5 -o shot.###.png");
    let call = "render reference/image --set image=shot.###.png -o shot.%03d.png --frames";
    assert_mentions(&shell.exits(1, &format!("{call} 0-8x4")).stderr, &["overwrite", "shot.004.png"]);
    assert_mentions(&shell.exits(1, &format!("{call} 0-2")).stderr, &["add frames"]);
}

#[cfg(unix)]
#[test]
fn an_input_is_known_behind_a_link_of_another_name() {
    let shell = Shell::new();
    shell.run("render counter.ron --frames 3-5 -o plates/take_#.png");
    for frame in 3..=5 {
        std::os::unix::fs::symlink(format!("plates/take_{frame}.png"), shell.path(&format!("{frame}.png"))).unwrap();
    }
    for (input, output) in [("#.png", "#.png"), ("#.png", "plates/take_#.png"), ("plates/take_#.png", "#.png")] {
        let refusal = shell.exits(1, &format!("render reference/image --set image={input} --frames 0-9 -o {output}"));
        assert_mentions(&refusal.stderr, &["overwrite", "3.png"]);
    }
}

#[test]
fn two_patterns_that_meet_at_a_later_frame_are_refused() {
    let refusal = Shell::new().exits(1, "render counter.ron --frames 0-10 -o #.png -o places=##.png");
    assert_mentions(&refusal.stderr, &["two outputs"]);
}
