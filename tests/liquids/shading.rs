use super::{assert_within, measure};

/// The green that comes back at an angle from the vertical, off a pool 0.25 deep, under a sky of 1 and over this floor.
fn seen(degrees: f32, look: &str, ground: &str) -> f32 {
    let nodes = format!(
        r#""level": grid(field: Formula("position.y - 0.25"), size: (32, 8, 32), width: 4, origin: (-2, 0, -2)),
        "picture": stage(density: Formula("0 * level"), liquid: liquid_look(level: From("level"), {look}), size: (4, 4),
            camera: orbit(aim: (0, 0.25, 0), elevation: {}, distance: 3, lens: 4000), ground: Formula("{ground}"),
            lights: light(kind: "sky", strength: 1), method: "draft")"#,
        90.0 - degrees
    );
    measure(&nodes, &["reduce(picture.linear.g) / 16"]).numbers(0)[0]
}

/// The share that water reflects, and the cosine of the refracted ray.
fn fresnel(degrees: f32) -> (f32, f32) {
    let (incident, refracted) = (degrees.to_radians(), (degrees.to_radians().sin() / 1.33).asin());
    let (apart, together) = (incident - refracted, incident + refracted);
    (((apart.sin() / together.sin()).powi(2) + (apart.tan() / together.tan()).powi(2)) / 2.0, refracted.cos())
}

/// White beyond a line that crosses the view this far off, and black before it.
fn white_beyond(distance: f32) -> String {
    format!("(1, 1, 1, 0) * (position.z < {:?}) + (0, 0, 0, 1)", -distance)
}

#[test]
fn water_over_a_black_floor_reflects_by_fresnels_law() {
    for degrees in [10.0, 70.0] {
        assert_within(seen(degrees, "depth: 0.5", &white_beyond(100.0)), fresnel(degrees).0, 0.01);
    }
}

#[test]
fn a_floor_is_dimmed_by_beers_law_along_the_refracted_ray() {
    let (reflected, cosine) = fresnel(60.0);
    let floor = |green| seen(60.0, &format!("colour: (1, {green}, 1), depth: 0.5"), &white_beyond(-100.0)) - reflected;
    assert_within(floor(0.3) / floor(1.0), 0.3_f32.powf(0.25 / cosine / 0.5), 0.03);
}

#[test]
fn a_floor_is_seen_where_snells_law_says() {
    let (reflected, cosine) = fresnel(60.0);
    let reach = 0.25 * (1.0 - cosine * cosine).sqrt() / cosine;
    assert!(seen(60.0, "depth: 0.5", &white_beyond(reach - 0.02)) > 0.5);
    assert_within(seen(60.0, "depth: 0.5", &white_beyond(reach + 0.02)), reflected, 0.01);
}
