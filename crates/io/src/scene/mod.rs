//! Scenes from other programs: a hierarchy of nodes with meshes, lines, cameras and animations, in metres with y up.

mod accessor;
mod animation;
mod buffers;
mod fbx;
mod gltf;
mod lines;
mod obj;
mod orientation;
mod polygon;
mod pose;
mod shape;
mod surface;

use std::path::Path;

use glam::{Mat4, Quat, Vec3, Vec4};

use crate::{Error, Mesh, Source, digest};
pub use animation::Animation;
pub use buffers::buffer_files;
use lines::Lines;
pub use lines::Polyline;
pub use shape::Shape;
pub use surface::Surface;

/// The most triangles in all of a scene's objects, with each instance counted.
const MOST_TRIANGLES: usize = 1 << 25;
const LARGEST_FILE: u64 = 2 << 30;

/// All that is read of a scene file.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Each comes after its parent.
    pub nodes: Vec<Node>,
    /// Its meshes.
    pub objects: Vec<Object>,
    /// Its cameras.
    pub cameras: Vec<Camera>,
    /// Tells what was read from anything else.
    pub digest: String,
    animations: Vec<Animation>,
    lines: Vec<Lines>,
    /// Whether parts of one name are one part, whichever objects they are in.
    joins_materials: bool,
}

/// An object, a bone or an empty.
#[derive(Clone, Debug)]
pub struct Node {
    /// It may be empty, or another's too.
    pub name: String,
    parent: Option<usize>,
    rest: Transform,
    /// The same as a matrix, which may shear.
    matrix: Mat4,
    /// How much there is of each of its meshes' morph targets.
    weights: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Transform {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl Transform {
    const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A mesh in the space of its node.
#[derive(Clone, Debug, Default)]
pub struct Object {
    node: usize,
    /// Its vertices and triangles.
    pub mesh: Mesh,
    /// Linear RGBA for each vertex, unless it has none.
    pub colours: Vec<Vec4>,
    /// Where it first has a face with no UVs.
    lacks_uvs: Option<String>,
    skin: Skin,
    /// For each target, the vertices that it moves and how far.
    morphs: Vec<Vec<(u32, Vec3)>>,
}

#[derive(Clone, Debug, Default)]
struct Skin {
    /// Each bone's node, and the matrix from the mesh to that node's space.
    joints: Vec<(usize, Mat4)>,
    /// A vertex, a joint and its weight.
    influences: Vec<(u32, u32, f32)>,
}

/// It looks along its node's −z, with y up.
#[derive(Clone, Debug)]
pub struct Camera {
    /// Its node.
    pub node: usize,
    /// Whether its rays are parallel.
    pub is_orthographic: bool,
    /// Half the picture's height: at a distance of 1, or anywhere if it is orthographic.
    half_height: f32,
    /// How far right and up the picture is moved, in its heights.
    pub shift: [f32; 2],
}

/// How much of a file is wanted. What isn't can't get it refused.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Geometry,
    Everything,
}

/// What a reader is given.
#[derive(Clone, Copy)]
struct File<'a> {
    path: &'a Path,
    /// Where to look for the files that it names, if it is on disk.
    folder: Option<&'a Path>,
    bytes: &'a [u8],
    wanted: Wanted,
}

/// Reads an OBJ, a glTF or an FBX file, by its extension.
pub fn read_scene(source: Source<'_>) -> Result<Scene, Error> {
    let (path, scene) = read(source, Wanted::Everything)?;
    let is_placed = |object: &&Object| object.mesh.vertices.iter().all(|vertex| vertex.position.is_finite());
    let channels = scene.animations.iter().flat_map(|animation| &animation.channels);
    let faulty = (scene.objects.iter().find(|object| !is_placed(object)).map(|object| object.node))
        .or_else(|| scene.nodes.iter().position(|node| !node.matrix.is_finite()))
        .or_else(|| { channels }.find(|channel| !channel.is_finite()).map(|channel| channel.node));
    match faulty {
        Some(node) => Err(Error::damaged(path, format!("`{}` has a number that is not finite", scene.name_of(node)))),
        None => Ok(scene),
    }
}

/// Reads the same as one mesh with UVs, each object where its node rests.
pub fn read_mesh(source: Source<'_>) -> Result<Mesh, Error> {
    let (path, scene) = read(source, Wanted::Geometry)?;
    if let Some(place) = scene.objects.iter().find_map(|object| object.lacks_uvs.as_ref()) {
        let found = format!("has faces with no UVs, in {place}");
        return Err(Error::unsupported(path, found, "a mesh that is unwrapped all over"));
    }
    let mut mesh = scene.flattened();
    if mesh.triangles().next().is_none() {
        return Err(Error::unsupported(path, "has no faces", "a mesh with a surface"));
    }
    if !mesh.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()) {
        return Err(Error::damaged(path, "a position or a UV is not finite"));
    }
    mesh.fill_normals();
    Ok(mesh)
}

fn read(source: Source<'_>, wanted: Wanted) -> Result<(&Path, Scene), Error> {
    let ((path, mut opened), mut bytes) = (source.open()?, Vec::new());
    let read = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => obj::read,
        Some("gltf" | "glb") => gltf::read,
        Some("fbx") => fbx::read,
        Some("abc" | "usd" | "usda" | "usdc" | "usdz") => {
            let instead = "an export as glTF or FBX or, if its points move freely, as a numbered sequence of OBJ files";
            return Err(Error::unsupported(path, "is Alembic or USD, which isn't read", instead));
        }
        _ => return Err(Error::unsupported(path, "is not named as a mesh", "a .obj, .gltf, .glb or .fbx file")),
    };
    let is_on_disk = matches!(source, Source::File(_));
    if is_on_disk && path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
        return Err(Error::unsupported(path, "is over the limit of 2 GiB", "a lighter mesh"));
    }
    opened.read_to_end(&mut bytes).map_err(|cause| Error::read(path, cause))?;
    let unmarked = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let mut scene = read(File { path, folder: path.parent().filter(|_| is_on_disk), bytes: unmarked, wanted })?;
    scene.digest += &digest(&bytes).to_hex();
    Ok((path, scene))
}

/// Counts the triangles of objects before they are made, since a small file may have any number of instances.
fn count_triangles(total: &mut usize, more: usize, path: &Path) -> Result<(), Error> {
    *total = total.saturating_add(more);
    let found = || format!("has over {MOST_TRIANGLES} triangles");
    if *total > MOST_TRIANGLES { Err(Error::unsupported(path, found(), "a lighter scene")) } else { Ok(()) }
}

/// OBJ and FBX keep vertex colours as they are shown.
fn from_srgb(colour: Vec4) -> Vec4 {
    colour.truncate().map(crate::from_srgb).extend(colour.w)
}

impl Scene {
    /// The first node of this name. A letter's case counts only if it has to.
    pub fn node(&self, name: &str) -> Option<usize> {
        let exact = self.nodes.iter().position(|node| node.name == name);
        exact.or_else(|| self.nodes.iter().position(|node| node.name.to_lowercase() == name.to_lowercase()))
    }

    /// A node, and then those that it hangs from.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The objects at or under a node of this name, or on bones that all are, by their indices.
    pub fn objects_under(&self, name: &str) -> Vec<usize> {
        let Some(name) = self.node(name).map(|node| &self.nodes[node].name) else { return Vec::new() };
        let mut is_under = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            is_under.push(node.name == *name || node.parent.is_some_and(|parent| is_under[parent]));
        }
        let is_chosen = |Object { node, skin: Skin { joints, .. }, .. }: &Object| {
            is_under[*node] || !joints.is_empty() && joints.iter().all(|(joint, _)| is_under[*joint])
        };
        (0..self.objects.len()).filter(|&object| is_chosen(&self.objects[object])).collect()
    }

    /// A node's name or, if it has none, that of the nearest that it hangs from.
    pub fn name_of(&self, node: usize) -> &str {
        self.ancestry(node).map(|node| self.nodes[node].name.as_str()).find(|name| !name.is_empty()).unwrap_or_default()
    }

    /// The name of each object.
    pub fn object_names(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().map(|object| self.name_of(object.node))
    }

    fn add_node(&mut self, name: &str, parent: Option<usize>, rest: Transform) -> usize {
        self.nodes.push(Node { name: name.into(), parent, rest, matrix: rest.matrix(), weights: Vec::new() });
        self.nodes.len() - 1
    }
}
