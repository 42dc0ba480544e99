fn value(cell: Cell, in: Inputs) -> vec3f {
    return cross(in.a.xyz, in.b.xyz);
}
