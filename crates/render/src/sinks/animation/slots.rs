//! Gives each point a slot of its own for as long as it lives, and hands that on once it is dead.
//!
//! A slot has a radius of 0 in the frame before its point's birth and in the frame after its death, with that point's
//! place and colour. So a shader may blend any two frames, and no point flies in from another's grave.

use std::collections::{HashMap, VecDeque};

/// One slot in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Texel {
    pub position: [f32; 3],
    pub radius: f32,
    pub colour: [f32; 4],
}

impl Texel {
    fn hidden(self) -> Self {
        Self { radius: 0.0, ..self }
    }
}

#[derive(Default)]
pub(super) struct Slots {
    /// The slots of each frame, as far as they were in use by then.
    pub frames: Vec<Vec<Texel>>,
    /// The slot of each point in the last frame, by its id.
    living: HashMap<u32, usize>,
    /// Empty slots, each with the first frame in which another point may show in it.
    free: VecDeque<(usize, usize)>,
}

impl Slots {
    pub fn count(&self) -> usize {
        self.frames.last().map_or(0, Vec::len)
    }

    /// Adds the next frame's points, each with its id. The error is an id that two of them have.
    pub fn add(&mut self, points: impl Iterator<Item = (u32, Texel)>) -> Result<(), u32> {
        let (number, mut living) = (self.frames.len(), HashMap::new());
        let mut frame: Vec<_> = self.frames.last().into_iter().flatten().map(|texel| texel.hidden()).collect();
        for (id, texel) in points {
            let slot = self.living.remove(&id).unwrap_or_else(|| {
                let slot = self.free.pop_front_if(|(_, from)| *from <= number).map_or(frame.len(), |(slot, _)| slot);
                self.frames.last_mut().into_iter().for_each(|before| put(before, slot, texel.hidden()));
                slot
            });
            put(&mut frame, slot, texel);
            if living.insert(id, slot).is_some() {
                return Err(id);
            }
        }
        let mut emptied: Vec<_> = std::mem::replace(&mut self.living, living).into_values().collect();
        emptied.sort_unstable();
        self.free.extend(emptied.into_iter().map(|slot| (slot, number + 2)));
        self.frames.push(frame);
        Ok(())
    }
}

fn put(frame: &mut Vec<Texel>, slot: usize, texel: Texel) {
    frame.resize(frame.len().max(slot + 1), Texel::default());
    frame[slot] = texel;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each slot's x, which is its point's id, and its radius.
    fn history(frames: &[&[u32]]) -> Vec<Vec<(f32, f32)>> {
        let mut slots = Slots::default();
        let point = |&id: &u32| (id, Texel { position: [id as f32; 3], radius: 1.0, colour: [1.0; 4] });
        frames.iter().for_each(|ids| slots.add(ids.iter().map(point)).unwrap());
        slots.frames.iter().map(|frame| frame.iter().map(|texel| (texel.position[0], texel.radius)).collect()).collect()
    }

    #[test]
    fn a_slot_is_handed_on_only_after_a_frame_for_the_death_and_one_for_the_birth() {
        let expected = [
            vec![(1.0, 1.0), (2.0, 1.0)],
            vec![(1.0, 0.0), (2.0, 1.0), (3.0, 0.0)],
            vec![(4.0, 0.0), (2.0, 1.0), (3.0, 1.0)],
            vec![(4.0, 1.0), (2.0, 1.0), (3.0, 1.0)],
        ];
        assert_eq!(history(&[&[1, 2], &[2], &[3, 2], &[2, 3, 4]]), expected);
    }
}
