//! `eddyline plan`

use std::path::PathBuf;

use eddyline_compile::{Plan, Stage, Step, Target};
use eddyline_render::{Error, device};
use serde_json::{Value, json};

use crate::options::Setup;
use crate::terminal;

/// Show a graph's passes, textures and memory on a desktop GPU; needs none
#[derive(clap::Args)]
pub struct Arguments {
    /// A graph file, or the name of a built-in graph
    graph: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the generated WGSL
    #[arg(long, conflicts_with = "json")]
    wgsl: bool,
    /// Plan for one of `eddyline adapters`, with its own tuning
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(Arguments { graph, json, wgsl, adapter, setup }: &Arguments) -> Result<(), Error> {
    let effect = setup.open(graph, &setup.kinds.library()?)?;
    let target = match adapter {
        Some(name) => device::open(Some(name))?.target(),
        None => Target::default(),
    };
    let plan = effect.compile(&effect.with_attributes(&effect.all_outputs()), &setup.adjust(target))?;
    match (json, wgsl) {
        (true, _) => terminal::print_json(describe(&plan)),
        (_, true) => plan.kernels.iter().enumerate().try_for_each(|(index, kernel)| {
            let users: Vec<_> =
                plan.passes.iter().filter(|pass| pass.kernel == index).map(|pass| pass.name.as_str()).collect();
            terminal::print(format_args!("// Kernel {index}: {}\n\n{}", users.join(", "), kernel.source))
        }),
        _ => terminal::print(plan),
    }
}

fn describe(plan: &Plan) -> Value {
    let passes = plan.passes.iter().map(|pass| {
        let stage = if plan.kernels[pass.kernel].stage == Stage::Compute { "compute" } else { "render" };
        let (reads, writes) = (Value::from_iter(pass.reads()), Value::from_iter(pass.writes()));
        json!({"name": pass.name, "fused": pass.others(), "stage": stage, "reads": reads, "writes": writes})
    });
    let textures = plan.resources.iter().map(|texture| {
        let size = &texture.size[..2 + usize::from(texture.is_3d)];
        let storage = format!("{:?}", texture.storage).to_lowercase();
        json!({"size": size, "format": texture.format.to_string(), "storage": storage, "bytes": texture.bytes()})
    });
    let outputs = plan
        .outputs
        .iter()
        .map(|output| json!({"name": output.name, "texture": output.resource, "shape": output.shape}));
    json!({
        "passes": Value::from_iter(passes),
        "textures": Value::from_iter(textures),
        "programs": Value::from_iter(plan.programs.named().map(|(name, program)| (name, steps(program)))),
        "outputs": Value::from_iter(outputs),
        "memory_bytes": plan.memory_bytes(),
    })
}

fn steps(program: &[Step]) -> Value {
    let step = |step: &Step| match step {
        Step::Pass(index) => json!({"pass": index}),
        Step::Copy { from, to } => json!({"copy": from, "to": to}),
        Step::Move { from, to } => json!({"move": from, "to": to}),
        Step::Repeat { name, count, swaps, body, .. } => {
            json!({"repeat": name, "count": count.most, "swaps": swaps, "body": steps(body)})
        }
        Step::Simulate { name, count, body, .. } => {
            json!({"simulation": name, "substeps": count.most, "body": steps(body)})
        }
    };
    program.iter().map(step).collect()
}
