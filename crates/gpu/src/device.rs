//! An open device, and what every runtime on it shares.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use eddyline_compile::{Kernel, Plan, Target};
use rayon::prelude::*;
use wgpu::{AddressMode, Features, FilterMode, TextureFormat, TextureUsages};

use crate::pipeline::Pipeline;
use crate::recorder::Recorder;
use crate::texture::Texture;
use crate::{Adapter, Error};

/// A device and its queue. Clones share them, and their compiled pipelines.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// One for each [`Sampler`](eddyline_compile::Sampler), in order.
    pub(crate) samplers: [wgpu::Sampler; 3],
    adapter: Adapter,
    pub(crate) target: Target,
    pipelines: Arc<Mutex<HashMap<Kernel, Pipeline>>>,
    /// The first thing that went wrong. wgpu reports it by callback, at no set time.
    fault: Arc<OnceLock<String>>,
    pub(crate) is_shared: bool,
    /// Whether a pass can fail with no word from wgpu.
    pub(crate) counts_passes: bool,
    turnstile: Arc<Mutex<()>>,
}

impl Gpu {
    /// Opens a device with all that the adapter offers.
    pub fn open(adapter: &Adapter) -> Result<Self, Error> {
        let useful = Features::FLOAT32_FILTERABLE
            | Features::TIMESTAMP_QUERY
            | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        let (device, queue) = pollster::block_on(adapter.0.request_device(&wgpu::DeviceDescriptor {
            label: Some("eddyline"),
            required_features: adapter.0.features() & useful,
            required_limits: adapter.0.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(Error::device)?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("the device was lost: {message}"))));
        Ok(Self { fault, ..Self::on(adapter.clone(), device, queue) })
    }

    /// Works on another program's device, whose handlers for errors stay its own.
    pub fn borrow(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        if adapter.get_info().backend == wgpu::Backend::Gl {
            return Err(Error::OpenGl);
        }
        Ok(Self::on(Adapter(adapter.clone(), None), device.clone(), queue.clone()))
    }

    fn on(adapter: Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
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
            target: target(&adapter, &device),
            counts_passes: adapter.0.get_info().backend == wgpu::Backend::Metal,
            adapter,
            device,
            queue,
            samplers,
            pipelines: Arc::default(),
            fault: Arc::default(),
            is_shared: false,
            turnstile: Arc::default(),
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

    /// The same device, for plans whose textures may take this many bytes.
    pub fn with_memory_budget(self, memory_budget: u64) -> Self {
        Self { target: Target { memory_budget, ..self.target }, ..self }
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
        self.turnstile.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many pipelines have been compiled.
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// What the compiler should know of it.
    pub fn target(&self) -> Target {
        self.target.clone()
    }

    /// The bytes read and written in a second by copies of such a texture: the pace to hold passes against.
    pub fn copy_rate(&self, like: eddyline_compile::Texture) -> Result<f64, Error> {
        const COPIES: u64 = 64;
        let (from, to, mut recorder) = (Texture::new(self, like), Texture::new(self, like), Recorder::new(self));
        let mut time = |copies| {
            let began = Instant::now();
            (0..copies).try_for_each(|_| recorder.copy(0, &from, &to))?;
            self.wait(recorder.submit()?).map(|()| began.elapsed())
        };
        time(1)?;
        Ok((2 * COPIES * like.bytes()) as f64 / time(COPIES)?.as_secs_f64())
    }

    /// The pipeline of each of a plan's passes. Kernels that are new to the device compile side by side.
    pub(crate) fn pipelines(&self, plan: &Plan) -> Vec<Pipeline> {
        let mut known = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let labels: HashMap<_, _> = plan.passes.iter().rev().map(|pass| (pass.kernel, &pass.name)).collect();
        let new: Vec<_> = plan.kernels.iter().enumerate().filter(|(_, kernel)| !known.contains_key(kernel)).collect();
        let compile =
            |(index, kernel): (usize, &Kernel)| (kernel.clone(), Pipeline::new(&self.device, kernel, labels[&index]));
        let is_any_new = !new.is_empty();
        known.par_extend(new.into_par_iter().map(compile));
        if is_any_new {
            release_free_memory();
        }
        let of_kernels: Vec<_> = plan.kernels.iter().map(|kernel| &known[kernel]).collect();
        plan.passes.iter().map(|pass| of_kernels[pass.kernel].clone()).collect()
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

/// A driver's compiler frees a hundred megabytes or so, which glibc would otherwise keep for each of its threads.
#[allow(unsafe_code)]
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

fn target(adapter: &Adapter, device: &wgpu::Device) -> Target {
    let (limits, features) = (device.limits(), device.features());
    let stores =
        |format| adapter.0.get_texture_format_features(format).allowed_usages.contains(TextureUsages::STORAGE_BINDING);
    Target {
        longest_side: [limits.max_texture_dimension_2d, limits.max_texture_dimension_3d],
        textures_per_pass: limits.max_sampled_textures_per_shader_stage.min(32) as usize,
        filters_f32: features.contains(Features::FLOAT32_FILTERABLE),
        stores_narrow_f16: features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            && [TextureFormat::R16Float, TextureFormat::Rg16Float].into_iter().all(stores),
        ..Target::default().tuned_for_cpu(adapter.is_cpu())
    }
}
