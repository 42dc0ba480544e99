//! What a node's WGSL is given: its `Inputs`, its constants and its accessors.

use std::collections::HashSet;

use eddyline_graph::{Element, GridRule, Port, PortType, Primitive, Read};

use super::elements::wgsl_type;
use crate::namespace::identifiers;

/// One kind, as it is used in one place.
pub(crate) struct Interface<'a> {
    pub primitive: &'a Primitive,
    /// What goes before each name that is declared.
    pub prefix: &'a str,
    pub axes: usize,
    /// The element of its `Any` inputs.
    pub generic: Element,
    pub output: Element,
    /// The identifiers in its WGSL.
    mentioned: HashSet<&'a str>,
}

/// A way to reach an input other than through `in`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Accessor {
    Near,
    At,
    Over,
    Load,
    Grid,
    OnFaces,
    OnPoints,
    Cell,
    Gap,
    Levels,
    Recorded,
    Ramp,
    Count,
    Row,
    Vertex,
}

impl Accessor {
    fn of(port: &Port) -> Vec<Self> {
        let by_read = port.reads.iter().flat_map(|read| match read {
            Read::Cell => vec![],
            Read::Neighbours => vec![Self::Near],
            Read::Sample => vec![Self::At, Self::Over],
            Read::Load => vec![Self::Load, Self::Gap],
        });
        match port.ty {
            PortType::File => vec![Self::Levels, Self::Recorded],
            PortType::Curve | PortType::Spline | PortType::Strokes => vec![Self::Count, Self::Row],
            PortType::Mesh => vec![Self::Count, Self::Vertex, Self::Grid],
            PortType::Scene => vec![Self::Row],
            PortType::Ramp => vec![Self::Ramp],
            _ if port.ty.takes_wires() => {
                by_read.chain([Self::Grid, Self::OnFaces, Self::OnPoints, Self::Cell]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Near => "near",
            Self::At | Self::Ramp => "at",
            Self::Over => "over",
            Self::Load => "load",
            Self::Grid => "grid",
            Self::OnFaces => "ON_FACES",
            Self::OnPoints => "ON_POINTS",
            Self::Cell => "cell",
            Self::Gap => "gap",
            Self::Levels => "LEVELS",
            Self::Recorded => "recorded",
            Self::Count => "count",
            Self::Row => "row",
            Self::Vertex => "vertex",
        }
    }

    /// Declares `name` as this accessor, with `value` as what it gives.
    fn declare(self, name: &str, element: &str, value: &str) -> String {
        let (parameters, result) = match self {
            Self::OnFaces | Self::OnPoints => return format!("const {name}: bool = {value};\n"),
            Self::Levels => return format!("const {name}: f32 = {value};\n"),
            Self::Near => ("cell: Cell, offset: vec3i", element),
            Self::At => ("position: vec3f", element),
            Self::Over => ("position: vec3f, size: f32", element),
            Self::Load => ("index: vec3i", element),
            Self::Grid => ("", "Grid"),
            Self::Gap => ("position: vec3f", "f32"),
            Self::Cell => ("number: i32", "vec3i"),
            Self::Ramp => ("t: f32", "vec4f"),
            Self::Recorded => ("", "vec2f"),
            Self::Count => ("", "i32"),
            Self::Row => ("index: i32", "vec4f"),
            Self::Vertex => ("triangle: i32, corner: i32", "Vertex"),
        };
        format!("fn {name}({parameters}) -> {result} {{ return {value}; }}\n")
    }

    /// A value of the right type, for checking a node with nothing wired to it.
    pub fn placeholder(self, element: Element) -> String {
        match self {
            Self::OnFaces | Self::OnPoints => "false".into(),
            Self::Levels => "255.0".into(),
            Self::Grid => "Grid()".into(),
            Self::Ramp | Self::Row => "vec4f()".into(),
            Self::Recorded => "vec2f()".into(),
            Self::Count => "0".into(),
            Self::Gap => "0.0".into(),
            Self::Cell => "vec3i()".into(),
            Self::Vertex => "Vertex()".into(),
            Self::Near | Self::At | Self::Over | Self::Load => format!("{}()", wgsl_type(element)),
        }
    }
}

impl<'a> Interface<'a> {
    pub fn new(primitive: &'a Primitive, prefix: &'a str, axes: usize, generic: Element, output: Element) -> Self {
        Self { primitive, prefix, axes, generic, output, mentioned: identifiers(&primitive.wgsl.text) }
    }

    /// The element that the node reads an input as.
    pub fn element(&self, port: &Port) -> Element {
        port.ty.element().unwrap_or(if port.ty == PortType::File { self.output } else { self.generic })
    }

    /// An input's type as a member of `Inputs`, if it is one.
    pub fn member_type(&self, name: &str, port: &Port) -> Option<&'static str> {
        match port.ty {
            _ if !self.mentioned.contains(name) => None,
            PortType::Integer | PortType::Choice(_) => Some("i32"),
            PortType::Boolean => Some("bool"),
            _ if port.ty == PortType::File || port.ty.takes_wires() => {
                port.reads.contains(&Read::Cell).then(|| wgsl_type(self.element(port)))
            }
            _ => None,
        }
    }

    /// Declares whatever the node's WGSL mentions, asking `value` what each accessor of each input
    /// gives. Returns the code, and the names without their prefix.
    pub fn declare<E>(
        &self,
        mut value: impl FnMut(usize, Accessor) -> Result<String, E>,
    ) -> Result<(String, Vec<String>), E> {
        let (prefix, manifest) = (self.prefix, &self.primitive.manifest);
        let (mut code, mut names) = (self.inputs_struct(), vec!["Inputs".to_owned()]);
        if let Some(kernel) = &manifest.kernel {
            // The kernel that it is put in has the two functions that these call.
            let (write, ty) = (if kernel.adds.is_some() { "add" } else { "store" }, wgsl_type(self.output));
            code += &format!(
                "struct {prefix}Thread {{ cell: Cell, workgroup: vec3i, local: vec3i, index: i32 }}\n\
                 fn {prefix}{write}(index: vec3i, value: {ty}) {{ write_cell(index, value); }}\n\
                 fn {prefix}output_grid() -> Grid {{ return written_grid(); }}\n"
            );
            names.extend(["Thread", write, "output_grid"].map(String::from));
        }
        let mut offer = |name: String, declare: &mut dyn FnMut(&str) -> Result<String, E>| {
            if self.mentioned.contains(name.as_str()) {
                code += &declare(&format!("{prefix}{name}"))?;
                names.push(name);
            }
            Ok(())
        };
        offer("AXES".into(), &mut |name| Ok(format!("const {name}: i32 = {};\n", self.axes)))?;
        for (alias, element) in [("T", self.generic), ("Output", self.output)] {
            offer(alias.into(), &mut |name| Ok(format!("alias {name} = {};\n", wgsl_type(element))))?;
        }
        for (index, (input, port)) in manifest.inputs.iter().enumerate() {
            let choices = if let PortType::Choice(choices) = &port.ty { choices.as_slice() } else { &[] };
            for (number, choice) in choices.iter().enumerate() {
                offer(format!("{input}_{choice}").to_uppercase(), &mut |name| {
                    Ok(format!("const {name}: i32 = {number};\n"))
                })?;
            }
            for accessor in Accessor::of(port) {
                let is_constant = matches!(accessor, Accessor::OnFaces | Accessor::OnPoints | Accessor::Levels);
                let name =
                    format!("{}_{}", if is_constant { input.to_uppercase() } else { input.clone() }, accessor.suffix());
                offer(name, &mut |name| {
                    Ok(accessor.declare(name, wgsl_type(self.element(port)), &value(index, accessor)?))
                })?;
            }
        }
        Ok((code, names))
    }

    /// Inputs come first, then derived uniforms, then how far a reduction has got. WGSL has no empty
    /// struct, so with none of them there is a dummy.
    fn inputs_struct(&self) -> String {
        let manifest = &self.primitive.manifest;
        let inputs =
            manifest.inputs.iter().filter_map(|(name, port)| Some((name.as_str(), self.member_type(name, port)?)));
        let mut members: Vec<_> = inputs.chain(manifest.uniforms.keys().map(|name| (name.as_str(), "f32"))).collect();
        if let GridRule::Reduced(_) = manifest.output.grid {
            members.extend([("so_far", wgsl_type(self.output)), ("is_first", "bool")]);
        }
        if members.is_empty() {
            members.push(("nothing", "bool"));
        }
        let members: Vec<_> = members.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        format!("struct {}Inputs {{ {} }}\n", self.prefix, members.join(", "))
    }
}
