// The list starts with the counts of a dispatch that has a workgroup for each of its tiles, and then its length.
fn work(tile: vec3i) {
    if is_reached(tile * TILE, (tile + 1) * TILE) {
        let across = u32(entry_of(extent() - 1, extent())) / 65535u + 1u;
        let number = atomicAdd(&LIST[LIST_HEADER - 1], 1u);
        atomicStore(&LIST[LIST_HEADER + number], u32(entry_of(tile, extent())));
        atomicStore(&LIST[0], across);
        atomicMax(&LIST[1], number / across + 1u);
        atomicStore(&LIST[2], 1u);
    }
}
