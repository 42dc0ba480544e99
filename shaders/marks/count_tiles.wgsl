fn value(cell: Cell, in: Inputs) -> f32 {
    let tiles = footprint_of(Mark(in.head, in.tail), in.reach, in.tile, in.pixels.xy).tiles;
    return f32(tiles.x * tiles.y);
}
