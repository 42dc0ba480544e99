//! Fills the textures that come from outside a plan: once, or for a clip, as each frame is read.

use eddyline_compile::{Clock, Contents, Motion, ResourceId};

use super::Runtime;
use crate::Error;

/// Gives one of a clip's frames, or says why it can't.
pub type Frames = Box<dyn FnMut(u64) -> Result<Frame, String> + Send>;

/// Gives the rows of a scene in one pose, or says why it can't.
pub type Poses = Box<dyn FnMut(&Motion) -> Result<Vec<f32>, String> + Send>;

/// One picture or array, as it was read.
pub struct Frame {
    /// Its numbers.
    pub values: Vec<f32>,
    /// What had to be mended in it.
    pub warning: Option<String>,
}

/// A clip, and the frame of it that its texture holds.
pub(super) struct Feed {
    upload: usize,
    frames: Frames,
    shown: Option<u64>,
    warnings: Vec<String>,
}

/// A scene, and the pose of it that its texture holds.
pub(super) struct Posed {
    upload: usize,
    poses: Poses,
    shown: Option<Motion>,
}

impl Runtime {
    /// Supplies the numbers of the upload with this index, and starts again.
    pub fn upload(&mut self, index: usize, values: &[f32]) -> Result<(), Error> {
        self.settle()?;
        self.steps = None;
        self.fill(index, values)
    }

    /// Supplies the frames of the upload with this index, which is a clip.
    pub fn feed(&mut self, index: usize, frames: Frames) {
        self.feeds.retain(|feed| feed.upload != index);
        self.feeds.push(Feed { upload: index, frames, shown: None, warnings: Vec::new() });
    }

    /// Supplies the poses of the upload with this index, which is a scene.
    pub fn pose(&mut self, index: usize, poses: Poses) {
        self.scenes.retain(|scene| scene.upload != index);
        self.scenes.push(Posed { upload: index, poses, shown: None });
    }

    /// The warnings of the clips' frames that have been read since this was last asked.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.feeds.iter_mut().flat_map(|feed| feed.warnings.drain(..)).collect()
    }

    /// Fills the uploads whose numbers the plan holds itself.
    pub(super) fn fill_lists(&mut self) -> Result<(), Error> {
        let plan = self.plan.clone();
        plan.uploads.iter().enumerate().try_for_each(|(index, upload)| match &upload.contents {
            Contents::Rows(rows) => self.fill(index, rows.as_flattened()),
            _ => Ok(()),
        })
    }

    /// Brings the clips and scenes among `resources` to this moment. One that nothing reads is never decoded.
    pub(super) fn play(&mut self, resources: &[ResourceId], clock: &Clock) -> Result<(), Error> {
        for index in 0..self.feeds.len() {
            let feed = &mut self.feeds[index];
            let (number, upload) = (feed.upload, &self.plan.uploads[feed.upload]);
            let wanted = upload.contents.playback().map(|playback| playback.read_at(clock));
            if let Some(frame) = wanted.filter(|_| wanted != feed.shown && resources.contains(&upload.resource)) {
                let Frame { values, warning } = (feed.frames)(frame).map_err(Error::Clip)?;
                feed.warnings.extend(warning);
                feed.shown = wanted;
                self.fill(number, &values)?;
            }
        }
        for index in 0..self.scenes.len() {
            let scene = &mut self.scenes[index];
            let (number, upload) = (scene.upload, &self.plan.uploads[scene.upload]);
            if let (Contents::Scene { staging, .. }, true) = (&upload.contents, resources.contains(&upload.resource))
                && let Some(motion) = Some(staging.at(clock)).filter(|motion| scene.shown != Some(*motion))
            {
                let rows = (scene.poses)(&motion).map_err(Error::Clip)?;
                scene.shown = Some(motion);
                self.fill(number, &rows)?;
            }
        }
        Ok(())
    }

    /// A write lands before the whole of the next submission, so what has been recorded goes first.
    fn fill(&mut self, index: usize, values: &[f32]) -> Result<(), Error> {
        self.dispatcher.recorder.submit()?;
        let upload = &self.plan.uploads[index];
        self.stores[upload.resource].fill(&self.gpu, values, upload.channels);
        self.dispatcher.recorder.submit().map(drop)
    }
}
