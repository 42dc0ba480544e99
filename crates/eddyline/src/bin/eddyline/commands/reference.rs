//! Writes the node reference, as Markdown.

use eddyline_graph::{ElementRule, Kind, Placed, Port, PortType, Role};

use super::nodes::Entry;
use super::ports;

const OPENING: &str = "# Node reference

`eddyline nodes --markdown` makes this page from the manifests and the groups, so edit those instead.
[The graph format](graph-format.md) explains the types. An input with no default must be given.
A range is that of a slider, and a constant past a limit is refused.";

/// `entries` are in order of category.
pub fn page(entries: &[Entry<'_>]) -> String {
    let categories = || entries.chunk_by(|a, b| a.category == b.category);
    let contents = categories().map(|entries| {
        let links: Vec<_> =
            entries.iter().map(|entry| format!("[{}](#{})", entry.name, entry.name.to_lowercase())).collect();
        vec![entries[0].category.to_owned(), links.join(", ")]
    });
    let mut blocks = vec![OPENING.to_owned(), table(&["Category", "Kinds"], contents)];
    for entries in categories() {
        blocks.push(format!("## Category: {}", entries[0].category));
        blocks.extend(entries.iter().flat_map(section));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn section(entry: &Entry<'_>) -> [String; 4] {
    let inputs = entry.inputs();
    let rows = ports::sections(&inputs).into_iter().flat_map(|(heading, ports)| {
        (!heading.is_empty()).then(|| vec![format!("**{heading}**")]).into_iter().chain(ports.into_iter().map(input))
    });
    [
        format!("### {}", entry.name),
        entry.help.to_owned(),
        table(&["Input", "Type", "Default", "Unit", "Range", "Meaning"], rows),
        entry.kind.map(outputs).unwrap_or_default(),
    ]
}

fn input((name, port): (&String, &Placed<Port>)) -> Vec<String> {
    let ty = match &port.ty {
        PortType::Choice(names) => names.iter().map(code).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    };
    let range = port.range.map(|(least, most)| format!("{least} to {most}"));
    let limit =
        port.limit.map(
            |(least, most)| {
                if most.is_finite() { format!("limit {least} to {most}") } else { format!("at least {least}") }
            },
        );
    let bounds: Vec<_> = range.into_iter().chain(limit).collect();
    // Such a default is written in the names of an inner node, which mean nothing here.
    let default =
        if port.leaves_default { "automatic".into() } else { port.default.as_deref().map(code).unwrap_or_default() };
    vec![code(name), ty, default, port.unit.clone(), bounds.join("; "), port.help.clone()]
}

fn outputs(kind: &Kind) -> String {
    match kind {
        Kind::Primitive(primitive) => format!("It gives {}.", element(&primitive.manifest.output.element)),
        Kind::Group(group) => {
            let wired = group.graph().outputs.iter().filter(|(_, output)| !output.role.is_some_and(Role::is_check));
            match wired.collect::<Vec<_>>().as_slice() {
                [(name, only)] => format!("It gives `{name}`. {}", only.help).trim_end().to_owned(),
                all => table(
                    &["Output", "Meaning"],
                    all.iter().map(|(name, output)| vec![code(name), output.help.clone()]),
                ),
            }
        }
    }
}

fn element(rule: &ElementRule) -> String {
    match rule {
        ElementRule::Scalar | ElementRule::Dot => "a scalar".into(),
        ElementRule::Cross => "a vector, or from two 2D vectors an axial".into(),
        ElementRule::Vector => "a vector".into(),
        ElementRule::Axial => "an axial".into(),
        ElementRule::Colour => "a colour".into(),
        ElementRule::Channels(count) => format!("{count} channels of data"),
        ElementRule::Data(input) => format!("as many channels of data as `{input}` says"),
        ElementRule::Any => "the element that it is given".into(),
        ElementRule::Chosen(input) => format!("the element that `{input}` names"),
    }
}

fn code(text: impl std::fmt::Display) -> String {
    format!("`{text}`")
}

/// With no rows, there is no table.
fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let cell = |text: &String| text.replace('|', "\\|").replace('\n', " ");
    let lines: String =
        rows.map(|row| format!("\n| {} |", row.iter().map(cell).collect::<Vec<_>>().join(" | "))).collect();
    if lines.is_empty() {
        return lines;
    }
    format!("| {} |\n|{}{lines}", headings.join(" | "), " --- |".repeat(headings.len()))
}
