//! The outline of a sparse simulation's live tiles, for the viewport.

use std::collections::HashSet;
use std::sync::Arc;

use eddyline_render::Error;
use glam::{DVec3, IVec3, UVec3};

use super::Worker;

impl Worker {
    pub(super) fn outline_tiles(&mut self) -> Result<(), Error> {
        self.report.tiles = Arc::default();
        let Some(simulator) = self.simulator.as_mut().filter(|_| !self.report.is_behind) else { return Ok(()) };
        let sparse = simulator.runtime.plan().states.iter().find_map(|state| state.tiles.zip(state.space));
        let Some((tiles, space)) = sparse.filter(|_| self.orders.viewing.has_lines) else { return Ok(()) };
        let live = simulator.runtime.live_tiles(tiles)?.into_iter().map(|place| UVec3::from(place).as_ivec3()).collect();
        let side = f64::from(tiles.side) * space.extent[0] / f64::from(space.resolution[0]);
        let placed = |edge: [IVec3; 2]| edge.map(|corner| DVec3::from(space.origin) + side * corner.as_dvec3());
        self.report.tiles = surface_edges(&live).into_iter().map(placed).collect();
        Ok(())
    }
}

/// The edges of some unit cubes that aren't buried among them, each once.
fn surface_edges(cubes: &HashSet<IVec3>) -> HashSet<[IVec3; 2]> {
    let of_axis = |axis: usize| {
        let [along, up, across] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        let round = [IVec3::ZERO, up, across, up + across];
        let starts = cubes.iter().flat_map(move |&cube| round.map(|offset| cube + offset));
        starts.filter(move |&start| !round.iter().all(|&offset| cubes.contains(&(start - offset)))).map(move |start| [start, start + along])
    };
    (0..3).flat_map(of_axis).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_of_eight_has_the_edges_of_its_lattice_less_the_six_at_its_middle() {
        let block = (0..8).map(|corner| IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)).collect();
        assert_eq!(surface_edges(&block).len(), 3 * 2 * 9 - 6);
    }
}
