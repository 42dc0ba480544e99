//! Writes the entry point that takes a pass's invocations to their texels.
//!
//! It is given `extent()`, the texels to go through; `work(place)`, which makes one; and `finish(thread, workgroup)`.

use crate::Stage;
use crate::form::{CHAIN_THREADS, Form, Walk};
use crate::order::LIST_HEADER;

/// `list` is the name of the buffer of tiles, if the form has one.
pub(super) fn entry(form: Form, list: Option<String>) -> (Stage, String) {
    let (shape, walk) = match form.walk {
        Walk::Picture => return (Stage::Picture, include_str!("wgsl/picture.wgsl").into()),
        Walk::Draw(triangles) => return (Stage::Draw(triangles), include_str!("wgsl/draw.wgsl").into()),
        Walk::Whole { threads, .. } => return (Stage::Compute, shaped(threads) + include_str!("wgsl/whole.wgsl")),
        Walk::Chain => return (Stage::Compute, shaped([CHAIN_THREADS, 1, 1]) + include_str!("wgsl/chain.wgsl")),
        Walk::Tiles(tile) => (tile, include_str!("wgsl/walk_tiles.wgsl").into()),
        Walk::Lines(threads) => ([threads, 1, 1], include_str!("wgsl/walk_lines.wgsl").into()),
        Walk::ListedTiles(tile) | Walk::ProbedTiles(tile) => {
            let list = list.expect("a listed pass has a list");
            let read = format!(
                "const LIST_HEADER = {LIST_HEADER};\nfn listed(index: i32) -> i32 {{ return i32({list}[index]); }}\n"
            );
            (tile, read + include_str!("wgsl/walk_list.wgsl"))
        }
    };
    let run = match form.run {
        1 => "fn take_run(workgroup: vec3i, local: vec3i) { take(place_of(workgroup, local, 0)); }\n",
        _ => include_str!("wgsl/run.wgsl"),
    };
    let main = include_str!("wgsl/compute.wgsl");
    (Stage::Compute, format!("{}const RUN = {};\n\n{walk}\n{run}\n{main}", shaped(shape), form.run))
}

fn shaped([x, y, z]: [u32; 3]) -> String {
    format!("const WORKGROUP = vec3i({x}, {y}, {z});\nconst THREADS = {};\n", x * y * z)
}
