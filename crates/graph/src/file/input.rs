//! Reads what an input is set to.

use serde::Deserialize;

use crate::{Brush, Construct, Curve, Ease, Input, Key, Keyframes, Numbers, Stop, Stroke, Value};

/// The settings that start with a capital letter.
#[derive(Deserialize)]
#[serde(rename = "Input")]
enum Tagged {
    From(String),
    Param(String),
    Expr(String),
    Keys(Vec<Literal>),
    Ramp(Vec<(f64, Literal)>),
    Curve(Vec<Literal>),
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
enum Literal {
    Boolean(bool),
    Number(f64),
    Text(String),
    List(Vec<Literal>),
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
        return Ok(match ron::from_str(text).map_err(reason)? {
            Tagged::From(wire) => Input::From(wire.as_str().into()),
            Tagged::Param(name) => Input::Param(name),
            Tagged::Expr(text) => Input::Expr(text),
            Tagged::Keys(keys) => Input::Keys(Keyframes::new(keys.into_iter().map(key).collect::<Result<_, _>>()?)?),
            Tagged::Ramp(stops) => Input::Value(Value::Ramp(stops.into_iter().map(stop).collect::<Result<_, _>>()?)),
            Tagged::Curve(points) => {
                Input::Value(Value::Curve(Curve { points: points.iter().map(point).collect::<Result<_, _>>()? }))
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

fn numbers(literal: &Literal) -> Result<Numbers, &'static str> {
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

fn stroke(StrokeEntry { brush, radius, strength, points }: StrokeEntry) -> Result<Stroke, String> {
    let known = Brush::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(&brush));
    let unknown = || format!("there is no brush `{brush}`; choose from `{}`", Brush::ALL.map(Brush::name).join("`, `"));
    Ok(Stroke { brush: known.ok_or_else(unknown)?, radius, strength, points })
}

fn key(literal: Literal) -> Result<Key, &'static str> {
    const FORM: &str = r#"a key is (time, value), then "linear", "smooth" or "hold" if wanted"#;
    let Literal::List(parts) = literal else { return Err(FORM) };
    let (time, value, ease) = match parts.as_slice() {
        [Literal::Number(time), value] => (time, value, Ease::default()),
        [Literal::Number(time), value, Literal::Text(name)] => {
            let named = Ease::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            (time, value, named.ok_or(FORM)?.1)
        }
        _ => return Err(FORM),
    };
    Ok(Key { time: *time, value: numbers(value)?, ease })
}
