//! Chooses the plan that simulates, and hands it to the simulator.

use std::collections::HashSet;
use std::sync::Arc;

use eddyline_compile::{Clock, Encoding, Plan, Pointer, Preview, Wanted};
use eddyline_graph::Diagnostics;
use eddyline_render::{Effect, Error};

use super::Worker;
use crate::live::Changes;
use crate::live::follower::{Look, compile};
use crate::live::simulator::Simulator;
use crate::session::Level;

impl Worker {
    /// Plans the simulator for the graph's result; or for the viewed value, if the result can't give it state.
    /// While neither can be planned, the last good plan goes on.
    pub(super) fn plan(&mut self, effect: &Effect, is_edited: bool) -> Result<(), Error> {
        let result = self
            .orders
            .result
            .as_ref()
            .and_then(|path| self.look(path, |_| None).or_else(|| self.count(path)))
            .filter(|look| look.signal.space.is_some() || look.signal.points.is_some());
        let (result, viewed) = (Vec::from_iter(result), self.viewed());
        let compile = |looks: &[Look], follows| compile(effect, looks, &self.orders.runs, follows, &self.gpu);
        let mut chosen =
            (!result.is_empty()).then(|| (self.result.get_or_insert_with(|| compile(&result, false)).clone(), &result));
        if !viewed.is_empty() && viewed != result {
            let needed = compile(&viewed, true).map(|plan| plan.states.clone()).unwrap_or_default();
            // A river's bed can't follow the pointer if the river has to settle after each move.
            let is_drawn_on = self.orders.is_stand_in && (is_edited || self.simulated == viewed);
            // With no state to hand on, the result's plan would only replay every stroke a second time.
            let serves = |plan: &Plan| {
                (plan.has_state() || !self.orders.is_flowing)
                    && !(is_drawn_on && needed.is_empty())
                    && needed.iter().all(|state| plan.states.iter().any(|has| has.name == state.name))
            };
            if !matches!(&chosen, Some((Ok(plan), _)) if serves(plan)) {
                chosen = Some((compile(&viewed, false), &viewed));
            }
        }
        let (plan, looks) = match chosen {
            Some((Ok(plan), looks)) => (plan, looks),
            broken => {
                let unplanned =
                    || self.orders.result.iter().map(|name| Wanted { name: name.clone(), encoding: Encoding::Floats });
                let why = || effect.preview(&unplanned().collect::<Vec<_>>(), &Preview::default(), &self.gpu.target());
                self.report.errors = broken.map_or_else(|| why().err(), |(plan, _)| plan.err()).unwrap_or_default();
                let upstream = self.orders.viewed.as_ref().map(|path| upstream(effect, path)).unwrap_or_default();
                let is_beside_the_point = |node: &String| !upstream.contains(node.split('/').next().unwrap_or(node));
                self.report.errors.0.sort_by_key(|error| error.node.as_ref().is_some_and(is_beside_the_point));
                self.report.busy = None;
                return Ok(());
            }
        };
        self.report.errors = Diagnostics::default();
        self.report.domain = plan.states.iter().find_map(|state| state.space);
        self.report.can_stir = heeds_pointer(&plan);
        match &mut self.simulator {
            Some(_) if !is_edited && self.simulated == *looks => {}
            Some(simulator) => {
                // A paused simulation is held through a drag, and runs again at its end.
                if simulator.change(&self.gpu, plan, self.orders.is_playing || self.orders.steering.is_dragging())? {
                    self.report.plots = Arc::default();
                    // Starting again in play is from the top, not a long wait for the frame that it had reached.
                    if self.orders.is_playing && !simulator.is_live && simulator.runtime.plan().has_state() {
                        (self.report.frame, self.was_shown) = (0, false);
                    }
                }
            }
            None => self.simulator = Some(Simulator::new(&self.gpu, plan)?),
        }
        self.simulated.clone_from(looks);
        Ok(())
    }

    /// Sees that no runtime goes on with a file that has changed since `old`.
    pub(super) fn forget_files(&mut self, old: &Changes) {
        let changed = self.orders.changes.iter().filter(|(asset, count)| old.get(asset) != Some(count));
        if let Some(simulator) = &mut self.simulator {
            simulator.stale.extend(changed.map(|(asset, _)| asset.clone()));
        }
        (self.view, self.thumbnails, self.probes, self.counts, self.table, self.shots) = Default::default();
    }
}

/// Tries a drag on each of its expressions.
fn heeds_pointer(plan: &Plan) -> bool {
    let still = Clock { time: 1.0, dt: 1.0, frame: 1.0, ..Clock::default() };
    let dragged = Clock { pointer: [0.6, 0.4].map(|at| Pointer { position: [at; 2], is_pressed: true }), ..still };
    let mut uniforms = plan.passes.iter().flat_map(|pass| &pass.uniforms);
    uniforms.any(|uniform| uniform.evaluate(&still).map(f32::to_bits) != uniform.evaluate(&dragged).map(f32::to_bits))
}

/// The nodes of the top graph that the value with this path is made from.
pub fn upstream(effect: &Effect, path: &str) -> HashSet<String> {
    let (wires, mut found) = (Level::at(effect, &[]).wired().wires(), HashSet::new());
    let mut pending = Vec::from_iter(path.split(['/', '.']).next());
    while let Some(node) = pending.pop() {
        if found.insert(node.to_owned()) {
            pending.extend(
                wires.iter().filter(|(_, socket)| socket.node() == Some(node)).filter_map(|(plug, _)| plug.node()),
            );
        }
    }
    found
}
