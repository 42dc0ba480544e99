//! Motion, light maps, normals, depth and emission, against the geometry of balls and slabs.

mod bounces;
mod cameras;
mod colours;
mod detail;
mod environment;
mod lamps;
mod light_maps;
mod motion;
mod pictures;
mod precision;
mod shutter;
mod surfaces;

use eddyline_compile::{Encoding, Target, Wanted};
use eddyline_io::Array;

use crate::harness::{OrShow, assert_close, effect, graph, run};
use crate::lattice::{Lattice, Point, along, cross, dot, length};

const PIXELS: [usize; 2] = [40, 32];
const MIDDLE: Point = [0.5; 3];
const RADIUS: f64 = 0.3;
const PASSES: [&str; 6] = ["motion", "six_way_a", "six_way_b", "normal", "depth", "emission"];

/// A ball in the middle of the unit cube.
fn ball() -> String {
    format!("grid(field: sphere(radius: {RADIUS}), size: (48, 48, 48))")
}

/// Some outputs of one node.
fn outputs<const N: usize>(node: &str, names: [&str; N]) -> [Array; N] {
    let wires = names.map(|name| format!("node.{name}"));
    let text = graph(&format!(r#""node": {node}"#), &wires.each_ref().map(String::as_str));
    let found = run(&text.replacen("format: 1", "format: 2", 1)).frame(0);
    found.try_into().expect("there is an array for each output")
}

/// The channels of each pixel, with the pixel's place in a picture that is 1 wide.
fn pixels(picture: &Array) -> impl Iterator<Item = (Point, Vec<f64>)> {
    let places: Vec<_> = Lattice::new(&[picture.shape[1], picture.shape[0]]).centres().collect();
    let channels = picture.values.chunks(picture.values.len() / places.len());
    places.into_iter().zip(channels.map(|pixel| pixel.iter().copied().map(f64::from).collect()))
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64, what: impl std::fmt::Debug) {
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{what:?}: found {found:?}, wanted {expected:?} ± {tolerance}");
}

/// A camera that frames the unit cube's height, as a pinhole or with parallel rays.
#[derive(Clone, Copy, Debug)]
struct View {
    azimuth: f64,
    elevation: f64,
    is_perspective: bool,
}

const STRAIGHT: View = View { azimuth: 0.0, elevation: 0.0, is_perspective: false };
const VIEWS: [View; 3] = [
    STRAIGHT,
    View { azimuth: 125.0, elevation: 35.0, is_perspective: false },
    View { azimuth: -60.0, elevation: -20.0, is_perspective: true },
];

impl View {
    /// The picture's width in the world.
    const WIDTH: f64 = PIXELS[0] as f64 / PIXELS[1] as f64;
    const PICTURE_MIDDLE: [f64; 2] = [0.5, 0.5 / Self::WIDTH];

    /// A `stage` with this view.
    fn stage(self, inputs: &str) -> String {
        let Self { azimuth, elevation, .. } = self;
        let projection = if self.is_perspective { "perspective" } else { "orthographic" };
        let view = format!(r#"azimuth: {azimuth}, elevation: {elevation}, projection: "{projection}", zoom: 1"#);
        format!("stage({inputs}, size: {}, {view}, transparent: true)", Lattice::new(&PIXELS).ron())
    }

    /// Right, up, and towards the camera.
    fn axes(self) -> [Point; 3] {
        let (azimuth, elevation) = (self.azimuth.to_radians(), self.elevation.to_radians());
        let near = [azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos()];
        let right = unit(cross([0.0, 1.0, 0.0], near));
        [right, cross(near, right), near]
    }

    /// From the cube's middle to the eye, for a field of view of 30°.
    fn distance(self) -> f64 {
        if self.is_perspective { 0.5 / 15_f64.to_radians().tan() } else { 1e4 }
    }

    fn place_in_picture(self, point: Point) -> [f64; 2] {
        let [x, y, z] = self.axes().map(|axis| dot(axis, along(point, MIDDLE, -1.0)));
        let scale = self.distance() / (self.distance() - z) / Self::WIDTH;
        [Self::PICTURE_MIDDLE[0] + scale * x, Self::PICTURE_MIDDLE[1] + scale * y]
    }

    /// Where a pixel's ray first meets a ball in the cube's middle.
    fn hit(self, [x, y, _]: Point, radius: f64) -> Option<Point> {
        let ([right, up, near], [middle_x, middle_y]) = (self.axes(), Self::PICTURE_MIDDLE);
        let aim = along(along([0.0; 3], right, (x - middle_x) * Self::WIDTH), up, (y - middle_y) * Self::WIDTH);
        let direction = unit(along(aim, near, -self.distance()));
        let nearest = along(aim, direction, -dot(aim, direction));
        let half_chord = (radius.powi(2) - dot(nearest, nearest)).sqrt();
        (half_chord > 0.0).then(|| along(along(MIDDLE, nearest, 1.0), direction, -half_chord))
    }

    /// The pixels that are well inside the ball's outline, each with the point that it shows.
    fn on_ball(self, picture: &Array) -> Vec<(Point, Vec<f64>)> {
        let inside = pixels(picture).filter(|(place, _)| self.hit(*place, 0.85 * RADIUS).is_some());
        let found: Vec<_> = inside.filter_map(|(place, pixel)| Some((self.hit(place, RADIUS)?, pixel))).collect();
        assert!(found.len() > 150, "the ball covers only {} pixels", found.len());
        found
    }

    #[track_caller]
    fn assert_around_ball(self, picture: &Array, empty: &[f64]) {
        for (place, pixel) in pixels(picture).filter(|(place, _)| self.hit(*place, 1.2 * RADIUS).is_none()) {
            assert_near(&pixel, empty, 1e-5, (self, place));
        }
    }
}

fn unit(v: Point) -> Point {
    v.map(|part| part / length(v))
}

#[test]
fn passes_that_are_not_asked_for_are_not_in_the_plan() {
    for kind in ["smoke_2d", "fire_2d", "smoke_3d", "fire_3d"] {
        let effect = effect(&graph(&format!(r#""gas": {kind}()"#), &["gas.image", "gas.motion"]));
        let plan = |name: &str| {
            let wanted = [Wanted { name: name.into(), encoding: Encoding::Floats }];
            effect.compile(&wanted, &Target::default()).or_show().to_string()
        };
        assert!(!plan("out0").contains("/passes/"), "{kind}");
        let motion = plan("out1");
        assert!(
            motion.contains("/passes/") && !motion.contains("cast_shadow") && !motion.contains("farthest"),
            "{kind}"
        );
    }
}

#[test]
fn the_passes_are_the_same_wherever_the_box_is_and_whatever_its_size() {
    let render = |scale: f64, corner: f64| {
        let density = format!(
            "grid(field: sphere(centre: {}, radius: {}, softness: {}), size: (24, 24, 24), width: {scale}, origin: {corner})",
            corner + 0.45 * scale,
            0.3 * scale,
            0.2 * scale,
        );
        let inputs = format!(
            "density: {density}, emission: multiply(a: {density}, b: {}), velocity: {scale}, thickness: {}",
            1.0 / scale,
            12.0 / scale,
        );
        outputs(&VIEWS[2].stage(&inputs), PASSES)
    };
    let expected = render(1.0, 0.0);
    for (scale, corner) in [(0.01, -0.2), (500.0, 3000.0)] {
        for ((found, expected), name) in render(scale, corner).iter().zip(&expected).zip(PASSES) {
            assert_close(found, expected, 0.02, &format!("{name} at a scale of {scale}"));
        }
    }
}
