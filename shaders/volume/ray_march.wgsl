// A ray ends once less than this of what lies behind would be seen.
const OPAQUE = 0.0005;
// A block is skipped if a whole box of it would change the picture by less than this.
const FAINT = 0.001;
// A step is cut in three, and then five, where it is as steep as this.
const STEEP = vec2f(0.15, 0.45);
// Changes in a step's light count for less when it is dimmer than this.
const DIM = 0.002;
// How many places between a surface and the lamp are tried for a solid.
const LAMP_TAPS = 25.0;
// The higher, the smaller a highlight.
const POLISH = 24.0;

// A camera is linear in position, so four samples give all of it. A pixel's ray is where two planes meet: those on
// which x / w and y / w are the pixel's.
fn view_ray(cell: Cell) -> Ray {
    let middle = position_in(density_grid(), vec3f(0.5));
    let span = length(density_grid().extent);
    let seen = camera_at(middle);
    let slopes = transpose(mat3x4f(
        camera_at(middle + span * vec3f(X)) - seen,
        camera_at(middle + span * vec3f(Y)) - seen,
        camera_at(middle + span * vec3f(Z)) - seen,
    ));
    let pixels = vec2f(output_grid().resolution.xy);
    let pixel = (vec2f(cell.index.xy) + 0.5 - 0.5 * pixels) / pixels.x;
    let across = slopes[0] - pixel.x * slopes[3];
    let up = slopes[1] - pixel.y * slopes[3];
    let back = cross(across, up);
    let miss = pixel * seen.w - seen.xy;
    // In spans, from the middle to the ray's nearest point, and from there back to the eye, where w is zero.
    let nearest = (miss.x * cross(up, back) + miss.y * cross(back, across)) / dot(back, back);
    let direction = -normalize(back);
    let widening = dot(slopes[3], direction);
    let to_eye = select((seen.w + dot(slopes[3], nearest)) / widening, 1.0 + length(nearest), widening == 0.0);
    return Ray(middle + span * (nearest - to_eye * direction), direction);
}

// Where the empty blocks end that a ray is in at `start`, looking no further than `most`.
fn clear_until(ray: Ray, start: f32, most: f32) -> f32 {
    let blocks = occupancy_grid();
    var distance = start;
    while distance < most {
        let block = floor((along_ray(ray, distance) - blocks.origin) * blocks.cells_per_unit);
        if occupancy_load(vec3i(block)) * length(blocks.extent) >= FAINT {
            break;
        }
        let exit = box_crossing(ray, blocks.origin + block * blocks.cell_size, vec3f(blocks.cell_size)).y;
        distance = max(exit, distance) + 0.01 * blocks.cell_size;
    }
    return distance;
}

// The mean of exp(−x) from 0 to `depth`, which keeps thick smoke the same at any step.
fn mean_transmittance(depth: f32) -> f32 {
    return select((1.0 - exp(-depth)) / depth, 1.0 - 0.5 * depth, depth < 0.01);
}

// The share of the key light that smoke turns towards the camera. Each bounce is taken as light that
// went through half as much smoke and has half forgotten its direction (Wrenninge, Kulla and Lundqvist
// 2013). Thin smoke can't scatter twice, so they count only as far as there is smoke around.
fn scattered_share(in: Inputs, cosine: f32, depth: f32, seen_through: f32) -> f32 {
    let direct = exp(-depth);
    var share = direct * henyey_greenstein(in.anisotropy, cosine);
    var weight = 1.0 - sqrt(direct * seen_through);
    var scale = 1.0;
    for (var bounce = 0; bounce < in.bounces; bounce++) {
        weight *= 0.5 * in.scattering / max(in.absorption + in.scattering, 1e-20);
        scale *= 0.5;
        share += weight * exp(-scale * depth) * henyey_greenstein(scale * in.anisotropy, cosine);
    }
    return share;
}

// The key light's irradiance at a surface, which may lie outside the box.
fn key_on(in: Inputs, position: vec3f, normal: vec3f) -> vec3f {
    let box = density_grid();
    let to_light = Ray(position + 2.0 * shadow_grid().cell_size * normal, -direction_of(in.light));
    let crossing = max(box_crossing(to_light, box.origin, box.extent), vec2f(0.0));
    let depth = select(0.0, shadow_at(along_ray(to_light, crossing.x)), crossing.x < crossing.y);
    return in.irradiance.rgb * saturate(dot(normal, to_light.direction)) * exp(-depth);
}

// The lamp's irradiance. Each tenth of the way to it that is solid halves the light, which makes a soft shadow.
fn lamp_on(cell: Cell, in: Inputs, position: vec3f, normal: vec3f) -> vec3f {
    let to_lamp = Ray(position, direction_of(in.lamp - position));
    let light = lamp_light_at(position).rgb * saturate(dot(normal, to_lamp.direction));
    if all(light == vec3f(0.0)) {
        return light;
    }
    let box = density_grid();
    let span = clamp(box_crossing(to_lamp, box.origin, box.extent), vec2f(2.0 * box.cell_size), vec2f(max(distance(in.lamp, position), 2.0 * box.cell_size)));
    var blocked = 0.0;
    for (var tap = pixel_jitter(cell.index.xy); tap < LAMP_TAPS && span.x < span.y; tap += 1.0) {
        blocked += saturate(solid_at(along_ray(to_lamp, mix(span.x, span.y, tap / LAMP_TAPS))));
    }
    return light * exp2(-10.0 * blocked / LAMP_TAPS);
}

// The light that leaves a white, matt surface, besides the key's.
fn fill_on(cell: Cell, in: Inputs, position: vec3f, normal: vec3f) -> vec3f {
    let around = surface_light_at(position + 2.0 * shadow_grid().cell_size * normal).rgb;
    return around * (0.7 + 0.3 * normal.y) + lamp_on(cell, in, position, normal) / PI;
}

fn solid_slope(position: vec3f, offset: vec3f) -> f32 {
    return solid_at(position + offset) - solid_at(position - offset);
}

// The solid's surface lies less than `stride` before `ray.origin`.
fn shade_solid(cell: Cell, in: Inputs, ray: Ray, stride: f32) -> vec4f {
    var position = ray.origin;
    for (var nudge = 0.5 * stride; nudge > stride / 512.0; nudge *= 0.5) {
        position += ray.direction * select(nudge, -nudge, solid_at(position) > 0.5);
    }
    let reach = 0.25 * select(cell.size, solid_grid().cell_size, solid_grid().resolution.x > 1);
    let slope = vec3f(solid_slope(position, reach * vec3f(X)), solid_slope(position, reach * vec3f(Y)), solid_slope(position, reach * vec3f(Z)));
    let normal = -direction_of(slope);
    let key = key_on(in, position, normal) / PI;
    let matt = solid_colour_at(position).rgb * ((1.0 - in.gloss) * key + fill_on(cell, in, position, normal));
    let halfway = -direction_of(direction_of(in.light) + ray.direction);
    let highlight = in.gloss * key * (POLISH + 2.0) / 8.0 * pow(max(dot(normal, halfway), 1e-3), POLISH);
    return vec4f(matt + highlight + solid_emission_at(position).rgb, 1.0);
}

fn shade_ground(cell: Cell, in: Inputs, ray: Ray) -> vec4f {
    let height = ray.origin.y - density_grid().origin.y;
    if height <= 0.0 || ray.direction.y > -1e-6 {
        return vec4f(0.0);
    }
    let position = along_ray(ray, -height / ray.direction.y);
    return ground_at(position) * vec4f(key_on(in, position, vec3f(Y)) / PI + fill_on(cell, in, position, vec3f(Y)), 1.0);
}

// What there is at a point, besides solids.
struct Medium {
    density: f32,
    emission: vec3f,
}

// What lights the smoke at a point. It changes slowly, so it is sampled only at the ends of steps.
struct Lighting {
    shadow: f32,
    ambient: vec3f,
    tint: vec3f,
}

fn lighting_between(near: Lighting, far: Lighting, share: f32) -> Lighting {
    return Lighting(mix(near.shadow, far.shadow, share), mix(near.ambient, far.ambient, share), mix(near.tint, far.tint, share));
}

// What a ray has met so far.
struct Trace {
    light: vec3f,
    transmittance: f32,
    // How far it has come, and what is there.
    reached: f32,
    medium: Medium,
    lighting: Lighting,
    last_steepness: f32,
}

// Goes on through a stretch that is like the mean of its two ends.
fn gather(in: Inputs, cosine: f32, trace: ptr<function, Trace>, far: Medium, lighting: Lighting, stretch: f32) {
    let key = in.irradiance.rgb * scattered_share(in, cosine, lighting.shadow, trace.transmittance);
    let scattered = in.scattering * lighting.tint * (key + lighting.ambient);
    let smoke = 0.5 * (trace.medium.density + far.density) * stretch;
    let source = scattered * smoke + 0.5 * (trace.medium.emission + far.emission) * stretch;
    let depth = (in.absorption + in.scattering) * smoke;
    trace.light += trace.transmittance * source * mean_transmittance(depth);
    trace.transmittance *= exp(-depth);
    trace.medium = far;
}

// How much a step's emission changes, as a share of itself, or else its optical depth; as far as either is seen.
fn steepness_to(in: Inputs, trace: Trace, far: Medium, stretch: f32) -> f32 {
    let seen = trace.transmittance * stretch;
    let brighter = largest(max(abs(trace.medium.emission), abs(far.emission)));
    let contrast = largest(abs(far.emission - trace.medium.emission)) / (seen * brighter + DIM);
    return seen * max(contrast, (in.absorption + in.scattering) * abs(far.density - trace.medium.density));
}

// A step is cut into pieces where it is steep, or the last one was: a flame's skin may lie between two ends that are
// alike. Their count is odd, so that staggered rays stay staggered. The far end is sampled first, to decide.
fn step_to(in: Inputs, ray: Ray, trace: ptr<function, Trace>, end: f32) {
    let position = along_ray(ray, end);
    let cosine = -dot(direction_of(in.light), ray.direction);
    let lighting = Lighting(shadow_at(position), ambient_at(position).rgb, tint_at(position).rgb);
    let stretch = end - trace.reached;
    var far = Medium();
    var pieces = 1.0;
    var piece = 0.0;
    // The loops here end at their foot, since a CPU driver runs the rest of a body even after a `break`.
    loop {
        let point = along_ray(ray, select(trace.reached + stretch * piece / pieces, end, piece == 0.0));
        let medium = Medium(max(density_at(point) - in.cutoff, 0.0), emission_at(point).rgb);
        if piece == 0.0 {
            let steepness = steepness_to(in, *trace, medium, stretch);
            let steeper = max(steepness, trace.last_steepness);
            pieces = select(select(1.0, 3.0, steeper > STEEP.x), 5.0, steeper > STEEP.y);
            trace.last_steepness = steepness;
            far = medium;
        } else {
            gather(in, cosine, trace, medium, lighting_between(trace.lighting, lighting, (piece - 0.5) / pieces), stretch / pieces);
        }
        piece += 1.0;
        if piece >= pieces {
            break;
        }
    }
    gather(in, cosine, trace, far, lighting_between(lighting, trace.lighting, 0.5 / pieces), stretch / pieces);
    trace.lighting = lighting;
    trace.reached = end;
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let box = density_grid();
    let view = view_ray(cell);
    let crossing = max(box_crossing(view, box.origin, box.extent), vec2f(0.0));
    let ray = Ray(along_ray(view, crossing.x), view.direction);
    let span = crossing.y - crossing.x;
    let stride = in.step * box.cell_size;
    let start = stride * pixel_jitter(cell.index.xy);

    var trace = Trace(vec3f(0.0), 1.0, 0.0, Medium(), Lighting(), 0.0);
    var solid = 0.0;
    var end = 0.0;
    // The first sample is where the ray comes in, unless that is empty.
    var taken = -1.0;
    var clear = clear_until(ray, 0.0, span);
    if clear < span {
        loop {
            taken = max(taken, floor((clear - start) / stride));
            end = clamp(start + taken * stride, 0.0, span);
            trace.reached = max(trace.reached, end - stride);
            let solid_before = solid;
            solid = solid_at(along_ray(ray, end));
            let open_share = select(1.0, (0.5 - solid_before) / (solid - solid_before), solid > 0.5);
            step_to(in, ray, &trace, mix(trace.reached, end, open_share));
            taken += 1.0;
            clear = clear_until(ray, end, span);
            if !(clear < span && solid <= 0.5 && trace.transmittance > OPAQUE) {
                break;
            }
        }
    }
    var behind = shade_ground(cell, in, view);
    if solid > 0.5 {
        behind = shade_solid(cell, in, Ray(along_ray(ray, end), ray.direction), stride);
    }
    let transmittance = select(0.0, trace.transmittance, trace.transmittance > OPAQUE);
    return vec4f(trace.light, 1.0 - transmittance) + transmittance * behind;
}
