// A map that draws neighbouring cells this far apart begins to fold between them, and at twice that it is of no use.
const STRETCH = 2.0;

fn value(cell: Cell, in: Inputs) -> vec3f {
    let slope = (map_near(cell, vec3i(0)) - map_near(cell, -unit(cell.face))) / cell.size;
    let trust = 1.0 - smoothstep(STRETCH, 2.0 * STRETCH, length(vec3f(unit(cell.face)) + slope.xyz));
    let plain = plain_near(cell, vec3i(0));
    var low = plain;
    var high = plain;
    for (var axis = 0; axis < AXES; axis++) {
        let before = plain_near(cell, -unit(axis));
        let after = plain_near(cell, unit(axis));
        low = min(low, min(before, after));
        high = max(high, max(before, after));
    }
    // An impulse differs from its velocity by the gradient of ∫u²/2 along the path. Jets, drag and open sides need the velocity.
    let change = in.impulse - slope.w - plain;
    // No face changes by more than the flow around it varies, which keeps a violent flow bounded.
    return trust * clamp(change, low - high, high - low);
}
