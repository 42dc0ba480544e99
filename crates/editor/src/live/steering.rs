//! Drags and hidden objects, which change what is shown and leave the document alone.
//!
//! The inputs that are being dragged become live values of the plans. So the plans are made once, as the drag starts,
//! and each frame of it only sets numbers on the clock. A step sees them move, so a dragged collider pushes the fluid.

use std::collections::BTreeSet;
use std::sync::Arc;

use eddyline_compile::{Live, Overrides, Target};
use eddyline_gpu::Runtime;
use eddyline_graph::Numbers;
use eddyline_render::Effect;
use indexmap::IndexMap;

/// The view has the slots after these.
const MOST_STEERED: usize = Live::SLOTS - 4;

/// The values of some inputs, by their paths.
pub type Values = IndexMap<String, Numbers>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Steering {
    /// While there is a drag, those of its values that the effect is to follow.
    pub dragged: Option<Values>,
    pub hidden: BTreeSet<String>,
}

impl Steering {
    pub fn is_dragging(&self) -> bool {
        self.dragged.is_some()
    }

    /// What the plans depend on. A change in it needs a new revision.
    pub fn overrides(&self) -> Overrides {
        let steered = self.values().map(|(path, value)| (path.clone(), value.len())).collect();
        Overrides { steered, hidden: self.hidden.clone() }
    }

    fn values(&self) -> impl Iterator<Item = (&String, &Numbers)> {
        self.dragged.iter().flatten().take(MOST_STEERED)
    }

    /// The effect to plan. If a dragged value shapes the plan, the effect waits for the drag's end.
    pub(super) fn laid_over(&self, effect: &Arc<Effect>, faults: usize, target: &Target) -> Arc<Effect> {
        let overrides = self.overrides();
        if overrides.is_empty() {
            return effect.clone();
        }
        let mut effect = Effect::clone(effect);
        effect.overrides = overrides;
        if !effect.overrides.steered.is_empty() && effect.survey(target).errors.0.len() > faults {
            effect.overrides.steered.clear();
        }
        effect.into()
    }
}

/// Hands a drag's values to the runtime that simulates.
#[derive(Default)]
pub(super) struct Helm {
    /// Those that the last step ended with, if it was part of this drag.
    stepped: Option<Live>,
}

impl Helm {
    /// Only a step moves from the earlier values. Anything else sees the latest at rest.
    pub fn steer(&mut self, steering: &Steering, runtime: &mut Runtime, is_stepping: bool) {
        if steering.values().next().is_none() {
            self.stepped = None;
            return;
        }
        let mut now = Live::default();
        steering.values().enumerate().for_each(|(slot, (_, value))| now.set(slot, *value));
        let before = if is_stepping { self.stepped.replace(now) } else { None };
        runtime.set_live([now, before.unwrap_or(now)]);
    }
}
