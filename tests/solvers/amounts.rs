//! Gas is neither made nor lost on its way.

use eddyline_io::Array;

use super::gas::{Plume, STILL};
use super::{assert_near, numbers, peak};
use crate::lattice::Lattice;

const PUFF: (&str, &str) =
    ("source", r#"multiply(a: sphere(centre: (0.3, 0.3, 0.3), radius: 0.15), b: Expr("time < 0.1"))"#);
const WILD: [(&str, &str); 4] = [PUFF, ("swirl", "3"), ("turbulence", "8"), ("wisps", "2")];

fn total(amounts: &Array) -> f64 {
    numbers(amounts).sum()
}

/// The total in the columns of a square grid whose x passes a test.
fn total_where(amounts: &Array, is_counted: impl Fn(f64) -> bool) -> f64 {
    let places = Lattice::new(&amounts.shape).centres().zip(numbers(amounts)).collect::<Vec<_>>();
    places.into_iter().filter(|([x, ..], _)| is_counted(*x)).map(|(_, amount)| amount).sum()
}

#[test]
fn a_closed_box_keeps_its_smoke_and_its_heat_and_makes_no_new_extremes() {
    for (fps, size, edges) in
        [(20, &[21, 26][..], "slip"), (5, &[21, 26], "slip"), (10, &[18, 13], "repeat"), (10, &[8, 11, 8], "slip")]
    {
        let mut plume = Plume::new(fps, size, edges, &[&WILD[..], &[("cooling", "0")]].concat());
        let (early, late) = (plume.at(fps / 5), plume.at(2 * fps));
        for (early, late) in [(&early.smoke, &late.smoke), (&early.heat, &late.heat)] {
            assert_near(total(late) / total(early), 1.0, 1e-3, &format!("what {size:?} keeps at {fps} fps"));
            assert!(numbers(late).all(|amount| (0.0..=1.0).contains(&amount)));
        }
        let moved: f64 = numbers(&early.smoke).zip(numbers(&late.smoke)).map(|(a, b)| (a - b).abs()).sum();
        assert!(moved > total(&early.smoke), "the smoke should have been stirred");
    }
}

#[test]
fn a_moving_collider_sweeps_smoke_aside() {
    for speed in [0.6, 6.0] {
        let place = format!(r#"Expr("(max(0.9 - {speed} * max(time - 0.2, 0), 0.3), 0.3)")"#);
        let collider = format!("box(centre: {place}, extent: (0.2, 0.4))");
        let velocity = format!(r#"Expr("(-{speed} * (time > 0.2 && time < 0.2 + 0.6 / {speed}), 0)")"#);
        let piston = [("collider", &*collider), ("collider_velocity", &*velocity)];
        let mut plume = Plume::new(20, &[21, 26], "slip", &[&WILD[..], &STILL, &piston].concat());
        assert_near(total(&plume.at(4).smoke) / total(&plume.at(30).smoke), 1.0, 0.01, &format!("what {speed} leaves"));
    }
}

#[test]
fn a_still_room_does_not_pay_for_a_stirred_one() {
    let puffs = "add(a: sphere(centre: (0.25, 0.3), radius: 0.15), b: sphere(centre: (0.75, 0.3), radius: 0.15))";
    let source = format!(r#"multiply(a: {puffs}, b: Expr("time < 0.1"))"#);
    let rooms = [
        ("source", &*source),
        ("collider", "box(centre: (0.5, 0.5), extent: (0.1, 9))"),
        (
            "force",
            "multiply(a: vortex(centre: (0.25, 0.5), radius: 0.12, strength: 6), b: box(centre: (0, 0.5), extent: (1, 9)))",
        ),
        ("wisps", "2"),
    ];
    let mut plume = Plume::new(20, &[24, 24], "slip", &[&STILL[..], &rooms].concat());
    let (early, late) = (plume.at(3).smoke, plume.at(40).smoke);
    for is_left in [true, false] {
        let [early, late] = [&early, &late].map(|smoke| total_where(smoke, |x| (x < 0.5) == is_left));
        assert_near(late / early, 1.0, 5e-3, "what a room keeps");
    }
}

#[test]
fn faint_smoke_is_thick_smoke_scaled_down() {
    let [thick, faint] = ["1", "0.0000009536743164"].map(|smoke| {
        let changes = [&WILD[..], &[("smoke", smoke), ("heat", "0"), ("source_velocity", "(1, 1)")]].concat();
        Plume::new(20, &[21, 26], "slip", &changes).at(15).smoke
    });
    assert!(peak(numbers(&thick)) > 0.3);
    assert!(peak(numbers(&thick).zip(numbers(&faint)).map(|(thick, faint)| thick - faint * 2_f64.powi(20))) < 1e-3);
}

#[test]
fn smoke_thins_as_its_gas_swells_and_keeps_its_total() {
    let fire = [PUFF, ("fuel", "1"), ("soot", "0"), ("expansion", "4")];
    let mut plume = Plume::new(40, &[24, 24], "slip", &[&STILL[..], &fire].concat());
    let (early, late) = (plume.at(5).smoke, plume.at(30).smoke);
    assert_near(total(&late) / total(&early), 1.0, 1e-3, "what is kept");
    // The flame falls from 1 to 0 in half a second, so the gas swells e times, less what the box squeezes back.
    let middle = f64::from(late.values[14 * 48 + 14]);
    assert!((0.36..0.46).contains(&middle), "{middle} is left in the middle");
}

#[test]
fn a_unit_of_fuel_leaves_its_soot_once_the_flame_is_out() {
    for fuel in [0.2, 2.0] {
        let text = fuel.to_string();
        let fire = [PUFF, ("smoke", "0"), ("fuel", &*text), ("soot", "0.5"), ("burn_time", "2")];
        let mut plume = Plume::new(10, &[16, 16], "slip", &[&STILL[..], &fire].concat());
        let middle = 9 * 32 + 9;
        let (burning, out) = (plume.at(2), plume.at(42));
        assert!(fuel < 1.0 || burning.smoke.values[middle] == 0.0, "smoke shows in the flame");
        assert_near(out.smoke.values[middle].into(), 0.5 * fuel, 1e-4, "the soot");
    }
}

#[test]
fn a_wind_carries_smoke_out_of_an_open_side_and_brings_none_in() {
    let tunnel = r#"boundary(
        field: grid(field: (1, 0), size: (24, 24), location: "faces", edges: "slip"),
        left: "wall", left_value: (1, 0), right: "clamp",
    )"#;
    let source = r#"multiply(a: box(centre: (0, 0.5), extent: (1, 0.4)), b: Expr("time < 0.05"))"#;
    let changes = [("air", tunnel), ("source", source), ("source_velocity", "(1, 0)")];
    let mut plume = Plume::new(20, &[24, 24], "", &[&STILL[..], &changes].concat());
    // The slab is 0.55 long, so 0.3 of it is left when its front is 0.25 past the side.
    let [whole, leaving, gone] = [6, 15, 30].map(|frame| total(&plume.at(frame).smoke) / (48.0 * 48.0 * 0.4));
    assert_near(whole, 0.55, 0.03, "the slab");
    assert_near(leaving, whole - 0.25, 0.02, "what has not yet left");
    assert_near(gone, 0.0, 1e-3, "what stays behind");
}
