//! Sets of points, and the populations that they are stored in.
//!
//! A set is a live count on the device. Its attributes lie in the rows of textures, and a pass goes over only those rows
//! that the count reaches. Sets that hand their points on to each other are a population, whose textures all have the same
//! rows. The runtime adds more as they are needed, and no kernel knows how many there are.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use crate::Contents;
use crate::expanded::LoopKind;
use crate::tiles::Tiling;
use crate::typed::{Op, Typed, ValueId};

pub(crate) type SetId = usize;

/// The most points in a set: as many as an f32 can count.
pub const MOST: u32 = 1 << 24;
/// The points in a row of a texture.
pub const ROW: u32 = 1024;
/// The points that one workgroup takes.
pub(crate) const BLOCK: u32 = 256;
/// What a point's cell is taken to measure, by nodes that soften an edge or take a difference over one.
pub(crate) const CELL_SIZE: f64 = 0.001;

pub(crate) struct Set {
    /// One whole number.
    pub count: ValueId,
    /// The counts of a dispatch over it, and then that number.
    pub dispatch: ValueId,
    pub room: Room,
    pub tiling: Option<Tiling>,
}

/// How a set comes to have enough rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Room {
    /// It always has this many points.
    Fixed(u32),
    /// Its count changes, but is known never to pass this.
    AtMost(u32),
    /// It has no more than this other set, or than those that a loop has handed on.
    Within(SetId),
    /// The runtime sees to it, by the count.
    Reserved,
}

/// A set's population, and the rows that it starts with.
#[derive(Clone, Copy)]
pub(crate) struct Population {
    pub number: usize,
    pub rows: u32,
}

/// The population of each set.
pub(crate) fn populations(typed: &Typed) -> Vec<Population> {
    let mut joined = UnionFind::new(typed.sets.len());
    for (id, set) in typed.sets.iter().enumerate() {
        if let Room::Within(other) = set.room {
            joined.union(id, other);
        }
    }
    for carry in typed.loops.iter().flat_map(|looped| &looped.carries) {
        if let [Some(carried), Some(next)] = [carry.carried, carry.next].map(|id| typed.values[id].ty.set()) {
            joined.union(carried, next);
        }
    }
    let (numbers, mut rows) = (joined.into_labeling(), vec![1; typed.sets.len()]);
    for (set, &number) in typed.sets.iter().zip(&numbers) {
        if let Room::Fixed(count) | Room::AtMost(count) = set.room {
            rows[number] = count.div_ceil(ROW).max(rows[number]);
        }
    }
    numbers.into_iter().map(|number| Population { number, rows: rows[number] }).collect()
}

/// Whether a set may have another count in another frame.
pub(crate) fn varies_with_time(typed: &Typed, set: SetId) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![typed.sets[set].count]);
    while let Some(id) = pending.pop() {
        let value = &typed.values[id];
        let varies = match &value.op {
            _ if !seen.insert(id) => false,
            Op::Upload { contents: Contents::Scene { staging, .. }, .. } => {
                staging.0.iter().any(|part| part.uses().time)
            }
            Op::Upload { contents, .. } => contents.playback().is_some(),
            &(Op::Carried(looped) | Op::Result(looped)) => {
                pending.extend(typed.loops[looped].reads());
                typed.loops[looped].kind == LoopKind::Simulation
            }
            Op::Call(call) => {
                pending
                    .extend(value.reads().map(|(_, field)| field.id).chain(typed.sets_of(value).map(|set| set.count)));
                call.uses().time
            }
        };
        if varies {
            return true;
        }
    }
    false
}

/// The nodes whose points add to a set's count. Each is named only as far as its path differs from the set's own.
pub(crate) fn sources(typed: &Typed, set: &Set) -> Vec<String> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![set.count]);
    while let Some(id) = pending.pop() {
        let value = &typed.values[id];
        if value.ty.axes().is_none() && matches!(value.op, Op::Call(_)) && seen.insert(id) {
            pending.extend(value.reads().map(|(_, field)| field.id));
        }
    }
    let own = typed.values[set.dispatch].origin.path();
    let apart = |other: &Set| {
        let path = typed.values[other.dispatch].origin.path();
        let shared = path.split('/').zip(own.split('/')).take_while(|(theirs, ours)| theirs == ours).count();
        path.split('/').take(shared + 1).collect::<Vec<_>>().join("/")
    };
    let others = typed.sets.iter().filter(|other| other.count != set.count && seen.contains(&other.count));
    others.map(apart).collect::<BTreeSet<_>>().into_iter().collect()
}
