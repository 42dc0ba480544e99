//! The nodes that the compiler adds by itself. They are manifests and WGSL like any other.

use std::sync::{Arc, LazyLock};

use eddyline_graph::{Manifest, Primitive, Source};

/// Reads its input as the type of its output: another element, location or grid.
pub(crate) static CONVERT: LazyLock<Arc<Primitive>> =
    LazyLock::new(|| primitive("convert", include_str!("convert.ron"), include_str!("convert.wgsl")));

/// Encodes a field for an 8-bit picture.
pub(crate) static DISPLAY: LazyLock<Arc<Primitive>> =
    LazyLock::new(|| primitive("display", include_str!("display.ron"), include_str!("display.wgsl")));

/// Takes a scalar out of its texel.
pub(crate) static CHANNEL: LazyLock<Arc<Primitive>> =
    LazyLock::new(|| primitive("channel", include_str!("channel.ron"), include_str!("channel.wgsl")));

/// Puts scalars in one texel.
pub(crate) static CHANNELS: LazyLock<Arc<Primitive>> =
    LazyLock::new(|| primitive("channels", include_str!("channels.ron"), include_str!("channels.wgsl")));

fn primitive(name: &str, manifest: &str, wgsl: &str) -> Arc<Primitive> {
    let manifest = Manifest::parse(&Source::embedded(name, manifest)).expect("the compiler's own manifests are valid");
    Arc::new(Primitive { manifest, wgsl: Source::embedded(name, wgsl), category: String::new() })
}

/// These convert as an input of one fixed element does, not as generic inputs do among themselves.
pub(crate) fn is_implicit(primitive: &Primitive) -> bool {
    [&CONVERT, &DISPLAY].into_iter().any(|implicit| std::ptr::eq(primitive, &***implicit))
}
