const MOST_SAMPLES = 128.0;
// A shape's edge is this many samples soft by default, so that even a point reaches the nearest.
const SOFTNESS = 1.6;

fn value(cell: Cell, in: Inputs) -> f32 {
    let source = field_grid();
    let has_grid = any(source.resolution > vec3i(1)) && in.samples > 0.0;
    let side = i32(ceil(min(select(in.samples, 0.999 * cell.size / source.cell_size, has_grid), MOST_SAMPLES)));
    var sum = 0.0;
    for (var row = 0; row < side; row++) {
        for (var column = 0; column < side; column++) {
            let offset = (vec2f(f32(column), f32(row)) + 0.5) / f32(side) - 0.5;
            sum += field_over(cell.position + vec3f(offset * cell.size, 0.0), SOFTNESS * cell.size / f32(side));
        }
    }
    return sum / f32(max(side * side, 1));
}
