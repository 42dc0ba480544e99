//! Writes the code for the parts of a pass that are worked out together, at one point after another.

mod inputs;
mod jobs;
mod nodes;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use eddyline_graph::Diagnostic;
use indexmap::IndexSet;

use super::bindings::Bindings;
use super::sparse;
use super::uniforms::Uniforms;
use super::views::Views;
use crate::form::{Form, Walk};
use crate::fuse::Fusion;
use crate::namespace::Prefixes;
use crate::schedule::{Job, Part, Pass};
use crate::tiles::Tiles;
use crate::typed::{Call, Typed, Value, ValueId};
use crate::{Request, ResourceId};
use nodes::{Instance, Use};

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub typed: &'a Typed,
    pub fusion: &'a Fusion,
    /// The resource of each slot.
    pub resource_of: &'a [ResourceId],
    pub request: &'a Request<'a>,
}

#[derive(Default)]
pub(super) struct Written<'a> {
    pub code: String,
    pub uniforms: Uniforms,
    /// The shared modules that it calls.
    pub modules: BTreeSet<&'a String>,
    /// For each part, the paths of the other nodes that are worked out for it.
    pub fused: Vec<Vec<String>>,
    /// Whether it joins partial results in workgroup memory.
    pub reduces: bool,
    /// Whether it reads or writes any sparse grid.
    pub has_tiles: bool,
    pub has_users_loops: bool,
    pub counts_loops: bool,
}

pub(super) fn write<'a>(
    parts: &[Part],
    pass: &Pass,
    context: Context<'a>,
    bindings: &mut Bindings<'_>,
    overrun_flag: ResourceId,
) -> Result<Written<'a>, Diagnostic> {
    let (root, form) = (&context.typed.values[parts[0].value], pass.form);
    let reads = parts.iter().flat_map(|part| &part.reads).map(|(&value, &slot)| (value, context.resource_of[slot]));
    let mut writer = Writer {
        context,
        parts,
        root,
        form,
        stored: reads.collect(),
        bindings,
        overrun_flag,
        prefixes: Prefixes::default(),
        uniforms: if form.walk == Walk::Chain { Uniforms::of_stage() } else { Uniforms::of_kernel() },
        views: Views::default(),
        instances: HashMap::new(),
        functions: HashMap::new(),
        depth: 0,
        has_users_loops: false,
        code: String::new(),
    };
    let walked = if let Job::Resolve(_) = parts[0].job { &root.ty } else { root.walked() };
    let (points, cells) = (
        walked.grid(),
        if walked.points().is_some() {
            include_str!("../wgsl/points.wgsl")
        } else {
            include_str!("../wgsl/cells.wgsl")
        },
    );
    let (grid, space) = (writer.uniforms.grid(points), if points.axes == 2 { "X + Y" } else { "X + Y + Z" });
    let mut head = format!("const SPACE = {space};\nfn output_grid() -> Grid {{ return {grid}; }}\n\n{cells}");
    if let Some(tiles) = writer.walked_tiles() {
        let sets = &context.typed.sets;
        let resources = [tiles.tiling(sets).list, sets[tiles.set].count].map(|id| writer.stored[&id]);
        head += &sparse::walk(tiles, resources, form, writer.bindings, &mut writer.uniforms);
    }
    let job = match (parts[0].job, form.walk) {
        (Job::Cells, Walk::Whole { block, .. }) => writer.whole_kernel(block)?,
        (Job::Cells, _) => writer.cells()?,
        (Job::Total(partials), _) => writer.total(partials)?,
        (Job::Resolve(sums), _) => writer.resolve(sums),
        (Job::ListLive(form), _) => writer.list_live_tiles(form)?,
        (Job::List(tile) | Job::Probe(tile), _) => writer.list_tiles(tile, pass.extent)?,
    };
    Ok(writer.finish(&head, &job))
}

pub(super) fn too_large(value: &Value, what: &str) -> Diagnostic {
    let error = Diagnostic::new(format!("it is worked out from too many gridless nodes, past the limit of {what}"));
    value.origin.blame(error.help("put some of them on a `grid`"), None)
}

struct Writer<'a, 'b, 'c> {
    context: Context<'a>,
    parts: &'b [Part],
    /// The first part's value, whose points are those of all.
    root: &'a Value,
    form: Form,
    /// The resource of each value that the parts read.
    stored: BTreeMap<ValueId, ResourceId>,
    bindings: &'b mut Bindings<'c>,
    overrun_flag: ResourceId,
    prefixes: Prefixes,
    uniforms: Uniforms,
    views: Views,
    instances: HashMap<Use, Instance>,
    /// Each function's name, and the number of nodes that it comes to once inlined.
    functions: HashMap<Use, (String, usize)>,
    depth: usize,
    has_users_loops: bool,
    code: String,
}

impl<'a> Writer<'a, '_, '_> {
    fn value(&self, id: ValueId) -> &'a Value {
        &self.context.typed.values[id]
    }

    fn call(&self, id: ValueId) -> &'a Call {
        self.value(id).call().expect("only calls are worked out in a kernel")
    }

    /// Whether a value is worked out here, and not read from memory.
    fn is_inlined(&self, id: ValueId) -> bool {
        self.context.fusion.is_inlined[id] || self.parts.iter().any(|part| part.value == id)
    }

    /// The live tiles that the pass goes over.
    fn walked_tiles(&self) -> Option<Tiles> {
        self.root.ty.tiles().or(self.root.walked().tiles()).filter(|_| self.form.is_over_live_tiles())
    }

    fn is_probe(&self) -> bool {
        matches!(self.parts[0].job, Job::Probe(_))
    }

    /// A vertex stage can't write to memory, and a chain has only the joins of reductions, so they have none.
    fn counts_loops(&self) -> bool {
        self.has_users_loops && !matches!(self.form.walk, Walk::Draw(_) | Walk::Chain)
    }

    /// These statements, with any loops of a user's in them counted.
    fn counted(&self, statements: &str) -> String {
        match self.counts_loops() {
            true => format!("    start_counting_loops();\n{statements}    stop_counting_loops();\n"),
            false => statements.into(),
        }
    }

    /// The named nodes that are inlined in a value.
    fn fused_in(&self, root: ValueId) -> Vec<String> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(id) = pending.pop() {
            let inputs = self.value(id).reads().map(|(_, field)| field.id);
            pending.extend(inputs.filter(|&input| self.context.fusion.is_inlined[input] && found.insert(input)));
        }
        let origins = found.into_iter().map(|id| &self.value(id).origin).filter(|origin| origin.place.is_some());
        // All of a formula's nodes have its name.
        let paths: IndexSet<_> = origins.map(|origin| origin.path()).collect();
        let own = self.value(root).origin.path();
        paths.into_iter().filter(|path| *path != own).collect()
    }

    fn finish(mut self, head: &str, job: &str) -> Written<'a> {
        let counts_loops = self.counts_loops();
        if counts_loops {
            let one = self.uniforms.add_size("one", [1; 3]);
            self.code += &format!("fn unknown_one() -> i32 {{ return {one}.x; }}\n");
            self.code += &self.bindings.load(self.overrun_flag, "overrun_flag", "vec3i(1)", &mut self.uniforms);
            self.code += &self.bindings.store(self.overrun_flag, "set_overrun_flag", "vec3i(1)", &mut self.uniforms);
            self.code += include_str!("../wgsl/loop_limit.wgsl");
        }
        let calls = self.instances.keys().map(|&(id, _)| id).chain(self.parts.iter().map(|part| part.value));
        let modules = calls.flat_map(|id| &self.call(id).primitive.manifest.uses).map(|name| &name.item).collect();
        let is_own_work = |part: &&Part| part.job == Job::Cells;
        let fused = self.parts.iter().map(|part| Some(part).filter(is_own_work).map(|part| self.fused_in(part.value)));
        Written {
            code: [&self.uniforms.grid_code, head, "\n", &self.views.code, &self.code, job].concat(),
            modules,
            fused: fused.map(Option::unwrap_or_default).collect(),
            reduces: self.parts.iter().any(|part| self.value(part.value).is_reduction()),
            has_tiles: self
                .context
                .typed
                .sets
                .iter()
                .filter_map(|set| set.tiling)
                .any(|tiling| [tiling.list, tiling.table].iter().any(|id| self.stored.contains_key(id))),
            has_users_loops: self.has_users_loops,
            counts_loops,
            uniforms: self.uniforms,
        }
    }
}
