// The flight is taken as the parabola that has its travel and its last velocity, which is exact with no drag.
// Time is counted in flights, so that a velocity is a length, and a short flight divides nothing by zero.

// Points are kept this share of their coordinates clear of a surface, so that rounding never puts one behind it.
const SKIN = 1e-5;
const MOST_HOPS = 16;

struct Rest {
    origin: vec4f,
    travel: vec4f,
    velocity: vec4f,
}

// The height and the rate of climb, some time after leaving a plane. Ever shorter hops end in rest.
fn hopped(first_rise: f32, pull: f32, bounce: f32, time: f32) -> vec2f {
    var rise = first_rise;
    var left = time;
    for (var hop = 0; hop < MOST_HOPS; hop++) {
        if 2.0 * rise + pull * left >= 0.0 {
            return vec2f((rise + 0.5 * pull * left) * left, rise + pull * left);
        }
        left += 2.0 * rise / pull;
        rise *= bounce;
    }
    return vec2f();
}

// Coulomb's friction, which can stop a point but never turn it back.
fn braked(velocity: vec3f, impulse: f32) -> vec3f {
    return velocity * saturate(1.0 - impulse / max(length(velocity), 1e-30));
}

fn along(normal: vec3f, way: vec3f) -> vec3f {
    return way - normal * dot(normal, way);
}

fn rest_of_flight(in: Inputs) -> Rest {
    if in.contact.w <= 0.0 || in.duration <= 0.0 {
        return Rest(vec4f(in.origin + in.travel, 0.0), vec4f(), vec4f(in.velocity, 0.0));
    }

    // All that follows is as the surface sees it.
    let normal = in.contact.xyz;
    let drift = in.motion * in.duration;
    let chord = in.travel - drift;
    let fall = -dot(normal, chord);
    let clear = (1.0 - in.contact.w) * select(fall, 1.0, in.contact.w > 1.0) - SKIN * (1.0 + largest(abs(in.origin)));
    let height = max(clear, 0.0);
    let start = in.origin + drift + normal * (height - clear);
    if fall <= height {
        let share = f32(in.stops <= 0.0);
        return Rest(vec4f(start - share * drift, share * in.duration), vec4f(share * in.travel, 0.0), vec4f(in.velocity, 0.0));
    }

    let pull = 2.0 * (in.velocity * in.duration - in.travel);
    let first = chord - 0.5 * pull;
    let rise = dot(normal, first);
    let press = dot(normal, pull);
    let impact = sqrt(max(rise * rise - 2.0 * press * height, 0.0));
    let moment = saturate(select((rise + impact) / max(-press, 1e-30), 2.0 * height / (impact - rise), rise < 0.0));
    let after = 1.0 - moment;

    let off = hopped(in.bounce * impact, press, in.bounce, after);
    let support = max(off.y - in.bounce * impact - press * after, 0.0);
    let skid = braked(along(normal, first + pull * moment), in.friction * (1.0 + in.bounce) * impact);
    let slide = braked(skid + along(normal, pull) * after, in.friction * support);
    let velocity = vec4f(in.motion + (slide + normal * off.y) / in.duration, after * in.duration);

    // The rest starts on the chord, which is known to be clear.
    let share = height / fall;
    let touch = start + share * chord;
    if in.stops > 0.0 {
        return Rest(vec4f(touch, 0.0), vec4f(vec3f(), impact / in.duration), velocity);
    }
    let onward = along(normal, (first + 0.5 * pull * moment) * moment - share * chord) + 0.5 * (skid + slide) * after;
    let travel = onward + normal * max(off.x, in.clearance * length(onward));
    let left = 1.0 - share;
    return Rest(vec4f(touch - left * drift, left * in.duration), vec4f(travel + left * drift, impact / in.duration), velocity);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let rest = rest_of_flight(in);
    switch in.measure {
        case MEASURE_TRAVEL: { return rest.travel; }
        case MEASURE_VELOCITY: { return rest.velocity; }
        default: { return rest.origin; }
    }
}
