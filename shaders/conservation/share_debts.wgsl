fn value(cell: Cell, in: Inputs) -> T {
    // From the parent's middle, a filtered sample leans outwards by that much.
    let outwards = vec3f(2 * (cell.index & vec3i(1)) - 1);
    let position = cell.position + outwards * cell.size * (2.0 * lean(output_grid(), cell.index, in.open) - 0.5);
    return in.own + (1.0 - abs(in.own)) * parents_at(position);
}
