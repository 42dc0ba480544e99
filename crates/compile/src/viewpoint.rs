//! An editor's own camera, whose numbers are live, and the work that has to be done again when it alone moves.

use eddyline_graph::{Live, Node};

use crate::expanded::LoopKind;
use crate::typed::{Op, Typed};

/// The parameters that a lens or a [`Graft`]'s inputs read the camera by, each with its live slot and its width.
pub const VIEWPOINT: [(&str, usize, usize); 3] =
    [("eye", Live::SLOTS - 3, 3), ("turn", Live::SLOTS - 2, 3), ("optics", Live::SLOTS - 1, 4)];

/// Changes to one use of a group, such as a stage that is to be seen from elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Graft {
    /// That node's path.
    pub path: String,
    /// Those of its inputs that the group has take the place of the node's own.
    pub inputs: Node,
    /// One more node for the group, which sees all the others. It is called [`Graft::NODE`].
    pub node: Node,
}

impl Graft {
    /// The name of the node that it adds.
    pub const NODE: &str = "__graft";
}

/// For each value, whether it changes with the viewpoint. A repeat does so as a whole.
pub(crate) fn moving(typed: &Typed) -> Vec<bool> {
    let slots: u32 = VIEWPOINT.iter().map(|(_, slot, _)| 1 << slot).sum();
    let mut moves = vec![false; typed.values.len()];
    loop {
        let known = moves.clone();
        for (id, value) in typed.values.iter().enumerate() {
            moves[id] = match value.op {
                Op::Carried(looped) | Op::Result(looped) => {
                    typed.loops[looped].kind == LoopKind::Repeat && typed.loops[looped].reads().any(|read| moves[read])
                }
                _ => {
                    let sets = typed.sets_of(value).map(|set| set.dispatch);
                    value.call().is_some_and(|call| call.uses().live & slots != 0)
                        || value.reads().map(|(_, field)| field.id).chain(sets).any(|source| moves[source])
                }
            };
        }
        if moves == known {
            return moves;
        }
    }
}
