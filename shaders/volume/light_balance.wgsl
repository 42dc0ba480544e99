// Of the light that a cell scatters, the share that `look_around` found gets out, and the rest diffuses. So nothing
// flows through clear air, there is no boundary to set, and what is lost to the outside is just what cameras see.
fn value(cell: Cell, in: Inputs) -> vec4f {
    let tinge = pow(vec3f(max(in.around.a, 1e-6)), in.absorbed.rgb);
    let escaping = in.around.a * tinge;
    let first = in.around.rgb * tinge;
    let albedo = in.albedo.rgb / (1.0 + in.absorbed.rgb);
    if in.gives == GIVES_REST {
        return vec4f((1.0 - albedo) * first, 0.0);
    }
    // A channel's diffusivity is the grey one over this, so the other terms are multiplied by it.
    let fading = beam_fading(in.albedo.rgb, in.anisotropy, in.absorbed.rgb);
    if in.gives == GIVES_LOSS {
        return vec4f(fading * in.extinction * (1.0 + in.absorbed.rgb) * (1.0 - albedo + albedo * escaping), 0.0);
    }
    // U holds the albedo's share of the first light, which makes white smoke under an even sky exactly as bright as it.
    let from_around = in.extinction * first * (1.0 + (1.0 - albedo) * (1.0 - escaping));
    return vec4f(fading * in.albedo.rgb * ((1.0 - escaping) * in.caught.rgb + from_around), 0.0);
}
