//! The thread's work for the viewport: the scene from a camera whose numbers are live, and what its lines need to lie in it.
//!
//! Moving that camera plans nothing. Nor does it copy the state or light the smoke again: see [`Follower::review`].

use std::sync::Arc;

use eddyline_compile::FrameIndex;
use eddyline_graph::Element;
use eddyline_render::Error;

use super::Worker;
use super::viewer::form_of;
use crate::live::follower::{Follower, read};
use crate::live::scene::Format;
use crate::live::{Camera, Eye, Scene, Shot, lens};
use crate::picture::{Form, Picture};

/// How many times fewer pixels a side has while the view moves.
const DRAFT: u32 = 3;
/// The most pixels that smoke is rendered at, on a GPU and on a CPU driver, and that dots are.
const MOST_PIXELS: [u32; 2] = [1920 * 1200, 640 * 480];
const MOST_DOTTED: u32 = 1 << 20;

#[derive(Default)]
pub struct Shots {
    /// The picture of a view that is still, and of one that moves.
    fine: Take,
    draft: Take,
    /// The numbers of the camera that is looked through, and the veil that goes with the graph's own picture.
    gauge: Follower,
    veil: Follower,
    /// Whether those two are for the present scene.
    is_aimed: bool,
}

#[derive(Default)]
struct Take {
    follower: Follower,
    /// What that has been aimed for.
    format: Option<Format>,
    pictures: Vec<Arc<Picture>>,
}

impl Shots {
    /// For another scene or another graph. Their runtimes are kept, for the textures.
    pub fn forget(&mut self) {
        (self.fine.format, self.draft.format, self.is_aimed) = (None, None, false);
    }

    fn take(&mut self, format: Format) -> &mut Take {
        if format.is_draft { &mut self.draft } else { &mut self.fine }
    }
}

impl Worker {
    /// Whether the viewer's picture is the viewport's own, and not the viewed value as the graph makes it.
    pub(super) fn is_shooting(&self) -> bool {
        match self.report.scene.as_deref() {
            Some(Scene::Stage(_)) => matches!(self.orders.viewing.eye, Some(Eye::Free(_) | Eye::Camera(_))),
            scene => scene.is_some(),
        }
    }

    /// For another frame, or other values.
    pub(super) fn shoot_anew(&mut self, frame: FrameIndex) -> Result<(), Error> {
        let Shots { fine, draft, gauge, veil, .. } = &mut self.shots;
        [&mut fine.follower, &mut draft.follower, gauge, veil].into_iter().for_each(|it| it.is_current = false);
        self.census.outdate();
        self.shoot(frame)
    }

    /// Shows the scene as the viewport wants it.
    pub(super) fn shoot(&mut self, frame: FrameIndex) -> Result<(), Error> {
        (self.is_shot, self.report.shot_fault) = (true, None);
        let (Some(scene), Some(eye)) = (self.report.scene.clone(), self.orders.viewing.eye.clone()) else {
            return Ok(());
        };
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let (Shots { gauge, veil, is_aimed, .. }, gpu) = (&mut self.shots, &self.gpu);
        let through = match (&eye, scene.stage()) {
            (&Eye::Free(camera), _) => return self.take(camera, frame),
            (Eye::Camera(node), Some(_)) => Some(node.as_str()),
            (Eye::Render, Some(_)) => None,
            (_, None) => return Ok(()),
        };
        if let Some(stage) = scene.stage().filter(|_| !std::mem::replace(is_aimed, true)) {
            gauge.aim(&self.orders, vec![stage.gauge(through)]);
            veil.aim_with(&self.orders, vec![stage.veil()], Some(stage.graft("")));
        }
        let numbers =
            gauge.review(effect, simulator, frame, gpu, None)?.map(|runtime| read(runtime, 0..1)).transpose()?;
        let Some(camera) = numbers.and_then(|numbers| Camera::measured(&numbers[0])) else {
            self.report.shot = None;
            return Ok(());
        };
        if through.is_some() {
            return self.take(camera, frame);
        }
        // A picture from the film has no state to make a veil from, and one that was there before is better than none.
        let last = self.report.shot.replace(Shot { camera, is_free: false, veil: None });
        let veil = if self.report.is_behind || !self.orders.viewing.has_lines {
            last.filter(|last| last.camera == camera && self.report.is_behind).and_then(|last| last.veil)
        } else {
            // The picture and the lines needn't wait for the first to be compiled.
            if last.is_none() {
                self.publish();
            }
            self.veil(frame)?
        };
        self.report.shot = Some(Shot { camera, is_free: false, veil });
        Ok(())
    }

    fn veil(&mut self, frame: FrameIndex) -> Result<Option<wgpu::Texture>, Error> {
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(None) };
        let runtime = self.shots.veil.review(effect, simulator, frame, &self.gpu, None)?;
        Ok(runtime.map(|runtime| runtime.lend(0)).transpose()?)
    }

    /// Readies the take that the view's last move or rest had no need of, so that the next doesn't wait for it.
    pub(super) fn prepare_takes(&mut self) -> Result<(), Error> {
        let (Some(Eye::Free(camera)), Some(_)) = (self.orders.viewing.eye.clone(), &self.report.scene) else {
            return Ok(());
        };
        let format = self.format(camera, true);
        self.aim_take(format);
        let (Some(effect), true) = (&self.effect, format.is_draft) else { return Ok(()) };
        self.shots.draft.follower.prepare(effect, &self.gpu)
    }

    fn format(&self, Camera { is_orthographic, .. }: Camera, is_moving: bool) -> Format {
        let (scene, is_cpu) = (self.report.scene.as_deref(), self.gpu.target().is_cpu);
        let most = match scene {
            Some(Scene::Stage(stage)) if !matches!(self.orders.viewing.eye, Some(Eye::Free(_))) => {
                return Format { size: stage.size, is_orthographic, is_framed: true, is_draft: false };
            }
            Some(Scene::Stage(stage)) if is_cpu => stage.size[0].saturating_mul(stage.size[1]).min(MOST_PIXELS[1]),
            Some(Scene::Points(..)) => MOST_DOTTED,
            _ => MOST_PIXELS[usize::from(is_cpu)],
        };
        // Dots cost little, and would swell.
        let is_draft = is_moving && !matches!(scene, Some(Scene::Points(..)));
        let [width, height] = self.orders.viewing.size.map(|side| f64::from(side.max(1)));
        let share = (f64::from(most) / (width * height)).sqrt().min(1.0) / f64::from(if is_draft { DRAFT } else { 1 });
        let columns = (share * width).floor().max(1.0);
        let size = [columns, (columns * height / width).ceil()].map(|side| side as u32);
        Format { size, is_orthographic, is_framed: false, is_draft }
    }

    fn aim_take(&mut self, format: Format) {
        let take = self.shots.take(format);
        let Some(scene) = self.report.scene.as_ref().filter(|_| take.format != Some(format)) else { return };
        let (mut looks, graft) = scene.looks(format);
        let plate = self.orders.plate.as_ref().filter(|_| format.is_framed && self.report.plate_fault.is_none());
        if let Some(plated) = plate.and_then(|plate| lens::over_plate(looks[0].signal, plate)) {
            looks[0].lens = Some(plated);
        }
        take.follower.aim_with(&self.orders, looks, graft);
        take.format = Some(format);
    }

    fn take(&mut self, camera: Camera, frame: FrameIndex) -> Result<(), Error> {
        let format = self.format(camera, self.orders.viewing.is_moving);
        self.aim_take(format);
        if !self.shots.take(format).follower.is_planned && self.report.shot.as_ref().is_none_or(|shot| !shot.is_free) {
            self.report.busy = Some(("Compiling", None));
            self.publish();
            self.report.busy = None;
        }
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let Take { follower, pictures, .. } = self.shots.take(format);
        let signal = follower.looks[0].signal;
        follower.refine_next(self.refining.further);
        let Some(runtime) = follower.review(effect, simulator, frame, &self.gpu, Some(camera))? else {
            self.report.shot_fault = follower.fault.clone();
            return Ok(());
        };
        // A frame that fails is not shown.
        runtime.finish()?;
        self.refining.share = runtime.refined_share();
        let (form, veil) = if signal.points.is_some() {
            let measures = read(runtime, 1..4)?;
            self.reach.take_in(&measures);
            (self.report.count, self.report.reach) = (Some(measures[0][0] as u32), self.reach.bounds);
            (form_of(&runtime.plan().outputs[0], signal), None)
        } else {
            self.report.count = None;
            (Form::of(&runtime.plan().outputs[0], Element::Colour), Some(runtime.lend(1)?))
        };
        // One that the window still holds would be seen as from the camera that it had before.
        let spare = pictures.iter().position(|picture| Arc::strong_count(picture) == 1).map(|at| pictures.remove(at));
        let picture = Picture::paint(&self.pipelines, spare.as_ref(), &runtime.lend(0)?, form);
        pictures.push(picture.clone());
        (self.report.picture, self.report.pictured, self.report.sight) = (Some(picture), frame, None);
        self.report.shot = Some(Shot { camera, is_free: !format.is_framed, veil });
        Ok(())
    }
}
