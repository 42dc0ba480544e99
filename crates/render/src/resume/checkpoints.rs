//! A simulation's state on disk, at every so many frames.

use std::collections::BTreeSet;
use std::path::Path;

use eddyline_compile::Plan;
use eddyline_gpu::{Runtime, Snapshot};
use eddyline_graph::{Diagnostic, FrameIndex, FrameRange};
use eddyline_io::{Bundle, Label, Pattern, Share, digest, write_bundle};
use serde::{Deserialize, Serialize};

use super::{Identity, Revisions, Saving};
use crate::schedule::Schedule;
use crate::{Error, built_in};

/// Each state has a part: every channel of its texture as a little-endian f32, with x varying fastest.
/// Points have as many whole rows as they had then.
/// Version 1 has only the fields with no default.
#[derive(Clone, Serialize, Deserialize)]
struct Header {
    frame: FrameIndex,
    states: Vec<State>,
    /// The digests of the assertions that are known to have held, from the start to this frame.
    #[serde(default)]
    held: BTreeSet<String>,
    /// A digest of the built-in nodes and groups. It only helps to explain a refusal.
    #[serde(default)]
    library: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    name: String,
    lineage: String,
    #[serde(default)]
    revisions: Revisions,
}

impl Label for Header {
    const KIND: &'static str = "checkpoint";
    const VERSION: u32 = 2;
}

pub(crate) struct Checkpoints {
    pattern: Pattern,
    interval: u64,
    /// That of each one which this job writes, but for the frame.
    ours: Header,
    /// The frames that had one when the job began, up to which all of its assertions have held.
    proven: BTreeSet<FrameIndex>,
    /// Those that had any other. The job can't jump to them, or a failure on the way would go unseen.
    unproven: BTreeSet<FrameIndex>,
    resumes: bool,
}

impl Checkpoints {
    /// Refuses a folder that holds those of another simulation, so that they are neither used nor lost.
    pub fn open(saving: &Saving, plan: &Plan, identity: &Identity) -> Result<Self, Error> {
        let states = plan.states.iter().zip(&identity.states).map(|(state, origin)| State {
            name: state.name.clone(),
            lineage: origin.lineage.to_string(),
            revisions: origin.revisions.clone(),
        });
        let held = identity.assertions.iter().map(|origin| origin.digest().to_string()).collect();
        let mut checkpoints = Self {
            pattern: Pattern::new(&saving.folder.join("######.checkpoint")),
            interval: saving.interval.get(),
            ours: Header { frame: 0, states: states.collect(), held, library: built_in::digest().to_string() },
            proven: BTreeSet::new(),
            unproven: BTreeSet::new(),
            resumes: saving.resumes,
        };
        if plan.states.is_empty() || !saving.folder.is_dir() {
            return Ok(checkpoints);
        }
        let unreadable = |cause| Diagnostic::new(format!("cannot read {}: {cause}", saving.folder.display()));
        for frame in checkpoints.pattern.frames_on_disk().map_err(unreadable)? {
            let is_proven = checkpoints.find(frame)?.0.label.held.is_superset(&checkpoints.ours.held);
            if is_proven { &mut checkpoints.proven } else { &mut checkpoints.unproven }.insert(frame);
        }
        Ok(checkpoints)
    }

    /// The files to keep other simulations off, while there is no checkpoint to refuse them by.
    pub fn share(&self) -> Option<Share> {
        let states = self.ours.states.iter().map(|state| (&state.lineage, &state.revisions));
        let recipe = Some(digest(format!("{:?}", states.collect::<Vec<_>>()).as_bytes()).to_string());
        let is_wanted = self.proven.is_empty() && self.unproven.is_empty() && !self.ours.states.is_empty();
        is_wanted.then(|| Share { pattern: self.pattern.clone(), frames: [0, FrameRange::LAST_FRAME, 1], recipe })
    }

    /// The checkpoints that some frames would start from, and that aren't ready when they are come to.
    pub fn missing(&self, frames: &Schedule) -> impl Iterator<Item = FrameIndex> {
        frames
            .cut(self.interval)
            .map(|chunk| chunk.first() - chunk.first() % self.interval)
            .filter(|frame| self.unproven.contains(frame) || !self.pattern.at(*frame).exists())
    }

    /// Saves the state, if it is at a frame that should have a checkpoint and has none.
    pub fn keep(&self, runtime: &mut Runtime) -> Result<(), Error> {
        let frame = runtime.steps().and_then(|steps| steps.checked_sub(runtime.plan().timing.steps_to(0)));
        match frame {
            Some(frame) if self.unproven.contains(&frame) => {
                runtime.settle()?;
                self.prove(frame)
            }
            Some(frame) if frame.is_multiple_of(self.interval) && !self.pattern.at(frame).exists() => {
                let Snapshot { states, .. } = runtime.snapshot()?.expect("it has been started");
                let parts: Vec<_> = states.iter().map(|values| bytemuck::cast_slice(values)).collect();
                Ok(write_bundle(&self.pattern.at(frame), &Header { frame, ..self.ours.clone() }, &parts)?)
            }
            _ => Ok(()),
        }
    }

    /// Records in a checkpoint that our assertions have held up to it.
    fn prove(&self, frame: FrameIndex) -> Result<(), Error> {
        let (bundle, _) = self.find(frame)?;
        let header = Header { held: &bundle.label.held | &self.ours.held, ..bundle.label.clone() };
        let parts = bundle.parts().map_err(unusable)?;
        Ok(write_bundle(&self.pattern.at(frame), &header, &parts.iter().map(Vec::as_slice).collect::<Vec<_>>())?)
    }

    /// Jumps to the last checkpoint on the way to a frame, and says how many steps that saves.
    pub fn catch_up(&self, runtime: &mut Runtime, goal: FrameIndex) -> Result<u64, Error> {
        let plan = runtime.plan();
        let taken = runtime.steps().filter(|&steps| steps <= plan.timing.steps_to(goal));
        let nearest = self.proven.range(..=goal).next_back().map(|&frame| (frame, plan.timing.steps_to(frame)));
        let Some((frame, steps)) = nearest.filter(|&(_, steps)| self.resumes && Some(steps) > taken) else {
            return Ok(0);
        };

        let (bundle, places) = self.find(frame)?;
        let parts = bundle.parts().map_err(unusable)?;
        let states = plan.states.iter().zip(places).map(|(state, place)| {
            let resource = plan.resources[state.resource];
            let entry = resource.format.channels() * size_of::<f32>();
            let fits = |length: usize| {
                length.is_multiple_of(entry) && resource.with_entries((length / entry) as u64).is_some()
            };
            let part = parts.get(place).filter(|part| fits(part.len()));
            part.map(|part| bytemuck::pod_collect_to_vec(part))
                .ok_or_else(|| stale(&self.pattern.at(frame), &format!("its `{}` has another size", state.name), ""))
        });
        runtime.resume(&Snapshot { steps, states: states.collect::<Result<_, _>>()? })?;
        Ok(steps - taken.unwrap_or(0))
    }

    /// A frame's checkpoint, and where each of our states is in it. It may have others too.
    fn find(&self, frame: FrameIndex) -> Result<(Bundle<Header>, Vec<usize>), Diagnostic> {
        let path = self.pattern.at(frame);
        let bundle = Bundle::<Header>::open(&path).map_err(unusable)?;
        if bundle.label.frame != frame {
            let error = Diagnostic::new(format!("{} holds frame {}", path.display(), bundle.label.frame));
            return Err(error.help("give it its own name back, or remove it"));
        }
        let places = self.ours.states.iter().map(|state| self.place(state, &bundle.label, &path));
        let places = places.collect::<Result<_, _>>()?;
        Ok((bundle, places))
    }

    fn place(&self, ours: &State, theirs: &Header, path: &Path) -> Result<usize, Diagnostic> {
        const GO_BACK: &str = "go on with the eddyline that wrote it; or ";
        let name = &ours.name;
        let Some(place) = theirs.states.iter().position(|state| state.lineage == ours.lineage) else {
            let reason = format!("it has no `{name}` that was simulated from these nodes, values and input files");
            return Err(if theirs.library == self.ours.library {
                stale(path, &reason, "undo the change; or ")
            } else {
                stale(path, &(reason + ". It is from an eddyline with other built-in nodes or groups"), GO_BACK)
            });
        };
        match ours.revisions.difference(&theirs.states[place].revisions) {
            Some(part) => {
                Err(stale(path, &format!("eddyline's `{part}` has changed since it computed `{name}`"), GO_BACK))
            }
            None => Ok(place),
        }
    }
}

fn stale(path: &Path, reason: &str, first_remedy: &str) -> Diagnostic {
    let folder = path.parent().unwrap_or(path).display();
    Diagnostic::new(format!("the checkpoint {} is stale: {reason}", path.display()))
        .help(format!("{first_remedy}to simulate it again, remove the folder {folder} or use another"))
}

fn unusable(error: eddyline_io::Error) -> Diagnostic {
    Diagnostic::new(error.to_string()).help("without that file, the render goes on from an earlier checkpoint")
}
