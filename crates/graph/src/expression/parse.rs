//! Parses an expression by precedence climbing.

use std::f64::consts::{PI, TAU};

use super::{ClockUse, Expr, Function, Names, Term};
use crate::Diagnostic;

/// Each infix operator's precedence. Longer spellings come before their prefixes.
const INFIX: [(&str, u8); 14] = [
    ("||", 1),
    ("&&", 2),
    ("==", 3),
    ("!=", 3),
    ("<=", 3),
    (">=", 3),
    ("<", 3),
    (">", 3),
    ("+", 4),
    ("-", 4),
    ("*", 5),
    ("/", 5),
    ("%", 5),
    ("^", POWER),
];
const POWER: u8 = 6;
const DEEPEST: usize = 64;
/// The functions that look at their argument across time.
const OF_ONE_VALUE: [&str; 4] = ["previous", "earlier", "peak", "ever"];
const BUILT_IN_NAMES: [&str; 7] = ["time", "dt", "frame", "pointer", "pressed", "pi", "tau"];

pub(super) fn parse(text: &str, names: &dyn Names) -> Result<Expr, Diagnostic> {
    let mut parser = Parser { rest: text, names, depth: 0 };
    let expression = parser.expression(0)?;
    if parser.rest.trim().is_empty() { Ok(expression) } else { Err(parser.expected("an operator")) }
}

struct Parser<'a> {
    rest: &'a str,
    names: &'a dyn Names,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// An expression whose operators all bind at least as tightly as `weakest`.
    fn expression(&mut self, weakest: u8) -> Result<Expr, Diagnostic> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Diagnostic::new(format!("the expression is nested past the limit of {DEEPEST}")));
        }
        let mut left = self.operand()?;
        while let Some((operator, precedence)) = self.infix(weakest) {
            let right = self.expression(if precedence == POWER { POWER } else { precedence + 1 })?;
            left = call(operator, vec![left, right])?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn infix(&mut self, weakest: u8) -> Option<(&'static str, u8)> {
        let next = INFIX.into_iter().find(|(operator, _)| self.rest.trim_start().starts_with(operator));
        next.filter(|&(operator, precedence)| precedence >= weakest && self.take(operator))
    }

    fn operand(&mut self) -> Result<Expr, Diagnostic> {
        if self.take("-") {
            return call("-", vec![0.0.into(), self.expression(POWER)?]);
        }
        if self.take("!") {
            return call("==", vec![0.0.into(), self.expression(POWER)?]);
        }
        let value = self.atom()?;
        if !self.take(".") {
            return Ok(value);
        }
        let word = self.word();
        let index = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|name| *name == word);
        let index = index.ok_or_else(|| Diagnostic::unknown("component", word, ["x", "y", "z", "w"]))?;
        Expr::call(Function::Component(index % 4), vec![value])
    }

    fn atom(&mut self) -> Result<Expr, Diagnostic> {
        if self.take("(") {
            return Expr::join(self.arguments()?);
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return self.number();
        }
        match self.word() {
            "" => Err(self.expected("a number, a name or `(`")),
            "wired" if self.take("(") => self.wired(),
            "ever" if self.take_wire() => Ok(1.0.into()),
            name if self.take("(") => call(name, self.arguments()?),
            name => self.named(name),
        }
    }

    /// It takes a name and not a value, since a wire has none here.
    fn wired(&mut self) -> Result<Expr, Diagnostic> {
        self.rest = self.rest.trim_start();
        let name = self.word();
        let is_wired =
            self.names.is_wired(name).ok_or_else(|| Diagnostic::unknown("parameter", name, self.names.all()))?;
        if self.take(")") { Ok(f64::from(is_wired).into()) } else { Err(self.expected("`)`")) }
    }

    /// Skips a wired parameter's name in brackets, if that comes next.
    fn take_wire(&mut self) -> bool {
        let inside = self.rest.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let wire = inside.filter(|(name, _)| self.names.is_wired(name.trim()) == Some(true));
        wire.map(|(_, rest)| self.rest = rest).is_some()
    }

    fn arguments(&mut self) -> Result<Vec<Expr>, Diagnostic> {
        let mut arguments = vec![self.expression(0)?];
        while self.take(",") {
            arguments.push(self.expression(0)?);
        }
        if self.take(")") { Ok(arguments) } else { Err(self.expected("`)`")) }
    }

    fn number(&mut self) -> Result<Expr, Diagnostic> {
        let mut last = ' ';
        let text = self.run(|c| {
            let follows_exponent = matches!(std::mem::replace(&mut last, c), 'e' | 'E');
            c.is_ascii_digit() || matches!(c, '.' | 'e' | 'E') || (follows_exponent && matches!(c, '+' | '-'))
        });
        text.parse::<f64>().map(Expr::from).map_err(|_| Diagnostic::new(format!("`{text}` is not a number")))
    }

    fn named(&self, name: &str) -> Result<Expr, Diagnostic> {
        let timed = |term| Ok(Expr::leaf(term, 1, ClockUse { time: true, iterations: 0 }));
        self.names.get(name).unwrap_or_else(|| match name {
            "time" => timed(Term::Time),
            "dt" => timed(Term::Dt),
            "frame" => timed(Term::Frame),
            "pointer" => Ok(Expr::leaf(Term::Pointer, 2, ClockUse { time: true, iterations: 0 })),
            "pressed" => timed(Term::Pressed),
            "pi" => Ok(PI.into()),
            "tau" => Ok(TAU.into()),
            _ => Err(Diagnostic::unknown("name", name, self.names.all().into_iter().chain(BUILT_IN_NAMES))),
        })
    }

    fn word(&mut self) -> &'a str {
        self.run(|c| c.is_alphanumeric() || c == '_')
    }

    fn run(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'a str {
        let (run, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        run
    }

    /// Skips spaces, then `token` if it comes next.
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> Diagnostic {
        Diagnostic::new(match self.rest.trim_start().chars().next() {
            Some(found) => format!("expected {what} in the expression, but found `{found}`"),
            None => format!("expected {what}, but the expression ends"),
        })
    }
}

fn call(name: &str, arguments: Vec<Expr>) -> Result<Expr, Diagnostic> {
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
            let unknown =
                || Diagnostic::unknown("function", name, Function::names().chain(OF_ONE_VALUE).chain(["wired"]));
            Expr::call(Function::named(name).ok_or_else(unknown)?, arguments)
        }
    }
}
