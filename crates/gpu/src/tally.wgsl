@group(0) @binding(0) var<storage, read_write> passes: atomic<u32>;

@compute @workgroup_size(1)
fn count() {
    atomicAdd(&passes, 1u);
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0, 0.0, 1.0);
}

@fragment
fn count_fragment() -> @location(0) vec4f {
    atomicAdd(&passes, 1u);
    return vec4f();
}
