// How a ray goes through a coarse grid that says where there is something to meet. It needs `rays`.

struct Passage {
    block: vec3i,
    // How far along it the ray leaves that block, and how far it must go to be well inside the next.
    exit: f32,
    beyond: f32,
}

// The block that a ray is in at this distance.
fn block_along(ray: Ray, blocks: Grid, distance: f32) -> Passage {
    let block = floor((along_ray(ray, distance) - blocks.origin) * blocks.cells_per_unit);
    let exit = box_crossing(ray, blocks.origin + block * blocks.cell_size, vec3f(blocks.cell_size)).y;
    return Passage(vec3i(block), exit, max(exit, distance) + 0.01 * blocks.cell_size);
}

// The blocks to step by where a sparse grid has a gap of this size. Any of those is as empty as the grid's own there.
fn at_least(blocks: Grid, gap: f32) -> Grid {
    return Grid(blocks.resolution, blocks.origin, blocks.extent, max(blocks.cell_size, gap), select(blocks.cells_per_unit, 1.0 / gap, gap > 0.0));
}
