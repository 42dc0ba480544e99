//! How much memory a device has for a plan, and what happens when it runs out all the same.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use eddyline_compile::Target;
use wgpu::{Backend, DeviceType, ErrorFilter};

use crate::{Error, Gpu};

/// A target with the budgets that suit an adapter, in a machine with this much memory.
pub(crate) fn budgeted(target: Target, adapter: &wgpu::Adapter, machine: Option<u64>) -> Target {
    let info = adapter.get_info();
    let own = match info.backend {
        // Metal's longest buffer is a little under the working set that it recommends.
        Backend::Metal => Some(adapter.limits().max_buffer_size),
        _ => vulkan_heaps(adapter, info.device_type == DeviceType::DiscreteGpu),
    };
    let (memory_budget, file_budget) = budgets(info.device_type, own, machine, target.memory_budget);
    Target { memory_budget, file_budget, ..target }
}

/// The bytes for textures, and for files if they are apart. The display and the driver need some of a GPU's memory,
/// and other programs some of the machine's.
fn budgets(kind: DeviceType, own: Option<u64>, machine: Option<u64>, unknown: u64) -> (u64, Option<u64>) {
    let (own, machine) = (own.map(|bytes| bytes / 8 * 7), machine.map(|bytes| bytes / 4 * 3));
    match kind {
        DeviceType::DiscreteGpu => (own.unwrap_or(unknown), Some(machine.unwrap_or(unknown))),
        // A software driver's heap is a nominal one.
        DeviceType::Cpu => (machine.unwrap_or(unknown), None),
        _ => (own.into_iter().chain(machine).min().unwrap_or(unknown), None),
    }
}

/// A discrete GPU's largest heap of its own, or all the heaps of one that shares the machine's memory.
#[cfg(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd"))]
#[allow(unsafe_code)]
fn vulkan_heaps(adapter: &wgpu::Adapter, is_discrete: bool) -> Option<u64> {
    const DEVICE_LOCAL: u32 = 1;
    // SAFETY: the handles are only queried, while the adapter keeps them alive.
    let memory = unsafe {
        let raw = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        raw.shared_instance().raw_instance().get_physical_device_memory_properties(raw.raw_physical_device())
    };
    let heaps = memory.memory_heaps_as_slice().iter();
    if is_discrete {
        heaps.filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0).map(|heap| heap.size).max()
    } else {
        Some(heaps.map(|heap| heap.size).sum())
    }
}

#[cfg(not(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd")))]
fn vulkan_heaps(_: &wgpu::Adapter, _: bool) -> Option<u64> {
    None
}

impl Gpu {
    /// Makes textures and buffers that come to `bytes`. If they don't fit, that is an error, and the device goes on.
    pub fn allocate<T>(&self, bytes: u64, make: impl FnOnce() -> T) -> Result<T, Error> {
        // Each use of what wasn't allocated is a further error, of validation.
        let scopes = [ErrorFilter::Validation, ErrorFilter::OutOfMemory];
        let [invalid, exhausted] = scopes.map(|filter| self.device.push_error_scope(filter));
        let made = make();
        match [exhausted, invalid].map(caught) {
            [Some(_), _] => Err(Error::OutOfMemory { bytes }),
            [None, Some(invalid)] => Err(Error::device(invalid)),
            [None, None] => Ok(made),
        }
    }
}

/// A native backend knows at once.
fn caught(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_leaves_room_in_whichever_memory_holds_the_textures() {
        for (kind, own, machine, expected) in [
            (DeviceType::DiscreteGpu, Some(8), Some(64), (7, Some(48))),
            (DeviceType::DiscreteGpu, None, None, (6, Some(6))),
            (DeviceType::IntegratedGpu, Some(8), Some(64), (7, None)),
            (DeviceType::IntegratedGpu, Some(16), Some(16), (12, None)),
            (DeviceType::Cpu, Some(8), Some(64), (48, None)),
            (DeviceType::Cpu, Some(8), None, (6, None)),
        ] {
            assert_eq!(budgets(kind, own, machine, 6), expected, "{kind:?}");
        }
    }
}
