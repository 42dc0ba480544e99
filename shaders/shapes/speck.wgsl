const SAMPLES = 12;
const MOST_HALVINGS = 12;
// A speck is under two cells wide, so it touches no cell whose centre is this many away.
const REACH = 1.5;

// Whether the mask reaches this far from the origin along some axis.
fn reaches(distance: f32) -> bool {
    var most = 0.0;
    for (var way = 0; way < 2 * AXES; way++) {
        most = max(most, field_over(vec3f(unit(way / 2) * (2 * (way & 1) - 1)) * distance, 0.0));
    }
    return most > 0.0;
}

// Half the side of a box that fits the mask closely, or twice `size` if it is no speck.
fn half_side(size: f32) -> f32 {
    var half = 2.0 * size;
    for (var halvings = 0; halvings < MOST_HALVINGS && !reaches(0.5 * half); halvings++) {
        half *= 0.5;
    }
    return half;
}

// The mask's mean and its peak in that box.
fn measure(half: f32) -> vec2f {
    let count = SAMPLES * SAMPLES * select(1, SAMPLES, AXES == 3);
    let spacing = 2.0 * half / f32(SAMPLES);
    var found = vec2f(0.0);
    for (var taken = 0; taken < count; taken++) {
        let place = vec3f(vec3i(taken, taken / SAMPLES, taken / (SAMPLES * SAMPLES)) % SAMPLES);
        let mask = field_over((place + 0.5) * spacing - half, spacing);
        found = vec2f(found.x + mask / f32(count), max(found.y, mask));
    }
    return found;
}

// How much of a cell a cube covers, given its side and how far apart their centres are, in cells.
fn overlap(side: f32, apart: vec3f) -> f32 {
    let shared_length = clamp(0.5 * (side + 1.0) - abs(apart), vec3f(0.0), vec3f(min(side, 1.0)));
    return shared_length.x * shared_length.y * select(1.0, shared_length.z, AXES == 3);
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let size = output_grid().cell_size;
    let from_end = cell.position - in.offset;
    let along = saturate(-dot(from_end, in.travel) / max(dot(in.travel, in.travel), 1e-30));
    let apart = abs(from_end + along * in.travel) / size;
    if largest(apart) >= REACH {
        return in.otherwise;
    }
    let half = half_side(size);
    if half > size {
        return in.otherwise;
    }
    let found = measure(half);
    if found.y <= 0.0 {
        return in.otherwise;
    }
    // It counts as a cube of its own volume.
    let side = 2.0 * half / size * pow(found.x / found.y, 1.0 / f32(AXES));
    if in.operation == OPERATION_MAXIMUM {
        return found.y * overlap(side, apart);
    }
    let count = clamp(ceil(2.0 * length(in.travel) / size), 1.0, 2048.0);
    var sum = 0.0;
    for (var passed = 0.5; passed < count; passed += 1.0) {
        sum += overlap(side, (from_end + in.travel * passed / count) / size);
    }
    return found.y * sum / count;
}
