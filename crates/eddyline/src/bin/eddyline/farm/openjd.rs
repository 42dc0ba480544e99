//! A job template in Open Job Description, version 2023-09.

use eddyline_io::SEAL;
use serde_json::{Value, json};

use super::JobFile;

pub fn files(job: &JobFile, program: &str, gpus: u8) -> Vec<(&'static str, String)> {
    let (variation, chunk) = (("Variation", job.recipes.len()), ("Chunk", job.chunks.len()));
    let simulate = job.simulates.then(|| step("simulate", &[variation], None));
    let render = step("render", &[variation, chunk], job.simulates.then_some("simulate"));
    let mut steps: Vec<_> = simulate.into_iter().chain([render, step("assemble", &[], Some("render"))]).collect();
    for step in steps.iter_mut().filter(|_| gpus > 0) {
        step["hostRequirements"] = json!({"amounts": [{"name": "amount.worker.gpu", "min": gpus}]});
    }
    // A parameter's value is never searched for `{{`, so any path is safe as one. The job file is read in place:
    // a copy of it for each task would have no checkpoints beside it.
    let template = json!({
        "specificationVersion": "jobtemplate-2023-09",
        "name": "eddyline",
        "description": format!("`eddyline farm` replaces this file only while it is unedited. {SEAL}"),
        "parameterDefinitions": [
            {"name": "Program", "type": "STRING", "default": program, "description": "The eddyline to run."},
            {"name": "Job", "type": "PATH", "objectType": "FILE", "dataFlow": "NONE", "default": JobFile::NAME},
        ],
        "steps": steps,
    });
    vec![("template.json", format!("{template:#}\n"))]
}

/// A step with a task for each combination of some indices, each given as a name and a count.
fn step(stage: &str, indices: &[(&str, usize)], after: Option<&str>) -> Value {
    let fixed = ["task", "--progress=openjd", "{{Param.Job}}", stage].map(String::from);
    let arguments = fixed.into_iter().chain(indices.iter().map(|(name, _)| format!("{{{{Task.Param.{name}}}}}")));
    let action = json!({"command": "{{Param.Program}}", "args": arguments.collect::<Vec<_>>()});
    let mut step = json!({"name": stage, "script": {"actions": {"onRun": action}}});
    if let Some(after) = after {
        step["dependencies"] = json!([{"dependsOn": after}]);
    }
    if !indices.is_empty() {
        let range =
            |&(name, count): &(&str, usize)| json!({"name": name, "type": "INT", "range": format!("0-{}", count - 1)});
        step["parameterSpace"] = json!({"taskParameterDefinitions": indices.iter().map(range).collect::<Vec<_>>()});
    }
    step
}
