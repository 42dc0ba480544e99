//! The operators and functions of expressions.

use std::f64::consts::PI;

use crate::Numbers;

/// Something that an expression can apply to its arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    /// The entry at this index of [`PER_COMPONENT`].
    PerComponent(usize),
    /// `(a, b, …)`.
    Join,
    /// `.x`, `.y`, `.z` or `.w`.
    Component(usize),
    /// `length(v)`.
    Length,
    /// `dot(a, b)`.
    Dot,
    /// `cross(a, b)`.
    Cross,
    /// `normalize(v)`, which leaves zero as it is.
    Normalize,
}

const OF_VECTORS: [(&str, Function); 4] = [
    ("length", Function::Length),
    ("dot", Function::Dot),
    ("cross", Function::Cross),
    ("normalize", Function::Normalize),
];

type Formula = fn([f64; 3]) -> f64;

/// A name, a number of arguments, and what it does to each component.
const PER_COMPONENT: &[(&str, usize, Formula)] = &[
    ("+", 2, |[a, b, _]| a + b),
    ("-", 2, |[a, b, _]| a - b),
    ("*", 2, |[a, b, _]| a * b),
    ("/", 2, |[a, b, _]| a / b),
    ("%", 2, |[a, b, _]| a.rem_euclid(b)),
    ("^", 2, |[a, b, _]| a.powf(b)),
    ("<", 2, |[a, b, _]| (a < b).into()),
    ("<=", 2, |[a, b, _]| (a <= b).into()),
    (">", 2, |[a, b, _]| (a > b).into()),
    (">=", 2, |[a, b, _]| (a >= b).into()),
    ("==", 2, |[a, b, _]| (a == b).into()),
    ("!=", 2, |[a, b, _]| (a != b).into()),
    ("&&", 2, |[a, b, _]| (a != 0.0 && b != 0.0).into()),
    ("||", 2, |[a, b, _]| (a != 0.0 || b != 0.0).into()),
    ("abs", 1, |[x, ..]| x.abs()),
    ("atan2", 2, |[y, x, _]| y.atan2(x)),
    ("ceil", 1, |[x, ..]| x.ceil()),
    ("clamp", 3, |[x, least, most]| x.max(least).min(most)),
    ("cos", 1, |[x, ..]| x.cos()),
    ("exp", 1, |[x, ..]| x.exp()),
    ("floor", 1, |[x, ..]| x.floor()),
    ("fract", 1, |[x, ..]| x - x.floor()),
    ("if", 3, |[condition, yes, no]| if condition != 0.0 { yes } else { no }),
    ("log", 1, |[x, ..]| x.ln()),
    ("max", 2, |[a, b, _]| a.max(b)),
    ("min", 2, |[a, b, _]| a.min(b)),
    ("mix", 3, |[a, b, share]| a + share * (b - a)),
    ("pow", 2, |[a, b, _]| a.powf(b)),
    ("radians", 1, |[x, ..]| x.to_radians()),
    ("round", 1, |[x, ..]| x.round()),
    ("sin", 1, |[x, ..]| x.sin()),
    ("smoothstep", 3, |[low, high, x]| {
        let share = if x >= high && high >= low { 1.0 } else { ((x - low) / (high - low)).clamp(0.0, 1.0) };
        share * share * (3.0 - 2.0 * share)
    }),
    ("sqrt", 1, |[x, ..]| x.sqrt()),
    ("tan", 1, |[x, ..]| x.tan()),
    // A formula's division, which no text can name.
    ("÷", 2, |[a, b, _]| if b == 0.0 { 0.0 } else { a / b }),
];

/// Numbers the pieces on which a function is smooth. It can jump or turn a corner only where this changes.
fn piece(name: &str, [a, b, c]: [f64; 3]) -> Option<f64> {
    let side = |x: f64, edge: f64| f64::from(x > edge) - f64::from(x < edge);
    Some(match name {
        "<" | "<=" | ">" | ">=" | "==" | "!=" | "min" | "max" => side(a, b),
        "&&" | "||" => side(a, 0.0) + 3.0 * side(b, 0.0),
        "abs" | "atan2" | "if" => side(a, 0.0),
        "/" | "÷" => side(b, 0.0),
        "%" => a.div_euclid(b),
        "ceil" => a.ceil(),
        "floor" | "fract" => a.floor(),
        "round" => a.round(),
        "tan" => (a / PI).round(),
        "clamp" => side(a, b) + side(a, c),
        "smoothstep" => side(c, a) + side(c, b),
        _ => return None,
    })
}

impl Function {
    pub(super) const MOST_ARGUMENTS: usize = Numbers::WIDEST;

    pub(super) fn named(name: &str) -> Option<Self> {
        let per_component = PER_COMPONENT.iter().position(|entry| entry.0 == name).map(Self::PerComponent);
        per_component.or(OF_VECTORS.iter().find(|entry| entry.0 == name).map(|entry| entry.1))
    }

    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        let names = PER_COMPONENT.iter().map(|entry| entry.0).filter(|name| name.starts_with(char::is_alphabetic));
        names.chain(OF_VECTORS.map(|entry| entry.0))
    }

    /// The width of the result, or why arguments of these widths don't fit.
    pub(super) fn width(self, arguments: &[usize]) -> Result<usize, String> {
        let takes = |name: &str, count: usize| {
            if arguments.len() == count {
                Ok(())
            } else {
                Err(format!(
                    "`{name}` takes {count} argument{}, not {}",
                    if count == 1 { "" } else { "s" },
                    arguments.len()
                ))
            }
        };
        match self {
            Self::PerComponent(index) => {
                let (name, count, _) = PER_COMPONENT[index];
                takes(name, count).map(|()| arguments.iter().copied().max().unwrap_or(1))
            }
            Self::Join => match arguments.iter().sum() {
                width @ 1..=Numbers::WIDEST => Ok(width),
                width => Err(format!("a vector has one to four components, not {width}")),
            },
            Self::Component(_) => Ok(1),
            Self::Length => takes("length", 1).map(|()| 1),
            Self::Dot => takes("dot", 2).map(|()| 1),
            Self::Cross => takes("cross", 2).map(|()| 3),
            Self::Normalize => takes("normalize", 1).map(|()| arguments[0]),
        }
    }

    /// Its result. `on_piece` hears which smooth piece each component is on, if there is more than one.
    pub(super) fn apply(self, arguments: &[Numbers], width: usize, on_piece: &mut dyn FnMut(f64)) -> Numbers {
        match self {
            Self::PerComponent(index) => Numbers::from_fn(width, |component| {
                let argument = |i: usize| arguments.get(i).map_or(0.0, |numbers| numbers.component(component));
                let ((name, _, formula), arguments) = (PER_COMPONENT[index], std::array::from_fn(argument));
                piece(name, arguments).into_iter().for_each(&mut *on_piece);
                formula(arguments)
            }),
            Self::Join => {
                let mut components = arguments.iter().flat_map(|numbers| numbers.iter().copied());
                Numbers::from_fn(width, |_| components.next().unwrap_or_default())
            }
            Self::Component(index) => arguments[0].component(index).into(),
            Self::Length => dot(arguments[0], arguments[0]).sqrt().into(),
            Self::Dot => dot(arguments[0], arguments[1]).into(),
            Self::Cross => Numbers::from_fn(3, |axis| {
                let product = |first: usize, second: usize| {
                    arguments[0].component((axis + first) % 3) * arguments[1].component((axis + second) % 3)
                };
                product(1, 2) - product(2, 1)
            }),
            Self::Normalize => {
                let length = dot(arguments[0], arguments[0]).sqrt();
                Numbers::from_fn(width, |axis| if length > 0.0 { arguments[0][axis] / length } else { 0.0 })
            }
        }
    }
}

fn dot(a: Numbers, b: Numbers) -> f64 {
    (0..a.len().max(b.len())).map(|axis| a.component(axis) * b.component(axis)).sum()
}
