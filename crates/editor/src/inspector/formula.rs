//! The field that a formula is typed into, which completes names and underlines mistakes.

use eddyline_graph::formula::Mistake;
use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{FontId, Key, Modifiers, Rect, RichText, Stroke, TextEdit, TextFormat, Ui, vec2};

use super::vocabulary::{Completion, Vocabulary};
use super::widgets;
use crate::theme;

const MOST_COMPLETIONS: usize = 8;

/// What is kept from frame to frame while it has the keyboard.
#[derive(Clone)]
struct Typing {
    text: String,
    /// In bytes.
    cursor: usize,
    /// The completion that Tab takes, and where each was shown.
    chosen: usize,
    rows: Vec<Rect>,
}

/// Gives the text once it has been changed, and then entered or left.
pub fn show(ui: &mut Ui, old: &str, vocabulary: &Vocabulary<'_>) -> Option<String> {
    let id = ui.id().with("formula");
    let fresh = || Typing { text: old.into(), cursor: 0, chosen: 0, rows: Vec::new() };
    let kept = ui.data_mut(|data| data.get_temp::<Typing>(id).inspect(|_| data.remove::<Typing>(id)));
    let (was_typing, mut typing) = (kept.is_some(), kept.unwrap_or_else(fresh));
    let pressed = |key| was_typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let (is_entered, is_tabbed) = (pressed(Key::Enter), pressed(Key::Tab));
    let pointer = ui.input(|input| {
        input.pointer.interact_pos().filter(|_| input.pointer.any_down() || input.pointer.any_released())
    });
    let pointed = pointer.and_then(|at| typing.rows.iter().position(|row| row.contains(at)));
    let clicked = pointed.filter(|_| ui.input(|input| input.pointer.any_released()));
    if let Some(last) = typing.rows.len().checked_sub(1) {
        let (down, up) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp));
        typing.chosen = (typing.chosen + usize::from(down)).saturating_sub(up.into()).min(last);
        clicked
            .or(is_tabbed.then_some(typing.chosen))
            .into_iter()
            .for_each(|index| typing.complete(index, vocabulary, ui, id));
    }

    let mut layout = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
        let mut job = underlined(text.as_str(), &vocabulary.mistakes(text.as_str()));
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let edit = TextEdit::multiline(&mut typing.text).id(id).code_editor().return_key(None).desired_rows(3);
    let output = edit.desired_width(ui.available_width()).margin(vec2(5.0, 3.0)).layouter(&mut layout).show(ui);
    widgets::name(&output.response, "Text of the formula");
    if let Some(range) = output.cursor_range.filter(|_| pointed.is_none()) {
        let byte = typing.text.char_indices().nth(range.primary.index.into()).map(|(byte, _)| byte);
        typing.cursor = byte.unwrap_or(typing.text.len());
    }
    typing.chosen *= usize::from(!output.response.changed());
    match (is_entered, pointed) {
        (true, _) => output.response.surrender_focus(),
        (_, Some(_)) => output.response.request_focus(),
        _ => {}
    }
    let is_typing = ui.memory(|memory| memory.has_focus(id));
    if is_typing {
        let (_, completions) = vocabulary.completions(&typing.text, typing.text.floor_char_boundary(typing.cursor));
        let rows = completions.iter().take(MOST_COMPLETIONS).enumerate();
        typing.rows = rows.map(|(index, completion)| row(ui, completion, index == typing.chosen)).collect();
    }
    if let Some(mistake) = vocabulary.mistakes(&typing.text).first().filter(|_| !is_typing || typing.rows.is_empty()) {
        ui.label(RichText::new(theme::sentence(&mistake.message)).size(12.0).color(theme::ERROR));
    }
    if is_typing {
        ui.data_mut(|data| data.insert_temp(id, typing));
        return None;
    }
    let is_dropped = ui.input(|input| input.key_pressed(Key::Escape));
    (typing.text != old && !is_dropped).then_some(typing.text)
}

impl Typing {
    fn complete(&mut self, index: usize, vocabulary: &Vocabulary<'_>, ui: &Ui, id: egui::Id) {
        let (span, completions) = vocabulary.completions(&self.text, self.text.floor_char_boundary(self.cursor));
        let Some(Completion { text, .. }) = completions.get(index) else { return };
        (self.cursor, self.chosen) = (span.start + text.len(), 0);
        self.text.replace_range(span, text);
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.text[..self.cursor].chars().count()))));
        state.store(ui.ctx(), id);
    }
}

fn row(ui: &mut Ui, Completion { text, sort }: &Completion, is_chosen: bool) -> Rect {
    let button = egui::Button::selectable(is_chosen, RichText::new(text).monospace()).sense(egui::Sense::hover());
    let response =
        ui.add(button.right_text(RichText::new(*sort).size(11.0).weak()).min_size(vec2(ui.available_width(), 0.0)));
    widgets::name(&response, &format!("Complete as {text}"));
    response.rect
}

fn underlined(text: &str, mistakes: &[Mistake]) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (byte, letter) in text.char_indices() {
        // A mistake at the very end has no letters of its own.
        let is_last = byte + letter.len_utf8() == text.len();
        let is_wrong = mistakes.iter().any(|it| it.span.contains(&byte) || is_last && it.span.start == text.len());
        let (color, underline) =
            if is_wrong { (theme::ERROR, Stroke::new(1.5, theme::ERROR)) } else { (theme::BRIGHT, Stroke::NONE) };
        job.append(
            &letter.to_string(),
            0.0,
            TextFormat { font_id: FontId::monospace(12.0), color, underline, ..TextFormat::default() },
        );
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(FontId::monospace(12.0), theme::BRIGHT));
    }
    job
}
