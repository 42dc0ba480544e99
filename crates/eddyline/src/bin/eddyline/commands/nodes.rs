//! `eddyline nodes`

use eddyline_graph::{Construct, Diagnostic, Kind, Placed, Port};
use eddyline_render::Error;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{ports, reference};
use crate::options::Kinds;
use crate::terminal;

/// List the node kinds and groups, or show one's inputs
#[derive(clap::Args)]
pub struct Arguments {
    /// A kind's name
    kind: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print a reference to every kind, as Markdown
    #[arg(long, conflicts_with_all = ["json", "kind"])]
    markdown: bool,
    #[command(flatten)]
    kinds: Kinds,
}

pub(super) struct Entry<'a> {
    pub category: &'a str,
    pub name: &'a str,
    pub help: &'a str,
    /// A construct has none.
    pub kind: Option<&'a Kind>,
}

pub fn run(Arguments { kind, json, markdown, kinds }: &Arguments) -> Result<(), Error> {
    let library = kinds.library()?;
    let constructs = Construct::ALL.map(|construct| Entry {
        category: "constructs",
        name: construct.name(),
        help: construct.help(),
        kind: None,
    });
    let mut entries: Vec<_> =
        library.kinds().into_iter().map(|(name, kind)| Entry::of(name, kind)).chain(constructs).collect();
    entries.sort_by_key(|entry| entry.category);
    if let Some(wanted) = kind {
        let unknown = Diagnostic::unknown("node kind", wanted, entries.iter().map(|entry| entry.name));
        entries = vec![entries.into_iter().find(|entry| entry.name.eq_ignore_ascii_case(wanted)).ok_or(unknown)?];
    }
    match (json, kind) {
        (true, _) => terminal::print_json(Value::from_iter(entries.iter().map(Entry::to_json))),
        (_, Some(_)) => terminal::print(entries[0].to_text()),
        _ if *markdown => terminal::print(reference::page(&entries)),
        _ => terminal::print(listing(&entries)),
    }
}

fn listing(entries: &[Entry<'_>]) -> String {
    let sections = entries.chunk_by(|a, b| a.category == b.category).map(|section| {
        let rows: Vec<_> =
            section.iter().map(|entry| (format!("  {}", entry.name), entry.summary().to_owned())).collect();
        format!("{}\n{}", section[0].category, terminal::columns(&rows))
    });
    sections.collect::<Vec<_>>().join("\n\n")
}

impl<'a> Entry<'a> {
    fn of(name: &'a str, kind: &'a Kind) -> Self {
        let category = if let Kind::Primitive(primitive) = kind { &primitive.category } else { "groups" };
        Self { category, name, help: kind.help(), kind: Some(kind) }
    }

    /// The first sentence of its help.
    fn summary(&self) -> &str {
        self.help.find(". ").map_or(self.help, |end| &self.help[..=end])
    }

    pub fn inputs(&self) -> IndexMap<String, Placed<Port>> {
        let of_construct = || Construct::named(self.name).map(Construct::inputs).unwrap_or_default();
        self.kind.map_or_else(of_construct, |kind| kind.inputs().clone())
    }

    fn outputs(&self) -> Vec<&str> {
        match self.kind {
            Some(Kind::Group(group)) => group.graph().outputs.keys().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }

    fn to_json(&self) -> Value {
        json!({
            "name": self.name,
            "category": self.category,
            "help": self.help,
            "keywords": self.kind.map_or(&[][..], Kind::keywords),
            "version": self.kind.map_or(1, Kind::version),
            "inputs": ports::to_json(&self.inputs()),
            "outputs": self.outputs(),
        })
    }

    fn to_text(&self) -> String {
        let mut text = self.help.to_owned();
        if let Some(inputs) = Some(&self.inputs()).filter(|inputs| !inputs.is_empty()) {
            text += &format!("\n\nInputs\n{}", ports::to_text(inputs));
        }
        if self.outputs().len() > 1 {
            text += &format!("\n\nOutputs\n  {}", self.outputs().join(", "));
        }
        text
    }
}
