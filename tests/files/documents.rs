//! Random documents that a file can hold, though few of them would compile.

use eddyline_graph::{
    Body, Brush, Carried, Construct, Curve, Document, Export, ExportOptions, Graph, Holds, Input, NamedExport, Node,
    Numbers, Output, Placed, Port, PortType, Promotion, Role, Settings, Spline, Stop, Stroke, Value, Wire,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::animation::any_animation;

/// Names that RON gives a meaning to, and some that are not English.
const AWKWARD_NAMES: &[&str] = &["true", "false", "inf", "NaN", "r", "b", "Some", "None", "_", "_x", "Fire", "é", "渦"];

pub fn any_document() -> impl Strategy<Value = Document> {
    let settings = (0.01..1e4, 0..1000_u32, 1e-4..1e4, 0.0..3600.0, any::<[bool; 2]>()).prop_map(
        |(fps, seed, time_scale, pre_roll, [is_fps_fixed, file_numbers])| Settings {
            fps,
            seed: seed.into(),
            time_scale,
            pre_roll,
            is_fps_fixed,
            file_numbers,
        },
    );
    let value = prop_oneof![numbers(), any::<bool>().prop_map(Value::Boolean), text().prop_map(Value::Text)];
    let named_export = (text(), named(value.prop_map(Placed::from)), export())
        .prop_map(|(description, set, export)| Placed::from(NamedExport { description, set, export }));
    let imports = vec(text().prop_map(Placed::from), 0..2);
    (settings, imports, named(1..9_u32), graph(), named(graph()), export(), named(named_export)).prop_map(
        |(settings, imports, kinds, graph, groups, export, exports)| Document {
            format: Default::default(),
            settings,
            imports,
            kinds,
            graph,
            groups,
            export,
            exports,
        },
    )
}

fn export() -> impl Strategy<Value = Export> {
    let frames = (0..99_u32, 0..9_u32, 1..4_u32)
        .prop_map(|(first, steps, step)| format!("{first}-{}x{step}", first + steps * step));
    (option::of((frames, any::<bool>())), export_files(), export_options()).prop_map(|(frames, files, options)| {
        Export {
            yields_to_footage: frames.as_ref().is_some_and(|(_, yields)| *yields),
            frames: frames.map(|(text, _)| text.parse().unwrap()),
            files,
            options,
        }
    })
}

fn name() -> impl Strategy<Value = String> {
    prop_oneof![3 => "[a-z][a-z0-9_]{0,2}", 1 => select(AWKWARD_NAMES).prop_map(String::from)]
}

fn named<T: std::fmt::Debug, Map>(value: impl Strategy<Value = T>) -> impl Strategy<Value = Map>
where
    Map: FromIterator<(String, T)> + std::fmt::Debug,
{
    vec((name(), value), 0..3).prop_map(Map::from_iter)
}

fn text() -> impl Strategy<Value = String> {
    vec(any::<char>(), 0..6).prop_map(String::from_iter)
}

fn number() -> impl Strategy<Value = f64> {
    use prop::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    prop_oneof![any::<i8>().prop_map(f64::from), -1e17..1e17, POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO]
}

fn numbers() -> impl Strategy<Value = Value> {
    vec(number(), 1..=4).prop_map(|parts| Value::Numbers(Numbers::new(&parts).unwrap()))
}

fn curve() -> impl Strategy<Value = Curve> {
    let point = (number(), number(), prop_oneof![Just(1.0), number()]).prop_map(<[f64; 3]>::from);
    vec(point, 0..4).prop_map(|points| Curve { points })
}

fn spline() -> impl Strategy<Value = Spline> {
    let point = (number(), number(), number(), prop_oneof![Just(1.0), number()]).prop_map(<[f64; 4]>::from);
    (vec(point, 0..4), any::<bool>()).prop_map(|(points, is_closed)| Spline { points, is_closed })
}

fn stroke() -> impl Strategy<Value = Stroke> {
    (select(&Brush::ALL[..]), number(), number(), vec([number(), number()], 0..4))
        .prop_map(|(brush, radius, strength, points)| Stroke { brush, radius, strength, points })
}

fn input() -> BoxedStrategy<Placed<Input>> {
    let stop = (number(), prop_oneof![numbers(), text().prop_map(Value::Text)])
        .prop_map(|(position, colour)| Stop { position, colour });
    let plain = prop_oneof![
        numbers().prop_map(Input::Value),
        any::<bool>().prop_map(|on| Input::Value(Value::Boolean(on))),
        text().prop_map(|text| Input::Value(Value::Text(text))),
        vec(stop, 0..3).prop_map(|stops| Input::Value(Value::Ramp(stops))),
        curve().prop_map(|curve| Input::Value(Value::Curve(curve))),
        spline().prop_map(|spline| Input::Value(Value::Spline(spline))),
        vec(stroke(), 0..3).prop_map(|strokes| Input::Value(Value::Strokes(strokes))),
        text().prop_map(Input::Expr),
        any_animation().prop_map(Input::from),
        name().prop_map(Input::Param),
        (name(), option::of(name())).prop_map(|(node, output)| Input::From(Wire { node, output })),
    ];
    let inline = |inner: BoxedStrategy<Placed<Input>>| {
        let list = vec(inner.clone(), 0..3).prop_map(|items| {
            let inputs = (1..).map(|number| format!("item_{number}")).zip(items).collect();
            Node { inputs, ..Node::new("List", "") }
        });
        let formula = text().prop_map(|text| Node::formula(&text));
        prop_oneof![3 => call(inner), 1 => list, 1 => formula]
            .prop_map(|node| Placed::from(Input::Node(Box::new(node))))
    };
    plain.prop_map(Placed::from).prop_recursive(2, 8, 2, inline).boxed()
}

/// A node with no bodies.
fn call(input: BoxedStrategy<Placed<Input>>) -> impl Strategy<Value = Node> {
    (name(), named(input), text()).prop_map(|(kind, inputs, note)| Node { kind, inputs, bodies: Vec::new(), note })
}

fn node(depth: u32) -> BoxedStrategy<Placed<Node>> {
    let plain = call(input()).prop_map(Placed::from);
    if depth == 0 {
        return plain.boxed();
    }
    let carried = (input(), input(), option::of(select(&[Holds::Velocity, Holds::Amount, Holds::Coordinates][..])))
        .prop_map(|(initial, next, holds)| Carried { initial, next, holds });
    let body = (named(carried), named(node(depth - 1))).prop_map(|(state, nodes)| Body { state, nodes });
    let construct =
        (select(&Construct::ALL[..]), call(input()), vec(body, 3)).prop_map(|(construct, mut node, bodies)| {
            node.inputs.retain(|name, _| !construct.bodies().contains(&name.as_str()));
            if construct == Construct::Formula {
                node.inputs.extend(Node::formula(&node.note).inputs);
            }
            Node { kind: construct.name().into(), bodies: bodies[..construct.bodies().len()].to_vec(), ..node }.into()
        });
    prop_oneof![3 => plain, 1 => construct].boxed()
}

fn port() -> impl Strategy<Value = Placed<Port>> {
    use PortType::*;
    let plain = vec![
        Scalar, Vector, Axial, Colour, Data, Any, Integer, Boolean, Size, File, Ramp, Code, Curve, Spline, Strokes,
        Mesh, Text,
    ];
    let ty = prop_oneof![4 => select(plain), 1 => vec(text(), 1..3).prop_map(Choice), 1 => text().prop_map(Record), 1 => name().prop_map(List)];
    let ends = || (number(), prop_oneof![number(), Just(f64::INFINITY)]);
    let span = || option::of(ends().prop_map(|(a, b)| (a.min(b), a.max(b))));
    (ty, option::of(input()), span(), span(), [text(), text(), text()], any::<bool>()).prop_map(
        |(ty, default, range, limit, [unit, help, section], has_pin)| {
            Port { default, range, limit, unit, help, section, has_pin, ..Port::of(ty) }.into()
        },
    )
}

fn graph() -> impl Strategy<Value = Graph> {
    let role =
        select(&[Role::Colour, Role::Data, Role::Flow, Role::Motion, Role::Normal, Role::SixWayA, Role::SixWayB][..]);
    let output = (input(), option::of(role), text()).prop_map(|(value, role, help)| Output { value, role, help });
    let entries = || vec(prop_oneof!["[ab*]", "[ab] as [cd]"], 0..3);
    let promotion = (entries(), vec(name(), 0..2), entries(), text())
        .prop_map(|(inputs, except, outputs, section)| Placed::from(Promotion { inputs, except, outputs, section }));
    (
        named(promotion),
        text(),
        vec(text(), 0..2),
        1..3_u32,
        named(port()),
        named(node(2)),
        named(output),
        named((number(), number())),
    )
        .prop_map(|(promotions, description, keywords, version, parameters, nodes, outputs, layout)| {
            let mut graph =
                Graph { object: None, description, keywords, version, parameters, nodes, outputs, promotions, layout };
            let mut count = 0;
            graph.nodes = graph.nodes.into_iter().map(|entry| numbered(entry, &mut count)).collect();
            graph
        })
}

/// A node's name is unique in its graph, bodies included.
fn numbered((name, mut node): (String, Placed<Node>), count: &mut u32) -> (String, Placed<Node>) {
    for body in &mut node.item.bodies {
        body.nodes = body.nodes.drain(..).map(|entry| numbered(entry, count)).collect();
    }
    *count += 1;
    (format!("{name}_{count}"), node)
}

fn export_files<Map: FromIterator<(String, Placed<String>)> + std::fmt::Debug>() -> impl Strategy<Value = Map> {
    let outputs = vec(name(), 1..4).prop_map(|names| names.join(","));
    vec((outputs, text().prop_map(Placed::from)), 0..3).prop_map(Map::from_iter)
}

/// Each option is offered several values, and keeps the last that it can take.
fn export_options() -> impl Strategy<Value = ExportOptions> {
    const WORDS: &[&str] = &["8x4", "early", "true", "16", "1.50", "unreal", "down", "auto", "uv", "none"];
    let value = prop_oneof![
        select(WORDS).prop_map(String::from),
        text(),
        (0.0..1.0).prop_map(|share: f64| share.to_string()),
        (0.0..1.0).prop_map(|share: f64| format!("{share},1")),
        (0.0..1.0).prop_map(|share: f64| format!("0,{share},1")),
    ];
    vec((select(ExportOptions::ALL), value), 0..60).prop_map(|offers| {
        let mut options = ExportOptions::default();
        offers.iter().for_each(|(option, text)| drop(options.set(option.name, text)));
        options
    })
}
