//! Shallow water, against exact solutions and the laws that it must keep.

use super::basin::{Basin, CHANNEL, GRAVITY, POND, dam, even, island, peak, relative_error, total};
use super::{assert_near, refusal};
use crate::harness::largest_difference;

const SIDES: [&str; 4] = ["left", "right", "bottom", "top"];

/// The depth at x/t after a dam 1 m deep fails: Stoker's solution, or Ritter's if the bed beyond is dry.
fn dam_break(speed: f64, beyond: f64) -> f64 {
    let wave = GRAVITY.sqrt();
    let fan = (2.0 * wave - speed).clamp(0.0, 3.0 * wave).powi(2) / (9.0 * GRAVITY);
    if beyond == 0.0 {
        return fan;
    }
    let behind_fan = |depth: f64| 2.0 * (wave - (GRAVITY * depth).sqrt());
    let behind_bore = |depth: f64| (depth - beyond) * (GRAVITY * (depth + beyond) / (2.0 * depth * beyond)).sqrt();
    let (plateau, _) = (0..50).fold((beyond, 1.0), |(low, high), _| {
        let middle = f64::midpoint(low, high);
        if behind_fan(middle) > behind_bore(middle) { (middle, high) } else { (low, middle) }
    });
    let bore = plateau * behind_fan(plateau) / (plateau - beyond);
    if speed < bore { fan.max(plateau) } else { beyond }
}

#[test]
fn a_lake_stays_still_at_any_altitude_behind_walls_or_beside_a_sea() {
    for (base, edges) in [(0.0, "closed"), (1000.0, "closed"), (1000.0, "sea")] {
        let depth = |x, y| (1.0 - island(x, y)).max(0.0);
        let inputs = format!(r#"edges: "{edges}", sea_level: {}"#, base + 1.0);
        let water = POND.flood(|x, y| base + island(x, y), depth, &inputs).at(3.0);
        assert_eq!(water.depth, POND.tabulate(depth).values, "at {base} m, with {edges} edges");
        assert_eq!((peak(&water.velocity), peak(&water.foam)), (0.0, 0.0), "at {base} m, with {edges} edges");
    }
}

#[test]
fn a_flood_over_dry_land_keeps_every_drop_and_ignores_its_altitude() {
    let [low, high] = [0.0, 1000.0].map(|base| {
        let mut flood = POND.flood(|x, y| base + island(x, y), dam(4.0, 1.0, 0.0), "");
        for second in 1..6 {
            assert_near(flood.at(second.into()).volume, 64.0, 1e-4, "the volume");
        }
        flood.at(6.0).depth
    });
    assert!(low[15] > 0.05, "it should reach the far corner");
    assert_eq!(low, high);
}

#[test]
fn water_falling_down_cliffs_is_neither_made_nor_lost() {
    let crags = |x: f64, y: f64| 20.0 * (x * y * 12.9898).sin();
    assert_near(POND.flood(crags, even(0.25), "").at(3.0).volume, 64.0, 1e-4, "the volume");
}

#[test]
fn a_bed_stored_as_f16_loses_no_water() {
    let bed = r#"bed: grid(field: From("ground"), size: (16, 16), width: 16, precision: "f16")"#;
    assert_near(POND.flood(island, dam(4.0, 1.0, 0.0), bed).at(2.0).volume, 64.0, 1e-4, "the volume");
}

#[test]
fn dam_breaks_match_stoker_and_ritter_along_either_axis() {
    for (beyond, limit) in [(0.2, 0.006), (0.0, 0.012)] {
        let basin = Basin { size: [256, 1], width: 20.0, ..POND };
        let exact = basin.tabulate(|x, _| dam_break(x - 10.0, beyond)).values;
        let start = dam(10.0, 1.0, beyond);
        let along_x = basin.flood(even(0.0), &start, "").at(1.0).depth;
        let turned = Basin { size: [1, 256], width: 20.0 / 256.0, ..POND };
        let along_y = turned.flood(even(0.0), |x, y| start(y, x), "").at(1.0).depth;
        assert_near(relative_error(&along_x, &exact), 0.0, limit, "the error in depth");
        assert_near(largest_difference(&along_x, &along_y), 0.0, 1e-5, "the difference between the axes");
    }
}

/// Thacker 1981: in a parabolic bowl, a flat surface rocks for ever, wetting one bank as it dries the other.
#[test]
fn water_rocks_in_a_bowl_as_thacker_found() {
    let basin = Basin { size: [256, 1], width: 16.0, ..POND };
    let rate = std::f64::consts::TAU / 8.0;
    let bowl = |x: f64| (rate * x).powi(2) / (2.0 * GRAVITY);
    let depth = |x: f64, time: f64| (bowl(5.0) - bowl(x - 8.0 - (rate * time).cos())).max(0.0);
    let found = basin.flood(|x, _| bowl(x - 8.0), |x, _| depth(x, 0.0), "").at(4.0).depth;
    assert_near(relative_error(&found, &basin.tabulate(|x, _| depth(x, 4.0)).values), 0.0, 0.005, "the error in depth");
}

#[test]
fn the_shortest_ripples_do_not_grow() {
    let chequers = |x: f64, y: f64| 4.0 + 0.001 * ((x.floor() + y.floor()) % 2.0 - 0.5);
    for edges in ["closed", "sea"] {
        // Gravity is such that a frame needs just under three steps, so each is as long as it can be.
        let inputs = format!(r#"edges: "{edges}", sea_level: 4, gravity: 62"#);
        let water = POND.flood(even(0.0), chequers, &inputs).at(5.0);
        assert_near(largest_difference(&water.depth, &[4.0; 256]), 0.0, 0.002, "the height of the ripples");
    }
}

#[test]
fn a_round_splash_keeps_the_symmetries_of_the_grid() {
    let radius = |x: f64, y: f64| (x - 8.0).hypot(y - 8.0);
    for edges in ["closed", "open"] {
        let column = |x, y| if radius(x, y) < 3.0 { 2.0 } else { 0.0 };
        let inputs = format!(r#"edges: "{edges}", roughness: 0.03"#);
        let water = POND.flood(|x, y| 0.03 * radius(x, y), column, &inputs).at(2.0);
        assert!(water.depth[8] > 0.01 && peak(&water.foam) > 0.1, "it should have spread and foamed");
        let images: [fn(usize, usize) -> usize; 3] =
            [|x, y| y * 16 + 15 - x, |x, y| (15 - y) * 16 + x, |x, y| x * 16 + y];
        for (field, tolerance) in [(&water.depth, 1e-4), (&water.foam, 1e-2)] {
            for image in images {
                let mirrored: Vec<_> = (0..256).map(|cell| field[image(cell % 16, cell / 16)]).collect();
                assert_near(largest_difference(field, &mirrored), 0.0, tolerance, "the asymmetry");
            }
        }
    }
}

#[test]
fn friction_slows_a_current_exponentially() {
    let water = CHANNEL.flood(even(0.0), even(0.1), "velocity: (1, 0), friction: 0.2").at(2.0);
    assert_near(water.velocity[2 * 32].into(), (-0.4_f64).exp(), 5e-3, "the speed in the middle");
}

#[test]
fn a_river_settles_at_mannings_depth_and_leaves_by_an_open_side() {
    let inputs = r#"spring: box(centre: (0, 0), extent: (4, 9)), spring_rate: 0.2, roughness: 0.05, right: "open""#;
    let mut flood = CHANNEL.flood(|x, _| -0.02 * x, even(0.2), inputs);
    let (earlier, water) = (flood.at(55.0), flood.at(60.0));
    // q = depth^(5/3) · √slope / n.
    let expected = (0.2 * 0.05 / 0.02_f64.sqrt()).powf(0.6);
    assert_near(water.depth[32].into(), expected, 0.01 * expected, "the depth halfway");
    assert_near(water.volume, earlier.volume, 0.01, "the volume, after a further 1 m³ has come in,");
}

#[test]
fn a_river_that_is_settled_from_dry_starts_with_its_discharge_at_mannings_depth() {
    let basin = Basin { size: [128, 2], width: 64.0, ..POND };
    let inputs = r#"spring: box(centre: (0, 0), extent: (4, 9)), spring_rate: 0.2, roughness: 0.05, right: "open",
        settle: true, tolerance: 0.02"#;
    let water = basin.flood(|x, _| 1000.0 - 0.02 * x, even(0.0), inputs).at(0.0);
    let expected = (0.2 * 0.05 / 0.02_f64.sqrt()).powf(0.6);
    for cell in [32, 64, 96] {
        assert_near(water.depth[cell].into(), expected, 0.02 * expected, "the depth");
    }
    assert_near((water.depth[127] * water.velocity[2 * 128]).into(), 0.2, 0.03 * 0.2, "the outflow");
}

#[test]
fn a_river_with_no_way_out_fails_to_settle_and_says_so() {
    let inputs = "spring: sphere(centre: (3, 3), radius: 1.5), settle: true, most_settling_steps: 256";
    let message = refusal(POND.flood(even(0.0), even(0.0), inputs).run);
    assert!(message.contains("water/start") && message.contains("give it a way out"), "{message}");
}

#[test]
fn water_that_leaves_a_cell_by_every_face_takes_no_more_than_it_holds() {
    let outward = "velocity: multiply(a: clamp(field: subtract(a: position(), b: 8.5), low: -0.1, high: 0.1), b: 300)";
    assert_near(POND.flood(even(0.0), even(0.01), outward).at(0.5).volume, 2.56, 1e-5, "the volume");
}

#[test]
fn water_runs_off_the_side_that_is_open_as_from_a_broken_dam() {
    for (side, cell) in SIDES.into_iter().zip([8 * 16, 8 * 16 + 15, 8, 15 * 16 + 8]) {
        let water = POND.flood(even(0.0), even(1.0), &format!(r#"{side}: "open""#)).at(4.0);
        let ritter = 8.0 / 27.0 * GRAVITY.sqrt() * 16.0 * 4.0;
        assert_near(256.0 - water.volume, ritter, 0.15 * ritter, &format!("the loss by the {side}"));
        assert!(water.depth[cell] < 0.6 && water.depth[255 - cell] > 0.9, "it should leave by the {side}");
    }
}

#[test]
fn a_wave_leaves_for_the_sea_with_little_echo() {
    let swell = |x: f64, _| 1.0 + 0.02 * (-(x - 16.0).powi(2) / 8.0).exp();
    let water = CHANNEL.flood(even(0.0), swell, r#"left: "sea", right: "sea", sea_level: 1"#).at(9.0);
    assert_near(largest_difference(&water.depth, &[1.0; 128]), 0.0, 0.001, "what is left of the wave");
}

#[test]
fn a_swinging_sea_sends_in_waves_of_half_its_swing() {
    let inputs = r#"left: "sea", sea_level: Expr("1 + 0.02 * sin(tau * time / 4)")"#;
    let depth = CHANNEL.flood(even(0.0), even(1.0), inputs).at(6.0).depth;
    assert_near(largest_difference(&depth, &[1.0; 128]), 0.01, 0.001, "the height of the waves");
}

#[test]
fn the_sea_floods_dry_land_up_to_its_level() {
    let water = POND.flood(|x, _| 0.1 * x, even(0.0), r#"left: "sea", sea_level: 0.8, friction: 0.5"#).at(40.0);
    let lake = POND.tabulate(|x, _| (0.8 - 0.1 * x).max(0.0));
    assert_near(largest_difference(&water.depth, &lake.values), 0.0, 0.01, "the error in depth");
}

#[test]
fn a_rising_bed_pushes_the_water_aside() {
    let half = "remap(field: component(field: position()), start: 8, end: 8)";
    let bed = format!(r#"add(a: From("ground"), b: multiply(a: {half}, b: Keys([(0, 0), (2, 0.5)])))"#);
    let water = POND.flood(even(0.0), even(1.0), &format!("bed: {bed}, friction: 1")).at(20.0);
    assert_near(water.volume, 256.0, 1e-3, "the volume");
    let level = POND.tabulate(dam(8.0, 1.25, 0.75));
    assert_near(largest_difference(&water.depth, &level.values), 0.0, 2e-3, "the error in depth");
}

#[test]
fn a_bore_leaves_foam_behind_it_and_none_ahead() {
    let water = CHANNEL.flood(even(0.0), dam(8.0, 2.0, 0.3), "churn_foam: 0.5").at(3.0);
    let front = water.depth[..64].iter().rposition(|depth| *depth > 0.6).unwrap();
    assert!(peak(&water.foam[front - 4..front]) > 0.3, "{:?}", water.foam);
    assert_eq!(peak(&water.foam[front + 5..64]), 0.0);
}

#[test]
fn foam_rises_where_a_current_hits_a_wall_and_not_where_it_runs_along_one() {
    for (bed, last) in [(0.0, 15), (5.0, 11)] {
        let depth = dam(12.0, 1.0, 1.0 - f64::min(bed, 1.0));
        let foam =
            POND.flood(dam(12.0, 0.0, bed), depth, "velocity: (2, 0), churn_foam: 0, wall_foam: 0.5").at(0.5).foam;
        for row in foam.chunks(16) {
            assert!(row[last] > 0.03, "{row:?}");
            assert_eq!(peak(&row[..last]), 0.0);
        }
    }
}

#[test]
fn foam_drifts_with_the_water_and_fades_at_its_rate() {
    // A slight jolt leaves a patch of foam on an even current. With no gravity, it makes no waves.
    let jolt = r#"multiply(a: box(centre: (16, 0), extent: (2, 9)), b: Keys([(0, (0.1, 0), "hold"), (0.1, (0, 0))]))"#;
    let inputs = format!("velocity: (1, 0), force: {jolt}, gravity: 0, churn_threshold: 0, wall_foam: 0, foam_life: 4");
    let mut flood = CHANNEL.flood(even(0.0), even(1.0), &inputs);
    let [(early_total, early_place), (late_total, late_place)] = [0.5, 2.5].map(|time| {
        let foam = flood.at(time).foam;
        let away_from_walls = &foam[20..56];
        let moments: Vec<_> = away_from_walls.iter().enumerate().map(|(cell, foam)| 0.5 * cell as f32 * foam).collect();
        (total(away_from_walls), total(&moments) / total(away_from_walls))
    });
    assert_near(late_place - early_place, 2.0, 0.03, "the drift");
    assert_near(late_total / early_total, (-0.5_f64).exp(), 0.01, "the share that is left");
}

#[test]
fn a_negative_depth_is_refused_by_name() {
    for inputs in ["", "settle: true"] {
        let message = refusal(POND.flood(even(0.0), dam(8.0, 1.0, -0.5), inputs).run);
        assert!(message.contains("`depth` is negative") && message.contains("out by 0.5"), "{message}");
    }
}
