// The loops have the same length in every block, so a driver can unroll them. Cells beyond the box don't count.
fn value(cell: Cell, in: Inputs) -> T {
    let side = in.factor + 2 * in.margin;
    let first = cell.index * in.factor - in.margin * vec3i(1, 1, AXES - 2);
    let low = max(first, vec3i(0));
    let high = min(first + side, field_grid().resolution);
    var result = select(field_load(low), T(0.0), in.operation == OPERATION_MEAN);
    for (var z = 0; z < select(1, side, AXES == 3); z++) {
        for (var y = 0; y < side; y++) {
            for (var x = 0; x < side; x++) {
                let index = first + vec3i(x, y, z);
                let inside = clamp(index, low, high - 1);
                let next = field_load(inside);
                let sum = result + select(T(0.0), next, all(index == inside));
                result = array(sum, min(result, next), max(result, next))[in.operation];
            }
        }
    }
    let counts = vec3f(high - low);
    return result / select(1.0, counts.x * counts.y * counts.z, in.operation == OPERATION_MEAN);
}
