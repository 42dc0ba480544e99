//! The files that a pattern stands for.

use eddyline_io::{Error, Sequence};

use crate::assert_refused;

/// Its first number, its step and its files' numbers, among files that have these.
fn find(place: &str, numbers: &str) -> Result<(i64, u64, String), Error> {
    let folder = tempfile::tempdir().unwrap();
    numbers.split(' ').for_each(|number| std::fs::write(folder.path().join(format!("a-{number}.png")), "").unwrap());
    let Sequence { first, step, paths } = Sequence::find(&folder.path().join(format!("a-{place}.png")))?.unwrap();
    let numbers: Vec<_> = paths.iter().map(|path| &path.file_stem().unwrap().to_str().unwrap()[2..]).collect();
    Ok((first, step, numbers.join(" ")))
}

#[test]
fn numbers_may_be_negative_with_either_padding_and_go_up_in_any_step() {
    for (place, numbers, first, step) in [
        ("####", "-002 -001 0000 0001", -2, 1),
        ("####", "-0002 -0001 0000", -2, 1),
        ("%d", "-10 -5 0 5 10", -10, 5),
        ("####", "1001 1003 1005", 1001, 2),
    ] {
        assert_eq!(find(place, numbers).unwrap(), (first, step, numbers.into()));
    }
}

#[test]
fn the_files_of_a_sequence_with_a_gap_are_still_known() {
    let folder = tempfile::tempdir().unwrap();
    ["-1", "00", "07", "x"].iter().for_each(|name| std::fs::write(folder.path().join(name), "").unwrap());
    assert!(Sequence::files(&folder.path().join("##")).unwrap().unwrap().into_keys().eq([-1, 0, 7]));
}

#[test]
fn an_uneven_gap_is_named() {
    assert_refused(find("##", "01 03 07"), &["a-05.png is missing"]);
    assert_refused(find("##", "01 03"), &["a-02.png is missing"]);
    assert_refused(find("##", "-3 -1 00"), &["number -2 is missing"]);
}
