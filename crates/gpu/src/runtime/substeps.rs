//! Cuts a simulation's frame into steps: by a count, or at the pace that its own state sets.

use eddyline_compile::{Clock, Count, Step, TextureId};

use super::Runtime;
use crate::Error;

/// A pace is read again after this many steps, which bounds the work that a refusal wastes.
const LONGEST_ROUND: u32 = 32;

/// What a simulation's `pace` holds.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    steps_per_second: f64,
    /// How many of the latest steps it left untaken, because they were too long.
    refused: u32,
}

impl Runtime {
    pub(super) fn simulate(&mut self, node: &str, count: Count, body: &[Step], frame: Clock) -> Result<(), Error> {
        let substeps = match count.control {
            None => count.most,
            Some(pace) if count.is_paced => return self.keep_pace(node, pace, count.most, body, frame),
            Some(wanted) => {
                let wanted = f64::from(self.read(wanted, 1)?[0]);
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
        frame.substeps(substeps, &watched).into_iter().try_for_each(|step| self.run(body, step))
    }

    /// Shares what is left of the frame among equal steps, and again after each round of them.
    fn keep_pace(&mut self, node: &str, pace: TextureId, most: u32, body: &[Step], frame: Clock) -> Result<(), Error> {
        let mut latest = self.paces.remove(&pace).map_or_else(|| self.read_pace(pace), Ok)?;
        // What is left, and each step's length, are shares of the frame.
        let (mut left, mut taken, mut fewest) = (1.0, 0, 1);
        loop {
            let wanted = (latest.steps_per_second * left * frame.dt).ceil().clamp(f64::from(fewest), f64::MAX);
            let planned = allowed(f64::from(taken) + wanted, most, node, frame)? - taken;
            let (round, length) = (planned.min(LONGEST_ROUND), left / f64::from(planned));
            for step in 0..round {
                self.run(body, frame.part(1.0 - left + f64::from(step) * length, length))?;
            }

            latest = self.read_pace(pace)?;
            let done = round.saturating_sub(latest.refused);
            let undone = planned - done;
            if undone == 0 {
                self.paces.insert(pace, latest);
                return Ok(());
            }
            (left, taken) = (f64::from(undone) * length, taken + done);
            // Steps that were refused come back shorter, whatever the pace says, so that this ends.
            fewest = if done < round { undone + undone.div_ceil(8) } else { 1 };
        }
    }

    fn read_pace(&mut self, pace: TextureId) -> Result<Pace, Error> {
        let numbers = self.read(pace, 2)?;
        Ok(Pace { steps_per_second: numbers[0].into(), refused: numbers[1] as u32 })
    }
}

/// A whole number of steps for one frame, unless it is past `most` or is NaN.
fn allowed(needed: f64, most: u32, node: &str, frame: Clock) -> Result<u32, Error> {
    if needed <= f64::from(most) {
        return Ok(needed as u32);
    }
    Err(Error::TooManySteps { node: node.into(), needed: needed as f32, most, frame: frame.frame + 1.0 })
}
