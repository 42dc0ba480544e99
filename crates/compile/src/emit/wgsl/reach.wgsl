// The cell of the mask at or below one of the grid's own.
fn mask_index(index: vec3i, slack: f32) -> vec3i {
    let place = (cell_of(index, CENTRE).position - mask_grid().origin) * mask_grid().cells_per_unit;
    return select(index, vec3i(floor(place - 0.5 + slack)) * SPACE, IS_COARSER);
}

// Whether it is above zero anywhere in a box of the grid's cells.
fn is_reached(first: vec3i, end: vec3i) -> bool {
    let low = mask_index(first, -0.01);
    let high = mask_index(min(end, output_grid().resolution) - 1, 1.01);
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
