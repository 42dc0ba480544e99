//! Inference: gives every value a type, adds the conversions that are implicit, and unrolls
//! pyramids, whose depth follows from the size of a grid.

mod call;
mod cloud;
mod file;
mod layout;
mod list;
mod loops;
mod output;
mod points;
mod renewal;
mod rewind;
mod sparse;
mod trials;
mod volume;

use std::sync::Arc;

use eddyline_graph::{Diagnostic, Diagnostics, Element};

use crate::expand::MOST_VALUES;
use crate::expanded::{Argument, Convert, Expanded, Statement};
use crate::origin::Origin;
use crate::typed::{Bound, Call, Field, LoopId, Op, Sibling, Typed, Value};
use crate::types::{Domain, FieldType, converts};
use crate::{Request, implicit};
pub(crate) use points::needs_splat;
use trials::Trials;

/// What each expanded value came to, and where its points are.
pub(crate) struct Inferred {
    pub fields: Vec<Option<Field>>,
    pub positions: Vec<Option<Field>>,
}

pub(crate) fn infer(expanded: &Expanded, request: &Request<'_>, errors: &mut Diagnostics) -> (Typed, Inferred) {
    let mut inferrer = Inferrer {
        request,
        errors,
        lacks_parameters: request.unset_parameters().next().is_some(),
        typed: Typed::default(),
        fields: vec![None; expanded.id_count],
        positions: vec![None; expanded.id_count],
        within: None,
        sibling: None,
        level: 0,
        trials: Trials::default(),
    };
    inferrer.statements(&expanded.statements);
    for output in &expanded.outputs {
        let result = inferrer.output(output);
        let result = result.map_err(|error| {
            error.about(format_args!("output `{}`", output.origin.name)).at(output.value.place.as_ref())
        });
        inferrer.errors.keep(result);
    }
    (inferrer.typed, Inferred { fields: inferrer.fields, positions: inferrer.positions })
}

struct Inferrer<'a> {
    request: &'a Request<'a>,
    errors: &'a mut Diagnostics,
    /// Whether some parameter has no value, as when a group is checked on its own.
    lacks_parameters: bool,
    typed: Typed,
    /// What each expanded value stands for now. `None` if it is broken.
    fields: Vec<Option<Field>>,
    /// Where the points of each are, if that is known.
    positions: Vec<Option<Field>>,
    within: Option<LoopId>,
    /// What marks the values that are being made, if they are for a field of a record.
    sibling: Option<Sibling>,
    /// How many levels of pyramids have been unrolled.
    level: usize,
    trials: Trials,
}

impl Inferrer<'_> {
    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            // The trials of loops within loops multiply, so what they throw away counts for something too.
            if self.typed.values.len() + self.trials.discarded / 16 > 2 * MOST_VALUES {
                return self
                    .errors
                    .push(Diagnostic::new(format!("the graph unrolls past the limit of {} nodes", 2 * MOST_VALUES)));
            }
            match statement {
                Statement::Call(call) => {
                    self.positions[call.id] = None;
                    let field = self.call(call);
                    self.sibling = None;
                    self.fields[call.id] = self.errors.keep(field).flatten().or_else(|| self.stand_in(call));
                }
                Statement::Convert(convert) => {
                    let field = self.enter_group(convert);
                    self.fields[convert.id] = self.errors.keep(field).flatten();
                    self.positions[convert.id] = self.positions[convert.wire.item].clone();
                }
                Statement::Locate(locate) => self.locate(locate),
                Statement::Loop(looped) => self.iterate(looped),
                Statement::Pyramid(pyramid) => self.pyramid(pyramid),
            }
        }
    }

    fn push(&mut self, ty: FieldType, op: Op, origin: &Arc<Origin>) -> Field {
        self.typed.values.push(Value {
            ty: ty.clone(),
            op,
            within: self.within,
            sibling: self.sibling,
            origin: origin.clone(),
        });
        Field { id: self.typed.values.len() - 1, ty }
    }

    /// A wire or numbers. `None` if it is broken.
    fn bound(&self, argument: &Argument) -> Option<Bound> {
        match argument {
            Argument::Wire(id) => self.fields[*id].clone().map(Bound::Field),
            Argument::Numbers(expression) => Some(Bound::Numbers(expression.clone())),
            Argument::Ramp(stops) => Some(Bound::Ramp(stops.clone())),
            _ => None,
        }
    }

    /// `bound` as a value of type `ty`, at no cost if it is stored that way already.
    fn convert(&mut self, bound: Bound, ty: FieldType, origin: &Arc<Origin>) -> Result<Field, Diagnostic> {
        check_element(&bound, ty.element)?;
        if let Bound::Field(field) = &bound {
            if field.ty.serves_as(&ty) {
                return Ok(Field { id: field.id, ty });
            }
            check_axes(field, &ty)?;
        }
        let call = Call::of(&implicit::CONVERT, vec![bound], ty.element);
        Ok(self.push(ty, Op::Call(call), origin))
    }

    /// `bound` in a texture: a grid as it is, and one value as a single.
    fn stored(&mut self, bound: Bound, origin: &Arc<Origin>) -> Result<Field, Diagnostic> {
        match &bound {
            Bound::Field(field) if !field.ty.is_gridless() => Ok(field.clone()),
            Bound::Field(field) if field.ty.domain == Domain::Function => Err(needs_grid()),
            _ => {
                let element = call::join_elements([&bound])?;
                self.convert(bound, FieldType { element, domain: Domain::Single }, origin)
            }
        }
    }

    fn enter_group(
        &mut self,
        Convert { input, wire, element, origin, .. }: &Convert,
    ) -> Result<Option<Field>, Diagnostic> {
        let Some(field) = self.fields[wire.item].clone() else { return Ok(None) };
        let ty = retyped(&field.ty, *element);
        let converted = self.convert(Bound::Field(field), ty, origin).map(Some);
        converted.map_err(|error| origin.blame(error.about(format_args!("`{input}`")), wire.place.as_ref()))
    }
}

/// `ty` with another element, which only a vector can keep on faces.
fn retyped(ty: &FieldType, element: Element) -> FieldType {
    let domain =
        ty.layout().map_or(ty.domain.clone(), |layout| Domain::Grid(layout::inherited(layout, ty.element, element)));
    FieldType { element, domain }
}

fn needs_grid() -> Diagnostic {
    Diagnostic::new("it has no grid yet").help("give it a resolution with a `grid` or a `resample` node")
}

fn check_element(bound: &Bound, wanted: Element) -> Result<(), Diagnostic> {
    let found = match bound {
        Bound::Field(Field { ty, .. }) if !converts(ty.element, wanted, ty.axes()) => ty.element.to_string(),
        Bound::Numbers(numbers) if numbers.width() > wanted.channels(3) => format!("{} numbers", numbers.width()),
        _ => return Ok(()),
    };
    let error = Diagnostic::new(format!("expected {wanted}, but this is {found}"));
    Err(if wanted == Element::Scalar {
        error.help("get a scalar from it with `component`, `length` or `luminance`")
    } else {
        error
    })
}

/// Checks that `field` can be read cell for cell by something of type `reader`.
fn check_axes(field: &Field, reader: &FieldType) -> Result<(), Diagnostic> {
    points::check_set(field, reader)?;
    match (field.ty.layout().map(|layout| layout.grid.axes), reader.layout().map(|layout| layout.grid.axes)) {
        (Some(found), Some(wanted)) if found != wanted => {
            Err(Diagnostic::new(format!("expected a {wanted}D grid, but this one is {found}D")))
        }
        (Some(_), None) => {
            Err(Diagnostic::new("expected one value, but this is a grid").help("make one value of it with `reduce`"))
        }
        _ => Ok(()),
    }
}
