// Along a diagonal from corner to corner, with one more sample this many gaps beyond each.
const GAPS = 7;
const BEYOND = 3;
const SAMPLES = GAPS + 3;
// A diagonal that only grazes a solid doesn't fall by this much on both sides.
const STEEP = 0.2;

// A wall that divides a cell crosses one of its diagonals, whose ends are both in the fluid. The mask has a ridge there
// even if the wall is too thin for any sample to be in it. It is all one loop, so that the mask's code isn't repeated.
fn value(cell: Cell, in: Inputs) -> f32 {
    var ends = vec2f(0.0);
    var beyond = vec2f(0.0);
    var ridge = 0.0;
    for (var taken = -1; taken < (SAMPLES << u32(AXES - 1)); taken++) {
        let number = taken % SAMPLES - 1;
        let gaps = number + (BEYOND - 1) * (i32(number > GAPS) - i32(number < 0));
        let diagonal = vec3f(1.0, f32(1 - 2 * ((taken / SAMPLES) & 1)), f32((1 - 2 * (taken / (2 * SAMPLES))) * (AXES - 2)));
        let offset = select((f32(gaps) / f32(GAPS) - 0.5) * diagonal, vec3f(0.0), taken < 0);
        let mask = solid_over(cell.position + offset * cell.size, select(1.0, 3.0, taken < 0) * cell.size);
        if taken < 0 && mask == 0.0 && AXES == 3 {
            return 0.0;
        }
        ends = select(ends, vec2f(mask), vec2i(number) == vec2i(0, GAPS));
        beyond = select(beyond, vec2f(mask), vec2i(number) == vec2i(-1, GAPS + 1));
        let sides = min(ends, beyond);
        if number > GAPS && max(ends.x, ends.y) < 0.4999 && ridge > max(sides.x, sides.y) + STEEP {
            return 1.0;
        }
        ridge = select(max(ridge, mask), 0.0, number < 0);
    }
    return 0.25;
}
