const LARGEST_HALF = 65504.0;

fn value(cell: Cell, in: Inputs) -> T {
    return clamp(in.field, T(-LARGEST_HALF), T(LARGEST_HALF));
}
