//! A few lines that stand for a scene in an editor: the box of what keeps still, or the bones of what moves.

use std::sync::Arc;

use eddyline_compile::{Selection, Sketch};
use glam::{BVec3, Vec3};
use indexmap::IndexSet;

use super::cast::Cast;

/// Each is posed in every frame of the interface.
const MOST_BONES: usize = 128;

pub(super) fn sketch(cast: Cast, selection: &Selection, span: Option<[f64; 2]>) -> Sketch {
    let (scene, fit) = (cast.scene.clone(), cast.fit(selection.size));
    let names: IndexSet<_> = scene.nodes.iter().map(|node| &node.name).filter(|name| !name.is_empty()).collect();
    let is_moved = |node| cast.animation.moves(|moved| scene.ancestry(node).any(|outer| outer == moved));
    let is_camera = |node| scene.cameras.iter().any(|camera| camera.node == node);
    let bones = (0..scene.nodes.len())
        .filter(|node| !is_camera(*node))
        .filter_map(|node| Some([scene.ancestry(node).nth(1)?, node]));
    let bones: Vec<_> = bones.filter(|[parent, _]| span.is_some() && is_moved(*parent)).take(MOST_BONES).collect();
    let edges = if bones.is_empty() { edges(cast.first_shape().bounds()) } else { Vec::new() };
    let lines = move |time| {
        let place = |node| cast.scene.matrix_of(node, &cast.animation, time).w_axis.truncate();
        let lines = bones.iter().map(|ends| ends.map(place)).chain(edges.iter().copied());
        lines.map(|ends| ends.map(|end| fit.transform_point3(end).as_dvec3().to_array())).collect()
    };
    Sketch { span, names: names.into_iter().cloned().collect(), lines: Arc::new(lines) }
}

/// A box with nothing in it has none.
fn edges([low, high]: [Vec3; 2]) -> Vec<[Vec3; 2]> {
    let corner = |bits: usize| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low);
    let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
    pairs.filter(|[from, to]| from != to && low.x <= high.x).map(|ends| ends.map(corner)).collect()
}
