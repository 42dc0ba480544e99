//! Makes a mesh of a height map.

use glam::{Vec2, Vec3};

use super::{Mesh, Vertex};
use crate::Raster;

impl Mesh {
    /// A vertex over the middle of each pixel, at the height in its first channel. If there is a second
    /// channel, only the pixels in which that is above zero are kept.
    ///
    /// The map covers `extent` from `origin` and lies flat, with its y running along −z.
    pub fn of_heights(name: &str, map: &Raster, origin: Vec2, extent: Vec2) -> Self {
        let pixel = |index: u32| &map.values[index as usize * map.channels..][..map.channels];
        let corners = (1..map.height).flat_map(|y| (1..map.width).map(move |x| y * map.width + x));
        let triangles = corners.flat_map(|top| {
            let bottom = top - map.width;
            [[bottom - 1, bottom, top], [bottom - 1, top, top - 1]]
        });
        let is_kept = |&index: &u32| pixel(index).get(1).is_none_or(|&mask| mask > 0.0);

        let mut vertices = Vec::new();
        let mut numbers = vec![None; map.values.len() / map.channels];
        let mut number = |index: u32| {
            *numbers[index as usize].get_or_insert_with(|| {
                let cell = Vec2::new((index % map.width) as f32, (index / map.width) as f32);
                let uv = (cell + 0.5) / Vec2::new(map.width as f32, map.height as f32);
                let place = origin + uv * extent;
                vertices.push(Vertex {
                    position: Vec3::new(place.x, pixel(index)[0], -place.y),
                    normal: Vec3::ZERO,
                    uv,
                });
                vertices.len() as u32 - 1
            })
        };
        let kept = triangles.filter(|corners| corners.iter().all(is_kept));
        let triangles: Vec<_> = kept.map(|corners| corners.map(&mut number)).collect();

        let mut mesh = Self { vertices, parts: Vec::new() };
        mesh.parts.extend((!triangles.is_empty()).then(|| super::Part { name: name.into(), triangles }));
        mesh.fill_normals();
        mesh
    }

    /// A map's channels at each vertex, filtered linearly. Past 0 and 1 the map repeats.
    pub fn sample(&self, map: &Raster) -> Raster {
        let size = Vec2::new(map.width as f32, map.height as f32);
        let values = self.uvs_in_tile().into_iter().flat_map(|uv| {
            let at = (uv * size - 0.5).clamp(Vec2::ZERO, size - 1.0);
            let (low, high, share) = (at.floor(), at.ceil(), at.fract());
            (0..map.channels).map(move |channel| {
                let texel = |x: f32, y: f32| {
                    map.values[(y as usize * map.width as usize + x as usize) * map.channels + channel]
                };
                let row = |y| texel(low.x, y) + share.x * (texel(high.x, y) - texel(low.x, y));
                row(low.y) + share.y * (row(high.y) - row(low.y))
            })
        });
        Raster { width: self.vertices.len() as u32, height: 1, channels: map.channels, values: values.collect() }
    }

    /// Each vertex's place within a tile of the texture. One on the edge of a tile belongs with its triangles, as does
    /// one that an exporter has left a hair outside.
    fn uvs_in_tile(&self) -> Vec<Vec2> {
        const HAIR: f32 = 1e-3;
        let mut uvs: Vec<_> = self.vertices.iter().map(|vertex| vertex.uv - vertex.uv.floor()).collect();
        for triangle in self.triangles() {
            let corners = self.corners(triangle).map(|corner| corner.uv);
            let middle = corners.iter().sum::<Vec2>() / 3.0;
            // A triangle that lies along the edge of a tile counts as in the one nearer to the first.
            let tile = Vec2::select(middle.cmpgt(Vec2::ZERO), middle.ceil() - 1.0, middle.floor());
            for (index, uv) in triangle.into_iter().zip(corners) {
                uvs[index as usize] = uv - tile.clamp((uv - HAIR).floor(), (uv + HAIR).floor());
            }
        }
        uvs
    }
}
