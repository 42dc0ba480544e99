//! Types one use of a node kind.

use eddyline_graph::{
    Asset, Diagnostic, Element, ElementRule, GridRule, KernelRule, Manifest, Numbers, Port, PortType, Read,
};

use super::{Inferrer, check_axes, check_element, layout, needs_grid};
use crate::expanded::{self, Argument};
use crate::scene::SceneRecord;
use crate::typed::{Bound, Call, Field, Op, Sibling};
use crate::types::{Boundary, Domain, FieldType, Layout};
use crate::{implicit, points};

/// A call's inputs, by name.
pub(super) struct Inputs<'a> {
    pub call: &'a expanded::Call,
    pub manifest: &'a Manifest,
    pub bounds: Vec<Bound>,
}

impl<'a> Inputs<'a> {
    /// Where the input `file` is among them, and what it names.
    pub fn file(&self) -> (usize, &'a Asset) {
        let index = self.manifest.inputs.get_index_of("file").expect("the manifest has a file");
        let Argument::Text(_, asset) = &self.call.arguments[index].item else {
            unreachable!("a file is given as text")
        };
        (index, asset)
    }

    pub fn get(&self, name: &str) -> Option<&Bound> {
        self.manifest.inputs.get_index_of(name).map(|index| &self.bounds[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Port, &Bound)> {
        self.manifest.inputs.iter().zip(&self.bounds).map(|((name, port), bound)| (name.as_str(), &port.item, bound))
    }

    pub fn choice(&self, name: &str) -> Option<&str> {
        match (self.get(name)?, &self.manifest.inputs[name].ty) {
            (Bound::Choice(index), PortType::Choice(names)) => Some(&names[*index]),
            _ => None,
        }
    }

    /// An input that shapes the plan, if the node has it.
    pub fn constant(&self, name: &str) -> Result<Option<Numbers>, Diagnostic> {
        let constant =
            |bound: &Bound| if let Bound::Numbers(expression) = bound { expression.constant() } else { None };
        let refuse =
            || self.blame(name, Diagnostic::new("it shapes the plan, so it can't be wired or change with time"));
        self.get(name).map(|bound| constant(bound).ok_or_else(refuse)).transpose()
    }

    /// Lays `error` at one input.
    pub fn blame(&self, name: &str, error: Diagnostic) -> Diagnostic {
        let place = self.manifest.inputs.get_index_of(name).and_then(|index| self.call.arguments[index].place.as_ref());
        self.call.origin.blame(error.about(format_args!("`{name}`")), place)
    }
}

impl Inferrer<'_> {
    /// The call's value. `None` if one of its inputs is broken.
    pub(super) fn call(&mut self, call: &expanded::Call) -> Result<Option<Field>, Diagnostic> {
        let manifest = &call.primitive.manifest;
        let bounds = manifest.inputs.values().zip(&call.arguments).map(|(port, argument)| match &argument.item {
            Argument::Text(text, _) => Some(Bound::Choice(choice_index(port, text))),
            // A file or a list is bound below, once the other inputs are known to be whole.
            Argument::Rows(_) => Some(Bound::Choice(0)),
            Argument::Record(fields) => (!SceneRecord(fields).is_broken()).then_some(Bound::Choice(0)),
            other => self.bound(other),
        });
        let Some(bounds) = bounds.collect() else { return Ok(None) };
        let mut inputs = Inputs { call, manifest, bounds };
        self.open_lists(&mut inputs)?;
        if let Some((index, name, _)) = manifest.rewinds.as_ref().and_then(|name| manifest.inputs.get_full(name)) {
            inputs.bounds[index] = self.rewind(&inputs.bounds[index]).map_err(|error| inputs.blame(name, error))?;
        }

        match &manifest.output.grid {
            GridRule::Counted(name) => {
                let counted = inputs.get(name).expect("the manifest has been checked");
                return self.count_of(counted, &call.origin).map(Some).map_err(|error| inputs.blame(name, error));
            }
            GridRule::Picked(name) => return self.picked(&inputs, name).map(Some),
            GridRule::InTiles(name) => return self.in_tiles(&inputs, name).map(Some),
            _ => {}
        }
        let mut walked = None;
        if let Some(name) = manifest.walked() {
            match inputs.get(name).expect("the manifest has been checked") {
                Bound::Field(field) if field.ty.axes().is_some() => walked = Some(field.ty.clone()),
                _ if manifest.kernel.is_some() => return Err(inputs.blame(name, needs_grid())),
                // One value is its own sum, least and most.
                one => {
                    return self.stored(one.clone(), &call.origin).map(Some).map_err(|error| inputs.blame(name, error));
                }
            }
        }

        let generic_inputs = inputs.iter().filter(|(_, port, _)| port.ty == PortType::Any && !port.reads.is_empty());
        let generic =
            join_elements(generic_inputs.map(|(.., bound)| bound)).map_err(|error| call.origin.blame(error, None))?;
        let mut element = output_element(&inputs, generic)?;
        match manifest.output.grid {
            GridRule::File => self.open_file(&mut inputs, element)?,
            GridRule::Attribute => element = self.open_attribute(&mut inputs)?,
            GridRule::Volume => self.open_volume(&mut inputs, element)?,
            _ => {}
        }
        let domain = match self.points_of(&inputs)? {
            Some(points) => Domain::Points(points),
            None => layout::domain(&inputs, element, &self.typed.sets, self.request.target)?,
        };
        let ty = FieldType { element, domain };
        let walked = walked.as_ref().unwrap_or(&ty);
        let [of_result, position] = [&ty, walked].map(|ty| self.position_among(&inputs, ty.set()?));
        self.positions[call.id] = of_result;
        if manifest.draws.is_some() && ty.grid().axes != 2 {
            return Err(inputs.blame("size", Diagnostic::new("a mesh is drawn on a 2D grid, so it has two numbers")));
        }
        manifest.kernel.iter().try_for_each(|kernel| check_kernel(kernel, &inputs, &ty, walked))?;
        let record = call.record.map(|record| (record, self.level));
        for index in 0..inputs.bounds.len() {
            self.sibling = record.map(|record| Sibling { record, step: index });
            let (name, port) = manifest.inputs.get_index(index).expect("there is a bound for each input");
            let wanted = port.ty.element().unwrap_or(generic);
            let fitted = self.fit(inputs.bounds[index].clone(), port, wanted, walked, position.as_ref(), call);
            inputs.bounds[index] = fitted.map_err(|error| inputs.blame(name, error))?;
        }

        if let Some(Bound::Field(field)) = manifest.forwards.as_ref().and_then(|name| inputs.get(name))
            && field.ty.serves_as(&ty)
        {
            return Ok(Some(Field { id: field.id, ty }));
        }
        self.sibling = record.map(|record| Sibling { record, step: inputs.bounds.len() });
        let (mut primitive, mut inputs) = (call.primitive.clone(), inputs.bounds);
        if let Some(position) = position.filter(|_| manifest.positional || manifest.output.grid == GridRule::Everywhere)
        {
            primitive = implicit::placed(&primitive);
            inputs.push(Bound::Field(position));
        }
        let typed = Call { primitive, inputs, uniforms: call.uniforms.clone(), generic, is_display: false };
        let field = self.push(ty.clone(), Op::Call(typed), &call.origin);
        if manifest.kernel.is_none() || ty.tiles().is_none() {
            return Ok(Some(field));
        }
        // A whole kernel writes no aprons, so its readers get a copy, which can have them.
        self.sibling = self.sibling.map(|sibling| Sibling { step: sibling.step + 1, ..sibling });
        let copy = Call::of(&implicit::CONVERT, vec![Bound::Field(field)], ty.element);
        Ok(Some(self.push(ty, Op::Call(copy), &call.origin)))
    }

    /// Checks one input against the way that it is read, and converts it where that is implicit.
    fn fit(
        &mut self,
        bound: Bound,
        port: &Port,
        element: Element,
        output: &FieldType,
        position: Option<&Field>,
        call: &expanded::Call,
    ) -> Result<Bound, Diagnostic> {
        if !port.ty.takes_wires() {
            return Ok(bound);
        }
        if !port.reads.is_empty() {
            check_element(&bound, element)?;
        }
        if let Some(fitted) = self.fit_points(&bound, port, output, position, &call.origin)? {
            return Ok(fitted);
        }
        let on_grid =
            if let Bound::Field(field) = &bound { field.ty.layout().map(|layout| (field, layout)) } else { None };
        let Some((field, layout)) = on_grid else {
            return if port.reads.is_empty() || port.reads.contains(&Read::Load) {
                Err(needs_grid())
            } else {
                Ok(bound)
            };
        };
        // A node that makes a picture of a volume may read other pictures, pixel for pixel.
        let is_beside = call.primitive.manifest.output.grid == GridRule::New && port.reads == [Read::Cell];
        if let Some(axes) = call.primitive.manifest.axes.filter(|axes| *axes != layout.grid.axes && !is_beside) {
            return Err(Diagnostic::new(format!("expected a {axes}D grid, but this one is {}D", layout.grid.axes)));
        }
        if is_local(port) {
            check_axes(field, output)?;
        }
        let is_regridded = port.reads.contains(&Read::Neighbours) && layout.grid != output.grid();
        let wanted = Layout {
            grid: if is_regridded { output.grid() } else { layout.grid },
            tiles: if is_regridded { output.tiles() } else { layout.tiles },
            location: port.location.filter(|_| field.ty.element == Element::Vector).unwrap_or(layout.location),
            boundary: port.edges.map_or_else(|| layout.boundary.clone(), Boundary::all),
            precision: layout.precision,
        };
        let ty = FieldType { element: field.ty.element, domain: Domain::Grid(wanted) };
        self.convert(bound, ty, &call.origin).map(Bound::Field)
    }
}

/// A whole kernel writes at a grid's centres or at points, and the bound on what it adds is the same for all of them.
fn check_kernel(
    kernel: &KernelRule,
    inputs: &Inputs<'_>,
    output: &FieldType,
    walked: &FieldType,
) -> Result<(), Diagnostic> {
    let refuse = |reason: &str| Err(inputs.call.origin.blame(Diagnostic::new(reason), None));
    if output.axes().is_none() || output.is_on_faces() {
        return refuse("it supplies a whole kernel, so its result must lie at the centres of a grid, or on points");
    }
    if walked.points().is_some() && kernel.block.unwrap_or(kernel.threads) != [points::BLOCK, 1, 1] {
        return refuse(&format!(
            "its kernel is for grids: one that goes over points has a `block` of ({}, 1, 1)",
            points::BLOCK
        ));
    }
    if output.points().is_some() && kernel.adds.is_some() {
        return refuse("it adds into its result, which must lie on a grid and not on points");
    }
    match kernel.adds.as_deref().and_then(|name| Some((name, inputs.get(name)?))) {
        Some((name, Bound::Field(bound))) if !matches!(bound.ty.domain, Domain::Value | Domain::Single) => {
            Err(inputs.blame(name, Diagnostic::new("expected one value, but this varies from place to place")))
        }
        _ => Ok(()),
    }
}

/// Whether it is read at or near the node's own cell.
pub(super) fn is_local(port: &Port) -> bool {
    port.reads.iter().any(|read| matches!(read, Read::Cell | Read::Neighbours))
}

pub(super) fn choice_index(port: &Port, name: &str) -> usize {
    let PortType::Choice(names) = &port.ty else { return 0 };
    names.iter().position(|known| known == name).unwrap_or_default()
}

/// The one element that several inputs are all read as.
pub(super) fn join_elements<'a>(bounds: impl IntoIterator<Item = &'a Bound>) -> Result<Element, Diagnostic> {
    use Element::{Colour, Data, Scalar, Vector};
    let (mut joined, mut widest) = (Scalar, 1);
    for bound in bounds {
        match bound {
            Bound::Numbers(numbers) => widest = numbers.width().max(widest),
            Bound::Field(field) => {
                joined = match (joined, field.ty.element) {
                    (Scalar, other) | (other, Scalar) => other,
                    (Data(a), Data(b)) => Data(a.max(b)),
                    (Colour, Data(_)) | (Data(_), Colour) => Colour,
                    (a, b) if a == b => a,
                    (a, b) => {
                        return Err(Diagnostic::new(format!(
                            "its inputs must hold the same thing, but one is {a} and another {b}"
                        )));
                    }
                }
            }
            Bound::Choice(_) | Bound::Ramp(_) | Bound::List(_) => {}
        }
    }
    Ok(match (joined, widest) {
        (Scalar, 2 | 3) => Vector,
        (Scalar, 4) => Colour,
        _ => joined,
    })
}

fn output_element(inputs: &Inputs<'_>, generic: Element) -> Result<Element, Diagnostic> {
    let are_all = |width: usize, is_so: fn(&FieldType) -> bool| {
        inputs.bounds.iter().all(|bound| match bound {
            Bound::Numbers(numbers) => numbers.width() == width,
            other => other.field().is_some_and(|field| is_so(&field.ty)),
        })
    };
    Ok(match &inputs.manifest.output.element {
        ElementRule::Dot if are_all(1, |ty| ty.element == Element::Scalar) => {
            let error = Diagnostic::new("a dot product needs a vector or a colour").help("multiply scalars with `*`");
            return Err(inputs.call.origin.blame(error, None));
        }
        ElementRule::Cross if are_all(2, |ty| ty.element == Element::Vector && ty.grid().axes == 2) => Element::Axial,
        ElementRule::Scalar | ElementRule::Dot => Element::Scalar,
        ElementRule::Vector | ElementRule::Cross => Element::Vector,
        ElementRule::Axial => Element::Axial,
        ElementRule::Colour => Element::Colour,
        ElementRule::Any => generic,
        ElementRule::Channels(channels) => Element::Data((*channels).clamp(1, 4)),
        ElementRule::Data(name) => {
            Element::Data(inputs.constant(name)?.map_or(4, |channels| channels[0].clamp(1.0, 4.0) as u8))
        }
        ElementRule::Chosen(name) => inputs.choice(name).and_then(Element::named).unwrap_or(generic),
    })
}
