//! OpenVDB files, one for each frame, with a grid for each output.

use eddyline_compile::{Encoding, Output, Plan, Wanted};
use eddyline_graph::{Diagnostic, Element, Engine, Role};
use eddyline_io::{Handedness, Lattice, SparseVolume, Volume, Voxel};

use super::{Frame, Open, Order, Sink};
use crate::destination::File;
use crate::frames::Contents;
use crate::{Error, Report};

const LARGEST_HALF: f32 = 65504.0;

#[derive(Clone, Debug)]
pub(super) struct Volumes {
    file: File,
    is_half: bool,
    target: Option<Engine>,
}

impl Volumes {
    pub fn new(file: File, Order { frames, options, .. }: &Order) -> Result<Self, Diagnostic> {
        file.check_numbered(*frames)?;
        let names: Vec<_> = file.outputs.iter().map(|output| grid_name(output)).collect();
        if let Some((_, name)) = names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
            return Err(Diagnostic::new(format!("{} names the grid `{name}` twice", file.pattern)));
        }
        Ok(Self { file, is_half: options.bits == Some(16), target: options.target })
    }
}

/// Other programs give a meaning to the marks in a node's path.
fn grid_name(output: &str) -> String {
    output.replace(['/', '.'], "_")
}

impl Sink for Volumes {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.file)
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.file.wanted(Encoding::Floats)
    }

    fn open(&self, outputs: &[Output], _: &Plan) -> Result<Box<dyn Open>, Error> {
        let grids = outputs.iter().map(|output| {
            Grid::of(output).map_err(|error| error.about(format_args!("cannot write {}", self.file.pattern)))
        });
        let grids: Vec<_> = grids.collect::<Result<_, _>>()?;
        // Unreal reads all of a file's grids into one texture, voxel for voxel.
        let shared = grids.iter().map(|grid| grid.lattice).reduce(Lattice::union);
        let shared = shared.filter(|_| self.target == Some(Engine::Unreal));
        Ok(Box::new(Sequence { volumes: self.clone(), grids, shared, warning: None }))
    }
}

struct Sequence {
    volumes: Volumes,
    grids: Vec<Grid>,
    /// The lattice that they all take, if they must have one.
    shared: Option<Lattice>,
    warning: Option<String>,
}

impl Sequence {
    fn as_target_wants(&self, volume: SparseVolume) -> SparseVolume {
        let volume = if volume.voxel == Voxel::Distance { volume.closed() } else { volume };
        let lattice = self.shared.unwrap_or(volume.lattice);
        match self.volumes.target {
            Some(Engine::Blender) => volume.with_z_up(Handedness::Right),
            Some(Engine::Unreal) => volume.resampled(lattice).with_z_up(Handedness::Left),
            Some(Engine::Unity | Engine::Godot) | None => volume,
        }
    }
}

impl Open for Sequence {
    /// Grids that have been resampled, and the file that holds them.
    fn memory_bytes(&self) -> u64 {
        let channels: usize = self.grids.iter().map(|grid| grid.voxel.channels()).sum();
        let bytes_a_voxel = (2 * channels * size_of::<f32>()) as u64;
        let has_dense = self.grids.iter().any(|grid| grid.output.tiles.is_none());
        self.shared.filter(|_| has_dense).map_or(0, |shared| {
            shared.size.map(|side| side as u64).into_iter().fold(bytes_a_voxel, u64::saturating_mul)
        })
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let (path, is_half) = (self.volumes.file.pattern.at(frame.number), self.volumes.is_half);
        let grids = self.grids.iter().zip(frame.contents);
        let volumes: Vec<_> = grids.map(|(grid, held)| self.as_target_wants(grid.volume(held))).collect();
        let is_clipped = |volume: &&Volume| {
            is_half && volume.voxel != Voxel::Distance && volume.values.iter().any(|value| value.abs() > LARGEST_HALF)
        };
        if let Some(Volume { name, .. }) = volumes.iter().flat_map(|volume| &volume.blocks).find(is_clipped) {
            let warning = format!("`{name}` is clipped at {LARGEST_HALF} in {}; use --bits 32", path.display());
            self.warning.get_or_insert(warning);
        }
        Ok(eddyline_io::write_vdb(&path, &volumes, is_half)?)
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        report.warnings.extend(self.warning);
        Ok(())
    }
}

/// An output that a volume can hold.
pub(super) struct Grid {
    pub output: Output,
    lattice: Lattice,
    pub voxel: Voxel,
}

impl Grid {
    pub fn of(output: &Output) -> Result<Self, Diagnostic> {
        let name = &output.name;
        if output.points.is_some() {
            let error = Diagnostic::new(format!("a volume holds 3D grids, and `{name}` lies on points"));
            return Err(error.help("write it to a .ply, .csv or .npy file, or put it on a grid with `splat`"));
        }
        let Some(space) = output.space.filter(|space| space.axes == 3) else {
            let found = if output.space.is_some() { "a 2D grid" } else { "one value" };
            let error = Diagnostic::new(format!("a volume holds 3D grids, and `{name}` is {found}"));
            return Err(error.help("name the graph's 3D outputs, as in -o density,velocity=smoke.####.vdb"));
        };
        let voxel = match output.element {
            Element::Scalar | Element::Data(1) if output.role == Role::Distance => Voxel::Distance,
            Element::Scalar | Element::Data(1) => Voxel::Scalar,
            _ if output.role == Role::Distance => {
                let error = Diagnostic::new(format!("`{name}` has the role `Distance`, but is no scalar"));
                return Err(error.help("give it the role `Data`, or none"));
            }
            Element::Vector | Element::Axial => Voxel::Vector,
            Element::Colour | Element::Data(3) => Voxel::Triple,
            Element::Data(channels) => {
                let error = Diagnostic::new(format!("a voxel holds one number or three, and `{name}` has {channels}"));
                return Err(error.help("give each channel an output of its own, with a `component` node"));
            }
        };
        let size = space.resolution.map(|cells| cells as usize);
        let lattice = Lattice { size, corner: space.origin, voxel_size: space.extent[0] / size[0] as f64 };
        Ok(Self { output: output.clone(), lattice, voxel })
    }

    pub fn volume(&self, contents: &Contents) -> SparseVolume {
        let Contents::Tiles(tiles) = contents else { return self.block(self.lattice, &contents.array().values).into() };
        let blocks = tiles.0.iter().map(|tile| self.block(self.lattice.part(tile.corner, tile.size), &tile.values));
        let (name, Self { lattice, voxel, .. }) = (grid_name(&self.output.name), self);
        SparseVolume { name, voxel: *voxel, lattice: *lattice, blocks: blocks.collect() }
    }

    /// Few programs heed a staggered grid, so faces are averaged to centres. A colour loses its alpha.
    fn block(&self, lattice: Lattice, values: &[f32]) -> Volume {
        let Self { ref output, voxel, .. } = *self;
        let values = match output.channels {
            _ if output.is_on_faces => at_centres(values, lattice.size),
            4 => values.chunks_exact(4).flat_map(|colour| &colour[..3]).copied().collect(),
            _ => values.into(),
        };
        Volume { name: grid_name(&output.name), voxel, lattice, values }
    }
}

fn at_centres(faces: &[f32], [nx, ny, nz]: [usize; 3]) -> Vec<f32> {
    let strides = [3, 3 * (nx + 1), 3 * (nx + 1) * (ny + 1)];
    let rows = (0..nz).flat_map(|z| (0..ny).map(move |y| z * strides[2] + y * strides[1]));
    let cells = rows.flat_map(|row| (0..nx).map(move |x| row + x * strides[0]));
    cells
        .flat_map(|cell| [0, 1, 2].map(|axis| 0.5 * (faces[cell + axis] + faces[cell + axis + strides[axis]])))
        .collect()
}
