// The invocations go through a slice from row to row, so that none is left over at a row's end.
@compute @workgroup_size(LINE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let across = output_texels().x;
    let row = row_of(i32(id.x), across);
    let place = vec3i(i32(id.x) - row * across, row, i32(id.z));
    if all(place < output_texels()) {
        store(place, output_texel(place));
    }
}
