//! Makes an expression of its text, where every name stands for numbers.

use std::f64::consts::{PI, TAU};

use super::{ClockUse, Expr, Function, Names, Term};
use crate::Diagnostic;
use crate::formula::{self, Form, Syntax};

/// The functions that look at their argument across time.
const OF_ONE_VALUE: [&str; 4] = ["previous", "earlier", "peak", "ever"];
const CLOCK_NAMES: [&str; 7] = ["time", "dt", "frame", "pointer", "pressed", "pi", "tau"];

impl Expr {
    /// Parses `text`. Its names are looked up in `names` first, then among the clock's.
    pub fn parse(text: &str, names: &dyn Names) -> Result<Self, Diagnostic> {
        Self::of(&Syntax::parse(text).map_err(|mistake| Diagnostic::new(mistake.message))?, names)
    }

    fn of(syntax: &Syntax<'_>, names: &dyn Names) -> Result<Self, Diagnostic> {
        let all = |parts: &[Syntax<'_>]| parts.iter().map(|part| Self::of(part, names)).collect::<Result<_, _>>();
        match &syntax.form {
            Form::Number(number) => Ok((*number).into()),
            Form::Name(name) => names
                .get(name)
                .or_else(|| Self::of_clock(name).map(Ok))
                .unwrap_or_else(|| Err(Diagnostic::unknown("name", name, names.all().into_iter().chain(CLOCK_NAMES)))),
            Form::Members(owner, members) => {
                members.iter().try_fold(Self::of(owner, names)?, |value, letters| value.swizzle(letters))
            }
            Form::Operations(first, rest) => {
                rest.iter().try_fold(Self::of(first, names)?, |left, (operator, right)| {
                    Self::apply(operator, vec![left, Self::of(right, names)?])
                })
            }
            Form::Join(parts) => Self::join(all(parts)?),
            // No name here is a wire.
            Form::Call { name: "wired", arguments, .. } => all(arguments).map(|_| 0.0.into()),
            Form::Call { name, arguments, named } if named.is_empty() => Self::apply(name, all(arguments)?),
            Form::Call { name, .. } => Err(Diagnostic::new(format!("`{name}` takes no named arguments"))),
            Form::Text(text) => Err(Diagnostic::new(format!("expected numbers, but '{text}' is text"))),
        }
    }

    /// What one of the clock's names, or a constant's, stands for.
    pub fn of_clock(name: &str) -> Option<Self> {
        let timed = |term, width| Self::leaf(term, width, ClockUse { time: true, ..ClockUse::default() });
        Some(match name {
            "time" => timed(Term::Time, 1),
            "dt" => timed(Term::Dt, 1),
            "frame" => timed(Term::Frame, 1),
            "pointer" => timed(Term::Pointer, 2),
            "pressed" => timed(Term::Pressed, 1),
            "pi" => PI.into(),
            "tau" => TAU.into(),
            _ => return None,
        })
    }

    /// The names of its functions.
    pub fn functions() -> impl Iterator<Item = &'static str> {
        Function::names().chain(OF_ONE_VALUE)
    }

    /// The components that letters such as `xz` pick.
    pub fn swizzle(&self, letters: &str) -> Result<Self, Diagnostic> {
        let unknown = || Diagnostic::unknown("component", letters, ["x", "y", "z", "w"]);
        let picked = formula::swizzle(letters).ok_or_else(unknown)?.into_iter().map(|index| self.component(index));
        let mut picked = picked.collect::<Result<Vec<_>, _>>()?;
        if picked.len() == 1 { Ok(picked.remove(0)) } else { Self::join(picked) }
    }

    /// One of its components.
    pub fn component(&self, index: usize) -> Result<Self, Diagnostic> {
        Self::call(Function::Component(index), vec![self.clone()])
    }

    /// What a function or an operator makes of some arguments.
    pub fn apply(name: &str, arguments: Vec<Self>) -> Result<Self, Diagnostic> {
        match (name, arguments.as_slice()) {
            ("previous", [value]) => Ok(value.clone().across_time(Term::Previous)),
            ("earlier", [value]) => Ok(value.clone().across_time(Term::Earlier)),
            ("peak", [value]) => Ok(value.clone().peak()),
            // The branch that is never taken mustn't make the result seem to vary.
            ("if", [test, yes, no]) if test.width() == 1 && yes.width() == no.width() && test.constant().is_some() => {
                Ok(if test.ever()? == 1.0.into() { yes } else { no }.clone())
            }
            ("ever", [value]) => value.ever(),
            _ if OF_ONE_VALUE.contains(&name) => {
                Err(Diagnostic::new(format!("`{name}` takes 1 argument, not {}", arguments.len())))
            }
            _ => {
                let unknown = || Diagnostic::unknown("function", name, formula::functions());
                Self::call(Function::named(name).ok_or_else(unknown)?, arguments)
            }
        }
    }
}
