fn value(cell: Cell, in: Inputs) -> f32 {
    let box = like_grid();
    let ray = Ray(cell.position, -direction_of(in.light));
    let reach = min(in.reach, box_crossing(ray, box.origin, box.extent).y);
    let end = min(reach, f32(in.taps) * box.cell_size);
    var depth = select(0.0, beyond_at(along_ray(ray, end)), end < reach);
    var tap = 0.0;
    loop {
        let start = tap * box.cell_size;
        let piece = clamp(end - start, 0.0, box.cell_size);
        depth += piece * field_at(along_ray(ray, start + 0.5 * piece));
        tap += 1.0;
        if !(tap * box.cell_size < end) {
            break;
        }
    }
    return depth;
}
