//! Gathers the numbers that a kernel needs into its uniform buffer.

use eddyline_graph::{Element, Expr, Numbers};

use crate::types::Grid;
use crate::{ResourceId, Uniform};

#[derive(Default)]
pub(super) struct Uniforms {
    /// The path of the node whose numbers are being added.
    pub node: String,
    pub entries: Vec<Uniform>,
    /// The entries that say where a resource lies in the arena.
    pub places: Vec<(usize, ResourceId)>,
    /// Whether they are one stage's rows of a chain's table, and not the members of a struct.
    are_rows: bool,
    members: String,
    grids: Vec<Grid>,
    /// A function for each grid.
    pub grid_code: String,
}

impl Uniforms {
    /// Those of a whole kernel, which start with the corner of the piece that is dispatched.
    pub fn of_kernel() -> Self {
        let mut uniforms = Self::default();
        uniforms.add_numbers("first_workgroup", &[0.0]);
        uniforms
    }

    pub fn of_stage() -> Self {
        Self { are_rows: true, ..Self::default() }
    }

    /// Adds a `vec4f`, and gives the WGSL that reads it. `name` must be a WGSL identifier.
    pub fn add(&mut self, name: &str, value: Expr, element: Element) -> String {
        let index = self.entries.len();
        self.members += &format!("    {name}_{index}: vec4f,\n");
        self.entries.push(Uniform {
            node: self.node.clone(),
            name: name.rsplit("__").next().unwrap_or(name).into(),
            value,
            element,
        });
        if self.are_rows { format!("uniforms[first_row + {index}]") } else { format!("uniforms.{name}_{index}") }
    }

    pub fn add_numbers(&mut self, name: &str, numbers: &[f64]) -> String {
        self.add(name, Numbers::new(numbers).expect("a uniform has at most four numbers").into(), Element::Data(4))
    }

    /// The WGSL that gives a size as a `vec3i`.
    pub fn add_size(&mut self, name: &str, size: [u32; 3]) -> String {
        format!("vec3i({}.xyz)", self.add_numbers(name, &size.map(f64::from)))
    }

    pub fn place(&mut self, resource: ResourceId) -> String {
        self.places.push((self.entries.len(), resource));
        self.add_numbers("place", &[0.0])
    }

    /// The WGSL that gives `grid` as a `Grid`.
    pub fn grid(&mut self, grid: Grid) -> String {
        format!("grid_{}()", self.number_of(grid))
    }

    /// The same for its resolution alone, which is far less for a driver to inline at each read.
    pub fn resolution(&mut self, grid: Grid) -> String {
        format!("resolution_{}()", self.number_of(grid))
    }

    fn number_of(&mut self, grid: Grid) -> usize {
        let known = self.grids.iter().position(|known| *known == grid);
        let index = known.unwrap_or(self.grids.len());
        if known.is_none() {
            self.grids.push(grid);
            let ([nx, ny, nz], [x, y, z]) = (grid.resolution.map(f64::from), grid.origin);
            let cells = self.add_numbers("cells", &[nx, ny, nz, grid.cell_size]);
            let corner = self.add_numbers("corner", &[x, y, z, grid.cell_size.recip()]);
            // A constant depth lets the driver drop all work on z.
            let resolution = if grid.axes == 2 { format!("vec3f({cells}.xy, 1.0)") } else { format!("{cells}.xyz") };
            self.grid_code += &format!(
                "fn resolution_{index}() -> vec3i {{ return vec3i({resolution}); }}\n\
                 fn grid_{index}() -> Grid {{\n    let cells = {resolution};\n    \
                 return Grid(vec3i(cells), {corner}.xyz, cells * {cells}.w, {cells}.w, {corner}.w);\n}}\n\n"
            );
        }
        index
    }

    /// Adds a stage's rows to a chain's table.
    pub fn append(&mut self, stage: Self) {
        self.places.extend(stage.places.iter().map(|&(row, resource)| (self.entries.len() + row, resource)));
        self.entries.extend(stage.entries);
    }

    /// Declares them at binding 0. A table is padded, so that chains of about one length have one text.
    pub fn declare(&mut self, are_copied: bool) -> String {
        const BINDING: &str = "@group(0) @binding(0) var<uniform> uniforms";
        if !self.are_rows {
            let (binding, copy) = match are_copied {
                true => (format!("{BINDING}_bound: Uniforms;\nvar<private> uniforms"), "uniforms = uniforms_bound;"),
                false => (BINDING.into(), ""),
            };
            let members = &self.members;
            return format!(
                "struct Uniforms {{\n{members}}}\n\n{binding}: Uniforms;\nfn copy_uniforms() {{ {copy} }}\n"
            );
        }
        while !self.entries.len().is_power_of_two() {
            self.add_numbers("padding", &[0.0]);
        }
        format!("{BINDING}: array<vec4f, {}>;\n", self.entries.len())
    }
}
