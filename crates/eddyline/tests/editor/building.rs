//! Making and changing graphs on the canvas.

use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::user::User;

const CHAIN: &str = r#"(format: 1, nodes: {
    "ball": sphere(), "twice": multiply(a: From("ball"), b: 2), "canvas": grid(field: From("twice"), size: (8, 8)),
}, outputs: {"image": (value: From("canvas"))})"#;

#[test]
fn a_solver_is_wired_from_its_simulation_first_and_its_repeat_takes_the_grid() {
    let mut user =
        User::editing(r#"(format: 1, nodes: {"rhs": grid(field: 1, size: (6, 4))}, outputs: {"image": (value: 0)})"#);
    user.add("simulation", User::spot(0.0, 2.0));
    user.add("repeat", User::spot(0.0, 3.0));
    user.add("jacobi", User::spot(1.5, 4.0));
    user.wire("simulation.value", "jacobi.rhs");
    user.wire("repeat.value", "jacobi.field");
    user.wire("jacobi.", "repeat__end.value");
    user.wire("repeat__end.value", "simulation__end.value");
    user.wire("rhs.", "simulation.value");
    user.wire("simulation__end.value", "image__output.image");
    assert_eq!(user.graph().nest_of("jacobi").unwrap(), [("simulation".into(), 0), ("repeat".into(), 0)]);
    user.control(Key::S);
    user.render(&["graph.ron", "--frames", "1", "-o", "out.npy"]);
    assert_eq!(user.array("out.npy").shape, [4, 6]);
}

#[test]
fn a_fluid_built_from_an_empty_graph_renders_the_pixels_that_the_viewer_shows() {
    let mut user = User::at_start();
    user.click("Empty graph");
    user.pause();
    user.add("air", User::spot(0.0, 0.0));
    user.click("Menu of size");
    user.click("Make it 2D");
    user.add("emitter", User::spot(0.0, 1.5));
    user.set("position y", "1 / 2");

    // A wire dropped on nothing offers a node, and one dropped on a zone's spare pin adds state.
    user.drag(user.place_of("from air.velocity"), User::spot(2.0, 0.0));
    user.enter("simulation");
    user.drag(user.place_of("from air.velocity"), User::spot(1.0, 3.0));
    user.enter("divergence");
    user.wire("divergence.", "simulation.+0");
    user.add("maximum", User::spot(2.0, 1.5));
    user.wire("simulation.divergence", "maximum.a");
    user.wire("emitter.mask", "maximum.b");
    user.add("buoyancy", User::spot(3.0, 1.5));
    user.wire("maximum.", "buoyancy.heat");
    user.add("navier", User::spot(4.0, 1.5));
    user.wire("simulation.value", "navier_stokes.velocity");
    user.wire("buoyancy.", "navier_stokes.force");
    user.wire("navier_stokes.velocity", "simulation__end.value");
    user.add("advect", User::spot(4.0, 3.5));
    user.wire("maximum.", "advect.field");
    user.wire("navier_stokes.velocity", "advect.velocity");
    user.wire("advect.", "simulation__end.divergence");
    user.drag(user.place_of("from simulation__end.divergence"), User::spot(6.0, 1.5));
    user.enter("ramp");
    user.wire("ramp.", "image__output.image");
    assert_eq!(user.graph().nest_of("advect").unwrap(), [("simulation".into(), 0)]);
    assert!(user.graph().nest_of("ramp").unwrap().is_empty());

    user.set("frame", "45");
    let shown = user.picture();
    user.save_as("fluid.ron");
    user.render(&["fluid.ron", "--frames", "45", "-o", "out.png"]);
    let written = user.array("out.png");
    let [width, height] = shown.size;
    assert_eq!(written.shape, [height, width, 4]);
    let written = written.values.chunks_exact(4 * width).rev().flatten().map(|value| 255.0 * value);
    let worst = written
        .zip(shown.pixels.iter().flat_map(|pixel| pixel.to_array()))
        .map(|(a, b)| (a - f32::from(b)).abs())
        .fold(0.0, f32::max);
    assert!(worst < 1.01, "the two encodings of one frame differ by {worst}");
    // The source reaches up to 0.8 of the box's 3 units. Smoke above that has been carried there.
    assert!(shown.pixels[..width * height * 2 / 3].iter().any(|pixel| pixel.r() > 100));

    user.control(Key::E);
    user.fill("File 1", &user.path("export.####.png").display().to_string());
    user.fill("Frames", "45");
    user.click("Render");
    user.wait_until(|user| user.sees("Written to"));
    assert_eq!(std::fs::read(user.path("export.0045.png")).unwrap(), std::fs::read(user.path("out.png")).unwrap());
}

#[test]
fn a_wrong_or_cyclic_wire_is_refused_with_the_reason() {
    let mut user = User::editing(CHAIN);
    user.wire("canvas.", "twice.b");
    assert!(user.sees("cycle"));
    assert_eq!(user.input("twice", "b").unwrap(), "2");

    user.add("position", User::spot(0.0, 0.0));
    user.add("gradient", User::spot(2.0, 0.0));
    user.picture();
    user.wire("position.", "gradient.field");
    assert!(user.sees("‘field’ takes scalar, and this is vector"));
    assert_eq!(user.input("gradient", "field"), None);

    // A warp gives positions only until it has something to warp.
    user.add("turbulence warp", User::spot(0.0, 3.0));
    user.picture();
    user.wire("turbulence_warp.", "gradient.field");
    assert_eq!(user.input("gradient", "field").unwrap(), r#"From("turbulence_warp")"#);
}

#[test]
fn a_node_dropped_on_a_wire_goes_into_it_and_deleting_it_mends_the_chain() {
    let mut user = User::editing(CHAIN);
    user.add("absolute", User::spot(0.0, 0.0));
    user.drag(
        user.place_of("node absolute"),
        user.place_of("from twice.").lerp(user.place_of("into canvas.field"), 0.5),
    );
    assert_eq!(user.input("absolute", "field").unwrap(), r#"From("twice")"#);
    assert_eq!(user.input("canvas", "field").unwrap(), r#"From("absolute")"#);
    user.press(Key::Delete);
    assert_eq!(user.input("canvas", "field").unwrap(), r#"From("twice")"#);
}

#[test]
fn a_stroke_cuts_the_wires_that_it_crosses() {
    let mut user = User::editing(CHAIN);
    let middle = user.place_of("from ball.").lerp(user.place_of("into twice.a"), 0.5);
    user.screen.event(Event::ModifiersChanged(Modifiers::COMMAND));
    user.drag_with(PointerButton::Secondary, middle - vec2(0.0, 60.0), middle + vec2(0.0, 60.0));
    assert_eq!(user.input("twice", "a"), None);
    assert!(user.input("canvas", "field").is_some());
}

#[test]
fn a_whole_drag_is_one_step_to_undo() {
    let mut user = User::editing(CHAIN);
    let before = user.document().clone();
    user.click("node ball");
    let radius = user.place_of("radius");
    user.drag(radius, radius + vec2(60.0, 0.0));
    let after = user.document().clone();
    assert_ne!(after, before);
    user.control(Key::Z);
    assert_eq!(*user.document(), before);
    user.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(*user.document(), after);
}

#[test]
fn typed_text_with_a_name_in_it_becomes_an_expression() {
    let mut user = User::editing(CHAIN);
    user.click("node ball");
    user.set("radius", "0.1 + time");
    assert_eq!(user.input("ball", "radius").unwrap(), r#"Expr("0.1 + time")"#);
    user.set("centre x", "0,5");
    assert_eq!(user.input("ball", "centre"), None);
    assert!(user.sees("not a number"));
}

#[test]
fn a_pattern_wired_to_an_output_is_given_a_grid() {
    let mut user = User::editing(CHAIN);
    user.picture();
    user.wire("ball.", "image__output.image");
    assert_eq!(user.input("grid", "field").unwrap(), r#"From("ball")"#);
    assert_eq!(user.picture().size, [512, 512]);
}

#[test]
fn grouping_ungrouping_and_bypassing_give_the_pictures_that_they_should() {
    let mut user = User::editing(
        &CHAIN
            .replace("sphere()", "noise()")
            .replace("multiply(a: From(\"ball\"), b: 2)", "absolute(field: From(\"ball\"))"),
    );
    let before = user.picture();
    user.drag(user.place_of("node ball") - vec2(120.0, 200.0), user.place_of("node twice") + vec2(0.0, 200.0));
    user.control(Key::G);
    assert_eq!(user.document().groups["group"].nodes.len(), 2);
    assert_eq!(user.picture(), before);
    user.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    assert!(user.document().groups.is_empty());
    assert_eq!(user.picture(), before);

    user.press(Key::L);
    user.click("node twice");
    user.press(Key::B);
    assert_ne!(user.picture(), before);
    user.press(Key::B);
    assert_eq!(user.picture(), before);
}

#[test]
fn changing_a_built_in_group_changes_a_copy_of_it() {
    let text = r#"(format: 1, nodes: {"hot": flame(heat: grid(field: 0.5, size: (4, 4))), "other": flame(heat: 1)},
        outputs: {"image": (value: From("hot"))})"#;
    let mut user = User::editing(text);
    let before = user.picture();
    user.click("node hot");
    user.press(Key::I);
    user.click("node light");
    assert!(user.document().groups.is_empty());
    user.fill("Text of the formula", "black_body(mix(coolest, hottest, cube), opacity: 1)");
    assert_eq!([&user.graph().nodes["hot"].kind, &user.graph().nodes["other"].kind], ["my_flame", "flame"]);
    assert!(before.pixels[0].a() < 255);
    assert_eq!(user.picture().pixels[0].a(), 255);
}

#[test]
fn pasted_text_becomes_nodes_under_new_names() {
    let mut user = User::editing(CHAIN);
    user.screen.event(Event::Paste(CHAIN.into()));
    user.screen.run_steps(3);
    assert_eq!(user.input("canvas_2", "field").unwrap(), r#"From("twice_2")"#);
    user.screen.event(Event::Paste("a shopping list".into()));
    user.screen.run_steps(3);
    assert!(user.sees("not a graph"));
    assert_eq!(user.graph().nodes.len(), 6);
}
