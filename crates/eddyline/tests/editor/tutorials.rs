//! The manual's tutorials, followed step by step.

use egui::Key;

use crate::user::User;

const EMPTY: &str = r#"(format: 2, fps: 30, outputs: {"image": (value: 0)})"#;

fn add(user: &mut User, kind: &str, name: &str, (column, row): (f32, f32)) {
    user.add(kind, User::spot(column, row));
    user.fill("A name", name);
}

fn add_grid(user: &mut User, name: &str, row: f32) {
    add(user, "grid", name, (0.0, row));
    user.set("size x", "128");
    user.set("size y", "128");
}

fn add_formula(user: &mut User, name: &str, text: &str, spot: (f32, f32)) {
    add(user, "formula", name, spot);
    user.fill("Text of the formula", text);
}

#[test]
fn the_smoke_solver_comes_out_as_its_listing() {
    let mut user = User::editing(EMPTY);
    add_grid(&mut user, "smoke", 0.0);
    add_grid(&mut user, "velocity", 1.0);
    user.choose("Menu of field", "Make it a vector");
    user.choose("location", "Faces");
    user.choose("edges", "Slip");
    add(&mut user, "sphere", "source", (0.0, 3.0));
    user.set("centre y", "0.15");

    add(&mut user, "simulation", "fluid", (1.2, 0.0));
    user.set("substeps", "2");
    user.click("Remove this state");
    user.wire("smoke.", "fluid.+0");
    user.wire("velocity.", "fluid.+0");

    add_formula(&mut user, "fed", "max(fluid.smoke, source)", (1.2, 1.2));
    add_formula(&mut user, "lifted", "fluid.velocity + fed * (0, dt)", (2.7, 1.2));
    add(&mut user, "advect", "moved", (4.2, 1.2));
    add(&mut user, "advect", "carried", (5.4, 1.2));
    add(&mut user, "ramp", "colours", (6.6, 1.2));
    for (from, into) in [
        ("lifted.", "moved.field"),
        ("lifted.", "moved.velocity"),
        ("fed.", "carried.field"),
        ("moved.", "carried.velocity"),
        ("carried.", "fluid__end.smoke"),
        ("moved.", "fluid__end.velocity"),
        ("fluid__end.smoke", "colours.field"),
        ("colours.", "image__output.image"),
    ] {
        user.wire(from, into);
    }

    add(&mut user, "divergence", "outflow", (1.2, 2.6));
    user.wire("moved.", "outflow.field");
    add(&mut user, "repeat", "solve", (1.2, 3.8));
    user.set("count", "40");
    add(&mut user, "jacobi", "sweep", (2.4, 4.6));
    user.wire("outflow.", "sweep.rhs");
    user.wire("solve.value", "sweep.field");
    user.wire("sweep.", "solve__end.value");
    add(&mut user, "gradient", "push", (5.4, 4.6));
    user.wire("solve__end.value", "push.field");
    user.choose("location", "Faces");
    add_formula(&mut user, "projected", "moved - push", (6.6, 4.6));
    user.wire("projected.", "carried.velocity");
    user.wire("projected.", "fluid__end.velocity");

    add_grid(&mut user, "pressure", 2.0);
    user.wire("pressure.", "fluid.+0");
    user.wire("fluid.pressure", "solve.value");
    user.wire("solve__end.value", "fluid__end.pressure");
    user.press(Key::L);
    user.control(Key::S);

    let manual = include_str!("../../../../docs/smoke-solver.md");
    let listing = manual.split("```").find_map(|block| block.strip_prefix("ron")).unwrap();
    std::fs::write(user.path("listing.ron"), listing).unwrap();
    let [built, listed] = ["graph.ron", "listing.ron"].map(|graph| {
        user.render(&[graph, "--frames", "8", "-o", &format!("{graph}.npy")]);
        user.array(&format!("{graph}.npy")).values
    });
    assert!(built == listed, "{}", user.read("graph.ron"));
}
