//! Turns the file's types into a document or a manifest, noting each part's place.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use ron::value::RawValue;
use serde::Deserialize;

use super::schema::{
    BodyEntry, Entries, GraphFile, ManifestFile, NodeEntry, PortEntry, PromotionEntry, Sections, Versioned,
    unless_footage,
};
use super::{FORMAT, input};
use crate::{
    Body, Carried, Construct, Diagnostic, Diagnostics, Document, Format, Gizmo, Graph, Input, Manifest, Node, Output,
    Place, Placed, Port, PortType, Promotion, Settings, Source, suggestion,
};

impl Document {
    /// Reads a graph file.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostics> {
        let mut reader = Reader::new(source);
        let file = reader.file()?;
        let mut document = reader.document(file);
        document.free_names_of_constructs();
        reader.errors.or(document)
    }
}

impl Manifest {
    /// Reads a node kind's manifest.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostics> {
        let mut reader = Reader::new(source);
        let file = reader.file()?;
        let manifest = reader.manifest(file)?;
        manifest.check(&mut reader.errors);
        reader.errors.or(manifest)
    }
}

/// A default that isn't what it was in format 1.
pub(crate) struct ChangedDefault {
    pub kind: String,
    pub input: String,
    pub then: Input,
    pub now: Input,
}

pub(crate) fn changed_defaults(source: &Arc<Source>) -> Result<Vec<ChangedDefault>, Diagnostic> {
    let mut reader = Reader::new(source);
    let rows: Vec<(String, String, &RawValue, &RawValue)> = reader.parse(&source.text)?;
    let mut value = |raw| reader.input(raw).item;
    let rows = rows.into_iter();
    Ok(rows
        .map(|(kind, input, then, now)| ChangedDefault { kind, input, then: value(then), now: value(now) })
        .collect())
}

pub(super) struct Reader<'a> {
    source: &'a Arc<Source>,
    pub errors: Diagnostics,
    /// The names in the graph being read, which are unique across its constructs' bodies too.
    node_names: HashSet<String>,
    format: u32,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Arc<Source>) -> Self {
        Self { source, errors: Diagnostics::default(), node_names: HashSet::new(), format: FORMAT }
    }

    /// Parses the whole text. If that fails in a newer format, the format is the cause.
    fn file<T: Deserialize<'a>>(&self) -> Result<T, Diagnostic> {
        let text = self.source.text.as_str();
        self.parse(text).or_else(|error| {
            ron::from_str(text).map_or(Ok(FORMAT), |Versioned { format }| self.check_format(format))?;
            Err(error)
        })
    }

    fn check_format(&self, raw: &'a RawValue) -> Result<u32, Diagnostic> {
        let Placed { item: format, place } = self.placed::<u32>(raw)?;
        match format {
            1..=FORMAT => Ok(format),
            0 => Err(Diagnostic::new("formats are numbered from 1").at(place.as_ref())),
            _ => Err(Diagnostic::new(format!("this file has format {format}, and the newest known here is {FORMAT}"))
                .at(place.as_ref())
                .help("open it with a newer version of eddyline")),
        }
    }

    fn parse<T: Deserialize<'a>>(&self, text: &'a str) -> Result<T, Diagnostic> {
        ron::from_str(text).map_err(|error| {
            let offset = |position: ron::error::Position| {
                let line_start: usize = text.split_inclusive('\n').take(position.line - 1).map(str::len).sum();
                let column = text[line_start..].char_indices().nth(position.col - 1);
                column.map_or(text.len(), |(offset, _)| line_start + offset)
            };
            let (start, end) = (offset(error.span.start), offset(error.span.end));
            let help = match &error.code {
                ron::Error::NoSuchStructField { expected, found, .. }
                | ron::Error::NoSuchEnumVariant { expected, found, .. } => suggestion(found, expected.iter().copied()),
                _ if self.source.text.trim().is_empty() => Some("the file is empty".into()),
                _ => unseen(&text[start.min(end)..]),
            };
            let place = Place::of(self.source, text[start.min(end)..end].trim_start());
            let message = match error.code {
                ron::Error::ExceededRecursionLimit => "the brackets here nest past the limit".into(),
                other => other.to_string(),
            };
            Diagnostic { help, ..Diagnostic::new(message) }.at(Some(&place))
        })
    }

    fn placed<T: Deserialize<'a>>(&self, raw: &'a RawValue) -> Result<Placed<T>, Diagnostic> {
        let text = trimmed(raw);
        Ok(Placed { item: self.parse(text)?, place: Some(Place::of(self.source, text)) })
    }

    pub fn kept<T: Deserialize<'a>>(&mut self, raw: &'a RawValue) -> Option<Placed<T>> {
        let result = self.placed(raw);
        self.errors.keep(result)
    }

    fn refuse(&mut self, message: impl Into<String>, place: Option<&Place>) {
        self.errors.push(Diagnostic::new(message).at(place));
    }

    fn name(&mut self, raw: &'a RawValue) -> Option<Placed<String>> {
        let name = self.kept::<String>(raw)?;
        let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || !name.starts_with(|c: char| !c.is_numeric()) {
            self.refuse("a name is letters, digits and `_`, and doesn't start with a digit", name.place.as_ref());
        }
        Some(name)
    }

    pub fn entries<T, U>(
        &mut self,
        entries: Entries<'a, T>,
        mut read: impl FnMut(&mut Self, &Placed<String>, T) -> U,
    ) -> IndexMap<String, U> {
        let mut map = IndexMap::new();
        for (key, entry) in entries.0 {
            let Some(name) = self.name(key) else { continue };
            if map.contains_key(&name.item) {
                self.refuse(format!("the name `{}` is used twice", name.item), name.place.as_ref());
            } else {
                let value = read(self, &name, entry);
                map.insert(name.item, value);
            }
        }
        map
    }

    fn document(&mut self, mut file: GraphFile<'a>) -> Document {
        let format = match file.format.0 {
            Some(format) => self.check_format(format),
            None => Err(Diagnostic::new("the file doesn't say its format")
                .at(Some(&Place::of(self.source, self.source.text.trim_start())))
                .help(format!("start it with `format: {FORMAT},`"))),
        };
        self.format = self.errors.keep(format).unwrap_or(FORMAT);
        Document {
            format: Format::numbered(self.format),
            settings: self.settings(&file),
            imports: file.imports.iter().filter_map(|raw| self.kept(raw)).collect(),
            kinds: self.entries(std::mem::take(&mut file.kinds), |_, _, version| version).into_iter().collect(),
            export: self.export(file.export.0.take().unwrap_or_default()),
            exports: self.entries(std::mem::take(&mut file.exports), Self::named_export),
            groups: self.entries(std::mem::take(&mut file.groups), Self::group),
            graph: self.graph(file),
        }
    }

    fn settings(&mut self, file: &GraphFile<'a>) -> Settings {
        let mut settings = Settings::default();
        let (fps, yields) = file.fps.0.map(unless_footage).unzip();
        for (index, given) in [fps, file.seed.0, file.time_scale.0, file.pre_roll.0].into_iter().enumerate() {
            if let Some(value) = given.and_then(|raw| self.kept(raw))
                && let Err(message) = settings.set(index, value.item)
            {
                self.refuse(message, value.place.as_ref());
            }
        }
        let file_numbers = file.file_numbers.0.and_then(|raw| self.kept(raw)).is_some_and(|is_on| is_on.item);
        Settings { is_fps_fixed: yields == Some(false), file_numbers, ..settings }
    }

    fn group(&mut self, name: &Placed<String>, file: GraphFile<'a>) -> Graph {
        let settings = [&file.format, &file.fps, &file.seed, &file.time_scale, &file.pre_roll, &file.file_numbers];
        let nested = file.imports.len() + file.groups.0.len() + file.kinds.0.len() + file.exports.0.len();
        if settings.iter().any(|given| given.0.is_some()) || nested > 0 || file.export.0.is_some() {
            let message = "a group has only `version`, `description`, `keywords`, `object`, `parameters`, `sections`, `gizmos`, `nodes`, `promote`, `outputs` and `layout`";
            self.refuse(message, name.place.as_ref());
        }
        self.graph(file)
    }

    fn graph(&mut self, file: GraphFile<'a>) -> Graph {
        self.node_names.clear();
        let parameters = self.entries(file.parameters, |reader, name, entry| {
            if entry.reads.0.is_some() || entry.location.0.is_some() || entry.edges.0.is_some() {
                reader.refuse("`reads`, `location` and `edges` belong in a node's manifest", name.place.as_ref());
            }
            reader.port(name, entry)
        });
        let parameters = self.with_gizmos(parameters, file.gizmos);
        Graph {
            object: file.object.0,
            description: file.description,
            keywords: file.keywords,
            version: file.version.0.unwrap_or(1),
            parameters: self.in_sections(parameters, file.sections),
            promotions: self.entries(file.promote, Self::promotion),
            nodes: self.nodes(file.nodes),
            outputs: self.entries(file.outputs, |reader, _, entry| Output {
                value: reader.input(entry.value),
                role: entry.role.0,
                help: entry.help,
            }),
            layout: self.entries(file.layout, |reader, name, (x, y): (f64, f64)| {
                if !(x.is_finite() && y.is_finite()) {
                    reader.refuse("a place in the layout must be finite", name.place.as_ref());
                }
                (x, y)
            }),
        }
    }

    fn in_sections(
        &mut self,
        mut ports: IndexMap<String, Placed<Port>>,
        sections: Sections<'a>,
    ) -> IndexMap<String, Placed<Port>> {
        for (heading, names) in sections.0 {
            let heading = self.kept::<String>(heading).map(|heading| heading.item).unwrap_or_default();
            for raw in names {
                let Some(Placed { item: name, place }) = self.kept::<String>(raw) else { continue };
                match ports.get_mut(&name) {
                    Some(port) if port.section.is_empty() => port.item.section.clone_from(&heading),
                    Some(_) => self.refuse(format!("`{name}` is in two sections"), place.as_ref()),
                    None => {
                        let error = Diagnostic::unknown("declared parameter", &name, ports.keys().map(String::as_str));
                        self.errors.push(error.at(place.as_ref()));
                    }
                }
            }
        }
        ports
    }

    /// Each entry is a handle, or a handle and the choices that it is for.
    fn with_gizmos(
        &mut self,
        mut ports: IndexMap<String, Placed<Port>>,
        gizmos: Entries<'a, &'a RawValue>,
    ) -> IndexMap<String, Placed<Port>> {
        self.entries(gizmos, |reader, name, raw| {
            let text = trimmed(raw);
            let read = if text.starts_with('(') {
                reader.parse(text)
            } else {
                reader.parse(text).map(|one| (one, Vec::new()))
            };
            let Some(gizmo) = reader.errors.keep(read).map(|(handle, when)| Gizmo { handle, when }) else { return };
            let checked = match ports.get(&name.item) {
                Some(port) => gizmo.check(name, port, &ports),
                None => Err(Diagnostic::unknown("declared input", name, ports.keys().map(String::as_str))),
            };
            match checked {
                Ok(()) => ports[&name.item].item.gizmo = Some(gizmo),
                Err(error) => reader.errors.push(error.about("`gizmos`").at(name.place.as_ref())),
            }
        });
        ports
    }

    fn promotion(&mut self, node: &Placed<String>, entry: PromotionEntry) -> Placed<Promotion> {
        let PromotionEntry { inputs, except, outputs, section } = entry;
        for entry in inputs.iter().chain(&outputs).filter(|entry| *entry != Promotion::REST) {
            if let Err(refusal) = crate::edit::check_name(Promotion::names(entry).1, false) {
                self.refuse(format!("`{entry}` can't be promoted. {refusal}"), node.place.as_ref());
            }
        }
        Placed { item: Promotion { inputs, except, outputs, section }, place: node.place.clone() }
    }

    fn port(&mut self, name: &Placed<String>, entry: PortEntry<'a>) -> Placed<Port> {
        if name.item == "note" {
            self.refuse("`note` is kept for remarks, so it can't name an input", name.place.as_ref());
        }
        if entry.ty == PortType::Choice(Vec::new()) {
            self.refuse("a choice needs at least one name", name.place.as_ref());
        }
        if ![entry.range.0, entry.limit.0].into_iter().flatten().all(|(low, high)| low <= high) {
            self.refuse("a `range` or a `limit` is two numbers, the lower first", name.place.as_ref());
        }
        let plain = Port::of(entry.ty);
        let port = Port {
            default: entry.default.0.map(|raw| self.input(raw)),
            range: entry.range.0,
            limit: entry.limit.0,
            unit: entry.unit,
            help: entry.help,
            has_pin: entry.pin.0.unwrap_or(true),
            reads: entry.reads.0.unwrap_or(plain.reads),
            location: entry.location.0,
            edges: entry.edges.0,
            ..plain
        };
        Placed { item: port, place: name.place.clone() }
    }

    fn nodes(&mut self, entries: Entries<'a, NodeEntry<'a>>) -> IndexMap<String, Placed<Node>> {
        self.entries(entries, |reader, name, entry| {
            if !reader.node_names.insert(name.item.clone()) {
                reader.refuse(format!("the name `{}` is used twice", name.item), name.place.as_ref());
            }
            let place = Some(Place::of(reader.source, entry.kind));
            Placed { item: reader.node(entry), place }
        })
    }

    fn node(&mut self, entry: NodeEntry<'a>) -> Node {
        let mut inputs = IndexMap::new();
        for (name, raw) in entry.inputs {
            let mut value = self.input(raw);
            // Marked from its name on, since either may be what is wrong.
            let is_unnamed = entry.kind == Construct::Formula.name() && name == crate::formula::TEXT;
            if let Some(place) = value.place.as_mut().filter(|_| !is_unnamed) {
                place.span.start = Place::of(self.source, name).span.start;
            }
            inputs.insert(name.to_owned(), value);
        }
        let bodies = entry.bodies.into_iter().map(|body| self.body(body)).collect();
        Node { kind: entry.kind.to_owned(), inputs, bodies, note: entry.note }
    }

    fn body(&mut self, entry: BodyEntry<'a>) -> Body {
        Body {
            state: self.entries(entry.state, |reader, _, carried| Carried {
                initial: reader.input(carried.initial),
                next: reader.input(carried.next),
                holds: carried.holds.0,
            }),
            nodes: self.nodes(entry.nodes),
        }
    }

    pub fn input(&mut self, raw: &'a RawValue) -> Placed<Input> {
        let text = trimmed(raw);
        let is_node = input::starts_a_kind(text) && text.ends_with(')');
        let item = match (is_node, text.starts_with('['), self.format) {
            (true, ..) => self.inline_node(text),
            (_, false, _) => input::read(text),
            // In format 1, numbers may stand in either sort of bracket.
            (_, true, 1) => input::read(text).or_else(|_| self.list(text)),
            (_, true, _) => self.list(text),
        };
        let item = item.unwrap_or_else(|reason| Input::Unreadable { text: text.to_owned(), reason });
        Placed { item, place: Some(Place::of(self.source, text)) }
    }

    fn inline_node(&mut self, text: &'a str) -> Result<Input, String> {
        let entry: NodeEntry<'a> = self.parse(text).map_err(|error| error.message)?;
        if !entry.bodies.is_empty() {
            return Err(format!("a {} needs a name, so it belongs under `nodes`", entry.kind));
        }
        Ok(Input::Node(Box::new(self.node(entry))))
    }

    fn list(&mut self, text: &'a str) -> Result<Input, String> {
        let items: Vec<&'a RawValue> = self.parse(text).map_err(|error| error.message)?;
        let inputs = items.into_iter().enumerate().map(|(index, raw)| (input::item_name(index), self.input(raw)));
        Ok(Input::Node(Node { inputs: inputs.collect(), ..Node::new(Construct::List.name(), "") }.into()))
    }

    fn manifest(&mut self, file: ManifestFile<'a>) -> Result<Manifest, Diagnostic> {
        self.format = self.check_format(file.format)?;
        let inputs = self.entries(file.inputs, Self::port);
        let inputs = self.with_gizmos(inputs, file.gizmos);
        Ok(Manifest {
            object: file.object.0,
            format: self.format,
            name: self.name(file.name).map_or_else(|| self.placed(file.name), Ok)?,
            version: file.version.0.unwrap_or(1),
            help: file.help,
            keywords: file.keywords,
            uses: file.uses.into_iter().filter_map(|raw| self.kept(raw)).collect(),
            inputs: self.in_sections(inputs, file.sections),
            uniforms: self.entries(file.uniforms, |reader, _, raw| reader.kept(raw).unwrap_or(String::new().into())),
            output: self.placed(file.output)?,
            axes: file.axes.0,
            spatial: file.spatial,
            per_component: file.per_component,
            per_channel: file.per_channel,
            positional: file.positional,
            forwards: file.forwards.0,
            draws: file.draws.0,
            masked_by: file.masked_by.0,
            rewinds: file.rewinds.0,
            timing: file.timing,
            kernel: file.kernel.0,
        })
    }
}

/// A value's text without the space and comments around it.
fn trimmed(raw: &RawValue) -> &str {
    raw.trim().get_ron()
}

/// Names a character that can't be seen, if a line has one, as text pasted from a web page may.
fn unseen(text: &str) -> Option<String> {
    let is_unseen = |one: &char| (one.is_whitespace() || one.is_control()) && !one.is_ascii_whitespace();
    let found = text.trim_ascii_start().lines().next()?.chars().find(is_unseen)?;
    Some(format!("this line has the invisible character U+{:04X}; type a space in its place", u32::from(found)))
}
