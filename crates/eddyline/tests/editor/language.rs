//! Formulas, records, lists, promotion and sections, by pointer and keys.

use egui::{Event, Key};
use egui_kittest::kittest::Queryable;

use crate::user::User;

/// A grid that holds the value of the node `sum`, with these other nodes and further fields of the file.
fn showing(nodes: &str, fields: &str) -> User {
    User::editing(&format!(
        r#"(format: 2, {fields} nodes: {{"three": grid(field: 3, size: (2, 2)), {nodes}, "canvas": grid(field: From("sum"), size: (2, 2))}},
            outputs: {{"image": (value: From("canvas"))}})"#
    ))
}

fn text(user: &User, formula: &str) -> String {
    user.graph().node(formula).unwrap().formula_text().unwrap().into()
}

fn write(user: &mut User, text: &str) {
    user.screen.event(Event::Text(text.into()));
    user.screen.run_steps(3);
}

#[test]
fn a_formula_is_completed_as_it_is_typed_and_grows_a_pin_for_each_name() {
    let mut user = showing(
        r#""gas": Record(smoke: 5, heat: From("three")), "sum": Formula("0")"#,
        r#"parameters: {"lift": (type: Scalar, default: 10)},"#,
    );
    assert_eq!(user.value(), 0.0);
    user.click("node sum");
    user.click("Text of the formula");
    user.control(Key::A);
    write(&mut user, "ga");
    assert!(user.has("Complete as gas") && user.has("Complete as gas("));
    user.press(Key::Tab);
    write(&mut user, ".");
    assert!(user.has("Complete as smoke"));
    user.press(Key::ArrowDown);
    user.press(Key::Tab);
    write(&mut user, " * li");
    user.click("Complete as lift");
    write(&mut user, " + extra");
    user.press(Key::Enter);
    assert_eq!(text(&user, "sum"), "gas.heat * lift + extra");
    assert!(["gas.heat", "lift", "extra"].iter().all(|pin| user.has(&format!("into sum.{pin}"))));

    assert!(user.sees("‘extra’ is no node or parameter"));
    user.set("extra", "1");
    assert_eq!(user.value(), 31.0);
    user.wire("three.", "sum.extra");
    assert_eq!(user.value(), 33.0);
    user.wire("three.", "sum.lift");
    assert_eq!((text(&user, "sum"), user.value()), ("gas.heat * three + extra".into(), 12.0));
}

#[test]
fn a_mistake_in_a_formula_is_underlined_and_explained() {
    let mut user = showing(r#""gas": Record(heat: 1), "sum": Formula("0")"#, "");
    user.value();
    user.click("node sum");
    for (formula, wrong, why) in [
        ("three + * 2", "*", "Expected a number"),
        ("1 + sine_of(three)", "sine_of", "no function or kind"),
        ("2 * gas.fuel", "gas.fuel", "‘gas’ has no ‘fuel’"),
    ] {
        user.click("Text of the formula");
        user.control(Key::A);
        write(&mut user, formula);
        let shown = user.screen.output().shapes.iter().find_map(|clipped| match &clipped.shape {
            egui::Shape::Text(shape) if shape.galley.text() == formula => Some(shape.galley.job.clone()),
            _ => None,
        });
        let job = shown.unwrap();
        let underlined = job.sections.iter().filter(|section| !section.format.underline.is_empty());
        let bytes = underlined.flat_map(|section| usize::from(section.byte_range.start)..section.byte_range.end.into());
        assert_eq!(String::from_iter(bytes.map(|byte| &formula[byte..=byte])), wrong);
        assert!(user.sees(why), "{formula}");
        user.press(Key::Escape);
        assert_eq!(text(&user, "sum"), "0");
    }
}

#[test]
fn a_record_is_built_carried_through_a_simulation_and_taken_apart() {
    let mut user = showing(r#""sum": multiply(b: 2)"#, "");
    user.add("record", User::spot(0.0, 0.0));
    user.wire("three.", "record.+");
    user.click("Add a field");
    user.fill("Name of field", "heat");
    user.set("heat", "7");
    user.add("simulation", User::spot(2.0, 0.0));
    user.wire("record.", "simulation.value");
    user.value();
    assert!(user.sees("Record of three, heat"));

    user.click("pins of simulation__end");
    user.wire("simulation__end.value.heat", "sum.a");
    assert_eq!((user.input("sum", "a").unwrap().as_str(), user.value()), (r#"From("simulation.value.heat")"#, 14.0));
    user.click("View three");
    assert_eq!(user.value(), 3.0);
    user.choose("What value holds", "Coordinates");
    user.click("node record");
    user.click("Remove three");
    user.control(Key::S);
    let saved = user.read("graph.ron");
    assert!(saved.contains("Record(heat: 7)") && saved.contains("holds: Coordinates"), "{saved}");
}

const WEIGHTS: &str = r#"groups: {
    "weight": (parameters: {"mass": (type: Scalar, default: 1)}, outputs: {"mass": (value: Param("mass")), "weight": (value: Parameters())}),
    "scales": (parameters: {"weights": (type: List("weight"), default: [])}, outputs: {"mass": (value: Formula("sum(weights.mass)"))}),
},"#;

#[test]
fn a_list_pin_takes_several_wires_and_offers_what_fits() {
    let mut user = showing(r#""small": weight(mass: 2), "large": weight(mass: 30), "sum": scales()"#, WEIGHTS);
    user.wire("small.weight", "sum.weights");
    user.wire("large.mass", "sum.weights");
    assert_eq!(user.value(), 32.0);
    user.drag(user.place_of("into sum.weights"), User::spot(0.0, 5.0));
    assert!(user.has("Weight") && !user.has("Blur"));
    user.enter("weight");
    assert_eq!(user.value(), 33.0);
    assert!(!user.has("node sum__weights"));

    user.click("node large");
    user.press(Key::B);
    assert_eq!(user.value(), 3.0);
    user.press(Key::B);
    user.control(Key::G);
    assert_eq!(user.value(), 33.0);
    user.click("node small");
    user.press(Key::Delete);
    user.control(Key::S);
    assert_eq!(user.value(), 31.0);
    assert!(
        user.read("graph.ron").contains(r#"weights: [From("group"), From("weight")]"#),
        "{}",
        user.read("graph.ron")
    );
}

#[test]
fn a_promoted_input_is_set_among_the_graphs_parameters_and_an_output_exported() {
    let mut user = showing(r#""sum": multiply(a: From("three"), b: 2)"#, "");
    user.click("node sum");
    user.choose("Menu of b", "Promote");
    user.click("Promote value");
    assert!(user.has("↑ B"));
    user.drag(User::spot(0.0, 5.0), User::spot(0.0, 5.0));
    user.set("b", "5");
    assert_eq!((user.input("sum", "b").unwrap().as_str(), user.value()), ("5", 15.0));
    user.choose("Menu of b", "Edit the parameter");
    user.fill("A name", "gain");
    user.control(Key::S);
    user.render(&["graph.ron", "--set", "gain=7", "-o", "value=out.npy"]);
    assert_eq!(user.array("out.npy").values[0], 21.0);

    user.click("node sum");
    user.click("Withdraw all inputs");
    user.click("node image__output");
    user.press(Key::Delete);
    assert!(user.graph().promotions["sum"].inputs.is_empty() && user.graph().outputs.is_empty());
    assert_eq!(user.value(), 15.0);
    user.control(Key::E);
    assert!(user.screen.query_all_by_value("value").next().is_some());
}

#[test]
fn sections_are_folded_until_they_are_opened_and_can_be_changed() {
    let fields = r#"parameters: {"first": (type: Scalar, default: 1), "later": (type: Scalar, default: 2)}, sections: {"Tuning": ["later"]},"#;
    let mut user = showing(r#""sum": Formula("first + later")"#, fields);
    assert!(user.has("Menu of first") && !user.has("Menu of later"));
    user.click("Tuning");
    user.set("later", "4");
    assert_eq!(user.value(), 5.0);
    user.choose("Menu of first", "Edit the parameter");
    user.fill("No section", "Tuning");
    assert_eq!(user.graph().parameters["first"].section, "Tuning");
}

#[test]
fn text_and_what_shapes_the_plan_have_no_pins() {
    let fields = r#"groups: {"named": (
        parameters: {"layer": (type: Text, default: "beauty"), "width": (type: Scalar, default: 1, pin: false), "x": (type: Scalar, default: 1)},
        outputs: {"value": (value: Formula("if(layer == 'beauty', x, width)"))},
    )},"#;
    let mut user = showing(r#""sum": named(width: 4)"#, fields);
    assert!(user.has("into sum.x") && !user.has("into sum.width") && !user.has("pins of sum"));
    user.click("node sum");
    let layer = user.screen.get_all_by_value("beauty").next().unwrap().rect().center();
    user.drag(layer, layer);
    user.enter("depth");
    assert_eq!(user.value(), 4.0);
}

#[test]
fn a_file_of_format_1_stays_so_until_an_edit_needs_more() {
    let mut user = User::editing(r#"(format: 1, nodes: {"ball": sphere(radius: 0.2)})"#);
    user.click("node ball");
    user.set("radius", "0.3");
    user.choose("Menu of softness", "Expose as a parameter");
    user.control(Key::S);
    assert!(user.read("graph.ron").contains("format: 1"));
    user.choose("Menu of radius", "Promote");
    user.control(Key::S);
    assert!(user.read("graph.ron").contains("format: 2"));
    user.control(Key::Z);
    user.control(Key::S);
    assert!(user.read("graph.ron").contains("format: 1"));
}
