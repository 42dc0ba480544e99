//! The viewport's buttons, and the commands that they share with the keys and the menu.

use egui::Ui;
use egui_phosphor::regular as icons;

use super::{Viewport, drawing, filming};
use crate::command::{self, Command, ViewCommand};
use crate::live::{Live, Scene};
use crate::session::Session;
use crate::theme;

impl Viewport {
    pub(super) fn buttons(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live) {
        let (scene, mut chosen) = (live.report.scene.clone(), None);
        let stage = scene.as_deref().and_then(Scene::stage);
        egui::Popup::menu(&theme::icon_button(ui, icons::CUBE, "Views", false)).show(|ui| {
            let is_enabled = |command| {
                stage.is_some() || !matches!(command, Command::View(ViewCommand::Camera | ViewCommand::SetCamera))
            };
            if let Some(Command::View(command)) = command::menu(ui, command::VIEW_MENU, is_enabled) {
                chosen = Some(command);
            }
            let cameras = stage.map_or(&[][..], |stage| &stage.cameras);
            cameras.first().into_iter().for_each(|_| _ = ui.separator());
            for camera in cameras {
                let is_in_use = !self.is_free && self.camera.as_ref() == Some(camera);
                if ui.selectable_label(is_in_use, format!("Look through {}", theme::title(camera))).clicked() {
                    (self.camera, self.is_free) = (Some(camera.clone()), false);
                }
            }
        });
        let mut button = |icon, label, is_on, command| {
            chosen = chosen.or(theme::icon_button(ui, icon, label, is_on).clicked().then_some(command));
        };
        button(icons::BOUNDING_BOX, "Show the grid and outlines", !self.is_bare, ViewCommand::Lines);
        if stage.is_some() {
            button(icons::VIDEO_CAMERA, "Look through the camera (0)", !self.is_free, ViewCommand::Camera);
        }
        if stage.is_some() && self.is_free {
            button(icons::CROSSHAIR, "Set the camera from the view", false, ViewCommand::SetCamera);
        } else if stage.is_some() && live.report.can_stir {
            self.stirs ^= theme::icon_button(ui, icons::HAND_POINTING, "Stir with a drag", self.stirs).clicked();
        }
        if live.report.tiles.is_some() && !self.is_bare {
            self.shows_tiles ^=
                theme::icon_button(ui, icons::GRID_NINE, "Show the live tiles", self.shows_tiles).clicked();
        }
        chosen.into_iter().for_each(|command| self.run(command, session, live));
    }

    pub fn run(&mut self, command: ViewCommand, session: &mut Session, live: &mut Live) {
        let Some(scene) = live.report.scene.clone() else {
            return session.complain("That is for a 3D view: of a stage's picture, a volume or points");
        };
        let selected =
            || self.lines.iter().filter(|line| line.owner.as_ref().is_some_and(|it| session.selection.contains(it)));
        match (command, scene.stage()) {
            (ViewCommand::Face(side), _) => self.free(&live.report).face(side),
            (ViewCommand::Opposite, _) => self.free(&live.report).turn_round(),
            (ViewCommand::Projection, _) => self.free(&live.report).change_projection(),
            (ViewCommand::Frame, _) => match drawing::bounds(selected()) {
                Some(bounds) => {
                    self.free(&live.report).frame(bounds);
                    self.is_placed = true;
                }
                None => self.fit(live),
            },
            (ViewCommand::Fly, _) => {
                self.free(&live.report);
                self.is_flying = true;
            }
            (ViewCommand::Lines, _) => self.is_bare ^= true,
            (ViewCommand::Camera | ViewCommand::SetCamera, None) => {
                session.complain("Only a stage's picture has a camera. Go back to the output");
            }
            (ViewCommand::Camera, Some(_)) if self.is_free => (self.camera, self.is_free) = (None, false),
            (ViewCommand::Camera, Some(_)) => _ = self.free(&live.report),
            (ViewCommand::SetCamera, Some(_)) if !self.is_free => {
                session.say("Move the view first, and then set the camera");
            }
            (ViewCommand::SetCamera, Some(stage)) => {
                let focal_length = self.view.focal_length / self.frame_width(stage);
                match filming::set_camera(session, stage, self.camera.as_deref(), &self.view, focal_length) {
                    Ok(camera) => (self.camera, self.is_free) = (camera, false),
                    Err(why) => session.complain(why),
                }
            }
        }
    }
}
