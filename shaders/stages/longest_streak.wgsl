fn value(cell: Cell, in: Inputs) -> vec4f {
    let grid = streaks_grid();
    let low = max(cell.index.xy * in.factor - in.margin, vec2i(0));
    let high = min((cell.index.xy + 1) * in.factor + in.margin, grid.resolution.xy);
    var longest = vec4f(0.0);
    for (var y = low.y; y < high.y; y++) {
        for (var x = low.x; x < high.x; x++) {
            let streak = streaks_load(vec3i(x, y, 0)).xyz;
            let squared = dot(streak.xy, streak.xy);
            let to_block = cell.position.xy - (grid.origin.xy + (vec2f(vec2i(x, y)) + 0.5) * grid.cell_size);
            let nearest = streak.xy * clamp(dot(to_block, streak.xy) / max(squared, 1e-20), -0.5, 0.5);
            let score = sqrt(squared) * (streak.z + 0.05);
            if score > longest.w && distance(nearest, to_block) < 1.5 * cell.size {
                longest = vec4f(streak, score);
            }
        }
    }
    return longest;
}
