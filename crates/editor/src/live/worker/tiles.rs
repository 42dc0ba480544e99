//! Finds a sparse simulation's live tiles, for the viewport to outline or to frame.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use eddyline_render::Error;
use glam::DVec3;

use super::Worker;
use crate::live::{TileDetail, Tiles};

/// The view may be framed at any moment, so play reads the bounds this often even if nothing follows them.
const GLANCE: Duration = Duration::from_millis(500);

type Place = [i64; 3];

/// What the report has of the present frame's tiles, and when any were last read.
#[derive(Default)]
pub struct Census {
    detail: TileDetail,
    taken: Option<Instant>,
}

impl Census {
    pub fn outdate(&mut self) {
        self.detail = TileDetail::Nothing;
    }

    /// Says how much to read now, if that is more than it has.
    fn take(&mut self, wanted: TileDetail, is_playing: bool, now: Instant) -> Option<TileDetail> {
        let may_glance = !is_playing || self.taken.is_none_or(|taken| now >= taken + GLANCE);
        let detail = if may_glance { wanted.max(TileDetail::Bounds) } else { wanted };
        (detail > self.detail).then(|| *self = Self { detail, taken: Some(now) }).map(|()| detail)
    }
}

impl Worker {
    pub(super) fn find_tiles(&mut self) -> Result<(), Error> {
        let Some(simulator) = self.simulator.as_mut().filter(|_| self.is_shown) else { return Ok(()) };
        let sparse = simulator.runtime.plan().states.iter().find_map(|state| state.tiles.zip(state.space));
        let Some((tiles, space)) = sparse else {
            self.report.tiles = None;
            return Ok(());
        };
        if self.report.is_behind || simulator.frame().is_none() {
            self.report.tiles.iter_mut().for_each(|known| known.edges = Default::default());
            return Ok(());
        }
        let Some(detail) = self.census.take(self.orders.viewing.tiles, self.orders.is_playing, Instant::now()) else {
            return Ok(());
        };
        let live = simulator.runtime.live_tiles(tiles)?.into_iter().map(|place| place.map(i64::from));
        let side = f64::from(tiles.side) * space.extent[0] / f64::from(space.resolution[0]);
        let placed =
            |ends: [Place; 2]| ends.map(|end| DVec3::from(space.origin) + side * DVec3::from(end.map(|at| at as f64)));
        let edges = if detail == TileDetail::Edges { surface_edges(&live.clone().collect()) } else { HashSet::new() };
        self.report.tiles =
            Some(Tiles { bounds: bounds(live).map(placed), edges: edges.into_iter().map(placed).collect() });
        Ok(())
    }
}

/// The low and the high corner of the box round some unit cubes.
fn bounds(cubes: impl Iterator<Item = Place> + Clone) -> Option<[Place; 2]> {
    let along = |axis: usize| cubes.clone().map(move |cube| cube[axis]);
    let low = [along(0).min()?, along(1).min()?, along(2).min()?];
    Some([low, [along(0).max()?, along(1).max()?, along(2).max()?].map(|last| last + 1)])
}

/// The edges of some unit cubes that aren't buried among them, each once.
fn surface_edges(cubes: &HashSet<Place>) -> HashSet<[Place; 2]> {
    let of_axis = |axis: usize| {
        // Steps count along this axis, and then along the next two.
        let moved = move |place: Place, steps: Place| std::array::from_fn(|at| place[at] + steps[(at + 3 - axis) % 3]);
        let round = [[0, 0], [1, 0], [0, 1], [1, 1]];
        let starts = cubes.iter().flat_map(move |&cube| round.map(|[up, across]| moved(cube, [0, up, across])));
        let is_buried = move |start| round.iter().all(|&[up, across]| cubes.contains(&moved(start, [0, -up, -across])));
        starts.filter(move |&start| !is_buried(start)).map(move |start| [start, moved(start, [1, 0, 0])])
    };
    (0..3).flat_map(of_axis).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_of_eight_has_the_edges_of_its_lattice_less_the_six_at_its_middle() {
        let block = (0..8).map(|corner| [corner % 2, corner / 2 % 2, corner / 4]).collect();
        assert_eq!(surface_edges(&block).len(), 3 * 2 * 9 - 6);
    }

    #[test]
    fn the_bounds_reach_the_far_sides_of_the_outermost_cubes() {
        assert_eq!(bounds([[1, 5, 2], [3, 0, 2]].into_iter()), Some([[1, 0, 2], [4, 6, 3]]));
    }

    #[test]
    fn play_reads_hidden_tiles_only_now_and_then_and_never_outlines_them() {
        let reads_in_two_seconds = |wanted, is_playing| {
            let (mut census, start) = (Census::default(), Instant::now());
            let frames = (0..100).flat_map(|frame| {
                census.outdate();
                [(); 2].map(|()| census.take(wanted, is_playing, start + frame * Duration::from_millis(20)))
            });
            Vec::from_iter(frames.flatten())
        };
        assert_eq!(reads_in_two_seconds(TileDetail::Nothing, true), [TileDetail::Bounds; 4]);
        assert_eq!(reads_in_two_seconds(TileDetail::Nothing, false), [TileDetail::Bounds; 100]);
        assert_eq!(reads_in_two_seconds(TileDetail::Edges, true), [TileDetail::Edges; 100]);
    }
}
