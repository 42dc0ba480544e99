use super::{assert_within, measure};

const CELLS: u32 = 24;
const GAP: f32 = 0.5 / CELLS as f32;

/// The share of a unit cube's fine cells that the surface round some points holds, and its level's largest slope along x near it.
fn skinned(count: u32, position: &str) -> Vec<f32> {
    let nodes = format!(
        r#""n": points(count: {count}), "chance": Formula("resample(random(), n)"),
        "level": liquid_surface(position: Formula("{position}"), cells: grid(size: ({CELLS}, {CELLS}, {CELLS})))"#
    );
    let (inside, near) = ("clamp(0.5 - level / cell_size(), 0, 1)", "(abs(level) < 0.5 * cell_size())");
    let tilt = format!("sqrt(reduce({near} * normalise(gradient(level)).x^2) / reduce({near}))");
    measure(&nodes, &[&format!("integral({inside})"), &tilt]).numbers(0)
}

/// Each of a lattice's points, anywhere in its own little cube.
fn strewn(height: f32) -> String {
    let side = 2 * CELLS;
    format!("((n % {side}, floor(n / {side}^2), floor(n / {side}) % {side}) + chance.xyz) * {GAP} + (0, {height:?}, 0)")
}

#[test]
fn deep_liquid_is_flat_and_at_its_true_height_though_its_points_are_strewn() {
    let found = skinned(16 * (2 * CELLS).pow(2), &strewn(0.0));
    assert_within(found[0], 16.0 * GAP, 0.02);
    assert!(found[1] < 0.02, "{found:?}");
}

#[test]
fn a_sheet_that_is_one_point_thick_stays_whole() {
    assert_within(skinned((2 * CELLS).pow(2), &strewn(0.5))[0], 2.0 * GAP, 0.25);
}

#[test]
fn a_lone_point_is_a_drop_wherever_it_lies_in_its_cell() {
    let drops = skinned(64, "((n % 4, floor(n / 16), floor(n / 4) % 4) + 0.45 + 0.1 * chance.xyz) / 4");
    assert_within((drops[0] / 64.0 * 0.75 / std::f32::consts::PI).cbrt(), GAP, 0.2);
}
