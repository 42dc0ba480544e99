//! Pruning: disconnects the values that nothing has come to need, such as the branch for a sparse grid where the grid is
//! dense. Only inference can tell which they are. As readers, they would keep other values from being fused.

use crate::implicit;
use crate::typed::{Bound, Call, Loop, Op, Typed};

pub(crate) fn prune(mut typed: Typed) -> Typed {
    let results = typed.outputs.iter().map(|output| output.value);
    let mut pending: Vec<_> = results.chain(typed.loops.iter().flat_map(Loop::reads)).collect();
    let mut is_needed = vec![false; typed.values.len()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_needed[id], true) {
            let value = &typed.values[id];
            let inputs = value.call().into_iter().flat_map(Call::fields).chain(value.reads().map(|(_, field)| field));
            pending.extend(inputs.map(|field| field.id).chain(typed.tile_reads(value)));
            pending.extend(typed.sets_of(value).map(|set| set.dispatch));
        }
    }
    for (value, is_needed) in typed.values.iter_mut().zip(is_needed) {
        if !is_needed && value.call().is_some() {
            let nothing = Call::of(&implicit::CONVERT, vec![Bound::Numbers(0.0.into())], value.ty.element);
            (value.op, value.sibling) = (Op::Call(nothing), None);
        }
    }
    typed
}
