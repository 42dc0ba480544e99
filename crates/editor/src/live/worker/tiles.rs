//! The outline of a sparse simulation's live tiles, for the viewport.

use std::collections::HashSet;
use std::sync::Arc;

use eddyline_render::Error;
use glam::DVec3;

use super::Worker;

type Place = [i64; 3];

impl Worker {
    pub(super) fn outline_tiles(&mut self) -> Result<(), Error> {
        self.report.tiles = Arc::default();
        let Some(simulator) = self.simulator.as_mut().filter(|_| !self.report.is_behind) else { return Ok(()) };
        let sparse = simulator.runtime.plan().states.iter().find_map(|state| state.tiles.zip(state.space));
        let Some((tiles, space)) = sparse.filter(|_| self.orders.viewing.has_lines) else { return Ok(()) };
        let live = simulator.runtime.live_tiles(tiles)?.into_iter().map(|place| place.map(i64::from)).collect();
        let side = f64::from(tiles.side) * space.extent[0] / f64::from(space.resolution[0]);
        let placed = |edge: [Place; 2]| {
            edge.map(|corner| DVec3::from(space.origin) + side * DVec3::from(corner.map(|at| at as f64)))
        };
        self.report.tiles = surface_edges(&live).into_iter().map(placed).collect();
        Ok(())
    }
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
}
