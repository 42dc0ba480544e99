//! A user's mistakes: what is wrong, where, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::Place;

/// One mistake.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// The node at fault, by its path through groups.
    pub node: Option<String>,
    /// Where, outermost first: a group's use comes before the line inside the group.
    pub places: Vec<Place>,
    /// What to do.
    pub help: Option<String>,
    /// What it comes down to, if a program could act on that.
    pub cause: Option<Box<Cause>>,
}

/// What a mistake comes down to.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The graph has no parameter of this name.
    UnknownParameter(String),
    /// The value of this parameter is refused.
    Value(String),
    /// The graph has no output or node of this name.
    UnknownOutput(String),
    /// This file can't be read.
    File(PathBuf),
    /// Too much memory is needed.
    Memory {
        /// In bytes.
        needed: u64,
        /// In bytes.
        limit: u64,
    },
    /// An assertion failed.
    Assertion {
        /// The frame, which is negative in the pre-roll.
        frame: f64,
        /// Its value.
        excess: f32,
    },
}

impl Diagnostic {
    /// A mistake with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), node: None, places: Vec::new(), help: None, cause: None }
    }

    /// A name that is not one of `known`, with the nearest that is.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let help = suggestion(name, known);
        Self { help, ..Self::new(format!("there is no {what} `{name}`")) }
    }

    /// A file or a folder that can't be read.
    pub(crate) fn unreadable(path: &Path, reason: impl fmt::Display) -> Self {
        Self::new(format!("cannot read {}: {reason}", path.display())).because(Cause::File(path.into()))
    }

    /// Adds a place.
    #[must_use]
    pub fn at(mut self, place: Option<&Place>) -> Self {
        self.places.extend(place.cloned());
        self
    }

    /// Says what to do.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Says what it comes down to.
    #[must_use]
    pub fn because(self, cause: Cause) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }

    /// Starts the message with what it is about.
    #[must_use]
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    fn render(&self, renderer: &Renderer) -> String {
        let label = self.node.as_ref().map(|node| format!("in node `{node}`"));
        let title = Level::ERROR.primary_title(self.message.as_str());
        let mut report = annotate_snippets::Group::with_title(title);
        // The user's own line and the line at fault; the groups between them are in the path.
        let innermost = self.places.iter().skip(1).next_back();
        for (place, label) in [(self.places.first(), label.as_deref()), (innermost, Some("here"))] {
            let Some(Place { source, span }) = place else { continue };
            let first_line = source.text[span.clone()].lines().next().unwrap_or_default();
            let mark = AnnotationKind::Primary.span(span.start..span.start + first_line.len());
            let snippet = Snippet::source(source.text.as_str()).path(source.name.as_str());
            report = report.element(snippet.annotation(mark.label(label)));
        }
        if let (Some(label), []) = (&label, self.places.as_slice()) {
            report = report.element(Level::NOTE.message(label.as_str()));
        }
        if let Some(help) = &self.help {
            report = report.element(Level::HELP.message(help.as_str()));
        }
        renderer.render(&[report])
    }
}

/// Every mistake that was found. Displays as plain text, or in colour with `{:#}`.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    const MOST_SHOWN: usize = 50;

    /// Keeps a result's error, and gives its value.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// Adds a mistake, unless the same node has just been found to have it.
    pub fn push(&mut self, error: Diagnostic) {
        if self.repeated_by(&error).all(|known| known.node != error.node) {
            self.0.push(error);
        }
    }

    /// The latest mistakes that say the same of the same line. Several nodes in one group may each find a file's fault.
    fn repeated_by<'a>(&'a self, error: &'a Diagnostic) -> impl Iterator<Item = &'a Diagnostic> {
        let line = |place: Option<&'a Place>| place.map(|place| (&place.source.name, &place.span));
        let is_of_file = matches!(error.cause.as_deref(), Some(Cause::File(_)));
        let is_same_line = move |known: &'a Diagnostic| {
            line(known.places.last()) == line(error.places.last())
                || is_of_file && line(known.places.first()) == line(error.places.first())
        };
        let latest = self.0.iter().rev().take(Self::MOST_SHOWN);
        latest.filter(move |known| known.message == error.message && is_same_line(known))
    }

    /// Whether any further mistake will be counted but not shown.
    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST_SHOWN
    }

    /// `value`, if nothing is wrong. A group that is used twice has the same fault twice, which is given once.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        let mut distinct = Self::default();
        for error in self.0 {
            if distinct.repeated_by(&error).next().is_none() {
                distinct.0.push(error);
            }
        }
        if distinct.0.is_empty() { Ok(value) } else { Err(distinct) }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        let mut shown: Vec<_> = self.0.iter().take(Self::MOST_SHOWN).map(|error| error.render(&renderer)).collect();
        if self.0.len() > shown.len() {
            shown.push(format!("…and {} more errors", self.0.len() - shown.len()));
        }
        f.write_str(&shown.join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}

/// The nearest of `known` to a misspelt name, or all of them if they are few and none is near.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const FEW: usize = 20;
    // Comparing two names takes the product of their lengths.
    const LONGEST: usize = 256;
    if name.len() > LONGEST {
        return None;
    }
    let known: Vec<_> = known.into_iter().collect();
    let name = name.to_lowercase();
    let distances = known.iter().map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known));
    match distances.min_by_key(|(distance, _)| *distance) {
        Some((distance, nearest)) if distance <= name.len().div_ceil(3) => Some(format!("did you mean `{nearest}`?")),
        Some(_) if known.len() <= FEW => Some(format!("choose from `{}`", known.join("`, `"))),
        _ => None,
    }
}
