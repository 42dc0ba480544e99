//! What it costs to set a value before each step: `cargo bench -p eddyline --no-default-features --bench live`.

use std::time::{Duration, Instant};

use eddyline::{Device, Error, Graph, Output, Player};

const GRAPH: &str = r#"(
    format: 1,
    parameters: {"paddle": (type: Vector, default: (0, 1, 0)), "lift": (type: Scalar, default: 2)},
    nodes: {
        "source": emitter(position: (0, 0.3, 0)),
        "paddle": collider(position: Param("paddle")),
        "gas": gas(
            air: air(size: (24, 36, 24)),
            source: From("source"),
            collider: From("paddle"),
            collider_velocity: From("paddle.velocity"),
            lift: Param("lift"),
        ),
    },
    outputs: {"smoke": (value: reduce(field: From("gas.smoke")))},
)"#;
const WARM_UP: u32 = 4;
const STEPS: u32 = 40;

/// In each race, both players work out the same frames, so only the setting differs.
fn main() -> Result<(), Error> {
    let device = Device::new()?;
    println!("On {device}");
    let graph = Graph::from_text(GRAPH, ".")?;
    race("a force", &device, &graph, &graph, |player, _| player.set("lift", 2))?;
    let animated = Graph::from_text(&GRAPH.replace(r#"Param("paddle")"#, r#"Expr("(time / 2, 1, 0)")"#), ".")?;
    race("a collider", &device, &animated, &graph, |player, time| player.set("paddle", format!("{},1,0", time / 2.0)))
}

/// The two take turns, so that a busy machine slows them alike.
fn race(
    title: &str,
    device: &Device,
    plain: &Graph,
    steered: &Graph,
    set: impl Fn(&mut Player, f64) -> Result<(), Error>,
) -> Result<(), Error> {
    let play = |graph| Player::new(device, graph, &[Output::numbers("smoke")]);
    let (mut plain, mut steered) = (play(plain)?, play(steered)?);
    let step = |player: &mut Player| player.step().and_then(|()| player.array("smoke")).map(drop);
    let mut rounds = Vec::new();
    for _ in 0..WARM_UP + STEPS {
        let time = (steered.frame() + 1) as f64 / steered.fps();
        let alone = timed(|| step(&mut plain))?;
        let setting = timed(|| set(&mut steered, time))?;
        rounds.push([alone, setting, setting + timed(|| step(&mut steered))?]);
    }
    let [alone, setting, both] = [0, 1, 2].map(|column| {
        let mut times: Vec<_> = rounds[WARM_UP as usize..].iter().map(|round| round[column]).collect();
        times.sort();
        times[times.len() / 2]
    });
    let ratio = both.div_duration_f64(alone);
    println!("{title}: a step {alone:.2?}; `set` {setting:.2?}; both {both:.2?}, which is {ratio:.3}×");
    Ok(())
}

fn timed(work: impl FnOnce() -> Result<(), Error>) -> Result<Duration, Error> {
    let began = Instant::now();
    work().map(|()| began.elapsed())
}
