//! Evaluates a document on symbols, node by node as it is written, with no textures and no hoisting.

use std::collections::{BTreeSet, HashMap};

use eddyline_compile::{Clock, Plan, Timing};
use eddyline_graph::{Body, Carried, Construct, Document, Input, Node, Placed, Value};

use super::symbolic::{Symbol, made_by, reading, stops, substep_clocks, substeps};

/// A stored value is one symbol. One that is fused into its reader is all the symbols that it reads.
type Symbols = BTreeSet<Symbol>;

pub struct Direct<'a> {
    document: &'a Document,
    timing: Timing,
    /// The nodes that the plan works out inside others' passes.
    fused: BTreeSet<&'a String>,
}

/// What a simulation does when it is met.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Start,
    Advance,
    Present,
}

impl<'a> Direct<'a> {
    pub fn new(document: &'a Document, plan: &'a Plan) -> Self {
        Self {
            document,
            timing: plan.timing,
            fused: plan.passes.iter().flat_map(|pass| &pass.parts).flat_map(|part| &part.fused).collect(),
        }
    }

    /// The outputs of a frame, worked out from the beginning.
    pub fn frame(&self, frame: u64) -> Vec<Symbol> {
        let graph = &self.document.graph;
        let mut walk = Walk { fused: &self.fused, phase: Phase::Start, wires: HashMap::new() };
        let advances = (0..frame).map(|step| (Phase::Advance, step));
        for (phase, steps) in [(Phase::Start, 0)].into_iter().chain(advances).chain([(Phase::Present, frame)]) {
            walk.phase = phase;
            walk.nodes(&graph.nodes, self.timing.after(steps));
        }
        graph.outputs.values().map(|output| walk.stored(&output.value)).collect()
    }
}

struct Walk<'a> {
    fused: &'a BTreeSet<&'a String>,
    phase: Phase,
    /// What each wire last carried, which for a simulation is its state.
    wires: HashMap<String, Symbols>,
}

impl Walk<'_> {
    /// The nodes must be written in an order that runs. The clock's first iteration is the innermost repeat's.
    fn nodes<'n>(&mut self, nodes: impl IntoIterator<Item = (&'n String, &'n Placed<Node>)>, clock: Clock) {
        for (name, node) in nodes {
            match Construct::named(&node.kind) {
                Some(Construct::Simulation) => self.simulation(name, node, clock),
                Some(Construct::Repeat) => self.repeat(name, node, clock),
                _ => {
                    let inputs = node.inputs.values().flat_map(|input| self.input(input, &clock)).collect();
                    let value = if self.fused.contains(name) { inputs } else { [made_by(name, &inputs)].into() };
                    self.wires.insert(name.clone(), value);
                }
            }
        }
    }

    fn input(&self, input: &Input, clock: &Clock) -> Symbols {
        match input {
            Input::From(wire) => self.wires[&wire.to_string()].clone(),
            Input::Expr(text) if text == "time" => [reading(clock.time)].into(),
            Input::Expr(_) => [reading(clock.iterations[0].into())].into(),
            _ => Symbols::new(),
        }
    }

    fn stored(&self, input: &Input) -> Symbol {
        self.input(input, &Clock::default()).pop_first().expect("a wire carries something")
    }

    fn simulation(&mut self, name: &str, node: &Node, clock: Clock) {
        let body = &node.bodies[0];
        match self.phase {
            Phase::Start => {
                self.hand_on(name, body, |carried| &carried.initial);
                // Only to start the simulations inside it.
                self.nodes(&body.nodes, clock);
            }
            Phase::Advance => {
                let count = match node.inputs.get("most_substeps") {
                    Some(most) => substeps(self.stored(&node.inputs["substeps"]), whole(most)),
                    None => whole(&node.inputs["substeps"]),
                };
                for clock in substep_clocks(clock, count) {
                    self.nodes(&body.nodes, clock);
                    self.hand_on(name, body, |carried| &carried.next);
                }
            }
            Phase::Present => {}
        }
    }

    fn repeat(&mut self, name: &str, node: &Node, mut clock: Clock) {
        let body = &node.bodies[0];
        self.hand_on(name, body, |carried| &carried.initial);
        for iteration in 0..whole(&node.inputs["count"]) {
            clock.iterations[0] = iteration;
            self.nodes(&body.nodes, clock);
            let is_done = node.inputs.get("until").is_some_and(|until| stops(self.stored(until)));
            self.hand_on(name, body, |carried| &carried.next);
            if is_done {
                break;
            }
        }
    }

    /// Sets all of a body's carried values at once.
    fn hand_on(&mut self, name: &str, body: &Body, source: fn(&Carried) -> &Input) {
        let value = |(key, carried)| (format!("{name}.{key}"), self.input(source(carried), &Clock::default()));
        let values: Vec<_> = body.state.iter().map(value).collect();
        self.wires.extend(values);
    }
}

fn whole(input: &Input) -> u32 {
    let Input::Value(Value::Numbers(number)) = input else { panic!("{input} is not a count") };
    number[0] as u32
}
