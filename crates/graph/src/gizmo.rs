//! What a kind says of itself to an editor's view: what sort of object it is, and which inputs can be dragged there.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::{Diagnostic, Placed, Port, PortType};

/// A sort of thing in a scene. An object goes into the lists whose record is of its own sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub enum Object {
    /// The box that a fluid fills.
    Domain,
    /// A source of gas.
    Emitter,
    /// A source of points.
    PointEmitter,
    /// An obstacle.
    Collider,
    /// A push.
    Force,
    /// A lamp.
    Light,
    /// A point of view.
    Camera,
    /// Meshes from a file.
    Mesh,
    /// A course through space.
    Path,
    /// A mask, which lies in the frame of whatever takes it as its [`Handle::Shape`].
    Shape,
}

/// What an input means to the object that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Handle {
    /// Where it is. With several, they are its ends.
    Place,
    /// The place that it looks at or circles.
    Aim,
    /// An arrow, which keeps its length as it is turned.
    Direction,
    /// The same in its own frame, so that it turns as that does.
    Facing,
    /// Degrees about its [`Handle::Axis`], or else about z.
    Angle,
    /// What its [`Handle::Angle`] is about.
    Axis,
    /// Degrees about y.
    Yaw,
    /// Degrees about z, then x and then y.
    Rotation,
    /// A factor for each of its axes, or one for all.
    Scale,
    /// That of a ball; or with a height, of a cylinder; or with two places, of a capsule.
    Radius,
    /// Its length along y.
    Height,
    /// The sides of a box around its place.
    Extent,
    /// The whole angle of a cone around its direction, in degrees.
    Cone,
    /// Half of that angle.
    Spread,
    /// How far round its aim it is, in degrees.
    Azimuth,
    /// How far above its aim it is, in degrees.
    Elevation,
    /// How far from its aim it is.
    Distance,
    /// A focal length, in millimetres.
    Lens,
    /// The middle of the floor of a box of cells.
    Base,
    /// That box's length along x.
    Width,
    /// Its cells along each axis.
    Cells,
    /// A mask that it carries in its own frame.
    Shape,
    /// Its strength, which is zero while it is hidden.
    Amount,
}

impl Handle {
    /// The types that an input with this handle may have.
    fn types(self) -> &'static [PortType] {
        match self {
            Self::Place | Self::Aim | Self::Direction | Self::Facing | Self::Rotation | Self::Extent | Self::Base => {
                &[PortType::Vector]
            }
            Self::Axis => &[PortType::Axial, PortType::Vector],
            Self::Scale => &[PortType::Vector, PortType::Scalar],
            Self::Cells => &[PortType::Size],
            _ => &[PortType::Scalar],
        }
    }
}

/// An input's handle, and when it has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gizmo {
    /// What the input means.
    pub handle: Handle,
    /// If there are any, it applies only while a choice that offers one of these is set to one.
    /// The choice isn't named, so that it can be renamed or promoted.
    pub when: Vec<String>,
}

impl Gizmo {
    /// Checks that it suits `port`, which is among a kind's `ports`.
    pub(crate) fn check(
        &self,
        name: &str,
        port: &Port,
        ports: &IndexMap<String, Placed<Port>>,
    ) -> Result<(), Diagnostic> {
        let types = self.handle.types();
        if !types.contains(&port.ty) {
            let types = Vec::from_iter(types.iter().map(|ty| format!("{ty:?}"))).join(" or ");
            let message =
                format!("`{name}` is of the type {:?}, and the gizmo `{:?}` needs {types}", port.ty, self.handle);
            return Err(Diagnostic::new(message));
        }
        let offered = || ports.values().flat_map(|port| choices(port)).map(String::as_str);
        let stray = self.when.iter().find(|wanted| !offered().any(|choice| choice == *wanted));
        stray.map_or(Ok(()), |stray| Err(Diagnostic::unknown("choice", stray, offered())))
    }

    /// Whether it applies while a choice input is set to `chosen`.
    pub fn allows(&self, port: &Port, chosen: &str) -> bool {
        !choices(port).iter().any(|choice| self.when.contains(choice)) || self.when.iter().any(|name| name == chosen)
    }
}

fn choices(port: &Port) -> &[String] {
    if let PortType::Choice(names) = &port.ty { names } else { &[] }
}
