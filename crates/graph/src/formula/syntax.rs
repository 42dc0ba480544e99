//! Parses the text of an expression or a formula, by precedence climbing.

use std::ops::Range;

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

/// What is wrong with some text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// For the author to read.
    pub message: String,
    /// The bytes to underline, which are none at the end of the text.
    pub span: Range<usize>,
}

/// One part of the text, with the parts inside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Syntax<'a> {
    /// What it is.
    pub form: Form<'a>,
    /// Its bytes.
    pub span: Range<usize>,
}

/// The sorts of part. Runs are lists, so that only brackets make the tree deep.
#[derive(Clone, Debug, PartialEq)]
pub enum Form<'a> {
    /// `1.5`.
    Number(f64),
    /// `'maximum'`.
    Text(&'a str),
    /// `heat`.
    Name(&'a str),
    /// `fluid.gas.heat`, or `v.xz`.
    Members(Box<Syntax<'a>>, Vec<&'a str>),
    /// `a * b + c`, to be worked out from the left. `-a` is `0 - a`, and `!a` is `0 == a`.
    Operations(Box<Syntax<'a>>, Vec<(&'static str, Syntax<'a>)>),
    /// `(a, b, c)`.
    Join(Vec<Syntax<'a>>),
    /// `remap(x, 0, end: 2)`.
    Call {
        /// The function or the kind.
        name: &'a str,
        /// The arguments with no name.
        arguments: Vec<Syntax<'a>>,
        /// Those after them.
        named: Vec<(&'a str, Syntax<'a>)>,
    },
}

impl<'a> Syntax<'a> {
    /// Parses all of `text`.
    pub fn parse(text: &'a str) -> Result<Self, Mistake> {
        let mut parser = Parser { text, rest: text, depth: 0 };
        let syntax = parser.expression(0)?;
        if parser.rest.trim().is_empty() { Ok(syntax) } else { Err(parser.expected("an operator")) }
    }

    /// Visits itself, and then all inside it from the left.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match &self.form {
            Form::Number(_) | Form::Text(_) | Form::Name(_) => {}
            Form::Members(owner, _) => owner.walk(visit),
            Form::Operations(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, operand)| operand.walk(visit));
            }
            Form::Join(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Form::Call { arguments, named, .. } => {
                arguments.iter().chain(named.iter().map(|(_, value)| value)).for_each(|part| part.walk(visit));
            }
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// An expression whose operators all bind at least as tightly as `weakest`.
    fn expression(&mut self, weakest: u8) -> Result<Syntax<'a>, Mistake> {
        let start = self.start();
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self.mistake(start, format!("the expression is nested past the limit of {DEEPEST}")));
        }
        let (first, mut rest) = (self.operand()?, Vec::new());
        while let Some((operator, precedence)) = self.infix(weakest) {
            rest.push((operator, self.expression(if precedence == POWER { POWER } else { precedence + 1 })?));
        }
        self.depth -= 1;
        Ok(if rest.is_empty() { first } else { self.since(start, Form::Operations(first.into(), rest)) })
    }

    fn infix(&mut self, weakest: u8) -> Option<(&'static str, u8)> {
        let next = INFIX.into_iter().find(|(operator, _)| self.rest.trim_start().starts_with(operator));
        next.filter(|&(operator, precedence)| precedence >= weakest && self.take(operator))
    }

    fn operand(&mut self) -> Result<Syntax<'a>, Mistake> {
        let start = self.start();
        if let Some((_, operator)) = [("-", "-"), ("!", "==")].into_iter().find(|(sign, _)| self.take(sign)) {
            let (zero, operand) = (self.since(start, Form::Number(0.0)), self.expression(POWER)?);
            return Ok(self.since(start, Form::Operations(zero.into(), vec![(operator, operand)])));
        }
        let (owner, mut members) = (self.atom()?, Vec::new());
        while self.take(".") {
            members.push(Some(self.word()).filter(|word| !word.is_empty()).ok_or_else(|| self.expected("a name"))?);
        }
        Ok(if members.is_empty() { owner } else { self.since(start, Form::Members(owner.into(), members)) })
    }

    fn atom(&mut self) -> Result<Syntax<'a>, Mistake> {
        let start = self.start();
        let form = if self.take("(") {
            let mut parts = vec![self.expression(0)?];
            while self.take(",") {
                parts.push(self.expression(0)?);
            }
            self.close(")")?;
            Form::Join(parts)
        } else if self.take("'") {
            let text = self.run(|c| c != '\'');
            self.close("'")?;
            Form::Text(text)
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()?
        } else {
            match self.word() {
                "" => return Err(self.expected("a number, a name or `(`")),
                name if self.take("(") => self.call(name)?,
                name => Form::Name(name),
            }
        };
        Ok(self.since(start, form))
    }

    fn call(&mut self, name: &'a str) -> Result<Form<'a>, Mistake> {
        let (mut arguments, mut named) = (Vec::new(), Vec::<(&str, Syntax<'_>)>::new());
        while !self.take(")") {
            if arguments.len() + named.len() > 0 && !self.take(",") {
                return Err(self.expected("`)`"));
            }
            let argument = self.expression(0)?;
            match argument.form {
                Form::Name(input) if self.take(":") => named.push((input, self.expression(0)?)),
                _ if named.is_empty() => arguments.push(argument),
                _ => return Err(self.mistake(argument.span.start, "an argument after a named one needs a name".into())),
            }
        }
        Ok(Form::Call { name, arguments, named })
    }

    fn number(&mut self) -> Result<Form<'a>, Mistake> {
        let (start, mut last) = (self.start(), ' ');
        let text = self.run(|c| {
            let follows_exponent = matches!(std::mem::replace(&mut last, c), 'e' | 'E');
            c.is_ascii_digit() || matches!(c, '.' | 'e' | 'E') || (follows_exponent && matches!(c, '+' | '-'))
        });
        text.parse().map(Form::Number).map_err(|_| self.mistake(start, format!("`{text}` is not a number")))
    }

    fn word(&mut self) -> &'a str {
        self.run(|c| c.is_alphanumeric() || c == '_')
    }

    fn run(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'a str {
        let (run, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        run
    }

    /// Skips `token` and the spaces before it, if it comes next.
    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn close(&mut self, token: &str) -> Result<(), Mistake> {
        if self.take(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Skips spaces, and gives the place of what follows.
    fn start(&mut self) -> usize {
        self.rest = self.rest.trim_start();
        self.offset()
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn since(&self, start: usize, form: Form<'a>) -> Syntax<'a> {
        Syntax { form, span: start..self.offset() }
    }

    fn mistake(&self, start: usize, message: String) -> Mistake {
        Mistake { message, span: start..self.offset() }
    }

    fn expected(&mut self, what: &str) -> Mistake {
        let (start, found) = (self.start(), self.rest.chars().next());
        let message = match found {
            Some(found) => format!("expected {what} in the expression, but found `{found}`"),
            None => format!("expected {what}, but the expression ends"),
        };
        Mistake { message, span: start..start + found.map_or(0, char::len_utf8) }
    }
}
