//! Prints a plan for people.

use std::collections::HashMap;
use std::fmt;

use crate::{Format, Pass, Plan, Resource, Source, Stage, Step, Storage, Workgroups};

/// A size such as `3.5 MiB`.
pub fn readable_bytes(bytes: u64) -> String {
    let units = ["KiB", "MiB", "GiB", "TiB"].into_iter().zip(1..);
    match units
        .map(|(unit, power)| (bytes as f64 / 1024_f64.powi(power), unit))
        .take_while(|(size, _)| *size >= 1.0)
        .last()
    {
        Some((size, unit)) => format!("{size:.1} {unit}"),
        None => format!("{bytes} B"),
    }
}

/// As WGSL spells it.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = match self {
            Self::F32(_) => "32float",
            Self::F16(_) => "16float",
            Self::U32(words) => return write!(f, "{words}×u32"),
            Self::Rgba8 => "8unorm",
        };
        write!(f, "{}{numbers}", &"rgba"[..self.channels()])
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides: Vec<_> = self.size.iter().take(2 + usize::from(self.is_3d)).map(u32::to_string).collect();
        let storage = match self.storage {
            Storage::Texture if self.pitch().is_some() => " of tiles",
            Storage::Texture if self.population.is_some() => " of points",
            Storage::Texture => "",
            Storage::Strips => " in strips",
            Storage::Buffer => " in a buffer",
            Storage::Arena => " in the arena",
        };
        write!(f, "{} {}{storage}", sides.join("×"), self.format)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "resources")?;
        let uploads: HashMap<_, _> = self.uploads.iter().map(|upload| (upload.resource, upload)).collect();
        for (id, resource) in self.resources.iter().enumerate() {
            write!(f, "  t{id:<3} {:<36} {}", resource.to_string(), readable_bytes(resource.bytes()))?;
            if let Some(upload) = uploads.get(&id) {
                write!(f, "  from {}", upload.contents)?;
            }
            writeln!(f)?;
        }
        for (name, program) in self.programs.named().into_iter().filter(|(_, program)| !program.is_empty()) {
            writeln!(f, "{name}")?;
            self.print_steps(f, program, "  ")?;
        }
        writeln!(f, "outputs")?;
        for output in &self.outputs {
            writeln!(f, "  {} = t{}", output.name, output.resource)?;
        }
        let (passes, kernels, resources) = (self.passes.len(), self.kernels.len(), self.resources.len());
        write!(
            f,
            "passes: {passes}, kernels: {kernels}, resources: {resources}, memory: {}",
            readable_bytes(self.memory_bytes())
        )
    }
}

impl Plan {
    fn print_steps(&self, f: &mut fmt::Formatter<'_>, steps: &[Step], indent: &str) -> fmt::Result {
        for step in steps {
            f.write_str(indent)?;
            let body = match step {
                Step::Pass(index) => self.print_pass(f, &self.passes[*index], indent).map(|()| None)?,
                Step::Copy { from, to } => write!(f, "t{to} = t{from}").map(|()| None)?,
                Step::Move { from, to } => write!(f, "t{to} ⇄ t{from}").map(|()| None)?,
                Step::Repeat { name, count, swaps, body, .. } => {
                    write!(f, "repeat {name} ×{}", count.most)?;
                    count.control.iter().try_for_each(|until| write!(f, " until t{until}"))?;
                    swaps.iter().try_for_each(|(a, b)| write!(f, ", t{a} ⇄ t{b}"))?;
                    Some(body)
                }
                Step::Simulate { name, count, body, .. } => {
                    write!(f, "simulation {name} ×{}", count.most)?;
                    let steering = if count.is_paced { "at the pace of" } else { "or" };
                    count.control.iter().try_for_each(|control| write!(f, " {steering} t{control}"))?;
                    Some(body)
                }
            };
            writeln!(f)?;
            body.map_or(Ok(()), |body| self.print_steps(f, body, &format!("{indent}  ")))?;
        }
        Ok(())
    }

    fn print_pass(&self, f: &mut fmt::Formatter<'_>, pass: &Pass, indent: &str) -> fmt::Result {
        let is_render = self.kernels[pass.kernel].stage != Stage::Compute;
        for (index, part) in pass.parts.iter().enumerate() {
            if index > 0 {
                write!(f, "\n{indent}& ")?;
            }
            let reads = part.reads.iter().map(|source| match *source {
                Source::Resource(id) => format!("t{id}"),
                Source::Part(earlier) => pass.parts[earlier].name.clone(),
            });
            part.writes.iter().try_for_each(|id| write!(f, "t{id} = "))?;
            let reads = reads.collect::<Vec<_>>().join(", ");
            write!(f, "{}{}({reads})", if is_render { "render " } else { "" }, part.name)?;
            if let Workgroups::Counted(list) = pass.workgroups {
                write!(f, " over t{list}")?;
            }
            if !part.fused.is_empty() {
                write!(f, "  with {}", part.fused.join(", "))?;
            }
        }
        Ok(())
    }
}
