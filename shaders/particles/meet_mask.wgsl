const MOST_STRIDES = 2048.0;
const HALVINGS = 14;
// The way out is looked for at this many scales, each four times the last.
const SCALES = 7;

// A shape's edge is as soft as the cell that reads it is wide, so over a wide one its mask tells the distance too.
fn solidity(position: vec3f, stride: f32) -> f32 {
    return mask_over(position, 3.0 * stride) - 0.5;
}

fn outward(position: vec3f, stride: f32) -> vec3f {
    var downhill = vec3f();
    for (var side = 0; side < 2 * AXES; side++) {
        let way = vec3f(unit(side / 2)) * f32(2 * (side % 2) - 1);
        downhill -= way * solidity(position + way * stride / 8.0, stride);
    }
    return select(vec3f(), direction_of(downhill), dot(downhill, downhill) > 1e-12);
}

// The shares of a path just before and just after it first crosses the surface, or 1 and 1. Strides shorten near the surface.
fn crossing(origin: vec3f, travel: vec3f, stride: f32, start: f32) -> vec2f {
    let longest = stride / max(length(travel), 1e-20);
    var before = 0.0;
    var after = 0.0;
    var found = start;
    while (found > 0.0) == (start > 0.0) {
        if after >= 1.0 {
            return vec2f(1.0);
        }
        before = after;
        after = min(before + max(longest * clamp(2.0 * abs(found), 1.0 / 16.0, 1.0), 1.0 / MOST_STRIDES), 1.0);
        found = solidity(origin + after * travel, stride);
    }
    for (var halving = 0; halving < HALVINGS; halving++) {
        let middle = 0.5 * (before + after);
        let is_past = (solidity(origin + middle * travel, stride) > 0.0) != (start > 0.0);
        before = select(middle, before, is_past);
        after = select(after, middle, is_past);
    }
    return vec2f(before, after);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let start = solidity(in.origin, in.thinnest);
    let is_inside = start > 0.0;
    var travel = in.travel;
    if is_inside {
        travel = vec3f();
        for (var scale = 0; scale < SCALES && all(travel == vec3f()); scale++) {
            let stride = in.thinnest * exp2(f32(2 * scale));
            travel = outward(in.origin, stride) * max(3.0 * stride, 32.0 * in.thinnest);
        }
    }
    let shares = crossing(in.origin, travel, in.thinnest, start);
    if shares.x == 1.0 {
        return vec4f();
    }
    if is_inside {
        return vec4f(direction_of(travel), 1.0 + shares.y * length(travel));
    }
    let normal = outward(in.origin + shares.x * travel, in.thinnest);
    return vec4f(select(-direction_of(travel), normal, any(normal != vec3f())), 1.0 - shares.x);
}
