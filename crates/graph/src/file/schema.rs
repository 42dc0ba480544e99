//! The file formats, as serde types. They borrow from the text, which is how each part knows its place.

use std::fmt;
use std::marker::PhantomData;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{self, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::export::ExportEntry;
use crate::{Construct, Edge, Holds, Location, Object, PortType, Read, Role, Timing, formula};

/// Just enough of any format to tell which it is.
#[derive(Deserialize)]
pub(super) struct Versioned<'a> {
    #[serde(borrow)]
    pub format: &'a RawValue,
}

/// `Footage(x)`, which stands for the footage's own rate or frames, and for x where there is no footage.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
enum Fallback<'a> {
    Footage(&'a RawValue),
}

/// A value, and whether it was written as a [`Fallback`].
pub(super) fn unless_footage(raw: &RawValue) -> (&RawValue, bool) {
    raw.into_rust().map_or((raw, false), |Fallback::Footage(inner)| (inner, true))
}

/// A graph file. A group inside one is the same, less the fields that only a file has.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Graph", bound(deserialize = "'de: 'a"))]
pub(super) struct GraphFile<'a> {
    pub format: Given<&'a RawValue>,
    pub version: Given<u32>,
    pub description: String,
    pub keywords: Vec<String>,
    pub object: Given<Object>,
    pub fps: Given<&'a RawValue>,
    pub seed: Given<&'a RawValue>,
    pub time_scale: Given<&'a RawValue>,
    pub pre_roll: Given<&'a RawValue>,
    pub file_numbers: Given<&'a RawValue>,
    pub imports: Vec<&'a RawValue>,
    pub parameters: Entries<'a, PortEntry<'a>>,
    pub sections: Sections<'a>,
    pub gizmos: Entries<'a, &'a RawValue>,
    pub nodes: Entries<'a, NodeEntry<'a>>,
    pub promote: Entries<'a, PromotionEntry>,
    pub outputs: Entries<'a, OutputEntry<'a>>,
    pub export: Given<ExportEntry<'a>>,
    pub exports: Entries<'a, ExportEntry<'a>>,
    pub groups: Entries<'a, GraphFile<'a>>,
    pub kinds: Entries<'a, u32>,
    pub layout: Entries<'a, (f64, f64)>,
}

/// Each heading, and the inputs under it.
pub(super) type Sections<'a> = Entries<'a, Vec<&'a RawValue>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Promotion")]
pub(super) struct PromotionEntry {
    pub inputs: Vec<String>,
    pub except: Vec<String>,
    pub outputs: Vec<String>,
    pub section: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Manifest", bound(deserialize = "'de: 'a"))]
pub(super) struct ManifestFile<'a> {
    pub format: &'a RawValue,
    pub name: &'a RawValue,
    #[serde(default)]
    pub version: Given<u32>,
    pub help: String,
    #[serde(default)]
    pub keywords: Vec<String>,
    #[serde(default)]
    pub uses: Vec<&'a RawValue>,
    #[serde(default)]
    pub inputs: Entries<'a, PortEntry<'a>>,
    #[serde(default)]
    pub sections: Sections<'a>,
    #[serde(default)]
    pub object: Given<Object>,
    #[serde(default)]
    pub gizmos: Entries<'a, &'a RawValue>,
    #[serde(default)]
    pub uniforms: Entries<'a, &'a RawValue>,
    pub output: &'a RawValue,
    #[serde(default)]
    pub axes: Given<usize>,
    #[serde(default)]
    pub spatial: bool,
    #[serde(default)]
    pub per_component: bool,
    #[serde(default)]
    pub per_channel: bool,
    #[serde(default)]
    pub positional: bool,
    #[serde(default)]
    pub forwards: Given<String>,
    #[serde(default)]
    pub draws: Given<String>,
    #[serde(default)]
    pub masked_by: Given<String>,
    #[serde(default)]
    pub rewinds: Given<String>,
    #[serde(default)]
    pub timing: Timing,
    #[serde(default)]
    pub kernel: Given<crate::KernelRule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Input", bound(deserialize = "'de: 'a"))]
pub(super) struct PortEntry<'a> {
    #[serde(rename = "type")]
    pub ty: PortType,
    #[serde(default)]
    pub default: Given<&'a RawValue>,
    #[serde(default)]
    pub range: Given<(f64, f64)>,
    #[serde(default)]
    pub limit: Given<(f64, f64)>,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub help: String,
    #[serde(default)]
    pub pin: Given<bool>,
    #[serde(default)]
    pub reads: Given<Vec<Read>>,
    #[serde(default)]
    pub location: Given<Location>,
    #[serde(default)]
    pub edges: Given<Edge>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Output", bound(deserialize = "'de: 'a"))]
pub(super) struct OutputEntry<'a> {
    pub value: &'a RawValue,
    #[serde(default)]
    pub role: Given<Role>,
    #[serde(default)]
    pub help: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Body", bound(deserialize = "'de: 'a"))]
pub(super) struct BodyEntry<'a> {
    pub state: Entries<'a, CarriedEntry<'a>>,
    pub nodes: Entries<'a, NodeEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "State", bound(deserialize = "'de: 'a"))]
pub(super) struct CarriedEntry<'a> {
    pub initial: &'a RawValue,
    pub next: &'a RawValue,
    #[serde(default)]
    pub holds: Given<Holds>,
}

/// A field that may be left out, and needs no `Some(…)` when it isn't.
pub(super) struct Given<T>(pub Option<T>);

impl<T> Default for Given<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Given<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|value| Self(Some(value)))
    }
}

/// A map's entries in order. Repeated keys are kept, so that they can be refused with a place.
pub(super) struct Entries<'a, T>(pub Vec<(&'a RawValue, T)>);

impl<T> Default for Entries<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for Entries<'a, T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from names")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// `kind(input: value, …)`, where the kind and the inputs may have any names; or `Formula("text", (input: value, …))`.
#[derive(Default)]
pub(super) struct NodeEntry<'a> {
    pub kind: &'a str,
    pub inputs: Vec<(&'a str, &'a RawValue)>,
    pub bodies: Vec<BodyEntry<'a>>,
    pub note: String,
}

impl<'de: 'a, 'a> Deserialize<'de> for NodeEntry<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("", &[], Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for NodeEntry<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node, such as `noise(size: 0.2)`")
    }

    fn visit_enum<A: EnumAccess<'de>>(mut self, node: A) -> Result<Self, A::Error> {
        let (Identifier(kind), fields) = node.variant()?;
        self.kind = kind;
        if kind == Construct::Formula.name() { fields.tuple_variant(2, self) } else { fields.struct_variant(&[], self) }
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut parts: A) -> Result<Self, A::Error> {
        let text = parts.next_element()?.ok_or_else(|| de::Error::custom("a formula needs its text, in quotes"))?;
        let rest = parts.next_element_seed(Fields(Self { kind: self.kind, ..Self::default() }))?;
        self = rest.unwrap_or(self);
        if self.inputs.iter().any(|(name, _)| *name == formula::TEXT) {
            return Err(de::Error::custom(format_args!("`{}` can't name an input of a formula", formula::TEXT)));
        }
        self.inputs.insert(0, (formula::TEXT, text));
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        let bodies = Construct::named(self.kind).map_or(&[][..], Construct::bodies);
        self.bodies.resize_with(bodies.len(), BodyEntry::default);
        let mut seen = std::collections::HashSet::new();
        while let Some(Identifier(name)) = fields.next_key()? {
            if !seen.insert(name) {
                return Err(de::Error::custom(format_args!("`{name}` is given twice")));
            }
            // A lone body is written straight into its node.
            match (name, bodies.iter().position(|body| *body == name), bodies.len()) {
                ("note", ..) => self.note = fields.next_value()?,
                ("state", _, 1) => self.bodies[0].state = fields.next_value()?,
                ("nodes", _, 1) => self.bodies[0].nodes = fields.next_value()?,
                (_, Some(index), 2..) => self.bodies[index] = fields.next_value()?,
                _ => self.inputs.push((name, fields.next_value()?)),
            }
        }
        Ok(self)
    }
}

/// A node's inputs, in brackets of their own.
struct Fields<'a>(NodeEntry<'a>);

impl<'de: 'a, 'a> de::DeserializeSeed<'de> for Fields<'a> {
    type Value = NodeEntry<'a>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_struct("Inputs", &[], self.0)
    }
}

pub(super) struct Identifier<'a>(pub &'a str);

impl<'de> Deserialize<'de> for Identifier<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Borrow<'a>(PhantomData<&'a str>);

        impl<'de> Visitor<'de> for Borrow<'de> {
            type Value = Identifier<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name")
            }

            fn visit_borrowed_str<E>(self, name: &'de str) -> Result<Self::Value, E> {
                Ok(Identifier(name))
            }
        }

        deserializer.deserialize_identifier(Borrow(PhantomData))
    }
}
