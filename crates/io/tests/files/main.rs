//! The crate's behaviour, through its public API. One binary, so that it links once.

mod animations;
mod arrays;
mod colours;
mod footage;
mod layers;
mod meshes;
mod openexr;
mod outputs;
mod pictures;
mod points;
mod scenes;
mod sequences;
mod surfaces;
mod textures;
mod tiffs;
mod volumes;

use eddyline_io::{Array, Reading, Source};
use proptest::test_runner::{Config, RngSeed};

fn embedded(bytes: &[u8]) -> Source<'_> {
    Source::Embedded { name: "sample", bytes }
}

/// Reads a file, checking that its header agrees with its contents.
fn load(bytes: &[u8]) -> Array {
    let array = eddyline_io::read(embedded(bytes)).unwrap().array;
    assert_eq!(eddyline_io::read_header(embedded(bytes)).unwrap().shape, array.shape);
    array
}

fn is_tagged(bytes: &[u8]) -> bool {
    eddyline_io::read_header(embedded(bytes)).unwrap().is_tagged.unwrap()
}

/// The colours of a file whose header must say that it is tagged.
#[track_caller]
fn light(bytes: &[u8]) -> Vec<f32> {
    assert!(is_tagged(bytes));
    eddyline_io::read_as(embedded(bytes), Reading::Light).unwrap().array.values
}

#[track_caller]
fn assert_close(values: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(values.len(), expected.len());
    let close = values.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{values:?} should be {expected:?}");
}

#[track_caller]
fn assert_refused<T>(result: Result<T, eddyline_io::Error>, naming: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    for word in naming {
        assert!(message.contains(word), "{message:?} should contain {word:?}");
    }
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
