//! The dope sheet and the curve editor: two views of the same keys, with one selection and one stretch of time.

mod actions;
mod axes;
mod curves;
mod dope_sheet;
mod edits;
mod gestures;
mod list;
mod tracks;

use std::collections::{BTreeSet, HashSet};

use eddyline_graph::{Ease, FrameIndex, FrameRange, Key};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, UiBuilder, pos2, vec2};

use crate::live::Live;
use crate::session::{Keeper, Session, Tempo};
use crate::{theme, timeline};
pub use axes::Axes;
use edits::{Clip, Sheet};
use gestures::{Gesture, Transform};
use tracks::{Lane, Pick, Row};
pub use tracks::{Track, component_colour};

const EMPTY: &str = "Nothing here is animated. Choose Set a keyframe or a modulator in an input's menu, \
    or turn on automatic keying in the timeline and change a number.";
const HINT: &str =
    "Drag keys, or a box round them · G moves · S scales · double click adds · right click for tangents and ends";
const MODAL_HINT: &str =
    "Move the pointer or type a number · X or Y keeps to time or value · click or Enter ends · Esc cancels";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    DopeSheet,
    Curves,
}

#[derive(Default)]
pub struct Animator {
    sheet: Sheet,
    /// The lanes of the row that was last clicked.
    chosen: Vec<(Keeper, Lane)>,
    /// The lanes that the curve editor leaves out.
    hidden: HashSet<(Keeper, Lane)>,
    /// The paths of the rows that are folded.
    folded: BTreeSet<String>,
    lists_only_selected: bool,
    snaps: bool,
    /// What is in sight, unless it is to be framed afresh.
    times: Option<[f64; 2]>,
    values: Option<[f64; 2]>,
    scroll: f32,
    gesture: Option<Gesture>,
    /// Whether the right click that is under way has cancelled a gesture, and so opens no menu.
    is_cancelling: bool,
    /// What a command has asked the pointer to do.
    asked: Option<Transform>,
    /// The keys and their frame, from before that number began to be dragged.
    slid: Option<(Sheet, f64)>,
    clipboard: Vec<Clip>,
    /// The view that the pointer was last in.
    pointed: Option<View>,
}

/// How one view is laid out in this frame.
struct Stage<'a> {
    view: View,
    list: Rect,
    axes: Axes,
    rows: &'a [Row],
    tempo: Tempo,
    now: f64,
    seed: f64,
}

/// What is drawn for one key, or for all those of a row that share a time.
struct Mark {
    at: Pos2,
    key: Key,
    picks: Vec<Pick>,
    row: usize,
}

impl Animator {
    pub fn new() -> Self {
        Self { snaps: true, ..Self::default() }
    }

    /// Whether a gesture has the pointer and the keys.
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    /// Lets go of any view that is no longer in sight.
    pub fn keep_to(&mut self, is_in_sight: impl Fn(View) -> bool) {
        self.gesture.take_if(|gesture| !is_in_sight(gesture.view));
        self.pointed.take_if(|view| !is_in_sight(*view));
    }

    pub fn hint(&self) -> &'static str {
        if self.gesture.as_ref().is_some_and(|gesture| gesture.typed().is_some()) { MODAL_HINT } else { HINT }
    }

    pub fn show(&mut self, ui: &mut Ui, view: View, session: &mut Session, live: &mut Live) {
        let whole = ui.max_rect();
        if self.pointed.is_none() || ui.rect_contains_pointer(whole) {
            self.pointed = Some(view);
        }
        self.refresh(session);
        let (bar, rest) = whole.split_top_bottom_at_y(whole.top() + 30.0);
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.scope_builder(UiBuilder::new().max_rect(bar.shrink2(vec2(6.0, 2.0))).layout(layout), |ui| {
            self.bar(ui, session);
        });
        self.refresh(session);
        if self.sheet.tracks.is_empty() {
            (self.times, self.values, self.gesture, self.asked) = (None, None, None, None);
            ui.scope_builder(UiBuilder::new().max_rect(rest.shrink(12.0)), |ui| ui.weak(EMPTY));
            return;
        }

        let (names, right) = rest.split_left_right_at_x(rest.left() + (0.3 * rest.width()).min(190.0));
        let (ruler, rect) = right.split_top_bottom_at_y(right.top() + 22.0);
        let rows = Row::all(&self.sheet.tracks, &self.folded);
        let axes = Axes { rect, times: self.times.unwrap_or([0.0, 1.0]), values: self.values.unwrap_or([0.0, 1.0]) };
        let (tempo, now, seed) = (session.tempo(), session.time(), session.effect.settings().seed);
        let mut stage = Stage { view, list: names.with_min_y(rect.top()), axes, rows: &rows, tempo, now, seed };
        self.frame(&mut stage, timeline::span(session));

        let response = ui.interact(rect, ui.id().with("keys"), Sense::CLICK | Sense::DRAG);
        self.navigate(ui, &response, &mut stage);
        (self.times, self.values) = (Some(stage.axes.times), self.values.map(|_| stage.axes.values));
        self.list(ui, &stage, session);
        let was_busy = self.is_busy();
        self.interact(ui, &response, &stage, session);
        self.paint(ui, &stage, ruler, timeline::span(session));
        scrub(ui, ruler, &stage, live);
        self.is_cancelling = (was_busy || self.is_cancelling)
            && ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
        if !self.is_cancelling {
            response.context_menu(|ui| self.menu(ui, session));
        }
    }

    /// Takes up the document's tracks. Selected keys stay so if their track is still there.
    fn refresh(&mut self, session: &Session) {
        let mut tracks = Track::all(session);
        tracks.retain(|track| !self.lists_only_selected || track.is_selected(session));
        let old = std::mem::replace(&mut self.sheet.tracks, tracks);
        let Sheet { tracks, picks } = &mut self.sheet;
        let places = Vec::from_iter(old.iter().map(|old| tracks.iter().position(|new| new.keeper == old.keeper)));
        let moved = tracks::Picks::from_iter(
            picks.iter().filter_map(|pick| Some(Pick { track: places[pick.track]?, ..*pick })),
        );
        *picks = tracks::all_keys(tracks).map(|(pick, _)| pick).filter(|pick| moved.contains(pick)).collect();
    }

    /// Writes whatever differs into the document, as one edit.
    fn commit(&mut self, new: Sheet, session: &mut Session) {
        let is_changed = |new: &&Track| {
            !self.sheet.tracks.iter().any(|old| old.keeper == new.keeper && old.animation == new.animation)
        };
        let changed = new.tracks.iter().filter(is_changed);
        session.set_all(changed.map(|track| (track.keeper.clone(), track.animation.clone().into())).collect());
        self.sheet = new;
    }

    fn marks(&self, stage: &Stage<'_>) -> Vec<Mark> {
        match stage.view {
            View::DopeSheet => self.sheet_marks(stage),
            View::Curves => self.curve_marks(stage),
        }
    }

    /// Fits any axis that is waiting to be to the selected keys, or else to all of them and to what is played.
    fn frame(&mut self, stage: &mut Stage<'_>, played: [f64; 2]) {
        let bounds = |numbers: Vec<f64>| {
            numbers.iter().fold([f64::MAX, f64::MIN], |[low, high], &it| [low.min(it), high.max(it)])
        };
        if self.times.is_none() {
            let [first, last] = bounds(self.sheet.picked().map(|(_, key)| key.time).collect());
            let all = || bounds(tracks::all_keys(&self.sheet.tracks).map(|(_, key)| key.time).chain(played).collect());
            stage.axes.times = Axes::around(if last > first { [first, last] } else { all() }, 0.07);
        }
        if self.values.is_none() && stage.view == View::Curves {
            let is_picked = |track, lane| self.sheet.picks.iter().any(|pick| (pick.track, pick.lane) == (track, lane));
            let has_picks = self.shown_lanes().any(|(index, _, lane)| is_picked(index, lane));
            let [start, end] = stage.axes.times;
            let values = self.shown_lanes().filter(|(index, _, lane)| !has_picks || is_picked(*index, *lane)).flat_map(
                |(_, track, lane)| {
                    let (part, seed) = (if let Lane::Component(part) = lane { part } else { 0 }, stage.seed);
                    let at_keys = track.all_keys().map(|key| key.time).filter(move |time| (start..end).contains(time));
                    let times =
                        (0..=64).map(move |step| egui::lerp(start..=end, f64::from(step) / 64.0)).chain(at_keys);
                    times.flat_map(move |time| {
                        [track.animation.at(time, seed, track.limit)[part], track.animation.keyed_at(time)[part]]
                    })
                },
            );
            let [least, most] = bounds(values.collect());
            stage.axes.values = Axes::around(if most >= least { [least, most] } else { [0.0, 1.0] }, 0.12);
            self.values = Some(stage.axes.values);
        }
    }

    fn paint(&self, ui: &Ui, stage: &Stage<'_>, ruler: Rect, played: [f64; 2]) {
        let Stage { axes, tempo, .. } = stage;
        let (all, painter) = (ui.painter_at(axes.rect.union(ruler)), ui.painter_at(axes.rect));
        all.rect_filled(all.clip_rect(), 0.0, theme::DEEPEST);
        painter.rect_filled(
            Rect::from_x_y_ranges(axes.x(played[0])..=axes.x(played[1]), axes.rect.y_range()),
            0.0,
            theme::CANVAS,
        );
        axes.frames(&all, ruler, *tempo);
        match stage.view {
            View::DopeSheet => self.paint_sheet(&painter, stage),
            View::Curves => self.paint_curves(&painter, stage),
        }
        let x = axes.x(stage.now);
        all.vline(x, axes.rect.y_range(), Stroke::new(1.5, theme::ACCENT.gamma_multiply(0.8)));
        all.rect_filled(Rect::from_center_size(pos2(x, ruler.center().y + 2.0), vec2(34.0, 18.0)), 4.0, theme::ACCENT);
        all.text(
            pos2(x, ruler.center().y + 2.0),
            Align2::CENTER_CENTER,
            tempo.frame(stage.now),
            FontId::proportional(11.0),
            theme::DEEPEST,
        );

        for (index, mark) in self.marks(stage).into_iter().enumerate().filter(|(_, mark)| axes.rect.contains(mark.at)) {
            let is_partly_picked = mark.picks.iter().any(|pick| self.sheet.picks.contains(pick));
            let fill = if self.has_picked(&mark) {
                theme::ACCENT
            } else if is_partly_picked {
                theme::ACCENT.lerp_to_gamma(theme::TEXT, 0.6)
            } else {
                theme::TEXT
            };
            paint_key(&painter, mark.at, 5.5, mark.key.ease, fill);
            let label = || format!("Key of {} at frame {}", stage.rows[mark.row].path, tempo.frame(mark.key.time));
            ui.interact(
                Rect::from_center_size(mark.at, vec2(10.0, 10.0)),
                ui.id().with(("key", index)),
                Sense::hover(),
            )
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, label()));
        }
        let gesture = self.gesture.as_ref().filter(|gesture| gesture.view == stage.view);
        if let Some(inside) =
            gesture.zip(ui.ctx().pointer_latest_pos()).and_then(|(gesture, to)| gesture.selection_box(to))
        {
            painter.rect(
                inside,
                0.0,
                theme::FILLED.gamma_multiply(0.25),
                Stroke::new(1.0, theme::FILLED),
                StrokeKind::Inside,
            );
        }
    }
}

/// A diamond, or a square for a key that holds.
pub fn paint_key(painter: &Painter, at: Pos2, radius: f32, ease: Ease, fill: Color32) {
    let corner = if ease == Ease::Hold { vec2(0.75, 0.75) } else { vec2(1.0, 0.0) } * radius;
    let corners = [corner, -corner.rot90(), -corner, corner.rot90()].map(|corner| at + corner);
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, theme::DEEPEST)));
}

fn scrub(ui: &Ui, ruler: Rect, stage: &Stage<'_>, live: &mut Live) {
    let response = ui.interact(ruler, ui.id().with("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "The keys' ruler"));
    if let Some(at) = response.interact_pointer_pos() {
        let frame = (stage.tempo.frame(stage.axes.time(at.x)).round() as FrameIndex).min(FrameRange::LAST_FRAME);
        live.orders.is_playing = false;
        if live.frame() != frame {
            live.seek(frame);
        }
    }
}
