//! The panel that lists the values of the viewed points, a page at a time.

use eddyline_graph::Element;
use egui::{Align, Layout, RichText, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::inspector::widgets::{Number, Typed};
use crate::live::{Column, Live, PAGE, Page, signal_at};
use crate::theme;
use crate::viewer::bar;

const CELL: egui::Vec2 = vec2(66.0, 19.0);
/// The room between two attributes.
const GAP: f32 = 12.0;

#[derive(Default)]
pub struct Table {
    /// The number of the first point that is listed.
    first: u32,
}

impl Table {
    pub fn show(&mut self, ui: &mut Ui, live: &mut Live) {
        let signal = live.orders.viewed.as_ref().and_then(|path| signal_at(&live.report.survey, path));
        if signal.is_none_or(|signal| signal.points.is_none()) {
            let advice = "Select a node that gives points and press V, to list their values.";
            return crate::workspace::scrolled(ui, |ui| _ = ui.weak(advice));
        }
        if let Some(page) = &live.report.page {
            bar(ui, |ui| self.pager(ui, page));
            ui.multiply_opacity(if live.report.is_behind { theme::OUTDATED } else { 1.0 });
            ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
            let sideways = egui::ScrollArea::horizontal().auto_shrink(false);
            egui::Frame::new().inner_margin(6.0).show(ui, |ui| sideways.show(ui, |ui| rows(ui, page)));
        }
        live.orders.page = Some(self.first);
    }

    fn pager(&mut self, ui: &mut Ui, page: &Page) {
        let last = page.count.saturating_sub(1);
        let turn =
            |ui: &mut Ui, icon, label, to: u32| theme::icon_button(ui, icon, label, false).clicked().then_some(to);
        let span = Some((0.0, last.into()));
        let number = Number { name: "first point", range: None, limit: span, is_whole: true, unit: "" };
        let turned = [
            turn(ui, icons::CARET_LINE_LEFT, "First page", 0),
            turn(ui, icons::CARET_LEFT, "Previous page", self.first.saturating_sub(PAGE)),
            match number.show(ui, self.first.into(), 84.0) {
                Some(Typed::Number(first)) => Some(first as u32),
                _ => None,
            },
            turn(ui, icons::CARET_RIGHT, "Next page", self.first + PAGE).filter(|first| *first <= last),
            turn(ui, icons::CARET_LINE_RIGHT, "Last page", last / PAGE * PAGE),
        ];
        self.first = turned.into_iter().flatten().next().map_or(self.first, |first| first.min(last));
        ui.weak(match page.rows.clone().last() {
            Some(end) => {
                let [start, end] = [page.rows.start, end].map(theme::thousands);
                format!("{start} to {end} of {}", theme::points(page.count))
            }
            None => format!("Past the end of {}", theme::points(page.count)),
        });
        ui.allocate_space(ui.available_size_before_wrap() * egui::Vec2::X);
    }
}

/// The headings, which stay in place, and a row for each point.
fn rows(ui: &mut Ui, page: &Page) {
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    ui.spacing_mut().interact_size.y = CELL.y;
    line(ui, page, "", |ui, column| {
        let title = RichText::new(theme::title(&column.name)).color(theme::of_element(Some(column.element)));
        cell(ui, column.width, title);
    });
    line(ui, page, "#", |ui, column| {
        let letters = if column.element == Element::Colour { ["r", "g", "b", "a"] } else { ["x", "y", "z", "w"] };
        let letters = if column.width == 1 { &[""] } else { &letters[..column.width] };
        letters.iter().for_each(|letter| cell(ui, 1, RichText::new(*letter).weak()));
    });
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, CELL.y, page.rows.len(), |ui, seen| {
        for row in seen {
            let stripe = if row % 2 == 0 { theme::CARD.gamma_multiply(0.6) } else { theme::PANEL };
            let number = theme::thousands(page.rows.start + row as u32);
            egui::Frame::new().fill(stripe).show(ui, |ui| {
                line(ui, page, &number, |ui, Column { width, values, .. }| {
                    values[row * width..][..*width].iter().for_each(|&value| cell(ui, 1, written(value)));
                });
            });
        }
    });
}

fn line(ui: &mut Ui, page: &Page, number: &str, cells: impl Fn(&mut Ui, &Column)) {
    ui.horizontal(|ui| {
        cell(ui, 1, RichText::new(number).weak());
        for column in &page.columns {
            ui.add_space(GAP);
            cells(ui, column);
        }
        ui.add_space(GAP);
    });
}

fn cell(ui: &mut Ui, width: usize, text: RichText) {
    let size = CELL * vec2(width as f32, 1.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(egui::Label::new(text.size(12.0)).truncate());
    });
}

/// A whole number, such as an id, keeps all of its digits.
fn written(value: f32) -> RichText {
    match value {
        _ if !value.is_finite() => RichText::new(value.to_string()).color(theme::ERROR),
        _ if value.fract() == 0.0 && value.abs() < 1e8 => RichText::new((value + 0.0).to_string()),
        _ => RichText::new(theme::figure(value.into())),
    }
}
