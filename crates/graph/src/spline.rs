//! A smooth line through some points in space.

use glam::{DVec3, DVec4};

/// A centripetal Catmull–Rom spline, which has no loops or cusps within a span however unevenly its points lie
/// (Yuksel, Schaefer and Keyser 2011).
#[derive(Clone, Debug, PartialEq)]
pub struct Spline {
    /// Each has x, y, z and a weight, such as a tube's width there, which is 1 unless it is given.
    pub points: Vec<[f64; 4]>,
    /// Whether it runs on from its last point to its first.
    pub is_closed: bool,
}

impl Spline {
    /// The most points that it may have.
    pub const MOST_POINTS: usize = 1000;
    /// How many straight pieces of its [`polyline`](Self::polyline) lie between two points.
    pub const STEPS_PER_SPAN: usize = 16;

    /// Many points along it, from its first to its last, which is the first again if it is closed.
    pub fn polyline(&self) -> Vec<[f64; 4]> {
        let spans = self.spans();
        let share = |step| step as f64 / Self::STEPS_PER_SPAN as f64;
        let along = spans.iter().flat_map(|span| (0..Self::STEPS_PER_SPAN).map(move |step| span.at(share(step))));
        let end = spans.last().map(|span| span.ends[1].to_array()).or(self.points.first().copied());
        along.map(|point| point.to_array()).chain(end).collect()
    }

    /// A cubic from each point to the next that lies elsewhere.
    pub(crate) fn spans(&self) -> Vec<Span> {
        let mut points: Vec<_> = self.points.iter().copied().map(DVec4::from).collect();
        points.dedup_by_key(|point| point.truncate());
        let is_closed = self.is_closed && points.len() > 1;
        if is_closed && points[0].truncate() == points[points.len() - 1].truncate() {
            points.pop();
        }
        let count = points.len();
        let point =
            |index: usize| (is_closed || (1..=count).contains(&index)).then(|| points[(index + count - 1) % count]);
        let span =
            |start: usize| Some(Span::new(point(start - 1), [point(start)?, point(start + 1)?], point(start + 2)));
        (1..=count).filter_map(span).collect()
    }
}

/// One cubic, in Hermite's form.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    ends: [DVec4; 2],
    tangents: [DVec3; 2],
}

impl Span {
    fn new(before: Option<DVec4>, ends: [DVec4; 2], after: Option<DVec4>) -> Self {
        let interval = |a: DVec4, b: DVec4| (b.x - a.x).hypot(b.y - a.y).hypot(b.z - a.z).sqrt();
        let pace = |a: DVec4, b: DVec4| (b - a).truncate() / interval(a, b);
        let through = |a, b, c| {
            let (early, late) = (interval(a, b), interval(b, c));
            (pace(a, b) * late + pace(b, c) * early) / (early + late)
        };
        let [start, end] = ends;
        let paces = [before.map(|before| through(before, start, end)), after.map(|after| through(start, end, after))];
        Self { ends, tangents: paces.map(|own| own.unwrap_or(pace(start, end)) * interval(start, end)) }
    }

    /// A weight eases between its neighbours, so that it never leaves their range.
    pub fn at(&self, t: f64) -> DVec4 {
        let ([start, end], [leaving, arriving]) = (self.ends, self.tangents);
        let bend = t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
        start + t * t * (3.0 - 2.0 * t) * (end - start) + bend.extend(0.0)
    }

    pub fn derivative(&self, t: f64) -> DVec3 {
        let ([start, end], [leaving, arriving]) = (self.ends, self.tangents);
        let chord = (end - start).truncate();
        6.0 * t * (1.0 - t) * chord + (1.0 - t) * (1.0 - 3.0 * t) * leaving + t * (3.0 * t - 2.0) * arriving
    }

    /// By Gauss's three-point rule.
    pub fn length(&self, from: f64, to: f64) -> f64 {
        let (middle, half) = (from.midpoint(to), 0.5 * (to - from));
        let speed = |side: f64| self.derivative(middle + side * half * 0.6_f64.sqrt()).length();
        half * (5.0 * speed(-1.0) + 8.0 * speed(0.0) + 5.0 * speed(1.0)) / 9.0
    }
}
