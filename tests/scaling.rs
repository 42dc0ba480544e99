//! A graph ten times the size is about ten times the work. These count the work, and never time it.

use eddyline_compile::{Plan, Target};

use crate::harness::{Run, assert_close, effect, graph, graph_with, plan, run};
use crate::lattice::{Lattice, length};

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn only_the_mistakes_that_are_shown_are_compared_with_every_name() {
    let parameters =
        format!("parameters: {{{}}},", each(300, |index| format!(r#""size_{index}": (type: Scalar, default: 1),"#)));
    for mistake in [
        r#"add(a: From("nod_#"))"#,
        r#"add(a: Param("siz_#"))"#,
        r#"add(a: Expr("siz_#"))"#,
        "ad#()",
        "sphere(radius#: 1)",
    ] {
        let nodes =
            each(300, |index| format!(r#""node_{index}": {},"#, mistake.replace('#', &(index % 10).to_string())));
        let errors = effect(&graph_with(&parameters, &nodes, &[])).check(&Target::default()).expect_err(mistake).0;
        let helped = errors.iter().filter(|error| error.help.as_ref().is_some_and(|help| help.starts_with("did you")));
        assert_eq!((errors.len(), helped.count()), (300, 50), "{mistake}");
    }
}

/// Discs in a row, joined one by one or in pairs, as the node `n0`.
fn discs(count: usize, is_tree: bool) -> String {
    let disc = |index: usize| {
        format!(r#"sphere(centre: ({}, 0.5), radius: 0.1, measure: "distance")"#, index as f64 / count as f64)
    };
    let part = |index: usize| if index < count - 1 { format!(r#"From("n{index}")"#) } else { disc(index + 1 - count) };
    each(count - 1, |index| {
        let [a, b] = if is_tree { [2 * index + 1, 2 * index + 2] } else { [index + 1, index + count] };
        format!(r#""n{index}": minimum(a: {}, b: {}),"#, part(a), part(b))
    })
}

#[test]
fn no_kernel_grows_with_the_number_of_shapes() {
    let largest = |plan: Plan| plan.kernels.iter().map(|kernel| kernel.source.len()).max().unwrap_or_default();
    for is_tree in [false, true] {
        let [few, many] = [80, 480].map(|count| {
            let nodes = format!(r#"{} "all": grid(field: From("n0"), size: (8, 8))"#, discs(count, is_tree));
            largest(plan(&effect(&graph(&nodes, &["all"])), &Target::default()))
        });
        assert!(many < few * 3 / 2, "{few} bytes grow to {many}");
    }
}

#[test]
fn shapes_that_are_cut_into_passes_come_to_the_same_at_each_substep() {
    let nodes = format!(
        r#"{} "moving": add(a: From("n0"), b: Expr("time")),
        "sum": simulation(substeps: 2, state: {{"it": (initial: grid(size: (8, 8)), next: add(a: From("sum"), b: From("moving")))}})"#,
        discs(48, false)
    );
    let effect = effect(&graph_with("fps: 1,", &nodes, &["sum"]));
    assert!(plan(&effect, &Target::default()).passes.len() > 2);
    let nearest = |[x, y, _]: [f64; 3]| {
        (0..48).map(|disc| length([x - f64::from(disc) / 48.0, y - 0.5, 0.0])).fold(1.0, f64::min)
    };
    let expected = Lattice::new(&[8, 8]).scalars(|point| 2.0 * (nearest(point) - 0.1) + 0.5);
    assert_close(&Run::new(&effect).first(1), &expected, 1e-5, "the sum");
}

#[test]
fn a_large_expression_that_is_sampled_stays_sharp() {
    let nodes = format!(
        r#"{} "both": subtract(a: grid(field: From("n0"), size: (2, 2)), b: sample(field: From("n0"), position: (0.25, 0.5)))"#,
        discs(44, false)
    );
    let expected = Lattice::new(&[2, 2]).scalars(|_| 0.25);
    assert_close(&run(&graph(&nodes, &["both"])).first(0), &expected, 1e-5, "the distance");
}
