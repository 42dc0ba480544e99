//! Reads what an input is set to.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{animation, rewrite};
use crate::{Brush, Construct, Curve, Input, Numbers, Spline, Stop, Stroke, Value};

/// The settings that start with a capital letter.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Input")]
enum Tagged {
    From(String),
    Param(String),
    Expr(String),
    // These have any number of parts, and are named here only so that a mistake lists them.
    Keys,
    Modulated,
    Ramp(Vec<(f64, Literal)>),
    Curve(Vec<Literal>),
    Spline {
        points: Vec<Literal>,
        #[serde(default)]
        closed: bool,
    },
    Strokes(Vec<StrokeEntry>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Stroke")]
struct StrokeEntry {
    brush: String,
    radius: f64,
    strength: f64,
    points: Vec<[f64; 2]>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected numbers, text in quotes, true or false")]
pub(super) enum Literal {
    Boolean(bool),
    Number(f64),
    Text(String),
    List(Vec<Literal>),
    Fields(BTreeMap<String, Literal>),
}

/// Whether a node could be written so at an input. Capitals are kept for the settings and some constructs.
pub(super) fn starts_a_kind(text: &str) -> bool {
    let word = text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    Construct::named(word).is_some()
        || text.starts_with(|first: char| first == '_' || first.is_alphabetic() && !first.is_uppercase())
}

/// The name that a list in square brackets gives to the input for one of its items, from 0.
pub(crate) fn item_name(index: usize) -> String {
    format!("item_{}", index + 1)
}

/// Reads any setting but a node.
pub(super) fn read(text: &str) -> Result<Input, String> {
    // A document that isn't equal to itself would seem to the editor to change on every frame.
    let is_self_equal = |input: &Input| input.eq(input);
    Some(parse(text)?).filter(is_self_equal).ok_or_else(|| "its numbers must be finite".into())
}

fn parse(text: &str) -> Result<Input, String> {
    let reason = |error: ron::de::SpannedError| error.code.to_string();
    if text.starts_with(char::is_alphabetic) && text.ends_with(')') {
        if let Some(parts) = rewrite::parts_of(text, &animation::TAGS) {
            return animation::read(&parts).map(Input::Keys);
        }
        return Ok(match ron::from_str(text).map_err(reason)? {
            Tagged::From(wire) => Input::From(wire.as_str().into()),
            Tagged::Param(name) => Input::Param(name),
            Tagged::Expr(text) => Input::Expr(text),
            Tagged::Keys | Tagged::Modulated => return Err("expected brackets".into()),
            Tagged::Ramp(stops) => Input::Value(Value::Ramp(stops.into_iter().map(stop).collect::<Result<_, _>>()?)),
            Tagged::Curve(points) => {
                Input::Value(Value::Curve(Curve { points: points.iter().map(point).collect::<Result<_, _>>()? }))
            }
            Tagged::Spline { points, closed } => {
                let points = points.iter().map(point_in_space).collect::<Result<_, _>>()?;
                Input::Value(Value::Spline(Spline { points, is_closed: closed }))
            }
            Tagged::Strokes(strokes) => {
                Input::Value(Value::Strokes(strokes.into_iter().map(stroke).collect::<Result<_, _>>()?))
            }
        });
    }
    Ok(Input::Value(value(ron::from_str(text).map_err(reason)?)?))
}

fn value(literal: Literal) -> Result<Value, &'static str> {
    match literal {
        Literal::Boolean(on) => Ok(Value::Boolean(on)),
        Literal::Text(text) => Ok(Value::Text(text)),
        other => numbers(&other).map(Value::Numbers),
    }
}

pub(super) fn numbers(literal: &Literal) -> Result<Numbers, &'static str> {
    let parts = if let Literal::List(parts) = literal { parts } else { std::slice::from_ref(literal) };
    let number = |part: &Literal| if let Literal::Number(number) = part { Some(*number) } else { None };
    let numbers: Option<Vec<_>> = parts.iter().map(number).collect();
    numbers.as_deref().and_then(Numbers::new).ok_or("expected one to four numbers")
}

fn stop((position, colour): (f64, Literal)) -> Result<Stop, &'static str> {
    Ok(Stop { position, colour: value(colour)? })
}

fn point(literal: &Literal) -> Result<[f64; 3], &'static str> {
    match numbers(literal).as_deref() {
        Ok(&[x, y]) => Ok([x, y, 1.0]),
        Ok(&[x, y, weight]) => Ok([x, y, weight]),
        _ => Err("a curve's point is (x, y) or (x, y, weight)"),
    }
}

fn point_in_space(literal: &Literal) -> Result<[f64; 4], &'static str> {
    match numbers(literal).as_deref() {
        Ok(&[x, y]) => Ok([x, y, 0.0, 1.0]),
        Ok(&[x, y, z]) => Ok([x, y, z, 1.0]),
        Ok(&[x, y, z, weight]) => Ok([x, y, z, weight]),
        _ => Err("a spline's point is (x, y, z) or (x, y, z, weight)"),
    }
}

fn stroke(StrokeEntry { brush, radius, strength, points }: StrokeEntry) -> Result<Stroke, String> {
    let known = Brush::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(&brush));
    let unknown = || format!("there is no brush `{brush}`; choose from `{}`", Brush::ALL.map(Brush::name).join("`, `"));
    Ok(Stroke { brush: known.ok_or_else(unknown)?, radius, strength, points })
}
