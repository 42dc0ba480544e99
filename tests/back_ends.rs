//! Every kernel that the gallery gives a GPU translates for Direct3D and for Metal, and a compiler takes its HLSL.

use std::collections::HashMap;
use std::process::Command;

use eddyline_compile::Target;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use rayon::prelude::*;

use crate::built_in::{graphs, kernels};
use crate::harness::{Folder, OrShow, effect};

/// The lighting that the gallery may lack.
const TRACED: &str = r#"(format: 2, nodes: {
    "puff": grid(field: sphere(), size: (16, 16, 16)),
    "picture": stage(density: From("puff"), emission: From("puff"), solid: sphere(), method: "traced", key_angle: 5, rim: (0, 0, 0, 0),
        sampling: "cubic", transmission: (1, 0.5, 0.5)),
}, outputs: {"image": (value: From("picture"))})"#;

/// Sparse grids, with all that wakes their tiles or reads them.
const VAST: &str = r#"(format: 2, nodes: {
    "debris": particles(),
    "fire": boxed_gas(size: (512, 512, 512), colliders: collider(),
        emitters: [emitter(fuel: 1), mesh_emitter(), gas_from_points(points: From("debris"))]),
    "embers": particles(emitters: points_in_field(field: From("fire.flame")), flow: From("fire.velocity")),
    "picture": stage(density: From("fire.smoke"), emission: From("fire.flame"), points: discs(points: From("embers"))),
}, outputs: {"image": (value: From("picture"))})"#;

/// Each kernel once, with the name of a graph that has it.
fn gallery_kernels() -> HashMap<String, String> {
    let gallery = graphs().filter(|(name, _)| !name.contains('/'));
    let sources = gallery
        .chain([("a traced stage".into(), effect(TRACED)), ("a vast gas".into(), effect(VAST))])
        .flat_map(|(name, effect)| {
            kernels(&effect, &Target::default()).into_iter().map(move |kernel| (kernel.source, name.clone()))
        });
    sources.collect()
}

/// Its text, and the name and stage of each entry point.
fn to_hlsl(module: &Module, info: &ModuleInfo) -> Result<(String, Vec<(String, ShaderStage)>), String> {
    let samplers = hlsl::BindTarget { space: 3, ..Default::default() };
    let options = hlsl::Options {
        sampler_buffer_binding_map: [(hlsl::SamplerIndexBufferKey { group: 0 }, samplers)].into(),
        // wgpu adds no counter to the loops of built-in nodes.
        force_loop_bounding: false,
        // Nor does it zero the workgroup memory of the compiler's own kernels.
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let entries = Default::default();
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &entries).write(module, info, None);
    let names = written.map_err(|error| error.to_string())?.entry_point_names.into_iter();
    let entries = names.zip(&module.entry_points).map(|(name, entry)| name.map(|name| (name, entry.stage)));
    Ok((text, entries.collect::<Result<_, _>>().map_err(|error| error.to_string())?))
}

fn to_msl(module: &Module, info: &ModuleInfo) -> Result<String, String> {
    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    let (text, written) =
        msl::write_string(module, info, &options, &Default::default()).map_err(|no| no.to_string())?;
    written
        .entry_point_names
        .into_iter()
        .try_for_each(|name| name.map(drop))
        .map_err(|no| no.to_string())
        .map(|()| text)
}

fn compile_hlsl(folder: &Folder, index: usize, text: &str, entry: &str, stage: ShaderStage) -> Result<(), String> {
    let stage = match stage {
        ShaderStage::Vertex => "vert",
        ShaderStage::Fragment => "frag",
        _ => "comp",
    };
    let path = folder.path().join(format!("{index}.hlsl"));
    std::fs::write(&path, text).or_show();
    let mut command = Command::new("glslangValidator");
    command.args(["-D", "-V", "-Od", "--auto-map-bindings", "-S", stage, "-e", entry, "-o"]);
    let said = command.args([path.with_extension("spv"), path]).output().expect("glslang is installed");
    said.status.success().then_some(()).ok_or_else(|| String::from_utf8_lossy(&said.stdout).into())
}

#[test]
fn every_gallery_kernel_becomes_msl_and_hlsl_that_compiles() {
    let folder = Folder::new();
    let translate = |index: usize, source: &str| {
        let module = naga::front::wgsl::parse_str(source).or_show();
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).or_show();
        to_msl(&module, &info)?;
        let (text, entries) = to_hlsl(&module, &info)?;
        entries.iter().try_for_each(|(entry, stage)| compile_hlsl(&folder, index, &text, entry, *stage))
    };
    let kernels = Vec::from_iter(gallery_kernels());
    let faults = kernels.par_iter().enumerate().filter_map(|(index, (source, graph))| {
        translate(index, source).err().map(|fault: String| format!("in {graph}: {fault}"))
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{} of {} kernels fail:\n{}", faults.len(), kernels.len(), faults.join("\n"));
}
