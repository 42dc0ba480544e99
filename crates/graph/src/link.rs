//! Linking: what can be done to a graph only once it is known which kind each name in it means.

use std::sync::Arc;

use crate::promotion::Offer;
use crate::{Diagnostic, Diagnostics, Document, Graph, Group, Kind, Library, Shelf};

const DEEPEST: usize = 32;

impl Library {
    /// Brings a document up to today's format. `own` has its groups and imports.
    pub fn migrate(&self, document: &mut Document, own: &Shelf) {
        document.migrate(&|kind| !self.users_shelves().chain([own]).any(|shelf| shelf.kinds.contains_key(kind)));
    }

    /// A graph with parameters and outputs in place of its promotions. `own` has its file's groups and imports.
    pub fn resolve(&self, graph: &Graph, own: &Shelf, errors: &mut Diagnostics) -> Graph {
        let scope: Vec<_> = self.shelves.iter().chain([own]).collect();
        Linker { errors, open: Vec::new() }.graph(graph, &scope)
    }

    /// Readies a shelf that has just been read to go on top of this library's.
    pub(crate) fn link(&self, shelf: &mut Shelf, errors: &mut Diagnostics) {
        let mut hidden: Vec<_> = self.users_shelves().flat_map(|shelf| shelf.kinds.keys().cloned()).collect();
        hidden.extend(shelf.kinds.keys().filter(|_| !self.shelves.is_empty()).cloned());
        migrate_groups(shelf, &hidden);
        Linker { errors, open: Vec::new() }.shelf(shelf, &self.shelves.iter().collect::<Vec<_>>());
    }

    fn users_shelves(&self) -> impl Iterator<Item = &Shelf> {
        self.shelves.iter().skip(1)
    }
}

/// `hidden` names the kinds that aren't built in.
fn migrate_groups(shelf: &mut Shelf, hidden: &[String]) {
    for kind in shelf.kinds.values_mut() {
        if let Kind::Group(group) = kind {
            let Group { written, shelf, format, .. } = Arc::get_mut(group).expect("nothing shares a new group");
            let hidden: Vec<_> = hidden.iter().chain(shelf.kinds.keys()).cloned().collect();
            written.migrate(*format, &|kind| !hidden.iter().any(|name| name == kind));
            migrate_groups(shelf, &hidden);
        }
    }
}

struct Linker<'a> {
    errors: &'a mut Diagnostics,
    /// The groups whose promotions are being resolved.
    open: Vec<*const Group>,
}

impl Linker<'_> {
    fn shelf(&mut self, shelf: &Shelf, outer: &[&Shelf]) {
        let scope = [outer, &[shelf]].concat();
        for kind in shelf.kinds.values() {
            if let Kind::Group(group) = kind {
                self.group(group, &scope);
                self.shelf(&group.shelf, &scope);
            }
        }
    }

    fn group(&mut self, group: &Group, scope: &[&Shelf]) {
        if !group.written.promotions.is_empty() && group.resolved.get().is_none() {
            self.open.push(group);
            _ = group.resolved.set(self.graph(&group.written, &[scope, &[&group.shelf]].concat()));
            self.open.pop();
        }
    }

    fn graph(&mut self, graph: &Graph, scope: &[&Shelf]) -> Graph {
        let mut errors = Diagnostics::default();
        let resolved = graph.resolved(&mut |kind| self.offer(kind, scope), &mut errors);
        self.errors.0.extend(errors.0);
        resolved
    }

    fn offer(&mut self, name: &str, scope: &[&Shelf]) -> Result<Offer, Diagnostic> {
        let known = || scope.iter().flat_map(|shelf| shelf.kinds.keys()).map(String::as_str);
        let depth = scope.iter().rposition(|shelf| shelf.kinds.contains_key(name));
        let depth = depth.ok_or_else(|| Diagnostic::unknown("node kind", name, known()))?;
        let kind = &scope[depth].kinds[name];
        let outputs = match kind {
            Kind::Primitive(_) => [("value".into(), Default::default())].into(),
            Kind::Group(group) if self.open.contains(&Arc::as_ptr(group)) => {
                return Err(Diagnostic::new(format!("`{name}` contains itself")));
            }
            Kind::Group(_) if self.open.len() >= DEEPEST => {
                return Err(Diagnostic::new(format!("promotions nest past the limit of {DEEPEST}")));
            }
            Kind::Group(group) => {
                self.group(group, &scope[..=depth]);
                let outputs = group.graph().outputs.iter();
                outputs.map(|(name, output)| (name.clone(), (output.role, output.help.clone()))).collect()
            }
        };
        Ok(Offer { inputs: kind.inputs().clone(), outputs })
    }
}
