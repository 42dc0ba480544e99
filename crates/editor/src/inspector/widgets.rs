//! The pieces that rows of settings are made of.

use std::cell::RefCell;

use eddyline_graph::{Expr, Names, Port};
use egui::{Align, Color32, Layout, Response, RichText, Sense, Ui, vec2};
use indexmap::IndexMap;

use crate::theme;

/// The room at the end of each row for its menu.
pub const MENU_WIDTH: f32 = 26.0;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(heading(title));
}

pub fn heading(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).size(10.5).extra_letter_spacing(0.8).color(theme::DIM)
}

/// Shows the inputs that have no section, and then each section's, folded under its heading.
pub fn sections<'a>(
    ui: &mut Ui,
    ports: impl Iterator<Item = (&'a String, &'a Port)>,
    mut show: impl FnMut(&mut Ui, &str, &Port),
) {
    let mut sections = IndexMap::<_, Vec<_>>::from([("", Vec::new())]);
    ports.for_each(|(name, port)| sections.entry(&port.section).or_default().push((name, port)));
    for (heading, ports) in sections {
        let rows = |ui: &mut Ui| ports.into_iter().for_each(|(name, port)| show(ui, name, port));
        match heading {
            "" => _ = ui.push_id("first", rows),
            _ => _ = egui::CollapsingHeader::new(heading).show_unindented(ui, rows),
        }
    }
}

/// A label, and a control in the rest of the line. Gives the control's result and the label's response.
pub fn row<T>(ui: &mut Ui, label: &str, help: &str, is_set: bool, control: impl FnOnce(&mut Ui) -> T) -> (T, Response) {
    let (width, height) = (ui.available_width(), ui.spacing().interact_size.y);
    let line = |ui: &mut Ui| {
        let text = egui::Label::new(RichText::new(label).color(if is_set { theme::BRIGHT } else { theme::DIM }))
            .truncate()
            .sense(Sense::CLICK);
        let label = ui.allocate_ui_with_layout(
            vec2((0.38 * width).min(150.0), height),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_size(ui.available_size());
                ui.add(text)
            },
        );
        let label = if help.is_empty() { label.inner } else { label.inner.on_hover_text(help) };
        ui.spacing_mut().item_spacing.x = 3.0;
        (control(ui), label)
    };
    ui.push_id(label, |ui| {
        ui.allocate_ui_with_layout(vec2(width, height), Layout::left_to_right(Align::Center), line).inner
    })
    .inner
}

/// What was typed into a number's box.
pub enum Typed {
    Number(f64),
    /// Text that has names in it.
    Expression(String),
}

/// A number to drag or to type arithmetic into. With a range, a bar shows where in it the number lies.
pub struct Number<'a> {
    pub name: &'a str,
    pub range: Option<(f64, f64)>,
    pub limit: Option<(f64, f64)>,
    pub is_whole: bool,
    pub unit: &'a str,
}

impl Number<'_> {
    pub fn show(&self, ui: &mut Ui, old: f64, width: f32) -> Option<Typed> {
        let size = vec2(width.max(24.0), ui.spacing().interact_size.y);
        let rect = egui::Rect::from_min_size(ui.next_widget_position() - vec2(0.0, 0.5 * size.y), size);
        ui.painter().rect_filled(rect, 4.0, theme::CONTROL);
        if let Some((low, high)) = self.range {
            let share = ((old - low) / (high - low)).clamp(0.0, 1.0) as f32;
            ui.painter()
                .with_clip_rect(rect.with_max_x(rect.left() + share * size.x).intersect(ui.clip_rect()))
                .rect_filled(rect, 4.0, theme::FILLED);
        }
        let speed = self
            .range
            .map_or(if self.is_whole { 0.25 } else { 0.005 * old.abs().max(1.0) }, |(low, high)| (high - low) / 250.0);
        let (mut new, typed) = (old, RefCell::new(None));
        let parse = |text: &str| {
            let constant =
                Expr::parse(text, &Known(Vec::new())).ok().and_then(|value| value.constant()).map(|numbers| numbers[0]);
            *typed.borrow_mut() = (constant.is_none() && !text.trim().is_empty()).then(|| text.trim().to_owned());
            constant.filter(|number| number.is_finite())
        };
        let suffix = if self.unit.is_empty() || (width < 110.0 && self.unit.chars().count() > 1) {
            String::new()
        } else {
            format!(" {}", self.unit.strip_prefix("1").unwrap_or(self.unit))
        };
        let mut drag =
            egui::DragValue::new(&mut new).speed(speed).suffix(suffix).update_while_editing(false).custom_parser(parse);
        drag = drag.custom_formatter(|number, _| theme::figure(number));
        drag = if self.is_whole { drag.max_decimals(0) } else { drag };
        let response = ui.scope(|ui| {
            let widgets = &mut ui.visuals_mut().widgets;
            (widgets.inactive.weak_bg_fill, widgets.hovered.weak_bg_fill, widgets.active.weak_bg_fill) =
                (Color32::TRANSPARENT, Color32::from_white_alpha(12), Color32::from_white_alpha(20));
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size) = (2.0, size);
            ui.add_sized(size, drag)
        });
        name(&response.inner, self.name);
        if let Some(text) = typed.take().filter(|_| response.inner.lost_focus()) {
            return Some(Typed::Expression(text));
        }
        // Its text is rounded, so leaving the box untouched must not count as typing that.
        let is_retyped = response.inner.lost_focus() && theme::figure(old).parse() == Ok(new);
        let (least, most) = self.limit.unwrap_or((f64::MIN, f64::MAX));
        let (least, most) = self
            .range
            .filter(|_| response.inner.dragged())
            .map_or((least, most), |(low, high)| (low.min(old), high.max(old)));
        (new != old && !is_retyped)
            .then(|| Typed::Number(if self.is_whole { new.round() } else { new }.max(least).min(most)))
    }
}

/// Names for checking an expression's form, which all stand for 1.
pub struct Known<'a>(pub Vec<&'a str>);

impl Names for Known<'_> {
    fn get(&self, name: &str) -> Option<Result<Expr, eddyline_graph::Diagnostic>> {
        self.0.contains(&name).then(|| Ok(1.0.into()))
    }

    fn all(&self) -> Vec<&str> {
        self.0.clone()
    }
}

/// A line of text that fills the row. It is given back once it has been changed and left.
pub fn text(ui: &mut Ui, old: &str, hint: &str) -> Option<String> {
    text_in(ui, old, hint, ui.available_width() - MENU_WIDTH, false)
}

pub fn text_in(ui: &mut Ui, old: &str, hint: &str, width: f32, is_long: bool) -> Option<String> {
    let id = ui.next_auto_id().with("draft");
    let mut draft = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| old.into());
    let edit = if is_long {
        egui::TextEdit::multiline(&mut draft).desired_rows(2)
    } else {
        egui::TextEdit::singleline(&mut draft)
    };
    let response = ui.add(edit.hint_text(hint).desired_width(width.max(24.0)).margin(vec2(5.0, 3.0)));
    if !hint.is_empty() {
        name(&response, hint);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let is_dropped = ui.input(|input| input.key_pressed(egui::Key::Escape));
    // A long text has no Enter to end it, so it is kept as it is typed.
    (draft != old && if is_long { response.changed() } else { response.lost_focus() && !is_dropped }).then_some(draft)
}

/// A line of text that changes as it is typed.
pub fn line_of_text(ui: &mut Ui, label: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let edit = egui::TextEdit::singleline(text).id_salt(label).hint_text(hint).desired_width(width);
    // A hint must not pass for a value.
    let usual = ui.visuals_mut().weak_text_color.replace(theme::DIM.gamma_multiply(0.55));
    let response = ui.add(edit.margin(vec2(5.0, 3.0)));
    ui.visuals_mut().weak_text_color = usual;
    name(&response, label);
    response
}

/// Tells a screen reader what a control is.
pub fn name(control: &Response, label: &str) {
    control.ctx.accesskit_node_builder(control.id, |node| node.set_label(label));
}

/// Gives the index that was chosen, if it is another.
pub fn choice(ui: &mut Ui, label: &str, names: &[impl AsRef<str>], old: Option<usize>, width: f32) -> Option<usize> {
    // A name with capitals of its own, such as glTF, is already as people read it.
    let title = |name: &str| if name.contains(char::is_uppercase) { name.into() } else { theme::title(name) };
    let shown = old.map_or_else(String::new, |old| title(names[old].as_ref()));
    let list = |ui: &mut Ui| {
        (0..names.len())
            .filter(|&index| ui.selectable_label(old == Some(index), title(names[index].as_ref())).clicked())
            .last()
    };
    let combo = egui::ComboBox::from_id_salt(ui.next_auto_id()).selected_text(shown).width(width).truncate();
    let shown = combo.height(400.0).show_ui(ui, list);
    name(&shown.response, label);
    shown.inner.flatten().filter(|new| old != Some(*new))
}
