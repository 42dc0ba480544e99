//! What setting a value costs, counted in plans and pipelines.

use super::planning::REST;
use super::*;

const POND: &str = r#"(
    format: 1,
    parameters: {
        "rain": (type: Scalar, default: 1),
        "relief": (type: Scalar, default: 1),
        "radius": (type: Scalar, default: 1),
        "side": (type: Scalar, default: 8),
    },
    nodes: {
        "flat": grid(field: Param("relief"), size: Expr("(side, side)")),
        "ground": blur(field: multiply(a: blur(field: From("flat"), radius: 0.1), b: 2), radius: 0.1),
        "pond": simulation(state: {
            "level": (initial: 0, next: add(a: add(a: From("pond.level"), b: From("ground")), b: Param("rain"))),
        }),
    },
    outputs: {"level": (value: multiply(a: From("pond.level"), b: switch(on: Expr("ever(radius)"), true: 1, false: -1)))},
)"#;

/// A player on a device of its own, and how many plans it has taken up.
struct Counted(Player, usize);

impl Counted {
    fn new() -> Self {
        let (device, graph) = (Device::new().unwrap(), Graph::from_text(POND, ".").unwrap());
        let mut player = Player::new(&device, &graph, &[Output::numbers("level")]).unwrap();
        player.step().unwrap();
        Self(player, 0)
    }

    /// A new plan is made while the old one is in use, so it has another address.
    fn count(&mut self, act: impl FnOnce(&mut Player) -> Result<(), Error>) {
        let before = std::ptr::from_ref(self.0.runtime.plan());
        act(&mut self.0).unwrap();
        self.1 += usize::from(!std::ptr::eq(before, self.0.runtime.plan()));
    }

    fn set_and_step(&mut self, name: &str, values: impl IntoIterator<Item = u32>) {
        for value in values {
            self.count(|player| player.set(name, value));
            self.count(Player::step);
        }
    }

    fn wait(&mut self, steps: u64) {
        (0..steps).for_each(|_| self.count(Player::step));
    }

    fn pipelines(&self) -> usize {
        self.0.gpu.pipeline_count()
    }

    fn hoisted(&self) -> usize {
        let programs = &self.0.runtime.plan().programs;
        programs.constant.len() + programs.prepare.len()
    }

    #[track_caller]
    fn assert_level(&mut self, expected: u64) {
        let found = self.0.array("level").unwrap().values[0];
        assert!((found / expected as f32 - 1.0).abs() < 1e-4, "{found} is not {expected}");
    }
}

#[test]
fn a_number_that_the_simulation_reads_is_planned_for_once() {
    let mut pond = Counted::new();
    let pipelines = pond.pipelines();
    pond.set_and_step("rain", 2..=10);
    pond.wait(2 * REST);
    assert_eq!((pond.1, pond.pipelines()), (1, pipelines));
    pond.assert_level(55 + 2 * 10 + 2 * REST * 12);
}

#[test]
fn hoisted_work_stays_hoisted_when_its_number_is_set_once() {
    let mut pond = Counted::new();
    let before = (pond.hoisted(), pond.pipelines());
    pond.set_and_step("relief", [5]);
    assert!(before.0 > 0);
    assert_eq!((pond.hoisted(), pond.pipelines()), before);
    pond.assert_level(3 + 11);
}

#[test]
fn hoisted_work_is_live_while_its_number_moves_and_hoisted_again_after() {
    let mut pond = Counted::new();
    let (hoisted, texture) = (pond.hoisted(), pond.0.texture("level").unwrap());
    pond.set_and_step("relief", 2..=3);
    let pipelines = pond.pipelines();
    pond.set_and_step("relief", 4..=10);
    assert!(pond.1 == 2 && pond.hoisted() < hoisted);
    pond.wait(REST);
    assert_eq!((pond.1, pond.hoisted(), pond.pipelines()), (3, hoisted, pipelines));
    assert_eq!(pond.0.texture("level").unwrap(), texture);
    pond.assert_level(2 * 55 + 10 + REST * 21);

    // It has moved again after a rest, so its next rest must be longer.
    pond.set_and_step("relief", [1]);
    pond.wait(REST);
    assert!(pond.hoisted() < hoisted);
    pond.0.seek(pond.0.frame() + REST).unwrap();
    assert_eq!(pond.hoisted(), hoisted);
}

#[test]
fn a_number_is_planned_for_again_only_when_it_throws_a_switch() {
    let mut pond = Counted::new();
    pond.set_and_step("radius", [2, 3, 4]);
    assert_eq!(pond.1, 1);
    pond.set_and_step("radius", [0, 0]);
    assert_eq!(pond.1, 2);
    assert!(pond.0.array("level").unwrap().values[0] < 0.0);
}

#[test]
fn a_number_that_shapes_the_plan_leaves_the_others_live() {
    let mut pond = Counted::new();
    pond.set_and_step("rain", [2]);
    pond.set_and_step("side", [4, 6]);
    pond.set_and_step("rain", [3, 4]);
    assert_eq!((pond.1, pond.0.array("level").unwrap().shape), (3, vec![6, 6]));
}
