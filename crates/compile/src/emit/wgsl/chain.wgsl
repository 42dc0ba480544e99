
// Where the rows of the stage that is running start.
var<private> first_row: i32;

// The second row has the number of stages. Those after it have each one's kind, and its first row.
@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    for (var stage = 0; stage < i32(uniforms[1].x); stage++) {
        let row = vec2i(uniforms[2 + stage].xy);
        first_row = row.y;
        take_stage(row.x, i32(thread));
        storageBarrier();
    }
}
