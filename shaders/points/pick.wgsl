fn value(cell: Cell, in: Inputs) -> T {
    let number = u32(max(min(in.index, in.count - 1.0), 0.0));
    if FIELD_ON_POINTS {
        return select(T(0.0), field_load(vec3i(i32(number), 0, 0)), in.count > 0.0);
    }
    let size = vec3u(field_grid().resolution);
    return field_load(vec3i(vec3u(number % size.x, number / size.x % size.y, number / (size.x * size.y))));
}
