//! What is drawn under and over the picture.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};

use super::place_in;
use crate::live::Report;
use crate::picture::{Cells, Excerpt, Picture};
use crate::theme;

pub fn backdrop(painter: &Painter, rect: Rect, has_checkers: bool) {
    const SIDE: f32 = 14.0;
    let seen = rect.intersect(painter.clip_rect());
    painter.rect_filled(seen, 0.0, if has_checkers { Color32::from_gray(22) } else { Color32::BLACK });
    let counts = (seen.size() / SIDE).ceil() * f32::from(has_checkers);
    for (column, row) in
        (0..counts.y as usize).flat_map(|row| (row % 2..counts.x as usize).step_by(2).map(move |column| (column, row)))
    {
        let square = Rect::from_min_size(seen.min + SIDE * vec2(column as f32, row as f32), Vec2::splat(SIDE));
        painter.rect_filled(square.intersect(seen), 0.0, Color32::from_gray(30));
    }
}

/// The cells that [`flow`] needs, of a picture that fills `rect`: those in the `area`, a few points apart.
pub fn lattice(picture: &Picture, rect: Rect, area: Rect) -> Cells {
    const SPACING: f32 = 5.0;
    let stride = (SPACING * picture.size()[0] as f32 / rect.width()).ceil() as u32;
    Cells::between([area.left_bottom(), area.right_top()].map(|at| place_in(rect, at)), picture.size(), stride.max(1))
}

/// Arrows, or streaks that follow the flow, from points spread over the screen.
pub fn flow(painter: &Painter, lattice: &Excerpt, rect: Rect, has_streaks: bool) {
    const STEPS: usize = 10;
    let (seen, spacing) = (rect.intersect(painter.clip_rect()), if has_streaks { 13.0 } else { 20.0 });
    let velocity = |at: Pos2| {
        let Some(cell) = lattice.near(place_in(rect, at)) else { return Vec2::ZERO };
        let velocity = vec2(cell[0], -cell[1]) / lattice.range.1;
        // The square root keeps slow parts readable beside fast ones.
        if velocity.is_finite() { velocity.normalized() * velocity.length().sqrt() } else { Vec2::ZERO }
    };
    let (painter, counts) = (painter.with_clip_rect(seen), seen.size() / spacing);
    for (column, row) in
        (0..counts.y as usize).flat_map(|row| (0..counts.x as usize).map(move |column| (column as f32, row as f32)))
    {
        let middle = seen.min + spacing * vec2(column + 0.5, row + 0.5);
        if velocity(middle) == Vec2::ZERO {
            continue;
        }
        if !has_streaks {
            let arrow = 0.95 * spacing * velocity(middle);
            painter.arrow(middle - 0.5 * arrow, arrow, Stroke::new(1.0, Color32::from_white_alpha(190)));
            continue;
        }
        let scatter = |a: f32, b: f32| (a * column + b * row).fract() - 0.5;
        let mut at = middle + spacing * vec2(scatter(0.7549, 0.5698), scatter(0.4302, 0.8191));
        for step in 1..=STEPS {
            let next = at + 3.0 * velocity(at);
            if next == at {
                break;
            }
            painter.line_segment([at, next], Stroke::new(1.0, Color32::from_white_alpha((170 * step / STEPS) as u8)));
            at = next;
        }
    }
}

pub fn numbers(cell: &[f32]) -> String {
    cell.iter().map(|&number| theme::figure(number.into())).collect::<Vec<_>>().join(",  ")
}

/// The colour map, and what its ends stand for.
pub fn legend(ui: &Ui, painter: &Painter, colours: &[Color32], (low, high): (f32, f32)) {
    let area = painter.clip_rect().shrink(10.0);
    let bar = Rect::from_min_size(area.right_bottom() - vec2(134.0, 26.0), vec2(130.0, 7.0));
    painter.rect_filled(bar.expand(6.0).with_max_y(area.bottom() + 2.0), 5.0, theme::DEEPEST.gamma_multiply(0.85));
    let (stops, mut strip) = (&colours[if low < 0.0 { 0 } else { colours.len() / 2 }..], Mesh::default());
    for (index, &colour) in stops.iter().enumerate() {
        let x = egui::lerp(bar.x_range(), index as f32 / (stops.len() - 1) as f32);
        [bar.top(), bar.bottom()].into_iter().for_each(|y| strip.colored_vertex(pos2(x, y), colour));
    }
    (2..strip.vertices.len() as u32).for_each(|last| strip.add_triangle(last - 2, last - 1, last));
    painter.add(strip);
    for (corner, end) in [(Align2::LEFT_TOP, low), (Align2::RIGHT_TOP, high)] {
        let at = pos2(corner.pos_in_rect(&bar).x, bar.bottom() + 3.0);
        painter.text(at, corner, numbers(&[end]), FontId::proportional(11.0), theme::TEXT);
    }
    announce(ui, "legend", bar, &format!("Colours from {} to {}", numbers(&[low]), numbers(&[high])));
}

/// Which cell an excerpt starts with, and its numbers; or the value of the dots there.
pub fn cell(ui: &Ui, painter: &Painter, picture: &Picture, excerpt: &Excerpt) {
    let (form, size, mut cell) = (picture.form, picture.size(), excerpt.cells.first);
    // A running texture has a resolution of its own, which is not the flow's.
    if let Some(space) = form.space.filter(|_| form.is_flowing) {
        let place = [0, 1].map(|axis| (cell[axis] as f32 + 0.5) / size[axis] as f32);
        cell = Cells::at(place, [space.resolution[0], space.resolution[1]]).first;
    }
    let text = match excerpt.first() {
        values if !form.is_dotted => format!("{}, {}:   {}", cell[0], cell[1], numbers(values)),
        &[mean, faulty, _, cover] if form.is_mapped() && cover > 0.0 => {
            if faulty > 0.0 {
                "Not finite".into()
            } else {
                numbers(&[mean])
            }
        }
        _ => return,
    };
    let corner = painter.clip_rect().shrink(10.0).left_bottom();
    announce(ui, "cell", Rect::from_pos(corner), &text);
    chip(painter, corner, Align2::LEFT_BOTTOM, text, theme::TEXT);
}

/// Tells a screen reader of something that is only painted.
pub fn announce(ui: &Ui, name: &str, rect: Rect, text: &str) {
    let response = ui.interact(rect, ui.id().with(name), Sense::empty());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, text));
}

/// What is being waited for, why there is nothing new to see, or what the graph warns of.
pub fn status(ui: &Ui, painter: &Painter, report: &Report) {
    let area = painter.clip_rect();
    if let Some(error) = report.errors.0.first() {
        let node = error.node.as_ref().map_or_else(String::new, |node| format!("{node}: "));
        chip(
            painter,
            area.min + vec2(10.0, 10.0),
            Align2::LEFT_TOP,
            theme::quoted(&format!("{node}{}", error.message)),
            theme::ERROR,
        );
    } else if let Some(why) = &report.shot_fault {
        let text = theme::quoted(&format!("This view can't be shown: {why}"));
        chip(painter, area.min + vec2(10.0, 10.0), Align2::LEFT_TOP, text, theme::ERROR);
    } else if let Some((doing, share)) = report.busy {
        let text = share.map_or(format!("{doing}…"), |share| format!("{doing}, {:.0}%", 100.0 * share));
        match report.picture {
            Some(_) => chip(painter, area.min + vec2(10.0, 10.0), Align2::LEFT_TOP, text, theme::TEXT),
            None => centred(painter, &text, 14.0, theme::DIM),
        }
        painter.rect_filled(
            Rect::from_min_size(area.min, vec2(share.unwrap_or(0.0) * area.width(), 2.0)),
            0.0,
            theme::ACCENT,
        );
    } else if let Some(placeholder) = &report.placeholder {
        centred(painter, placeholder, 13.0, theme::DIM);
    } else if !report.alerts.is_empty() {
        let text = theme::quoted(&report.alerts.join("\n"));
        announce(ui, "warnings", Rect::from_pos(area.min), &text);
        chip(painter, area.min + vec2(10.0, 10.0), Align2::LEFT_TOP, text, theme::ACCENT);
    }
}

pub fn centred(painter: &Painter, text: &str, size: f32, colour: Color32) {
    let galley = painter.layout(text.into(), FontId::proportional(size), colour, 0.8 * painter.clip_rect().width());
    painter.galley(painter.clip_rect().center() - 0.5 * galley.size(), galley, colour);
}

pub fn chip(painter: &Painter, at: Pos2, corner: Align2, text: String, colour: Color32) {
    let galley = painter.layout(text, FontId::proportional(12.0), colour, painter.clip_rect().width() - 36.0);
    let rect = corner.anchor_size(at, galley.size() + vec2(14.0, 8.0));
    painter.rect_filled(rect, 5.0, theme::DEEPEST.gamma_multiply(0.88));
    painter.galley(rect.min + vec2(7.0, 4.0), galley, colour);
}
