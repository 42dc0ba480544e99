// Ends users' loops that run too long, and says so. After the first, no cell runs them at all.
const MOST_LOOP_RUNS = 1000000u;
var<private> loop_runs: u32;

fn start_counting_loops() {
    loop_runs = select(0u, MOST_LOOP_RUNS, overrun_flag(vec3i()).x != 0.0);
}

fn loop_overruns() -> bool {
    loop_runs++;
    return loop_runs > MOST_LOOP_RUNS;
}

// All the invocations of a workgroup must leave a loop with a barrier together, so those have a count of their own.
var<private> shared_loop_runs: u32;

fn shared_loop_overruns() -> bool {
    shared_loop_runs++;
    return shared_loop_runs > MOST_LOOP_RUNS;
}

// A driver may have a lower limit of its own, past which it leaves every loop after one run.
// A short loop, whose length no compiler can know, finds that out.
fn stop_counting_loops() {
    var runs = 0;
    while runs < 4 {
        runs += unknown_one();
    }
    if max(loop_runs, shared_loop_runs) > MOST_LOOP_RUNS || runs < 4 {
        set_overrun_flag(vec3i(), vec4f(1.0));
    }
}
