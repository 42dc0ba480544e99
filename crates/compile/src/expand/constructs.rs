//! Expands simulations, repeats, pyramids and switches.

use std::sync::Arc;

use eddyline_graph::{Clock, Construct, Diagnostic, Expr, Node, Placed, Port, PortType};

use super::scope::{Outputs, Scope};
use super::{Expander, Wish, arguments};
use crate::Count;
use crate::expanded::{Argument, Loop, LoopKind, Pyramid, SeenLevel, Statement};
use crate::live::Assumption;
use crate::origin::Origin;

const MOST_REPEATS: f64 = 100_000.0;

impl<'a> Expander<'a, '_> {
    pub(super) fn construct(
        &mut self,
        construct: Construct,
        name: &'a str,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        if node.bodies.len() != construct.bodies().len() {
            return Err(Diagnostic::new(format!("a {} needs the bodies {:?}", construct.name(), construct.bodies())));
        }
        // A construct's own state exists only inside it, so reading it any sooner is a cycle.
        if !node.bodies.is_empty() {
            scope.define(name, Some(Vec::new()));
        }
        let only = |value| vec![("value", value)];
        let outputs = match construct {
            Construct::Formula => self.formula(node, origin, scope).map(only),
            Construct::Record => self.record(node, origin, scope).map(only),
            Construct::List => self.list(node, origin, scope).map(only),
            Construct::Parameters => self.parameters(node, origin, scope).map(only),
            Construct::Repeat if node.inputs.contains_key(Construct::OVER) => self.unroll(name, node, origin, scope),
            Construct::Switch => self.switch(node, origin, scope),
            Construct::Annotation => Ok(Vec::new()),
            Construct::Simulation => self.iterate(LoopKind::Simulation, name, node, origin, scope),
            Construct::Repeat => self.repeat(name, node, origin, scope),
            Construct::Pyramid => self.pyramid(name, node, origin, scope),
        };
        scope.close(name, node);
        outputs
    }

    fn switch(
        &mut self,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        let mut cases: Vec<_> = node
            .inputs
            .iter()
            .map(|(name, input)| (name.as_str(), self.argument(name, input, Wish::First, scope, origin).item))
            .collect();
        let on = cases
            .iter()
            .position(|(name, _)| *name == "on")
            .ok_or_else(|| Diagnostic::new("`switch` needs the input `on`"))?;
        let chosen = match cases.remove(on).1 {
            Argument::Broken => return Ok(vec![("value", Argument::Broken)]),
            Argument::Text(name, _) => Some(name),
            on => self.picks(&on).map(|is_on| is_on.to_string()),
        };
        let chosen = chosen.ok_or_else(|| {
            Diagnostic::new("`on` must be a choice or a boolean that doesn't change with time")
                .help("to change over time, use `mix`")
        })?;
        let case = |wanted: &str| cases.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        let (_, value) = case(&chosen)
            .or(case("otherwise"))
            .ok_or_else(|| Diagnostic::unknown("case", &chosen, cases.iter().map(|(name, _)| *name)))?;
        Ok(vec![("value", value.clone())])
    }

    pub(super) fn iterate(
        &mut self,
        kind: LoopKind,
        name: &'a str,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        let (depth, outer_iteration) = (scope.parameters.loop_depth, scope.parameters.iteration.clone());
        if depth == Clock::DEEPEST {
            return Err(Diagnostic::new(format!("simulations and repeats nest past the limit of {}", Clock::DEEPEST)));
        }
        let state = self.initials(&node.bodies[0], origin, scope);
        let outputs = state.values.clone();
        let is_paced = kind == LoopKind::Simulation && node.inputs.contains_key("pace");
        let steering = if is_paced { "pace" } else { "substeps" };
        let (count, mut control) = match kind {
            LoopKind::Simulation => {
                // A plain wire can read the state as it stands. A node would have nowhere to run.
                if node.inputs.get(steering).is_some_and(|input| input.node().is_none()) {
                    scope.define(name, Some(outputs.clone()));
                }
                self.substeps(node, steering, origin, scope)
            }
            LoopKind::Repeat => {
                self.refuse_strays(node, &["count", "until", "rough"], origin);
                (self.count(node, "count", 1, (0.0, MOST_REPEATS), origin, scope), None)
            }
        };
        let rough = self.count(node, "rough", 0, (0.0, MOST_REPEATS), origin, scope);
        if let Some(until) = node.inputs.get("until").filter(|_| rough > 0) {
            let error = Diagnostic::new("a repeat with `rough` goes on to its count, so it can't have `until` as well");
            self.report(error, origin, until.place.as_ref());
        }
        scope.define(name, Some(outputs.clone()));
        scope.parameters.loop_depth += 1;
        if kind == LoopKind::Repeat {
            scope.parameters.iteration = Some(Expr::iteration(depth));
        }
        let mut body = self.body(&node.bodies[0], state, origin, scope);
        if let (LoopKind::Repeat, Some(until)) = (kind, node.inputs.get("until")) {
            let port = Port::of(PortType::Scalar);
            let until = self.within(&mut body.statements, |this| this.one_value("until", until, &port, scope, origin));
            let is_never =
                matches!(&until.item, Argument::Numbers(fixed) if fixed.constant().is_some_and(|n| n[0] <= 0.0));
            control = (!is_never).then_some(until);
        }
        (scope.parameters.loop_depth, scope.parameters.iteration) = (depth, outer_iteration);
        let origin = origin.clone();
        self.statements.push(Statement::Loop(Loop { kind, count, rough, control, is_paced, body, origin }));
        Ok(outputs)
    }

    /// A fixed count; or, if the input `steering` is wired or varies, the most there may be and that value.
    fn substeps(
        &mut self,
        node: &'a Node,
        steering: &str,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> (u32, Option<Placed<Argument>>) {
        self.refuse_strays(node, &["substeps", "most_substeps", "pace"], origin);
        let is_paced = steering == "pace";
        if let Some(substeps) = node.inputs.get("substeps").filter(|_| is_paced) {
            let error = Diagnostic::new("`pace` picks the steps, so `substeps` can't be set as well");
            self.report(error, origin, substeps.place.as_ref());
        }
        let limit = (1.0, f64::from(Count::MOST_SUBSTEPS));
        let Some(input) = node.inputs.get(steering) else { return (1, None) };
        let port = Port::of(if is_paced { PortType::Vector } else { PortType::Scalar });
        let mut control = self.one_value(steering, input, &port, scope, origin);
        if let (Argument::Numbers(count), false) = (&mut control.item, is_paced)
            && count.is_live()
        {
            let planned = count.evaluate(&self.clock);
            self.assumptions.push(Assumption::Is(std::mem::replace(count, planned.into()), planned));
        }
        match &control.item {
            Argument::Numbers(fixed) if fixed.constant().is_some() && !is_paced => {
                (self.whole(steering, control, limit, origin).unwrap_or(1), None)
            }
            _ => (self.count(node, "most_substeps", Count::MOST_SUBSTEPS, limit, origin, scope), Some(control)),
        }
    }

    fn pyramid(
        &mut self,
        name: &'a str,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        let (down, bottom, up) = (&node.bodies[0], &node.bodies[1], &node.bodies[2]);
        if down.state.is_empty() || !bottom.state.is_empty() {
            return Err(Diagnostic::new("a pyramid has `state` in `down` and in `up`, and none in `bottom`"));
        }
        if let Some(shared) = up.state.keys().find(|name| down.state.contains_key(*name)) {
            return Err(Diagnostic::new(format!("the name `{shared}` is used in both `down` and `up`")));
        }
        self.refuse_strays(node, &["levels", "smallest"], origin);
        let most_halvings = self.count(node, "levels", 32, (1.0, 32.0), origin, scope) - 1;
        let smallest = self.count(node, "smallest", 4, (1.0, 65536.0), origin, scope);

        let down_state = self.initials(down, origin, scope);
        let first = down_state.carries.first().ok_or_else(|| Diagnostic::new("the state of `down` has no fields"))?;
        let (first_id, descending) = (first.id, down_state.values.clone());
        scope.define(name, Some(descending.clone()));

        // The bottom comes first, so that it can't see the nodes of `down`.
        let bottom_start = self.id_count;
        let mut bottom = self.body(bottom, Default::default(), origin, scope).statements;
        let (bottom_ids, level) = (bottom_start..self.id_count, self.seen_run(origin));
        level.iter().for_each(|_| self.probe_start(origin, &descending));
        let up_state = self.within(&mut bottom, |this| this.initials(up, origin, scope));
        scope.close(name, node);
        let down = self.body(down, down_state, origin, scope);
        let down_ids = first_id..self.id_count;

        let ascending = up_state.values.clone();
        scope.define(name, Some([ascending.clone(), descending].concat()));
        let up = self.body(up, up_state, origin, scope);
        self.statements.push(Statement::Pyramid(Pyramid {
            most_halvings,
            smallest,
            down,
            down_ids,
            bottom,
            up,
            seen: level.map(|level| SeenLevel { level: level as usize, ids: first_id..self.id_count, bottom_ids }),
            origin: origin.clone(),
        }));
        Ok(ascending)
    }

    /// Runs `expand`, with the nodes that it meets going at the end of `statements`.
    pub(super) fn within<T>(&mut self, statements: &mut Vec<Statement>, expand: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.statements, statements);
        let result = expand(self);
        std::mem::swap(&mut self.statements, statements);
        result
    }

    /// A repeat over a list, whose body is expanded afresh for each item. Its state is only handed on.
    fn unroll(
        &mut self,
        name: &'a str,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        self.refuse_strays(node, &[Construct::OVER], origin);
        let body = &node.bodies[0];
        if body.state.contains_key(Construct::ITEM) {
            return Err(Diagnostic::new("`item` names the list's item, so it can't name state as well"));
        }
        let list = self.argument(Construct::OVER, &node.inputs[Construct::OVER], Wish::Record, scope, origin).item;
        let mut state = self.state(body, |carried| &carried.initial, origin, scope);
        let outer_iteration = scope.parameters.iteration.clone();
        let (items, was_probing, run) = (list.items(), self.is_probing, self.seen_run(origin));
        self.runs.extend(run.map(|_| (origin.path(), items.len() as u32)));
        let seen = (run.unwrap_or(0) as usize).min(items.len().saturating_sub(1));
        for (index, item) in items.into_iter().enumerate() {
            self.count_node()?;
            self.is_probing = was_probing && index == seen;
            state.push((Construct::ITEM, item));
            run.iter().for_each(|_| self.probe_start(origin, &state));
            scope.parameters.iteration = Some((index as f64).into());
            scope.define(name, Some(state));
            self.nodes(&body.nodes, scope);
            self.is_probing = was_probing;
            state = self.state(body, |carried| &carried.next, origin, scope);
        }
        scope.parameters.iteration = outer_iteration;
        Ok(state)
    }

    /// An input that steers a loop, and so can't be a record.
    fn one_value(
        &mut self,
        name: &str,
        input: &'a Placed<eddyline_graph::Input>,
        port: &Port,
        scope: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Placed<Argument> {
        let Placed { item, place } = self.argument_for(name, input, port, scope, origin);
        let value = if item.is_compound() { Err(item.refused(&port.ty)) } else { Ok(item) };
        self.kept(name, value, place, origin)
    }

    fn count(
        &mut self,
        node: &'a Node,
        name: &str,
        default: u32,
        limit: (f64, f64),
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> u32 {
        let given = node.inputs.get(name).map(|input| self.argument(name, input, Wish::First, scope, origin));
        given.and_then(|given| self.whole(name, given, limit, origin)).unwrap_or(default)
    }

    fn whole(&mut self, name: &str, given: Placed<Argument>, limit: (f64, f64), origin: &Origin) -> Option<u32> {
        let port = Port { limit: Some(limit), ..Port::of(PortType::Integer) };
        match arguments::fit(given.item, &port) {
            Ok(Argument::Numbers(count)) => Some(count.constant()?[0] as u32),
            Ok(_) => None,
            Err(error) => {
                self.report(error.about(format_args!("`{name}`")), origin, given.place.as_ref());
                None
            }
        }
    }
}
