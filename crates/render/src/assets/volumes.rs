//! Grids of VDB files. All the frames of a sequence share one box, and only the one that is shown is unpacked.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use eddyline_compile::{VolumeHeader, VolumeImport};
use eddyline_gpu::{Frame, Frames};
use eddyline_graph::Asset;
use eddyline_io::{Lattice, Placement, Vdb, VdbGrid};

use super::cache::Cache;
use super::files::{frame, members, words};
use super::{changed, source};

static LISTED: Cache<Arc<Vdb>> = Cache::new();

/// The files that an asset stands for, and the grid that is wanted of each that has it.
struct Listing {
    files: Vec<(Asset, Option<VdbGrid>)>,
    header: VolumeHeader,
    lattice: Lattice,
}

impl Listing {
    fn new(asset: &Asset, import: &VolumeImport) -> Result<Self, String> {
        let (assets, clip) = members(asset)?;
        let open = |file: &Asset| LISTED.get(file, || Vdb::open(source(file)?).map(Arc::new).map_err(words));
        let listed: Vec<_> = assets.iter().map(open).collect::<Result<_, _>>()?;
        let (name, placement) = (&import.grid, placement(import));
        let found: Vec<_> = listed.iter().map(|vdb| vdb.grid(name)).collect::<Result<_, _>>().map_err(words)?;
        let grids: Vec<_> = found.iter().flatten().copied().collect();
        let first = *grids.first().ok_or_else(|| no_such_grid(asset, name, &listed))?;
        if grids.iter().any(|grid| grid.channels() != first.channels()) {
            return Err(format!("`{name}` holds scalars in some files of {asset}, and vectors in others"));
        }
        let lattice = placement.lattice(Path::new(&asset.to_string()), &grids).map_err(words)?;
        let header = VolumeHeader {
            resolution: lattice.size.map(|side| side as u32),
            origin: lattice.corner,
            cell_size: lattice.voxel_size,
            background: placement.background(first).into_iter().map(f64::from).collect(),
            clip,
        };
        let files = assets.into_iter().zip(found.into_iter().map(Option::<&_>::cloned)).collect();
        Ok(Self { files, header, lattice })
    }
}

pub(crate) fn volume_header(asset: &Asset, import: &VolumeImport) -> Result<VolumeHeader, String> {
    Listing::new(asset, import).map(|listing| listing.header)
}

/// A lone file is frame 0.
pub(super) fn frames(asset: &Asset, import: &VolumeImport, planned: &VolumeHeader) -> Result<Frames, String> {
    let Listing { files, header, lattice } = Listing::new(asset, import)?;
    if header != *planned {
        return Err(changed(asset));
    }
    let (name, placement) = (import.grid.clone(), placement(import));
    Ok(Box::new(move |number| match &files[number as usize] {
        (file, _) if LISTED.peek(file).is_none() => Err(changed(file)),
        (file, Some(grid)) => Ok(frame(file, placement.read(source(file)?, grid, lattice).map_err(words)?)),
        (file, None) => {
            let background: Vec<_> = header.background.iter().map(|&number| number as f32).collect();
            let warning = format!("{file} has no grid `{name}`, which is empty in that frame");
            Ok(Frame { values: background.repeat(lattice.size.iter().product()), warning: Some(warning) })
        }
    }))
}

fn placement(&VolumeImport { is_z_up, scale, offset, has_vectors, .. }: &VolumeImport) -> Placement {
    Placement { is_z_up, scale, offset, has_vectors }
}

fn no_such_grid(asset: &Asset, name: &str, listed: &[Arc<Vdb>]) -> String {
    let names: BTreeSet<_> = listed.iter().flat_map(|vdb| vdb.names()).collect();
    match Vec::from_iter(names).as_slice() {
        [] => format!("{asset} has no grids"),
        names => format!("{asset} has no grid `{name}`; choose from `{}`", names.join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use eddyline_compile::Target;
    use eddyline_io::{Volume, Voxel, write_vdb};

    use super::*;
    use crate::{Effect, built_in};

    #[test]
    fn a_lineage_tells_apart_grids_that_lie_in_the_same_place() {
        let (folder, library) = (tempfile::tempdir().unwrap(), built_in::library().unwrap());
        let lattice = Lattice { size: [2; 3], corner: [-1.0; 3], voxel_size: 1.0 };
        let cube = |name: &str| Volume { name: name.into(), voxel: Voxel::Scalar, lattice, values: vec![1.0; 8] };
        write_vdb(&folder.path().join("cubes.vdb"), &[cube("density").into(), cube("flame").into()], false).unwrap();
        let lineage = |inputs: &str| {
            let text = format!(r#"(format: 2, outputs: {{"out": (value: volume(file: "cubes.vdb", {inputs}))}})"#);
            std::fs::write(folder.path().join("graph.ron"), text).unwrap();
            let effect = Effect::open(&folder.path().join("graph.ron"), &library).unwrap();
            effect.lineages(&effect.all_outputs(), &Target::default()).unwrap().outputs.text
        };
        assert_eq!(lineage(""), lineage(r#"grid: "density""#));
        assert_ne!(lineage(""), lineage(r#"grid: "flame""#));
        assert_ne!(lineage(""), lineage(r#"up: "z""#));
    }
}
