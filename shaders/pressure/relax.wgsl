// The flow in through one axis's two faces, and how fast it falls as the cell's own value rises.
fn exchange(cell: Cell, axis: i32, is_red_black: bool) -> vec2f {
    let own = field_near(cell, vec3i(0));
    let open = vec2f(open_near(cell, vec3i(0))[axis], open_near(cell, unit(axis))[axis]);
    let rise = vec2f(field_near(cell, -unit(axis)), field_near(cell, unit(axis))) - own;
    // Beyond a wall lies the cell itself, which pulls on nothing. Beyond any other side may lie its
    // negative, or a cell of its own colour: unless that face counts twice, overshooting diverges.
    let is_side = vec2i(cell.index[axis]) == vec2i(0, output_grid().resolution[axis] - 1);
    let counts = select(vec2f(1.0), 2.0 * abs(sign(rise)), is_side & vec2(is_red_black));
    return vec2f(dot(open, rise), dot(open, counts));
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let is_red_black = in.update == UPDATE_RED || in.update == UPDATE_BLACK;
    var sum = exchange(cell, 0, is_red_black) + exchange(cell, 1, is_red_black);
    if AXES == 3 {
        sum += exchange(cell, 2, is_red_black);
    }
    sum += in.screening * vec2f(-field_near(cell, vec3i(0)), 1.0);
    let area = cell.size * cell.size;
    let residual = in.rhs - sum.x / area;
    if in.update == UPDATE_RESIDUAL {
        return residual;
    }
    let colour = select(UPDATE_BLACK, UPDATE_RED, ((cell.index.x + cell.index.y + cell.index.z) & 1) == 0);
    let is_swept = sum.y > 0.0 && (in.update == UPDATE_ALL || in.update == colour);
    return field_near(cell, vec3i(0)) - select(0.0, in.weight * area * residual / sum.y, is_swept);
}
