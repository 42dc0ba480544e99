// A surface that is nearer than this to a cell's centre would only make the equation stiff.
const NEAREST = 0.05;

// The pressure reaches zero at the surface, a share of the way from the wet cell to the dry one (Gibou et al. 2002).
fn value(cell: Cell, in: Inputs) -> vec3f {
    let sides = vec2f(surface_near(cell, -unit(cell.face)), surface_near(cell, vec3i(0)));
    let wetter = min(sides.x, sides.y);
    let drier = max(sides.x, sides.y);
    let share = select(1.0, max(wetter / min(wetter - drier, -1e-30), NEAREST), drier >= 0.0);
    return vec3f(f32(wetter < 0.0) / share);
}
