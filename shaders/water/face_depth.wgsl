// A slanting bank is a stair, and each of its steps blocks a face that the true bank leaves half open. That half
// goes to the open face beside it. `end` says which end of this face to look past; `sill` is the face's own bed.
fn past_corner(cell: Cell, end: vec3i, sill: f32, depth: f32) -> f32 {
    let other = end - unit(cell.face);
    let blocked = clamp(vec2f(bed_near(cell, end), bed_near(cell, other)) - sill, vec2f(0.0), vec2f(depth));
    // Ground that is higher but just as wet is a slope, and no bank.
    let wet = min(vec2f(depth_near(cell, end), depth_near(cell, other)), vec2f(depth));
    return 0.5 * min(abs(blocked.x - blocked.y), abs(wet.x - wet.y));
}

fn value(cell: Cell, in: Inputs) -> vec3f {
    let axis = cell.face;
    let behind = -unit(axis);
    let is_forward = in.velocity[axis] > 0.0;
    let source = cell.index[axis] - i32(is_forward);
    if source < 0 || source >= output_grid().resolution[axis] {
        return vec3f(outside_near(cell, select(vec3i(0), behind, is_forward)));
    }
    let beds = vec2f(bed_near(cell, vec3i(0)), bed_near(cell, behind));
    let rise = beds.x - beds.y;
    let depth = max(select(depth_near(cell, vec3i(0)) + min(rise, 0.0), depth_near(cell, behind) - max(rise, 0.0), is_forward), 0.0);

    let sill = max(beds.x, beds.y);
    let corners = past_corner(cell, unit(1 - axis), sill, depth) + past_corner(cell, -unit(1 - axis), sill, depth);
    // A step leaves time for a wave to cross the cell, and the corners may take no more water than fits in that.
    let most = depth * sqrt(0.5 * in.gravity * depth) / max(abs(in.velocity[axis]), 1e-9);
    return vec3f(depth + min(corners, most));
}
