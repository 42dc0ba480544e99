//! The thread's loop: plan what has changed, step towards the wanted frame, then show it.
//!
//! One plan steps the simulations. The viewer, the thumbnails, the probes and so on have plans of their own that
//! follow its state, so that looking at something never changes the kernels that make the result.

mod cache;
mod looks;
mod planning;
mod playing;
mod points;
mod probes;
mod refining;
mod shots;
mod thumbnails;
mod tiles;
mod timing;
mod viewer;

use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use eddyline_gpu::Gpu;
use eddyline_render::{Effect, Error};

use super::follower::{Follower, Look, PLANS, Planned};
use super::simulator::Simulator;
use super::steering::Helm;
use super::{Orders, Report, Shared};
use crate::picture::Pipelines;
use cache::Cache;
pub use planning::upstream;
use points::Reach;
use refining::Refining;
use shots::Shots;
use thumbnails::QUIET;
use tiles::Census;

pub struct Worker {
    gpu: Gpu,
    pipelines: Arc<Pipelines>,
    shared: Arc<Shared>,
    context: egui::Context,
    orders: Orders,
    effect: Option<Arc<Effect>>,
    report: Report,
    /// The plan of the graph's result, which lasts until the next edit.
    result: Option<Planned>,
    simulator: Option<Simulator>,
    /// What the simulator's own output is.
    simulated: Vec<Look>,
    view: Follower,
    thumbnails: Follower,
    probes: Follower,
    counts: Follower,
    table: Follower,
    reach: Reach,
    helm: Helm,
    cache: Cache,
    shots: Shots,
    refining: Refining,
    census: Census,
    /// When the next frame is due, and the next thumbnails, if any are.
    frame_due: Option<Instant>,
    thumbnails_due: Option<Instant>,
    thumbnails_rested: Instant,
    is_shown: bool,
    /// Whether the viewport has been answered since its view last moved.
    is_shot: bool,
    /// Whether this frame has been shown at all. Play goes on from it even if edits never let up.
    was_shown: bool,
    is_stirred: bool,
}

impl Worker {
    pub fn new(gpu: Gpu, shared: Arc<Shared>, context: egui::Context) -> Self {
        let pipelines = Arc::new(Pipelines::new(&gpu));
        Self {
            report: Report { pipelines: Some(pipelines.clone()), ..Report::default() },
            pipelines,
            gpu,
            shared,
            context,
            orders: Orders::default(),
            effect: None,
            result: None,
            simulator: None,
            simulated: Vec::new(),
            view: Follower::default(),
            thumbnails: Follower::default(),
            probes: Follower::default(),
            counts: Follower::default(),
            table: Follower::default(),
            reach: Reach::default(),
            helm: Helm::default(),
            cache: Cache::default(),
            frame_due: None,
            thumbnails_due: None,
            thumbnails_rested: Instant::now(),
            shots: Shots::default(),
            refining: Refining::default(),
            census: Census::default(),
            is_shown: true,
            is_shot: true,
            was_shown: false,
            is_stirred: false,
        }
    }

    pub fn run(mut self) {
        let mut count = 0;
        loop {
            let mut desk = self.shared.desk();
            let due = if self.is_shown && self.is_shot && !self.can_refine() {
                self.frame_due.into_iter().chain(self.thumbnails_due.filter(|_| !self.orders.viewing.is_moving)).min()
            } else {
                Some(Instant::now())
            };
            let patience = due.map_or(Duration::from_secs(3600), |due| due.saturating_duration_since(Instant::now()));
            let waited =
                self.shared.bell.wait_timeout_while(desk, patience, |desk| desk.count == count && !desk.is_closing);
            desk = waited.unwrap_or_else(PoisonError::into_inner).0;
            if desk.is_closing {
                return;
            }
            let news = desk.effect.clone().filter(|_| desk.count != count).map(|effect| (desk.orders.clone(), effect));
            count = desk.count;
            drop(desk);

            let outcome = news.map_or(Ok(()), |(orders, effect)| self.obey(orders, &effect)).and_then(|()| self.work());
            if let Err(error) = outcome.and_then(|()| self.find_tiles()) {
                self.report.faults += 1;
                self.report.errors = error.into();
                (self.is_shown, self.frame_due, self.thumbnails_due, self.report.busy) = (true, None, None, None);
                (self.is_shot, self.refining.share) = (true, None);
            }
            if self.is_shown && self.is_shot && self.thumbnails_due.is_none() && !self.can_refine() {
                self.report.settled = count;
            }
            self.publish();
        }
    }

    fn publish(&mut self) {
        if let Some(simulator) = &self.simulator {
            (self.report.cached, self.report.is_live) = (simulator.cached(), simulator.is_live);
            self.report.memory = simulator.runtime.memory_bytes();
        }
        self.report.alerts = self.simulator.iter().flat_map(|simulator| simulator.runtime.alerts()).collect();
        (self.report.film, self.report.cache_budget) = (self.film().cloned().unwrap_or_default(), self.cache_budget());
        self.report.plans = PLANS.get();
        self.shared.desk().report = Arc::new(self.report.clone());
        self.context.request_repaint();
    }

    fn obey(&mut self, orders: Orders, effect: &Arc<Effect>) -> Result<(), Error> {
        let old = std::mem::replace(&mut self.orders, orders);
        if old.changes != self.orders.changes {
            self.forget_files(&old.changes);
        }
        self.review_cache(&old)?;
        let is_edited = old.revision != self.orders.revision || old.runs != self.orders.runs || self.effect.is_none();
        if old.runs.iter().any(|(zone, run)| self.orders.runs.get(zone).is_some_and(|now| now != run)) {
            self.report.plots = Arc::default();
        }
        if is_edited {
            self.report.survey = effect.survey_at(self.orders.runs.clone(), &self.gpu.target()).into();
            let steered = self.orders.steering.laid_over(effect, self.report.survey.errors.0.len(), &self.gpu.target());
            (self.effect, self.result) = (Some(steered), None);
            self.report.surveyed = self.orders.revision;
            self.report.busy = (self.simulator.is_none() && !self.orders.is_held).then_some(("Compiling", None));
            self.thumbnails_rested = self.thumbnails_rested.max(Instant::now() + QUIET);
            self.publish();
        }
        let effect = &self.effect.clone().unwrap_or_else(|| effect.clone());
        self.simulator.iter_mut().for_each(|it| self.helm.steer(&self.orders.steering, &mut it.runtime, false));
        let sight = |of: &Orders| (of.viewed.clone(), of.volume, of.points, of.is_flowing, of.is_held);
        let is_seen_anew = is_edited || sight(&old) != sight(&self.orders) || old.plate != self.orders.plate;
        if is_seen_anew {
            self.find_scene(effect);
            self.reach.follow(&self.orders, &self.report.survey);
            self.report.plate_fault = self.plate_fault(effect);
        }
        let planned = if is_seen_anew && !self.orders.is_held { self.plan(effect, is_edited) } else { Ok(()) };
        let has_other_cards = (&old.thumbnails, &old.counted) != (&self.orders.thumbnails, &self.orders.counted);
        if is_seen_anew || has_other_cards || (&old.probes, old.page) != (&self.orders.probes, self.orders.page) {
            self.aim();
        }
        let is_looked_at_anew = !old.viewing.has_same_eye(&self.orders.viewing);
        if is_looked_at_anew || is_seen_anew && self.report.errors.0.is_empty() {
            self.shots.forget();
        }
        self.is_shown &= !is_looked_at_anew;
        self.is_shot &= old.viewing == self.orders.viewing;
        planned?;
        if old.seek != self.orders.seek {
            (self.report.sought, self.report.frame) = self.orders.seek;
            (self.is_stirred, self.was_shown) = (false, false);
            self.simulator.iter_mut().try_for_each(|simulator| simulator.seek(self.report.frame))?;
        }
        let Orders { pointer, thumbnails, counted, is_playing, looped, viewing, .. } = old.clone();
        self.is_shown &=
            old == Orders { pointer, thumbnails, counted, is_playing, looped, viewing, ..self.orders.clone() };
        self.frame_due = self.orders.is_playing.then(|| self.frame_due.unwrap_or_else(Instant::now));
        if has_other_cards {
            self.thumbnails_due = Some(self.thumbnails_rested.max(Instant::now() + QUIET));
        }
        Ok(())
    }

    /// Does the most pressing piece of work.
    fn work(&mut self) -> Result<(), Error> {
        let now = Instant::now();
        if self.is_shown && self.is_shot && self.can_refine() && self.thumbnails_due.is_none_or(|due| due > now) {
            return self.refine();
        }
        if self.simulator.is_none() {
            (self.is_shown, self.is_shot, self.frame_due, self.thumbnails_due) = (true, true, None, None);
            self.report.placeholder = self.placeholder();
            return Ok(());
        }
        let is_frame_due = self.frame_due.is_some_and(|due| due <= now);
        if self.is_shown && !self.is_shot && !is_frame_due {
            self.thumbnails_due = self.thumbnails_due.map(|due| due.max(now + QUIET));
            return self.shoot(self.report.frame);
        }
        if self.is_shown && !self.orders.viewing.is_moving && self.thumbnails_due.is_some_and(|due| due <= now) {
            return self.fill_cards(now);
        }
        self.keep_time(now)?;
        if self.is_shown { Ok(()) } else { self.pursue_frame(now) }
    }
}
