// A child, with the weight with which `share_debts` reads this parent there: so what is paid is exactly what is owed.
// Its place runs from 0 to 3 along each axis, and the middle two are the parent's own.
fn weighted(cell: Cell, place: vec3i) -> vec4f {
    let grid = field_grid();
    let child = 2 * cell.index - 1 + place;
    let leans = lean(grid, child, open_at(grid.origin + (vec3f(child) + 0.5) * grid.cell_size));
    let is_missing = ((grid.resolution & vec3i(1)) == vec3i(1)) & ((child < vec3i(0)) | (child >= grid.resolution));
    let is_own = (place == vec3i(1)) | (place == vec3i(2));
    let weights = 0.5 * select(select(leans, 1.0 - leans, is_own), vec3f(0.0), is_missing);
    return vec4f(vec3f(weights.x * weights.y * select(1.0, weights.z, AXES == 3)), 1.0) * field_load(child);
}

fn pooled(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.xyz + b.xyz, max(a.w, b.w));
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    var sum = vec4f(0.0);
    var row = 0;
    loop {
        let first = vec3i(0, row & 3, select(1, row >> 2u, AXES == 3));
        let low = pooled(weighted(cell, first), weighted(cell, first + X));
        sum = pooled(sum, pooled(low, pooled(weighted(cell, first + 2 * X), weighted(cell, first + 3 * X))));
        row++;
        if row == select(4, 16, AXES == 3) {
            break;
        }
    }
    return sum;
}
