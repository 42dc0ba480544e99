fn value(cell: Cell, in: Inputs) -> vec4f {
    let share = share_paid(in.owed, in.room, output_grid());
    return select(in.owed - share * in.room, (1.0 - abs(share)) * in.room, in.part == PART_ROOM);
}
