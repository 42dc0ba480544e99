fn value(cell: Cell, in: Inputs) -> vec3f {
    let high = vec3f(open_near(cell, X).x, open_near(cell, Y).y, open_near(cell, Z).z);
    return select(open_near(cell, vec3i(0)), high, (cell.index & vec3i(1)) == vec3i(1));
}
