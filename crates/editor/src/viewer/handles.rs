//! Handles that drag the places of the selected nodes: emitters, colliders, shapes and lights.

use eddyline_graph::edit::{Part, Socket};
use eddyline_graph::{Numbers, Port, PortType, Value};
use egui::{Align2, FontId, Painter, Rect, Sense, Stroke, Ui, vec2};

use super::world::World;
use crate::live::Live;
use crate::picture::Picture;
use crate::session::Session;
use crate::theme;

/// The inputs that are places, as against directions and sizes.
const PLACES: [&str; 4] = ["position", "centre", "start", "end"];

pub fn show(ui: &Ui, painter: &Painter, picture: &Picture, rect: Rect, session: &mut Session, live: &Live) {
    let level = session.level();
    let nodes =
        session.selection.iter().filter_map(Part::node).filter_map(|name| Some((name, level.graph.node(name)?)));
    let places = nodes.flat_map(|(name, node)| {
        let is_place = |(input, port): &(String, Port)| port.ty == PortType::Vector && PLACES.contains(&input.as_str());
        level.ports(node).into_iter().filter(is_place).filter_map(|(input, _)| {
            let constant = session.constant(name, &input)?;
            let Some(Value::Numbers(place)) = constant.value else { return None };
            Some((Socket::Input(name.into(), input), constant, place))
        })
    });
    let places: Vec<_> = places.collect();
    let Some(world) = World::over(picture, rect, live.report.domain).filter(|_| !places.is_empty()) else { return };
    world.outline(painter);
    for (socket, constant, place) in places {
        let at = world.on_screen(place.component(0), place.component(1));
        let response = ui
            .interact(
                Rect::from_center_size(at, vec2(22.0, 22.0)).intersect(painter.clip_rect()),
                ui.id().with(&socket),
                Sense::DRAG,
            )
            .on_hover_cursor(egui::CursorIcon::Move);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Handle of {}", socket.name()))
        });
        let colour = if response.hovered() || response.dragged() { theme::BRIGHT } else { theme::ACCENT };
        painter.circle(at, 8.0, theme::DEEPEST.gamma_multiply(0.5), Stroke::new(2.0, colour));
        painter.circle_filled(at, 2.0, colour);
        painter.text(
            at + vec2(13.0, 0.0),
            Align2::LEFT_CENTER,
            theme::title(socket.name()),
            FontId::proportional(11.0),
            colour,
        );
        if let Some(to) = response
            .interact_pointer_pos()
            .filter(|_| response.drag_delta() != egui::Vec2::ZERO)
            .map(|to| world.place(to))
        {
            let rounded = [to.x, to.y].map(|coordinate| (1e3 * f64::from(coordinate)).round() / 1e3);
            let new: Vec<_> = rounded.into_iter().chain(place.get(2).copied()).collect();
            Numbers::new(&new).into_iter().for_each(|new| session.set_constant(&constant, Value::Numbers(new)));
        }
    }
}
