const TEAM = 64;

var<workgroup> counts: array<i32, TEAM>;

fn is_listed(index: vec3i) -> bool {
    return mask_load(index) > 0.0 && all(index < mask_grid().resolution);
}

// Each invocation has a stretch of the cells. It counts its own, and then lists them after those of the stretches before.
fn run(thread: Thread, in: Inputs) {
    let stretch = (i32(in.cells) + TEAM - 1) / TEAM;
    let first = thread.index * stretch;
    let end = min(first + stretch, i32(in.cells));
    var count = 0;
    for (var number = first; number < end; number++) {
        count += i32(is_listed(mask_cell(number)));
    }
    counts[thread.index] = count;
    workgroupBarrier();

    var slot = 0;
    for (var earlier = 0; earlier < thread.index; earlier++) {
        slot += counts[earlier];
    }
    for (var number = first; number < end && count > 0; number++) {
        let index = mask_cell(number);
        if is_listed(index) {
            store(X * slot, vec3f(index));
            slot++;
            count--;
        }
    }
}
