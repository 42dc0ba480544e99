//! Reads FBX through ufbx, which brings it to metres with y up, and bakes its curves to straight pieces.

use std::collections::HashMap;

use glam::{DMat4, DQuat, DVec2, DVec3, DVec4, Mat4, Quat, Vec3};

use super::animation::{Channel, Interpolation, Property};
use super::{
    Animation, Camera, File, Lines, Object, Scene, Skin, Transform, Wanted, count_triangles, from_srgb, lines,
};
use crate::{Error, Part, Vertex};

const MOST_MEMORY: usize = 2 << 30;
/// Keys a second along a curve.
const SAMPLE_RATE: f64 = 120.0;
/// The most that are put between two of the file's.
const MOST_SAMPLES: usize = 512;

pub(super) fn read(File { path, bytes, wanted, .. }: File<'_>) -> Result<Scene, Error> {
    let damaged = |error: ufbx::Error| match error.type_ {
        ufbx::ErrorType::MemoryLimit => {
            Error::unsupported(path, "unpacks to over the limit of 2 GiB", "a lighter scene")
        }
        _ => Error::damaged(path, &*error.description),
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_embedded: true,
        ignore_animation: wanted == Wanted::Geometry,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_camera_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        clean_skin_weights: true,
        ..Default::default()
    };
    let file = ufbx::load_memory(bytes, options).map_err(damaged)?;

    // The library lists each node after its parent.
    let (mut scene, mut triangles, mut morphs) = (Scene::default(), 0, HashMap::<_, Vec<_>>::new());
    for node in &file.nodes {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let rotation = DQuat::from_vec4(quaternion(rotation)).as_quat();
        let rest = Transform { translation: vector(translation), rotation, scale: vector(scale) };
        let index = scene.add_node(&node.element.name, node.parent.as_ref().map(|parent| index_of(parent)), rest);
        if let Some(mesh) = &node.mesh {
            count_triangles(&mut triangles, mesh.num_triangles.max(mesh.num_vertices / 3), path)?;
            for (target, channel) in blend_channels(mesh).enumerate() {
                morphs.entry(channel.element.element_id).or_default().push((index, target));
                scene.nodes[index].weights.push(channel.weight as f32);
            }
            scene.objects.push(object(node, scene.name_of(index), mesh));
        }
        scene.cameras.extend(node.camera.as_ref().map(|own| camera(index, own, &file)));
        if let Some(edges) = node.attrib.as_ref().filter(|_| wanted == Wanted::Everything).and_then(|it| edges(it)) {
            count_triangles(&mut triangles, edges.len(), path)?;
            scene.lines.push(Lines { node: index, edges: Ok(edges) });
        }
    }

    for stack in &file.anim_stacks {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            resample_rate: SAMPLE_RATE,
            max_keyframe_segments: MOST_SAMPLES,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(&file, &stack.anim, options).map_err(damaged)?;
        let mut channels = Vec::from_iter(baked.nodes.iter().flat_map(moves));
        for (element, property) in
            baked.elements.iter().flat_map(|element| element.props.iter().map(move |it| (element, it)))
        {
            let keys = |scale: f64| property.keys.iter().map(move |key| (key.time, DVec4::splat(scale * key.value.x)));
            let targets = morphs.get(&element.element_id).filter(|_| &*property.name == "DeformPercent");
            channels.extend(
                targets
                    .into_iter()
                    .flatten()
                    .map(|&(node, target)| channel(node, Property::Weight(target), keys(0.01))),
            );
            let owners = file.cameras.iter().filter(|camera| camera.element.element_id == element.element_id);
            channels.extend(owners.flat_map(|camera| zooms(camera, property, &file)));
        }
        channels.retain(|channel| !channel.times.is_empty());
        scene.animations.push(Animation { name: stack.element.name.to_string(), channels });
    }
    if is_from_blender(&file) {
        let mut animations = std::mem::take(&mut scene.animations);
        animations.sort_by_cached_key(|animation| signs_of_borrowing(animation, &scene));
        scene.animations = animations;
    }
    Ok(scene)
}

fn is_from_blender(file: &ufbx::Scene) -> bool {
    matches!(file.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii)
}

/// Blender pairs each object with every action, as `object|action`, and doesn't say which is its own.
/// That one passes through the place where the object was saved, and is often named after it.
fn signs_of_borrowing(animation: &Animation, scene: &Scene) -> [bool; 2] {
    let Some((object, action)) = animation.name.split_once('|') else { return [false; 2] };
    let misses_rest = |channel: &Channel| {
        let (Transform { translation, rotation, scale }, keys) = (scene.nodes[channel.node].rest, &channel.values);
        let is_near = |a: Vec3, b: Vec3| a.distance(b) <= 1e-3 * (1.0 + b.length());
        !match channel.property {
            Property::Translation => keys.iter().any(|key| is_near(key.truncate(), translation)),
            Property::Rotation => keys.iter().any(|&key| Quat::from_vec4(key).dot(rotation).abs() > 1.0 - 1e-5),
            Property::Scale => keys.iter().any(|key| is_near(key.truncate(), scale)),
            _ => true,
        }
    };
    let mut own = animation.channels.iter().filter(|channel| scene.nodes[channel.node].name == object);
    [own.any(misses_rest), !action.starts_with(object)]
}

fn allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MOST_MEMORY, ..Default::default() }
}

fn index_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    DVec3::new(x, y, z).as_vec3()
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> DVec4 {
    DVec4::new(x, y, z, w)
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    DMat4::from_cols_array_2d(&columns).as_mat4()
}

fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

fn object(node: &ufbx::Node, name: &str, mesh: &ufbx::Mesh) -> Object {
    let mut object = Object {
        node: index_of(node),
        lacks_uvs: (!mesh.vertex_uv.exists).then(|| format!("`{name}`")),
        ..Object::default()
    };
    // The vertices that each of the file's points becomes, one for each normal, UV and colour that it has.
    let mut copies = vec![Vec::<u32>::new(); mesh.num_vertices];
    let mut vertex_at = |corner: usize, object: &mut Object| {
        let uv = mesh.vertex_uv.exists.then(|| mesh.vertex_uv[corner]).map_or(DVec2::ZERO, |uv| DVec2::new(uv.x, uv.y));
        let normal = if mesh.vertex_normal.exists { vector(mesh.vertex_normal[corner]) } else { Vec3::ZERO };
        let vertex = Vertex { position: vector(mesh.vertex_position[corner]), normal, uv: uv.as_vec2() };
        let colour = mesh
            .vertex_color
            .exists
            .then(|| mesh.vertex_color[corner])
            .map(|it| from_srgb(DVec4::new(it.x, it.y, it.z, it.w).as_vec4()));
        let copies = &mut copies[mesh.vertex_indices[corner] as usize];
        let is_same = |&copy: &u32| {
            object.mesh.vertices[copy as usize] == vertex && object.colours.get(copy as usize) == colour.as_ref()
        };
        copies.iter().rev().take(8).copied().find(is_same).unwrap_or_else(|| {
            copies.push(object.mesh.vertices.len() as u32);
            object.mesh.vertices.push(vertex);
            object.colours.extend(colour);
            copies[copies.len() - 1]
        })
    };
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let mut triangles = Vec::with_capacity(part.num_triangles);
        for face in part.face_indices.iter().map(|&face| mesh.faces[face as usize]).filter(|face| face.num_indices > 2)
        {
            let count = mesh.triangulate_face(&mut corners, face) as usize;
            triangles.extend(
                corners.as_chunks::<3>().0[..count]
                    .iter()
                    .map(|three| three.map(|corner| vertex_at(corner as usize, &mut object))),
            );
        }
        let material = node.materials.get(part.index as usize).map(|material| &*material.element.name);
        object.mesh.parts.push(Part { name: material.unwrap_or(name).to_string(), triangles });
    }

    let copies_of = |point: &u32| copies.get(*point as usize).into_iter().flatten().copied();
    let clusters = (&mesh.skin_deformers).into_iter().take(1).flat_map(|skin| &skin.clusters);
    let Skin { joints, influences } = &mut object.skin;
    for (cluster, bone) in clusters.filter_map(|cluster| Some((cluster, cluster.bone_node.as_ref()?))) {
        for (point, &weight) in cluster.vertices.iter().zip(&cluster.weights) {
            influences.extend(copies_of(point).map(|vertex| (vertex, joints.len() as u32, weight as f32)));
        }
        joints.push((index_of(bone), matrix(&cluster.geometry_to_bone)));
    }
    let morph = |channel: &ufbx::BlendChannel| {
        let offsets =
            channel.target_shape.iter().flat_map(|shape| shape.offset_vertices.iter().zip(&shape.position_offsets));
        offsets.flat_map(|(point, &offset)| copies_of(point).map(move |vertex| (vertex, vector(offset)))).collect()
    };
    object.morphs = blend_channels(mesh).map(morph).collect();
    object
}

/// Those of a line, or of a NURBS curve that is cut into straight pieces.
fn edges(attribute: &ufbx::Element) -> Option<Vec<[Vec3; 2]>> {
    if let Some(curve) = ufbx::as_nurbs_curve(attribute).filter(|curve| curve.basis.valid) {
        let (basis, steps) = (&curve.basis, if curve.basis.order > 2 { 12 } else { 1 });
        let within = |span: &[f64]| {
            let (from, to) = (span[0], span[1]);
            (0..steps).map(move |step| from + (to - from) * f64::from(step) / f64::from(steps))
        };
        let knots = basis.spans.windows(2).flat_map(within).chain([basis.t_max]);
        let points: Vec<_> = knots.map(|at| vector(ufbx::evaluate_nurbs_curve(curve, at).position)).collect();
        return Some(lines::strip(&points).collect());
    }
    let line = ufbx::as_line_curve(attribute)?;
    let of_segment = |segment: &ufbx::LineSegment| {
        let indices = line.point_indices.iter().skip(segment.index_begin as usize).take(segment.num_indices as usize);
        let points: Vec<_> =
            indices.filter_map(|&index| line.control_points.get(index as usize)).copied().map(vector).collect();
        Vec::from_iter(lines::strip(&points))
    };
    Some(line.segments.iter().flat_map(of_segment).collect())
}

/// The share of a camera's gate that its picture spans. Blender says that the gate fits the picture's width, but
/// lays it along the longer side.
fn gate_share(camera: &ufbx::Camera, file: &ufbx::Scene) -> f64 {
    if is_from_blender(file) { camera.aspect_ratio.min(1.0) } else { 1.0 }
}

fn camera(node: usize, camera: &ufbx::Camera, file: &ufbx::Scene) -> Camera {
    let (is_orthographic, share) =
        (camera.projection_mode == ufbx::ProjectionMode::Orthographic, gate_share(camera, file));
    // Blender leaves this one length in its own units.
    let unit = if is_from_blender(file) { 1.0 } else { file.settings.unit_meters };
    let half_height =
        if is_orthographic { 0.5 * unit * camera.orthographic_size.y } else { camera.field_of_view_tan.y };
    let offset = |name| camera.element.props.find_prop(name).map_or(0.0, |offset| offset.value_vec4.x);
    let height = (share * camera.aperture_size_inch.y).max(1e-9);
    let shift = ["FilmOffsetX", "FilmOffsetY"].map(|name| (offset(name) / height) as f32);
    Camera { node, is_orthographic, half_height: (share * half_height) as f32, shift }
}

/// A lens is keyed by its length or by its angle, whichever the camera goes by.
fn zooms(camera: &ufbx::Camera, property: &ufbx::BakedProp, file: &ufbx::Scene) -> Vec<Channel> {
    let (tangents, is_by_length) = (camera.field_of_view_tan, camera.aperture_mode == ufbx::ApertureMode::FocalLength);
    let half_gate = gate_share(camera, file) * camera.focal_length_mm * tangents.y;
    let upright = if camera.aperture_mode == ufbx::ApertureMode::Horizontal { tangents.y / tangents.x } else { 1.0 };
    let (keyed, value): (_, &dyn Fn(f64) -> f64) = match &*property.name {
        _ if camera.projection_mode == ufbx::ProjectionMode::Orthographic => return Vec::new(),
        "FocalLength" if is_by_length => (Property::Magnification, &|length| length / half_gate),
        "FieldOfView" | "FieldOfViewY" if !is_by_length => {
            (Property::HalfHeight, &|angle| upright * (0.5 * angle.to_radians()).tan())
        }
        _ => return Vec::new(),
    };
    let keys = || property.keys.iter().map(|key| (key.time, DVec4::splat(value(key.value.x))));
    (&camera.element.instances).into_iter().map(|node| channel(index_of(node), keyed, keys())).collect()
}

fn moves(node: &ufbx::BakedNode) -> [Channel; 3] {
    let (index, key) = (node.typed_id as usize, |key: &ufbx::BakedVec3| {
        (key.time, DVec4::new(key.value.x, key.value.y, key.value.z, 0.0))
    });
    [
        channel(index, Property::Translation, node.translation_keys.iter().map(key)),
        channel(index, Property::Rotation, node.rotation_keys.iter().map(|key| (key.time, quaternion(key.value)))),
        channel(index, Property::Scale, node.scale_keys.iter().map(key)),
    ]
}

fn channel(node: usize, property: Property, keys: impl Iterator<Item = (f64, DVec4)>) -> Channel {
    let (times, values) = keys.map(|(time, value)| (time as f32, value.as_vec4())).unzip();
    Channel { node, property, interpolation: Interpolation::Linear, times, values }
}
