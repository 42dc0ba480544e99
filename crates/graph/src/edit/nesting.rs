//! Works out which zone each node must lie in for a set of wires to be in sight, whatever order they were made in.
//!
//! What reads a value in a zone lies in that zone, and two zones that share a node lie one inside the other. All that
//! follows from the first rule is drawn out, and the choices that the second leaves are tried in turn.

use std::collections::{BTreeMap, HashMap};

use super::nest::{BOTTOM, DOWN, UP};
use super::{Nest, Part, Plug, Socket};
use crate::{Construct, Graph};

/// The bodies of a zone that something may lie in, as a bit for each.
type Bodies = u8;

const ANY: Bodies = 1 << DOWN | 1 << BOTTOM | 1 << UP;

/// For each node, the zones that it lies in, at any depth. Nodes and zones are indices into a list of the nodes.
type Homes = Vec<BTreeMap<usize, Bodies>>;

/// A node, and the zones that it lies in now, with a body of each. It would rather stay in the last.
type Wish = (usize, Vec<(usize, usize)>);

/// One end of a wire: a node, and for an end that lies inside its own zone, which body that is in.
#[derive(Clone, Copy)]
struct End {
    node: usize,
    body: Option<usize>,
}

struct Nester<'a> {
    graph: &'a Graph,
    names: Vec<&'a str>,
    /// From a plug to a socket.
    wires: Vec<(End, End)>,
    is_sound: &'a dyn Fn(&Graph) -> bool,
    /// What the graph's outputs read, which can lie in no zone.
    outermost: Vec<End>,
}

impl Graph {
    /// The graph with its nodes moved until it `is_sound` with these wires. A node leaves a zone only if it must.
    pub(super) fn nested_for<'a>(
        &self,
        wires: impl Iterator<Item = &'a (Plug, Socket)>,
        is_sound: &dyn Fn(&Self) -> bool,
    ) -> Option<Self> {
        let nodes = self.named_nodes();
        let names: Vec<_> = nodes.iter().map(|(name, ..)| *name).collect();
        let indices: HashMap<_, _> = names.iter().copied().zip(0..).collect();
        let mut nester = Nester { graph: self, names, wires: Vec::new(), is_sound, outermost: Vec::new() };
        for (plug, socket) in wires {
            let Some(source) = plug.node() else { continue };
            let from = End { node: *indices.get(source)?, body: self.body_from(plug) };
            if let Some(reader) = socket.node() {
                nester.wires.push((from, End { node: *indices.get(reader)?, body: self.body_at(socket) }));
            } else {
                nester.outermost.push(from);
            }
        }

        let zones = |nest: &Nest| nest.iter().map(|(zone, body)| (indices[zone.as_str()], *body)).collect();
        let mut wishes: Vec<Wish> = nodes.iter().map(|(.., nest)| zones(nest)).enumerate().collect();
        let mut homes = vec![BTreeMap::new(); nodes.len()];
        let mut nested = nester.solve(homes.clone())?;
        while !wishes.is_empty() {
            wishes = nester.grant(&wishes, &mut homes, &mut nested);
        }
        Some(nested)
    }

    fn body_from(&self, plug: &Plug) -> Option<usize> {
        if let Part::Start(_, body) = self.part_from(plug) { Some(body) } else { None }
    }

    fn body_at(&self, socket: &Socket) -> Option<usize> {
        self.nest_at(socket).pop().filter(|(zone, _)| socket.node() == Some(zone)).map(|(_, body)| body)
    }
}

impl Nester<'_> {
    /// Adds to `homes` each wish that leaves a solution. Gives the rest back, as wishes for the next zone out.
    fn grant(&self, wishes: &[Wish], homes: &mut Homes, nested: &mut Graph) -> Vec<Wish> {
        let mut wished = homes.clone();
        let mut wanted = wishes.iter().filter_map(|(node, zones)| Some((*node, *zones.last()?)));
        let is_possible =
            wanted.try_for_each(|(node, (zone, body))| confine(&mut wished, node, zone, 1 << body).map(drop));
        match (is_possible.and_then(|()| self.solve(wished.clone())), wishes) {
            (Some(graph), _) => {
                (*homes, *nested) = (wished, graph);
                Vec::new()
            }
            (None, [(node, zones)]) => vec![(*node, zones[..zones.len() - 1].to_vec())],
            (None, _) => {
                let (first, second) = wishes.split_at(wishes.len() / 2);
                [self.grant(first, homes, nested), self.grant(second, homes, nested)].concat()
            }
        }
    }

    fn solve(&self, mut homes: Homes) -> Option<Graph> {
        while self.deduce(&mut homes)? {}
        let Some(mut pair) = unordered_pair(&homes) else {
            return Some(self.arranged(&homes)).filter(self.is_sound);
        };
        // A solver's sweeps go inside its simulation, and hardly ever the other way about.
        pair.sort_by_key(|&zone| self.construct(zone) != Some(Construct::Simulation));
        [pair, [pair[1], pair[0]]].into_iter().find_map(|[outer, inner]| {
            let mut homes = homes.clone();
            confine(&mut homes, inner, outer, ANY)?;
            self.solve(homes)
        })
    }

    /// Draws one round of conclusions, and says whether any was new. `None` if they contradict each other.
    fn deduce(&self, homes: &mut Homes) -> Option<bool> {
        let mut is_new = false;
        for &(from, to) in &self.wires {
            if let Some(body) = from.body {
                // A pyramid's state on the way down is in sight in all three bodies.
                is_new |= confine_end(homes, to, from.node, if body == DOWN { ANY } else { 1 << body })?;
            }
            for (zone, bodies) in homes[from.node].clone() {
                is_new |= confine_end(homes, to, zone, readers_of(bodies))?;
                let readers =
                    to.body.filter(|_| to.node == zone).map_or_else(|| homes[to.node][&zone], |body| 1 << body);
                is_new |= confine(homes, from.node, zone, sources_of(readers))?;
            }
        }
        for node in 0..homes.len() {
            for inner in homes[node].clone().into_keys() {
                for (outer, bodies) in homes[inner].clone() {
                    is_new |= confine(homes, node, outer, bodies)?;
                    let bodies = homes[node][&outer];
                    is_new |= confine(homes, inner, outer, bodies)?;
                }
            }
        }
        self.outermost.iter().all(|from| from.body.is_none() && homes[from.node].is_empty()).then_some(is_new)
    }

    /// The graph with each node in its innermost zone. Those that move go last there.
    fn arranged(&self, homes: &Homes) -> Graph {
        let mut graph = self.graph.clone();
        let mut order: Vec<_> = (0..homes.len()).collect();
        // A zone is in its place before anything is put into it.
        order.sort_by_key(|&node| homes[node].len());
        for node in order {
            let mut zones: Vec<_> = homes[node].iter().collect();
            zones.sort_by_key(|(zone, _)| homes[**zone].len());
            let nest: Nest =
                zones.into_iter().map(|(zone, bodies)| (self.names[*zone].into(), first_of(*bodies))).collect();
            let name = self.names[node];
            let old = graph.nest_of(name).expect("nodes are only moved");
            if old != nest {
                let moved = graph.nodes_in(&old).shift_remove(name).expect("it lies in its own nest");
                graph.nodes_in(&nest).insert(name.into(), moved);
            }
        }
        graph
    }

    fn construct(&self, zone: usize) -> Option<Construct> {
        Construct::named(&self.graph.node(self.names[zone])?.kind)
    }
}

/// Notes that a node lies in one of these bodies of a zone, and says whether that is news. `None` if it can't.
fn confine(homes: &mut Homes, node: usize, zone: usize, bodies: Bodies) -> Option<bool> {
    let known = homes[node].get(&zone).copied();
    let left = known.unwrap_or(ANY) & bodies;
    homes[node].insert(zone, left);
    (node != zone && left != 0).then_some(known != Some(left))
}

/// The same for a socket, which may be inside its own node.
fn confine_end(homes: &mut Homes, end: End, zone: usize, bodies: Bodies) -> Option<bool> {
    match end.body.filter(|_| end.node == zone) {
        Some(body) => (bodies & 1 << body != 0).then_some(false),
        None => confine(homes, end.node, zone, bodies),
    }
}

/// A node is in sight in its own body, and on the way up a pyramid if it lies on the way down.
fn readers_of(sources: Bodies) -> Bodies {
    sources | (sources >> DOWN & 1) << UP
}

fn sources_of(readers: Bodies) -> Bodies {
    readers | (readers >> UP & 1) << DOWN
}

/// If every node takes the first that it can of these, no two disagree. A lone body has the index of the first.
fn first_of(bodies: Bodies) -> usize {
    [DOWN, UP].into_iter().find(|body| bodies & 1 << body != 0).unwrap_or(BOTTOM)
}

/// Two zones that share a node, and of which neither is yet known to lie in the other.
fn unordered_pair(homes: &Homes) -> Option<[usize; 2]> {
    let mut pairs = homes.iter().flat_map(|zones| zones.keys().flat_map(|&a| zones.keys().map(move |&b| [a, b])));
    pairs.find(|&[a, b]| a < b && !homes[a].contains_key(&b) && !homes[b].contains_key(&a))
}
