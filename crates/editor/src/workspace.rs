//! An open graph in its dockable panels.

use egui::{Color32, Stroke, Ui};
use egui_phosphor::regular as icons;
use egui_tiles::{Container, Linear, LinearDir, TabState, Tabs, Tile, TileId, Tiles, Tree};

use crate::animation::{Animator, View};
use crate::canvas::Canvas;
use crate::inspector::{FileFor, Panel};
use crate::live::Live;
use crate::outline::Outline;
use crate::replay::Replay;
use crate::session::Session;
use crate::table::Table;
use crate::timeline::Timeline;
use crate::viewer::Viewer;
use crate::{probes, theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Viewer,
    Sheet,
    Graph,
    Outline,
    Table,
    Keys(View),
    Inspector,
    Plots,
    Timeline,
}

pub struct Workspace {
    pub session: Session,
    pub live: Live,
    pub canvas: Canvas,
    pub timeline: Timeline,
    pub animator: Animator,
    pub viewer: Viewer,
    pub replay: Replay,
    table: Table,
    outline: Outline,
    /// A panel to bring forward.
    pub wanted: Option<Pane>,
    /// The panel that the pointer was last in, and whether it has the window to itself.
    pointed: Pane,
    pub is_enlarged: bool,
    in_sight: Vec<Pane>,
    /// How many plots there were, so that a new one can bring their panel forward.
    plotted: usize,
    /// What a panel has asked for a file for.
    pub wants_file: Option<FileFor>,
}

/// The viewer beside the graph, the timeline under both, and the inspector down the side.
pub fn usual_panels() -> Tree<Pane> {
    let mut tiles = Tiles::default();
    let panes = [Pane::Viewer, Pane::Sheet, Pane::Graph, Pane::Table, Pane::Inspector, Pane::Plots, Pane::Timeline];
    let [viewer, sheet, graph, table, inspector, plots, timeline] = panes.map(|pane| tiles.insert_pane(pane));
    let (pictures, side) = (tiles.insert_tab_tile(vec![viewer, sheet]), tiles.insert_tab_tile(vec![inspector, plots]));
    let outline = tiles.insert_pane(Pane::Outline);
    let [dope_sheet, curves] = [View::DopeSheet, View::Curves].map(|view| tiles.insert_pane(Pane::Keys(view)));
    let middle = tiles.insert_tab_tile(vec![graph, outline, table, dope_sheet, curves]);
    let mut split =
        |direction, pair, share| tiles.insert_container(Container::Linear(Linear::new_binary(direction, pair, share)));
    let top = split(LinearDir::Horizontal, [pictures, middle], 0.4);
    let left = split(LinearDir::Vertical, [top, timeline], 0.9);
    let root = split(LinearDir::Horizontal, [left, side], 0.76);
    Tree::new("panels", root, tiles)
}

/// Panels share out their room in proportion, but a timeline by itself has one right height.
fn hold_timeline(tiles: &mut Tiles<Pane>) -> Option<()> {
    const HEIGHT: f32 = 66.0;
    let tabs = tiles
        .parent_of(tiles.find_pane(&Pane::Timeline)?)
        .filter(|tabs| tiles.get_container(*tabs).is_some_and(|tabs| tabs.num_children() == 1))?;
    let column = tiles.parent_of(tabs)?;
    let height = tiles.rect(column)?.height();
    let Tile::Container(Container::Linear(Linear { dir: LinearDir::Vertical, children, shares, .. })) =
        tiles.get_mut(column)?
    else {
        return None;
    };
    let others: f32 = children.iter().filter(|child| **child != tabs).map(|child| shares[*child]).sum();
    shares.set_share(tabs, others * HEIGHT / (height - HEIGHT).max(HEIGHT));
    Some(())
}

impl Workspace {
    pub fn new(session: Session, live: Live) -> Self {
        Self {
            session,
            live,
            canvas: Canvas::default(),
            timeline: Timeline::default(),
            animator: Animator::new(),
            viewer: Viewer::default(),
            replay: Replay::default(),
            table: Table::default(),
            outline: Outline::default(),
            wanted: None,
            pointed: Pane::Viewer,
            is_enlarged: false,
            in_sight: Vec::new(),
            plotted: 0,
            wants_file: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut Tree<Pane>) {
        hold_timeline(&mut panels.tiles);
        self.session.find_objects(&self.live);
        (self.viewer.hint, self.live.orders.page) = (None, None);
        self.viewer.viewport.begin(ui, &mut self.live);
        self.in_sight.clear();
        if self.is_enlarged {
            self.pane(ui, self.pointed);
        } else {
            panels.ui(self, ui);
        }
        self.animator.keep_to(|view| self.in_sight.contains(&Pane::Keys(view)));
        if self.is_editing_keys() {
            self.viewer.hint = Some(self.animator.hint());
        }
        if std::mem::replace(&mut self.plotted, self.live.orders.probes.len()) < self.plotted {
            self.wanted = Some(Pane::Plots);
        }
        if std::mem::take(&mut self.viewer.wants_table) {
            self.wanted = Some(Pane::Table);
        }
        if let Some(wanted) = self.wanted.take() {
            self.pointed = wanted;
            panels.make_active(|_, tile| *tile == Tile::Pane(wanted));
            ui.ctx().request_repaint();
        }
    }

    /// Whether a panel is in the middle of something that the keys are for.
    pub fn has_keys(&self) -> bool {
        self.canvas.is_busy()
            || self.animator.is_busy()
            || self.live.orders.steering.is_dragging()
            || self.viewer.viewport.is_flying
    }

    /// Whether commands such as Delete are for keys. They are never for nodes that keys have put out of sight.
    pub fn is_editing_keys(&self) -> bool {
        self.in_sight.iter().any(|pane| matches!(pane, Pane::Keys(_)))
            && match self.pointed {
                Pane::Keys(_) => true,
                Pane::Viewer | Pane::Outline => false,
                _ => !self.in_sight.contains(&Pane::Graph),
            }
    }

    pub fn enlarge(&mut self, pane: Pane) {
        (self.pointed, self.is_enlarged) = (pane, true);
    }

    fn pane(&mut self, ui: &mut Ui, pane: Pane) {
        self.in_sight.push(pane);
        let Self { session, live, .. } = self;
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::PANEL);
        match pane {
            Pane::Viewer => {
                self.viewer.show(ui, session, live);
                self.wants_file = self.viewer.wants_file.take().or(self.wants_file.take());
            }
            Pane::Sheet => self.replay.show(ui, &session.effect),
            Pane::Graph => self.canvas.show(ui, session, live),
            Pane::Outline => self.outline.show(ui, session, live),
            Pane::Table => self.table.show(ui, live),
            Pane::Keys(view) => self.animator.show(ui, view, session, live),
            Pane::Timeline => {
                _ = egui::Frame::new()
                    .inner_margin(egui::vec2(8.0, 0.0))
                    .show(ui, |ui| self.timeline.show(ui, session, live));
            }
            Pane::Plots => scrolled(ui, |ui| probes::show(ui, live)),
            Pane::Inspector => {
                let mut panel = Panel { session, live, wants_file: None };
                scrolled(ui, |ui| panel.show(ui));
                self.wants_file = panel.wants_file.or(self.wants_file.take());
            }
        }
    }
}

impl egui_tiles::Behavior<Pane> for Workspace {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> egui_tiles::UiResponse {
        if ui.rect_contains_pointer(ui.max_rect()) && *pane != Pane::Timeline {
            self.pointed = *pane;
        }
        self.pane(ui, *pane);
        egui_tiles::UiResponse::None
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Pane>, ui: &mut Ui, _: TileId, tabs: &Tabs, _: &mut f32) {
        let pane = tabs.active.and_then(|tile| tiles.get_pane(&tile));
        if let Some(&pane @ (Pane::Viewer | Pane::Sheet | Pane::Graph | Pane::Table | Pane::Keys(_))) = pane
            && theme::icon_button(ui, icons::ARROWS_OUT_SIMPLE, "Fill the window (Shift+Space)", false).clicked()
        {
            self.enlarge(pane);
        }
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        match pane {
            Pane::Keys(View::DopeSheet) => "Dope sheet".into(),
            Pane::Keys(View::Curves) => "Curve editor".into(),
            _ => format!("{pane:?}").into(),
        }
    }

    fn simplification_options(&self) -> egui_tiles::SimplificationOptions {
        egui_tiles::SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        3.0
    }

    fn tab_bar_color(&self, _: &egui::Visuals) -> Color32 {
        theme::DEEPEST
    }

    fn tab_bg_color(&self, _: &egui::Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::PANEL } else { Color32::TRANSPARENT }
    }

    fn tab_text_color(&self, _: &egui::Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::TEXT } else { theme::DIM }
    }

    fn tab_outline_stroke(&self, _: &egui::Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &egui::Visuals) -> Stroke {
        Stroke::NONE
    }

    fn resize_stroke(&self, _: &egui::Style, state: egui_tiles::ResizeState) -> Stroke {
        Stroke::new(3.0, if matches!(state, egui_tiles::ResizeState::Idle) { theme::DEEPEST } else { theme::FILLED })
    }
}

pub fn scrolled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let margin = egui::Margin { left: 12, right: 10, top: 10, bottom: 12 };
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| egui::Frame::new().inner_margin(margin).show(ui, contents));
}
