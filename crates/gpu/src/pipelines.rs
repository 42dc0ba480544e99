//! Gets a plan its pipelines: from the device if it has them, from the host's cache, or by compiling.

use std::collections::{BTreeMap, HashSet};
use std::ops::Index;
use std::sync::{Arc, OnceLock, PoisonError};

use eddyline_compile::{Kernel, Plan, Step};
use wgpu::Features;

use crate::Gpu;
use crate::pipeline::Pipeline;

/// One for each of a plan's passes. Any that were put off are compiled together, when the first of them is needed.
pub(crate) struct Pipelines {
    gpu: Gpu,
    plan: Arc<Plan>,
    /// One for each kernel.
    ready: Vec<OnceLock<Pipeline>>,
}

impl Pipelines {
    /// The host compiles the kernels of these passes that are new to the device.
    fn prepare(&self, passes: impl DoubleEndedIterator<Item = usize>) {
        let Self { gpu, plan, ready } = self;
        let labels: BTreeMap<_, _> =
            passes.rev().map(|pass| (plan.passes[pass].kernel, plan.passes[pass].name.as_str())).collect();
        let mut known = gpu.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<_> = labels.iter().filter(|&(&kernel, _)| !known.contains_key(&plan.kernels[kernel])).collect();
        if !new.is_empty() {
            gpu.host.compile_each(new.len(), &|index| {
                let (&kernel, label) = new[index];
                ready[kernel].get_or_init(|| gpu.compile(&plan.kernels[kernel], label));
            });
        }
        for &kernel in labels.keys() {
            match known.get(&plan.kernels[kernel]) {
                Some(pipeline) => drop(ready[kernel].set(pipeline.clone())),
                None => known.extend(ready[kernel].get().map(|new| (plan.kernels[kernel].clone(), new.clone()))),
            }
        }
    }
}

impl Index<usize> for Pipelines {
    type Output = Pipeline;

    fn index(&self, pass: usize) -> &Pipeline {
        let ready = &self.ready[self.plan.passes[pass].kernel];
        if ready.get().is_none() {
            self.prepare(0..self.plan.passes.len());
        }
        ready.get().expect("the host has compiled each kernel")
    }
}

impl Gpu {
    pub(crate) fn pipelines(&self, plan: &Arc<Plan>) -> Pipelines {
        let puts_off = self.defers_stepping && plan.timing.steps_to(0) == 0;
        let stepping =
            plan.programs.prepare.iter().chain(&plan.programs.advance).filter(|_| puts_off).flat_map(Step::flattened);
        let later: HashSet<_> =
            stepping.filter_map(|step| if let Step::Pass(pass) = step { Some(*pass) } else { None }).collect();
        let ready = vec![OnceLock::new(); plan.kernels.len()];
        let pipelines = Pipelines { gpu: self.clone(), plan: plan.clone(), ready };
        pipelines.prepare((0..plan.passes.len()).filter(|pass| !later.contains(pass)));
        pipelines
    }

    /// The pipeline of one of the runtime's own kernels.
    pub(crate) fn pipeline(&self, kernel: &Kernel, label: &str) -> Pipeline {
        let mut known = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(kernel.clone()).or_insert_with(|| self.compile(kernel, label)).clone()
    }

    /// Each kernel has a cache to itself, so that the host can drop the ones that are no longer used.
    #[allow(unsafe_code)]
    fn compile(&self, kernel: &Kernel, label: &str) -> Pipeline {
        if !self.device.features().contains(Features::PIPELINE_CACHE) {
            return Pipeline::new(&self.device, kernel, label, None);
        }
        let recalled = self.host.recall(kernel);
        let descriptor =
            wgpu::PipelineCacheDescriptor { label: Some(label), data: recalled.as_deref(), fallback: true };
        // SAFETY: a host gives back only what `get_data` gave it.
        let cache = unsafe { self.device.create_pipeline_cache(&descriptor) };
        let known = cache.get_data().unwrap_or_default().len();
        let pipeline = Pipeline::new(&self.device, kernel, label, Some(&cache));
        if let Some(compiled) = cache.get_data().filter(|compiled| compiled.len() > known) {
            self.host.keep(kernel, &compiled);
        }
        pipeline
    }
}
