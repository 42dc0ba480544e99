//! The scene's objects, and what is being done to them that is no edit: dragging, hiding and soloing.

use std::collections::BTreeSet;
use std::sync::Arc;

use eddyline_graph::Object;

use super::Session;
use crate::live::{Live, Steering, Values};
use crate::objects::{Objects, SceneObject};

#[derive(Default)]
pub struct Directing {
    pub objects: Arc<Objects>,
    /// The paths of the objects that have been hidden.
    pub hidden: BTreeSet<String>,
    /// That of the object which is to be the only one of its sort.
    pub solo: Option<String>,
    /// A drag states this in each of its frames, and so ends with the view that it is in.
    pub dragged: Option<Values>,
}

impl Directing {
    pub fn is_hidden(&self, object: &SceneObject) -> bool {
        let solo = self.solo.as_ref().and_then(|path| self.objects.at(path)).filter(|solo| solo.sort == object.sort);
        solo.map_or_else(|| self.hidden.contains(&object.path), |solo| solo.path != object.path)
    }
}

impl Session {
    /// Brings the list of objects up to date with the document and its survey.
    pub fn find_objects(&mut self, live: &Live) {
        if !self.directing.objects.is_current(self, &live.report) {
            self.directing.objects = Objects::find(self, &live.report).into();
            let Directing { objects, hidden, solo, .. } = &mut self.directing;
            let is_gone = |path: &str| live.report.surveyed == self.revision && objects.at(path).is_none();
            hidden.retain(|path| !is_gone(path));
            solo.take_if(|path| is_gone(path));
        }
    }

    /// Hands on this frame's drag, and what is hidden. Hiding a camera, a box, a path or a shape hides only its lines.
    pub fn steer(&mut self, live: &mut Live) {
        let acts = |sort| !matches!(sort, Object::Camera | Object::Domain | Object::Path | Object::Shape);
        let objects = self.directing.objects.all.iter();
        let hidden = objects.filter(|object| object.sort.is_some_and(acts) && self.directing.is_hidden(object));
        let hidden = hidden.map(|object| object.path.clone()).collect();
        let steering = Steering { hidden, dragged: self.directing.dragged.take() };
        self.revision += u64::from(steering.overrides() != live.orders.steering.overrides());
        live.orders.steering = steering;
    }
}
