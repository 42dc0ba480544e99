// After n stages, each wave has been scaled by a Gegenbauer polynomial of degree n (Skaras et al. 2021). That covers
// a step which grows as n², and the higher its index, the nearer it is to the exact exponential.
const INDEX = 7.0;

// Nothing spreads through a closed face. A flow sticks to one, which lies half a cell away if it is beside it.
fn contact(cell: Cell, axis: i32, way: i32) -> f32 {
    if cell.face == CENTRE {
        return open_near(cell, max(way, 0) * unit(axis))[axis];
    }
    return select(2.0 - open_near(cell, way * unit(axis))[cell.face], 1.0, axis == cell.face);
}

fn inflow(cell: Cell, axis: i32, way: i32) -> T {
    let offset = way * unit(axis);
    let spread = spread_at(cell.position + 0.5 * cell.size * vec3f(offset));
    return spread * contact(cell, axis, way) * (field_near(cell, offset) - field_near(cell, vec3i(0)));
}

fn value(cell: Cell, in: Inputs) -> T {
    var sum = (inflow(cell, 0, -1) + inflow(cell, 0, 1)) + (inflow(cell, 1, -1) + inflow(cell, 1, 1));
    if AXES == 3 {
        sum += inflow(cell, 2, -1) + inflow(cell, 2, 1);
    }
    let is_free = select(open_near(cell, vec3i(0))[max(cell.face, 0)], 1.0, cell.face == CENTRE);
    let share = is_free * (2.0 * INDEX + 1.0) / (in.stages * (in.stages + 2.0 * INDEX));
    let change = share * (sum / (cell.size * cell.size) + in.gain);
    let weight = 2.0 * (in.stage + INDEX - 1.0) / (in.stage + 2.0 * INDEX - 1.0);
    return in.older + weight * ((field_near(cell, vec3i(0)) - in.older) + change);
}
