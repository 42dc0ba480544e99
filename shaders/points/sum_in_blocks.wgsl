const THREADS = 32;
const RUN = 8;

var<workgroup> run_totals: array<f32, THREADS>;

// Each invocation sums a run of points, and then adds the totals of the runs before its own.
fn run(thread: Thread, in: Inputs) {
    let first = (thread.workgroup.x * THREADS + thread.index) * RUN;
    var sums = mat2x4f();
    var sum = 0.0;
    for (var step = 0; step < RUN; step++) {
        sum += select(0.0, field_load(X * (first + step)), first + step < i32(in.count));
        sums[step / 4][step % 4] = sum;
    }
    run_totals[thread.index] = sum;
    workgroupBarrier();
    var before = 0.0;
    for (var other = 0; other < thread.index; other++) {
        before += run_totals[other];
    }
    for (var step = 0; step < RUN; step++) {
        store(X * (first + step), before + sums[step / 4][step % 4]);
    }
}
