const PIECES_PER_CHORD = 16;

fn row_in_view(index: i32) -> vec4f {
    let row = spline_row(index);
    return vec4f(row.xy, select(row.z, 0.0, AXES == 2), row.w);
}

// The share of the way from one end to the other, within some bounds, at which a straight piece is nearest to a point.
fn nearest_share(point: vec3f, start: vec3f, end: vec3f, bounds: vec2f) -> f32 {
    return clamp(dot(point - start, end - start) / max(dot(end - start, end - start), 1e-30), bounds.x, bounds.y);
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
    let first = i32(stretch.x) / PIECES_PER_CHORD * PIECES_PER_CHORD;

    var found = vec3f(0.0, in.reach * whole.w, 0.0);
    var corner = row_in_view(1 + 3 * first).xyz;
    for (var run = first; run < past; run += PIECES_PER_CHORD) {
        // The stretch may have gone on past a closed spline's seam.
        let lap = select(0, pieces, run >= pieces);
        let chord = row_in_view(4 + 3 * pieces + (run - lap) / PIECES_PER_CHORD);
        let foot = mix(corner, chord.xyz, nearest_share(in.position, corner, chord.xyz, vec2f(0.0, 1.0)));
        corner = chord.xyz;
        if distance(in.position, foot) - chord.w >= found.y {
            continue;
        }
        var piece = max(run, i32(stretch.x));
        var start = row_in_view(1 + 3 * (piece - lap));
        for (; piece < min(run + PIECES_PER_CHORD, past); piece++) {
            let end = row_in_view(4 + 3 * (piece - lap));
            let between = nearest_share(in.position, start.xyz, end.xyz, saturate(stretch - f32(piece)));
            let place = mix(start, end, between);
            if distance(in.position, place.xyz) < found.y {
                found = vec3f((f32(piece - lap) + between) / whole.x, distance(in.position, place.xyz), place.w);
            }
            start = end;
        }
    }
    return vec4f(found, 0.0);
}
