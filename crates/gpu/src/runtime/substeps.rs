//! Cuts a simulation's frame into steps: by a count, or at the pace that its own state sets.

use eddyline_compile::{Clock, Count, Plan, ResourceId, Step};

use super::Runtime;
use super::journal::Question;
use crate::Error;

/// Once steps have been refused, the pace is read again after this many, which bounds the work that more refusals waste.
const LONGEST_ROUND: u32 = 32;

/// A [`Step::Simulate`].
#[derive(Clone, Copy)]
pub(super) struct Simulation<'a> {
    pub node: &'a str,
    pub count: Count,
    pub earlier_pace: Option<ResourceId>,
    pub body: &'a [Step],
}

impl Runtime {
    pub(super) fn simulate(&mut self, simulation: Simulation<'_>, frame: Clock) -> Result<(), Error> {
        let Simulation { node, count, body, .. } = simulation;
        let substeps = match count.control {
            None => count.most,
            Some(pace) if count.is_paced => return self.keep_pace(simulation, pace, frame),
            Some(wanted) => {
                let wanted = f64::from(self.wait_for(wanted, 1)?[0]);
                // Fewer steps than were wanted still fill the frame, but only its author may ask for that.
                let is_capped = count.most < Count::MOST_SUBSTEPS && wanted > f64::from(count.most);
                if is_capped {
                    count.most
                } else {
                    allowed(wanted.ceil().clamp(1.0, f64::MAX), count.most, node, frame)?
                }
            }
        };
        let plan = self.plan.clone();
        let passes = body.iter().flat_map(Step::flattened).filter_map(|step| match step {
            Step::Pass(index) => Some(&plan.passes[*index]),
            _ => None,
        });
        let values = passes.flat_map(|pass| &pass.uniforms).map(|uniform| &uniform.value);
        let watched: Vec<_> = values.filter(|value| value.is_ahead()).collect();
        frame.substeps(substeps, &watched).iter().try_for_each(|step| self.run(body, step))
    }

    /// Cuts the frame into equal steps by the pace of a frame before, which is known without waiting. If some are
    /// refused, what is left of the frame is shared out again, at the latest pace. A guess is that none will be.
    fn keep_pace(&mut self, simulation: Simulation<'_>, pace: ResourceId, frame: Clock) -> Result<(), Error> {
        let (Simulation { node, count, earlier_pace, body }, steps) = (simulation, self.forecast.steps + 1);
        let mut steps_per_second = match earlier_pace {
            Some(earlier) => self.pass_pace_on(pace, earlier)?,
            None => self.wait_for(pace, 1)?[0].into(),
        };
        // What is left, and each step's length, are shares of the frame.
        let (mut left, mut taken, mut fewest, mut longest_round) = (1.0, 0, 1, u32::MAX);
        loop {
            let wanted = (steps_per_second * left * frame.dt).ceil().clamp(f64::from(fewest), f64::MAX);
            let planned = allowed(f64::from(taken) + wanted, count.most, node, frame)? - taken;
            let (round, length) = (planned.min(longest_round), left / f64::from(planned));
            for step in 0..round {
                self.run(body, &frame.part(1.0 - left + f64::from(step) * length, length))?;
            }
            if let Some(earlier) = earlier_pace.filter(|_| self.forecast.is_trusted) {
                return self.ask_of(pace, Question::Pace { earlier, steps });
            }

            let latest = self.wait_for(pace, 2)?;
            steps_per_second = latest[0].into();
            let done = round.saturating_sub(latest[1] as u32);
            let undone = planned - done;
            if undone == 0 {
                self.forecast.paces.extend(earlier_pace.map(|earlier| ((earlier, steps + 1), steps_per_second)));
                return Ok(());
            }
            (left, taken) = (f64::from(undone) * length, taken + done);
            (longest_round, self.forecast.is_doubted) = (LONGEST_ROUND, true);
            // Steps that were refused come back shorter, whatever the pace says, so that this ends.
            fewest = if done < round { undone + undone.div_ceil(8) } else { 1 };
        }
    }

    /// Gives the pace of a frame before, and puts the present one in its place.
    fn pass_pace_on(&mut self, pace: ResourceId, earlier: ResourceId) -> Result<f64, Error> {
        let steps = self.forecast.steps;
        if !self.forecast.paces.contains_key(&(earlier, steps)) {
            for (resource, steps) in [(earlier, steps), (pace, steps + 1)] {
                let reading = self.wait_for(resource, 1)?[0];
                self.forecast.paces.insert((earlier, steps), reading.into());
            }
        }
        self.forecast.paces.retain(|&(_, known), _| known + Plan::LAG as u64 >= steps);
        self.copy(pace, earlier)?;
        Ok(self.forecast.paces[&(earlier, steps)])
    }
}

/// A whole number of steps for one frame, unless it is past `most` or is NaN.
fn allowed(needed: f64, most: u32, node: &str, frame: Clock) -> Result<u32, Error> {
    if needed <= f64::from(most) {
        return Ok(needed as u32);
    }
    Err(Error::TooManySteps { node: node.into(), needed: needed as f32, most, frame: frame.frame + 1.0 })
}
