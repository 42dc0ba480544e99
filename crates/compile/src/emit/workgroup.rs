//! Chooses the shape of a workgroup for an adapter.

use crate::{Target, Texture, Workgroup};

/// The most texels in a slice whose rows a kernel can tell apart by dividing floats.
const LARGEST_SLICE: u32 = 1 << 22;

/// A volume's faces have rows one longer than a round number, which no tile fits.
pub(super) fn best(texture: Texture, target: &Target) -> Workgroup {
    let [width, height, _] = texture.size;
    if target.is_cpu && texture.is_3d && width > 32 && width * height <= LARGEST_SLICE {
        Workgroup::Line(128)
    } else {
        Workgroup::Tile(tile(texture, target))
    }
}

/// A GPU wants compact tiles, which share cache lines between neighbours. A CPU driver runs eight
/// invocations as the lanes of one vector. It wants long rows of them, but pays for those past a row's end.
pub(super) fn tile(texture: Texture, target: &Target) -> [u32; 3] {
    match (target.is_cpu, texture.is_3d) {
        (false, false) => [16, 8, 1],
        (false, true) => [8, 4, 4],
        (true, _) if texture.size[0] <= 32 => [8, 8, 1],
        (true, _) => {
            let row = [64, 56, 48, 40, 32, 24].into_iter().min_by_key(|&row| texture.size[0].next_multiple_of(row));
            [row.unwrap_or(64), 2, 1]
        }
    }
}
