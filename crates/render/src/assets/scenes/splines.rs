//! Makes a spline of a scene's line, or of the way that one of its nodes travels.

use eddyline_graph::{Asset, Spline};
use eddyline_io::scene::Polyline;
use glam::{Mat4, Vec3};

use super::cast::{Cast, missing};

/// How many points stand for a node's travel, or for a line whose own won't do.
const POINTS: usize = 256;
/// How many moments of that travel are looked at.
const MOMENTS: u32 = 4096;

/// `outer` places the scene.
pub(super) fn find(cast: &Cast, asset: &Asset, name: &str, outer: Mat4, keeps_corners: bool) -> Result<Spline, String> {
    let Cast { scene, animation, .. } = cast;
    let names = || scene.line_nodes().map(|node| scene.name_of(node));
    let node = match name {
        "" => scene.line_nodes().next().ok_or_else(|| missing(asset, "line", name, names()))?,
        _ => scene.node(name).ok_or_else(|| {
            missing(asset, "line or node", name, names().chain(scene.nodes.iter().map(|node| &*node.name)))
        })?,
    };
    let [begin, end] = animation.span().unwrap_or_default();
    let drawn = scene.line_under(node, animation, begin).map_err(|why| format!("{asset} is damaged: {why}"))?;
    let is_as_drawn = drawn.as_ref().is_some_and(|line| !keeps_corners && line.points.len() <= Spline::MOST_POINTS);
    let line = drawn.unwrap_or_else(|| {
        let times = (0..=MOMENTS).map(|moment| begin + (end - begin) * f64::from(moment) / f64::from(MOMENTS));
        Polyline::through(times.map(|time| scene.matrix_of(node, animation, time).w_axis.truncate()).collect())
    });
    if line.points.len() < 2 {
        return Err(format!("`{}` in {asset} is no line, and the animation doesn't move it", scene.name_of(node)));
    }
    let points = if is_as_drawn { line.points.clone() } else { line.evenly(POINTS) };
    let placed = |point: Vec3| outer.transform_point3(point).as_dvec3().extend(1.0).to_array();
    Ok(Spline { points: points.into_iter().map(placed).collect(), is_closed: line.is_closed })
}
