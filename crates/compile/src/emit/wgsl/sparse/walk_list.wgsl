// The workgroups along x go through one of the tiles that a mask reaches.
fn number_of(workgroup: vec3i) -> i32 {
    return 0;
}

fn place_of(workgroup: vec3i, local: vec3i, step: i32) -> vec3i {
    let entry = workgroup.x * THREADS + local.x;
    return select(extent(), enter_tile(listed(LIST_HEADER + workgroup.y), entry), entry < slot_entries());
}
