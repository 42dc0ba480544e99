const PIECES_PER_BALL = 16;

fn row_in_view(index: i32) -> vec4f {
    let row = spline_row(index);
    return vec4f(row.xy, select(row.z, 0.0, AXES == 2), row.w);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let whole = spline_row(0);
    let pieces = i32(whole.x);
    var stretch = saturate(vec2f(in.start, in.end));
    if whole.z > 0.0 {
        stretch = fract(in.start) + vec2f(0.0, min(in.end - in.start, 1.0));
    }
    stretch *= whole.x;
    let past = select(0, i32(ceil(stretch.y)), stretch.y > stretch.x);

    var found = vec3f(0.0, in.reach * whole.w, 0.0);
    var next = i32(stretch.x);
    while next < past {
        let piece = next % pieces;
        let ball = row_in_view(4 + 3 * pieces + piece / PIECES_PER_BALL);
        if distance(in.position, ball.xyz) - ball.w >= found.y {
            next += PIECES_PER_BALL - piece % PIECES_PER_BALL;
            continue;
        }
        let first = row_in_view(1 + 3 * piece);
        let edge = row_in_view(4 + 3 * piece) - first;
        let bounds = saturate(stretch - f32(next));
        let between = clamp(dot(in.position - first.xyz, edge.xyz) / max(dot(edge.xyz, edge.xyz), 1e-30), bounds.x, bounds.y);
        let place = first + between * edge;
        let gap = distance(in.position, place.xyz);
        if gap < found.y {
            found = vec3f((f32(piece) + between) / whole.x, gap, place.w);
        }
        next++;
    }
    return vec4f(found, 0.0);
}
