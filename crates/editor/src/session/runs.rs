//! Which iteration, item or level of each zone is looked at.

use eddyline_compile::{Preview, Runs};
use eddyline_graph::{Construct, Node};

use super::{Level, Session};

/// A repeat or a pyramid.
pub struct Zone {
    pub path: String,
    /// What its runs are called.
    pub run: &'static str,
}

impl Zone {
    fn of(name: &str, node: &Node, level: &Level<'_>) -> Option<Self> {
        let run = match Construct::named(&node.kind)? {
            Construct::Repeat if node.inputs.contains_key(Construct::OVER) => "item",
            Construct::Repeat => "iteration",
            Construct::Pyramid => "level",
            _ => return None,
        };
        Some(Self { path: format!("{}{name}", level.prefix), run })
    }
}

impl Session {
    /// The zones that the value with this path is made in, outermost first.
    pub fn zones_around(&self, path: &str) -> Vec<Zone> {
        let trail: Vec<_> = path.split('.').take(1).flat_map(|path| path.split('/')).map(String::from).collect();
        let around = trail.iter().enumerate().flat_map(|(depth, name)| {
            let (level, start) = (Level::at(&self.effect, &trail[..depth]), name.strip_suffix(Preview::START));
            let nest = level.graph.nest_of(start.unwrap_or(name)).unwrap_or_default();
            let names = nest.iter().map(|(zone, _)| zone.as_str()).chain(start);
            Vec::from_iter(names.filter_map(|name| Zone::of(name, level.graph.node(name)?, &level)))
        });
        around.collect()
    }

    /// The chosen run of each zone that is on the canvas, around it, or around one of some values.
    pub fn runs_for<'a>(&self, paths: impl Iterator<Item = &'a String>) -> Runs {
        let level = self.level();
        let shown = level.graph.named_nodes().into_iter().filter_map(|(name, node, _)| Zone::of(name, node, &level));
        let around = paths.flat_map(|path| self.zones_around(path)).chain(self.zones_around(&self.trail.join("/")));
        let run = |Zone { path, .. }| (path.clone(), self.runs.get(&path).copied().unwrap_or_default());
        shown.chain(around).map(run).collect()
    }
}
