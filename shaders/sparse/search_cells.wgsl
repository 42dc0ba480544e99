// Wherever a point lies in a cube, the nearest of its corners and its centre is closer than 0.71 of the gap between that and
// the furthest. Testing the shapes' distances in this way needs no units, so it holds however they have been scaled.
const NEAR = 0.75;
const FAR = 1e30;

fn value(cell: Cell, in: Inputs) -> f32 {
    var distances = vec2f(FAR, -FAR);
    var most = 0.0;
    for (var corner = 0u; corner <= 8u; corner++) {
        let offset = select(vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) - 0.5, vec3f(0.0), corner == 8u);
        nearest_met = FAR;
        most = max(most, field_over(cell.position + offset * cell.size, 0.0));
        distances = vec2f(min(distances.x, nearest_met), max(distances.y, nearest_met));
    }
    return f32(most > 0.0 || distances.x < NEAR * (distances.y - distances.x));
}
