fn midway(cell: Cell, offset: vec3i) -> T {
    return 0.5 * (before_near(cell, offset) + after_near(cell, offset));
}

// Both cells at a face work out the same flux, so the sum over the box is exact however rough each one is.
fn outflow(cell: Cell, axis: i32, way: i32) -> T {
    let speed = f32(way) * velocity_near(cell, max(way, 0) * unit(axis))[axis];
    let own = midway(cell, vec3i(0));
    let other = midway(cell, way * unit(axis));
    // Beyond an open side lies the cell's negative. Gas leaves there, and clean air comes in.
    let is_leaving = all(other == -own) && speed > 0.0;
    return speed * select(0.5 * (own + other), own, is_leaving);
}

fn value(cell: Cell, in: Inputs) -> T {
    var gone = (outflow(cell, 0, -1) + outflow(cell, 0, 1)) + (outflow(cell, 1, -1) + outflow(cell, 1, 1));
    if AXES == 3 {
        gone += outflow(cell, 2, -1) + outflow(cell, 2, 1);
    }
    return (in.before - in.after) + in.step * (in.growth * midway(cell, vec3i(0)) - gone / cell.size);
}
