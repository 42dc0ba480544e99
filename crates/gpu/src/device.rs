//! An open device, and what every runtime on it shares.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use eddyline_compile::{Kernel, Resource, Target};
use wgpu::{AddressMode, Features, FilterMode, TextureFormat, TextureUsages};

use crate::dispatcher::Dispatcher;
use crate::pipeline::Pipeline;
use crate::store::{self, Store};
use crate::{Adapter, Error, Host, memory};

/// A device and its queue. Clones share them, and their compiled pipelines.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// One for each [`Sampler`](eddyline_compile::Sampler), in order.
    pub(crate) samplers: [wgpu::Sampler; 3],
    adapter: Adapter,
    pub(crate) host: Arc<dyn Host>,
    pub(crate) target: Target,
    pub(crate) pipelines: Arc<Mutex<HashMap<Kernel, Pipeline>>>,
    /// The first thing that went wrong. wgpu reports it by callback, at no set time.
    fault: Arc<OnceLock<String>>,
    pub(crate) is_shared: bool,
    pub(crate) defers_stepping: bool,
    /// Whether a pass can fail with no word from wgpu.
    pub(crate) counts_passes: bool,
    submission_lock: Arc<Mutex<()>>,
}

impl Gpu {
    /// Opens a device with all that the adapter offers.
    pub async fn open(adapter: &Adapter, host: Arc<dyn Host>) -> Result<Self, Error> {
        let useful = Features::FLOAT32_FILTERABLE
            | Features::PIPELINE_CACHE
            | Features::TIMESTAMP_QUERY
            | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("eddyline"),
            required_features: adapter.0.features() & useful,
            required_limits: adapter.0.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.0.request_device(&descriptor).await.map_err(Error::device)?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("the device was lost: {message}"))));
        Ok(Self { fault, ..Self::on(adapter.clone(), device, queue, host) })
    }

    /// Works on another program's device, whose handlers for errors stay its own.
    pub fn borrow(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        host: Arc<dyn Host>,
    ) -> Result<Self, Error> {
        if adapter.get_info().backend == wgpu::Backend::Gl {
            return Err(Error::OpenGl);
        }
        Ok(Self::on(Adapter(adapter.clone(), None), device.clone(), queue.clone(), host))
    }

    fn on(adapter: Adapter, device: wgpu::Device, queue: wgpu::Queue, host: Arc<dyn Host>) -> Self {
        let samplers = [
            (AddressMode::ClampToEdge, FilterMode::Linear),
            (AddressMode::Repeat, FilterMode::Linear),
            (AddressMode::ClampToEdge, FilterMode::Nearest),
        ];
        let samplers = samplers.map(|(mode, filter)| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                address_mode_w: mode,
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        });
        Self {
            target: memory::budgeted(target(&adapter, &device), &adapter.0, host.memory()),
            counts_passes: adapter.0.get_info().backend == wgpu::Backend::Metal,
            adapter,
            host,
            device,
            queue,
            samplers,
            pipelines: Arc::default(),
            fault: Arc::default(),
            is_shared: false,
            defers_stepping: false,
            submission_lock: Arc::default(),
        }
    }

    /// The adapter that it was opened on.
    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// Its wgpu objects, for a window to draw with.
    pub fn handles(&self) -> (wgpu::Instance, wgpu::Adapter, wgpu::Device, wgpu::Queue) {
        let instance = self.adapter.1.clone().expect("a window is given a device of our own");
        (instance, self.adapter.0.clone(), self.device.clone(), self.queue.clone())
    }

    /// The same device, for work that must leave room for a window: it goes in small pieces, one at a time.
    pub fn shared(&self) -> Self {
        Self { is_shared: true, ..self.clone() }
    }

    /// The same device, for work whose first picture is awaited. A simulation's kernels, which are most of a plan's,
    /// aren't compiled until it steps.
    pub fn deferring_steps(&self) -> Self {
        Self { defers_stepping: true, ..self.clone() }
    }

    /// The same device, for plans whose textures and files may take this many bytes.
    pub fn with_memory_budget(self, memory_budget: u64) -> Self {
        Self { target: self.target.with_memory_budget(memory_budget), ..self }
    }

    /// The same device, which proves that each pass has run, as one on Metal always does.
    pub fn with_passes_counted(self) -> Self {
        Self { counts_passes: true, ..self }
    }

    /// The same device, for plans in other forms than suit it.
    pub fn with_target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Keeps every runtime from submitting work until the guard is dropped.
    pub fn pause(&self) -> MutexGuard<'_, ()> {
        self.submission_lock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many pipelines have been compiled.
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// What the compiler should know of it.
    pub fn target(&self) -> Target {
        self.target.clone()
    }

    /// A way to copy such a resource some number of times, and wait for that: the pace to hold passes against.
    pub fn copier(&self, like: Resource) -> Result<impl FnMut(u64) -> Result<(), Error>, Error> {
        let [from, to] = self.allocate(2 * like.bytes(), || [(); 2].map(|()| Store::new(self, like)))?;
        let mut dispatcher = Dispatcher::new(self, store::buffer(self, "arena", store::ARENA_UNIT));
        Ok(move |copies| {
            (0..copies).try_for_each(|_| dispatcher.copy(&from, &to))?;
            self.wait(dispatcher.recorder.submit()?)
        })
    }

    /// The most bytes that go to the device or come from it in one buffer.
    pub(crate) fn largest_transfer(&self) -> u64 {
        self.target.largest_buffer.min(1 << 28)
    }

    /// Fails if anything has gone wrong so far.
    pub fn check(&self) -> Result<(), Error> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::device(fault)))
    }

    /// Blocks until a submission has run.
    pub(crate) fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<(), Error> {
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // wgpu tells the callback of a lost device, and then panics.
        let polled = panic::catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        self.check()?;
        polled.unwrap_or_else(|panic| panic::resume_unwind(panic)).map(drop).map_err(Error::device)
    }
}

fn target(adapter: &Adapter, device: &wgpu::Device) -> Target {
    let (limits, features) = (device.limits(), device.features());
    let stores =
        |format| adapter.0.get_texture_format_features(format).allowed_usages.contains(TextureUsages::STORAGE_BINDING);
    Target {
        longest_side: [limits.max_texture_dimension_2d, limits.max_texture_dimension_3d],
        textures_per_pass: limits.max_sampled_textures_per_shader_stage.min(32) as usize,
        outputs_per_pass: limits.max_storage_textures_per_shader_stage.min(8) as usize,
        buffers_per_pass: limits.max_storage_buffers_per_shader_stage.min(16) as usize,
        largest_buffer: limits.max_buffer_size.min(limits.max_storage_buffer_binding_size),
        filters_f32: features.contains(Features::FLOAT32_FILTERABLE),
        stores_narrow_f16: features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            && [TextureFormat::R16Float, TextureFormat::Rg16Float].into_iter().all(stores),
        ..Target::default().tuned_for_cpu(adapter.is_cpu())
    }
}

#[cfg(test)]
impl Gpu {
    /// A device on the first adapter, with a host that does nothing for it.
    #[allow(clippy::disallowed_methods)]
    pub(crate) fn for_tests() -> Self {
        struct Bare;
        impl Host for Bare {}
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        pollster::block_on(async {
            let adapter = instance.request_adapter(&Default::default()).await.unwrap();
            Self::open(&Adapter::new(adapter, &instance), Arc::new(Bare)).await.unwrap()
        })
    }
}
