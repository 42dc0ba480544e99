fn value(cell: Cell, in: Inputs) -> T {
    let joined = array(in.so_far + in.field, min(in.so_far, in.field), max(in.so_far, in.field))[in.operation];
    return select(joined, in.field, in.is_first);
}
