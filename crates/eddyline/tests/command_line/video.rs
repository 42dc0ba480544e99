//! Video, as ffmpeg reads it back.

use std::process::Command;

use crate::shell::{Shell, assert_mentions};

/// sRGB (220, 90, 30) in the top left quarter, at an alpha of 0.6 from the second frame on, and nothing elsewhere.
const CORNER: &str = r##"(
    format: 1,
    fps: 23.976,
    nodes: {
        "paint": multiply(a: "#dc5a1e", b: Expr("if(frame > 0, 0.6, 1)")),
    },
    outputs: {"image": (value: grid(field: multiply(a: From("paint"), b: box(centre: (0, 0.75), extent: (1, 0.75))), size: (65, 49)))},
)"##;

fn corner() -> Shell {
    let shell = Shell::new();
    shell.write("corner.ron", CORNER);
    shell
}

pub fn run_on(shell: &Shell, name: &str, call: &str, after: &str) -> Vec<u8> {
    let mut words = call.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).arg("-i").arg(shell.path(name)).args(after.split_whitespace()).output();
    let output = output.expect("these tests need ffmpeg, which `cargo xtask test` installs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn each_format_keeps_its_frames_rate_colours_and_alpha() {
    let shell = corner();
    let names = ["-a:1%.mp4", "b.MOV", "c.webm"];
    shell.run(&format!("render corner.ron --frames 0-2 --output={} -o {} -o {}", names[0], names[1], names[2]));
    for (name, decoder, [width, height], faded) in [
        (names[0], "", [66, 50], [175, 70, 21, 255]),
        (names[1], "", [65, 49], [220, 90, 30, 153]),
        (names[2], "-c:v libvpx-vp9", [65, 49], [220, 90, 30, 153]),
    ] {
        let stream = String::from_utf8(run_on(&shell, name, "ffprobe -v error -show_streams", "")).unwrap();
        assert_mentions(&stream, &[&format!("width={width}"), "r_frame_rate=24000/1001", "color_space=bt709"]);
        let frames = run_on(&shell, name, &format!("ffmpeg -v error {decoder}"), "-f rawvideo -pix_fmt rgba -");
        assert_eq!(frames.len(), 3 * width * height * 4, "{name}");
        let nothing = [0, 0, 0, if faded[3] == 255 { 255 } else { 0 }];
        for (frame, y, expected) in [(0, 8, [220, 90, 30, 255]), (2, 8, faded), (2, 44, nothing)] {
            let found = &frames[4 * ((frame * height + y) * width + 8)..][..4];
            assert!(
                found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 3),
                "{name}: {found:?}"
            );
        }
    }
}

/// The last frame is hours away, so a test that ends has simulated nothing.
#[test]
fn without_ffmpeg_a_video_is_refused_with_how_to_get_it() {
    let shell = Shell::new().with_variable("PATH", "nowhere");
    let refusal = shell.exits(1, "render counter.ron --frames 1000000000 -o out.mp4").stderr;
    assert_mentions(&refusal, &["out.mp4 needs ffmpeg", "apt install ffmpeg", "ffmpeg.org"]);
    assert_eq!(shell.list("."), ["counter.ron"]);
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_dies_is_quoted_and_leaves_the_old_file() {
    use std::os::unix::fs::PermissionsExt;
    /// It gets through the rehearsal, and then writes half a file.
    const FAILING: &str = r#"#!/bin/sh
        for last; do :; done
        [ "$last" = - ] && exec /bin/cat > /dev/null
        echo half > "${last#file:}"; echo "No space left on device" >&2; exit 1"#;
    let shell = Shell::new().with_variable("PATH", "bin");
    shell.write("bin/ffmpeg", FAILING);
    std::fs::set_permissions(shell.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    shell.write("out/a.mp4", "old");
    // Small frames fit in the pipe, so that the failure shows only at the end.
    for size in ["4,2", "512,512"] {
        let failure = shell.exits(1, &format!("render counter.ron --set size={size} --frames 0-3 -o out/a.mp4")).stderr;
        assert_mentions(&failure, &["out/a.mp4", "No space left on device"]);
        assert_eq!(shell.list("out"), ["a.mp4"]);
        assert_eq!(std::fs::read(shell.path("out/a.mp4")).unwrap(), b"old");
    }
}

#[test]
fn a_render_that_fails_leaves_no_video() {
    let shell = Shell::new();
    let failing = r#"nodes: {"few": assert(value: From("zone"), low: 0, high: 3),"#;
    shell.write("counter.ron", &crate::shell::COUNTER.replace("nodes: {", failing));
    assert_mentions(&shell.exits(1, "render counter.ron --frames 0-9 -o a.webm -o b.gif").stderr, &["frame 4"]);
    assert_eq!(shell.list("."), ["counter.ron"]);
}
