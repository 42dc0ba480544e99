//! Each gallery graph still looks as it did. Set `EDDYLINE_BLESS=1` to renew the pictures after looking at them.

use std::path::{Path, PathBuf};

use eddyline_io::Source;
use eddyline_render::{Destination, Effect, Job, built_in};

use crate::harness::{Folder, GPU, LIBRARY, OrShow};

/// Pictures are compared as this many blocks a side, since drivers round differently and fluids are chaotic.
const BLOCKS: usize = 12;
/// Of the whole range, in the worst block and channel, and on average.
const TOLERANCES: (f32, f32) = (0.08, 0.01);

/// A small draft, a third of a second after the start.
fn draft(name: &str, path: &Path) {
    let mut effect = Effect::open(Path::new(name), &LIBRARY).or_show();
    for (parameter, value) in [("quality", "0.3"), ("size", "72,72")] {
        if effect.document.graph.parameters.contains_key(parameter) {
            effect.set(parameter, value).map_err(|error| error.message).or_show();
        }
    }
    effect.set("pre_roll", "0").map_err(|error| error.message).or_show();
    let destinations = [Destination { outputs: Vec::new(), path: path.into() }];
    Job::new(&effect, &destinations, "10".parse().ok()).or_show().run(&GPU, &GPU.target(), drop).or_show();
}

fn block_means(path: &Path) -> Vec<f32> {
    let picture = eddyline_io::read(Source::File(path)).or_show().array;
    let (height, width) = (picture.shape[0], picture.shape[1]);
    let mut blocks = vec![(0.0, 0.0); 3 * BLOCKS * BLOCKS];
    for (pixel, rgba) in picture.values.chunks_exact(4).enumerate() {
        let block = pixel / width * BLOCKS / height * BLOCKS + pixel % width * BLOCKS / width;
        for (mean, value) in blocks[3 * block..][..3].iter_mut().zip(rgba) {
            *mean = (mean.0 + value, mean.1 + 1.0);
        }
    }
    blocks.into_iter().map(|(sum, count)| sum / count).collect()
}

#[test]
fn each_gallery_graph_has_a_thumbnail() {
    let mut names = built_in::graphs().into_keys().filter(|name| !name.contains('/'));
    assert_eq!(names.find(|name| built_in::thumbnail(name).is_none()), None);
}

#[test]
fn the_gallery_matches_its_snapshots() {
    let folder = Folder::new();
    for name in built_in::graphs().keys().filter(|name| !name.contains('/')) {
        let snapshot = PathBuf::from(format!("snapshots/gallery/{name}.jpg"));
        let fresh = if std::env::var_os("EDDYLINE_BLESS").is_some() {
            snapshot.clone()
        } else {
            folder.path().join(format!("{name}.jpg"))
        };
        draft(name, &fresh);
        let (found, expected) = (block_means(&fresh), block_means(&snapshot));
        let errors: Vec<_> = found.iter().zip(&expected).map(|(found, expected)| (found - expected).abs()).collect();
        let (worst, mean) =
            (errors.iter().copied().fold(0.0, f32::max), errors.iter().sum::<f32>() / errors.len() as f32);
        assert!(
            worst <= TOLERANCES.0 && mean <= TOLERANCES.1,
            "{name} is out by {worst} at worst and {mean} on average"
        );
        let (darkest, brightest) =
            found.iter().fold((1.0_f32, 0.0_f32), |(low, high), value| (value.min(low), value.max(high)));
        assert!(brightest - darkest > 2.0 * TOLERANCES.0, "{name} is too flat for its snapshot to show anything");
    }
}
