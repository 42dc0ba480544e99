//! Graph files: what is saved loads as it was, and old files keep opening.

mod documents;
mod rewriting;

use std::path::{Path, PathBuf};

use eddyline_compile::Target;
use eddyline_graph::{Document, Export, ExportOptions, Input, Kind, Source};
use eddyline_render::{Disk, Effect, built_in};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::harness::{LIBRARY, OrShow, Run, graph, largest_difference, seeded};

#[track_caller]
fn load(text: &str) -> Document {
    Document::parse(&Source::embedded("test.ron", text)).or_show()
}

/// Saving loses nothing, and saving again changes nothing. Gives the saved text.
#[track_caller]
fn assert_stable(document: &Document) -> String {
    let saved = document.to_ron();
    let reloaded = load(&saved);
    assert_eq!(reloaded.to_ron(), saved);
    assert!(reloaded == *document, "something was lost in saving\n{saved}\n{document:?}\n{reloaded:?}");
    saved
}

const FIXTURES: &[&str] = &["format_1/graph.ron", "format_1/lists.ron", "format_2/graph.ron"];

fn fixture(name: &str) -> PathBuf {
    Path::new("fixtures").join(name)
}

#[test]
fn every_built_in_graph_and_group_survives_saving() {
    for source in built_in::graphs().values() {
        assert_stable(&load(&source.text));
    }
    for kind in LIBRARY.kinds().into_values() {
        if let Kind::Group(group) = kind {
            assert_stable(&Document { graph: group.written.clone(), ..Document::default() });
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_document_survives_saving(document in documents::any_document()) {
        assert_stable(&document);
    }

    #[test]
    fn any_document_compiles_or_is_refused(document in documents::any_document()) {
        eddyline_fuzz::exercise(Document { imports: Vec::new(), ..document }.to_ron());
    }

    /// Such a file mostly still parses, so it goes deep into the compiler.
    #[test]
    fn a_graph_with_its_words_swapped_compiles_or_is_refused(graph: Index, swaps: [[Index; 2]; 2]) {
        let graphs: Vec<_> = built_in::graphs().into_iter().filter(|(name, _)| name.starts_with("reference/")).collect();
        let mut words: Vec<_> = graph.get(&graphs).1.text.split_inclusive(['"', '(', ')', ':', ',']).collect();
        for [a, b] in swaps {
            let first = a.index(words.len());
            let alike: Vec<_> = (0..words.len()).filter(|&other| words[other].bytes().last() == words[first].bytes().last()).collect();
            words.swap(first, *b.get(&alike));
        }
        eddyline_fuzz::exercise(words.concat());
    }

    #[test]
    fn a_mangled_file_opens_and_saves_or_is_refused_with_a_place(
        name in select(FIXTURES), cut: Index, length in 0..12_usize, paste: Index,
    ) {
        let original = Source::read(&fixture(name), &Disk).unwrap();
        let mut text: Vec<_> = original.text.chars().collect();
        let [cut, paste] = [cut, paste].map(|place| place.index(text.len() - length));
        let moved: Vec<_> = text.drain(cut..cut + length).collect();
        text.splice(paste..paste, moved);
        let mangled = Source::typed("mangled.ron", &String::from_iter(text), original.folder.as_ref().unwrap());
        let checked = Effect::new(mangled, &LIBRARY).and_then(|effect| {
            assert_stable(&effect.document);
            effect.check(&Target::default())
        });
        if let Err(errors) = checked {
            let shown = errors.to_string();
            prop_assert!(shown.contains("mangled.ron:") || shown.contains("mangled.ron has no outputs"), "{}", shown);
        }
    }
}

#[test]
fn a_file_of_format_1_still_opens_and_means_the_same() {
    let effect = Effect::open(&fixture("format_1/graph.ron"), &LIBRARY).or_show();
    // Frame 2 is at 1 s, after two steps of pre-roll and two more.
    assert_eq!(Run::new(&effect).numbers(2), [4.0, 2.0, 4.0, 9.0, 12.0, 2.0, 5.0, 1.0, 80.0]);
    let Document { settings, export, graph, .. } = &effect.document;
    assert_eq!(settings.values(), [4.0, 7.0, 2.0, 1.0]);
    assert_eq!(export.frames.unwrap().iter().collect::<Vec<_>>(), [0, 2, 4, 6, 8]);
    assert_eq!((graph.nodes["keyed"].note.as_str(), graph.layout["keyed"]), ("A remark.", (-120.5, 40.0)));
}

#[test]
fn format_1s_lists_meshes_and_export_settings_still_mean_the_same() {
    let effect = Effect::open(&fixture("format_1/lists.ron"), &LIBRARY).or_show();
    effect.check_export(&Target::default()).or_show();
    assert_stable(&effect.document);
    let outputs = Run::new(&effect).frame(0);
    let heading = 4.0_f32.atan2(3.0).to_degrees();
    // The one cell lies on the comb's path, and halfway from the triangle's base to its tip.
    for (found, expected) in outputs.iter().zip([&[3.0, 4.0, 2.0, heading][..], &[3.0, 0.0], &[0.25, 0.25, 0.5, 1.0]]) {
        assert!(largest_difference(&found.values, expected) < 1e-2, "{:?} is not {expected:?}", found.values);
    }
    let Export { files, options, .. } = &effect.document.export;
    assert!(files.keys().eq(["cover", "flow,weight"]));
    let given = ExportOptions::ALL.iter().filter_map(|option| options.get(option.name));
    assert_eq!(
        given.collect::<Vec<_>>().join(" "),
        "4x2 256x256 0,0.25,1 true 2 0.5,0 1 0.25 godot up 16 false auto corner.obj uv"
    );
}

#[test]
fn a_file_of_format_2_still_opens_and_means_the_same() {
    let effect = Effect::open(&fixture("format_2/graph.ron"), &LIBRARY).or_show();
    assert_stable(&effect.document);
    assert_eq!(Run::new(&effect).numbers(2), [16.0, 4.0, 13.0, 4.0]);
}

#[test]
fn saving_has_one_layout_and_leaves_out_defaults() {
    insta::assert_snapshot!(assert_stable(&load(&Source::read(&fixture("format_1/graph.ron"), &Disk).unwrap().text)));
    assert_eq!(load("(format: 1, seed: 0, version: 1, nodes: {}, export: ())").to_ron(), "(\n    format: 1,\n)\n");
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let text = Source::read(&fixture("format_1/graph.ron"), &Disk).unwrap().text.replace("\r\n", "\n");
    assert_eq!(load(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), load(&text));
}

#[test]
fn a_file_in_another_encoding_is_refused_with_its_line_and_the_cure() {
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let folder = tempfile::TempDir::new().unwrap();
    for (name, bytes, words) in [
        ("graph.ron", b"(\r\n  format: 1,\r\n  // fum\xe9e\r\n)".to_vec(), ["graph.ron:3", "Windows-1252"]),
        ("node.wgsl", b"// 90\xb0".to_vec(), ["node.wgsl:1", "Windows-1252"]),
        ("marked.ron", wide("\u{feff}(format: 1)", u16::to_le_bytes), ["marked.ron:1", "UTF-16"]),
        ("unmarked.ron", wide("(format: 1)", u16::to_be_bytes), ["unmarked.ron:1", "UTF-16"]),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let refusal = Source::read(&folder.path().join(name), &Disk).unwrap_err();
        assert!(words.iter().all(|word| refusal.message.contains(word)), "{}", refusal.message);
        assert_eq!(refusal.help.unwrap(), "save the file as UTF-8");
    }
}

#[test]
fn an_unknown_kind_and_inputs_that_cannot_be_read_are_saved_as_they_were() {
    let unreadable = [
        "Curve(points: [(0, 1), (2, 3)], closed: true)",
        "{\"lights\": [\n  Sun, // the key\n  Sky(0.5),\n]}",
        "(1, 2, 3, 4, 5)",
        "Keys([])",
        "None",
        "'x'",
        "()",
        "strokes(1, 2)",
        r#"repeat(count: 2, state: {"x": (initial: 0, next: 1)})"#,
    ];
    for text in unreadable {
        let document = load(&graph(&format!(r#""new": from_the_future(known: From("x"), strange: {text})"#), &["new"]));
        let saved = assert_stable(&document);
        assert!(saved.contains("from_the_future(") && saved.contains(&format!("strange: {text}")), "{saved}");
        assert!(matches!(document.graph.nodes["new"].inputs["strange"].item, Input::Unreadable { .. }), "{text}");
    }
}

#[test]
fn nodes_written_at_an_input_stay_there() {
    let inline = r#"add(a: multiply(note: "Inner.", a: position(), b: 2), b: unknown_kind(x: "y"))"#;
    let document = load(&graph(&format!(r#""out": grid(field: {inline})"#), &["out"]));
    assert!(assert_stable(&document).contains(inline));
    let kinds: Vec<_> = document.graph.all_nodes().map(|node| node.kind.as_str()).collect();
    assert_eq!(kinds, ["grid", "add", "multiply", "position", "unknown_kind"]);
}
