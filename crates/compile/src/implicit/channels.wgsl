fn value(cell: Cell, in: Inputs) -> vec4f {
    return vec4f(in.first, in.second, in.third, in.fourth);
}
