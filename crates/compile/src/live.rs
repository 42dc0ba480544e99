//! Live values: parameters that a plan reads from the clock, so that setting one needs no other plan.
//!
//! To the passes, a live value is an animated one. But it must mean what the same constant would, so expansion notes
//! each limit that it would have been held to, and each branch that it has picked. A plan serves while those hold.

use eddyline_graph::{Clock, Expr, Live, Numbers, Port, Value};

use crate::Request;
use crate::expand::{self, fit, literal};
use crate::expanded::Argument;

/// What a plan takes for granted of its live values.
#[derive(Clone, Debug, Default)]
pub struct Assumptions(Vec<Assumption>);

#[derive(Clone, Debug)]
pub(crate) enum Assumption {
    /// An input takes the expression's value.
    Fits(Expr, Box<Port>),
    /// The expression has the value that the plan was shaped by.
    Is(Expr, Numbers),
    /// A switch's test is as true or as false as it was.
    Picks(Expr, bool),
}

impl Assumptions {
    /// Those of a request's plan.
    pub fn of(request: &Request<'_>) -> Self {
        Self(if request.live.is_empty() { Vec::new() } else { expand::assumptions(request) })
    }

    /// Whether the plan is right for these values.
    pub fn hold_for(&self, live: Live) -> bool {
        let clock = Clock { live: [live; 2], ..Clock::default() };
        self.0.iter().all(|assumption| match assumption {
            Assumption::Fits(value, port) => fit(Argument::Numbers(value.evaluate(&clock).into()), port).is_ok(),
            Assumption::Is(value, planned) => value.evaluate(&clock) == *planned,
            Assumption::Picks(test, planned) => (test.evaluate(&clock)[0] != 0.0) == *planned,
        })
    }
}

/// What a slot holds for a parameter's value. `None` if it is refused, or is of a type that shapes the plan.
pub fn live_value(value: &Value, port: &Port) -> Option<Numbers> {
    match literal(value, None).and_then(|value| fit(value, port)) {
        Ok(Argument::Numbers(numbers)) if port.ty.takes_wires() => numbers.constant(),
        _ => None,
    }
}

/// What one of the graph's parameters stands for, if it is numbers.
pub fn parameter_value(request: &Request<'_>, name: &str) -> Option<Expr> {
    if let Argument::Numbers(value) = expand::parameter(request, name)? { Some(value) } else { None }
}
