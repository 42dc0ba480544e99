//! Gives each curve, list of strokes, mesh and scene a texture for its rows.

use eddyline_graph::{Diagnostic, Element, PortType};

use super::Inferrer;
use super::call::Inputs;
use crate::Contents;
use crate::expanded::Argument;
use crate::scene::SceneRecord;
use crate::typed::{Bound, Op};
use crate::types::{Domain, FieldType, Grid, Layout};

/// Rows lie in a texture of this width, so that a list isn't bound by the longest side.
const ROWS_ACROSS: u32 = 1024;

impl Inferrer<'_> {
    /// Binds every input that is a list.
    pub(super) fn open_lists(&mut self, inputs: &mut Inputs<'_>) -> Result<(), Diagnostic> {
        for (index, (name, port)) in inputs.manifest.inputs.iter().enumerate() {
            let refuse = |message: String| inputs.blame(name, Diagnostic::new(message));
            let (rows, contents) = match (&inputs.call.arguments[index].item, &port.ty) {
                (Argument::Rows(list), _) => (list.rows.len(), Contents::Rows(list.rows.clone())),
                (Argument::Text(_, asset), PortType::Mesh) => {
                    let header = (self.request.mesh)(asset).map_err(|why| inputs.blame(name, asset.refusal(why)))?;
                    (header.rows, Contents::Mesh { asset: asset.clone(), header })
                }
                (Argument::Record(fields), _) => self
                    .open_scene(&SceneRecord(fields), inputs.call.is_ahead)
                    .map_err(|error| inputs.blame(name, error))?,
                _ => continue,
            };
            let longest = self.request.target.longest_side[0];
            let most = (longest as usize).pow(2);
            if rows > most {
                return Err(refuse(format!("it needs {rows} rows of numbers, over the limit of {most}")));
            }
            let resolution = resolution(rows as u32, longest);
            let domain = Domain::Grid(Layout::plain(Grid { axes: 2, resolution, ..Grid::SINGLE }));
            let ty = FieldType { element: Element::Data(4), domain };
            inputs.bounds[index] =
                Bound::List(self.push(ty, Op::Upload { contents, channels: 4 }, &inputs.call.origin));
        }
        Ok(())
    }

    fn open_scene(&self, record: &SceneRecord<'_>, is_ahead: bool) -> Result<(usize, Contents), Diagnostic> {
        let selection = record.selection(self.request)?;
        let header = self.request.scenes.header(&selection).map_err(|why| selection.asset.refusal(why))?;
        let staging = record.staging(header.span, is_ahead, self.request)?;
        Ok((header.rows, Contents::Scene { selection, header, staging: staging.into() }))
    }
}

/// With room to grow, a longer list seldom needs another texture. One that is too long for that gets a wider one.
fn resolution(rows: u32, longest_side: u32) -> [u32; 3] {
    match rows.div_ceil(ROWS_ACROSS).next_power_of_two() {
        lines if lines <= longest_side => [ROWS_ACROSS, lines, 1],
        _ => [longest_side, rows.div_ceil(longest_side), 1],
    }
}
