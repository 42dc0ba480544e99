//! Records and lists. They exist only here: what expansion leaves is a wire for each field of each item.

use std::sync::Arc;

use eddyline_graph::{Construct, Diagnostic, Node, PortType};
use indexmap::IndexMap;

use super::scope::Scope;
use super::{Expander, Wish};
use crate::expanded::{Argument, Id, Locate, Statement};
use crate::origin::Origin;

/// The most values in one record or list, and how deeply they may nest.
const MOST_PARTS: usize = 10_000;
const DEEPEST: usize = 8;
/// The field that says where a record's points are.
pub(crate) const POSITION: &str = "position";

impl Argument {
    pub(super) fn record(fields: IndexMap<String, Self>) -> Self {
        Self::Record(fields.into())
    }

    pub(crate) fn fields(&self) -> Option<&IndexMap<String, Self>> {
        if let Self::Record(fields) = self { Some(fields) } else { None }
    }

    /// Whether it is a record or a list.
    pub(super) fn is_compound(&self) -> bool {
        matches!(self, Self::Record(_) | Self::List(_))
    }

    /// A record's fields or a list's items.
    pub(super) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Record(fields) => fields.values().collect(),
            Self::List(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// As a list, of which anything else is the one item.
    pub(super) fn items(self) -> Vec<Self> {
        match self {
            Self::List(items) => items.to_vec(),
            Self::Unset(_) => Vec::new(),
            one => vec![one],
        }
    }

    /// One field of a record, or the list of that field of each item.
    pub(super) fn field(&self, name: &str) -> Result<Self, Diagnostic> {
        match self {
            Self::Record(fields) => fields
                .get(name)
                .cloned()
                .ok_or_else(|| Diagnostic::unknown("field", name, fields.keys().map(String::as_str))),
            Self::List(items) => items.iter().map(|item| item.field(name)).collect::<Result<_, _>>().map(Self::List),
            Self::Broken => Ok(Self::Broken),
            Self::Unset(reason) => Err(Diagnostic::new(*reason)),
            other => Err(Diagnostic::new(format!("there is no field `{name}`, since this is {}", other.description()))),
        }
    }

    /// The field at the end of a path such as `gas.heat`.
    pub(super) fn at<'p>(&self, path: impl IntoIterator<Item = &'p str>) -> Result<Self, Diagnostic> {
        path.into_iter().try_fold(self.clone(), |value, name| value.field(name))
    }

    /// A record less the fields that are named, each of which it must have.
    pub(super) fn without(&self, names: &[Self]) -> Result<Self, Diagnostic> {
        let mut fields = self.fields().ok_or_else(|| self.refused(&PortType::Record(String::new())))?.clone();
        for name in names {
            let Self::Text(name, _) = name else { return Err(name.refused(&PortType::Text).about("a field's name")) };
            self.field(name)?;
            fields.shift_remove(name.as_str());
        }
        Ok(Self::record(fields))
    }

    /// Zero in every field that any of these has, or any item of one that is a list. With no record, plain zero.
    pub(super) fn zeros(values: &[&Self]) -> Self {
        let items =
            values.iter().flat_map(|value| if let Self::List(_) = value { value.parts() } else { vec![*value] });
        let records: Vec<_> = items.filter_map(Self::fields).collect();
        let mut fields = IndexMap::<_, Vec<_>>::new();
        for (name, field) in records.iter().copied().flatten() {
            fields.entry(name.clone()).or_default().push(field);
        }
        if records.is_empty() {
            return Self::Numbers(0.0.into());
        }
        Self::record(fields.into_iter().map(|(name, parts)| (name, Self::zeros(&parts))).collect())
    }

    /// All in it that isn't a record, each by its path from `name`.
    pub(crate) fn leaves(&self, name: &str) -> Vec<(String, &Self)> {
        match self.fields() {
            Some(fields) => fields.iter().flat_map(|(field, part)| part.leaves(&format!("{name}.{field}"))).collect(),
            None => vec![(name.into(), self)],
        }
    }

    /// The same with others in place of those, in their order.
    pub(super) fn with_leaves(&self, leaf: &mut dyn FnMut() -> Self) -> Self {
        match self.fields() {
            Some(fields) => {
                Self::record(fields.iter().map(|(name, part)| (name.clone(), part.with_leaves(leaf))).collect())
            }
            None => leaf(),
        }
    }

    /// What it is, to finish the sentence "this is…".
    pub(crate) fn description(&self) -> String {
        match self {
            Self::Wire(_) => "a wire".into(),
            Self::Numbers(_) => "numbers".into(),
            Self::Text(text, _) => format!("{text:?}"),
            Self::Ramp(_) => "a ramp".into(),
            Self::Rows(rows) if rows.ty == PortType::Strokes => "strokes".into(),
            Self::Rows(rows) => format!("a {}", rows.ty),
            Self::Record(fields) if fields.is_empty() => "an empty record".into(),
            Self::Record(fields) => format!("a record of `{}`", Vec::from_iter(fields.keys().cloned()).join("`, `")),
            Self::List(_) => "a list".into(),
            Self::Unset(_) | Self::Broken => "nothing".into(),
        }
    }

    /// Why an input of this type can't take it.
    pub(super) fn refused(&self, ty: &PortType) -> Diagnostic {
        let error = Diagnostic::new(format!("it must be {}, not {}", ty.expectation(), self.description()));
        match self {
            Self::Unset(reason) => Diagnostic::new(*reason),
            Self::Record(_) => error.help("name one field after a dot, as in From(\"node.field\")"),
            _ => error,
        }
    }

    pub(super) fn within_limits(self) -> Result<Self, Diagnostic> {
        let (mut level, mut parts) = (self.parts(), 0);
        for _ in 0..DEEPEST {
            parts += level.len();
            if parts > MOST_PARTS {
                return Err(Diagnostic::new(format!("it holds more than the limit of {MOST_PARTS} values")));
            }
            level = level.into_iter().flat_map(Self::parts).collect();
        }
        if level.is_empty() {
            Ok(self)
        } else {
            Err(Diagnostic::new(format!("records nest past the limit of {DEEPEST}")))
        }
    }
}

impl<'a> Expander<'a, '_> {
    pub(super) fn record(
        &mut self,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Argument, Diagnostic> {
        let base = node.inputs.get(Construct::BASE);
        let mut fields = match base.map(|base| self.argument(Construct::BASE, base, Wish::Record, scope, origin).item) {
            None | Some(Argument::Unset(_)) => IndexMap::new(),
            Some(Argument::Record(fields)) => Arc::unwrap_or_clone(fields),
            Some(Argument::Broken) => return Ok(Argument::Broken),
            Some(other) => return Err(other.refused(&PortType::Record(String::new())).about("`base`")),
        };
        for (name, input) in
            node.inputs.iter().filter(|(name, _)| ![Construct::BASE, Node::BYPASS].contains(&name.as_str()))
        {
            fields.insert(name.clone(), self.argument(name, input, Wish::First, scope, origin).item);
        }
        Ok(self.located(&Argument::record(fields).within_limits()?, None))
    }

    /// The same with each wire tied to the `position` of the nearest record around it that has one.
    pub(super) fn located(&mut self, value: &Argument, position: Option<Id>) -> Argument {
        match (value, position) {
            (Argument::Record(fields), _) => {
                let position = if let Some(&Argument::Wire(own)) = fields.get(POSITION) { Some(own) } else { position };
                let mut located = |(name, field): (&String, _)| (name.clone(), self.located(field, position));
                position.map_or_else(|| value.clone(), |_| Argument::record(fields.iter().map(&mut located).collect()))
            }
            (&Argument::Wire(wire), Some(position)) => {
                let id = self.new_id();
                self.widths.extend(self.widths.get(&wire).map(|&width| (id, width)));
                self.spoilt.extend(self.spoilt.contains(&wire).then_some(id));
                self.statements.push(Statement::Locate(Locate { id, wire, position }));
                Argument::Wire(id)
            }
            _ => value.clone(),
        }
    }

    pub(super) fn list(
        &mut self,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Argument, Diagnostic> {
        let inputs = node.inputs.iter().filter(|(name, _)| *name != Node::BYPASS);
        let items =
            inputs.flat_map(|(name, input)| self.argument(name, input, Wish::Record, scope, origin).item.items());
        Argument::List(items.collect()).within_limits()
    }

    pub(super) fn parameters(
        &mut self,
        node: &Node,
        origin: &Origin,
        scope: &Scope<'a>,
    ) -> Result<Argument, Diagnostic> {
        self.refuse_strays(node, &[], origin);
        let fields = scope.parameters.values.iter().map(|(&name, value)| (name.into(), value.clone()));
        Argument::record(fields.collect()).within_limits()
    }

    /// A record with each input of `kind` as a field, and then its own others. A plain value is the first of them,
    /// and so is a record that lacks it, if that takes records.
    pub(super) fn conform(
        &mut self,
        value: Argument,
        kind_name: &str,
        scope: &Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Argument, Diagnostic> {
        let refused = || value.refused(&PortType::Record(kind_name.into()));
        match &value {
            Argument::Broken => return Ok(value),
            Argument::List(_) => return Err(refused()),
            Argument::Record(_) if kind_name.is_empty() => return Ok(value),
            _ if kind_name.is_empty() => return Err(refused()),
            _ => {}
        }
        let (kind, mut inner) = scope.enter(kind_name, origin)?;
        let (ports, first) = (kind.inputs(), kind.inputs().keys().next().cloned().unwrap_or_default());
        let takes_records = ports.first().is_some_and(|(_, port)| port.ty.takes_records());
        let fields = value.fields().filter(|fields| !takes_records || fields.contains_key(&first));
        let fields = fields.cloned().unwrap_or_else(|| [(first.clone(), value.clone())].into());
        let own: Vec<_> = fields.iter().filter(|(name, _)| !ports.contains_key(*name)).collect();
        if !own.is_empty() && !fields.contains_key(&first) {
            return Err(refused().help(format!("with fields of its own, it needs `{first}` too")));
        }
        let given = fields.iter().map(|(name, field)| (name.as_str(), field.clone().into())).collect();
        let bound = self.nested(|this| Ok(this.bind(kind_name, kind, given, &mut inner, origin)))?;
        let declared = ports.keys().cloned().zip(bound.into_iter().map(|field| field.item));
        Ok(Argument::record(
            declared.chain(own.into_iter().map(|(name, field)| (name.clone(), field.clone()))).collect(),
        ))
    }

    pub(super) fn conform_each(
        &mut self,
        value: Argument,
        kind: &str,
        scope: &Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Argument, Diagnostic> {
        let mut items = value.items();
        items.retain(|item| !self.is_left_out(item));
        let items = items.into_iter().enumerate().map(|(index, item)| {
            let conformed = if kind.is_empty() { Ok(item) } else { self.conform(item, kind, scope, origin) };
            conformed.map_err(|error| error.about(format_args!("item {}", index + 1)))
        });
        items.collect::<Result<_, _>>().map(Argument::List)
    }
}
