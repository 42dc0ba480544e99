fn value(cell: Cell, in: Inputs) -> f32 {
    return f32(sections_of(scene_row(0)).triangles);
}
