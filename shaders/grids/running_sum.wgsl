const THREADS = 64;

var<workgroup> totals: array<T, THREADS>;

// A workgroup takes a row, and each invocation a stretch of it. It starts from the totals of the stretches before.
fn run(thread: Thread, in: Inputs) {
    let width = field_grid().resolution.x;
    let stretch = (width + THREADS - 1) / THREADS;
    let first = thread.index * stretch;
    let end = min(first + stretch, width);

    var sum = T(0.0);
    for (var x = first; x < end; x++) {
        sum += field_load(vec3i(x, thread.workgroup.yz));
    }
    totals[thread.index] = sum;
    workgroupBarrier();

    sum = T(0.0);
    for (var earlier = 0; earlier < thread.index; earlier++) {
        sum += totals[earlier];
    }
    for (var x = first; x < end; x++) {
        let index = vec3i(x, thread.workgroup.yz);
        sum += field_load(index);
        store(index, sum);
    }
}
