
fn take_all(thread: i32) {
    let count = extent().x * extent().y * extent().z;
    for (var entry = thread; entry < count; entry += THREADS) {
        work(index_of(entry, extent()));
    }
    finish(thread, 0);
}

