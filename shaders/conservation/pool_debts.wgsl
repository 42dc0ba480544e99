// The weight with which `share_debts` reads this parent at a child: so what is paid is exactly what is owed.
// The child's place runs from 0 to 3 along each axis, and the middle two are the parent's own.
fn weight(child: vec3i, place: vec3i) -> f32 {
    let grid = field_grid();
    let leans = lean(grid, child, open_at(grid.origin + (vec3f(child) + 0.5) * grid.cell_size));
    let is_missing = ((grid.resolution & vec3i(1)) == vec3i(1)) & ((child < vec3i(0)) | (child >= grid.resolution));
    let is_own = (place == vec3i(1)) | (place == vec3i(2));
    let weights = 0.5 * select(select(leans, 1.0 - leans, is_own), vec3f(0.0), is_missing);
    return weights.x * weights.y * select(1.0, weights.z, AXES == 3);
}

fn taken(cell: Cell, in: Inputs, place: vec3i) -> T {
    let child = 2 * cell.index - 1 + place;
    return select(1.0, weight(child, place), in.operation == OPERATION_SUM) * field_load(child);
}

fn pooled(in: Inputs, a: T, b: T) -> T {
    return select(max(a, b), a + b, in.operation == OPERATION_SUM);
}

fn value(cell: Cell, in: Inputs) -> T {
    var sum = T(0.0);
    var row = 0;
    loop {
        let first = vec3i(0, row & 3, select(1, row >> 2u, AXES == 3));
        let low = pooled(in, taken(cell, in, first), taken(cell, in, first + X));
        let high = pooled(in, taken(cell, in, first + 2 * X), taken(cell, in, first + 3 * X));
        sum = pooled(in, sum, pooled(in, low, high));
        row++;
        if row == select(4, 16, AXES == 3) {
            break;
        }
    }
    return sum;
}
