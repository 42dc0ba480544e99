//! Meshes, as the rows that a plan reads.

use eddyline_compile::MeshHeader;
use eddyline_graph::Asset;
use eddyline_io::{Digest, Mesh, digest};

use super::cache::Cache;
use super::{changed, source};

const ROWS_PER_VERTEX: usize = 4;
/// Rows and triangles are numbered in f32, which holds each whole number up to this, and each fourth up to four times it.
const EXACT: usize = 1 << f32::MANTISSA_DIGITS;

pub(crate) fn mesh(asset: &Asset) -> Result<Mesh, String> {
    let mut mesh = eddyline_io::read_mesh(source(asset)?).map_err(|error| error.to_string())?;
    if header_of(&mesh).rows > EXACT {
        mesh.drop_unused_vertices();
    }
    Ok(mesh)
}

pub(crate) fn mesh_header(asset: &Asset) -> Result<MeshHeader, String> {
    static HEADERS: Cache<MeshHeader> = Cache::new();
    let header @ MeshHeader { triangles, rows, .. } =
        HEADERS.get(asset, || mesh(asset).map(|mesh| header_of(&mesh)))?;
    if triangles >= EXACT || rows > ROWS_PER_VERTEX * EXACT {
        return Err(format!("{asset} has {triangles} triangles, over the limit of 5 million"));
    }
    Ok(header)
}

/// Tells one geometry from another, whichever files it is spread over.
pub(crate) fn mesh_digest(asset: &Asset) -> Result<Digest, String> {
    Ok(digest(bytemuck::cast_slice(&rows_of(&mesh(asset)?))))
}

fn header_of(mesh: &Mesh) -> MeshHeader {
    let (triangles, vertices) = (mesh.triangles().count(), mesh.vertices.len());
    let bounds = mesh.bounds().map(|corner| corner.to_array().map(f64::from));
    MeshHeader { triangles, rows: first_row(triangles, vertices) + ROWS_PER_VERTEX * vertices, bounds }
}

/// Where the vertices start. In a large mesh, each must start at a multiple of four.
fn first_row(triangles: usize, vertices: usize) -> usize {
    let is_large = triangles + ROWS_PER_VERTEX * vertices > EXACT;
    if is_large { triangles.next_multiple_of(ROWS_PER_VERTEX) } else { triangles }
}

pub(super) fn rows(asset: &Asset, planned: &MeshHeader) -> Result<Vec<[f32; 4]>, String> {
    let mesh = mesh(asset)?;
    if header_of(&mesh) == *planned { Ok(rows_of(&mesh)) } else { Err(changed(asset)) }
}

/// Laid out as [`eddyline_compile::Contents::Mesh`] says.
fn rows_of(mesh: &Mesh) -> Vec<[f32; 4]> {
    let first = first_row(mesh.triangles().count(), mesh.vertices.len());
    let row = |vertex: u32| (first + ROWS_PER_VERTEX * vertex as usize) as f32;
    let mut rows: Vec<_> = mesh.triangles().map(|[a, b, c]| [row(a), row(b), row(c), 0.0]).collect();
    rows.resize(first, [0.0; 4]);
    let vertices = mesh.vertices.iter().zip(mesh.uv_gradients()).flat_map(|(vertex, [u_gradient, v_gradient])| {
        [
            vertex.position.extend(vertex.uv.x),
            vertex.normal.extend(vertex.uv.y),
            u_gradient.extend(0.0),
            v_gradient.extend(0.0),
        ]
    });
    rows.extend(vertices.map(<[f32; 4]>::from));
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vertex_of_five_million_separate_triangles_has_an_exact_row() {
        for triangles in [1, 1_290_555, 1_290_557, 2_000_001, 5_000_003] {
            let first = first_row(triangles, 3 * triangles);
            let last = first + ROWS_PER_VERTEX * (3 * triangles - 1);
            assert!(first >= triangles && last < ROWS_PER_VERTEX * EXACT);
            assert!([last - ROWS_PER_VERTEX, last].iter().all(|&row| row as f32 as usize == row), "{triangles}");
        }
    }
}
