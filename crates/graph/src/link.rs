//! Linking: what can be done to a graph only once it is known which kind each name in it means.

use std::sync::Arc;

use crate::promotion::Offer;
use crate::{Diagnostic, Diagnostics, Document, Graph, Group, Kind, Library, Namespace, Primitive};

const DEEPEST: usize = 32;

impl Library {
    /// Brings a document up to today's format. `own` has its groups and imports.
    pub fn migrate(&self, document: &mut Document, own: &Namespace) {
        document
            .migrate(&|kind| !self.users_namespaces().chain([own]).any(|namespace| namespace.kinds.contains_key(kind)));
    }

    /// A graph with parameters and outputs in place of its promotions. `own` has its file's groups and imports.
    pub fn resolve(&self, graph: &Graph, own: &Namespace, errors: &mut Diagnostics) -> Graph {
        let scope: Vec<_> = self.namespaces.iter().chain([own]).collect();
        Linker { errors, open: Vec::new() }.graph(graph, &scope)
    }

    /// Readies a namespace that has just been read to go on top of this library's.
    pub(crate) fn link(&self, namespace: &mut Namespace, errors: &mut Diagnostics) {
        let mut hidden: Vec<_> =
            self.users_namespaces().flat_map(|namespace| namespace.kinds.keys().cloned()).collect();
        hidden.extend(namespace.kinds.keys().filter(|_| !self.namespaces.is_empty()).cloned());
        migrate_kinds(namespace, &hidden);
        Linker { errors, open: Vec::new() }.namespace(namespace, &self.namespaces.iter().collect::<Vec<_>>());
    }

    fn users_namespaces(&self) -> impl Iterator<Item = &Namespace> {
        self.namespaces.iter().skip(1)
    }
}

/// `hidden` names the kinds that aren't built in.
fn migrate_kinds(namespace: &mut Namespace, hidden: &[String]) {
    for kind in namespace.kinds.values_mut() {
        match kind {
            Kind::Primitive(primitive) => {
                let Primitive { manifest, wgsl, .. } = Arc::get_mut(primitive).expect("nothing shares a new kind");
                manifest.migrate(&wgsl.text, &|kind| !hidden.iter().any(|name| name == kind));
            }
            Kind::Group(group) => {
                let Group { written, namespace, format, .. } = Arc::get_mut(group).expect("nothing shares a new kind");
                let hidden: Vec<_> = hidden.iter().chain(namespace.kinds.keys()).cloned().collect();
                written.migrate(*format, &|kind| !hidden.iter().any(|name| name == kind));
                migrate_kinds(namespace, &hidden);
            }
        }
    }
}

struct Linker<'a> {
    errors: &'a mut Diagnostics,
    /// The groups whose promotions are being resolved.
    open: Vec<*const Group>,
}

impl Linker<'_> {
    fn namespace(&mut self, namespace: &Namespace, outer: &[&Namespace]) {
        let scope = [outer, &[namespace]].concat();
        for kind in namespace.kinds.values() {
            if let Kind::Group(group) = kind {
                self.group(group, &scope);
                self.namespace(&group.namespace, &scope);
            }
        }
    }

    fn group(&mut self, group: &Group, scope: &[&Namespace]) {
        if !group.written.promotions.is_empty() && group.resolved.get().is_none() {
            self.open.push(group);
            _ = group.resolved.set(self.graph(&group.written, &[scope, &[&group.namespace]].concat()));
            self.open.pop();
        }
    }

    fn graph(&mut self, graph: &Graph, scope: &[&Namespace]) -> Graph {
        let mut errors = Diagnostics::default();
        let resolved = graph.resolved(&mut |kind| self.offer(kind, scope), &mut errors);
        self.errors.0.extend(errors.0);
        resolved
    }

    fn offer(&mut self, name: &str, scope: &[&Namespace]) -> Result<Offer, Diagnostic> {
        let known = || scope.iter().flat_map(|namespace| namespace.kinds.keys()).map(String::as_str);
        let depth = scope.iter().rposition(|namespace| namespace.kinds.contains_key(name));
        let depth = depth.ok_or_else(|| Diagnostic::unknown("node kind", name, known()))?;
        let kind = &scope[depth].kinds[name];
        match kind {
            Kind::Primitive(_) => {}
            Kind::Group(group) if self.open.contains(&Arc::as_ptr(group)) => {
                return Err(Diagnostic::new(format!("`{name}` contains itself")));
            }
            Kind::Group(_) if self.open.len() >= DEEPEST => {
                return Err(Diagnostic::new(format!("promotions nest past the limit of {DEEPEST}")));
            }
            Kind::Group(group) => self.group(group, &scope[..=depth]),
        }
        Ok(Offer::of_kind(kind))
    }
}
