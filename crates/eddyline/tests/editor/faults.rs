//! What fails around the editor is said clearly, and costs no work.

use egui::Key;

use crate::user::User;

const GREY: &str = r#"(format: 1, nodes: {"canvas": grid(field: (0.25, 0.25, 0.25, 1), size: (4, 4))},
    outputs: {"image": (value: From("canvas"))})"#;

#[test]
fn a_save_that_fails_keeps_the_graph_open_and_offers_another_place() {
    let mut user = User::editing(GREY);
    user.add("noise", User::spot(0.0, 0.0));
    std::fs::remove_file(user.path("graph.ron")).unwrap();
    std::fs::create_dir_all(user.path("graph.ron/in_the_way")).unwrap();
    user.control(Key::W);
    user.click("Save");
    assert!(user.sees("was not saved") && user.sees("Cannot write"));
    user.click("Save elsewhere…");
    user.enter("other.ron");
    user.wait_until(|user| user.path("other.ron").exists());
    assert!(user.read("other.ron").contains("noise()"));
}

#[test]
fn after_a_lost_device_the_graph_and_its_history_go_on_with_another() {
    let gpu = eddyline_render::device::open(None).unwrap();
    let mut user = User::editing_on(gpu.clone(), GREY);
    user.picture();
    user.add("noise", User::spot(0.0, 0.0));
    let (instance, _, device, _) = gpu.handles();
    device.destroy();
    user.wait_until(|_| {
        // A device that is destroyed, unlike one that fails, says so only once it is polled.
        instance.poll_all(true);
        gpu.check().is_err()
    });

    let mut user = user.revived(gpu.check().unwrap_err());
    assert!(user.sees("graphics driver failed") && user.graph().nodes.contains_key("noise"));
    assert!(!user.editor().is_worth_reviving(), "a device that fails at once must not be opened for ever");
    user.click("Close");
    user.control(Key::Z);
    user.wait_until(|user| user.editor().is_settled());
    assert!(user.editor().picture().is_none(), "the graph that may have stopped the device waits to be asked");
    user.press(Key::Space);
    user.pause();
    assert_eq!((user.picture().size, user.graph().nodes.len()), ([4, 4], 1));
}

/// A process has one `PATH`, so the test runs itself again with another.
#[cfg(unix)]
#[test]
fn an_ffmpeg_that_dies_is_quoted_and_the_export_can_be_tried_again() {
    use std::os::unix::fs::PermissionsExt;
    const MARK: &str = "EDDYLINE_TEST_WITH_FAILING_FFMPEG";
    /// It gets through the rehearsal, and then writes half a file.
    const FAILING: &str = r#"#!/bin/sh
        for last; do :; done
        [ "$last" = - ] && exec /bin/cat > /dev/null
        echo half > "${last#file:}"; echo "No space left on device" >&2; exit 1"#;

    if std::env::var_os(MARK).is_none() {
        let tools = tempfile::TempDir::new().unwrap();
        std::fs::write(tools.path().join("ffmpeg"), FAILING).unwrap();
        std::fs::set_permissions(tools.path().join("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let again = again.arg("an_ffmpeg_that_dies").env(MARK, "1").env("PATH", tools.path()).output().unwrap();
        let words = String::from_utf8_lossy(&again.stdout);
        return assert!(words.contains("1 passed"), "{words}");
    }
    let mut user = User::editing(GREY);
    user.control(Key::E);
    user.fill("Frames", "0-3");
    user.choose("Format 1", "MP4");
    user.click("Render");
    user.wait_until(|user| user.sees("No space left on device"));
    assert_eq!(std::fs::read_dir(user.path("graph")).into_iter().flatten().count(), 0);
    user.choose("Format 1", "GIF");
    user.click("Render");
    user.wait_until(|user| user.path("graph/graph.gif").exists());
}
