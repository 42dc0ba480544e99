//! The dialog's options. Each shows only while one of the files can use it.

use eddyline_graph::{ExportOptions, Role};
use eddyline_io::{Format, Gamut};
use egui::{RichText, Ui};
use egui_phosphor::regular as icons;

use super::Choosing;
use super::draft::{Draft, Fault, File};
use super::files::{Output, file_for};
use crate::inspector::widgets::{self, line_of_text};
use crate::theme;

/// How an option is set. The first of some choices leaves it out.
enum Control {
    /// With a hint of what leaving it empty does.
    Text(&'static str),
    Path,
    Switch,
    /// A switch, and when that is on, a text that starts as this, and a word for what it is.
    Optional(&'static str, &'static str),
    Choice(&'static [&'static str]),
    /// Choices, of which the last stands for a text that starts as this.
    ChoiceOrText(&'static [&'static str], &'static str),
}

/// Each option's name, label and control.
type Row = (&'static str, &'static str, Control);

const ENCODING: [Row; 9] = [
    ("target", "Target", Control::Choice(&["none", "unity", "unreal", "godot", "blender"])),
    ("bits", "Bits", Control::Choice(&["usual", "8", "16", "32"])),
    ("colour_space", "Colour space", Control::Choice(&["rec709", "rec2020", "acescg"])),
    ("premultiplied", "Premultiplied", Control::Switch),
    ("mute", "Mute", Control::Switch),
    ("green", "Green points", Control::Choice(&["as the target wants", "up", "down"])),
    ("flow_scale", "Flow scale", Control::Text("A speed, auto or 99%")),
    ("mesh", "Mesh", Control::Path),
    ("bake", "Bake into", Control::Choice(&["usual", "colour", "uv"])),
];
const LOOP: Row = ("loop", "Seamless loop", Control::Optional("0.5", "overlap"));
const SHEET: [Row; 8] = [
    ("sheet", "Make a sheet", Control::Optional("8x8", "cells")),
    ("sheet_size", "Size", Control::Text("The cells' own")),
    ("fit", "Fit the time", Control::ChoiceOrText(&["a frame a cell", "even", "early", "shares"], "0,0.1,0.4,1")),
    ("crop", "Crop", Control::Switch),
    ("tight", "Tight cells", Control::Choice(&["off", "with_shader", "always"])),
    ("padding", "Padding", Control::Text("Texels")),
    ("pivot", "Pivot", Control::Text("x, y")),
    ("supersample", "Supersample", Control::Choice(&["off", "2", "3", "4"])),
];

fn applies(name: &str, draft: &Draft, outputs: &[Output]) -> bool {
    let is_animation = |file: &File| {
        file.is_animation(&draft.points) || (file.is_soup(&draft.solids) && draft.frame_count() != Some(1))
    };
    let any = |fits: fn(Format) -> bool, roles: &[Role]| {
        let plain = draft.files.iter().filter(|file| !is_animation(file) && !file.is_surface(&draft.solids));
        let mut files = plain.filter(|file| file.format().is_some_and(fits));
        let has_role =
            |name: &String| outputs.iter().any(|output| output.name == *name && roles.contains(&output.role));
        files.any(|file| roles.is_empty() || file.outputs.iter().any(has_role))
    };
    let has_codes = |format: Format| format.is_still() || format.is_movie() || format == Format::Gltf;
    match name {
        "target" => true,
        "loop" => draft.frame_count() != Some(1),
        "bits" => any(|format| format.depths().len() > 1, &[]) || draft.files.iter().any(is_animation),
        "colour_space" if draft.is_sheet() => any(|format| format.is_movie() && is_tagged(format), &[Role::Colour]),
        "colour_space" => any(is_tagged, &[Role::Colour]),
        "premultiplied" => any(|format| format.has_alpha() && format != Format::Exr, &[Role::Colour, Role::SixWayA]),
        "mute" => any(Format::has_sound, &[]),
        "green" => any(has_codes, &[Role::Flow, Role::Motion, Role::Normal]),
        "flow_scale" if draft.is_sheet() => any(|format| format.is_still() && format != Format::Exr, &[Role::Flow]),
        "flow_scale" => any(|format| format != Format::Exr, &[Role::Flow, Role::Motion]) && any(has_codes, &[]),
        "mesh" | "bake" => any(|format| format == Format::Gltf, &[]),
        "sheet" => any(Format::is_still, &[]),
        _ => any(Format::is_still, &[]) && draft.is_sheet(),
    }
}

fn is_tagged(format: Format) -> bool {
    format.has_gamut(Gamut::Rec2020)
}

pub fn show(ui: &mut Ui, draft: &mut Draft, outputs: &[Output], fault: Option<&Fault>) -> Option<Choosing> {
    let (was_sheet, mut is_browsing) = (draft.is_sheet(), false);
    let blame = |name| fault.filter(|fault| fault.at == Some(name));
    let mut rows = |ui: &mut Ui, draft: &mut Draft, rows: &[Row]| {
        for row in rows {
            if applies(row.0, draft, outputs) || blame(row.0).is_some() {
                is_browsing |= option(ui, draft, row);
                explain(ui, blame(row.0));
            }
        }
    };
    ui.spacing_mut().item_spacing.x = 24.0;
    ui.columns_const(|[left, right]| {
        widgets::section(left, "Time");
        let frames = |ui: &mut Ui| line_of_text(ui, "Frames", &mut draft.frames, "", ui.available_width());
        if widgets::row(left, "Frames", "N, A-B or A-BxSTEP", true, frames).0.lost_focus() {
            draft.renumber();
        }
        explain(left, blame("frames"));
        rows(left, draft, &[LOOP]);
        widgets::section(left, "Encoding");
        rows(left, draft, &ENCODING);
        if applies("sheet", draft, outputs) {
            widgets::section(right, "Flipbook");
        }
        rows(right, draft, &SHEET[..1]);
        if applies("motion", draft, outputs) {
            motion(right, draft, outputs);
        }
        rows(right, draft, &SHEET[1..]);
        widgets::section(right, "Variations");
        let help = "Render once for each value, and make a contact sheet. Put ; between several lists";
        let is_varied = !draft.varied.is_empty();
        let varied = |ui: &mut Ui| line_of_text(ui, "Vary", &mut draft.varied, "seed=1-20", ui.available_width());
        widgets::row(right, "Vary", help, is_varied, varied);
        explain(right, blame("vary"));
    });
    if draft.is_sheet() != was_sheet {
        draft.renumber();
        if draft.is_sheet() && draft.frame_count() > Some(64) {
            draft.options.entry("fit").or_insert("even".into());
        }
    }
    is_browsing.then_some(Choosing::Mesh)
}

/// A sheet's vectors are one more file, but people look for a switch.
fn motion(ui: &mut Ui, draft: &mut Draft, outputs: &[Output]) {
    let Some(motion) = outputs.iter().find(|output| output.role == Role::Motion) else { return };
    let is_on = draft.files.iter().any(|file| file.outputs.contains(&motion.name));
    let (label, help) = ("Motion vectors", "Let an engine blend the cells along their motion");
    let has_others = draft.files.iter().flat_map(|file| &file.outputs).any(|output| *output != motion.name);
    match widgets::row(ui, label, help, is_on, |ui| switch(ui, label, is_on)).0 {
        Some(true) => draft.files.push(file_for(motion, draft)),
        Some(false) if has_others => draft.files.retain_mut(|file| {
            file.outputs.retain(|output| *output != motion.name);
            !file.outputs.is_empty()
        }),
        _ => {}
    }
}

fn explain(ui: &mut Ui, fault: Option<&Fault>) {
    if let Some(fault) = fault {
        ui.vertical(|ui| ui.label(RichText::new(theme::sentence(&fault.text)).size(12.0).color(theme::ERROR)));
    }
}

/// Says whether a file is to be browsed for.
fn option(ui: &mut Ui, draft: &mut Draft, (name, label, control): &Row) -> bool {
    let help = ExportOptions::ALL.iter().find(|option| option.name == *name).map_or("", |option| option.help);
    let mut value = draft.options.remove(name);
    let is_browsing = widgets::row(ui, label, help, value.is_some(), |ui| control.show(ui, label, &mut value)).0;
    draft.options.extend(value.map(|value| (*name, value)));
    is_browsing
}

impl Control {
    fn show(&self, ui: &mut Ui, label: &str, value: &mut Option<String>) -> bool {
        let width = ui.available_width();
        let mut text = |ui: &mut Ui, hint, width| {
            let mut text = value.take().unwrap_or_default();
            line_of_text(ui, label, &mut text, hint, width);
            *value = Some(text).filter(|text| !text.is_empty());
        };
        match *self {
            Self::Text(hint) => text(ui, hint, width),
            Self::Path => {
                text(ui, "OBJ or glTF", width - 26.0);
                return theme::icon_button(ui, icons::FOLDER_OPEN, "Choose a mesh", false).clicked();
            }
            Self::Switch => {
                let is_on = value.as_deref() == Some("true");
                switch(ui, label, is_on).into_iter().for_each(|is_on| *value = is_on.then(|| "true".into()));
            }
            Self::Optional(first, word) => {
                switch(ui, label, value.is_some()).into_iter().for_each(|is_on| *value = is_on.then(|| first.into()));
                if let Some(text) = value {
                    line_of_text(ui, &theme::title(word), text, "", ui.available_width() - 56.0);
                    ui.weak(word);
                }
            }
            Self::Choice(names) => {
                let old = names.iter().position(|name| Some(*name) == value.as_deref()).unwrap_or(0);
                let new = widgets::choice(ui, label, names, Some(old), width);
                new.into_iter().for_each(|new| *value = (new > 0).then(|| names[new].into()));
            }
            Self::ChoiceOrText(names, first) => {
                let last = names.len() - 1;
                let old = value.as_ref().map_or(0, |value| names.iter().position(|name| name == value).unwrap_or(last));
                let new = widgets::choice(ui, label, names, Some(old), if old == last { 80.0 } else { width });
                if let Some(text) = value.as_mut().filter(|_| old == last) {
                    line_of_text(ui, &theme::title(names[last]), text, "", ui.available_width());
                }
                let text = |new| if new == last { first } else { names[new] };
                new.into_iter().for_each(|new| *value = (new > 0).then(|| text(new).into()));
            }
        }
        false
    }
}

/// Gives its new state, if it was clicked.
fn switch(ui: &mut Ui, label: &str, mut is_on: bool) -> Option<bool> {
    let response = ui.checkbox(&mut is_on, "");
    widgets::name(&response, label);
    response.changed().then_some(is_on)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_has_a_row_whose_values_it_takes() {
        for option in ExportOptions::ALL {
            let mut rows = ENCODING.iter().chain(&SHEET).chain([&LOOP]);
            let values = match rows.find(|row| row.0 == option.name).expect(option.name).2 {
                Control::Text(_) | Control::Path => Vec::new(),
                Control::Switch => vec!["true"],
                Control::Optional(first, _) => vec![first],
                Control::Choice(names) => names[1..].into(),
                Control::ChoiceOrText(names, first) => [&names[1..names.len() - 1], &[first]].concat(),
            };
            for value in values {
                let mut options = ExportOptions::default();
                options.set(option.name, value).unwrap();
                assert_eq!(options.get(option.name).unwrap(), value);
            }
        }
    }
}
