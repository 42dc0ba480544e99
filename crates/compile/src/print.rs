//! Prints a plan for people.

use std::collections::HashMap;
use std::fmt;

use crate::{Format, Plan, Stage, Step, Texture, TextureId};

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
            Self::Rgba8 => "8unorm",
        };
        write!(f, "{}{numbers}", &"rgba"[..self.channels()])
    }
}

impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides: Vec<_> = self.size.iter().take(2 + usize::from(self.is_3d)).map(u32::to_string).collect();
        write!(f, "{} {}{}", sides.join("×"), self.format, if self.is_packed { " in strips" } else { "" })
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "textures")?;
        let uploads: HashMap<_, _> = self.uploads.iter().map(|upload| (upload.texture, upload)).collect();
        for (id, texture) in self.textures.iter().enumerate() {
            write!(f, "  t{id:<3} {:<28} {}", texture.to_string(), readable_bytes(texture.bytes()))?;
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
            writeln!(f, "  {} = t{}", output.name, output.texture)?;
        }
        let (passes, kernels, textures) = (self.passes.len(), self.kernels.len(), self.textures.len());
        write!(
            f,
            "passes: {passes}, kernels: {kernels}, textures: {textures}, memory: {}",
            readable_bytes(self.memory_bytes())
        )
    }
}

impl Plan {
    fn print_steps(&self, f: &mut fmt::Formatter<'_>, steps: &[Step], indent: &str) -> fmt::Result {
        for step in steps {
            f.write_str(indent)?;
            let body = match step {
                Step::Pass(index) => {
                    let pass = &self.passes[*index];
                    let is_render = !matches!(self.kernels[pass.kernel].stage, Stage::Compute(_));
                    write!(
                        f,
                        "t{} = {}{}({})",
                        pass.writes,
                        if is_render { "render " } else { "" },
                        pass.name,
                        list(&pass.reads)
                    )?;
                    if !pass.fused.is_empty() {
                        write!(f, "  with {}", pass.fused.join(", "))?;
                    }
                    None
                }
                Step::Copy { from, to } => write!(f, "t{to} = t{from}").map(|()| None)?,
                Step::Move { from, to } => write!(f, "t{to} ⇄ t{from}").map(|()| None)?,
                Step::Repeat { name, count, swaps, body, .. } => {
                    write!(f, "repeat {name} ×{}", count.most)?;
                    count.control.iter().try_for_each(|until| write!(f, " until t{until}"))?;
                    swaps.iter().try_for_each(|(a, b)| write!(f, ", t{a} ⇄ t{b}"))?;
                    Some(body)
                }
                Step::Simulate { name, count, body } => {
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
}

fn list(textures: &[TextureId]) -> String {
    textures.iter().map(|id| format!("t{id}")).collect::<Vec<_>>().join(", ")
}
