//! Springs, drains and rain give what they are set to, however small, short or slow.

use super::assert_near;
use super::basin::{Basin, POND, even, total};

#[test]
fn springs_drains_and_rain_add_up() {
    let taps = "spring: sphere(centre: (3, 3), radius: 1.5), drain: sphere(centre: (13, 12), radius: 2)";
    let volume = |depth, rates| POND.flood(even(0.0), even(depth), &format!("{taps}, {rates}")).at(2.0).volume;
    assert_near(volume(1.0, "spring_rate: 3, drain_rate: 2, rain: 0.01"), 256.0 + 2.0 * 3.56, 1e-3, "all three");
    assert_near(volume(0.0, "spring_rate: 3, drain_rate: 2, rain: 0"), 6.0, 1e-3, "a spring and a dry drain");
    assert_eq!(volume(0.1, "spring_rate: 0, drain_rate: 50, rain: -0.1"), 0.0);
}

#[test]
fn a_spring_or_a_drain_between_the_centres_of_the_cells_has_its_whole_rate() {
    for mask in [
        "sphere(centre: (8, 8), radius: 0.01)",
        "sphere(centre: (8.01, 7.02), radius: 0.02, softness: 0)",
        "grid(field: sphere(centre: (8, 8), radius: 0.03), size: (256, 256), width: 16)",
    ] {
        for (tap, expected) in [("spring", 257.0), ("drain", 255.0)] {
            let volume = POND.flood(even(0.0), even(1.0), &format!("{tap}: {mask}")).at(1.0).volume;
            assert_near(volume, expected, 1e-4, &format!("the volume with a {tap} of {mask}"));
        }
    }
}

#[test]
fn small_springs_share_their_rate_by_area_and_a_small_shower_rains_on_its_own() {
    let springs = "add(a: sphere(centre: (4, 4), radius: 0.25), b: sphere(centre: (12.3, 12.5), radius: 0.5))";
    let depth = POND.flood(even(0.0), even(0.0), &format!("spring: {springs}, gravity: 0")).at(1.0).depth;
    assert_near(total(&depth[..128]), 0.2, 0.025, "the smaller one's share");
    let volume = POND.flood(even(0.0), even(0.0), "rain: sphere(centre: (8, 8), radius: 0.4)").at(1.0).volume;
    assert_near(volume, std::f64::consts::PI * 0.16, 0.04, "the shower's volume");
}

#[test]
fn a_burst_between_two_frames_arrives_whole_on_dry_land() {
    let burst = |rate: f64| format!(r#"Keys([(0, 0, "hold"), (0.31, {rate}, "hold"), (0.33, 0)])"#);
    let spring = format!("spring: sphere(centre: (8, 8), radius: 1), spring_rate: {}", burst(100.0));
    let rain = format!("rain: multiply(a: box(centre: (8, 8), extent: (2, 2), softness: 0), b: {})", burst(25.0));
    for inputs in [spring, rain] {
        for fps in [1.0, 10.0, 60.0] {
            let volume = Basin { fps, ..POND }.flood(even(0.0), even(0.0), &inputs).at(1.0).volume;
            assert_near(volume, 2.0, 1e-5, &format!("the volume at {fps} fps from {inputs}"));
        }
    }
}

#[test]
fn a_gust_between_two_frames_gives_its_whole_impulse() {
    let inputs = r#"force: Keys([(0, (0, 0), "hold"), (0.11, (5, 0), "hold"), (0.13, (0, 0))])"#;
    let water = POND.flood(even(0.0), even(0.1), inputs).at(0.3);
    assert_near(water.velocity[2 * 8].into(), 0.1, 1e-5, "the speed in the middle");
}

#[test]
fn a_deep_lake_loses_no_drizzle_evaporation_or_trickle_to_rounding() {
    // Each step brings under a fifth of the least that f32 can add to 5 m.
    let trickle = "spring: sphere(centre: (3, 3), radius: 1), spring_rate: 0.000256";
    for (inputs, rise) in [("rain: 1e-6", 2e-5), ("rain: -1e-6", -2e-5), (trickle, 2e-5)] {
        let volume = POND.flood(even(0.0), even(5.0), inputs).at(20.0).volume;
        assert_near(volume / 256.0 - 5.0, rise, 3e-7, &format!("the rise from {inputs}"));
    }
}

#[test]
fn dry_ground_owes_nothing_for_the_evaporation_that_it_missed() {
    let inputs = r#"rain: Keys([(0, -0.01, "hold"), (1, 0.01)])"#;
    assert_near(POND.flood(even(0.0), even(0.0), inputs).at(2.0).volume, 2.56, 1e-5, "the volume");
}

#[test]
fn a_moving_spring_is_where_the_frame_shows_it() {
    let inputs = r#"spring: sphere(centre: Expr("(0.5 + 40 * time, 0.5)"), radius: 0.2, softness: 0), gravity: 0"#;
    let depth = POND.flood(even(0.0), even(0.0), inputs).at(0.1).depth;
    assert_near(depth[4].into(), 0.1, 1e-6, "the depth under it");
}
