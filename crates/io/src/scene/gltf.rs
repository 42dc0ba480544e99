//! Reads a glTF file's default scene.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::Path;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::accessor::DataType;
use gltf::animation::{Interpolation as Keyed, Property as Target, Sampler};
use gltf::camera::Projection;
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Glb, Primitive, Semantic};
use serde_json::{Map, Value, json};

use super::animation::{Channel, Interpolation, Property};
use super::{
    Animation, Camera, File, Lines, Object, Scene, Transform, Wanted, accessor, buffers, count_triangles, lines,
};
use crate::{Error, Part, Vertex};

/// An extension is named `VENDOR_scope_feature`. Those of these scopes leave the triangles as they are.
const HARMLESS_SCOPES: [&str; 7] = ["animation", "audio", "lights", "materials", "techniques", "texture", "xmp"];
/// The most that may be unpacked of indices, keys, and vertices' attributes and morphs, with each instance counted.
const MOST_ELEMENTS: usize = 1 << 28;

pub(super) fn read(file @ File { path, bytes, wanted, .. }: File<'_>) -> Result<Scene, Error> {
    // The library takes the header's own length from this.
    if matches!(bytes, [b'g', b'l', b'T', b'F', _, _, _, _, ..12, 0, 0, 0, ..]) {
        return Err(Error::damaged(path, "it is cut short"));
    }
    let glb = bytes.starts_with(b"glTF").then(|| Glb::from_slice(bytes)).transpose();
    let (json, blob) = match glb.map_err(|error| Error::damaged(path, error))? {
        Some(Glb { json, bin, .. }) => (json, bin.map(Cow::into_owned)),
        None => (bytes.into(), None),
    };
    let (document, zooms) = document(path, &json, wanted)?;
    if unpacked_elements(&document, &zooms, wanted) > MOST_ELEMENTS as f64 {
        let found = format!("has over {MOST_ELEMENTS} indices, attributes and keys");
        return Err(Error::unsupported(path, found, "a lighter scene"));
    }
    let buffers = buffers::read(&document, blob, file)?;

    let mut reader = Reader { buffers, path, scene: Scene::default(), indices: vec![None; document.nodes().len()] };
    // They may be in other files.
    reader.scene.digest = reader.buffers.iter().map(|buffer| crate::digest(buffer).to_hex()[..16].to_owned()).collect();
    reader.nodes(&document)?;
    let mut triangles = 0;
    for (index, node) in reader.in_order(&document) {
        let primitives = || node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).filter(has_triangles);
        for primitive in primitives() {
            let corners = primitive.indices().or(primitive.get(&Semantic::Positions)).map_or(0, |list| list.count());
            count_triangles(&mut triangles, corners / 3, path)?;
            let name = primitive.material().name().or(node.name()).unwrap_or("mesh");
            let damaged = || Error::damaged(path, format!("the vertices of `{name}` don't fit together"));
            let mut object = reader.object(index, name, &primitive).ok_or_else(damaged)?;
            if wanted == Wanted::Everything {
                reader.dress(&mut object, &node, &primitive).ok_or_else(damaged)?;
            }
            let weights = &mut reader.scene.nodes[index].weights;
            weights.resize(weights.len().max(object.morphs.len()), 0.0);
            reader.scene.objects.extend(Some(object).filter(|object| !object.mesh.parts[0].triangles.is_empty()));
        }
        let drawn = node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).filter(has_lines);
        for primitive in drawn.filter(|_| wanted == Wanted::Everything) {
            let damaged = || format!("the lines of `{}` don't fit together", reader.scene.name_of(index));
            let edges = reader.edges(&primitive).ok_or_else(damaged);
            reader.scene.lines.push(Lines { node: index, edges });
        }
    }
    for animation in document.animations() {
        let name = animation.name().map_or_else(|| format!("animation {}", animation.index() + 1), Into::into);
        let channels = reader.channels(&animation, &zooms, &document);
        let channels =
            channels.ok_or_else(|| Error::damaged(path, format!("the keys of `{name}` don't fit together")))?;
        reader.scene.animations.push(Animation { name, channels });
    }
    Ok(reader.scene)
}

/// An animation, one of its samplers, and the camera whose lens that keys.
type Zoom = [usize; 3];

/// The document without what only dresses its meshes, which may need extensions that are unknown here.
fn document(path: &Path, json: &[u8], wanted: Wanted) -> Result<(Document, Vec<Zoom>), Error> {
    let damaged = |error: serde_json::Error| Error::damaged(path, error);
    let mut root: Map<String, Value> = serde_json::from_slice(json).map_err(damaged)?;
    let required = root.remove("extensionsRequired").unwrap_or_default();
    let mut required = required.as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(name) = required.find(|name| !HARMLESS_SCOPES.contains(&name.split('_').nth(1).unwrap_or_default())) {
        let found = format!("requires the extension {name}, which may change its geometry");
        return Err(Error::unsupported(path, found, "an export with no compression, quantisation or instancing"));
    }
    root.retain(|key, _| !["images", "samplers", "textures"].contains(&key.as_str()));
    objects(&mut root, "materials").for_each(|material| material.retain(|key, _| key == "name"));
    if wanted == Wanted::Geometry {
        root.retain(|key, _| !["animations", "cameras"].contains(&key.as_str()));
        objects(&mut root, "nodes").for_each(|node| drop(node.remove("camera")));
    }
    let zooms =
        objects(&mut root, "animations").enumerate().flat_map(|(index, it)| follow_pointers(index, it)).collect();

    let root: gltf::json::Root = serde_json::from_value(root.into()).map_err(damaged)?;
    // The validator trusts these, and panics if they are wrong.
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if let Some(index) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(Error::damaged(path, format!("there is no accessor {index}")));
    }
    // It doesn't look at what a channel aims at, or at a camera's lack of a lens.
    let mut aims = root.animations.iter().flat_map(|animation| &animation.channels).map(|channel| &channel.target);
    if aims.any(|target| target.node.value() >= root.nodes.len()) {
        return Err(Error::damaged(path, "an animation moves a node that isn't there"));
    }
    use gltf::json::{camera::Type, validation::Checked::Valid};
    let lacks_lens = |it: &gltf::json::Camera| {
        if it.type_ == Valid(Type::Perspective) { it.perspective.is_none() } else { it.orthographic.is_none() }
    };
    if root.cameras.iter().any(lacks_lens) {
        return Err(Error::damaged(path, "a camera has no lens"));
    }
    Ok((Document::from_json(root).map_err(|error| Error::damaged(path, error))?, zooms))
}

/// A small file may use one long list any number of times, so they are counted before any is unpacked.
fn unpacked_elements(document: &Document, zooms: &[Zoom], wanted: Wanted) -> f64 {
    // Even an empty list costs something.
    let length = |list: Accessor<'_>| list.count() as f64 + 64.0;
    let of_primitive = |primitive: Primitive<'_>| {
        let targets = primitive.morph_targets().filter(|_| wanted == Wanted::Everything);
        let lists = primitive.attributes().map(|(_, list)| list).chain(primitive.indices());
        lists.map(length).chain(targets.map(|target| target.positions().map_or(1.0, length))).sum::<f64>()
    };
    let of_mesh = |mesh: gltf::Mesh<'_>| {
        mesh.primitives().map(of_primitive).sum::<f64>() + mesh.weights().unwrap_or_default().len() as f64
    };
    let meshes: Vec<_> = document.meshes().map(of_mesh).collect();
    let of_skin = |skin: gltf::Skin<'_>| skin.joints().len() as f64 + skin.inverse_bind_matrices().map_or(0.0, length);
    let of_node = |node: gltf::Node<'_>| {
        let skin = node.skin().map_or(0.0, of_skin);
        node.mesh().map_or(0.0, |mesh| meshes[mesh.index()] + mesh.primitives().len() as f64 * skin)
    };
    let of_sampler = |sampler: Sampler<'_>| length(sampler.input()) + length(sampler.output());
    let of_zoom = |&[animation, sampler, _]: &Zoom| {
        let sampler = document.animations().nth(animation).and_then(|it| it.samplers().nth(sampler));
        sampler.map_or(0.0, of_sampler) * document.nodes().len() as f64
    };
    let channels = document.animations().flat_map(|it| it.channels()).map(|channel| of_sampler(channel.sampler()));
    document.nodes().map(of_node).chain(channels).chain(zooms.iter().map(of_zoom)).sum()
}

/// With `KHR_animation_pointer`, a channel names what it keys by a path. Those to nodes become plain channels, those to
/// lenses are handed back, and the rest, such as to materials, are dropped.
fn follow_pointers(index: usize, animation: &mut Map<String, Value>) -> Vec<Zoom> {
    const PROPERTIES: [&str; 4] = ["translation", "rotation", "scale", "weights"];
    let (mut zooms, Some(channels)) = (Vec::new(), animation.get_mut("channels").and_then(Value::as_array_mut)) else {
        return Vec::new();
    };
    channels.retain_mut(|channel| {
        let pointer = channel
            .pointer("/target/extensions/KHR_animation_pointer/pointer")
            .and_then(Value::as_str)
            .unwrap_or_default()
            .to_owned();
        let (steps, sampler) = (Vec::from_iter(pointer.split('/')), channel["sampler"].as_u64());
        match (&steps[..], steps.get(2).and_then(|number| number.parse::<usize>().ok()), sampler) {
            (["", "nodes", _, property], Some(node), _) => channel["target"] = json!({"node": node, "path": property}),
            (["", "cameras", _, _, "yfov" | "ymag"], Some(camera), Some(sampler)) => {
                zooms.push([index, sampler as usize, camera]);
            }
            _ => {}
        }
        channel["target"]["node"].is_u64()
            && channel["target"]["path"].as_str().is_some_and(|path| PROPERTIES.contains(&path))
    });
    zooms
}

fn objects<'a>(root: &'a mut Map<String, Value>, list: &str) -> impl Iterator<Item = &'a mut Map<String, Value>> {
    root.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

fn has_triangles(primitive: &Primitive<'_>) -> bool {
    matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
}

fn has_lines(primitive: &Primitive<'_>) -> bool {
    matches!(primitive.mode(), Mode::Lines | Mode::LineStrip | Mode::LineLoop)
}

/// Its methods give `None` for what is damaged.
struct Reader<'a> {
    buffers: Vec<Vec<u8>>,
    path: &'a Path,
    scene: Scene,
    /// Where each of the file's nodes is in the scene, if it is in it.
    indices: Vec<Option<usize>>,
}

impl Reader<'_> {
    fn nodes(&mut self, document: &Document) -> Result<(), Error> {
        let roots = document.default_scene().or_else(|| document.scenes().next());
        let mut pending: VecDeque<_> = roots.iter().flat_map(gltf::Scene::nodes).map(|node| (node, None)).collect();
        while let Some((node, parent)) = pending.pop_front() {
            let (translation, rotation, scale) = node.transform().decomposed();
            let rest = Transform {
                translation: translation.into(),
                rotation: Quat::from_array(rotation),
                scale: scale.into(),
            };
            let name = node.name().or(node.camera().and_then(|it| it.name())).or(node.mesh().and_then(|it| it.name()));
            let index = self.scene.add_node(name.unwrap_or_default(), parent, rest);
            if self.indices[node.index()].replace(index).is_some() {
                return Err(Error::damaged(self.path, "its nodes are not a tree"));
            }
            self.scene.nodes[index].matrix = Mat4::from_cols_array_2d(&node.transform().matrix());
            self.scene.nodes[index].weights =
                node.weights().or(node.mesh().and_then(|it| it.weights())).unwrap_or_default().into();
            self.scene.cameras.extend(node.camera().map(|camera| {
                let (is_orthographic, half_height) = match camera.projection() {
                    Projection::Orthographic(lens) => (true, lens.ymag()),
                    Projection::Perspective(lens) => (false, (0.5 * lens.yfov()).tan()),
                };
                Camera { node: index, is_orthographic, half_height, shift: [0.0; 2] }
            }));
            pending.extend(node.children().map(|child| (child, Some(index))));
        }
        Ok(())
    }

    fn in_order<'d>(&self, document: &'d Document) -> Vec<(usize, gltf::Node<'d>)> {
        let mut nodes: Vec<_> = document.nodes().filter_map(|node| Some((self.indices[node.index()]?, node))).collect();
        nodes.sort_by_key(|(index, _)| *index);
        nodes
    }

    /// Elements of one of some widths, with ones to make up four numbers.
    fn elements(&self, list: &Accessor<'_>, widths: &[usize], is_share: bool) -> Option<Vec<Vec4>> {
        let width = Some(list.dimensions().multiplicity()).filter(|width| widths.contains(width))?;
        let element =
            |numbers: &[f64]| Vec4::from_array(std::array::from_fn(|at| numbers.get(at).map_or(1.0, |&it| it as f32)));
        Some(accessor::numbers(list, &self.buffers, is_share)?.chunks(width).map(element).collect())
    }

    /// One for each vertex, or none.
    fn attribute(
        &self,
        list: Option<Accessor<'_>>,
        widths: &[usize],
        is_share: bool,
        count: usize,
    ) -> Option<Vec<Vec4>> {
        list.map_or(Some(Vec::new()), |list| self.elements(&list, widths, is_share).filter(|all| all.len() == count))
    }

    /// Which of its `count` vertices each corner is.
    fn corners(&self, primitive: &Primitive<'_>, count: usize) -> Option<Vec<u32>> {
        match primitive.indices() {
            Some(list) if list.dimensions().multiplicity() > 1 || list.data_type() == DataType::F32 => None,
            Some(list) => {
                Some(accessor::numbers(&list, &self.buffers, false)?.into_iter().map(|index| index as u32).collect())
            }
            None => Some((0..count as u32).collect()),
        }
    }

    fn edges(&self, primitive: &Primitive<'_>) -> Option<Vec<[Vec3; 2]>> {
        let positions = self.elements(&primitive.get(&Semantic::Positions)?, &[3], false)?;
        let corners = self.corners(primitive, positions.len())?.into_iter();
        let mut points =
            corners.map(|index| Some(positions.get(index as usize)?.truncate())).collect::<Option<Vec<_>>>()?;
        points.extend(points.first().copied().filter(|_| primitive.mode() == Mode::LineLoop));
        Some(if primitive.mode() == Mode::Lines {
            points.as_chunks().0.into()
        } else {
            lines::strip(&points).collect()
        })
    }

    fn object(&self, node: usize, name: &str, primitive: &Primitive<'_>) -> Option<Object> {
        let positions = primitive.get(&Semantic::Positions).filter(|list| list.data_type() == DataType::F32)?;
        let (count, positions) = (positions.count(), self.elements(&positions, &[3], false)?);
        let uvs = self.attribute(primitive.get(&Semantic::TexCoords(0)), &[2], true, count)?;
        let normals =
            primitive.get(&Semantic::Normals).map_or(Some(Vec::new()), |list| self.elements(&list, &[3], true))?;
        let indices = self.corners(primitive, count)?;
        let vertex = |index: usize| Vertex {
            position: positions[index].truncate(),
            normal: normals.get(index).map_or(Vec3::ZERO, |normal| normal.truncate()),
            uv: uvs.get(index).map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, 1.0 - uv.y)),
        };
        let triangles = triangles(primitive.mode(), indices.len()).map(|corners| corners.map(|corner| indices[corner]));
        let parts = vec![Part { name: name.into(), triangles: triangles.collect() }];
        let mesh = crate::Mesh { vertices: (0..count).map(vertex).collect(), parts };
        let lacks_uvs = uvs.is_empty().then(|| format!("`{name}`"));
        indices.iter().all(|&index| (index as usize) < count).then_some(Object {
            node,
            mesh,
            lacks_uvs,
            ..Object::default()
        })
    }

    /// Gives an object its colours, its morph targets and its skin.
    fn dress(&self, object: &mut Object, node: &gltf::Node<'_>, primitive: &Primitive<'_>) -> Option<()> {
        let count = object.mesh.vertices.len();
        object.colours = self.attribute(primitive.get(&Semantic::Colors(0)), &[3, 4], true, count)?;
        for target in primitive.morph_targets() {
            let offsets =
                (0..).zip(self.attribute(target.positions(), &[3], true, count)?.into_iter().map(Vec4::truncate));
            object.morphs.push(offsets.filter(|(_, offset)| *offset != Vec3::ZERO).collect());
        }
        let Some(skin) = node.skin() else { return Some(()) };
        let bindings = skin
            .inverse_bind_matrices()
            .map_or(Some(Vec::new()), |list| accessor::numbers(&list, &self.buffers, false))?;
        let mut bindings =
            bindings.as_chunks::<16>().0.iter().map(|numbers| Mat4::from_cols_array(&numbers.map(|it| it as f32)));
        for joint in skin.joints() {
            object.skin.joints.push((self.indices[joint.index()]?, bindings.next().unwrap_or_default()));
        }
        for (joints, weights) in
            (0..).map_while(|set| primitive.get(&Semantic::Joints(set)).zip(primitive.get(&Semantic::Weights(set))))
        {
            let (joints, weights) =
                (self.attribute(Some(joints), &[4], false, count)?, self.attribute(Some(weights), &[4], true, count)?);
            for (vertex, (joints, weights)) in (0..).zip(joints.iter().zip(weights)) {
                let influences = (0..4).map(|lane| (vertex, joints[lane] as u32, weights[lane]));
                object.skin.influences.extend(influences.filter(|&(.., weight)| weight > 0.0));
            }
        }
        object.skin.influences.iter().all(|&(_, joint, _)| (joint as usize) < object.skin.joints.len()).then_some(())
    }

    fn channels(&self, animation: &gltf::Animation<'_>, zooms: &[Zoom], document: &Document) -> Option<Vec<Channel>> {
        let mut channels = Vec::new();
        for channel in animation.channels() {
            let Some(node) = self.indices[channel.target().node().index()] else { continue };
            let (properties, width) = match channel.target().property() {
                Target::Translation => (vec![Property::Translation], 3),
                Target::Rotation => (vec![Property::Rotation], 4),
                Target::Scale => (vec![Property::Scale], 3),
                Target::MorphTargetWeights => {
                    ((0..self.scene.nodes[node].weights.len()).map(Property::Weight).collect(), 1)
                }
            };
            channels.extend(self.keyed(&channel.sampler(), node, &properties, width)?);
        }
        for &[_, sampler, camera] in zooms.iter().filter(|zoom| zoom[0] == animation.index()) {
            let owners = document.nodes().filter(|node| node.camera().is_some_and(|own| own.index() == camera));
            for (node, own) in owners.filter_map(|node| Some((self.indices[node.index()]?, node.camera()?))) {
                let is_angle = matches!(own.projection(), Projection::Perspective(_));
                let property = if is_angle { Property::VerticalAngle } else { Property::HalfHeight };
                channels.extend(self.keyed(&animation.samplers().nth(sampler)?, node, &[property], 1)?);
            }
        }
        Some(channels)
    }

    /// A channel for each of some properties, whose values a sampler has side by side.
    fn keyed(&self, sampler: &Sampler<'_>, node: usize, properties: &[Property], width: usize) -> Option<Vec<Channel>> {
        let times: Vec<_> = self.elements(&sampler.input(), &[1], false)?.iter().map(|time| time.x).collect();
        let values = self.elements(&sampler.output(), &[width], true)?;
        let (interpolation, each) = match sampler.interpolation() {
            Keyed::Step => (Interpolation::Step, 1),
            Keyed::Linear => (Interpolation::Linear, 1),
            Keyed::CubicSpline => (Interpolation::Cubic, 3),
        };
        let is_sound = times.is_sorted() && !times.is_empty();
        let channel = |(index, &property): (usize, &Property)| {
            let values = values.iter().copied().skip(index).step_by(properties.len()).collect();
            Channel { node, property, interpolation, times: times.clone(), values }
        };
        let fits = properties.is_empty() || values.len() == times.len() * each * properties.len();
        (is_sound && fits).then(|| properties.iter().enumerate().map(channel).collect())
    }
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
