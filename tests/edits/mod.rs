//! Random edits keep a graph well formed, survive a save, and can all be undone.

use eddyline_graph::edit::{Draft, History, Part, Plug, Refusal, Side, Socket};
use eddyline_graph::{Document, Graph, Input, Port, PortType, Source};
use eddyline_render::built_in;
use proptest::prelude::*;

use crate::harness::{GPU, LIBRARY, OrShow, Run, effect, graph, graph_with, run, seeded};

mod language;

const KINDS: [&str; 11] =
    ["add", "multiply", "noise", "grid", "flame", "simulation", "repeat", "pyramid", "Formula", "Record", "List"];

/// The compiler's words for wires that lead nowhere, which no edit may leave.
const MALFORMED: [&str; 6] =
    ["cycle", "can't be seen", "there is no node", "there is no output of", "there is no parameter", "promoting"];

fn parse(text: &str) -> Document {
    Document::parse(&Source::embedded("test.ron", text)).or_show()
}

fn saved(document: &Document) -> String {
    let mut document = document.clone();
    document.fold();
    document.to_ron()
}

fn parts(graph: &Graph) -> Vec<Part> {
    let nodes = graph.named_nodes().into_iter().flat_map(|(name, node, _)| Part::all_of(name, node));
    nodes.chain(graph.parameters.keys().cloned().map(Part::Parameter)).collect()
}

fn plugs(graph: &Graph) -> Vec<Plug> {
    let of_node = |(name, node, _): (&str, &eddyline_graph::Node, _)| {
        let Some(last) = node.bodies.last() else { return vec![Plug::Node(name.into())] };
        let state =
            node.bodies.iter().flat_map(|body| body.state.keys()).map(|state| Plug::State(name.into(), state.clone()));
        state.chain(last.state.keys().map(|state| Plug::Node(format!("{name}.{state}").as_str().into()))).collect()
    };
    graph.named_nodes().into_iter().flat_map(of_node).collect()
}

fn sockets(graph: &Graph) -> Vec<Socket> {
    let sums = graph
        .named_nodes()
        .into_iter()
        .filter(|(_, node, _)| node.kind == "add")
        .map(|(name, ..)| Socket::Input(name.into(), "a".into()));
    graph.sockets().into_iter().map(|(socket, _)| socket).filter(|socket| socket.name() != "text").chain(sums).collect()
}

fn pick<T: Clone>(items: &[T], dice: usize) -> Result<T, Refusal> {
    items.get(dice % items.len().max(1)).cloned().ok_or_else(Refusal::new)
}

/// Edits one of a document's groups, or else its graph.
fn drafted<T>(
    document: &mut Document,
    group: Option<&str>,
    edit: impl FnOnce(&mut Draft<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let kinds = LIBRARY.kinds();
    document.edit(group, &|name| kinds.get(name).copied(), edit)
}

pub fn edit(document: &mut Document, [action, a, b]: [usize; 3]) -> Result<(), Refusal> {
    let original = document.clone();
    let some_nodes = [pick(&parts(&original.graph), a)?, pick(&parts(&original.graph), a + b % 3)?];
    let names: Vec<_> = some_nodes.iter().filter_map(Part::node).collect();
    drafted(document, None, |draft| {
        let graph = draft.graph();
        match action % 18 {
            0 | 1 => drop(graph.add(KINDS[a % KINDS.len()])),
            2..=6 => graph.connect(&pick(&plugs(graph), a)?, &pick(&sockets(graph), b)?)?,
            7 => graph.set(&pick(&sockets(graph), a)?, None),
            8 => draft.remove(&some_nodes[0]),
            9 => draft.rename(&some_nodes[0], &format!("n{}", b % 5))?,
            10 => drop(draft.paste(original.copy(&original.graph, &names), (0.0, 0.0))?),
            11 => drop(graph.expose(
                &pick(&sockets(graph), a)?,
                &Port { default: Some(Input::number(1.0).into()), ..Port::of(PortType::Any) },
            )),
            12 => drop(draft.group(&names)?),
            13 => drop(draft.ungroup(pick(&names, 0)?)?),
            14 => draft.promote_all([Side::Input, Side::Output][b % 2], pick(&names, 0)?)?,
            15 => draft.withdraw_all([Side::Input, Side::Output][b % 2], pick(&names, 0)?),
            16 => {
                let record =
                    pick(&names, 0).ok().filter(|name| graph.node(name).is_some_and(|node| node.kind == "Record"));
                graph.add_member(record.ok_or_else(Refusal::new)?, "field")?;
            }
            _ => {
                let formulas = graph.named_nodes().into_iter().filter(|(_, node, _)| node.formula_text().is_some());
                let formula = pick(&Vec::from_iter(formulas.map(|(name, ..)| name.to_owned())), b)?;
                draft.set_formula(&formula, &format!("{} + 1", names.join(" * ")))?;
            }
        }
        Ok(())
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_edits_stay_well_formed_and_undo_to_the_same_file(
        start in prop::sample::select(vec!["reference/plume", "reference/jacobi", "starter", "sums"]),
        edits in prop::collection::vec(prop::array::uniform3(0..1000_usize), 1..25),
    ) {
        let mut document = built_in::graphs().get(start).map_or_else(|| parse(language::SUMS), |it| parse(&it.text));
        let original = document.to_ron();
        document.unfold();
        let mut history = History::new(document);
        for dice in edits {
            let mut document = (**history.present()).clone();
            if edit(&mut document, dice).is_ok() {
                history.change(document);
                history.end_gesture();
            }
        }
        let edited = saved(history.present());
        prop_assert_eq!(parse(&edited).to_ron(), edited.clone());
        let errors = effect(&edited).survey(&Default::default()).errors;
        let malformed = errors.0.iter().find(|error| MALFORMED.iter().any(|words| error.message.contains(words)));
        prop_assert!(malformed.is_none(), "{malformed:?} in {edited}");

        while history.can_step().0 {
            history.undo();
        }
        prop_assert_eq!(saved(history.present()), original);
        while history.can_step().1 {
            history.redo();
        }
        prop_assert_eq!(saved(history.present()), edited);
    }
}

/// A graph's zones and nodes side by side with no wires, and the wires that it had.
fn unwired(text: &str) -> (Graph, Vec<(Plug, Socket)>) {
    let mut whole = parse(text).graph;
    whole.unfold();
    let (mut apart, wires) = (Graph { nodes: Default::default(), ..whole.clone() }, whole.wires());
    for (name, node, _) in whole.named_nodes() {
        let mut node = node.clone();
        node.bodies.iter_mut().for_each(|body| body.nodes.clear());
        apart.nodes.insert(name.into(), node.into());
    }
    wires.iter().for_each(|(_, socket)| apart.set(socket, None));
    (apart, wires)
}

/// Zones of each kind in one another, with nodes that read the state of several.
const NESTED: &str = r#"
    "fluid": simulation(state: {"value": (initial: grid(field: noise(), size: (8, 8)), next: From("outer"))}, nodes: {
        "outer": repeat(count: 2, state: {"value": (initial: 0, next: From("levels"))}, nodes: {
            "inner": repeat(count: 3, until: From("done"), state: {"value": (initial: 0, next: From("sweep"))}, nodes: {
                "sweep": jacobi(field: From("inner.value"), rhs: From("fluid.value")),
                "both": add(a: From("inner.value"), b: From("outer.value")),
                "done": reduce(field: multiply(a: From("both"), b: 0)),
            }),
            "levels": pyramid(
                down: (state: {"level": (initial: From("inner"), next: coarsen(field: From("half")))}, nodes: {
                    "half": multiply(a: From("levels.level"), b: 0.5),
                }),
                bottom: (nodes: {"least": add(a: From("levels.level"), b: From("fluid.value"))}),
                up: (state: {"sum": (initial: From("least"), next: From("more"))}, nodes: {
                    "twice": add(a: From("half"), b: From("half")),
                    "more": add(a: From("twice"), b: From("levels.sum")),
                }),
            ),
        }),
    })"#;

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_graph_can_be_wired_in_any_order(order in Just(unwired(&graph(NESTED, &["fluid"])).1).prop_shuffle()) {
        let text = graph(NESTED, &["fluid"]);
        let (mut graph, _) = unwired(&text);
        for (plug, socket) in &order {
            prop_assert_eq!(graph.connect(plug, socket), Ok(()), "from {:?} to {:?}", plug, socket);
        }
        prop_assert!(order.iter().all(|(plug, socket)| graph.plug_at(socket).as_ref() == Some(plug)));
        for name in ["outer", "inner", "sweep", "both", "levels", "half", "least", "more"] {
            prop_assert_eq!(graph.nest_of(name), parse(&text).graph.nest_of(name), "{}", name);
        }
        effect(&saved(&Document { graph, ..Document::default() })).check(&Default::default()).or_show();
    }
}

#[test]
fn a_node_that_reads_a_simulation_and_a_repeat_puts_the_repeat_inside_in_either_order() {
    for wires in [[("simulation", "rhs"), ("repeat", "field")], [("repeat", "field"), ("simulation", "rhs")]] {
        let mut graph = Graph::default();
        ["simulation", "repeat", "jacobi"].into_iter().for_each(|kind| drop(graph.add(kind)));
        for (zone, input) in wires {
            graph
                .connect(&Plug::State(zone.into(), "value".into()), &Socket::Input("jacobi".into(), input.into()))
                .or_show();
        }
        assert_eq!(graph.nest_of("jacobi").unwrap(), [("simulation".into(), 0), ("repeat".into(), 0)]);
    }
}

#[test]
fn a_node_leaves_a_zone_only_when_a_wire_needs_that() {
    let nodes = r#""zone": simulation(state: {"x": (initial: 0, next: 1)}, nodes: {
        "stays": noise(), "source": noise(), "leaves": add(a: From("source")),
    })"#;
    let mut graph = parse(&graph(nodes, &["zone"])).graph;
    graph.connect(&Plug::Node("leaves".into()), &Socket::Initial("zone".into(), "x".into())).or_show();
    assert_eq!(["stays", "source", "leaves"].map(|name| graph.nest_of(name).unwrap().len()), [1, 0, 0]);
}

#[test]
fn naming_every_node_and_saving_gives_back_each_built_in_file() {
    for (name, source) in built_in::graphs() {
        let mut document = parse(&source.text);
        document.unfold();
        assert!(document.graph.sockets().iter().all(|(_, input)| input.node().is_none()), "{name}");
        assert_eq!(saved(&document), source.text, "{name}");
    }
}

#[test]
fn ungrouping_a_solver_changes_no_number() {
    let nodes = r#""flow": grid(field: curl_noise(position: multiply(a: position(), b: (1, 3))), size: (9, 12), location: "faces", edges: "slip"),
        "solved": poisson(rhs: divergence(field: From("flow")), iterations: 3, tolerance: 0.001)"#;
    let mut document = parse(&graph(nodes, &["solved", "solved.residual"]));
    let before = Run::on(&effect(&document.to_ron()), &GPU.target()).frame(0);
    document.unfold();
    assert!(drafted(&mut document, None, |draft| draft.ungroup("solved")).or_show().len() > 2);
    let after = Run::on(&effect(&saved(&document)), &GPU.target()).frame(0);
    assert!(before.iter().zip(after).all(|(before, after)| before.values == after.values));
}

#[test]
fn a_groups_users_keep_their_meaning_as_its_outputs_change() {
    let group = r#"groups: {"two": (parameters: {"p": (type: Scalar)}, outputs: {"a": (value: 1), "b": (value: 2)})},"#;
    let mut document = parse(&graph_with(group, r#""n": two(p: 3)"#, &["n", "n.b"]));
    let numbers = |document: &Document| {
        run(&saved(document)).frame(0).into_iter().map(|array| array.values[0]).collect::<Vec<_>>()
    };
    document.put_first(Some("two"), "b");
    assert_eq!(numbers(&document), [1.0, 2.0]);
    drafted(&mut document, Some("two"), |draft| {
        [Part::Parameter("p".into()), Part::Output("b".into())].iter().for_each(|part| draft.remove(part));
        Ok(())
    })
    .or_show();
    assert_eq!(numbers(&document), [1.0, 0.0]);
}

#[test]
fn a_wire_out_of_a_zone_is_refused_unless_its_reader_can_move_in() {
    let nodes = r#""zone": repeat(state: {"x": (initial: 0, next: From("inner"))}, nodes: {"inner": add(a: From("zone.x"))}),
        "free": add(), "bound": add(b: From("zone.x"))"#;
    let mut graph = parse(&graph(nodes, &["bound"])).graph;
    let inner = Plug::Node("inner".into());
    assert!(graph.connect(&inner, &Socket::Input("bound".into(), "a".into())).unwrap_err().contains("leaves `zone`"));
    graph.connect(&inner, &Socket::Input("free".into(), "a".into())).or_show();
    assert_eq!(graph.nest_of("free").unwrap(), [("zone".into(), 0)]);
}

#[test]
fn named_exports_follow_parameters_and_outputs_that_are_renamed_or_removed() {
    let text = r#"(format: 2, parameters: {"gain": (type: Scalar, default: 1)},
        nodes: {"canvas": grid(field: Param("gain"), size: (2, 2))}, promote: {"canvas": (inputs: ["size"])},
        outputs: {"image": (value: From("canvas")), "mask": (value: From("canvas"))},
        exports: {"big": (set: {"gain": 2.0 /* bright */, "size": (8, 8), "fps": 30}, files: {"image,mask": "a.exr"})})"#;
    let mut document = parse(text);
    drafted(&mut document, None, |draft| {
        draft.rename(&Part::Parameter("gain".into()), "glow")?;
        draft.rename(&Part::Parameter("size".into()), "cells")?;
        draft.rename(&Part::Output("image".into()), "beauty")
    })
    .unwrap();
    let written = document.to_ron_over(&Source::embedded("test.ron", text));
    let expected = r#"(set: {"glow": 2.0 /* bright */, "cells": (8, 8), "fps": 30}, files: {"beauty,mask": "a.exr"})"#;
    assert!(written.contains(expected), "{written}");

    drafted(&mut document, None, |draft| {
        draft.remove(&Part::Parameter("glow".into()));
        draft.remove(&Part::Output("mask".into()));
        draft.withdraw(Side::Input, "canvas", "size");
        Ok(())
    })
    .unwrap();
    let big = &document.exports["big"];
    assert!(big.set.keys().eq(["fps"]) && big.export.files.keys().eq(["beauty"]), "{big:?}");
}
