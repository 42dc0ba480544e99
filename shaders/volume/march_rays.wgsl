// A ray ends once less than this of what lies behind would be seen.
const OPAQUE = 0.0005;
// A block is skipped if a whole box of it would change the picture by less than this.
const FAINT = 0.001;
// A step is cut in three, and then five, where it is as steep as this.
const STEEP = vec2f(0.15, 0.45);
// Changes in a step's light count for less when it is dimmer than this, or than this share of the ray's so far.
const DIM = 0.002;
const OUTSHONE = 0.1;
// A step through a thin block is as many strides as fit in this many cells.
const LONG = 2.25;
// The smoke that a ray has gone through is lit once it hides this much, or is this many cells deep.
const MOST_UNLIT = vec2f(0.12, 3.0);

fn view_ray(cell: Cell) -> Ray {
    let middle = position_in(density_grid(), vec3f(0.5));
    let span = length(density_grid().extent);
    let steps = mat3x4f(camera_at(middle + span * vec3f(X)), camera_at(middle + span * vec3f(Y)), camera_at(middle + span * vec3f(Z)));
    return pixel_ray(view_around(middle, span, camera_at(middle), steps), cell.index.xy, output_grid().resolution.xy);
}

// Where a ray comes to a block that isn't empty, and that block's occupancy.
struct Block {
    distance: f32,
    occupancy: f32,
}

fn next_block(ray: Ray, start: f32, most: f32) -> Block {
    let blocks = occupancy_grid();
    let faint = FAINT / length(blocks.extent);
    var found = Block(start, 0.0);
    loop {
        let gap = occupancy_gap(along_ray(ray, found.distance));
        let passage = block_along(ray, at_least(blocks, gap), found.distance);
        found.occupancy = select(occupancy_load(passage.block), 0.0, gap > 0.0);
        let is_empty = found.occupancy < faint;
        found.distance = select(found.distance, passage.beyond, is_empty);
        if !(is_empty && found.distance < most) {
            break;
        }
    }
    return found;
}

// What is left of each channel, besides the grey transmittance.
fn tinge(in: Inputs, transmittance: f32) -> vec3f {
    if in.has_absorbed == 0 {
        return vec3f(1.0);
    }
    return pow(vec3f(max(transmittance, 1e-20)), in.absorbed.rgb);
}

fn albedo_of(in: Inputs) -> f32 {
    return in.scattering / max(in.absorption + in.scattering, 1e-20);
}

// The key light, as one ray sees it.
struct Key {
    towards: vec3f,
    shares: Shares,
}

fn key_along(in: Inputs, ray: Ray) -> Key {
    let towards = -direction_of(in.light);
    return Key(towards, scattering_shares(albedo_of(in), in.anisotropy, dot(towards, ray.direction), in.bounces));
}

// Where a ray ends, on the ground or a solid.
struct Surface {
    position: vec3f,
    normal: vec3f,
    // How far off it the volumes of light are read, so that it doesn't shade itself.
    clearance: f32,
    albedo: vec4f,
    gloss: f32,
    emission: vec3f,
}

fn ground_along(ray: Ray, reach: f32) -> Surface {
    let box = density_grid();
    let height = ray.origin.y - box.origin.y;
    if height <= 0.0 || ray.direction.y > -1e-6 || height > -ray.direction.y * reach {
        return Surface();
    }
    let position = along_ray(ray, -height / ray.direction.y);
    return Surface(position, vec3f(Y), 2.0 * box.cell_size, ground_at(position), 0.0, vec3f(0.0));
}

fn solid_slope(position: vec3f, offset: vec3f) -> f32 {
    return solid_at(position + offset) - solid_at(position - offset);
}

// The solid whose surface lies less than `stride` before `ray.origin`.
fn solid_before(cell: Cell, in: Inputs, ray: Ray, stride: f32) -> Surface {
    var position = ray.origin;
    for (var nudge = 0.5 * stride; nudge > stride / 512.0; nudge *= 0.5) {
        position += ray.direction * select(nudge, -nudge, solid_at(position) > 0.5);
    }
    let reach = 0.25 * select(cell.size, solid_grid().cell_size, solid_grid().resolution.x > 1);
    let slope = vec3f(solid_slope(position, reach * vec3f(X)), solid_slope(position, reach * vec3f(Y)), solid_slope(position, reach * vec3f(Z)));
    let clearance = density_grid().cell_size + select(density_grid().cell_size, shadow_grid().cell_size, shadow_grid().resolution.x > 1);
    return Surface(position, -direction_of(slope), clearance, vec4f(solid_colour_at(position).rgb, 1.0), in.gloss, solid_emission_at(position).rgb);
}

// The key light's irradiance on a surface, which may lie outside the box.
fn key_on(in: Inputs, surface: Surface) -> vec3f {
    let box = density_grid();
    let to_light = Ray(surface.position + surface.clearance * surface.normal, -direction_of(in.light));
    let crossing = max(box_crossing(to_light, box.origin, box.extent), vec2f(0.0));
    let depth = select(0.0, shadow_at(along_ray(to_light, crossing.x)), crossing.x < crossing.y);
    return irradiance_at(surface.position).rgb * saturate(dot(surface.normal, to_light.direction)) * exp(-depth);
}

// The lamp's irradiance. Each tenth of the way to it that is solid halves the light, which makes a soft shadow.
fn lamp_on(in: Inputs, surface: Surface, jitter: f32) -> vec3f {
    let to_lamp = Ray(surface.position, direction_of(in.lamp - surface.position));
    let light = lamp_light_at(surface.position).rgb * saturate(dot(surface.normal, to_lamp.direction));
    if in.lamp_taps == 0 || all(light * surface.albedo.rgb == vec3f(0.0)) {
        return light;
    }
    let box = density_grid();
    let nearest = 2.0 * box.cell_size;
    let span = clamp(box_crossing(to_lamp, box.origin, box.extent), vec2f(nearest), vec2f(max(distance(in.lamp, surface.position), nearest)));
    let taps = f32(max(in.lamp_taps, 1));
    var blocked = 0.0;
    for (var tap = jitter; tap < taps && span.x < span.y; tap += 1.0) {
        blocked += saturate(solid_at(along_ray(to_lamp, mix(span.x, span.y, tap / taps))));
    }
    return light * exp2(-10.0 * blocked / taps);
}

fn shade(in: Inputs, surface: Surface, ray: Ray, jitter: f32) -> vec4f {
    let key = key_on(in, surface) / PI;
    let around = surface_light_at(surface.position + surface.clearance * surface.normal).rgb;
    let fill = around * (0.7 + 0.3 * surface.normal.y) + lamp_on(in, surface, jitter) / PI;
    let direct = key + surface_irradiance_at(surface.position).rgb / PI;
    let matt = surface.albedo.rgb * ((1.0 - surface.gloss) * direct + fill);
    let lobe = highlight_lobe(surface.normal, -direction_of(in.light), -ray.direction);
    let highlight = surface.gloss * (key * lobe + highlights_at(surface.position).rgb / PI);
    return vec4f(matt + highlight + surface.emission, surface.albedo.a);
}

// What there is at a point, besides solids.
struct Medium {
    density: f32,
    emission: vec3f,
}

fn smoke_at(in: Inputs, position: vec3f) -> f32 {
    return max(fine_at(position) - in.cutoff, 0.0);
}

// `position` may lie in a gap between two wisps, so a little comes from `in_smoke`.
fn hue_at(in: Inputs, position: vec3f, in_smoke: vec3f) -> vec3f {
    if in.has_colour == 0 {
        return vec3f(1.0);
    }
    return hue_of(colour_at(position) + 0.001 * colour_at(in_smoke));
}

// The optical depth between a point and the key light.
fn shadow_on(in: Inputs, key: Key, position: vec3f) -> f32 {
    let box = density_grid();
    let to_light = Ray(position, key.towards);
    var near = 0.0;
    var depth = 0.0;
    if in.near_shadow > 0.0 {
        // The coarser grid has no centres in the box's last cell, so the near smoke takes that in.
        let exit = max(box_crossing(to_light, box.origin, box.extent).y, 0.0);
        let is_all_near = exit < (NEAR_CELLS + 1.0) * box.cell_size;
        near = select(NEAR_CELLS * box.cell_size, exit, is_all_near);
        for (var tap = 0.5; tap < NEAR_CELLS; tap += 1.0) {
            depth += in.near_shadow * near / NEAR_CELLS * smoke_at(in, along_ray(to_light, near * tap / NEAR_CELLS));
        }
        if is_all_near {
            return depth;
        }
    }
    return depth + shadow_at(along_ray(to_light, near));
}

// What a ray has met so far.
struct Trace {
    light: vec3f,
    transmittance: f32,
    // How far it has come, and what is there.
    reached: f32,
    medium: Medium,
    // How much of the pixel is hidden by smoke that is yet to be lit, where that began, and its moment about there.
    unlit: f32,
    unlit_from: f32,
    unlit_moment: f32,
    // Where that smoke is densest, and its density there.
    densest: vec2f,
}

// Goes on through a stretch that is like the mean of its two ends.
fn gather(in: Inputs, trace: ptr<function, Trace>, far: Medium, stretch: f32) {
    let both = trace.medium.density + far.density;
    let depth = (in.absorption + in.scattering) * 0.5 * both * stretch;
    // How far along it the smoke is seen: further if it thickens, and nearer if it hides itself.
    let centroid = (1.0 + far.density / max(both, 1e-30)) / (3.0 + 0.5 * depth);
    let seen = trace.transmittance * mean_transmittance(depth);
    trace.light += seen * tinge(in, trace.transmittance * mean_transmittance(depth)) * 0.5 * (trace.medium.emission + far.emission) * stretch;
    trace.transmittance *= exp(-depth);
    trace.unlit_from = select(trace.reached, trace.unlit_from, trace.unlit > 0.0);
    trace.unlit += seen * depth;
    trace.unlit_moment += seen * depth * (trace.reached - trace.unlit_from + centroid * stretch);
    trace.reached += stretch;
    trace.densest = select(trace.densest, vec2f(trace.reached, far.density), far.density > trace.densest.y);
    trace.medium = far;
}

fn needs_light(in: Inputs, trace: Trace) -> bool {
    let is_deep = trace.reached - trace.unlit_from > MOST_UNLIT.y * density_grid().cell_size;
    return in.scattering > 0.0 && trace.unlit > select(MOST_UNLIT.x, 0.0, is_deep);
}

// Light changes more slowly than smoke, so the unlit smoke is all lit as at its centroid.
fn light_smoke(in: Inputs, ray: Ray, key: Key, trace: ptr<function, Trace>) {
    let position = along_ray(ray, trace.unlit_from + trace.unlit_moment / max(trace.unlit, 1e-30));
    let hue = hue_at(in, position, along_ray(ray, trace.densest.x));
    let seen_through = trace.transmittance + 0.5 * trace.unlit;
    let keyed = scattered(key.shares, in.bounces, hue, shadow_on(in, key, position));
    var arriving = irradiance_at(position).rgb * (keyed.light - keyed.unless_thin * sqrt(seen_through)) + ambient_at(position).rgb;
    if in.has_lights == 1 {
        let lights = lights_at(position);
        arriving += lights.rgb * (1.0 - sqrt(seen_through) * lights.a / max(lights.r + lights.g + lights.b, 1e-30));
    }
    trace.light += trace.unlit * albedo_of(in) * hue * tint_at(position).rgb * tinge(in, seen_through) * arriving;
    trace.unlit = 0.0;
    trace.unlit_moment = 0.0;
    trace.densest = vec2f(trace.reached, trace.medium.density);
}

// How much a step's emission changes, as a share of itself, or else its optical depth; as far as either is seen.
fn steepness_to(in: Inputs, trace: Trace, far: Medium, stretch: f32) -> f32 {
    let seen = trace.transmittance * stretch;
    let brighter = largest(max(abs(trace.medium.emission), abs(far.emission)));
    let dim = DIM + OUTSHONE * largest(abs(trace.light));
    let contrast = largest(abs(far.emission - trace.medium.emission)) / (seen * brighter + dim);
    return seen * max(contrast, (in.absorption + in.scattering) * abs(far.density - trace.medium.density));
}

// A ray's steps end at `start` and at whole strides from there.
struct Course {
    ray: Ray,
    start: f32,
    stride: f32,
    long_strides: f32,
    // How far it is to the box's far side, and to that of the occupied part.
    span: f32,
    most: f32,
}

// The step that a ray is taking.
struct Step {
    // In strides from the start, and in units from where the ray comes in.
    number: f32,
    end: f32,
    steepness: f32,
    pieces_left: f32,
    // The mask of solids at its end.
    solid: f32,
    is_last: bool,
}

// Picks the end of the next step. After empty blocks, it is the last before the ray leaves them.
fn begin_step(in: Inputs, course: Course, trace: ptr<function, Trace>, step: ptr<function, Step>) {
    let block = next_block(course.ray, step.end, course.most);
    let strides = select(1.0, course.long_strides, block.occupancy * density_grid().cell_size < in.thin);
    let next = strides * floor((step.number + 0.5) / strides + 1.0);
    let cleared = floor((block.distance - course.start) / course.stride);
    let end = clamp(course.start + max(next, cleared) * course.stride, 0.0, course.span);
    trace.reached = max(trace.reached, end - strides * course.stride);
    let solid = solid_at(along_ray(course.ray, end));
    let open_share = select(1.0, (0.5 - step.solid) / (solid - step.solid), solid > 0.5);
    let is_last = solid > 0.5 || max(block.distance, end) >= course.most;
    *step = Step(max(next, cleared), mix(trace.reached, end, open_share), step.steepness, 0.0, solid, is_last);
}

// Takes one sample. A step's far end comes first, to decide whether it is cut into pieces: it is if it is steep, or
// the last one was, since a flame's skin may lie between two ends that are alike. Their count is odd, so that
// staggered rays stay staggered.
fn advance(in: Inputs, course: Course, trace: ptr<function, Trace>, step: ptr<function, Step>) {
    let is_new = step.pieces_left == 0.0;
    if is_new {
        begin_step(in, course, trace, step);
    }
    let stretch = (step.end - trace.reached) / max(step.pieces_left, 1.0);
    let point = along_ray(course.ray, trace.reached + stretch);
    let medium = Medium(smoke_at(in, point), emission_at(point).rgb);
    if is_new {
        let steepness = steepness_to(in, *trace, medium, stretch);
        let steeper = max(steepness, step.steepness);
        step.pieces_left = select(select(1.0, 3.0, steeper > STEEP.x), 5.0, steeper > STEEP.y);
        step.steepness = steepness;
    }
    if !is_new || step.pieces_left == 1.0 {
        gather(in, trace, medium, stretch);
        step.pieces_left -= 1.0;
    }
}

fn has_ended(trace: Trace, step: Step) -> bool {
    return (step.is_last && step.pieces_left == 0.0) || !(trace.transmittance > OPAQUE);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let box = density_grid();
    let view = view_ray(cell);
    let reach = select(1e30, max(dot(in.end.xyz - view.origin, view.direction), 0.0), in.end.w > 0.5);
    let crossing = clamp(box_crossing(view, box.origin, box.extent), vec2f(0.0), vec2f(reach));
    let ray = Ray(along_ray(view, crossing.x), view.direction);
    let span = max(crossing.y - crossing.x, 0.0);
    let occupied = clamp(box_crossing(ray, in.low, max(in.high - in.low, vec3f(0.0))), vec2f(0.0), vec2f(span));
    let key = key_along(in, ray);
    let stride = in.step * box.cell_size;
    let jitter = pixel_jitter(cell.index.xy);
    let long_strides = max(floor(LONG / in.step), 1.0);
    // Long steps are staggered as well as short ones.
    let start = stride * (jitter + floor(long_strides * fract(37.0 * jitter)));
    let course = Course(ray, start, stride, long_strides, span, occupied.y);

    var trace = Trace(vec3f(0.0), 1.0, 0.0, Medium(), 0.0, 0.0, 0.0, vec2f(0.0));
    // The first sample is where the ray comes in, unless that is empty.
    var step = Step(-2.0 * long_strides, occupied.x, 0.0, 0.0, 0.0, false);
    if occupied.x < occupied.y {
        loop {
            loop {
                advance(in, course, &trace, &step);
                if has_ended(trace, step) || needs_light(in, trace) {
                    break;
                }
            }
            light_smoke(in, ray, key, &trace);
            if has_ended(trace, step) {
                break;
            }
        }
    }
    if trace.transmittance <= OPAQUE {
        return vec4f(trace.light, 1.0);
    }
    var surface = ground_along(view, reach);
    if step.solid > 0.5 {
        surface = solid_before(cell, in, Ray(along_ray(ray, min(start + step.number * stride, span)), ray.direction), stride);
    }
    let left = tinge(in, trace.transmittance);
    let clear = trace.transmittance * vec4f(left, (left.r + left.g + left.b) / 3.0);
    return vec4f(trace.light, 1.0 - clear.a) + clear * shade(in, surface, ray, jitter);
}
