@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y, WORKGROUP.z)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = vec3i(id);
    if all(place < output_texels()) {
        store(place, output_texel(place));
    }
}
