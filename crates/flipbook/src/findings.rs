//! Puts the checks into words, each with what to change.

use std::fmt;

use crate::{Checks, Clipped, Finding, Overlap, ReplayError, Schedule, Seam};

/// Past this error, ghosts of the two cells can be seen.
const TOLERABLE_ERROR: f32 = 0.1;
const TOLERABLE_OVERLAP: f32 = 0.1;
const TOLERABLE_CLIPPING: f32 = 0.02;
/// Past this share of a cell, one vector no longer says where the picture goes.
const TOLERABLE_MOTION: f32 = 0.05;
/// Under this share of its texels, a sheet has much to gain from tight cells.
const SPARSE: f32 = 0.4;
const MORE_CELLS: &str = "use more cells, or a shorter stretch of time";

impl Checks {
    pub(crate) fn explained(&self, schedule: &Schedule, fps: f64) -> Vec<Finding> {
        let findings = [
            Some(self.replay.map_or_else(|| no_replay(schedule, fps), replay)),
            self.motion.map(motion),
            pace(schedule, fps),
            self.seam.map(|measured| seam(measured, schedule.stretch.is_loop)),
            self.overlap.map(overlap),
            Some(clipping(&self.clipped)),
            Some(self.edges()),
        ];
        findings.into_iter().flatten().collect()
    }

    pub(crate) fn packing(&self, is_tight: bool) -> Finding {
        let [coverage, cutout] = [self.coverage, self.cutout].map(percent);
        let text = format!("{coverage} of the texels hold the effect, and the cut-out is {cutout} of the quad");
        if is_tight {
            let advice =
                "these cells are tight, so an engine's own flipbook node can't play them: for that, use --tight none";
            noted("coverage", text, advice)
        } else if self.coverage < SPARSE {
            noted(
                "coverage",
                text,
                "--tight fits each frame to its cell, if your shader undoes that, as --target's does",
            )
        } else {
            judged("coverage", text, true, "")
        }
    }

    fn edges(&self) -> Finding {
        let sides: Vec<_> = self.touches.iter().map(|side| format!("{side:?}").to_lowercase()).collect();
        let text =
            if sides.is_empty() { "clear on every side".into() } else { format!("touched: {}", sides.join(", ")) };
        let advice = "leave out any backdrop or bloom, as `--set transparent=true` does in the gallery; \
                      then widen the view, or fade the effect sooner";
        judged("edges", text, sides.is_empty(), advice)
    }
}

/// A table, with the advice under each line that has some.
impl fmt::Display for Checks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |Finding { name, text, is_ok, advice }: &Finding| {
            let advice = advice.as_ref().map_or(String::new(), |advice| format!("\n{:16}→ {advice}", ""));
            format!("  {:5}{name:9}{text}{advice}", if *is_ok { "ok" } else { "LOOK" })
        };
        f.write_str(&self.findings.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

fn judged(name: &str, text: String, is_ok: bool, advice: &str) -> Finding {
    Finding { name: name.into(), text, is_ok, advice: (!is_ok).then(|| advice.into()) }
}

/// A finding that is no fault, but has advice all the same.
fn noted(name: &str, text: String, advice: &str) -> Finding {
    Finding { is_ok: true, ..judged(name, text, false, advice) }
}

fn percent(share: f32) -> String {
    if share > 0.0 && share < 0.0005 { "under 0.1%".into() } else { format!("{:.1}%", 100.0 * share) }
}

/// The flags that cover the same time with a whole number of frames to each cell, and at least two.
fn respaced(schedule: &Schedule, fps: f64) -> String {
    let (first, cells) = (schedule.cells[0], schedule.cells.len() as u64);
    let (end, steps) = if schedule.stretch.is_loop { (schedule.end(), cells) } else { (schedule.last(), cells - 1) };
    let step = (end - first).div_ceil(steps).max(2);
    let ratio = (step * steps) as f64 / (end - first) as f64;
    let (fps, first) = ((fps * ratio * 1e3).round() / 1e3, (first as f64 * ratio).round() as u64);
    format!("--set fps={fps} --frames {first}-{}x{step}", first + (cells - 1) * step)
}

fn no_replay(schedule: &Schedule, fps: f64) -> Finding {
    if (0..schedule.cells.len()).any(|cell| schedule.witnesses(cell).next().is_some()) {
        return noted("replay", "not measured, as there are only vectors".into(), "write the picture's sheet as well");
    }
    let advice = match schedule.cells.len() {
        1 => "give it more than one frame".into(),
        _ => format!("to measure it, and for better vectors, use {}", respaced(schedule, fps)),
    };
    noted("replay", "not measured, as no frame lies between the cells".into(), &advice)
}

fn replay(ReplayError { frames, without_motion, with_motion }: ReplayError) -> Finding {
    let plain = format!("error over {frames} in-between frames: {} by plain blending", percent(without_motion));
    let Some(moved) = with_motion else {
        let advice = format!("add vectors with -o motion=PATH, or {MORE_CELLS}");
        return judged("replay", plain, without_motion <= TOLERABLE_ERROR, &advice);
    };
    let text = format!("{plain}, {} with motion vectors", percent(moved));
    if moved > without_motion + 0.001 {
        return judged("replay", text, false, "the vectors don't help: leave them out, or use more cells");
    }
    let cut = if moved < without_motion {
        format!(" ({:.0}% less)", 100.0 - 100.0 * moved / without_motion)
    } else {
        String::new()
    };
    judged("replay", text + &cut, moved <= TOLERABLE_ERROR, MORE_CELLS)
}

fn motion(usual: f32) -> Finding {
    let text = format!("the faster parts cross {} of a cell in a step", percent(usual));
    let advice =
        format!("to stay under 5%, use {:.1} times the cells or that much less time", usual / TOLERABLE_MOTION + 0.05);
    judged("motion", text, usual <= TOLERABLE_MOTION, &advice)
}

/// An even fit to whole frames may alternate between two steps, which a player with one rate shows as a judder.
fn pace(schedule: &Schedule, fps: f64) -> Option<Finding> {
    let steps = (0..schedule.cells.len()).map(|cell| schedule.step_from(cell));
    let (shortest, longest) = (steps.clone().min()?, steps.max()?);
    let text = format!("cells are {shortest} to {longest} frames apart");
    match longest - shortest {
        0 => None,
        1 => Some(judged("pace", text, shortest >= 4, &format!("for equal steps, use {}", respaced(schedule, fps)))),
        _ => Some(noted("pace", text, "play them by the manifest's `times`")),
    }
}

fn seam(Seam { step, mean_step, largest_step }: Seam, is_loop: bool) -> Finding {
    let [own, mean, largest] = [step, mean_step, largest_step].map(percent);
    let text = format!("the last cell is {own} from the first; other steps are {mean} on average, and up to {largest}");
    let is_hidden = step <= largest_step * 1.02 + 1e-4;
    if is_loop {
        judged("seam", text, is_hidden, "lengthen the overlap of --loop, or the pre-roll")
    } else if is_hidden {
        judged("seam", text, true, "")
    } else {
        noted("seam", text, "if it is to repeat, add --loop")
    }
}

fn overlap(Overlap { brightness, contrast }: Overlap) -> Finding {
    let change = |ratio: f32| format!("{:+.1}%", 100.0 * (ratio - 1.0));
    let text = format!("against the rest, brightness is {} and edge contrast {}", change(brightness), change(contrast));
    let is_ok = (brightness - 1.0).abs().max((contrast - 1.0).abs()) <= TOLERABLE_OVERLAP;
    judged("overlap", text, is_ok, "lengthen the pre-roll until the effect is steady, or make the loop longer")
}

fn clipping(clipped: &[Clipped]) -> Finding {
    let some = clipped.iter().filter(|clipped| clipped.share > 0.0);
    let each: Vec<_> = some.map(|Clipped { output, share }| format!("{} of `{output}`", percent(*share))).collect();
    let text = if each.is_empty() { "none".into() } else { each.join(", ") };
    let is_ok = clipped.iter().all(|clipped| clipped.share <= TOLERABLE_CLIPPING);
    judged("clipped", text, is_ok, "scale or tone-map it to lie from 0 to 1, or write an .exr")
}
