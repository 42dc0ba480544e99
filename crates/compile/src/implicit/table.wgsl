fn run(thread: Thread, in: Inputs) {
    let number = thread.cell.index.x;
    if number < i32(in.count) {
        store(vec3i(in.place), entry_for_slot(slot_of(number)));
    }
}
