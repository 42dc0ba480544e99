//! Keeps two renders from writing the same files at once: each lists its own, in a hidden file beside them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use super::tenancy::{Hidden, Tenancy};
use super::{folder_of, make_folder_for};
use crate::{Error, Pattern};

/// Two that begin together each see the other's claim. Both withdraw, and the first to come back wins.
const ATTEMPTS: usize = 6;
const LONGEST_PAUSE_IN_MS: u64 = 100;
/// Past this, two sequences' steps are not followed to where they coincide.
const LONGEST_STEP: usize = 10_000;

/// Some of a pattern's files.
#[derive(Clone, Debug)]
pub struct Share {
    /// The pattern, which may be a plain path.
    pub pattern: Pattern,
    /// The first frame, the last, and the step between frames.
    pub frames: [u64; 3],
    /// What the files are made from, if known. Renders that agree on this write the same, and may overlap.
    pub recipe: Option<String>,
}

/// A share as a claim's file has it.
#[derive(Serialize, Deserialize)]
struct Listed {
    name: String,
    frames: [u64; 3],
    recipe: Option<String>,
}

/// The right to write some files, until it is dropped.
#[derive(Debug)]
pub struct Claim {
    _lists: Vec<Hidden>,
}

impl Claim {
    /// Makes missing folders, and refuses files that another render is writing.
    pub fn new(shares: &[Share]) -> Result<Self, Error> {
        shares.iter().try_for_each(|share| make_folder_for(share.pattern.path()))?;
        for _ in 1..ATTEMPTS {
            match Self::attempt(shares) {
                Err(Error::Claimed { .. }) => {
                    thread::sleep(Duration::from_millis(fastrand::u64(..LONGEST_PAUSE_IN_MS)));
                }
                outcome => return outcome,
            }
        }
        Self::attempt(shares)
    }

    fn attempt(shares: &[Share]) -> Result<Self, Error> {
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        shares.iter().for_each(|share| folders.entry(folder_of(share.pattern.path())).or_default().push(share));
        let mut lists = Vec::new();
        for (folder, ours) in folders {
            let list = post(folder, &ours).map_err(|cause| Error::write(ours[0].pattern.path(), cause))?;
            // One that is half written is passed over: its writer has yet to look, and will see ours.
            for theirs in list.peers().filter(|peer| !is_among(peer, &lists)).flat_map(|peer| read(&peer)) {
                if let Some(share) = ours.iter().find(|share| share.clashes_with(&theirs)) {
                    return Err(Error::Claimed { path: share.pattern.path().into() });
                }
            }
            lists.push(list);
        }
        Ok(Self { _lists: lists })
    }
}

/// One folder may have been spelt in two ways.
fn is_among(peer: &Path, lists: &[Hidden]) -> bool {
    lists.iter().any(|list| list.path().file_name() == peer.file_name())
}

fn post(folder: &Path, shares: &[&Share]) -> io::Result<Hidden> {
    let listed = shares.iter().map(|Share { pattern, frames, recipe }| Listed {
        name: pattern.path().file_name().unwrap_or_default().to_string_lossy().into(),
        frames: *frames,
        recipe: recipe.clone(),
    });
    let (mut file, hidden) = Tenancy::of(folder)?.create("claim", None)?;
    file.write_all(&serde_json::to_vec(&listed.collect::<Vec<_>>())?).map(|()| hidden)
}

fn read(list: &Path) -> Vec<Share> {
    let listed: Option<Vec<Listed>> = fs::read(list).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let share = |Listed { name, frames, recipe }| Share { pattern: Pattern::new(Path::new(&name)), frames, recipe };
    listed.into_iter().flatten().map(share).collect()
}

impl Share {
    /// Files that any render may write. To claim them only clears their folder of what a killed render left.
    pub fn common(pattern: Pattern) -> Self {
        Self { pattern, frames: [0, 0, 1], recipe: Some(String::new()) }
    }

    fn clashes_with(&self, other: &Self) -> bool {
        (self.recipe.is_none() || self.recipe != other.recipe) && (self.reaches(other) || other.reaches(self))
    }

    /// Tries its first frame, and its last before the other's end. Numbers of two widths agree once they outgrow both.
    fn reaches(&self, other: &Self) -> bool {
        let ([first, last, step], [_, their_last, their_step]) = (self.frames, other.frames);
        let steps = (last.min(their_last).saturating_sub(first)) / step.max(1);
        let latest = (0..=steps).rev().take(LONGEST_STEP.min(their_step as usize));
        latest.chain([0]).any(|steps| other.holds(&self.pattern.at(first + steps * step)))
    }

    fn holds(&self, path: &Path) -> bool {
        let [first, last, step] = self.frames;
        let is_ours = |frame: u64| (first..=last).contains(&frame) && (frame - first).is_multiple_of(step);
        self.pattern.path().file_name() == path.file_name() || self.pattern.frame_of(path).is_some_and(is_ours)
    }
}
