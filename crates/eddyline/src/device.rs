use std::fmt;

use eddyline_gpu::Gpu;
use eddyline_render::device;

use crate::Error;

/// A GPU, or a driver that does a GPU's work on the CPU. Clones share it, and the shaders compiled for it.
///
/// It displays as its adapter's name and kind.
#[derive(Clone)]
pub struct Device(pub(crate) Gpu);

impl Device {
    /// Opens the best adapter: a discrete GPU, then an integrated one, and last a software driver.
    ///
    /// # Errors
    /// If there is no Vulkan, Metal or DirectX 12 driver.
    pub fn new() -> Result<Self, Error> {
        Self::choose(None)
    }

    /// Opens the first adapter that has this in its description, in any letter case, as `--adapter` does.
    ///
    /// # Errors
    /// If there is none. The error lists those that there are.
    pub fn named(name: &str) -> Result<Self, Error> {
        Self::choose(Some(name))
    }

    fn choose(name: Option<&str>) -> Result<Self, Error> {
        device::open(name).map(Self).map_err(Error::new)
    }

    /// Works on a device of your own, so that your passes can read a [`Player`](crate::Player)'s textures.
    ///
    /// It needs no feature and only wgpu's default limits, but is faster with
    /// [`FLOAT32_FILTERABLE`](wgpu::Features::FLOAT32_FILTERABLE). Your handlers for errors and for a lost device are
    /// left in place, and they hear of eddyline's too.
    ///
    /// # Errors
    /// If the backend is OpenGL, which writes 3D textures wrongly.
    pub fn from_wgpu(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        device::borrow(adapter, device, queue).map(Self).map_err(Error::new)
    }

    /// Refuses any graph whose textures need more than this many bytes. The default is most of what the
    /// adapter has, or 6 GiB where that can't be known.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self(self.0.with_memory_budget(bytes))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.adapter().fmt(f)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({self})")
    }
}
