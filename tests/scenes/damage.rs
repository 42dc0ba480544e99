//! Whatever is done to a scene's file, it is read or refused: see `eddyline_fuzz::scene`.

use eddyline_io::Source;
use eddyline_io::scene::read_scene;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::harness::seeded;

const FILES: [&str; 6] = [
    "blender/shot.glb",
    "blender/zoom.glb",
    "blender/z_up_metres.fbx",
    "scenes/cart.gltf",
    "scenes/tile.fbx",
    "format_1/corner.obj",
];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("fixtures/{name}")).unwrap()
}

#[test]
fn a_file_that_is_cut_short_is_refused_by_name() {
    for name in ["blender/shot.glb", "blender/z_up_metres.fbx", "scenes/cart.gltf"] {
        let bytes = fixture(name);
        // An FBX file ends with a footer that holds nothing.
        for length in (0..32).chain((32..bytes.len() - 200).step_by(bytes.len() / 60)) {
            let refusal = read_scene(Source::Embedded { name, bytes: &bytes[..length] }).err();
            assert!(refusal.is_some_and(|refusal| refusal.to_string().contains(name)), "{length} bytes of {name}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    /// Changing only digits leaves text well formed, and its counts and indices wrong.
    #[test]
    fn a_mangled_file_is_read_or_refused(
        name in prop::sample::select(&FILES[..]),
        is_digit: bool,
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..4),
    ) {
        let mut bytes = fixture(name);
        let places = Vec::from_iter((0..bytes.len()).filter(|&at| !is_digit || bytes[at].is_ascii_digit()));
        for (place, byte) in changes {
            bytes[*place.get(&places)] = if is_digit { b'0' + byte % 10 } else { byte };
        }
        eddyline_fuzz::scene(name, &bytes);
    }
}
