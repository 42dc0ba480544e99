//! Keeps the workers of Mesa's CPU driver on separate cores.
//!
//! A dispatch is over within a millisecond, which is too soon for Linux to move a thread. So two workers that have once
//! woken on the same core go on doing so, and frames take up to twice as long. The library leaves a program's threads alone.

use std::{fs, io, mem};

/// Does nothing unless there is a worker for each core that the process may use, so that processes share those evenly.
#[allow(unsafe_code)]
pub fn spread_workers() -> io::Result<()> {
    const SIZE: usize = size_of::<libc::cpu_set_t>();
    // SAFETY: a set of cores is plain bits, and each call is given one of the size that it is told.
    unsafe {
        let mut allowed = mem::zeroed();
        libc::sched_getaffinity(0, SIZE, &mut allowed);
        let cores: Vec<_> = (0..8 * SIZE).filter(|&core| libc::CPU_ISSET(core, &allowed)).collect();
        let workers = workers(threads()?);
        for (&worker, &core) in workers.iter().zip(&cores).filter(|_| workers.len() == cores.len()) {
            let mut own = mem::zeroed();
            libc::CPU_SET(core, &mut own);
            libc::sched_setaffinity(worker, SIZE, &own);
        }
    }
    Ok(())
}

/// The number and the name of each of the process's threads.
fn threads() -> io::Result<Vec<(libc::pid_t, String)>> {
    let thread = |task: fs::DirEntry| {
        Some((task.file_name().to_str()?.parse().ok()?, fs::read_to_string(task.path().join("comm")).ok()?))
    };
    Ok(fs::read_dir("/proc/self/task")?.filter_map(|task| thread(task.ok()?)).collect())
}

/// The driver starts its threads for rendering, which it names, and then as many for dispatches, which it doesn't.
fn workers(mut threads: Vec<(libc::pid_t, String)>) -> Vec<libc::pid_t> {
    threads.sort();
    let renders = |(_, name): &&(_, String)| name.starts_with("llvmpipe-");
    let after = threads.iter().skip_while(|thread| !renders(thread)).skip_while(renders);
    after.take(threads.iter().filter(renders).count()).map(|&(number, _)| number).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_workers_are_as_many_as_the_threads_that_render_and_follow_them() {
        let named = |names: &[&str]| (10..).zip(names.iter().map(|&name| name.into())).collect::<Vec<_>>();
        let mut threads = named(&["main", "main", "llvmpipe-0", "llvmpipe-1", "main", "main", "disk$0", "main"]);
        threads.reverse();
        assert_eq!(super::workers(threads), [14, 15]);
        assert_eq!(super::workers(named(&["main", "main", "main"])), [0; 0]);
    }
}
