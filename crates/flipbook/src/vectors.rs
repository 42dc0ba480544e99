//! Works out the motion vectors of a recording's cells, and makes their sheet.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec2;
use rayon::prelude::*;

use crate::framed::sample_rows;
use crate::motion::{self, Flow, Neighbour, Trial};
use crate::raster::{at_most, centre};
use crate::spool::Ticket;
use crate::{Error, Green, Recording, Sheet};

/// The longest side at which the vectors are tried against the true frames.
const FINEST_TRIAL: f32 = 1024.0;

/// The displacement from each cell to the next.
pub struct Vectors {
    /// In shares of a cell, and the share of that which is kept.
    cells: Vec<(Ticket, f32)>,
    /// The longest.
    pub(crate) scale: f32,
    /// What all but the fastest twentieth of the effect stays within, on average over the cells.
    pub(crate) usual: f32,
}

/// One cell's vectors and their lengths, in shares of it.
struct Fitted {
    flow: Ticket,
    longest: f32,
    usual: f32,
}

impl Recording {
    /// Works out the motion vectors, unless it is stopped by a flag.
    pub fn vectors(&self, is_cancelled: &AtomicBool) -> Result<Vectors, Error> {
        let cells = (0..self.takes.schedule.cells.len()).into_par_iter();
        let go_on = || if is_cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) };
        let fitted: Vec<_> =
            cells.clone().map(|cell| go_on().and_then(|()| self.fit(cell))).collect::<Result<_, _>>()?;
        let trials = cells.map(|cell| go_on().and_then(|()| self.trial(cell, &fitted)));
        let strengths = motion::strengths(&trials.collect::<Result<Vec<_>, _>>()?);
        let kept = || fitted.iter().zip(strengths.iter().copied());
        Ok(Vectors {
            cells: kept().map(|(cell, strength)| (cell.flow, strength)).collect(),
            scale: kept().map(|(cell, strength)| cell.longest * strength).fold(0.0, f32::max),
            usual: kept().map(|(cell, strength)| cell.usual * strength).sum::<f32>() / fitted.len() as f32,
        })
    }

    /// Fills the sheet of motion vectors, as a file holds it: red and green run from 0 to 1, with 0.5 as still.
    pub fn fill_motion(&self, vectors: &Vectors, green: Green, sheet: &mut Sheet) -> Result<(), Error> {
        let (layout, encode) = (self.layout(), Vec2::new(1.0, green.sign()) / vectors.scale.max(1e-20));
        for cell in 0..layout.columns * layout.rows {
            let flow = match vectors.cells.get(cell) {
                Some(&(flow, strength)) => self.takes.spool.get_flow(flow)?.map(|vector| vector * strength * encode),
                None => Flow::blank(1, 1),
            };
            let window = layout.window(cell);
            for (x, y) in layout.texels(cell).places() {
                let vector = flow.sample((centre(x, y) - window.corner) / window.size * flow.size());
                sheet.set(x, y, (0.5 + 0.5 * vector).extend(0.0).extend(1.0));
            }
        }
        Ok(())
    }

    fn fit(&self, cell: usize) -> Result<Fitted, Error> {
        let (schedule, size) = (&self.takes.schedule, motion::working_size(self.layout().cell_size()));
        let picture = |frame| self.effect(frame, size).map(|framed| framed.rows(0..size.1));
        let own = picture(schedule.cells[cell])?;

        // The last of these is the next cell, or failing that the one before.
        let mut near = Vec::new();
        if let Some(before) = schedule.before(cell) {
            near.extend(schedule.witnesses(before).map(|frame| (frame, schedule.share(before, frame) - 1.0)));
            near.push((schedule.cells[before], -1.0));
        }
        if let Some(after) = schedule.after(cell) {
            near.extend(schedule.witnesses(cell).map(|frame| (frame, schedule.share(cell, frame))));
            near.push((schedule.cells[after], 1.0));
        }
        let neighbours = near.into_iter().map(|(frame, time)| Ok(Neighbour { picture: picture(frame)?, time }));
        let neighbours = neighbours.collect::<Result<Vec<_>, Error>>()?;

        let flow = match (self.guess(cell, size)?, neighbours.last()) {
            (Some(guess), Some(next)) if motion::explains(&guess, &own, next) => guess,
            (guess, Some(_)) => motion::refine(guess, &own, &neighbours),
            (guess, None) => guess.unwrap_or_else(|| Flow::blank(size.0, size.1)),
        };
        let shares = flow.map(|vector| vector / flow.size());
        Ok(Fitted {
            flow: self.takes.spool.put_flow(&shares)?,
            longest: shares.texels.iter().map(|vector| vector.length()).fold(0.0, f32::max),
            usual: motion::usual_length(&shares, &motion::presence(&own), 0.95),
        })
    }

    /// The displacement that was traced from a cell, if any was, on a grid of some size over the cell.
    fn guess(&self, cell: usize, (width, height): (usize, usize)) -> Result<Option<Flow>, Error> {
        let Some(&ticket) = self.takes.guesses.get(cell) else { return Ok(None) };
        let (traced, size) = (self.takes.spool.get_flow(ticket)?, Vec2::new(width as f32, height as f32));
        let part = self.view.window.within(self.takes.picture(), traced.size());
        let vector = |x, y| traced.sample(part.at(centre(x, y) / size)) / self.view.window.size * size;
        Ok(Some(Flow::from_fn(width, height, vector)))
    }

    /// Replays the way from a cell to the next, beside the true frames on it.
    fn trial(&self, cell: usize, fitted: &[Fitted]) -> Result<Trial, Error> {
        let (schedule, size) = (&self.takes.schedule, at_most(self.layout().cell_size(), FINEST_TRIAL));
        let mut trial = Trial::default();
        let Some(next) = schedule.after(cell).filter(|_| schedule.witnesses(cell).next().is_some()) else {
            return Ok(trial);
        };
        let end = |cell: usize| -> Result<_, Error> {
            let picture = self.effect(schedule.cells[cell], size)?.rows(0..size.1);
            Ok((picture, self.takes.spool.get_flow(fitted[cell].flow)?))
        };
        let ends = [end(cell)?, end(next)?];
        for frame in schedule.witnesses(cell) {
            let rows = sample_rows(size, frame);
            trial.add(&ends, schedule.share(cell, frame), &self.effect(frame, size)?.rows(rows.clone()), rows);
        }
        Ok(trial)
    }
}
