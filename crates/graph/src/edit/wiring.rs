//! Connects and cuts wires. A node joins a zone by being wired to what is in it.

use std::collections::{HashMap, HashSet};

use super::nest::{BOTTOM, DOWN, UP};
use super::{Part, Plug, Refusal, Socket};
use crate::Graph;

type Wires = Vec<(Plug, Socket)>;

impl Graph {
    /// Wires `plug` to `socket`, moving nodes into or out of zones as far as that needs.
    pub fn connect(&mut self, plug: &Plug, socket: &Socket) -> Result<(), Refusal> {
        let mut wires = self.wires();
        wires.retain(|(plug, other)| other != socket && self.sees(other, plug));
        wires.push((plug.clone(), socket.clone()));
        let (from, to) = (self.nest_from(plug), self.nest_at(socket));
        let loops_back =
            !is_own_state(plug, socket) && self.downstream(&self.part_at(socket)).contains(&self.part_from(plug));
        if loops_back {
            return Err("That wire would make a cycle. To feed a result back, use a simulation zone".into());
        }
        let mut wired = self.clone();
        wired.set(socket, Some(plug.input()));
        let stuck = self.stuck();
        let is_sound = |graph: &Self| graph.holds(&wires) && graph.stuck() <= stuck;
        let binding = wires.iter().filter(|(plug, socket)| !is_own_state(plug, socket));
        let nested = if is_sound(&wired) { Some(wired) } else { wired.nested_for(binding, &is_sound) };
        *self = nested.ok_or_else(|| match from.last() {
            Some((zone, _)) if !to.starts_with(&from) => {
                format!("A value leaves `{zone}` only through the state at its end")
            }
            _ => "A zone can't read its own result. Wire from the state at its start".into(),
        })?;
        Ok(())
    }

    /// Puts a node into the wire that ends at `socket`.
    pub fn insert(&mut self, socket: &Socket, node_input: &Socket, node_output: &Plug) -> Result<(), Refusal> {
        let plug = self.plug_at(socket).ok_or("There is no wire there")?;
        self.attempt(|draft| draft.connect(&plug, node_input).and_then(|()| draft.connect(node_output, socket)))
    }

    /// Whether a wire from `plug` is in sight at `socket`.
    pub(super) fn sees(&self, socket: &Socket, plug: &Plug) -> bool {
        let (to, from) = (self.nest_at(socket), self.nest_from(plug));
        let (Some(((zone, body), outer)), false) = (from.split_last(), to.starts_with(&from)) else { return true };
        // On its way up a pyramid sees each level as it was going down, and its bottom sees the last state.
        let other_body = to.get(outer.len()).filter(|(other, _)| other == zone).map(|(_, body)| *body);
        is_own_state(plug, socket)
            || *body == DOWN
                && (other_body == Some(UP) || other_body == Some(BOTTOM) && matches!(plug, Plug::State(..)))
    }

    /// Whether each of these wires is there, in sight, and still means the same.
    pub(super) fn holds(&self, wires: &Wires) -> bool {
        wires.iter().all(|(plug, socket)| self.plug_at(socket).as_ref() == Some(plug) && self.sees(socket, plug))
    }

    /// How many boxes can never run, because they wait for themselves or for one that does.
    pub(super) fn stuck(&self) -> usize {
        let mut edges = self.edges(true);
        let mut waiting: HashMap<Part, usize> = HashMap::new();
        edges.values().flatten().for_each(|part| *waiting.entry(part.clone()).or_default() += 1);
        let mut ready: Vec<_> = edges.keys().filter(|part| !waiting.contains_key(part)).cloned().collect();
        while let Some(part) = ready.pop() {
            for reader in edges.remove(&part).unwrap_or_default() {
                waiting.entry(reader.clone()).and_modify(|count| *count -= 1);
                ready.extend((waiting[&reader] == 0).then_some(reader));
            }
        }
        edges.len()
    }

    /// `start`, and all that it is wired on to.
    fn downstream(&self, start: &Part) -> HashSet<Part> {
        let (mut edges, mut found, mut pending) = (self.edges(false), HashSet::new(), vec![start.clone()]);
        while let Some(part) = pending.pop() {
            pending.extend(edges.remove(&part).unwrap_or_default());
            found.insert(part);
        }
        found
    }

    /// From each box to those that wait for it. If `zones_wait`, a zone's end waits for all that is inside.
    fn edges(&self, zones_wait: bool) -> HashMap<Part, Vec<Part>> {
        let mut edges: HashMap<Part, Vec<Part>> = HashMap::new();
        for (plug, socket) in self.wires().iter().filter(|(plug, socket)| !is_own_state(plug, socket)) {
            edges.entry(self.part_from(plug)).or_default().push(self.part_at(socket));
        }
        for (name, node, nest) in self.named_nodes() {
            let around = nest
                .last()
                .filter(|_| zones_wait)
                .map(|(zone, body)| Part::End(zone.clone(), if *body == DOWN { DOWN } else { UP }));
            let chain: Vec<_> = Part::all_of(name, node).into_iter().chain(around).collect();
            chain.windows(2).for_each(|pair| edges.entry(pair[0].clone()).or_default().push(pair[1].clone()));
        }
        edges
    }

    /// Cuts the wires whose starts are gone or out of sight.
    pub(super) fn cut_lost_wires(&mut self, among: impl Fn(&Socket) -> bool) {
        let is_wire = |input: &crate::Input| matches!(input, crate::Input::From(_) | crate::Input::Param(_));
        let wired = self.sockets().into_iter().filter(|(socket, input)| is_wire(input) && among(socket));
        let lost: Vec<_> = wired
            .map(|(socket, _)| socket)
            .filter(|socket| self.plug_at(socket).is_none_or(|plug| !self.sees(socket, &plug)))
            .collect();
        lost.iter().for_each(|socket| self.set(socket, None));
    }
}

/// A simulation may take its substeps or its pace from its own state.
fn is_own_state(plug: &Plug, socket: &Socket) -> bool {
    let (Plug::State(zone, _), Socket::Input(node, name)) = (plug, socket) else { return false };
    zone == node && ["substeps", "pace"].contains(&name.as_str())
}
