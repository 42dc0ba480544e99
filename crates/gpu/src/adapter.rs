//! An adapter, and how it is described.

use std::fmt;

use wgpu::{AdapterInfo, DeviceType};

/// A GPU, or a driver that does a GPU's work on the CPU. It has its instance unless it is another program's.
#[derive(Clone, Debug)]
pub struct Adapter(pub(crate) wgpu::Adapter, pub(crate) Option<wgpu::Instance>);

impl Adapter {
    /// One of an instance's adapters.
    pub fn new(adapter: wgpu::Adapter, instance: &wgpu::Instance) -> Self {
        Self(adapter, Some(instance.clone()))
    }

    /// What wgpu says of it.
    pub fn info(&self) -> AdapterInfo {
        self.0.get_info()
    }

    /// Whether it is a software driver.
    pub fn is_cpu(&self) -> bool {
        self.0.get_info().device_type == DeviceType::Cpu
    }

    /// Its driver's name and version.
    pub fn driver(&self) -> String {
        let AdapterInfo { driver, driver_info, .. } = self.0.get_info();
        format!("{driver} {driver_info}").trim().into()
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let AdapterInfo { name, backend, device_type, .. } = self.0.get_info();
        let kind = match device_type {
            DeviceType::DiscreteGpu => "discrete GPU",
            DeviceType::IntegratedGpu => "integrated GPU",
            DeviceType::VirtualGpu | DeviceType::Other => "GPU",
            DeviceType::Cpu => "software on the CPU",
        };
        write!(f, "{name}, {backend:?}, {kind}")
    }
}
