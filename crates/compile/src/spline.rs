//! A spline as the rows that WGSL reads, and as the tracks of what follows it.

use std::sync::Arc;

use eddyline_graph::{Bearing, Course, Diagnostic, Expr, Numbers, Spline, Track};
use indexmap::IndexMap;

use crate::expanded::Argument;

/// A search passes over this many straight pieces at once, if their chord is too far.
const PIECES_PER_CHORD: usize = 16;

/// A spline that has been checked.
#[derive(Debug)]
pub(crate) struct Measured {
    pub spline: Spline,
    course: Course,
}

impl Measured {
    pub fn of(spline: &Spline) -> Result<Self, Diagnostic> {
        let (count, most) = (spline.points.len(), Spline::MOST_POINTS);
        if !(2..=most).contains(&count) {
            return Err(Diagnostic::new(format!("a spline has from 2 to {most} points, not {count}")));
        }
        if !spline.points.as_flattened().iter().all(|&number| (number as f32).is_finite()) {
            return Err(Diagnostic::new("its numbers must be finite as 32-bit floats"));
        }
        if let Some(index) = spline.points.iter().position(|point| point[3] < 0.0) {
            return Err(Diagnostic::new(format!("the weight of its point {} is below zero", index + 1)));
        }
        let course =
            Course::of(spline).ok_or_else(|| Diagnostic::new("a spline's points can't all be in one place"))?;
        Ok(Self { spline: spline.clone(), course })
    }

    /// The first has its count of equal pieces, its length, whether it is closed, and its largest weight. Each end of a
    /// piece then has three: its place and weight, the way forward, and the way up. Last, each chord has its end,
    /// and the most that its pieces stray from it.
    pub fn rows(&self) -> Vec<[f64; 4]> {
        let (course, points) = (&self.course, &self.spline.points);
        let pieces = PIECES_PER_CHORD * points.len().clamp(8, 128);
        let ends: Vec<_> = (0..=pieces).map(|end| course.at(end as f64 / pieces as f64, 0.0)).collect();
        let heaviest = points.iter().map(|point| point[3]).fold(0.0, f64::max);
        let of_end = |end: &Bearing| [end.position.extend(end.weight), end.forward.extend(0.0), end.up.extend(0.0)];
        let chords = ends.windows(PIECES_PER_CHORD + 1).step_by(PIECES_PER_CHORD).map(|run| {
            let (start, end) = (run[0].position, run[PIECES_PER_CHORD].position);
            let straying = |(step, it): (usize, &Bearing)| {
                it.position.distance(start.lerp(end, step as f64 / PIECES_PER_CHORD as f64))
            };
            end.extend(run.iter().enumerate().map(straying).fold(0.0, f64::max))
        });
        let rest = ends.iter().flat_map(of_end).chain(chords).map(|row| row.to_array());
        [[pieces as f64, course.length(), course.is_closed().into(), heaviest]].into_iter().chain(rest).collect()
    }

    /// The fields of a [`Bearing`] as functions of the clock, and the spline's own measures.
    pub fn follow(self: &Arc<Self>, share: Expr, roll: Expr) -> Result<IndexMap<String, Argument>, Diagnostic> {
        type Part = fn(&Bearing) -> Vec<f64>;
        let parts: [(&str, Part); 7] = [
            ("position", |it| it.position.to_array().into()),
            ("forward", |it| it.forward.to_array().into()),
            ("up", |it| it.up.to_array().into()),
            ("axis", |it| it.axis.to_array().into()),
            ("angle", |it| vec![it.angle]),
            ("heading", |it| vec![it.heading]),
            ("weight", |it| vec![it.weight]),
        ];
        let (mut fields, start, name) = (IndexMap::new(), self.course.at(0.0, 0.0), format!("{:?}", self.spline));
        for (field, part) in parts {
            let this = self.clone();
            let track = Track::new(format!("{field} on {name}"), part(&start).len(), move |given| {
                Numbers::new(&part(&this.course.at(given[0][0], given[1][0]))).expect("it has one number or three")
            });
            fields.insert(field.into(), Argument::Numbers(Expr::track(track, vec![share.clone(), roll.clone()])?));
        }
        fields.insert("length".into(), Argument::Numbers(self.course.length().into()));
        fields.insert("is_closed".into(), Argument::Numbers(f64::from(self.course.is_closed()).into()));
        Ok(fields)
    }
}
