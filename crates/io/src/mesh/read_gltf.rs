//! Reads the meshes of a glTF scene, each where its nodes put it.

use std::borrow::Cow;
use std::path::Path;

use glam::{Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Data;
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Glb, Primitive, Semantic};
use serde_json::{Map, Value};

use super::{Mesh, Vertex, no_uvs};
use crate::Error;

/// An extension is named `VENDOR_scope_feature`. Those of these scopes leave the triangles as they are.
const HARMLESS_SCOPES: [&str; 7] = ["animation", "audio", "lights", "materials", "techniques", "texture", "xmp"];

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Mesh, Error> {
    let glb = bytes.starts_with(b"glTF").then(|| Glb::from_slice(bytes)).transpose();
    let (json, blob) = match glb.map_err(|error| Error::damaged(path, error))? {
        Some(Glb { json, bin, .. }) => (json, bin.map(Cow::into_owned)),
        None => (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).into(), None),
    };
    let document = geometry(path, &json)?;
    let buffers = gltf::import_buffers(&document, path.parent(), blob)
        .map_err(|error| Error::damaged(path, format!("its buffers can't be read: {error}")))?;

    let scene = document.default_scene().or_else(|| document.scenes().next());
    let mut pending: Vec<_> = scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut mesh, mut next) = (Mesh::default(), 0);
    while let Some((node, outer)) = pending.get(next).cloned() {
        next += 1;
        if next > document.nodes().len() {
            return Err(Error::damaged(path, "its nodes are not a tree"));
        }
        let transform = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, transform)));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let name = primitive.material().name().or(node.name()).unwrap_or("mesh");
            add(&mut mesh, name, &primitive, transform, &buffers, path)?;
        }
    }
    Ok(mesh)
}

/// The document without what only dresses or moves its meshes, which may need extensions that are unknown here.
fn geometry(path: &Path, json: &[u8]) -> Result<Document, Error> {
    let damaged = |error: serde_json::Error| Error::damaged(path, error);
    let mut root: Map<String, Value> = serde_json::from_slice(json).map_err(damaged)?;
    let required = root.remove("extensionsRequired").unwrap_or_default();
    let mut required = required.as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(name) = required.find(|name| !HARMLESS_SCOPES.contains(&name.split('_').nth(1).unwrap_or_default())) {
        let found = format!("requires the extension {name}, which may change its geometry");
        return Err(Error::unsupported(path, found, "an export with no compression, quantisation or instancing"));
    }
    root.retain(|key, _| !["animations", "cameras", "images", "samplers", "textures"].contains(&key.as_str()));
    objects(&mut root, "materials").for_each(|material| material.retain(|key, _| key == "name"));
    objects(&mut root, "nodes").for_each(|node| drop(node.remove("camera")));

    let root: gltf::json::Root = serde_json::from_value(root.into()).map_err(damaged)?;
    // The validator trusts these, and panics if they are wrong.
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if let Some(index) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(Error::damaged(path, format!("there is no accessor {index}")));
    }
    Document::from_json(root).map_err(|error| Error::damaged(path, error))
}

fn objects<'a>(root: &'a mut Map<String, Value>, list: &str) -> impl Iterator<Item = &'a mut Map<String, Value>> {
    root.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

fn add(
    mesh: &mut Mesh,
    name: &str,
    primitive: &Primitive<'_>,
    transform: Mat4,
    buffers: &[Data],
    path: &Path,
) -> Result<(), Error> {
    if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(());
    }
    let damaged = || Error::damaged(path, format!("the vertices of `{name}` don't fit together"));
    if !has_standard_types(primitive) {
        return Err(damaged());
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let positions: Vec<_> = reader.read_positions().ok_or_else(damaged)?.collect();
    let uvs: Vec<_> =
        reader.read_tex_coords(0).ok_or_else(|| no_uvs(path, format_args!("`{name}`")))?.into_f32().collect();
    let normals: Vec<_> = reader.read_normals().into_iter().flatten().collect();
    let indices: Vec<_> = match primitive.indices() {
        Some(_) => reader.read_indices().ok_or_else(damaged)?.into_u32().collect(),
        None => (0..positions.len() as u32).collect(),
    };
    if uvs.len() != positions.len() || indices.iter().any(|&index| index as usize >= positions.len()) {
        return Err(damaged());
    }

    let for_normals = transform.inverse().transpose();
    let vertex = |index: usize| Vertex {
        position: transform.transform_point3(positions[index].into()),
        normal: normals.get(index).map_or(Vec3::ZERO, |&normal| for_normals.transform_vector3(normal.into())),
        uv: Vec2::new(uvs[index][0], 1.0 - uvs[index][1]),
    };
    let is_mirrored = transform.determinant() < 0.0;
    let triangles = triangles(primitive.mode(), indices.len()).map(|corners| {
        let [a, b, c] = corners.map(|corner| indices[corner]);
        if is_mirrored { [a, c, b] } else { [a, b, c] }
    });
    mesh.add(name.into(), (0..positions.len()).map(vertex).collect(), triangles);
    Ok(())
}

/// The reader trusts these, and panics if they are wrong.
fn has_standard_types(primitive: &Primitive<'_>) -> bool {
    use DataType::{F32, U8, U16, U32};
    let is = |accessor: Option<Accessor<'_>>, dimensions, types: &[DataType]| {
        accessor.is_none_or(|it| it.count() > 0 && it.dimensions() == dimensions && types.contains(&it.data_type()))
    };
    is(primitive.get(&Semantic::Positions), Dimensions::Vec3, &[F32])
        && is(primitive.get(&Semantic::Normals), Dimensions::Vec3, &[F32])
        && is(primitive.get(&Semantic::TexCoords(0)), Dimensions::Vec2, &[F32, U8, U16])
        && is(primitive.indices(), Dimensions::Scalar, &[U8, U16, U32])
}

/// The corners of each triangle, as places in a list of `count` indices.
fn triangles(mode: Mode, count: usize) -> impl Iterator<Item = [usize; 3]> {
    let firsts = (0..count.saturating_sub(2)).step_by(if mode == Mode::Triangles { 3 } else { 1 });
    firsts.map(move |first| match mode {
        Mode::TriangleFan => [first + 1, first + 2, 0],
        Mode::TriangleStrip if first % 2 == 1 => [first, first + 2, first + 1],
        _ => [first, first + 1, first + 2],
    })
}
