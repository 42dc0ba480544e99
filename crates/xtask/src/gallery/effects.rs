//! The gallery's graphs, as `eddyline graphs` describes them.

use std::path::Path;
use std::process::Command;

use crate::process::{self, Failure};

#[derive(Debug, PartialEq)]
pub struct Effect {
    pub name: String,
    pub description: String,
    pub has_quality: bool,
    /// The default of its parameter `size`, if it has one.
    pub size: Option<[u32; 2]>,
}

impl Effect {
    /// From what `eddyline graphs NAME` prints.
    fn parse(name: &str, text: &str) -> Self {
        let parameters = || text.lines().skip_while(|line| *line != "Parameters").take_while(|line| !line.is_empty());
        let parameter =
            |name| parameters().find_map(|line| line.strip_prefix("  ")?.strip_prefix(name)?.strip_prefix(' '));
        let size = parameter("size").and_then(|line| {
            let (width, height) = line.split_once('(')?.1.split_once(')')?.0.split_once(", ")?;
            Some([width.parse().ok()?, height.parse().ok()?])
        });
        let description = text.lines().next().unwrap_or_default().into();
        Self { name: name.into(), description, has_quality: parameter("quality").is_some(), size }
    }

    /// The name of its file.
    pub fn gif(&self) -> String {
        format!("{}.gif", self.name)
    }
}

pub fn effects(eddyline: &Path) -> Result<Vec<Effect>, Failure> {
    let ask = |graph: Option<&str>| process::output(Command::new(eddyline).arg("graphs").args(graph));
    names(&ask(None)?).map(|name| Ok(Effect::parse(name, &ask(Some(name))?))).collect()
}

/// The graphs in the listing that are in no subfolder.
fn names(listing: &str) -> impl Iterator<Item = &str> {
    listing.lines().filter_map(|line| line.split_whitespace().next()).filter(|name| !name.contains('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_graphs_are_effects() {
        let listing = "fire    Flames and/or smoke\nreference/plume  A plume\n\nsmoke\tSmoke\n";
        assert_eq!(names(listing).collect::<Vec<_>>(), ["fire", "smoke"]);
    }

    #[test]
    fn a_parameter_is_known_by_its_own_line() {
        let text = "Flames.\n\nParameters\n  sizes  size = (1, 2)\n         quality counts.\n  size   size = (384, 512)\n\n\
                    Outputs\n  quality  How good it is.";
        let expected =
            Effect { name: "fire".into(), description: "Flames.".into(), has_quality: false, size: Some([384, 512]) };
        assert_eq!(Effect::parse("fire", text), expected);
        assert!(Effect::parse("fire", &text.replace("  sizes", "  quality")).has_quality);
    }
}
