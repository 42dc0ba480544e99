//! `project` and `poisson`: how fast they converge, and to what.

use std::f64::consts::PI;

use eddyline_io::Array;

use super::{assert_near, cells, divergences, flow_at, next, norm, numbers, peak};
use crate::harness::{Folder, assert_close, graph, run};
use crate::lattice::{Lattice, Point, along, length};

const CLOSED: &str = r#"edges: "slip""#;
const OPEN: &str = r#"edges: "clamp""#;
const PERIODIC: &str = r#"edges: "repeat""#;
/// A no-slip floor and an open top, joined from left to right.
const MIXED: &str = r#"edges: "slip", left: "repeat", right: "repeat", bottom: "wall", top: "clamp""#;
const WALLS: [&str; 4] = [CLOSED, OPEN, PERIODIC, MIXED];

/// What is to be projected.
#[derive(Clone)]
struct Scene {
    lattice: Lattice,
    walls: &'static str,
    flow: Array,
    solid: Array,
    expansion: Array,
}

struct Projected {
    flow: Array,
    /// The share of the divergence that the solver says is left.
    residual: f64,
    /// The share that is left.
    left: f64,
}

impl Scene {
    /// Large swells, which slow solvers leave behind, with noise on top.
    fn rough(size: &[usize], walls: &'static str) -> Self {
        let lattice = Lattice::new(size);
        let flow = lattice.faces(|[x, y, z]| {
            let noise = 0.1 * (4e4 * (13.0 * x + 78.0 * y + 37.0 * z).sin()).fract();
            [3.0 * x + 5.0 * y + z, 4.0 * y - 2.0 * x + 1.0, 5.0 * z + 3.0 * x].map(|phase| phase.sin() + noise)
        });
        Self { walls, flow, solid: lattice.scalars(|_| 0.0), expansion: lattice.scalars(|_| 0.0), lattice }
    }

    fn still(size: &[usize], walls: &'static str) -> Self {
        Self { flow: Lattice::new(size).faces(|_| [0.0; 3]), ..Self::rough(size, walls) }
    }

    fn with_solid(self, is_solid: impl Fn(Point) -> bool) -> Self {
        Self { solid: self.lattice.scalars(|point| is_solid(point).into()), ..self }
    }

    /// A ball, and a wall one cell thick that stands on the floor.
    fn with_obstacles(self) -> Self {
        let cell = self.lattice.cell_size();
        let centre = [0.3, 0.3, if self.lattice.axes() == 3 { 0.3 } else { 0.0 }];
        self.with_solid(|point| {
            length(along(point, centre, -1.0)) < 0.15 || (0.66..0.66 + cell).contains(&point[0]) && point[1] < 0.5
        })
    }

    fn with_expansion(self, rate: impl Fn(Point) -> f64) -> Self {
        Self { expansion: self.lattice.scalars(rate), ..self }
    }

    /// How far each cell of fluid is from the divergence that it should have.
    fn errors(&self, flow: &Array) -> Vec<f64> {
        let excess = divergences(&self.lattice, flow).into_iter().zip(numbers(&self.expansion));
        excess.zip(numbers(&self.solid)).map(|((found, wanted), solid)| (1.0 - solid) * (found - wanted)).collect()
    }

    fn project(&self, settings: &str) -> Projected {
        let folder = Folder::new();
        for (name, array) in [("flow.npy", &self.flow), ("solid.npy", &self.solid), ("swell.npy", &self.expansion)] {
            folder.write_array(name, array);
        }
        let nodes = format!(
            r#""walled": boundary(field: array(file: "flow.npy", element: "vector", location: "faces"), {}),
            "projected": project(
                velocity: From("walled"), solid: array(file: "solid.npy"), expansion: array(file: "swell.npy"), {settings}
            ),"#,
            self.walls
        );
        let outputs = folder.run(&graph(&nodes, &["walled", "projected", "projected.residual"])).frame(0);
        let [before, flow, residual] = outputs.try_into().unwrap();
        let left = norm(self.errors(&flow)) / norm(self.errors(&before));
        Projected { flow, residual: residual.values[0].into(), left }
    }

    #[track_caller]
    fn assert_converges(&self, settings: &str) -> Projected {
        let projected = self.project(settings);
        let (left, size) = (projected.left, &self.lattice.size);
        assert!(left < 1e-3, "{left} is left at {size:?} with {settings}, {}", self.walls);
        projected
    }
}

#[test]
fn multigrid_cuts_divergence_a_thousandfold_in_eight_cycles_at_any_size() {
    for size in [&[3, 2][..], &[16, 16], &[37, 23], &[131, 67], &[128, 128], &[96, 7], &[16, 16, 16], &[19, 13, 11]] {
        for walls in WALLS {
            Scene::rough(size, walls).assert_converges("iterations: 8");
        }
    }
}

#[test]
fn multigrid_needs_little_more_where_every_coarse_grid_overhangs_the_box() {
    for walls in WALLS {
        Scene::rough(&[129, 65], walls).assert_converges("iterations: 9");
    }
}

#[test]
fn multigrid_removes_a_wave_hundreds_of_cells_long() {
    let scene = Scene::still(&[512, 4], CLOSED);
    let scene = Scene { flow: scene.lattice.faces(|[x, ..]| [(PI * x).sin(), 0.0, 0.0]), ..scene };
    assert!(peak(numbers(&scene.project("").flow)) < 1e-3);
}

#[test]
fn multigrid_converges_around_solids_and_nothing_flows_into_them() {
    for size in [&[64, 64][..], &[75, 51], &[19, 17, 13]] {
        for walls in WALLS {
            let scene = Scene::rough(size, walls).with_obstacles();
            let flow = scene.assert_converges("iterations: 12").flow;
            for (cell, _) in cells(&scene.lattice).zip(numbers(&scene.solid)).filter(|(_, solid)| *solid > 0.0) {
                for axis in 0..size.len() {
                    assert_eq!([cell, next(cell, axis)].map(|face| flow_at(&flow, face, axis)), [0.0; 2], "{cell:?}");
                }
            }
        }
    }
}

#[test]
fn a_solid_at_one_side_of_a_periodic_box_blocks_the_other() {
    let scene = Scene::still(&[16, 16], PERIODIC).with_solid(|[x, ..]| x > 0.8);
    let scene = Scene { flow: scene.lattice.faces(|_| [1.0, 0.0, 0.0]), ..scene };
    assert!(peak(numbers(&scene.project("").flow)) < 1e-3);
}

#[test]
fn every_solver_removes_a_gradient_and_keeps_a_vortex() {
    let vortex = |[x, y, _]: Point| [(PI * x).sin() * (PI * y).cos(), -(PI * x).cos() * (PI * y).sin(), 0.0];
    // Any flow along x that varies only with x is a gradient.
    let gradient = |[x, y, _]: Point| [x * (1.0 - x), (3.0 * PI * y).sin(), 0.0];
    let scene = Scene::still(&[16, 16], CLOSED);
    let scene = Scene { flow: scene.lattice.faces(|point| along(vortex(point), gradient(point), 1.0)), ..scene };
    for (solver, iterations) in [("multigrid", 8), ("sor", 100), ("jacobi", 1200)] {
        let found = scene.project(&format!(r#"solver: "{solver}", iterations: {iterations}"#)).flow;
        assert_close(&found, &scene.lattice.faces(vortex), 1e-4, solver);
    }
}

#[test]
fn jacobi_shrinks_a_wave_by_its_eigenvalue_in_each_sweep() {
    let scene = Scene::still(&[16, 16], CLOSED);
    let scene = Scene { flow: scene.lattice.faces(|[x, ..]| [(2.0 * PI * x).sin(), 0.0, 0.0]), ..scene };
    let eigenvalue = 1.0 - 0.95 * (1.0 - (2.0 * PI / 16.0).cos()) / 2.0;
    let left = scene.project(r#"solver: "jacobi", iterations: 40"#).left;
    assert_near(left.powf(1.0 / 40.0), eigenvalue, 1e-5, "the share that a sweep leaves");
}

#[test]
fn sor_needs_only_a_few_sweeps_for_each_cell_of_the_side() {
    for size in [[32, 32], [31, 23]] {
        for walls in WALLS {
            Scene::rough(&size, walls).with_obstacles().assert_converges(r#"solver: "sor", iterations: 600"#);
        }
    }
}

#[test]
fn jacobi_converges_between_any_walls() {
    for walls in WALLS {
        Scene::rough(&[12, 12], walls).with_obstacles().assert_converges(r#"solver: "jacobi", iterations: 2000"#);
    }
}

#[test]
fn a_solver_stops_at_its_tolerance_and_reports_what_is_left() {
    let scene = Scene::rough(&[16, 16], CLOSED);
    // No step of these gains more than this.
    for (solver, gain) in [("multigrid", 30.0), ("sor", 2.0), ("jacobi", 1.1)] {
        let Projected { left, residual, .. } =
            scene.project(&format!(r#"solver: "{solver}", iterations: 5000, tolerance: 0.01"#));
        assert!((0.01 / gain..0.01).contains(&left), "{solver} left {left}");
        assert_near(residual, left, 1e-4, solver);
    }
}

#[test]
fn prolongation_keeps_a_slope_and_takes_nothing_through_a_closed_face() {
    for size in [&[8, 6][..], &[8, 6, 4]] {
        let lattice = Lattice::new(size);
        let nodes = format!(
            r#""fine": grid(field: dot(a: position(), b: (1, 2, 4)), size: {}),
            "coarse": restriction(field: From("fine")),
            "open": prolongation(field: From("coarse"), like: From("fine")),
            "closed": prolongation(field: From("coarse"), like: From("fine"), open: 0)"#,
            lattice.ron()
        );
        let outputs = run(&graph(&nodes, &["open", "closed"])).frame(0);
        let plane = |[x, y, z]: Point| x + 2.0 * y + 4.0 * z;
        let parent = |x: f64| if x == 0.0 { x } else { ((4.0 * x).floor() + 0.5) / 4.0 };
        assert_close(&outputs[1], &lattice.scalars(|point| plane(point.map(parent))), 1e-5, "behind closed faces");
        for (point, found) in lattice.centres().zip(numbers(&outputs[0])) {
            if size.iter().zip(point).all(|(&side, x)| (1.0..side as f64 - 1.0).contains(&(8.0 * x))) {
                assert_near(found, plane(point), 1e-5, "inside the box");
            }
        }
    }
}

#[test]
fn spare_cycles_do_no_harm() {
    for walls in WALLS {
        Scene::rough(&[37, 23], walls).with_obstacles().assert_converges("iterations: 300");
        assert_eq!(peak(numbers(&Scene::still(&[37, 23], walls).project("").flow)), 0.0);
    }
}

fn swelling([x, y, _]: Point) -> f64 {
    if (0.25..0.5).contains(&x) && (0.25..0.5).contains(&y) { 8.0 } else { 0.0 }
}

#[test]
fn what_expands_in_an_open_box_flows_out_of_it() {
    for walls in [OPEN, MIXED] {
        let scene = Scene::still(&[32, 32], walls).with_expansion(swelling);
        assert!(peak(scene.errors(&scene.project("").flow)) < 1e-2, "{walls}");
    }
}

#[test]
fn what_expands_in_a_closed_box_squeezes_the_rest_evenly() {
    for walls in [CLOSED, PERIODIC] {
        // A sixteenth of the box swells at 8, and a quarter is solid.
        let scene = Scene::still(&[32, 32], walls).with_expansion(swelling).with_solid(|[x, ..]| x > 0.75);
        let errors = scene.errors(&scene.project("").flow);
        for (error, _) in errors.into_iter().zip(numbers(&scene.solid)).filter(|(_, solid)| *solid == 0.0) {
            assert_near(error, -8.0 / 16.0 / 0.75, 1e-2, walls);
        }
    }
}

#[test]
fn expansion_in_a_sealed_pocket_does_not_run_away() {
    let from_middle = |[x, y, _]: Point| (x - 0.4).abs().max((y - 0.4).abs());
    for walls in [CLOSED, OPEN] {
        let scene = Scene::still(&[32, 32], walls).with_expansion(swelling);
        let scene = scene.with_solid(|point| (0.2..0.25).contains(&from_middle(point)));
        for iterations in [1, 2, 4, 8, 100] {
            let flow = scene.project(&format!("iterations: {iterations}")).flow;
            // Unconfined, the square's sides would move at 8 × 0.25 / 4.
            let fastest = peak(numbers(&flow));
            assert!(fastest < 2.5, "{fastest} after {iterations} cycles, {walls}");
        }
    }
}

#[test]
fn a_source_in_one_sealed_cell_does_not_hold_up_the_rest() {
    let from_cell = |[x, y, _]: Point| (32.0 * x - 12.5).abs().max((32.0 * y - 12.5).abs());
    let scene = Scene::rough(&[32, 32], CLOSED).with_solid(|point| from_cell(point) == 1.0);
    let swollen = scene.clone().with_expansion(|point| if from_cell(point) == 0.0 { 1e4 } else { 0.0 });
    assert_close(&swollen.project("").flow, &scene.assert_converges("").flow, 1e-6, "the flow");
}

#[test]
fn a_box_that_is_all_solid_is_still() {
    for walls in [CLOSED, OPEN] {
        let scene = Scene::rough(&[16, 16], walls).with_expansion(swelling).with_solid(|_| true);
        let projected = scene.project("");
        assert_eq!((peak(numbers(&projected.flow)), projected.residual), (0.0, 0.0));
    }
}
