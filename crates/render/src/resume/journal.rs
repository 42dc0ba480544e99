//! A record of each finished frame: proof that its own files were written, and its share of those that hold many.

use eddyline_graph::FrameIndex;
use eddyline_io::{Array, Bundle, Label, Pattern, Picture, Share, digest_file, write_bundle};
use serde::{Deserialize, Serialize};

use super::{Identity, Revisions, Saving};
use crate::Error;
use crate::frames::Contents;
use crate::writer::Outlet;

/// Each output has a part: its bytes, or its numbers as little-endian f32.
#[derive(Serialize, Deserialize)]
struct Header {
    recipe: String,
    /// Version 1 has none.
    #[serde(default)]
    revisions: Revisions,
    frame: FrameIndex,
    /// A digest of each of the frame's own files.
    files: Vec<String>,
    outputs: Vec<Form>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Array(Vec<usize>),
    Picture([u32; 2]),
    Omitted,
}

impl Label for Header {
    const KIND: &'static str = "frame";
    const VERSION: u32 = 2;
}

#[derive(Clone)]
pub(crate) struct Journal {
    pattern: Pattern,
    recipe: String,
    revisions: Revisions,
    resumes: bool,
    outlets: Vec<Outlet>,
}

impl Journal {
    pub fn new(saving: &Saving, identity: &Identity, outlets: Vec<Outlet>) -> Self {
        let pattern = Pattern::new(&saving.folder.join("frames").join("######.frame"));
        let (recipe, revisions) = (identity.recipe.lineage.to_string(), identity.recipe.revisions.clone());
        Self { pattern, recipe, revisions, resumes: saving.resumes, outlets }
    }

    /// Its files. A record says whose it is, so any render may share them.
    pub fn share(&self) -> Share {
        Share::common(self.pattern.clone())
    }

    /// Records a frame whose own files have been written.
    pub fn keep(&self, frame: FrameIndex, contents: &[Contents]) -> Result<(), Error> {
        let stored = contents.iter().enumerate().map(|(output, contents)| match contents {
            Contents::Array(Array { shape, values }) if self.needs(frame, output) => {
                (Form::Array(shape.clone()), bytemuck::cast_slice(values))
            }
            Contents::Picture(Picture { width, height, rgba }) if self.needs(frame, output) => {
                (Form::Picture([*width, *height]), rgba.as_slice())
            }
            _ => (Form::Omitted, [].as_slice()),
        });
        let (outputs, parts): (Vec<_>, Vec<_>) = stored.unzip();
        let (recipe, revisions) = (self.recipe.clone(), self.revisions.clone());
        let header = Header { recipe, revisions, frame, files: self.files(frame)?, outputs };
        Ok(write_bundle(&self.pattern.at(frame), &header, &parts)?)
    }

    /// What is still needed of a frame, if it was finished just as it would be now. Any other is simply made again.
    pub fn recall(&self, frame: FrameIndex) -> Option<Vec<Contents>> {
        let mut bundle = self.resumes.then(|| Bundle::<Header>::open(&self.pattern.at(frame)).ok())??;
        let (outputs, header) = (std::mem::take(&mut bundle.label.outputs), &bundle.label);
        if (&header.recipe, &header.revisions, header.frame) != (&self.recipe, &self.revisions, frame)
            || header.files != self.files(frame).ok()?
        {
            return None;
        }
        let contents = |(output, (form, bytes)): (usize, (Form, Vec<u8>))| match form {
            Form::Array(shape) => Some(Contents::Array(Array { shape, values: bytemuck::pod_collect_to_vec(&bytes) })),
            Form::Picture([width, height]) => Some(Contents::Picture(Picture { width, height, rgba: bytes })),
            Form::Omitted => (!self.needs(frame, output)).then_some(Contents::Omitted),
        };
        outputs.into_iter().zip(bundle.parts().ok()?).enumerate().map(contents).collect()
    }

    /// Whether a file of many frames takes this output at this frame.
    fn needs(&self, frame: FrameIndex, output: usize) -> bool {
        self.due(frame).any(|outlet| outlet.sequence.is_none() && outlet.outputs.contains(&output))
    }

    fn files(&self, frame: FrameIndex) -> Result<Vec<String>, Error> {
        let paths = self.due(frame).filter_map(|outlet| Some(outlet.sequence.as_ref()?.at(frame)));
        paths.map(|path| Ok(digest_file(&path)?.to_string())).collect()
    }

    fn due(&self, frame: FrameIndex) -> impl Iterator<Item = &Outlet> {
        self.outlets.iter().filter(move |outlet| outlet.frames.contains(frame))
    }
}
