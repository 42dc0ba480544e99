//! Marching cubes (Lorensen and Cline 1987), with each cube's case worked out from its faces and not looked up.
//!
//! Two cubes see the same lines on the face between them, so there are no holes, and every edge has two triangles.
//! The nodes are the voxels' centres, and at each side of the box two layers that repeat the voxels next to it. One lies
//! on the side and one just within, so that the normals turn sharply at a rim though its vertices are shared.

use std::array;
use std::collections::HashMap;

use glam::Vec3;

use super::Surface;
use crate::Volume;

/// The share of an edge that a vertex keeps from either end, so that every triangle has some area.
const CLEARANCE: f32 = 0.002;
/// A slope is a vertex's normal only if it is within 60° of its triangles'. Across a thin sheet it cancels out.
const AGREEMENT: f32 = 0.5;
/// How far the inner of those layers is from the side, in voxels.
const RIM: f64 = 0.03;

type Node = [usize; 3];

/// Where a vertex lies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Site {
    Node(Node),
    Crossing { inside: Node, outside: Node },
}

pub(super) fn contour(field: &Volume) -> Surface {
    let mut marcher = Marcher { field, vertices: HashMap::new(), surface: Surface::default() };
    let [nx, ny, nz] = marcher.last_cube();
    for (y, z) in (0..=nz).flat_map(|z| (0..=ny).map(move |y| (y, z))) {
        let mut behind = marcher.count_inside([0, y, z]);
        for x in 0..=nx {
            let ahead = marcher.count_inside([x + 1, y, z]);
            if (1..8).contains(&(behind + ahead)) {
                marcher.cube([x, y, z]);
            }
            behind = ahead;
        }
    }
    marcher.find_normals();
    (0..3).for_each(|axis| marcher.close_sides(axis));
    marcher.surface
}

struct Marcher<'a> {
    field: &'a Volume,
    vertices: HashMap<Site, u32>,
    surface: Surface,
}

impl Marcher<'_> {
    fn last_cube(&self) -> Node {
        self.field.lattice.size.map(|voxels| voxels + 2)
    }

    /// What isn't a number is outside.
    fn value(&self, node: Node) -> f32 {
        let size = self.field.lattice.size;
        let [x, y, z] = array::from_fn(|axis| node[axis].clamp(2, size[axis] + 1) - 2);
        let value = self.field.values[(z * size[1] + y) * size[0] + x];
        if value.is_nan() { 1e18 } else { value.clamp(-1e18, 1e18) }
    }

    /// Among the corners of a cube's low face across x.
    fn count_inside(&self, [x, y, z]: Node) -> usize {
        let corners = [[x, y, z], [x, y + 1, z], [x, y, z + 1], [x, y + 1, z + 1]];
        corners.into_iter().filter(|&node| self.value(node) < 0.0).count()
    }

    fn place(&self, node: Node) -> Vec3 {
        let lattice = self.field.lattice;
        let voxels = |axis: usize| match (node[axis], lattice.size[axis]) {
            (0, _) => 0.0,
            (at, size) if at == size + 3 => size as f64,
            (at, size) => (at as f64 - 1.5).clamp(RIM, size as f64 - RIM),
        };
        array::from_fn(|axis| (lattice.corner[axis] + voxels(axis) * lattice.voxel_size) as f32).into()
    }

    fn vertex(&mut self, site: Site) -> u32 {
        if let Some(&index) = self.vertices.get(&site) {
            return index;
        }
        let position = match site {
            Site::Node(node) => self.place(node),
            Site::Crossing { inside, outside } => {
                let share = self.value(inside) / (self.value(inside) - self.value(outside));
                let (from, to) = (self.place(inside), self.place(outside));
                from + (to - from) * share.clamp(CLEARANCE, 1.0 - CLEARANCE)
            }
        };
        let index = self.add(position);
        self.vertices.insert(site, index);
        index
    }

    fn add(&mut self, position: Vec3) -> u32 {
        self.surface.positions.push(position);
        self.surface.normals.push(Vec3::ZERO);
        self.surface.positions.len() as u32 - 1
    }

    /// The parts of a cube's face that are inside, as convex polygons that run anticlockwise when seen from without.
    fn covered(&self, cube: Node, axis: usize, side: usize) -> Vec<Vec<Site>> {
        let turn = if side == 1 { [[0, 0], [1, 0], [1, 1], [0, 1]] } else { [[0, 0], [0, 1], [1, 1], [1, 0]] };
        let corners: [Node; 4] = turn.map(|[u, v]| array::from_fn(|at| cube[at] + [side, u, v][(at + 3 - axis) % 3]));
        let values = corners.map(|node| self.value(node));
        let is_inside = values.map(|value| value < 0.0);
        let run = |at: usize| {
            let crossing = |to: usize| Site::Crossing { inside: corners[at], outside: corners[to] };
            let [before, after] = [(at + 3) % 4, (at + 1) % 4].map(|to| (!is_inside[to]).then(|| crossing(to)));
            [before, Some(Site::Node(corners[at])), after].into_iter().flatten()
        };
        let runs = (0..4).filter(|&at| is_inside[at]).map(run);
        // Opposite corners are joined if the saddle between them is inside (Nielson and Hamann 1991).
        let are_apart = match is_inside {
            [true, false, true, false] => values[0] * values[2] <= values[1] * values[3],
            [false, true, false, true] => values[1] * values[3] <= values[0] * values[2],
            _ => !is_inside.contains(&true),
        };
        if are_apart { runs.map(Vec::from_iter).collect() } else { vec![runs.flatten().collect()] }
    }

    /// Joins the lines on a cube's faces into rings, and spans each.
    fn cube(&mut self, cube: Node) {
        let mut lines = Vec::new();
        for face in 0..6 {
            for polygon in self.covered(cube, face / 2, face % 2) {
                let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
                let across = sides.filter(|side| matches!(side, (Site::Crossing { .. }, Site::Crossing { .. })));
                lines.extend(across.map(|(&to, &from)| (from, to, face)));
            }
        }
        while let Some(&(mut site, ..)) = lines.first() {
            let (mut ring, mut visits) = (Vec::new(), [0; 6]);
            while let Some(line) = lines.iter().position(|&(from, ..)| from == site) {
                let (from, to, face) = lines.swap_remove(line);
                ring.push(self.vertex(from));
                visits[face] += 1;
                site = to;
            }
            // A fan from the rim might have an edge in that face, where the next cube's might too.
            if visits.contains(&2) {
                let sum: Vec3 = ring.iter().map(|&index| self.surface.positions[index as usize]).sum();
                ring = [&[self.add(sum / ring.len() as f32)], &ring[..], &ring[..1]].concat();
            }
            self.fan(&ring);
        }
    }

    fn fan(&mut self, polygon: &[u32]) {
        self.surface.triangles.extend(polygon[1..].windows(2).map(|side| [polygon[0], side[0], side[1]]));
    }

    fn find_normals(&mut self) {
        let Surface { positions, normals, triangles, .. } = &mut self.surface;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            triangle.iter().for_each(|&index| normals[index as usize] += (b - a).cross(c - a));
        }
        let (field, step) = (self.field, self.field.lattice.voxel_size as f32);
        for (&position, normal) in positions.iter().zip(normals) {
            let rise = |axis: Vec3| field.sample(position + step * axis, 0) - field.sample(position - step * axis, 0);
            let facing = normal.normalize_or(Vec3::Y);
            let slope = Vec3::from(Vec3::AXES.map(rise)).try_normalize();
            *normal = slope.filter(|slope| slope.dot(facing) > AGREEMENT).unwrap_or(facing);
        }
    }

    /// Covers what is inside on two sides of the box.
    fn close_sides(&mut self, axis: usize) {
        let last = self.last_cube();
        let squares = (0..=last[(axis + 1) % 3]).flat_map(|u| (0..=last[(axis + 2) % 3]).map(move |v| (u, v)));
        let outwards = |node: Node, at: usize| f32::from(node[at] > last[at]) - f32::from(node[at] == 0);
        for (side, (u, v)) in squares.flat_map(|square| [(0, square), (1, square)]) {
            let cube = array::from_fn(|at| [side * last[axis], u, v][(at + 3 - axis) % 3]);
            for sites in self.covered(cube, axis, side) {
                let polygon: Vec<_> = sites.iter().map(|&site| self.vertex(site)).collect();
                for (Site::Node(node) | Site::Crossing { inside: node, .. }, &index) in sites.into_iter().zip(&polygon)
                {
                    self.surface.normals[index as usize] =
                        Vec3::from([0, 1, 2].map(|at| outwards(node, at))).normalize();
                }
                self.fan(&polygon);
            }
        }
    }
}
