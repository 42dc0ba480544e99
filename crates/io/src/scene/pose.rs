//! Puts a scene's nodes and vertices where an animation has them at one moment.

use std::collections::HashMap;

use glam::{Mat4, Quat, Vec3, Vec4};

use super::animation::Property;
use super::{Animation, Camera, Scene, Shape, Transform};
use crate::{Mesh, Part, Vertex};

/// A scene at one moment.
struct Pose<'a> {
    scene: &'a Scene,
    /// From each node's space to the scene's.
    matrices: Vec<Mat4>,
    weights: Vec<Vec<f32>>,
}

impl Transform {
    fn set(&mut self, property: Property, value: Vec4) {
        match property {
            Property::Translation => self.translation = value.truncate(),
            Property::Rotation => self.rotation = Quat::from_vec4(value.normalize_or(Vec4::W)),
            Property::Scale => self.scale = value.truncate(),
            _ => {}
        }
    }
}

impl Scene {
    /// The vertices of some objects at `time`, in seconds, with no velocity.
    pub fn shape(&self, objects: &[usize], animation: &Animation, time: f64) -> Shape {
        let (pose, mut posed) = (self.pose(animation, time), Vec::new());
        objects.iter().for_each(|&object| pose.vertices(object, &mut posed));
        let [positions, normals] = [0, 1].map(|which| posed.iter().map(|vertex| vertex[which]).collect());
        Shape { positions, normals, velocities: vec![Vec3::ZERO; posed.len()] }
    }

    fn pose(&self, animation: &Animation, time: f64) -> Pose<'_> {
        let mut moved: Vec<Option<Transform>> = vec![None; self.nodes.len()];
        let mut weights: Vec<_> = self.nodes.iter().map(|node| node.weights.clone()).collect();
        for channel in &animation.channels {
            match channel.property {
                Property::Weight(target) => weights[channel.node]
                    .iter_mut()
                    .skip(target)
                    .take(1)
                    .for_each(|weight| *weight = channel.at(time).x),
                property if property.is_transform() => {
                    moved[channel.node].get_or_insert(self.nodes[channel.node].rest).set(property, channel.at(time));
                }
                _ => {}
            }
        }
        let mut matrices = Vec::<Mat4>::with_capacity(self.nodes.len());
        for (node, moved) in self.nodes.iter().zip(moved) {
            let outer = node.parent.map_or(Mat4::IDENTITY, |parent| matrices[parent]);
            matrices.push(outer * moved.map_or(node.matrix, Transform::matrix));
        }
        Pose { scene: self, matrices, weights }
    }

    /// One node's matrix at `time`, for far less than a whole pose.
    pub fn matrix_of(&self, node: usize, animation: &Animation, time: f64) -> Mat4 {
        self.ancestry(node).fold(Mat4::IDENTITY, |inner, node| {
            let mut moved = None;
            for channel in animation.channels.iter().filter(|it| it.node == node && it.property.is_transform()) {
                moved.get_or_insert(self.nodes[node].rest).set(channel.property, channel.at(time));
            }
            moved.map_or(self.nodes[node].matrix, Transform::matrix) * inner
        })
    }

    /// Whether an animation moves or bends any of some objects.
    pub fn is_moved_by(&self, animation: &Animation, objects: &[usize]) -> bool {
        let mut counts = vec![false; self.nodes.len()];
        for object in objects.iter().map(|&object| &self.objects[object]) {
            object
                .skin
                .joints
                .iter()
                .map(|(joint, _)| *joint)
                .chain([object.node])
                .for_each(|node| counts[node] = true);
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                counts[parent] |= counts[index];
            }
        }
        animation.moves(|node| counts[node])
    }

    /// Every object where its node rests, with no skins or morphs, and with front faces kept so in a mirror.
    pub(super) fn flattened(&self) -> Mesh {
        let (pose, mut whole) = (self.pose(&Animation::default(), 0.0), Mesh::default());
        let mut named = HashMap::new();
        for object in &self.objects {
            let (matrix, first) = (pose.matrices[object.node], whole.vertices.len() as u32);
            let (for_normals, is_mirrored) = (matrix.inverse().transpose(), matrix.determinant() < 0.0);
            whole.vertices.extend(object.mesh.vertices.iter().map(|&vertex| match matrix == Mat4::IDENTITY {
                true => vertex,
                false => Vertex {
                    position: matrix.transform_point3(vertex.position),
                    normal: for_normals.transform_vector3(vertex.normal),
                    ..vertex
                },
            }));
            for Part { name, triangles } in &object.mesh.parts {
                let wound = triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
                let triangles = wound.map(|corners| corners.map(|index| first + index));
                // The objects of an OBJ file that share a material are one part.
                let next = whole.parts.len();
                let part = if self.joins_materials { *named.entry(name).or_insert(next) } else { next };
                whole.parts.extend((part == next).then(|| Part { name: name.clone(), triangles: Vec::new() }));
                whole.parts[part].triangles.extend(triangles);
            }
        }
        whole
    }
}

impl Camera {
    /// Half the picture's height at `time`: at a distance of 1, or anywhere if it is orthographic.
    pub fn half_height(&self, animation: &Animation, time: f64) -> f32 {
        let mut channels = animation.channels.iter().filter(|channel| channel.node == self.node);
        let keyed = channels.find_map(|channel| match channel.property {
            Property::HalfHeight => Some(channel.at(time).x),
            Property::Magnification => Some(channel.at(time).x.recip()),
            Property::VerticalAngle => Some((0.5 * channel.at(time).x).tan()),
            _ => None,
        });
        keyed.unwrap_or(self.half_height)
    }
}

impl Pose<'_> {
    /// Adds the position and the normal of each of an object's vertices. A normal is zero if the file has none.
    fn vertices(&self, object: usize, posed: &mut Vec<[Vec3; 2]>) {
        let (object, first) = (&self.scene.objects[object], posed.len());
        posed.extend(object.mesh.vertices.iter().map(|vertex| [vertex.position, vertex.normal]));
        let posed = &mut posed[first..];
        for (offsets, &weight) in
            object.morphs.iter().zip(&self.weights[object.node]).filter(|(_, weight)| **weight != 0.0)
        {
            offsets.iter().for_each(|&(vertex, offset)| posed[vertex as usize][0] += weight * offset);
        }

        let joints: Vec<_> = object.skin.joints.iter().map(|&(node, binding)| self.matrices[node] * binding).collect();
        let mut blends = vec![([Vec3::ZERO; 2], 0.0); if joints.is_empty() { 0 } else { posed.len() }];
        for &(vertex, joint, weight) in &object.skin.influences {
            let (joint, [position, normal]) = (&joints[joint as usize], posed[vertex as usize]);
            let ([positions, normals], total) = &mut blends[vertex as usize];
            *positions += weight * joint.transform_point3(position);
            *normals += weight * joint.transform_vector3(normal);
            *total += weight;
        }
        let own = self.matrices[object.node];
        let for_normals = own.inverse().transpose();
        for (index, [position, normal]) in posed.iter_mut().enumerate() {
            [*position, *normal] = match blends.get(index) {
                Some(&(sums, total)) if total > 0.0 => sums.map(|sum| sum / total),
                _ => [own.transform_point3(*position), for_normals.transform_vector3(*normal)],
            };
            *normal = normal.normalize_or_zero();
        }
    }
}
