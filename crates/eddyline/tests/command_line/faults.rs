//! When the machine or a shader fails, the command says why, fails, and leaves only whole files.

use crate::shell::{Shell, assert_mentions};

fn with_code(body: &str) -> Shell {
    let shell = Shell::new();
    shell.write("spin.ron", r#"(format: 1, name: "spin", help: "", inputs: {"field": (type: Scalar, reads: [Cell, Sample])}, output: (element: Scalar))"#);
    shell.write(
        "spin.wgsl",
        &format!("fn value(cell: Cell, in: Inputs) -> f32 {{ var x = in.field; {body} return x; }}"),
    );
    let nodes = r#""stuck": spin(field: grid(field: 1, size: (512, 512)))"#;
    let outputs = r#""x": (value: From("stuck")), "image": (value: From("stuck"), role: Colour)"#;
    shell.write(
        "graph.ron",
        &format!(r#"(format: 1, imports: ["spin.ron"], nodes: {{{nodes}}}, outputs: {{{outputs}}})"#),
    );
    shell
}

#[test]
fn a_shader_that_never_ends_is_stopped_and_named() {
    let loops =
        ["while x > 0.0 { x += 1.0; }", "loop { for (var i = 0; i < 9; i++) { x += 1.0; } if x < 0.0 { break; } }"];
    for (body, output) in loops.into_iter().zip(["x=out.npy", "image=out.png"]) {
        let shell = with_code(body);
        assert_mentions(&shell.exits(1, &format!("render graph.ron -o {output}")).stderr, &["stuck", "doesn't end"]);
        assert!(!shell.list(".").iter().any(|name| name.starts_with("out")));
    }
}

#[test]
fn a_long_loop_that_ends_is_left_alone() {
    let shell = with_code("if all(cell.index == vec3i()) { while x < 50000.0 { x += 1.0; } }");
    shell.run("render graph.ron -o out.npy");
    assert_eq!(shell.read("out.npy").values[..2], [50_000.0, 1.0]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_only_what_needs_one_fails() {
    let shell =
        Shell::new().with_variable("VK_DRIVER_FILES", "/dev/null").with_variable("VK_ICD_FILENAMES", "/dev/null");
    shell.run("check counter.ron");
    shell.run("farm slurm job counter.ron");
    assert_mentions(&shell.exits(1, "render counter.ron").stderr, &["driver", "mesa-vulkan-drivers"]);
}

/// A limit on a file's size fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_other() {
    let limited = r#"ulimit -f 16; exec "$0" render counter.ron --set size=256,256 "$@""#;
    for (rest, naming) in [("-o out.npy", "out.npy"), ("-o places=out.exr", "out.exr")] {
        let shell = Shell::new();
        shell.write(naming, "old");
        let mut command = std::process::Command::new("sh");
        command.args(["-c", limited]).arg(crate::shell::program()).args(rest.split(' ')).current_dir(shell.path("."));
        let output = command.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write", naming]);
        assert_eq!((output.status.code(), shell.list(".").len()), (Some(1), 2));
        assert_eq!(shell.contents(".")[1].1, b"old");
    }
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Shell::new().command("nodes").stdout(writer).output().unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write to stdout"]);
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn each_shell_gets_completions_for_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_mentions(&Shell::new().run(&format!("completions {shell}")), &["render", "checkpoint-every"]);
    }
}
