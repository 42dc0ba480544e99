//! Clears unfinished files away when the command is interrupted.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{process, thread};

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

/// How often the flag is looked at. Windows has no way to wait for a signal.
const PATIENCE: Duration = Duration::from_millis(20);

/// From now on, any signal to end removes the drafts, and then ends the process as it would have.
pub fn clean_up_on_signals() {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM].into_iter().chain(further_endings()) {
        flag::register_usize(signal, caught.clone(), signal as usize).expect("it can be caught");
    }
    // Once this is caught, a file that outgrows the limit on its size fails as it would on a full disk.
    #[cfg(unix)]
    flag::register(SIGXFSZ, Arc::default()).expect("it can be caught");
    thread::spawn(move || {
        while caught.load(Ordering::Relaxed) == 0 {
            thread::sleep(PATIENCE);
        }
        eddyline_render::discard_drafts();
        end_by(caught.load(Ordering::Relaxed) as c_int)
    });
}

/// A closed terminal, a limit on time and the like, but for those that are ignored, as by `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn further_endings() -> impl Iterator<Item = c_int> {
    [SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU].into_iter().filter(|&signal| {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the present one.
        unsafe {
            let mut present: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_DFL
        }
    })
}

#[cfg(windows)]
fn further_endings() -> impl Iterator<Item = c_int> {
    [SIGBREAK].into_iter()
}

/// A shell stops its script only if the command died of the signal. A container's first process can't.
fn end_by(signal: c_int) -> ! {
    if process::id() != 1 {
        let _ = low_level::emulate_default_handler(signal);
    }
    process::exit(128 + signal)
}
