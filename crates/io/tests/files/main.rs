//! The crate's behaviour, through its public API. One binary, so that it links once.

mod animations;
mod arrays;
mod layers;
mod meshes;
mod openexr;
mod outputs;
mod pictures;
mod tiffs;

use eddyline_io::{Array, Source};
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
