//! One input's row: the control that suits its type and what it is set to, and its menu.

use eddyline_graph::{Animation, Construct, Curve, Ease, Expr, Input, Numbers, Port, PortType, Value};
use egui::{RichText, Ui};
use egui_phosphor::regular as icons;

use super::modulators::{self, Timing};
use super::widgets::{self, MENU_WIDTH, Number, Typed};
use super::{code, curve, ramp};
use crate::animation::paint_key;
use crate::theme::{self, counted};

const PAINTABLE: &str = "Paint in the viewer";

pub enum Change {
    /// `None` is back to the default.
    Set(Option<Input>),
    /// Its numbers have been changed, which may set a key.
    Adjust(Value),
    Expose,
    Promote,
    Withdraw,
    Browse,
    /// Show the parameter's own settings.
    Define,
    /// What was typed means nothing, for this reason.
    Refused(String),
}

pub struct Field<'a> {
    pub name: &'a str,
    pub port: &'a Port,
    pub given: Option<&'a Input>,
    pub timing: Timing,
    /// The parameters that it could follow. `None` if it is one itself.
    pub parameters: Option<Vec<&'a str>>,
    /// The name that the graph promotes it by, if it does.
    pub promoted: Option<&'a str>,
    /// A line of code that is wrong, and why.
    pub fault: Option<(usize, &'a str)>,
}

impl Field<'_> {
    pub fn show(&self, ui: &mut Ui) -> Option<Change> {
        let input = self.given.or(self.port.default.as_deref());
        if let (PortType::Code, Some(Input::Value(Value::Text(text)))) = (&self.port.ty, input) {
            return code::show(ui, text, self.fault).map(|text| set(Value::Text(text)));
        }
        let unit = if self.port.unit.is_empty() { String::new() } else { format!(" In {}.", self.port.unit) };
        let help = theme::quoted(&format!("{}{unit}", self.port.help));
        let help = self.promoted.map_or(help.clone(), |outer| format!("{help} Promoted as {}.", theme::title(outer)));
        let title = format!("{}{}", if self.promoted.is_some() { "↑ " } else { "" }, theme::title(self.name));
        let (change, label) = widgets::row(ui, &title, help.trim(), self.given.is_some(), |ui| {
            let change = self.control(ui, input, ui.available_width() - MENU_WIDTH);
            ui.add_space((ui.available_width() - MENU_WIDTH + 3.0).max(0.0));
            ui.spacing_mut().button_padding.x = 2.0;
            ui.spacing_mut().interact_size.x = 16.0;
            let button = ui.add(egui::Button::selectable(
                false,
                RichText::new(icons::DOTS_THREE_VERTICAL).font(theme::icon_font(14.0)).color(theme::DIM),
            ));
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Menu of {}", self.name))
            });
            change.or(egui::Popup::menu(&button).show(|ui| self.menu(ui, input)).and_then(|shown| shown.inner))
        });
        let change =
            change.or(egui::Popup::context_menu(&label).show(|ui| self.menu(ui, input)).and_then(|shown| shown.inner));
        let below = ui.push_id(self.name, |ui| match input {
            Some(Input::Keys(old)) if !old.modulators().is_empty() => {
                modulators::show(ui, self.name, old, self.port, self.timing).map(animate)
            }
            Some(Input::Value(Value::Ramp(stops))) => ramp::show(ui, stops).map(|stops| set(Value::Ramp(stops))),
            Some(Input::Value(Value::Curve(old))) => match self.port.range {
                Some(range) => curve::function(ui, self.name, old, range),
                None => curve::course(ui, self.name, old),
            }
            .map(|new| set(Value::Curve(new))),
            Some(Input::Value(Value::Spline(old))) => {
                curve::spline(ui, self.name, old).map(|new| set(Value::Spline(new)))
            }
            _ => None,
        });
        if !matches!(input, Some(Input::Value(Value::Ramp(_) | Value::Curve(_) | Value::Spline(_)))) {
            ui.add_space(-ui.spacing().item_spacing.y);
        }
        change.or(below.inner)
    }

    fn control(&self, ui: &mut Ui, input: Option<&Input>, width: f32) -> Option<Change> {
        let remark = |ui: &mut Ui, text: String, colour| {
            ui.allocate_ui(egui::vec2(width, ui.available_height()), |ui| {
                ui.add(egui::Label::new(RichText::new(text).color(colour)).truncate())
            });
            None
        };
        match (input, &self.port.ty) {
            (None, PortType::File | PortType::Mesh | PortType::Scene) => self.file(ui, "", width),
            (None, PortType::Text) => widgets::text_in(ui, "", "", width, false).map(|text| set(Value::Text(text))),
            (_, PortType::Record(_) | PortType::List(_)) if self.given.is_none() => {
                remark(ui, "Not wired".into(), theme::DIM)
            }
            (Some(Input::Node(list)), _) if list.is(Construct::List) => {
                remark(ui, counted(list.inputs.len(), "item"), theme::DIM)
            }
            (None, PortType::Strokes) => remark(ui, PAINTABLE.into(), theme::DIM),
            (None, PortType::Curve) => {
                let (low, high) = self.port.range.unwrap_or((0.0, 1.0));
                let line = Curve { points: vec![[low, low, 1.0], [high, high, 1.0]] };
                ui.button("Start a curve").clicked().then(|| set(Value::Curve(line)))
            }
            (None, _) => {
                remark(ui, if self.parameters.is_some() { "Needs a wire" } else { "Must be given" }.into(), theme::DIM)
            }
            (Some(Input::From(wire)), _) => remark(
                ui,
                format!("← {}", theme::title(&wire.to_string().replace("__", " "))),
                theme::of_type(&self.port.ty),
            ),
            // That names a parameter further in, which means nothing here.
            (Some(Input::Param(_)), _) if self.given.is_none() && self.port.leaves_default => {
                remark(ui, "Automatic".into(), theme::DIM)
            }
            (Some(Input::Param(name)), _) => remark(ui, format!("= {name}"), theme::ZONE),
            (Some(Input::Node(node)), _) => {
                remark(ui, format!("Its own {}", theme::title(&node.kind).to_lowercase()), theme::DIM)
            }
            (Some(Input::Unreadable { text, .. }), _) => remark(ui, text.clone(), theme::ERROR),
            (Some(Input::Expr(text)), _) => {
                ui.visuals_mut().override_text_color = Some(theme::ZONE.lerp_to_gamma(theme::BRIGHT, 0.4));
                let new = widgets::text_in(ui, text, "", width, false)?;
                Some(Change::Set(
                    (!new.trim().is_empty()).then(|| self.port.parse(&new).map_or(Input::Expr(new), Input::Value)),
                ))
            }
            (Some(Input::Keys(old)), _) => self.animated(ui, old, width),
            (Some(Input::Value(value)), ty) => match (value, ty) {
                (Value::Text(text), PortType::File | PortType::Mesh | PortType::Scene) => self.file(ui, text, width),
                (Value::Text(text), PortType::Choice(names)) => {
                    let old = names.iter().position(|name| name.eq_ignore_ascii_case(text));
                    widgets::choice(ui, self.name, names, old, width).map(|new| set(Value::Text(names[new].clone())))
                }
                (Value::Boolean(old), _) => {
                    let mut new = *old;
                    ui.checkbox(&mut new, "").changed().then(|| set(Value::Boolean(new)))
                }
                (Value::Ramp(_), _) => None,
                (Value::Curve(_), _) if self.port.range.is_some() => None,
                (Value::Curve(curve), _) => remark(ui, counted(curve.points.len(), "point"), theme::TEXT),
                (Value::Spline(spline), _) => remark(ui, counted(spline.points.len(), "point"), theme::TEXT),
                (Value::Strokes(strokes), _) if strokes.is_empty() => remark(ui, PAINTABLE.into(), theme::DIM),
                (Value::Strokes(strokes), _) => remark(ui, counted(strokes.len(), "stroke"), theme::TEXT),
                _ if value.colour().is_some()
                    && *ty != PortType::Text
                    && (*ty == PortType::Colour || matches!(value, Value::Text(_))) =>
                {
                    ramp::colour(ui, value, width).map(Change::Adjust)
                }
                (Value::Numbers(numbers), _) => self.numbers(ui, *numbers, width).map(|input| self.checked(input)),
                (Value::Text(text), _) => {
                    widgets::text_in(ui, text, "", width, false).map(|text| set(Value::Text(text)))
                }
            },
        }
    }

    /// Its value at the playhead, and a diamond that sets a key there or removes it.
    fn animated(&self, ui: &mut Ui, old: &Animation, width: f32) -> Option<Change> {
        const DIAMOND_WIDTH: f32 = 14.0;
        let (now, width) = (self.timing.now, width - DIAMOND_WIDTH - 3.0);
        let value = old.keyed_at(now);
        let adjusted = if self.port.ty == PortType::Colour {
            ramp::colour(ui, &Value::Numbers(value), width).map(Change::Adjust)
        } else {
            self.numbers(ui, value, width).map(|input| self.checked(input))
        };
        let (rect, button) = ui.allocate_exact_size(egui::vec2(DIAMOND_WIDTH, 22.0), egui::Sense::CLICK);
        button
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Key of {}", self.name)));
        let (fill, help, toggled) = match old.has_key_at(now) {
            true => (theme::ACCENT, "Remove the key at this frame", old.without_key(now)),
            false => {
                (if old.has_keys() { theme::DIM } else { theme::LINE }, "Set a key at this frame", self.keyed(old))
            }
        };
        paint_key(ui.painter(), rect.center(), 6.0, Ease::Bezier, fill);
        adjusted.or(button.on_hover_text(help).clicked().then(|| animate(toggled)))
    }

    /// A value that lies between keys is rounded, as its box shows it.
    fn keyed(&self, old: &Animation) -> Animation {
        let now = self.timing.now;
        old.map(|_, channel| {
            let is_written = channel.keys().is_empty() || channel.keys().iter().any(|key| key.value == channel.at(now));
            channel.with_key(now, if is_written { channel.at(now) } else { theme::rounded(channel.at(now)) })
        })
    }

    /// A slip of the keys mustn't cost the number that was there.
    fn checked(&self, input: Input) -> Change {
        match if let Input::Expr(text) = &input { self.fault_in(text) } else { None } {
            Some(fault) => Change::Refused(format!("That is not a number or an expression: {fault}")),
            None if let Input::Value(value) = input => Change::Adjust(value),
            None => Change::Set(Some(input)),
        }
    }

    fn fault_in(&self, expression: &str) -> Option<String> {
        let names = self.parameters.iter().flatten().copied().chain(["fps", "graph_seed", "iteration"]);
        Expr::parse(expression, &widgets::Known(names.collect())).err().map(|error| error.message)
    }

    fn file(&self, ui: &mut Ui, old: &str, width: f32) -> Option<Change> {
        let typed = widgets::text_in(ui, old, "A file", width - 27.0, false).map(|text| set(Value::Text(text)));
        typed.or(theme::icon_button(ui, icons::FOLDER_OPEN, "Browse", false).clicked().then_some(Change::Browse))
    }

    fn numbers(&self, ui: &mut Ui, old: Numbers, width: f32) -> Option<Input> {
        let Port { ty, range, limit, unit, .. } = self.port;
        let each = (width - 3.0 * (old.len() - 1) as f32) / old.len() as f32;
        let limit = limit.or((*ty == PortType::Size).then_some((1.0, 16384.0)));
        let typed = old.iter().enumerate().filter_map(|(index, &number)| {
            let name = if old.len() > 1 { &format!("{} {}", self.name, &"xyzw"[index..=index]) } else { self.name };
            Some((
                index,
                Number { name, range: *range, limit, is_whole: matches!(ty, PortType::Integer | PortType::Size), unit }
                    .show(ui, number, each)?,
            ))
        });
        let (index, typed) = typed.last()?;
        match typed {
            Typed::Number(number) => {
                let mut numbers = old.to_vec();
                numbers[index] = number;
                Numbers::new(&numbers).map(|numbers| Input::Value(Value::Numbers(numbers)))
            }
            Typed::Expression(text) if old.len() == 1 || self.fault_in(&text).is_some() => Some(Input::Expr(text)),
            Typed::Expression(text) => {
                let parts: Vec<_> = old
                    .iter()
                    .enumerate()
                    .map(|(other, number)| if other == index { text.clone() } else { number.to_string() })
                    .collect();
                Some(Input::Expr(format!("({})", parts.join(", "))))
            }
        }
    }

    fn menu(&self, ui: &mut Ui, input: Option<&Input>) -> Option<Change> {
        let numbers = match input {
            Some(Input::Keys(keys)) => Some(keys.keyed_at(self.timing.now)),
            Some(Input::Value(value)) => {
                if let Value::Numbers(numbers) = value {
                    Some(*numbers)
                } else {
                    value.colour()
                }
            }
            _ => None,
        };
        let (ty, mut entries) = (&self.port.ty, Vec::new());
        if self.given.is_some() && self.parameters.is_some() {
            entries.push((
                if matches!(input, Some(Input::From(_))) { "Disconnect" } else { "Reset" }.to_owned(),
                Change::Set(None),
            ));
        }
        if ty.takes_wires() && !matches!(input, Some(Input::Value(_))) {
            let zeros = Numbers::new(&[0.0; 4][..ty.element().map_or(1, |element| element.channels(3))]);
            entries.extend(numbers.or(zeros).map(|numbers| ("Set a plain value".into(), set(Value::Numbers(numbers)))));
        }
        if ty.takes_wires() || matches!(ty, PortType::Integer | PortType::Size | PortType::Boolean) {
            let text = numbers.map_or("time".into(), |numbers| numbers.to_string());
            entries.extend(
                (!matches!(input, Some(Input::Expr(_))))
                    .then(|| ("Write an expression".into(), Change::Set(Some(Input::Expr(text))))),
            );
        }
        let animation = input.and_then(Animation::of).filter(|_| ty.takes_wires());
        entries.extend(animation.iter().map(|old| ("Set a keyframe".into(), animate(self.keyed(old)))));
        let shapes: &[(&str, &[f64])] = match ty {
            PortType::Any => &[("a number", &[0.0]), ("a vector", &[0.0; 3]), ("a colour", &[0.0, 0.0, 0.0, 1.0])],
            PortType::Size => &[("2D", &[64.0; 2]), ("3D", &[64.0; 3])],
            PortType::Vector => &[("3D", &[0.0; 3])],
            _ => &[],
        };
        for (name, fill) in shapes.iter().filter(|(_, fill)| numbers.is_some_and(|numbers| numbers.len() != fill.len()))
        {
            let new: Vec<_> = fill
                .iter()
                .enumerate()
                .map(|(index, fill)| numbers.and_then(|old| old.get(index).copied()).unwrap_or(*fill))
                .collect();
            entries.extend(Numbers::new(&new).map(|new| (format!("Make it {name}"), set(Value::Numbers(new)))));
        }
        entries.push(if self.parameters.is_some() {
            ("Expose as a parameter".into(), Change::Expose)
        } else {
            ("Edit the parameter".into(), Change::Define)
        });
        if self.parameters.is_some() {
            entries.push(match self.promoted {
                Some(_) => ("Withdraw".into(), Change::Withdraw),
                None => ("Promote".into(), Change::Promote),
            });
        }
        let mut chosen =
            entries.into_iter().filter(|(label, _)| ui.button(label).clicked()).last().map(|(_, change)| change);
        if let Some(old) = animation {
            let added = ui.menu_button("Modulate", |ui| modulators::menu(ui, &old, self.port, self.timing.now));
            chosen = chosen.or(added.inner.flatten().map(animate));
        }
        if let Some(names) = self.parameters.as_ref().filter(|names| !names.is_empty()) {
            let followed = ui
                .menu_button("Follow a parameter", |ui| {
                    names.iter().filter(|name| ui.button(theme::title(name)).clicked()).last()
                })
                .inner
                .flatten();
            chosen = chosen.or(followed.map(|name| Change::Set(Some(Input::Param((*name).into())))));
        }
        chosen
    }
}

fn set(value: Value) -> Change {
    Change::Set(Some(Input::Value(value)))
}

fn animate(animation: Animation) -> Change {
    Change::Set(Some(animation.into()))
}
