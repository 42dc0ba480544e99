//! The resources of one kind, and the search for the first that can take a claim.
//!
//! A tree says how long each stays free, so a search passes over those that can't fit without looking at them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::lifetimes::Lifetime;
use crate::schedule::Slot;

/// A resource that is free at first may still clash later on, so the search gives up after this many.
const MOST_TRIES: usize = 64;

/// What some slots ask of a resource.
#[derive(Clone, Default)]
pub(super) struct Claim {
    pub lifetime: Lifetime,
    /// The repeats' carried values among them: each as its repeat's first slot, and its own index.
    pub carries: BTreeSet<(Slot, usize)>,
}

impl Claim {
    /// Two carried values of one repeat must be free to trade places separately. Anything else may
    /// borrow half of a pair, since trading only renames it for a whole run.
    pub fn clashes(&self, other: &Self) -> bool {
        let (few, many) = if self.carries.len() < other.carries.len() { (self, other) } else { (other, self) };
        let entangles = few
            .carries
            .iter()
            .any(|&(repeat, index)| many.carries.range((repeat, 0)..(repeat + 1, 0)).any(|&(_, other)| other != index));
        entangles || self.lifetime.overlaps(&other.lifetime)
    }

    pub fn absorb(&mut self, mut other: Self) {
        if self.carries.len() < other.carries.len() {
            std::mem::swap(&mut self.carries, &mut other.carries);
        }
        self.carries.extend(other.carries);
        self.lifetime.absorb(other.lifetime);
    }
}

#[derive(Default)]
pub(super) struct Pool {
    /// What each resource has been granted to.
    granted: Vec<Claim>,
    /// When the span that each is in, or else its next, begins.
    next_use: Maxima,
    /// The moments after which that must be looked up again.
    reviews: BinaryHeap<Reverse<(usize, usize)>>,
}

impl Pool {
    /// The index of the first resource that doesn't clash, which may be a new one. Claims must come in order of their starts.
    pub fn grant(&mut self, claim: Claim) -> usize {
        let (now, first_end) = claim.lifetime.span_from(0).expect("every slot is written or read");
        while let Some(&Reverse((_, index))) = self.reviews.peek().filter(|Reverse((end, _))| *end < now) {
            self.reviews.pop();
            self.review(index, now);
        }
        let free = self.candidates(first_end).find(|&index| !self.granted[index].clashes(&claim));
        let index = free.unwrap_or_else(|| {
            self.granted.push(Claim::default());
            self.granted.len() - 1
        });
        self.granted[index].absorb(claim);
        self.review(index, now);
        index
    }

    /// The first few resources that are free until after `end`, and then the first that is free for good.
    fn candidates(&self, end: usize) -> impl Iterator<Item = usize> {
        let after = move |index: &usize| self.next_use.first_over(end, index + 1);
        let free_for_now = std::iter::successors(self.next_use.first_over(end, 0), after);
        free_for_now.take(MOST_TRIES).chain(self.next_use.first_over(usize::MAX - 1, 0))
    }

    fn review(&mut self, index: usize, now: usize) {
        let span = self.granted[index].lifetime.span_from(now);
        self.next_use.set(index, span.map_or(usize::MAX, |(first, _)| first));
        self.reviews.extend(span.map(|(_, last)| Reverse((last, index))));
    }
}

/// A list of numbers, then the greater of each pair of them, and so on up to one.
#[derive(Default)]
struct Maxima(Vec<Vec<usize>>);

impl Maxima {
    /// `index` may be one past the last.
    fn set(&mut self, mut index: usize, mut value: usize) {
        for height in 0.. {
            self.0.resize(self.0.len().max(height + 1), Vec::new());
            let level = &mut self.0[height];
            level.resize(level.len().max(index + 1), 0);
            level[index] = value;
            if level.len() == 1 {
                break;
            }
            (index, value) = (index / 2, value.max(level.get(index ^ 1).copied().unwrap_or(0)));
        }
    }

    /// The first index from `start` whose number is over `bound`.
    fn first_over(&self, bound: usize, start: usize) -> Option<usize> {
        self.search(self.0.len().checked_sub(1)?, 0, bound, start)
    }

    fn search(&self, height: usize, index: usize, bound: usize, start: usize) -> Option<usize> {
        if (index + 1) << height <= start || *self.0[height].get(index)? <= bound {
            return None;
        }
        let Some(below) = height.checked_sub(1) else { return Some(index) };
        self.search(below, 2 * index, bound, start).or_else(|| self.search(below, 2 * index + 1, bound, start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(spans: impl IntoIterator<Item = (usize, usize)>) -> Claim {
        let mut claim = Claim::default();
        spans.into_iter().for_each(|(first, last)| claim.lifetime.add(first, last));
        claim
    }

    #[test]
    fn a_claim_gets_the_resource_that_trying_each_in_turn_would_find() {
        let scattered = |key: usize, most: usize| (key * key * 7919 + key * 104_729) % 10_007 % most;
        let (mut pool, mut granted) = (Pool::default(), Vec::<Claim>::new());
        for key in 0..600 {
            let (start, later) = (key / 2, key / 2 + scattered(key, 90));
            let claim = claim([(start, start + scattered(key + 1, 12)), (later, later + scattered(key + 2, 20))]);
            let expected = granted.iter().position(|other| !other.clashes(&claim)).unwrap_or(granted.len());
            granted.resize(granted.len().max(expected + 1), Claim::default());
            granted[expected].absorb(claim.clone());
            assert_eq!(pool.grant(claim), expected, "claim {key}");
        }
        assert!(granted.len() > 20);
    }

    #[test]
    fn resources_that_are_in_use_or_soon_will_be_are_not_tried() {
        // As a simulation's states are: each is read in turn, and all are written at the end of the step.
        let (mut pool, count) = (Pool::default(), 1000);
        (0..count).for_each(|state| _ = pool.grant(claim([(0, state), (2 * count, 3 * count)])));
        for next in 1..count {
            assert_eq!(pool.candidates(2 * count).count(), 0);
            pool.grant(claim([(next, 2 * count)]));
        }
        assert_eq!(pool.granted.len(), 2 * count - 1);
    }
}
