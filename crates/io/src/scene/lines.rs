//! A scene's lines. Files give them as loose edges, which are joined end to end here.

use std::collections::HashMap;

use glam::Vec3;

use super::{Animation, Scene};

/// Edges in the space of a node.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    pub node: usize,
    /// A fault counts only if they are asked for.
    pub edges: Result<Vec<[Vec3; 2]>, String>,
}

/// The edges between each point and the next.
pub(super) fn strip(points: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    points.windows(2).map(|pair| [pair[0], pair[1]])
}

/// Straight pieces, end to end.
#[derive(Clone, Debug, PartialEq)]
pub struct Polyline {
    /// No two in a row are alike.
    pub points: Vec<Vec3>,
    /// Whether a last piece leads back to the first point.
    pub is_closed: bool,
}

impl Polyline {
    /// It is closed if it ends where it starts.
    pub fn through(mut points: Vec<Vec3>) -> Self {
        points.dedup();
        let length: f32 = strip(&points).map(|[a, b]| a.distance(b)).sum();
        let is_closed = points.len() > 3 && points[0].distance(points[points.len() - 1]) <= 1e-5 * length;
        points.truncate(points.len() - usize::from(is_closed));
        Self { points, is_closed }
    }

    fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        strip(&self.points).chain(self.is_closed.then(|| [self.points[self.points.len() - 1], self.points[0]]))
    }

    fn length(&self) -> f64 {
        self.edges().map(|[a, b]| f64::from(a.distance(b))).sum()
    }

    /// Some points at equal distances along it.
    pub fn evenly(&self, count: usize) -> Vec<Vec3> {
        let gap = self.length() / (count - usize::from(!self.is_closed)) as f64;
        let (mut points, mut passed) = (Vec::with_capacity(count), 0.0);
        for [a, b] in self.edges() {
            let length = f64::from(a.distance(b));
            while points.len() < count && points.len() as f64 * gap < passed + length {
                points.push(a.lerp(b, ((points.len() as f64 * gap - passed) / length) as f32));
            }
            passed += length;
        }
        points.extend(self.points.last().filter(|_| points.len() < count));
        points
    }
}

/// Joins edges that share an end. A chain runs the way of its earliest edge, and at a fork takes the earliest that is left.
fn chains(edges: &[[Vec3; 2]]) -> Vec<Polyline> {
    // Adding zero makes one number of 0 and −0.
    let key = |point: Vec3| (point + 0.0).to_array().map(f32::to_bits);
    let (mut meeting, mut is_used) = (HashMap::<_, Vec<_>>::new(), vec![false; edges.len()]);
    for (index, &[a, b]) in edges.iter().enumerate().rev() {
        meeting.entry(key(a)).or_default().push((index, b));
        meeting.entry(key(b)).or_default().push((index, a));
    }
    let mut chains = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        if std::mem::replace(&mut is_used[index], true) {
            continue;
        }
        let mut points = edge.to_vec();
        for _end in 0..2 {
            while let Some((next, onward)) = meeting.get_mut(&key(points[points.len() - 1])).and_then(Vec::pop) {
                points.extend((!std::mem::replace(&mut is_used[next], true)).then_some(onward));
            }
            points.reverse();
        }
        chains.push(Polyline::through(points));
    }
    chains
}

impl Scene {
    /// The nodes that have lines.
    pub fn line_nodes(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().map(|lines| lines.node)
    }

    /// The longest line at or under a node, as it lies at `time`. The error says what is damaged.
    pub fn line_under(&self, node: usize, animation: &Animation, time: f64) -> Result<Option<Polyline>, String> {
        let mut all = Vec::new();
        for Lines { node: own, edges } in
            self.lines.iter().filter(|lines| self.ancestry(lines.node).any(|outer| outer == node))
        {
            let matrix = self.matrix_of(*own, animation, time);
            all.extend(edges.as_ref()?.iter().map(|edge| edge.map(|end| matrix.transform_point3(end))));
        }
        if !all.as_flattened().iter().all(|end| end.is_finite()) {
            return Err(format!("a line of `{}` has a number that is not finite", self.name_of(node)));
        }
        Ok(chains(&all).into_iter().rev().max_by(|a, b| a.length().total_cmp(&b.length())))
    }
}
