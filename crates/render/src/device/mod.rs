//! Opens a device, with this machine's threads, memory and cache folder behind it.

mod adapters;
mod cache;
mod memory;

use std::sync::Arc;

pub use adapters::{adapters, choose};
use cache::Cache;
use eddyline_compile::Kernel;
use eddyline_gpu::{Adapter, Error, Gpu, Host};
use rayon::prelude::*;

/// Opens the adapter that [`choose`] gives.
pub fn open(wanted: Option<&str>) -> Result<Gpu, Error> {
    open_on(&choose(wanted)?)
}

/// Opens a device with all that an adapter offers.
pub fn open_on(adapter: &Adapter) -> Result<Gpu, Error> {
    pollster::block_on(Gpu::open(adapter, Machine::around(&adapter.info())))
}

/// Works on another program's device.
pub fn borrow(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Gpu, Error> {
    Gpu::borrow(adapter, device, queue, Machine::around(&adapter.get_info()))
}

struct Machine {
    cache: Option<Cache>,
}

impl Machine {
    fn around(adapter: &wgpu::AdapterInfo) -> Arc<Self> {
        Arc::new(Self { cache: Cache::of_user(adapter) })
    }
}

impl Host for Machine {
    fn compile_each(&self, count: usize, compile: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().with_max_len(1).for_each(compile);
        self.cache.iter().for_each(Cache::trim);
        memory::release_free_memory();
    }

    fn recall(&self, kernel: &Kernel) -> Option<Vec<u8>> {
        self.cache.as_ref()?.recall(&kernel.source)
    }

    fn keep(&self, kernel: &Kernel, compiled: &[u8]) {
        self.cache.iter().for_each(|cache| cache.keep(&kernel.source, compiled));
    }

    fn memory(&self) -> Option<u64> {
        memory::available()
    }
}
