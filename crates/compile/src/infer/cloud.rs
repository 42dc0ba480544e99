//! Types one attribute of a file's points.

use std::sync::Arc;

use eddyline_graph::{Diagnostic, Element};

use super::call::Inputs;
use super::points::ONE_NUMBER;
use super::{Inferrer, file};
use crate::origin::Origin;
use crate::points::{Room, Set, SetId};
use crate::typed::{Bound, Op};
use crate::types::{Domain, FieldType, Points};
use crate::{AttributeHeader, Contents, Playback, cloud};

impl Inferrer<'_> {
    /// Binds the input `file` to the attribute that the input `name` names, and gives what that holds.
    pub(super) fn open_attribute(&mut self, inputs: &mut Inputs<'_>) -> Result<Element, Diagnostic> {
        let (index, asset) = inputs.file();
        let refuse = |message: String| inputs.blame("file", asset.refusal(message));
        let header = self.request.clouds.header(asset, cloud::named_by(inputs.call)).map_err(refuse)?;
        let wanted = inputs.choice("element").and_then(Element::named);
        let (element, axes) = interpret(&header, wanted).map_err(|wanted| {
            let AttributeHeader { name, channels, .. } = &header;
            refuse(format!("`{name}` in {asset} has the shape (n, {channels}), which can't be {wanted}"))
        })?;
        let playback = header.clip.as_ref().map(|clip| file::playback(clip, inputs, self.request.settings));
        let (playback, origin) = (playback.transpose()?, &inputs.call.origin);
        let set = self.points_counted(&header.counts, playback.as_ref(), origin);
        let set = set.map_err(|error| inputs.blame("file", error))?;

        let is_z_up = inputs.choice("up") == Some("z") && (element, axes) == (Element::Vector, 3);
        let channels = element.channels(axes);
        let contents = Contents::Attribute { asset: asset.clone(), header, is_z_up, playback };
        let ty = FieldType { element, domain: Domain::Points(Points { axes, set }) };
        inputs.bounds[index] = Bound::Field(self.push(ty, Op::Upload { contents, channels }, origin));
        Ok(element)
    }

    /// The one set that has so many points in each frame. It lies in no loop, since any may share it.
    fn points_counted(
        &mut self,
        counts: &Arc<[u32]>,
        playback: Option<&Playback>,
        origin: &Arc<Origin>,
    ) -> Result<SetId, Diagnostic> {
        let most = counts.iter().copied().max().unwrap_or_default();
        let Some(playback) = playback.filter(|_| counts.iter().any(|&count| count < most)) else {
            return self.fixed_points(most.into(), origin);
        };
        self.check_count(most.into())?;
        let contents = Contents::Counts { counts: counts.clone(), playback: playback.clone() };
        let (values, room) = (&self.typed.values, Room::AtMost(most));
        let is_same = |id: usize| matches!(&values[id].op, Op::Upload { contents: known, .. } if *known == contents);
        let plays_them = |set: &Set| set.room == room && values[set.count].reads().any(|(_, read)| is_same(read.id));
        if let Some(known) = self.typed.sets.iter().position(plays_them) {
            return Ok(known);
        }
        let within = self.within.take();
        let count = self.push(ONE_NUMBER, Op::Upload { contents, channels: 1 }, origin);
        let set = self.new_points(Bound::Field(count), room, origin);
        self.within = within;
        Ok(set)
    }
}

/// What each point holds, and the points' axes; or else the element that was wanted in vain.
fn interpret(header: &AttributeHeader, wanted: Option<Element>) -> Result<(Element, usize), Element> {
    use Element::{Colour, Data, Scalar, Vector};
    let &AttributeHeader { channels, is_colour, .. } = header;
    let axes = header.axes.unwrap_or(if channels == 2 { 2 } else { 3 });
    Ok(match (wanted, channels) {
        (None | Some(Scalar), 1) => (Scalar, axes),
        (None, _) if is_colour => (Colour, axes),
        (None, _) if channels == axes => (Vector, axes),
        (None | Some(Data(_)), _) => (Data(channels as u8), axes),
        (Some(Vector), 2 | 3) => (Vector, channels),
        (Some(Colour), 3 | 4) => (Colour, axes),
        (Some(other), _) => return Err(other),
    })
}
