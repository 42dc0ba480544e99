//! Scenes: their posed surfaces, as rows for a plan, and their nodes and cameras, as tracks.

mod cast;
mod sequence;
mod sketch;
mod splines;

use std::sync::Arc;

use eddyline_compile::{Followed, Motion, Placement, SceneHeader, Scenes, Selection, Sketch};
use eddyline_gpu::Poses;
use eddyline_graph::Spline;
use eddyline_io::scene::{Shape, Surface};
use glam::{DVec3, Mat4, Quat, Vec3};

use super::changed;
use cast::{Cast, missing};
use sequence::MeshSequence;

/// The scenes on disk, and the built-in ones.
pub(crate) struct SceneFiles;

impl Scenes for SceneFiles {
    fn header(&self, selection: &Selection) -> Result<SceneHeader, String> {
        const MOST: usize = Surface::MOST_TRIANGLES;
        let ((cast, sequence), asset) = (open(selection)?, &selection.asset);
        let ([triangles, vertices], span) = match sequence {
            Some(sequence) => (sequence.largest_size()?, Some(sequence.span())),
            None => {
                (cast.size(), cast.animation.span().filter(|_| cast.scene.is_moved_by(&cast.animation, &cast.objects)))
            }
        };
        if triangles == 0 && !selection.may_be_empty {
            return Err(format!("{asset} has no faces"));
        }
        for (count, what, most) in [(triangles, "triangles", MOST), (vertices, "vertices", 3 * MOST)] {
            if count > most {
                let advice = "choose fewer `objects`, or export a lighter mesh";
                return Err(format!("{asset} has {count} {what}, over the limit of {most}; {advice}"));
            }
        }
        Ok(SceneHeader { rows: Surface::most_rows(triangles, vertices), span, digest: cast.scene.digest.clone() })
    }

    fn follow(&self, selection: &Selection, name: &str, is_camera: bool) -> Result<Followed, String> {
        let (cast, _) = open(selection)?;
        let (scene, asset, name) = (&cast.scene, &selection.asset, name.trim());
        let node = scene.node(name).filter(|_| !name.is_empty());
        // An exporter may put a camera under the node that has its name.
        let is_named = |own: usize| name.is_empty() || scene.ancestry(own).any(|outer| Some(outer) == node);
        let camera = scene.cameras.iter().find(|camera| is_camera && is_named(camera.node)).cloned();
        let node = match (&camera, node) {
            (Some(camera), _) if !camera.half_height(&cast.animation, 0.0).is_normal() => {
                return Err(format!("the camera `{}` in {asset} has no field of view", scene.name_of(camera.node)));
            }
            (Some(camera), _) => camera.node,
            (None, Some(node)) if !is_camera => node,
            _ if is_camera => {
                return Err(missing(asset, "camera", name, scene.cameras.iter().map(|it| scene.name_of(it.node))));
            }
            _ => return Err(missing(asset, "node", name, scene.nodes.iter().map(|node| &*node.name))),
        };
        let is_moved = cast.animation.moves(|moved| scene.ancestry(node).any(|outer| outer == moved));
        let (span, fit, digest) =
            (cast.animation.span().filter(|_| is_moved), cast.fit(selection.size), scene.digest.clone());
        let is_orthographic = camera.as_ref().is_some_and(|camera| camera.is_orthographic);
        let sample = move |placement: Placement| {
            let (outer, Cast { scene, animation, .. }) = (placed(placement) * fit, &cast);
            let matrix = outer * scene.matrix_of(node, animation, placement.time);
            let lens = camera.as_ref().map_or(Vec3::ZERO, |camera| {
                let scale = if camera.is_orthographic { outer.y_axis.length() } else { 1.0 };
                Vec3::new(camera.shift[0], camera.shift[1], scale * camera.half_height(animation, placement.time))
            });
            let [right, up, back] =
                [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate().normalize_or_zero());
            let turn = Some(matrix.to_scale_rotation_translation().1).filter(|turn| turn.is_finite());
            let turn = turn.map_or(Vec3::ZERO, |turn| turn.normalize().to_scaled_axis() * 1.0_f32.to_degrees());
            [matrix.w_axis.truncate(), right, up, back, turn, lens].map(|vector| vector.as_dvec3().to_array())
        };
        Ok(Followed { span, digest, is_orthographic, sample: Arc::new(sample) })
    }

    fn sketch(&self, selection: &Selection) -> Result<Sketch, String> {
        let (cast, _) = open(selection)?;
        let span = cast.animation.span().filter(|_| cast.scene.is_moved_by(&cast.animation, &cast.objects));
        Ok(sketch::sketch(cast, selection, span))
    }

    fn spline(
        &self,
        selection: &Selection,
        name: &str,
        placement: Placement,
        keeps_corners: bool,
    ) -> Result<Spline, String> {
        let (cast, _) = open(selection)?;
        splines::find(&cast, &selection.asset, name, placed(placement) * cast.fit(selection.size), keeps_corners)
    }
}

/// What a selection comes to in its first file, and its sequence if it has one.
fn open(selection: &Selection) -> Result<(Cast, Option<MeshSequence>), String> {
    let sequence = MeshSequence::find(selection)?;
    Ok((Cast::of(sequence.as_ref().map_or(&selection.asset, MeshSequence::first), selection)?, sequence))
}

/// Gives the rows of a selection's surface in any pose.
pub(super) fn poses(selection: &Selection, planned: &SceneHeader) -> Result<Poses, String> {
    if SceneFiles.header(selection)? != *planned {
        return Err(changed(&selection.asset));
    }
    let (cast, sequence) = open(selection)?;
    let (asset, fit, most_rows) = (selection.asset.clone(), cast.fit(selection.size), planned.rows);
    let rows = move |mut shape: Shape, surface: &Surface, &Motion { now, before, dt }: &Motion| {
        shape.place(placed(now) * fit, placed(before) * fit, dt as f32);
        if !shape.is_finite() {
            return Err(format!("{asset} has a vertex that is not finite in this pose"));
        }
        let rows = surface.rows(&shape);
        if rows.len() > most_rows { Err(changed(&asset)) } else { Ok(rows.into_flattened()) }
    };
    if let Some(mut sequence) = sequence {
        return Ok(Box::new(move |motion| {
            let (shape, surface) = sequence.at(motion.now.time, (motion.now.time - motion.before.time) / motion.dt)?;
            rows(shape, surface, motion)
        }));
    }
    let (surface, cycle) = (cast.surface(&cast.first_shape()), planned.span.filter(|_| selection.loops));
    Ok(Box::new(move |motion| rows(moving(&cast, motion, cycle), &surface, motion)))
}

/// A cast's shape, with its velocity over the last step. `cycle` is its span if it loops.
fn moving(cast: &Cast, &Motion { now, before, dt }: &Motion, cycle: Option<[f64; 2]>) -> Shape {
    let mut shape = cast.shape(now.time);
    if before.time != now.time {
        // Just after a loop has started again, the step is taken from inside it.
        let inwards = cycle.map_or(0.0, |[begin, end]| before.time.clamp(begin, end) - before.time);
        let later = (inwards != 0.0).then(|| cast.shape(now.time + inwards));
        shape.velocities =
            later.as_ref().unwrap_or(&shape).velocities_since(&cast.shape(before.time + inwards), dt as f32);
    }
    shape
}

fn placed(Placement { angle, scale, position, .. }: Placement) -> Mat4 {
    let turn = Quat::from_rotation_y((angle % 360.0).to_radians() as f32);
    Mat4::from_scale_rotation_translation(Vec3::splat(scale as f32), turn, DVec3::from(position).as_vec3())
}
