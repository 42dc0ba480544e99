//! Carries out a preview's [`Graft`].

use std::sync::Arc;

use eddyline_graph::{Expr, Kind};

use super::calls::Given;
use super::scope::Scope;
use super::{Expander, Wish};
use crate::expanded::Argument;
use crate::origin::Origin;
use crate::{Graft, VIEWPOINT};

/// Where the nodes that a preview brings are expanded: among the built-in kinds, with the viewpoint in sight.
pub(super) fn preview_scope<'a>(around: &Scope<'a>) -> Scope<'a> {
    let mut scope = around.apart();
    let live = VIEWPOINT.map(|(name, slot, width)| (name, Argument::Numbers(Expr::live(slot, width))));
    scope.parameters.values.extend(live);
    scope
}

impl<'a> Expander<'a, '_> {
    fn graft_at(&self, origin: &Origin) -> Option<&'a Graft> {
        let graft = self.request.preview?.graft.as_ref()?;
        (graft.path.ends_with(&origin.name) && graft.path == origin.path()).then_some(graft)
    }

    pub(super) fn graft_inputs(&mut self, kind: &Kind, origin: &Arc<Origin>, scope: &Scope<'a>, given: &mut Given<'a>) {
        for (name, input) in self.graft_at(origin).iter().flat_map(|graft| &graft.inputs.inputs) {
            if let Some(port) = kind.inputs().get(name) {
                given.insert(name, self.argument(name, input, Wish::of(port), &mut preview_scope(scope), origin));
            }
        }
    }

    pub(super) fn graft_node(&mut self, group: &Arc<Origin>, inner: &mut Scope<'a>) {
        if let Some(graft) = self.graft_at(group) {
            let origin = Origin::new(Graft::NODE, None, Some(group));
            let outputs = self.node(Graft::NODE, &graft.node, &origin, inner);
            self.probe(&origin, outputs.as_ref());
        }
    }
}
