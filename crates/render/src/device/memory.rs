//! This machine's memory.

use std::fs;
use std::path::Path;

/// The bytes that this process may use, where the system lists them in files: all that is fitted, unless a container
/// or a scheduler allows less.
pub(super) fn available() -> Option<u64> {
    allowed(|path| fs::read_to_string(path).ok())
}

fn allowed(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let listing = read("/proc/meminfo".as_ref())?;
    let kibibytes = listing.lines().find_map(|line| line.strip_prefix("MemTotal:")?.strip_suffix("kB"))?;
    let fitted = kibibytes.trim().parse::<u64>().ok()? << 10;

    let groups = read("/proc/self/cgroup".as_ref()).unwrap_or_default();
    let groups = groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
        ("", group) => Some(("/sys/fs/cgroup", group, "memory.max")),
        ("memory", group) => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
        _ => None,
    });
    let files = groups.flat_map(|(root, group, file)| {
        Path::new(group).ancestors().map(move |group| Path::new(root).join(group).join(file))
    });
    Some(files.filter_map(|file| read(&file)?.trim().parse().ok()).fold(fitted, u64::min))
}

/// A driver's compiler frees a hundred megabytes or so, which glibc would otherwise keep for each of its threads.
#[allow(unsafe_code)]
pub(super) fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_around_the_process_counts() {
        let files = [
            ("/proc/meminfo", "MemTotal:        8 kB\nMemFree:  2 kB\n"),
            ("/proc/self/cgroup", "3:cpu:/other\n0::/slurm/job\n"),
            ("/sys/fs/cgroup/slurm/job/memory.max", "max\n"),
            ("/sys/fs/cgroup/slurm/memory.max", "4096\n"),
        ];
        let with_first = |count: usize| {
            allowed(|path| files[..count].iter().find(|(name, _)| path == Path::new(name)).map(|file| file.1.into()))
        };
        assert_eq!([0, 1, 3, 4].map(with_first), [None, Some(8192), Some(8192), Some(4096)]);
    }
}
