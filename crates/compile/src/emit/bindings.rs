//! Binds the resources that a kernel touches, and writes the functions that hide how each is stored.

use indexmap::{IndexMap, IndexSet};

use super::uniforms::Uniforms;
use crate::{Binding, Format, Resource, ResourceId, Sampler, Storage};

pub(super) struct Bindings<'a> {
    resources: &'a [Resource],
    samplers: IndexSet<Sampler>,
    arena: Option<Binding>,
    bound: IndexMap<ResourceId, Binding>,
}

impl<'a> Bindings<'a> {
    pub fn new(resources: &'a [Resource]) -> Self {
        Self { resources, samplers: IndexSet::new(), arena: None, bound: IndexMap::new() }
    }

    pub fn resource(&self, id: ResourceId) -> Resource {
        self.resources[id]
    }

    /// A function of this name that loads a texel. `texels` is WGSL for the resource's size.
    pub fn load(&mut self, id: ResourceId, name: &str, texels: &str, uniforms: &mut Uniforms) -> String {
        let Resource { format, storage, .. } = self.resources[id];
        let body = if let Storage::Texture | Storage::Strips = storage {
            format!("return textureLoad({}, {}, 0);", self.texture(id, false), texel_of(self.resources[id]))
        } else {
            let (array, at) = self.entry(id, false, texels, uniforms);
            let channel =
                |channel| if channel < format.channels() { format!("{array}[at + {channel}]") } else { "0.0".into() };
            format!("{at} return vec4f({});", [0, 1, 2, 3].map(channel).join(", "))
        };
        format!("fn {name}(index: vec3i) -> vec4f {{ {body} }}\n")
    }

    /// A function with this signature that samples a texture at `x` texels from the first.
    pub fn sample(&mut self, id: ResourceId, sampler: Sampler, signature: &str, texels: &str) -> String {
        self.samplers.insert(sampler);
        let (texture, axes) = (self.texture(id, sampler != Sampler::Nearest), axes(self.resources[id].is_3d));
        // Landing in the right texel needs no exact quotient, so all such reads share one division.
        let scale = if sampler == Sampler::Nearest {
            format!("* (1.0 / vec3f({texels}))")
        } else {
            format!("/ vec3f({texels})")
        };
        format!(
            "fn {signature} -> vec4f {{\n    \
             return textureSampleLevel({texture}, {}, ((vec3f(x) + 0.5) {scale}).{axes}, 0.0);\n}}\n",
            sampler_name(sampler)
        )
    }

    /// WGSL for the size that a texture has grown to.
    pub fn size_of(&mut self, id: ResourceId) -> String {
        format!("vec3i(textureDimensions({}))", self.texture(id, false))
    }

    /// A function of this name that stores a texel.
    pub fn store(&mut self, id: ResourceId, name: &str, texels: &str, uniforms: &mut Uniforms) -> String {
        let resource @ Resource { is_3d, format, storage, .. } = self.resources[id].texels();
        let body = if storage == Storage::Texture {
            let (number, _) = self.bound.insert_full(id, Binding::Write { is_3d, format });
            format!("textureStore(bound_{number}, {}, texel);", texel_of(resource))
        } else {
            let (array, at) = self.entry(id, true, texels, uniforms);
            (0..format.channels()).fold(at, |body, channel| match format {
                Format::U32(_) => format!("{body} atomicStore(&{array}[at + {channel}], u32(texel[{channel}]));"),
                _ => format!("{body} {array}[at + {channel}] = texel[{channel}];"),
            })
        };
        format!("fn {name}(index: vec3i, texel: vec4f) {{ {body} }}\n")
    }

    /// The name of the array that is a buffer of a resource's own. Integers that are written are atomic.
    pub fn buffer(&mut self, id: ResourceId, is_written: bool) -> String {
        format!("bound_{}", self.bound.insert_full(id, Binding::Buffer { is_written }).0)
    }

    /// The array that holds a resource, and a statement that finds where in that the entry at `index` starts.
    fn entry(&mut self, id: ResourceId, is_written: bool, texels: &str, uniforms: &mut Uniforms) -> (String, String) {
        let offset = format!("{} * entry_of(index, {texels})", self.resources[id].format.channels());
        if !self.resources[id].is_in_arena() {
            return (self.buffer(id, is_written), format!("let at = {offset};"));
        }
        let is_written = is_written || self.arena == Some(Binding::Arena { is_written: true });
        self.arena = Some(Binding::Arena { is_written });
        ("arena".into(), format!("let at = 4 * i32({}.x) + {offset};", uniforms.place(id)))
    }

    fn texture(&mut self, id: ResourceId, is_filtered: bool) -> String {
        let was_filtered = matches!(self.bound.get(&id), Some(Binding::Read { is_filtered: true, .. }));
        let binding = Binding::Read { is_3d: self.resources[id].is_3d, is_filtered: is_filtered || was_filtered };
        format!("bound_{}", self.bound.insert_full(id, binding).0)
    }

    /// The declarations that follow the uniforms', the whole layout, and the resources to bind.
    pub fn finish(self) -> (String, Vec<Binding>, Vec<ResourceId>) {
        let samplers = self.samplers.iter().map(|&sampler| (Binding::Sampler(sampler), sampler_name(sampler), false));
        let arena = self.arena.map(|arena| (arena, "arena".into(), false));
        let bound = self.bound.iter().enumerate().map(|(number, (&id, &binding))| {
            (binding, format!("bound_{number}"), matches!(self.resources[id].format, Format::U32(_)))
        });
        let (mut code, mut layout) = (String::new(), vec![Binding::Uniforms]);
        for (binding, name, holds_integers) in samplers.chain(arena).chain(bound) {
            code +=
                &format!("@group(0) @binding({}) var{};\n", layout.len(), declaration(binding, &name, holds_integers));
            layout.push(binding);
        }
        (code, layout, self.bound.into_keys().collect())
    }
}

fn declaration(binding: Binding, name: &str, holds_integers: bool) -> String {
    let rank = |is_3d| 2 + u8::from(is_3d);
    match binding {
        Binding::Uniforms => unreachable!("the uniforms declare themselves"),
        Binding::Sampler(_) => format!(" {name}: sampler"),
        Binding::Read { is_3d, .. } => format!(" {name}: texture_{}d<f32>", rank(is_3d)),
        Binding::Write { is_3d, format } => format!(" {name}: texture_storage_{}d<{format}, write>", rank(is_3d)),
        Binding::Arena { is_written } | Binding::Buffer { is_written } => match (is_written, holds_integers) {
            (false, false) => format!("<storage> {name}: array<f32>"),
            (false, true) => format!("<storage> {name}: array<u32>"),
            (true, false) => format!("<storage, read_write> {name}: array<f32>"),
            (true, true) => format!("<storage, read_write> {name}: array<atomic<u32>>"),
        },
    }
}

/// Where in a texture the entry at `index` is. Points run on from row to row.
/// A step that has too few rows for them writes past the last, which a device ignores, and is taken again.
fn texel_of(Resource { size: [across, ..], is_3d, population, .. }: Resource) -> String {
    match population {
        Some(_) if !is_3d => format!("vec2u(u32(index.x) % {across}u, u32(index.x) / {across}u)"),
        _ => format!("index.{}", axes(is_3d)),
    }
}

fn axes(is_3d: bool) -> &'static str {
    if is_3d { "xyz" } else { "xy" }
}

fn sampler_name(sampler: Sampler) -> String {
    format!("{sampler:?}_sampler").to_lowercase()
}
