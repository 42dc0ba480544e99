//! The colours, the type and the spacing.

use std::sync::Arc;

use eddyline_compile::Content;
use eddyline_graph::{Element, PortType};
use egui::{Color32, CornerRadius, FontData, FontFamily, FontId, RichText, Stroke, TextStyle, vec2};

pub const DEEPEST: Color32 = Color32::from_rgb(16, 17, 20);
pub const CANVAS: Color32 = Color32::from_rgb(22, 24, 28);
pub const PANEL: Color32 = Color32::from_rgb(30, 32, 37);
pub const CARD: Color32 = Color32::from_rgb(40, 43, 50);
pub const CONTROL: Color32 = Color32::from_rgb(48, 52, 60);
pub const LINE: Color32 = Color32::from_rgb(58, 62, 72);
pub const DIM: Color32 = Color32::from_rgb(142, 148, 161);
pub const TEXT: Color32 = Color32::from_rgb(208, 212, 221);
pub const BRIGHT: Color32 = Color32::from_rgb(244, 246, 250);
pub const ACCENT: Color32 = Color32::from_rgb(255, 158, 66);
pub const FILLED: Color32 = Color32::from_rgb(58, 88, 128);
pub const ERROR: Color32 = Color32::from_rgb(255, 110, 110);
pub const GOOD: Color32 = Color32::from_rgb(126, 200, 150);
pub const ZONE: Color32 = Color32::from_rgb(150, 120, 220);
pub const PARAMETER: Color32 = Color32::from_rgb(200, 184, 244);
/// The opacity of what is of another frame than the viewer's.
pub const OUTDATED: f32 = 0.35;
const RECORD: Color32 = Color32::from_rgb(240, 135, 190);
const LIST: Color32 = Color32::from_rgb(245, 145, 105);

pub fn install(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    fonts.font_data.insert("inter".into(), Arc::new(FontData::from_static(damascene_fonts_inter::INTER_VARIABLE)));
    fonts.font_data.insert("icons".into(), Arc::new(egui_phosphor::Variant::Regular.font_data()));
    // Inter has glyphs of its own where the icons lie, so they have a family to themselves.
    fonts.families.insert(FontFamily::Name("icons".into()), vec!["icons".into(), "inter".into()]);
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "inter".into());
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(restyle);
}

/// Fonts arrive one frame after they are asked for.
pub fn is_installed(context: &egui::Context) -> bool {
    context.fonts(|fonts| fonts.families().contains(&icon_font(1.0).family))
}

fn restyle(style: &mut egui::Style) {
    let sizes =
        [(TextStyle::Small, 11.0), (TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Heading, 16.0)];
    style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
    style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size = vec2(24.0, 22.0);
    style.spacing.tooltip_width = 360.0;
    style.interaction.selectable_labels = false;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, DEEPEST);
    (visuals.window_stroke, visuals.error_fg_color, visuals.weak_text_color) =
        (Stroke::new(1.0, LINE), ERROR, Some(DIM));
    visuals.selection = egui::style::Selection { bg_fill: FILLED, stroke: Stroke::new(1.0, BRIGHT) };
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, CONTROL, TEXT),
        (&mut widgets.hovered, LINE, BRIGHT),
        (&mut widgets.active, FILLED, BRIGHT),
        (&mut widgets.open, LINE, BRIGHT),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke) = (fill, fill, Stroke::new(1.0, text));
        (widget.bg_stroke, widget.corner_radius, widget.expansion) = (Stroke::NONE, CornerRadius::same(4), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
}

/// The colour of the pins and wires that carry an element. Grey if it isn't known.
pub fn of_element(element: Option<Element>) -> Color32 {
    match element {
        Some(Element::Scalar) => Color32::from_rgb(126, 200, 150),
        Some(Element::Vector) => Color32::from_rgb(110, 160, 255),
        Some(Element::Axial) => Color32::from_rgb(200, 130, 240),
        Some(Element::Colour) => Color32::from_rgb(240, 200, 90),
        Some(Element::Data(_)) => Color32::from_rgb(90, 205, 210),
        None => Color32::from_rgb(150, 155, 166),
    }
}

/// The colour of the pin of an input.
pub fn of_type(ty: &PortType) -> Color32 {
    match ty {
        PortType::Record(_) | PortType::Scene => RECORD,
        PortType::List(_) => LIST,
        _ => of_element(ty.element()),
    }
}

/// The colour of a wire.
pub fn of_content(content: Option<&Content>) -> Color32 {
    match content {
        Some(Content::Record(_)) => RECORD,
        Some(Content::List(_)) => LIST,
        _ => of_element(content.and_then(Content::signal).map(|signal| signal.element)),
    }
}

/// The colour of the headers of a category's nodes.
pub fn of_category(category: &str) -> Color32 {
    match category {
        "fluid" | "pressure" | "forces" | "calculus" => Color32::from_rgb(44, 84, 122),
        "groups" => Color32::from_rgb(42, 98, 84),
        "colour" | "volume" | "filters" => Color32::from_rgb(118, 88, 40),
        "sources" | "shapes" | "patterns" | "warp" => Color32::from_rgb(116, 62, 66),
        "constructs" => Color32::from_rgb(84, 66, 128),
        "records" => Color32::from_rgb(112, 56, 92),
        "ends" => Color32::from_rgb(28, 30, 35),
        _ => Color32::from_rgb(64, 69, 81),
    }
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// A flat button that shows an icon, and says `label` when it is pointed at.
pub fn icon_button(ui: &mut egui::Ui, icon: &str, label: &str, is_on: bool) -> egui::Response {
    let text = RichText::new(icon).font(icon_font(15.0));
    let response = ui.scope(|ui| {
        ui.spacing_mut().button_padding = vec2(4.0, 2.0);
        ui.add(egui::Button::selectable(is_on, text))
    });
    response.inner.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    response.inner.on_hover_text(label)
}

/// The button that most people will want.
pub fn main_button(label: &str) -> egui::Button<'_> {
    egui::Button::new(RichText::new(label).color(DEEPEST)).fill(ACCENT).min_size(vec2(64.0, 22.0))
}

/// A name as people read it: `burn_time` is "Burn time".
pub fn title(name: &str) -> String {
    capitalised(&name.replace("_2d", " 2D").replace("_3d", " 3D").replace('_', " "))
}

/// A message that stands by itself.
pub fn sentence(message: &str) -> String {
    capitalised(&quoted(message))
}

fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A message's backticks, as quotation marks.
pub fn quoted(text: &str) -> String {
    let mut marks = ['‘', '’'].into_iter().cycle();
    text.chars().map(|letter| if letter == '`' { marks.next().unwrap_or(letter) } else { letter }).collect()
}

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// A whole number, with commas between its thousands.
pub fn thousands(number: u32) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1000), number % 1000) }
}

pub fn points(count: u32) -> String {
    format!("{} point{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// A number to about four figures.
pub fn figure(number: f64) -> String {
    if number != 0.0 && !(1e-3..1e6).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    let decimals = (3.0 - number.abs().log10().floor()).clamp(0.0, 5.0) as usize;
    let text = format!("{:.decimals$}", number + 0.0);
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// The number that [`figure`] shows.
pub fn rounded(number: f64) -> f64 {
    figure(number).parse().unwrap_or(number)
}
