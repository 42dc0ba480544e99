//! Edits keep formulas, records, lists and promotions meaning what they did.

use eddyline_graph::edit::{Draft, Part, Plug, Refusal, Side, Socket};
use eddyline_graph::{Document, Input, Port, PortType};
use proptest::prelude::*;

use super::{drafted, parse, parts, pick, saved, sockets};
use crate::harness::{OrShow, effect, run, seeded};

/// `base` is 3, `gas` is 3 and 6, and `s` is 48 and 12. `heat` is 7 + 48 + 9, and `total` is 1 × 64 + 3 × 64 + 1.
pub const SUMS: &str = r#"(
    format: 2,
    groups: {"scale": (
        parameters: {
            "x": (type: Scalar, default: 1),
            "gain": (type: Scalar, default: 2),
            "bias": (type: Scalar, default: Expr("10 * gain")),
        },
        nodes: {"scaled": Formula("x * gain + bias")},
        outputs: {"y": (value: From("scaled")), "twice": (value: Expr("2 * x"))},
    )},
    parameters: {"gain": (type: Scalar, default: 2), "heat": (type: Scalar, default: 7)},
    nodes: {
        "base": Formula("gain + 1 + time"),
        "gas": Record(smoke: From("base"), heat: Formula("base * 2")),
        "s": scale(x: Formula("gas.heat"), gain: 3),
        "heat": Formula("own + s.y + gas.smoke * lift", (own: Formula("heat"))),
        "total": repeat(
            over: [Record(k: 1), Record(k: From("base"))],
            state: {"sum": (initial: 0, next: From("more"))},
            nodes: {"more": Formula("total.sum + total.item.k * heat + iteration")},
        ),
    },
    promote: {"s": (inputs: ["gain as lift", "*"], outputs: ["twice"])},
    outputs: {"total": (value: From("total")), "heat": (value: From("heat"))},
)"#;
const NUMBERS: [f32; 3] = [257.0, 64.0, 12.0];

fn sums() -> Document {
    let mut document = parse(SUMS);
    document.unfold();
    document
}

/// The sums after an edit of one of their graphs.
fn edited<T>(group: Option<&str>, edit: impl FnOnce(&mut Draft<'_>) -> Result<T, Refusal>) -> Document {
    let mut document = sums();
    drafted(&mut document, group, edit).or_show();
    document
}

fn numbers(document: &Document) -> Vec<f32> {
    run(&saved(document)).numbers(0)
}

fn text<'a>(document: &'a Document, formula: &str) -> &'a str {
    document.graph.node(formula).unwrap().formula_text().unwrap()
}

fn offered(document: &Document) -> [Vec<String>; 2] {
    let graph = effect(&saved(document)).graph;
    [graph.parameters.into_keys().collect(), graph.outputs.into_keys().collect()]
}

fn node(name: &str) -> Part {
    Part::Node(name.into())
}

/// Makes an edit that should change no number. The names are those that could most easily be captured.
fn rearrange(document: &mut Document, [action, a, b]: [usize; 3]) -> Result<(), Refusal> {
    const NAMES: [&str; 9] = ["gain", "lift", "heat", "own", "x", "bias", "base", "total", "sum"];
    let original = document.clone();
    let chosen = [pick(&parts(&original.graph), a)?, pick(&parts(&original.graph), a + b % 4)?];
    let names: Vec<_> = chosen.iter().filter_map(Part::node).collect();
    let side = [Side::Input, Side::Output][b % 2];
    drafted(document, None, |draft| {
        match action % 10 {
            0 | 1 => draft.rename(&chosen[0], NAMES[b % NAMES.len()])?,
            2..=4 => drop(draft.group(&names)?),
            5 | 6 => drop(draft.ungroup(pick(&names, 0)?)?),
            7 => drop(draft.paste(original.copy(&original.graph, &names), (0.0, 0.0))?),
            8 => draft.withdraw_all(side, pick(&names, 0)?),
            _ => {
                let graph = draft.graph();
                let is_number =
                    |socket: &Socket| graph.input(socket).is_some_and(|it| it.to_string().parse::<f64>().is_ok());
                let socket = pick(&Vec::from_iter(sockets(graph).into_iter().filter(is_number)), a)?;
                draft.promote(Side::Input, socket.node().unwrap_or_default(), socket.name())?;
            }
        }
        Ok(())
    })
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn renaming_grouping_pasting_and_promoting_change_no_number(
        edits in prop::collection::vec(prop::array::uniform3(0..1000_usize), 1..12),
    ) {
        let mut document = sums();
        edits.into_iter().for_each(|dice| _ = rearrange(&mut document, dice));
        let text = saved(&document);
        let mut open = effect(&text);
        open.unfold();
        for effect in [effect(&text), open] {
            let errors = effect.survey(&Default::default()).errors;
            prop_assert!(errors.0.is_empty(), "{errors} in {text}");
        }
        prop_assert_eq!(&numbers(&document)[..2], &NUMBERS[..2], "{}", text);
    }
}

#[test]
fn an_edit_that_changes_nothing_leaves_the_file_as_it_was() {
    let document = edited(None, |_| Ok(()));
    assert_eq!(document, sums());
    assert_eq!(saved(&document), parse(SUMS).to_ron());
    assert_eq!(numbers(&document), NUMBERS);
}

#[test]
fn a_formula_follows_whatever_it_names_as_that_is_renamed() {
    let mut document = edited(None, |draft| {
        draft.rename(&node("total"), "all")?;
        draft.rename(&Part::Parameter("lift".into()), "rise")?;
        draft.graph().rename_state("all", "sum", "so_far")?;
        draft.graph().rename_field("gas", "smoke", "soot")
    });
    drafted(&mut document, Some("scale"), |draft| draft.rename(&Part::Output("y".into()), "result")).or_show();
    assert_eq!(text(&document, "heat"), "own + s.result + gas.soot * rise");
    assert!(saved(&document).contains("over: [Record(k: 1), "));
    assert_eq!(text(&document, "more"), "all.so_far + all.item.k * heat + iteration");
    assert_eq!(numbers(&document), NUMBERS);
}

#[test]
fn a_node_that_takes_a_name_which_a_formula_uses_does_not_capture_it() {
    for name in ["gain", "time"] {
        let document = edited(None, |draft| draft.rename(&node("s"), name));
        assert_eq!(text(&document, "base"), "gain + 1 + time");
        assert_eq!(numbers(&document), NUMBERS);
    }
}

#[test]
fn rewiring_a_name_rewrites_it_and_cutting_it_makes_it_zero() {
    let socket = Socket::Input("heat".into(), "=s.y".into());
    let document = edited(None, |draft| draft.graph().connect(&Plug::Node("base".into()), &socket));
    assert_eq!((text(&document, "heat"), numbers(&document)[1]), ("own + base + gas.smoke * lift", 19.0));
    let document = edited(None, |draft| {
        draft.graph().set(&socket, None);
        Ok(())
    });
    assert_eq!((text(&document, "heat"), numbers(&document)[1]), ("own + y + gas.smoke * lift", 16.0));
}

#[test]
fn deleting_a_record_hands_each_field_on_to_its_readers() {
    let document = edited(None, |draft| {
        draft.remove(&node("gas"));
        Ok(())
    });
    assert_eq!(text(&document, "heat"), "own + s.y + base * lift");
    assert_eq!(numbers(&document), NUMBERS);
}

#[test]
fn a_formula_joins_the_zone_of_what_it_names_and_refuses_a_cycle() {
    let mut document = edited(None, |draft| {
        let name = draft.graph().add("Formula");
        draft.set_formula(&name, "b * total.item.k")
    });
    assert_eq!(document.graph.nest_of("formula").unwrap(), [("total".into(), 0)]);
    assert_eq!(Vec::from_iter(document.graph.node("formula").unwrap().inputs.keys()), ["text", "b"]);
    assert!(drafted(&mut document, None, |draft| draft.set_formula("base", "s.y")).unwrap_err().contains("cycle"));
}

#[test]
fn a_formula_reads_a_zones_state_while_the_step_is_built_and_its_result_afterwards() {
    let mut document = parse(
        r#"(format: 2, nodes: {"zone": simulation(
            state: {"idle": (initial: 0, next: From("zone.idle")), "busy": (initial: 0, next: From("more"))},
            nodes: {"more": Formula("zone.busy + 1")},
        )})"#,
    );
    document.unfold();
    for (text, depth) in [("2 * zone.idle", 1), ("2 * zone.busy", 0), ("zone.busy + more", 1)] {
        let add = |draft: &mut Draft<'_>| {
            let name = draft.graph().add("Formula");
            draft.set_formula(&name, text).map(|()| name)
        };
        let name = drafted(&mut document, None, add).or_show();
        let formula = document.graph.node(&name).unwrap().formula_text();
        assert_eq!((document.graph.nest_of(&name).unwrap().len(), formula), (depth, Some(text)));
    }
}

#[test]
fn a_list_gains_and_loses_wires_and_is_still_saved_in_square_brackets() {
    let over = Socket::Input("total".into(), "over".into());
    let document = edited(None, |draft| {
        let graph = draft.graph();
        let record = graph.add("Record");
        let field = graph.add_member(&record, "k")?;
        graph.set(&field, Some(Input::number(10.0)));
        graph.append(&Plug::Node(record.as_str().into()), &over)?;
        graph.set(&Socket::Input("total__over".into(), "item_1".into()), None);
        draft.remove(&node("total__over__item_1"));
        Ok(())
    });
    assert!(saved(&document).contains(r#"over: [Record(k: From("base")), From("record")]"#), "{}", saved(&document));
    assert_eq!(numbers(&document)[0], 13.0 * 64.0 + 1.0);
}

#[test]
fn what_is_promoted_stays_so_through_grouping_and_ungrouping() {
    let (mut document, before) = (sums(), offered(&sums()));
    assert_eq!(before, [vec!["gain", "heat", "lift", "bias"], vec!["total", "heat", "twice"]]);
    let group = drafted(&mut document, None, |draft| draft.group(&["s"])).or_show();
    assert_eq!((offered(&document), numbers(&document)), (before.clone(), NUMBERS.into()));
    drafted(&mut document, None, |draft| {
        draft.set_default("lift", Some(Input::number(1.0)));
        Ok(())
    })
    .or_show();
    drafted(&mut document, None, |draft| draft.ungroup(&group)).or_show();
    assert_eq!((offered(&document), numbers(&document)[1]), (before, 7.0 + 16.0 + 3.0));
    assert_eq!(document.graph.parameters.len(), 2);
}

#[test]
fn a_withdrawn_input_goes_unless_something_else_reads_it() {
    let document = edited(None, |draft| {
        ["gain", "bias"].into_iter().for_each(|input| draft.withdraw(Side::Input, "s", input));
        Ok(())
    });
    assert_eq!(offered(&document)[0], ["gain", "heat", "lift"]);
    assert_eq!(document.graph.promotions["s"].except, ["gain", "bias"]);
    assert_eq!(numbers(&document), NUMBERS);
}

#[test]
fn wiring_a_promoted_input_withdraws_it() {
    let socket = Socket::Input("s".into(), "gain".into());
    let document = edited(None, |draft| draft.graph().connect(&Plug::Node("base".into()), &socket));
    assert_eq!(document.graph.promotions["s"].inputs, ["*"]);
    assert_eq!(numbers(&document), NUMBERS);
}

#[test]
fn a_groups_promoters_keep_their_names_as_its_own_change() {
    let document = edited(Some("scale"), |draft| {
        draft.rename(&Part::Parameter("gain".into()), "factor")?;
        draft.rename(&Part::Parameter("bias".into()), "offset")?;
        draft.rename(&Part::Output("twice".into()), "double")
    });
    assert_eq!((offered(&document), numbers(&document)), (offered(&sums()), NUMBERS.into()));
    let document = edited(Some("scale"), |draft| {
        draft.remove(&Part::Output("twice".into()));
        Ok(())
    });
    assert_eq!(numbers(&document), NUMBERS[..2]);
}

#[test]
fn what_a_group_withdraws_its_users_stop_setting() {
    let mut document = sums();
    let name = drafted(&mut document, None, |draft| draft.group(&["s"])).or_show();
    drafted(&mut document, None, |draft| {
        draft.set_default("bias", Some(Input::number(0.0)));
        Ok(())
    })
    .or_show();
    drafted(&mut document, Some("group"), |draft| {
        draft.withdraw(Side::Input, "s", "bias");
        Ok(())
    })
    .or_show();
    assert!(!document.graph.nodes[&name].inputs.contains_key("bias"));
    assert_eq!(offered(&document)[0], ["gain", "heat", "lift"]);
    assert_eq!(numbers(&document), NUMBERS);
}

#[test]
fn a_pasted_node_shares_the_parameters_of_its_original_and_a_moved_one_brings_them() {
    let copy = sums().copy(&sums().graph, &["s"]);
    let document = edited(None, |draft| draft.paste(copy.clone(), (0.0, 0.0)));
    assert_eq!(document.graph.nodes["s_2"].inputs["gain"].item, Input::Param("lift".into()));
    assert_eq!(offered(&document), offered(&sums()));

    let mut elsewhere = Document::default();
    drafted(&mut elsewhere, None, |draft| draft.paste(copy, (0.0, 0.0))).or_show();
    assert_eq!(offered(&elsewhere), [vec!["lift", "x", "bias"], vec!["twice"]]);
}

#[test]
fn an_output_is_not_promoted_from_inside_a_zone() {
    let refusal = drafted(&mut sums(), None, |draft| draft.promote(Side::Output, "more", "value"));
    assert!(refusal.unwrap_err().contains("in a zone"));
}

#[test]
fn a_new_parameter_never_takes_a_promoted_name() {
    let document = edited(None, |draft| Ok(draft.graph().add_parameter("bias", &Port::of(PortType::Vector))));
    assert!(document.graph.parameters.contains_key("bias_2"));
    let refusal = drafted(&mut sums(), None, |draft| draft.rename(&Part::Parameter("gain".into()), "bias"));
    assert!(refusal.unwrap_err().contains("taken"));
}
