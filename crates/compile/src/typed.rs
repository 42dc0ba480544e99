//! A graph after inference: values with types, each listed after those that it is made from.

use std::sync::Arc;

use eddyline_graph::{ClockUse, Element, Expr, GridRule, Holds, KernelRule, Numbers, Port, Primitive, Role};

use crate::Runs;
use crate::expanded::LoopKind;
use crate::origin::Origin;
use crate::points::Set;
use crate::types::FieldType;
use crate::{Contents, Encoding};

pub(crate) type ValueId = usize;
pub(crate) type LoopId = usize;

#[derive(Default)]
pub(crate) struct Typed {
    pub values: Vec<Value>,
    pub loops: Vec<Loop>,
    pub sets: Vec<Set>,
    pub outputs: Vec<Output>,
    /// How many levels each pyramid that a preview looks into has, above its bottom.
    pub levels: Runs,
}

pub(crate) struct Value {
    pub ty: FieldType,
    pub op: Op,
    /// The innermost loop that it was written in.
    pub within: Option<LoopId>,
    pub sibling: Option<Sibling>,
    pub origin: Arc<Origin>,
}

/// What a value has in common with those that the same node makes for the other fields of a record.
#[derive(Clone, Copy)]
pub(crate) struct Sibling {
    /// The record, and which of its uses this is, since a pyramid has one at each level.
    pub record: (usize, usize),
    /// The input that it is a conversion of, or one more than the last for the node's result.
    pub step: usize,
}

#[derive(Clone)]
pub(crate) enum Op {
    Call(Call),
    /// Filled from outside the plan, with this many numbers for each cell.
    Upload {
        contents: Contents,
        channels: usize,
    },
    /// A loop's carried value, as each run of the body sees it.
    Carried(LoopId),
    /// The same once the loop has ended.
    Result(LoopId),
}

#[derive(Clone)]
pub(crate) struct Call {
    pub primitive: Arc<Primitive>,
    /// One for each of the manifest's inputs.
    pub inputs: Vec<Bound>,
    /// One for each of the manifest's uniforms.
    pub uniforms: Vec<Expr>,
    /// The element of its `Any` inputs.
    pub generic: Element,
    /// Whether it draws an 8-bit picture in a render pass.
    pub is_display: bool,
}

/// What an input reads.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Bound {
    Field(Field),
    Numbers(Expr),
    Choice(usize),
    Ramp(Arc<[(f64, Numbers)]>),
    /// The texture of a list's rows.
    List(Field),
}

/// A value as one reader sees it, which may be with another boundary than its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub id: ValueId,
    pub ty: FieldType,
}

pub(crate) struct Loop {
    pub kind: LoopKind,
    /// How many times the body runs, or the most times if there is a `control`.
    pub count: u32,
    /// The runs after which a preview may show a repeat, or 0.
    pub rough: u32,
    /// A single value: a repeat's `until`, or a simulation's `substeps` or `pace`.
    pub control: Option<ValueId>,
    pub is_paced: bool,
    pub carries: Vec<Carry>,
    pub within: Option<LoopId>,
    /// How many loops lie around it.
    pub depth: usize,
    pub origin: Arc<Origin>,
}

#[derive(Clone, Copy)]
pub(crate) struct Carry {
    pub initial: ValueId,
    pub carried: ValueId,
    pub next: ValueId,
    pub result: ValueId,
    /// The record that it is a field of.
    pub record: Option<usize>,
    pub holds: Option<Holds>,
}

pub(crate) struct Output {
    pub value: ValueId,
    pub encoding: Encoding,
    pub role: Role,
    pub is_assertion: bool,
    /// What to say if it is an assertion, and fails.
    pub complaint: String,
    pub origin: Arc<Origin>,
}

/// Something that outlives a frame.
pub(crate) struct State<'a> {
    pub carry: &'a Carry,
    /// Whether it is what that value, which is a simulation's pace, was a frame before.
    pub is_earlier_pace: bool,
}

impl Typed {
    /// What each simulation carries, and then the earlier pace of each that has one and lies in no other loop.
    pub fn states(&self) -> impl Iterator<Item = State<'_>> {
        let simulations = self.loops.iter().filter(|looped| looped.kind == LoopKind::Simulation);
        let paced = simulations.clone().filter(|looped| looped.is_paced && looped.within.is_none());
        let paces =
            paced.flat_map(|looped| looped.carries.iter().filter(|carry| Some(carry.carried) == looped.control));
        let carried =
            simulations.flat_map(|looped| &looped.carries).map(|carry| State { carry, is_earlier_pace: false });
        carried.chain(paces.map(|carry| State { carry, is_earlier_pace: true }))
    }

    /// The points or the live tiles that a value lies on, and those that it is worked out at.
    pub fn sets_of<'a>(&'a self, value: &'a Value) -> impl Iterator<Item = &'a Set> {
        [&value.ty, value.walked()]
            .into_iter()
            .filter_map(|ty| Some(&self.sets[ty.set().or(ty.tiles().map(|tiles| tiles.set))?]))
    }

    /// A loop and those around it, innermost first.
    pub fn enclosing(&self, innermost: Option<LoopId>) -> impl Iterator<Item = LoopId> + '_ {
        std::iter::successors(innermost, |&id| self.loops[id].within)
    }
}

impl Value {
    pub fn call(&self) -> Option<&Call> {
        if let Op::Call(call) = &self.op { Some(call) } else { None }
    }

    /// Whether it makes one value of a grid.
    pub fn is_reduction(&self) -> bool {
        self.call().and_then(Call::reduced).is_some()
    }

    /// Whether it holds the counts of a dispatch over some points.
    pub fn is_dispatch(&self) -> bool {
        self.call().is_some_and(|call| Arc::ptr_eq(&call.primitive, &crate::implicit::DISPATCH))
    }

    /// The type whose cells its node is worked out at: its own, unless it goes through an input's.
    pub fn walked(&self) -> &FieldType {
        self.call().and_then(Call::walked).map_or(&self.ty, |field| &field.ty)
    }

    /// Whether a pass that makes it can leave out some of the cells.
    pub fn is_masked(&self) -> bool {
        let has_wired_mask = matches!(self.call().and_then(Call::mask), Some((.., Bound::Field(_))));
        has_wired_mask
            && self.ty.layout().is_some()
            && !self.ty.is_on_faces()
            && self.call().and_then(Call::kernel).is_none()
    }

    /// What fills it, if no pass does.
    pub fn contents(&self) -> Option<&Contents> {
        if let Op::Upload { contents, .. } = &self.op { Some(contents) } else { None }
    }

    /// The fields whose contents it reads.
    pub fn reads(&self) -> impl Iterator<Item = (&Port, &Field)> {
        self.call().into_iter().flat_map(Call::reads)
    }
}

impl Loop {
    /// The values that the loop itself reads.
    pub fn reads(&self) -> impl Iterator<Item = ValueId> + '_ {
        self.carries.iter().flat_map(|carry| [carry.initial, carry.next]).chain(self.control)
    }
}

impl Bound {
    pub fn field(&self) -> Option<&Field> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }
}

impl Call {
    /// A use of one of the compiler's own nodes.
    pub fn of(primitive: &Arc<Primitive>, inputs: Vec<Bound>, generic: Element) -> Self {
        Self { primitive: primitive.clone(), inputs, uniforms: Vec::new(), generic, is_display: false }
    }

    pub fn ports(&self) -> impl Iterator<Item = (&String, &Port, &Bound)> {
        self.primitive.manifest.inputs.iter().zip(&self.inputs).map(|((name, port), bound)| (name, &port.item, bound))
    }

    /// All the fields that are wired to it.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.inputs.iter().filter_map(Bound::field)
    }

    /// The fields whose contents it reads, as against those that only lend it their grid.
    pub fn reads(&self) -> impl Iterator<Item = (&Port, &Field)> {
        self.ports().filter_map(|(_, port, bound)| match bound {
            Bound::Field(field) | Bound::List(field) if !port.reads.is_empty() => Some((port, field)),
            _ => None,
        })
    }

    /// The axes that it works in, at points that have `own`. A node that samples a volume works in 3D even in a
    /// 2D pass, so that its positions keep their z.
    pub fn axes(&self, own: usize) -> usize {
        let read = self.reads().filter_map(|(_, field)| Some(field.ty.layout()?.grid.axes));
        let manifest = &self.primitive.manifest;
        manifest.axes.or(manifest.spatial.then_some(3)).unwrap_or(read.fold(own, usize::max))
    }

    /// The rows of the mesh that it draws, if it draws one.
    pub fn drawn(&self) -> Option<&Field> {
        let manifest = &self.primitive.manifest;
        let input = &self.inputs[manifest.inputs.get_index_of(manifest.draws.as_ref()?)?];
        if let Bound::List(rows) = input { Some(rows) } else { None }
    }

    /// The grid that it makes one value of, if it is a reduction.
    pub fn reduced(&self) -> Option<&Field> {
        self.walked().filter(|_| matches!(self.primitive.manifest.output.grid, GridRule::Reduced(_)))
    }

    /// The grid that it goes through, if that isn't its output's.
    fn walked(&self) -> Option<&Field> {
        let manifest = &self.primitive.manifest;
        let input = &self.inputs[manifest.inputs.get_index_of(manifest.walked()?)?];
        if let Bound::Field(field) = input { Some(field) } else { None }
    }

    /// How it is dispatched, if it supplies a whole kernel.
    pub fn kernel(&self) -> Option<&KernelRule> {
        self.primitive.manifest.kernel.as_ref()
    }

    /// The one input that is worked out ahead of the others, if there is one: what it reduces, or else its mask.
    pub fn first_input(&self) -> Option<(&String, &Port, &Bound)> {
        let GridRule::Reduced(reduced) = &self.primitive.manifest.output.grid else { return self.mask() };
        self.ports().find(|(name, ..)| *name == reduced)
    }

    /// The input outside which its result is zero, if it has one.
    pub fn mask(&self) -> Option<(&String, &Port, &Bound)> {
        self.ports().find(|(name, ..)| self.primitive.manifest.masked_by.as_ref() == Some(name))
    }

    /// The parts of the clock that its own numbers depend on.
    pub fn uses(&self) -> ClockUse {
        let inputs = self.inputs.iter().map(|bound| match bound {
            Bound::Numbers(expression) => expression.uses(),
            Bound::Field(field) => field.ty.layout().map(|layout| layout.boundary.uses()).unwrap_or_default(),
            Bound::Choice(_) | Bound::Ramp(_) | Bound::List(_) => ClockUse::default(),
        });
        inputs.chain(self.uniforms.iter().map(Expr::uses)).fold(ClockUse::default(), |all, uses| all | uses)
    }
}
