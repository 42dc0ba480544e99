//! Saving an edited graph changes only the text that the edits concern.

use eddyline_graph::edit::{Part, Plug, Socket};
use eddyline_graph::{Document, Input, Numbers, Settings, Source, Value};
use eddyline_render::built_in;
use proptest::prelude::*;

use super::documents::any_document;
use super::load;
use crate::edits::edit;
use crate::harness::{OrShow, seeded};

const MINE: &str = r#"// My effect.
#![enable(implicit_some)]
Graph(
  format: 1, fps: 30.0, // for the game
  time_scale: 1.0,
  outputs: {"image": (value: From("canvas")), "mask": (value: From("ball"))},
  nodes: {
    // Shapes

    // The ball.
    "ball": sphere(radius: 0.250 /* half */, centre: [0.50, 5e-1]), // round
    "twice": multiply(
      a: From("ball"), // the shape
      b: noise(wavelength: 1e-1 /* fine */)
    ),

    // The rest
    "pick": switch(on: true, true: From("twice"), false: -0x1),
    "tint": ramp(field: From("pick"), ramp: Ramp([
      (0.0, "black"), // ash
      (0.50, "red"), // ember
      (1.0, r"white"), // flame
    ])),
    "zone": simulation(state: {"x": (initial: 0, next: 1)}),
    "canvas": grid(field: From("tint"), note: "No // comment")
  },
  layout: {"ball": (0.0, 0.0), "twice": (200.0, 0.0)}
)
/* The /* very */ end. */"#;

fn rewritten(text: &str, change: impl FnOnce(&mut Document)) -> (String, Document) {
    let mut document = load(text);
    document.unfold();
    change(&mut document);
    document.fold();
    (document.to_ron_over(&Source::embedded("test.ron", text)), document)
}

/// An edit makes just these replacements, with either kind of line end and of indentation.
#[track_caller]
fn assert_replaces(change: impl Fn(&mut Document), replacements: &[(&str, &str)]) {
    let expected = replacements.iter().fold(MINE.to_owned(), |text, (old, new)| {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text.replace(old, new)
    });
    let saved = rewritten(MINE, &change).0;
    assert!(saved == expected, "{saved}\nis not\n{expected}");
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(rewritten(&on_windows(MINE), &change).0, on_windows(&expected));
}

fn set(document: &mut Document, node: &str, input: &str, numbers: &[f64]) {
    let value = Numbers::new(numbers).map(|numbers| Input::Value(Value::Numbers(numbers)));
    document.graph.set(&Socket::Input(node.into(), input.into()), value);
}

fn node(name: &str) -> Part {
    Part::Node(name.into())
}

#[test]
fn a_new_value_takes_the_place_of_the_old() {
    assert_replaces(|_| {}, &[]);
    assert_replaces(|it| set(it, "ball", "radius", &[0.3]), &[("0.250", "0.3")]);
    assert_replaces(|it| set(it, "ball", "centre", &[0.5, 0.75]), &[("5e-1", "0.75")]);
    assert_replaces(|it| set(it, "twice__b", "wavelength", &[2.0]), &[("1e-1", "2")]);
    assert_replaces(|it| it.settings.time_scale = 2.0, &[("time_scale: 1.0", "time_scale: 2")]);
    assert_replaces(|it| it.graph.layout["twice"].1 = 40.0, &[("(200.0, 0.0)", "(200.0, 40)")]);
}

#[test]
fn a_new_part_is_written_in_the_manner_of_its_neighbours() {
    assert_replaces(|it| set(it, "ball", "softness", &[1.0]), &[("5e-1]", "5e-1], softness: 1")]);
    assert_replaces(|it| set(it, "twice", "c", &[1.0]), &[("fine */)", "fine */),\n      c: 1")]);
    let zone = "comment\"),\n    \"repeat\": repeat(\n      state: {\n        \
        \"value\": (initial: 0, next: From(\"repeat.value\")),\n      },\n    )";
    assert_replaces(|it| drop(it.graph.add("repeat")), &[("comment\")", zone)]);
}

#[test]
fn what_is_deleted_takes_only_the_comments_inside_it_and_on_its_line() {
    assert_replaces(|it| set(it, "ball", "radius", &[]), &[("radius: 0.250 /* half */, ", "")]);
    assert_replaces(|it| it.settings = Settings::default(), &[("fps: 30.0, ", "")]);
    let pick = "    \"pick\": switch(on: true, true: From(\"twice\"), false: -0x1),\n";
    assert_replaces(|it| it.graph.remove(&node("pick")), &[(pick, ""), ("From(\"pick\")", "From(\"twice\")")]);
    let without_ember = |document: &mut Document| {
        let Input::Value(Value::Ramp(stops)) = &mut document.graph.nodes["tint"].item.inputs["ramp"].item else {
            panic!()
        };
        stops.remove(1);
    };
    assert_replaces(without_ember, &[("(0.50, \"red\"), ", "")]);
}

#[test]
fn a_renamed_node_keeps_its_place_and_its_comments() {
    let rename = |document: &mut Document| {
        document.graph.rename(&node("ball"), "orb").or_show();
        set(document, "orb", "radius", &[1.0]);
    };
    let wires = [("a: From(\"ball", "a: From(\"orb"), ("value: From(\"ball", "value: From(\"orb")];
    let names = [("\"ball\": s", "\"orb\": s"), ("\"ball\": (", "\"orb\": ("), ("0.250", "1")];
    assert_replaces(rename, &[&wires[..], &names].concat());

    let named = "// round\n    \"grain\": noise(wavelength: 1e-1 /* fine */),";
    let replacements = [("noise(wavelength: 1e-1 /* fine */)", "From(\"grain\")"), ("// round", named)];
    assert_replaces(|it| it.graph.rename(&node("twice__b"), "grain").or_show(), &replacements);
}

#[test]
fn a_node_takes_its_comments_into_a_group_or_a_zone() {
    let group =
        |document: &mut Document| drop(document.edit(None, &|_| None, |draft| draft.group(&["ball"])).or_show());
    let moved =
        "\n        // The ball.\n        \"ball\": sphere(radius: 0.250 /* half */, centre: [0.50, 5e-1]), // round\n";
    let saved = rewritten(MINE, group).0;
    assert!(saved.contains(moved) && saved.contains("// Shapes\n\n    \"twice\""), "{saved}");

    let loose = MINE.replace("From(\"tint\")", "0");
    let (plug, socket) = (Plug::State("zone".into(), "x".into()), Socket::Input("tint".into(), "field".into()));
    let saved = rewritten(&loose, |it| it.graph.connect(&plug, &socket).or_show()).0;
    assert!(saved.contains("(field: From(\"zone.x\"), ramp: Ramp([\n        (0.0, \"black\"), // ash\n"), "{saved}");
}

#[test]
fn a_new_order_of_outputs_is_saved() {
    let (image, mask) = (r#""image": (value: From("canvas"))"#, r#""mask": (value: From("ball"))"#);
    assert_replaces(|it| it.put_first(None, "mask"), &[(&format!("{image}, {mask}"), &format!("{mask}, {image}"))]);
}

#[test]
fn code_in_a_file_with_windows_line_ends_keeps_them() {
    let text = "(\r\nformat: 1, // Mine.\r\nnodes: {\"a\": code(wgsl: \"one\r\ntwo\")})";
    let code = Input::Value(Value::Text("one\r\nthree\\r\n".into()));
    let saved = rewritten(text, |it| it.graph.set(&Socket::Input("a".into(), "wgsl".into()), Some(code))).0;
    assert_eq!(saved, text.replace("two", "three\\\\r\n"));
}

/// A comment above each entry that has a line to itself, and one after each that ends on it.
fn annotated(text: &str) -> String {
    let annotate = |(number, line): (usize, &str)| {
        let (name, rest) = line.trim_start().split_once("\": ").filter(|(name, _)| name.rfind('"') == Some(0))?;
        let after = if rest.ends_with(',') { format!(" // after {number}.") } else { String::new() };
        Some(format!("{}/* above {number}. */\n{line}{after}", &line[..line.find(name)?]))
    };
    text.lines().enumerate().map(|line| annotate(line).unwrap_or(line.1.into()) + "\n").collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_edits_keep_the_meaning_the_comments_and_the_lines_that_they_do_not_touch(
        name in prop::sample::select(Vec::from_iter(built_in::graphs().keys().cloned())),
        edits in prop::collection::vec(prop::array::uniform3(0..1000_usize), 1..8),
    ) {
        let plain = built_in::graphs()[&name].text.clone();
        let text = annotated(&plain);
        let (saved, document) = rewritten(&text, |document| {
            for dice in edits {
                let mut draft = document.clone();
                edit(&mut draft, dice).into_iter().for_each(|()| document.clone_from(&draft));
            }
        });
        let edited = document.to_ron();
        prop_assert_eq!(&load(&saved).to_ron(), &edited);
        for line in text.lines() {
            let (code, is_above) = (line.split(" // after").next().unwrap(), line.contains("/* above"));
            let is_untouched = |text: &str| text.lines().filter(|other| *other == code).count() == 1;
            if is_above || code != line && is_untouched(&plain) && is_untouched(&edited) {
                prop_assert_eq!(saved.matches(line.trim()).count(), 1, "{} in\n{}", line, saved);
            }
        }
    }

    #[test]
    fn any_document_can_be_written_over_any_other(before in any_document(), after in any_document()) {
        let text = format!("// Mine.\n{}", before.to_ron());
        let saved = after.to_ron_over(&Source::embedded("test.ron", &text));
        prop_assert!(saved.starts_with("// Mine.\n"), "{}\nwas not written over\n{}", saved, text);
        prop_assert_eq!(load(&saved).to_ron(), after.to_ron());
    }
}
