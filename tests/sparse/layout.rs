//! Nodes don't know how a grid is kept.

use std::collections::HashSet;

use eddyline_compile::Target;
use eddyline_gpu::Error;
use eddyline_render::Effect;

use super::{effect_of, on};
use crate::harness::{GPU, OrShow, Run, assert_close, plan};

/// No side is a whole number of tiles, and the floor is a wall.
fn operators(sparse: &str) -> Effect {
    let nodes = format!(
        r#""box": Formula("sparse(air((21, 18, 12), 1, sparse: '{sparse}'), 1)"),
        "flow": Formula("resample(curl_noise(wavelength: 0.4), box)"),
        "dye": Formula("refine(noise(wavelength: 0.3), divergence(box), 2)"),
        "dots": Formula("resample(0.5 + 0.2 * random_vector('box'), points(300))")"#
    );
    let formulas = [
        "curl(flow)",
        "advect(dye, flow, 0.05)",
        "project(flow, iterations: 12, tolerance: 0.00001)",
        "coarsen(coarsen(dye, 4, 'maximum'), 8, 'maximum')",
        "integral(dye * dye)",
        "splat(position: dots, like: divergence(box))",
    ];
    effect_of(&nodes, &formulas)
}

#[test]
fn a_box_whose_tiles_are_all_live_gives_what_a_dense_one_does() {
    let expected = Run::new(&operators("never")).frame(0);
    for is_cpu in [false, true] {
        let mut run = on(&operators("always"), is_cpu);
        assert!(run.0.plan().outputs[1].tiles.is_some());
        for (index, (found, expected)) in run.frame(0).iter().zip(&expected).enumerate() {
            // A GPU's sampler has 256 steps to a cell.
            assert_close(found, expected, if index == 1 { 0.01 } else { 1e-3 }, &format!("output {index}"));
        }
    }
}

/// A stamp hops about a box of 512³, and a ball of tiles that swells follows it. State is 1 more in each step that it is live.
fn hopping() -> Effect {
    let nodes = r#""whole": Formula("blank(grid(0, (512, 512, 512), 64))"),
        "near": Formula("sphere((8.5 + frame, 8.5, 8.5), 0.2 + 1.5 * frame, 0)"),
        "tiles": Formula("sparse(whole, near, sparse(blank(coarsen(whole, 8)), search_cells(near)))"),
        "life": simulation(state: {"age": (initial: From("tiles"), next: Formula("life.age + 1"))})"#;
    effect_of(nodes, &["reduce(life.age) / 512", "point_count(life.age) / 512"])
}

/// The sum of the ages and the count of the tiles, which are one unit wide.
fn hopped(frame: u64) -> Vec<f32> {
    let is_live = |[x, y, z]: [i32; 3], step: u64| {
        let offset = [f64::from(x - 8) - step as f64, f64::from(y - 8), f64::from(z - 8)];
        offset.iter().map(|along| along * along).sum::<f64>().sqrt() < 0.2 + 1.5 * step as f64
    };
    let places = (0..32).flat_map(|x| (0..32).flat_map(move |y| (0..32).map(move |z| [x, y, z])));
    let ages: Vec<_> = places.map(|place| (0..frame).rev().take_while(|&step| is_live(place, step)).count()).collect();
    vec![ages.iter().sum::<usize>() as f32, ages.iter().filter(|&&age| age > 0).count() as f32]
}

#[test]
fn state_keeps_its_cells_as_tiles_wake_whether_room_is_guessed_or_waited_for() {
    for is_cpu in [false, true] {
        let Run(mut runtime) = on(&hopping(), is_cpu);
        let mut capture =
            |frame| runtime.render(frame).and_then(|()| Ok([runtime.capture(0)?, runtime.capture(1)?])).or_show();
        let captures: Vec<_> = (1..6).map(&mut capture).collect();
        for (frame, captures) in (1..).zip(captures) {
            let found: Vec<_> = captures.into_iter().map(|capture| runtime.floats(capture).or_show()[0]).collect();
            assert_eq!(found, hopped(frame), "at frame {frame}");
        }
        assert!(runtime.memory_bytes() < 40 << 20, "a dense grid would take 512 MiB");
    }
}

#[test]
fn state_goes_on_in_a_runtime_that_has_less_room_or_more() {
    let [mut first, mut second] = [(); 2].map(|()| Run::new(&hopping()));
    first.frame(3);
    let (snapshot, checkpoint) = (first.0.snapshot().or_show().unwrap(), first.0.checkpoint().or_show().unwrap());
    for _ in ["less room", "more"] {
        second.0.resume(&snapshot).or_show();
        assert_eq!(second.numbers(5), hopped(5));
    }
    second.0.restore(&checkpoint).or_show();
    assert_eq!(second.numbers(4), hopped(4));
}

#[test]
fn the_very_frame_of_a_snapshot_has_all_its_tiles_in_a_new_runtime() {
    for is_cpu in [false, true] {
        let [mut first, mut second] = [(); 2].map(|()| on(&hopping(), is_cpu));
        first.frame(4);
        second.0.resume(&first.0.snapshot().or_show().unwrap()).or_show();
        assert_eq!(second.numbers(4), hopped(4));
    }
}

#[test]
fn running_out_of_memory_is_an_error_that_counts_the_tiles() {
    let Run(mut runtime) = Run::on(&hopping(), &Target { memory_budget: 6 << 20, ..GPU.target() });
    let error = runtime.render(9).and_then(|()| runtime.finish()).unwrap_err();
    assert!(matches!(error, Error::TooManyTiles { count, most, .. } if count > most as f32), "{error}");
}

#[test]
fn a_search_finds_a_speck_however_it_is_scaled() {
    let speck = "sample(sphere((0, 0, 0), 1, 0), (position - (0.3, 0.61, 0.83)) / (0.001, 0.004, 0.002))";
    let found = Run::new(&effect_of("", &[&format!("grid(search_cells({speck}), (8, 8, 8))")])).first(0).values;
    assert_eq!(found[2 + 8 * (4 + 8 * 6)], 1.0);
    assert!(found.iter().sum::<f32>() < 100.0);
}

#[test]
fn a_search_finds_a_formula_that_has_no_shape() {
    let ball = "length(position - (0.3, 0.6, 0.83)) < 0.01";
    let found = Run::new(&effect_of("", &[&format!("grid(search_cells({ball}, 16), (8, 8, 8))")])).first(0).values;
    assert_eq!((found[2 + 8 * (4 + 8 * 6)], found.iter().sum()), (1.0, 1.0));
}

#[test]
fn an_atlas_has_a_slot_of_its_own_for_each_tile_and_little_to_spare() {
    let plan = plan(&hopping(), &GPU.target());
    let atlas = *plan.resources.iter().find(|resource| resource.pitch().is_some()).unwrap();
    for count in (1..6000).step_by(37) {
        let grown = atlas.holding(count);
        let slots: HashSet<_> = (0..grown.capacity()).map(|number| grown.slot(number).unwrap()).collect();
        assert!(
            slots.len() >= count as usize
                && slots.len() as f64 <= f64::from(count) + 16.0 + 4.0 * f64::from(count).sqrt()
        );
        assert!(slots.iter().all(|slot| (0..3).all(|axis| slot[axis] < grown.size[axis])), "{count}");
        assert_eq!((slots.len(), atlas.with_entries(grown.entries())), (grown.capacity() as usize, Some(grown)));
    }
}
