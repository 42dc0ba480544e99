const TRIES = 128;

fn value(cell: Cell, in: Inputs) -> vec4f {
    let tries = select(TRIES, 0, sections_of(scene_row(0)).nodes == 0);
    let low = scene_row(LOW_AND_SKIP).xyz;
    let high = scene_row(HIGH_AND_LEAF).xyz;
    var key = bitcast<vec3u>(in.shares.xyz);
    for (var tried = 0; tried < tries; tried++) {
        key = hash3(key);
        let place = mix(low, high, hash_to_unit(key));
        if abs(winding_at(place)) > 0.5 {
            return vec4f(place, 1.0);
        }
    }
    return vec4f();
}
