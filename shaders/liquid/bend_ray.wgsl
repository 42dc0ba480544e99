// A smoothed normal may face a little away from a ray that grazes the surface.
const LEAST_COSINE = 0.02;

fn value(cell: Cell, in: Inputs) -> vec4f {
    let way = in.direction.xyz;
    let ratio = select(1.0 / in.index, in.index, in.is_inside > 0.5);
    let given = select(in.normal.xyz, -in.normal.xyz, in.is_inside > 0.5);
    let facing = direction_of(given - way * max(dot(given, way) + LEAST_COSINE, 0.0));
    let before = -dot(facing, way);
    let squared = 1.0 - ratio * ratio * (1.0 - before * before);
    let after = sqrt(max(squared, 0.0));
    let amplitudes = vec2f(ratio * before - after, before - ratio * after) / vec2f(ratio * before + after, before + ratio * after);
    let share = select(0.0, 0.5 * dot(amplitudes, amplitudes), squared > 0.0);
    let mirrored = way + 2.0 * before * facing;
    if in.part == PART_REFLECTED {
        return vec4f(mirrored, share);
    }
    return vec4f(select(mirrored, ratio * way + (ratio * before - after) * facing, squared > 0.0), 1.0 - share);
}
