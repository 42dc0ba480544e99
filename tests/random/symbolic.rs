//! Runs a plan on symbols in place of numbers. A symbol is a digest of the whole history of a
//! value, so a pass that reads the wrong resource, or runs at the wrong time, makes another symbol.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use eddyline_compile::{Clock, Count, Pass, Plan, ResourceId, Source, Step};

pub type Symbol = u64;

/// What the node `name` makes of some stored values and readings of the clock.
pub fn made_by(name: &str, inputs: &BTreeSet<Symbol>) -> Symbol {
    let mut hasher = DefaultHasher::new();
    (name, inputs).hash(&mut hasher);
    hasher.finish()
}

pub fn reading(clock_value: f64) -> Symbol {
    (clock_value as f32).to_bits().into()
}

/// Whether a repeat ends on this value: any rule will do that both evaluations follow.
pub fn stops(until: Symbol) -> bool {
    until.is_multiple_of(3)
}

pub fn substeps(wanted: Symbol, most: u32) -> u32 {
    1 + (wanted % u64::from(most)) as u32
}

/// The clock of each substep of a step.
pub fn substep_clocks(step: Clock, count: u32) -> Vec<Clock> {
    let dt = step.dt / f64::from(count);
    let mut clocks = vec![step; count as usize];
    for (substep, clock) in (0..count).zip(&mut clocks) {
        (clock.time, clock.dt) = (step.time + f64::from(substep) * dt, dt);
    }
    clocks
}

/// A device whose resources hold symbols.
pub struct Machine<'a> {
    plan: &'a Plan,
    resources: Vec<Option<Symbol>>,
    /// The frame that the state is at.
    frame: u64,
}

impl<'a> Machine<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, resources: vec![None; plan.resources.len()], frame: u64::MAX }
    }

    pub fn render(&mut self, frame: u64) -> Vec<Symbol> {
        let Plan { programs, timing, outputs, .. } = self.plan;
        if frame < self.frame {
            self.run(&programs.constant, timing.after(0));
            self.run(&programs.start, timing.after(0));
            self.frame = 0;
        }
        for step in self.frame..frame {
            if step == 0 {
                self.run(&programs.prepare, timing.after(0));
            }
            self.run(&programs.advance, timing.after(step));
        }
        self.frame = frame;
        self.run(&programs.present, timing.after(frame));
        outputs.iter().map(|output| self.read(output.resource)).collect()
    }

    fn read(&self, resource: ResourceId) -> Symbol {
        self.resources[resource].unwrap_or_else(|| panic!("t{resource} is read before it is written in\n{}", self.plan))
    }

    fn run(&mut self, steps: &[Step], clock: Clock) {
        for step in steps {
            match step {
                Step::Pass(index) => self.pass(&self.plan.passes[*index], &clock),
                Step::Copy { from, to } => self.resources[*to] = Some(self.read(*from)),
                Step::Move { from, to } => {
                    (self.resources[*to], self.resources[*from]) = (Some(self.read(*from)), None);
                }
                Step::Repeat { count, depth, swaps, kept, body, .. } => {
                    let runs = self.repeat(*count, *depth, swaps, body, clock);
                    for &(first, second) in kept.iter().filter(|_| runs % 2 == 1) {
                        self.resources[first] = self.resources[second];
                    }
                }
                Step::Simulate { count, body, .. } => {
                    let count = count.control.map_or(count.most, |wanted| substeps(self.read(wanted), count.most));
                    substep_clocks(clock, count).into_iter().for_each(|clock| self.run(body, clock));
                }
            }
        }
    }

    fn pass(&mut self, pass: &Pass, clock: &Clock) {
        let plan = self.plan;
        let mut made = Vec::new();
        for (index, part) in pass.parts.iter().enumerate() {
            // Only the stages of a chain are in order, and what they pass on lies in the arena.
            let is_passed_on = |id: ResourceId| {
                plan.resources[id].is_in_arena() && pass.parts[..index].iter().any(|part| part.writes == Some(id))
            };
            let read = |source: &Source| match *source {
                Source::Part(earlier) => made[earlier],
                Source::Resource(id) => {
                    let is_safe = is_passed_on(id) || pass.writes().all(|written| written != id);
                    assert!(is_safe, "`{}` writes what it reads in\n{plan}", pass.name);
                    self.read(id)
                }
            };
            let is_own = |node: &String| *node == part.name || part.fused.contains(node);
            let changing =
                pass.uniforms.iter().filter(|uniform| is_own(&uniform.node) && uniform.value.constant().is_none());
            let readings = changing.map(|uniform| reading(uniform.value.evaluate(clock)[0]));
            made.push(made_by(&part.name, &part.reads.iter().map(read).chain(readings).collect()));
            part.writes.iter().for_each(|&id| self.resources[id] = Some(made[index]));
        }
    }

    fn repeat(
        &mut self,
        count: Count,
        depth: usize,
        swaps: &[(ResourceId, ResourceId)],
        body: &[Step],
        mut clock: Clock,
    ) -> u32 {
        let mut runs = 0;
        let mut is_done = false;
        while runs < count.most && !is_done {
            clock.iterations[depth] = runs;
            let swapped = if runs % 2 == 1 { swaps } else { &[] };
            swapped.iter().for_each(|&(a, b)| self.resources.swap(a, b));
            self.run(body, clock);
            is_done = count.control.is_some_and(|until| stops(self.read(until)));
            swapped.iter().for_each(|&(a, b)| self.resources.swap(a, b));
            runs += 1;
        }
        runs
    }
}
