//! Lets a preview look at one run of a repeat.
//!
//! The repeat is expanded as usual, and then a second time with its count cut short and the next run peeled off. The
//! nodes of that run lie in no loop, so they can be looked at like any other. Culling drops whichever copy isn't read.

use std::sync::Arc;

use eddyline_graph::{Diagnostic, Node};

use super::Expander;
use super::scope::{Outputs, Scope};
use crate::Preview;
use crate::expanded::{LoopKind, Statement};
use crate::origin::Origin;

impl<'a> Expander<'a, '_> {
    /// The run of a zone that is wanted, if it is being looked into.
    pub(super) fn seen_run(&self, zone: &Origin) -> Option<u32> {
        self.request.preview.filter(|_| self.is_probing)?.runs.get(&zone.path()).copied()
    }

    pub(super) fn probe_start(&mut self, zone: &Origin, state: &Outputs<'a>) {
        let name = format!("{}{}", zone.name, Preview::START);
        self.probe(&Origin::new(&name, zone.place.as_ref(), zone.group.as_ref()), Some(state));
    }

    pub(super) fn repeat(
        &mut self,
        name: &'a str,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        let Some(run) = self.seen_run(origin) else { return self.iterate(LoopKind::Repeat, name, node, origin, scope) };
        let (outputs, count) = self.unseen(name, node, u32::MAX, origin, scope)?;
        self.runs.insert(origin.path(), count);
        let Some(last) = count.checked_sub(1) else { return Ok(outputs) };

        let (run, assertions) = (run.min(last), self.assertions.len());
        let (state, _) = self.unseen(name, node, run, origin, scope)?;
        self.probe_start(origin, &state);
        scope.define(name, Some(state));
        let outer_iteration = scope.parameters.iteration.replace(f64::from(run).into());
        self.nodes(&node.bodies[0].nodes, scope);
        scope.parameters.iteration = outer_iteration;
        self.assertions.truncate(assertions);
        Ok(outputs)
    }

    /// A copy of the loop that runs at most `most` times, and whose nodes can't be named. Gives its count too.
    fn unseen(
        &mut self,
        name: &'a str,
        node: &'a Node,
        most: u32,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<(Outputs<'a>, u32), Diagnostic> {
        scope.define(name, Some(Vec::new()));
        self.is_probing = false;
        let outputs = self.iterate(LoopKind::Repeat, name, node, origin, scope);
        self.is_probing = true;
        scope.close(name, node);
        let outputs = outputs?;
        let Some(Statement::Loop(looped)) = self.statements.last_mut() else { unreachable!("a loop is stated last") };
        looped.count = looped.count.min(most);
        Ok((outputs, looped.count))
    }
}
