// Decides, after one run of a loop, whether the next does any work.

struct Order {
    first_workgroup: vec4f,
    // Where the loop's `until` lies in the arena.
    control: vec4f,
    // Where its gate starts in the table; where that of the loop around it does, or zero; and how many words of counts each has.
    gate: vec4f,
    // Which run has ended; how many are recorded; how many the loop may have; and which step this is.
    run: vec4f,
}

@group(0) @binding(0) var<uniform> order: Order;
@group(0) @binding(1) var<storage> arena: array<f32>;
// Every count that a gated dispatch may have, and then the gates. Each is a header, the counts for the loop's body,
// and those for the copies that follow an odd number of runs.
@group(0) @binding(2) var<storage, read_write> table: array<u32>;

const MOST_RUNS = 0u;
const HAS_OVERRUN = 1u;
const STEP = 2u;
const IS_OPEN = 3u;
const RUNS = 4u;
const HEADER = 5u;
const THREADS = 64u;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    let gate = u32(order.gate.x);
    let outer = u32(order.gate.y);
    let words = u32(order.gate.z);
    let done = u32(order.run.x) + 1u;

    let has_run = select(table[gate + IS_OPEN] != 0u, outer == 0u || table[outer + IS_OPEN] != 0u, done == 1u);
    let is_open = has_run && !(arena[4u * u32(order.control.x)] > 0.0) && done < u32(order.run.z);
    // The count that it will end with, if nothing decides again.
    let runs = select(select(table[gate + RUNS], 0u, done == 1u), done + u32(is_open), has_run);
    storageBarrier();

    for (var word = thread; word < words; word += THREADS) {
        table[gate + HEADER + word] = table[word] * u32(is_open);
        table[gate + HEADER + words + word] = table[word] * (runs & 1u);
    }
    if thread == 0u {
        let is_same_step = u32(table[gate + STEP] == u32(order.run.w));
        table[gate + MOST_RUNS] = max(is_same_step * table[gate + MOST_RUNS], runs);
        table[gate + HAS_OVERRUN] = (is_same_step * table[gate + HAS_OVERRUN]) | u32(is_open && done == u32(order.run.y));
        table[gate + STEP] = u32(order.run.w);
        table[gate + IS_OPEN] = u32(is_open);
        table[gate + RUNS] = runs;
    }
}
