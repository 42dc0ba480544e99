// A cell lies a quarter of the way from its parent to the one beyond its outer face.
fn lean(cell: Cell, parent: vec4f, axis: vec3i) -> vec3f {
    let other = light_load((cell.index >> vec3u(1u)) + (2 * (cell.index & axis) - 1) * axis);
    return 0.25 * min(2.0 * other.a / max(parent.a + other.a, 1e-30), 1.0) * (other.rgb - parent.rgb);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let parent = light_load(cell.index >> vec3u(1u));
    return vec4f(parent.rgb + lean(cell, parent, X) + lean(cell, parent, Y) + lean(cell, parent, Z), in.diffusivity);
}
