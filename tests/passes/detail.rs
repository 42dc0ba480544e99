//! Cubic sampling and displacement, against polynomials and a moved ball.

use super::{STRAIGHT, assert_near, outputs, pixels};
use crate::harness::assert_close;

#[test]
fn a_cubic_read_of_a_quadratic_is_that_quadratic_plus_the_splines_variance() {
    let field = "grid(position.x^2 + 2 * position.y^2 + position.x * position.z, (16, 16, 16))";
    let place = "pack(0.3 + 0.4 * position.x, 0.3 + 0.4 * position.y, 0.41)";
    let node = format!(r#"grid(field: Formula("sample_cubic_3d({field}, {place})"), size: (23, 23))"#);
    let [read] = outputs(&node, ["value"]);
    for ([x, y, _], found) in pixels(&read) {
        let (x, y) = (0.3 + 0.4 * x, 0.3 + 0.4 * y);
        // A cubic B-spline's variance is a third of a cell squared.
        assert_near(&found, &[x * x + 2.0 * y * y + 0.41 * x + 3.0 / 3.0 / 256.0], 5e-4, (x, y));
    }
}

#[test]
fn a_displacement_moves_the_smoke_and_the_fire_in_the_picture_and_its_passes() {
    let render = |x: f64, displacement: f64| {
        let ball =
            format!("grid(field: sphere(centre: ({x}, 0.5, 0.5), radius: 0.25, softness: 0.2), size: (32, 32, 32))");
        let fire =
            format!("density: {ball}, emission: multiply(a: {ball}, b: (2, 1, 0, 0)), thickness: 4, whiteness: 0");
        outputs(&STRAIGHT.stage(&format!("{fire}, displacement: ({displacement}, 0, 0)")), ["linear", "emission"])
    };
    // It is eased towards its limit of two cells, so this much comes to one.
    let displaced = render(0.5, 1.0 / 32.0 / 0.75_f64.sqrt());
    for (found, expected) in displaced.iter().zip(render(0.5 - 1.0 / 32.0, 0.0)) {
        assert_close(found, &expected, 0.01, "the moved ball");
    }
}
