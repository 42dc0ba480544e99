//! Writes the kernel that makes one stored value.
//!
//! The nodes worked out at one point become straight-line code in which each appears once, however
//! many read it. Only a gridless input that is read elsewhere becomes a function of its own.

mod inputs;

use std::collections::{BTreeSet, HashMap};

use eddyline_graph::{Diagnostic, Element, Port, Read};

use super::PRELUDE;
use super::elements::{from_texel, to_texel, trimmed, wgsl_type};
use super::entry::{entry, run_length};
use super::interface::Interface;
use super::namespace::{Prefixes, prefixed, with_in_each_loop};
use super::textures::{Textures, sides_of};
use super::uniforms::Uniforms;
use crate::fuse::Fusion;
use crate::typed::{Bound, Call, Typed, Value, ValueId};
use crate::{Binding, Kernel, Request, Texture, Uniform};

/// Drivers inline every call, so these bound the size of what they have to compile.
const MOST_INLINED: usize = 5_000;
const DEEPEST_SAMPLING: usize = 32;
const MOST_UNIFORMS: usize = 4096;

pub(super) struct Written {
    pub kernel: Kernel,
    pub reads: Vec<ValueId>,
    pub uniforms: Vec<Uniform>,
    pub fused: Vec<String>,
}

pub(super) fn write(
    root: ValueId,
    typed: &Typed,
    fusion: &Fusion,
    stored: &[Texture],
    request: &Request<'_>,
) -> Result<Written, Diagnostic> {
    let mut writer = Writer {
        typed,
        fusion,
        stored,
        request,
        root: &typed.values[root],
        prefixes: Prefixes::default(),
        uniforms: Uniforms::default(),
        textures: Textures::default(),
        instances: HashMap::new(),
        functions: HashMap::new(),
        depth: 0,
        has_users_loops: false,
        code: String::new(),
    };
    let (ty, points) = (&writer.root.ty, writer.root.points().grid());
    let grid = writer.uniforms.grid(points);
    let used = (root, ty.grid().axes);
    let function = match run_length(writer.root, request.target) {
        Some(_) => writer.sparse(used)?,
        None => writer.function(used)?.0,
    };
    let result = to_texel(&format!("{function}(cell)"), ty.element, ty.grid().axes);
    let space = if points.axes == 2 { "X + Y" } else { "X + Y + Z" };
    let result = match writer.has_alarm() {
        true => format!("start_counting_loops(); let texel = {result}; stop_counting_loops(); return texel;"),
        false => format!("return {result};"),
    };
    writer.code += &format!(
        "const SPACE = {space};\nfn output_grid() -> Grid {{ return {grid}; }}\nfn result(cell: Cell) -> vec4f {{ {result} }}\n\n{}\n",
        include_str!("../wgsl/cells.wgsl")
    );
    writer.finish(root)
}

/// A value, and the number of axes of the space that it is worked out in.
type Use = (ValueId, usize);

struct Writer<'a> {
    typed: &'a Typed,
    fusion: &'a Fusion,
    /// The texture of each value.
    stored: &'a [Texture],
    request: &'a Request<'a>,
    root: &'a Value,
    prefixes: Prefixes,
    uniforms: Uniforms,
    textures: Textures,
    instances: HashMap<Use, Instance>,
    /// Each function's name, and the number of nodes that it comes to once inlined.
    functions: HashMap<Use, (String, usize)>,
    depth: usize,
    has_users_loops: bool,
    code: String,
}

/// A node whose WGSL is in the kernel.
#[derive(Clone)]
struct Instance {
    prefix: String,
    /// The WGSL that works it out at `cell`, once those that it reads there are.
    call: String,
    cost: usize,
}

impl<'a> Writer<'a> {
    fn call(&self, id: ValueId) -> &'a Call {
        self.typed.values[id].call().expect("only calls are worked out in a kernel")
    }

    /// A vertex stage can't write to a texture, so it has none.
    fn has_alarm(&self) -> bool {
        self.has_users_loops && self.root.call().and_then(Call::drawn).is_none()
    }

    fn inner_axes(&self, (id, axes): Use) -> usize {
        self.call(id).axes(self.typed.values[id].ty.layout().map_or(axes, |layout| layout.grid.axes))
    }

    fn too_large(&self, what: &str) -> Diagnostic {
        let error = Diagnostic::new(format!("it is worked out from too many gridless nodes, past the limit of {what}"));
        self.root.origin.blame(error.help("put some of them on a `grid`"), None)
    }

    /// Writes a function of a cell that gives this value.
    fn function(&mut self, last: Use) -> Result<(String, usize), Diagnostic> {
        if let Some(known) = self.functions.get(&last) {
            return Ok(known.clone());
        }
        let (body, cost) = self.lines(vec![last])?;
        let (prefix, ty) = (&self.instances[&last].prefix, wgsl_type(self.typed.values[last.0].ty.element));
        self.code += &format!("fn {prefix}evaluate(cell: Cell) -> {ty} {{\n{body}    return {prefix}out;\n}}\n\n");
        let function = (format!("{prefix}evaluate"), cost);
        self.functions.insert(last, function.clone());
        Ok(function)
    }

    /// The lines that work out these values at `cell`, and the number of nodes that they come to.
    fn lines(&mut self, wanted: Vec<Use>) -> Result<(String, usize), Diagnostic> {
        self.depth += 1;
        if self.depth > DEEPEST_SAMPLING {
            return Err(self.too_large(&format!("{DEEPEST_SAMPLING} samples within samples")));
        }
        let (mut lines, mut cost) = (String::new(), 0);
        for used in self.at_same_point(wanted) {
            let instance = self.instance(used)?;
            lines += &format!("    let {}out = {};\n", instance.prefix, instance.call);
            cost += instance.cost;
            if cost > MOST_INLINED {
                return Err(self.too_large(&format!("{MOST_INLINED} in a pass")));
            }
        }
        self.depth -= 1;
        Ok((lines, cost))
    }

    /// These values and the inlined ones that they read at their own point, in an order that runs.
    /// A masked node reads only its mask there: the rest wait behind its branch.
    fn at_same_point(&self, mut pending: Vec<Use>) -> BTreeSet<Use> {
        let mut found = BTreeSet::new();
        while let Some(used) = pending.pop() {
            if found.insert(used) {
                let call = self.call(used.0);
                pending.extend(match call.mask() {
                    Some(mask) => self.inlined(used, [mask]),
                    None => self.inlined(used, call.ports()),
                });
            }
        }
        found
    }

    /// The values among some of a node's inputs that are worked out at its own point.
    fn inlined(&self, reader: Use, ports: impl IntoIterator<Item = (&'a String, &'a Port, &'a Bound)>) -> Vec<Use> {
        let inlined = ports.into_iter().filter_map(|(_, port, bound)| match bound {
            Bound::Field(field) if port.reads.contains(&Read::Cell) && self.fusion.is_inlined[field.id] => {
                Some(field.id)
            }
            _ => None,
        });
        inlined.map(|id| (id, self.inner_axes(reader))).collect()
    }

    fn instance(&mut self, used: Use) -> Result<Instance, Diagnostic> {
        if let Some(known) = self.instances.get(&used) {
            return Ok(known.clone());
        }
        let (value, call) = (&self.typed.values[used.0], self.call(used.0));
        let prefix = self.prefixes.fresh(&call.primitive.manifest.name);
        let interface = Interface::new(&call.primitive, &prefix, self.inner_axes(used), call.generic, value.ty.element);
        let (mut cost, reader) = (1, std::mem::replace(&mut self.uniforms.node, value.origin.path()));
        let (declarations, names) =
            interface.declare(|input, accessor| self.accessor(&interface, call, input, accessor, &mut cost))?;
        let mut code = prefixed(&call.primitive.wgsl.text, &prefix, &names);
        if call.primitive.is_users()
            && let Some(guarded) = with_in_each_loop(&code, " if loop_overruns() { break; }")
        {
            self.has_users_loops = true;
            code = if self.has_alarm() { guarded } else { code };
        }
        self.code += &format!("{declarations}{code}\n");

        let members = call.ports().filter(|(name, port, _)| interface.member_type(name, port).is_some());
        let members: Vec<_> = members.collect();
        let behind_mask = call.mask().map(|_| self.lines(self.inlined(used, members.clone()))).transpose()?;
        let mut arguments: Vec<_> =
            members.into_iter().map(|(name, port, bound)| self.own_cell(&interface, call, name, port, bound)).collect();
        for (name, uniform) in call.primitive.manifest.uniforms.keys().zip(&call.uniforms) {
            arguments.push(self.uniforms.add(&format!("{prefix}{name}"), uniform.clone(), Element::Scalar) + ".x");
        }
        if value.is_reduction() {
            arguments.extend([from_texel("so_far", value.ty.element, used.1), "is_first".into()]);
        }
        let mut result = trimmed(
            &format!("{prefix}value(cell, {prefix}Inputs({}))", arguments.join(", ")),
            value.ty.element,
            used.1,
        );
        if let Some(((name, port, bound), (lines, inlined))) = call.mask().zip(behind_mask) {
            let ty = wgsl_type(value.ty.element);
            self.code += &format!(
                "fn {prefix}unmasked(cell: Cell) -> {ty} {{\n{lines}    return {result};\n}}\n\n\
                 fn {prefix}masked(cell: Cell, mask: f32) -> {ty} {{\n    \
                 if mask > 0.0 {{ return {prefix}unmasked(cell); }}\n    return {ty}();\n}}\n\n"
            );
            result = format!("{prefix}masked(cell, {})", self.own_cell(&interface, call, name, port, bound));
            cost += inlined;
        }
        let instance = Instance { call: self.held_at_walls(result, value, &prefix), prefix, cost };
        self.instances.insert(used, instance.clone());
        self.uniforms.node = reader;
        Ok(instance)
    }

    /// Writes `is_wanted` for a masked value, and gives its function for the cells that are.
    fn sparse(&mut self, used: Use) -> Result<String, Diagnostic> {
        let call = self.call(used.0);
        let mask @ (name, port, bound) = call.mask().expect("a sparse value has a mask");
        let (lines, _) = self.lines(self.inlined(used, [mask]))?;
        let prefix = self.instance(used)?.prefix;
        let interface =
            Interface::new(&call.primitive, &prefix, self.inner_axes(used), call.generic, self.root.ty.element);
        let mask = self.own_cell(&interface, call, name, port, bound);
        self.code += &format!("fn is_wanted(cell: Cell) -> bool {{\n{lines}    return {mask} > 0.0;\n}}\n\n");
        Ok(format!("{prefix}unmasked"))
    }

    /// The faces that lie on a wall keep the wall's value, whatever the node makes of them.
    fn held_at_walls(&mut self, result: String, value: &Value, prefix: &str) -> String {
        let Some(layout) =
            value.ty.layout().filter(|layout| value.ty.is_on_faces() && layout.boundary.any(|side| side.holds_faces()))
        else {
            return result;
        };
        let mut body = String::new();
        for (axis, end, side) in sides_of(layout).filter(|(.., side)| side.holds_faces()) {
            let name = &"xyz"[axis..=axis];
            let wall = if end == 0 { "0".into() } else { format!("output_grid().resolution.{name}") };
            let held = self.uniforms.add(&format!("{prefix}wall"), side.value.clone(), Element::Vector);
            body += &format!("    held.{name} = select(held.{name}, {held}.{name}, cell.index.{name} == {wall});\n");
        }
        self.code += &format!(
            "fn {prefix}held(cell: Cell, flow: vec3f) -> vec3f {{\n    var held = flow;\n{body}    return held;\n}}\n\n"
        );
        format!("{prefix}held(cell, {result})")
    }

    fn finish(mut self, root: ValueId) -> Result<Written, Diagnostic> {
        let has_alarm = self.has_alarm();
        let ids: BTreeSet<_> = self.instances.keys().map(|&(id, _)| id).collect();
        let primitives: Vec<_> = ids.iter().map(|&id| &self.call(id).primitive).collect();
        let modules: BTreeSet<_> =
            primitives.iter().flat_map(|primitive| &primitive.manifest.uses).map(|name| &name.item).collect();
        let too_many = self.too_large(&format!("{MOST_UNIFORMS} numbers in a pass"));

        let (uniform_code, uniforms) = self.uniforms.finish();
        let mut bindings = vec![Binding::Uniforms];
        let (texture_code, reads) = self.textures.finish(&mut bindings);
        if has_alarm {
            let binding = format!("@group(0) @binding({})", bindings.len());
            self.code += &format!("{binding} var loop_alarm: texture_storage_2d<r32float, read_write>;\n");
            self.code += include_str!("../wgsl/alarm.wgsl");
            bindings.push(Binding::Alarm);
        }
        let reads_strips = reads.iter().any(|&read| self.stored[read].is_packed);
        let (stage, entry) =
            entry(self.root, self.stored[root], reads_strips, &mut bindings, self.typed, self.request.target);
        let modules = modules.into_iter().map(|name| self.request.library.modules[name].text.as_str());
        let source = [PRELUDE]
            .into_iter()
            .chain(modules)
            .chain([&uniform_code, &texture_code, &self.code, &entry].map(String::as_str));
        let has_unbounded_loops = self.has_users_loops && !has_alarm;
        let kernel = Kernel { source: source.collect::<Vec<_>>().join("\n"), stage, bindings, has_unbounded_loops };

        let is_named = |id: &ValueId| *id != root && self.typed.values[*id].origin.place.is_some();
        let fused = ids.into_iter().filter(is_named).map(|id| self.typed.values[id].origin.path()).collect();
        if uniforms.len() > MOST_UNIFORMS { Err(too_many) } else { Ok(Written { kernel, reads, uniforms, fused }) }
    }
}
