//! Lists the adapters, and chooses one.

use std::env;

use eddyline_gpu::{Adapter, Error};
use wgpu::{AdapterInfo, Backends, DeviceType};

/// The variables by which a scheduler gives a task its share of a machine's GPUs, with their makers' PCI numbers.
/// Vulkan heeds none of them.
const ALLOTMENTS: [(&str, u32); 2] = [("CUDA_VISIBLE_DEVICES", 0x10de), ("ROCR_VISIBLE_DEVICES", 0x1002)];

/// Every usable adapter, the best first. wgpu's own variables apply, such as `WGPU_BACKEND` and `WGPU_DX12_COMPILER`.
pub fn adapters() -> Vec<Adapter> {
    let plain = wgpu::InstanceDescriptor::new_without_display_handle();
    let mut descriptor = wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..plain }.with_env();
    // OpenGL is left out because it writes 3D storage textures wrongly, with no error.
    descriptor.backends &= Backends::VULKAN | Backends::METAL | Backends::DX12;
    let instance = wgpu::Instance::new(descriptor);
    let mut adapters = pollster::block_on(instance.enumerate_adapters(Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    adapters.into_iter().map(|adapter| Adapter::new(adapter, &instance)).collect()
}

/// The one with this number in the list, or this in its description; or else the one that a scheduler has
/// allotted; or else the best.
pub fn choose(wanted: Option<&str>) -> Result<Adapter, Error> {
    let adapters = adapters();
    let best = adapters.first().ok_or(Error::NoDriver)?;
    let known: Vec<_> = adapters.iter().map(Adapter::to_string).collect();
    let index = match wanted {
        Some(wanted) => named(wanted, &known).ok_or_else(|| wanted.to_owned()),
        None => {
            let variable = ALLOTMENTS.into_iter().find(|(_, maker)| *maker == best.info().vendor);
            let Some((name, Ok(value))) = variable.map(|(name, _)| (name, env::var(name))) else {
                return Ok(best.clone());
            };
            let infos: Vec<_> = adapters.iter().map(|adapter| adapter.info()).collect();
            allotted(&value, &infos).ok_or_else(|| format!("{name}={value}"))
        }
    };
    index.map(|index| adapters[index].clone()).map_err(|wanted| Error::NoSuchAdapter { wanted, known })
}

fn named(wanted: &str, known: &[String]) -> Option<usize> {
    let by_number = wanted.parse().ok().filter(|&index| index < known.len());
    by_number.or_else(|| known.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())))
}

/// The first GPU of a list such as `2,3`, which counts the best adapter's siblings along the PCI bus.
/// Where a task can see only one, that is its own, whatever the list calls it. A list of none only turns CUDA off.
fn allotted(list: &str, adapters: &[AdapterInfo]) -> Option<usize> {
    let is_sibling =
        |&index: &usize| (adapters[index].vendor, adapters[index].backend) == (adapters[0].vendor, adapters[0].backend);
    let mut siblings: Vec<_> = (0..adapters.len()).filter(is_sibling).collect();
    siblings.sort_by_key(|&index| &adapters[index].device_pci_bus_id);
    if siblings.len() == 1 || ["", "-1"].contains(&list) {
        return Some(0);
    }
    siblings.get(list.split(',').next()?.trim().parse::<usize>().ok()?).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedulers_number_counts_one_makers_gpus_along_the_bus() {
        let gpu = |(vendor, bus): (u32, &str)| AdapterInfo {
            vendor,
            device_pci_bus_id: format!("0000:{bus}:00.0"),
            ..AdapterInfo::new(DeviceType::DiscreteGpu, wgpu::Backend::Vulkan)
        };
        let machine = [(0x10de, "af"), (0x10de, "3b"), (0x8086, "00"), (0x10de, "5e")].map(gpu);
        let chosen = ["0", "1,2", "2", "3", "GPU-8932f937"].map(|list| allotted(list, &machine));
        assert_eq!(chosen, [Some(1), Some(3), Some(0), None, None]);
        assert_eq!(["3", "GPU-8932f937"].map(|list| allotted(list, &machine[..1])), [Some(0); 2]);
    }
}
