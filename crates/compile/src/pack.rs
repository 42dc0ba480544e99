//! Packing: picks the texture that each value is stored in.
//!
//! A driver on the CPU pays for each texel that it touches, almost whatever its width. So there the
//! scalars that a repeat works on lie in strips, four cells of a row to a texel, and one invocation
//! makes a strip. A five-point stencil then reads six texels for four cells, and not twenty.

use std::collections::HashSet;

use eddyline_graph::{Edge, Read};
use petgraph::unionfind::UnionFind;

use crate::expanded::LoopKind;
use crate::fuse::Fusion;
use crate::hoist::{Placement, Rate};
use crate::typed::{Typed, ValueId};
use crate::types::FieldType;
use crate::{Format, Target, Texture};

/// The texture of each value.
pub(crate) fn pack(typed: &Typed, placement: &Placement, fusion: &Fusion, target: &Target) -> Vec<Texture> {
    let plain = typed.values.iter().map(|value| match value.ty.texture(target) {
        texture if value.call().is_some_and(|call| call.is_display) => Texture { format: Format::Rgba8, ..texture },
        texture => texture,
    });
    let mut textures: Vec<_> = plain.collect();
    if !target.packs_strips {
        return textures;
    }
    let is_scalar_grid =
        |id: &ValueId| textures[*id].format == Format::F32(1) && typed.values[*id].ty.layout().is_some();
    let fits = |id: &ValueId| Texture { is_packed: true, ..textures[*id] }.texels().size[0] <= target.longest_side[0];
    let scalars: Vec<_> = (0..textures.len()).filter(is_scalar_grid).filter(fits).collect();
    // Those outside the repeat are packed too, so that all of one size can share textures.
    let swept: HashSet<_> =
        scalars.iter().filter(|&&id| is_repeated(typed, placement, id)).map(|&id| textures[id]).collect();
    let families = families(typed);
    let kept_plain: HashSet<_> = unsuited(typed, fusion).into_iter().map(|id| families[id]).collect();
    for id in scalars {
        textures[id].is_packed = swept.contains(&textures[id]) && !kept_plain.contains(&families[id]);
    }
    textures
}

/// For each value, one that stands for all those that a loop hands it to or from. They share a layout.
/// A simulation takes its initial value only once, so that may as well be converted.
fn families(typed: &Typed) -> Vec<ValueId> {
    let mut families = UnionFind::new(typed.values.len());
    for looped in &typed.loops {
        for carry in &looped.carries {
            let initial = (looped.kind == LoopKind::Repeat).then_some(carry.initial);
            [carry.next, carry.result]
                .into_iter()
                .chain(initial)
                .for_each(|other| _ = families.union(carry.carried, other));
        }
    }
    families.into_labeling()
}

fn is_repeated(typed: &Typed, placement: &Placement, id: ValueId) -> bool {
    matches!(placement.values[id], Rate::Within(looped) if typed.loops[looped].kind == LoopKind::Repeat)
}

/// The values that strips would slow: those that are filtered, wrapped round or sparse, and those
/// whose kernels are too dear to compile four times over.
fn unsuited(typed: &Typed, fusion: &Fusion) -> Vec<ValueId> {
    let mut unsuited = Vec::new();
    for (id, value) in typed.values.iter().enumerate() {
        for (port, field) in value.reads() {
            let is_regridded = port.reads.contains(&Read::Cell) && field.ty.grid() != value.points().grid();
            if port.reads.contains(&Read::Sample) || is_regridded || wraps(&field.ty) {
                unsuited.push(field.id);
            }
        }
        unsuited.extend((fusion.is_dear[id] || value.is_sparse()).then_some(id));
    }
    unsuited
}

fn wraps(ty: &FieldType) -> bool {
    ty.layout().is_some_and(|layout| layout.boundary.any(|side| matches!(side.edge, Edge::Repeat | Edge::Mirror)))
}
