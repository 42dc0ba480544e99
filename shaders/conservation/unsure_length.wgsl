// The fluxes are second order, so their error falls quickly over this many cells, and this many times the travel.
const UNSURE_CELLS = 2.5;
const UNSURE_TRAVELS = 1.25;

fn value(cell: Cell, in: Inputs) -> f32 {
    let unsure = UNSURE_CELLS * cell.size + UNSURE_TRAVELS * length(in.velocity) * in.step;
    return select(unsure, 0.0, all(in.lost == vec4f(0.0)));
}
