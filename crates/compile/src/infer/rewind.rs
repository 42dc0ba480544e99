//! Works a field out again as it was one step earlier, by copying the nodes that it is made from.

use std::collections::{BTreeSet, HashMap};

use eddyline_graph::{Diagnostic, Expr};

use super::Inferrer;
use crate::typed::{Bound, Call, Field, Op, Value, ValueId};

/// The earlier copy of each value that has one.
type Copies = HashMap<ValueId, ValueId>;

impl Inferrer<'_> {
    /// Only nodes that change with the clock are copied. What a loop carries, and footage, stay as they are now.
    pub(super) fn rewind(&mut self, bound: &Bound) -> Result<Bound, Diagnostic> {
        let mut copies = Copies::new();
        for id in self.makings(bound) {
            let value = &self.typed.values[id];
            let changes =
                |call: &&Call| call.uses().time || call.reads().any(|(_, read)| copies.contains_key(&read.id));
            let Some(call) = value.call().filter(changes) else { continue };
            let inputs = call.inputs.iter().map(|input| earlier(input, &copies)).collect::<Result<_, _>>()?;
            let uniforms = call.uniforms.iter().map(Expr::rewound).collect::<Result<_, _>>()?;
            let op = Op::Call(Call { inputs, uniforms, ..call.clone() });
            let copy =
                Value { ty: value.ty.clone(), op, within: value.within, sibling: None, origin: value.origin.clone() };
            copies.insert(id, self.typed.values.len());
            self.typed.values.push(copy);
        }
        earlier(bound, &copies)
    }

    /// A wire's value and those that it is made from, each after its inputs.
    fn makings(&self, bound: &Bound) -> BTreeSet<ValueId> {
        let mut found = BTreeSet::new();
        let mut pending = if let Bound::Field(field) = bound { vec![field.id] } else { Vec::new() };
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self.typed.values[id].reads().map(|(_, field)| field.id));
            }
        }
        found
    }
}

fn earlier(bound: &Bound, copies: &Copies) -> Result<Bound, Diagnostic> {
    Ok(match bound {
        Bound::Field(Field { id, ty }) => Bound::Field(Field { id: *copies.get(id).unwrap_or(id), ty: ty.clone() }),
        Bound::Numbers(numbers) => Bound::Numbers(numbers.rewound()?),
        Bound::Choice(_) | Bound::Ramp(_) | Bound::List(_) => bound.clone(),
    })
}
