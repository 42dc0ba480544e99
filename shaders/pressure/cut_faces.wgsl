// A face that lies on a solid's surface is closed, however it is rounded.
const SURFACE = 0.4999;
// A smaller opening would only slow the pressure solver.
const CHINK = 0.02;

// The share of a square in which a level is above zero, from its corners. It is exact for a cut along either side.
fn open_share(levels: vec4f) -> f32 {
    return dot(max(levels, vec4f(0.0)), vec4f(1.0)) / max(dot(abs(levels), vec4f(1.0)), 1e-20);
}

// Each quarter of the face is measured apart, on a lattice of 3 × 3 points. In 2D its rows are all the same.
fn value(cell: Cell, in: Inputs) -> vec3f {
    let walls = max(walls_near(cell, -unit(cell.face)), walls_near(cell, vec3i(0)));
    if walls == 0.0 || walls == 1.0 {
        return vec3f(1.0 - walls);
    }
    let along = vec3f(unit(select(0, 1, cell.face == 0)));
    let across = vec3f(unit(select(2, 1, cell.face == 2))) * f32(AXES - 2);
    var rows = mat3x3f();
    for (var point = 0; point < select(3, 9, AXES == 3); point++) {
        let offset = f32(point % 3 - 1) * along + f32(point / 3 - 1) * across;
        rows[point / 3][point % 3] = SURFACE - solid_at(cell.position + 0.5 * cell.size * offset);
    }
    if AXES == 2 {
        rows = mat3x3f(rows[0], rows[0], rows[0]);
    }
    let low = open_share(vec4f(rows[0].xy, rows[1].xy)) + open_share(vec4f(rows[0].yz, rows[1].yz));
    let high = open_share(vec4f(rows[1].xy, rows[2].xy)) + open_share(vec4f(rows[1].yz, rows[2].yz));
    let share = 0.25 * (low + high);
    return vec3f(select(share, 0.0, share < CHINK));
}
