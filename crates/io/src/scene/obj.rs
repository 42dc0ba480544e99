//! Reads Wavefront OBJ: its faces, with their positions, colours, UVs and normals; its lines; and the names of its objects and materials.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::{File, Lines, Object, Scene, Transform, lines, polygon};
use crate::{Error, Mesh, Part, Vertex};

/// The keyword and the name of each list that a corner has an index into, and how many numbers an item must have.
const LISTS: [(&str, &str, usize); 3] = [("v", "position", 3), ("vt", "UV", 1), ("vn", "normal", 3)];
const UNNAMED: &str = "unnamed_object";

pub(super) fn read(File { path, bytes, .. }: File<'_>) -> Result<Scene, Error> {
    let text = decode(bytes);
    let mut reader = Reader::default();
    reader.scene.joins_materials = true;
    reader.begin(UNNAMED.into());
    // A face may come before its vertices.
    for step in [Reader::list_item, Reader::structure] {
        for (line, statement) in statements(&text) {
            let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((&statement, ""));
            reader.line = line;
            step(&mut reader, keyword, rest).map_err(|fault| match fault {
                Fault::Damaged(detail) => Error::damaged(path, format!("line {line}: {detail}")),
                Fault::TooManyCorners => {
                    let found = format!("has a face with over {} corners, at line {line}", polygon::MOST_CORNERS);
                    Error::unsupported(path, found, "a triangulated mesh")
                }
            })?;
        }
    }
    reader.begin(String::new());
    Ok(reader.scene)
}

/// Only names can be anything but ASCII, so an encoding needs to be known only if it is UTF-16.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let wide = |unit: fn([u8; 2]) -> u16| Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit));
    match bytes {
        [0xff, 0xfe, ..] => String::from_utf16_lossy(&wide(u16::from_le_bytes)).into(),
        [0xfe, 0xff, ..] => String::from_utf16_lossy(&wide(u16::from_be_bytes)).into(),
        _ => String::from_utf8_lossy(bytes),
    }
}

/// Each with the number of its first line. One that ends in a backslash goes on, unless that is in a comment.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').split(end).map(str::trim));
    std::iter::from_fn(move || {
        let (number, mut line) = lines.next()?;
        let mut start = String::new();
        while let Some(part) = line.strip_suffix('\\').filter(|part| !part.contains('#')) {
            start.extend([part, " "]);
            line = lines.next().map_or("", |(_, line)| line);
        }
        Some((number, if start.is_empty() { line.into() } else { (start + line).into() }))
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('#').take(1).flat_map(str::split_whitespace)
}

/// A name may have spaces, and a `#` that starts no comment, as in 3ds Max's `Material #25`.
fn name(text: &str) -> Option<String> {
    text.split("# ").map(str::trim).next().filter(|name| !name.is_empty()).map(Into::into)
}

enum Fault {
    Damaged(String),
    TooManyCorners,
}

#[derive(Clone, Copy)]
struct Corner {
    object: usize,
    indices: [Option<u32>; 3],
    vertex: u32,
}

#[derive(Default)]
struct Reader {
    lists: [Vec<Vec3>; 3],
    /// How many items of each list lie before this point, since negative indices count back from there.
    passed: [usize; 3],
    /// For each position that has one.
    colours: HashMap<u32, Vec4>,
    line: usize,
    name: String,
    object: Object,
    /// Those of its `l` statements.
    edges: Vec<Result<[Vec3; 2], String>>,
    /// The node of the last `o`, which the groups after it hang from.
    outer: Option<usize>,
    material: Option<String>,
    /// For each position, the first corner that has it in the latest object to do so. Few have any other.
    firsts: Vec<Option<Corner>>,
    /// The vertex for each other corner of this object.
    vertices: HashMap<[Option<u32>; 3], u32>,
    parts: HashMap<String, usize>,
    scene: Scene,
}

impl Reader {
    /// Ends the object that is being read, and starts another.
    fn begin(&mut self, name: String) {
        let (name, object) = (std::mem::replace(&mut self.name, name), std::mem::take(&mut self.object));
        let (has_faces, has_lines) = (!object.mesh.parts.is_empty(), !self.edges.is_empty());
        if has_faces || has_lines {
            let node = self.scene.add_node(&name, self.outer, Transform::IDENTITY);
            self.scene.objects.extend(has_faces.then_some(Object { node, ..object }));
            self.scene.lines.extend(has_lines.then(|| Lines { node, edges: self.edges.drain(..).collect() }));
        }
        (self.vertices, self.parts) = Default::default();
    }

    /// A weight or a colour may follow a position.
    fn list_item(&mut self, keyword: &str, rest: &str) -> Result<(), Fault> {
        let Some(list) = LISTS.iter().position(|(known, ..)| *known == keyword) else { return Ok(()) };
        let (mut item, mut count) = (Vec3::ZERO, 0);
        for word in words(rest).take(3) {
            item[count] = word.parse().map_err(|_| Fault::Damaged(format!("`{word}` is not a number")))?;
            count += 1;
        }
        let (_, what, least) = LISTS[list];
        if count < least {
            return Err(Fault::Damaged(format!("a {what} has too few numbers")));
        }
        let further: Vec<f32> = words(rest).skip(3).filter_map(|word| word.parse().ok()).collect();
        if let (0, &[r, g, b, ..]) = (list, &further[..]) {
            self.colours.insert(self.lists[0].len() as u32, super::from_srgb(Vec4::new(r, g, b, 1.0)));
        }
        self.lists[list].push(item);
        Ok(())
    }

    fn structure(&mut self, keyword: &str, rest: &str) -> Result<(), Fault> {
        match (keyword, LISTS.iter().position(|(known, ..)| *known == keyword)) {
            (_, Some(list)) => self.passed[list] += 1,
            ("f", _) => self.face(rest)?,
            ("l", _) => self.polyline(rest),
            ("o" | "g", _) => {
                self.begin(name(rest).unwrap_or(UNNAMED.into()));
                if keyword == "o" {
                    self.outer = Some(self.scene.add_node(&self.name, None, Transform::IDENTITY));
                }
            }
            ("usemtl", _) => self.material = name(rest),
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, corners: &str) -> Result<(), Fault> {
        match words(corners).count() {
            ..3 => return Ok(()),
            3..=polygon::MOST_CORNERS => {}
            _ => return Err(Fault::TooManyCorners),
        }
        let face = words(corners).map(|corner| self.vertex(corner)).collect::<Result<Vec<_>, _>>()?;
        let Mesh { vertices, parts } = &mut self.object.mesh;
        let name = self.material.as_ref().unwrap_or(&self.name);
        let part = *self.parts.entry(name.clone()).or_insert_with(|| {
            parts.push(Part { name: name.clone(), triangles: Vec::new() });
            parts.len() - 1
        });
        parts[part].triangles.extend(polygon::triangulate(&face, |index| vertices[index as usize].position));
        Ok(())
    }

    fn polyline(&mut self, corners: &str) {
        let position = |corner: &str| {
            let index = self.index(0, corner.split('/').next().unwrap_or_default());
            index
                .map(|index| self.lists[0][index as usize])
                .map_err(|_| format!("line {}: there is no position `{corner}`", self.line))
        };
        match words(corners).map(position).collect::<Result<Vec<_>, _>>() {
            Ok(points) => self.edges.extend(lines::strip(&points).map(Ok)),
            Err(fault) => self.edges.push(Err(fault)),
        }
    }

    /// The vertex for a corner, which is written `position/uv/normal`.
    fn vertex(&mut self, corner: &str) -> Result<u32, Fault> {
        let (mut indices, mut words) = ([None; 3], corner.splitn(3, '/'));
        for (list, index) in indices.iter_mut().enumerate() {
            // Some programs give indices into a list of UVs or normals that they were told to leave out.
            let word = words.next().filter(|word| list == 0 || !word.is_empty() && !self.lists[list].is_empty());
            *index = word.map(|word| self.index(list, word)).transpose()?;
        }
        let [position, uv, normal] = [0, 1, 2].map(|list| indices[list].map(|index| self.lists[list][index as usize]));
        if uv.is_none() {
            self.object.lacks_uvs.get_or_insert_with(|| format!("`{}` at line {}", self.name, self.line));
        }
        let (position, uv) = (position.unwrap_or_default(), uv.unwrap_or_default().truncate());
        if !(position.is_finite() && uv.is_finite()) {
            return Err(Fault::Damaged(format!("the position or the UV of `{corner}` is not finite")));
        }
        let mut add = || {
            let Object { mesh, colours, .. } = &mut self.object;
            let colour = indices[0].and_then(|position| self.colours.get(&position)).unwrap_or(&Vec4::ONE);
            colours.extend((!self.colours.is_empty()).then_some(colour));
            mesh.vertices.push(Vertex { position, normal: normal.unwrap_or_default(), uv });
            mesh.vertices.len() as u32 - 1
        };
        self.firsts.resize(self.lists[0].len(), None);
        let (first, object) = (&mut self.firsts[indices[0].unwrap_or_default() as usize], self.scene.objects.len());
        Ok(match first.filter(|first| first.object == object) {
            Some(first) if first.indices == indices => first.vertex,
            Some(_) => *self.vertices.entry(indices).or_insert_with(add),
            None => first.insert(Corner { object, indices, vertex: add() }).vertex,
        })
    }

    fn index(&self, list: usize, word: &str) -> Result<u32, Fault> {
        let from_zero = |index: isize| match usize::try_from(index) {
            Ok(from_one) => from_one.checked_sub(1),
            Err(_) => self.passed[list].checked_add_signed(index),
        };
        let index = word.parse().ok().and_then(from_zero).filter(|&index| index < self.lists[list].len());
        index.map(|index| index as u32).ok_or_else(|| Fault::Damaged(format!("there is no {} `{word}`", LISTS[list].1)))
    }
}
