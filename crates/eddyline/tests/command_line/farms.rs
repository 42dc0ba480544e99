//! A farm's tasks, run one by one, give the bytes of a plain render. `tests/farms` runs them on real schedulers.

use std::fs;

use crate::resuming::{FILES, assert_same, render, tank};
use crate::shell::{Shell, assert_mentions};

/// Runs every task twice, and the chunks from last to first. Gives what the last task said.
pub fn run_farm(shell: &Shell, rest: &str) -> String {
    shell.run(&format!("farm openjd job dye.ron {}", rest.replace("TO", "farmed")));
    let job: serde_json::Value = serde_json::from_slice(&fs::read(shell.path("job/job.json")).unwrap()).unwrap();
    let count = |field: &str| job[field].as_array().unwrap().len();
    let task = |task: String| [(); 2].map(|()| shell.exits(0, &format!("task job/job.json {task}")).stderr)[0].clone();
    for variation in 0..count("recipes") {
        task(format!("simulate {variation}"));
        (0..count("chunks")).rev().for_each(|chunk| drop(task(format!("render {variation} {chunk}"))));
    }
    task("assemble".into())
}

#[test]
fn chunks_give_the_same_sequences_and_movies() {
    let (shell, call) = (tank(), format!("{FILES} --frames 3-21x3"));
    render(&shell, "local", &call);
    assert_mentions(&run_farm(&shell, &format!("{call} --chunk 8")), &["finished already: 7"]);
    assert_same(&shell, "farmed", "local");
}

#[test]
fn chunks_give_the_same_looping_sheet() {
    let (shell, call) =
        (tank(), "-o TO/sheet.png -o motion=TO/motion.png --frames 4-18x2 --sheet 4x2 --loop --target godot");
    render(&shell, "local", call);
    assert_mentions(&run_farm(&shell, &format!("{call} --chunk 7")), &["finished already: 16"]);
    assert_same(&shell, "farmed", "local");
}

#[test]
fn variations_end_in_the_same_contact_sheet() {
    let (shell, call) = (tank(), "-o TO/a.#.png --frames 0-5 --vary stir=1,2");
    render(&shell, "local", call);
    run_farm(&shell, &format!("{call} --chunk 3"));
    assert_same(&shell, "farmed", "local");
    assert_eq!(shell.list("job/checkpoints"), ["stir_1", "stir_2"]);
}

#[test]
fn a_schedulers_files_hold_none_of_the_users_text() {
    let shell = tank();
    for (scheduler, files) in [("slurm", &["submit.sh", "task.sh"][..]), ("openjd", &["template.json"])] {
        shell.run(&format!(
            r#"farm {scheduler} 'my $job' dye.ron --frames 0-59 -o '$(odd) "{{{{x}}}}".##.png' --program 'a $b'"#
        ));
        let text: String =
            files.iter().map(|name| fs::read_to_string(shell.path("my $job").join(name)).unwrap()).collect();
        assert!(!text.contains("odd") && !text.contains("my $job"), "{text}");
        assert_mentions(
            &text,
            if scheduler == "slurm" { &["'a $b'", "last_chunk=2"] } else { &[r#""a $b""#, r#""0-2""#] },
        );
    }
    shell.run("task 'my $job/job.json' render 0 2");
    assert!(shell.path(r#"$(odd) "{{x}}".59.png"#).exists());
}

#[test]
fn a_job_that_cannot_run_is_refused() {
    let shell = tank();
    for (call, naming) in [
        ("-o a.png --frames 0-9", "####"),
        ("--vary stir=1,x", "`x`"),
        ("-o dye.ron/a.gif", "in the way"),
        ("--frames 0-9999 --chunk 2", "--chunk"),
    ] {
        assert_mentions(&shell.exits(1, &format!("farm slurm job dye.ron {call}")).stderr, &[naming]);
        assert!(!shell.path("job").exists());
    }
    shell.run("farm slurm job dye.ron --frames 0-9");
    assert_mentions(&shell.exits(1, "task job/job.json render 0 1").stderr, &["no chunk 1"]);
    assert_mentions(&shell.exits(1, "task job/job.json simulate 1").stderr, &["no variation 1"]);
    assert_mentions(&shell.exits(1, "task dye.ron assemble").stderr, &["dye.ron is not a job"]);
    shell.write("dye.ron", &include_str!("../fixtures/dye.ron").replace("#ffa040", "#ffa041"));
    assert_mentions(&shell.exits(1, "task job/job.json render 0 0").stderr, &["job.json", "has changed"]);
    shell.exits(2, "task job/job.json render 0");

    shell.write("mine/task.sh", "precious");
    assert_mentions(&shell.exits(1, "farm slurm mine dye.ron").stderr, &["task.sh would be replaced"]);
    assert_eq!(shell.contents("mine"), [("task.sh".into(), b"precious".into())]);
}

#[test]
fn a_moved_job_fills_the_gaps_in_its_own_checkpoints() {
    let shell = tank();
    shell.run("farm slurm old dye.ron --frames 0-9 --chunk 4");
    shell.run("task old/job.json simulate 0");
    fs::rename(shell.path("old"), shell.path("new")).unwrap();
    let before = shell.list("new/checkpoints");
    fs::remove_file(shell.path("new/checkpoints/000004.checkpoint")).unwrap();
    shell.run("task new/job.json simulate 0");
    assert!(shell.list("new/checkpoints") == before && !shell.path("old").exists());
}

/// The bytes that a shell's children have read are added to its own.
#[cfg(target_os = "linux")]
fn bytes_read_by(shell: &Shell, task: &str) -> u64 {
    let mut sh = std::process::Command::new("sh");
    sh.args(["-c", &format!(r#""$0" task job/job.json {task} && grep rchar /proc/$$/io"#)])
        .arg(crate::shell::program());
    let said = String::from_utf8(sh.current_dir(shell.path(".")).output().unwrap().stdout).unwrap();
    said.split_whitespace().last().unwrap().parse().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_task_reads_only_its_own_stretch_of_a_video() {
    let shell = Shell::new();
    shell.write("copy.ron", r#"(format: 1, outputs: {"out": (value: image(file: "clip.mov"))})"#);
    let bytes_read = |frames: u32| {
        let mut ffmpeg = std::process::Command::new("ffmpeg");
        let making =
            format!("-v error -y -f lavfi -i testsrc=s=128x128 -frames:v {frames} -c:v rawvideo -pix_fmt rgb24");
        assert!(ffmpeg.args(making.split(' ')).arg(shell.path("clip.mov")).status().unwrap().success());
        shell.run(&format!("farm slurm job copy.ron --frames {} -o out.#.npy", frames / 2));
        bytes_read_by(&shell, "render 0 0")
    };
    let (short, long) = (bytes_read(100), bytes_read(1000));
    assert!(long < short + 200 * 128 * 128 * 3, "{long} against {short}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_task_reads_only_its_own_frames_of_the_footage_and_still_notices_a_change() {
    let shell = Shell::new();
    shell.run("render counter.ron --set size=256,256 --frames 0-79 -o shot.##.npy");
    shell.write("copy.ron", r#"(format: 1, outputs: {"out": (value: array(file: "shot.##.npy"))})"#);
    let bytes_read = |last: u32| -> u64 {
        (last + 1..80).for_each(|frame| fs::remove_file(shell.path(&format!("shot.{frame:02}.npy"))).unwrap());
        shell.run("farm slurm job copy.ron --frames 0-3 --chunk 2 -o out.#.npy");
        fs::remove_dir_all(shell.path("job/checkpoints/frames")).ok();
        bytes_read_by(&shell, "render 0 0")
    };
    let (long, short) = (bytes_read(79), bytes_read(3));
    assert!(long < short + 8 * 256 * 256 * 4, "{long} against {short}");

    let changed = shell.path("shot.03.npy");
    let modified = changed.metadata().unwrap().modified().unwrap();
    fs::write(&changed, fs::read(shell.path("shot.02.npy")).unwrap()).unwrap();
    fs::File::open(changed).unwrap().set_modified(modified).unwrap();
    assert_mentions(&shell.exits(1, "task job/job.json render 0 0").stderr, &["has changed"]);
}

#[test]
fn a_job_of_format_1_still_runs() {
    let shell = tank();
    shell.write("job/job.json", include_str!("../fixtures/job_1.json"));
    shell.run("task job/job.json render 1 1");
    shell.run("render dye.ron --set stir=2 --frames 7 -o dye=local.npy");
    assert_eq!(shell.read("dye_stir_2.7.npy"), shell.read("local.npy"));
}
