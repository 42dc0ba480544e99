//! Triangle meshes with UVs, and how they are written as glTF.

mod relief;
mod write_gltf;

use std::collections::HashMap;

use glam::{Vec2, Vec3};

pub(crate) use write_gltf::write_surface;
pub use write_gltf::{Baked, write_gltf};

/// Y is up, v runs up the texture, and front faces wind anticlockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// A corner that has two UVs or two normals is two vertices.
    pub vertices: Vec<Vertex>,
    /// Its triangles, grouped as they were in the file.
    pub parts: Vec<Part>,
}

/// One vertex of a [`Mesh`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Which way the surface faces there.
    pub normal: Vec3,
    /// Its place on the texture.
    pub uv: Vec2,
}

/// The triangles of a [`Mesh`] that an engine gives one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// The name of its material or its object.
    pub name: String,
    /// Indices into the mesh's vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The triangles of all its parts.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.parts.iter().flat_map(|part| part.triangles.iter().copied())
    }

    /// The low and the high corner of its box.
    pub fn bounds(&self) -> [Vec3; 2] {
        let positions = || self.vertices.iter().map(|vertex| vertex.position);
        [positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max)]
    }

    /// For each vertex, the gradients of u and of v along the surface, averaged by area.
    ///
    /// Their dot products with a velocity are its flow in UV. Unlike tangents they need no inverting,
    /// so the flow stays bounded where a coarse mesh folds sharply.
    pub fn uv_gradients(&self) -> Vec<[Vec3; 2]> {
        let mut sums = vec![([Vec3::ZERO; 2], 0.0); self.vertices.len()];
        for triangle in self.triangles() {
            let [a, b, c] = self.corners(triangle);
            let (to_b, to_c) = (b.position - a.position, c.position - a.position);
            let (normal, area) = to_b.cross(to_c).normalize_and_length();
            let by_area =
                |axis: usize| (b.uv - a.uv)[axis] * to_c.cross(normal) + (c.uv - a.uv)[axis] * normal.cross(to_b);
            for index in triangle.into_iter().filter(|_| area > 0.0) {
                let ([u, v], total) = sums[index as usize];
                sums[index as usize] = ([u + by_area(0), v + by_area(1)], total + area);
            }
        }
        sums.into_iter().map(|(sums, area)| sums.map(|sum| sum / area.max(f32::MIN_POSITIVE))).collect()
    }

    /// Gives each vertex that has no normal a smooth one, which is the same on both sides of a UV seam.
    pub fn fill_normals(&mut self) {
        let lacks_any = self.vertices.iter().any(|vertex| vertex.normal.try_normalize().is_none());
        let place = |vertex: &Vertex| (vertex.position + 0.0).to_array().map(f32::to_bits);
        let mut sums: HashMap<_, Vec3> = HashMap::new();
        for corners @ [a, b, c] in self.triangles().take_while(|_| lacks_any).map(|triangle| self.corners(triangle)) {
            let area = (b.position - a.position).cross(c.position - a.position);
            corners.iter().for_each(|corner| *sums.entry(place(corner)).or_default() += area);
        }
        for vertex in &mut self.vertices {
            let smooth = || sums.get(&place(vertex))?.try_normalize();
            vertex.normal = vertex.normal.try_normalize().or_else(smooth).unwrap_or(Vec3::Y);
        }
    }

    /// Leaves at most three vertices for each triangle. The parts of a glTF file may each bring all of one shared list.
    pub fn drop_unused_vertices(&mut self) {
        let (all, mut kept) = (std::mem::take(&mut self.vertices), Vec::new());
        let mut indices = vec![None; all.len()];
        for index in self.parts.iter_mut().flat_map(|part| part.triangles.as_flattened_mut()) {
            *index = *indices[*index as usize].get_or_insert_with(|| {
                kept.push(all[*index as usize]);
                kept.len() as u32 - 1
            });
        }
        self.vertices = kept;
    }

    fn corners(&self, triangle: [u32; 3]) -> [Vertex; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }
}
