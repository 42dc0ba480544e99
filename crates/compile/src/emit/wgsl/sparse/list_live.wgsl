// The list starts with the counts of a dispatch that has a row of workgroups for each of its tiles.
fn work(number: vec3i) {
    let first = vec3i(listed_tile(number).xyz) * own_side();
    if is_reached(first, first + own_side() + APRON) {
        atomicStore(&LIST[LIST_HEADER + atomicAdd(&LIST[1], 1u)], u32(number.x));
        atomicStore(&LIST[0], workgroups_in_tile());
        atomicStore(&LIST[2], 1u);
    }
}
