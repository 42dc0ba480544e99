//! Culling: drops whatever no wanted output needs, the unchosen branches of switches included.
//!
//! It comes before inference, so that a branch which is never taken needn't fit the grids in use.

use eddyline_graph::Placed;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

use crate::expanded::{Argument, Body, Expanded, Id, Locate, Statement};

/// With `keeps_records`, the fields of a state go or stay together, so that any plan of the graph stores it alike.
pub(crate) fn cull(mut expanded: Expanded, keeps_records: bool) -> Expanded {
    let root = expanded.id_count;
    let mut needs = Needs { edges: DiGraph::new(), keeps_records };
    (0..=root).for_each(|_| _ = needs.edges.add_node(()));
    needs.add(root, expanded.outputs.iter().map(|output| &output.value));
    needs.statements(&expanded.statements);

    let mut search = Dfs::new(&needs.edges, NodeIndex::new(root));
    while search.next(&needs.edges).is_some() {}
    retain(&mut expanded.statements, &|id| search.discovered.contains(id));
    expanded
}

/// An edge from each value to those that it is made from. Carried values close cycles.
struct Needs {
    edges: DiGraph<(), ()>,
    keeps_records: bool,
}

impl Needs {
    fn edge(&mut self, id: Id, needed: Id) {
        self.edges.add_edge(NodeIndex::new(id), NodeIndex::new(needed), ());
    }

    fn add<'a>(&mut self, id: Id, arguments: impl IntoIterator<Item = &'a Placed<Argument>>) {
        for argument in arguments {
            if let Argument::Wire(needed) = argument.item {
                self.edge(id, needed);
            }
        }
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Call(call) => self.add(call.id, &call.arguments),
                Statement::Convert(convert) => self.edge(convert.id, convert.wire.item),
                &Statement::Locate(Locate { id, wire, position }) => {
                    [wire, position].into_iter().for_each(|needed| self.edge(id, needed));
                }
                Statement::Loop(looped) => {
                    looped.body.carries.iter().for_each(|carry| self.add(carry.id, &looped.control));
                    self.body(&looped.body);
                }
                Statement::Pyramid(pyramid) => {
                    // The first value going down sets the number of levels.
                    pyramid.up.carries.iter().for_each(|carry| self.edge(carry.id, pyramid.down.carries[0].id));
                    let seen = pyramid.seen.iter().flat_map(|seen| seen.ids.clone());
                    seen.for_each(|id| self.edge(id, pyramid.down.carries[0].id));
                    self.body(&pyramid.down);
                    self.statements(&pyramid.bottom);
                    self.body(&pyramid.up);
                }
            }
        }
    }

    fn body(&mut self, body: &Body) {
        body.carries.iter().for_each(|carry| self.add(carry.id, [&carry.initial, &carry.next]));
        for carry in &body.carries {
            carry.position.iter().for_each(|&position| self.edge(carry.id, position));
            if let Some(record) = carry.record.filter(|_| self.keeps_records) {
                self.edge(carry.id, record);
                self.edge(record, carry.id);
            }
        }
        self.statements(&body.statements);
    }
}

fn retain(statements: &mut Vec<Statement>, is_needed: &dyn Fn(Id) -> bool) {
    let retain_body = |body: &mut Body| {
        body.carries.retain(|carry| is_needed(carry.id));
        retain(&mut body.statements, is_needed);
        !body.carries.is_empty()
    };
    statements.retain_mut(|statement| match statement {
        Statement::Call(call) => is_needed(call.id),
        Statement::Convert(convert) => is_needed(convert.id),
        Statement::Locate(locate) => is_needed(locate.id),
        Statement::Loop(looped) => retain_body(&mut looped.body),
        Statement::Pyramid(pyramid) => {
            retain(&mut pyramid.bottom, is_needed);
            retain_body(&mut pyramid.down) & (retain_body(&mut pyramid.up) || pyramid.seen.is_some())
        }
    });
}
