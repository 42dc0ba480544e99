const HERE = vec3i(0);

// As `face_depth` finds it, but from texels that the rest of the step has already read.
fn crossing_depth(cell: Cell, speed: f32) -> f32 {
    let behind = -unit(cell.face);
    let rise = bed_near(cell, HERE) - bed_near(cell, behind);
    let source = cell.index[cell.face] - i32(speed > 0.0);
    if source < 0 || source >= output_grid().resolution[cell.face] {
        return outside_near(cell, select(HERE, behind, speed > 0.0));
    }
    return select(depth_near(cell, HERE) + min(rise, 0.0), depth_near(cell, behind) - max(rise, 0.0), speed > 0.0);
}

// From the mean flux through the four faces around this one that lie across it.
fn speed_along(cell: Cell) -> f32 {
    let axis = 1 - cell.face;
    let behind = -unit(cell.face);
    let low = flux_near(cell, HERE)[axis] + flux_near(cell, behind)[axis];
    let high = flux_near(cell, unit(axis))[axis] + flux_near(cell, unit(axis) + behind)[axis];
    return 0.5 * (low + high) / max(depth_near(cell, HERE) + depth_near(cell, behind), 1e-9);
}

// Backward Euler on du/dt = −friction·u − g·n²·speed·u / depth^(4/3). With no flow along the face, that is a quadratic in
// the new u. With much, it is linear. Both err on the fast side, and Newton's method goes on from the better.
fn value(cell: Cell, in: Inputs) -> vec3f {
    let before = abs(in.velocity[cell.face]);
    let depth = crossing_depth(cell, in.velocity[cell.face]);
    let along = abs(speed_along(cell));
    let drag = 1.0 + in.step * max(in.friction, 0.0);
    let manning = in.step * in.gravity * in.roughness * in.roughness * pow(max(depth, in.dry_depth), -4.0 / 3.0);

    let guess = before / max(0.5 * (drag + sqrt(drag * drag + 4.0 * manning * before)), drag + manning * along);
    let speed = max(length(vec2f(guess, along)), 1e-15);
    let growth = manning * guess * guess / speed;
    let after = (before + growth * guess) / (drag + manning * speed + growth);
    return vec3f(select(sign(in.velocity[cell.face]) * after, 0.0, depth < in.dry_depth));
}
