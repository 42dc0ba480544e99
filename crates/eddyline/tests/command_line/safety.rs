//! No render loses a file of the user's, mixes its frames with another's, or leaves litter.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::shell::{Shell, assert_mentions};

/// Only `picture` reads the file, and no output the sequences.
const TWO: &str = r#"(
    format: 1,
    parameters: {"file": (type: File, default: "rock.png")},
    nodes: {"unused": image(file: "shot.####.png"), "handles": image(file: "early.##.png")},
    outputs: {
        "picture": (value: image(file: Param("file"))),
        "mask": (value: grid(field: sphere(), size: (16, 16))),
        "flow": (value: grid(field: (1, 0), size: (16, 16))),
    },
)"#;

fn with_inputs() -> Shell {
    let shell = Shell::new();
    shell.write("two.ron", TWO);
    shell.run("render counter.ron --frames 1 -o rock.png");
    ["shot.1001.png", "early.-01.png", "a_contact_sheet.png"]
        .iter()
        .for_each(|name| drop(fs::copy(shell.path("rock.png"), shell.path(name))));
    shell
}

#[track_caller]
fn assert_refused_untouched(shell: &Shell, call: &str, parts: &[&str]) {
    let before = shell.contents(".");
    assert_mentions(&shell.exits(1, call).stderr, parts);
    assert!(shell.contents(".") == before, "{call}");
}

/// A render that goes on until it is stopped, once it has written this file.
fn endless(shell: &Shell, rest: &str, written: &str) -> Child {
    let mut command = shell.command(&format!("render counter.ron {rest}"));
    let mut render = command.stderr(Stdio::null()).spawn().unwrap();
    while !shell.path(written).exists() {
        assert_eq!(render.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    render
}

#[test]
fn no_output_touches_a_file_or_a_sequence_that_the_graph_names() {
    let shell = with_inputs();
    for (rest, harm) in [
        ("-o mask=rock.png", "overwrite rock.png"),
        ("-o picture=nowhere/../rock.png", "overwrite"),
        ("-o mask=shot.####.png --frames 0-2", "add frames"),
        ("-o mask=shot.1002.png", "add frames"),
        ("-o mask=early.00.png", "add frames"),
        ("-o mask=nowhere/../shot.#.png --frames 999-1000", "add frames"),
        ("-o a.png --set file=a_contact_sheet.png --vary seed=1,2", "overwrite a_contact_sheet.png"),
        ("-o mask=new/x.png -o flow=new/../new/x.png", "two outputs"),
    ] {
        assert_refused_untouched(&shell, &format!("render two.ron {rest}"), &[harm]);
    }
    fs::copy(shell.path("rock.png"), shell.path("rock.png.png")).unwrap();
    let call = "render two.ron --set file=a_contact_sheet.png -o {file}.png --vary file=rock.png,rock.png.png";
    assert_refused_untouched(&shell, call, &["overwrite rock.png.png"]);
}

#[test]
fn a_graphs_own_mesh_is_spared_while_another_is_baked() {
    let shell = with_inputs();
    shell.write("two.ron", &TWO.replace("format: 1,", r#"format: 1, export: (mesh: "own.glb"),"#));
    shell.write("own.glb", "modelled by hand");
    assert_refused_untouched(&shell, "render two.ron --mesh builtin:ring.obj -o flow=own.glb", &["overwrite own.glb"]);
}

#[test]
fn a_file_that_eddyline_names_is_replaced_only_while_it_is_as_eddyline_left_it() {
    for (call, companions) in [
        ("render two.ron -o mask=b.png --frames 0-3 --sheet 2x2", &["b.json"][..]),
        ("render two.ron -o mask=b.png --frames 0-3 --sheet 2x2 --target unity", &["b.json", "b.shader"]),
        ("render two.ron -o flow=b.png --target godot", &["b.json", "b.gdshader"]),
        ("render two.ron -o mask=b.png --vary seed=1,2", &["b_contact_sheet.png"]),
        ("farm openjd . two.ron -o mask=b.png", &["template.json"]),
    ] {
        let shell = with_inputs();
        shell.run(call);
        fs::remove_dir_all(shell.path("checkpoints")).ok();
        for name in companions {
            let ours = fs::read(shell.path(name)).unwrap();
            let mut edited = ours.clone();
            edited[ours.len() / 2] ^= 1;
            for theirs in [b"{\"mine\": 1}".to_vec(), edited] {
                fs::write(shell.path(name), theirs).unwrap();
                assert_refused_untouched(&shell, call, &[name, "edited"]);
            }
            let checked_out = String::from_utf8(ours.clone()).map(|text| text.replace('\n', "\r\n").into_bytes());
            fs::write(shell.path(name), checked_out.unwrap_or(ours)).unwrap();
        }
        shell.run(call);
    }
}

#[test]
fn checkpoints_may_share_a_folder_with_the_users_files() {
    let shell = with_inputs();
    shell.write("inputs.json", "{}");
    let before = shell.contents(".");
    shell.run("render two.ron -o picture=b.png --checkpoints .");
    assert!(before.iter().all(|(name, bytes)| fs::read(shell.path(name)).unwrap() == *bytes));
}

#[test]
fn a_read_only_frame_is_refused_before_any_is_written() {
    let shell = Shell::new();
    shell.write("a.2.npy", "approved");
    let mut permissions = shell.path("a.2.npy").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(shell.path("a.2.npy"), permissions).unwrap();
    assert_refused_untouched(&shell, "render counter.ron -o a.#.npy --frames 0-3", &["a.2.npy", "read-only"]);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_written_again_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let (shell, files) = (Shell::new(), [("a.png", 0o600), ("a.gif", 0o666), ("a.mp4", 0o640)]);
    for (name, mode) in files {
        shell.write(name, "old");
        fs::set_permissions(shell.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    shell.run("render counter.ron -o a.png -o a.gif -o a.mp4 --frames 0");
    assert_eq!(files.map(|(name, _)| (name, shell.path(name).metadata().unwrap().permissions().mode() & 0o777)), files);
}

#[test]
fn a_second_render_may_write_only_frames_that_the_first_will_not() {
    let shell = Shell::new();
    let mut first = endless(&shell, "-o out/f.###.npy --frames 10-1000000000x2", "out/f.010.npy");
    let clashes =
        ["f.###.npy --frames 0-10", "f.%d.npy --frames 1009-1011", "f.010.npy", "../out/f.$F3.npy --frames 10"];
    let outcomes = clashes.map(|rest| shell.command(&format!("render counter.ron -o out/{rest}")).output().unwrap());
    let apart = ["f.###.npy --frames 0-9", "f.###.npy --frames 11-15x2", "g.###.npy --frames 10"];
    let statuses =
        apart.map(|rest| shell.command(&format!("render counter.ron -o out/{rest}")).output().unwrap().status);
    first.kill().unwrap();
    first.wait().unwrap();
    outcomes.iter().for_each(|said| assert_mentions(&String::from_utf8_lossy(&said.stderr), &["another render"]));
    assert!(statuses.iter().all(|status| status.success()));
    shell.run("render counter.ron -o out/f.010.npy");
}

#[test]
fn resuming_clears_what_a_killed_render_left_among_its_checkpoints() {
    let (shell, call) = (Shell::new(), "-o #.npy --checkpoints saved --checkpoint-every 1000000000 --resume --frames");
    let mut render = endless(&shell, &format!("{call} 0-999999999"), "1.npy");
    render.kill().and_then(|()| render.wait()).unwrap();
    assert!(shell.list("saved").iter().any(|name| name.starts_with('.')));
    shell.run(&format!("render counter.ron {call} 0-1"));
    assert_eq!(shell.list("saved"), ["000000.checkpoint", "frames"]);
}

const DRAFTS: &str = "--frames 0-1000000000 -o out/a.gif -o out/b.csv -o #.npy";

#[cfg(unix)]
#[test]
fn a_signal_to_end_clears_the_drafts_away() {
    use std::os::unix::process::ExitStatusExt;
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGUSR1] {
        let shell = Shell::new();
        let mut render = endless(&shell, DRAFTS, "1.npy");
        let drafts = shell.list("out").iter().filter(|name| name.ends_with(".part")).count();
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", render.id())]).status().unwrap();
        assert_eq!((drafts, render.wait().unwrap().signal(), shell.list("out").len()), (2, Some(signal), 0));
    }
}

#[test]
fn the_next_render_clears_away_what_a_killed_one_left_but_not_what_a_live_one_has() {
    let shell = Shell::new();
    let mut render = endless(&shell, DRAFTS, "1.npy");
    let live = shell.list("out");
    shell.run("render counter.ron -o out/c.npy");
    let beside_it = shell.list("out");
    render.kill().unwrap();
    render.wait().unwrap();
    assert_eq!(beside_it, [live, vec!["c.npy".into()]].concat());
    shell.run("render counter.ron -o out/c.npy");
    assert_eq!(shell.list("out"), ["c.npy"]);
}
