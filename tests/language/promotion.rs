use eddyline_graph::{Document, Role, Source};

use super::{assert_refused, graph};
use crate::harness::{Run, effect};

const SCALE: &str = r#"groups: {"scale": (
    parameters: {
        "x": (type: Scalar, default: 1, range: (0, 9), help: "What is scaled."),
        "gain": (type: Scalar, default: 2),
        "bias": (type: Scalar, default: Expr("10 * gain")),
    },
    sections: {"Fine tuning": ["bias"]},
    outputs: {"y": (value: Expr("x * gain + bias"), role: Data, help: "The result."), "twice": (value: Expr("2 * x"))},
)},"#;

fn promoting(nodes: &str, promotions: &str) -> String {
    graph(&format!("{SCALE} promote: {{{promotions}}},"), nodes, &[])
}

#[test]
fn a_promoted_input_has_its_help_and_the_default_that_its_node_gives() {
    let mut effect = effect(&promoting(
        r#""s": scale(gain: 3)"#,
        r#""s": (inputs: ["x as level", "*"], outputs: ["*"], section: "Scale")"#,
    ));
    let ports = &effect.graph.parameters;
    let sections: Vec<_> = ports.iter().map(|(name, port)| (name.as_str(), port.section.as_str())).collect();
    assert_eq!(sections, [("level", ""), ("gain", "Scale"), ("bias", "Fine tuning")]);
    assert_eq!((ports["level"].range, ports["level"].help.as_str()), (Some((0.0, 9.0)), "What is scaled."));
    assert_eq!(
        (effect.graph.outputs["y"].role, effect.graph.outputs["y"].help.as_str()),
        (Some(Role::Data), "The result.")
    );

    assert_eq!(Run::new(&effect).numbers(0), [33.0, 2.0]);
    effect.set("gain", "4").unwrap();
    effect.set("level", "2").unwrap();
    assert_eq!(Run::new(&effect).numbers(0), [48.0, 4.0]);
    effect.set("bias", "0").unwrap();
    effect.keep_values();
    assert_eq!(Run::new(&self::effect(&effect.document.to_ron())).numbers(0), [8.0, 4.0]);
}

#[test]
fn nodes_that_promote_the_same_name_share_it_and_wired_inputs_stay() {
    let nodes = r#""a": scale(gain: 3, bias: 0), "b": scale(x: From("a"), bias: 1)"#;
    let mut effect = effect(&promoting(
        nodes,
        r#""a": (inputs: ["*"], except: ["bias"]), "b": (inputs: ["*"], except: ["bias"], outputs: ["y"])"#,
    ));
    assert_eq!(Vec::from_iter(effect.graph.parameters.keys()), ["x", "gain"]);
    effect.set("gain", "5").unwrap();
    assert_eq!(Run::new(&effect).numbers(0), [26.0]);
}

#[test]
fn promotion_goes_through_groups_zones_and_an_editors_names() {
    let groups = SCALE.replacen("groups: {", r#"groups: {"outer": (
        nodes: {"loop": repeat(count: 2, state: {"v": (initial: 1, next: From("s"))}, nodes: {"s": scale(x: From("loop.v"))})},
        promote: {"s": (inputs: ["*"]), "loop": (inputs: ["count"], outputs: ["v"])},
    ),"#, 1);
    let header = format!(r#"{groups} promote: {{"o": (inputs: ["gain", "*"], outputs: ["*"])}},"#);
    let mut effect = effect(&graph(&header, r#""o": outer(gain: add(a: add(a: 1), b: 2))"#, &[]));
    assert_eq!(Run::new(&effect).numbers(0), [(3.0 + 30.0) * 3.0 + 30.0]);
    effect.unfold();
    effect.set("count", "1").unwrap();
    assert_eq!(Run::new(&effect).numbers(0), [33.0]);
}

#[test]
fn a_promotion_is_saved_as_it_was_written() {
    let text = promoting(r#""s": scale(gain: 3)"#, r#""s": (inputs: ["*"], outputs: ["y"])"#);
    let saved = Document::parse(&Source::embedded("saved", &effect(&text).document.to_ron())).unwrap();
    assert!(saved.graph.parameters.is_empty() && saved == effect(&text).document);
}

#[test]
fn a_faulty_promotion_is_named() {
    for (nodes, promotions, words) in [
        (r#""s": scale()"#, r#""z": ()"#, "there is no node `z`"),
        (r#""s": scale()"#, r#""s": (inputs: ["gian"])"#, "did you mean `gain`?"),
        (r#""s": scale()"#, r#""s": (except: ["gian"])"#, "did you mean `gain`?"),
        (r#""s": scale()"#, r#""s": (outputs: ["twise"])"#, "did you mean `twice`?"),
        (r#""s": scale()"#, r#""s": (inputs: ["x as 2b"])"#, "can't be promoted"),
        (r#""a": add(), "s": scale(x: From("a"))"#, r#""s": (inputs: ["x"])"#, "`x` is wired"),
        (
            r#""a": scale(), "s": scale(x: 2)"#,
            r#""a": (inputs: ["x"]), "s": (inputs: ["x"])"#,
            "already a parameter `x`",
        ),
        (r#""s": scale(), "f": Formula("bias + 1")"#, r#""s": (inputs: ["*"])"#, "give it a value at that node"),
    ] {
        assert_refused(&promoting(nodes, promotions), words);
    }
    let ring =
        r#"groups: {"a": (nodes: {"n": b()}, promote: {"n": ()}), "b": (nodes: {"n": a()}, promote: {"n": ()})},"#;
    assert_refused(&graph(ring, "", &[]), "contains itself");
}

#[test]
fn what_reads_a_node_is_not_promoted_out_of_its_sight() {
    for input in [r#"Formula("2 * other")"#, r#"add(a: From("other"))"#] {
        let nodes = format!(r#""other": add(a: 1), "s": scale(x: {input})"#);
        assert_refused(&promoting(&nodes, r#""s": (inputs: ["x"], outputs: ["y"])"#), "`x` reads the node `other`");
    }
}

#[test]
fn the_rest_of_a_construct_is_what_is_written_at_it() {
    let nodes = r#""f": Formula("2 * k", (k: 3)), "r": repeat(count: 4, state: {"sum": (initial: 0, next: Formula("r.sum + f"))})"#;
    let effect = effect(&promoting(nodes, r#""f": (inputs: ["*"]), "r": (inputs: ["*"], outputs: ["*"])"#));
    assert!(effect.graph.parameters.keys().eq(["k", "count"]));
    assert_eq!(Run::new(&effect).numbers(0), [24.0]);
}
