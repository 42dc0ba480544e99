//! A copy as a dispatch, for when a device's own won't do: between two ways of storing, within the arena, or in a
//! loop that the device may have ended.

use super::INDEXING;
use super::bindings::Bindings;
use super::entry::entry;
use super::uniforms::Uniforms;
use crate::form::{Form, Walk};
use crate::{Format, Kernel, Pass, Resource, Storage, Workgroups};

/// The kernel and the pass that fill `to` from `from`, or else with zeros. They know `to` as resource 0, and `from` as 1.
pub fn copy(from: Option<Resource>, to: Resource) -> (Kernel, Pass) {
    // Points are copied as the rows that they lie in.
    let resources: Vec<_> =
        [to].into_iter().chain(from).map(|resource| Resource { population: None, ..resource }).collect();
    let (mut bindings, mut uniforms) = (Bindings::new(&resources), Uniforms::of_kernel());
    let is_list = to.size[1..] == [1, 1];
    let form = Form::of(Walk::Tiles(if is_list { [256, 1, 1] } else { Form::tile(to.is_3d) }));
    let (cells, extent) = (uniforms.add_size("cells", to.size), uniforms.add_size("extent", to.texels().size));

    let mut code =
        format!("fn extent() -> vec3i {{ return {extent}; }}\nfn finish(thread: i32, workgroup: i32) {{}}\n");
    code += &match from {
        None => "fn fetch(index: vec3i) -> vec4f { return vec4f(); }\n".into(),
        Some(Resource { storage: Storage::Strips, .. }) => {
            bindings.load(1, "strip", &cells, &mut uniforms)
                + "fn fetch(index: vec3i) -> vec4f { return vec4f(strip(vec3i(index.x >> 2u, index.yz))[index.x & 3]); }\n"
        }
        Some(_) => bindings.load(1, "fetch", &cells, &mut uniforms),
    };
    code += &match to {
        Resource { format: Format::U32(words), .. } => {
            let words = (0..words).map(|word| {
                format!(
                    "atomicStore(&{}[{words} * entry_of(place, extent()) + {word}], 0u); ",
                    bindings.buffer(0, true)
                )
            });
            format!("fn work(place: vec3i) {{ {}}}\n", words.collect::<String>())
        }
        Resource { storage: Storage::Strips, .. } => format!(
            "{}fn lane(place: vec3i, lane: i32) -> f32 {{ return fetch(min(vec3i(4 * place.x + lane, place.yz), {cells} - 1)).x; }}\n\
             fn work(place: vec3i) {{ store(place, vec4f(lane(place, 0), lane(place, 1), lane(place, 2), lane(place, 3))); }}\n",
            bindings.store(0, "store", &extent, &mut uniforms)
        ),
        _ => {
            bindings.store(0, "store", &extent, &mut uniforms)
                + "fn work(place: vec3i) { store(place, fetch(place)); }\n"
        }
    };

    let ((stage, entry), (declarations, bindings, bound)) = (entry(form, None), bindings.finish());
    let source = [INDEXING, &uniforms.declare(false), &declarations, &code, &entry].join("\n");
    let pass = Pass {
        name: "copy".into(),
        parts: Vec::new(),
        kernel: 0,
        bound,
        uniforms: uniforms.entries,
        places: uniforms.places,
        workgroups: Workgroups::cut(form.workgroups(to.texels().size), to.entries()),
        clears: false,
        overrun_flag: None,
        reservations: Vec::new(),
        work: to.entries(),
    };
    (Kernel { source, stage, bindings, has_unbounded_loops: false, needs_zeroed_memory: false }, pass)
}
