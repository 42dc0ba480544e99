// Entries are counted along x, then y, then z.
fn entry_of(index: vec3i, size: vec3i) -> i32 {
    return index.x + size.x * (index.y + size.y * index.z);
}

// Floats divide far sooner than integers, and this is exact for `count` up to 2²².
fn quotient_of(count: i32, divisor: i32) -> i32 {
    return i32((f32(count) + 0.5) / f32(divisor));
}

fn index_of(entry: i32, size: vec3i) -> vec3i {
    let row = quotient_of(entry, size.x);
    let slice = quotient_of(row, size.y);
    return vec3i(entry - row * size.x, row - slice * size.y, slice);
}
