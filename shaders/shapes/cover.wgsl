const SAMPLES = 6;

// The mask is first read as if cells were twice as wide, so that a shape anywhere in this one shows. Only where that
// differs from the plain reading is the cell sampled. All of it is one loop, so that the mask's code isn't repeated.
fn value(cell: Cell, in: Inputs) -> f32 {
    let count = SAMPLES * SAMPLES * select(1, SAMPLES, AXES == 3);
    var sum = 0.0;
    var wide = 0.0;
    for (var taken = -2; taken < count; taken++) {
        let place = vec3f(vec3i(taken, taken / SAMPLES, taken / (SAMPLES * SAMPLES)) % SAMPLES);
        let offset = select((place + 0.5) / f32(SAMPLES) - 0.5, vec3f(0.0), taken < 0);
        let size = select(1.8 / f32(SAMPLES), f32(-taken), taken < 0);
        let found = field_over(cell.position + offset * cell.size, size * cell.size);
        let is_plain = (taken == -2 && found == 0.0) || (taken == -1 && found == wide);
        sum = select(sum + select(found / f32(count), 0.0, taken < 0), found, is_plain);
        wide = found;
        if is_plain {
            break;
        }
    }
    return sum;
}
