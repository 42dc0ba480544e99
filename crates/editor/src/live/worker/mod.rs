//! The thread's loop: plan what has changed, step towards the wanted frame, then show it.
//!
//! One plan steps the simulations. The viewer, the thumbnails, the probes and so on have plans of their own that
//! follow its state, so that looking at something never changes the kernels that make the result.

mod cache;
mod points;
mod refining;
mod shots;
mod tiles;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use eddyline_compile::{Clock, Content, Encoding, FrameIndex, Output, Plan, Pointer, Preview, Signal, Space, Wanted};
use eddyline_gpu::Gpu;
use eddyline_graph::{Diagnostics, Element, Node};
use eddyline_render::{Effect, Error};

use super::follower::{Follower, Look, PLANS, Planned, compile, read};
use super::simulator::Simulator;
use super::steering::Helm;
use super::{Cost, Orders, Report, Scene, Shared, dots, lens, signal_at};
use crate::picture::{Form, Picture, Pipelines};
use crate::session::Level;
use cache::Cache;
use points::Reach;
use refining::Refining;
use shots::Shots;

/// Thumbnails wait this long after an edit, and then take at most one part in `THUMBNAIL_REST` of the time.
const QUIET: Duration = Duration::from_millis(400);
const THUMBNAIL_REST: u32 = 8;
const UNIT_SQUARE: Space = Space { axes: 2, resolution: [1; 3], origin: [0.0; 3], extent: [1.0; 3] };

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
            if let Err(error) = outcome {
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
        (self.report.film, self.report.cache_budget) = (self.film().cloned().unwrap_or_default(), self.cache_budget());
        self.report.plans = PLANS.get();
        self.shared.desk().report = Arc::new(self.report.clone());
        self.context.request_repaint();
    }

    fn obey(&mut self, orders: Orders, effect: &Arc<Effect>) -> Result<(), Error> {
        let old = std::mem::replace(&mut self.orders, orders);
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

    /// While the viewed value is broken, its scene stays as it was.
    fn find_scene(&mut self, effect: &Effect) {
        let Report { survey, scene, shot, reach, .. } = &mut self.report;
        if self.orders.viewed.as_ref().is_some_and(|path| survey.at(path) == Some(&Content::Other)) {
            return;
        }
        let found = Scene::of(effect, survey, &self.orders);
        if found.as_ref().map(std::mem::discriminant) != scene.as_deref().map(std::mem::discriminant) {
            (*shot, *reach) = (None, None);
        }
        *scene = found.map(Arc::new);
    }

    /// Tells each follower what it is to show.
    fn aim(&mut self) {
        let (Orders { thumbnails, probes, counted, .. }, around) = (&self.orders, self.surroundings());
        let thumbnails = thumbnails.iter().filter_map(|path| self.look(path, |signal| lens::thumbnail(signal, around)));
        let thumbnails = thumbnails.filter(|look| look.lens.is_some()).collect();
        let probes = probes.iter().filter_map(|path| self.look(path, lens::probe).or_else(|| self.count(path)));
        let probes = probes.filter(|look| !look.signal.is_function()).collect();
        let counts = counted.iter().filter_map(|path| self.count(path)).collect();
        self.view.aim(&self.orders, self.viewed());
        self.counts.aim(&self.orders, counts);
        self.table.aim(&self.orders, self.columns().into_iter().map(|(_, look)| look).collect());
        self.thumbnails.aim(&self.orders, thumbnails);
        self.probes.aim(&self.orders, probes);
    }

    fn look(&self, path: &str, lens: impl FnOnce(Signal) -> Option<Node>) -> Option<Look> {
        let signal = signal_at(&self.report.survey, path).filter(|signal| !signal.is_repeated)?;
        Some(Look { path: path.into(), signal, lens: lens(signal) })
    }

    /// The box that values with no grid are shown over.
    fn surroundings(&self) -> Space {
        let firsts = self.report.survey.outputs.iter().filter_map(|(path, outputs)| Some((path, &outputs.first()?.1)));
        let grids = firsts.filter_map(|(path, first)| Some((path, first.signal()?.space?)));
        let shallowest = grids.min_by_key(|(path, _)| (path.matches('/').count(), *path));
        self.report.domain.or(shallowest.map(|(_, space)| space)).unwrap_or(UNIT_SQUARE)
    }

    /// What the viewer needs, of which the first is its picture.
    fn viewed(&self) -> Vec<Look> {
        let plate = self.orders.plate.as_ref().filter(|_| self.report.plate_fault.is_none());
        let view = |signal| {
            let plated = plate.and_then(|plate| lens::over_plate(signal, plate));
            plated.or_else(|| lens::view(signal, self.orders.volume, self.surroundings()))
        };
        let pictured = || self.flowing().or_else(|| self.look(self.orders.viewed.as_ref()?, view));
        self.dotted().unwrap_or_else(|| Vec::from_iter(pictured()))
    }

    fn plate_fault(&self, effect: &Effect) -> Option<String> {
        let alone = effect.with_document(lens::plate_alone(self.orders.plate.as_ref()?));
        let fault = alone.and_then(|alone| alone.check(&self.gpu.target())).err()?.0.into_iter().next()?;
        Some(fault.message.trim_start_matches("`file`: ").into())
    }

    fn flowing(&self) -> Option<Look> {
        let path = self.orders.viewed.as_ref().filter(|_| self.orders.is_flowing)?;
        self.look(path, |signal| lens::flowing(signal, self.surroundings())).filter(|look| look.lens.is_some())
    }

    /// Plans the simulator for the graph's result; or for the viewed value, if the result can't give it state.
    /// While neither can be planned, the last good plan goes on.
    fn plan(&mut self, effect: &Effect, is_edited: bool) -> Result<(), Error> {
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

    fn work(&mut self) -> Result<(), Error> {
        let now = Instant::now();
        if self.is_shown && self.is_shot && self.can_refine() && self.thumbnails_due.is_none_or(|due| due > now) {
            return self.refine();
        }
        let Some(simulator) = &mut self.simulator else {
            (self.is_shown, self.is_shot, self.frame_due, self.thumbnails_due) = (true, true, None, None);
            self.report.placeholder = self.placeholder();
            return Ok(());
        };
        let is_frame_due = self.frame_due.is_some_and(|due| due <= now);
        if self.is_shown && !self.is_shot && !is_frame_due {
            self.thumbnails_due = self.thumbnails_due.map(|due| due.max(now + QUIET));
            return self.shoot(self.report.frame);
        }
        if self.is_shown && !self.orders.viewing.is_moving && self.thumbnails_due.is_some_and(|due| due <= now) {
            if self.report.is_behind {
                self.catch_up();
                return Ok(());
            }
            self.thumbnails_due = None;
            self.prepare_takes()?;
            self.make_thumbnails()?;
            self.count_points();
            self.thumbnails_rested = Instant::now()
                + THUMBNAIL_REST * now.elapsed().min(Duration::from_secs(1)) * u32::from(self.orders.is_playing);
            return Ok(());
        }
        let (timing, has_state) = (simulator.runtime.plan().timing, simulator.runtime.plan().has_state());
        if let Some(due) = self.frame_due.filter(|due| (self.is_shown || self.was_shown) && *due <= now) {
            self.frame_due = Some(now.max(due + Duration::from_secs_f64(timing.fps().recip())));
            (self.is_shown, self.was_shown, self.report.frame) = (false, false, self.report.frame + 1);
            self.is_stirred |= self.orders.pointer.is_pressed && has_state;
            simulator.is_live |= self.is_stirred;
            simulator.runtime.point(self.orders.pointer);
            if let Some((first, _)) =
                self.orders.looped.filter(|(_, last)| self.report.frame > *last && !self.is_stirred)
            {
                self.report.frame = first;
                simulator.seek(first)?;
            }
        } else if !self.is_shown && !simulator.is_live {
            simulator.runtime.point(Default::default());
        }
        if self.is_shown {
            return Ok(());
        }
        let frame = self.report.frame;
        self.refining.share = None;
        let is_recalled = self.recall(frame);
        if is_recalled && !self.needs_state(frame) {
            self.leave_simulator_behind();
            return self.shoot_anew(frame);
        }
        self.rejoin()?;
        let Some(simulator) = &mut self.simulator else { return Ok(()) };
        let is_timed = self.orders.is_timed && simulator.runtime.start_timing().is_ok();
        let before = simulator.runtime.steps();
        let is_stepping = simulator.frame() != Some(frame);
        self.helm.steer(&self.orders.steering, &mut simulator.runtime, is_stepping);
        let is_there = simulator.approach(frame)?;
        let has_stepped = before != simulator.runtime.steps();
        let share = simulator.runtime.steps().unwrap_or(0) as f32 / timing.steps_to(frame).max(1) as f32;
        self.report.busy = (!is_there && !is_recalled)
            .then(|| (if simulator.frame().is_some() { "Simulating" } else { "Pre-rolling" }, Some(share)));
        let reached = simulator.frame();
        if is_there {
            self.has_caught_up();
            self.report.placeholder = self.placeholder();
            // A frame that is being timed is made in full.
            if (!is_recalled || is_timed) && !self.is_shooting() {
                self.show(frame)?;
            }
            self.shoot_anew(frame)?;
            self.tabulate(frame)?;
            if has_stepped {
                self.report.milliseconds = 1e3 * now.elapsed().as_secs_f32();
            }
            (self.is_shown, self.was_shown) = (true, true);
            self.thumbnails_due = self.thumbnails_due.or(Some(self.thumbnails_rested));
        }
        if is_timed {
            self.tally(is_there && (has_stepped || !has_state))?;
        }
        reached.map_or(Ok(()), |frame| self.probe(frame))
    }

    fn placeholder(&self) -> Option<&'static str> {
        if self.orders.is_held {
            return Some("Press Space to run the graph again.");
        }
        let Some(path) = &self.orders.viewed else {
            return Some("Wire a node to the output, or select one and press V.");
        };
        match self.report.survey.at(path) {
            Some(Content::Record(_)) => Some("This is a record. View one of its fields, from the inspector."),
            Some(Content::List(_)) => Some("This is a list. View one of its items, inside a repeat over it."),
            Some(&Content::Field(signal)) if signal.points.is_some() && !dots::has_places(signal) => {
                Some("These points have no positions. The table has their values.")
            }
            None | Some(Content::Other) if self.report.errors.0.is_empty() => {
                Some("This can be shown once it runs, and it and what it reads are whole.")
            }
            _ => None,
        }
    }

    fn show(&mut self, frame: FrameIndex) -> Result<(), Error> {
        let (is_broken, is_flowing) = (!self.report.errors.0.is_empty(), self.orders.is_flowing);
        let (around, sight) = (self.surroundings(), self.sight());
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let is_flat = |look: &Look| {
            let is_plain = look.signal.space.is_some_and(|space| space.axes == 2 && !look.signal.is_on_faces);
            is_plain || (look.lens.is_some() && look.signal.points.is_none())
        };
        let viewed = &self.view.looks;
        let is_its_own =
            *viewed == self.simulated || (viewed.is_empty() && is_broken && self.simulated.iter().all(is_flat));
        let (runtime, looks) = if is_its_own {
            simulator.runtime.render_roughly(self.refining.further);
            simulator.runtime.render(frame)?;
            (&mut simulator.runtime, &self.simulated[..])
        } else {
            self.view.refine_next(self.refining.further);
            let Some(followed) = self.view.follow(effect, simulator, frame, &self.gpu)? else { return Ok(()) };
            followed
        };
        let Some(&Look { signal, .. }) = looks.first() else { return Ok(()) };
        // A frame that fails is not shown.
        runtime.finish()?;
        let mut count = None;
        if signal.points.is_some() {
            if sight.is_none() {
                return Ok(());
            }
            let measures = read(runtime, 1..looks.len())?;
            if self.reach.take_in(&measures) {
                self.aim();
                return self.show(frame);
            }
            count = Some(measures[0][0] as u32);
        }
        let is_volume = signal.space.is_some_and(|space| space.axes == 3);
        let is_straight = !is_volume || self.orders.volume.across == 2;
        let output = &runtime.plan().outputs[0];
        let form = Form {
            space: sight.map_or(signal.space.or(Some(around)).filter(|_| is_straight), |sight| Some(sight.space())),
            // Only the lens that shows a flow adds a channel to a flat vector.
            is_flowing: signal.element == Element::Vector && !is_volume && is_flowing && output.channels == 3,
            ..form_of(output, signal)
        };
        let values = runtime.lend(0)?;
        self.refining.share = runtime.refined_share();
        (self.report.sight, self.report.count) = (sight, count);
        self.report.shot.take_if(|shot| shot.is_free);
        self.report.picture = Some(Picture::paint(&self.pipelines, self.report.picture.as_ref(), &values, form));
        self.keep(frame);
        Ok(())
    }

    fn make_thumbnails(&mut self) -> Result<(), Error> {
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let followed = self.thumbnails.follow(effect, simulator, self.report.frame, &self.gpu);
        // A node that no output needs may fail as it runs. That is for the viewer to say, if it is viewed.
        let Ok(Some((runtime, looks))) = followed else { return Ok(()) };
        let pictures = looks.iter().enumerate().map(|(index, Look { path, signal, .. })| {
            let (form, last) = (form_of(&runtime.plan().outputs[index], *signal), self.report.thumbnails.get(path));
            Ok((path.clone(), Picture::paint(&self.pipelines, last, &runtime.lend(index)?, form)))
        });
        self.report.thumbnails = pictures.collect::<Result<_, Error>>()?;
        Ok(())
    }

    fn probe(&mut self, frame: FrameIndex) -> Result<(), Error> {
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let Some((runtime, looks)) = self.probes.follow(effect, simulator, frame, &self.gpu)? else { return Ok(()) };
        let plots: &mut HashMap<_, _> = Arc::make_mut(&mut self.report.plots);
        for (look, values) in looks.iter().zip(read(runtime, 0..looks.len())?) {
            plots.entry(look.path.clone()).or_default().insert(frame, values[0]);
        }
        Ok(())
    }

    fn tally(&mut self, is_whole_frame: bool) -> Result<(), Error> {
        let Some(Simulator { runtime, .. }) = &mut self.simulator else { return Ok(()) };
        let (spent, _) = runtime.stop_timing()?;
        let (runtime, plan) = (&*runtime, runtime.plan());
        // The parts of a pass can't be timed apart, so they share its time equally.
        let costs = plan.passes.iter().zip(spent).flat_map(|(pass, spent)| {
            let stored = pass.parts.iter().filter_map(|part| Some((part, part.writes?)));
            let milliseconds = 1e3 * spent.time.as_secs_f32() / stored.clone().count() as f32;
            stored.map(move |(part, id)| Cost {
                path: part.name.clone(),
                milliseconds,
                texture: (id, runtime.bytes_of(id)),
            })
        });
        if is_whole_frame || self.report.costs.is_empty() {
            self.report.costs = Arc::new(costs.collect());
        }
        Ok(())
    }
}

/// What the output that shows a value holds.
fn form_of(output: &Output, signal: Signal) -> Form {
    match signal.points {
        Some(_) => Form { is_dotted: true, ..Form::of(output, dots::shown_as(signal.element)) },
        None => Form::of(output, signal.element),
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
