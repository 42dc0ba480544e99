//! Lineage: all that a value depends on, as text to take a digest of.
//!
//! It leaves out what can't change the value: nodes' names, the rest of the graph, and how an adapter runs it.
//! Checkpoints on disk hold such digests, so a change to this text, or to a `Debug` in it, makes them all stale.

use std::collections::BTreeMap;

use eddyline_graph::{Asset, Expr, Library, Manifest, PortType};
use indexmap::IndexSet;

use crate::code::{self, Code};
use crate::typed::{Bound, Call, Field, LoopId, Op, Typed, Value, ValueId};
use crate::types::{Domain, FieldType, Layout};
use crate::{Contents, FileHeader, Request, Timing};

/// What some values are made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Lineage {
    /// The work, in which a file is only a number.
    pub text: String,
    /// Those files, in order.
    pub assets: Vec<Asset>,
    /// The built-in code that the work runs, which the text only names.
    pub code: Code,
    /// The parts of eddyline's Rust that the work uses, and whose results aren't those of their first revision.
    pub revised: BTreeMap<&'static str, u32>,
}

/// The lineages of a plan's results.
#[derive(Debug)]
pub struct Lineages {
    /// One for each of [`Plan::states`](crate::Plan::states).
    pub states: Vec<Lineage>,
    /// One for each of [`Plan::assertions`](crate::Plan::assertions) that is no warning.
    pub assertions: Vec<Lineage>,
    /// That of all its outputs together.
    pub outputs: Lineage,
}

pub(crate) fn trace(typed: Typed, timing: Timing, library: &Library) -> Lineages {
    let typed = &with_reductions_staged(typed);
    let lineage = |roots: Vec<ValueId>, heading: String| {
        Tracer::new(typed, library).trace(&roots, format!("{timing:?} {heading}\n"))
    };
    let states = typed.states().map(|state| {
        lineage(vec![state.carry.carried], if state.is_earlier_pace { "a frame before".into() } else { String::new() })
    });
    let forms: Vec<_> = typed.outputs.iter().map(|output| (output.encoding, output.role)).collect();
    let outputs = lineage(typed.outputs.iter().map(|output| output.value).collect(), format!("{forms:?}"));
    let assertions = typed.outputs.iter().filter(|output| output.role == eddyline_graph::Role::Assertion);
    let assertions = assertions.map(|output| lineage(vec![output.value], String::new())).collect();
    Lineages { states: states.collect(), assertions, outputs }
}

/// That of all the state together, if there is any.
pub(crate) fn of_state(typed: &Typed, request: &Request<'_>) -> Option<Lineage> {
    let roots: Vec<_> = typed.states().map(|state| state.carry.carried).collect();
    let heading = format!("{:?}\n", Timing::new(request.settings));
    (!roots.is_empty()).then(|| Tracer::new(typed, request.library).trace(&roots, heading))
}

/// In the text of version 1, which farm jobs hold digests of, a reduction goes through blocks of 8² or 4³ until one is left.
fn with_reductions_staged(mut typed: Typed) -> Typed {
    for id in 0..typed.values.len() {
        while let Some((call, reduced)) = typed.values[id].call().and_then(|call| Some((call, call.reduced()?))) {
            let (whole, Value { ty, within, origin, .. }) = (reduced.ty.grid(), &typed.values[id]);
            let blocks = whole.coarsened(if whole.axes == 2 { 8 } else { 4 });
            if blocks.longest_side() == 1 || reduced.ty.points().is_some() || reduced.ty.tiles().is_some() {
                break;
            }
            let ty = FieldType { element: ty.element, domain: Domain::Grid(Layout::plain(blocks)) };
            let stage = Value {
                ty: ty.clone(),
                op: Op::Call(call.clone()),
                within: *within,
                sibling: None,
                origin: origin.clone(),
            };
            let (manifest, mut call) = (&call.primitive.manifest, call.clone());
            let input = manifest.walked().and_then(|name| manifest.inputs.get_index_of(name)).unwrap_or_default();
            call.inputs[input] = Bound::Field(Field { id: typed.values.len(), ty });
            typed.values[id].op = Op::Call(call);
            typed.values.push(stage);
        }
    }
    typed
}

/// Numbers everything in the order that it is met, which is the same whatever else the graph has.
struct Tracer<'a> {
    typed: &'a Typed,
    library: &'a Library,
    values: IndexSet<ValueId>,
    loops: IndexSet<LoopId>,
    assets: IndexSet<Asset>,
    code: Code,
    revised: BTreeMap<&'static str, u32>,
}

impl<'a> Tracer<'a> {
    fn new(typed: &'a Typed, library: &'a Library) -> Self {
        let (values, loops, assets, code, revised) = Default::default();
        Self { typed, library, values, loops, assets, code, revised }
    }

    fn trace(mut self, roots: &[ValueId], mut text: String) -> Lineage {
        text += &format!("{:?}\n", roots.iter().map(|&root| self.number(root)).collect::<Vec<_>>());
        let mut described = 0;
        while let Some(&id) = self.values.get_index(described) {
            text += &self.value(id);
            described += 1;
        }
        Lineage { text, assets: self.assets.into_iter().collect(), code: self.code, revised: self.revised }
    }

    fn number(&mut self, id: ValueId) -> usize {
        self.values.insert_full(id).0
    }

    fn value(&mut self, id: ValueId) -> String {
        let value = &self.typed.values[id];
        if calls_previous(value) {
            self.revised.insert("previous", 2);
        }
        let work = match &value.op {
            Op::Call(call) => self.call(call),
            Op::Upload { contents, channels } => format!("{} of {channels}", self.upload(contents)),
            &Op::Carried(looped) | &Op::Result(looped) => {
                let mut carries = self.typed.loops[looped].carries.iter();
                let carry = carries.find(|carry| [carry.carried, carry.result].contains(&id));
                let carry = carry.expect("a loop carries its own values");
                let ends = [carry.initial, carry.carried, carry.next].map(|end| self.number(end));
                format!("carry {ends:?} in {}", self.nest(Some(looped)))
            }
        };
        let counts = value.ty.set().map(|set| format!(" of {}", self.number(self.typed.sets[set].count)));
        let tiles = self.typed.tiling(&value.ty).map(|tiling| format!(" in {}", self.number(tiling.list)));
        let work = work + &counts.or(tiles).unwrap_or_default();
        format!("{:?} = {work} in {}\n", value.ty, self.nest(value.within))
    }

    /// A user's kind is written out. A built-in one is named, and its code kept apart.
    fn call(&mut self, Call { primitive, inputs, uniforms, .. }: &Call) -> String {
        let mut input = |bound: &Bound| match bound {
            Bound::Field(field) | Bound::List(field) => format!("{} as {:?}", self.number(field.id), field.ty),
            Bound::Numbers(numbers) => format!("{numbers:?}"),
            Bound::Choice(choice) => format!("choice {choice}"),
            Bound::Ramp(stops) => format!("{stops:?}"),
        };
        // Text only names what is read from a file, which that file's own line says.
        let ports = primitive.manifest.inputs.values().zip(inputs).filter(|(port, _)| port.ty != PortType::Text);
        let inputs: Vec<_> = ports.map(|(_, bound)| input(bound)).collect();
        let Manifest { name, version, .. } = &primitive.manifest;
        let lines = primitive.is_users().then(|| primitive.wgsl.text.lines().collect::<Vec<_>>());
        let behaviour = lines.map(|lines| code::behaviour(&primitive.manifest, &lines)).unwrap_or_default();
        code::add(&mut self.code, primitive, self.library);
        format!("{} {version} {inputs:?} {uniforms:?} {behaviour}", **name)
    }

    fn upload(&mut self, contents: &Contents) -> String {
        if matches!(contents, Contents::File { header, .. } if header.is_revised) {
            self.revised.insert("reading of tagged files", 2);
        }
        match contents {
            Contents::Volume { asset, import, playback, .. } => {
                format!("{import:?} of file {} {playback:?}", self.assets.insert_full(asset.clone()).0)
            }
            Contents::Attribute { asset, header, is_z_up, playback } => {
                format!("{:?} {is_z_up} of file {} {playback:?}", header.name, self.assets.insert_full(asset.clone()).0)
            }
            Contents::Counts { counts, playback } => format!("{counts:?} {playback:?}"),
            Contents::Rows(rows) => format!("{rows:?}"),
            Contents::Scene { selection, header, staging } => {
                let file = self.assets.insert_full(selection.asset.clone()).0;
                format!("scene {file} {} {} {staging:?}", header.digest, selection.describe())
            }
            Contents::File { asset, .. } | Contents::Mesh { asset, .. } => {
                let file = format!("file {} {:?}", self.assets.insert_full(asset.clone()).0, contents.playback());
                match contents {
                    Contents::File { header: FileHeader { layer: Some(layer), .. }, .. } => {
                        format!("{layer:?} of {file}")
                    }
                    _ => file,
                }
            }
        }
    }

    /// A loop and those around it.
    fn nest(&mut self, innermost: Option<LoopId>) -> String {
        let typed = self.typed;
        let loops = typed.enclosing(innermost).map(|id| {
            let looped = &typed.loops[id];
            (self.loops.insert_full(id).0, looped.kind, looped.count, looped.control.map(|id| self.number(id)))
        });
        format!("{:?}", loops.collect::<Vec<_>>())
    }
}

/// Whether any of a value's numbers, those of its boundaries included, come from `previous`.
fn calls_previous(value: &Value) -> bool {
    let at_sides =
        |ty: &FieldType| ty.layout().is_some_and(|layout| layout.boundary.any(|side| side.value.has_previous()));
    let in_input = |input: &Bound| match input {
        Bound::Field(field) | Bound::List(field) => at_sides(&field.ty),
        Bound::Numbers(numbers) => numbers.has_previous(),
        Bound::Choice(_) | Bound::Ramp(_) => false,
    };
    let in_call = |call: &Call| call.inputs.iter().any(in_input) || call.uniforms.iter().any(Expr::has_previous);
    at_sides(&value.ty) || value.call().is_some_and(in_call)
}
