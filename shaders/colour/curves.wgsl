// The curves are numbered by their channels, with the common one last.
const COMMON = 3;

fn point_of(curve: i32, index: i32) -> vec2f {
    switch curve {
        case 0: { return red_row(index).xy; }
        case 1: { return green_row(index).xy; }
        case 2: { return blue_row(index).xy; }
        default: { return curve_row(index).xy; }
    }
}

// How far a curve lies above the line y = x.
fn lift(curve: i32, x: f32) -> f32 {
    var low = 0;
    var high = vec4i(red_count(), green_count(), blue_count(), curve_count())[curve] - 1;
    let runs_right = point_of(curve, low).x <= point_of(curve, high).x;
    while high - low > 1 {
        let middle = (low + high) / 2;
        if (point_of(curve, middle).x <= x) == runs_right {
            low = middle;
        } else {
            high = middle;
        }
    }
    let start = point_of(curve, low);
    let end = point_of(curve, high);
    let share = select(saturate((x - start.x) / (end.x - start.x)), 0.0, start.x == end.x);
    return mix(start.y - start.x, end.y - end.x, share);
}

fn change(light: vec3f, scale: i32) -> vec3f {
    let before = select(light, to_srgb(light), scale == SCALE_SRGB);
    var after = before;
    for (var channel = 0; channel < 3; channel++) {
        let own = before[channel] + lift(channel, before[channel]);
        // Direct3D's older compiler would have to unroll every loop around a store to `after[channel]`.
        after = select(after, vec3f(own + lift(COMMON, own)), unit(channel) == vec3i(1));
    }
    return select(after - before, from_srgb(after) - from_srgb(before), scale == SCALE_SRGB);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let parts = grading_of(in.image);
    var changes = array(parts.surface, parts.without_glow, parts.with_glow);
    // With no glow, the last two are the same and cancel.
    let count = select(3, 1, all(parts.with_glow == parts.without_glow));
    for (var part = 0; part < count; part++) {
        changes[part] = change(changes[part], in.scale);
    }
    return vec4f(graded(parts, changes[0], changes[1], changes[2]), in.image.a);
}
