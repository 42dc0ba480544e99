use std::f64::consts::PI;

use eddyline_io::Array;
use proptest::prelude::*;

use crate::harness::{self, Folder, largest_difference, run, seeded};

/// From 0.25 to 0.75 along each axis.
const BOX: &str = "v 0.25 0.25 0.25\nv 0.25 0.25 0.75\nv 0.25 0.75 0.25\nv 0.25 0.75 0.75\n\
    v 0.75 0.25 0.25\nv 0.75 0.25 0.75\nv 0.75 0.75 0.25\nv 0.75 0.75 0.75\n\
    f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
/// Right across the unit box, nearly level and about halfway up.
const SHEET: &str = "v -1 0.44 -1\nv -1 0.47 2\nv 2 0.56 2\nv 2 0.53 -1\nf 1 2 3 4\n";

fn graph(header: &str, nodes: &str, wires: &[&str]) -> String {
    harness::graph_with(header, nodes, wires).replacen("format: 1", "format: 2", 1)
}

/// One frame of a graph that has `mesh.obj` beside it.
fn render(mesh: &str, header: &str, nodes: &str, wires: &[&str], frame: u64) -> Vec<Array> {
    let folder = Folder::new();
    folder.write("mesh.obj", mesh);
    folder.run(&graph(header, nodes, wires)).frame(frame)
}

/// The sum of a field over the cells where a test holds, in units of volume.
fn total(field: &str, test: &str) -> String {
    format!(r#"Formula("integral({field} * ({test}))")"#)
}

#[test]
fn the_open_faces_across_a_ball_add_up_to_the_area_beside_it() {
    let nodes = r#""cut": cut_cells(solid: sphere(radius: 0.3), like: grid(size: (16, 16, 16)))"#;
    let open = run(&graph("", nodes, &["cut.open"])).first(0).values;
    for x in 4..=8 {
        let faces = (0..16).flat_map(|z| (0..16).map(move |y| 3 * ((z * 17 + y) * 17 + x)));
        let area: f64 = faces.map(|face| f64::from(open[face]) / 256.0).sum();
        let expected = 1.0 - PI * (0.09 - (x as f64 / 16.0 - 0.5).powi(2));
        assert!((area - expected).abs() < 0.008, "at {x}: {area} is not {expected}");
    }
}

/// With stairs, the faces beside it are wrong by about half of the speed.
#[test]
fn a_flow_slides_along_a_slope_untouched() {
    let nodes = r#""flow": grid(field: (1, 0.3), size: (32, 32), location: "faces"),
        "height": Formula("position.y - 0.3 * position.x - 0.21"),
        "cut": cut_cells(solid: Formula("clamp(0.5 - 8 * height, 0, 1)"), like: divergence(field: From("flow"))),
        "kept": project(velocity: From("flow"), cut: From("cut"), iterations: 20),
        "error": Formula("reduce(length((kept - flow) * (cut.open > 0.2)), 'maximum')")"#;
    let error = run(&graph("", nodes, &["error"])).numbers(0)[0];
    assert!(error < 0.03, "{error}");
}

/// What gets from a source on one side of a wall through the middle of a closed box to the other, as a share of all.
fn leak(folder: &Folder, size: &str, collider: &str, normal: &str) -> f32 {
    let nodes = format!(
        r#""gas": gas(air: grid(field: (0, 0), size: {size}, location: "faces", edges: "slip"), colliders: [{collider}],
            emitters: [source(mask: Formula("sphere(0.5 - 0.25 * {normal}, 0.15)"), velocity: Formula("1.5 * {normal}"))], margin: 0),
        "beyond": {}, "all": {}, "leak": Formula("if(all > 0.001, beyond / all, 1)")"#,
        total("gas.smoke", &format!("dot(position - 0.5, {normal}) > 0.08")),
        total("gas.smoke", "1"),
    );
    folder.run(&graph("fps: 30,", &nodes, &["leak"])).numbers(20)[0]
}

proptest! {
    #![proptest_config(seeded(6))]

    /// It parts the open faces in two.
    #[test]
    fn no_path_leads_through_a_thin_wall(turn in 0.0..90.0_f64, tilt in 0.0..90.0_f64, cells in 0.0..2.0_f64, is_mesh: bool) {
        const N: usize = 12;
        let ([sin, cos], [rise, level]) = (<[f64; 2]>::from(turn.to_radians().sin_cos()), <[f64; 2]>::from(tilt.to_radians().sin_cos()));
        let (normal, along, across) = ([level * cos, rise, level * sin], [-sin, 0.0, cos], [-rise * cos, level, -rise * sin]);
        let (folder, half) = (Folder::new(), 0.5 * cells / N as f64);
        let corner = |[a, b, c]: [f64; 3]| [0, 1, 2].map(|k| 0.51 + a * half * normal[k] + 2.0 * (b * along[k] + c * across[k]));
        let corners = (0..8).map(|at| corner([4, 2, 1].map(|bit| if at & bit > 0 { 1.0 } else { -1.0 })));
        let vertices: String = corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
        folder.write("wall.obj", &(vertices + &BOX[BOX.find('f').unwrap()..]));
        let [x, y, z] = normal;
        let solid = match is_mesh {
            true => r#"mesh_solid(scene: "wall.obj", like: From("box"))"#.into(),
            false => format!(r#"Formula("box((0, 0, 0), (2 * {half}, 9, 9), position: (dot(position - 0.51, ({x}, {y}, {z})), 0, 0))")"#),
        };
        let nodes = format!(r#""box": grid(size: ({N}, {N}, {N})), "cut": cut_cells(solid: {solid}, like: From("box"))"#);
        let open = folder.run(&graph("", &nodes, &["cut.open"])).first(0).values;
        let (mut reached, mut next) = (vec![[0; 3]], 0);
        while let Some(&cell) = reached.get(next) {
            for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let mut other: [usize; 3] = cell;
                other[axis] = cell[axis].wrapping_add_signed(step);
                let [i, j, k] = cell.max(other);
                if other[axis] < N && open[3 * ((k * (N + 1) + j) * (N + 1) + i) + axis] > 0.0 && !reached.contains(&other) {
                    reached.push(other);
                }
            }
            next += 1;
        }
        prop_assert!(reached.len() > N * N * N / 3 && !reached.contains(&[N - 1; 3]), "{} cells", reached.len());
    }
}

#[test]
fn smoke_does_not_cross_a_wall_thinner_than_a_cell() {
    let folder = Folder::new();
    let slanted = r#"collider(shape: box(centre: (0, 0), extent: (0.004, 3)), position: (0.5, 0.5), angle: 30)"#;
    assert_eq!(leak(&folder, "(24, 24)", slanted, "(0.866, 0.5)"), 0.0);
    folder.write("sheet.obj", SHEET);
    assert_eq!(leak(&folder, "(12, 12, 12)", r#"mesh_collider(scene: "sheet.obj")"#, "(0, 1, 0)"), 0.0);
}

/// It moves four cells in a step, and is one thick.
#[test]
fn a_fast_paddle_drives_the_smoke_before_it_and_loses_none() {
    let nodes = format!(
        r#""paddle": collider(shape: box(centre: (0, 0), extent: (0.016, 0.5)),
            position: Keys([(0.2, (0.15, 0.5)), (0.6, (0.65, 0.5))])),
        "gas": gas(air: grid(field: (0, 0), size: (64, 64), location: "faces", edges: "slip"), colliders: [From("paddle")],
            emitters: [source(mask: Formula("sphere((0.3, 0.5), 0.06) * (time < 0.1)"), heat: 0)],
            margin: 0, thinning: 0, swirl: 0, turbulence: 0, wisps: 0),
        "all": {}, "ahead": {}"#,
        total("gas.smoke", "1"),
        total("gas.smoke", "position.x > 0.6"),
    );
    let mut run = run(&graph("fps: 20,", &nodes, &["all", "ahead"]));
    let (before, after) = (run.numbers(3), run.numbers(12));
    assert!((after[0] / before[0] - 1.0).abs() < 0.02 && after[1] > 0.8 * before[0], "{before:?} became {after:?}");
}

#[test]
fn a_mesh_emits_from_its_inside_or_its_surface_where_it_is_painted() {
    // The box's four corners at low x are red, and the rest are black.
    let painted: String = BOX
        .lines()
        .map(|line| match line.starts_with('v') {
            true => format!("{line} {} 0 0\n", u8::from(line.starts_with("v 0.25"))),
            false => format!("{line}\n"),
        })
        .collect();
    let emitted = |settings: &str| {
        let nodes = format!(
            r#""gas": gas(air: grid(field: (0, 0), size: (20, 20, 20), location: "faces"), detail: 1, margin: 0, thinning: 0, turbulence: 0,
                emitters: [mesh_emitter(scene: "mesh.obj", noise: 0, heat: 0, {settings})]),
            "all": {}"#,
            total("gas.smoke", "1")
        );
        render(&painted, "", &nodes, &["all"], 1)[0].values[0]
    };
    for (settings, volume) in [
        (r#"part: "inside""#, 0.125),
        (r#"part: "inside", painted: "red""#, 0.0625),
        // A rounded box, less what is deeper inside.
        ("thickness: 0.1", 0.125 + 1.5 * 0.05 + 1.5 * std::f32::consts::PI * 0.0025 - 0.4_f32.powi(3)),
    ] {
        let found = emitted(settings);
        assert!((found / volume - 1.0).abs() < 0.08, "with {settings}: {found} is not {volume}");
    }
}

#[test]
fn a_moving_mesh_pushes_the_air_as_a_piston() {
    let nodes = r#""piston": scene(file: "mesh.obj", position: Expr("(0, 0.5 * time - 0.2, 0)")),
        "air": boundary(field: grid(field: (0, 0), size: (8, 8, 8), location: "faces", edges: "slip"), top: "clamp", bottom: "clamp"),
        "gas": gas(air: From("air"), colliders: [mesh_collider(scene: From("piston"))], detail: 1, swirl: 0, turbulence: 0),
        "speed": Formula("reduce(grid(sample(gas.velocity, (0.5, 0.8, 0.5)).y, (1, 1, 1)))")"#;
    let speed = render(SHEET, "fps: 20,", nodes, &["speed"], 6)[0].values[0];
    assert!((speed - 0.5).abs() < 0.03, "{speed}");
}

#[test]
fn a_mesh_is_a_bed_or_an_obstacle_for_water() {
    let heights = |settings: &str| {
        let nodes = format!(
            r#""bed": mesh_bed(scene: scene(file: "mesh.obj", position: (0, 0, -1)), {settings},
                ground: Formula("grid(if(position.y < 0.5, 0.1, 2), (10, 10))"))"#
        );
        let bed = render(BOX, "", &nodes, &["bed"], 0).remove(0).values;
        [[0, 0], [4, 3], [4, 6]].map(|[x, y]| bed[10 * y + x])
    };
    assert!(largest_difference(&heights(r#"role: "obstacle""#), &[0.1, 0.75, 2.0]) < 1e-4);
    assert!(largest_difference(&heights(r#"role: "bed""#), &[0.1, 0.75, 0.75]) < 1e-4);
    assert!(largest_difference(&heights("ceiling: 0.6"), &[0.1, 0.6, 2.0]) < 1e-4);
    assert!(largest_difference(&heights("ceiling: 0.2"), &[0.1, 0.1, 2.0]) < 1e-4);
}

/// The axis of its turning is the one from the start to now, which is not the one that it spins about.
#[test]
fn what_turns_about_a_changing_axis_moves_as_its_points_do() {
    let nodes = r#""c": collider(position: (0, 0, 0), angle: 180, axis: Expr("(cos(time), sin(time), 0)")),
        "v": Formula("grid(sample(c.velocity, (1, 0, 0)), (1, 1, 1))")"#;
    // Two half turns about axes an angle apart are a turn by twice that angle.
    let velocity = run(&graph("", nodes, &["v"])).first(3).values;
    assert!(velocity[0].abs() < 0.05 && (velocity[1] - 2.0).abs() < 0.01, "{velocity:?}");
}
