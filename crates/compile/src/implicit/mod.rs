//! The nodes that the compiler adds by itself. They are manifests and WGSL like any other.

use std::sync::{Arc, LazyLock};

use eddyline_graph::{Manifest, Port, PortType, Primitive, Source};

use crate::points;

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

/// Reads a grid or a function at each point.
pub(crate) static AT_POINTS: LazyLock<Arc<Primitive>> =
    LazyLock::new(|| primitive("at_points", include_str!("at_points.ron"), include_str!("at_points.wgsl")));

/// Makes a number one that points can be counted by.
pub(crate) static COUNT: LazyLock<Arc<Primitive>> =
    LazyLock::new(|| primitive("count", include_str!("count.ron"), include_str!("count.wgsl")));

/// Counts the workgroups that cover some points.
pub(crate) static DISPATCH: LazyLock<Arc<Primitive>> = LazyLock::new(|| {
    let (most, row, block) = (points::MOST, points::ROW, points::BLOCK);
    let sizes = format!("const MOST = {most}.0;\nconst ROW = {row}.0;\nconst BLOCK = {block}.0;\n");
    primitive("dispatch", include_str!("dispatch.ron"), &(sizes + include_str!("dispatch.wgsl")))
});

/// Makes the table by which live tiles are found.
pub(crate) static TABLE: LazyLock<Arc<Primitive>> =
    LazyLock::new(|| primitive("tile_table", include_str!("table.ron"), include_str!("table.wgsl")));

/// Counts the cells of a sparse grid.
pub(crate) static CELLS: LazyLock<Arc<Primitive>> =
    LazyLock::new(|| primitive("live_cells", include_str!("cells.ron"), include_str!("cells.wgsl")));

/// The input by which a node that reads `cell.position` is told that of its point. No user can give one this name.
pub(crate) const PLACE: &str = "@position";

/// The same kind with that input too.
pub(crate) fn placed(primitive: &Primitive) -> Arc<Primitive> {
    let mut manifest = primitive.manifest.clone();
    manifest.inputs.insert(PLACE.into(), Port::of(PortType::Vector).into());
    Arc::new(Primitive { manifest, wgsl: primitive.wgsl.clone(), category: primitive.category.clone() })
}

fn primitive(name: &str, manifest: &str, wgsl: &str) -> Arc<Primitive> {
    let manifest = Manifest::parse(&Source::embedded(name, manifest)).expect("the compiler's own manifests are valid");
    Arc::new(Primitive { manifest, wgsl: Source::embedded(name, wgsl), category: String::new() })
}

/// These convert as an input of one fixed element does, not as generic inputs do among themselves.
pub(crate) fn is_implicit(primitive: &Primitive) -> bool {
    [&CONVERT, &DISPLAY].into_iter().any(|implicit| std::ptr::eq(primitive, &***implicit))
}
