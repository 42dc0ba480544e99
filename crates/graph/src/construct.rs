//! The kinds that are neither a manifest nor a group.

use indexmap::IndexMap;

use crate::{Input, Numbers, Placed, Port, PortType, Value, formula};

/// The kinds that the compiler itself provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// State that lasts from frame to frame.
    Simulation,
    /// A body run several times on its own result.
    Repeat,
    /// Bodies run down and back up a chain of halved grids.
    Pyramid,
    /// A branch chosen when the graph is compiled.
    Switch,
    /// A remark on the canvas, which does nothing.
    Annotation,
    /// Arithmetic over wires.
    Formula,
    /// Named fields on one wire.
    Record,
    /// Several values on one wire.
    List,
    /// The record of a graph's parameters.
    Parameters,
}

impl Construct {
    /// All of them.
    pub const ALL: [Self; 9] = [
        Self::Simulation,
        Self::Repeat,
        Self::Pyramid,
        Self::Switch,
        Self::Annotation,
        Self::Formula,
        Self::Record,
        Self::List,
        Self::Parameters,
    ];
    /// The input of a repeat that makes it run once for each item of a list.
    pub const OVER: &str = "over";
    /// The name by which such a repeat's body reads the item.
    pub const ITEM: &str = "item";
    /// The input of a record that has the fields to start from.
    pub const BASE: &str = "base";

    /// The construct that a kind's name stands for.
    pub fn named(kind: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|construct| construct.name() == kind)
    }

    /// Its name as a kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulation => "simulation",
            Self::Repeat => "repeat",
            Self::Pyramid => "pyramid",
            Self::Switch => "switch",
            Self::Annotation => "annotation",
            Self::Formula => "Formula",
            Self::Record => "Record",
            Self::List => "List",
            Self::Parameters => "Parameters",
        }
    }

    /// The names of its bodies.
    pub fn bodies(self) -> &'static [&'static str] {
        match self {
            Self::Simulation | Self::Repeat => &["body"],
            Self::Pyramid => &["down", "bottom", "up"],
            _ => &[],
        }
    }

    /// What it does.
    pub fn help(self) -> &'static str {
        match self {
            Self::Simulation => "Keeps named state from frame to frame, running its body `substeps` times a frame.",
            Self::Repeat => {
                "Runs its body `count` times on its own result, `until` a value is above zero, or `over` a list."
            }
            Self::Pyramid => "Runs bodies down and back up a chain of halved grids, as multigrid and bloom do.",
            Self::Switch => "Passes on the input named by the choice or boolean `on`. The others cost nothing.",
            Self::Annotation => "A frame around some nodes in the editor, showing its `note`. It does nothing else.",
            Self::Formula => {
                "Arithmetic for each cell, such as `a * (1 + dot(b, up))`, over nodes, parameters and its own inputs."
            }
            Self::Record => {
                "Puts named fields on one wire. Each input is a field, and a node that is given a record works on each."
            }
            Self::List => "Puts several emitters, lights or other values on one wire. It is also written `[a, b]`.",
            Self::Parameters => "The parameters of the group that it is in, as a record.",
        }
    }

    /// Its inputs, as far as they are fixed.
    pub fn inputs(self) -> IndexMap<String, Placed<Port>> {
        use PortType::{Any, Integer, List, Record, Scalar, Text, Vector};
        let inputs: &[(&str, PortType, &[f64], &str)] = match self {
            Self::Simulation => &[
                ("substeps", Scalar, &[1.0], "Steps in each frame. Wired, it is read back each frame and rounded up."),
                ("most_substeps", Integer, &[10_000.0], "Wired substeps are held to this. A `pace` past it fails."),
                ("pace", Vector, &[0.0, 0.0], "Its own state: the steps that it needs a second, and those it refused."),
            ],
            Self::Repeat => &[
                ("count", Integer, &[1.0], "How many times the body runs, at most."),
                ("until", Scalar, &[0.0], "It stops after a run that leaves this above zero."),
                ("rough", Integer, &[0.0], "Above 0, the viewer shows it after so many runs, and refines it at rest."),
                (Self::OVER, List(String::new()), &[], "In place of those, it runs once for each `item` of this list."),
            ],
            Self::Pyramid => &[
                ("levels", Integer, &[32.0], "The most grids that there may be."),
                ("smallest", Integer, &[4.0], "Halving stops once no side is longer than this."),
            ],
            Self::Switch => &[
                ("on", Any, &[], "A choice or a boolean. Each case is an input of the same name."),
                ("otherwise", Any, &[], "What any other case gives."),
            ],
            Self::Annotation => &[("extent", Vector, &[320.0, 200.0], "Its width and height on the canvas.")],
            Self::Formula => &[(formula::TEXT, Text, &[], "The formula. Any other input is a name that it can use.")],
            Self::Record => &[(Self::BASE, Record(String::new()), &[], "A record whose other fields are kept.")],
            Self::List | Self::Parameters => &[],
        };
        let port = |(name, ty, default, help): &(&str, PortType, &[f64], &str)| {
            let default = Numbers::new(default).map(|numbers| Input::Value(Value::Numbers(numbers)).into());
            ((*name).into(), Port { default, help: (*help).into(), ..Port::of(ty.clone()) }.into())
        };
        inputs.iter().map(port).collect()
    }
}
