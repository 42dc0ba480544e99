//! Splitting: puts the top of a very large gridless expression on the grid that reads it, so that fusion can cut it
//! into passes. A driver's time to compile a kernel grows much faster than the kernel does, and like passes share one.

use eddyline_graph::{Port, Read};

use crate::typed::{Bound, Call, LoopId, Op, Typed};
use crate::types::{Domain, Grid, Layout};

/// The most nodes that a value comes to before it is put on a grid.
pub(crate) const HEAVIEST: usize = 160;

/// Where a gridless value is worked out.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    Nowhere,
    /// At the centres of this grid alone, in this loop.
    Centres(Grid, Option<LoopId>),
    Elsewhere,
}

pub(crate) fn split(mut typed: Typed) -> Typed {
    let (sites, weights) = (sites(&typed), weights(&typed));
    let mut is_moved = vec![false; typed.values.len()];
    for id in 0..typed.values.len() {
        let (earlier, [value, ..]) = typed.values.split_at_mut(id) else { unreachable!("`id` is in range") };
        let Op::Call(call) = &mut value.op else { continue };
        let mut must_move = weights[id] > HEAVIEST && value.ty.domain == Domain::Function;
        for bound in &mut call.inputs {
            if let Bound::Field(field) = bound
                && is_moved[field.id]
            {
                field.ty.domain = earlier[field.id].ty.domain.clone();
                must_move = true;
            }
        }
        if let (true, Site::Centres(grid, within)) = (must_move && value.ty.is_gridless(), sites[id]) {
            (value.ty.domain, value.within) = (Domain::Grid(Layout::plain(grid)), within);
            is_moved[id] = true;
        }
    }
    typed
}

/// How many nodes each value comes to with its gridless inputs. One that several read counts for the first.
pub(crate) fn weights(typed: &Typed) -> Vec<usize> {
    let (mut weights, mut uncounted) = (Vec::new(), Vec::<usize>::new());
    for value in &typed.values {
        let weight = 1 + value.reads().map(|(_, field)| std::mem::take(&mut uncounted[field.id])).sum::<usize>();
        weights.push(weight);
        uncounted.push(if value.ty.is_gridless() { weight } else { 0 });
    }
    weights
}

fn sites(typed: &Typed) -> Vec<Site> {
    let mut sites = vec![Site::Nowhere; typed.values.len()];
    for (id, value) in typed.values.iter().enumerate().rev() {
        let Some(call) = value.call() else { continue };
        let own = match value.ty.layout() {
            None if value.ty.is_gridless() => sites[id],
            Some(layout) if !value.ty.is_on_faces() && call.kernel().is_none() && layout.tiles.is_none() => {
                Site::Centres(layout.grid, value.within)
            }
            _ => Site::Elsewhere,
        };
        for (port, field) in value.reads() {
            let site = match own {
                Site::Centres(grid, _) if !reads_own_cell(call, port, grid) => Site::Elsewhere,
                _ => own,
            };
            sites[field.id] = match (sites[field.id], site) {
                (Site::Nowhere, only) | (only, Site::Nowhere) => only,
                (first, second) if first == second => first,
                _ => Site::Elsewhere,
            };
        }
    }
    sites
}

/// A node that works in 3D on a flat grid doesn't count, since that grid would drop the z of what it reads.
fn reads_own_cell(call: &Call, port: &Port, grid: Grid) -> bool {
    port.reads == [Read::Cell] && call.axes(grid.axes) == grid.axes && call.drawn().is_none()
}
