//! The graph panel. The document is the one truth: this draws it, and turns gestures into edits.

mod actions;
mod arrange;
mod card;
mod counts;
mod faults;
mod fitting;
mod gestures;
mod maker;
mod paint;
mod palette;
mod pins;
mod scene;
mod wiring;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use eddyline_compile::{Content, Signal, Survey};
use egui::emath::TSTransform;
use egui::{Align2, FontId, Pos2, Rect, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::command::{self, Command, GraphCommand};
use crate::live::{Live, Report, is_record_of_points, shown_field};
use crate::picture::Registry;
use crate::session::{Level, Session};
use crate::theme;
use card::Shape;
pub use faults::faults;
use gestures::{Gesture, Hit};
use paint::Brush;
use palette::Palette;
use scene::{Detail, Scene};

const MOST_THUMBNAILS: usize = 24;
/// A graph opens large enough to read, even if it then doesn't all fit.
const OPENING_ZOOM: f32 = 0.65;
const ZOOMS: std::ops::RangeInclusive<f32> = 0.08..=2.0;

pub struct Canvas {
    scene: Scene,
    /// The session's version and trail that the scene shows.
    built: Option<(u64, Vec<String>)>,
    /// What it took records and lists to hold.
    survey: Arc<Survey>,
    /// Goes up whenever the pins' widget must forget what it was doing.
    salt: u64,
    /// From the graph to the panel, here and in the groups that have been left.
    view: TSTransform,
    views: HashMap<Vec<String>, TSTransform>,
    wants_fit: bool,
    area: Rect,
    gesture: Option<Gesture>,
    palette: Option<Palette>,
    /// Where the menu of the selected nodes is open.
    menu: Option<Pos2>,
    detail: Detail,
    thumbnails: Registry,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            scene: Scene::default(),
            built: None,
            survey: Arc::default(),
            salt: 0,
            view: TSTransform::IDENTITY,
            views: HashMap::new(),
            wants_fit: true,
            area: Rect::from_min_size(Pos2::ZERO, vec2(800.0, 400.0)),
            gesture: None,
            palette: None,
            menu: None,
            detail: Detail { has_thumbnails: true, unfolded: HashSet::new() },
            thumbnails: Registry::default(),
        }
    }
}

impl Canvas {
    /// Whether it is in the middle of something that keys and other edits must wait for.
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some() || self.palette.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live) {
        egui::Frame::new()
            .fill(theme::PANEL)
            .inner_margin(vec2(6.0, 3.0))
            .show(ui, |ui| self.toolbar(ui, session, live));
        ui.add_space(-ui.spacing().item_spacing.y);
        let before = std::mem::replace(&mut self.area, ui.available_rect_before_wrap());
        self.view.translation += 0.5 * (self.area.size() - before.size());
        self.refresh(session, live);
        if std::mem::take(&mut self.wants_fit) {
            self.fit(session, OPENING_ZOOM);
        }
        let hovered = self.follow_pointer(ui, session, live);
        self.refresh(session, live);

        let report = live.report.clone();
        self.thumbnails.mirror(ui.ctx(), &report.thumbnails);
        let (prefix, viewed) = (session.level().prefix, session.shown());
        let mut brush = Brush {
            painter: ui.painter_at(self.area),
            scene: &self.scene,
            to_screen: self.to_screen(),
            selection: &session.selection,
            report: &report,
            textures: &self.thumbnails,
            viewed: viewed.as_deref(),
            errors: faults(&report, &prefix).into_iter().map(|(node, faults)| (node, faults[0].summary())).collect(),
            costs: if live.orders.is_timed { costs_by_node(&report, &prefix) } else { HashMap::new() },
        };
        brush.painter.rect_filled(self.area, 0.0, theme::CANVAS);
        brush.background();
        let wirings = pins::show(ui, &mut brush, &self.present(), self.salt);
        live.orders.counted = counts::show(ui, &brush);
        self.paint_gesture(&brush, ui);
        self.hint(&brush, hovered, session);
        self.describe(ui.ctx(), &brush);

        live.orders.thumbnails = self.pictured().map(|path| shown_field(&report.survey, path)).collect();
        self.wire(&wirings, ui, session, live);
        self.popups(ui, session, live);
    }

    fn to_screen(&self) -> TSTransform {
        TSTransform::from_translation(self.area.min.to_vec2()) * self.view
    }

    /// Makes the scene again if the graph has changed, or what is known of its records.
    fn refresh(&mut self, session: &mut Session, live: &Live) {
        let now = Some((session.version, session.trail.clone()));
        let before = std::mem::replace(&mut self.built, now.clone());
        if before == now {
            if !self.is_busy() && !Arc::ptr_eq(&self.survey, &live.report.survey) {
                let old = std::mem::replace(&mut self.survey, live.report.survey.clone());
                let has_records = |survey: &Survey| survey.outputs.values().flatten().any(|(_, it)| it.is_compound());
                if has_records(&old) || has_records(&self.survey) {
                    self.rebuild(session, live);
                }
            }
            return;
        }
        if let Some((_, left)) = before.filter(|(_, trail)| *trail != session.trail) {
            self.views.insert(left, self.view);
            self.wants_fit = self.views.get(&session.trail).map(|view| self.view = *view).is_none();
        }
        session.unplaced.clear();
        self.rebuild(session, live);
        self.gesture = None;
    }

    /// Makes the scene again, with the boxes that have no place of their own staying where they are.
    fn rebuild(&mut self, session: &mut Session, live: &Live) {
        let pins =
            |scene: &Scene| scene.cards.iter().map(|card| (card.inputs.len(), card.outputs.len())).collect::<Vec<_>>();
        let old_pins = pins(&self.scene);
        self.scene = Scene::new(
            &Level::at(&session.effect, &session.trail),
            &live.report.survey,
            &self.detail,
            &mut session.unplaced,
        );
        self.salt += u64::from(pins(&self.scene) != old_pins);
    }

    /// Frames the selection, or else everything. If that would take a zoom under `least`, frames its right end.
    fn fit(&mut self, session: &Session, least: f32) {
        let bounds = self.scene.bounds(|card| session.selection.len() < 2 || session.selection.contains(&card.part));
        if bounds.is_finite() {
            let zoom =
                ((self.area.size() - vec2(24.0, 24.0)) / bounds.expand(24.0).size()).min_elem().clamp(least, 1.0);
            // With nothing but outputs, the room is needed to their left.
            let has_nodes = self.scene.cards.iter().any(|card| card.part.node().is_some());
            let edge = bounds.right() - (self.area.width() - 40.0) / zoom;
            let left = if has_nodes { edge.max(bounds.left()) } else { edge };
            let shown =
                self.scene.bounds(|card| card.rect.right() > left && bounds.intersects(card.rect)).with_min_x(left);
            self.view = TSTransform::new((0.5 * self.area.size() - zoom * shown.center().to_vec2()).round(), zoom);
        }
    }

    /// The cards that are in view, or at an end of a wire that may be.
    fn present(&self) -> Vec<bool> {
        let seen = (self.to_screen().inverse() * self.area).expand(60.0);
        let mut present: Vec<_> = self.scene.cards.iter().map(|card| seen.intersects(card.rect)).collect();
        for link in self.scene.links.iter().filter(|link| seen.intersects(Rect::from_points(&self.scene.ends(**link))))
        {
            (present[link.from.0], present[link.to.0]) = (true, true);
        }
        present
    }

    /// The values whose thumbnails are in view.
    fn pictured(&self) -> impl Iterator<Item = &String> {
        let seen = self.to_screen().inverse() * self.area;
        let cards =
            self.scene.cards.iter().filter(move |card| card.shape == Shape::Pictured && seen.intersects(card.rect));
        cards.filter_map(|card| card.outputs.first()?.path.as_ref()).take(MOST_THUMBNAILS)
    }

    fn toolbar(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live) {
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                live.orders.is_timed ^=
                    theme::icon_button(ui, icons::TIMER, "Show each node's time and memory", live.orders.is_timed)
                        .clicked();
                if theme::icon_button(ui, icons::IMAGE, "Show thumbnails", self.detail.has_thumbnails).clicked() {
                    (self.detail.has_thumbnails, session.version) = (!self.detail.has_thumbnails, session.version + 1);
                }
                for (icon, label, command) in [
                    (icons::TREE_STRUCTURE, "Arrange (L)", GraphCommand::Arrange),
                    (icons::CORNERS_OUT, "Fit (F)", GraphCommand::Fit),
                    (icons::PLUS, "Add a node (Tab)", GraphCommand::Add),
                ] {
                    if theme::icon_button(ui, icon, label, false).clicked() {
                        self.run(command, ui.ctx(), session, live);
                    }
                }
                self.count_faults(ui, session, live);
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| breadcrumbs(ui, session));
            });
        });
    }

    /// A line at the foot of the panel about whatever is pointed at.
    fn hint(&self, brush: &Brush<'_>, hovered: Option<Hit>, session: &Session) {
        let (level, cards) = (session.level(), &self.scene.cards);
        let text = match hovered {
            Some(Hit::Input(card, input)) => level.port(&cards[card].inputs[input].socket).help,
            Some(Hit::Output(card, output)) => {
                let content = cards[card].outputs[output].path.as_ref().and_then(|path| brush.report.survey.at(path));
                content.map(summarise).unwrap_or_default()
            }
            Some(Hit::Card(card)) if !cards[card].note.is_empty() && cards[card].shape != Shape::Frame => {
                cards[card].note.clone()
            }
            _ if cards.iter().all(|card| card.part.node().is_none()) => {
                "Press Tab or right click to add a node.".into()
            }
            _ => String::new(),
        };
        if !text.is_empty() {
            let galley = brush.painter.layout(
                theme::quoted(&text),
                FontId::proportional(12.0),
                theme::TEXT,
                (self.area.width() - 36.0).min(620.0),
            );
            let rect = Align2::LEFT_BOTTOM.anchor_size(self.area.left_bottom() + vec2(16.0, -13.0), galley.size());
            brush.painter.rect_filled(rect.expand2(vec2(8.0, 5.0)), 5.0, theme::DEEPEST.gamma_multiply(0.92));
            brush.painter.galley(rect.min, galley, theme::TEXT);
        }
    }

    /// Tells assistive technology where the cards and their pins are, if it is listening.
    fn describe(&self, context: &egui::Context, brush: &Brush<'_>) {
        let add = |label: String, rect: Rect| {
            let rect = self.to_screen() * rect;
            context.accesskit_node_builder(egui::Id::new(("canvas", &label)), |node| {
                node.set_role(egui::accesskit::Role::Button);
                node.set_bounds(egui::accesskit::Rect::new(
                    rect.min.x.into(),
                    rect.min.y.into(),
                    rect.max.x.into(),
                    rect.max.y.into(),
                ));
                node.set_label(label);
            })
        };
        for card in &self.scene.cards {
            let (key, pin) = (card.part.key(), |at: Pos2| Rect::from_center_size(at, vec2(8.0, 8.0)));
            if add(format!("node {key}"), card.rect.with_max_y(card.rect.bottom().min(card.rect.top() + card::HEADER)))
                .is_none()
            {
                return;
            }
            card.arrow().into_iter().for_each(|arrow| _ = add(format!("pins of {key}"), arrow));
            if card.part.node().is_some_and(|node| brush.errors.contains_key(node)) {
                add(format!("fault in {key}"), pin(card.rect.center_bottom()));
            }
            card.inputs.iter().enumerate().for_each(|(index, row)| {
                _ = add(format!("into {key}.{}", row.socket.name()), pin(card.input_pin(index)));
            });
            card.outputs
                .iter()
                .enumerate()
                .for_each(|(index, row)| _ = add(format!("from {key}.{}", row.label), pin(card.output_pin(index))));
        }
    }

    fn popups(&mut self, ui: &Ui, session: &mut Session, live: &mut Live) {
        if let Some(mut palette) = self.palette.take() {
            let only = palette.only_choice().map(|choice| (Some(choice), false));
            match only.unwrap_or_else(|| popup(ui.ctx(), "palette", palette.at, |ui| palette.show(ui))) {
                (Some(choice), _) => self.add(choice, &palette, session, live),
                (None, is_open) => self.palette = is_open.then_some(palette),
            }
        }
        if let Some(at) = self.menu.take() {
            let entries = |ui: &mut Ui| {
                egui::containers::menu::menu_style(ui.style_mut());
                ui.set_max_width(210.0);
                ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                    command::menu(ui, command::NODE_MENU, |_| true)
                })
                .inner
            };
            match popup(ui.ctx(), "node menu", at, entries) {
                (Some(Command::Graph(command)), _) => self.run(command, ui.ctx(), session, live),
                (_, is_open) => self.menu = is_open.then_some(at),
            }
        }
    }
}

/// Gives what its contents give, and whether it should stay open.
fn popup<T>(context: &egui::Context, name: &str, at: Pos2, contents: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let area = egui::Area::new(egui::Id::new(name)).order(egui::Order::Foreground).fixed_pos(at).fade_in(false);
    let shown = area.show(context, |ui| egui::Frame::menu(ui.style()).show(ui, contents).inner);
    let is_dismissed = context.input(|input| {
        let is_outside = input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at));
        input.key_pressed(egui::Key::Escape)
            || (input.pointer.any_pressed() && !input.pointer.any_released() && is_outside)
    });
    (shown.inner, !is_dismissed)
}

fn breadcrumbs(ui: &mut Ui, session: &mut Session) {
    let names: Vec<_> = [session.name()].into_iter().chain(session.trail.clone()).collect();
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    for (depth, name) in names.iter().enumerate() {
        if depth > 0 {
            ui.label(egui::RichText::new(icons::CARET_RIGHT).font(theme::icon_font(11.0)).weak());
        }
        let text = egui::RichText::new(theme::title(name)).color(if depth + 1 == names.len() {
            theme::BRIGHT
        } else {
            theme::DIM
        });
        if ui.add(egui::Button::selectable(false, text)).clicked() {
            session.go_to(names[1..=depth].into());
        }
    }
    if !session.level().is_own {
        ui.weak("Changing this group makes your own copy of it.");
    }
}

/// What a wire carries, in words.
pub fn summarise(content: &Content) -> String {
    match content {
        Content::Field(signal) | Content::Numbers(signal) => describe(*signal, None),
        Content::Record(fields) if fields.is_empty() => "Record with no fields".into(),
        Content::Record(fields) => {
            let what = if is_record_of_points(content) { "Points with" } else { "Record of" };
            format!("{what} {}", Vec::from_iter(fields.iter().map(|(name, _)| &name[..])).join(", "))
        }
        Content::List(items) => format!("List of {}", theme::counted(items.len(), "item")),
        Content::Other => String::new(),
    }
}

/// `count` is how many points it lies on, if that is known.
pub fn describe(signal: Signal, count: Option<u32>) -> String {
    let place = match signal.space {
        Some(space) => {
            let sides: Vec<_> = space.resolution[..space.axes].iter().map(u32::to_string).collect();
            format!("on {}{}", sides.join("×"), if signal.is_on_faces { " faces" } else { "" })
        }
        None if let Some(axes) = signal.points => match count {
            Some(count) => format!("on {}", theme::points(count)),
            None => format!("on {axes}D points"),
        },
        None if signal.varies => "with no grid".into(),
        None => "that is the same everywhere".into(),
    };
    theme::title(&format!("{} {place}", signal.element))
}

/// The node on the canvas that a path leads to or through.
fn node_on<'a>(path: &'a str, prefix: &str) -> Option<&'a str> {
    path.strip_prefix(prefix)?.split('/').next()
}

/// A pass's time goes to the node that ends it, and a texture that a group uses twice counts once.
fn costs_by_node<'a>(report: &'a Report, prefix: &str) -> HashMap<&'a str, (f32, u64)> {
    let (mut costs, mut counted) = (HashMap::<_, (f32, u64)>::new(), HashSet::new());
    for (node, cost) in report.costs.iter().filter_map(|cost| Some((node_on(&cost.path, prefix)?, cost))) {
        let total = costs.entry(node).or_default();
        *total = (
            total.0 + cost.milliseconds,
            total.1 + if counted.insert((node, cost.texture.0)) { cost.texture.1 } else { 0 },
        );
    }
    costs
}
