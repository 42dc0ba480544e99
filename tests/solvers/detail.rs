//! The forces that add detail, their masks, and following a guide.

use eddyline_io::Array;

use super::{assert_near, norm, numbers};
use crate::harness::{graph_with, run};
use crate::lattice::Lattice;

fn frame(nodes: &str, wires: &[&str], frame: u64) -> Vec<Array> {
    run(&graph_with("fps: 30,", nodes, wires).replacen("format: 1", "format: 2", 1)).frame(frame)
}

#[test]
fn shredding_turns_a_flow_and_keeps_its_speed() {
    let nodes = r#""flow": grid(field: (3, 4), size: (4, 4)),
        "turned": Formula("flow + 0.5 * shredding(flow, (4, 0), 0.5)"),"#;
    // Cayley's rotation is by twice the arctangent of half of the angle, which is here a right angle.
    let turned = &frame(nodes, &["turned"], 0)[0];
    assert_near(turned.values[0].into(), -4.0, 1e-5, "x");
    assert_near(turned.values[1].into(), 3.0, 1e-5, "y");
}

#[test]
fn disturbance_stirs_only_the_edges_that_its_mask_picks() {
    let nodes = r#""gas": gas(
            air: air(size: (48, 24), width: 2, base: (1, 0), walls: "closed"), detail: 1,
            emitters: [
                source(mask: sphere(centre: (0.5, 0.5), radius: 0.35), heat: 1),
                source(mask: sphere(centre: (1.5, 0.5), radius: 0.35), heat: 0),
            ],
            lift: 0, swirl: 0, turbulence: 0, wisps: 0, disturbance: 20, disturbance_mask: "heat", disturbance_range: (0, 0.1),
        ),
        "spin": curl(field: From("gas.velocity")),"#;
    let spin = &frame(nodes, &["spin"], 2)[0];
    let around = |centre: f64, radii: std::ops::Range<f64>| {
        let places = Lattice::new(&[48, 24]).centres().zip(numbers(spin)).collect::<Vec<_>>();
        let is_in = |[x, y, _]: [f64; 3]| radii.contains(&(2.0 * x - centre).hypot(2.0 * y - 0.5));
        norm(places.into_iter().filter(|(place, _)| is_in(*place)).map(|(_, spin)| spin))
    };
    let (edge, inside, cold) = (around(0.5, 0.25..0.45), around(0.5, 0.0..0.15), around(1.5, 0.25..0.45));
    assert!(edge > 1.0 && inside < 0.01 * edge && cold < 0.01 * edge, "{edge}, {inside} and {cold}");
}

#[test]
fn a_fine_plume_that_is_guided_stays_where_the_coarse_one_is() {
    let plume = |size: &str, guide: &str| {
        format!(
            r#"gas(air: air(size: {size}, width: 1.6), detail: 1, wisps: 0, turbulence: 1, lift: 5, {guide}
                source: sphere(centre: (0.45, 0.25), radius: 0.15))"#
        )
    };
    let nodes = format!(
        r#""coarse": {}, "guided": {}, "free": {},
        "astray": Formula("integral(abs(soften(coarsen(guided.smoke, 3)) - soften(coarse.smoke))) / integral(coarse.smoke)"),
        "adrift": Formula("integral(abs(soften(coarsen(free.smoke, 3)) - soften(coarse.smoke))) / integral(coarse.smoke)"),"#,
        plume("(24, 32)", ""),
        plume("(72, 96)", r#"guide: From("coarse.velocity"),"#),
        plume("(72, 96)", ""),
    );
    let [astray, adrift] = frame(&nodes, &["astray", "adrift"], 80).try_into().unwrap();
    let (astray, adrift) = (astray.values[0], adrift.values[0]);
    assert!(astray < 0.5 * adrift, "{astray} of the smoke is elsewhere, and {adrift} with no guide");
}
