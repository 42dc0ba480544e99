// A workgroup takes RUN tiles, one above another.
const BLOCK = WORKGROUP * vec3i(1, RUN, 1);

fn place_of(workgroup: vec3i, local: vec3i, step: i32) -> vec3i {
    return workgroup * BLOCK + local + vec3i(0, step * WORKGROUP.y, 0);
}

fn number_of(workgroup: vec3i) -> i32 {
    return entry_of(workgroup, (extent() + BLOCK - 1) / BLOCK);
}
