const POINTS_IN_BLOCK = 256;

var<workgroup> row_totals: array<f32, 256>;

fn total_of(block: i32) -> f32 {
    return sums_load(X * (block * POINTS_IN_BLOCK + POINTS_IN_BLOCK - 1));
}

// Each invocation takes a row of blocks.
fn run(thread: Thread, in: Inputs) {
    let across = output_grid().resolution.x;
    let first = thread.index * across;
    let blocks = clamp((i32(in.count) + POINTS_IN_BLOCK - 1) / POINTS_IN_BLOCK - first, 0, across);
    var sum = 0.0;
    for (var block = 0; block < blocks; block++) {
        sum += total_of(first + block);
    }
    row_totals[thread.index] = sum;
    workgroupBarrier();
    sum = 0.0;
    for (var row = 0; row < thread.index && blocks > 0; row++) {
        sum += row_totals[row];
    }
    for (var block = 0; block < blocks; block++) {
        store(vec3i(block, thread.index, 0), sum);
        sum += total_of(first + block);
    }
}
