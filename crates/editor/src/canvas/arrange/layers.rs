//! Draws a directed graph of rectangles in layers, after Sugiyama, Tagawa and Toda (1981): columns by distance from
//! the outputs, barycentre sweeps to uncross the wires, and then bands, as text is wrapped.

use egui::{Pos2, Vec2, pos2, vec2};

pub const GAP: Vec2 = vec2(56.0, 26.0);
/// Between bands, where wires run back to the left.
const BAND_GAP: f32 = 90.0;
const SWEEPS: usize = 9;
/// The room that a wire takes in a column that it passes through, and how much less it gives way than a rectangle.
const LANE: f32 = 4.0;
const LANE_WEIGHT: f32 = 8.0;

/// A wire between two rectangles, and how far below the top of each it is fixed.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: (usize, f32),
    pub to: (usize, f32),
}

/// The top left corner of each rectangle. The first of each pair of `order` goes to the left of the second, as does
/// the start of each edge unless that closes a cycle. A band is at most `width` wide, if no one column is wider.
pub fn place(sizes: &[Vec2], edges: &[Edge], order: &[(usize, usize)], width: f32) -> Vec<Pos2> {
    let pairs = order.iter().copied().chain(edges.iter().map(|edge| (edge.from.0, edge.to.0)));
    let columns = columns(sizes.len(), order.first().map(|pair| pair.0), pairs);
    let breadth = |column: &[usize]| column.iter().map(|&index| sizes[index].x).fold(0.0, f32::max);
    let bands = bands(&columns, &Band::new(sizes, edges, &columns).spans(), breadth, width);

    let (mut corners, mut floor) = (vec![Pos2::ZERO; sizes.len()], 0.0);
    for columns in bands {
        let tops = Band::new(sizes, edges, columns).tops();
        let highest = columns.iter().flatten().map(|&index| tops[index]).fold(f32::MAX, f32::min);
        let (mut right, ceiling) = (0.0, floor);
        for column in columns {
            right += breadth(column);
            for &index in column {
                corners[index] = pos2(right - sizes[index].x, ceiling + tops[index] - highest);
                floor = f32::max(floor, corners[index].y + sizes[index].y + BAND_GAP);
            }
            right += GAP.x;
        }
    }
    corners
}

/// From left to right, with each rectangle as near to its readers as it can be.
fn columns(count: usize, first: Option<usize>, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut readers = vec![Vec::new(); count];
    pairs.for_each(|(from, to)| readers[from].push(to));
    // A depth-first search meets a reader that is still open only by closing a cycle, and that pair is passed over.
    let (mut depths, mut is_met) = (vec![None::<usize>; count], vec![false; count]);
    let mut stack: Vec<_> = (0..count).rev().chain(first).map(|index| (index, false)).collect();
    while let Some((index, is_leaving)) = stack.pop() {
        if is_leaving {
            depths[index] = readers[index].iter().filter_map(|&to| Some(depths[to]? + 1)).max().or(Some(0));
        } else if !std::mem::replace(&mut is_met[index], true) {
            stack.push((index, true));
            stack.extend(readers[index].iter().map(|&to| (to, false)));
        }
    }
    let mut columns = vec![Vec::new(); depths.iter().flatten().max().map_or(0, |deepest| deepest + 1)];
    depths.into_iter().flatten().enumerate().for_each(|(index, depth)| columns[depth].push(index));
    columns.reverse();
    columns
}

/// Ends each band where the fewest wires would be cut, once it is mostly full. `spans` counts those after each column.
fn bands<'a>(
    mut columns: &'a [Vec<usize>],
    mut spans: &[usize],
    breadth: impl Fn(&[usize]) -> f32,
    width: f32,
) -> Vec<&'a [Vec<usize>]> {
    let mut bands = Vec::new();
    while !columns.is_empty() {
        let rights = columns.iter().scan(-GAP.x, |right, column| {
            *right += GAP.x + breadth(column);
            Some(*right)
        });
        let most = rights.take_while(|right| *right <= width).count().max(1);
        let count = (most - most / 5..=most).rev().min_by_key(|count| spans[count - 1]);
        let count = count.filter(|_| most < columns.len()).unwrap_or(most);
        bands.push(&columns[..count]);
        (columns, spans) = (&columns[count..], &spans[count..]);
    }
    bands
}

/// Some columns, and the wires among them.
struct Band<'a> {
    sizes: &'a [Vec2],
    columns: &'a [Vec<usize>],
    column_of: Vec<Option<usize>>,
    edges: Vec<Edge>,
    /// For each rectangle, those that it is wired to, and how far below each its top lies when that wire is level.
    neighbours: Vec<Vec<(usize, f32)>>,
    /// For each column, the wires that pass through it.
    passing: Vec<Vec<Edge>>,
}

/// A rectangle or a passing wire, where it would like to be in a column.
struct Wish {
    index: Option<usize>,
    top: f32,
    height: f32,
    weight: f32,
}

impl<'a> Band<'a> {
    fn new(sizes: &'a [Vec2], edges: &[Edge], columns: &'a [Vec<usize>]) -> Self {
        let mut column_of = vec![None; sizes.len()];
        for (place, column) in columns.iter().enumerate() {
            column.iter().for_each(|&index| column_of[index] = Some(place));
        }
        let is_within =
            |edge: &&Edge| column_of[edge.from.0].is_some() && column_of[edge.from.0] < column_of[edge.to.0];
        let edges: Vec<_> = edges.iter().filter(is_within).copied().collect();
        let mut neighbours = vec![Vec::new(); sizes.len()];
        for Edge { from, to } in &edges {
            neighbours[from.0].push((to.0, to.1 - from.1));
            neighbours[to.0].push((from.0, from.1 - to.1));
        }
        let mut band = Self { sizes, columns, column_of, edges, neighbours, passing: Vec::new() };
        let mut passing = vec![Vec::new(); columns.len()];
        band.edges.iter().for_each(|edge| band.gaps_of(edge).skip(1).for_each(|column| passing[column].push(*edge)));
        band.passing = passing;
        band
    }

    /// How many wires pass through the gap after each column.
    fn spans(&self) -> Vec<usize> {
        let mut spans = vec![0; self.columns.len()];
        self.edges.iter().flat_map(|edge| self.gaps_of(edge)).for_each(|gap| spans[gap] += 1);
        spans
    }

    fn gaps_of(&self, Edge { from, to }: &Edge) -> std::ops::Range<usize> {
        self.column_of[from.0].unwrap_or_default()..self.column_of[to.0].unwrap_or_default()
    }

    /// How far down a wire is in a column, were it straight.
    fn height(&self, edge: &Edge, column: usize, tops: &[f32]) -> f32 {
        let (passed, [start, end]) = (self.gaps_of(edge), [edge.from, edge.to].map(|(index, drop)| tops[index] + drop));
        start + (end - start) * (column - passed.start) as f32 / passed.len() as f32
    }

    /// Sweeps left and right in turn, and keeps the sweep whose wires are best.
    fn tops(&self) -> Vec<f32> {
        let (mut tops, mut best) = (vec![0.0; self.sizes.len()], (f32::INFINITY, Vec::new()));
        for sweep in 0..SWEEPS {
            for step in 0..self.columns.len() {
                let column = if sweep % 2 == 0 { self.columns.len() - 1 - step } else { step };
                // At first only the readers have places.
                self.settle(column, if sweep == 0 { column } else { 0 }, &mut tops);
            }
            self.level(&mut tops);
            let cost = self.cost(&tops);
            if cost < best.0 || sweep == 0 {
                best = (cost, tops.clone());
            }
        }
        best.1
    }

    /// Level wires make a staircase, as outputs lie above inputs. A shear by the slope of the least-squares line through
    /// the columns' middles undoes that, and changes no crossing.
    fn level(&self, tops: &mut [f32]) {
        let centre = 0.5 * (self.columns.len() - 1) as f32;
        let (mut covariance, mut variance) = (0.0, f32::EPSILON);
        for (place, column) in self.columns.iter().enumerate() {
            let middles: f32 = column.iter().map(|&index| tops[index] + 0.5 * self.sizes[index].y).sum();
            covariance += (place as f32 - centre) * middles / column.len() as f32;
            variance += (place as f32 - centre).powi(2);
        }
        for (place, column) in self.columns.iter().enumerate() {
            column.iter().for_each(|&index| tops[index] -= covariance / variance * place as f32);
        }
    }

    /// Orders and stacks a column by where its wires to the columns from `leftmost` on would run level.
    fn settle(&self, column: usize, leftmost: usize, tops: &mut [f32]) {
        let wish = |index: usize| {
            let pulls = self.neighbours[index].iter().filter_map(|&(other, drop)| {
                let span = self.column_of[other].filter(|theirs| *theirs >= leftmost)?.abs_diff(column);
                Some((tops[other] + drop, (span as f32).powi(-2)))
            });
            let (sum, weight) = pulls.fold((0.0, 0.0), |(sum, all), (top, weight)| (sum + top * weight, all + weight));
            if weight > 0.0 { sum / weight } else { tops[index] }
        };
        let wish = |&index: &usize| Wish {
            index: Some(index),
            top: wish(index),
            height: self.sizes[index].y + GAP.y,
            weight: 1.0,
        };
        let lanes = self.passing[column].iter().filter(|_| leftmost == 0).map(|edge| Wish {
            index: None,
            top: self.height(edge, column, tops) + 0.5 * (GAP.y - LANE),
            height: LANE,
            weight: LANE_WEIGHT,
        });
        for (index, top) in stacked(self.columns[column].iter().map(wish).chain(lanes).collect()) {
            tops[index] = top;
        }
    }

    /// How often wires cross each other or pass behind a rectangle, with how far they climb to settle a tie.
    fn cost(&self, tops: &[f32]) -> f32 {
        let (mut gaps, mut climb) = (vec![Vec::new(); self.columns.len()], 0.0);
        for edge in &self.edges {
            for column in self.gaps_of(edge) {
                let [left, right] = [column, column + 1].map(|column| self.height(edge, column, tops));
                gaps[column].push((left, right));
                climb += (right - left).abs();
            }
        }
        let crossings = gaps.iter().map(|wires| {
            let pairs = wires.iter().enumerate().flat_map(|(index, a)| wires[..index].iter().map(move |b| (a, b)));
            pairs.filter(|(a, b)| (a.0 - b.0) * (a.1 - b.1) < 0.0).count()
        });
        let hidden = self.passing.iter().enumerate().map(|(column, edges)| {
            let covers = |height: f32, index: usize| (0.0..self.sizes[index].y).contains(&(height - tops[index]));
            let heights = edges.iter().map(|edge| self.height(edge, column, tops));
            heights.filter(|&height| self.columns[column].iter().any(|&index| covers(height, index))).count()
        });
        (crossings.sum::<usize>() + 2 * hidden.sum::<usize>()) as f32 + climb / 1e3
    }
}

/// The top of each rectangle in the stack that is nearest to the wishes, by pooling adjacent violators.
fn stacked(mut wishes: Vec<Wish>) -> Vec<(usize, f32)> {
    wishes.sort_by(|a, b| (a.top + 0.5 * a.height).total_cmp(&(b.top + 0.5 * b.height)));
    // Those that touch move as one run, which is kept with their number.
    let mut runs: Vec<(Wish, usize)> = Vec::new();
    for wish in &wishes {
        let (mut run, mut count) = (Wish { index: None, ..*wish }, 1);
        while let Some((above, more)) = runs.pop_if(|(above, _)| above.top + above.height > run.top) {
            let weight = above.weight + run.weight;
            let top = above.top + (run.top - above.height - above.top) * run.weight / weight;
            (run, count) = (Wish { index: None, top, height: above.height + run.height, weight }, count + more);
        }
        runs.push((run, count));
    }
    let (mut wishes, mut tops) = (wishes.iter(), Vec::new());
    for (Wish { mut top, .. }, count) in runs {
        for wish in wishes.by_ref().take(count) {
            tops.extend(wish.index.map(|index| (index, top)));
            top += wish.height;
        }
    }
    tops
}

#[cfg(test)]
mod tests {
    use egui::Rect;

    use super::*;

    const BOX: Vec2 = vec2(100.0, 40.0);

    fn placed(count: usize, wires: &[(usize, usize)], width: f32) -> Vec<Pos2> {
        let edges: Vec<_> = wires.iter().map(|&(from, to)| Edge { from: (from, 20.0), to: (to, 20.0) }).collect();
        let corners = place(&vec![BOX; count], &edges, &[], width);
        let rects: Vec<_> = corners.iter().map(|&corner| Rect::from_min_size(corner, BOX)).collect();
        assert!((0..count).all(|a| (0..a).all(|b| !rects[a].intersects(rects[b]))), "{corners:?}");
        corners
    }

    #[test]
    fn chains_that_are_listed_in_a_tangle_run_level() {
        let wires = [(0, 5), (1, 3), (2, 4), (3, 8), (4, 6), (5, 7)];
        let corners = placed(9, &wires, f32::INFINITY);
        assert!(wires.iter().all(|&(from, to)| corners[to] - corners[from] == vec2(BOX.x + GAP.x, 0.0)), "{corners:?}");
    }

    #[test]
    fn a_chain_whose_outputs_lie_above_its_inputs_does_not_climb() {
        let edges: Vec<_> = (1..12).map(|to| Edge { from: (to - 1, 10.0), to: (to, 30.0) }).collect();
        let corners = place(&[BOX; 12], &edges, &[], f32::INFINITY);
        // Level wires would take it up by 220.
        assert!(corners.iter().all(|corner| corner.y < BOX.y), "{corners:?}");
    }

    #[test]
    fn a_long_chain_is_wrapped_in_reading_order() {
        let wires: Vec<_> = (1..12).map(|to| (to - 1, to)).collect();
        let corners = placed(12, &wires, 4.0 * (BOX.x + GAP.x));
        for (index, corner) in corners.into_iter().enumerate() {
            assert_eq!(corner, pos2((index % 4) as f32 * (BOX.x + GAP.x), (index / 4) as f32 * (BOX.y + BAND_GAP)));
        }
    }

    #[test]
    fn a_wire_that_skips_a_column_is_not_hidden_by_it() {
        let corners = placed(3, &[(0, 1), (1, 2), (0, 2)], f32::INFINITY);
        let wire = 20.0 + 0.5 * (corners[0].y + corners[2].y);
        assert!(!(corners[1].y..corners[1].y + BOX.y).contains(&wire), "{corners:?}");
    }

    #[test]
    fn a_cycle_runs_back_just_once() {
        let wires = [(0, 1), (1, 2), (2, 0)];
        let corners = placed(3, &wires, f32::INFINITY);
        assert_eq!(wires.iter().filter(|&&(from, to)| corners[to].x <= corners[from].x).count(), 1);
    }
}
