// The invocations run on from row to row, so that none is left over at a row's end.
fn place_of(workgroup: vec3i, local: vec3i, step: i32) -> vec3i {
    let entry = (workgroup.x * RUN + step) * THREADS + local.x;
    if SPACE.z == 1 {
        return index_of(entry, extent());
    }
    let row = quotient_of(entry, extent().x);
    return vec3i(entry - row * extent().x, row, 0);
}

fn number_of(workgroup: vec3i) -> i32 {
    return workgroup.x;
}
