//! Draws the scene's paths, and lets the selected one be drawn, reshaped and put to use.

mod pencil;
mod shaping;
mod uses;

use eddyline_graph::edit::Part;
use eddyline_graph::{Object, PortType, Spline, Value};
use egui::{Align2, Key, vec2};
use egui_phosphor::regular as icons;
use glam::{DVec3, DVec4};

use super::{Line, Overlay, Projection};
use crate::live::Live;
use crate::objects::{Setting, look_of};
use crate::session::{Constant, Session};
use crate::theme;
use crate::viewer::rounded;
use pencil::Pencil;
use shaping::Shaping;

/// The length of the arrow's head at a path's end, in points.
const HEAD: f64 = 10.0;

#[derive(Default)]
pub struct Paths {
    /// The path of the constant that the tools were last used on.
    subject: Option<String>,
    /// While it is in hand.
    pencil: Option<Pencil>,
    shaping: Shaping,
}

impl Paths {
    pub fn show(&mut self, overlay: &mut Overlay<'_>, session: &mut Session, live: &Live) {
        let selected =
            if let [Part::Node(node)] = Vec::from_iter(&session.selection)[..] { Some(node.clone()) } else { None };
        let list = selected.as_ref().and_then(|_| session.lists(&PortType::Spline).into_iter().next());
        let kept =
            list.as_ref().and_then(|list| if let Some(Value::Spline(kept)) = &list.value { Some(kept) } else { None });
        if self.subject != list.as_ref().map(Constant::path) {
            // One that has yet to be drawn starts with the pencil in hand.
            let is_new = list.as_ref().is_some_and(|list| is_unset(list, session));
            *self = Self {
                subject: list.as_ref().map(Constant::path),
                pencil: is_new.then(Pencil::default),
                ..Self::default()
            };
        }
        let objects = session.directing.objects.clone();
        let mut is_path = kept.is_some();
        for object in objects.all.iter().filter(|object| object.sort == Some(Object::Path)) {
            let is_selected = object.is_on_canvas && object.owner == selected;
            is_path |= is_selected;
            let instance = live.report.survey.instances.iter().find(|instance| instance.path == object.path);
            let is_shown = !(session.directing.is_hidden(object) || is_selected && kept.is_some());
            if let Some(spline) = instance.and_then(|instance| instance.spline.as_ref()).filter(|_| is_shown) {
                draw(spline, object.owner.as_deref(), overlay);
            }
        }
        let Some(node) = selected.filter(|_| is_path) else { return };

        let mut new = None;
        if let Some((list, kept)) = list.as_ref().zip(kept) {
            self.pencil
                .take_if(|_| overlay.ui.input(|input| input.key_pressed(Key::Escape) || input.key_pressed(Key::Enter)));
            new = match &mut self.pencil {
                Some(pencil) => {
                    let places = kept.points.iter().map(place).filter(|_| !is_unset(list, session));
                    let middle = super::drawing::bounds([&Line::new(places, theme::ACCENT)])
                        .map(|[low, high]| low.midpoint(high));
                    pencil.show(overlay, kept, middle.unwrap_or_else(|| Setting::of(session, live).centre))
                }
                None => self.shaping.show(overlay, &list.name, kept),
            };
            if !self.pencil.as_ref().is_some_and(Pencil::hides_the_old) {
                draw(new.as_ref().or(self.shaping.draft.as_ref()).unwrap_or(kept), Some(&node), overlay);
            }
            self.pencil.take_if(|pencil| pencil.is_done);
        }
        let corner = overlay.projection.rect.center_bottom() - vec2(0.0, 8.0);
        let area = egui::Area::new(overlay.ui.id().with("path")).fixed_pos(corner).pivot(Align2::CENTER_BOTTOM);
        area.show(overlay.ui.ctx(), |ui| {
            egui::Frame::new().fill(theme::PANEL).corner_radius(6.0).inner_margin(4.0).show(ui, |ui| {
                ui.horizontal(|ui| {
                    new = kept.and_then(|kept| self.buttons(ui, kept)).or(new.take());
                    uses::menus(ui, &node, session, live);
                });
            });
        });
        if let Some((list, new)) = list.zip(new) {
            session.set_constant(&list, Value::Spline(new));
        }
    }

    /// Gives the spline, if one of them changes it.
    fn buttons(&mut self, ui: &mut egui::Ui, old: &Spline) -> Option<Spline> {
        let mut new = old.clone();
        if theme::icon_button(ui, icons::PENCIL_SIMPLE, "Draw it afresh", self.pencil.is_some()).clicked() {
            self.pencil = self.pencil.is_none().then(Pencil::default);
        }
        new.is_closed ^= theme::icon_button(ui, icons::CIRCLE, "Close the path", old.is_closed).clicked();
        if theme::icon_button(ui, icons::SWAP, "Reverse the path", false).clicked() {
            new.points.reverse();
        }
        (new != *old).then_some(new)
    }
}

fn is_unset(list: &Constant, session: &Session) -> bool {
    let reader = list.reader.as_ref().and_then(|name| session.level().resolved.node(name));
    reader.is_some_and(|node| !node.inputs.contains_key(&list.name))
}

fn place(point: &[f64; 4]) -> DVec3 {
    DVec4::from(*point).truncate()
}

/// As finely as the view can tell, so that files stay short.
fn point(place: DVec3, weight: f64, view: &Projection) -> [f64; 4] {
    let [x, y, z] = place.to_array().map(|along| rounded(along as f32, view.grain(place) as f32));
    [x, y, z, weight]
}

/// With an arrow's head, to show which way it runs.
fn draw(spline: &Spline, owner: Option<&str>, overlay: &mut Overlay<'_>) {
    let (points, view) = (Vec::from_iter(spline.polyline().iter().map(place)), overlay.projection);
    let [.., before, end] = points[..] else { return };
    let back = (before - end).normalize_or_zero() * HEAD * view.grain(end);
    let side = 0.5 * back.cross(view.forward());
    let line = |points| Line {
        owner: owner.map(|node| Part::Node(node.into())),
        width: 2.0,
        ..Line::new(points, look_of(Object::Path).2)
    };
    overlay.lines.extend([points, vec![end + back + side, end, end + back - side]].map(line));
}
