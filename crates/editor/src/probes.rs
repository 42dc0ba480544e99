//! Plots of values over time, as the simulation runs.

use eddyline_graph::Element;
use egui::{RichText, Ui};
use egui_phosphor::regular as icons;
use egui_plot::{Line, Plot, VLine};

use crate::live::{Live, is_record_of_points, signal_at};
use crate::theme;

pub fn show(ui: &mut Ui, live: &mut Live) {
    if live.orders.probes.is_empty() {
        ui.weak("Select a node and press P to plot it, frame by frame: one value as it is, the total of a scalar grid, the mean of a scalar on points, and the peak of any other. A record of points is counted.");
        ui.weak("Inside a solver, try its residual, its smoke for the mass, or its velocity for the top speed.");
    }
    let report = live.report.clone();
    live.orders.probes.retain(|path| {
        let measure = signal_at(&report.survey, path).map(|signal| match (signal.varies, signal.element) {
            _ if signal.is_function() => "needs a grid",
            (true, Element::Scalar) if signal.points.is_some() => "mean",
            (false, Element::Scalar) => "",
            (true, Element::Scalar) => "total",
            _ => "peak",
        });
        let measure = measure.or(report.survey.at(path).is_some_and(is_record_of_points).then_some("count"));
        let values = report.plots.get(path);
        let heading = ui.horizontal(|ui| {
            let is_removed = theme::icon_button(ui, icons::X, "Stop plotting it", false).clicked();
            let now = values.and_then(|values| values.get(&report.frame)).map(|&value| theme::figure(value.into()));
            ui.add(egui::Label::new(RichText::new(path.replace(['/', '.'], " › ")).color(theme::BRIGHT)).truncate());
            ui.add(
                egui::Label::new(
                    RichText::new(format!("{} {}", measure.unwrap_or("has no value"), now.unwrap_or_default())).weak(),
                )
                .truncate(),
            );
            is_removed
        });
        let points: Vec<_> = values
            .into_iter()
            .flatten()
            .map(|(&frame, &value)| [frame as f64, value.into()])
            .filter(|point| point[1].is_finite())
            .collect();
        let plot = Plot::new(path)
            .height(110.0)
            .include_y(0.0)
            .allow_scroll(false)
            .show_grid(false)
            .y_axis_formatter(|mark, _| theme::figure(mark.value));
        plot.show(ui, |plot| {
            plot.line(Line::new("", points).color(theme::ACCENT).width(1.5_f32));
            plot.vline(VLine::new("", report.frame as f64).color(theme::LINE));
        });
        !heading.inner
    });
}
