//! Births on meshes, curves, pictures, fields and water, against the areas, lengths and weights that they go by.

use glam::Vec3;

use super::effect_of;
use crate::harness::{Folder, Run};

const BURST: &str = "rate: 0, burst: 8000, speed: 0";
/// Two triangles that face along z. The first is red and has an area of 1/2, and the second is blue with 3/2.
const TRIANGLES: &str =
    "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nv 2 0 0 0 0 1\nv 5 0 0 0 0 1\nv 2 1 0 0 0 1\nf 1 2 3\nf 4 5 6\n";
const OCTAHEDRON: &str = "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n\
    f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n";

fn vectors<const N: usize>(mut run: Run, frame: u64) -> [Vec<Vec3>; N] {
    let outputs = run.frame(frame);
    std::array::from_fn(|index| outputs[index].values.chunks(3).map(Vec3::from_slice).collect())
}

/// Vectors of the node `p`, beside a file `it.obj`.
fn beside_mesh<const N: usize>(mesh: &str, node: &str, frame: u64, formulas: [&str; N]) -> [Vec<Vec3>; N] {
    let folder = Folder::new();
    folder.write("it.obj", mesh);
    let output = |(index, formula)| format!(r#""out{index}": (value: Formula("{formula}")),"#);
    let outputs: String = formulas.iter().enumerate().map(output).collect();
    vectors(folder.run(&format!(r#"(format: 2, fps: 10, nodes: {{"p": {node}}}, outputs: {{{outputs}}})"#)), frame)
}

/// Vectors of the first step's births, from the node `p`.
fn born<const N: usize>(node: &str, formulas: [&str; N]) -> [Vec<Vec3>; N] {
    vectors(Run::new(&effect_of(&format!(r#""p": {node}"#), &formulas)), 1)
}

/// To within four standard deviations of a binomial count.
#[track_caller]
fn assert_share(places: &[Vec3], of: usize, expected: f32, is_counted: impl Fn(Vec3) -> bool) {
    let found = places.iter().filter(|&&place| is_counted(place)).count() as f32 / of as f32;
    let deviation = (expected * (1.0 - expected) / of as f32).sqrt();
    assert!((found - expected).abs() <= 4.0 * deviation, "{found} should be {expected}");
}

#[test]
fn births_cover_a_moving_mesh_by_area_where_it_was_at_each_moment() {
    let node = r#"particles(gravity: 0, drag: 0, dies: false, emitters: points_on_mesh(rate: 20000, inherit: 0.25, speed: 0,
        scene: scene(file: "it.obj", position: Expr("(0, 0, 2 * time)"))))"#;
    let [places, velocities, ages] = beside_mesh(TRIANGLES, node, 4, ["p.position", "p.velocity", "p.age * (1, 1, 1)"]);
    assert!(places.len().abs_diff(8000) <= 1, "{}", places.len());
    assert_share(&places, 8000, 0.25, |at| at.x + at.y <= 1.0 && at.min_element() >= 0.0);
    assert_share(&places, 8000, 0.75, |at| at.x >= 2.0 && (at.x - 2.0) / 3.0 + at.y <= 1.0);
    assert_share(&places, 8000, 0.25, |at| at.y > 0.5);
    for ((place, velocity), age) in places.iter().zip(velocities).zip(ages) {
        assert!(velocity.abs_diff_eq(0.5 * Vec3::Z, 1e-3), "{velocity}");
        assert!((place.z - (2.0 * (0.4 - age.x) + 0.5 * age.x)).abs() < 1e-3, "{place} at the age of {}", age.x);
    }
}

#[test]
fn a_vertex_colour_and_a_field_thin_the_births_which_leave_along_the_normal() {
    let node = r#"points_on_mesh(scene: "it.obj", rate: 0, burst: 8000, painted: "blue", is_coloured: true,
        mask: Formula("0.5 * (position.y > 0.5)"), speed: 2, speed_variation: 0, spread: 0)"#;
    let [places, velocities, colours] = beside_mesh(TRIANGLES, node, 1, ["p.position", "p.velocity", "p.colour.xyz"]);
    assert!(places.iter().all(|at| at.x >= 2.0 && at.y > 0.5));
    assert_share(&places, 8000, 0.75 * 0.25 * 0.5, |_| true);
    assert!(velocities.iter().all(|velocity| velocity.abs_diff_eq(2.0 * Vec3::Z, 1e-3)), "{:?}", velocities[0]);
    assert!(colours.iter().all(|colour| colour.abs_diff_eq(Vec3::Z, 1e-4)), "{:?}", colours[0]);
}

#[test]
fn births_fill_the_inside_of_a_mesh_evenly() {
    let node = format!(r#"points_on_mesh(scene: "it.obj", part: "inside", {BURST})"#);
    let [places] = beside_mesh(OCTAHEDRON, &node, 1, ["p.position"]);
    assert_eq!(places.len(), 8000);
    assert!(places.iter().all(|at| at.abs().element_sum() < 1.02));
    assert_share(&places, 8000, 0.125, |at| at.abs().element_sum() < 0.5);
    assert_share(&places, 8000, 0.125, |at| at.min_element() > 0.0);
}

#[test]
fn a_mesh_with_next_to_no_inside_loses_no_births() {
    let sliver = "v 1 0 0\nv 0 1 0\nv 0 0 1\nv 0.34 0.34 0.34\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
    let node = format!(r#"points_on_mesh(scene: "it.obj", part: "inside", {BURST})"#);
    let [places] = beside_mesh(sliver, &node, 1, ["p.position"]);
    assert_eq!(places.len(), 8000);
    assert!(places.iter().all(|at| (0.98..1.04).contains(&at.element_sum())));
}

#[test]
fn births_follow_a_curve_evenly_by_length() {
    let curve = r#"curve: Curve([(0, 1), (0.5, 1), (1.2, 1), (4, 1)]), plane: "level", position: (0, 3, 0)"#;
    let [places] = born(&format!("points_on_curve({curve}, end: 0.5, thickness: 0.2, {BURST})"), ["p.position"]);
    assert!(places.iter().all(|at| (0.0..2.01).contains(&at.x) && (at.y - 3.0).abs() < 1e-5));
    assert_share(&places, 8000, 0.25, |at| at.x < 0.5);
    assert_share(&places, 8000, 0.5, |at| (at.z + 1.0).abs() < 0.05);
}

#[test]
fn births_from_a_picture_go_by_its_alpha_and_take_its_colours() {
    let halves = "if(position.x < 0.5, (1, 0, 0, 1), (0, 0.25, 0, 0.25)) * (position.y > 0.25)";
    let picture = format!(r#"picture: grid(field: Formula("{halves}"), size: (16, 8)), position: (0, 0, 1), width: 4"#);
    let [places, colours] = born(&format!("points_from_picture({picture}, {BURST})"), ["p.position", "p.colour.xyz"]);
    assert_share(&places, 8000, 0.8, |at| at.x < 0.0);
    for (at, colour) in places.iter().zip(colours) {
        assert!(at.x.abs() <= 2.0 && (0.0..=1.0).contains(&at.y) && at.z == 1.0, "{at}");
        assert!(colour.abs_diff_eq(if at.x < 0.0 { Vec3::X } else { Vec3::Y }, 1e-5), "{colour} at {at}");
    }
}

#[test]
fn births_go_by_what_a_field_has_over_its_threshold() {
    let field = r#"field: grid(field: Formula("position.z"), size: (20, 20, 20)), rate: 0, speed: 0"#;
    // z − 1/2 has an integral of 1/8 over the upper half, and a step lasts 1/60 s.
    let [places] = born(&format!("points_in_field({field}, threshold: 0.5, per_amount: 3840000)"), ["p.position"]);
    assert!(places.len().abs_diff(8000) <= 1, "{}", places.len());
    assert!(places.iter().all(|at| at.z >= 0.5));
    assert_share(&places, 8000, 0.16, |at| at.z < 0.7);
    assert_share(&places, 8000, 0.125 * 0.25, |at| at.x < 0.125 && at.y > 0.75);
    let [none] = born(&format!("points_in_field({field}, threshold: 1, burst: 100)"), ["p.position"]);
    assert!(none.is_empty());
}

#[test]
fn water_gives_spray_where_it_piles_up_and_none_where_it_only_flows() {
    // Over a stretch of 2 m it slows by 3 m/s, so 2 m of it rise at 3 m/s. That is 2 m/s too fast, over 8 m².
    let water = r#"depth: grid(field: 2, size: (32, 16), width: 8), surface: 7, threshold: 1, rate: 30000,
        velocity: Formula("(5 - 1.5 * clamp(position.x - 4, 0, 2), 1)")"#;
    let throw = "throw: 2, speed_variation: 0, spread: 0, inherit: 1, radius: 0";
    let [places, velocities] = born(&format!("spray({water}, {throw})"), ["p.position", "p.velocity"]);
    assert!(places.len().abs_diff(8000) <= 1, "{}", places.len());
    for (at, velocity) in places.iter().zip(velocities) {
        assert!((4.0..=6.0).contains(&at.x) && at.y == 7.0 && (-4.0..=0.0).contains(&at.z), "{at}");
        assert!(velocity.abs_diff_eq(Vec3::new(5.0 - 1.5 * (at.x - 4.0), 6.0, -1.0), 1e-2), "{velocity} at {at}");
    }
}

#[test]
fn white_water_gives_spray_only_where_it_outruns_its_waves() {
    // At 3 m/s, the Froude numbers are 3 and 0.5.
    let water = r#"depth: grid(field: Formula("if(position.y < 1, 0.1, 3.7)"), size: (16, 16), width: 4), velocity: (3, 0),
        foam: Formula("position.x < 2"), rapids: 0.5, threshold: 0.5, rate: 30000"#;
    let [places] = born(&format!("spray({water})"), ["p.position"]);
    assert!(places.len().abs_diff(1000) <= 1, "{}", places.len());
    assert!(places.iter().all(|at| at.x <= 2.0 && at.z >= -1.0));
}
