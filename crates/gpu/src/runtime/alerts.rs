//! The graph's own warnings: checks that are out, but stop nothing.

use std::collections::BTreeMap;

use eddyline_compile::Assertion;

use super::Runtime;

/// Those that have been out, by their index among the plan's assertions.
#[derive(Default)]
pub(super) struct Alerts(BTreeMap<usize, Alert>);

struct Alert {
    first_frame: f64,
    latest: f32,
    is_taken: bool,
}

impl Alerts {
    pub fn raise(&mut self, index: usize, frame: f64, value: f32) {
        let alert = self.0.entry(index).or_insert(Alert { first_frame: frame, latest: value, is_taken: false });
        (alert.first_frame, alert.latest) = (alert.first_frame.min(frame), value);
    }
}

impl Alert {
    fn describe(&self, Assertion { failure, .. }: &Assertion) -> String {
        let rounded: f32 = format!("{:.2e}", self.latest).parse().expect("it is a number");
        let help = failure.help.as_deref().unwrap_or("It is out by {value}.").replace("{value}", &rounded.to_string());
        format!("`{}`, first at frame {}: {help}", failure.node.as_deref().unwrap_or_default(), self.first_frame)
    }
}

impl Runtime {
    /// What each of the graph's warnings says, if it is known to have been above zero under this plan.
    pub fn alerts(&self) -> Vec<String> {
        self.alerts.0.iter().map(|(&index, alert)| alert.describe(&self.plan.assertions[index])).collect()
    }

    /// The same, without those that have been taken before.
    pub fn take_alerts(&mut self) -> Vec<String> {
        let fresh = self.alerts.0.iter_mut().filter(|(_, alert)| !alert.is_taken);
        let take = |(&index, alert): (&usize, &mut Alert)| {
            alert.is_taken = true;
            alert.describe(&self.plan.assertions[index])
        };
        fresh.map(take).collect()
    }
}
