//! What a liquid costs: `cargo bench -p eddyline --no-default-features --bench liquids`.

use std::path::Path;
use std::time::Instant;

use eddyline::{Device, Graph, Output, Player};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FRAMES: u32 = 12;

fn main() -> Result<()> {
    let device = Device::new()?;
    println!("On {device}");
    for cells in [48, 64, 96] {
        let mut player = dam_break(&device, cells)?;
        player.step().and_then(|()| player.array("points"))?;
        let began = Instant::now();
        let points =
            (0..FRAMES).try_fold(0.0, |_, _| player.step().and_then(|()| Ok(player.array("points")?.values[0])))?;
        let (step, bytes) = (began.elapsed() / FRAMES, player.memory_bytes() as f32 / points);
        println!(
            "{cells}³, {points} points: {step:.0?} a step, {:.0?} and {bytes:.0} bytes a point",
            step.div_f32(points)
        );
    }
    Ok(())
}

/// A block that fills 0.4 of a unit box's width and 0.6 of its height, with one step to each frame.
fn dam_break(device: &Device, cells: u32) -> Result<Player> {
    let text = format!(
        r#"(format: 2, fps: 60, nodes: {{
            "water": liquid(air: air(size: ({cells}, {cells}, {cells}), width: 1, walls: "closed"), most_steps: 1,
                fill: Formula("position.x < 0.4 && position.y < 0.6")),
        }}, outputs: {{"points": (value: point_count(field: From("water.points.position")))}})"#
    );
    Ok(Player::new(device, &Graph::from_text(&text, Path::new("."))?, &[Output::numbers("points")])?)
}
