//! What each scheme keeps of two vortex rings, and what a step of it costs.

use std::time::Instant;

use super::rig::Rig;
use super::{Result, print_table};

const SCHEMES: [(&str, &str); 4] =
    [("MacCormack", "maccormack"), ("Verlet", "verlet"), ("reflection", "reflection"), ("leapfrog", "leapfrog")];
const STEPS: u32 = 120;

pub fn measure(rig: &Rig) -> Result<()> {
    let graph = concat!(env!("CARGO_MANIFEST_DIR"), "/src/accuracy/rings.ron").as_ref();
    let mut rows = Vec::new();
    for (name, scheme) in SCHEMES {
        let timed = |last: u32| -> Result<_> {
            let start = Instant::now();
            let log = rig.log(graph, &[format!("scheme={scheme}")], &format!("0-{last}x4"), "energy,fastest")?;
            Ok((log, start.elapsed().as_secs_f64()))
        };
        // The first run fills the cache of shaders, and the second finds the time to start.
        timed(4)?;
        let ((_, start), (log, whole)) = (timed(4)?, timed(STEPS)?);
        // The rings stretch as they pass, so their spin is a mean over the last second.
        let late = &log[log.len() - 8..];
        let spin = late.iter().map(|row| row[2]).sum::<f64>() / late.len() as f64 / log[0][2];
        let energy = log[log.len() - 1][1] / log[0][1];
        let step = 1000.0 * (whole - start) / f64::from(STEPS - 4);
        rows.push((
            name.into(),
            vec![format!("{:.1}%", 100.0 * energy), format!("{:.0}%", 100.0 * spin), format!("{step:.0}")],
        ));
    }
    print_table("Scheme", ["Energy left", "Fastest spin left", "ms a step"], &rows);
    Ok(())
}
