// The share of a cell's room that goes to what it owes, from −1 to 1. The last level pays all that it can.
// Beyond an open side, both fields are negated.
fn share_paid(in: Inputs, grid: Grid) -> T {
    let unsure = min(abs(in.unsure) * grid.cells_per_unit, 1e4);
    let doubt = unsure * unsure;
    let trust = select(1.0 / (1.0 + doubt * doubt * doubt * doubt), 1.0, all(grid.resolution == vec3i(1)));
    let most = abs(in.room);
    return clamp(trust * in.owed * sign(in.room), -most, most) / max(most, T(1e-30));
}

fn value(cell: Cell, in: Inputs) -> T {
    let share = share_paid(in, output_grid());
    let left = select(in.owed - share * in.room, (1.0 - abs(share)) * in.room, in.part == PART_ROOM);
    return select(left, share, in.part == PART_SHARE);
}
