const HANDS = 16;
const BAND = 32;

// The driver gives each core one stretch of the workgroups, and a picture's work is seldom even from bottom to top.
// So bands of them are dealt out like cards, and each stretch has some from everywhere.
fn dealt(workgroup: i32) -> i32 {
    let cards = extent().x * extent().y / (THREADS * RUN * BAND * HANDS);
    let band = workgroup / BAND;
    let hand = quotient_of(band, max(cards, 1));
    return select(workgroup, ((band - hand * cards) * HANDS + hand) * BAND + workgroup % BAND, band < cards * HANDS);
}

// The invocations run on from row to row, so that none is left over at a row's end.
fn place_of(workgroup: vec3i, local: vec3i, step: i32) -> vec3i {
    let entry = (select(dealt(workgroup.x), workgroup.x, SPACE.z == 1) * RUN + step) * THREADS + local.x;
    if SPACE.z == 1 {
        return index_of(entry, extent());
    }
    let row = quotient_of(entry, extent().x);
    return vec3i(entry - row * extent().x, row, 0);
}

fn number_of(workgroup: vec3i) -> i32 {
    return workgroup.x;
}
