// Wherever a point lies in a cube, the nearest of its corners and its centre is closer than 0.71 of the gap between that and
// the furthest. Testing the shapes' distances in this way needs no units, so it holds however they have been scaled.
const NEAR = 0.75;
const FAR = 1e30;

// The corners and the centre, and then a lattice.
fn offset_of(probe: i32, samples: i32) -> vec3f {
    let corner = vec3f((vec3i(probe) >> vec3u(0u, 1u, 2u)) & vec3i(1));
    let on_lattice = (vec3f((probe - 9) / vec3i(1, samples, samples * samples) % samples) + 0.5) / f32(samples);
    return select(select(corner, on_lattice, probe > 8) - 0.5, vec3f(0.0), probe == 8);
}

fn value(cell: Cell, in: Inputs) -> f32 {
    var distances = vec2f(FAR, -FAR);
    var is_met = false;
    for (var probe = 0; !is_met && probe < 9 + i32(distances.x == FAR) * in.samples * in.samples * in.samples; probe++) {
        nearest_met = FAR;
        is_met = field_over(cell.position + offset_of(probe, in.samples) * cell.size, 0.0) > 0.0;
        distances = vec2f(min(distances.x, nearest_met), max(distances.y, nearest_met));
    }
    return f32(is_met || distances.x < NEAR * (distances.y - distances.x));
}
