//! The panel that lists the scene's objects, to select, add, copy, rename, delete, hide and attach them.

pub mod adding;
pub mod attaching;
mod dropping;
mod editing;

use eddyline_graph::Object;
use eddyline_graph::edit::{Part, is_unnamed};
use egui::{Align, Layout, RichText, Ui, WidgetInfo, WidgetType};
use egui_phosphor::regular as icons;

use crate::live::Live;
use crate::objects::{SceneObject, look_of};
use crate::session::Session;
use crate::theme;
use crate::viewer::bar;
use crate::workspace::scrolled;
pub use adding::add;
pub use dropping::drop_into_scene;

#[derive(Default)]
pub struct Outline {
    /// The node that is being renamed, and what has been typed.
    naming: Option<(String, String)>,
    /// What the names of a scene's nodes are filtered by.
    search: String,
}

impl Outline {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, live: &Live) {
        bar(ui, |ui| toolbar(ui, session, live));
        let objects = session.directing.objects.clone();
        let mut listed: Vec<_> = objects.all.iter().filter(|it| it.carrier.is_none() && it.sort.is_some()).collect();
        listed.sort_by_key(|object| object.sort);
        scrolled(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if listed.is_empty() {
                ui.weak("Emitters, colliders, forces, lights, cameras, meshes and paths are listed here.");
            }
            for object in listed {
                ui.push_id(&object.path, |ui| ui.horizontal(|ui| self.row(ui, object, session, live)));
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, object: &SceneObject, session: &mut Session, live: &Live) {
        let Some((sort, icon, colour)) = object.sort.map(look_of) else { return };
        let (title, is_hidden) = (object.title(), session.directing.is_hidden(object));
        let node = object.owner.as_deref().filter(|_| object.is_on_canvas);
        let colour = if is_hidden { colour.gamma_multiply(0.4) } else { colour };
        ui.label(RichText::new(icon).font(theme::icon_font(15.0)).color(colour)).on_hover_text(sort);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let more = ui.add_enabled_ui(node.is_some(), |ui| {
                theme::icon_button(ui, icons::DOTS_THREE_VERTICAL, &format!("More for {title}"), false)
            });
            egui::Popup::menu(&more.inner).show(|ui| self.menu(ui, object, session, live));
            switches(ui, object, session);
            if self.naming.as_ref().is_some_and(|(named, _)| Some(named.as_str()) == node) {
                return self.name(ui, session);
            }
            let text = RichText::new(&title).color(if is_hidden || node.is_none() { theme::DIM } else { theme::TEXT });
            let kind = RichText::new(theme::title(&object.kind)).size(11.0).weak();
            let button = egui::Button::selectable(object.is_selected(session), text).right_text(kind).truncate();
            let room = egui::vec2(ui.available_width(), 22.0);
            let row = ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(button.min_size(room))).inner;
            row.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("object {title}")));
            if let Some(part) = object.owner.clone().map(Part::Node).filter(|_| row.clicked()) {
                if !ui.input(|input| input.modifiers.shift || input.modifiers.command) {
                    session.selection.clear();
                }
                _ = session.selection.remove(&part) || session.selection.insert(part);
            }
            if let Some(node) = node {
                row.context_menu(|ui| self.menu(ui, object, session, live));
                if row.double_clicked() {
                    self.begin_naming(node, object);
                }
            }
        });
    }

    fn menu(&mut self, ui: &mut Ui, object: &SceneObject, session: &mut Session, live: &Live) {
        let Some(node) = object.owner.as_deref() else { return };
        if ui.button("Rename").clicked() {
            self.begin_naming(node, object);
        }
        if ui.button("Duplicate").clicked() {
            editing::duplicate(node, session);
        }
        attaching::menu(ui, node, object, &mut self.search, session, live);
        ui.separator();
        if ui.button("Delete").clicked() {
            editing::delete(node, session);
        }
    }

    fn begin_naming(&mut self, node: &str, object: &SceneObject) {
        self.naming = Some((node.into(), if is_unnamed(node) { object.kind.clone() } else { node.into() }));
    }

    fn name(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some((_, typed)) = &mut self.naming else { return };
        let field = ui.add(egui::TextEdit::singleline(typed).desired_width(f32::INFINITY));
        if !field.lost_focus() {
            return field.request_focus();
        }
        if let Some((old, new)) = self.naming.take().filter(|_| !ui.input(|input| input.key_pressed(egui::Key::Escape)))
        {
            editing::rename(&old, &new.trim().replace(' ', "_"), session);
        }
    }
}

fn toolbar(ui: &mut Ui, session: &mut Session, live: &Live) {
    ui.menu_button("Add an object", |ui| {
        for (sort, kinds) in adding::kinds(&session.level()) {
            ui.menu_button(look_of(sort).0, |ui| {
                for kind in kinds {
                    let button =
                        ui.button(theme::title(&kind)).on_hover_text(theme::quoted(session.level().help(&kind)));
                    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Add {kind}")));
                    if button.clicked() {
                        add(session, live, &kind);
                    }
                }
            });
        }
    });
    let directing = &mut session.directing;
    if (!directing.hidden.is_empty() || directing.solo.is_some()) && ui.button("Show all").clicked() {
        (directing.hidden, directing.solo) = Default::default();
    }
}

/// Those that hide an object and solo it, from right to left. Soloing leaves what is hidden as it was.
fn switches(ui: &mut Ui, object: &SceneObject, session: &mut Session) {
    let (directing, path, title) = (&mut session.directing, &object.path, object.title());
    let (icon, verb) = if directing.hidden.contains(path) { (icons::EYE_CLOSED, "Show") } else { (icons::EYE, "Hide") };
    if theme::icon_button(ui, icon, &format!("{verb} {title}"), false).clicked() {
        _ = directing.hidden.remove(path) || directing.hidden.insert(path.clone());
    }
    let is_solo = directing.solo.as_ref() == Some(path);
    let solo = ui.add_enabled_ui(object.sort != Some(Object::Domain), |ui| {
        theme::icon_button(ui, icons::TARGET, &format!("Solo {title}"), is_solo)
    });
    if solo.inner.clicked() {
        directing.solo = (!is_solo).then(|| path.clone());
    }
}
