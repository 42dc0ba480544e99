use eddyline_compile::Target;
use eddyline_graph::{ElementRule, Kind, Port, PortType, Read};

use super::{assert_refused, graph, values};
use crate::harness::{LIBRARY, Run, effect, largest_difference, plan, run};

const FIELDS: &str = r#""a": grid(field: noise(seed: 1), size: (8, 6)), "b": grid(field: noise(seed: 2), size: (8, 6)),
    "c": grid(field: noise(seed: 3), size: (8, 6)), "wind": grid(field: (2, 1), size: (4, 3))"#;
const LAMP: &str = r#"groups: {
    "lamp": (
        parameters: {"power": (type: Scalar, default: 1), "gain": (type: Scalar, default: Expr("10 * power"))},
        outputs: {"lamp": (value: Parameters())},
    ),
    "bulb": (outputs: {"glow": (value: 7), "lamp": (value: Record(power: 5))}),
    "total": (
        parameters: {"lamps": (type: List("lamp"), default: [])},
        nodes: {"each": repeat(over: Param("lamps"), state: {"sum": (initial: 0, next: Formula("each.sum + each.item.gain * (iteration + 1)"))})},
        outputs: {"weighted": (value: From("each.sum")), "sum": (value: Formula("sum(lamps.power)")), "count": (value: Formula("count(lamps)"))},
    ),
},"#;

#[test]
fn a_field_is_reached_by_its_name() {
    let nodes =
        r#""r": Record(x: 1, inner: Record(y: (2, 3))), "s": Record(base: From("r"), x: 4, z: Formula("r.inner.y.y"))"#;
    assert_eq!(values("", nodes, &["r.x", "r.value.x", "s.x", "s.z"]), [[1.0], [1.0], [4.0], [3.0]]);
}

#[test]
fn a_node_works_on_each_field_and_a_missing_one_is_its_default() {
    let nodes = r#""r": Record(x: 2, y: 3), "s": Record(y: 10, z: 100), "sum": Formula("r + s"), "product": Formula("r * s * 2")"#;
    let found = values("", nodes, &["sum.x", "sum.y", "sum.z", "product.x", "product.y", "product.z"]);
    assert_eq!(found.concat(), [2.0, 13.0, 100.0, 4.0, 60.0, 200.0]);
}

#[test]
fn a_formula_drops_fields_adds_them_up_and_finds_which_there_are() {
    let nodes = r#""r": Record(x: 2, y: 3, inner: Record(z: 5)),
        "all": List(first: Record(a: 1), second: Record(inner: Record(w: 1))),
        "rest": Formula("sum(without(r, 'y'))"), "ones": Formula("zeros(r, all) + 1"), "count": Formula("sum(ones)")"#;
    assert_eq!(values("", nodes, &["rest", "count", "ones.inner.w"]).concat(), [7.0, 5.0, 1.0]);
    assert_refused(&graph("", r#""r": Record(x: 2), "s": Formula("without(r, 'q').x")"#, &["s"]), "field `q`");
}

fn carried(fields: &[(&str, &str)], as_record: bool) -> String {
    let step = |state: &str| {
        format!(r#"Formula("0.9 * advect({state}, wind, scheme: 'maccormack') + 0.1 * coarsen({state})")"#)
    };
    let state: String = if as_record {
        let initial: String = fields.iter().map(|(name, initial)| format!("{name}: {initial}, ")).collect();
        format!(r#""gas": (initial: Record({initial}), next: {})"#, step("zone.gas"))
    } else {
        let piece = |(name, initial): &(&str, &str)| {
            format!(r#""{name}": (initial: {initial}, next: {}),"#, step(&format!("zone.{name}")))
        };
        fields.iter().map(piece).collect()
    };
    let wires: Vec<_> =
        fields.iter().map(|(name, _)| format!("zone.{}{name}", if as_record { "gas." } else { "" })).collect();
    graph(
        "",
        &format!(r#"{FIELDS}, "zone": simulation(state: {{{state}}})"#),
        &Vec::from_iter(wires.iter().map(String::as_str)),
    )
}

#[test]
fn a_record_in_state_gives_what_its_fields_would_apart() {
    let fields = [
        ("smoke", r#"From("a")"#),
        ("coarse", r#"coarsen(field: From("b"))"#),
        ("heat", r#"From("b")"#),
        ("walled", r#"boundary(field: From("c"), edges: "wall", edge_value: 2)"#),
        ("flow", r#"gradient(field: From("a"))"#),
        ("fuel", r#"From("c")"#),
        ("fourth", r#"Formula("a * b")"#),
        ("fifth", r#"Formula("a - b")"#),
        ("sixth", r#"Formula("a + c")"#),
    ];
    let [together, apart] = [true, false].map(|as_record| run(&carried(&fields, as_record)).frame(3));
    for ((name, _), (together, apart)) in fields.iter().zip(together.iter().zip(&apart)) {
        assert_eq!(together.shape, apart.shape, "{name}");
        assert!(largest_difference(&together.values, &apart.values) < 1e-5, "{name}");
    }
}

#[test]
fn scalars_on_one_grid_share_a_texture_and_its_passes() {
    let fields = [("smoke", r#"From("a")"#), ("heat", r#"From("b")"#), ("fuel", r#"From("c")"#)];
    let [three, one] =
        [&fields[..], &fields[..1]].map(|fields| plan(&effect(&carried(fields, true)), &Target::default()));
    assert_eq!(Vec::from_iter(three.states.iter().map(|state| &state.name)), ["zone/gas.smoke+heat+fuel"]);
    let lines = |plan: &eddyline_compile::Plan| {
        let text = plan.to_string();
        text.lines().skip_while(|line| *line != "advance").skip(1).take_while(|line| line.starts_with(' ')).count()
    };
    assert_eq!([lines(&three), lines(&one)], [5, 5], "{three}{one}");
}

#[test]
fn a_record_is_summed_and_filtered_in_the_passes_that_packed_channels_take() {
    let passes = |fields: &str, [one, other]: [&str; 2]| {
        let nodes = format!(
            r#"{FIELDS}, "both": {fields}, "sums": Formula("reduce(both)"), "soft": Formula("sample_cubic(both)"),
            "out": Formula("resample(soft.{one} * sums.{other} + soft.{other} * sums.{one}, wind)")"#
        );
        let text = graph("", &nodes, &["out"]);
        let plan = plan(&effect(&text), &Target::default().tuned_for_cpu(true));
        (plan.passes.len(), run(&text).numbers(0))
    };
    let record = passes(r#"Record(smoke: From("a"), heat: From("b"))"#, ["smoke", "heat"]);
    let packed = passes(r#"Formula("pack(a, b, channels: 2)")"#, ["x", "y"]);
    assert_eq!(record.0, packed.0);
    assert!(largest_difference(&record.1, &packed.1) < 1e-5);
}

#[test]
fn a_field_that_nothing_needs_is_culled() {
    let nodes = format!(
        r#"{FIELDS}, "zone": simulation(state: {{"gas": (initial: Record(x: From("a"), y: From("b")), next: Formula("zone.gas * 2"))}})"#
    );
    let plan = plan(&effect(&graph("", &nodes, &["zone.gas.y"])), &Target::default());
    assert_eq!(Vec::from_iter(plan.states.iter().map(|state| &state.name)), ["zone/gas.y"]);
}

#[test]
fn records_go_round_repeats_and_through_pyramids() {
    let nodes = format!(
        r#"{FIELDS}, "both": Record(x: From("a"), y: From("b")),
        "swap": repeat(count: 3, state: {{"r": (initial: From("both"), next: Record(y: From("swap.r.x"), x: From("swap.r.y")))}}),
        "soft": blur(field: From("both"), radius: 0.3), "soft_b": blur(field: From("b"), radius: 0.3)"#
    );
    let found = values("", &nodes, &["swap.r.x", "b", "soft.y", "soft_b"]);
    assert_eq!(found[0], found[1]);
    assert!(largest_difference(&found[2], &found[3]) < 1e-5 && found[1] != found[2]);
}

/// That is what `per_channel` promises.
#[test]
fn each_kind_that_shares_texels_gives_each_field_what_it_would_alone() {
    let (mut nodes, mut names) = (String::new(), Vec::new());
    for (name, kind) in LIBRARY.kinds() {
        let Kind::Primitive(primitive) = kind else { continue };
        let manifest = &primitive.manifest;
        if !manifest.per_channel || manifest.output.element != ElementRule::Any || manifest.axes == Some(3) {
            continue;
        }
        let (first, _) = manifest.inputs.iter().find(|(_, port)| port.ty == PortType::Any).unwrap();
        let needs_grid = |port: &Port| port.default.is_none() || port.reads == [Read::Load];
        let others = manifest.inputs.iter().filter(|(input, port)| *input != first && needs_grid(port));
        let others: String = others
            .map(|(input, port)| {
                format!("{input}: {}, ", if port.ty == PortType::Size { "(4, 4)" } else { r#"From("c")"# })
            })
            .collect();
        let call = |field: &str| format!(r#"{name}({others}{first}: From("{field}"))"#);
        nodes += &format!(
            r#""{name}_both": resample(field: {}, like: From("a")), "{name}_alone": resample(field: {}, like: From("a")),"#,
            call("both"),
            call("b")
        );
        names.push(name);
    }
    let wires: Vec<_> = names
        .iter()
        .flat_map(|name| [format!("{name}_both.x"), format!("{name}_both.y"), format!("{name}_alone")])
        .collect();
    let nodes = format!(r#"{FIELDS}, "both": Record(x: From("a"), y: From("b")), {nodes}"#);
    let found = Run::new(&effect(&graph("", &nodes, &Vec::from_iter(wires.iter().map(String::as_str))))).frame(0);
    assert!(names.len() > 20);
    for (name, found) in names.iter().zip(found.chunks(3)) {
        assert!(largest_difference(&found[1].values, &found[2].values) < 1e-4, "{name}");
    }
}

#[test]
fn a_list_takes_records_plain_values_and_other_lists() {
    let nodes = r#""b": bulb(), "off": lamp(power: add(a: 9), bypass: true), "none": total(),
        "all": total(lamps: [lamp(gain: 1), [From("b"), From("off")], add(a: 2), Record(power: 3, own: 1)]), "one": total(lamps: lamp())"#;
    let found = values(
        LAMP,
        nodes,
        &["all.weighted", "all.sum", "all.count", "none.sum", "none.weighted", "one.weighted", "b"],
    );
    assert_eq!(found.concat(), [1.0 + 2.0 * 50.0 + 3.0 * 20.0 + 4.0 * 30.0, 11.0, 4.0, 0.0, 0.0, 10.0, 7.0]);
}

#[test]
fn a_record_that_doesnt_fit_is_refused_by_name() {
    let zone = |initial: &str, next: &str| format!(r#"simulation(state: {{"s": (initial: {initial}, next: {next})}})"#);
    for (node, words) in [
        (r#"add(a: From("r.haet"))"#.into(), "did you mean `heat`?"),
        (r#"lamp(power: From("r"))"#.into(), "it must be a number, not a record of `smoke`, `heat`"),
        (r#"total(lamps: [lamp(), From("r")])"#.into(), "item 2: it must be a lamp record"),
        (r#"total(lamps: Record(power: "lots"))"#.into(), "`power`: it must be a number"),
        (r#"add(a: [From("r")])"#.into(), "not a list"),
        (r#"clamp(field: From("r"), low: Record(dust: 1))"#.into(), "`field` lacks the field `dust`"),
        (zone(r#"From("r")"#, "Record(smoke: 1)"), "`next` lacks `s.heat`"),
        (zone("Record(smoke: 1)", r#"From("r")"#), "`initial` lacks `s.heat`"),
        (zone("0", r#"From("r")"#), "but `initial` is not"),
    ] {
        assert_refused(&graph(LAMP, &format!(r#""r": Record(smoke: 1, heat: 2), "n": {node}"#), &["n"]), words);
    }
    let effect = effect(&graph("", r#""r": Record(smoke: 1)"#, &["r"]));
    assert!(effect.check(&Target::default()).is_ok());
    assert!(
        effect
            .compile(&effect.all_outputs(), &Target::default())
            .unwrap_err()
            .to_string()
            .contains("ask for one field")
    );
}

#[test]
fn lists_and_records_that_double_are_stopped() {
    for (kind, words) in [("List", "limit of 10000 values"), ("Record", "nest past the limit")] {
        let doubled: String =
            (0..60).map(|n| format!(r#""n{}": {kind}(a: From("n{n}"), b: From("n{n}")),"#, n + 1)).collect();
        let effect = effect(&graph("", &format!(r#""n0": add(), {doubled}"#), &["n60"]));
        assert!(effect.check(&Target::default()).unwrap_err().to_string().contains(words));
    }
}
