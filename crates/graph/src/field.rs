//! The vocabulary of what a wire carries.

use std::fmt;

use serde::Deserialize;

/// What a field holds at each point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// One number.
    Scalar,
    /// As many components as there are axes.
    Vector,
    /// A curl: one number in 2D, a vector in 3D.
    Axial,
    /// Linear, premultiplied RGBA.
    Colour,
    /// One to four raw channels.
    Data(u8),
}

impl Element {
    /// The element that a choice names.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Scalar, Self::Vector, Self::Axial, Self::Colour, Self::Data(4)]
            .into_iter()
            .find(|element| element.to_string() == name)
    }

    /// How many numbers it takes in a space of `axes` axes.
    pub fn channels(self, axes: usize) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Axial if axes == 2 => 1,
            Self::Vector | Self::Axial => axes,
            Self::Colour => 4,
            Self::Data(channels) => channels.into(),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Scalar => "scalar",
            Self::Vector => "vector",
            Self::Axial => "axial",
            Self::Colour => "colour",
            Self::Data(_) => "data",
        })
    }
}

/// Where on a grid the values lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Location {
    /// In the middle of each cell.
    #[default]
    Centres,
    /// Staggered: each component of a vector on the faces across its own axis.
    Faces,
}

/// How many bits a grid keeps of each number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Precision {
    /// 32-bit floats.
    #[default]
    F32,
    /// 16-bit floats.
    F16,
}

/// What lies beyond one side of a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Edge {
    /// The nearest value inside.
    #[default]
    Clamp,
    /// The other side of the grid.
    Repeat,
    /// The grid, reflected.
    Mirror,
    /// The side's value.
    Constant,
    /// The side's value holds on the edge itself: ghost = 2·value − inside.
    Wall,
    /// On faces, a wall for the normal component and a clamp for the others. At centres, a clamp.
    Slip,
}

impl Edge {
    /// The rule that a choice names.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Clamp, Self::Repeat, Self::Mirror, Self::Constant, Self::Wall, Self::Slip]
            .into_iter()
            .find(|edge| format!("{edge:?}").eq_ignore_ascii_case(name))
    }
}

/// What an output means, which decides how a picture file encodes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Role {
    /// Light: given the sRGB curve and straight alpha.
    Colour,
    /// Numbers from 0 to 1, stored as they are.
    Data,
    /// A vector from −1 to 1, with 128 as still.
    Flow,
    /// The velocity of what is seen, which a file holds as a displacement.
    Motion,
    /// A unit vector.
    Normal,
    /// The distance along the camera's axis, which an EXR holds as its Z.
    Depth,
    /// A signed distance, negative inside, which a VDB file holds as a level set.
    Distance,
    /// Linear light from the right, the top and the back, then alpha.
    SixWayA,
    /// Linear light from the left, the bottom and the front, then emission.
    SixWayB,
    /// One number that fails the render if it is ever above zero, whether or not it is wired.
    Assertion,
    /// The same, but it is reported once and the render goes on.
    Warning,
}

impl Role {
    /// Whether such an output is checked at every frame, and is no result.
    pub fn is_check(self) -> bool {
        matches!(self, Self::Assertion | Self::Warning)
    }
}

/// What a piece of state holds, which decides how a seamless loop turns one run's into another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Holds {
    /// It moves all else and isn't seen itself, so it can change over early.
    Velocity,
    /// Smoke, heat, depth and the like, which are seen. Any value between two of them makes sense.
    Amount,
    /// Places and lists, such as sparks and carried coordinates. A value between two would make things fly about.
    Coordinates,
}
