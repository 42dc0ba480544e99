//! The list that adds a node by search, or picks the input that a dropped wire goes to.

use eddyline_compile::Content;
use eddyline_graph::edit::{Part, Plug, Socket};
use eddyline_graph::{Construct, Kind};
use egui::{Align2, FontId, Key, Modifiers, Pos2, Sense, Ui, vec2};

use super::card::Card;
use super::fitting::{best_input, gives, takes};
use super::scene::SPARE;
use super::wiring::{content_of, sure_content_of};
use crate::live::Live;
use crate::session::Session;
use crate::theme;

const WIDTH: f32 = 300.0;
const ROW: f32 = 22.0;

/// A wire with one end free.
#[derive(Clone)]
pub enum Loose {
    From(Plug),
    To(Socket),
}

#[derive(Clone)]
pub enum Choice {
    Kind(String),
    Output,
    Parameter,
    /// A parameter that the graph has, to be given a box.
    Known(String),
    Socket(Socket),
}

pub struct Palette {
    /// On the screen.
    pub at: Pos2,
    pub wire: Option<Loose>,
    entries: Vec<Entry>,
    query: String,
    cursor: usize,
}

struct Entry {
    choice: Choice,
    name: String,
    category: String,
    keywords: String,
    help: String,
}

impl Palette {
    /// The kinds, or just those that a wire fits.
    pub fn kinds(at: Pos2, wire: Option<Loose>, session: &Session, live: Option<&Live>) -> Self {
        let level = session.level();
        let content = if let (Some(Loose::From(plug)), Some(live)) = (&wire, live) {
            content_of(plug, session, live)
        } else {
            None
        };
        let wanted = if let Some(Loose::To(socket)) = &wire { Some(level.port(socket).ty) } else { None };
        let fits = |name: &str, kind: &Kind| match &wanted {
            Some(wanted) => gives(name, kind, wanted, &level),
            None => wire.is_none() || best_input(kind.inputs(), content, &level).is_some(),
        };
        let entry = |choice, name: &str, category: &str, keywords: &[String], help: &str| Entry {
            choice,
            name: name.into(),
            category: category.into(),
            keywords: keywords.join(" "),
            help: help.into(),
        };
        let kinds = level.kinds().into_iter().filter(|(name, kind)| fits(name, kind));
        let mut entries: Vec<_> = kinds
            .map(|(name, kind)| {
                entry(Choice::Kind(name.into()), name, level.category(name), kind.keywords(), kind.help())
            })
            .collect();
        let constructs = Construct::ALL.into_iter().filter(|construct| match construct {
            Construct::Annotation => wire.is_none(),
            Construct::Parameters if matches!(wire, Some(Loose::From(_))) => false,
            Construct::Record | Construct::List | Construct::Parameters => {
                wanted.as_ref().is_none_or(|ty| ty.element().is_none())
            }
            Construct::Simulation | Construct::Pyramid => !matches!(content, Some(Content::List(_))),
            _ => true,
        });
        entries.extend(constructs.map(|construct| {
            let words = [keywords(construct).into()];
            entry(
                Choice::Kind(construct.name().into()),
                construct.name(),
                level.category(construct.name()),
                &words,
                construct.help(),
            )
        }));
        if !matches!(wire, Some(Loose::To(_))) {
            entries.push(entry(
                Choice::Output,
                "output",
                "graph",
                &[],
                "A result of this graph. The first is what is shown and exported.",
            ));
        }
        if !matches!(wire, Some(Loose::From(_))) {
            entries.push(entry(
                Choice::Parameter,
                "parameter",
                "graph",
                &[],
                "An input of this graph, which its users can set.",
            ));
            let has_box = |name: &str| level.graph.layout.contains_key(&Part::Parameter(name.into()).key());
            let known = level.resolved.parameters.iter().filter(|(name, port)| port.takes_wires() && !has_box(name));
            entries.extend(
                known.map(|(name, port)| entry(Choice::Known(name.clone()), name, "parameters", &[], &port.help)),
            );
        }
        // Groups lead, since most effects start from one.
        entries
            .sort_by_key(|entry| (entry.category != "groups", entry.category == "parameters", entry.category.clone()));
        Self { at, wire, entries, query: String::new(), cursor: 0 }
    }

    /// All the inputs of one card that a wire fits, whether or not they are showing.
    pub fn sockets(at: Pos2, plug: Plug, card: &Card, session: &Session, live: &Live) -> Self {
        let (level, content) = (session.level(), sure_content_of(&plug, session, live));
        let mut sockets: Vec<_> = card
            .inputs
            .iter()
            .map(|row| row.socket.clone())
            .filter(|socket| !matches!(socket, Socket::Input(..)) || socket.name() == SPARE || !card.formula.is_empty())
            .collect();
        if let Some((name, node)) =
            card.part.node().filter(|_| card.formula.is_empty()).and_then(|name| Some((name, level.graph.node(name)?)))
        {
            let fitting = level
                .ports(node)
                .into_iter()
                .filter(|(_, port)| takes(port, content, &level))
                .map(|(input, _)| Socket::Input(name.into(), input));
            sockets.extend(
                fitting.filter(|socket| matches!(card.part, Part::Node(_)) || level.graph.part_at(socket) == card.part),
            );
        }
        let entry = |socket: Socket| {
            let (port, name) = (
                level.port(&socket),
                card.inputs
                    .iter()
                    .find(|row| row.socket == socket && row.label.is_empty())
                    .map_or(socket.name(), |row| &row.setting)
                    .into(),
            );
            Entry {
                choice: Choice::Socket(socket),
                name,
                category: port.ty.to_string(),
                keywords: String::new(),
                help: port.help,
            }
        };
        Self {
            at,
            wire: Some(Loose::From(plug)),
            entries: sockets.into_iter().map(entry).collect(),
            query: String::new(),
            cursor: 0,
        }
    }

    /// Its one entry, if there is nothing to choose.
    pub fn only_choice(&self) -> Option<Choice> {
        if let [entry] = &self.entries[..] { Some(entry.choice.clone()) } else { None }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Choice> {
        ui.set_width(WIDTH);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up, enter) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter));
        let id = ui.id().with("search");
        ui.memory_mut(|memory| memory.request_focus(id));
        if ui
            .add(
                egui::TextEdit::singleline(&mut self.query)
                    .id(id)
                    .hint_text("Search")
                    .desired_width(WIDTH)
                    .margin(vec2(6.0, 4.0)),
            )
            .changed()
        {
            self.cursor = 0;
        }
        let query = self.query.trim().to_lowercase();
        let mut found: Vec<_> = self.entries.iter().filter_map(|entry| Some((entry.rank(&query)?, entry))).collect();
        found.sort_by_key(|(rank, _)| *rank);
        self.cursor = (self.cursor + down).saturating_sub(up).min(found.len().saturating_sub(1));

        let mut chosen = found.get(self.cursor).filter(|_| enter > 0);
        let height = ROW * self.entries.len().min(11) as f32;
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, ranked) in found.iter().enumerate() {
                let response = ranked.1.row(ui, index == self.cursor);
                if response.hovered() && ui.input(|input| input.pointer.is_moving()) {
                    self.cursor = index;
                }
                if index == self.cursor && down + up > 0 {
                    response.scroll_to_me(None);
                }
                chosen = chosen.or(response.clicked().then_some(ranked));
            }
        });
        ui.separator();
        let mut help = egui::text::LayoutJob::simple(
            theme::quoted(found.get(self.cursor).map_or("Nothing matches.", |(_, entry)| &entry.help)),
            FontId::proportional(12.0),
            theme::DIM,
            WIDTH,
        );
        help.wrap.max_rows = 4;
        let (room, _) = ui.allocate_exact_size(vec2(WIDTH, 60.0), Sense::hover());
        ui.painter().galley(room.min, ui.painter().layout_job(help), theme::DIM);
        chosen.map(|(_, entry)| entry.choice.clone())
    }
}

fn keywords(construct: Construct) -> &'static str {
    match construct {
        Construct::Formula => "expression maths arithmetic wrangle",
        Construct::Record | Construct::Parameters => "bundle struct fields",
        Construct::List => "array merge items",
        Construct::Annotation => "note frame",
        Construct::Switch => "branch",
        Construct::Simulation | Construct::Repeat | Construct::Pyramid => "zone loop",
    }
}

impl Entry {
    /// Lower is better.
    fn rank(&self, query: &str) -> Option<usize> {
        let name = self.name.to_lowercase().replace('_', " ");
        let query = &query.replace('_', " ");
        let has_all = |text: &str| query.split(' ').all(|word| text.to_lowercase().contains(word));
        [
            name == *query,
            name.starts_with(query),
            has_all(&name),
            has_all(&self.keywords),
            has_all(&self.category),
            has_all(&self.help),
        ]
        .iter()
        .position(|matches| *matches)
    }

    fn row(&self, ui: &mut Ui, is_current: bool) -> egui::Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, theme::title(&self.name)));
        if is_current {
            ui.painter().rect_filled(rect, 4.0, theme::FILLED);
        }
        ui.painter().circle_filled(
            rect.left_center() + vec2(10.0, 0.0),
            4.0,
            theme::of_category(&self.category).lerp_to_gamma(theme::BRIGHT, 0.25),
        );
        ui.painter().text(
            rect.left_center() + vec2(22.0, 0.0),
            Align2::LEFT_CENTER,
            theme::title(&self.name),
            FontId::proportional(13.0),
            theme::BRIGHT,
        );
        ui.painter().text(
            rect.right_center() - vec2(12.0, 0.0),
            Align2::RIGHT_CENTER,
            &self.category,
            FontId::proportional(11.0),
            theme::DIM,
        );
        response
    }
}
