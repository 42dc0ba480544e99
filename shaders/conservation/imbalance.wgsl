// The fluxes are second order, so their error falls quickly over this many cells, and this many times the travel.
const UNSURE_CELLS = 2.5;
const UNSURE_TRAVELS = 1.25;

fn midway(cell: Cell, offset: vec3i) -> vec3f {
    return 0.5 * (before_near(cell, offset) + after_near(cell, offset)).xyz;
}

// Both cells at a face work out the same flux, so the sum over the box is exact however rough each one is.
fn outflow(cell: Cell, axis: i32, way: i32) -> vec3f {
    let speed = f32(way) * velocity_near(cell, max(way, 0) * unit(axis))[axis];
    let own = midway(cell, vec3i(0));
    let other = midway(cell, way * unit(axis));
    // Beyond an open side lies the cell's negative. Gas leaves there, and clean air comes in.
    let is_leaving = all(other == -own) && speed > 0.0;
    return speed * select(0.5 * (own + other), own, is_leaving);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    var gone = (outflow(cell, 0, -1) + outflow(cell, 0, 1)) + (outflow(cell, 1, -1) + outflow(cell, 1, 1));
    if AXES == 3 {
        gone += outflow(cell, 2, -1) + outflow(cell, 2, 1);
    }
    let change = in.step * (in.growth.xyz * midway(cell, vec3i(0)) - gone / cell.size);
    let lost = (in.before - in.after).xyz + change;
    let unsure = UNSURE_CELLS * cell.size + UNSURE_TRAVELS * length(in.velocity) * in.step;
    return vec4f(lost, select(unsure, 0.0, all(lost == vec3f(0.0))));
}
