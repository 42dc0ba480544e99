//! The options that several commands share.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::Args;
use eddyline_compile::Target;
use eddyline_gpu::Gpu;
use eddyline_graph::{Diagnostics, Library};
use eddyline_render::{Disk, Effect, built_in, device};

/// The variable that lists folders of nodes, as `PATH` lists folders of programs.
const NODE_FOLDERS: &str = "EDDYLINE_NODES";

#[derive(Args, Default)]
pub struct Kinds {
    /// A folder of your own nodes and groups, as are those in $EDDYLINE_NODES
    #[arg(long = "nodes", value_name = "FOLDER")]
    folders: Vec<PathBuf>,
}

impl Kinds {
    pub fn library(&self) -> Result<Library, Diagnostics> {
        let mut library = built_in::library()?;
        self.folders().iter().try_for_each(|folder| library.add_folder(folder, &Disk))?;
        Ok(library)
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        let listed = std::env::var_os(NODE_FOLDERS).unwrap_or_default();
        let listed = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
        listed.chain(self.folders.iter().cloned()).collect()
    }
}

#[derive(Args)]
pub struct Device {
    /// Part of an adapter's name, or its number, from `eddyline adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

impl Device {
    pub fn open(&self, setup: &Setup) -> Result<Gpu, eddyline_gpu::Error> {
        let gpu = device::open(self.adapter.as_deref())?;
        #[cfg(target_os = "linux")]
        if gpu.adapter().is_cpu() {
            // It changes only the speed, so a system that hides its threads is no fault.
            crate::cores::spread_workers().ok();
        }
        let target = setup.adjust(gpu.target());
        Ok(gpu.with_target(target))
    }
}

/// A kind of adapter.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Tuning {
    Gpu,
    Cpu,
}

#[derive(Args)]
pub struct Setup {
    /// Give a value to a parameter, or to seed, fps, time_scale or pre_roll
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    values: Vec<(String, String)>,
    /// The most memory that a graph's textures and sheets may take [default: what the adapter has, or 6 with none]
    #[arg(long, value_name = "GIB", value_parser = gibibytes)]
    memory: Option<u64>,
    /// Use the forms of pass that suit this kind of adapter [default: the kind in use]
    #[arg(long, value_name = "KIND", env = "EDDYLINE_TUNE_FOR", ignore_case = true)]
    tune_for: Option<Tuning>,
    #[command(flatten)]
    pub kinds: Kinds,
}

impl Setup {
    pub fn open(&self, graph: &Path, library: &Library) -> Result<Effect, Diagnostics> {
        self.apply(Effect::open(graph, library)?, None)
    }

    /// The graph with its values, which override those of a named export.
    pub fn apply(&self, mut effect: Effect, export: Option<&str>) -> Result<Effect, Diagnostics> {
        export.into_iter().try_for_each(|name| effect.follow_export(name))?;
        let errors = self.values.iter().filter_map(|(name, value)| effect.set(name, value).err());
        Diagnostics(errors.collect()).or(effect)
    }

    pub fn adjust(&self, target: Target) -> Target {
        let is_cpu = self.tune_for.map_or(target.is_cpu, |tuning| tuning == Tuning::Cpu);
        let target = target.tuned_for_cpu(is_cpu);
        self.memory.into_iter().fold(target, Target::with_memory_budget)
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it needs a name, then `=`, then a value")?;
    Ok((name.trim().into(), value.into()))
}

pub fn frame_count(text: &str) -> Result<NonZeroU64, &'static str> {
    text.trim().parse().map_err(|_| "it must be a whole number above zero")
}

fn gibibytes(text: &str) -> Result<u64, &'static str> {
    let amount = text.parse::<f64>().ok().filter(|amount| *amount > 0.0).ok_or("it must be a number above zero")?;
    Ok((amount * f64::from(1 << 30)) as u64)
}
