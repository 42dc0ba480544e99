//! What points cost: `cargo bench -p eddyline --no-default-features --bench points`. `taichi_points.py` does the same work.

use std::path::Path;
use std::time::{Duration, Instant};

use eddyline::{Device, Graph, Output, Player};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const COUNTS: [u32; 4] = [100_000, 300_000, 1_000_000, 2_000_000];
const WARM_UP_STEPS: usize = 3;
const STEPS: usize = 7;

fn main() -> Result<()> {
    let device = Device::new()?;
    println!("On {device}");
    for count in COUNTS {
        report("riding and splatted", count, &mut riders(&device, count, "moved")?)?;
    }
    let [fewest, .., most] = COUNTS;
    for (count, room) in [(fewest, fewest), (fewest, most), (most, most)] {
        let kept = format!("keep_points(moved, point_number(moved.position) < {count})");
        report(&format!("the same with deaths, in room for {room}"), count, &mut riders(&device, room, &kept)?)?;
    }
    Ok(())
}

/// Points that ride a swirl by the midpoint rule, and are splatted back to its grid.
fn riders(device: &Device, count: u32, next: &str) -> Result<Player> {
    let text = format!(
        r#"(format: 2, nodes: {{
            "flow": grid(field: Formula("(0.5 - position.z, 0, position.x - 0.5)"), size: (64, 64, 64)),
            "ride": simulation(
                state: {{"all": (
                    initial: Record(position: Formula("resample(0.5 + 0.3 * random_vector('box'), points({count}))")),
                    next: Formula("{next}"),
                )}},
                nodes: {{
                    "midway": Formula("ride.all.position + 0.5 * dt * sample(flow, ride.all.position)"),
                    "moved": Record(position: Formula("ride.all.position + dt * sample(flow, midway)")),
                }},
            ),
        }}, outputs: {{"density": (value: splat(position: From("ride.all.position"), like: From("flow")))}})"#
    );
    Ok(Player::new(device, &Graph::from_text(&text, Path::new("."))?, &[Output::numbers("density")])?)
}

/// The median time of a step, with the reading back of its density.
fn report(what: &str, count: u32, player: &mut Player) -> Result<()> {
    let step = |_| -> Result<Duration> {
        let began = Instant::now();
        let density = player.step().and_then(|()| player.array("density"))?;
        let (spent, total) = (began.elapsed(), density.values.into_iter().map(f64::from).sum::<f64>());
        let is_whole = (total / f64::from(count) - 1.0).abs() < 1e-3;
        if is_whole { Ok(spent) } else { Err(format!("{count} points came to {total}").into()) }
    };
    let mut times = (0..WARM_UP_STEPS + STEPS).map(step).collect::<Result<Vec<_>>>()?.split_off(WARM_UP_STEPS);
    times.sort();
    println!("{count} points, {what}: {:.1?} a step, {:.0?} a point", times[STEPS / 2], times[STEPS / 2] / count);
    Ok(())
}
