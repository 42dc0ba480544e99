// Each invocation takes a run of cells. It clears those outside the mask, and then works out the rest
// in a loop that is tested at its end: a CPU driver may run both sides of a branch, but leaves a loop.
@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y, WORKGROUP.z)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = vec3i(id) * vec3i(1, RUN, 1);
    var wanted = 0u;
    for (var place = 0; place < RUN; place++) {
        let index = first + place * Y;
        if all(index < output_grid().resolution) {
            if is_wanted(cell_of(index, CENTRE)) {
                wanted |= 1u << u32(place);
            } else {
                store(index, vec4f(0.0));
            }
        }
    }
    loop {
        if wanted != 0u {
            let index = first + i32(firstTrailingBit(wanted)) * Y;
            store(index, result(cell_of(index, CENTRE)));
        }
        wanted &= wanted - 1u;
        // Mesa 22 would run the body once more after a `break if`.
        if wanted == 0u {
            break;
        }
    }
}
