//! The dialog's list of files: which outputs go where, in what format.

use eddyline_compile::{Content, Signal, Survey};
use eddyline_graph::{Element, Role};
use eddyline_io::Format;
use egui::{ComboBox, PopupCloseBehavior, RichText, Ui};
use egui_phosphor::regular as icons;

use super::Choosing;
use super::draft::{Draft, File};
use crate::canvas::summarise;
use crate::inspector::widgets::{self, line_of_text};
use crate::live::points_of;
use crate::session::{Level, Session};
use crate::theme;

/// Each format's name, and its extension.
const FORMATS: [(Format, &str, &str); 14] = [
    (Format::Png, "PNG", "png"),
    (Format::Tga, "TGA", "tga"),
    (Format::Jpeg, "JPEG", "jpg"),
    (Format::Exr, "EXR", "exr"),
    (Format::Gif, "GIF", "gif"),
    (Format::Mp4, "MP4", "mp4"),
    (Format::Mov, "ProRes 4444", "mov"),
    (Format::Webm, "VP9", "webm"),
    (Format::Vdb, "OpenVDB", "vdb"),
    (Format::Gltf, "glTF", "glb"),
    (Format::Ply, "PLY", "ply"),
    (Format::Obj, "OBJ", "obj"),
    (Format::Npy, "NumPy", "npy"),
    (Format::Csv, "CSV", "csv"),
];

/// Something that can be written.
pub struct Output {
    pub name: String,
    pub role: Role,
    /// Its type, or that of its positions if it is a record of points.
    signal: Option<Signal>,
    summary: String,
}

/// The graph's outputs. A sheet can work out `motion` from its pictures if the graph has none.
pub fn outputs(session: &Session, survey: &Survey, draft: &Draft) -> Vec<Output> {
    let top = Level::at(&session.effect, &[]);
    let own = top.resolved.outputs.iter().filter_map(|(name, output)| {
        let content = top.path_of_output(name).and_then(|path| survey.at(&path));
        let signal = content.and_then(|content| content.signal().or(points_of(content)));
        let role = output.role.unwrap_or(match signal {
            Some(Signal { points: Some(_), .. }) => Role::Data,
            Some(Signal { element: Element::Colour, .. }) | None => Role::Colour,
            Some(Signal { element: Element::Vector, .. }) => Role::Flow,
            Some(_) => Role::Data,
        });
        let fits_a_file = !role.is_check() && (signal.is_some() || !content.is_some_and(Content::is_compound));
        fits_a_file.then(|| Output {
            name: name.clone(),
            role,
            signal,
            summary: content.map(summarise).unwrap_or_default(),
        })
    });
    let lacks_motion = draft.is_sheet() && !top.resolved.outputs.contains_key("motion");
    let motion = || Output { name: "motion".into(), role: Role::Motion, signal: None, summary: String::new() };
    own.chain(lacks_motion.then(motion)).collect()
}

impl Output {
    fn is_volume(&self) -> bool {
        self.signal.and_then(|signal| signal.space).is_some_and(|space| space.axes == 3)
    }
}

pub fn show(ui: &mut Ui, draft: &mut Draft, outputs: &[Output]) -> Option<Choosing> {
    widgets::section(ui, "Files");
    let browse = ui.horizontal(|ui| {
        ui.weak("Folder");
        line_of_text(ui, "Folder", &mut draft.folder, "", ui.available_width() - 29.0);
        theme::icon_button(ui, icons::FOLDER_OPEN, "Choose a folder", false).clicked()
    });
    let (can_remove, mut is_reformatted, mut number) = (draft.files.len() > 1, false, 0);
    draft.files.retain_mut(|file| {
        number += 1;
        let row = |ui: &mut Ui| {
            choose_outputs(ui, number, file, outputs);
            is_reformatted |= choose_format(ui, number, file);
            line_of_text(ui, &format!("File {number}"), &mut file.name, "", ui.available_width() - 29.0)
                .on_hover_text("#### stands for the frame's number");
            let remove = |ui: &mut Ui| theme::icon_button(ui, icons::X, "Leave this file out", false).clicked();
            !ui.add_enabled_ui(can_remove, remove).inner
        };
        ui.push_id(number, |ui| ui.horizontal(row).inner).inner
    });
    let is_written = |output: &&Output| draft.files.iter().any(|file| file.outputs.contains(&output.name));
    let spare: Vec<_> = outputs.iter().filter(|output| !is_written(output)).collect();
    let list = |ui: &mut Ui| spare.iter().filter(|output| ui.button(&output.name).clicked()).last();
    let added = ui.add_enabled_ui(!spare.is_empty(), |ui| ui.menu_button("Add a file", list).inner.flatten()).inner;
    if let Some(output) = added {
        draft.files.push(file_for(output, draft));
    }
    if is_reformatted || added.is_some() {
        draft.renumber();
    }
    browse.inner.then_some(Choosing::Folder)
}

/// Named after the first file, and in its format where that suits.
pub fn file_for(output: &Output, draft: &Draft) -> File {
    let first = &draft.files[0];
    let (stem, extension) = first.parts();
    let extension = match first.format() {
        _ if output.is_volume() => "vdb",
        _ if draft.points.contains(&output.name) => "ply",
        _ if output.signal.is_some_and(|signal| signal.points.is_some()) => "npy",
        _ if output.signal.is_some_and(|signal| !signal.varies) => "csv",
        Some(format) if format.is_still() && format.has_alpha() => extension,
        _ => "png",
    };
    File { outputs: vec![output.name.clone()], name: format!("{stem}_{}.{extension}", output.name) }
}

/// A name picks that output alone, and its box packs it in with the others.
fn choose_outputs(ui: &mut Ui, number: usize, file: &mut File, outputs: &[Output]) {
    let combo = ComboBox::from_id_salt("outputs").selected_text(file.outputs.join(", ")).height(400.0).truncate();
    let list = |ui: &mut Ui| {
        for Output { name, summary, .. } in outputs {
            ui.horizontal(|ui| {
                let mut is_in = file.outputs.contains(name);
                let tick = ui.checkbox(&mut is_in, "").on_hover_text("Share the file: as channels, layers or grids");
                widgets::name(&tick, &format!("Pack {name}"));
                match (tick.changed(), is_in) {
                    (true, true) => file.outputs.push(name.clone()),
                    (true, false) if file.outputs.len() > 1 => file.outputs.retain(|other| other != name),
                    _ => {}
                }
                if ui.selectable_label(false, name).clicked() {
                    file.outputs = vec![name.clone()];
                    ui.close();
                }
                ui.label(RichText::new(summary).size(11.0).weak());
            });
        }
    };
    let combo = combo.width(170.0).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = ui.allocate_ui(egui::vec2(170.0, 22.0), |ui| combo.show_ui(ui, list).response);
    widgets::name(&shown.inner, &format!("Outputs {number}"));
}

/// Says whether another was chosen.
fn choose_format(ui: &mut Ui, number: usize, file: &mut File) -> bool {
    let old = FORMATS.iter().position(|(format, ..)| Some(*format) == file.format());
    let new = widgets::choice(ui, &format!("Format {number}"), &FORMATS.map(|(_, name, _)| name), old, 116.0);
    if let Some(new) = new {
        let stem = file.name.rsplit_once('.').map_or(file.name.as_str(), |(stem, _)| stem);
        file.name = format!("{stem}.{}", FORMATS[new].2);
    }
    new.is_some()
}
