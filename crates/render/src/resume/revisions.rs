//! Which revision of eddyline's own code computed something.
//!
//! `revisions.txt` has a line for each part of that code: its name, its revision, and a digest of it as it stands.
//! A part whose digest isn't the one listed is its own revision, so a change that nobody recorded is never let pass.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use eddyline_io::digest;
use serde::{Deserialize, Serialize};

const FIRST: &str = "1";

/// The revision and the digest of each part.
static REGISTER: LazyLock<HashMap<&str, (&str, &str)>> = LazyLock::new(|| {
    let lines = include_str!("revisions.txt").lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        Some((words.next()?, (words.next()?, words.next()?)))
    });
    lines.collect()
});

/// The parts that went into a result and are past their first revision.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Revisions(BTreeMap<String, String>);

impl Revisions {
    /// Adds a part, given its code or its contents.
    pub fn add(&mut self, part: &str, code: &[u8]) {
        let found = short_digest(code);
        let listed = REGISTER.get(part).filter(|(_, digest)| *digest == found);
        self.set(part, listed.map_or(&*found, |(revision, _)| revision));
    }

    /// Adds a part that is written in Rust, and so states its own revision.
    pub fn set(&mut self, part: &str, revision: impl ToString) {
        self.0.extend(Some((part.into(), revision.to_string())).filter(|(_, revision)| revision != FIRST));
    }

    /// A part whose revision isn't the same in both.
    pub fn difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        self.0.keys().chain(other.0.keys()).find(|part| self.0.get(*part) != other.0.get(*part)).map(String::as_str)
    }
}

fn short_digest(code: &[u8]) -> String {
    digest(code).to_hex()[..16].into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_in;

    #[test]
    fn the_register_lists_each_part_as_it_stands() {
        let code = eddyline_compile::built_in_code(&built_in::library().unwrap());
        let code = code.iter().map(|(part, code)| (part.clone(), code.as_bytes()));
        let assets = built_in::assets().into_iter().map(|(name, bytes)| (format!("builtin:{name}"), bytes));
        let changed = code.chain(assets).filter_map(|(part, code)| {
            let (found, (revision, listed)) = (short_digest(code), *REGISTER.get(&*part).unwrap_or(&(FIRST, "")));
            (found != listed).then(|| format!("{part} {revision} {found}"))
        });
        let lines = changed.collect::<Vec<_>>().join("\n");
        assert!(
            lines.is_empty(),
            "Put these in crates/render/src/resume/revisions.txt, and raise the revision of each whose results have \
             changed. That makes the checkpoints which it computed stale.\n{lines}\n"
        );
    }
}
