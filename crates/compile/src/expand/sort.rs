//! Orders one body's nodes along their wires, and finds the cycles that make that impossible.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use eddyline_graph::{Diagnostic, Input, Node, Placed};
use indexmap::IndexMap;
use petgraph::Direction::Incoming;
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};

type Nodes = IndexMap<String, Placed<Node>>;

/// Indices into a body's nodes.
pub(super) struct Sorted {
    /// Every node that is on no cycle, after its inputs and otherwise as in the file.
    pub order: Vec<usize>,
    /// One ring of wires from each tangle.
    pub cycles: Vec<Vec<usize>>,
}

pub(super) fn sort(nodes: &Nodes) -> Sorted {
    let mut wires = wires(nodes);
    let mut is_tangled = vec![false; nodes.len()];
    let mut cycles = Vec::new();
    for tangle in kosaraju_scc(&wires) {
        let first = *tangle.iter().min().expect("a component has a node");
        if tangle.len() > 1 || wires.contains_edge(first, first) {
            tangle.iter().for_each(|node| is_tangled[node.index()] = true);
            let (_, ring) = astar(&wires, first, |node| wires.contains_edge(node, first), |_| 1, |_| 0)
                .expect("a tangle has a way round");
            cycles.push(ring.into_iter().map(NodeIndex::index).collect());
        }
    }
    wires.retain_edges(|wires, wire| wires.edge_endpoints(wire).is_some_and(|(from, _)| !is_tangled[from.index()]));

    let mut waiting: Vec<_> =
        wires.node_indices().map(|node| wires.neighbors_directed(node, Incoming).count()).collect();
    let mut ready: BinaryHeap<_> = (0..nodes.len()).filter(|&index| waiting[index] == 0).map(Reverse).collect();
    let mut order = Vec::new();
    while let Some(Reverse(index)) = ready.pop() {
        order.extend((!is_tangled[index]).then_some(index));
        for reader in wires.neighbors(NodeIndex::new(index)).map(NodeIndex::index) {
            waiting[reader] -= 1;
            ready.extend((waiting[reader] == 0).then_some(Reverse(reader)));
        }
    }
    Sorted { order, cycles }
}

/// A construct counts as one node, wired to whatever its bodies read from outside.
fn wires(nodes: &Nodes) -> DiGraph<(), ()> {
    let mut wires = DiGraph::new();
    let indices: Vec<_> = nodes.values().map(|_| wires.add_node(())).collect();
    for (reader, node) in nodes.values().enumerate() {
        let inner = node.all_nodes();
        let named = inner.iter().flat_map(|inner| inner.free_names()).filter_map(|name| nodes.get_index_of(name));
        for source in named.filter(|&source| source != reader) {
            wires.add_edge(indices[source], indices[reader], ());
        }
        for input in inner.into_iter().flat_map(Node::own_inputs) {
            let Input::From(wire) = &input.item else { continue };
            let reads_own_state = |source: &usize| *source == reader && !node.bodies.is_empty();
            if let Some(source) = nodes.get_index_of(&wire.node).filter(|source| !reads_own_state(source)) {
                wires.add_edge(indices[source], indices[reader], ());
            }
        }
    }
    wires
}

pub(super) fn cycle_error(nodes: &Nodes, cycle: &[usize]) -> Diagnostic {
    let names = cycle.iter().chain(&cycle[..1]).filter_map(|&index| Some(nodes.get_index(index)?.0.as_str()));
    Diagnostic::new(format!("the wires form a cycle: {}", names.collect::<Vec<_>>().join(" → ")))
        .help("to feed a result back, put these nodes in a simulation zone, `simulation(state: …, nodes: …)`, and read the last step's value from its state")
}
