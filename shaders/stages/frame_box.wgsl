fn value(cell: Cell, in: Inputs) -> T {
    return field_at(position_in(box_grid(), uv_in(output_grid(), cell.position)));
}
