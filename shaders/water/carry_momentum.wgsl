// Stelling and Duinmeijer 2003. A face owns half of the cell on either side of it. Water that enters
// that box mixes its velocity in, and water that leaves changes nothing.

const HERE = vec3i(0);

// How much faster another face is. One that carries little water is a bank, which this one slides past.
fn excess(cell: Cell, offset: vec3i) -> f32 {
    let fluxes = abs(vec2f(flux_near(cell, offset)[cell.face], flux_near(cell, HERE)[cell.face]));
    let openness = select(1.0, 2.0 * fluxes.x / fluxes.y, 2.0 * fluxes.x < fluxes.y);
    return openness * (velocity_near(cell, offset)[cell.face] - velocity_near(cell, HERE)[cell.face]);
}

// The water that enters along one axis, from its low and its high side.
fn entering(cell: Cell, axis: i32) -> vec2f {
    let behind = -unit(cell.face);
    let low = flux_near(cell, HERE)[axis] + flux_near(cell, behind)[axis];
    let high = flux_near(cell, unit(axis))[axis] + flux_near(cell, unit(axis) + behind)[axis];
    return max(vec2f(low, -high), vec2f(0.0));
}

// Mixing along each axis smears a slanting stream sideways, into its slow edges. This takes that back, but goes no
// further than drawing straight from the face diagonally upstream, which can't overshoot (Roe and Sidilkover 1992).
fn unsmearing(cell: Cell, by_x: vec2f, by_y: vec2f, upstream: f32) -> f32 {
    let below = vec2f(excess(cell, -X - Y), excess(cell, X - Y));
    let above = vec2f(excess(cell, Y - X), excess(cell, X + Y));
    let rows = select(vec4f(below, above), vec4f(above, below), by_y.y > by_y.x);
    // The corner that the water comes from, the two to its sides, and the one that it goes to.
    let corners = select(rows, rows.yxwz, by_x.y > by_x.x);
    let most = corners.x - upstream;
    let wanted = -0.5 * (corners.y + corners.z);
    return min(max(by_x.x, by_x.y), max(by_y.x, by_y.y)) * clamp(wanted, min(most, 0.0), max(most, 0.0));
}

fn value(cell: Cell, in: Inputs) -> vec3f {
    let by_x = entering(cell, 0) * in.step / cell.size;
    let by_y = entering(cell, 1) * in.step / cell.size;
    let in_x = vec2f(excess(cell, -X), excess(cell, X));
    let in_y = vec2f(excess(cell, -Y), excess(cell, Y));
    let upstream = select(in_x.x, in_x.y, by_x.y > by_x.x) + select(in_y.x, in_y.y, by_y.y > by_y.x);
    let gain = dot(by_x, in_x) + dot(by_y, in_y) + unsmearing(cell, by_x, by_y, upstream);

    let held = depth_near(cell, HERE) + depth_near(cell, -unit(cell.face));
    // A drain may have left less than came in.
    let mixed = max(held, by_x.x + by_x.y + by_y.x + by_y.y);
    return vec3f(velocity_near(cell, HERE)[cell.face] + gain / max(mixed, 1e-20));
}
