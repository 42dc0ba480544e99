var<private> kept: vec4f;
var<private> has_taken: bool;

fn take(cell: Cell, taken: Taken, is_inside: bool) {
    kept = select(kept, joined(cell, kept, !has_taken, taken), is_inside);
    has_taken = true;
}

// Joins the workgroup's partial results by halves, always in the same order. The first invocation gets the whole.
fn gather(thread: i32) -> vec4f {
    workgroupBarrier();
    partials[thread] = kept;
    has_partial[thread] = u32(has_taken);
    has_taken = false;
    for (var stride = THREADS / 2; stride > 0; stride /= 2) {
        workgroupBarrier();
        if thread < stride && has_partial[thread + stride] != 0u {
            let other = as_taken(partials[thread + stride]);
            partials[thread] = joined(cell_of(vec3i(), CENTRE), partials[thread], has_partial[thread] == 0u, other);
            has_partial[thread] = 1u;
        }
    }
    return partials[thread];
}

