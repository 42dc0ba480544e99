fn run(thread: Thread, in: Inputs) {
    let number = thread.cell.index.x;
    if number < i32(in.count) && in.keep > 0.0 {
        store(X * (i32(in.rank) - 1), f32(number));
    }
}
