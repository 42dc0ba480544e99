//! Where outputs go: formats, frame numbers, folders and existing files.

use std::fs;
use std::path::Path;

use eddyline_io::{Format, Pattern, prepare, write_text};

use crate::assert_refused;

#[test]
fn the_extension_picks_the_format_in_any_case() {
    for (name, format) in [
        ("a.PNG", Format::Png),
        ("a.jpg", Format::Jpeg),
        ("a.Jpeg", Format::Jpeg),
        ("a.png.gif", Format::Gif),
        ("a.npy", Format::Npy),
    ] {
        assert_eq!(Format::of(Path::new(name)).unwrap(), format);
    }
    assert_refused(Format::of(Path::new("a.xyz")), &["extension .xyz", ".png", ".npy"]);
    assert_refused(Format::of(Path::new("fire")), &["fire", "no extension"]);
}

#[test]
fn each_spelling_of_the_frame_number_pads_and_never_truncates() {
    for (text, expected) in [
        ("d.####.npy", "d.0123.npy"),
        ("d.%04d.npy", "d.0123.npy"),
        ("d.$F4.npy", "d.0123.npy"),
        ("#.png", "123.png"),
        ("take #2.##v.png", "take #2.123v.png"),
        ("%d.png", "123.png"),
        ("$F_a.png", "123_a.png"),
        ("C#/煙#####-$F.png", "C#/煙00123-123.png"),
    ] {
        let pattern = Pattern::new(Path::new(text));
        assert!(pattern.is_numbered(), "{text}");
        assert_eq!(pattern.at(123), Path::new(expected));
        assert_eq!(pattern.to_string(), text);
    }
}

#[test]
fn lookalikes_are_not_frame_numbers() {
    for text in
        ["C#/a.png", "take #2.png", "#fire.png", "$Fire.png", "50%.png", "my%20dust.png", "$F99999999999.png", ""]
    {
        let pattern = Pattern::new(Path::new(text));
        assert!(!pattern.is_numbered(), "{text}");
        assert_eq!(pattern.at(7), Path::new(text));
    }
}

#[test]
fn preparing_makes_folders_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    prepare(&folder.path().join("été 1/b/out.png")).unwrap();
    assert_eq!(fs::read_dir(folder.path().join("été 1/b")).unwrap().count(), 0);
}

#[test]
fn preparing_refuses_a_path_that_cannot_be_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let inside = |name: &str| folder.path().join(name);
    fs::write(inside("file"), "").unwrap();
    fs::create_dir(inside("taken.png")).unwrap();
    assert_refused(prepare(&inside("taken.png")), &["taken.png", "folder"]);
    assert_refused(prepare(&inside("new.png/")), &["new.png", "folder"]);
    assert_refused(prepare(&inside("file/out.png")), &["out.png", "a file is in the way"]);
    assert_refused(prepare(&inside(&"x".repeat(300))), &["xxx"]);
}

#[test]
fn an_existing_file_is_replaced_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    write_text(&path, "first", false).unwrap();
    prepare(&path).unwrap();
    assert_refused(write_text(&path, "second", false), &["mine.ron", "already exists"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "first");
    write_text(&path, "third", true).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "third");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_written_file_has_ordinary_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, plain] = ["ours", "plain"].map(|name| folder.path().join(name));
    write_text(&ours, "", false).unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(ours.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    write_text(&link, "new", true).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(file).unwrap(), "new");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_is_yet_to_be_written_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link, ring] = ["file", "link", "ring"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("file", &link).unwrap();
    std::os::unix::fs::symlink("ring", &ring).unwrap();
    assert_eq!(eddyline_io::real_path(&link), eddyline_io::real_path(&file));
    write_text(&link, "new", true).unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), "new");
    assert!(write_text(&ring, "new", true).is_err() && link.is_symlink() && eddyline_io::real_path(&ring).is_symlink());
}
