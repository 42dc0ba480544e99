//! The nodes that turn any value into a flat picture, or into one number. They are users' nodes.

use eddyline_compile::{Signal, Space, Survey};
use eddyline_graph::{Asset, Document, Element, Node, Source};

use super::dots;

/// The longest side of a picture whose size is ours to choose.
const VIEW_SIDE: f64 = 512.0;
const THUMBNAIL_SIDE: f64 = 96.0;
pub(super) const VIEWED: &str = r#"Param("viewed")"#;

/// How a 3D grid is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VolumeView {
    pub is_slice: bool,
    /// The axis that a slice cuts, and how far along it.
    pub across: usize,
    pub depth: f32,
}

impl Default for VolumeView {
    fn default() -> Self {
        Self { is_slice: false, across: 2, depth: 0.5 }
    }
}

/// What the value with this path is.
pub fn signal_at(survey: &Survey, path: &str) -> Option<Signal> {
    survey.at(path)?.signal()
}

/// For the viewer. A value with no grid is shown over `around`, and a whole volume is the viewport's.
pub fn view(signal: Signal, volume: VolumeView, around: Space) -> Option<Node> {
    let Some(space) = signal.space else { return signal.is_function().then(|| rasterised(around, VIEW_SIDE)) };
    match (space.axes, volume.is_slice) {
        (2, _) => signal
            .is_on_faces
            .then(|| node(&format!(r#"resample(field: {VIEWED}, like: {VIEWED}, location: "centres")"#))),
        (_, true) => {
            let [x, y, z] = space.resolution;
            let (size, across) = [((z, y), "x"), ((x, z), "y"), ((x, y), "z")][volume.across];
            Some(node(&format!(
                r#"slice(field: {VIEWED}, size: {size:?}, across: "{across}", depth: {})"#,
                volume.depth
            )))
        }
        (_, false) => None,
    }
}

/// A 3D grid as lit smoke that is thickest at its peak, and the veil of that.
pub fn volume(signal: Signal, camera: &str, [columns, rows]: [u32; 2]) -> [Node; 2] {
    let (amount, scattering) = (magnitude(signal.element), 40.0 / signal.space.map_or(1.0, |space| space.extent[0]));
    let absorption = 0.2 * scattering;
    let shared = format!(
        r#"density: divide(a: {amount}, b: reduce(field: {amount}, operation: "maximum")), size: ({columns}, {rows}), camera: {camera}"#
    );
    let lit = "ambient: (0.1, 0.12, 0.16), irradiance: (16, 15, 14), step: 1";
    [
        node(&format!(
            "tone_map(image: ray_march({shared}, absorption: {absorption:?}, scattering: {scattering:?}, {lit}))"
        )),
        node(&format!("smoke_veil({shared}, thickness: {:?})", absorption + scattering)),
    ]
}

/// The box of a flat grid of colours.
pub fn picture_space(signal: Signal) -> Option<Space> {
    signal.space.filter(|space| space.axes == 2 && signal.element == Element::Colour)
}

/// A picture over a plate that fills its frame, in linear light as a composite would have it.
pub fn over_plate(signal: Signal, plate: &Asset) -> Option<Node> {
    let Space { resolution: [columns, rows, _], origin: [x, y, _], extent: [width, ..], .. } = picture_space(signal)?;
    let frame = format!("size: ({columns}, {rows}), width: {width:?}, origin: ({x:?}, {y:?})");
    Some(node(&format!(r#"over(front: {VIEWED}, back: resize(field: {}, fit: "fill", {frame}))"#, image(plate))))
}

/// A graph of the plate alone, whose faults are then the plate's.
pub fn plate_alone(plate: &Asset) -> Document {
    document(&format!(r#"outputs: {{"plate": (value: resize(field: {}))}}"#, image(plate)))
}

fn image(plate: &Asset) -> String {
    format!("image(file: {:?})", plate.to_string())
}

/// A flat vector in x and y, and in z a texture that runs along it through the flow cycle.
pub fn flowing(signal: Signal, around: Space) -> Option<Node> {
    let space = signal.space.unwrap_or(around);
    let pattern = format!("noise(wavelength: {:?}, octaves: 3, roughness: 0.6)", space.extent[0] / 24.0);
    let (flow, texture) = (on_grid(VIEWED, space, VIEW_SIDE), on_grid(&pattern, space, VIEW_SIDE));
    // A flow map's speeds reach 1, and a simulation's are brought down to that.
    let peak = format!(r#"maximum(a: 1, b: reduce(field: length(field: {flow}), operation: "maximum"))"#);
    let is_flat = signal.points.is_none() && signal.space.is_none_or(|space| space.axes == 2);
    (signal.element == Element::Vector && is_flat).then(|| {
        node(&format!(
            r#"pack(x: component(field: {flow}), y: component(field: {flow}, axis: "y"), channels: 3, z: flow_cycle(
                image: {texture}, flow: divide(a: {flow}, b: {peak}), period: 1, strength: 0.05))"#
        ))
    })
}

pub fn thumbnail(signal: Signal, around: Space) -> Option<Node> {
    if signal.points.is_some() {
        return dots::has_places(signal).then(|| dots::thumbnail(signal));
    }
    let Some(space) = signal.space else { return signal.varies.then(|| rasterised(around, THUMBNAIL_SIDE)) };
    let kind = if space.axes == 2 { "stretch" } else { "slice" };
    Some(node(&format!("{kind}(field: {VIEWED}, size: {:?})", fitted(space, THUMBNAIL_SIDE))))
}

/// One value as it is, the total of a scalar grid, the mean of a scalar on points, and the peak of any other.
pub fn probe(signal: Signal) -> Option<Node> {
    let amount = magnitude(signal.element);
    match (signal.varies, signal.element) {
        (false, Element::Scalar) => None,
        (true, Element::Scalar) if signal.points.is_some() => {
            Some(node(&format!("divide(a: reduce(field: {VIEWED}), b: point_count(field: {VIEWED}))")))
        }
        (true, Element::Scalar) => Some(node(&format!("integral(field: {VIEWED})"))),
        _ => Some(node(&format!(r#"reduce(field: {amount}, operation: "maximum")"#))),
    }
}

pub(super) fn magnitude(element: Element) -> String {
    match element {
        Element::Scalar => format!("absolute(field: {VIEWED})"),
        Element::Vector | Element::Axial => format!("length(field: {VIEWED})"),
        Element::Colour => format!("luminance(colour: {VIEWED})"),
        Element::Data(_) => format!("absolute(field: component(field: {VIEWED}))"),
    }
}

fn rasterised(space: Space, side: f64) -> Node {
    node(&on_grid(VIEWED, space, side))
}

fn on_grid(field: &str, space: Space, side: f64) -> String {
    let (size, [x, y, _]) = (fitted(space, side), space.origin);
    format!("grid(field: {field}, size: {size:?}, width: {:?}, origin: ({x:?}, {y:?}))", space.extent[0])
}

fn fitted(space: Space, side: f64) -> (u32, u32) {
    let [width, height, _] = space.extent;
    let cells = |length: f64| (side * length / width.max(height)).round().max(1.0) as u32;
    (cells(width), cells(height))
}

pub(super) fn node(text: &str) -> Node {
    document(&format!(r#"nodes: {{"lens": {text}}}"#)).graph.nodes.pop().expect("it has one node").1.item
}

fn document(fields: &str) -> Document {
    Document::parse(&Source::embedded("lens", &format!("(format: 2, {fields})"))).expect("a lens is well formed")
}
