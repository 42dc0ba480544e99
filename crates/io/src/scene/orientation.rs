//! Turns a dirty mesh's triangles to face outwards, which the winding number needs in order to find its inside.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{DVec3, Vec3};

/// Only this many shells, the largest, can be hollow or line a hollow.
const MOST_NESTED: usize = 16;
/// A shell's openness is the sum of its normals over its area. A box with no lid has 0.2, a dome 0.5 and a plane 1.
const MOST_OPEN_SOLID: f32 = 0.3;
const LEAST_OPEN_SHEET: f32 = 0.8;

/// A set of triangles.
struct Shell {
    triangles: Vec<usize>,
    low: Vec3,
    high: Vec3,
    /// Negative if it is inside out.
    volume: f32,
    area: f32,
    /// The sum of its normals, by area.
    facing: Vec3,
}

/// Makes neighbours agree, and then turns out each shell that is inside out, unless it lines a hollow.
///
/// Gives whether each triangle is in a sheet. A wide one would add almost a half to the winding number everywhere.
pub(super) fn orient(triangles: &mut [[u32; 3]], positions: &[Vec3]) -> Vec<bool> {
    let (mut closed, mut open): (Vec<_>, Vec<_>) = shells(triangles, positions).into_iter().partition(Shell::is_closed);
    let mut is_in_sheet = vec![false; triangles.len()];
    take_sheets(&mut open).iter().flat_map(|sheet| &sheet.triangles).for_each(|&member| is_in_sheet[member] = true);

    closed.sort_by(|a, b| b.volume.abs().total_cmp(&a.volume.abs()));
    let mut is_turned = Vec::new();
    for (index, shell) in closed.iter().enumerate() {
        let holds = |outer: &Shell| outer.low.cmplt(shell.low).all() && outer.high.cmpgt(shell.high).all();
        let outer = closed[..index].iter().take(if index < MOST_NESTED { index } else { 0 }).rposition(holds);
        let outer = outer.filter(|&outer| closed[outer].encloses(shell, triangles, positions));
        is_turned.push(outer.map_or(shell.volume < 0.0, |outer| is_turned[outer]));
    }
    // A patch has no inside of its own. Together they may have one, and otherwise they go with the rest.
    let patches = Shell::of(open.into_iter().flat_map(|shell| shell.triangles).collect(), triangles, positions);
    let leaders = if patches.is_closed() || closed.is_empty() { std::slice::from_ref(&patches) } else { &closed };
    is_turned.push(leaders.iter().map(|shell| shell.volume).sum::<f32>() < 0.0);
    for (shell, _) in closed.iter().chain([&patches]).zip(is_turned).filter(|(_, is_turned)| *is_turned) {
        shell.triangles.iter().for_each(|&member| triangles[member].swap(1, 2));
    }
    is_in_sheet
}

/// Takes the flat patches that help to enclose nothing: any that outweigh the rest, or all if they lie flat together.
fn take_sheets(patches: &mut Vec<Shell>) -> Vec<Shell> {
    patches.sort_by(|a, b| b.area.total_cmp(&a.area));
    let mut area: f64 = patches.iter().map(|patch| f64::from(patch.area)).sum();
    let mut facing: DVec3 = patches.iter().map(|patch| patch.facing.as_dvec3()).sum();
    let is_sheet = |patch: &mut Shell| {
        let openness = (facing.length() / area) as f32;
        let stands_out = openness > MOST_OPEN_SOLID && f64::from(patch.area) > area / 4.0;
        let is_sheet = patch.openness() > LEAST_OPEN_SHEET && (stands_out || openness > LEAST_OPEN_SHEET);
        if is_sheet {
            (area, facing) = (area - f64::from(patch.area), facing - patch.facing.as_dvec3());
        }
        is_sheet
    };
    patches.extract_if(.., is_sheet).collect()
}

/// The connected sets of triangles, each made to face the way that most of its area does.
fn shells(triangles: &mut [[u32; 3]], positions: &[Vec3]) -> Vec<Shell> {
    let neighbours = neighbours(triangles, positions);
    let (mut is_flipped, mut shells) = (vec![None; triangles.len()], Vec::new());
    for seed in 0..triangles.len() {
        if is_flipped[seed].is_none() {
            is_flipped[seed] = Some(false);
            let members = flood(seed, &neighbours, &mut is_flipped);
            let area = |&member: &usize| normal(triangles[member], positions).length();
            let signed = |member: &usize| if is_flipped[*member] == Some(true) { area(member) } else { -area(member) };
            let is_most = members.iter().map(signed).sum::<f32>() > 0.0;
            for &member in members.iter().filter(|&&member| is_flipped[member] != Some(is_most)) {
                triangles[member].swap(1, 2);
            }
            shells.push(Shell::of(members, triangles, positions));
        }
    }
    shells
}

/// Twice the area, along the normal.
fn normal(triangle: [u32; 3], positions: &[Vec3]) -> Vec3 {
    let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
    (b - a).cross(c - a)
}

impl Shell {
    fn of(members: Vec<usize>, triangles: &[[u32; 3]], positions: &[Vec3]) -> Self {
        let corners = || members.iter().flat_map(|&member| triangles[member]).map(|corner| positions[corner as usize]);
        let (low, high) = (corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max));
        let cone = |&member: &usize| {
            (positions[triangles[member][0] as usize] - low.midpoint(high)).dot(normal(triangles[member], positions))
        };
        let normals = || members.iter().map(|&member| normal(triangles[member], positions));
        let (area, facing) = (0.5 * normals().map(Vec3::length).sum::<f32>(), 0.5 * normals().sum::<Vec3>());
        Self { volume: members.iter().map(cone).sum(), triangles: members, low, high, area, facing }
    }

    fn openness(&self) -> f32 {
        self.facing.length() / self.area
    }

    fn is_closed(&self) -> bool {
        self.openness() < MOST_OPEN_SOLID
    }

    /// Whether it winds round a few points that are spread over another.
    fn encloses(&self, other: &Self, triangles: &[[u32; 3]], positions: &[Vec3]) -> bool {
        let corners = |&member: &usize| triangles[member].map(|corner| positions[corner as usize]);
        let mut points = other.triangles.iter().step_by(other.triangles.len().div_ceil(6)).map(|it| corners(it)[0]);
        points.all(|point| {
            let angles = self.triangles.iter().map(|member| solid_angle(corners(member).map(|corner| corner - point)));
            angles.sum::<f32>().abs() > TAU
        })
    }
}

/// That of a triangle, from the origin (Van Oosterom and Strackee 1983).
fn solid_angle(corners: [Vec3; 3]) -> f32 {
    let [a, b, c] = corners.map(Vec3::normalize_or_zero);
    2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
}

/// Across each edge of each triangle that just two share: the other, and whether they disagree.
type Neighbours = Vec<[Option<(u32, bool)>; 3]>;

#[derive(Clone, Copy, Default)]
struct Edge {
    ends: [u32; 2],
    triangle: u32,
    side: u8,
}

fn neighbours(triangles: &[[u32; 3]], positions: &[Vec3]) -> Neighbours {
    let edges = (0..).zip(triangles).flat_map(|(triangle, &[a, b, c])| {
        [(0, [a, b]), (1, [b, c]), (2, [c, a])].map(|(side, ends)| Edge { ends, triangle, side })
    });
    let mut neighbours = vec![[None; 3]; triangles.len()];
    let mut loose = join(edges, positions.len(), &mut neighbours);
    // Seams in the UVs and the normals split vertices that lie in one place.
    let mut places = HashMap::new();
    for end in loose.iter_mut().flat_map(|edge| &mut edge.ends) {
        *end = *places.entry((positions[*end as usize] + 0.0).to_array().map(f32::to_bits)).or_insert(*end);
    }
    join(loose.iter().copied(), positions.len(), &mut neighbours);
    neighbours
}

/// Makes neighbours of the triangles whose edges pair up, and gives the edges that are alone.
fn join(edges: impl Iterator<Item = Edge> + Clone, vertices: usize, neighbours: &mut Neighbours) -> Vec<Edge> {
    let (lower, higher) = (|edge: &Edge| edge.ends[0].min(edge.ends[1]), |edge: &Edge| edge.ends[0].max(edge.ends[1]));
    // A counting sort, by the lower end.
    let mut starts = vec![0; vertices + 1];
    edges.clone().for_each(|edge| starts[lower(&edge) as usize] += 1);
    (0..vertices).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
    let (mut sorted, mut loose) = (vec![Edge::default(); starts[vertices]], Vec::new());
    for edge in edges {
        starts[lower(&edge) as usize] -= 1;
        sorted[starts[lower(&edge) as usize]] = edge;
    }
    for fan in sorted.chunk_by_mut(|a, b| lower(a) == lower(b)) {
        fan.sort_unstable_by_key(higher);
        for shared in fan.chunk_by(|a, b| higher(a) == higher(b)) {
            match *shared {
                [edge] => loose.push(edge),
                [a, b] => {
                    neighbours[a.triangle as usize][usize::from(a.side)] = Some((b.triangle, a.ends == b.ends));
                    neighbours[b.triangle as usize][usize::from(b.side)] = Some((a.triangle, a.ends == b.ends));
                }
                _ => {}
            }
        }
    }
    loose
}

/// The triangles that are joined to `seed`, each marked with whether it disagrees with that.
fn flood(seed: usize, neighbours: &Neighbours, is_flipped: &mut [Option<bool>]) -> Vec<usize> {
    let (mut members, mut next) = (vec![seed], 0);
    while let Some(&member) = members.get(next) {
        for (other, disagrees) in neighbours[member].into_iter().flatten() {
            if is_flipped[other as usize].is_none() {
                is_flipped[other as usize] = is_flipped[member].map(|own| own != disagrees);
                members.push(other as usize);
            }
        }
        next += 1;
    }
    members
}
