//! Binds the textures that a kernel reads, and writes the accessors that hide their layout.

use eddyline_graph::{Edge, Element};
use indexmap::IndexSet;

use super::namespace::{Prefixes, prefixed};
use super::uniforms::Uniforms;
use crate::typed::{Field, ValueId};
use crate::types::{Layout, Side};
use crate::{Binding, Format, Sampler, Target, Texture};

/// What the templates take from the code written here, and from each other.
const SHARED: [&str; 17] = [
    "AXES",
    "WRAPS",
    "REPEATS",
    "LOW_MIRRORS",
    "HIGH_MIRRORS",
    "LOW_PULL",
    "HIGH_PULL",
    "grid",
    "texels",
    "texel",
    "fetch",
    "side_value",
    "beyond",
    "interpolate",
    "load",
    "sample",
    "wrap",
];

#[derive(Default)]
pub(super) struct Textures {
    bound: Vec<BoundTexture>,
    samplers: IndexSet<Sampler>,
    /// Each way that a texture is seen, with the prefix of its accessors.
    views: Vec<(Field, String)>,
    code: String,
}

struct BoundTexture {
    value: ValueId,
    is_3d: bool,
    is_filtered: bool,
}

impl BoundTexture {
    fn axes(&self) -> &'static str {
        if self.is_3d { "xyz" } else { "xy" }
    }
}

impl Textures {
    /// The prefix of `field`'s accessors, which are written the first time that it is asked for.
    pub fn view(
        &mut self,
        field: &Field,
        texture: Texture,
        prefixes: &mut Prefixes,
        uniforms: &mut Uniforms,
        target: &Target,
    ) -> String {
        if let Some(prefix) = self.known(field) {
            return prefix;
        }
        let (prefix, index) = (prefixes.fresh("view"), self.bind(field.id, texture.texels().is_3d));
        let Some(layout) = field.ty.layout() else { return self.keep(field, prefix, &self.load(index, "fetch")) };

        let texels = match (texture.is_packed, field.ty.is_on_faces()) {
            (true, _) => "strip_texels(grid().resolution, AXES == 3)",
            (_, true) => "grid().resolution + 1",
            _ => "grid().resolution",
        };
        let mut code = format!(
            "fn grid() -> Grid {{ return {}; }}\nfn texels() -> vec3f {{ return vec3f({texels}); }}\n",
            uniforms.grid(layout.grid)
        );
        code += &boundary(layout, field.ty.element, &prefix, uniforms);
        // Mesa's CPU driver is quicker to sample one texel than to load it.
        let fetch = if texture.is_packed { "texel" } else { "fetch" };
        code += &if target.is_cpu {
            self.sample(index, Sampler::Nearest, &format!("{fetch}(x: vec3i)"))
        } else {
            self.load(index, fetch)
        };
        if texture.is_packed {
            return self.keep(field, prefix, &(code + include_str!("wgsl/strips.wgsl")));
        }
        code += &match filter(field, layout, texture.format, target) {
            Some(sampler) => self.sample(index, sampler, "interpolate(x: vec3f, face: i32)"),
            None => include_str!("wgsl/interpolate.wgsl").into(),
        };
        code += include_str!("wgsl/texture.wgsl");
        code +=
            if field.ty.is_on_faces() { include_str!("wgsl/faces.wgsl") } else { include_str!("wgsl/centres.wgsl") };
        self.keep(field, prefix, &code)
    }

    /// The same for the rows of a list.
    pub fn list(&mut self, rows: &Field, prefixes: &mut Prefixes) -> String {
        self.known(rows).unwrap_or_else(|| {
            let index = self.bind(rows.id, false);
            let fetch = self.load(index, "fetch");
            let [across, ..] = rows.ty.grid().resolution;
            let code = format!("{fetch}const ROWS_ACROSS = {across};\n{}", include_str!("wgsl/list.wgsl"));
            self.keep(rows, prefixes.fresh("list"), &code)
        })
    }

    fn known(&self, field: &Field) -> Option<String> {
        let view = self.views.iter().find(|(known, _)| known.id == field.id && known.ty == field.ty);
        view.map(|(_, prefix)| prefix.clone())
    }

    /// The number of a value's texture.
    fn bind(&mut self, value: ValueId, is_3d: bool) -> usize {
        self.bound.iter().position(|bound| bound.value == value).unwrap_or_else(|| {
            self.bound.push(BoundTexture { value, is_3d, is_filtered: false });
            self.bound.len() - 1
        })
    }

    /// A function of this name that loads a texel.
    fn load(&self, index: usize, name: &str) -> String {
        let axes = self.bound[index].axes();
        format!("fn {name}(index: vec3i) -> vec4f {{ return textureLoad(texture_{index}, index.{axes}, 0); }}\n")
    }

    /// A function with this signature that samples at `x` texels from the first.
    fn sample(&mut self, index: usize, sampler: Sampler, signature: &str) -> String {
        self.samplers.insert(sampler);
        self.bound[index].is_filtered |= sampler != Sampler::Nearest;
        let (sampler, axes) = (sampler_name(sampler), self.bound[index].axes());
        format!(
            "fn {signature} -> vec4f {{\n    \
             return textureSampleLevel(texture_{index}, {sampler}, ((vec3f(x) + 0.5) / texels()).{axes}, 0.0);\n}}\n"
        )
    }

    fn keep(&mut self, field: &Field, prefix: String, code: &str) -> String {
        self.code += &prefixed(code, &prefix, &SHARED);
        self.code.push('\n');
        self.views.push((field.clone(), prefix.clone()));
        prefix
    }

    /// Declares the bindings after those in `bindings`. Gives the code, and the values to bind.
    pub fn finish(self, bindings: &mut Vec<Binding>) -> (String, Vec<ValueId>) {
        let mut code = String::new();
        let mut declare = |declaration: String, binding| {
            code += &format!("@group(0) @binding({}) var {declaration};\n", bindings.len());
            bindings.push(binding);
        };
        for &sampler in &self.samplers {
            declare(format!("{}: sampler", sampler_name(sampler)), Binding::Sampler(sampler));
        }
        for (index, &BoundTexture { is_3d, is_filtered, .. }) in self.bound.iter().enumerate() {
            declare(
                format!("texture_{index}: texture_{}d<f32>", 2 + u8::from(is_3d)),
                Binding::Read { is_3d, is_filtered },
            );
        }
        (format!("{code}\n{}", self.code), self.bound.iter().map(|bound| bound.value).collect())
    }
}

fn sampler_name(sampler: Sampler) -> String {
    format!("{sampler:?}_sampler").to_lowercase()
}

/// The sampler that can interpolate a field. One that repeats does so at the texture's size, which
/// on faces is one more than the period.
fn filter(field: &Field, layout: &Layout, format: Format, target: &Target) -> Option<Sampler> {
    let can_filter = target.filters_f32 || matches!(format, Format::F16(_));
    match layout.boundary.any(|side| side.edge == Edge::Repeat) {
        true => (can_filter && !field.ty.is_on_faces()).then_some(Sampler::Repeating),
        false => can_filter.then_some(Sampler::Clamping),
    }
}

fn boundary(layout: &Layout, element: Element, prefix: &str, uniforms: &mut Uniforms) -> String {
    let sides = &layout.boundary.0;
    let per_axis = |end: usize, of: &dyn Fn(Edge) -> String| {
        let edges = (0..3).map(|axis| if axis < layout.grid.axes { sides[axis][end].edge } else { Edge::Clamp });
        format!("vec3({})", edges.map(of).collect::<Vec<_>>().join(", "))
    };
    let is = |end: usize, wanted: Edge| per_axis(end, &|edge| (edge == wanted).to_string());
    let pull = |edge| match edge {
        Edge::Constant => 1.0_f32,
        Edge::Wall => 2.0,
        _ => 0.0,
    };
    let mut code = format!(
        "const AXES = {};\nconst WRAPS = {};\nconst REPEATS = {};\nconst LOW_MIRRORS = {};\nconst HIGH_MIRRORS = {};\n",
        layout.grid.axes,
        layout.boundary.any(|side| matches!(side.edge, Edge::Repeat | Edge::Mirror)),
        is(0, Edge::Repeat),
        is(0, Edge::Mirror),
        is(1, Edge::Mirror),
    );
    if !layout.boundary.any(|side| pull(side.edge) > 0.0) {
        return code + "fn beyond(value: vec4f, past: vec3f, face: i32, most: f32) -> vec4f { return value; }\n";
    }
    for (end, name) in ["LOW", "HIGH"].into_iter().enumerate() {
        code += &format!("const {name}_PULL = {};\n", per_axis(end, &|edge| format!("{:?}f", pull(edge))));
    }
    code += "fn side_value(axis: i32, end: i32) -> vec4f {\n";
    for (axis, end, side) in sides_of(layout).filter(|(.., side)| pull(side.edge) > 0.0) {
        let value = uniforms.add(&format!("{prefix}side"), side.value.clone(), element);
        code += &format!("    if axis == {axis} && end == {end} {{ return {value}; }}\n");
    }
    code + "    return vec4f(0.0);\n}\n" + include_str!("wgsl/beyond.wgsl")
}

/// Each side that the grid has, with its axis and its end.
pub(super) fn sides_of(layout: &Layout) -> impl Iterator<Item = (usize, usize, &Side)> {
    let sides = layout.boundary.0.as_flattened().iter().take(2 * layout.grid.axes);
    sides.enumerate().map(|(index, side)| (index / 2, index % 2, side))
}
