//! Lists of emitters and colliders, and the fields that emitters give.

use std::f64::consts::PI;

use eddyline_compile::Target;
use eddyline_io::Array;

use super::calm::{SIDE, at, disc, gas, graph, moment, node, total};
use super::{assert_near, flow_at, numbers, peak};
use crate::harness::{effect, plan, run};

const MIDDLE: &str = "position: (0.5, 0.5)";
const AT_FIRST: &str = r#"amount: Expr("time < 0.1")"#;

#[test]
fn an_emitter_adds_as_much_at_any_frame_rate_and_any_speed() {
    let moving = r#"position: Expr("(0.2 + 0.6 * time, 0.5)"), mode: "add", smoke: 3, amount: Keys([(0, 0), (1, 2)])"#;
    for (fps, radius) in [(2, 0.1), (30, 0.1), (2, 0.006)] {
        let smoke = gas(fps, "closed", &[("emitters", &disc(radius, moving))], &["gas"]).first(fps);
        assert_near(total(&smoke) / (PI * radius * radius), 3.0, 0.12, &format!("what {radius} adds at {fps} fps"));
    }
}

/// s′ = r − k·s, so s = r·(1 − exp(−k·t)) / k.
#[test]
fn what_is_added_balances_what_fades_at_any_frame_rate() {
    let emitter = disc(0.2, &format!(r#"{MIDDLE}, mode: "add", smoke: 3"#));
    for fps in [5, 40] {
        let smoke = gas(fps, "closed", &[("emitters", &emitter), ("thinning", "2")], &["gas"]).first(fps);
        assert_near(at(&smoke, 0.5, 0.5)[0], 1.5 * (1.0 - (-2.0_f64).exp()), 0.01, &format!("the smoke at {fps} fps"));
    }
}

#[test]
fn in_thicker_smoke_an_emitter_leaves_it_sets_it_or_adds_to_it() {
    let cloud = disc(0.4, &format!("{MIDDLE}, smoke: 2, {AT_FIRST}"));
    for (mode, expected) in [("top_up", 2.0), ("set", 0.5), ("add", 2.5)] {
        let emitters = format!("[{cloud}, {}]", disc(0.1, &format!(r#"{MIDDLE}, smoke: 0.5, mode: "{mode}""#)));
        let smoke = gas(10, "closed", &[("emitters", &emitters)], &["gas"]).first(10);
        assert_near(at(&smoke, 0.5, 0.5)[0], expected, 1e-4, mode);
        assert_near(at(&smoke, 0.8, 0.5)[0], 2.0, 1e-4, "the cloud around it");
    }
}

#[test]
fn each_emitter_gives_its_own_gas_and_blows_its_own_way() {
    let jet = |x, rest| format!("Record(mask: box(centre: ({x}, 0.5), extent: (0.25, 0.5), softness: 0), {rest})");
    let (up, down) = (jet(0.25, "velocity: (0, 1), smoke: 2, heat: 0"), jet(0.75, "velocity: (0, -1), heat: 3"));
    let wires = ["gas.smoke", "gas.heat", "gas.velocity"];
    let [smoke, heat, flow] =
        gas(50, "tiling", &[("emitters", &format!("[{up}, {down}]"))], &wires).frame(3).try_into().unwrap();
    for (x, expected, speed) in [(0.25, [2.0, 0.0], 1.0), (0.75, [1.0, 3.0], -1.0)] {
        assert_eq!([at(&smoke, x, 0.5)[0], at(&heat, x, 0.5)[0]], expected);
        assert_near(flow_at(&flow, [(x * SIDE as f64) as usize, SIDE / 2, 0], 1), speed, 0.05, "its speed");
    }
}

/// An ellipse's area is π·a·b, and its mean x·y, once it is turned by 45°, is (a² − b²) / 8.
#[test]
fn an_emitter_is_scaled_then_turned_then_placed_and_each_takes_a_wire() {
    let wired = |numbers| format!("reroute(field: {numbers})");
    let inputs = format!("position: {}, angle: {}, scale: {}", wired("(0.5, 0.4)"), wired("45"), wired("(1.5, 0.5)"));
    let smoke = gas(10, "closed", &[("emitters", &disc(0.2, &inputs))], &["gas"]).first(1);
    let mean = |weight: fn(f64, f64) -> f64| moment(&smoke, weight) / total(&smoke);
    assert_near(total(&smoke), PI * 0.3 * 0.1, 1e-3, "its area");
    assert_near(mean(|_, y| y), 0.4, 1e-3, "its height");
    assert_near(mean(|x, y| (x - 0.5) * (y - 0.4)), (0.09 - 0.01) / 8.0, 2e-4, "its slant");
}

#[test]
fn colours_mix_by_the_smoke_that_each_brings_and_no_colour_is_white() {
    let adding = |x, rest| disc(0.2, &format!(r#"position: ({x}, 0.5), mode: "add", {rest}"#));
    let [red, blue, plain] =
        [adding(0.3, "colour: (1, 0, 0)"), adding(0.5, "colour: (0, 0.5, 1), smoke: 3"), adding(0.7, "smoke: 2")];
    let emitters = format!("[{red}, {blue}, {plain}]");
    let colour = gas(10, "closed", &[("emitters", &emitters)], &["gas.colour"]).first(10);
    for (x, expected) in [(0.2, [1.0, 0.0, 0.0, 1.0]), (0.4, [1.0, 1.5, 3.0, 4.0]), (0.6, [2.0, 3.5, 5.0, 5.0])] {
        let found = at(&colour, x, 0.5);
        assert!(peak(found.iter().zip(expected).map(|(a, b)| a - b)) < 1e-4, "{found:?} at {x}");
    }
}

#[test]
fn stirring_mixes_two_colours_and_keeps_the_total_of_each() {
    let puff = |x, colour| disc(0.12, &format!("position: ({x}, 0.4), colour: {colour}, {AT_FIRST}"));
    let emitters = format!("[{}, {}]", puff(0.36, "(1, 0, 0)"), puff(0.64, "(0, 0, 1)"));
    let mut run = gas(20, "closed", &[("emitters", &emitters), ("turbulence", "8"), ("lift", "3")], &["gas.colour"]);
    let channel = |colour: &Array, channel| Vec::from_iter(numbers(colour).skip(channel).step_by(4));
    let (early, late) = (run.first(4), run.first(60));
    for index in [0, 2, 3] {
        let [early, late] = [&early, &late].map(|colour| channel(colour, index).iter().sum::<f64>());
        assert_near(late / early, 1.0, 2e-3, "what is kept");
    }
    let [red, green, blue, smoke] = [0, 1, 2, 3].map(|index| channel(&late, index));
    let share = |of: &dyn Fn(usize) -> f64| (0..smoke.len()).map(of).sum::<f64>() / smoke.iter().sum::<f64>();
    assert_eq!(peak(green), 0.0);
    assert!(share(&|cell| red[cell].min(blue[cell])) > 0.05, "they should have mixed");
    // MacCormack's limiter clamps each field alone, so their sum strays a little from the smoke.
    assert_near(share(&|cell| (red[cell] + blue[cell] - smoke[cell]).abs()), 0.0, 0.08, "the smoke of neither colour");
}

#[test]
fn only_a_colour_takes_more_memory_than_a_plain_source() {
    let memory = |input, emitter: &str| {
        let text = graph(30, &node("closed", &[(input, emitter)]), &["gas"]);
        plan(&effect(&text), &Target::default()).resources.iter().map(|resource| resource.bytes()).sum::<u64>()
    };
    let plain = memory("source", "sphere()");
    assert_eq!(memory("emitters", "[sphere()]"), plain);
    assert!(memory("emitters", "source(mask: sphere(), colour: (1, 0, 0))") > plain);
}

#[test]
fn a_further_field_and_cold_fuel_are_carried_with_no_smoke_around_them() {
    let mask = r#"Formula("sphere((0.25, 0.5), 0.1) * (time == 0)")"#;
    let emitter = format!("Record(mask: {mask}, velocity: (0.5, 0), smoke: 0, heat: 0, fuel: 1, dust: 2)");
    let air = format!(r#"grid(field: (0.5, 0), size: ({SIDE}, {SIDE}), location: "faces", edges: "repeat")"#);
    let changes = [("air", &*air), ("emitters", &*emitter), ("fading", "Record(dust: 0.7)")];
    let mut run = gas(20, "", &changes, &["gas.gas.dust", "gas.gas.fuel"]);
    let (early, late) = (run.frame(4), run.frame(20));
    let middle = |field| moment(field, |x, _| x) / total(field);
    assert_near(total(&early[0]) / total(&early[1]), 2.0 * (-0.7 * 0.2_f64).exp(), 0.07, "the dust in each fuel");
    for (field, rate) in [(0, 0.7), (1, 0.0_f64)] {
        assert_near(middle(&late[field]) - middle(&early[field]), 0.4, 0.25 / SIDE as f64, "how far it has gone");
        assert_near(total(&late[field]) / total(&early[field]), (-rate * 0.8).exp(), 2e-3, "what is left");
    }
}

#[test]
fn each_collider_moves_the_air_at_its_own_speed() {
    let block = |x, speed| {
        let shape = "box(centre: (0, 0), extent: (0.25, 0.26), softness: 0)";
        format!(r#"collider(shape: {shape}, position: Expr("({x}, 0.5 + {speed} * (time - 0.1))"))"#)
    };
    let colliders = format!("[{}, {}]", block(0.25, 0.5), block(0.75, -0.25));
    let flow = gas(10, "open", &[("colliders", &colliders)], &["gas.velocity"]).first(1);
    for (column, speed) in [(SIDE / 4, 0.5), (3 * SIDE / 4, -0.25)] {
        (9..=15).for_each(|row| assert_near(flow_at(&flow, [column, row, 0], 1), speed, 1e-5, "a face's speed"));
    }
}

#[test]
fn a_ready_group_shows_its_colliders_and_gives_up_its_own_source_for_the_emitters() {
    let colliders = "[sphere(centre: (0.2, 0.8)), sphere(centre: (0.8, 0.8))]";
    let nodes = format!(
        r#""plume": smoke_2d(size: (16, 16), width: 1, transparent: true, emitters: [sphere()], colliders: {colliders})"#
    );
    let [image, smoke] = run(&graph(60, &nodes, &["plume", "plume.smoke"])).frame(1).try_into().unwrap();
    assert_eq!([0.2, 0.5, 0.8].map(|x| at(&image, x, 0.8)[3]), [1.0, 0.0, 1.0]);
    assert_eq!([0.1, 0.5].map(|y| at(&smoke, 0.5, y)[0]), [0.0, 1.0]);
}
