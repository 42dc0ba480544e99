//! Pins and wires, by egui-snarl. It is given a fresh view of the scene each frame and owns nothing.

use egui::{Color32, Frame, Painter, Pos2, Rect, Stroke, Ui, Vec2};
use egui_snarl::ui::{
    BackgroundPattern, PinWireInfo, SelectionStyle, SnarlPin, SnarlStyle, SnarlViewer, SnarlWidget, WireStyle,
};
use egui_snarl::{InPin, InPinId, NodeId, OutPin, OutPinId, Snarl};

use super::paint::{Brush, WIRE_REACH};
use super::scene::Link;
use crate::theme;

/// Further out than this, pins are too small to use, and cards and wires are only painted.
pub const USABLE_ZOOM: f32 = 0.4;
/// How near the pointer must be to a pin, at a zoom of 1.
pub const PIN_REACH: f32 = 9.0;

/// What was done with the pins.
pub enum Wiring {
    /// A card's output, and a card's input.
    Connect((usize, usize), (usize, usize)),
    Disconnect(Link),
}

/// Shows the cards that are `present`. `salt` must change when the scene does.
pub fn show(ui: &mut Ui, brush: &mut Brush<'_>, present: &[bool], salt: u64) -> Vec<Wiring> {
    let (scene, zoom) = (brush.scene, brush.zoom());
    if zoom < USABLE_ZOOM {
        let links = scene.links.iter().filter(|link| present[link.from.0] && present[link.to.0]);
        links.for_each(|&link| {
            brush.wire(link, Stroke::new(1.0, brush.output_colour(link.from.0, link.from.1).gamma_multiply(0.7)));
        });
        scene.cards.iter().for_each(|card| brush.card(card));
        return Vec::new();
    }
    let mut snarl = Snarl::new();
    scene
        .cards
        .iter()
        .enumerate()
        .for_each(|(index, card)| _ = snarl.insert_node(brush.to_screen * card.rect.min, index));
    (0..present.len()).filter(|&index| !present[index]).for_each(|index| _ = snarl.remove_node(NodeId(index)));
    for &link @ Link { from, to, .. } in scene.links.iter().filter(|link| present[link.from.0] && present[link.to.0]) {
        if brush.is_on_points(from.0, from.1) {
            brush.beads(link);
        }
        snarl.connect(OutPinId { node: NodeId(from.0), output: from.1 }, InPinId { node: NodeId(to.0), input: to.1 });
    }
    let style = SnarlStyle {
        node_frame: Some(Frame::NONE),
        header_frame: Some(Frame::NONE),
        bg_frame: Some(Frame::NONE),
        bg_pattern: Some(BackgroundPattern::NoPattern),
        header_drag_space: Some(Vec2::ZERO),
        collapsible: Some(false),
        centering: Some(false),
        wire_width: Some((1.8 * zoom).max(1.0)),
        wire_frame_size: Some(WIRE_REACH * zoom),
        downscale_wire_frame: Some(false),
        upscale_wire_frame: Some(true),
        select_stoke: Some(Stroke::NONE),
        select_fill: Some(Color32::TRANSPARENT),
        select_style: Some(SelectionStyle::default()),
        ..SnarlStyle::new()
    };
    let mut viewer = Viewer { brush, painted: None, events: Vec::new() };
    SnarlWidget::new().id(egui::Id::new(("pins", salt))).style(style).show(&mut snarl, &mut viewer, ui);
    viewer.events
}

struct Viewer<'a, 'b> {
    brush: &'a mut Brush<'b>,
    /// The last card that was painted.
    painted: Option<usize>,
    events: Vec<Wiring>,
}

impl Viewer<'_, '_> {
    /// A card goes over the wires and under its pins, so it is painted when the widget first comes to it.
    fn paint_once(&mut self, card: usize, ui: &Ui) {
        if self.painted.replace(card) != Some(card) {
            self.brush.painter.set_layer_id(ui.layer_id());
            self.brush.card(&self.brush.scene.cards[card]);
        }
    }

    fn cut(&mut self, is_cut: impl FnMut(&Link) -> bool) {
        self.events.extend(self.brush.scene.links.iter().copied().filter(is_cut).map(Wiring::Disconnect));
    }

    /// The pin at an end of a wire from this output.
    fn wired(&self, at: Pos2, OutPinId { node: NodeId(card), output }: OutPinId) -> Pin {
        let look = if self.brush.is_on_points(card, output) { Look::Diamond } else { Look::Disc };
        self.pin(at, self.brush.output_colour(card, output), look)
    }

    fn pin(&self, at: Pos2, colour: Color32, look: Look) -> Pin {
        Pin { at: self.brush.to_screen * at, zoom: self.brush.zoom(), colour, look }
    }
}

impl SnarlViewer<usize> for Viewer<'_, '_> {
    fn title(&mut self, card: &usize) -> String {
        self.brush.scene.cards[*card].title.clone()
    }

    fn show_header(&mut self, node: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, _: &mut Snarl<usize>) {
        self.paint_once(node.0, ui);
    }

    fn inputs(&mut self, card: &usize) -> usize {
        self.brush.scene.cards[*card].inputs.len()
    }

    fn outputs(&mut self, card: &usize) -> usize {
        self.brush.scene.cards[*card].outputs.len()
    }

    fn show_input(&mut self, pin: &InPin, ui: &mut Ui, _: &mut Snarl<usize>) -> impl SnarlPin + 'static {
        self.paint_once(pin.id.node.0, ui);
        let card = &self.brush.scene.cards[pin.id.node.0];
        match (card.input_pin(pin.id.input), pin.remotes.first()) {
            (at, Some(&from)) => self.wired(at, from),
            (at, None) => self.pin(at, card.inputs[pin.id.input].colour, Look::Ring),
        }
    }

    fn show_output(&mut self, pin: &OutPin, ui: &mut Ui, _: &mut Snarl<usize>) -> impl SnarlPin + 'static {
        let OutPinId { node: NodeId(card), output } = pin.id;
        self.paint_once(card, ui);
        self.wired(self.brush.scene.cards[card].output_pin(output), pin.id)
    }

    fn connect(&mut self, from: &OutPin, to: &InPin, _: &mut Snarl<usize>) {
        self.events.push(Wiring::Connect((from.id.node.0, from.id.output), (to.id.node.0, to.id.input)));
    }

    fn disconnect(&mut self, from: &OutPin, to: &InPin, _: &mut Snarl<usize>) {
        self.cut(|link| (link.from, link.to) == ((from.id.node.0, from.id.output), (to.id.node.0, to.id.input)));
    }

    fn drop_inputs(&mut self, pin: &InPin, _: &mut Snarl<usize>) {
        self.cut(|link| link.to == (pin.id.node.0, pin.id.input));
    }

    fn drop_outputs(&mut self, pin: &OutPin, _: &mut Snarl<usize>) {
        self.cut(|link| link.from == (pin.id.node.0, pin.id.output));
    }

    /// The canvas pans and zooms by itself.
    fn current_transform(&mut self, to_global: &mut egui::emath::TSTransform, _: &mut Snarl<usize>) {
        *to_global = egui::emath::TSTransform::IDENTITY;
    }
}

struct Pin {
    at: Pos2,
    zoom: f32,
    colour: Color32,
    look: Look,
}

enum Look {
    /// An input with no wire.
    Ring,
    Disc,
    /// What lies on points.
    Diamond,
}

impl SnarlPin for Pin {
    fn pin_rect(&self, _: f32, _: f32, _: f32, _: f32) -> Rect {
        Rect::from_center_size(self.at, Vec2::splat(2.0 * PIN_REACH * self.zoom))
    }

    fn draw(self, _: &SnarlStyle, _: &egui::Style, rect: Rect, painter: &Painter) -> PinWireInfo {
        let radius = 0.25 * rect.width();
        let outline = |colour| Stroke::new(1.3 * self.zoom, colour);
        match self.look {
            Look::Ring => painter.circle(self.at, 0.75 * radius, theme::CARD, outline(self.colour)),
            Look::Disc => painter.circle(self.at, radius, self.colour, outline(theme::DEEPEST)),
            Look::Diamond => {
                let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| self.at + 1.55 * radius * way);
                painter.add(egui::Shape::convex_polygon(corners.into(), self.colour, outline(theme::DEEPEST)))
            }
        };
        PinWireInfo { color: self.colour.gamma_multiply(0.8), style: WireStyle::Bezier3 }
    }
}
