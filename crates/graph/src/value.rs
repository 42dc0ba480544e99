//! Values written out in a file or on the command line.

use crate::{Curve, Numbers, Spline, Stroke};

/// A literal value.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number, vector, size or colour.
    Numbers(Numbers),
    /// On or off.
    Boolean(bool),
    /// A choice, a path, or an sRGB colour written `#rrggbb`.
    Text(String),
    /// Colours along a line.
    Ramp(Vec<Stop>),
    /// A smooth curve through some points.
    Curve(Curve),
    /// The same in space.
    Spline(Spline),
    /// What has been painted, in order.
    Strokes(Vec<Stroke>),
}

/// One colour of a ramp.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    /// Where along the ramp it lies.
    pub position: f64,
    /// Its colour, in any form that [`Value::colour`] takes.
    pub colour: Value,
}

impl Value {
    /// As it would be typed on a command line, if it can be.
    pub fn typed(&self) -> Option<String> {
        match self {
            Self::Numbers(numbers) => Some(numbers.to_string()),
            Self::Boolean(on) => Some(on.to_string()),
            Self::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// The value as linear, premultiplied RGBA. A grey or an RGB is opaque.
    pub fn colour(&self) -> Option<Numbers> {
        match self {
            Self::Numbers(numbers) => match **numbers {
                [grey] => Numbers::new(&[grey, grey, grey, 1.0]),
                [r, g, b] => Numbers::new(&[r, g, b, 1.0]),
                [_, _, _, _] => Some(*numbers),
                _ => None,
            },
            Self::Text(text) => hex_colour(text),
            _ => None,
        }
    }
}

/// `#rrggbb` or `#rrggbbaa`: sRGB with straight alpha, as colour pickers give it.
fn hex_colour(text: &str) -> Option<Numbers> {
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
    let code = u32::from_str_radix(digits, 16).ok()?;
    let bytes = match digits.len() {
        6 => (code << 8 | 0xff).to_be_bytes(),
        8 => code.to_be_bytes(),
        _ => return None,
    };
    let [r, g, b, alpha] = bytes.map(|byte| f64::from(byte) / 255.0);
    let light = |v: f64| alpha * if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) };
    Numbers::new(&[light(r), light(g), light(b), alpha])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hex_colour_becomes_linear_and_premultiplied() {
        let colour = Value::Text("#FF800033".into()).colour().unwrap();
        // sRGB 128 is 21.586% of the light.
        for (found, expected) in colour.iter().zip([0.2, 0.2 * 0.21586, 0.0, 0.2]) {
            assert!((found - expected).abs() < 1e-5, "{colour}");
        }
        assert_eq!(Value::Text("#+12345".into()).colour(), None);
    }
}
