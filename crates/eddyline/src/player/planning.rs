//! Decides which parameters are live, and plans again when it must.
//!
//! A live value is read from the clock, so setting it costs nothing. But what is made from it is then made at every
//! step, in kernels that may be new. So a number goes live if that adds no work, if the graph takes its speed, or if it
//! keeps being set; and one that adds work is folded back into a constant once it has rested.

use std::collections::HashMap;
use std::sync::Arc;

use eddyline_compile::{Assumptions, Live, Plan, Request, Wanted, live_value, parameter_value};
use eddyline_gpu::Gpu;
use eddyline_graph::Numbers;
use eddyline_render::start;

use super::Player;
use super::controls::{LiveValue, Moving, latest};
use crate::{Error, Graph};

/// The steps without a `set` after which a value has rested. They double each time that it is folded, so that one
/// which moves in fits and starts is seldom planned for.
pub(super) const REST: u64 = 30;
const LONGEST_REST: u64 = 64 * REST;

#[derive(Default)]
pub(super) struct Planner {
    assumptions: Assumptions,
    /// Whether the plan may do more at each step than one with no live values.
    does_extra_work: bool,
    habits: HashMap<String, Habit>,
}

/// How a parameter has been set so far.
struct Habit {
    last_step: u64,
    rest: u64,
    /// Whether it has proved to be needed as a constant.
    shapes_plan: bool,
}

pub(super) struct Planned {
    pub plan: Arc<Plan>,
    values: Vec<LiveValue>,
    assumptions: Assumptions,
}

impl Planner {
    pub fn is_waiting_to_fold(&self) -> bool {
        self.does_extra_work
    }

    fn has_rested(&self, name: &str, step: u64) -> bool {
        self.habits.get(name).is_none_or(|habit| step - habit.last_step > habit.rest)
    }

    fn note(&mut self, name: &str, step: u64, shapes_plan: bool) {
        let habit = self.habits.entry(name.into()).or_insert(Habit { last_step: step, rest: REST, shapes_plan });
        (habit.last_step, habit.shapes_plan) = (step, habit.shapes_plan || shapes_plan);
    }
}

impl Player {
    pub(super) fn change(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let port = self.graph.0.graph.parameters.get(name);
        let numbers = port.and_then(|port| live_value(&port.parse(text).ok()?, port));
        if let Some((numbers, slot)) = numbers.and_then(|numbers| Some((numbers, self.slot_for(name, numbers)?))) {
            self.graph.set(name, text)?;
            self.controls.values[slot].value.set(numbers);
            self.planner.note(name, self.controls.steps, false);
            return Ok(());
        }

        let mut graph = self.graph.clone();
        graph.set(name, text)?;
        let live = numbers.and_then(|numbers| self.values_with(name, numbers));
        let live = live.map(|values| self.plan_live(&graph, &values));
        let shapes_plan = matches!(live, Some(None));
        let others: Vec<_> = self.controls.values.iter().filter(|live| live.name != name).cloned().collect();
        let planned = live.flatten().filter(|planned| self.is_worth_keeping_live(name, planned));
        let planned = planned.or_else(|| self.plan_live(&graph, &others));
        // Only a plan with no live values is refused in the words that a render would use.
        self.take_up(planned.map_or_else(|| compile(&graph, &self.outputs, &[], &self.gpu), Ok)?)?;
        self.graph = graph;
        self.planner.note(name, self.controls.steps, shapes_plan);
        Ok(())
    }

    /// Makes constants of the values that have rested, if they cost work or fill the slots.
    pub(super) fn fold_rested_values(&mut self) {
        let Self { planner, controls, .. } = self;
        let has_rested = |live: &LiveValue| planner.has_rested(&live.name, controls.steps);
        if !(planner.does_extra_work || controls.values.len() == Live::SLOTS) || !controls.values.iter().any(has_rested)
        {
            return;
        }
        let (rested, restless): (Vec<_>, Vec<_>) = controls.values.iter().cloned().partition(has_rested);
        let planned = compile(&self.graph, &self.outputs, &restless, &self.gpu);
        // The plan in hand is still right, so a failure here is none of the caller's concern.
        if planned.and_then(|planned| self.take_up(planned)).is_err() {
            self.planner.does_extra_work = false;
        }
        for LiveValue { name, .. } in rested {
            self.planner.habits.entry(name).and_modify(|habit| {
                (habit.last_step, habit.rest) = (self.controls.steps, LONGEST_REST.min(2 * habit.rest));
            });
        }
    }

    /// A parameter's slot, if it is live and the plan holds for this value.
    fn slot_for(&self, name: &str, numbers: Numbers) -> Option<usize> {
        let values = &self.controls.values;
        let slot = values.iter().position(|live| live.name == name && live.value.now.len() == numbers.len())?;
        let mut live = latest(values);
        live.set(slot, numbers);
        self.planner.assumptions.hold_for(live).then_some(slot)
    }

    /// The live values with this one among them, if it can be.
    fn values_with(&self, name: &str, numbers: Numbers) -> Option<Vec<LiveValue>> {
        if self.planner.habits.get(name).is_some_and(|habit| habit.shapes_plan) {
            return None;
        }
        let mut values = self.controls.values.clone();
        if values.iter().all(|live| live.name != name) {
            let former = parameter_value(&self.graph.0.request(&self.outputs, &self.gpu.target()), name)?;
            let timing = self.runtime.plan().timing;
            let value = Moving::at_rest(former.evaluate(&timing.after(timing.steps_to(self.frame))));
            values.push(LiveValue { name: name.into(), value });
        }
        values.iter_mut().filter(|live| live.name == name).for_each(|live| live.value.set(numbers));
        (values.len() <= Live::SLOTS).then_some(values)
    }

    fn plan_live(&self, graph: &Graph, values: &[LiveValue]) -> Option<Planned> {
        let planned = (!values.is_empty()).then(|| compile(graph, &self.outputs, values, &self.gpu).ok())??;
        planned.assumptions.hold_for(latest(values)).then_some(planned)
    }

    fn is_worth_keeping_live(&self, name: &str, Planned { plan, values, .. }: &Planned) -> bool {
        let uniforms = || plan.passes.iter().flat_map(|pass| &pass.uniforms);
        let slot = values.iter().position(|live| live.name == name);
        !self.planner.has_rested(name, self.controls.steps)
            || slot.is_some_and(|slot| uniforms().any(|uniform| uniform.value.recalls(slot)))
            || does_the_same_work(plan, self.runtime.plan())
    }

    /// Goes on with another plan, from the same state.
    fn take_up(&mut self, Planned { plan, values, assumptions }: Planned) -> Result<(), Error> {
        let does_extra_work =
            !values.is_empty() && (self.planner.does_extra_work || !does_the_same_work(&plan, self.runtime.plan()));
        let (pointer, live) = ([self.controls.pointer.now; 2], [latest(&values); 2]);
        if !self.runtime.replan(&plan).map_err(Error::new)? {
            let (mut runtime, warnings) = start(&self.gpu, plan).map_err(Error::new)?;
            runtime.steer(pointer, live);
            runtime.succeed(&mut self.runtime).map_err(Error::new)?;
            self.warnings.extend(warnings);
            self.runtime = runtime;
        }
        (self.controls.values, self.planner.assumptions, self.planner.does_extra_work) =
            (values, assumptions, does_extra_work);
        Ok(())
    }
}

/// Whether two plans have the same kernels, and as many steps in each program.
fn does_the_same_work(one: &Plan, other: &Plan) -> bool {
    let lengths = |plan: &Plan| (plan.passes.len(), plan.programs.named().map(|(_, steps)| steps.len()));
    one.kernels == other.kernels && lengths(one) == lengths(other)
}

pub(super) fn compile(graph: &Graph, outputs: &[Wanted], values: &[LiveValue], gpu: &Gpu) -> Result<Planned, Error> {
    let (live, target): (Vec<_>, _) = (values.iter().map(|live| live.name.as_str()).collect(), gpu.target());
    let request = Request { live: &live, ..graph.0.request(outputs, &target) };
    let plan = eddyline_compile::compile(&request).map_err(Error::new)?;
    for (index, (Wanted { name, encoding }, made)) in outputs.iter().zip(&plan.outputs).enumerate() {
        if outputs[..index].iter().any(|earlier| earlier.name == *name) {
            return Err(Error::saying(format!("`{name}` is asked for twice"), "choose one form for it"));
        }
        if made.encoding != *encoding {
            return Err(Error::saying(format!("`{name}` is not a colour"), "ask for it with `Output::numbers`"));
        }
    }
    Ok(Planned { plan: plan.into(), values: values.into(), assumptions: Assumptions::of(&request) })
}
