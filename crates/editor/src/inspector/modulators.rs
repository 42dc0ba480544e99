//! The controls of an input's noise, waves and bursts, and a plot of what they make of it.

use eddyline_graph::{Animation, Modulator, Numbers, Port, PortType, Signal, Waveform};
use egui::{Align2, FontId, Sense, Stroke, Ui, vec2};
use egui_phosphor::regular as icons;

use super::widgets::{self, MENU_WIDTH, Number, Typed};
use crate::animation::{Axes, component_colour};
use crate::theme;

/// Where the graph is in time.
#[derive(Clone, Copy)]
pub struct Timing {
    /// The playhead, and the two ends of what is played, in seconds.
    pub now: f64,
    pub span: [f64; 2],
    pub graph_seed: f64,
}

fn title(signal: &Signal) -> &'static str {
    match signal {
        Signal::Noise { .. } => "Noise",
        Signal::Wave { .. } => "Wave",
        Signal::Burst { .. } => "Burst",
    }
}

/// The entries that add one, with an amount that suits the value.
pub fn menu(ui: &mut Ui, old: &Animation, port: &Port, now: f64) -> Option<Animation> {
    let value = old.keyed_at(now);
    let size = value.iter().fold(0.0, |most, part| part.abs().max(most));
    let swing = port.range.map_or(if size > 0.0 { 0.25 * size } else { 0.1 }, |(low, high)| 0.1 * (high - low));
    let each = |amount: f64| {
        let amounts = [0, 1, 2, 3].map(|part| if part < 3 { theme::rounded(amount) } else { 0.0 });
        Numbers::new(&amounts[..value.len()]).unwrap_or(value)
    };
    // No two inputs should wander alike unless they are told to.
    let seed = (ui.id().with(old.modulators().len()).value() % 1000) as u32;
    let gates = size > 0.0 && port.ty != PortType::Vector;
    let offered = [
        (Signal::Noise { frequency: 4.0, octaves: 2, seed }, each(swing), false),
        (Signal::Wave { shape: Waveform::Sine, frequency: 1.0, phase: 0.0 }, each(swing), false),
        (
            Signal::Burst { start: now, attack: 0.05, hold: 0.1, decay: 0.5 },
            if gates { 1.0.into() } else { each(1.0) },
            gates,
        ),
    ];
    let is_chosen = |signal| ui.button(format!("Add {}", title(signal).to_lowercase())).clicked();
    let (signal, amount, scales) = offered[offered.iter().map(|(signal, ..)| signal).position(is_chosen)?];
    Animation::new(old.channels().into(), [old.modulators(), &[Modulator { signal, amount, scales }]].concat()).ok()
}

pub fn show(ui: &mut Ui, name: &str, old: &Animation, port: &Port, timing: Timing) -> Option<Animation> {
    let mut modulators = old.modulators().to_vec();
    let frame = egui::Frame::new().fill(theme::CANVAS).corner_radius(4).inner_margin(vec2(8.0, 6.0));
    frame.show(ui, |ui| {
        plot(ui, old, port, timing);
        let mut places = 0..;
        modulators.retain_mut(|modulator| {
            let name = format!("{name} {}", title(&modulator.signal).to_lowercase());
            ui.push_id(places.next(), |ui| controls(ui, &name, modulator)).inner
        });
    });
    Animation::new(old.channels().into(), modulators).ok().filter(|new| new != old)
}

/// Says whether it is to be kept.
fn controls(ui: &mut Ui, name: &str, Modulator { signal, amount, scales }: &mut Modulator) -> bool {
    let heading = |ui: &mut Ui| {
        let (label, width) = (format!("{name} mode"), ui.available_width() - MENU_WIDTH);
        let mode = widgets::choice(ui, &label, &["adds", "scales"], Some(usize::from(*scales)), width);
        *scales = mode.map_or(*scales, |mode| mode == 1);
        !theme::icon_button(ui, icons::X, &format!("Remove {name}"), false).clicked()
    };
    let is_kept = widgets::row(ui, title(signal), "It is added to the value, or multiplies it.", true, heading).0;

    let mut amounts = amount.to_vec();
    let row = |ui: &mut Ui, label: &str, help: &str, unit: &str, limit, values: &mut [f64]| {
        let (count, is_whole) = (values.len(), ["octaves", "seed"].contains(&label));
        widgets::row(ui, &theme::title(label), help, false, |ui| {
            let each = (ui.available_width() + 3.0) / count as f32 - 3.0;
            for (value, letter) in values.iter_mut().zip([" x", " y", " z", " w"]) {
                let name = &format!("{name} {label}{}", if count > 1 { letter } else { "" });
                if let Some(Typed::Number(new)) =
                    (Number { name, range: None, limit, is_whole, unit }).show(ui, *value, each)
                {
                    *value = new;
                }
            }
        });
    };
    row(ui, "amount", "How far it goes at most.", "", None, &mut amounts);
    *amount = Numbers::new(&amounts).unwrap_or(*amount);

    let positive = Some((0.0, f64::MAX));
    let number = |ui: &mut Ui, label, help, unit, limit, value: f64| {
        let mut values = [value];
        row(ui, label, help, unit, limit, &mut values);
        values[0]
    };
    match signal {
        Signal::Noise { frequency, octaves, seed } => {
            let (most, last) = (Some((1.0, Modulator::MOST_OCTAVES.into())), Some((0.0, u32::MAX.into())));
            *frequency = number(ui, "frequency", "How quickly it wanders.", "Hz", positive, *frequency);
            *octaves = number(ui, "octaves", "Layers of finer detail.", "", most, (*octaves).into()) as u32;
            *seed = number(ui, "seed", "Picks another pattern.", "", last, (*seed).into()) as u32;
        }
        Signal::Wave { shape, frequency, phase } => {
            let (names, old) =
                (Waveform::NAMES.map(|(name, _)| name), Waveform::NAMES.iter().position(|it| it.1 == *shape));
            let choice = |ui: &mut Ui| widgets::choice(ui, &format!("{name} shape"), &names, old, ui.available_width());
            *shape = widgets::row(ui, "Shape", "", false, choice).0.map_or(*shape, |new| Waveform::NAMES[new].1);
            *frequency = number(ui, "frequency", "Cycles in a second.", "Hz", positive, *frequency);
            *phase = number(ui, "phase", "How many cycles it is ahead by.", "", None, *phase);
        }
        Signal::Burst { start, attack, hold, decay } => {
            *start = number(ui, "start", "When it begins. The dope sheet can move it.", "s", None, *start);
            *attack = number(ui, "attack", "How long it takes to rise.", "s", positive, *attack);
            *hold = number(ui, "hold", "How long it stays.", "s", positive, *hold);
            *decay = number(ui, "decay", "How long it takes to die away.", "s", positive, *decay);
        }
    }
    is_kept
}

fn plot(ui: &mut Ui, animation: &Animation, port: &Port, Timing { now, span, graph_seed }: Timing) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 64.0), Sense::hover());
    if !ui.is_rect_visible(rect) {
        return;
    }
    let steps = rect.width().max(1.0) as u32;
    let times = (0..=steps).map(|step| egui::lerp(span[0]..=span[1], f64::from(step) / f64::from(steps)));
    let samples = Vec::from_iter(times.map(|time| (time, animation.at(time, graph_seed, port.limit))));
    let values = || samples.iter().flat_map(|(_, value)| value.iter().copied());
    let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
    let axes = Axes { rect: rect.shrink2(vec2(0.0, 6.0)), times: span, values: Axes::around([least, most], 0.0) };

    let (painter, width) = (ui.painter_at(rect), animation.channels().len());
    painter.rect_filled(rect, 4.0, theme::DEEPEST);
    painter.vline(axes.x(now), rect.y_range(), Stroke::new(1.0, theme::LINE));
    for part in 0..width {
        let line = samples.iter().map(|(time, value)| axes.point(*time, value[part]));
        painter.line(line.collect(), Stroke::new(1.5, component_colour(part, width)));
    }
    for (corner, value) in [(Align2::RIGHT_TOP, most), (Align2::RIGHT_BOTTOM, least)] {
        let at = corner.pos_in_rect(&rect.shrink(3.0));
        painter.text(at, corner, theme::figure(value), FontId::proportional(10.0), theme::DIM);
    }
}
