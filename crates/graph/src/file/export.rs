//! A graph file's `export` and `exports`. Their options are read as the text that their flags would be given.

use std::collections::HashSet;
use std::fmt;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::read::Reader;
use super::schema::{Entries, Identifier, unless_footage};
use super::write::{self, Tree, map, quoted, unless, words};
use crate::{Diagnostic, Export, ExportOption, ExportOptions, Input, NamedExport, Place, Placed, Value};

#[derive(Default)]
pub(super) struct ExportEntry<'a> {
    files: Entries<'a, String>,
    /// Every other field, by its name.
    values: Vec<(&'a str, &'a RawValue)>,
}

impl<'de: 'a, 'a> Deserialize<'de> for ExportEntry<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Export", &[], Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for ExportEntry<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("export settings, such as `(frames: \"0-59\")`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some(Identifier(name)) = fields.next_key()? {
            match name {
                _ if !seen.insert(name) => return Err(de::Error::custom(format_args!("`{name}` is given twice"))),
                "files" => self.files = fields.next_value()?,
                _ => self.values.push((name, fields.next_value()?)),
            }
        }
        Ok(self)
    }
}

impl<'a> ExportEntry<'a> {
    fn take(&mut self, field: &str) -> Option<&'a RawValue> {
        let index = self.values.iter().position(|(name, _)| *name == field)?;
        Some(self.values.remove(index).1)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn named_export(&mut self, name: &Placed<String>, mut entry: ExportEntry<'a>) -> Placed<NamedExport> {
        let description = entry.take("description").and_then(|raw| self.kept::<String>(raw));
        let set = entry.take("set").and_then(|raw| self.kept::<Entries<'a, &'a RawValue>>(raw));
        let item = NamedExport {
            description: description.map(|text| text.item).unwrap_or_default(),
            set: set.map(|set| self.entries(set.item, Self::assigned)).unwrap_or_default(),
            export: self.export(entry),
        };
        Placed { item, place: name.place.clone() }
    }

    fn assigned(&mut self, name: &Placed<String>, raw: &'a RawValue) -> Placed<Value> {
        let value = match self.input(raw).item {
            Input::Value(value) if value.typed().is_some() => Ok(value),
            _ => Err(Diagnostic::new("an export can set only one to four numbers, text in quotes, true or false")),
        };
        let item = self.errors.keep(value.map_err(|error| error.at(name.place.as_ref())));
        Placed { item: item.unwrap_or(Value::Boolean(false)), place: name.place.clone() }
    }

    pub(super) fn export(&mut self, entry: ExportEntry<'a>) -> Export {
        let mut export = Export::default();
        let options = || ExportOptions::ALL.iter().map(|option| option.name);
        for (name, raw) in entry.values {
            let (raw, yields) = if name == "frames" { unless_footage(raw) } else { (raw, false) };
            export.yields_to_footage |= yields;
            let Some(Placed { item, place }) = self.kept::<ron::Value>(raw) else { continue };
            let text = typed(&item).unwrap_or_else(|| raw.trim().get_ron().into());
            let outcome = match name {
                "frames" => text.parse().map(|frames| export.frames = Some(frames)).map_err(Diagnostic::new),
                _ if options().any(|known| known == name) => export.options.set(name, &text).map_err(Diagnostic::new),
                "description" | "set" => {
                    Err(Diagnostic::new(format!("`{name}` belongs in one of the named `exports`")))
                }
                _ => {
                    let fields = ["description", "set", "frames", "files"];
                    Err(Diagnostic::unknown("export option", name, fields.into_iter().chain(options())))
                }
            };
            self.errors.keep(outcome.map_err(|error| error.at(place.as_ref())));
        }
        for (key, path) in entry.files.0 {
            let Some(Placed { item: key, place }) = self.kept::<String>(key) else { continue };
            let key = Export::names(&key).collect::<Vec<_>>().join(",");
            self.errors.keep(check_key(&key, &export, place.as_ref()));
            export.files.insert(key, Placed { item: path, place });
        }
        export
    }
}

fn check_key(key: &str, export: &Export, place: Option<&Place>) -> Result<(), Diagnostic> {
    if Export::names(key).any(str::is_empty) {
        Err(Diagnostic::new("a file is listed under its outputs' names, with commas between them").at(place))
    } else if export.files.contains_key(key) {
        Err(Diagnostic::new(format!("the name `{key}` is used twice")).at(place))
    } else {
        Ok(())
    }
}

/// A value as it would be typed on a command line.
fn typed(value: &ron::Value) -> Option<String> {
    match value {
        ron::Value::String(text) => Some(text.clone()),
        ron::Value::Bool(on) => Some(on.to_string()),
        ron::Value::Number(ron::Number::F32(number)) => Some(number.get().to_string()),
        ron::Value::Number(number) => Some(number.into_f64().to_string()),
        ron::Value::Seq(values) => Some(values.iter().map(typed).collect::<Option<Vec<_>>>()?.join(",")),
        _ => None,
    }
}

pub(super) fn write(export: &Export) -> Tree {
    with_fields(Tree::list("(", ")"), export)
}

pub(super) fn write_named(NamedExport { description, set, export }: &NamedExport) -> Tree {
    let tree = Tree::list("(", ")").with_any("description", words(description));
    with_fields(tree.with_any("set", map(set, |value| write::value(value))), export)
}

fn with_fields(tree: Tree, export: &Export) -> Tree {
    let frames = export.frames.map(|frames| unless(export.yields_to_footage, quoted(&frames.to_string())));
    let tree = tree.with_any("frames", frames);
    let with_option = |tree: Tree, option: &ExportOption| {
        tree.with_any(option.name, export.options.get(option.name).map(|text| value(option, text)))
    };
    ExportOptions::ALL.iter().fold(tree, with_option).with_any("files", map(&export.files, |path| quoted(path)))
}

fn value(option: &ExportOption, text: String) -> Tree {
    let is_literal = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    if option.takes == "PATH" || !text.split(',').all(is_literal) {
        quoted(&text)
    } else if text.contains(',') {
        format!("({})", text.replace(',', ", ")).into()
    } else {
        text.into()
    }
}
