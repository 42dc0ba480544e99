//! Writes the nodes themselves.
//!
//! Those worked out at one point become straight-line code in which each appears once, however
//! many read it. Only a gridless input that is read elsewhere becomes a function of its own.

use std::collections::BTreeSet;

use eddyline_graph::{Diagnostic, Element, Port, Read};

use super::{Writer, too_large};
use crate::emit::elements::{converted, from_texel, to_texel, trimmed, wgsl_type};
use crate::emit::interface::Interface;
use crate::emit::views::sides_of;
use crate::implicit::PLACE;
use crate::namespace::{prefixed, with_in_each_loop};
use crate::typed::{Bound, Value, ValueId};

/// Drivers inline every call, so these bound the size of what they have to compile.
const MOST_INLINED: usize = 5_000;
const DEEPEST_SAMPLING: usize = 32;

/// What ends a user's loop, and one with a barrier in it.
const GUARDS: [&str; 2] = [" if loop_overruns() { break; }", " if shared_loop_overruns() { break; }"];

/// A value, and the number of axes of the space that it is worked out in.
pub(super) type Use = (ValueId, usize);

type Input<'a> = (&'a String, &'a Port, &'a Bound);

/// A node whose WGSL is in the kernel.
#[derive(Clone)]
pub(super) struct Instance {
    pub prefix: String,
    /// The WGSL that works it out at `cell`, once those that it reads there are. A reduction gives what it takes in.
    call: String,
    cost: usize,
}

impl<'a> Writer<'a, '_, '_> {
    pub(super) fn inner_axes(&self, (id, axes): Use) -> usize {
        self.call(id).axes(self.value(id).walked().axes().unwrap_or(axes))
    }

    pub(super) fn interface<'p>(&self, used: Use, prefix: &'p str) -> Interface<'p>
    where
        'a: 'p,
    {
        let call = self.call(used.0);
        Interface::new(&call.primitive, prefix, self.inner_axes(used), call.generic, self.value(used.0).ty.element)
    }

    /// Writes a function of a cell that gives this value.
    pub(super) fn function(&mut self, last: Use) -> Result<(String, usize), Diagnostic> {
        if let Some(known) = self.functions.get(&last) {
            return Ok(known.clone());
        }
        let (body, cost) = self.lines(vec![last])?;
        let (prefix, ty) = (&self.instances[&last].prefix, wgsl_type(self.value(last.0).ty.element));
        self.code += &format!("fn {prefix}evaluate(cell: Cell) -> {ty} {{\n{body}    return {prefix}out;\n}}\n\n");
        let function = (format!("{prefix}evaluate"), cost);
        self.functions.insert(last, function.clone());
        Ok(function)
    }

    /// The lines that work out these values at `cell`, and the number of nodes that they come to.
    pub(super) fn lines(&mut self, wanted: Vec<Use>) -> Result<(String, usize), Diagnostic> {
        self.depth += 1;
        if self.depth > DEEPEST_SAMPLING {
            return Err(too_large(self.root, &format!("{DEEPEST_SAMPLING} samples within samples")));
        }
        let (mut lines, mut cost) = (String::new(), 0);
        for used in self.at_same_point(wanted) {
            let instance = self.instance(used)?;
            lines += &format!("    let {}out = {};\n", instance.prefix, instance.call);
            cost += instance.cost;
            if cost > MOST_INLINED {
                return Err(too_large(self.root, &format!("{MOST_INLINED} in a pass")));
            }
        }
        self.depth -= 1;
        Ok((lines, cost))
    }

    /// These values and the inlined ones that they read at their own point, in an order that runs.
    /// A masked node reads only its mask there, and a reduction what it reduces: the rest wait for their functions.
    fn at_same_point(&self, mut pending: Vec<Use>) -> BTreeSet<Use> {
        let mut found = BTreeSet::new();
        while let Some(used) = pending.pop() {
            if found.insert(used) {
                let call = self.call(used.0);
                pending.extend(match call.first_input() {
                    Some(first) => self.inlined(used, [first]),
                    None => self.inlined(used, call.ports()),
                });
            }
        }
        found
    }

    /// The values among some of a node's inputs that are worked out at its own point.
    pub(super) fn inlined(&self, reader: Use, inputs: impl IntoIterator<Item = Input<'a>>) -> Vec<Use> {
        let inlined = inputs.into_iter().filter_map(|(_, port, bound)| match bound {
            Bound::Field(field) if port.reads.contains(&Read::Cell) && self.is_inlined(field.id) => Some(field.id),
            _ => None,
        });
        inlined.map(|id| (id, self.inner_axes(reader))).collect()
    }

    fn instance(&mut self, used: Use) -> Result<Instance, Diagnostic> {
        if let Some(known) = self.instances.get(&used) {
            return Ok(known.clone());
        }
        let (value, call) = (self.value(used.0), self.call(used.0));
        let prefix = self.prefixes.fresh(&call.primitive.manifest.name);
        let interface = self.interface(used, &prefix);
        let reader = std::mem::replace(&mut self.uniforms.node, value.origin.path());
        let is_passed_over = self.is_probe() && call.mask().is_some();
        let mut cost = if is_passed_over { 1 } else { self.declare(used, &interface)? };
        let result = match call.first_input() {
            Some((name, port, bound)) if value.is_reduction() => {
                cost += self.join(used, &interface)?;
                self.own_cell(&interface, call, name, port, bound)
            }
            Some((name, port, bound)) if self.is_probe() => {
                let mask = self.own_cell(&interface, call, name, port, bound);
                format!("{}(probed({mask}))", wgsl_type(value.ty.element))
            }
            Some((name, port, bound)) => {
                let (lines, inlined) = self.lines(self.inlined(
                    used,
                    self.members(used, &interface).into_iter().chain(call.ports().filter(|(name, ..)| *name == PLACE)),
                ))?;
                let (result, ty) = (self.value_of(used, &interface, None), wgsl_type(value.ty.element));
                self.code += &format!(
                    "fn {prefix}masked(cell: Cell, mask: f32) -> {ty} {{\n    \
                     if !(mask > 0.0) {{ return {ty}(); }}\n{lines}    return {result};\n}}\n\n"
                );
                cost += inlined;
                format!("{prefix}masked(cell, {})", self.own_cell(&interface, call, name, port, bound))
            }
            None => self.value_of(used, &interface, None),
        };
        let instance = Instance { call: self.held_at_walls(result, value, &prefix), prefix, cost };
        self.instances.insert(used, instance.clone());
        self.uniforms.node = reader;
        Ok(instance)
    }

    /// Writes a node's own WGSL and its accessors. Gives the number of nodes that those come to.
    pub(super) fn declare(&mut self, used: Use, interface: &Interface<'_>) -> Result<usize, Diagnostic> {
        let (call, mut cost) = (self.call(used.0), 1);
        let (declarations, names) =
            interface.declare(|input, accessor| self.accessor(interface, call, input, accessor, &mut cost))?;
        let mut code = prefixed(&call.primitive.wgsl.text, interface.prefix, &names);
        if call.primitive.is_users()
            && let Some(guarded) = with_in_each_loop(&code, GUARDS)
        {
            self.has_users_loops = true;
            code = if self.counts_loops() { guarded } else { code };
        }
        self.code += &format!("{declarations}{code}\n");
        Ok(cost)
    }

    /// The inputs that are members of a node's `Inputs`.
    pub(super) fn members(&self, used: Use, interface: &Interface<'_>) -> Vec<Input<'a>> {
        self.call(used.0).ports().filter(|(name, port, _)| interface.member_type(name, port).is_some()).collect()
    }

    /// A node's `Inputs` at `cell`. A reduction has `taken` for the input that it reduces.
    pub(super) fn inputs(&mut self, used: Use, interface: &Interface<'_>, reduced: Option<&str>) -> String {
        let (call, prefix) = (self.call(used.0), interface.prefix);
        let mut arguments = Vec::new();
        for (name, port, bound) in self.members(used, interface) {
            let is_taken = reduced == Some(name);
            arguments.push(if is_taken { "taken".into() } else { self.own_cell(interface, call, name, port, bound) });
        }
        for (name, uniform) in call.primitive.manifest.uniforms.keys().zip(&call.uniforms) {
            arguments.push(self.uniforms.add(&format!("{prefix}{name}"), uniform.clone(), Element::Scalar) + ".x");
        }
        if reduced.is_some() {
            arguments.extend([from_texel("so_far", interface.output, used.1), "is_first".into()]);
        }
        format!("{prefix}Inputs({})", arguments.join(", "))
    }

    fn value_of(&mut self, used: Use, interface: &Interface<'_>, reduced: Option<&str>) -> String {
        let inputs = self.inputs(used, interface, reduced);
        let call = self.call(used.0);
        let cell = match call.ports().find(|(name, ..)| *name == PLACE) {
            Some((name, port, bound)) => format!("cell_around({})", self.own_cell(interface, call, name, port, bound)),
            None => "cell".into(),
        };
        trimmed(&format!("{}value({cell}, {inputs})", interface.prefix), interface.output, used.1)
    }

    /// Writes the functions by which a reduction takes in a cell or a partial result, and gathers a workgroup's.
    pub(super) fn join(&mut self, used: Use, interface: &Interface<'_>) -> Result<usize, Diagnostic> {
        let (call, element) = (self.call(used.0), interface.output);
        let (reduced, port, _) = call.first_input().expect("a reduction has an input");
        let others = call.ports().filter(|(name, ..)| *name != reduced);
        let (lines, cost) = self.lines(self.inlined(used, others))?;
        let mut joined = to_texel(&self.value_of(used, interface, Some(reduced)), element, used.1);
        if let Some((name, port, bound)) = call.mask() {
            joined = format!("select(vec4f(), {joined}, {} > 0.0)", self.own_cell(interface, call, name, port, bound));
        }
        let taken = interface.element(port);
        let as_taken = converted(&from_texel("partial", element, used.1), element, taken, true, interface.axes);
        let (prefix, ty) = (interface.prefix, wgsl_type(taken));
        self.code += &format!(
            "alias {prefix}Taken = {ty};\n\
             fn {prefix}as_taken(partial: vec4f) -> {ty} {{ return {as_taken}; }}\n\
             fn {prefix}joined(cell: Cell, so_far: vec4f, is_first: bool, taken: {ty}) -> vec4f {{\n{lines}    \
             return {joined};\n}}\n\n"
        );
        self.code += &prefixed(include_str!("../wgsl/reduction.wgsl"), prefix, &["Taken", "as_taken", "joined"]);
        Ok(cost)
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
}
