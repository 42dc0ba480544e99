//! The lines that stand for an object. They follow from which gizmos it has, so a user's kind gets them too.

use std::f64::consts::{PI, TAU};

use eddyline_graph::{Handle, Object};
use glam::{BVec3, DAffine3, DVec3, dvec3};

use super::{Pose, SceneObject, Setting};

const SIDES: usize = 48;
/// The film that a lens's length is drawn against, in millimetres.
const FILM: [f64; 2] = [36.0, 24.0];

type Polylines = Vec<Vec<DVec3>>;

/// In the world.
pub fn wireframe(object: &SceneObject, pose: &Pose, setting: &Setting) -> Polylines {
    let mut own = Polylines::new();
    match (pose.number(Handle::Radius), pose.number(Handle::Height), &pose.places()[..]) {
        (Some(radius), _, &[start, end]) => own.extend(capsule(0.5 * (end - start), radius, setting.is_flat)),
        (Some(radius), Some(height), _) => own.extend(cylinder(radius, height)),
        (Some(radius), ..) => own.extend(ball(radius, setting.is_flat)),
        _ => {}
    }
    own.extend(pose.vector(Handle::Extent).into_iter().flat_map(|extent| edges(-0.5 * extent, extent)));
    own.extend(pose.sides().into_iter().flat_map(|sides| edges(-0.5 * sides.with_y(0.0), sides)));
    match (object.sort, &object.meshes) {
        (Some(Object::Camera), _) => own.extend(pyramid(pose.number(Handle::Lens).unwrap_or(50.0), setting.reach())),
        (_, Some(meshes)) => {
            own.extend((meshes.sketch.lines)(pose.time).into_iter().map(|ends| ends.map(DVec3::from).into()));
        }
        _ => {}
    }
    let mut lines = placed(own, pose.frame);
    let at_origin = DAffine3::from_translation(pose.origin());
    lines.extend(
        pose.heading().into_iter().flat_map(|heading| placed(arrow(heading, pose.half_angle(), setting), at_origin)),
    );
    if object.has(Handle::Place) && object.sort.is_some_and(|sort| sort != Object::Shape) {
        lines.push(vec![pose.origin()]);
    }
    lines
}

fn placed(mut lines: Polylines, frame: DAffine3) -> Polylines {
    lines.iter_mut().flatten().for_each(|point| *point = frame.transform_point3(*point));
    lines
}

/// From `centre + first`, towards `centre + second`, and on.
fn arc(centre: DVec3, [first, second]: [DVec3; 2], angle: f64) -> Vec<DVec3> {
    let angles = (0..=SIDES).map(|step| angle * step as f64 / SIDES as f64);
    angles.map(|angle| centre + angle.cos() * first + angle.sin() * second).collect()
}

pub fn circle(centre: DVec3, radii: [DVec3; 2]) -> Vec<DVec3> {
    arc(centre, radii, TAU)
}

/// The ways across an axis that lines are drawn along. In a plane there is only one.
fn across(axis: DVec3, is_flat: bool) -> Vec<DVec3> {
    let first = DVec3::Z.cross(axis).normalize_or(DVec3::X);
    if is_flat { vec![first] } else { vec![first, axis.cross(first)] }
}

fn ball(radius: f64, is_flat: bool) -> Polylines {
    let [x, y, z] = DVec3::AXES.map(|axis| radius * axis);
    [[x, y], [y, z], [z, x]]
        .into_iter()
        .take(if is_flat { 1 } else { 3 })
        .map(|radii| circle(DVec3::ZERO, radii))
        .collect()
}

fn cylinder(radius: f64, height: f64) -> Polylines {
    let (up, [x, z]) = (0.5 * height * DVec3::Y, [radius * DVec3::X, radius * DVec3::Z]);
    let walls = [x, z, -x, -z].map(|side| vec![side - up, side + up]);
    [-up, up].map(|end| circle(end, [x, z])).into_iter().chain(walls).collect()
}

fn capsule(end: DVec3, radius: f64, is_flat: bool) -> Polylines {
    let along = end.normalize_or(DVec3::X);
    let sides: Vec<_> = across(along, is_flat).into_iter().map(|side| radius * side).collect();
    let outline = |&side: &DVec3| {
        [arc(end, [side, radius * along], PI), arc(-end, [-side, -radius * along], PI), vec![end + side]].concat()
    };
    let rims = if let [first, second] = sides[..] {
        [end, -end].map(|end| circle(end, [first, second])).into()
    } else {
        Vec::new()
    };
    sides.iter().map(outline).chain(rims).collect()
}

fn edges(low: DVec3, sides: DVec3) -> Polylines {
    let corner = |bits: usize| DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), low + sides, low);
    let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis])).filter(|[from, to]| from != to);
    pairs.map(|ends| ends.map(corner).into()).collect()
}

/// With a roof that shows which way is up.
fn pyramid(lens: f64, size: f64) -> Polylines {
    let corner = dvec3(0.5 * FILM[0], 0.5 * FILM[1], -lens).normalize() * size;
    let at = |x: f64, y: f64| corner * dvec3(x, y, 1.0);
    let rim = [at(-1.0, -1.0), at(1.0, -1.0), at(1.0, 1.0), at(-1.0, 1.0), at(-1.0, -1.0)];
    let roof = vec![at(-0.5, 1.1), at(0.0, 1.7), at(0.5, 1.1), at(-0.5, 1.1)];
    rim[..4].iter().map(|&corner| vec![DVec3::ZERO, corner]).chain([rim.into(), roof]).collect()
}

/// From the origin, inside its cone if it has one.
fn arrow(heading: DVec3, half_angle: Option<f64>, setting: &Setting) -> Polylines {
    let (reach, sides) = (setting.reach(), across(heading, setting.is_flat));
    let tip = reach * heading;
    let mut lines = vec![vec![DVec3::ZERO, tip]];
    lines.extend(
        sides.iter().map(|&side| vec![0.85 * tip + 0.05 * reach * side, tip, 0.85 * tip - 0.05 * reach * side]),
    );
    if let Some((sin, cos)) = half_angle.map(f64::sin_cos) {
        let radii: Vec<_> = sides.iter().map(|&side| reach * sin * side).collect();
        lines.extend(radii.iter().map(|&radius| vec![cos * tip + radius, DVec3::ZERO, cos * tip - radius]));
        lines.extend(<[DVec3; 2]>::try_from(radii).ok().map(|radii| circle(cos * tip, radii)));
    }
    lines
}
