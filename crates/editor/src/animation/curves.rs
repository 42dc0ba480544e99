//! The curve editor: each component's value against time, with its keys and their handles.

use eddyline_graph::{Ease, End, Key, Keyframes};
use egui::{Painter, Pos2, Stroke};

use super::axes::Axes;
use super::tracks::{Lane, Pick, Track, keys_of};
use super::{Animator, Mark, Stage};
use crate::theme;

/// The end of a tangent, which can be dragged.
#[derive(Clone, Copy)]
pub struct Handle {
    pub pick: Pick,
    pub key: Key,
    /// 0 is before the key, and 1 after it.
    pub side: usize,
    /// The seconds from the key at which its weight would be 1. It is negative before the key.
    pub reach: f64,
    pub at: Pos2,
}

impl Animator {
    pub(super) fn shown_lanes(&self) -> impl Iterator<Item = (usize, &Track, Lane)> {
        let tracks = self.sheet.tracks.iter().enumerate();
        let lanes = tracks.flat_map(|(index, track)| track.lanes().map(move |lane| (index, track, lane)));
        lanes.filter(|(_, track, lane)| !self.hidden.contains(&(track.keeper.clone(), *lane)))
    }

    pub(super) fn curve_marks(&self, stage: &Stage<'_>) -> Vec<Mark> {
        let marks = self.shown_lanes().flat_map(|(index, track, lane)| {
            let row = stage.rows.iter().rposition(|row| row.lanes.contains(&(index, lane))).unwrap_or_default();
            keys_of(&self.sheet.tracks, index, lane).map(move |(pick, key)| {
                let value = match lane {
                    Lane::Component(_) => key.value,
                    Lane::Burst(_) => track.animation.at(key.time, stage.seed, track.limit)[0],
                };
                Mark { at: stage.axes.point(key.time, value), key: Key { value, ..key }, picks: vec![pick], row }
            })
        });
        marks.collect()
    }

    /// Those of the selected keys, on each side where they shape the curve.
    pub(super) fn handles(&self, stage: &Stage<'_>) -> Vec<Handle> {
        let shown = self.shown_lanes().flat_map(|(track, _, lane)| keys_of(&self.sheet.tracks, track, lane));
        let sides = shown
            .filter(|(pick, _)| self.sheet.picks.contains(pick))
            .flat_map(|(pick, key)| [0, 1].map(|side| (pick, key, side)));
        let handle = |(pick, key, side): (Pick, Key, usize)| {
            let keyframes = self.sheet.keyframes(pick.track, pick.lane)?;
            let (reach, tangent) = (reach(keyframes, pick.index, side)?, keyframes.handles(pick.index)[side]);
            let along = reach * tangent.weight;
            Some(Handle {
                pick,
                key,
                side,
                reach,
                at: stage.axes.point(key.time + along, key.value + along * tangent.slope),
            })
        };
        sides.filter_map(handle).collect()
    }

    pub(super) fn paint_curves(&self, painter: &Painter, stage: &Stage<'_>) {
        let axes = &stage.axes;
        axes.levels(painter);
        for (index, track, lane) in self.shown_lanes() {
            let Lane::Component(part) = lane else { continue };
            let (channel, colour) = (&track.animation.channels()[part], track.colour(lane));
            let is_picked = self
                .sheet
                .picks
                .iter()
                .any(|pick| pick.track == index && !matches!(pick.lane, Lane::Component(other) if other != part));
            let colour = colour.gamma_multiply(if is_picked || self.sheet.picks.is_empty() { 1.0 } else { 0.6 });
            let stroke = Stroke::new(if is_picked { 2.0 } else { 1.3 }, colour);
            let times = sample_times(axes, &Vec::from_iter(track.all_keys()));
            let keyed = Vec::from_iter(times.iter().map(|&time| channel.at(time)));
            let line =
                |values: &[f64]| times.iter().zip(values).map(|(time, value)| axes.point(*time, *value)).collect();
            // What the input gets differs where a modulator acts, or the keys pass its limit.
            let is_beyond = |value: &f64| track.limit.is_some_and(|(least, most)| !(least..=most).contains(value));
            if !track.animation.modulators().is_empty() || keyed.iter().any(is_beyond) {
                let result =
                    Vec::from_iter(times.iter().map(|&time| track.animation.at(time, stage.seed, track.limit)[part]));
                let faint = Stroke::new(1.0, colour.gamma_multiply(0.55));
                painter.line(line(&result), if channel.keys().is_empty() { stroke } else { faint });
                if channel.keys().is_empty() {
                    continue;
                }
            }
            painter.line(line(&keyed), stroke);
        }
        for Handle { key, at, .. } in self.handles(stage) {
            let stroke = Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.8));
            painter.line_segment([axes.point(key.time, key.value), at], stroke);
            painter.circle(at, 3.0, theme::DEEPEST, stroke);
        }
    }

    /// The curve that passes nearest, if any is near.
    pub(super) fn curve_at(&self, at: Pos2, axes: &Axes) -> Option<(usize, Lane)> {
        let distances = self.shown_lanes().filter_map(|(index, track, lane)| {
            let Lane::Component(part) = lane else { return None };
            let near = (-8..=8_i8).map(|offset| axes.time(at.x + f32::from(offset)));
            let near = near.map(|time| axes.point(time, track.animation.channels()[part].at(time)).distance(at));
            Some((near.fold(f32::MAX, f32::min), (index, lane)))
        });
        distances.filter(|(distance, _)| *distance < 10.0).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, lane)| lane)
    }
}

fn reach(keyframes: &Keyframes, index: usize, side: usize) -> Option<f64> {
    let keys = keyframes.keys();
    let stretch = |side: usize| keys.get((index + side).checked_sub(1)?..=index + side);
    let length = match (stretch(side), stretch(1 - side)) {
        (Some([from, to]), _) => (from.ease == Ease::Bezier).then_some(to.time - from.time)?,
        _ if keyframes.ends[side] != End::Continue => return None,
        (_, Some([from, to])) => (from.ease == Ease::Bezier).then_some(to.time - from.time)?,
        _ => 1.0,
    };
    Some([-length, length][side])
}

/// Every other point across, and both sides of each key, so that corners and jumps are sharp.
fn sample_times(axes: &Axes, keys: &[Key]) -> Vec<f64> {
    let evenly = (0..=axes.rect.width() as u16 / 2 + 1).map(|step| axes.time(axes.rect.left() + 2.0 * f32::from(step)));
    let at_keys = keys.iter().flat_map(|key| [key.time - Key::INSTANT, key.time]);
    let mut times = Vec::from_iter(evenly.chain(at_keys.filter(|time| (axes.times[0]..axes.times[1]).contains(time))));
    times.sort_by(f64::total_cmp);
    times
}
