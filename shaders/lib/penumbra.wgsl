// A soft shadow is the mean of some rays, on a spiral over the light's disc.

const PENUMBRA_RAYS = 8.0;
// Stages that each pick their own rays blur less than straight rays would. This makes up for it.
const STAGED_WIDENING = 1.3;

// Where the ray with this number goes, for a light whose radius is `spread` times its distance. `turn` gives another spiral.
fn towards_disc(towards: vec3f, spread: f32, ray: f32, turn: f32) -> vec3f {
    const GOLDEN_ANGLE = 2.39996323;
    let angle = GOLDEN_ANGLE * (ray + 0.5 + PENUMBRA_RAYS * turn);
    let spot = spread * sqrt((ray + 0.5) / PENUMBRA_RAYS) * vec2f(wrapped_sin(angle), wrapped_sin(angle + 0.5 * PI));
    return direction_of(towards + axes_across(towards) * spot);
}

// It is the light that is averaged. Taking it against the least depth keeps deep shadows from underflowing.
struct Penumbra {
    least: f32,
    light: f32,
    rays: f32,
}

fn no_rays() -> Penumbra {
    return Penumbra(1e30, 0.0, 0.0);
}

fn with_ray(sum: Penumbra, depth: f32) -> Penumbra {
    let least = min(sum.least, depth);
    return Penumbra(least, sum.light * exp(least - sum.least) + exp(least - depth), sum.rays + 1.0);
}

fn mean_depth(sum: Penumbra) -> f32 {
    return sum.least - log(sum.light / sum.rays);
}
