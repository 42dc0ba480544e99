//! Goes through a grid's tree in the file's order, one node at a time.

use std::collections::HashSet;

use glam::Vec3;

use super::canvas::{Bounds, Canvas, Index, offset};
use super::input::Input;
use super::values::{Coding, Mask};
use super::{LEVELS, span};
use crate::Error;

const LEAF: u32 = LEVELS[2];

pub(super) struct Tree<'a, 'b> {
    input: &'a mut Input<'b>,
    coding: Coding,
    pub background: Vec3,
    /// With none, values are skipped and not unpacked.
    canvas: Option<Canvas<'a>>,
    /// The first voxel of each.
    leaves: Vec<Index>,
    active: Bounds,
}

impl<'a, 'b> Tree<'a, 'b> {
    /// Reads as far as the background.
    pub fn open(input: &'a mut Input<'b>, coding: Coding, canvas: Option<Canvas<'a>>) -> Result<Self, Error> {
        let _buffers = input.number()?;
        let background = coding.lone_value(input)?;
        Ok(Self { input, coding, background, canvas, leaves: Vec::new(), active: Bounds::EMPTY })
    }

    /// Reads the rest, and gives the bounds of its active voxels.
    pub fn read(mut self) -> Result<Bounds, Error> {
        self.root()?;
        for origin in std::mem::take(&mut self.leaves) {
            self.leaf(origin)?;
        }
        Ok(self.active)
    }

    fn root(&mut self) -> Result<(), Error> {
        let (tiles, children) = (self.input.number()?, self.input.number()?);
        let (side, mut origins) = (span(&LEVELS) as i64, HashSet::new());
        // As no two overlap, no voxel is painted twice, however many a small file lists.
        let mut next_origin = |input: &mut Input<'_>| match input.index()? {
            origin if origin.map(|at| at % side) == [0; 3] && origins.insert(origin) => Ok(origin),
            _ => Err(input.damaged("a node is out of place")),
        };
        for _ in 0..tiles {
            let area = Bounds::cube(next_origin(self.input)?, side);
            let value = self.coding.lone_value(self.input)?;
            if self.input.flag()? {
                self.active = self.active.union(area);
            }
            self.canvas.iter_mut().for_each(|canvas| canvas.paint(area, |_| value));
        }
        for _ in 0..children {
            let origin = next_origin(self.input)?;
            self.branch(origin, &LEVELS)?;
        }
        Ok(())
    }

    fn branch(&mut self, origin: Index, levels: &[u32]) -> Result<(), Error> {
        let (level, below) = (levels[0], &levels[1..]);
        let side = span(below) as i64;
        let area = |entry| Bounds::cube(place(origin, entry, level, side), side);
        let (children, active) = (self.mask(level)?, self.mask(level)?);
        self.active = active.iter().filter(|&entry| !children.has(entry)).map(area).fold(self.active, Bounds::union);
        if let Some(canvas) = &mut self.canvas {
            let values = self.coding.node(self.input, &active, self.background)?.into_iter().enumerate();
            let tiles = values.filter(|&(entry, value)| !children.has(entry) && value != self.background);
            tiles.for_each(|(entry, value)| canvas.paint(area(entry), |_| value));
        } else {
            self.coding.skip_node(self.input, &active)?;
        }
        children.iter().map(|entry| area(entry).low).try_for_each(|origin| match below {
            [_] => self.leaf_topology(origin),
            _ => self.branch(origin, below),
        })
    }

    /// A leaf's mask is written again with its values.
    fn leaf_topology(&mut self, origin: Index) -> Result<(), Error> {
        self.leaves.push(origin);
        self.input.skip((1 << (3 * LEAF)) / 8)
    }

    fn leaf(&mut self, origin: Index) -> Result<(), Error> {
        let active = self.mask(LEAF)?;
        // Each byte of the mask is a row along z.
        for (row, &bits) in active.0.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            let [low, high] =
                [bits.trailing_zeros(), bits.ilog2()].map(|z| place(origin, 8 * row + z as usize, LEAF, 1));
            self.active = self.active.union(Bounds { low, high });
        }
        let Some(canvas) = &mut self.canvas else { return self.coding.skip_node(self.input, &active) };
        let values = self.coding.node(self.input, &active, self.background)?;
        let strides = [1 << (2 * LEAF), 1 << LEAF, 1];
        canvas.paint(Bounds::cube(origin, 1 << LEAF), |index| values[offset(origin, index, strides) as usize]);
        Ok(())
    }

    fn mask(&mut self, level: u32) -> Result<Mask, Error> {
        Mask::read(self.input, 1 << (3 * level))
    }
}

/// The first voxel of one of a node's entries, which each have this side.
fn place([x, y, z]: Index, entry: usize, level: u32, side: i64) -> Index {
    let along = |shifts: u32| side * ((entry as i64 >> (shifts * level)) & ((1 << level) - 1));
    [x + along(2), y + along(1), z + along(0)]
}
