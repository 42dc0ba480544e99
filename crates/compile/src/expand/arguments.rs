//! Checks a value against the input that it is given to.

use eddyline_graph::{Asset, Diagnostic, Expr, Numbers, Port, PortType, Source, Stop, Value, suggestion};

use crate::expanded::Argument;
use crate::list::List;

const MOST_STOPS: usize = 32;
/// What text in a formula names. Saving elsewhere, and guarding files from being replaced, look for paths only at inputs.
pub(super) const NO_FILE: Asset = Asset::BuiltIn(String::new());

/// A literal written in `source`, or on the command line.
pub(crate) fn literal(value: &Value, source: Option<&Source>) -> Result<Argument, Diagnostic> {
    Ok(match value {
        Value::Numbers(numbers) => Argument::Numbers(finite(*numbers)?.into()),
        Value::Boolean(on) => Argument::Numbers(f64::from(*on).into()),
        Value::Text(text) => Argument::Text(text.clone(), Asset::named(text, source)),
        Value::Ramp(stops) => Argument::Ramp(ramp(stops)?.into()),
        Value::Curve(curve) => Argument::Rows(List::of_curve(curve)?),
        Value::Spline(spline) => Argument::Rows(List::of_spline(spline)?),
        Value::Strokes(strokes) => Argument::Rows(List::of_strokes(strokes)?),
    })
}

fn finite(numbers: Numbers) -> Result<Numbers, Diagnostic> {
    if numbers.iter().all(|&number| (number as f32).is_finite()) {
        Ok(numbers)
    } else {
        Err(Diagnostic::new(format!("it must be finite as a 32-bit float, not {numbers}")))
    }
}

fn ramp(stops: &[Stop]) -> Result<Vec<(f64, Numbers)>, Diagnostic> {
    if !(1..=MOST_STOPS).contains(&stops.len()) {
        return Err(Diagnostic::new(format!("a ramp has from 1 to {MOST_STOPS} stops, not {}", stops.len())));
    }
    if !stops.is_sorted_by(|a, b| a.position <= b.position) {
        return Err(Diagnostic::new("a ramp's stops must be in order"));
    }
    let stop = |stop: &Stop| {
        let colour = stop
            .colour
            .colour()
            .ok_or_else(|| Diagnostic::new(format!("each stop must be {}", PortType::Colour.expectation())))?;
        Ok((finite(stop.position.into())?[0], finite(colour)?))
    };
    stops.iter().map(stop).collect()
}

/// The argument in the form that `port` takes it.
pub(crate) fn fit(argument: Argument, port: &Port) -> Result<Argument, Diagnostic> {
    let refuse =
        |found: &dyn std::fmt::Display| Diagnostic::new(format!("it must be {}, not {found}", port.ty.expectation()));
    match (argument, &port.ty) {
        (same @ Argument::Broken, _) | (same @ Argument::Ramp(_), PortType::Ramp) => Ok(same),
        (Argument::Rows(list), ty) if list.ty == *ty => Ok(Argument::Rows(list)),
        (Argument::Wire(id), _) if port.takes_wires() => Ok(Argument::Wire(id)),
        (Argument::Wire(_), ty) if ty.takes_wires() => Err(Diagnostic::new("it shapes the plan, so it can't be wired")),
        (Argument::Text(text, _), ty) if ty.is_path() && text.is_empty() => Err(refuse(&"empty")),
        (Argument::Text(_, asset), ty) if ty.is_path() && asset == NO_FILE => {
            Err(Diagnostic::new("a path can't be written in a formula, so give it as one of the formula's inputs"))
        }
        (same @ Argument::Text(..), PortType::File | PortType::Mesh | PortType::Code | PortType::Text) => Ok(same),
        (Argument::Text(text, asset), PortType::Choice(names)) => {
            match names.iter().find(|name| name.eq_ignore_ascii_case(&text)) {
                Some(name) => Ok(Argument::Text(name.clone(), asset)),
                None => Err(Diagnostic {
                    help: suggestion(&text, names.iter().map(String::as_str)),
                    ..refuse(&format_args!("`{text}`"))
                }),
            }
        }
        (Argument::Text(text, _), ty) => match Value::Text(text.clone()).colour() {
            Some(colour) if matches!(ty, PortType::Colour | PortType::Any) => Ok(Argument::Numbers(colour.into())),
            _ => Err(refuse(&format_args!("{text:?}"))),
        },
        (Argument::Numbers(expression), ty) => {
            let expression = expression.limited(port.limit);
            let constant = expression.constant().map(finite).transpose()?;
            let Some(fitted) = fit_numbers(&expression, ty) else {
                let varying = format!(
                    "{} that change with time",
                    ["one number", "two numbers", "three numbers", "four numbers"][expression.width() - 1]
                );
                return Err(constant.map_or_else(|| refuse(&varying), |numbers| refuse(&numbers)));
            };
            check_limit(constant, port)?;
            Ok(Argument::Numbers(fitted))
        }
        (other, ty) => Err(other.refused(ty)),
    }
}

/// Counts and sizes shape the plan, so they can't change with time.
fn fit_numbers(expression: &Expr, ty: &PortType) -> Option<Expr> {
    const LARGEST_WHOLE: f64 = (1 << 24) as f64;
    let all = |fits: fn(f64) -> bool| expression.constant().is_some_and(|numbers| numbers.iter().copied().all(fits));
    let fits = match (ty, expression.width()) {
        (PortType::Scalar, 1) | (PortType::Vector | PortType::Axial, 1..=3) | (PortType::Colour, 4) => true,
        (PortType::Data | PortType::Any, _) => true,
        (PortType::Colour, width @ (1 | 3)) => {
            let mut channels = vec![expression.clone(); 3 / width];
            channels.push(1.0.into());
            return Expr::join(channels).ok();
        }
        (PortType::Integer, 1) => all(|n| n.fract() == 0.0),
        (PortType::Boolean, 1) => expression.constant().is_none() || all(|n| n == 0.0 || n == 1.0),
        (PortType::Size, 2 | 3) => all(|n| n.fract() == 0.0 && (1.0..=LARGEST_WHOLE).contains(&n)),
        _ => false,
    };
    fits.then(|| expression.clone())
}

fn check_limit(constant: Option<Numbers>, port: &Port) -> Result<(), Diagnostic> {
    // Integers reach a shader as f32, which is exact up to 2²⁴.
    let limit = port.limit.or((port.ty == PortType::Integer).then_some((-16_777_216.0, 16_777_216.0)));
    match (constant, limit) {
        (Some(numbers), Some((least, most))) if numbers.iter().any(|number| !(least..=most).contains(number)) => {
            Err(Diagnostic::new(if most.is_finite() {
                format!("{numbers} is outside its limit of {least} to {most}")
            } else {
                format!("{numbers} is below its limit of {least}")
            }))
        }
        _ => Ok(()),
    }
}
