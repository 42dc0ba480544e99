// The light that comes through a face, and its conductance: a harmonic mean, so none goes into clear air.
fn through(cell: Cell, own: f32, offset: vec3i) -> vec4f {
    let other = light_near(cell, offset);
    return vec4f(other.rgb, 1.0) * (2.0 * own * (other.a / max(own + other.a, 1e-30)));
}

fn across(cell: Cell, own: f32, axis: vec3i) -> vec4f {
    return through(cell, own, axis) + through(cell, own, -axis);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let own = light_near(cell, vec3i(0));
    let faces = (across(cell, own.a, X) + across(cell, own.a, Y) + across(cell, own.a, Z)) / (cell.size * cell.size);
    let balanced = (in.gain.rgb + faces.rgb) / max(in.loss.rgb + faces.a, vec3f(1e-30));
    return vec4f(mix(own.rgb, balanced, in.weight), own.a);
}
