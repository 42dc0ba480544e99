// Lebedev's rule of the six axes and the eight diagonals, which is exact to the fifth order.
const AXIS_WEIGHT = 1.0 / 15.0;
const DIAGONAL_WEIGHT = 3.0 / 40.0;
// Each grid serves for this many of its own cells. On the last, each stride is this share of the way so far.
const TAPS = 3;
const GROWTH = 0.25;

fn direction_number(number: i32) -> vec3f {
    let corner = (vec3i(number - 6) >> vec3u(0u, 1u, 2u)) & vec3i(1);
    let axis = vec3f(unit(number % 3)) * select(1.0, -1.0, number >= 3);
    return select((2.0 * vec3f(corner) - 1.0) / sqrt(3.0), axis, number < 6);
}

struct Cone {
    ray: Ray,
    end: f32,
    reached: f32,
    light: vec3f,
    transmittance: f32,
    // The integral of the transmittance so far.
    free_path: f32,
}

// The middle of the next stride.
fn ahead(cone: Cone, stride: f32) -> vec3f {
    return along_ray(cone.ray, 0.5 * (cone.reached + min(cone.reached + stride, cone.end)));
}

fn go_through(cone: ptr<function, Cone>, medium: vec4f, stride: f32) {
    let stretch = clamp(cone.end - cone.reached, 0.0, stride);
    let seen = cone.transmittance * mean_transmittance(medium.a * stretch) * stretch;
    cone.light += seen * medium.rgb;
    cone.free_path += seen;
    cone.transmittance *= exp(-medium.a * stretch);
    cone.reached += stretch;
}

// Blurring smoke fills the gaps that light gets through, so on the coarser grids thick smoke counts for half.
fn go_through_blurred(cone: ptr<function, Cone>, medium: vec4f, stride: f32) {
    go_through(cone, medium * (0.5 + 0.5 * exp(-4.0 * medium.a * stride)), stride);
}

fn follow(cell: Cell, own: vec4f, direction: vec3f) -> Cone {
    let ray = Ray(cell.position, direction);
    let end = box_crossing(ray, medium_grid().origin, medium_grid().extent).y;
    // It starts anywhere in its own cell, so that a thick cell gives off what its skin does.
    let depth = own.a * cell.size;
    let leaving = mean_transmittance(depth);
    let within = cell.size * select((1.0 - leaving) / depth, 0.5 - depth / 6.0, depth < 0.01);
    var cone = Cone(ray, end, 0.5 * cell.size, own.rgb * within, leaving, within);
    for (var tap = 0; tap < TAPS; tap++) {
        go_through(&cone, medium_at(ahead(cone, cell.size)), cell.size);
    }
    for (var tap = 0; tap < TAPS; tap++) {
        go_through_blurred(&cone, half_at(ahead(cone, 1.5 * cell.size)), 1.5 * cell.size);
    }
    for (var tap = 0; tap < TAPS; tap++) {
        go_through_blurred(&cone, quarter_at(ahead(cone, 3.0 * cell.size)), 3.0 * cell.size);
    }
    while cone.reached < 0.999 * end && cone.transmittance > 1e-4 {
        let stride = GROWTH * cone.reached;
        go_through_blurred(&cone, eighth_at(ahead(cone, stride)), stride);
    }
    return cone;
}

fn beyond(in: Inputs, ray: Ray) -> vec3f {
    let sky = max(in.sky.rgb + gradient_at(ray.direction).rgb, vec3f(0.0));
    if ray.direction.y >= 0.0 {
        return sky;
    }
    var point = along_ray(ray, (medium_grid().origin.y - ray.origin.y) / ray.direction.y);
    point.y = medium_grid().origin.y;
    let ground = ground_at(point);
    return ground.rgb + (1.0 - saturate(ground.a)) * sky;
}

// σ r² / 3, where r is how far light goes to be scattered again: 1 / 3σ deep inside, and less where it gets out first.
fn diffusivity(cell: Cell, in: Inputs) -> f32 {
    var flight = 0.0;
    var caught = 0.0;
    for (var number = 0; number < 6; number++) {
        let cone = follow(cell, in.medium, direction_number(number));
        flight += (cone.free_path - cone.reached * cone.transmittance) / 6.0;
        caught += (1.0 - cone.transmittance) / 6.0;
    }
    // Near the surface, flights that the smoke's outline cuts short go less far still.
    return in.medium.a * flight * flight * caught / 3.0;
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    if in.gives == GIVES_DIFFUSIVITY {
        return vec4f(diffusivity(cell, in));
    }
    var sum = vec4f(0.0);
    for (var number = 0; number < 14; number++) {
        let cone = follow(cell, in.medium, direction_number(number));
        let seen = vec4f(cone.light + cone.transmittance * beyond(in, cone.ray), cone.transmittance);
        sum += select(DIAGONAL_WEIGHT, AXIS_WEIGHT, number < 6) * seen;
    }
    return sum;
}
