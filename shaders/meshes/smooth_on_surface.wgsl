// The outer pixels count half, so each of a repeating 4 × 4 has the same weight.
fn value(cell: Cell, in: Inputs) -> T {
    var sum = field_near(cell, vec3i(0)) * 1e-6;
    var total = 1e-6;
    for (var tap = 0; tap < 25; tap++) {
        let offset = vec3i(tap % 5 - 2, tap / 5 - 2, 0);
        let slope = dot(direction_of(point_near(cell, offset).xyz - in.point.xyz), in.normal.xyz);
        let likeness = (1.0 - smoothstep(0.3, 0.6, abs(slope))) * smoothstep(0.5, 0.8, dot(normal_near(cell, offset).xyz, in.normal.xyz));
        let share = select(vec2f(1.0), vec2f(0.5), abs(offset.xy) == vec2i(2));
        sum += likeness * share.x * share.y * field_near(cell, offset);
        total += likeness * share.x * share.y;
    }
    return sum / total;
}
