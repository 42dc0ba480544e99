//! Finds the clips that a graph plays. It needs no types, so the graph's clock can be set by them before it is compiled.

use eddyline_graph::{Asset, Diagnostics, GridRule, PortType};

use crate::attributes::by_positions;
use crate::expanded::{Argument, Call, Statement};
use crate::upload::Cue;
use crate::{Playback, Request, VolumeImport, cloud, cull, expand};

/// A video or a sequence of more than one frame, as one node plays it.
#[derive(Clone, Debug)]
pub struct Clip {
    /// Its file, or its pattern.
    pub asset: Asset,
    /// The number of a sequence's first file. A video's is 0.
    pub first_number: i64,
    /// Frames a second, if its file or its node gives them.
    pub rate: Option<f64>,
    /// How its frames fall on the graph's.
    pub playback: Playback,
    /// Whether its node says what shows beyond its ends.
    pub has_ends: bool,
}

/// The clips that the wanted outputs need. What is wrong with the graph is left for compiling to report.
pub fn footage(request: &Request<'_>) -> Vec<Clip> {
    let expanded = cull::cull(by_positions(expand::expand(request, &mut Diagnostics::default())), false);
    let (mut bodies, mut clips) = (vec![&expanded.statements], Vec::new());
    while let Some(statements) = bodies.pop() {
        for statement in statements {
            match statement {
                Statement::Call(call) => clips.extend(clip(call, request)),
                Statement::Loop(looped) => bodies.push(&looped.body.statements),
                Statement::Pyramid(pyramid) => {
                    bodies.extend([&pyramid.down.statements, &pyramid.bottom, &pyramid.up.statements]);
                }
                Statement::Convert(_) | Statement::Locate(_) => {}
            }
        }
    }
    clips
}

fn clip(call: &Call, request: &Request<'_>) -> Option<Clip> {
    let ports = &call.primitive.manifest.inputs;
    let argument = |name: &str| Some(&call.arguments[ports.get_index_of(name)?]);
    let number = |name| match &argument(name)?.item {
        Argument::Numbers(expression) => Some(expression.constant()?[0]),
        _ => None,
    };
    let (Argument::Text(_, asset), PortType::File) = (&argument("file")?.item, &ports["file"].ty) else { return None };
    let header = match call.primitive.manifest.output.grid {
        GridRule::Attribute => request.clouds.header(asset, cloud::named_by(call)).ok()?.clip,
        GridRule::Volume => (request.volume)(asset, &VolumeImport::named_by(call)).ok()?.clip,
        _ => (request.header)(asset, None).ok()?.clip,
    };
    let header = header.filter(|clip| clip.frames > 1)?;
    let loops =
        argument("ends").is_some_and(|ends| matches!(&ends.item, Argument::Text(choice, _) if choice == "loop"));
    let cue = Cue::new(number("rate"), number("start"), loops);
    Some(Clip {
        asset: asset.clone(),
        first_number: header.first_number,
        rate: cue.rate.or(header.rate),
        playback: Playback::new(&header, cue, request.settings),
        // A default has no place in the graph.
        has_ends: loops || argument("ends").is_some_and(|ends| ends.place.is_some()),
    })
}
