//! Writes the entry point that takes a pass's invocations to their texels.
//!
//! It is given `extent()`, the texels to go through; `work(place)`, which makes one; and `finish(thread, workgroup)`.

use crate::form::{CHAIN_THREADS, Form, Walk};
use crate::order::LIST_HEADER;
use crate::{Stage, points};

/// `list` is the name of the buffer that counts its workgroups, if it has one.
pub(super) fn entry(form: Form, list: Option<String>) -> (Stage, String) {
    let listed = list.map(|list| {
        format!("const LIST_HEADER = {LIST_HEADER};\nfn listed(index: i32) -> i32 {{ return i32({list}[index]); }}\n")
    });
    let blocks = format!("const BLOCKS_IN_ROW = {};\n", points::ROW / points::BLOCK);
    let (shape, walk) = match form.walk {
        Walk::Picture => return (Stage::Picture, include_str!("wgsl/picture.wgsl").into()),
        Walk::Draw(triangles) => return (Stage::Draw(triangles), include_str!("wgsl/draw.wgsl").into()),
        Walk::Whole { threads, .. } => {
            let workgroup = if listed.is_some() { "vec3i(id.x + BLOCKS_IN_ROW * id.y, 0, 0)" } else { "id" };
            let place = format!("{blocks}fn workgroup_of(id: vec3i) -> vec3i {{ return {workgroup}; }}\n");
            return (
                Stage::Compute,
                shaped(threads) + &listed.unwrap_or_default() + &place + include_str!("wgsl/whole.wgsl"),
            );
        }
        Walk::Points(threads) => {
            ([threads, 1, 1], listed.expect("points have a dispatch") + &blocks + include_str!("wgsl/walk_points.wgsl"))
        }
        Walk::Chain => return (Stage::Compute, shaped([CHAIN_THREADS, 1, 1]) + include_str!("wgsl/chain.wgsl")),
        Walk::AtlasRows(threads) => ([threads, 1, 1], include_str!("wgsl/sparse/walk_rows.wgsl").into()),
        Walk::ListedSlots(threads) => {
            ([threads, 1, 1], listed.expect("a listed pass has a list") + include_str!("wgsl/sparse/walk_list.wgsl"))
        }
        Walk::LiveTiles(threads) => ([threads, 1, 1], include_str!("wgsl/sparse/walk_each.wgsl").into()),
        Walk::Tiles(tile) => (tile, include_str!("wgsl/walk_tiles.wgsl").into()),
        Walk::Lines(threads) => ([threads, 1, 1], include_str!("wgsl/walk_lines.wgsl").into()),
        Walk::ListedTiles(tile) | Walk::ProbedTiles(tile) => {
            (tile, listed.expect("a listed pass has a list") + include_str!("wgsl/walk_list.wgsl"))
        }
    };
    let run = match form.run {
        _ if matches!(form.walk, Walk::LiveTiles(_)) => "",
        1 => "fn take_run(workgroup: vec3i, local: vec3i) { take(place_of(workgroup, local, 0)); }\n",
        _ => include_str!("wgsl/run.wgsl"),
    };
    let main = include_str!("wgsl/compute.wgsl");
    (Stage::Compute, format!("{}const RUN = {};\n\n{walk}\n{run}\n{main}", shaped(shape), form.run))
}

fn shaped([x, y, z]: [u32; 3]) -> String {
    format!("const WORKGROUP = vec3i({x}, {y}, {z});\nconst THREADS = {};\n", x * y * z)
}
