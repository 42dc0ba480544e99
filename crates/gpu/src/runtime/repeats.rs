//! Runs a repeat. One that can end early is ended by the device where it can be, and otherwise by waiting for each run.

use eddyline_compile::{Clock, Count, ResourceId, Step};

use super::Runtime;
use super::journal::Question;
use crate::Error;
use crate::gates::Decision;

/// A [`Step::Repeat`].
#[derive(Clone, Copy)]
pub(super) struct Repeat<'a> {
    pub count: Count,
    pub depth: usize,
    pub swaps: &'a [(ResourceId, ResourceId)],
    pub kept: &'a [(ResourceId, ResourceId)],
    pub gate: Option<usize>,
    pub body: &'a [Step],
}

impl Runtime {
    pub(super) fn repeat(&mut self, repeat: Repeat<'_>, clock: Clock) -> Result<(), Error> {
        let Repeat { count, gate, body, .. } = repeat;
        let Some(until) = count.control else {
            return (0..count.most).try_for_each(|run| self.run_once(repeat, run, clock, |_| Ok(())));
        };
        // Behind a gate there is no waiting for anything.
        let can_record = |step: &Step| match *step {
            Step::Repeat { count, gate, .. } => count.control.is_none() || self.runs_to_record(count, gate).is_some(),
            _ => true,
        };
        match gate.zip(self.runs_to_record(count, gate)) {
            Some((gate, recorded)) if body.iter().flat_map(Step::flattened).all(can_record) => {
                let outer = self.dispatcher.gate.clone();
                let result = self.repeat_behind_gate(repeat, until, gate, recorded, clock);
                self.dispatcher.gate = outer;
                result
            }
            _ => self.repeat_and_wait(repeat, until, clock),
        }
    }

    /// A short loop is recorded whole. A long one gets a few more runs than it has lately needed, if the step can be taken again.
    fn runs_to_record(&self, count: Count, gate: Option<usize>) -> Option<u32> {
        let gate = gate.filter(|_| !self.is_watched())?;
        if count.most <= Count::MOST_RECORDED {
            return Some(count.most);
        }
        let needed = self.forecast.runs.get(&gate).filter(|_| self.forecast.is_trusted)?;
        Some(count.most.min(needed + 1 + needed / 4))
    }

    fn repeat_behind_gate(
        &mut self,
        repeat: Repeat<'_>,
        until: ResourceId,
        gate: usize,
        recorded: u32,
        clock: Clock,
    ) -> Result<(), Error> {
        let (most, outer) = (repeat.count.most, self.dispatcher.gate.clone());
        let [next_run, if_odd] = self.gates.as_ref().expect("a plan with a gate has them").counts(gate);
        let is_guessed = most > Count::MOST_RECORDED;
        for run in 0..recorded {
            self.run_once(repeat, run, clock, |this| {
                // The decision before the last has already counted it.
                if run + 1 == recorded && run > 0 && !is_guessed {
                    return Ok(());
                }
                let until = &this.stores[this.current[until]];
                let decision = Decision { gate, until, outer: outer.as_ref(), run, recorded, most };
                this.gates.iter().try_for_each(|gates| gates.decide(&mut this.dispatcher, &decision))
            })?;
            self.dispatcher.gate = Some(next_run.clone());
        }
        self.dispatcher.gate = Some(if_odd);
        if is_guessed && !self.journal.unasked.contains(&Question::Runs { gate }) {
            self.journal.unasked.push(Question::Runs { gate });
        }
        repeat.kept.iter().try_for_each(|&(first, second)| self.copy(second, first))
    }

    fn repeat_and_wait(&mut self, repeat: Repeat<'_>, until: ResourceId, clock: Clock) -> Result<(), Error> {
        let (mut runs, mut has_ended) = (0, false);
        while runs < repeat.count.most && !has_ended {
            let is_last = runs + 1 == repeat.count.most;
            has_ended = self.run_once(repeat, runs, clock, |this| Ok(is_last || this.wait_for(until, 1)?[0] > 0.0))?;
            runs += 1;
        }
        if let Some(gate) = repeat.gate {
            self.forecast.runs.entry(gate).and_modify(|needed| *needed = runs.max(*needed)).or_insert(runs);
        }
        repeat.kept.iter().filter(|_| runs % 2 == 1).try_for_each(|&(first, second)| self.copy(second, first))
    }

    /// One run, and then `after`, which sees the resources as the body did.
    pub(super) fn run_once<T>(
        &mut self,
        repeat: Repeat<'_>,
        run: u32,
        mut clock: Clock,
        after: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        clock.iterations[repeat.depth] = run;
        let swapped = if run % 2 == 1 { repeat.swaps } else { &[] };
        swapped.iter().for_each(|&(a, b)| self.current.swap(a, b));
        let result = self.run(repeat.body, &clock).and_then(|()| after(self));
        swapped.iter().for_each(|&(a, b)| self.current.swap(a, b));
        result
    }
}
