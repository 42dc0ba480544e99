// How much nearer each layer is, in widths of the picture.
const LAYER = 1e-6;

fn value(cell: Cell, in: Inputs) -> vec4f {
    let nearest = max(in.radius * in.widening, 1e-4);
    var point = in.point;
    var seen = camera_at(point);
    if seen.w < nearest {
        let other = camera_at(in.other);
        let share = select(0.0, (nearest - seen.w) / (other.w - seen.w), other.w > nearest);
        point = mix(point, in.other, share);
        seen = vec4f(mix(seen.xyz, other.xyz, share), select(0.0, nearest, other.w > nearest));
    }
    let lift = LAYER / in.scale * (in.layer + f32(cell.index.x) / max(in.count, 1.0));
    let zoom = in.pixels.x / seen.w;
    let end = vec4f(seen.xy * zoom + 0.5 * in.pixels.xy, depth_at(point) - lift, in.radius * in.scale * zoom);
    let is_finite = all((bitcast<vec4u>(end) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
    return select(vec4f(0.0, 0.0, 0.0, -1.0), end, seen.w > 0.0 && is_finite);
}
