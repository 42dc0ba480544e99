//! The strokes, curves and numbers that the viewer can work on, and where in the document each is kept.

use eddyline_graph::edit::{Draft, Part, Socket};
use eddyline_graph::{Animation, Input, Port, PortType, Value};

use super::{Level, Session};

/// The value of one input at the playhead, which may come by way of parameters.
#[derive(Clone)]
pub struct Constant {
    /// The input's name.
    pub name: String,
    /// What it holds, unless it has been given nothing. Its modulators are left out.
    pub value: Option<Value>,
    /// A node on the canvas that reads it.
    pub reader: Option<String>,
    /// The group nodes that lead to the graph that keeps it.
    trail: Vec<String>,
    keeper: Keeper,
    pub(super) ty: PortType,
    input: Option<Input>,
}

/// Where in a graph a value is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Keeper {
    Input(Socket),
    /// The default of this parameter.
    Default(String),
}

impl Keeper {
    fn set(&self, draft: &mut Draft<'_>, input: Input) {
        match self {
            Self::Input(socket) => draft.graph().set(socket, Some(input)),
            Self::Default(name) => draft.set_default(name, Some(input)),
        }
    }
}

impl Constant {
    /// The name of the parameter that keeps it, or the path of the node with the input's name after a dot.
    pub fn path(&self) -> String {
        match &self.keeper {
            Keeper::Input(socket) => {
                let groups: String = self.trail.iter().map(|group| format!("{group}/")).collect();
                format!("{groups}{}.{}", socket.node().unwrap_or_default(), socket.name())
            }
            Keeper::Default(name) => name.clone(),
        }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        (&self.trail, &self.keeper) == (&other.trail, &other.keeper)
    }

    pub(super) fn is_animated(&self) -> bool {
        matches!(self.input, Some(Input::Keys(_)))
    }

    pub(super) fn animation(&self) -> Option<Animation> {
        Animation::of(self.input.as_ref()?)
    }
}

/// Whether it is drawn in the world. A curve with a range is the graph of a function.
fn is_drawn(port: &Port, ty: &PortType) -> bool {
    port.ty == *ty && (port.range.is_none() || *ty != PortType::Curve)
}

impl Session {
    /// The selection's lists of this type. With nothing selected, they are the graph's parameters.
    pub fn lists(&self, ty: &PortType) -> Vec<Constant> {
        let level = self.level();
        let of_parameter = |name: &String| {
            level.resolved.parameters.get(name).filter(|port| is_drawn(port, ty))?;
            let mut readers =
                level.resolved.sockets().into_iter().filter(|(_, input)| **input == Input::Param(name.clone()));
            let reader = readers.find_map(|(socket, _)| socket.node().map(String::from));
            Some(Constant { reader, ..self.parameter(&self.trail, name)? })
        };
        let of_node = |node: &String| {
            let ports = level.resolved.node(node).into_iter().flat_map(|node| level.ports(node));
            let lists = ports
                .filter(|(_, port)| is_drawn(port, ty))
                .filter_map(|(name, _)| self.input(&self.trail, Socket::Input(node.clone(), name)));
            lists.map(|list| Constant { reader: Some(node.clone()), ..list }).collect()
        };
        match Vec::from_iter(&self.selection)[..] {
            [] => level.resolved.parameters.keys().filter_map(of_parameter).collect(),
            [Part::Parameter(name)] => of_parameter(name).into_iter().collect(),
            [Part::Node(name)] => of_node(name),
            _ => Vec::new(),
        }
    }

    /// One input of a node on the canvas.
    pub fn constant(&self, node: &str, input: &str) -> Option<Constant> {
        self.input(&self.trail, Socket::Input(node.into(), input.into()))
    }

    /// The same for the node with this path, unless it is kept in a group from elsewhere that hasn't been entered.
    pub fn constant_at(&self, path: &str, input: &str) -> Option<Constant> {
        let mut trail: Vec<_> = path.split('/').map(String::from).collect();
        let socket = Socket::Input(trail.pop()?, input.into());
        self.input(&trail, socket)
            .filter(|it| self.trail.starts_with(&it.trail) || Level::at(&self.effect, &it.trail).is_own)
    }

    /// What is written at one place in the graph on the canvas.
    pub fn kept(&self, keeper: Keeper, port: &Port, given: Option<&Input>) -> Option<Constant> {
        self.kept_at(&self.trail, keeper, port, given)
    }

    /// `None` if it is something that mustn't be drawn over.
    fn kept_at(&self, trail: &[String], keeper: Keeper, port: &Port, given: Option<&Input>) -> Option<Constant> {
        let input = given.or(port.default.as_deref()).cloned();
        let value = match &input {
            None => None,
            Some(Input::Value(value)) => Some(value.clone()),
            Some(Input::Keys(animation)) => Some(Value::Numbers(animation.keyed_at(self.time()))),
            Some(_) => return None,
        };
        let name = match &keeper {
            Keeper::Input(socket) => socket.name().into(),
            Keeper::Default(name) => name.clone(),
        };
        Some(Constant { name, value, reader: None, trail: trail.into(), keeper, ty: port.ty.clone(), input })
    }

    pub(super) fn keep(&mut self, constant: &Constant, input: Input) {
        self.edit_at(&constant.trail, |draft| {
            constant.keeper.set(draft, input);
            Ok(())
        });
    }

    /// Sets several inputs of the graph on the canvas, in one edit.
    pub fn set_all(&mut self, inputs: Vec<(Keeper, Input)>) {
        if !inputs.is_empty() {
            self.edit_level(|draft| {
                inputs.into_iter().for_each(|(keeper, input)| keeper.set(draft, input));
                Ok(())
            });
        }
    }

    fn input(&self, trail: &[String], socket: Socket) -> Option<Constant> {
        let level = Level::at(&self.effect, trail);
        match level.resolved.input(&socket) {
            Some(Input::Param(name)) => self.parameter(trail, name),
            given => self.kept_at(trail, Keeper::Input(socket.clone()), &level.port(&socket), given),
        }
    }

    /// A group's parameter is kept by the node that was entered, so the group itself stays as it is.
    fn parameter(&self, trail: &[String], name: &str) -> Option<Constant> {
        if let Some((node, outer)) = trail.split_last() {
            return self.input(outer, Socket::Input(node.clone(), name.into()));
        }
        let (index, _, port) = self.effect.graph.parameters.get_full(name).filter(|(.., port)| !port.leaves_default)?;
        match port.default.as_deref() {
            Some(Input::Param(other)) if self.effect.graph.parameters.get_index_of(other)? < index => {
                self.parameter(trail, other)
            }
            _ => self.kept_at(&[], Keeper::Default(name.into()), port, None),
        }
    }
}
