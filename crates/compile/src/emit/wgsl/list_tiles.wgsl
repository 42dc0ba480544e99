// The cell of the mask at or below one of the grid's own.
fn mask_index(index: vec3i, slack: f32) -> vec3i {
    let place = (cell_of(index, CENTRE).position - mask_grid().origin) * mask_grid().cells_per_unit;
    return select(index, vec3i(floor(place - 0.5 + slack)) * SPACE, IS_COARSER);
}

fn is_reached(tile: vec3i) -> bool {
    let low = mask_index(tile * TILE, -0.01);
    let high = mask_index(min((tile + 1) * TILE, output_grid().resolution) - 1, 1.01);
    var index = low;
    var is_any = false;
    loop {
        is_any |= mask_at(index) > 0.0;
        index.x++;
        index = select(index, vec3i(low.x, index.y + 1, index.z), index.x > high.x);
        index = select(index, vec3i(low.xy, index.z + 1), index.y > high.y);
        if is_any || index.z > high.z {
            break;
        }
    }
    return is_any;
}

// The list starts with the counts of a dispatch that has a workgroup for each of its tiles, and then its length.
fn work(tile: vec3i) {
    if is_reached(tile) {
        let across = u32(entry_of(extent() - 1, extent())) / 65535u + 1u;
        let number = atomicAdd(&LIST[LIST_HEADER - 1], 1u);
        atomicStore(&LIST[LIST_HEADER + number], u32(entry_of(tile, extent())));
        atomicStore(&LIST[0], across);
        atomicMax(&LIST[1], number / across + 1u);
        atomicStore(&LIST[2], 1u);
    }
}
