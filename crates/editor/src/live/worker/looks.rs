//! What each plan is to show: the values that are looked at, and the lenses that they are seen through.

use std::sync::Arc;

use eddyline_compile::{Content, Signal, Space};
use eddyline_graph::Node;
use eddyline_render::Effect;

use super::Worker;
use crate::live::follower::Look;
use crate::live::{Orders, Report, Scene, lens, signal_at};

const UNIT_SQUARE: Space = Space { axes: 2, resolution: [1; 3], origin: [0.0; 3], extent: [1.0; 3] };

impl Worker {
    /// While the viewed value is broken, its scene stays as it was.
    pub(super) fn find_scene(&mut self, effect: &Effect) {
        let Report { survey, scene, shot, reach, .. } = &mut self.report;
        if self.orders.viewed.as_ref().is_some_and(|path| survey.at(path) == Some(&Content::Other)) {
            return;
        }
        let found = Scene::of(effect, survey, &self.orders);
        if found.as_ref().map(std::mem::discriminant) != scene.as_deref().map(std::mem::discriminant) {
            (*shot, *reach) = (None, None);
        }
        *scene = found.map(Arc::new);
    }

    /// Tells each follower what it is to show.
    pub(super) fn aim(&mut self) {
        let (Orders { thumbnails, probes, counted, .. }, around) = (&self.orders, self.surroundings());
        let thumbnails = thumbnails.iter().filter_map(|path| self.look(path, |signal| lens::thumbnail(signal, around)));
        let thumbnails = thumbnails.filter(|look| look.lens.is_some()).collect();
        let probes = probes.iter().filter_map(|path| self.look(path, lens::probe).or_else(|| self.count(path)));
        let probes = probes.filter(|look| !look.signal.is_function()).collect();
        let counts = counted.iter().filter_map(|path| self.count(path)).collect();
        self.view.aim(&self.orders, self.viewed());
        self.counts.aim(&self.orders, counts);
        self.table.aim(&self.orders, self.columns().into_iter().map(|(_, look)| look).collect());
        self.thumbnails.aim(&self.orders, thumbnails);
        self.probes.aim(&self.orders, probes);
    }

    pub(super) fn look(&self, path: &str, lens: impl FnOnce(Signal) -> Option<Node>) -> Option<Look> {
        let signal = signal_at(&self.report.survey, path).filter(|signal| !signal.is_repeated)?;
        Some(Look { path: path.into(), signal, lens: lens(signal) })
    }

    /// The box that values with no grid are shown over.
    pub(super) fn surroundings(&self) -> Space {
        let firsts = self.report.survey.outputs.iter().filter_map(|(path, outputs)| Some((path, &outputs.first()?.1)));
        let grids = firsts.filter_map(|(path, first)| Some((path, first.signal()?.space?)));
        let shallowest = grids.min_by_key(|(path, _)| (path.matches('/').count(), *path));
        self.report.domain.or(shallowest.map(|(_, space)| space)).unwrap_or(UNIT_SQUARE)
    }

    /// What the viewer needs, of which the first is its picture.
    pub(super) fn viewed(&self) -> Vec<Look> {
        let plate = self.orders.plate.as_ref().filter(|_| self.report.plate_fault.is_none());
        let view = |signal| {
            let plated = plate.and_then(|plate| lens::over_plate(signal, plate));
            plated.or_else(|| lens::view(signal, self.orders.volume, self.surroundings()))
        };
        let pictured = || self.flowing().or_else(|| self.look(self.orders.viewed.as_ref()?, view));
        self.dotted().unwrap_or_else(|| Vec::from_iter(pictured()))
    }

    pub(super) fn plate_fault(&self, effect: &Effect) -> Option<String> {
        let alone = effect.with_document(lens::plate_alone(self.orders.plate.as_ref()?));
        let fault = alone.and_then(|alone| alone.check(&self.gpu.target())).err()?.0.into_iter().next()?;
        Some(fault.message.trim_start_matches("`file`: ").into())
    }

    fn flowing(&self) -> Option<Look> {
        let path = self.orders.viewed.as_ref().filter(|_| self.orders.is_flowing)?;
        self.look(path, |signal| lens::flowing(signal, self.surroundings())).filter(|look| look.lens.is_some())
    }
}
