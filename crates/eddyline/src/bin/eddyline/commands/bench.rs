//! `eddyline bench`

use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::Duration;

use eddyline_compile::readable_bytes;
use eddyline_gpu::Adapter;
use eddyline_graph::FrameRange;
use eddyline_render::{Bench, Error};
use serde_json::{Value, json};

use crate::options::{Device, Setup};
use crate::terminal;

const PASSES_SHOWN: usize = 25;

/// Time a graph's first output, per frame and per node
#[derive(clap::Args)]
pub struct Arguments {
    /// A graph file, or the name of a built-in graph
    graph: PathBuf,
    /// The frames to run; the first warms up, and is not timed
    #[arg(long, value_name = "A-B", default_value = "5-25")]
    frames: FrameRange,
    /// Print JSON, with every pass
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(Arguments { graph, frames, json, device, setup }: &Arguments) -> Result<(), Error> {
    let effect = setup.open(graph, &setup.kinds.library()?)?;
    let gpu = device.open(setup)?;
    let adapter = gpu.adapter();
    let bench = Bench::run(&effect, *frames, &gpu, &gpu.target())?;
    if *json { terminal::print_json(describe(&bench, adapter)) } else { terminal::print(table(&bench, adapter)) }
}

fn milliseconds(time: Duration, frames: u64) -> f64 {
    1e3 * time.as_secs_f64() / frames as f64
}

fn per_frame(bench: &Bench, count: u64) -> f64 {
    count as f64 / bench.frames as f64
}

/// The passes that ran, slowest first.
fn ranked(bench: &Bench) -> Vec<usize> {
    let mut passes: Vec<_> = (0..bench.passes.len()).filter(|&pass| bench.passes[pass].runs > 0).collect();
    passes.sort_by_key(|&pass| Reverse(bench.passes[pass].time));
    passes
}

fn describe(bench: &Bench, adapter: &Adapter) -> Value {
    let passes = ranked(bench).into_iter().map(|index| {
        let (pass, spent) = (&bench.plan.passes[index], bench.passes[index]);
        json!({
            "name": pass.name,
            "fused": pass.others(),
            "ms_per_frame": milliseconds(spent.time, bench.frames),
            "runs_per_frame": spent.runs as f64 / bench.frames as f64,
            "bytes_per_second": bench.rate(index),
        })
    });
    json!({
        "adapter": adapter.to_string(),
        "frames": bench.frames,
        "plan_ms": milliseconds(bench.planning, 1),
        "start_ms": milliseconds(bench.start, 1),
        "ms_per_frame": milliseconds(bench.per_frame, 1),
        "passes_per_frame": per_frame(bench, bench.counts.passes),
        "waits_per_frame": per_frame(bench, bench.counts.waits),
        "bytes_per_frame": per_frame(bench, bench.bytes),
        "cells_per_second": bench.cells_per_second(),
        "memory_bytes": bench.plan.memory_bytes(),
        "copy_bytes_per_second": bench.copy_rate,
        "copies_ms_per_frame": milliseconds(bench.copies.time, bench.frames),
        "passes": Value::from_iter(passes),
    })
}

fn table(bench: &Bench, adapter: &Adapter) -> String {
    let ranked = ranked(bench);
    let mut lines = vec![
        adapter.to_string(),
        format!(
            "{:.2} ms a frame, {:.1} million cells a second, {}; {:.1} s to start; a plain copy moves {:.1} GB/s",
            milliseconds(bench.per_frame, 1),
            bench.cells_per_second() / 1e6,
            readable_bytes(bench.plan.memory_bytes()),
            bench.start.as_secs_f64(),
            bench.copy_rate / 1e9,
        ),
        format!(
            "each frame records {:.0} passes, touches {} and waits {:.1} times\n",
            per_frame(bench, bench.counts.passes),
            readable_bytes(bench.bytes / bench.frames),
            per_frame(bench, bench.counts.waits),
        ),
        "ms/frame   runs  of copy  pass".into(),
    ];
    let (shown, rest) = ranked.split_at(ranked.len().min(PASSES_SHOWN));
    lines.extend(shown.iter().map(|&index| {
        let (spent, share) = (bench.passes[index], 100.0 * bench.rate(index) / bench.copy_rate);
        let (time, runs) = (milliseconds(spent.time, bench.frames), spent.runs as f64 / bench.frames as f64);
        format!("{time:8.3} {runs:6.1} {share:7.0}%  {}", bench.plan.passes[index].name)
    }));
    let others = rest.iter().map(|&index| bench.passes[index].time).sum();
    for (time, what) in [(others, format!("{} more passes", rest.len())), (bench.copies.time, "copies".into())] {
        lines.extend((!time.is_zero()).then(|| format!("{:8.3} {:16} {what}", milliseconds(time, bench.frames), "")));
    }
    lines.join("\n")
}
