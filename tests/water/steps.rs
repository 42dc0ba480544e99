//! Water keeps time at any frame rate, or fails by name.

use super::assert_near;
use super::basin::{Basin, CHANNEL, Flood, POND, dam, even, island, peak, relative_error, total};

#[test]
fn all_the_rain_falls_in_a_frame_of_hundreds_of_steps() {
    let water = Basin { fps: 0.01, ..POND }.flood(even(0.0), even(1.0), "rain: 0.001").at(100.0);
    assert_near(water.volume, 256.0 * 1.1, 1e-3, "the volume");
}

#[test]
fn water_that_speeds_up_within_one_long_frame_ends_where_short_frames_take_it() {
    let spring = "spring: box(centre: (0, 0), extent: (4, 9)), spring_rate: 1";
    for (slope, depth, inputs) in [
        (0.0, dam(8.0, 1.0, 0.0), ""),
        (0.0, dam(0.0, 0.0, 0.0), spring),
        (0.0, dam(0.0, 0.0, 0.0), r#"left: "sea", sea_level: 1"#),
        (0.0, dam(0.0, 0.0, 0.0), r#"left: "sea", sea_level: Keys([(0, -9, "hold"), (1, 1)])"#),
        (0.0, dam(0.0, 0.0, 1.0), r#"left: "sea", sea_level: Expr("1 + 0.5 * sin(tau * time / 4)")"#),
        (0.0, dam(8.0, 0.01, 0.0), "force: (1, 0)"),
        (0.1, dam(8.0, 0.01, 0.0), ""),
    ] {
        let [long, short] =
            [0.25, 10.0].map(|fps| Basin { fps, ..CHANNEL }.flood(|x, _| -slope * x, &depth, inputs).at(4.0));
        let what = format!("on a slope of {slope} with `{inputs}`");
        assert_near(relative_error(&long.depth, &short.depth), 0.0, 0.15, &format!("the error in depth {what}"));
        assert_near(long.volume / short.volume, 1.0, 0.03, &format!("the share of the volume {what}"));
    }
}

#[test]
fn rain_runs_off_a_steep_slope_at_mannings_depth_in_long_steps() {
    let basin = Basin { size: [32, 1], width: 640.0, fps: 0.01 };
    let inputs = r#"rain: 0.00001, roughness: 0.03, right: "open""#;
    let depth = basin.flood(|x, _| -0.2 * x, even(0.0), inputs).at(3000.0).depth;
    // All the rain on the first 320 m leaves the 16th cell, and q = depth^(5/3) · √slope / n.
    let expected = (0.0032 * 0.03 / 0.2_f64.sqrt()).powf(0.6);
    assert_near(depth[15].into(), expected, 0.02 * expected, "the depth halfway");
}

#[test]
fn a_rapid_foams_as_much_in_long_frames_as_in_short_ones() {
    let weir = |x: f64, _| 0.5 * (-(x - 12.0).powi(2)).exp() - 0.005 * x;
    let inputs = r#"spring: box(centre: (0, 0), extent: (4, 9)), spring_rate: 0.5, roughness: 0.03, right: "open",
        settle: true"#;
    let [long, short] = [0.1, 10.0].map(|fps| Basin { fps, ..CHANNEL }.flood(weir, even(0.0), inputs).at(20.0).foam);
    assert!(peak(&short) > 0.1, "it should foam");
    assert_near(total(&long) / total(&short), 1.0, 0.35, "the share of the foam");
}

fn failure(Flood { run: mut flood, .. }: Flood) -> String {
    flood.0.render(15).and_then(|()| flood.0.finish()).expect_err("it should fail").to_string()
}

#[test]
fn water_that_needs_more_steps_than_it_may_take_fails_by_node_and_frame() {
    let deluge = r#"rain: Keys([(0, 0, "hold"), (0.5, 5000)]), most_substeps: 4"#;
    let message = failure(POND.flood(even(0.0), even(1.0), deluge));
    assert!(
        message.contains("`water/water` needs") && message.contains("frame 6, but `most_substeps` is 4"),
        "{message}"
    );

    for inputs in ["gravity: 1e12", "sea_level: 1e12, left: \"sea\"", "force: (1e15, 0)", "velocity: (-1e6, 1e6)"] {
        let message = failure(POND.flood(even(0.0), even(1.0), inputs));
        assert!(message.contains("frame 1, over the limit of 10000"), "{inputs}: {message}");
    }
}

#[test]
fn extreme_settings_stay_finite() {
    let taps = "spring: sphere(centre: (3, 3), radius: 1.5), drain: sphere(centre: (13, 12), radius: 2)";
    let cases = [
        "gravity: 1e3",
        "gravity: 0, foam_life: 0",
        "spring_rate: 1e4, drain_rate: 1e9, rain: 100",
        "rain: -1e9",
        "roughness: 1e6, friction: 1e9, dry_depth: 1e-9",
        "force: (1e3, -1e3), velocity: (-100, 100)",
        "churn_foam: 1e9, wall_foam: 1e9, churn_threshold: 0, foam_life: 1e30",
        "sea_level: 1e3",
    ];
    for case in cases {
        let inputs = format!(r#"{taps}, left: "sea", top: "open", {case}"#);
        POND.flood(|x, y| 100.0 * island(x, y), dam(8.0, 30.0, 0.0), &inputs).at(0.3);
    }
}
