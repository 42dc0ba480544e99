//! A node kind's manifest: its inputs, and how its output's type follows from theirs.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};

use crate::{Diagnostic, Diagnostics, Element, Object, Place, Placed, Port, PortType, Read};

/// Everything about a node kind except its WGSL.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub(crate) format: u32,
    /// The name that graphs call it by.
    pub name: Placed<String>,
    /// Raised when saved graphs would need migrating.
    pub version: u32,
    /// What it does.
    pub help: String,
    /// Further words that a search should find it by.
    pub keywords: Vec<String>,
    /// The sort of thing that it is in a scene.
    pub object: Option<Object>,
    /// The shared WGSL modules that it calls.
    pub uses: Vec<Placed<String>>,
    /// Its inputs.
    pub inputs: IndexMap<String, Placed<Port>>,
    /// Expressions of time and of unwired inputs, worked out in f64 for each step.
    pub uniforms: IndexMap<String, Placed<String>>,
    /// Its output's type.
    pub output: Placed<OutputRule>,
    /// The number of axes that its inputs must have, if it serves only one.
    pub axes: Option<usize>,
    /// It works in three dimensions even on a 2D grid, so the vectors that it reads keep their z.
    pub spatial: bool,
    /// Each component of its result depends on that component of its inputs alone.
    pub per_component: bool,
    /// Each channel of its result depends on that channel of its `Any` inputs alone, so scalars can go through it together.
    pub per_channel: bool,
    /// Its result varies from place to place, even if no input does.
    pub positional: bool,
    /// It only passes on this input, so it needs no pass when the storage is the same.
    pub forwards: Option<String>,
    /// It draws this mesh: its WGSL places each corner, and each cell gets the nearest triangle.
    pub draws: Option<String>,
    /// Its result is zero wherever this input isn't above zero, and there nothing is worked out for it.
    pub masked_by: Option<String>,
    /// It gets this input as it was one step earlier.
    pub rewinds: Option<String>,
    /// The moment of each step that it is worked out for.
    pub timing: Timing,
    /// It supplies a whole kernel, and not a function of one cell.
    pub kernel: Option<KernelRule>,
}

/// How a node's own kernel is dispatched, and how it writes.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KernelRule {
    /// The invocations of a workgroup, along each axis.
    pub threads: [u32; 3],
    /// The cells that a workgroup is for, if not one for each invocation. A side of 0 spans the grid.
    #[serde(default, deserialize_with = "given")]
    pub block: Option<[u32; 3]>,
    /// The input whose grid it is dispatched over, if not the output's.
    #[serde(default, deserialize_with = "given")]
    pub over: Option<String>,
    /// It adds into its output, and this input's largest component bounds the size of any cell's sum.
    #[serde(default, deserialize_with = "given")]
    pub adds: Option<String>,
}

fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// The moment that a node is worked out for while the simulations take a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Timing {
    /// The step's start, unless it feeds a node that says otherwise.
    #[default]
    Start,
    /// The step's end, with all that feeds it.
    End,
    /// The same, but its own animated numbers are the largest that they get in the step.
    Peak,
    /// As `End`, but the animated numbers that reach it through `Any` inputs are their means over the step.
    Mean,
}

/// How the type of a node's output follows from its inputs.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutputRule {
    /// What it holds.
    pub element: ElementRule,
    /// Where it is defined.
    #[serde(default)]
    pub grid: GridRule,
    /// Centres or faces.
    #[serde(default)]
    pub location: LocationRule,
    /// What lies beyond its sides.
    #[serde(default)]
    pub boundary: BoundaryRule,
}

/// An output's element.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum ElementRule {
    /// A scalar.
    Scalar,
    /// A vector.
    Vector,
    /// A curl.
    Axial,
    /// A colour.
    Colour,
    /// As many raw channels as this integer input says.
    Data(String),
    /// This many raw channels.
    Channels(u8),
    /// A scalar, from inputs that aren't all scalars.
    Dot,
    /// An axial if all its inputs lie in the plane, and otherwise a vector.
    Cross,
    /// That of the node's `Any` inputs.
    Any,
    /// The one that this choice input names.
    Chosen(String),
}

/// An output's domain.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub enum GridRule {
    /// That of the first grid among the inputs read at or near the cell, faces first.
    #[default]
    Inputs,
    /// That of this input if it is a grid; otherwise as [`GridRule::Inputs`].
    Of(String),
    /// As [`GridRule::Inputs`], but it varies from place to place even if no input does.
    Everywhere,
    /// A new grid from the input `size`, and `width`, `origin` and `precision` if it has them.
    New,
    /// That of the file in the input `file`, placed by `width` and `origin` if it has them.
    File,
    /// That of the VDB grid which the inputs `file` and `grid` name, placed by `up`, `scale` and `offset` if it has them.
    Volume,
    /// The points of the file in the input `file`, whose attribute the input `name` picks if it has one. That sets its element.
    Attribute,
    /// This input's grid with ⌈n/`factor`⌉ cells of `factor` times the size. Without that input, it is 2.
    Coarsened(String),
    /// This input's grid with each cell cut into `factor` along each axis.
    Refined(String),
    /// One value. The node takes in this input cell by cell, and then its own results, until one is left.
    Reduced(String),
    /// As many new points as the input `count` says. It reads `axes`, `like` and `within` too, if it has them.
    Points,
    /// One value, which the compiler supplies: how many points or cells this input has.
    Counted(String),
    /// This input's grid, with a promise that the result is zero everywhere. It may then be made sparse.
    Blank(String),
    /// This input's grid, in only the tiles that the input `tiles` lists, if it is sparse or blank. The compiler supplies zeros.
    InTiles(String),
    /// The compiler supplies the input `sparse` if this one is sparse or blank, and otherwise the input `dense`.
    Picked(String),
}

/// An output's location.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub enum LocationRule {
    /// That of the input that sets the grid, if the output is a vector; otherwise centres.
    #[default]
    Inherited,
    /// Centres.
    Centres,
    /// Faces.
    Faces,
    /// The one that this choice input names: `centres`, `faces`, or any other to inherit.
    Chosen(String),
}

/// An output's boundary.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub enum BoundaryRule {
    /// That of the input that sets the grid. Values at the sides are kept only by the same element.
    #[default]
    Inherited,
    /// That of a derivative across the side: a wall becomes a clamp, and the rest a wall of zero.
    Swapped,
    /// The choice input `edges`, overridden by `left`, `right`, `bottom`, `top`, `back` and `front`,
    /// with the values `edge_value`, `left_value` and so on, as far as the node has them.
    Chosen,
}

impl Manifest {
    /// The input whose cells it is worked out at, if those aren't its output's.
    pub fn walked(&self) -> Option<&str> {
        match &self.output.grid {
            GridRule::Reduced(name) => Some(name),
            _ => self.kernel.as_ref()?.over.as_deref(),
        }
    }

    /// Checks that the rules name inputs of the right types.
    pub(crate) fn check(&self, errors: &mut Diagnostics) {
        let place = self.output.place.as_ref();
        let mut need = |name: &str, what: &str, fits: fn(&PortType) -> bool| {
            errors.keep(self.input_that(name, what, fits, place));
        };
        match &self.output.element {
            ElementRule::Data(name) => need(name, "an integer", |ty| *ty == PortType::Integer),
            ElementRule::Chosen(name) if self.output.grid == GridRule::Attribute => {
                need(name, "a choice", |ty| matches!(ty, PortType::Choice(_)));
            }
            ElementRule::Chosen(name) => need(
                name,
                "a choice of elements",
                |ty| matches!(ty, PortType::Choice(names) if names.iter().all(|name| Element::named(name).is_some())),
            ),
            _ => {}
        }
        match &self.output.grid {
            GridRule::Inputs | GridRule::Everywhere => {}
            GridRule::New => need("size", "a size", |ty| *ty == PortType::Size),
            GridRule::File | GridRule::Attribute => need("file", "a file", |ty| *ty == PortType::File),
            GridRule::Volume => {
                need("file", "a file", |ty| *ty == PortType::File);
                need("grid", "text", |ty| *ty == PortType::Text);
            }
            GridRule::Points => need("count", "a scalar", |ty| *ty == PortType::Scalar),
            GridRule::Of(name) | GridRule::Coarsened(name) | GridRule::Counted(name) | GridRule::Blank(name) => {
                need(name, "a field", PortType::takes_wires);
            }
            GridRule::InTiles(name) => {
                [name, "tiles"].iter().for_each(|name| need(name, "a field", PortType::takes_wires));
            }
            GridRule::Picked(name) => {
                [name, "sparse", "dense"].iter().for_each(|name| need(name, "a field", PortType::takes_wires));
            }
            GridRule::Reduced(name) => need(name, "of type Any", |ty| *ty == PortType::Any),
            GridRule::Refined(name) => {
                need(name, "a field", PortType::takes_wires);
                need("factor", "an integer", |ty| *ty == PortType::Integer);
            }
        }
        if let LocationRule::Chosen(name) = &self.output.location {
            need(name, "a choice", |ty| matches!(ty, PortType::Choice(_)));
        }
        if let Some(name) = &self.forwards {
            need(name, "a field or a file", |ty| ty.takes_wires() || *ty == PortType::File);
        }
        if let Some(name) = &self.masked_by {
            need(name, "a scalar", |ty| *ty == PortType::Scalar);
        }
        if let Some(name) = &self.rewinds {
            need(name, "a field", PortType::takes_wires);
        }
        if let Some(KernelRule { over, adds, .. }) = &self.kernel {
            over.iter().for_each(|name| need(name, "a field", PortType::takes_wires));
            adds.iter().for_each(|name| need(name, "a field", PortType::takes_wires));
        }
        if let Some(name) = &self.draws {
            need(name, "a mesh", |ty| *ty == PortType::Mesh);
            if (&self.output.element, &self.output.grid) != (&ElementRule::Channels(4), &GridRule::New) {
                let rule = "a node that draws has the output (element: Channels(4), grid: New)";
                errors.push(Diagnostic::new(rule).at(place));
            }
        }
        for (name, port) in &self.inputs {
            if matches!(port.ty, PortType::Record(_) | PortType::List(_)) {
                let error = Diagnostic::new("WGSL can't read a record or a list").at(port.place.as_ref());
                errors.push(error.help("take it in a group, and give its fields to this node"));
            }
            let reads_a_file = matches!(self.output.grid, GridRule::File | GridRule::Volume | GridRule::Attribute);
            if port.ty == PortType::File && (name != "file" || !reads_a_file) {
                errors.push(
                    Diagnostic::new(
                        "a file input must be called `file`, and the output's grid must be `File`, `Volume` or `Attribute`",
                    )
                    .at(port.place.as_ref()),
                );
            }
        }
        for (name, text) in self.uniforms.iter().filter(|(name, _)| self.inputs.contains_key(*name)) {
            errors.push(Diagnostic::new(format!("`{name}` names both an input and a uniform")).at(text.place.as_ref()));
        }
        let mask = self.masked_by.as_ref().and_then(|name| self.inputs.get(name));
        if let Some(port) = mask.filter(|port| !port.reads.contains(&Read::Cell)) {
            errors.push(Diagnostic::new("a node's mask must be read by `Cell`").at(port.place.as_ref()));
        }
        if let Some(fault) = self.kernel.as_ref().and_then(|kernel| self.fault_in(kernel)) {
            errors.push(Diagnostic::new(fault).at(self.name.place.as_ref()));
        }
        if self.axes.is_some_and(|axes| !(2..=3).contains(&axes)) {
            errors.push(Diagnostic::new("`axes` must be 2 or 3").at(self.name.place.as_ref()));
        }
    }

    fn fault_in(&self, kernel: &KernelRule) -> Option<&'static str> {
        let threads = kernel.threads.iter().fold(1, |all: u32, &side| all.saturating_mul(side));
        let is_by_cells = [&self.draws, &self.masked_by, &self.forwards].iter().any(|rule| rule.is_some());
        let bound = kernel.adds.as_ref().and_then(|name| self.inputs.get(name));
        if !(1..=256).contains(&threads) || kernel.threads[2] > 64 {
            Some("a kernel's `threads` must come to between 1 and 256, with at most 64 along z")
        } else if is_by_cells || matches!(self.output.grid, GridRule::Reduced(_)) {
            Some("a node with a `kernel` can't also have `draws`, `masked_by`, `forwards` or a `Reduced` grid")
        } else {
            bound
                .filter(|port| port.reads != [Read::Cell])
                .map(|_| "the bound that `adds` names must be read by `Cell`")
        }
    }

    fn input_that(
        &self,
        name: &str,
        what: &str,
        fits: fn(&PortType) -> bool,
        place: Option<&Place>,
    ) -> Result<(), Diagnostic> {
        match self.inputs.get(name) {
            Some(port) if fits(&port.ty) => Ok(()),
            Some(port) => Err(Diagnostic::new(format!("the input `{name}` must be {what}")).at(port.place.as_ref())),
            None => Err(Diagnostic::unknown("input", name, self.inputs.keys().map(String::as_str)).at(place)),
        }
    }
}
