// Delta tracking finds where light scatters, and ratio tracking how much gets through (Novák et al. 2018).

// A pixel's paths end after this many steps in all, which keeps them within any driver's limit on loops.
const MOST_STEPS = 12000;
// Flames and solids are looked for this many cells apart.
const STRIDE = 0.75;
// Russian roulette starts once a path, or a ray to a light, is as faint as this.
const FAINT_PATH = 0.5;
const FAINT_RAY = 0.05;
// This share of the rays for the fire's light is aimed at a ball, of this many times its radius.
const AIMED = 0.7;
const FIRE_BALL = 1.6;

// What a ray is for.
const TO_LIGHT = 0;
const TO_FIRE = 1;
const ONWARD = 2;
const FROM_CAMERA = 3;

// How it ends.
const CLEAR = 0;
const IN_SMOKE = 1;
const ON_SOLID = 2;

struct Walk {
    key: vec3u,
    steps: i32,
}

fn random(walk: ptr<function, Walk>) -> vec3f {
    walk.key = hash3(walk.key);
    return hash_to_unit(walk.key);
}

fn view_ray(cell: Cell) -> Ray {
    let middle = position_in(density_grid(), vec3f(0.5));
    let span = length(density_grid().extent);
    let steps = mat3x4f(camera_at(middle + span * vec3f(X)), camera_at(middle + span * vec3f(Y)), camera_at(middle + span * vec3f(Z)));
    return pixel_ray(view_around(middle, span, camera_at(middle), steps), cell.index.xy, output_grid().resolution.xy);
}

// The block that a ray is going through.
struct Block {
    start: f32,
    end: f32,
    majorant: f32,
    is_busy: bool,
}

fn next_block(in: Inputs, ray: Ray, start: f32, most: f32) -> Block {
    var block = Block(start, start, 0.0, false);
    loop {
        let gap = bounds_gap(along_ray(ray, block.end));
        let passage = block_along(ray, at_least(bounds_grid(), gap), block.end);
        let bounds = bounds_load(passage.block) * f32(gap == 0.0);
        block = Block(block.end, min(passage.beyond, most), bounds.x * (1.0 + largest(in.absorbed.rgb)), bounds.y > 0.0);
        if block.majorant > 0.0 || block.is_busy || !(block.end < most) {
            break;
        }
    }
    return block;
}

struct Flight {
    ending: i32,
    distance: f32,
    transmittance: vec3f,
    emitted: vec3f,
    // A ray from the camera goes on through the smoke, and picks a place in it by how much is seen there.
    picked: f32,
    picked_tinge: vec3f,
    hidden: f32,
}

// Meets smoke whose extinction is this share of the majorant.
fn collide(in: Inputs, purpose: i32, flight: ptr<function, Flight>, share: f32, dice: f32) {
    let passing = max(1.0 - share * (1.0 + in.absorbed.rgb), vec3f(0.0));
    if purpose == ONWARD {
        flight.ending = select(CLEAR, IN_SMOKE, dice < share);
        flight.transmittance *= select(passing / max(1.0 - share, 1e-6), vec3f(1.0), dice < share);
        return;
    }
    let brightest = largest(flight.transmittance);
    flight.hidden += brightest * share;
    if purpose == FROM_CAMERA && dice * flight.hidden < brightest * share {
        flight.picked = flight.distance;
        flight.picked_tinge = flight.transmittance / brightest;
    }
    flight.transmittance *= passing;
}

fn fly(in: Inputs, ray: Ray, reach: f32, purpose: i32, walk: ptr<function, Walk>) -> Flight {
    let box = density_grid();
    let span = clamp(box_crossing(ray, box.origin, box.extent), vec2f(0.0), vec2f(reach));
    var flight = Flight(CLEAR, span.x, vec3f(1.0), vec3f(0.0), 0.0, vec3f(0.0), 0.0);
    var block = Block(span.x, span.x, 0.0, false);
    while flight.ending == CLEAR && flight.distance < span.y {
        if flight.distance >= block.end {
            block = next_block(in, ray, flight.distance, span.y);
        }
        let dice = random(walk);
        let start = max(flight.distance, block.start);
        // A free flight has no memory, so it may pause anywhere.
        let pause = min(block.end, start + select(1e30, STRIDE * box.cell_size, block.is_busy));
        let collision = start + (1e-7 - log(1.0 - dice.x)) / max(block.majorant, 1e-20);
        flight.distance = min(collision, pause);
        if purpose == TO_FIRE && block.is_busy {
            let point = along_ray(ray, mix(start, flight.distance, dice.y));
            flight.emitted += flight.transmittance * emission_at(point).rgb * (flight.distance - start);
        }
        if block.is_busy && solid_at(along_ray(ray, flight.distance)) > 0.5 {
            flight.ending = ON_SOLID;
        } else if collision < pause {
            collide(in, purpose, &flight, saturate(extinction_at(along_ray(ray, collision)) / block.majorant), dice.y);
        }
        walk.steps += 1;
        let chance = saturate(largest(flight.transmittance) / FAINT_RAY);
        if dice.z >= chance || walk.steps > MOST_STEPS {
            flight.transmittance = vec3f(0.0);
            break;
        }
        flight.transmittance /= chance;
    }
    return flight;
}

// Where a path turns. In smoke, it has no normal.
struct Turn {
    position: vec3f,
    normal: vec3f,
    albedo: vec4f,
    gloss: f32,
}

fn is_smoke(turn: Turn) -> bool {
    return all(turn.normal == vec3f(0.0));
}

fn smoke_along(ray: Ray, distance: f32) -> Turn {
    let position = along_ray(ray, distance);
    return Turn(position, vec3f(0.0), vec4f(albedo_at(position).rgb, 1.0), 0.0);
}

// The surface at which a ray ends: a solid that lies less than a stride before `distance`, or else the ground.
fn surface_along(in: Inputs, ray: Ray, flight: Flight) -> Turn {
    let box = density_grid();
    if flight.ending == ON_SOLID {
        var position = along_ray(ray, flight.distance);
        for (var nudge = 0.5; nudge > 0.01; nudge *= 0.5) {
            position += ray.direction * STRIDE * box.cell_size * select(nudge, -nudge, solid_at(position) > 0.5);
        }
        let facing = normal_at(position);
        let normal = select(facing, -ray.direction, all(facing == vec3f(0.0)));
        return Turn(position, normal, vec4f(solid_colour_at(position).rgb, 1.0), in.gloss);
    }
    let height = ray.origin.y - box.origin.y;
    let position = along_ray(ray, height / max(-ray.direction.y, 1e-6));
    return Turn(position, vec3f(Y), select(vec4f(0.0), ground_at(position), height > 0.0 && ray.direction.y < -1e-6), 0.0);
}

fn tilted(axis: vec3f, cosine: f32, turns: f32) -> vec3f {
    return normalize(axis * cosine + axes_across(axis) * vec2f(cos(TAU * turns), sin(TAU * turns)) * sqrt(saturate(1.0 - cosine * cosine)));
}

// The phase function, or the cosine over π: also the density with which `scatter` picks directions.
fn turned_share(in: Inputs, turn: Turn, before: vec3f, after: vec3f) -> f32 {
    return select(saturate(dot(turn.normal, after)) / PI, henyey_greenstein(in.anisotropy, dot(before, after)), is_smoke(turn));
}

fn scatter(in: Inputs, turn: Turn, before: vec3f, dice: vec2f) -> vec3f {
    // Henyey and Greenstein's inverse distribution, in a form that holds at g = 0.
    let g = in.anisotropy;
    let even = 2.0 * dice.x - 1.0;
    let leaning = (even + g) / (1.0 + g * even);
    let cosine = leaning + 0.5 * g * (1.0 - leaning * leaning);
    return tilted(select(turn.normal, before, is_smoke(turn)), select(sqrt(dice.x), cosine, is_smoke(turn)), dice.y);
}

// A ray from a turn, and what its findings are multiplied by.
struct Leg {
    direction: vec3f,
    reach: f32,
    weight: vec3f,
}

fn leg_to_light(in: Inputs, turn: Turn, before: vec3f, dice: vec3f) -> Leg {
    let towards = -direction_of(light_at(turn.position));
    let spot = spread_at(turn.position) * sqrt(dice.x);
    let direction = tilted(towards, inverseSqrt(1.0 + spot * spot), dice.y);
    let irradiance = select(irradiance_at(turn.position), in_smoke_at(turn.position), is_smoke(turn)).rgb;
    let material = mix(turn.albedo.rgb, vec3f(highlight_lobe(turn.normal, towards, -before)), turn.gloss);
    return Leg(direction, select(0.0, reach_at(turn.position), in.casts), irradiance * material * turned_share(in, turn, before, towards));
}

// It is aimed at the fire or scattered, and weighed by the density of the mixture (Veach and Guibas 1995).
fn leg_to_fire(in: Inputs, turn: Turn, before: vec3f, dice: vec3f) -> Leg {
    let towards = direction_of(in.fire - turn.position);
    let sine = FIRE_BALL * max(in.fire_radius, density_grid().cell_size) / max(distance(in.fire, turn.position), 1e-20);
    let aimed = select(0.0, AIMED, sine < 1.0);
    let cap = max(1.0 - sqrt(saturate(1.0 - sine * sine)), 1e-5);
    let direction = select(scatter(in, turn, before, dice.xy), tilted(towards, 1.0 - cap * dice.x, dice.y), dice.z < aimed);
    let share = turned_share(in, turn, before, direction);
    let is_in_cap = dice.z < aimed || dot(direction, towards) > 1.0 - cap;
    let density = mix(share, f32(is_in_cap) / (TAU * cap), aimed);
    return Leg(direction, 1e30, turn.albedo.rgb * select(in.spill, in.glow, is_smoke(turn)) * share / max(density, 1e-20));
}

// The light that leaves `first` against the direction `view`. `open` scales each of its legs.
fn follow_path(in: Inputs, first: Turn, view: vec3f, open: vec3f, walk: ptr<function, Walk>) -> vec3f {
    var light = vec3f(0.0);
    var throughput = vec3f(1.0);
    var shares = open;
    var turn = first;
    var before = view;
    // The first turn counts in full however dark it is, so roulette goes by what comes after.
    let bright = FAINT_PATH * largest(first.albedo.rgb);
    loop {
        var ray = Ray(turn.position + 0.1 * density_grid().cell_size * turn.normal, before);
        var flight = Flight(CLEAR, 0.0, vec3f(0.0), vec3f(0.0), 0.0, vec3f(0.0), 0.0);
        for (var purpose = 1 - in.has_light; purpose <= ONWARD; purpose++) {
            if purpose == TO_FIRE && in.has_fire == 0 {
                continue;
            }
            let dice = random(walk);
            var leg = Leg(scatter(in, turn, before, dice.xy), 1e30, turn.albedo.rgb);
            if purpose == TO_LIGHT {
                leg = leg_to_light(in, turn, before, dice);
            } else if purpose == TO_FIRE {
                leg = leg_to_fire(in, turn, before, dice);
            }
            let weight = throughput * leg.weight * shares[purpose];
            ray.direction = leg.direction;
            flight = fly(in, ray, select(0.0, leg.reach, largest(weight) > 0.0), purpose, walk);
            light += weight * (flight.emitted + flight.transmittance * f32(purpose == TO_LIGHT && flight.ending == CLEAR));
            throughput = select(throughput, weight * flight.transmittance, purpose == ONWARD);
        }
        if flight.ending == IN_SMOKE {
            turn = smoke_along(ray, flight.distance);
        } else {
            turn = surface_along(in, ray, flight);
            let sky = max(sky_at(ray.origin).rgb + gradient_at(ray.direction).rgb, vec3f(0.0));
            light += throughput * select(sky * (1.0 - saturate(turn.albedo.a)), in.spill * solid_emission_at(turn.position).rgb, flight.ending == ON_SOLID);
        }
        let chance = saturate(largest(throughput * max(turn.albedo.rgb, vec3f(turn.gloss))) / max(bright, 1e-20));
        walk.steps += 4;
        if !(random(walk).x < chance) || walk.steps > MOST_STEPS {
            break;
        }
        throughput /= chance;
        shares = vec3f(1.0);
        before = ray.direction;
    }
    return light;
}

// One path starts in the smoke and one on the surface behind, so that neither hides the other by chance.
fn value(cell: Cell, in: Inputs) -> vec4f {
    let seeds = hash3(bitcast<vec3u>(vec3f(in.number, in.graph_seed, in.frame_seed)));
    var walk = Walk(seeds ^ vec3u(cell.index), 0);
    let view = view_ray(cell);
    let is_on_mesh = in.end.w > 0.5;
    let flight = fly(in, view, select(1e30, max(dot(in.end.xyz - view.origin, view.direction), 0.0), is_on_mesh), FROM_CAMERA, &walk);
    var light = vec3f(0.0);
    for (var path = 0; path < 2; path++) {
        var turn = smoke_along(view, flight.picked);
        var seen = flight.hidden * flight.picked_tinge * tint_at(turn.position).rgb;
        var open = vec3f(1.0);
        if path == 1 {
            turn = surface_along(in, view, flight);
            seen = flight.transmittance;
            if is_on_mesh && flight.ending == CLEAR {
                turn = Turn(in.end.xyz, in.end_normal.xyz, in.end_albedo, in.end_normal.w);
                open = in.end_open.xyz;
            }
        }
        if largest(seen) * turn.albedo.a > 0.0 {
            light += seen * follow_path(in, turn, view.direction, open, &walk);
        }
    }
    return vec4f(light, 0.0);
}
