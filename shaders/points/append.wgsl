fn value(cell: Cell, in: Inputs) -> T {
    if in.index < in.boundary {
        return first_load(vec3i(i32(in.index), 0, 0));
    }
    return second_load(vec3i(i32(in.index - in.boundary), 0, 0));
}
