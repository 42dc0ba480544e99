//! Carries out what an editor lays over a graph for a while: inputs that are being dragged, and objects that are hidden.

use std::sync::Arc;

use eddyline_graph::{Expr, Handle, Kind};

use super::Expander;
use super::calls::Given;
use super::scope::Outputs;
use crate::expanded::Argument;
use crate::origin::Origin;

impl<'a> Expander<'a, '_> {
    /// The live slot of the parameter or the input with this path, if it is steered.
    ///
    /// It is made to depend on the time, so that it is planned as keys would be. The plan then assumes nothing of it.
    pub(super) fn steered(&self, path: &str) -> Option<Argument> {
        let (slot, _, &width) = self.request.overrides.steered.get_full(path)?;
        let nothing = Expr::apply("*", vec![0.0.into(), Expr::of_clock("time")?]).ok()?;
        Expr::apply("+", vec![Expr::live(slot, width), nothing]).ok().map(Argument::Numbers)
    }

    /// Steers a node's inputs, and takes away its amount if it is hidden.
    pub(super) fn override_inputs(&self, kind: &'a Kind, origin: &Origin, given: &mut Given<'a>) {
        if self.request.overrides.is_empty() {
            return;
        }
        let path = origin.path();
        let is_hidden = self.request.overrides.hidden.contains(&path);
        for (name, _) in kind.inputs() {
            let zero = (is_hidden && amount(kind) == Some(name)).then(|| Argument::Numbers(0.0.into()));
            given.extend(zero.or_else(|| self.steered(&format!("{path}.{name}"))).map(|it| (name.as_str(), it.into())));
        }
    }

    /// A hidden node that has no amount gives zero for each field, and its records are left out of all lists.
    pub(super) fn override_outputs(&mut self, kind: &Kind, origin: &Origin, outputs: &mut Outputs<'a>) {
        let hidden = &self.request.overrides.hidden;
        if hidden.is_empty() || amount(kind).is_some() || !hidden.contains(&origin.path()) {
            return;
        }
        for (_, output) in outputs {
            match output {
                Argument::Wire(_) => *output = Argument::Numbers(0.0.into()),
                other => self.left_out.extend(other.clone().items()),
            }
        }
    }

    pub(super) fn is_left_out(&self, item: &Argument) -> bool {
        let is_it =
            |other: &Argument| matches!((item, other), (Argument::Record(a), Argument::Record(b)) if Arc::ptr_eq(a, b));
        self.left_out.iter().any(is_it)
    }
}

fn amount(kind: &Kind) -> Option<&String> {
    let mut inputs = kind.inputs().iter();
    inputs
        .find(|(_, port)| port.gizmo.as_ref().is_some_and(|gizmo| gizmo.handle == Handle::Amount))
        .map(|(name, _)| name)
}
