// In cells: how far points keep from a solid, and the stride beside one, which is too short to cross a wall of one cell.
const SKIN = 0.1;
const SHORTEST_STRIDE = 0.45;
const MOST_STRIDES = 32.0;

fn outward(place: vec3f, reach: f32) -> vec3f {
    var slope = vec3f(0.0);
    for (var axis = 0; axis < AXES; axis++) {
        let way = vec3f(unit(axis));
        slope += way * (clearance_at(place + reach * way) - clearance_at(place - reach * way));
    }
    return direction_of(slope);
}

fn value(cell: Cell, in: Inputs) -> vec3f {
    let side = clearance_grid().cell_size;
    let whole = max(length(in.travel), 1e-30);
    var place = in.origin;
    var left = 1.0;
    var room = clearance_at(place);
    while left > 0.0 {
        let share = min(max(max(room, SHORTEST_STRIDE * side) / whole, 1.0 / MOST_STRIDES), left);
        place += share * in.travel;
        left -= share;
        room = clearance_at(place);
        if room < SKIN * side {
            place += (SKIN * side - room) * outward(place, 0.25 * side);
        }
    }
    return place;
}
