//! The code that is built into eddyline, part by part, as text that changes only if its meaning may have.

use std::collections::BTreeMap;

use eddyline_graph::{Kind, Library, Manifest, Primitive};
use include_dir::{Dir, include_dir};

use crate::implicit::{AT_POINTS, CELLS, CHANNEL, CHANNELS, CONVERT, COUNT, DISPATCH, DISPLAY, PLACE, TABLE};
use crate::namespace::significant_tokens;

/// The text of each part, by its name: a kind's, `lib/` and a module's, or `kernels` for the compiler's own WGSL.
pub type Code = BTreeMap<String, String>;

/// Every part that a built-in kind can bring into a plan.
pub fn built_in_code(library: &Library) -> Code {
    let kinds = library.kinds().into_values();
    let primitives =
        kinds.filter_map(|kind| if let Kind::Primitive(primitive) = kind { Some(primitive) } else { None });
    let mut code = Code::new();
    primitives
        .chain([&*CONVERT, &*DISPLAY, &*CHANNEL, &*CHANNELS, &*AT_POINTS, &*COUNT, &*DISPATCH, &*TABLE, &*CELLS])
        .for_each(|primitive| add(&mut code, primitive, library));
    code
}

/// Adds the parts that a use of this kind runs. A user's own WGSL isn't one of them.
pub(crate) fn add(code: &mut Code, primitive: &Primitive, library: &Library) {
    static KERNELS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/emit/wgsl");
    code.entry("kernels".into()).or_insert_with(|| {
        let files: BTreeMap<_, _> = KERNELS
            .files()
            .chain(KERNELS.dirs().flat_map(Dir::files))
            .map(|file| (file.path(), file.contents_utf8()))
            .collect();
        files.into_values().flatten().flat_map(significant_tokens).collect::<Vec<_>>().join(" ")
    });
    for (name, module) in primitive.manifest.uses.iter().filter_map(|name| library.modules.get_key_value(&**name)) {
        code.entry(format!("lib/{name}")).or_insert_with(|| significant_tokens(&module.text).join(" "));
    }
    if !primitive.is_users() {
        code.entry(primitive.manifest.name.item.clone())
            .or_insert_with(|| behaviour(&primitive.manifest, &significant_tokens(&primitive.wgsl.text)));
    }
}

/// A kind's WGSL, and all that its manifest does to it.
pub(crate) fn behaviour(manifest: &Manifest, wgsl: &[&str]) -> String {
    let Manifest { inputs, uniforms, output, axes, spatial, per_component, forwards, draws, masked_by, .. } = manifest;
    let inputs = inputs.iter().filter(|(name, _)| *name != PLACE);
    let inputs: Vec<_> = inputs.map(|(name, port)| (name, &port.ty, &port.reads, port.location, port.edges)).collect();
    let uniforms: Vec<_> = uniforms.keys().collect();
    let rules = (inputs, uniforms, &output.item, axes, spatial, per_component, forwards, draws, masked_by, wgsl);
    manifest.kernel.iter().fold(format!("{rules:?}"), |text, kernel| format!("{text} {kernel:?}"))
}
