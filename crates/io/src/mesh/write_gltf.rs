//! Writes a mesh as glTF 2.0, in one file: binary for `.glb`, and otherwise JSON with its buffer inside.

use std::path::Path;

use glam::Vec3;
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use super::Mesh;
use crate::draft::Draft;
use crate::{Error, Surface};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// Numbers for each vertex, which are written as they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baked {
    /// `COLOR_0`, unless this is empty.
    pub colours: Vec<[f32; 4]>,
    /// `TEXCOORD_1` and onwards.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// What they mean, which goes in the `extras` of the mesh's node.
    pub legend: Value,
}

/// Writes `mesh`, with an empty material named after each part.
pub fn write_gltf(path: &Path, mesh: &Mesh, baked: &Baked) -> Result<(), Error> {
    let mut buffer = Buffer::default();
    let attributes = attributes(mesh, baked, &mut buffer);
    let primitives = mesh.parts.iter().enumerate().map(|(material, part)| {
        json!({"attributes": attributes, "indices": buffer.indices(&part.triangles), "material": material})
    });
    let primitives = primitives.collect();
    publish(path, primitives, mesh.parts.iter().map(|part| part.name.as_str()), buffer, &baked.legend)
}

/// Writes a surface, with each coat but its colour as an attribute such as `_VELOCITY`.
pub(crate) fn write_surface(path: &Path, surface: &Surface) -> Result<(), Error> {
    let (mut buffer, Surface { positions, normals, triangles, coats }) = (Buffer::default(), surface);
    let primitive = (!triangles.is_empty()).then(|| {
        let mut attributes = json!({
            "POSITION": buffer.positions(positions.iter().copied()),
            "NORMAL": buffer.floats(normals.iter().map(Vec3::to_array)),
        });
        for coat in coats {
            let (name, triples) = (format!("_{}", coat.name.to_uppercase()), coat.values.as_chunks::<3>().0.iter());
            if coat.is_colour() {
                attributes["COLOR_0"] = buffer.floats(triples.map(|light| light.map(|it| it.clamp(0.0, 1.0)))).into();
            } else if coat.voxel.channels() == 3 {
                attributes[name] = buffer.floats(triples.copied()).into();
            } else {
                attributes[name] = buffer.floats(coat.values.iter().map(|&value| [value])).into();
            }
        }
        json!({"attributes": attributes, "indices": buffer.indices(triangles), "material": 0})
    });
    publish(path, Vec::from_iter(primitive), ["surface"].into_iter(), buffer, &json!({}))
}

/// The format allows no empty mesh or buffer, so with no primitives there is only a node.
fn publish<'a>(
    path: &Path,
    primitives: Vec<Value>,
    materials: impl Iterator<Item = &'a str>,
    buffer: Buffer,
    legend: &Value,
) -> Result<(), Error> {
    let (name, has_mesh) = (path.file_stem().unwrap_or_default().to_string_lossy(), !primitives.is_empty());
    let mut document = json!({
        "asset": {"version": "2.0", "generator": "eddyline"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "extras": {"eddyline": legend}}],
    });
    if has_mesh {
        document["nodes"][0]["mesh"] = 0.into();
        document["meshes"] = json!([{"name": name, "primitives": primitives}]);
        document["materials"] =
            materials.map(|name| json!({"name": name, "pbrMetallicRoughness": {"metallicFactor": 0}})).collect();
        document["accessors"] = buffer.accessors.into();
        document["bufferViews"] = buffer.views.into();
        document["buffers"] = json!([{"byteLength": buffer.bytes.len()}]);
    }

    let bytes = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) {
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let glb =
            Glb { header, json: document.to_string().into_bytes().into(), bin: has_mesh.then(|| buffer.bytes.into()) };
        glb.to_vec().map_err(|error| Error::unencodable(path, error))?
    } else {
        if has_mesh {
            let data = base64::encode(&buffer.bytes);
            document["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
        }
        format!("{document:#}\n").into_bytes()
    };
    let mut draft = Draft::create(path)?;
    draft.append(&bytes)?;
    draft.publish()
}

fn attributes(mesh: &Mesh, baked: &Baked, buffer: &mut Buffer) -> Value {
    let vertices = &mesh.vertices;
    let mut attributes = json!({
        "POSITION": buffer.positions(vertices.iter().map(|vertex| vertex.position)),
        "NORMAL": buffer.floats(vertices.iter().map(|vertex| vertex.normal.to_array())),
        "TEXCOORD_0": buffer.floats(vertices.iter().map(|vertex| [vertex.uv.x, 1.0 - vertex.uv.y])),
    });
    for (set, uvs) in (1..).zip(&baked.uv_sets) {
        attributes[format!("TEXCOORD_{set}")] = buffer.floats(uvs.iter().copied()).into();
    }
    if !baked.colours.is_empty() {
        attributes["COLOR_0"] = buffer.floats(baked.colours.iter().copied()).into();
    }
    attributes
}

/// The one buffer, with a view and an accessor for each list in it.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn floats<const N: usize>(&mut self, items: impl Iterator<Item = [f32; N]>) -> usize {
        let items: Vec<_> = items.collect();
        let ty = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        self.add(bytemuck::cast_slice(items.as_flattened()), items.len(), &ty, FLOAT)
    }

    fn positions(&mut self, positions: impl Iterator<Item = Vec3> + Clone) -> usize {
        let index = self.floats(positions.clone().map(<[f32; 3]>::from));
        self.accessors[index]["min"] = json!(positions.clone().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[index]["max"] = json!(positions.fold(Vec3::MIN, Vec3::max).to_array());
        index
    }

    fn indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        self.add(bytemuck::cast_slice(triangles), 3 * triangles.len(), "SCALAR", UNSIGNED_INT)
    }

    /// Gives the index of the new accessor.
    fn add(&mut self, bytes: &[u8], count: usize, ty: &str, component: u32) -> usize {
        let index = self.views.len();
        let target = if component == FLOAT { ARRAY_BUFFER } else { ELEMENT_ARRAY_BUFFER };
        self.views
            .push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len(), "target": target}));
        self.accessors.push(json!({"bufferView": index, "componentType": component, "count": count, "type": ty}));
        self.bytes.extend(bytes);
        index
    }
}
