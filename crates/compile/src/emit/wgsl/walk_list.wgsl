fn number_of(workgroup: vec3i) -> i32 {
    return workgroup.x + workgroup.y * listed(0);
}

// The last row of workgroups may be longer than the list, and those go nowhere.
fn place_of(workgroup: vec3i, local: vec3i, step: i32) -> vec3i {
    let tiles = (extent() + WORKGROUP - 1) / WORKGROUP;
    let tile = index_of(listed(LIST_HEADER + number_of(workgroup)), tiles);
    return select(extent(), tile * WORKGROUP + local, number_of(workgroup) < listed(LIST_HEADER - 1));
}
