// The runtime refuses a count past the limit, so no work is done for one.
fn value(cell: Cell, in: Inputs) -> vec4f {
    let count = select(0.0, in.count, in.count <= MOST);
    return vec4f(ceil(min(count, ROW) / BLOCK), ceil(count / ROW), 1.0, count);
}
