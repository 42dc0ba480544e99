//! Curves, splines and strokes, checked and laid out as the rows that a node's WGSL reads.

use std::sync::Arc;

use eddyline_graph::{Curve, Diagnostic, PortType, Spline, Stroke};

use crate::spline::Measured;

const MOST_ROWS: usize = 1 << 20;

/// A value that is too long for uniforms.
#[derive(Clone, Debug)]
pub(crate) struct List {
    /// The type of input that takes it.
    pub ty: PortType,
    pub rows: Arc<[[f32; 4]]>,
    /// What they were made from, if that can be followed.
    pub spline: Option<Arc<Measured>>,
}

impl List {
    /// A row for each point of a fine polyline: x, y, the weight, and the length so far.
    pub fn of_curve(curve: &Curve) -> Result<Self, Diagnostic> {
        let (count, most) = (curve.points.len(), Spline::MOST_POINTS);
        if !(2..=most).contains(&count) {
            return Err(Diagnostic::new(format!("a curve has from 2 to {most} points, not {count}")));
        }
        let polyline = curve.polyline();
        if polyline.len() < 2 {
            return Err(Diagnostic::new("a curve's points can't all be in one place"));
        }
        let measured = polyline.iter().scan((polyline[0], 0.0), |(last, length), &point @ [x, y, weight]| {
            *length += (x - last[0]).hypot(y - last[1]);
            *last = point;
            Some([x, y, weight, *length])
        });
        Self::new(PortType::Curve, measured)
    }

    pub fn of_spline(spline: &Spline) -> Result<Self, Diagnostic> {
        let measured = Measured::of(spline)?;
        let list = Self::new(PortType::Spline, measured.rows())?;
        Ok(Self { spline: Some(measured.into()), ..list })
    }

    /// For each stroke: a row of its brush, radius, strength and count of points; the low and high
    /// corners of all that it reaches; and a row for each point.
    pub fn of_strokes(strokes: &[Stroke]) -> Result<Self, Diagnostic> {
        let mut rows = Vec::new();
        for (index, stroke @ Stroke { brush, radius, strength, points }) in strokes.iter().enumerate() {
            check(stroke).map_err(|fault| Diagnostic::new(format!("stroke {} {fault}", index + 1)))?;
            let along = |axis: usize| points.iter().map(move |point| point[axis]);
            let [left, bottom] = [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min) - radius);
            let [right, top] = [0, 1].map(|axis| along(axis).fold(f64::MIN, f64::max) + radius);
            rows.push([f64::from(*brush as u8), *radius, *strength, points.len() as f64]);
            rows.push([left, bottom, right, top]);
            rows.extend(points.iter().map(|&[x, y]| [x, y, 0.0, 0.0]));
        }
        Self::new(PortType::Strokes, rows)
    }

    fn new(ty: PortType, rows: impl IntoIterator<Item = [f64; 4]>) -> Result<Self, Diagnostic> {
        let rows: Arc<[_]> = rows.into_iter().map(|row| row.map(|number| number as f32)).collect();
        if rows.len() > MOST_ROWS {
            return Err(Diagnostic::new(format!("its points are over the limit of {MOST_ROWS} in all")));
        }
        if !rows.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(Diagnostic::new("its numbers must be finite as 32-bit floats"));
        }
        Ok(Self { ty, rows, spline: None })
    }
}

fn check(Stroke { radius, strength, points, .. }: &Stroke) -> Result<(), String> {
    if !(1..=Stroke::MOST_POINTS).contains(&points.len()) {
        Err(format!("must have from 1 to {} points, not {}", Stroke::MOST_POINTS, points.len()))
    } else if !(1e-9..).contains(radius) {
        Err(format!("must have a radius above zero, not {radius}"))
    } else if !(-1.0..=1.0).contains(strength) {
        Err(format!("must have a strength from -1 to 1, not {strength}"))
    } else {
        Ok(())
    }
}
