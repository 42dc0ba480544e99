//! What the program around a device does for it, since this crate has no threads and no disk.

use eddyline_compile::Kernel;

/// The machine that a device is in. With nothing overridden, kernels compile one by one, and none is kept.
pub trait Host: Send + Sync {
    /// Calls `compile` once with each number below `count`, side by side if it can.
    fn compile_each(&self, count: usize, compile: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(compile);
    }

    /// What was given to [`Host::keep`] for this kernel, in any run. The driver trusts it, so it must be undamaged.
    fn recall(&self, _kernel: &Kernel) -> Option<Vec<u8>> {
        None
    }

    /// Takes the driver's compiled form of a kernel, for later runs.
    fn keep(&self, _kernel: &Kernel, _compiled: &[u8]) {}

    /// The bytes of memory that this process may use, if that is known.
    fn memory(&self) -> Option<u64> {
        None
    }
}
