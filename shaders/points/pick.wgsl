fn value(cell: Cell, in: Inputs) -> T {
    let index = field_cell(i32(max(min(in.index, in.count - 1.0), 0.0)));
    // A sparse grid's last tiles may overhang its box.
    return select(T(0.0), field_load(index), in.count > 0.0 && all(index < field_grid().resolution));
}
