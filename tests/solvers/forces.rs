//! The forces that `gas` takes in a list.

use eddyline_io::Array;

use super::calm::{SIDE, disc, gas, graph};
use super::{assert_near, flow_at, numbers, peak};
use crate::harness::{assert_close, run};
use crate::lattice::Lattice;

/// The velocity that one field of a force gives to free points in a second.
fn kick(fps: u64, force: &str, field: &str) -> Array {
    let nodes = format!(
        r#""force": {force}, "free": simulation(state: {{"velocity": (
            initial: grid(field: (0, 0), size: (8, 8)), next: Formula("free.velocity + dt * ahead(force.{field})"),
        )}})"#
    );
    run(&graph(fps, &nodes, &["free"])).first(fps)
}

/// A field that points away from the middle, with a length that depends on the distance.
fn radial(length: impl Fn(f64) -> f64) -> Array {
    let vector = |[x, y, _]: [f64; 3]| {
        let distance = (x - 0.5).hypot(y - 0.5);
        [x, y].map(|along| ((along - 0.5) / distance * length(distance)) as f32)
    };
    Array { shape: vec![8, 8, 2], values: Lattice::new(&[8, 8]).centres().flat_map(vector).collect() }
}

#[test]
fn an_attractor_pulls_to_its_centre_by_each_falloff() {
    type Share = fn(f64) -> f64;
    let falloffs: [(&str, Share); 5] = [
        ("smooth", |r| (1.0 - r).max(0.0).powi(2) * (1.0 + 2.0 * r)),
        ("linear", |r| (1.0 - r).max(0.0)),
        ("hard", |r| f64::from(r < 1.0)),
        ("inverse_square", |r| 1.0 / (1.0 + r * r)),
        ("none", |_| 1.0),
    ];
    for (falloff, share) in falloffs {
        let found = kick(2, &format!(r#"attractor(strength: 3, radius: 0.4, falloff: "{falloff}")"#), "on_gas");
        assert_close(&found, &radial(|distance| -3.0 * share(distance / 0.4)), 1e-5, falloff);
    }
}

/// A disc has to move its own mass of air aside, so it gains half of the speed that it would in a vacuum.
#[test]
fn an_attractor_drives_a_puff_through_the_air() {
    let attractor = r#"attractor(centre: (1000, 0.5), strength: 2, falloff: "none")"#;
    let puff = disc(0.12, r#"position: (0.5, 0.5), amount: Expr("time == 0")"#);
    let mut run = gas(50, "open", &[("emitters", &puff), ("forces", attractor)], &["gas.velocity"]);
    let [early, late] = [2, 7].map(|frame| flow_at(&run.first(frame), [SIDE / 2, SIDE / 2, 0], 0));
    assert_near(late - early, 2.0 * 0.1 / 2.0, 0.01, "the speed that it gains");
}

#[test]
fn a_shockwave_kicks_what_it_has_passed_at_any_frame_rate() {
    let wave = r#"shockwave(strength: 3, start: 0.5, speed: 0.9, thickness: 0.2, falloff: "linear", radius: 1)"#;
    let expected = radial(|distance| {
        let passed = ((0.45 - distance) / 0.2).clamp(0.0, 1.0);
        3.0 * (1.0 - distance) * passed * passed * (3.0 - 2.0 * passed)
    });
    for fps in [1, 30] {
        assert_close(&kick(fps, wave, "on_gas"), &expected, 2e-3, &format!("the kick at {fps} fps"));
    }
}

#[test]
fn impulses_and_plain_fields_add_up_at_any_frame_rate() {
    let impulse =
        |velocity, start| format!(r#"impulse(velocity: {velocity}, start: {start}, duration: 0.01, falloff: "none")"#);
    let forces = format!("[{}, {}, (0, 0.25)]", impulse("(2, 0)", 0.0), impulse("(-0.5, 1)", 0.41));
    for fps in [3, 50] {
        let flow = gas(fps, "tiling", &[("forces", &forces)], &["gas.velocity"]).first(fps);
        assert_near(flow_at(&flow, [3, 5, 0], 0), 1.5, 1e-4, "the speed across");
        assert_near(flow_at(&flow, [3, 5, 0], 1), 1.25, 1e-4, "the speed up");
    }
}

#[test]
fn a_noise_force_is_curl_noise_within_its_radius() {
    let noise = "strength: 2, wavelength: 0.4, speed: 0, seed: 5";
    let whole = kick(1, &format!("force(on_air: curl_noise({noise}))"), "on_air");
    assert!(peak(numbers(&whole)) > 1.0);
    let lattice = Lattice::new(&[8, 8]);
    let shares = lattice.centres().map(|[x, y, _]| (1.0 - (x - 0.5).hypot(y - 0.5) / 0.4).max(0.0));
    let values = numbers(&whole).zip(shares.flat_map(|share| [share; 2])).map(|(value, share)| (value * share) as f32);
    let expected = Array { shape: whole.shape.clone(), values: values.collect() };
    let found = kick(1, &format!(r#"noise_force({noise}, radius: 0.4, falloff: "linear")"#), "on_air");
    assert_close(&found, &expected, 1e-5, "the force");
}
