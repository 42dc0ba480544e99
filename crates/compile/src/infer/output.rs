//! Puts each output in a texture, in the form that it is wanted in.

use std::sync::Arc;

use eddyline_graph::{Diagnostic, Element, Location, Placed, Role};

use super::Inferrer;
use super::call::choice_index;
use crate::expand::POSITION;
use crate::expanded::{self, Argument, LoopKind};
use crate::origin::Origin;
use crate::typed::{Bound, Call, Field, Op, Output};
use crate::types::{Domain, FieldType, Layout};
use crate::{Encoding, implicit};

impl Inferrer<'_> {
    pub(super) fn output(&mut self, output: &expanded::Output) -> Result<(), Diagnostic> {
        let Placed { item: argument, .. } = &output.value;
        match argument {
            Argument::Wire(_) | Argument::Numbers(_) | Argument::Broken => {}
            Argument::Unset(reason) => return Err(Diagnostic::new(*reason)),
            Argument::Record(fields) => {
                let or_whole =
                    if fields.contains_key(POSITION) { ", or write points to a .ply, .csv or .npy file" } else { "" };
                let example = fields
                    .keys()
                    .next()
                    .map(|field| format!("ask for one field, as `{}.{field}`{or_whole}", output.origin.name));
                return Err(Diagnostic {
                    help: example,
                    ..Diagnostic::new(format!("it is {}", argument.description()))
                });
            }
            _ => return Err(Diagnostic::new("only a field or a number can be written")),
        }
        let Some(bound) = self.bound(argument) else {
            let is_explained = !self.errors.0.is_empty() || self.lacks_parameters;
            return if is_explained { Ok(()) } else { Err(Diagnostic::new("it never runs, so it has no value")) };
        };
        let bound = self.at_own_points(argument, bound, &output.origin)?;
        // A group checked on its own may well hand on a function.
        if self.lacks_parameters && matches!(&bound, Bound::Field(field) if field.ty.is_gridless()) {
            return Ok(());
        }
        let within = if let Bound::Field(field) = &bound { self.typed.values[field.id].within } else { None };
        let mut field = self.stored(bound, &output.origin)?;
        let around = self.typed.enclosing(within).map(|id| &self.typed.loops[id]);
        if let Some(repeat) = { around }.find(|looped| looped.kind == LoopKind::Repeat) {
            let error = Diagnostic::new(format!("it has another value in each run of `{}`", repeat.origin.path()));
            return Err(error.help("carry it out of that repeat in its `state`"));
        }
        let role = output.role.unwrap_or(match field.ty.element {
            Element::Colour => Role::Colour,
            Element::Vector => Role::Flow,
            _ => Role::Data,
        });
        let encoding = match output.encoding {
            Encoding::Picture | Encoding::OpaquePicture if role != Role::Colour => Encoding::Pixels,
            wanted => wanted,
        };
        let (is_assertion, origin) = (role.is_check(), output.origin.clone());
        if is_assertion {
            let number = FieldType { element: Element::Scalar, domain: Domain::Single };
            field = self.convert(Bound::Field(field), number, &origin)?;
        } else if encoding != Encoding::Floats {
            field = self.picture(field, encoding, &origin)?;
        }
        let complaint = output.complaint.clone();
        self.typed.outputs.push(Output { value: field.id, encoding, role, is_assertion, complaint, origin });
        Ok(())
    }

    /// A function in a record of points is written as it is at them.
    fn at_own_points(&mut self, argument: &Argument, bound: Bound, origin: &Arc<Origin>) -> Result<Bound, Diagnostic> {
        let (&Argument::Wire(id), Some(Domain::Function)) = (argument, bound.field().map(|field| &field.ty.domain))
        else {
            return Ok(bound);
        };
        let position = self.positions[id].clone();
        let Some(points) = position.as_ref().and_then(|position| position.ty.points()) else { return Ok(bound) };
        self.at_points(bound, points, position.as_ref(), origin)
    }

    fn picture(&mut self, field: Field, encoding: Encoding, origin: &Arc<Origin>) -> Result<Field, Diagnostic> {
        let Some(layout) = field.ty.layout().filter(|layout| layout.grid.axes == 2) else {
            return Err(match field.ty.domain {
                Domain::Single => {
                    Diagnostic::new("it is one value, not a picture").help("write it to a .csv or .npy file")
                }
                Domain::Points(_) => Diagnostic::new("it lies on points, and is not a picture")
                    .help("write it to a .ply, .csv or .npy file, or draw it"),
                _ => Diagnostic::new("it is a 3D grid, not a picture")
                    .help("write it to a .vdb or .npy file, or view it through a `ray_march` node"),
            });
        };
        let domain = Domain::Grid(Layout { location: Location::Centres, ..layout.clone() });
        if encoding == Encoding::Pixels {
            let ty = FieldType { element: field.ty.element, domain };
            return self.convert(Bound::Field(field), ty, origin);
        }
        let primitive = implicit::DISPLAY.clone();
        let alpha = if encoding == Encoding::Picture { "straight" } else { "over_black" };
        let inputs = vec![Bound::Field(field), Bound::Choice(choice_index(&primitive.manifest.inputs["alpha"], alpha))];
        let call = Call { primitive, inputs, uniforms: Vec::new(), generic: Element::Colour, is_display: true };
        Ok(self.push(FieldType { element: Element::Colour, domain }, Op::Call(call), origin))
    }
}
