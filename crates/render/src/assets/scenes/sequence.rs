//! Plays a numbered sequence of meshes, with only the two files round the moment in hand.

use std::sync::Arc;

use eddyline_compile::Selection;
use eddyline_graph::Asset;
use eddyline_io::Sequence;
use eddyline_io::scene::{Shape, Surface};

use super::cast::Cast;
use crate::assets::cache::Cache;

/// A frame's time has been rounded, and must not fall beside its file.
const SLACK: f64 = 1e-3;

pub(super) struct MeshSequence {
    selection: Selection,
    files: Vec<Asset>,
    /// The first file's time, and the seconds from each to the next.
    begin: f64,
    period: f64,
    /// The files that were used last, by their places in the list.
    held: Vec<(usize, Arc<Cast>)>,
    surface: Option<(usize, Surface)>,
}

impl MeshSequence {
    /// `None` if the selection is of one file.
    pub fn find(selection: &Selection) -> Result<Option<Self>, String> {
        let Asset::File(path) = &selection.asset else { return Ok(None) };
        Ok(Sequence::find(path).map_err(|error| error.to_string())?.map(|Sequence { first, step, paths }| Self {
            selection: selection.clone(),
            files: paths.into_iter().map(Asset::File).collect(),
            begin: first as f64 / selection.rate,
            period: step as f64 / selection.rate,
            held: Vec::new(),
            surface: None,
        }))
    }

    pub fn first(&self) -> &Asset {
        &self.files[0]
    }

    pub fn span(&self) -> [f64; 2] {
        [self.begin, self.begin + self.files.len() as f64 * self.period]
    }

    /// The most triangles and the most vertices in any file. Only the first call reads them all.
    pub fn largest_size(&self) -> Result<[usize; 2], String> {
        static SIZES: Cache<[usize; 2]> = Cache::new();
        let whole = Selection { objects: String::new(), animation: String::new(), ..self.selection.clone() };
        let mut sizes = self.files.iter().map(|file| SIZES.get(file, || Cast::of(file, &whole).map(|it| it.size())));
        sizes.try_fold([0; 2], |most, size| size.map(|size| [0, 1].map(|at| size[at].max(most[at]))))
    }

    /// Between two files with the same triangles, it moves evenly from one to the other. Otherwise it shows the earlier.
    /// `pace` is its seconds in one of the graph's.
    pub fn at(&mut self, time: f64, pace: f64) -> Result<(Shape, &Surface), String> {
        let (reached, last) = ((time - self.begin) / self.period, self.files.len() - 1);
        let shown = ((reached + SLACK) as usize).min(last);
        let share = Some(reached - shown as f64).filter(|&share| share > SLACK && shown < last);
        // On a file, the motion is that which led to it.
        let other = if share.is_some() || shown == 0 { (shown + 1).min(last) } else { shown - 1 };
        let is_playing = self.selection.loops || (SLACK..last as f64 + SLACK).contains(&reached);

        let (own, neighbour) = (self.cast(shown)?, self.cast(other)?);
        let mut shape = own.first_shape();
        self.surface.take_if(|(built, _)| *built != shown);
        let (_, surface) = self.surface.get_or_insert_with(|| (shown, own.surface(&shape)));
        if is_playing && shown != other && own.matches(&neighbour) {
            let (beside, seconds) = (neighbour.first_shape(), (shown as f64 - other as f64) * self.period / pace);
            shape.velocities = shape.velocities_since(&beside, seconds as f32);
            shape.blend(&beside, share.unwrap_or_default() as f32);
        }
        self.held = vec![(shown, own), (other, neighbour)];
        Ok((shape, surface))
    }

    fn cast(&self, index: usize) -> Result<Arc<Cast>, String> {
        let held = self.held.iter().find(|(held, _)| *held == index).map(|(_, cast)| Ok(cast.clone()));
        held.unwrap_or_else(|| Cast::of(&self.files[index], &self.selection).map(Arc::new))
    }
}

#[cfg(test)]
mod tests {
    use super::super::cast::MOST_KEPT;
    use super::*;

    #[test]
    fn only_a_few_files_stay_in_memory() {
        let folder = tempfile::TempDir::new().unwrap();
        for number in 0..30 {
            let text = format!("v {number} 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3");
            std::fs::write(folder.path().join(format!("{number}.obj")), text).unwrap();
        }
        let (asset, (objects, animation)) = (Asset::File(folder.path().join("#.obj")), Default::default());
        let selection =
            Selection { asset, objects, animation, rate: 1.0, size: 0.0, loops: false, may_be_empty: false };
        let (mut sequence, mut scenes) = (MeshSequence::find(&selection).unwrap().unwrap(), Vec::new());
        for number in 0..30_u8 {
            assert_eq!(sequence.at(number.into(), 1.0).unwrap().0.positions[0].x, f32::from(number));
            scenes.push(Arc::downgrade(&sequence.held[0].1.scene));
            assert!(scenes.iter().filter(|scene| scene.strong_count() > 0).count() <= MOST_KEPT);
        }
    }
}
