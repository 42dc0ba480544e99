//! Changes to the selected keys. Each gives the tracks as they are to be, and where the selection has gone.

use eddyline_graph::{Animation, Channel, Ease, End, Key, Keyframes, Modulator, Signal, Tangent, Tangents};

use super::tracks::{Lane, Pick, Picks, Track, all_keys, keys_of};
use crate::session::Keeper;
use crate::theme;

/// Some tracks, and the keys that are selected among them.
#[derive(Clone, Default)]
pub struct Sheet {
    pub tracks: Vec<Track>,
    pub picks: Picks,
}

/// The keys that were copied from one component of an input.
pub struct Clip {
    pub keeper: Keeper,
    pub lane: Lane,
    pub keys: Vec<Key>,
}

/// What the menu can make of a key's tangents.
#[derive(Clone, Copy)]
pub enum TangentMode {
    Automatic,
    Flat,
    Aligned,
    Broken,
    Unweighted,
}

impl Sheet {
    pub fn picked(&self) -> impl Iterator<Item = (Pick, Key)> + '_ {
        all_keys(&self.tracks).filter(|(pick, _)| self.picks.contains(pick))
    }

    fn picked_lanes(&self) -> Vec<(usize, Lane)> {
        let mut lanes = Vec::from_iter(self.picks.iter().map(|pick| (pick.track, pick.lane)));
        lanes.dedup();
        lanes
    }

    pub fn keyframes(&self, track: usize, lane: Lane) -> Option<&Keyframes> {
        let Lane::Component(part) = lane else { return None };
        self.tracks.get(track)?.animation.channels().get(part)?.keyframes()
    }

    /// Each selected key is changed, or a copy of it is. One that lands on another takes its place.
    pub fn changed(&self, copies: bool, change: impl Fn(Pick, Key) -> Key) -> Self {
        let mut new = Self { tracks: self.tracks.clone(), picks: Picks::new() };
        for (track, lane) in self.picked_lanes() {
            let (moved, still): (Vec<_>, Vec<_>) =
                keys_of(&self.tracks, track, lane).partition(|(pick, _)| self.picks.contains(pick));
            let changed = Vec::from_iter(moved.iter().map(|&(pick, key)| change(pick, key)));
            let originals = moved.into_iter().filter(|_| copies && matches!(lane, Lane::Component(_)));
            new.lay(track, lane, still.into_iter().chain(originals).map(|(_, key)| key).collect(), &changed, 0.0);
        }
        new
    }

    /// A component that loses all its keys keeps the value that it has `now`. A burst goes only if all of it is selected.
    pub fn deleted(&self, now: f64) -> Self {
        let mut new = Self { tracks: self.tracks.clone(), picks: Picks::new() };
        for (track, lane) in self.picked_lanes().into_iter().rev() {
            let left = keys_of(&self.tracks, track, lane).filter(|(pick, _)| !self.picks.contains(pick));
            let left = Vec::from_iter(left.map(|(_, key)| key));
            match lane {
                Lane::Component(_) => new.lay(track, lane, left, &[], now),
                Lane::Burst(index) if left.is_empty() => new.modulate(track, |modulators| _ = modulators.remove(index)),
                Lane::Burst(_) => {}
            }
        }
        new
    }

    /// With some more keys in some lanes, which are then all that is selected.
    pub fn added(&self, additions: impl IntoIterator<Item = (usize, Lane, Vec<Key>)>) -> Self {
        let mut new = Self { tracks: self.tracks.clone(), picks: Picks::new() };
        for (track, lane, keys) in additions.into_iter().filter(|(_, lane, _)| matches!(lane, Lane::Component(_))) {
            new.lay(track, lane, self.tracks[track].keys(lane), &keys, 0.0);
        }
        new
    }

    pub fn copied(&self) -> Vec<Clip> {
        let lanes = self.picked_lanes().into_iter().filter(|(_, lane)| matches!(lane, Lane::Component(_)));
        let clip = |(track, lane): (usize, Lane)| {
            let keys = keys_of(&self.tracks, track, lane).filter(|(pick, _)| self.picks.contains(pick));
            Clip { keeper: self.tracks[track].keeper.clone(), lane, keys: keys.map(|(_, key)| key).collect() }
        };
        lanes.map(clip).collect()
    }

    /// Each mode starts from the handles that the key has, so only `Automatic` and `Flat` change its slopes at once.
    pub fn with_tangents(&self, mode: TangentMode) -> Self {
        self.changed(false, |pick, key| {
            let Some(keyframes) = self.keyframes(pick.track, pick.lane) else { return key };
            let handles = keyframes.handles(pick.index).map(|old| Tangent { slope: theme::rounded(old.slope), ..old });
            let slope = theme::rounded(handles[0].slope.midpoint(handles[1].slope));
            let tangents = match (mode, key.tangents) {
                (TangentMode::Automatic, _) => Tangents::Auto,
                (TangentMode::Flat, _) => Tangents::Flat,
                (TangentMode::Aligned, _) => Tangents::Aligned(slope, handles.map(|handle| handle.weight)),
                (TangentMode::Broken, _) => Tangents::Broken(handles),
                (TangentMode::Unweighted, Tangents::Aligned(slope, _)) => Tangents::Aligned(slope, [Tangent::EVEN; 2]),
                (TangentMode::Unweighted, Tangents::Broken(both)) => {
                    Tangents::Broken(both.map(|it| Tangent::even(it.slope)))
                }
                (TangentMode::Unweighted, _) => return key,
            };
            Key { ease: Ease::Bezier, tangents, ..key }
        })
    }

    /// Sets one end of each curve that has a selected key.
    pub fn with_end(&self, side: usize, end: End) -> Self {
        let mut new = self.clone();
        for (track, lane) in self.picked_lanes() {
            let Some(mut keyframes) = self.keyframes(track, lane).cloned() else { continue };
            keyframes.ends[side] = end;
            new.set_channel(track, lane, |_| Channel::Keyed(keyframes.clone()));
        }
        new
    }

    /// Gives a lane these keys, and selects the `picked`.
    fn lay(&mut self, track: usize, lane: Lane, others: Vec<Key>, picked: &[Key], now: f64) {
        let all = || others.iter().chain(picked).copied();
        if let Lane::Burst(index) = lane {
            let mut times = Vec::from_iter(all().map(|key| key.time));
            times.sort_by(f64::total_cmp);
            let length = |stage: usize| (1e8 * (times[stage + 1] - times[stage])).round() / 1e8;
            let signal = Signal::Burst { start: times[0], attack: length(0), hold: length(1), decay: length(2) };
            self.modulate(track, |modulators| modulators[index].signal = signal);
        }
        self.set_channel(track, lane, |old| old.with_keys(all(), now));
        let laid = keys_of(&self.tracks, track, lane).filter(|(_, key)| picked.iter().any(|it| it.is_at(key.time)));
        self.picks.extend(laid.map(|(pick, _)| pick));
    }

    fn set_channel(&mut self, track: usize, lane: Lane, change: impl Fn(&Channel) -> Channel) {
        let animation = &mut self.tracks[track].animation;
        *animation = animation.map(|part, old| if lane == Lane::Component(part) { change(old) } else { old.clone() });
    }

    fn modulate(&mut self, track: usize, change: impl FnOnce(&mut Vec<Modulator>)) {
        let animation = &mut self.tracks[track].animation;
        let mut modulators = animation.modulators().to_vec();
        change(&mut modulators);
        *animation = Animation::new(animation.channels().into(), modulators).unwrap_or(animation.clone());
    }
}

/// A key's tangents, once its curve has been made this many times as steep.
pub fn steepened(tangents: Tangents, factor: f64) -> Tangents {
    let steeper = |slope: f64| theme::rounded(factor * slope);
    match tangents {
        Tangents::Aligned(slope, weights) if factor != 1.0 => Tangents::Aligned(steeper(slope), weights),
        Tangents::Broken(both) if factor != 1.0 => {
            Tangents::Broken(both.map(|it| Tangent { slope: steeper(it.slope), ..it }))
        }
        _ => tangents,
    }
}

impl TangentMode {
    pub fn is_of(self, key: Key) -> bool {
        matches!(
            (self, key.tangents),
            (Self::Automatic, Tangents::Auto)
                | (Self::Flat, Tangents::Flat)
                | (Self::Aligned, Tangents::Aligned(..))
                | (Self::Broken, Tangents::Broken(_))
        )
    }
}
