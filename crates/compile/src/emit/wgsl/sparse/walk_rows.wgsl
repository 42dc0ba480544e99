// The workgroups along x go through a row of tiles, laid end to end.
fn number_of(workgroup: vec3i) -> i32 {
    return 0;
}

fn place_of(workgroup: vec3i, local: vec3i, step: i32) -> vec3i {
    let entry = workgroup.x * THREADS + local.x;
    let column = quotient_of(entry, slot_entries());
    let place = enter_tile(workgroup.y * ACROSS + min(column, ACROSS - 1), entry - column * slot_entries());
    return select(extent(), place, column < ACROSS);
}
