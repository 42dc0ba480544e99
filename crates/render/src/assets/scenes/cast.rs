//! Finds the objects and the animation that a selection names, in one file.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use eddyline_compile::Selection;
use eddyline_graph::{Asset, suggestion};
use eddyline_io::scene::{Animation, Scene, Shape, Surface, read_scene};
use glam::{Mat4, Vec3};
use indexmap::IndexSet;

use crate::assets::cache::{Stamp, stamp};
use crate::assets::source;

/// How many scenes stay in memory, for the next plan or the next frame of a sequence.
pub(super) const MOST_KEPT: usize = 4;
/// The most names that an error lists.
const MOST_LISTED: usize = 40;

pub(super) struct Cast {
    pub scene: Arc<Scene>,
    pub objects: Vec<usize>,
    pub animation: Animation,
}

impl Cast {
    pub fn of(asset: &Asset, selection: &Selection) -> Result<Self, String> {
        let scene = scene(asset)?;
        let mut objects = find_each(&selection.objects, scene.objects.len(), |name| scene.objects_under(name))
            .map_err(|name| missing(asset, "object", name, scene.object_names()))?;
        objects.sort_unstable();
        objects.dedup();
        let animations =
            find_each(&selection.animation, scene.animation_names().count(), |name| scene.animations_named(name))
                .map_err(|name| missing(asset, "animation", name, scene.animation_names()))?;
        let animation = scene.joined(animations);
        Ok(Self { scene, objects, animation })
    }

    pub fn shape(&self, time: f64) -> Shape {
        self.scene.shape(&self.objects, &self.animation, time)
    }

    /// At its animation's first key.
    pub fn first_shape(&self) -> Shape {
        self.shape(self.animation.span().map_or(0.0, |[begin, _]| begin))
    }

    pub fn surface(&self, shape: &Shape) -> Surface {
        Surface::new(&self.scene, &self.objects, shape)
    }

    /// Its triangles and its vertices.
    pub fn size(&self) -> [usize; 2] {
        let vertices = self.objects.iter().map(|&object| self.scene.objects[object].mesh.vertices.len());
        [self.triangles().map(<[_]>::len).sum(), vertices.sum()]
    }

    /// Whether its vertices stand for the same points as another's.
    pub fn matches(&self, other: &Self) -> bool {
        self.size() == other.size() && self.triangles().eq(other.triangles())
    }

    /// Part by part.
    fn triangles(&self) -> impl Iterator<Item = &[[u32; 3]]> {
        self.objects.iter().flat_map(|&object| &self.scene.objects[object].mesh.parts).map(|part| &*part.triangles)
    }

    /// Stands its first shape on the origin, with this longest side, unless that is 0.
    pub fn fit(&self, size: f64) -> Mat4 {
        let [low, high] = if size > 0.0 { self.first_shape().bounds() } else { [Vec3::ZERO; 2] };
        match (high - low).max_element() {
            longest if longest > 0.0 => {
                Mat4::from_scale(Vec3::splat(size as f32 / longest))
                    * Mat4::from_translation(-low.midpoint(high).with_y(low.y))
            }
            _ => Mat4::IDENTITY,
        }
    }
}

pub(super) fn scene(asset: &Asset) -> Result<Arc<Scene>, String> {
    static KEPT: Mutex<VecDeque<(Asset, Stamp, Arc<Scene>)>> = Mutex::new(VecDeque::new());
    let (mut kept, now) = (KEPT.lock().unwrap_or_else(PoisonError::into_inner), stamp(asset));
    let scene = match kept.iter().position(|(known, ..)| known == asset).and_then(|at| kept.remove(at)) {
        Some((_, then, scene)) if then == now => scene,
        _ => read_scene(source(asset)?).map_err(|error| error.to_string())?.into(),
    };
    kept.push_front((asset.clone(), now, scene.clone()));
    kept.truncate(MOST_KEPT);
    Ok(scene)
}

/// The indices that some names between commas stand for, or the first name that is unknown. No names stand for all.
fn find_each(names: &str, count: usize, find: impl Fn(&str) -> Vec<usize>) -> Result<Vec<usize>, &str> {
    let each: Vec<_> = names.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    // One name may have a comma in it.
    match find(names.trim()) {
        _ if each.is_empty() => Ok((0..count).collect()),
        whole if !whole.is_empty() => Ok(whole),
        _ => each
            .iter()
            .find(|name| find(name).is_empty())
            .map_or_else(|| Ok(each.iter().flat_map(|name| find(name)).collect()), |name| Err(*name)),
    }
}

pub(super) fn missing<'a>(asset: &Asset, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known = Vec::from_iter(known.filter(|name| !name.is_empty()).collect::<IndexSet<_>>());
    match &known[..known.len().min(MOST_LISTED)] {
        [] if name.is_empty() => format!("{asset} has no {what}"),
        [] => format!("{asset} has no {what} `{name}`, nor any other with a name"),
        listed => {
            let mut message = format!("{asset} has no {what} `{name}`; it has `{}`", listed.join("`, `"));
            if known.len() > listed.len() {
                message += &format!(" and {} more", known.len() - listed.len());
                message.extend(suggestion(name, known.iter().copied()).map(|nearest| format!("; {nearest}")));
            }
            message
        }
    }
}
