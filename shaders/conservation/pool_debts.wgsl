// The weights with which `share_debts` reads this parent at a child, so that what is paid is exactly what is owed.
fn weight_of(child: vec3i, place: vec3i) -> f32 {
    let grid = owed_grid();
    let open = vec3f(
        open_at(outer_face(grid, child, 0)).x,
        open_at(outer_face(grid, child, 1)).y,
        open_at(outer_face(grid, child, 2)).z,
    );
    let leans = lean(grid, child, open);
    let is_missing = ((grid.resolution & vec3i(1)) == vec3i(1)) & ((child < vec3i(0)) | (child >= grid.resolution));
    let is_own = (place == vec3i(1)) | (place == vec3i(2));
    let weights = 0.5 * select(select(leans, 1.0 - leans, is_own), vec3f(0.0), is_missing);
    return weights.x * weights.y * select(1.0, weights.z, AXES == 3);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    var sum = vec3f(0.0);
    var unsure = 0.0;
    for (var taken = 0; taken < select(16, 64, AXES == 3); taken++) {
        let place = vec3i(taken, taken >> 2u, select(1, taken >> 4u, AXES == 3)) & vec3i(3);
        let child = 2 * cell.index - 1 + place;
        let owed = owed_load(child);
        let room = room_load(child);
        let share = share_paid(owed, room, owed_grid());
        sum += weight_of(child, place) * select(owed - share * room, (1.0 - abs(share)) * room, in.part == PART_ROOM).xyz;
        unsure = max(unsure, owed.w);
    }
    return vec4f(sum, unsure);
}
