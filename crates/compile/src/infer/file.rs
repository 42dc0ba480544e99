//! Types the contents of an image or array file, from its shape and the element that is wanted.

use eddyline_graph::{Diagnostic, Element, Location, PortType, Settings};

use super::call::Inputs;
use super::{Inferrer, layout};
use crate::expanded::Argument;
use crate::typed::{Bound, Op};
use crate::types::{Domain, FieldType, Layout};
use crate::upload::Cue;
use crate::{ClipHeader, Contents, FileHeader, Playback};

impl Inferrer<'_> {
    /// Binds the input `file` to the file's contents.
    pub(super) fn open_file(&mut self, inputs: &mut Inputs<'_>, wanted: Element) -> Result<(), Diagnostic> {
        let (index, asset) = inputs.file();
        let refuse = |message: String| inputs.blame("file", asset.refusal(message));
        let mut header = (self.request.header)(asset, layer(inputs)).map_err(refuse)?;
        if header.is_grey && wanted == Element::Vector {
            return Err(refuse(format!(
                "{asset} is a grey picture, such as a height map, but a vector needs red and green"
            )));
        }
        let is_colour = inputs.choice("space") == Some("colour");
        // Such a picture arrives as linear floats, whatever it is stored as.
        if is_colour && header.is_tagged.clone().map_err(refuse)? {
            (header.picture_bits, header.is_revised) = (Some(32), true);
        }
        let location = layout::location(inputs).unwrap_or_default();
        let extra = usize::from(location == Location::Faces);
        let fitting = interpret(&header, wanted).filter(|(cells, ..)| cells.iter().all(|&count| count > extra));
        let Some((cells, element, channels)) = fitting else {
            return Err(refuse(format!(
                "{asset} has the shape {:?}, but {wanted} needs {}",
                header.shape,
                shapes(wanted)
            )));
        };
        let resolution: Vec<_> =
            cells.iter().rev().map(|&count| u32::try_from(count - extra).unwrap_or(u32::MAX)).collect();
        let layout = Layout { location, ..Layout::plain(layout::placed_grid(inputs, &resolution)?) };
        let playback = header.clip.as_ref().map(|clip| playback(clip, inputs, self.request.settings)).transpose()?;
        let contents = Contents::File { asset: asset.clone(), header: header.clone(), is_colour, playback };
        let op = Op::Upload { contents, channels };
        let field = self.push(FieldType { element, domain: Domain::Grid(layout) }, op, &inputs.call.origin);
        inputs.bounds[index] = Bound::Field(field);
        Ok(())
    }
}

/// The layer that a node names, if it names one.
fn layer<'a>(inputs: &Inputs<'a>) -> Option<&'a str> {
    let (index, _, port) = inputs.manifest.inputs.get_full("layer")?;
    match &inputs.call.arguments[index].item {
        Argument::Text(name, _) if port.ty == PortType::Text && !name.is_empty() => Some(name),
        _ => None,
    }
}

pub(super) fn playback(clip: &ClipHeader, inputs: &Inputs<'_>, settings: Settings) -> Result<Playback, Diagnostic> {
    let number = |name| inputs.constant(name).map(|numbers| numbers.map(|numbers| numbers[0]));
    let cue = Cue::new(number("rate")?, number("start")?, inputs.choice("ends") == Some("loop"));
    Ok(Playback { is_ahead: inputs.call.is_ahead, ..Playback::new(clip, cue, settings) })
}

/// The file's cells (slowest axis first), what to keep of each, and how many numbers each has.
fn interpret(header: &FileHeader, wanted: Element) -> Option<(&[usize], Element, usize)> {
    use Element::{Axial, Colour, Data, Scalar, Vector};
    let shape = header.shape.as_slice();
    let (&channels, cells) = shape.split_last()?;
    match (wanted, shape) {
        _ if header.picture_bits.is_some() => Some((cells, wanted, channels)),
        (Scalar, [_, _] | [_, _, _]) | (Colour | Data(_), [_, _]) => Some((shape, Scalar, 1)),
        (Axial, [_, _]) => Some((shape, Axial, 1)),
        (Vector, [_, _, 2 | 4]) | (Vector | Axial, [_, _, _, 3]) => Some((cells, wanted, channels)),
        (Colour | Data(_), [_, _, 4] | [_, _, _, 4]) => Some((cells, wanted, 4)),
        (Colour, [_, _, 3] | [_, _, _, 3]) | (Data(_), [_, _, 1..=3] | [_, _, _, 1..=3]) => {
            Some((cells, Data(channels as u8), channels))
        }
        _ => None,
    }
}

fn shapes(wanted: Element) -> &'static str {
    match wanted {
        Element::Scalar => "(y, x) or (z, y, x)",
        Element::Vector => "(y, x, 2) or (z, y, x, 3)",
        Element::Axial => "(y, x) or (z, y, x, 3)",
        Element::Colour => "(y, x), (y, x, 3) or (y, x, 4), with a z before them in 3D",
        Element::Data(_) => "(y, x), or one to four channels after (y, x) or (z, y, x)",
    }
}
