//! Picks the kind of pass that makes a value, and writes its entry point.

use super::workgroup;
use crate::typed::{Typed, Value};
use crate::{Binding, Contents, Format, Stage, Target, Texture, Workgroup};

/// Adds the binding of the texture that it stores to, if it is a compute pass.
pub(super) fn entry(
    root: &Value,
    texture: Texture,
    reads_strips: bool,
    bindings: &mut Vec<Binding>,
    typed: &Typed,
    target: &Target,
) -> (Stage, String) {
    let drawn = root.call().and_then(|call| typed.values[call.drawn()?.id].contents());
    if let Some(Contents::Mesh { header, .. }) = drawn {
        return (Stage::Draw(header.triangles as u32), include_str!("wgsl/draw.wgsl").into());
    }
    if let Some(run) = run_length(root, target) {
        let ([x, y, z], sparse) = (workgroup::tile(texture.texels(), target), include_str!("wgsl/compute_sparse.wgsl"));
        let main = format!("const WORKGROUP = vec3u({x}, {y}, {z});\nconst RUN = {run};\n{sparse}");
        return compute(&main, Workgroup::Tile([x, y * run, z]), texture, bindings);
    }
    // Mesa renders in tiles of 64² pixels, one to a core, and a reduction's few would all fall in one.
    if root.is_reduction() {
        let (side, stride) = (target.block_side(root.points().grid().axes), if reads_strips { 4 } else { 1 });
        let blocks = include_str!("wgsl/write_blocks.wgsl");
        let texel = format!("const BLOCK = {side};\nconst STRIDE = {stride};\n\n{blocks}");
        return compute_each(&texel, texture, bindings, target);
    }
    let Texture { is_3d, format, .. } = texture.texels();
    let texel = match format {
        Format::Rgba8 => include_str!("wgsl/write_picture.wgsl"),
        _ if texture.is_packed => include_str!("wgsl/write_strips.wgsl"),
        _ if root.ty.is_on_faces() => include_str!("wgsl/write_faces.wgsl"),
        _ => include_str!("wgsl/write_centres.wgsl"),
    };
    let suits_rendering = !is_3d && root.ty.layout().is_some() && !bindings.contains(&Binding::Alarm);
    if format == Format::Rgba8 || (target.renders_grids && suits_rendering) {
        return (Stage::Render(format), format!("{texel}\n{}", include_str!("wgsl/render.wgsl")));
    }
    compute_each(texel, texture, bindings, target)
}

/// A dispatch whose entry point is in `main`.
fn compute(main: &str, workgroup: Workgroup, texture: Texture, bindings: &mut Vec<Binding>) -> (Stage, String) {
    let Texture { is_3d, format, .. } = texture.texels();
    let (rank, axes) = if is_3d { (3, "xyz") } else { (2, "xy") };
    let code = format!(
        "@group(0) @binding({}) var output: texture_storage_{rank}d<{format}, write>;\n\
         fn store(index: vec3i, texel: vec4f) {{ textureStore(output, index.{axes}, texel); }}\n\n{main}",
        bindings.len(),
    );
    bindings.push(Binding::Write { is_3d, format });
    (Stage::Compute(workgroup), code)
}

/// A dispatch with an invocation for each texel, which `texel` works out.
fn compute_each(texel: &str, texture: Texture, bindings: &mut Vec<Binding>, target: &Target) -> (Stage, String) {
    let workgroup = workgroup::best(texture.texels(), target);
    let main = match workgroup {
        Workgroup::Tile([x, y, z]) => {
            format!("const WORKGROUP = vec3u({x}, {y}, {z});\n{}", include_str!("wgsl/compute.wgsl"))
        }
        Workgroup::Line(length) => format!("const LINE = {length};\n{}", include_str!("wgsl/compute_lines.wgsl")),
    };
    compute(&format!("{texel}\n{main}"), workgroup, texture, bindings)
}

/// How many cells each invocation takes, if the pass skips cells by looping and not by branching.
/// Mesa 22 allows an invocation 65,535 runs of all its loops, and the longest loops make pictures.
pub(super) fn run_length(root: &Value, target: &Target) -> Option<u32> {
    (target.is_cpu && root.is_sparse()).then_some(if root.ty.grid().axes == 3 { 16 } else { 8 })
}
