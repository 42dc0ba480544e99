//! Tracks: functions that come from outside a graph, such as the path of a camera in a scene file.

use std::fmt;
use std::sync::Arc;

use crate::Numbers;

type Sample = dyn Fn(&[Numbers]) -> Numbers + Send + Sync;

/// A smooth function of some numbers. Two of one name are taken to be the same.
#[derive(Clone)]
pub struct Track {
    name: String,
    pub(super) width: usize,
    pub(super) sample: Arc<Sample>,
}

impl Track {
    /// `sample` gives `width` numbers.
    pub fn new(name: String, width: usize, sample: impl Fn(&[Numbers]) -> Numbers + Send + Sync + 'static) -> Self {
        Self { name, width, sample: Arc::new(sample) }
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
