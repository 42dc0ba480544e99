//! VDB files that OpenVDB wrote, by `vdb/make.cc`, and eddyline's own.

use std::path::Path;

use eddyline_io::{Error, Lattice, Placement, Vdb, Volume, Voxel, write_vdb};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{assert_close, assert_refused, embedded, seeded};

const BLOSC: &[u8] = include_bytes!("vdb/blosc.vdb");
const ZIP: &[u8] = include_bytes!("vdb/zip.vdb");
const PLAIN: &[u8] = include_bytes!("vdb/plain.vdb");
const KINDS: &[u8] = include_bytes!("vdb/kinds.vdb");

struct Dense {
    lattice: Lattice,
    values: Vec<f32>,
}

impl Dense {
    /// Each cell's centre in the world, and its numbers.
    fn cells(&self) -> impl Iterator<Item = ([f64; 3], &[f32])> {
        let Lattice { size: [nx, ny, nz], corner, voxel_size } = self.lattice;
        self.values.chunks(self.values.len() / (nx * ny * nz)).enumerate().map(move |(at, numbers)| {
            let cell = [at % nx, at / nx % ny, at / (nx * ny)];
            (std::array::from_fn(|axis| corner[axis] + (cell[axis] as f64 + 0.5) * voxel_size), numbers)
        })
    }

    fn integral(&self) -> f64 {
        self.values.iter().map(|&value| f64::from(value)).sum::<f64>() * self.lattice.voxel_size.powi(3)
    }
}

fn placed(bytes: &[u8], name: &str, placement: Placement) -> Result<Dense, Error> {
    let vdb = Vdb::open(embedded(bytes))?;
    let grid = vdb.grid(name)?.expect("there is such a grid");
    let lattice = placement.lattice(Path::new("sample"), &[grid])?;
    Ok(Dense { lattice, values: placement.read(embedded(bytes), grid, lattice)?.array.values })
}

fn read(bytes: &[u8], name: &str) -> Dense {
    placed(bytes, name, Placement::default()).unwrap()
}

fn written(volume: Volume) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    write_vdb(&folder.path().join("own.vdb"), &[volume.into()], false).unwrap();
    std::fs::read(folder.path().join("own.vdb")).unwrap()
}

/// What `sample` in `make.cc` holds.
fn sample() -> Vec<f32> {
    let inactive = [[2, 2, 2], [-2, -2, -2], [5, 5, 5], [2, -2, 2], [2, 5, 2], [5, 6, 5], [5, 6, 7]];
    let value = |x: usize, y: usize, z: usize| match inactive.get(x / 8) {
        None => 9.0,
        Some(inactive) if (x + y + z).is_multiple_of(5) => inactive[z % 3] as f32,
        Some(_) => (x + 3 * y + 7 * z) as f32,
    };
    (0..64 * 8 * 8).map(|at| value(at % 64, at / 64 % 8, at / 512)).collect()
}

#[test]
fn every_packing_and_type_gives_the_same_voxels_in_the_same_place() {
    let lattice = Lattice { size: [64, 8, 8], corner: [-17.125, 3.875, 6.875], voxel_size: 0.25 };
    for (file, names) in
        [(BLOSC, &["float", "half", "double", "integer"][..]), (ZIP, &["float", "half"]), (PLAIN, &["half"])]
    {
        for name in names {
            let dense = read(file, name);
            assert_eq!((dense.lattice, dense.values), (lattice, sample()), "{name}");
        }
    }
    let vectors: Vec<_> = sample().into_iter().flat_map(|value| [value, 2.0 * value, -value]).collect();
    assert_eq!(read(BLOSC, "vector").values, vectors);
}

#[test]
fn a_level_set_is_negative_all_through_and_scales_as_a_distance() {
    let ball = placed(KINDS, "ball", Placement { scale: 2.0, offset: [-4.0; 3], ..Placement::default() }).unwrap();
    assert!(ball.lattice.size.iter().all(|&side| side >= 25));
    for ([x, y, z], found) in ball.cells() {
        assert_close(found, &[(x.hypot(y).hypot(z) - 2.0).clamp(-0.6, 0.6) as f32], 1e-3);
    }
}

#[test]
fn a_turned_and_stretched_grid_comes_out_in_its_place() {
    // The centre is where OpenVDB puts the middle voxel.
    let (turned, centre) = (read(KINDS, "turned"), [0.959_365_742, 2.845_752_844, 4.046_685_714]);
    let distance = |place: [f64; 3]| (0..3).map(|axis| (place[axis] - centre[axis]).powi(2)).sum::<f64>().sqrt();
    let inner: Vec<_> = turned.cells().filter(|(place, _)| distance(*place) < 0.49).collect();
    assert!(inner.len() > 400);
    inner.into_iter().for_each(|([x, y, z], found)| assert_close(found, &[(x + 2.0 * y + 3.0 * z) as f32], 1e-4));
    let total = (centre[0] + 2.0 * centre[1] + 3.0 * centre[2]) * 1.1 * 2.2 * 1.65;
    assert!((turned.integral() / total - 1.0).abs() < 0.002, "{} should be {total}", turned.integral());
}

#[test]
fn an_instance_has_another_grids_voxels_and_its_own_transform() {
    let instance = read(KINDS, "instance");
    let on_voxels = instance.cells().filter(|([x, y, z], _)| {
        (-72.0..-8.0).contains(x) && (24.0..46.0).contains(y) && y % 3.0 == 0.0 && (16.0..24.0).contains(z)
    });
    assert_close(&on_voxels.map(|(_, found)| found[0]).collect::<Vec<_>>(), &sample(), 1e-4);
}

#[test]
fn staggered_vectors_are_brought_to_centres() {
    let staggered = read(KINDS, "staggered");
    let inner: Vec<_> = staggered.cells().filter(|(place, _)| place.iter().all(|at| (0.0..4.0).contains(at))).collect();
    assert_eq!(inner.len(), 64);
    inner.into_iter().for_each(|(place, found)| assert_close(found, &place.map(|at| at as f32), 1e-6));
}

#[test]
fn its_own_files_come_back_whichever_way_is_up() {
    let lattice = Lattice { size: [130, 3, 9], corner: [-4.0, 1.0, 2.0], voxel_size: 0.25 };
    for voxel in [Voxel::Scalar, Voxel::Vector, Voxel::Triple] {
        let values = (0..130 * 3 * 9 * voxel.channels()).map(|at| 1.0 + at as f32).collect();
        let volume = Volume { name: "own".into(), voxel, lattice, values };
        for (stored, is_z_up) in
            [(volume.clone(), false), (volume.clone().with_z_up(eddyline_io::Handedness::Right), true)]
        {
            let placement = Placement { is_z_up, has_vectors: voxel == Voxel::Vector, ..Placement::default() };
            let found = placed(&written(stored), "own", placement).unwrap();
            assert_eq!((found.lattice, &found.values), (lattice, &volume.values), "{voxel:?}");
        }
    }
}

#[test]
fn grids_of_one_name_are_numbered_and_an_empty_one_is_its_background() {
    let vdb = Vdb::open(embedded(KINDS)).unwrap();
    assert!(vdb.names().skip(8).eq(["twin[0]", "twin[1]"]));
    assert_eq!(["twin", "twin[0]", "twin[1]"].map(|name| read(KINDS, name).values), [[1.0], [1.0], [2.0]]);
    assert!(vdb.grid("twi").unwrap().is_none());
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let refused = |bytes: &[u8], name, naming| assert_refused(placed(bytes, name, Placement::default()), naming);
    refused(KINDS, "frustum", &["sample", "`frustum`", "linear"]);
    refused(KINDS, "mask", &["sample", "`mask`", "`bool`"]);
    refused(KINDS, "huge", &["sample", "`huge`", "4096×4096×4096"]);
    refused(b"NanoVDB0", "density", &["sample", "not an OpenVDB file"]);
    refused(&[&BLOSC[..8], &[221], &BLOSC[9..]].concat(), "float", &["version 221"]);
    for file in [BLOSC, ZIP, PLAIN] {
        for length in (8..file.len()).step_by(997).chain([file.len() - 1]) {
            refused(&file[..length], "half", &["sample", "cut short"]);
        }
    }

    let (mut understated, label) = (BLOSC.to_vec(), b"file_bbox_max\x05\0\0\0vec3i\x0c\0\0\0");
    understated[label.len() + BLOSC.windows(label.len()).position(|bytes| bytes == label).unwrap()] -= 1;
    refused(&understated, "float", &["sample", "outside its bounds"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_spoilt_file_is_refused_or_fills_its_lattice(file in 0..3_usize, changes: [(Index, u8); 4]) {
        let mut bytes = [BLOSC, ZIP, KINDS][file].to_vec();
        // Most of a file is the zeros of its masks.
        let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
        changes.into_iter().for_each(|(place, byte)| bytes[*place.get(&places)] = byte);
        let (placement, Ok(vdb)) = (Placement::default(), Vdb::open(embedded(&bytes))) else { return Ok(()) };
        for grid in vdb.names().filter_map(|name| vdb.grid(name).ok().flatten()) {
            let Ok(lattice) = placement.lattice(Path::new("sample"), &[grid]) else { continue };
            let count = lattice.size.iter().product::<usize>() * grid.channels();
            if count < 1 << 18 && let Ok(loaded) = placement.read(embedded(&bytes), grid, lattice) {
                prop_assert!(loaded.array.is_finite() && loaded.array.values.len() == count);
            }
        }
    }
}
