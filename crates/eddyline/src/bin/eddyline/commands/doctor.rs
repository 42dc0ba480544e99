//! `eddyline doctor`

use std::env::consts::{ARCH, OS};

use eddyline_compile::{Target, readable_bytes};
use eddyline_gpu::Adapter;
use eddyline_graph::{Diagnostic, Diagnostics, Library};
use eddyline_render::doctor::{TRIALS, Trial, time_plume};
use eddyline_render::{Error, built_in, device};

use crate::terminal;

/// Run graphs with known answers on each adapter, and print a report to paste into a bug
#[derive(clap::Args)]
pub struct Arguments {
    /// Try only this one of `eddyline adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

pub fn run(Arguments { adapter }: &Arguments) -> Result<(), Error> {
    let ffmpeg = eddyline_io::ffmpeg_version().unwrap_or_else(|| "not found, so no video".into());
    terminal::print(format_args!("eddyline {} on {OS} {ARCH}\nffmpeg {ffmpeg}", env!("CARGO_PKG_VERSION")))?;
    let adapters = match adapter {
        Some(name) => vec![device::choose(Some(name))?],
        None => device::adapters(),
    };
    if adapters.is_empty() {
        return Err(eddyline_gpu::Error::NoDriver.into());
    }
    let (library, mut faulty) = (built_in::library()?, Vec::new());
    for adapter in adapters {
        terminal::print(format_args!("\n{adapter}\n  driver: {}", adapter.driver()))?;
        if !examine(&adapter, &library)? {
            faulty.push(adapter.to_string());
        }
    }
    if faulty.is_empty() {
        return terminal::print("\nAll is well.");
    }
    let error = Diagnostic::new(format!("these adapters failed: {}", faulty.join("; ")));
    Err(error.help("update the driver, or choose another with --adapter; and please report it, with the above").into())
}

/// Prints a line for each trial as it ends, in case the next one takes the driver down. Says whether all passed.
fn examine(adapter: &Adapter, library: &Library) -> Result<bool, Error> {
    let gpu = match device::open_on(adapter) {
        Ok(gpu) => gpu,
        Err(error) => return terminal::print(format_args!("  FAILED to open: {error}")).map(|()| false),
    };
    terminal::print(format_args!("  {}", abilities(&gpu.target())))?;
    let mut is_sound = true;
    let mut report = |name: &str, outcome: Result<(bool, String), Error>| {
        let (has_passed, words) = outcome.unwrap_or_else(|error| (false, Diagnostics::from(error).to_string()));
        is_sound &= has_passed;
        terminal::print(format_args!("  {:6} {name:10} {words}", if has_passed { "ok" } else { "FAILED" }))
    };
    for trial @ Trial { name, tolerance, .. } in TRIALS {
        let outcome = trial.run(&gpu, library).map(|(error, time)| {
            (
                error <= *tolerance,
                format!("out by {error:.1e}, of {tolerance:.0e} allowed, in {:.2} s", time.as_secs_f64()),
            )
        });
        report(name, outcome)?;
    }
    let speed =
        time_plume(&gpu, library).map(|time| format!("{:.1} ms a step of a 64³ plume", 1e3 * time.as_secs_f64()));
    report("speed", speed.map(|words| (true, words)))?;
    Ok(is_sound)
}

fn abilities(target: &Target) -> String {
    let Target { longest_side: [flat, deep], textures_per_pass, filters_f32, stores_narrow_f16, memory_budget, .. } =
        target;
    format!(
        "limits: {flat} a side in 2D, {deep} in 3D, {textures_per_pass} textures a pass, {} of memory; \
         filters f32: {filters_f32}; stores narrow f16: {stores_narrow_f16}",
        readable_bytes(*memory_budget)
    )
}
