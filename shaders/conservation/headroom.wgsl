fn room_at(index: vec3i) -> T {
    let own = field_load(index);
    let across = array(field_load(index - X), field_load(index + X), field_load(index - Y), field_load(index + Y));
    var low = min(min(across[0], across[1]), min(across[2], across[3]));
    var high = max(max(across[0], across[1]), max(across[2], across[3]));
    if AXES == 3 {
        let deep = array(field_load(index - Z), field_load(index + Z));
        low = min(low, min(deep[0], deep[1]));
        high = max(high, max(deep[0], deep[1]));
    }
    return max(min(high - own, own - low), T(0.0));
}

fn value(cell: Cell, in: Inputs) -> T {
    let count = in.factor * in.factor * select(1, in.factor, AXES == 3);
    var sum = T(0.0);
    for (var taken = 0; taken < count; taken++) {
        let place = vec3i(taken, taken / in.factor, taken / (in.factor * in.factor)) % in.factor;
        sum += room_at(cell.index * in.factor + place);
    }
    return sum / f32(count);
}
