//! Says what every node of a graph gives and what is wrong with each, as an editor needs to know.

use std::collections::HashMap;
use std::sync::Arc;

use eddyline_graph::{Diagnostic, Diagnostics, Element, Wire};

use crate::expanded::{Argument, Expanded, LoopKind, NamedValues, Output};
use crate::infer::Inferred;
use crate::origin::Origin;
use crate::typed::{Field, Typed};
use crate::types::{Domain, Grid, converts};
use crate::{Encoding, Instance, Request, Runs, cull, expand, infer, objects, validate};

/// All that can be known of a graph without planning it.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// Each node's outputs, by the node's path.
    pub outputs: HashMap<String, Vec<(String, Content)>>,
    /// How many iterations, items or levels each zone that the preview looks into has.
    pub runs: Runs,
    /// Each use of a kind that is an object or has gizmos, after those that it holds or reads.
    pub instances: Vec<Instance>,
    /// What is wrong, even with nodes that no output needs.
    pub errors: Diagnostics,
}

/// What a wire carries.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A grid, a function of position, or one value on the device.
    Field(Signal),
    /// Numbers, which take the element of whatever reads them. This is how they are shown.
    Numbers(Signal),
    /// Named fields.
    Record(Vec<(String, Content)>),
    /// Items.
    List(Vec<Content>),
    /// Text, a ramp or the like; or something that is broken.
    Other,
}

/// The type of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signal {
    /// What it holds.
    pub element: Element,
    /// Its grid, if it has one.
    pub space: Option<Space>,
    /// The axes of its points, if it lies on points.
    pub points: Option<usize>,
    /// Whether it knows where those points are.
    pub is_placed: bool,
    /// Whether it differs from place to place.
    pub varies: bool,
    /// Whether it lies on faces.
    pub is_on_faces: bool,
    /// The cells along each of its live tiles, if it is sparse.
    pub tile: Option<u32>,
    /// Whether it is made anew in each run of a repeat, so that it has no one value to show.
    pub is_repeated: bool,
}

/// A grid's cells and its box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// 2 or 3.
    pub axes: usize,
    /// Cells along each axis.
    pub resolution: [u32; 3],
    /// The low corner.
    pub origin: [f64; 3],
    /// The size of the box.
    pub extent: [f64; 3],
}

impl From<Grid> for Space {
    fn from(Grid { axes, resolution, origin, cell_size }: Grid) -> Self {
        Self { axes, resolution, origin, extent: resolution.map(|cells| f64::from(cells) * cell_size) }
    }
}

impl Signal {
    /// Whether an input that wants `element` can take it.
    pub fn fits(&self, element: Element) -> bool {
        converts(self.element, element, self.space.map(|space| space.axes).or(self.points))
    }

    /// Whether it is a function of position, with neither a grid nor points.
    pub fn is_function(&self) -> bool {
        self.varies && self.space.is_none() && self.points.is_none()
    }

    fn of(Field { id, ty }: &Field, position: Option<&Field>, typed: &Typed) -> Self {
        Self {
            element: ty.element,
            space: ty.layout().map(|layout| layout.grid.into()),
            points: ty.points().map(|points| points.axes),
            is_placed: position.is_some_and(|position| position.ty.set() == ty.set()),
            varies: matches!(ty.domain, Domain::Function | Domain::Grid(_) | Domain::Points(_)),
            is_on_faces: ty.is_on_faces(),
            tile: ty.tiles().map(|tiles| tiles.side),
            is_repeated: typed.enclosing(typed.values[*id].within).any(|id| typed.loops[id].kind == LoopKind::Repeat),
        }
    }
}

impl Content {
    /// Its type, if it can be shown.
    pub fn signal(&self) -> Option<Signal> {
        if let Self::Field(signal) | Self::Numbers(signal) = self { Some(*signal) } else { None }
    }

    /// Its fields, if it is a record.
    pub fn fields(&self) -> &[(String, Self)] {
        if let Self::Record(fields) = self { fields } else { &[] }
    }

    /// Whether it is a record or a list.
    pub fn is_compound(&self) -> bool {
        matches!(self, Self::Record(_) | Self::List(_))
    }

    fn of(argument: &Argument, inferred: &Inferred, typed: &Typed) -> Self {
        let part = |part| Self::of(part, inferred, typed);
        match argument {
            Argument::Wire(id) => {
                let signal = |field| Signal::of(field, inferred.positions[*id].as_ref(), typed);
                inferred.fields[*id].as_ref().map(signal).map_or(Self::Other, Self::Field)
            }
            Argument::Numbers(numbers) => {
                let element = match numbers.width() {
                    1 => Element::Scalar,
                    4 => Element::Colour,
                    _ => Element::Vector,
                };
                Self::Numbers(Signal {
                    tile: None,
                    element,
                    space: None,
                    points: None,
                    is_placed: false,
                    varies: false,
                    is_on_faces: false,
                    is_repeated: false,
                })
            }
            Argument::Record(parts) => {
                Self::Record(parts.iter().map(|(name, field)| (name.clone(), part(field))).collect())
            }
            Argument::List(items) => Self::List(items.iter().map(part).collect()),
            _ => Self::Other,
        }
    }
}

impl Survey {
    /// What lies at a node's path, which may go on to an output and to fields, after dots.
    pub fn at(&self, path: &str) -> Option<&Content> {
        fn named<'a>(parts: &'a [(String, Content)], name: &str) -> Option<&'a Content> {
            parts.iter().find(|(known, _)| known == name).map(|(_, content)| content)
        }
        let Wire { node, output } = path.into();
        let (outputs, mut steps) =
            (self.outputs.get(&node)?, output.iter().flat_map(|path| path.split('.')).peekable());
        let output = steps.peek().and_then(|name| named(outputs, name)).inspect(|_| _ = steps.next());
        steps.try_fold(output.unwrap_or(&outputs.first()?.1), |content, name| named(content.fields(), name))
    }

    /// The same path or, if it leads to a record, that of the first field in it that varies or else can be shown.
    pub fn first_field(&self, path: &str) -> String {
        let fields = self.at(path).map_or(&[][..], Content::fields);
        let paths = fields.iter().map(|(name, _)| self.first_field(&format!("{path}.{name}")));
        let shown = paths.filter_map(|path| Some((self.at(&path)?.signal()?.varies, path)));
        shown.min_by_key(|(varies, _)| !varies).map_or_else(|| path.into(), |(_, path)| path)
    }
}

/// Types every node, whether or not an output needs it.
pub fn survey(request: &Request<'_>) -> Survey {
    let mut errors = Diagnostics::default();
    let mut expanded = expand::expand(request, &mut errors);
    let (nodes, mut runs) = (std::mem::take(&mut expanded.nodes), std::mem::take(&mut expanded.runs));
    let instances = objects::instances(&expanded.met, &expanded.statements, request);
    let mut unneeded = Diagnostics::default();
    let (mut typed, inferred) = infer::infer(&expanded, request, &mut unneeded);
    validate::validate(&typed, request.library, &mut errors);
    runs.append(&mut typed.levels);

    let is_inside = |error: &Diagnostic| error.node.as_ref().is_some_and(|path| path.contains('/'));
    let (inside, own): (Vec<_>, Vec<_>) = unneeded.0.into_iter().partition(is_inside);
    errors.0.extend(own);
    if !inside.is_empty() {
        errors.0.extend(faults_that_count(expanded, &nodes, request).0.into_iter().filter(is_inside));
    }
    let contents = |outputs: &NamedValues| {
        outputs.iter().map(|(name, argument)| (name.clone(), Content::of(argument, &inferred, &typed))).collect()
    };
    Survey {
        outputs: nodes.iter().map(|(origin, outputs)| (origin.path(), contents(outputs))).collect(),
        runs,
        instances,
        errors,
    }
}

/// A branch that isn't taken needn't fit. So a fault inside a group counts only if the first output of some node of the
/// graph itself needs it.
fn faults_that_count(
    mut expanded: Expanded,
    nodes: &[(Arc<Origin>, NamedValues)],
    request: &Request<'_>,
) -> Diagnostics {
    for (origin, outputs) in nodes.iter().filter(|(origin, _)| origin.group.is_none()) {
        let leaves = outputs.iter().take(1).flat_map(|(name, first)| first.leaves(name));
        expanded.outputs.extend(leaves.map(|(_, leaf)| Output {
            value: leaf.clone().into(),
            role: None,
            complaint: String::new(),
            encoding: Encoding::Floats,
            origin: origin.clone(),
        }));
    }
    let (needed, mut errors) = (cull::cull(expanded, false), Diagnostics::default());
    infer::infer(&Expanded { outputs: Vec::new(), ..needed }, request, &mut errors);
    errors
}
