fn number_of(workgroup: vec3i) -> i32 {
    return workgroup.x + workgroup.y * BLOCKS_IN_ROW;
}

// The last row of workgroups may go past the last point, and those go nowhere.
fn place_of(workgroup: vec3i, local: vec3i, step: i32) -> vec3i {
    let point = (number_of(workgroup) * RUN + step) * THREADS + local.x;
    return select(extent(), vec3i(point, 0, 0), point < listed(LIST_HEADER - 1));
}
