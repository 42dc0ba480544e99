//! Types one grid of a VDB file, which lies where the file says.

use eddyline_graph::{Diagnostic, Edge, Element, Numbers};

use super::call::Inputs;
use super::{Inferrer, file};
use crate::typed::{Bound, Op};
use crate::types::{Boundary, Domain, FieldType, Grid, Layout, Side};
use crate::{Contents, VolumeHeader, VolumeImport};

impl Inferrer<'_> {
    /// Binds the input `file` to the grid that the input `grid` names.
    pub(super) fn open_volume(&mut self, inputs: &mut Inputs<'_>, wanted: Element) -> Result<(), Diagnostic> {
        let (index, asset) = inputs.file();
        let offset = inputs.constant("offset")?;
        let import = VolumeImport {
            is_z_up: inputs.choice("up") == Some("z"),
            scale: inputs.constant("scale")?.map_or(1.0, |scale| scale[0]),
            offset: [0, 1, 2].map(|axis| offset.map_or(0.0, |offset| offset.component(axis))),
            has_vectors: wanted == Element::Vector,
            ..VolumeImport::named_by(inputs.call)
        };
        let refuse = |message: String| inputs.blame("file", asset.refusal(message));
        let header = (self.request.volume)(asset, &import).map_err(refuse)?;
        let (layout, channels, name) = (layout(&header), header.background.len(), &import.grid);
        let element = match (wanted, channels) {
            (Element::Scalar, 1) | (Element::Vector, 3) => wanted,
            (Element::Colour | Element::Data(_), _) => Element::Data(channels as u8),
            _ => {
                let found = if channels == 1 { "scalar" } else { "vector" };
                let error = refuse(format!("`{name}` in {asset} is a {found} grid, but {wanted} is wanted"));
                return Err(error.help(format!("give the node `element: \"{found}\"`")));
            }
        };
        let (side, longest) = (layout.grid.longest_side(), self.request.target.longest_side[1]);
        if side > longest {
            return Err(refuse(format!("`{name}` in {asset} is {side} voxels long, over the limit of {longest}")));
        }
        let playback = header.clip.as_ref().map(|clip| file::playback(clip, inputs, self.request.settings));
        let (asset, import) = (asset.clone(), Box::new(import));
        let contents = Contents::Volume { asset, import, header, playback: playback.transpose()? };
        let ty = FieldType { element, domain: Domain::Grid(layout) };
        inputs.bounds[index] = Bound::Field(self.push(ty, Op::Upload { contents, channels }, &inputs.call.origin));
        Ok(())
    }
}

/// Beyond its box it is its background, so a level set is outside there, and smoke is gone.
fn layout(&VolumeHeader { resolution, origin, cell_size, ref background, .. }: &VolumeHeader) -> Layout {
    let value = Numbers::new(background).expect("a voxel has one number or three");
    let boundary = Boundary::from_fn(|_, _| Side { edge: Edge::Constant, value: value.into() });
    Layout { boundary, ..Layout::plain(Grid { axes: 3, resolution, origin, cell_size }) }
}
