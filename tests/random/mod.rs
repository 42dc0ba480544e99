//! Properties of the compiler on random graphs.

mod direct;
mod graphs;
mod symbolic;
mod wiring;

use eddyline_compile::Target;
use proptest::prelude::*;

use crate::harness::{GPU, Run, effect, fault_in, filter_error, largest_difference, plan, sampling_targets, seeded};
use direct::Direct;
use symbolic::Machine;

fn fusing_targets() -> [Target; 2] {
    [true, false].map(|fuses| Target { fuses, ..GPU.target() })
}

/// The same graph with its grids measured against a large one, beside which they are small enough to be chained.
fn dwarfed(text: &str) -> String {
    text.replace("b: 2.5)", "b: multiply_add(a: length(field: bounds(field: grid(size: (192, 192)))), b: 0, c: 2.5))")
}

/// The largest difference between the outputs of two ways of compiling a graph, a few frames in.
fn disagreement(text: &str, targets: [Target; 2]) -> f64 {
    let [a, b] = targets.map(|target| Run::on(&effect(text), &target).frame(2));
    a.iter().zip(&b).map(|(a, b)| largest_difference(&a.values, &b.values)).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_pass_reads_a_resource_that_was_reused(graph in graphs::any_graph(), fuses: bool, is_cpu: bool, is_dwarfed: bool) {
        let text = if is_dwarfed { dwarfed(&graph.0) } else { graph.0.clone() };
        let plan = plan(&effect(&text), &Target { fuses, is_cpu, ..Target::default() });
        let effect = effect(&graph.0);
        let direct = Direct::new(&effect.document, &plan);
        let mut machine = Machine::new(&plan);
        // On by one, the same again, over a frame that isn't shown, and back.
        for frame in [0, 1, 1, 3, 2] {
            prop_assert_eq!(machine.render(frame), direct.frame(frame), "frame {} of\n{}", frame, plan);
        }
    }

    #[test]
    fn any_wiring_is_refused_or_gives_valid_kernels(graph in wiring::any_use(&["f32", "f16"]), is_cpu: bool) {
        let effect = effect(&graph.0);
        match effect.compile(&effect.all_outputs(), &Target::default().tuned_for_cpu(is_cpu)) {
            Ok(plan) => prop_assert_eq!(plan.kernels.iter().find_map(|kernel| fault_in(&kernel.source)), None),
            Err(errors) => prop_assert!(errors.0.iter().all(|error| !error.places.is_empty()), "{}", errors),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 64, ..seeded(40) })]

    #[test]
    fn fused_equals_unfused(graph in graphs::any_graph()) {
        let error = disagreement(&graph.0, fusing_targets());
        prop_assert!(error < 1e-4, "they differ by {}", error);
    }

    #[test]
    fn fused_equals_unfused_for_any_kind(graph in wiring::any_use(&["f32"])) {
        let effect = effect(&graph.0);
        prop_assume!(effect.compile(&effect.all_outputs(), &GPU.target()).is_ok_and(|plan| plan.assertions.is_empty()));
        let error = disagreement(&graph.0, fusing_targets());
        prop_assert!(error < 1e-3, "they differ by {}", error);
    }

    #[test]
    fn chained_equals_dispatched(graph in graphs::any_graph()) {
        let error = disagreement(&dwarfed(&graph.0), [true, false].map(|is_cpu| GPU.target().tuned_for_cpu(is_cpu)));
        prop_assert!(error < 10.0 * filter_error(), "they differ by {}", error);
    }

    #[test]
    fn tuning_for_a_cpu_changes_nothing(graph in graphs::any_graph()) {
        let targets = [true, false].map(|is_cpu| GPU.target().tuned_for_cpu(is_cpu));
        let error = disagreement(&graph.0, targets);
        prop_assert!(error < 1e-4, "they differ by {}", error);
    }

    #[test]
    fn the_sampler_equals_interpolation_by_hand(graph in graphs::any_graph()) {
        let error = disagreement(&graph.0, sampling_targets());
        prop_assert!(error < 10.0 * filter_error(), "they differ by {}", error);
    }
}
