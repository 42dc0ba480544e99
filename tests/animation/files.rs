//! Keys and modulators as text.

use eddyline_graph::edit::Socket;
use eddyline_graph::{Animation, Document, Input, Source};
use proptest::prelude::*;

use super::{animation, any_animation, input};
use crate::harness::{OrShow, effect, graph, seeded};

#[test]
fn each_form_is_written_as_it_is_read() {
    for text in [
        r#"Keys([(0, (0, 1), "auto"), (1, (2, 3), "flat"), (2, (0, 0), "flat", "hold"), (3, (1, 1))])"#,
        r#"Keys([(0, 0, (slope: 2)), (1, 1, (slope: (0, -1), weight: (0.5, 0.2)), "linear")], "hold", "ping_pong")"#,
        r#"Keys([(0, 0), (1, 1)], "cycle", (0.5, 2), Noise(amount: (1, 0, 1), frequency: 2, octaves: 3, seed: 7))"#,
        r#"Modulated(1, Wave(amount: 1, frequency: 2, shape: "saw"), Burst(amount: 1, decay: 1, scales: true))"#,
    ] {
        assert_eq!(input(text).to_string(), text);
    }
}

#[test]
fn mistakes_are_named() {
    for (text, expected) in [
        ("Keys([])", "at least one key"),
        ("Keys((0, 1))", "at least one key"),
        ("Keys([(1, 0), (1, 1)])", "later than"),
        (r#"Keys([(0, 0, "bezier")])"#, "a key is"),
        ("Keys([(0, 0, (slop: 1))])", "(slope: …, weight: …)"),
        ("Keys([(0, 0, (slope: 1, weight: 2))])", "from 0 to 1"),
        (r#"Keys([(0, 0)], "loop")"#, "`ping_pong`"),
        ("Keys([(0, (0, 0, 0))], (1, 2))", "one to four components"),
        ("Modulated(0, Noise(amount: 1))", "frequency"),
        ("Modulated(0, Noise(amount: 1, frequency: 1, octaves: 99))", "octaves"),
        ("Modulated(0, Burst(amount: 1, decay: -1))", "negative"),
        ("Modulated(0, Burst(amount: (1, 2)))", "each of the value's components"),
        ("Modulated(0, Jitter(amount: 1))", "`Noise`"),
    ] {
        let found = input(text);
        assert!(matches!(&found, Input::Unreadable { reason, .. } if reason.contains(expected)), "{found:?}");
    }
}

fn saved(old: &str, new: Animation) -> String {
    let text = format!("// Mine.\n{}", graph(&format!(r#""sum": add(a: {old})"#), &["sum"]));
    let mut document = effect(&text).document;
    document.graph.set(&Socket::Input("sum".into(), "a".into()), Some(new.into()));
    let saved = document.to_ron_over(&Source::embedded("test.ron", &text));
    assert!(Document::parse(&Source::embedded("test.ron", &saved)).or_show().is_same(&document));
    saved
}

#[test]
fn saving_keeps_the_comments_among_keys_and_leaves_format_1_only_for_newer_keys() {
    let old = "Keys([\n  (0.0, 0), // lit\n  (1.0, 1), // out\n])";
    assert!(saved(old, animation("Keys([(0, 0), (1, 2)])")).contains("format: 1"));
    let new = saved(old, animation(r#"Keys([(0, 0, "auto"), (1, 2)], "cycle", Noise(amount: 1, frequency: 2))"#));
    assert!(new.contains("format: 2") && new.contains("(0.0, 0, \"auto\"), // lit\n  (1.0, 2), // out"), "{new}");

    let apart = r#"Keys([(0, 0), (1, 1)], "cycle", "cycle", [(0, 2), (1, 3)], "cycle")"#;
    assert!(saved(apart, animation(r#"Keys([(0, (0, 2)), (1, (5, 3))], "cycle")"#)).starts_with("// Mine."));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_change_is_saved_without_costing_the_file_its_comments(old in any_animation(), new in any_animation()) {
        prop_assert!(saved(&Input::from(old).to_string(), new).starts_with("// Mine."));
    }
}
