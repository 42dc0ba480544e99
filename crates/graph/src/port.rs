//! A declared input: of a node kind, of a group, or a graph's parameter.

use std::fmt;

use serde::Deserialize;

use crate::{Diagnostic, Edge, Element, Gizmo, Input, Location, Numbers, Placed, Value};

/// What an input takes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum PortType {
    /// A number or a scalar field.
    Scalar,
    /// A vector or a vector field.
    Vector,
    /// A curl.
    Axial,
    /// A colour or an image.
    Colour,
    /// Four raw channels.
    Data,
    /// Any field. All of a node's `Any` inputs take one element, and a scalar widens to it.
    Any,
    /// A whole number.
    Integer,
    /// On or off.
    Boolean,
    /// One of some names.
    Choice(Vec<String>),
    /// A resolution: two or three whole numbers.
    Size,
    /// The path of an image or an array.
    File,
    /// Colours along a line.
    Ramp,
    /// WGSL that takes the place of the node's own.
    Code,
    /// A smooth curve through some points.
    Curve,
    /// The same in space, open or closed.
    Spline,
    /// Strokes of a brush.
    Strokes,
    /// The path of a mesh with UVs.
    Mesh,
    /// The path of a mesh or a scene, or a `scene` record that poses and places one.
    Scene,
    /// A name, such as that of a layer.
    Text,
    /// Named fields: at least the inputs of this kind, unless it is empty.
    Record(String),
    /// Any number of such records.
    List(String),
}

impl PortType {
    /// The one element that it takes, if there is one.
    pub fn element(&self) -> Option<Element> {
        match self {
            Self::Scalar => Some(Element::Scalar),
            Self::Vector => Some(Element::Vector),
            Self::Axial => Some(Element::Axial),
            Self::Colour => Some(Element::Colour),
            Self::Data => Some(Element::Data(4)),
            _ => None,
        }
    }

    /// Whether it takes a field or numbers.
    pub fn takes_wires(&self) -> bool {
        *self == Self::Any || self.element().is_some()
    }

    /// Whether it takes a record, or a list of them, as a whole.
    pub fn takes_records(&self) -> bool {
        matches!(self, Self::Record(_) | Self::List(_) | Self::Scene)
    }

    /// Whether it takes the path of a file.
    pub fn is_path(&self) -> bool {
        matches!(self, Self::File | Self::Mesh | Self::Scene)
    }

    /// What it takes, to finish the sentence "this must be…".
    pub fn expectation(&self) -> String {
        match self {
            Self::Scalar => "a number".into(),
            Self::Vector | Self::Axial => "a vector of two or three numbers".into(),
            Self::Colour => "a colour: three or four linear numbers, or \"#rrggbb\"".into(),
            Self::Data | Self::Any => "one to four numbers".into(),
            Self::Integer => "a whole number".into(),
            Self::Boolean => "true or false".into(),
            Self::Choice(names) => format!("one of `{}`", names.join("`, `")),
            Self::Size => "a size: two or three whole numbers, each at least 1".into(),
            Self::File => "the path of a file".into(),
            Self::Mesh => "the path of a mesh".into(),
            Self::Scene => "the path of a mesh, or a `scene`".into(),
            Self::Curve => "a curve, such as Curve([(0, 0), (0.5, 0.2), (1, 1)])".into(),
            Self::Spline => "a spline, such as Spline(points: [(0, 0, 0), (0.5, 1, 0.2), (1, 1, 1)])".into(),
            Self::Strokes => "strokes, such as Strokes([])".into(),
            Self::Text => "text in quotes".into(),
            Self::Record(_) => format!("a {self}"),
            Self::List(_) => format!("a {self}, in square brackets"),
            Self::Code => "WGSL, in quotes".into(),
            Self::Ramp => "a ramp, such as Ramp([(0, \"#000000\"), (1, \"#ffffff\")])".into(),
        }
    }
}

impl fmt::Display for PortType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Choice(names) => f.write_str(&names.join("|")),
            Self::Record(kind) if kind.is_empty() => f.write_str("record"),
            Self::Record(kind) => write!(f, "{kind} record"),
            Self::List(kind) => write!(f, "list of {}s", Self::Record(kind.clone())),
            other => f.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

/// A way in which a node's WGSL reads a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Read {
    /// At its own cell: `in.NAME`.
    Cell,
    /// At whole cells from its own, on its own grid: `NAME_near(cell, offset)`.
    Neighbours,
    /// At any position, filtered: `NAME_at(position)`.
    Sample,
    /// At any cell of the field's own grid: `NAME_load(index)`.
    Load,
}

/// One input's type, default and help.
#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    /// What it takes.
    pub ty: PortType,
    /// Its value when none is given. Without one, it must be given.
    pub default: Option<Placed<Input>>,
    /// The span of a slider: a hint only.
    pub range: Option<(f64, f64)>,
    /// Values outside this are refused.
    pub limit: Option<(f64, f64)>,
    /// Its unit, for people.
    pub unit: String,
    /// What it does, for people.
    pub help: String,
    /// The heading that an inspector folds it under. With none, it is shown first.
    pub section: String,
    /// What it means in an editor's view of the scene.
    pub gizmo: Option<Gizmo>,
    /// Whether a wire may set it, if its type takes one. What shapes the plan has no pin.
    pub has_pin: bool,
    /// The node and the input that it was promoted from, if it wasn't declared.
    pub promoted_from: Option<(String, String)>,
    /// Whether it was promoted from a kind that works its default out, so that only that kind knows it.
    pub leaves_default: bool,
    /// How a node's WGSL reads it. With none, only its grid matters.
    pub reads: Vec<Read>,
    /// A location to convert a grid to before it is read.
    pub location: Option<Location>,
    /// A rule to read beyond every side with, in place of the field's own.
    pub edges: Option<Edge>,
}

impl Port {
    /// An input of this type with no default, read at its own cell.
    pub fn of(ty: PortType) -> Self {
        Self {
            ty,
            default: None,
            range: None,
            limit: None,
            unit: String::new(),
            help: String::new(),
            section: String::new(),
            gizmo: None,
            has_pin: true,
            promoted_from: None,
            leaves_default: false,
            reads: vec![Read::Cell],
            location: None,
            edges: None,
        }
    }

    /// Whether a wire may end here.
    pub fn takes_wires(&self) -> bool {
        self.has_pin && (self.ty.takes_wires() || self.ty.takes_records())
    }

    /// Reads a value as it is typed on a command line.
    pub fn parse(&self, text: &str) -> Result<Value, Diagnostic> {
        let value = match (&self.ty, text.trim()) {
            (PortType::File | PortType::Mesh | PortType::Scene | PortType::Code | PortType::Text, _) => {
                Some(Value::Text(text.into()))
            }
            (PortType::Choice(_), name) => Some(Value::Text(name.into())),
            (PortType::Boolean, word) => word.to_lowercase().parse().ok().map(Value::Boolean),
            (_, hex) if hex.starts_with('#') => Some(Value::Text(hex.into())),
            (ty, list) => {
                let list = list.strip_prefix('(').and_then(|inside| inside.strip_suffix(')')).unwrap_or(list);
                let separators: &[char] = if *ty == PortType::Size { &[',', 'x', 'X'] } else { &[','] };
                let numbers: Result<Vec<f64>, _> = list.split(separators).map(|part| part.trim().parse()).collect();
                numbers.ok().as_deref().and_then(Numbers::new).map(Value::Numbers)
            }
        };
        value.ok_or_else(|| Diagnostic::new(format!("it must be {}, not `{text}`", self.ty.expectation())))
    }
}
