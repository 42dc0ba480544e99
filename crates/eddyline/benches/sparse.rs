//! What sparse grids cost: `cargo bench -p eddyline --no-default-features --bench sparse`.

use std::path::Path;
use std::time::{Duration, Instant};

use eddyline::{Device, Graph, Output, Player};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FRAMES: usize = 7;
const PLUME: &str = "sphere(centre: (0.5, 0.3, 0.5), radius: 0.2)";
/// Smoke all through the box, so that no tile and no mask saves anything.
const FOG: &str = r#"Formula("0.6 + 0.4 * noise(wavelength: 0.5, octaves: 1)")"#;

fn main() -> Result<()> {
    let device = Device::new()?;
    println!("On {device}");
    for (what, source, first_frame, boxes) in [
        ("one plume", PLUME, 24, [(64, "never"), (1024, "always")]),
        ("a full box", FOG, 2, [(48, "never"), (48, "always")]),
    ] {
        for (cells, sparse) in boxes {
            let mut player = gas(&device, source, cells, sparse)?;
            player.seek(first_frame)?;
            let (time, live) = (median_frame(&mut player)?, player.array("cells")?.values[0]);
            let bytes = player.memory_bytes() as f32 / live;
            println!(
                "{what} in {cells}³, sparse: {sparse}: {time:.0?} a frame, {live} fine cells, {bytes:.0} bytes each"
            );
        }
    }
    Ok(())
}

fn gas(device: &Device, source: &str, cells: u32, sparse: &str) -> Result<Player> {
    let width = f64::from(cells) / 24.0;
    let text = format!(
        r#"(format: 2, fps: 30, nodes: {{
            "gas": gas(air: air(size: ({cells}, {cells}, {cells}), width: {width:?}, sparse: "{sparse}"), source: {source},
                source_velocity: (0, 1, 0)),
        }}, outputs: {{"cells": (value: point_count(field: From("gas.smoke"))), "mass": (value: integral(field: From("gas.smoke")))}})"#
    );
    Ok(Player::new(device, &Graph::from_text(&text, Path::new("."))?, &["cells", "mass"].map(Output::numbers))?)
}

fn median_frame(player: &mut Player) -> Result<Duration> {
    let frame = |_| -> Result<Duration> {
        let began = Instant::now();
        player.step().and_then(|()| player.array("mass"))?;
        Ok(began.elapsed())
    };
    let mut times = (0..FRAMES).map(frame).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[FRAMES / 2])
}
