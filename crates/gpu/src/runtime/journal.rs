//! What has been submitted and not yet heard back from.
//!
//! A step asks questions of the device, and hears the answers two steps later or when a result is fetched. If one is
//! a failure, nothing made since is handed out. If one shows that a guess was wrong, the state is put back and all
//! that has been done since is done again, with no guessing.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use eddyline_compile::{Clock, Plan, ResourceId};

use super::Runtime;
use crate::Error;
use crate::readback::Transfer;
use crate::store::Store;

/// Frames that are rendered with no step between them still have their questions answered before there are more than this.
const MOST_ENTRIES: usize = 32;

/// An output on its way back. Later frames can be made while it is.
#[derive(Clone)]
pub struct Capture {
    pub(super) output: usize,
    pub(super) transfer: Arc<Mutex<Option<Result<Captured, Error>>>>,
}

pub(super) struct Captured {
    pub entries: Transfer,
    /// How many points or tiles are live, if it lies on those; and where the tiles are.
    pub count: Option<Transfer>,
    pub list: Option<Transfer>,
}

#[derive(Default)]
pub(super) struct Journal {
    entries: VecDeque<Entry>,
    /// The questions of the deed that is being recorded, and those that it is to ask at its end.
    asked: Vec<(Question, Transfer)>,
    pub unasked: Vec<Question>,
    /// The passes with overrun flags that have run since those were last asked about.
    pub may_have_overrun: BTreeSet<usize>,
    /// Copies of the state that no entry holds.
    spare_states: Vec<Vec<Store>>,
}

/// What steps are recorded by, in place of waiting.
#[derive(Default)]
pub(super) struct Forecast {
    /// For each earlier pace, what is to set the step from so many steps.
    pub paces: HashMap<(ResourceId, u64), f64>,
    /// How many live tiles each set has, if that has been waited for since it was last counted.
    pub tiles: HashMap<usize, u32>,
    /// The runs that each gated loop has lately needed.
    pub runs: HashMap<usize, u32>,
    /// The steps before the one that is being recorded, and whether that may guess.
    pub steps: u64,
    pub is_trusted: bool,
    /// Whether what is being recorded may take it that there is room for its points.
    pub guesses_room: bool,
    /// Whether the next may not, since a guess has lately been wrong.
    pub is_doubted: bool,
}

impl Forecast {
    /// Drops what held only for a state that is being replaced.
    pub fn forget_state(&mut self) {
        self.paces.clear();
        self.tiles.clear();
    }
}

struct Entry {
    deed: Deed,
    questions: Vec<(Question, Transfer)>,
    /// The state before it, if it is a step that may have to be taken again.
    before: Option<Vec<Store>>,
}

#[derive(Clone)]
pub(super) enum Deed {
    /// Takes the state on from so many steps, and checks it. The clock is that at the step's start.
    Step(u64, Box<Clock>),
    Check(Box<Clock>),
    Present(Box<Clock>),
    Capture(Capture),
    Lend(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    /// What is a simulation's pace after this many steps, and were any of its substeps refused?
    Pace {
        earlier: ResourceId,
        steps: u64,
    },
    /// How many runs did a loop need, and were there enough?
    Runs {
        gate: usize,
    },
    /// How many points did one of a pass's reservations come to, and did they fit in the room that there was?
    Points {
        pass: usize,
        index: usize,
        capacity: u32,
    },
    /// Did a pass have to end a user's loop?
    Overrun {
        pass: usize,
        frame: f64,
    },
    Assertion {
        index: usize,
        frame: f64,
    },
}

impl Capture {
    pub(super) fn put(&self, transfer: Option<Result<Captured, Error>>) -> Option<Result<Captured, Error>> {
        std::mem::replace(&mut self.transfer.lock().unwrap_or_else(PoisonError::into_inner), transfer)
    }
}

impl Runtime {
    /// Waits until all that has been done is known to be right.
    pub fn settle(&mut self) -> Result<(), Error> {
        self.settle_while(|_| true).map(drop)
    }

    /// Hears the answers that a new step must know, which are those from before the last.
    pub(super) fn settle_for_step(&mut self) -> Result<(), Error> {
        let is_step = |entry: &&Entry| matches!(entry.deed, Deed::Step(..) | Deed::Check(_));
        self.settle_while(|this| this.journal.entries.iter().filter(is_step).count() >= Plan::LAG).map(drop)
    }

    pub(super) fn settle_for(&mut self, capture: &Capture) -> Result<(), Error> {
        let is_it =
            |entry: &Entry| matches!(&entry.deed, Deed::Capture(own) if Arc::ptr_eq(&own.transfer, &capture.transfer));
        self.settle_while(|this| this.journal.entries.iter().any(is_it)).map(drop)
    }

    /// Records and submits a deed. If it fails, an earlier failure or a wrong guess may be why.
    pub(super) fn carry_out(&mut self, deed: Deed) -> Result<(), Error> {
        self.settle_while(|this| this.journal.entries.len() >= MOST_ENTRIES)?;
        match self.record(deed.clone()) {
            Err(_) if self.settle_while(|_| true)? => self.record(deed),
            result => result,
        }
    }

    fn record(&mut self, deed: Deed) -> Result<(), Error> {
        self.forecast.guesses_room = false;
        let (mut before, plan) = (None, self.plan.clone());
        self.journal.asked.clear();
        self.journal.unasked.clear();
        match &deed {
            Deed::Step(steps, clock) => {
                if !self.is_prepared {
                    self.run(&plan.programs.prepare, &self.clock(0))?;
                    self.is_prepared = true;
                }
                // Taking a step again would clear the overrun flags of work that isn't done again.
                let is_barred =
                    std::mem::take(&mut self.forecast.is_doubted) || !self.journal.may_have_overrun.is_empty();
                let may_guess = !is_barred && !self.is_watched() && plan.guesses();
                let is_unsure = self.journal.entries.iter().any(|entry| {
                    entry.questions.iter().any(|(question, _)| matches!(question, Question::Points { .. }))
                });
                before = (may_guess || is_unsure).then(|| self.set_state_aside()).transpose()?;
                self.gates.iter_mut().for_each(|gates| gates.begin_step());
                (self.forecast.is_trusted, self.forecast.steps) = (may_guess, *steps);
                self.forecast.guesses_room = may_guess;
                let result = self.run(&plan.programs.advance, &clock.stepping(*steps == 0));
                self.forecast.is_trusted = false;
                if let Some(before) = before.take_if(|_| may_guess && result.is_err()) {
                    // Its own guess may be why.
                    self.put_back(before)?;
                    self.forecast.is_doubted = true;
                    return self.record(deed);
                }
                result?;
                self.check(&Clock { pointer: clock.pointer, live: clock.live, ..plan.timing.after(steps + 1) })?;
            }
            Deed::Check(clock) => self.check(clock)?,
            Deed::Present(clock) => {
                self.forecast.guesses_room = !std::mem::take(&mut self.forecast.is_doubted) && !self.is_watched();
                self.present(&plan.programs.present, clock)?;
                self.ask_about_overruns(clock.frame);
                plan.outputs.iter().try_for_each(|output| self.play(&[output.resource], clock))?;
            }
            Deed::Capture(capture) => {
                let output = &plan.outputs[capture.output];
                let count = output.points.or(output.tiles.map(|tiles| tiles.count));
                let count = count.map(|count| self.start_reading(count)).transpose()?;
                let list = output.tiles.map(|tiles| self.start_reading(tiles.list)).transpose()?;
                capture.put(Some(Ok(Captured { entries: self.start_reading(output.resource)?, count, list })));
            }
            Deed::Lend(output) => self.copy_to_lent(*output)?,
        }
        self.forecast.guesses_room = false;
        std::mem::take(&mut self.journal.unasked).into_iter().try_for_each(|question| self.ask(question))?;
        self.dispatcher.recorder.submit()?;
        let questions = std::mem::take(&mut self.journal.asked);
        if questions.is_empty() && self.journal.entries.is_empty() {
            self.journal.spare_states.extend(before);
        } else {
            self.journal.entries.push_back(Entry { deed, questions, before });
        }
        Ok(())
    }

    fn check(&mut self, clock: &Clock) -> Result<(), Error> {
        let plan = self.plan.clone();
        self.run(&plan.programs.check, clock)?;
        self.ask_about_overruns(clock.frame);
        self.journal
            .unasked
            .extend((0..plan.assertions.len()).map(|index| Question::Assertion { index, frame: clock.frame }));
        Ok(())
    }

    fn ask_about_overruns(&mut self, frame: f64) {
        self.journal.unasked.extend(
            std::mem::take(&mut self.journal.may_have_overrun)
                .into_iter()
                .map(|pass| Question::Overrun { pass, frame }),
        );
    }

    fn ask(&mut self, question: Question) -> Result<(), Error> {
        let resource = match question {
            Question::Runs { gate } => {
                let outcome = self.gates.as_ref().expect("a plan with a gate has them").outcome(gate);
                let transfer = self.readback.start(&self.gpu, &mut self.dispatcher.recorder, &outcome)?;
                self.journal.asked.push((question, transfer));
                return Ok(());
            }
            Question::Overrun { pass, .. } => {
                self.plan.passes[pass].overrun_flag.expect("only a pass with an overrun flag is asked")
            }
            Question::Assertion { index, .. } => self.plan.assertions[index].resource,
            Question::Pace { .. } | Question::Points { .. } => unreachable!("these are asked as soon as they can be"),
        };
        self.ask_of(resource, question)
    }

    pub(super) fn ask_of(&mut self, resource: ResourceId, question: Question) -> Result<(), Error> {
        let transfer = self.start_reading(resource)?;
        self.journal.asked.push((question, transfer));
        Ok(())
    }

    fn set_state_aside(&mut self) -> Result<Vec<Store>, Error> {
        let has_room = |copies: &Vec<Store>| {
            let mut pairs = self.plan.states.iter().zip(copies);
            pairs.all(|(state, copy)| copy.planned.size == self.stores[state.resource].planned.size)
        };
        self.journal.spare_states.retain(has_room);
        let copies = self.journal.spare_states.pop().map_or_else(|| self.room_for_state(), Ok)?;
        let mut pairs = self.plan.states.iter().zip(&copies);
        pairs.try_for_each(|(state, copy)| self.dispatcher.copy(&self.stores[state.resource], copy))?;
        Ok(copies)
    }

    /// Hears from the oldest entries for as long as `is_wanted` says. Gives whether anything was done again.
    fn settle_while(&mut self, is_wanted: impl Fn(&Self) -> bool) -> Result<bool, Error> {
        let mut has_redone = false;
        while is_wanted(self)
            && let Some(entry) = self.journal.entries.pop_front()
        {
            let later: Vec<_> = self.journal.entries.iter().map(|entry| entry.deed.clone()).collect();
            match self.hear(entry, &later) {
                Ok(is_redone) => has_redone |= is_redone,
                Err(error) => return Err(self.abandon(&later, error)),
            }
        }
        Ok(has_redone)
    }

    fn hear(&mut self, Entry { deed, questions, before }: Entry, later: &[Deed]) -> Result<bool, Error> {
        let (mut was_wrong, mut failure, mut alerts) = (false, None, Vec::new());
        for (question, transfer) in questions {
            let channels = if let Question::Pace { .. } = question { 2 } else { 1 };
            let answer = self.readback.floats(&self.gpu, transfer, channels)?;
            match question {
                Question::Pace { earlier, steps } => {
                    self.forecast.paces.insert((earlier, steps + 1), answer[0].into());
                    was_wrong |= answer[1] > 0.0;
                }
                Question::Runs { gate } => {
                    self.forecast.runs.insert(gate, answer[0] as u32);
                    was_wrong |= answer[1] > 0.0;
                }
                // Whatever was counted after a wrong guess means nothing.
                Question::Points { pass, index, capacity } if !was_wrong => {
                    was_wrong = answer[0].is_nan() || answer[0] > capacity as f32;
                    self.keep_ahead(&self.plan.clone().passes[pass].reservations[index], answer[0])?;
                }
                Question::Overrun { pass, frame } if answer[0] != 0.0 => {
                    let pass = &self.plan.passes[pass];
                    failure.get_or_insert(Error::Endless { node: pass.name.clone(), fused: pass.others(), frame });
                }
                Question::Assertion { index, frame } if answer[0] > 0.0 || answer[0].is_nan() => {
                    let (assertion, excess) = (&self.plan.assertions[index], answer[0]);
                    if assertion.is_warning {
                        alerts.push((index, frame, excess));
                    } else {
                        failure.get_or_insert(Error::Assertion { assertion: assertion.clone().into(), excess, frame });
                    }
                }
                Question::Points { .. } | Question::Overrun { .. } | Question::Assertion { .. } => {}
            }
        }
        if !was_wrong {
            alerts.into_iter().for_each(|(index, frame, value)| self.alerts.raise(index, frame, value));
            self.journal.spare_states.extend(before);
            return failure.map_or(Ok(false), Err);
        }
        self.dispatcher.recorder.counts.waits += 1;
        // A frame that was presented left the state as the next step found it.
        let before = before.or_else(|| self.journal.entries.iter_mut().find_map(|entry| entry.before.take()));
        self.discard()?;
        before.map_or(Ok(()), |before| self.put_back(before))?;
        for deed in [&deed].into_iter().chain(later) {
            self.forecast.is_doubted = true;
            self.record(deed.clone())?;
        }
        Ok(true)
    }

    fn put_back(&mut self, copies: Vec<Store>) -> Result<(), Error> {
        self.forecast.tiles.clear();
        let mut pairs = self.plan.states.iter().zip(&copies);
        pairs.try_for_each(|(state, copy)| self.dispatcher.copy(copy, &self.stores[state.resource]))?;
        self.journal.spare_states.push(copies);
        Ok(())
    }

    /// Forgets the entries, and any overrun flags that their work has set.
    fn discard(&mut self) -> Result<(), Error> {
        self.journal.spare_states.extend(self.journal.entries.drain(..).filter_map(|entry| entry.before));
        let mut flags = self.plan.passes.iter().filter_map(|pass| pass.overrun_flag);
        flags.try_for_each(|overrun_flag| self.dispatcher.clear(&self.stores[overrun_flag]))
    }

    /// A failure leaves no state to go on from, and is the outcome of all that has been captured since.
    fn abandon(&mut self, later: &[Deed], error: Error) -> Error {
        for deed in later {
            if let Deed::Capture(capture) = deed {
                capture.put(Some(Err(error.clone())));
            }
        }
        self.steps = None;
        self.discard().err().unwrap_or(error)
    }
}
