//! Random uses of whatever kinds are built in, with any sort of value at any input.

use eddyline_graph::{Port, PortType};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::graphs::Text;
use crate::harness::{LIBRARY, graph};

/// Names that WGSL reserves, that generated code uses, or that are not ASCII.
const NAMES: &[&str] = &["node", "loop", "fn", "grid", "uniforms", "texture_0", "_", "__x", "a__b", "é", "渦", "x²"];

/// One of each element, domain and location. `GRID` stands for a size and a precision.
const SOURCES: &[&str] = &[
    "0.5",
    "(1, 2)",
    r#"Expr("time")"#,
    "noise()",
    "position()",
    "colour(r: time())",
    "grid(field: noise(), GRID)",
    r#"grid(field: sphere(radius: 0.4), GRID, edges: "wall")"#,
    "grid(field: position(), GRID, width: 2)",
    r#"grid(field: position(), GRID, location: "faces", edges: "slip")"#,
    r#"grid(field: position(), GRID, location: "faces", edges: "repeat")"#,
    "grid(field: (1, 2, 3, 4), GRID)",
    "curl(field: grid(field: position(), GRID))",
    "reduce(field: grid(GRID))",
    "reduce(field: grid(field: position(), GRID))",
    "grid(size: (4, 4))",
    "grid(size: (4, 4, 4))",
];

/// A graph of one node of a built-in kind. Many are refused.
pub fn any_use(precisions: &'static [&'static str]) -> impl Strategy<Value = Text> {
    let kinds: Vec<_> = LIBRARY.kinds().into_iter().collect();
    let (size, precision) = (select(&["(8, 6)", "(8, 6, 4)"][..]), select(precisions));
    let picks = vec((prop::bool::weighted(0.25), any::<Index>()), 24);
    (select(kinds), select(NAMES), size, precision, picks, any::<Index>()).prop_map(
        |((kind, known), name, size, precision, picks, last)| {
            let given =
                known.inputs().iter().zip(picks).filter(|((_, port), (is_set, _))| *is_set || port.default.is_none());
            let inputs =
                given.filter_map(|((input, port), (_, pick))| Some(format!("{input}: {}, ", value(port, pick)?)));
            let last = last.get(&[
                "grid(GRID)",
                "grid(GRID)",
                r#"grid(field: (1, 2), GRID, location: "faces", edges: "wall")"#,
            ]);
            let nodes =
                format!(r#""{name}": {kind}({}), "out": add(a: From("{name}"), b: {last})"#, String::from_iter(inputs));
            Text(graph(&nodes.replace("GRID", &format!(r#"size: {size}, precision: "{precision}""#)), &["out"]))
        },
    )
}

fn value(port: &Port, pick: Index) -> Option<String> {
    match &port.ty {
        PortType::Choice(names) => Some(format!("{:?}", pick.get(names))),
        PortType::Integer => Some(pick.index(4).to_string()),
        PortType::Boolean => Some(pick.get(&[false, true]).to_string()),
        PortType::File => {
            Some(format!(r#""builtin:{}""#, pick.get(&["bump.npy", "whirl.npy", "puff.npy", "eddies.png"])))
        }
        PortType::Curve => Some("Curve([(0, 0), (0.5, 0.2), (1, 1, 2)])".into()),
        PortType::Spline => Some("Spline(points: [(0, 0, 0), (0.5, 0.2, 1), (1, 1, 0, 2)], closed: true)".into()),
        PortType::Strokes => {
            Some(r#"Strokes([(brush: "swirl", radius: 0.3, strength: 1, points: [(0.5, 0.5)])])"#.into())
        }
        PortType::Mesh => Some(r#""builtin:ring.obj""#.into()),
        ty => ty.takes_wires().then(|| pick.get(SOURCES).to_string()),
    }
}
