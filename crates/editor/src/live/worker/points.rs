//! The thread's work for points: keeping them in view, counting them, and listing them.

use std::slice;
use std::sync::Arc;

use eddyline_compile::{FrameIndex, Survey};
use eddyline_graph::Element;
use eddyline_render::Error;

use super::{Worker, upstream};
use crate::live::follower::{Look, compile, read};
use crate::live::sight::Bounds;
use crate::live::{Attributes, Column, Orders, PAGE, Page, Sight, dots, points_of};

/// Where the viewed points have been.
#[derive(Default)]
pub struct Reach {
    /// The path of their record, and how many times the view had been fitted.
    subject: (String, u32),
    pub bounds: Option<Bounds>,
}

impl Reach {
    /// Starts afresh if other points are viewed, or the view is fitted.
    pub fn follow(&mut self, orders: &Orders, survey: &Survey) {
        let path = orders.viewed.as_deref().unwrap_or_default();
        let record = Attributes::around(survey, path).map_or(path, |attributes| attributes.record);
        let subject = (record.to_owned(), orders.points.fits);
        if subject != self.subject {
            *self = Self { subject, bounds: None };
        }
    }

    /// Takes their count and the corners of their box, and says whether it has had to grow.
    pub fn take_in(&mut self, measures: &[Vec<f32>]) -> bool {
        let [count, low, high] = measures else { return false };
        let corner = |numbers: &[f32]| std::array::from_fn(|axis| numbers.get(axis).copied().unwrap_or_default());
        let now = Bounds(corner(low), corner(high));
        let grown = self.bounds.map_or(now.padded(), |bounds| bounds.grown_to(now));
        count[0] > 0.0 && grown.is_finite() && self.bounds.replace(grown) != Some(grown)
    }
}

impl Worker {
    /// The viewed value as it is, if it lies on points.
    fn attribute(&self) -> Option<Look> {
        self.look(self.orders.viewed.as_ref()?, |_| None).filter(|look| look.signal.points.is_some())
    }

    /// How the viewed value is seen, if it lies on flat points that can be.
    pub(super) fn sight(&self) -> Option<Sight> {
        self.attribute().filter(|look| dots::has_places(look.signal) && look.signal.points == Some(2))?;
        let (wanted, fitted) = (self.orders.points, self.reach.bounds.unwrap_or(Bounds::UNIT).framing());
        Some(Sight { framing: wanted.framing.unwrap_or(fitted), size: wanted.size })
    }

    /// The picture of those points, and then what [`Reach::take_in`] takes.
    pub(super) fn dotted(&self) -> Option<Vec<Look>> {
        let (look, sight) = (self.attribute()?, self.sight()?);
        let lenses = [dots::view(look.signal, sight), dots::count(false)].into_iter().chain(dots::bounds(look.signal));
        Some(lenses.map(|lens| Look { lens: Some(lens), ..look.clone() }).collect())
    }

    /// The number of points that an attribute or a record lies on.
    pub(super) fn count(&self, path: &str) -> Option<Look> {
        let content = self.report.survey.at(path)?;
        let signal = points_of(content).filter(|signal| !signal.is_repeated)?;
        Some(Look { path: path.into(), signal, lens: Some(dots::count(content.is_compound())) })
    }

    /// A wire gets no count if it needs state that isn't being simulated, or if its nodes fail.
    pub(super) fn count_points(&mut self) {
        self.report.counts.clear();
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return };
        let followed = self.counts.follow(effect, simulator, self.report.frame, &self.gpu);
        let Ok(Some((runtime, looks))) = followed else { return };
        let idle = simulator.lacks(runtime.plan());
        if !idle.is_empty() {
            let is_idle = |node: &String| idle.iter().any(|state| state.split('/').next() == Some(node));
            let is_served = |look: &&Look| {
                let alone = || compile(effect, slice::from_ref(look), &self.orders.runs, true, &self.gpu);
                !upstream(effect, &look.path).iter().any(is_idle)
                    || alone().is_ok_and(|plan| simulator.lacks(&plan).is_empty())
            };
            let served: Vec<_> = looks.iter().filter(is_served).cloned().collect();
            if served.len() < looks.len() {
                self.counts.aim(&self.orders, served);
                self.count_points();
            }
            return;
        }
        let counts = looks.iter().zip(read(runtime, 0..looks.len()).unwrap_or_default());
        self.report.counts.extend(counts.map(|(look, count)| (look.path.clone(), count[0] as u32)));
    }

    /// What the table needs: the count, and then a named column for each attribute that goes with the viewed one.
    pub(super) fn columns(&self) -> Vec<(String, Look)> {
        let Some((first, viewed)) = self.orders.page.zip(self.attribute()) else { return Vec::new() };
        let through = |name: &str, lens| (name.to_owned(), Look { lens: Some(lens), ..viewed.clone() });
        let mut columns = vec![through("count", dots::count(false))];
        if let Some(attributes) = Attributes::around(&self.report.survey, &viewed.path) {
            let paged = |name: &&str| self.look(&attributes.path_of(name), |_| Some(dots::page(first)));
            columns.extend(attributes.names.iter().filter_map(|name| Some((name.to_string(), paged(name)?))));
        } else {
            if viewed.signal.is_placed {
                let (name, mut places) = through("position", dots::page_of_places(viewed.signal, first));
                places.signal.element = Element::Vector;
                columns.push((name, places));
            }
            columns.push(through("value", dots::page(first)));
        }
        columns
    }

    pub(super) fn tabulate(&mut self, frame: FrameIndex) -> Result<(), Error> {
        let (names, first) = (self.columns().into_iter(), self.orders.page.unwrap_or_default());
        self.report.page = None;
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let Some((runtime, looks)) = self.table.follow(effect, simulator, frame, &self.gpu)? else { return Ok(()) };
        let mut columns = names.zip(read(runtime, 0..looks.len())?).map(|((name, look), values)| Column {
            name,
            element: look.signal.element,
            width: values.len() / PAGE as usize,
            values,
        });
        let count = columns.next().map_or(0, |count| count.values[0] as u32);
        let rows = first..count.clamp(first, first + PAGE);
        self.report.page = Some(Arc::new(Page { rows, count, columns: columns.collect() }));
        Ok(())
    }
}
