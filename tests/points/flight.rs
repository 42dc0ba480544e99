//! Forces and collisions, against the closed forms of their flights.

use super::{assert_near, at_time};
use crate::harness::Folder;

const GRAVITY: f32 = 9.81;
/// 200 points, each with three random numbers.
const CROWD: &str = r#""luck": Formula("random_for(points(200))")"#;

fn flown<const N: usize>(start: &str, inputs: &str, fields: [&str; N], fps: u32, seconds: f64) -> [Vec<f32>; N] {
    let nodes = format!(r#"{CROWD}, "it": particles(initial: Record({start}), dies: false, {inputs})"#);
    at_time(&nodes, fields, fps, seconds)
}

#[test]
fn forces_and_a_drag_of_their_own_are_the_same_at_any_frame_rate() {
    let start = r#"position: Formula("0 * luck.xyz"), drag: Formula("floor(2 * luck.x) * 30")"#;
    let inputs =
        r#"drag: 0, gravity: 0, forces: [(0, 0, 6), impulse(velocity: (2, 0, 0), start: 0.8, falloff: "none")]"#;
    for fps in [3, 60] {
        let [drag, kicked, z] = flown(start, inputs, ["it.drag", "it.velocity.x", "it.position.z"], fps, 1.0);
        let fall = |drag: &f32| if *drag == 0.0 { 3.0 } else { 6.0 / drag * (1.0 - 1.0 / drag) };
        assert_near(&z, &Vec::from_iter(drag.iter().map(fall)), 1e-4);
        assert!(drag.iter().zip(kicked).all(|(drag, speed)| *drag > 0.0 || (speed - 2.0).abs() < 1e-3));
    }
}

#[test]
fn tracers_keep_to_their_circle() {
    let inputs = r#"rides: true, flow: Formula("tau * (-position.y, position.x, 0)")"#;
    let [x, y] = flown(r#"position: Formula("(1, 0, luck.x)")"#, inputs, ["it.position.x", "it.position.y"], 60, 1.25);
    // Euler's rule would end 51% too far out.
    assert_near(&[x[0], y[0]], &[0.0, 1.0], 0.016);
}

/// The height of what was dropped from 1.
fn bounced(bounce: f32, seconds: f32) -> f32 {
    let (mut speed, mut left) = ((2.0 * GRAVITY).sqrt() * bounce, seconds - (2.0 / GRAVITY).sqrt());
    while left > 2.0 * speed / GRAVITY {
        (speed, left) = (speed * bounce, left - 2.0 * speed / GRAVITY);
    }
    (speed - 0.5 * GRAVITY * left) * left
}

#[test]
fn bounces_and_slides_are_exact_on_a_ground_a_thin_box_and_a_mesh() {
    let folder = Folder::new();
    let sheet = folder.write("sheet.obj", "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 4 3 2 1\n");
    let mesh = format!("colliders: mesh_collider(scene: {sheet:?})");
    // Some are dropped from 1. The rest skid along from 3 units a second.
    let start = r#"position: Formula("(0, 0.0001 + (luck.x < 0.5), luck.y)"), velocity: Formula("(3 * (luck.x >= 0.5), 0, 0)")"#;
    for floor in ["ground: true", "colliders: box(centre: (0, -0.001, 0), extent: (20, 0.002, 20))", &mesh] {
        for fps in [4, 60] {
            let inputs = format!("drag: 0, bounce: 0.7, friction: 0.5, {floor}");
            let [x, y] = flown(start, &inputs, ["it.position.x", "it.position.y"], fps, 1.75);
            let end = |x: &f32| if *x < 0.1 { [0.0, bounced(0.7, 1.75)] } else { [9.0 / GRAVITY, 0.0] };
            let found = Vec::from_iter(x.iter().zip(&y).flat_map(|(x, y)| [*x, *y]));
            assert_near(&found, &Vec::from_iter(x.iter().flat_map(end)), if fps == 4 { 0.12 } else { 0.002 });
            assert_near(&y, &Vec::from_iter(x.iter().map(|x| end(x)[1])), 0.002);
        }
    }
}

#[test]
fn a_fast_thin_paddle_bats_every_point() {
    let paddle = r#"collider(shape: box(centre: 0, extent: (0.002, 4, 4)), position: Expr("(5 * time - 0.1, 0, 0)"))"#;
    let inputs = format!("drag: 0, gravity: 0, bounce: 0.5, colliders: {paddle}");
    let [speed] = flown(r#"position: Formula("luck.xyz")"#, &inputs, ["it.velocity.x"], 10, 0.5);
    assert_near(&speed, &[7.5; 200], 1e-3);
}

#[test]
fn none_gets_through_a_shaken_sheet() {
    let folder = Folder::new();
    let sheet = folder.write("sheet.obj", "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 1 2 3 4\n");
    let inputs = format!(
        r#"colliders: mesh_collider(scene: scene(file: {sheet:?}, position: Expr("(0, 0.3 * sin(9 * time), 0)")))"#
    );
    let start = r#"position: Formula("luck.xyz + 0.01"), velocity: Formula("(0, -50 * luck.z, 0)")"#;
    let [height] = flown(start, &inputs, ["it.position.y - 0.3 * sin(9 * time)"], 20, 2.0);
    assert!(height.iter().all(|height| *height > 0.0), "{height:?}");
}

#[test]
fn they_slide_round_a_thin_bowl_and_gain_no_energy() {
    let inputs = r#"drag: 0, bounce: 0, friction: 0, colliders: Formula("min(sphere(0, 0.503), 1 - sphere(0, 0.5))")"#;
    let fields = ["length(it.position)", "it.position.x", "it.position.y + dot(it.velocity, it.velocity) / 19.62"];
    let [radius, x, energy] = flown(r#"position: Formula("(-0.499, 0, 0 * luck.x)")"#, inputs, fields, 60, 0.8);
    // A pendulum of this length that starts level gets to the other side in 0.84 s.
    assert!(radius[0] < 0.5 && x[0] > 0.47 && (-0.1..0.0).contains(&energy[0]), "{} {} {}", radius[0], x[0], energy[0]);
}

#[test]
fn what_sticks_turns_over_with_its_collider() {
    let inputs = r#"on_hit: "stick",
        colliders: collider(shape: box(centre: 0, extent: 0.5), position: 0, angle: Expr("180 * max(time - 0.5, 0)"))"#;
    let start = r#"position: Formula("(0.4 * luck.x - 0.2, 0.4, 0)")"#;
    let [x, y, first] = flown(start, inputs, ["it.position.x", "it.position.y", "0.4 * luck.x - 0.2"], 30, 1.5);
    assert_near(&y, &[-0.25; 200], 1e-3);
    assert_near(&x, &Vec::from_iter(first.iter().map(|x| -x)), 0.005);
}

#[test]
fn a_hit_can_kill() {
    let nodes =
        r#""it": particles(initial: Formula("(points(3), 1 + points(3))"), ground: true, on_hit: "die", drag: 0)"#;
    let [id, age, impact] = at_time(nodes, ["it.id", "it.died.age", "it.died.impact"], 2, 0.5);
    assert_near(&[id, age, impact].concat(), &[1.0, 2.0, (2.0 / GRAVITY).sqrt(), (2.0 * GRAVITY).sqrt()], 1e-3);
}
