//! Writes the accessors through which nodes read a stored value, under its boundary rule.
//!
//! A driver inlines all that a read calls before it drops what is dead, and its time and memory follow that size.
//! So what a value doesn't need, such as wrapping, is left out of the text.

use eddyline_graph::{Edge, Element};

use super::bindings::Bindings;
use super::sparse;
use super::uniforms::Uniforms;
use crate::form::{Form, Walk};
use crate::namespace::{Prefixes, prefixed};
use crate::tiles::Tiles;
use crate::typed::Field;
use crate::types::{Layout, Side};
use crate::{Format, Resource, ResourceId, Sampler, Storage, Target};

#[derive(Default)]
pub(super) struct Views {
    /// Each way that a value is seen, with the prefix of its accessors.
    known: Vec<(Field, String)>,
    pub code: String,
}

/// What writing a view adds to, and goes by.
pub(super) struct Tools<'a, 'b> {
    pub prefixes: &'a mut Prefixes,
    pub uniforms: &'a mut Uniforms,
    pub bindings: &'a mut Bindings<'b>,
    pub target: &'a Target,
    pub form: Form,
    /// The live tiles that the pass goes over, and whether it does so on faces.
    pub walked: Option<(Tiles, bool)>,
}

impl Views {
    /// The prefix of `field`'s accessors, which are written the first time that it is asked for. A sparse one has a table.
    pub fn view(&mut self, field: &Field, id: ResourceId, table: Option<ResourceId>, tools: Tools<'_, '_>) -> String {
        if let Some(prefix) = self.known(field) {
            return prefix;
        }
        let prefix = tools.prefixes.fresh("view");
        if let Some(table) = table {
            let code = sparse::view(field, [id, table], &prefix, tools);
            return self.keep(field, prefix, &code);
        }
        let Tools { uniforms, bindings, target, form, .. } = tools;
        let resource = bindings.resource(id);
        let Some(layout) = field.ty.layout() else {
            return self.keep(field, prefix, &bindings.load(id, "fetch", "vec3i(1)", uniforms));
        };

        let is_in_strips = resource.storage == Storage::Strips;
        let texels = match (is_in_strips, field.ty.is_on_faces()) {
            (true, _) => "strip_texels(resolution())",
            (_, true) => "resolution() + 1",
            _ => "resolution()",
        };
        let (grid, resolution) = (uniforms.grid(layout.grid), uniforms.resolution(layout.grid));
        let mut code = format!(
            "fn grid() -> Grid {{ return {grid}; }}\nfn resolution() -> vec3i {{ return {resolution}; }}\n\
             fn texels() -> vec3i {{ return {texels}; }}\n"
        );
        code += &boundary(layout, field.ty.element, &prefix, uniforms);
        let fetch = if is_in_strips { "texel" } else { "fetch" };
        code += &match form.samples_texels && resource.texels().storage == Storage::Texture {
            true => bindings.sample(id, Sampler::Nearest, &format!("{fetch}(x: vec3i)"), "texels()"),
            false => bindings.load(id, fetch, "texels()", uniforms),
        };
        if is_in_strips {
            return self.keep(field, prefix, &(code + include_str!("wgsl/strips.wgsl")));
        }
        // A chain gives the same numbers whether or not some other reader has needed a texture.
        code += &match filter(field, layout, resource, target).filter(|_| form.walk != Walk::Chain) {
            Some(sampler) => bindings.sample(id, sampler, "interpolate(x: vec3f, face: i32)", "texels()"),
            None => include_str!("wgsl/interpolate.wgsl").into(),
        };
        code += &wrapping(layout);
        code += include_str!("wgsl/texture.wgsl");
        code +=
            if field.ty.is_on_faces() { include_str!("wgsl/faces.wgsl") } else { include_str!("wgsl/centres.wgsl") };
        self.keep(field, prefix, &code)
    }

    /// The same for the rows of a list.
    pub fn list(&mut self, rows: &Field, id: ResourceId, tools: Tools<'_, '_>) -> String {
        self.known(rows).unwrap_or_else(|| {
            let fetch = tools.bindings.load(id, "fetch", "vec3i(1)", tools.uniforms);
            let [across, ..] = rows.ty.grid().resolution;
            let code = format!("{fetch}const ROWS_ACROSS = {across};\n{}", include_str!("wgsl/list.wgsl"));
            self.keep(rows, tools.prefixes.fresh("list"), &code)
        })
    }

    fn known(&self, field: &Field) -> Option<String> {
        let view = self.known.iter().find(|(known, _)| known.id == field.id && known.ty == field.ty);
        view.map(|(_, prefix)| prefix.clone())
    }

    fn keep(&mut self, field: &Field, prefix: String, code: &str) -> String {
        self.code += &prefixed(code, &prefix, &[""; 0]);
        self.code.push('\n');
        self.known.push((field.clone(), prefix.clone()));
        prefix
    }
}

/// The sampler that can interpolate a field. One that repeats does so at the texture's size, which
/// on faces is one more than the period.
pub(super) fn filter(field: &Field, layout: &Layout, resource: Resource, target: &Target) -> Option<Sampler> {
    let can_filter =
        resource.storage == Storage::Texture && (target.filters_f32 || matches!(resource.format, Format::F16(_)));
    match layout.boundary.any(|side| side.edge == Edge::Repeat) {
        true => (can_filter && !field.ty.is_on_faces()).then_some(Sampler::Repeating),
        false => can_filter.then_some(Sampler::Clamping),
    }
}

/// The functions that take a place past a side that repeats or mirrors to the one inside.
fn wrapping(layout: &Layout) -> String {
    let is = |end: usize, wanted: Edge| {
        let [x, y, z] = [0, 1, 2].map(|axis| axis < layout.grid.axes && layout.boundary.0[axis][end].edge == wanted);
        format!("vec3({x}, {y}, {z})")
    };
    let repeats = format!("const REPEATS = {};\n", is(0, Edge::Repeat));
    if !layout.boundary.any(|side| matches!(side.edge, Edge::Repeat | Edge::Mirror)) {
        return repeats + include_str!("wgsl/no_wrap.wgsl");
    }
    let (low, high) = (is(0, Edge::Mirror), is(1, Edge::Mirror));
    format!("{repeats}const LOW_MIRRORS = {low};\nconst HIGH_MIRRORS = {high};\n{}", include_str!("wgsl/wrap.wgsl"))
}

/// A function `beyond`, which draws a value towards those of the sides that it lies past.
pub(super) fn boundary(layout: &Layout, element: Element, prefix: &str, uniforms: &mut Uniforms) -> String {
    let mut drawn = String::from("value");
    for (axis, sides) in layout.boundary.0.iter().enumerate().take(layout.grid.axes) {
        let [low_pull, high_pull] = sides.each_ref().map(|side| pull(side.edge));
        if low_pull + high_pull > 0.0 {
            let [low, high] = sides.each_ref().map(|side| match pull(side.edge) > 0.0 {
                true => uniforms.add(&format!("{prefix}side"), side.value.clone(), element),
                false => "vec4f(0.0)".into(),
            });
            let pulls = format!("vec2f({low_pull:?}, {high_pull:?})");
            drawn = format!("beyond_axis({drawn}, past[{axis}], face == {axis}, most, {pulls}, {low}, {high})");
        }
    }
    format!(
        "const AXES = {};\n{}fn beyond(value: vec4f, past: vec3f, face: i32, most: f32) -> vec4f {{ return {drawn}; }}\n",
        layout.grid.axes,
        if drawn == "value" { "" } else { include_str!("wgsl/beyond.wgsl") },
    )
}

/// How far a side has drawn a value towards its own, one cell out.
pub(super) fn pull(edge: Edge) -> f32 {
    match edge {
        Edge::Constant => 1.0,
        Edge::Wall => 2.0,
        _ => 0.0,
    }
}

/// Each side that the grid has, with its axis and its end.
pub(super) fn sides_of(layout: &Layout) -> impl Iterator<Item = (usize, usize, &Side)> {
    let sides = layout.boundary.0.as_flattened().iter().take(2 * layout.grid.axes);
    sides.enumerate().map(|(index, side)| (index / 2, index % 2, side))
}
