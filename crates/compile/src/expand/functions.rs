//! What the operators and functions of a formula do with wires, records, lists and text.

use std::ops::Range;

use eddyline_graph::{Asset, Diagnostic, Expr, Placed, formula};

use super::Expander;
use super::arguments::NO_FILE;
use super::formulas::Context;
use crate::expanded::Argument;
use crate::list::List;
use crate::live::Assumption;
use crate::scene::{self, SceneRecord};

/// Each function, the built-in kind that does it for wires, and the choice to give that kind.
const NODES: &[(&str, &str, &str)] = &[
    ("+", "add", ""),
    ("-", "subtract", ""),
    ("*", "multiply", ""),
    ("/", "divide", ""),
    ("%", "math", "modulo"),
    ("^", "math", "pow"),
    ("<", "math", "less"),
    ("<=", "math", "at_most"),
    (">", "math", "greater"),
    (">=", "math", "at_least"),
    ("==", "math", "equal"),
    ("!=", "math", "unequal"),
    ("&&", "math", "and"),
    ("||", "math", "or"),
    ("abs", "absolute", ""),
    ("atan2", "math", "atan2"),
    ("ceil", "math", "ceil"),
    ("clamp", "clamp", ""),
    ("cos", "math", "cos"),
    ("cross", "cross_product", ""),
    ("dot", "inner_product", ""),
    ("earlier", "rewind", ""),
    ("exp", "exponential", ""),
    ("floor", "math", "floor"),
    ("fract", "fraction", ""),
    ("if", "math", "if"),
    ("length", "norm", ""),
    ("log", "math", "log"),
    ("max", "maximum", ""),
    ("min", "minimum", ""),
    ("mix", "math", "mix"),
    ("normalize", "normalise", ""),
    ("peak", "peak", ""),
    ("pow", "math", "pow"),
    ("previous", "rewind", ""),
    ("radians", "math", "radians"),
    ("round", "math", "round"),
    ("sin", "math", "sin"),
    ("smoothstep", "math", "smoothstep"),
    ("sqrt", "math", "sqrt"),
    ("tan", "math", "tan"),
];
const AXES: [&str; 4] = ["x", "y", "z", "w"];

impl Argument {
    fn numbers(&self) -> Option<Expr> {
        if let Self::Numbers(numbers) = self { Some(numbers.clone()) } else { None }
    }

    /// Whether it is other than zero, if it is one number that never changes.
    pub(super) fn truth(&self) -> Option<bool> {
        self.numbers()?.constant().filter(|numbers| numbers.len() == 1).map(|number| number[0] != 0.0)
    }

    fn is_wired(&self) -> bool {
        matches!(self, Self::Wire(_)) || self.parts().into_iter().any(Self::is_wired)
    }

    /// 0 if all in it is zero for all time, and otherwise 1.
    fn ever(&self) -> Result<Expr, Diagnostic> {
        match self {
            _ if self.is_wired() => Ok(1.0.into()),
            Self::Numbers(numbers) => Expr::apply("ever", vec![numbers.clone()]),
            Self::Unset(reason) => Err(Diagnostic::new(*reason)),
            _ => self.parts().into_iter().try_fold(0.0.into(), |any, part| Expr::apply("||", vec![any, part.ever()?])),
        }
    }
}

impl<'a> Expander<'a, '_> {
    pub(super) fn apply(
        &mut self,
        name: &str,
        mut arguments: Vec<Argument>,
        context: &Context<'_, 'a>,
        span: &Range<usize>,
    ) -> Result<Argument, Diagnostic> {
        let number = |number: f64| Ok(Argument::Numbers(number.into()));
        let numbers: Option<Vec<_>> = arguments.iter().map(Argument::numbers).collect();
        match (name, arguments.as_slice(), numbers) {
            (_, all, _) if all.iter().any(|argument| matches!(argument, Argument::Broken)) => Ok(Argument::Broken),
            ("wired", [value], _) => number(value.is_wired().into()),
            ("ever", [value], _) => value.ever().map(Argument::Numbers),
            ("count", [list], _) => number(list.clone().items().len() as f64),
            ("without", [record, names @ ..], _) => record.without(names),
            ("zeros", all, _) => Ok(Argument::zeros(&all.iter().collect::<Vec<_>>())),
            ("sum", [record @ Argument::Record(_)], _) => {
                let fields = record.leaves("").into_iter().map(|(_, field)| field.clone());
                self.apply(name, vec![Argument::List(fields.collect())], context, span)
            }
            ("sum", [list], _) | ("min" | "max", [list @ Argument::List(_)], _) => {
                let (operator, mut items) = (if name == "sum" { "+" } else { name }, list.clone().items().into_iter());
                let Some(first) = items.next() else { return number(0.0) };
                items.try_fold(first, |all, item| {
                    self.count_node()?;
                    self.apply(operator, vec![all, item], context, span)
                })
            }
            ("node_of" | "camera_of", [scene, Argument::Text(node, _)], _) => {
                let scene = self.conform(scene.clone(), scene::RECORD, &context.scope.apart(), context.origin)?;
                let Some(scene) = scene.fields().map(SceneRecord).filter(|scene| !scene.is_broken()) else {
                    return Ok(Argument::Broken);
                };
                scene.follow(node.trim(), name == "camera_of", self.request).map(Argument::record)
            }
            ("node_of" | "camera_of", ..) => Err(Diagnostic::new(format!("`{name}` takes a scene and a name"))),
            ("spline_of", [scene, Argument::Text(node, _), keeps_corners], _)
                if let Some(keeps_corners) = keeps_corners.truth() =>
            {
                let scene = self.conform(scene.clone(), scene::RECORD, &context.scope.apart(), context.origin)?;
                let Some(scene) = scene.fields().map(SceneRecord).filter(|scene| !scene.is_broken()) else {
                    return Ok(Argument::Broken);
                };
                List::of_spline(&scene.spline(node.trim(), keeps_corners, self.request)?).map(Argument::Rows)
            }
            ("spline_of", ..) => {
                Err(Diagnostic::new("`spline_of` takes a scene, a name, and a constant for whether to keep corners"))
            }
            ("bearing_on", [Argument::Rows(List { spline: Some(spline), .. }), share, roll], _) => {
                let help = "for a share that differs from point to point, or comes from a simulation, use `path_point`";
                let refusal =
                    || Diagnostic::new("what follows a path goes by numbers that depend on time alone").help(help);
                let one = |number: &Argument| number.numbers().filter(|number| number.width() == 1).ok_or_else(refusal);
                spline.follow(one(share)?, one(roll)?).map(Argument::record)
            }
            ("bearing_on", ..) => Err(Diagnostic::new("`bearing_on` takes a spline, a share of its length and a roll")),
            ("attributes_of", [Argument::Text(_, asset)], _) => {
                let names = self.request.clouds.attributes(asset).map_err(|why| asset.refusal(why))?;
                let field = |name: String| (name.clone(), Argument::Text(name, NO_FILE));
                Argument::record(names.into_iter().map(field).collect()).within_limits()
            }
            ("attributes_of", ..) => Err(Diagnostic::new(format!("`{name}` takes a file of points"))),
            ("wired" | "count" | "sum" | "without", all, _) => {
                Err(Diagnostic::new(format!("`{name}` takes 1 argument, not {}", all.len())))
            }
            ("==" | "!=", [Argument::Text(a, _), Argument::Text(b, _)], _) => {
                number((a.eq_ignore_ascii_case(b) == (name == "==")).into())
            }
            ("/", _, Some(numbers)) if context.is_formula() => Expr::apply("÷", numbers).map(Argument::Numbers),
            (_, _, Some(numbers)) => Expr::apply(name, numbers).map(Argument::Numbers),
            ("if", [test, _, _], _) if let Some(is_on) = self.picks(test) => {
                Ok(arguments.swap_remove(if is_on { 1 } else { 2 }))
            }
            ("^" | "pow", [base, Argument::Numbers(power)], _) if *power == 2.0.into() => {
                self.apply("*", vec![base.clone(), base.clone()], context, span)
            }
            _ => {
                // This refuses a name that is no function, or the wrong number of arguments.
                Expr::apply(name, vec![1.0.into(); arguments.len()])?;
                if let Some(odd) = arguments.iter().find(|argument| !is_arithmetic(argument)) {
                    return Err(odd.refused(&eddyline_graph::PortType::Any).about(format_args!("`{name}`")));
                }
                let &(_, kind, choice) = NODES.iter().find(|entry| entry.0 == name).expect("every function has a node");
                let is_scalar = matches!(name, "dot" | "length");
                let width = arguments.iter().map(|argument| self.width(argument)).max().filter(|_| !is_scalar);
                let value = self.built_in(kind, placed(arguments, context, span), Some(("operation", choice)), context);
                value.inspect(|value| self.note_width(value, width.unwrap_or(1)))
            }
        }
    }

    /// Whether a test holds, if that is known before the first frame. The plan then serves only while it stays so.
    pub(super) fn picks(&mut self, test: &Argument) -> Option<bool> {
        let Some(live) = test.numbers().filter(|test| test.is_live() && test.width() == 1) else { return test.truth() };
        let is_on = live.evaluate(&self.clock)[0] != 0.0;
        self.assumptions.push(Assumption::Picks(live, is_on));
        Some(is_on)
    }

    /// Letters of `xyzw` make a vector. Those of `rgba` make raw channels, which keep a third in 2D.
    pub(super) fn swizzle(
        &mut self,
        wire: &Argument,
        letters: &str,
        context: &Context<'_, 'a>,
        span: &Range<usize>,
    ) -> Result<Argument, Diagnostic> {
        let picked = formula::swizzle(letters).unwrap_or_default().into_iter();
        let mut parts =
            picked.map(|index| self.component(wire, index, context, span)).collect::<Result<Vec<_>, _>>()?;
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        self.of_components(parts, letters.contains(['x', 'y', 'z', 'w']), context, span)
    }

    /// How many components a value brings to a join. Wires have no types yet, so only what a formula has made can tell.
    fn width(&self, value: &Argument) -> usize {
        match value {
            Argument::Numbers(numbers) => numbers.width(),
            Argument::Wire(id) => self.widths.get(id).copied().unwrap_or(1),
            _ => 1,
        }
    }

    fn note_width(&mut self, value: &Argument, width: usize) {
        if let (&Argument::Wire(id), 2..) = (value, width) {
            self.widths.insert(id, width);
        }
    }

    /// Values side by side.
    pub(super) fn joined(
        &mut self,
        mut values: Vec<Argument>,
        context: &Context<'_, 'a>,
        span: &Range<usize>,
    ) -> Result<Argument, Diagnostic> {
        if let Some(numbers) = values.iter().map(Argument::numbers).collect() {
            return Expr::join(numbers).map(Argument::Numbers);
        }
        if values.len() == 1 {
            return Ok(values.remove(0));
        }
        let mut parts = Vec::new();
        for value in values {
            match self.width(&value) {
                1 => parts.push(value),
                width => (0..width)
                    .try_for_each(|index| self.component(&value, index, context, span).map(|part| parts.push(part)))?,
            }
        }
        self.of_components(parts, true, context, span)
    }

    fn component(
        &mut self,
        value: &Argument,
        index: usize,
        context: &Context<'_, 'a>,
        span: &Range<usize>,
    ) -> Result<Argument, Diagnostic> {
        match value.numbers() {
            Some(numbers) => numbers.component(index).map(Argument::Numbers),
            None => self.built_in(
                "component",
                placed(vec![value.clone()], context, span),
                Some(("axis", AXES[index])),
                context,
            ),
        }
    }

    fn of_components(
        &mut self,
        mut parts: Vec<Argument>,
        is_vector: bool,
        context: &Context<'_, 'a>,
        span: &Range<usize>,
    ) -> Result<Argument, Diagnostic> {
        let (width, number) = (parts.len(), |number: usize| Argument::Numbers((number as f64).into()));
        let value = match width {
            2 | 3 if is_vector => self.built_in("vector", placed(parts, context, span), None, context),
            2 | 3 => {
                parts.resize(4, number(0));
                parts.push(number(width));
                self.built_in("pack", placed(parts, context, span), None, context)
            }
            4 => self.built_in("colour", placed(parts, context, span), None, context),
            _ => Err(Diagnostic::new(format!("a vector has one to four components, not {width}"))),
        };
        value.inspect(|value| self.note_width(value, width))
    }

    /// Uses a built-in kind, whatever the user's own are called.
    pub(super) fn built_in(
        &mut self,
        name: &str,
        arguments: Vec<Placed<Argument>>,
        choice: Option<(&str, &str)>,
        context: &Context<'_, 'a>,
    ) -> Result<Argument, Diagnostic> {
        let (kind, inner) = context.scope.apart().enter(name, context.origin)?;
        let choice = choice.map(|(input, text)| (input, Argument::Text(text.into(), Asset::named(text, None)).into()));
        let given = kind.inputs().keys().map(String::as_str).zip(arguments).chain(choice).collect();
        self.count_node()?;
        Ok(self.invoke(name, kind, given, inner, context.origin)?.swap_remove(0).1)
    }
}

/// Text is, since it may be a colour.
fn is_arithmetic(argument: &Argument) -> bool {
    match argument {
        Argument::Text(text, _) => text.starts_with('#'),
        other => matches!(other, Argument::Wire(_) | Argument::Numbers(_) | Argument::Record(_)),
    }
}

fn placed(arguments: Vec<Argument>, context: &Context<'_, '_>, span: &Range<usize>) -> Vec<Placed<Argument>> {
    arguments.into_iter().map(|item| Placed { item, place: context.place(span) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_of_numbers_has_a_node() {
        for name in Expr::functions().filter(|name| *name != "ever") {
            assert!(NODES.iter().any(|entry| entry.0 == name), "{name}");
        }
    }
}
