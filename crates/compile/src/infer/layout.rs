//! Applies a manifest's rules for where its output lies: grid, location and boundary.

use eddyline_graph::{
    BoundaryRule, Diagnostic, Edge, Element, GridRule, Location, LocationRule, Port, Precision, Read,
};

use super::call::{Inputs, is_local};
use super::needs_grid;
use super::points::needs_splat;
use super::sparse::why_dense;
use crate::points::Set;
use crate::typed::Bound;
use crate::types::{Boundary, Domain, Grid, Layout, Side};
use crate::{Target, tiles};

const SIDE_NAMES: [[&str; 2]; 3] = [["left", "right"], ["bottom", "top"], ["back", "front"]];

pub(super) fn domain(
    inputs: &Inputs<'_>,
    element: Element,
    sets: &[Set],
    target: &Target,
) -> Result<Domain, Diagnostic> {
    let rule = &inputs.manifest.output;
    let of = |name: &str| {
        let is_on_points = inputs.get(name).and_then(|bound| bound.field()?.ty.points()).is_some();
        let refusal = || inputs.blame(name, if is_on_points { needs_splat() } else { needs_grid() });
        inputs.get(name).and_then(on_grid).ok_or_else(refusal)
    };
    let found = match &rule.grid {
        GridRule::Reduced(_) => return Ok(Domain::Single),
        GridRule::Points | GridRule::Attribute | GridRule::Counted(_) | GridRule::InTiles(_) | GridRule::Picked(_) => {
            unreachable!("these have no grid to find")
        }
        GridRule::Inputs | GridRule::Everywhere => first_local_grid(inputs, element),
        GridRule::Of(name) => of(name).ok().or_else(|| first_local_grid(inputs, element)),
        GridRule::File | GridRule::Volume => Some(of("file")?),
        GridRule::Coarsened(name) | GridRule::Refined(name) | GridRule::Blank(name) => Some(of(name)?),
        GridRule::New => {
            let size = inputs.constant("size")?.expect("the manifest has a size");
            let resolution: Vec<_> = size.iter().map(|&cells| cells as u32).collect();
            Some((Layout::plain(placed_grid(inputs, &resolution)?), element))
        }
    };
    let Some((source, source_element)) = found else { return gridless(inputs) };

    let mut layout = inherited(&source, source_element, element);
    let factor = || inputs.constant("factor").map(|factor| factor.map_or(2, |factor| factor[0].max(1.0) as u32));
    match rule.grid {
        GridRule::Coarsened(_) => layout = layout.coarsened(factor()?, sets),
        GridRule::Refined(_) => layout = layout.refined(factor()?),
        _ => {}
    }
    layout.location = location(inputs).unwrap_or(layout.location);
    layout.precision = match inputs.choice("precision") {
        Some("f16") => Precision::F16,
        Some("f32") => Precision::F32,
        _ => layout.precision,
    };
    layout.boundary = match rule.boundary {
        BoundaryRule::Inherited => layout.boundary,
        BoundaryRule::Swapped if source.location == Location::Faces => source.boundary.map(swapped),
        BoundaryRule::Swapped => layout.boundary,
        BoundaryRule::Chosen => chosen_boundary(inputs, &layout)?,
    };
    check(&layout, element, target).map_err(|error| inputs.call.origin.blame(error, None))?;
    Ok(Domain::Grid(layout))
}

/// The layout that a field of element `to` takes from one of element `from`.
pub(super) fn inherited(layout: &Layout, from: Element, to: Element) -> Layout {
    if from == to {
        return layout.clone();
    }
    // A scalar's value at a side can stand for every channel. No other value carries over.
    let keeps_values = from == Element::Scalar && matches!(to, Element::Data(_));
    let kept = |side: &Side| if side.has_value() && !keeps_values { Side::of(Edge::Clamp) } else { side.clone() };
    let boundary = layout.boundary.map(kept);
    Layout { location: Location::Centres, boundary, ..*layout }
}

/// A grid of this resolution, in the box that the inputs `width` and `origin` give.
pub(super) fn placed_grid(inputs: &Inputs<'_>, resolution: &[u32]) -> Result<Grid, Diagnostic> {
    let axes = resolution.len();
    let spanned = match inputs.get("box") {
        Some(Bound::Field(field)) if field.ty.points().is_some() => return Err(inputs.blame("box", needs_splat())),
        Some(Bound::Field(field)) if inputs.manifest.inputs["box"].reads.is_empty() => field.ty.grid(),
        _ => Grid::SINGLE,
    };
    let width =
        inputs.constant("width")?.map_or(spanned.cell_size * f64::from(spanned.resolution[0]), |width| width[0]);
    if !(1e-9..=1e9).contains(&width) {
        return Err(inputs.blame("width", Diagnostic::new(format!("{width} is outside its limit of 1e-9 to 1e9"))));
    }
    let origin = inputs.constant("origin")?;
    let origin = |axis: usize| origin.map_or(spanned.origin[axis], |origin| origin.component(axis));
    Ok(Grid {
        axes,
        resolution: std::array::from_fn(|axis| resolution.get(axis).copied().unwrap_or(1)),
        origin: std::array::from_fn(|axis| if axis < axes { origin(axis) } else { 0.0 }),
        cell_size: width / f64::from(resolution[0]),
    })
}

pub(super) fn location(inputs: &Inputs<'_>) -> Option<Location> {
    match &inputs.manifest.output.location {
        LocationRule::Inherited => None,
        LocationRule::Centres => Some(Location::Centres),
        LocationRule::Faces => Some(Location::Faces),
        LocationRule::Chosen(name) => match inputs.choice(name)? {
            "centres" => Some(Location::Centres),
            "faces" => Some(Location::Faces),
            _ => None,
        },
    }
}

fn on_grid(bound: &Bound) -> Option<(Layout, Element)> {
    let Bound::Field(field) = bound else { return None };
    Some((field.ty.layout()?.clone(), field.ty.element))
}

/// Faces come first for a vector, so that adding a force to a velocity never blurs it to centres.
/// A sparse grid takes the latest tiles that it comes in, so that last step's state loses none of this step's.
fn first_local_grid(inputs: &Inputs<'_>, element: Element) -> Option<(Layout, Element)> {
    let grids = || inputs.iter().filter(|(_, port, _)| is_local(port)).filter_map(|(.., bound)| on_grid(bound));
    let (first, from) =
        grids().min_by_key(|(layout, _)| element == Element::Vector && layout.location == Location::Centres)?;
    let alike = grids().filter(|(layout, _)| first.tiles.is_some() && layout.grid == first.grid);
    let tiles = alike.filter_map(|(layout, _)| layout.tiles).max_by_key(|tiles| tiles.set);
    Some((Layout { tiles, ..first }, from))
}

fn gridless(inputs: &Inputs<'_>) -> Result<Domain, Diagnostic> {
    let rule = &inputs.manifest.output;
    if rule.boundary == BoundaryRule::Chosen || location(inputs) == Some(Location::Faces) {
        let first = inputs.manifest.inputs.keys().next().map_or("", String::as_str);
        return Err(inputs.blame(first, needs_grid()));
    }
    // What is loaded by a number that is the same everywhere is one value.
    let varies = |(_, port, bound): (_, &Port, &Bound)| {
        port.reads != [Read::Load]
            && bound.field().is_some_and(|field| !matches!(field.ty.domain, Domain::Value | Domain::Single))
    };
    let is_everywhere = rule.grid == GridRule::Everywhere || inputs.manifest.positional;
    let is_function = is_everywhere || inputs.iter().any(varies);
    Ok(if is_function { Domain::Function } else { Domain::Value })
}

/// Differentiating across a side turns a field that is odd about it into an even one, and back.
fn swapped(side: &Side) -> Side {
    Side::of(match side.edge {
        Edge::Wall | Edge::Slip => Edge::Clamp,
        Edge::Repeat => Edge::Repeat,
        Edge::Clamp | Edge::Mirror | Edge::Constant => Edge::Wall,
    })
}

fn chosen_boundary(inputs: &Inputs<'_>, layout: &Layout) -> Result<Boundary, Diagnostic> {
    let chosen = |rule: &str, value: &str| {
        let Some(edge) = inputs.choice(rule).and_then(Edge::named) else { return Ok(None) };
        match inputs.get(value) {
            Some(Bound::Field(_)) => Err(inputs.blame(value, Diagnostic::new("a side's value can't be wired"))),
            Some(Bound::Numbers(value)) if Side::of(edge).has_value() => Ok(Some(Side { edge, value: value.clone() })),
            _ => Ok(Some(Side::of(edge))),
        }
    };
    let all = chosen("edges", "edge_value")?;
    let mut sides = (*layout.boundary.0).clone();
    for (pair, names) in sides.iter_mut().zip(SIDE_NAMES).take(layout.grid.axes) {
        for (side, name) in pair.iter_mut().zip(names) {
            if let Some(given) = chosen(name, &format!("{name}_value"))?.or(all.clone()) {
                *side = given;
            }
        }
        if (pair[0].edge == Edge::Repeat) != (pair[1].edge == Edge::Repeat) {
            let error = Diagnostic::new(format!("`{}` and `{}` must both repeat, or neither", names[0], names[1]));
            return Err(inputs.call.origin.blame(error, None));
        }
    }
    Ok(Boundary(sides.into()))
}

fn check(layout: &Layout, element: Element, target: &Target) -> Result<(), Diagnostic> {
    let Grid { axes, resolution, .. } = layout.grid;
    let on_faces = layout.location == Location::Faces;
    if on_faces && element != Element::Vector {
        return Err(Diagnostic::new(format!("only a vector can lie on faces, and this is {element}")));
    }
    if let Some(reason) = layout.tiles.and_then(|_| why_dense(layout)) {
        return Err(Diagnostic::new(format!("a sparse grid can't have this boundary, since {reason}")));
    }
    if let Some(side) = layout.tiles.map(|tiles| tiles.side).filter(|&side| side > tiles::LONGEST_SIDE) {
        let error = format!("a tile of {side} cells a side is over the limit of {}", tiles::LONGEST_SIDE);
        return Err(Diagnostic::new(error).help("refine a sparse grid by less, or start from a finer one"));
    }
    let longest = match layout.tiles {
        Some(_) => tiles::WIDEST,
        None => target.longest_side[axes - 2] - u32::from(on_faces),
    };
    if layout.grid.longest_side() > longest {
        let size: Vec<_> = resolution[..axes].iter().map(u32::to_string).collect();
        return Err(Diagnostic::new(format!(
            "a grid of size {} is over the limit of {longest} cells a side",
            size.join("×")
        )));
    }
    Ok(())
}
