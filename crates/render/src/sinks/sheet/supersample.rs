//! Renders a sheet's frames finer than they are wanted, by multiplying the parameter that is the picture's size.

use eddyline_compile::Output;
use eddyline_graph::{Diagnostic, ExportOptions, Input, Value};

use crate::destination::File;
use crate::{Effect, Error, encoder};

const PARAMETER: &str = "size";

#[derive(Clone, Copy, Debug)]
pub(super) struct Supersampling {
    /// The size of the finer picture.
    size: [u32; 2],
}

impl Supersampling {
    /// `others` are the job's files that aren't sheets.
    pub fn of(options: &ExportOptions, effect: &Effect, others: &[File]) -> Result<Option<Self>, Error> {
        let Some(factor) = options.supersample.filter(|&factor| factor > 1) else { return Ok(None) };
        if let Some(File { pattern, .. }) = others.first() {
            let error = Diagnostic::new(format!("supersampling the sheet would enlarge {pattern} too"));
            return Err(Error::option("supersample", error.help("render that file by itself")));
        }
        let mut effect = effect.clone();
        effect.keep_values();
        let value = effect.graph.parameters.get(PARAMETER).and_then(|port| port.default.as_ref());
        match value.map(|value| &value.item) {
            Some(Input::Value(Value::Numbers(size))) if size.len() == 2 => {
                Ok(Some(Self { size: [size[0], size[1]].map(|side| (side as u32).saturating_mul(factor)) }))
            }
            _ => Err(refusal(format!("the graph has no `{PARAMETER}` of two numbers"))),
        }
    }

    pub fn enlarge(self, effect: &mut Effect) -> Result<(), Error> {
        let [width, height] = self.size;
        effect.set(PARAMETER, &format!("{width},{height}")).map_err(|error| Error::option("supersample", error))
    }

    /// Refuses a picture that didn't follow the parameter.
    pub fn check(self, picture: &Output) -> Result<(), Error> {
        if encoder::size(picture) == self.size {
            return Ok(());
        }
        Err(refusal(format!("`{PARAMETER}` is not the size of `{}`", picture.name)))
    }
}

fn refusal(reason: String) -> Error {
    let error = Diagnostic::new(format!("the sheet can't be supersampled, as {reason}"));
    let help = format!("give the graph a parameter `{PARAMETER}` of type Size, and make it the picture's size");
    Error::option("supersample", error.help(help))
}
