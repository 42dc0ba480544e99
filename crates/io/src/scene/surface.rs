//! Some of a scene's objects as rows for a shader to search: a hierarchy of boxes over their triangles.
//!
//! The hierarchy is built once, and refitted to each pose. `shaders/lib/surface.wgsl` reads the rows:
//!
//! | Rows | Hold |
//! | --- | --- |
//! | one | the number of nodes, the first row of the triangles, that of the vertices over 4, and the number of triangles |
//! | four for each node, depth first | its low corner and `skip`; its high corner and `leaf`; the middle of its area and its radius; its normals by area and `skip` |
//! | three for each triangle | each corner's position and vertex |
//! | three for each vertex | its velocity and u; its normal and v; its colour |
//!
//! `skip` is the node after all that are under this one. `leaf` is 0, or 8 times its first triangle plus their count.
//! Sheets have a branch of their own, with no area, normals or radius, so that the winding number passes over them.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use super::{Scene, Shape, orientation};

const LEAF: usize = 4;

/// The triangles of some objects, in the order of their hierarchy.
pub struct Surface {
    triangles: Vec<[u32; 3]>,
    nodes: Vec<Branch>,
    /// The triangles from here on are in sheets.
    first_in_sheet: usize,
    /// Each vertex's UV and colour.
    paint: Vec<(Vec2, Vec4)>,
}

struct Branch {
    skip: usize,
    /// Those of a leaf. Any other has the next node as a child, and the one that that skips to.
    triangles: Option<Range<usize>>,
}

/// What a node sums up of the triangles under it.
#[derive(Clone, Copy)]
struct Cluster {
    low: Vec3,
    high: Vec3,
    area: f32,
    /// Their middles, times their areas.
    moment: Vec3,
    normal: Vec3,
}

impl Cluster {
    fn of([a, b, c]: [Vec3; 3], is_in_sheet: bool) -> Self {
        let normal = if is_in_sheet { Vec3::ZERO } else { 0.5 * (b - a).cross(c - a) };
        let area = normal.length();
        Self { low: a.min(b).min(c), high: a.max(b).max(c), area, moment: area * (a + b + c) / 3.0, normal }
    }

    fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            area: self.area + other.area,
            moment: self.moment + other.moment,
            normal: self.normal + other.normal,
        }
    }

    fn rows(self, branch: &Branch) -> [Vec4; 4] {
        let middle = if self.area > 0.0 { self.moment / self.area } else { self.low };
        let radius = if self.area > 0.0 { (middle - self.low).max(self.high - middle).length() } else { 0.0 };
        let (skip, leaf) = (branch.skip as f32, branch.triangles.as_ref().map_or(0, |own| 8 * own.start + own.len()));
        [self.low.extend(skip), self.high.extend(leaf as f32), middle.extend(radius), self.normal.extend(skip)]
    }
}

impl Surface {
    /// The most triangles whose numbers the rows hold exactly.
    pub const MOST_TRIANGLES: usize = 2_000_000;

    /// No fewer rows than a surface of this many triangles and vertices has.
    pub fn most_rows(triangles: usize, vertices: usize) -> usize {
        // Only the last leaf of the solids, and that of the sheets, may not be full.
        let nodes = 2 * (triangles / LEAF + 2);
        (1 + 4 * nodes + 3 * triangles).next_multiple_of(4) + 3 * vertices
    }

    /// The shape is that of those objects in a typical pose.
    pub fn new(scene: &Scene, objects: &[usize], Shape { positions, .. }: &Shape) -> Self {
        let (mut triangles, mut paint) = (Vec::new(), Vec::new());
        for object in objects.iter().map(|&object| &scene.objects[object]) {
            triangles.extend(object.mesh.triangles().map(|corners| corners.map(|corner| corner + paint.len() as u32)));
            let colours = object.colours.iter().copied().chain(std::iter::repeat(Vec4::ONE));
            paint.extend(object.mesh.vertices.iter().map(|vertex| vertex.uv).zip(colours));
        }
        let is_in_sheet = orientation::orient(&mut triangles, positions);
        let middle = |triangle: [u32; 3]| triangle.iter().map(|&corner| positions[corner as usize]).sum();
        let [mut solids, mut sheets] = [false, true].map(|wanted| {
            let own = triangles.iter().zip(&is_in_sheet).filter(|(_, is_in_sheet)| **is_in_sheet == wanted);
            Vec::from_iter(own.map(|(&triangle, _)| (middle(triangle), triangle)))
        });
        let (first_in_sheet, has_both) = (solids.len(), !solids.is_empty() && !sheets.is_empty());
        let mut nodes = Vec::from_iter(has_both.then_some(Branch { skip: 0, triangles: None }));
        for (own, first) in
            [(&mut solids, 0), (&mut sheets, first_in_sheet)].into_iter().filter(|(own, _)| !own.is_empty())
        {
            split(own, first, &mut nodes);
        }
        if has_both {
            nodes[0].skip = nodes.len();
        }
        let triangles = solids.into_iter().chain(sheets).map(|(_, triangle)| triangle).collect();
        Self { triangles, nodes, first_in_sheet, paint }
    }

    /// Its rows in one pose.
    pub fn rows(&self, Shape { positions, normals, velocities }: &Shape) -> Vec<[f32; 4]> {
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| positions[corner as usize]);
        let mut clusters = vec![Cluster::of([Vec3::ZERO; 3], false); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            clusters[index] = match &node.triangles {
                Some(own) => self.triangles[own.clone()]
                    .iter()
                    .map(|it| Cluster::of(corners(it), own.start >= self.first_in_sheet))
                    .reduce(Cluster::join)
                    .expect("a leaf has one"),
                None => clusters[index + 1].join(clusters[self.nodes[index + 1].skip]),
            };
        }
        let first_triangle = 1 + 4 * self.nodes.len();
        let first_vertex = (first_triangle + 3 * self.triangles.len()).next_multiple_of(4);
        let mut rows = Vec::with_capacity(first_vertex + 3 * positions.len());
        rows.push(Vec4::from(
            [self.nodes.len(), first_triangle, first_vertex / 4, self.triangles.len()].map(|n| n as f32),
        ));
        rows.extend(clusters.iter().zip(&self.nodes).flat_map(|(cluster, node)| cluster.rows(node)));
        rows.extend(
            self.triangles.as_flattened().iter().map(|&corner| positions[corner as usize].extend(corner as f32)),
        );
        rows.resize(first_vertex, Vec4::ZERO);
        for ((normal, velocity), (uv, colour)) in normals.iter().zip(velocities).zip(&self.paint) {
            rows.extend([velocity.extend(uv.x), normal.extend(uv.y), *colour]);
        }
        rows.into_iter().map(Vec4::into).collect()
    }
}

/// Halves some triangles across the longest side of their middles' box, until few are left in each part.
fn split(triangles: &mut [(Vec3, [u32; 3])], first: usize, nodes: &mut Vec<Branch>) {
    let (index, count) = (nodes.len(), triangles.len());
    nodes.push(Branch { skip: index + 1, triangles: (count <= LEAF).then_some(first..first + count) });
    if count > LEAF {
        let bound = |(low, high): (Vec3, Vec3), (middle, _): &(Vec3, _)| (low.min(*middle), high.max(*middle));
        let (low, high) = triangles.iter().fold((Vec3::MAX, Vec3::MIN), bound);
        let (axis, half) = ((high - low).max_position(), (count / 2).next_multiple_of(LEAF));
        triangles.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (lower, upper) = triangles.split_at_mut(half);
        split(lower, first, nodes);
        split(upper, first + half, nodes);
        nodes[index].skip = nodes.len();
    }
}
