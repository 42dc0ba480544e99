//! The lenses for points: a picture of dots, their bounds, their count, and a page of their values.

use eddyline_compile::Signal;
use eddyline_graph::{Element, Node};

use super::lens::{VIEWED, magnitude, node};
use super::sight::Sight;

/// The points on a page of the table.
pub const PAGE: u32 = 100;
const THUMBNAIL: [u32; 2] = [160, 68];

/// Whether they can be drawn. A vector that has no positions is taken to be them.
pub fn has_places(signal: Signal) -> bool {
    signal.is_placed || signal.element == Element::Vector
}

/// What a picture of them holds: colours, or else what [`Form::is_dotted`](crate::picture::Form) says.
pub fn shown_as(element: Element) -> Element {
    if matches!(element, Element::Colour | Element::Data(2..)) { Element::Colour } else { Element::Scalar }
}

pub fn view(signal: Signal, sight: Sight) -> Node {
    let ([x, y], scale) = (sight.framing.centre, sight.pixels_per_unit());
    let offset = format!(
        r#"Formula("(at - centre) * scale", (at: {}, centre: {:?}, scale: {scale:?}))"#,
        places(signal),
        (x, y)
    );
    dots(signal, &offset, sight.size, 3.5)
}

/// Through a camera. Those behind it are put far out of sight.
pub fn in_space(signal: Signal, camera: &str, size: [u32; 2]) -> Node {
    let seen = format!("camera_view(otherwise: {camera}, point: {})", places(signal));
    let offset = format!(r#"Formula("if(v.w > 1e-6, pack(v.x, v.y) / v.w * {}, (1e9, 0))", (v: {seen}))"#, size[0]);
    dots(signal, &offset, size, 3.5)
}

/// From the front, and as large as fits.
pub fn thumbnail(signal: Signal) -> Node {
    let ([low, high], [width, height]) = (corners(signal), THUMBNAIL.map(|side| side - 8));
    let offset = format!(
        r#"Formula("(at - (low + high) / 2) / max((high - low).x / {width}, (high - low).y / {height})",
            (at: {}, low: {low}, high: {high}))"#,
        places(signal),
    );
    dots(signal, &offset, THUMBNAIL, 1.5)
}

/// The low corner of the box round them, and the high one.
pub fn bounds(signal: Signal) -> [Node; 2] {
    corners(signal).map(|corner| node(&corner))
}

pub fn count(is_record: bool) -> Node {
    node(&format!("point_count(field: {})", if is_record { r#"Param("viewed.position")"# } else { VIEWED }))
}

/// The values of a page of points, from the one numbered `first`.
pub fn page(first: u32) -> Node {
    picked(VIEWED, first)
}

/// The same of their positions.
pub fn page_of_places(signal: Signal, first: u32) -> Node {
    picked(&places(signal), first)
}

fn picked(field: &str, first: u32) -> Node {
    node(&format!("pick(field: {field}, index: add(a: points(count: {PAGE}, like: {VIEWED}), b: {first}))"))
}

fn places(signal: Signal) -> String {
    if signal.is_placed { format!("resample(field: position(), like: {VIEWED})") } else { VIEWED.into() }
}

fn corners(signal: Signal) -> [String; 2] {
    ["minimum", "maximum"].map(|end| format!(r#"reduce(field: {}, operation: "{end}")"#, places(signal)))
}

/// Dots that lie `offset` pixels from the middle. Where they overlap, it shows their mean. The more there are, the
/// smaller and fainter each is, so that a crowd keeps its shape.
fn dots(signal: Signal, offset: &str, [columns, rows]: [u32; 2], largest_radius: f32) -> Node {
    let is_colour = shown_as(signal.element) == Element::Colour;
    let (side, count) = (columns.min(rows), format!("point_count(field: {VIEWED})"));
    // One value that isn't finite would spoil every sum. The last channel sums the dots' weights.
    let held = if is_colour {
        let text = "if(abs(v.r) + abs(v.g) + abs(v.b) < 1e38, pack(v.r, v.g, v.b, 1), pack(1, 0, 1, 1))";
        format!(r#"Formula("{text}", (v: {VIEWED}))"#)
    } else {
        let is_signed = matches!(signal.element, Element::Scalar | Element::Data(_));
        let amount = if is_signed { VIEWED.into() } else { magnitude(signal.element) };
        format!(r#"Formula("if(abs(v.x) < 1e38, pack(v.x, w: 1), pack(y: 1, w: 1))", (v: {amount}))"#)
    };
    // Sums are in fixed point, so each channel is brought to 1 for them. The bound is past any count of points.
    let peak = format!(r#"reduce(field: absolute(field: {held}), operation: "maximum")"#);
    let sums = format!(
        r#"stipple(field: divide(a: {held}, b: {peak}), position: {offset}, bound: 1e9,
            like: grid(size: ({columns}, {rows}), width: {columns}, origin: Expr("({columns}, {rows}) / -2")),
            radius: Formula("clamp(0.15 * {side} / sqrt(count), 0.7, {largest_radius})", (count: {count})))"#
    );
    let cover = format!("(1 - exp(-sums.w * clamp(0.1 * {side}^2 / count, 0.15, 4)))");
    let text = if is_colour {
        format!("min(sums.rgba / sums.w * peak.rgba, 1) * {cover}")
    } else {
        format!("pack(sums.x / sums.w * peak.x, sums.y / sums.w, 0, {cover})")
    };
    node(&format!(r#"Formula("{text}", (sums: {sums}, peak: {peak}, count: {count}))"#))
}
