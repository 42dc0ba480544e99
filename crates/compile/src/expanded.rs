//! A graph after expansion: no names, groups or switches, and every body in an order that runs.

use std::ops::Range;
use std::sync::Arc;

use eddyline_graph::{Asset, Element, Expr, Holds, Numbers, Placed, Primitive, Role};
use indexmap::IndexMap;

use crate::list::List;
use crate::objects::Met;
use crate::origin::Origin;
use crate::{Encoding, Runs};

/// A value that some statement defines.
pub(crate) type Id = usize;

pub(crate) type NamedValues = Vec<(String, Argument)>;

pub(crate) struct Expanded {
    pub statements: Vec<Statement>,
    pub outputs: Vec<Output>,
    /// Each named node and its outputs, for a preview.
    pub nodes: Vec<(Arc<Origin>, NamedValues)>,
    /// The objects, for a preview.
    pub met: Vec<Met>,
    /// How many runs each repeat that a preview looks into has.
    pub runs: Runs,
    /// One more than the largest [`Id`].
    pub id_count: usize,
}

pub(crate) struct Output {
    pub value: Placed<Argument>,
    pub role: Option<Role>,
    /// What to say if it is an assertion, and fails.
    pub complaint: String,
    pub encoding: Encoding,
    pub origin: Arc<Origin>,
}

/// What an input is set to.
#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Wire(Id),
    Numbers(Expr),
    /// A choice; or, until it meets its input, any text, with the file that it would name.
    Text(String, Asset),
    Ramp(Arc<[(f64, Numbers)]>),
    /// A curve, a spline or strokes.
    Rows(List),
    Record(Arc<IndexMap<String, Argument>>),
    List(Arc<[Argument]>),
    /// No value, for this reason. An input that gets it takes its default.
    Unset(&'static str),
    /// Something whose error has been reported. What depends on it is left out in silence.
    Broken,
}

impl Argument {
    pub const LEFT_TO_ITS_NODE: Self =
        Self::Unset("it is a promoted input whose default only its node knows, so give it a value at that node");
    pub const BYPASSED: Self = Self::Unset("it is bypassed, but has no wire to hand on");
}

pub(crate) enum Statement {
    Call(Call),
    Convert(Convert),
    Locate(Locate),
    Loop(Loop),
    Pyramid(Pyramid),
}

/// A use of a node kind, with an argument for each of its inputs, in the manifest's order.
pub(crate) struct Call {
    pub id: Id,
    pub primitive: Arc<Primitive>,
    pub arguments: Vec<Placed<Argument>>,
    pub uniforms: Vec<Expr>,
    /// Whether it is worked out for the end of each step.
    pub is_ahead: bool,
    /// The record that it makes a field of, if its node was given one.
    pub record: Option<Id>,
    pub origin: Arc<Origin>,
}

/// A wire entering a group, which must carry the element that the group asks for.
pub(crate) struct Convert {
    pub id: Id,
    pub input: String,
    pub wire: Placed<Id>,
    pub element: Element,
    pub origin: Arc<Origin>,
}

/// A wire as a field of a record. If the record's `position` lies on points, that is where the wire's points are.
pub(crate) struct Locate {
    pub id: Id,
    pub wire: Id,
    pub position: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoopKind {
    Simulation,
    Repeat,
}

pub(crate) struct Loop {
    pub kind: LoopKind,
    /// How many times the body runs, or the most times if there is a `control`.
    pub count: u32,
    /// The runs after which a preview may show a repeat, or 0.
    pub rough: u32,
    /// A repeat's `until`, or a simulation's wired `substeps` or `pace`.
    pub control: Option<Placed<Argument>>,
    pub is_paced: bool,
    pub body: Body,
    pub origin: Arc<Origin>,
}

pub(crate) struct Pyramid {
    pub most_halvings: u32,
    /// Halving stops once no side is longer than this.
    pub smallest: u32,
    pub down: Body,
    /// The values that `down` defines, which `up` sees level by level.
    pub down_ids: Range<Id>,
    pub bottom: Vec<Statement>,
    pub up: Body,
    pub seen: Option<SeenLevel>,
    pub origin: Arc<Origin>,
}

/// The level of a pyramid that a preview looks at.
pub(crate) struct SeenLevel {
    pub level: usize,
    /// The values of all three bodies, and those of the bottom, which has no levels.
    pub ids: Range<Id>,
    pub bottom_ids: Range<Id>,
}

pub(crate) struct Body {
    pub carries: Vec<Carry>,
    pub statements: Vec<Statement>,
}

pub(crate) struct Carry {
    pub name: String,
    /// The carried value: each run's own inside the body, and the last one after it.
    pub id: Id,
    pub initial: Placed<Argument>,
    pub next: Placed<Argument>,
    /// The record that it is a field of.
    pub record: Option<Id>,
    /// The carried value that is that record's `position`.
    pub position: Option<Id>,
    pub holds: Option<Holds>,
}
