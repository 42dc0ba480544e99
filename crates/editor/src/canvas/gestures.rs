//! What the pointer does on the canvas.

use eddyline_graph::edit::{Part, Socket};
use egui::emath::TSTransform;
use egui::{PointerButton, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2};

use super::card::{Card, Shape};
use super::paint::{Brush, curve};
use super::palette::{Loose, Palette};
use super::pins::{PIN_REACH, USABLE_ZOOM, Wiring};
use super::scene::Link;
use super::wiring::connect;
use super::{Canvas, ZOOMS};
use crate::command::GraphCommand;
use crate::live::Live;
use crate::session::Session;
use crate::theme;

/// The pointer must go this far, in points, before a press is a drag.
const SLACK: f32 = 4.0;

/// What lies at a point. Cards and pins are known by their indices.
#[derive(Clone, Copy, PartialEq)]
pub enum Hit {
    Input(usize, usize),
    Output(usize, usize),
    Card(usize),
    /// The corner that resizes a frame.
    Grip(usize),
    Wire(Link),
}

/// Positions are the graph's.
pub enum Gesture {
    /// A button is down, and the pointer has not yet moved.
    Press {
        button: PointerButton,
        hit: Option<Hit>,
        at: Pos2,
    },
    Pan,
    Select {
        from: Pos2,
    },
    /// The cards that move, with where each began; and the wire that a lone one would go into.
    Move {
        from: Pos2,
        cards: Vec<(usize, Pos2)>,
        into: Option<Link>,
    },
    Resize(usize),
    Cut(Vec<Pos2>),
    /// The pins' widget draws this one.
    Wire(Hit),
}

impl Canvas {
    fn hit(&self, at: Pos2) -> Option<Hit> {
        let is_near = |pin: Pos2| self.view.scaling >= USABLE_ZOOM && (pin - at).abs().max_elem() <= PIN_REACH;
        let cards =
            || self.scene.cards.iter().enumerate().rev().filter(|(_, card)| card.rect.expand(PIN_REACH).contains(at));
        let on_card = cards().filter(|(_, card)| card.shape != Shape::Frame).find_map(|(index, card)| {
            let input =
                (0..card.inputs.len()).find(|&pin| is_near(card.input_pin(pin))).map(|pin| Hit::Input(index, pin));
            let output =
                (0..card.outputs.len()).find(|&pin| is_near(card.output_pin(pin))).map(|pin| Hit::Output(index, pin));
            input.or(output).or(card.rect.contains(at).then_some(Hit::Card(index)))
        });
        let reach = 6.0 / self.view.scaling;
        let on_wire = || self.links_near(Rect::from_center_size(at, Vec2::splat(2.0 * reach))).next().map(Hit::Wire);
        // A frame is held by its top, so that a drag inside it can still select.
        let on_frame = || {
            cards().find_map(|(index, card)| match (card.rect.max.distance(at) < 20.0, at.y < card.rect.top() + 36.0) {
                (true, _) => Some(Hit::Grip(index)),
                (_, is_on_top) => is_on_top.then_some(Hit::Card(index)),
            })
        };
        on_card.or_else(on_wire).or_else(on_frame)
    }

    /// The wires that pass through a rectangle.
    fn links_near(&self, rect: Rect) -> impl Iterator<Item = Link> {
        self.scene.links.iter().copied().filter(move |&link| {
            let [from, to] = self.scene.ends(link);
            let points = curve(from, to, 1.0);
            let shape =
                egui::epaint::CubicBezierShape::from_points_stroke(points, false, Default::default(), Stroke::NONE);
            let steps = (from.distance(to) / 3.0) as usize + 16;
            Rect::from_points(&points).expand(1.0).intersects(rect)
                && (0..=steps).any(|step| rect.contains(shape.sample(step as f32 / steps as f32)))
        })
    }

    /// Carries a gesture on by one frame. Gives what is pointed at, if there is none.
    pub(super) fn follow_pointer(&mut self, ui: &Ui, session: &mut Session, live: &mut Live) -> Option<Hit> {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let is_over = ui.rect_contains_pointer(self.area.shrink(3.0)) && !ui.ctx().any_popup_open();
        let screen = pointer.latest_pos().or(pointer.interact_pos()).unwrap_or(self.area.center());
        let at = self.to_screen().inverse() * screen;
        let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
        if self.gesture.is_none() && is_over {
            if let Some(button) = buttons.into_iter().find(|&button| pointer.button_pressed(button)) {
                let at = self.to_screen().inverse() * pointer.press_origin().unwrap_or(screen);
                self.gesture = Some(Gesture::Press { button, hit: self.hit(at), at });
                // A text box hands over its text in the frame after it is left, so the click waits for that.
                if ui.ctx().text_edit_focused() {
                    ui.memory_mut(|memory| memory.stop_text_input());
                    ui.ctx().request_repaint();
                    return None;
                }
            }
            self.zoom(ui, screen);
        }
        self.gesture = match self.gesture.take() {
            None => return is_over.then(|| self.hit(at)).flatten(),
            Some(Gesture::Press { button, hit, at: from }) if from.distance(at) * self.view.scaling > SLACK => {
                Some(self.begin(button, hit, from, modifiers, session))
            }
            other => other,
        };
        self.drag(at, pointer.delta());
        match self.gesture.take_if(|gesture| !pointer.any_down() && !matches!(gesture, Gesture::Wire(_))) {
            Some(Gesture::Press { button: PointerButton::Primary, hit: Some(Hit::Card(card)), .. })
                if self.scene.cards[card].arrow().is_some_and(|arrow| arrow.contains(at)) =>
            {
                self.unfold(&[self.scene.cards[card].part.clone()].into(), session, live);
            }
            Some(Gesture::Press { button: PointerButton::Primary, hit, .. })
                if pointer.button_double_clicked(PointerButton::Primary) =>
            {
                self.double_click(hit, at, ui, session, live);
            }
            Some(Gesture::Press { button, hit, .. }) => self.click(button, hit, screen, modifiers, session),
            Some(gesture) => self.finish(gesture, at, modifiers, session, live),
            None => {}
        }
        None
    }

    fn zoom(&mut self, ui: &Ui, screen: Pos2) {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
        let (held, zoom) =
            ((screen - self.area.min).to_pos2(), (self.view.scaling * factor).clamp(*ZOOMS.start(), *ZOOMS.end()));
        if zoom != self.view.scaling {
            self.view = TSTransform::new(held.to_vec2() - zoom * (self.view.inverse() * held).to_vec2(), zoom);
        }
    }

    fn begin(
        &self,
        button: PointerButton,
        hit: Option<Hit>,
        from: Pos2,
        modifiers: egui::Modifiers,
        session: &mut Session,
    ) -> Gesture {
        match (button, hit) {
            (PointerButton::Secondary, _) if modifiers.command => Gesture::Cut(vec![from]),
            (PointerButton::Primary, Some(pin @ (Hit::Input(..) | Hit::Output(..)))) => Gesture::Wire(pin),
            (PointerButton::Primary, Some(Hit::Grip(card))) => Gesture::Resize(card),
            (PointerButton::Primary, Some(Hit::Card(held))) => {
                let part = &self.scene.cards[held].part;
                if !session.selection.contains(part) {
                    session.selection = [part.clone()].into();
                }
                let is_selected = |card: &&Card| session.selection.contains(&card.part);
                let frames: Vec<_> =
                    self.scene.cards.iter().filter(is_selected).filter(|card| card.shape == Shape::Frame).collect();
                let moved = self.scene.cards.iter().enumerate().filter(|(_, card)| {
                    is_selected(card) || frames.iter().any(|frame| frame.rect.contains_rect(card.rect))
                });
                Gesture::Move { from, cards: moved.map(|(index, card)| (index, card.rect.min)).collect(), into: None }
            }
            (PointerButton::Primary, _) if !modifiers.alt => Gesture::Select { from },
            _ => Gesture::Pan,
        }
    }

    fn drag(&mut self, at: Pos2, delta: Vec2) {
        let Some(mut gesture) = self.gesture.take() else { return };
        match &mut gesture {
            Gesture::Pan => self.view.translation += delta,
            Gesture::Cut(points) => points.push(at),
            Gesture::Resize(card) => {
                self.scene.cards[*card].rect.max =
                    at.round().max(self.scene.cards[*card].rect.min + Vec2::new(80.0, 40.0));
            }
            Gesture::Move { from, cards, into } => {
                for &(card, start) in cards.iter() {
                    let rect = &mut self.scene.cards[card].rect;
                    *rect = Rect::from_min_size((start + (at - *from)).round(), rect.size());
                }
                let is_loose =
                    |card: usize| !self.scene.links.iter().any(|link| link.from.0 == card || link.to.0 == card);
                let lone = if let [(card, _)] = cards[..] { Some(card) } else { None };
                let lone = lone
                    .filter(|&card| is_loose(card))
                    .map(|card| &self.scene.cards[card])
                    .filter(|card| matches!(card.part, Part::Node(_)) && !card.outputs.is_empty());
                *into = lone.and_then(|card| {
                    self.links_near(card.rect.shrink2(Vec2::new(0.3 * card.rect.width(), 0.0))).next()
                });
            }
            _ => {}
        }
        self.gesture = Some(gesture);
    }

    fn click(
        &mut self,
        button: PointerButton,
        hit: Option<Hit>,
        screen: Pos2,
        modifiers: egui::Modifiers,
        session: &mut Session,
    ) {
        let part = if let Some(Hit::Card(card) | Hit::Grip(card)) = hit {
            Some(self.scene.cards[card].part.clone())
        } else {
            None
        };
        match (button, part) {
            (PointerButton::Primary, Some(part)) if modifiers.shift || modifiers.command => {
                _ = session.selection.remove(&part) || session.selection.insert(part);
            }
            (PointerButton::Primary, part) => session.selection = part.into_iter().collect(),
            (PointerButton::Secondary, Some(part)) => {
                if !session.selection.contains(&part) {
                    session.selection = [part].into();
                }
                self.menu = Some(screen);
            }
            (PointerButton::Secondary, None) if hit.is_none() => {
                self.palette = Some(Palette::kinds(screen, None, session, None));
            }
            _ => {}
        }
    }

    fn double_click(&mut self, hit: Option<Hit>, at: Pos2, ui: &Ui, session: &mut Session, live: &mut Live) {
        match hit {
            Some(Hit::Card(card)) => {
                session.selection = [self.scene.cards[card].part.clone()].into();
                let command = if super::actions::selected_group(session).is_some() {
                    GraphCommand::Enter
                } else {
                    GraphCommand::View
                };
                self.run(command, ui.ctx(), session, live);
            }
            Some(Hit::Output(card, output)) => session.viewed = self.scene.cards[card].outputs[output].path.clone(),
            Some(Hit::Wire(link)) => self.reroute(link, at, session),
            _ => {}
        }
    }

    fn finish(&mut self, gesture: Gesture, at: Pos2, modifiers: egui::Modifiers, session: &mut Session, live: &Live) {
        let cards = &self.scene.cards;
        match gesture {
            Gesture::Select { from } => {
                let area = Rect::from_two_pos(from, at);
                let is_caught = |rect: Rect, shape| {
                    if shape == Shape::Frame { area.contains_rect(rect) } else { area.intersects(rect) }
                };
                session.selection.retain(|_| modifiers.shift);
                session
                    .selection
                    .extend(cards.iter().filter(|card| is_caught(card.rect, card.shape)).map(|card| card.part.clone()));
            }
            // Tidying a built-in group to read it is no reason to copy it.
            Gesture::Move { cards: moved, into, .. } if session.level().is_own => {
                let places: Vec<_> = moved
                    .iter()
                    .map(|&(card, _)| {
                        (cards[card].part.key(), (cards[card].rect.min.x.into(), cards[card].rect.min.y.into()))
                    })
                    .collect();
                session.rewire(|graph| {
                    graph.layout.extend(places);
                    Ok(())
                });
                if let Some(link) = into {
                    self.insert(moved[0].0, link, session, live);
                }
            }
            Gesture::Resize(card) => {
                session.set(
                    &Socket::Input(cards[card].part.key(), "extent".into()),
                    super::actions::extent(cards[card].rect),
                );
            }
            Gesture::Cut(points) => {
                let along = points.windows(2).flat_map(|pair| {
                    let steps = (pair[0].distance(pair[1]) / 4.0) as usize + 1;
                    (0..=steps).map(move |step| pair[0].lerp(pair[1], step as f32 / steps as f32))
                });
                let cut = along.flat_map(|point| self.links_near(Rect::from_center_size(point, Vec2::splat(6.0))));
                self.disconnect(&cut.collect::<Vec<_>>(), session);
            }
            _ => {}
        }
    }

    /// Acts on what the pins' widget saw, and on a wire that was let go of anywhere else.
    pub(super) fn wire(&mut self, wirings: &[Wiring], ui: &Ui, session: &mut Session, live: &Live) {
        let cut: Vec<_> = wirings
            .iter()
            .filter_map(|wiring| if let Wiring::Disconnect(link) = wiring { Some(*link) } else { None })
            .collect();
        self.disconnect(&cut, session);
        let is_let_go = ui.input(|input| !input.pointer.any_down());
        let Some(Gesture::Wire(start)) = self.gesture.take_if(|_| is_let_go) else { return };
        self.salt += 1;
        let (cards, screen) = (&self.scene.cards, ui.input(|input| input.pointer.interact_pos()).unwrap_or_default());
        let made = wirings
            .iter()
            .find_map(|wiring| if let Wiring::Connect(from, to) = wiring { Some((*from, *to)) } else { None });
        let plug = |card: usize, output: usize| cards[card].outputs[output].plug.clone();
        let socket = |card: usize, input: usize| cards[card].inputs[input].socket.clone();
        match (made, start, self.hit(self.to_screen().inverse() * screen)) {
            (Some((from, to)), ..) => {
                connect(&plug(from.0, from.1), &socket(to.0, to.1), session, live);
            }
            _ if !self.area.contains(screen) => {}
            (_, Hit::Output(from, output), Some(Hit::Input(to, input)))
            | (_, Hit::Input(to, input), Some(Hit::Output(from, output))) => {
                connect(&plug(from, output), &socket(to, input), session, live);
            }
            (_, Hit::Output(from, output), Some(Hit::Card(to))) if from != to => {
                self.palette = Some(Palette::sockets(screen, plug(from, output), &cards[to], session, live));
            }
            (_, Hit::Input(to, input), Some(Hit::Card(from))) if from != to && !cards[from].outputs.is_empty() => {
                connect(&plug(from, 0), &socket(to, input), session, live);
            }
            (_, Hit::Output(from, output), None | Some(Hit::Wire(_))) => {
                self.palette = Some(Palette::kinds(screen, Some(Loose::From(plug(from, output))), session, Some(live)));
            }
            (_, Hit::Input(to, input), None | Some(Hit::Wire(_))) => {
                self.palette = Some(Palette::kinds(screen, Some(Loose::To(socket(to, input))), session, Some(live)));
            }
            _ => {}
        }
    }

    pub(super) fn paint_gesture(&self, brush: &Brush<'_>, ui: &Ui) {
        let screen = ui.input(|input| input.pointer.latest_pos()).unwrap_or_default();
        match &self.gesture {
            Some(Gesture::Select { from }) => {
                let rect = Rect::from_two_pos(brush.to_screen * *from, screen);
                brush.painter.rect(
                    rect,
                    2.0,
                    theme::ACCENT.gamma_multiply(0.08),
                    Stroke::new(1.0, theme::ACCENT),
                    StrokeKind::Inside,
                );
            }
            Some(Gesture::Cut(points)) => {
                _ = brush.painter.line(
                    points.iter().map(|point| brush.to_screen * *point).collect(),
                    Stroke::new(1.5, theme::ERROR),
                );
            }
            Some(Gesture::Move { into: Some(link), .. }) => brush.wire(*link, Stroke::new(2.5, theme::ACCENT)),
            _ => {}
        }
    }
}
