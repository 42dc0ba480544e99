//! An animation as a term of an expression.

use std::fmt;
use std::sync::Arc;

use super::{ClockUse, Expr, Term};
use crate::{Animation, Numbers};

/// An animation, with what it needs to know of where it is used.
#[derive(Clone, PartialEq)]
pub(super) struct Animated {
    animation: Animation,
    graph_seed: f64,
    limit: Option<(f64, f64)>,
}

impl Animated {
    pub fn walk(&self, time: f64, on_piece: &mut dyn FnMut(f64)) -> Numbers {
        self.animation.walk(time, self.graph_seed, self.limit, on_piece)
    }
}

impl Expr {
    /// An animation, in a graph with this seed.
    pub fn animated(animation: Animation, graph_seed: f64) -> Self {
        let width = animation.channels().len();
        let term = Term::Keys(Animated { animation, graph_seed, limit: None });
        Self::leaf(term, width, ClockUse { time: true, ..ClockUse::default() })
    }

    /// Tangents, ends and modulators reach values that nobody wrote, so an animation that has them stops at an
    /// input's limit. Anything else is left as it is.
    pub fn limited(self, limit: Option<(f64, f64)>) -> Self {
        match (&*self.term, limit) {
            (Term::Keys(animated), Some((least, most))) if !animated.animation.is_plain() => {
                let within = |bound: f64| bound.max(least).min(most);
                let limit = animated.limit.map_or((least, most), |(low, high)| (within(low), within(high)));
                Self { term: Arc::new(Term::Keys(Animated { limit: Some(limit), ..animated.clone() })), ..self }
            }
            _ => self,
        }
    }
}

/// Checkpoints hold a digest of this, so plain keys must always be described in just these words.
impl fmt::Debug for Animated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { animation, graph_seed, limit } = self;
        if !animation.is_plain() {
            return (animation, graph_seed, limit).fmt(f);
        }
        let channels = animation.channels();
        let keys = channels[0].keys().iter().enumerate().map(|(index, key)| {
            let value = Numbers::from_fn(channels.len(), |component| channels[component].keys()[index].value);
            format!("Key {{ time: {:?}, value: {value:?}, ease: {:?} }}", key.time, key.ease)
        });
        write!(f, "Keyframes([{}])", Vec::from_iter(keys).join(", "))
    }
}
