const MOST_STEPS = 400;
// Ground that rises more steeply than this may be stepped through at a grazing angle.
const STEEPEST = 2.0;
// The block under the lowest point, as a share of the map's longer side.
const PLINTH = 0.03;

fn clearance(point: vec3f) -> f32 {
    return point.z - height_at(flatten(point));
}

// A camera has y up, where a map has its heights along z.
fn upright(v: vec3f) -> vec3f {
    return vec3f(v.x, -v.z, v.y);
}

fn from_above(screen: vec2f) -> vec4f {
    let map = height_grid();
    let pixels = vec2f(output_grid().resolution.xy);
    let pixel = max(map.extent.x / pixels.x, map.extent.y / pixels.y);
    let offset = 0.5 * screen * pixels * pixel;
    let place = position_in(map, vec3f(0.5, 0.5, 0.0)) + vec3f(offset, 0.0);
    return vec4f(place.xy, height_at(place), select(0.0, pixel, all(abs(offset) <= 0.5 * map.extent.xy)));
}

// `cone` is a pixel's width at the ray's origin, and how much that grows in a metre.
fn march(ray: Ray, cone: vec2f, in: Inputs) -> vec4f {
    let map = height_grid();
    let base = in.lowest - PLINTH * max(map.extent.x, map.extent.y);
    let span = box_crossing(ray, vec3f(map.origin.xy, base), vec3f(map.extent.xy, in.highest + map.cell_size - base));
    var far = max(span.x, 0.0);
    var far_gap = clearance(along_ray(ray, far));
    if far > span.y || far_gap < 0.0 {
        return vec4f(along_ray(ray, far), select(-(cone.x + cone.y * far), 0.0, far > span.y));
    }
    var near = far;
    var near_gap = far_gap;
    let closing = abs(ray.direction.z) + STEEPEST * length(ray.direction.xy);
    let shortest = max(0.7 * map.cell_size, (span.y - far) / f32(MOST_STEPS - 1));
    for (var steps = 0; steps < MOST_STEPS && far_gap >= 0.0 && far < span.y; steps++) {
        near = far;
        near_gap = far_gap;
        far = min(far + max(far_gap / closing, shortest), span.y);
        far_gap = clearance(along_ray(ray, far));
    }
    let is_hit = far_gap < 0.0;
    for (var halvings = 0; halvings < 3; halvings++) {
        let middle = 0.5 * (near + far);
        let gap = clearance(along_ray(ray, middle));
        if gap < 0.0 {
            far = middle;
            far_gap = gap;
        } else {
            near = middle;
            near_gap = gap;
        }
    }
    let reach = mix(near, far, saturate(near_gap / max(near_gap - far_gap, 1e-9)));
    // Seen at a slant, a pixel is drawn out one way. This is the side of a square of the same area.
    let pixel = (cone.x + cone.y * reach) * inverseSqrt(max(abs(ray.direction.z), 0.1));
    return vec4f(along_ray(ray, reach), select(0.0, pixel, is_hit));
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let pixels = vec2f(output_grid().resolution.xy);
    let screen = 2.0 * (vec2f(cell.index.xy) + 0.5) / pixels - 1.0;
    if in.view == VIEW_ABOVE {
        return select(from_above(screen), vec4f(0.0, 0.0, -1.0, 0.0), in.gives == GIVES_RAY);
    }
    let ray = Ray(upright(in.start.xyz), upright(in.direction.xyz));
    if in.gives == GIVES_RAY {
        return vec4f(ray.direction, 0.0);
    }
    return march(ray, vec2f(in.start.w, in.direction.w), in);
}
