//! Whatever is built in checks, validates and has help. None of this needs a GPU.

use std::collections::HashSet;

use eddyline_compile::{Encoding, Kernel, Target, Wanted, validate_kind};
use eddyline_graph::{Element, ElementRule, Kind, Manifest, Port, PortType, Source};
use eddyline_render::{Effect, built_in};

use crate::harness::{LIBRARY, OrShow, fault_in, plan};

const ELEMENTS: [Element; 8] = [
    Element::Scalar,
    Element::Vector,
    Element::Axial,
    Element::Colour,
    Element::Data(1),
    Element::Data(2),
    Element::Data(3),
    Element::Data(4),
];

pub fn graphs() -> impl Iterator<Item = (String, Effect)> {
    built_in::graphs().into_iter().map(|(name, source)| (name, Effect::new(source, &LIBRARY).or_show()))
}

/// Those for all of a graph's outputs as numbers, and for its flat ones as pictures.
pub fn kernels(effect: &Effect, target: &Target) -> Vec<Kernel> {
    let floats = plan(effect, target);
    let flat = floats.outputs.iter().filter(|output| !floats.resources[output.resource].is_3d);
    let pictures = flat
        .filter(|output| output.space.is_some())
        .map(|output| Wanted { name: output.name.clone(), encoding: Encoding::Picture });
    let pictures = effect.compile(&pictures.collect::<Vec<_>>(), target).or_show();
    [floats.kernels, pictures.kernels].concat()
}

fn generic_elements(manifest: &Manifest) -> &'static [Element] {
    let is_generic = manifest.inputs.values().any(|port| port.ty == PortType::Any);
    if is_generic { &ELEMENTS } else { &[Element::Scalar] }
}

fn output_elements(manifest: &Manifest, generic: Element) -> Vec<Element> {
    match &manifest.output.element {
        ElementRule::Scalar | ElementRule::Dot => vec![Element::Scalar],
        ElementRule::Vector | ElementRule::Cross => vec![Element::Vector],
        ElementRule::Axial => vec![Element::Axial],
        ElementRule::Colour => vec![Element::Colour],
        ElementRule::Data(_) => (1..=4).map(Element::Data).collect(),
        ElementRule::Channels(channels) => vec![Element::Data(*channels)],
        ElementRule::Any => vec![generic],
        ElementRule::Chosen(input) => {
            let PortType::Choice(names) = &manifest.inputs[input].ty else { panic!("`{input}` is not a choice") };
            names.iter().filter_map(|name| Element::named(name)).collect()
        }
    }
}

#[test]
fn every_node_validates_in_2d_and_3d_for_every_element() {
    for (name, kind) in LIBRARY.kinds() {
        let Kind::Primitive(primitive) = kind else { continue };
        for &generic in generic_elements(&primitive.manifest) {
            for output in output_elements(&primitive.manifest, generic) {
                let checked = validate_kind(primitive, &LIBRARY, generic, output);
                assert!(checked.is_ok(), "`{name}` from {generic} to {output}: {checked:?}");
            }
        }
    }
}

#[test]
fn every_kind_and_graph_has_help_for_itself_and_each_input() {
    let mut silent = Vec::new();
    for (name, kind) in LIBRARY.kinds() {
        silent.extend(kind.help().is_empty().then(|| name.to_owned()));
        let inputs = kind.inputs().iter().filter(|(_, port)| port.help.is_empty());
        silent.extend(inputs.map(|(input, _)| format!("{name}.{input}")));
    }
    for (name, effect) in graphs() {
        let graph = &effect.graph;
        silent.extend(graph.description.is_empty().then(|| name.clone()));
        let parameters = graph.parameters.iter().filter(|(_, port)| port.help.is_empty());
        silent.extend(parameters.map(|(parameter, _)| format!("{name}.{parameter}")));
    }
    assert!(silent.is_empty(), "these have no help: {silent:?}");
}

#[test]
fn every_group_checks_on_its_own() {
    let mut faults = Vec::new();
    for (name, kind) in LIBRARY.kinds() {
        let Kind::Group(group) = kind else { continue };
        assert!(!group.graph().outputs.is_empty(), "`{name}` has no outputs");
        let outputs = group.graph().outputs.values().map(|output| &output.value.place);
        let mut places = outputs.chain(group.graph().nodes.values().map(|node| &node.place)).flatten();
        let file = &places.next().expect("it was read from a file").source;
        let mut effect = Effect::new(Source::embedded(&file.name, &file.text), &LIBRARY).or_show();
        // A parameter with no default marks it as a group, whose outputs need no grid.
        effect.graph.parameters.insert("unset".into(), Port::of(PortType::Scalar).into());
        faults.extend(effect.check(&Target::default()).err().map(|errors| errors.to_string()));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_graph_checks_with_nothing_set_and_with_each_choice() {
    for (name, effect) in graphs() {
        effect.check(&Target::default()).or_show();
        for (parameter, port) in &effect.graph.parameters {
            let choices = match &port.ty {
                PortType::Choice(names) => names.clone(),
                PortType::Boolean => vec!["true".into(), "false".into()],
                _ => continue,
            };
            for choice in choices {
                let mut effect = effect.clone();
                effect.set(parameter, &choice).expect("it is one of the choices");
                let checked = effect.check(&Target::default());
                checked.map_err(|errors| format!("{name} with {parameter}={choice}: {errors}")).or_show();
            }
        }
    }
}

#[test]
fn every_named_export_of_every_graph_checks() {
    for (graph, effect) in graphs() {
        for name in effect.document.exports.keys() {
            let mut effect = effect.clone();
            let checked = effect.follow_export(name).and_then(|()| effect.check_export(&Target::default()));
            checked.map_err(|errors| format!("{graph}: {errors}")).or_show();
        }
    }
}

#[test]
fn every_kernel_of_every_graph_validates_for_a_gpu_and_for_a_cpu() {
    let modest = Target { filters_f32: false, stores_narrow_f16: false, ..Target::default() };
    let mut seen = HashSet::new();
    for (name, effect) in graphs() {
        for target in [Target::default(), Target::default().tuned_for_cpu(true), modest.clone()] {
            for kernel in kernels(&effect, &target) {
                if seen.insert(kernel.source.clone()) {
                    assert_eq!(fault_in(&kernel.source), None, "in {name}, for {target:?}");
                }
            }
        }
    }
}
