//! The document, the node library and their RON files. Knows nothing of the GPU, the UI or the disk.
//!
//! Internal to eddyline: its interface changes without notice.

mod animation;
mod construct;
mod course;
mod curve;
mod diagnostic;
mod document;
pub mod edit;
mod export;
mod expression;
mod field;
mod file;
mod files;
pub mod formula;
mod frames;
mod gizmo;
mod library;
mod link;
mod manifest;
mod migrate;
mod numbers;
mod port;
mod promotion;
mod source;
mod spline;
mod stroke;
mod value;

pub use animation::{Animation, Channel, Ease, End, Key, Keyframes, Modulator, Signal, Tangent, Tangents, Waveform};
pub use construct::Construct;
pub use course::{Bearing, Course};
pub use curve::Curve;
pub use diagnostic::{Cause, Diagnostic, Diagnostics, suggestion};
pub use document::{Body, Carried, Document, Graph, Input, Node, Output, Placed, Settings, Wire};
pub use export::{
    Bake, ColourSpace, Engine, Export, ExportOption, ExportOptions, Fit, FlowScale, Green, NamedExport, Pivot, Size,
    Tight,
};
pub use expression::{Clock, ClockUse, Expr, Live, Names, Pointer, Stride, Track};
pub use field::{Edge, Element, Holds, Location, Precision, Role};
pub use file::FORMAT;
pub use files::{Entry, Files};
pub use frames::{FrameIndex, FrameRange};
pub use gizmo::{Gizmo, Handle, Object};
pub use library::{Group, Kind, Library, Namespace, Primitive};
pub use manifest::{BoundaryRule, ElementRule, GridRule, KernelRule, LocationRule, Manifest, OutputRule, Timing};
pub use migrate::Format;
pub use numbers::Numbers;
pub use port::{Port, PortType, Read};
pub use promotion::Promotion;
pub use source::{Asset, Place, Source};
pub use spline::Spline;
pub use stroke::{Brush, Stroke};
pub use value::{Stop, Value};
