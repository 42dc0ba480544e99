//! Drawing paths, reshaping them and putting them to use.

use std::f32::consts::TAU;

use eddyline_graph::{Input, Spline, Value};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rgba, vec2};

use crate::user::User;

/// A picture of the unit square, and of a torch in it.
const FLAT: &str = r#"(format: 2, fps: 10, nodes: {
    "torch": emitter(shape: sphere(centre: (0, 0), radius: 0.1), position: (0.5, 0.9), noise: 0),
    "canvas": grid(field: From("torch.mask"), size: (16, 16)),
}, outputs: {"image": (value: From("canvas"))})"#;

impl User {
    fn spline(&self) -> Spline {
        let Input::Value(Value::Spline(spline)) = &self.graph().node("path").unwrap().inputs["spline"].item else {
            panic!()
        };
        spline.clone()
    }

    #[track_caller]
    fn assert_passes(&self, expected: &[[f64; 2]]) {
        let found = self.spline().points;
        let is_near = |(point, [x, y]): (&[f64; 4], &[f64; 2])| (point[0] - x).hypot(point[1] - y) < 0.005;
        assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?}");
    }

    fn add_path(&mut self) {
        self.open_outline();
        self.pick(&["Add an object", "Path", "Add path"]);
    }

    /// Drags through the places of the picture that a function gives, from 0 to 1.
    fn stroke(&mut self, place: impl Fn(f32) -> [f32; 2]) {
        let places = (0..=60).map(|step| place(step as f32 / 60.0));
        let stroke: Vec<Pos2> = places.map(|[x, y]| self.in_picture(x, y)).collect();
        self.hold(stroke[0]);
        stroke.iter().for_each(|&at| self.point_at(at));
        self.let_go(stroke[60]);
        self.screen.run_steps(2);
    }

    fn click_picture(&mut self, x: f32, y: f32) {
        self.drag(self.in_picture(x, y), self.in_picture(x, y));
    }

    /// From a graph with a `smoke_3d` in it. It doesn't wait between the uses, so that only the last is compiled.
    pub fn cast_spell(&mut self) {
        self.add_path();
        self.stroke(spell);
        for entry in ["Emit coloured smoke", "Send sparks", "Pull"] {
            self.choose("Along it", entry);
            self.click("object Path");
        }
    }
}

/// An S that rises.
fn spell(share: f32) -> [f32; 2] {
    [0.5 - 0.16 * (TAU * share).sin(), 0.25 + 0.45 * share]
}

#[test]
fn each_click_drag_and_removal_is_one_step() {
    let mut user = User::editing(FLAT);
    user.add_path();
    [(0.2, 0.3), (0.5, 0.3), (0.8, 0.3)].into_iter().for_each(|(x, y)| user.click_picture(x, y));
    user.press(Key::Enter);
    let mut steps = vec![user.spline()];
    user.assert_passes(&[[0.2, 0.3], [0.5, 0.3], [0.8, 0.3]]);

    user.click_picture(0.65, 0.3);
    steps.push(user.spline());
    user.picture();
    let plans = user.editor().plans();
    user.hold(user.place_of("Point 1 of spline"));
    [0.4, 0.5].into_iter().for_each(|y| user.point_at(user.in_picture(0.2, y)));
    user.picture();
    assert_eq!(user.editor().plans(), plans);
    user.let_go(user.in_picture(0.2, 0.6));
    steps.push(user.spline());
    user.assert_passes(&[[0.2, 0.6], [0.5, 0.3], [0.65, 0.3], [0.8, 0.3]]);

    user.screen.run_steps(2);
    let (arrow, tenth) = (user.place_of("Move along x"), user.in_picture(0.1, 0.0).x - user.in_picture(0.0, 0.0).x);
    user.drag(arrow, arrow + vec2(tenth, 80.0));
    steps.push(user.spline());
    let second = user.place_of("Point 2 of spline");
    user.drag_with(PointerButton::Secondary, second, second);
    steps.push(user.spline());
    user.screen.event(Event::ModifiersChanged(Modifiers::COMMAND));
    user.click_picture(0.9, 0.7);
    user.screen.event(Event::ModifiersChanged(Modifiers::NONE));
    user.assert_passes(&[[0.3, 0.6], [0.65, 0.3], [0.8, 0.3], [0.9, 0.7]]);
    for step in steps.into_iter().rev() {
        user.control(Key::Z);
        assert_eq!(user.spline(), step);
    }
}

#[test]
fn a_torch_goes_round_and_round_a_ring_that_is_drawn_by_hand() {
    let mut user = User::editing(FLAT);
    user.add_path();
    user.stroke(|share| [0.5 + 0.3 * (TAU * share).cos(), 0.5 + 0.3 * (TAU * share).sin()]);
    assert!(user.spline().is_closed);
    user.choose("Followed by", "Torch");
    // A lap takes two seconds.
    user.set("frame", "30");
    user.picture();
    assert_eq!([[0.2, 0.5], [0.8, 0.5]].map(|place| user.editor().value_at(place).unwrap()[0].round()), [1.0, 0.0]);
    user.pick(&["More for Torch", "Detach"]);
    assert!(user.graph().node("follow_path").is_none());
}

#[test]
fn a_spells_path_is_drawn_and_coloured_smoke_and_sparks_are_sent_along_it() {
    let mut user = User::editing(
        r#"(format: 2, fps: 30, nodes: {"smoke": smoke_3d(size: (16, 24, 16), detail: 1, picture: (96, 96), transparent: true)},
        outputs: {"image": (value: From("smoke"))})"#,
    );
    user.click("Show thumbnails");
    user.cast_spell();
    user.set("frame", "5");
    let picture = user.picture();
    assert!(user.spline().points.len() < 15);

    let places = |is_counted: fn(Rgba) -> bool| -> Vec<Pos2> {
        let counted = picture.pixels.iter().enumerate().filter(|(_, pixel)| is_counted(Rgba::from(**pixel)));
        counted.map(|(index, _)| Pos2::new((index % 96) as f32 + 0.5, 95.5 - (index / 96) as f32) / 96.0).collect()
    };
    let smoke = places(|colour| colour.a() > 0.2 && colour.b() > 2.0 * colour.g());
    let sparks = places(|colour| colour.r() > 0.05 && colour.r() > 2.0 * colour.b());
    let stroke = Vec::from_iter((0..=40).map(|step| Pos2::from(spell(step as f32 / 40.0))));
    let farthest = |from: &[Pos2], to: &[Pos2]| {
        from.iter().map(|at| to.iter().map(|other| other.distance(*at)).fold(1.0, f32::min)).fold(0.0, f32::max)
    };
    // Each lies all along the stroke, and nowhere else.
    for found in [smoke, sparks] {
        let gaps = [farthest(&stroke, &found), farthest(&found, &stroke)];
        assert!(gaps[0] < 0.08 && gaps[1] < 0.16, "{gaps:?}");
    }
}
