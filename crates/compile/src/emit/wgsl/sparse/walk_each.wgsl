// A workgroup takes one tile, so a reduction has a partial result for each.
fn number_of(workgroup: vec3i) -> i32 {
    return workgroup.x + workgroup.y * ACROSS;
}

fn take_run(workgroup: vec3i, local: vec3i) {
    for (var entry = local.x; entry < slot_entries(); entry += THREADS) {
        take(enter_tile(number_of(workgroup), entry));
    }
}
