//! Scenes: their posed surfaces, as rows for a plan, and their nodes and cameras, as tracks.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use eddyline_compile::{Followed, Motion, Placement, SceneHeader, Scenes, Selection};
use eddyline_gpu::Poses;
use eddyline_graph::{Asset, suggestion};
use eddyline_io::Sequence;
use eddyline_io::scene::{Animation, Scene, Surface, read_scene};
use glam::{DVec3, Mat4, Quat, Vec3};

use super::cache::{Cache, Stamp, stamp};
use super::{changed, source};

/// How many scenes stay in memory, for the next plan or the next frame of a sequence.
const MOST_KEPT: usize = 4;
/// The most names that an error lists.
const MOST_LISTED: usize = 40;
/// A frame's time has been rounded, and must not show the file before.
const SLACK: f64 = 0.05;

/// The scenes on disk, and the built-in ones.
pub(crate) struct SceneFiles;

impl Scenes for SceneFiles {
    fn header(&self, selection: &Selection) -> Result<SceneHeader, String> {
        static SIZES: Cache<[usize; 2]> = Cache::new();
        let frames = frames(selection)?;
        let cast = Cast::of(frames.first(), selection)?;
        let (sizes, span) = match &frames {
            Frames::Animated(_) => {
                (size_of(&cast.scene, &cast.objects), cast.span(cast.scene.is_moved_by(&cast.animation, &cast.objects)))
            }
            Frames::Sequence(files) => {
                let whole = |scene: Arc<Scene>| size_of(&scene, &Vec::from_iter(0..scene.objects.len()));
                let mut sizes = files.iter().map(|file| SIZES.get(file, || scene(file).map(whole)));
                let most =
                    sizes.try_fold([0; 2], |most, size| size.map(|size| [0, 1].map(|at| size[at].max(most[at]))))?;
                (most, Some([0.0, files.len() as f64 / selection.rate]))
            }
        };
        match sizes {
            [0, _] if !selection.may_be_empty => Err(format!("{} has no faces", selection.asset)),
            [triangles, vertices] if triangles > Surface::MOST_TRIANGLES || vertices > 3 * Surface::MOST_TRIANGLES => {
                Err(format!(
                    "{} has {triangles} triangles, over the limit of {}; choose fewer `objects`, or export a lighter mesh",
                    selection.asset,
                    Surface::MOST_TRIANGLES
                ))
            }
            [triangles, vertices] => Ok(SceneHeader {
                rows: Surface::most_rows(triangles, vertices),
                span,
                digest: cast.scene.digest.clone(),
            }),
        }
    }

    fn follow(&self, selection: &Selection, name: &str, is_camera: bool) -> Result<Followed, String> {
        let cast = Cast::of(frames(selection)?.first(), selection)?;
        let (scene, asset) = (&cast.scene, &selection.asset);
        let node = scene.node(name).filter(|_| !name.is_empty());
        // An exporter may put a camera under the node that has its name.
        let is_named = |own: usize| name.is_empty() || scene.ancestry(own).any(|outer| Some(outer) == node);
        let camera = scene.cameras.iter().find(|camera| is_camera && is_named(camera.node)).cloned();
        let node = match (&camera, node) {
            (Some(camera), _) => camera.node,
            (None, Some(node)) if !is_camera => node,
            _ if is_camera => {
                return Err(missing(asset, "camera", name, scene.cameras.iter().map(|it| &*scene.nodes[it.node].name)));
            }
            _ => return Err(missing(asset, "node", name, scene.nodes.iter().map(|node| &*node.name))),
        };
        let span = cast.span(cast.animation.moves(|moved| scene.ancestry(node).any(|outer| outer == moved)));
        let (fit, digest) = (cast.fit(selection.size), scene.digest.clone());
        let is_orthographic = camera.as_ref().is_some_and(|camera| camera.is_orthographic);
        let sample = move |placement: Placement| {
            let (outer, Cast { scene, animation, .. }) = (placed(placement) * fit, &cast);
            let matrix = outer * scene.matrix_of(node, animation, placement.time);
            let lens = camera.as_ref().map_or(Vec3::ZERO, |camera| {
                let scale = if camera.is_orthographic { outer.y_axis.length() } else { 1.0 };
                Vec3::new(camera.shift[0], camera.shift[1], scale * camera.half_height(animation, placement.time))
            });
            let [right, up, back] =
                [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate().normalize_or_zero());
            let turn = Some(matrix.to_scale_rotation_translation().1).filter(|turn| turn.is_finite());
            let turn = turn.map_or(Vec3::ZERO, |turn| turn.normalize().to_scaled_axis() * 1.0_f32.to_degrees());
            [matrix.w_axis.truncate(), right, up, back, turn, lens].map(|vector| vector.as_dvec3().to_array())
        };
        Ok(Followed { span, digest, is_orthographic, sample: Arc::new(sample) })
    }
}

/// Gives the rows of a selection's surface in any pose.
pub(super) fn poses(selection: &Selection, planned: &SceneHeader) -> Result<Poses, String> {
    if SceneFiles.header(selection)? != *planned {
        return Err(changed(&selection.asset));
    }
    let (selection, span, most_rows, frames) = (selection.clone(), planned.span, planned.rows, frames(selection)?);
    let first = Cast::of(frames.first(), &selection)?;
    let (fit, mut built) = (first.fit(selection.size), None::<(usize, Surface)>);
    Ok(Box::new(move |&Motion { now, before, dt }| {
        let (number, posed, change) = match &frames {
            Frames::Animated(_) => {
                // Just after a loop has started again, the moment before is taken from its start.
                let early = span.filter(|_| selection.loops).map_or(0.0, |[begin, _]| (begin - before.time).max(0.0));
                let posed = first.vertices(now.time);
                let later = (early > 0.0).then(|| first.vertices(now.time + early));
                let earlier = (before.time != now.time).then(|| first.vertices(before.time + early));
                let change = earlier.map(|earlier| difference(later.as_ref().unwrap_or(&posed), &earlier, 1.0));
                (0, posed, change)
            }
            Frames::Sequence(files) => {
                let (reached, last) = ((now.time * selection.rate + SLACK) as usize, files.len() - 1);
                let number = if selection.loops { reached % files.len() } else { reached.min(last) };
                let [own, other] = [number, if number == 0 { last.min(1) } else { number - 1 }]
                    .map(|at| Cast::of(&files[at], &selection));
                let (own, other) = (own?, other?);
                let is_playing = now.time > 0.0 && (selection.loops || reached <= last);
                let files_passed = (now.time - before.time) * selection.rate * if number == 0 { -1.0 } else { 1.0 };
                let posed = own.vertices(0.0);
                let change = (is_playing && own.has_triangles_of(&other))
                    .then(|| difference(&posed, &other.vertices(0.0), files_passed as f32));
                built.take_if(|(shown, _)| *shown != number);
                built.get_or_insert_with(|| (number, Surface::new(&own.scene, &own.objects, &posed)));
                (number, posed, change)
            }
        };
        let (_, surface) = built.get_or_insert_with(|| {
            (number, Surface::new(&first.scene, &first.objects, &first.vertices(span.map_or(0.0, |[begin, _]| begin))))
        });
        let [now, before] = [now, before].map(|placement| placed(placement) * fit);
        let velocity = |(index, [position, _]): (usize, &[Vec3; 2])| {
            let earlier = change.as_ref().map_or(*position, |change| position - change[index]);
            (now.transform_point3(*position) - before.transform_point3(earlier)) / dt as f32
        };
        let velocities: Vec<_> = posed.iter().enumerate().map(velocity).collect();
        let place = |[position, normal]: [Vec3; 2]| {
            [now.transform_point3(position), now.transform_vector3(normal).normalize_or_zero()]
        };
        let posed: Vec<_> = posed.into_iter().map(place).collect();
        if !posed.iter().all(|[position, _]| position.is_finite()) {
            return Err(format!("{} has a vertex that is not finite in this pose", selection.asset));
        }
        let rows = Some(surface.rows(&posed, &velocities)).filter(|rows| rows.len() <= most_rows);
        Ok(rows.ok_or_else(|| changed(&selection.asset))?.iter().flat_map(|row| row.to_array()).collect())
    }))
}

fn difference(later: &[[Vec3; 2]], earlier: &[[Vec3; 2]], scale: f32) -> Vec<Vec3> {
    later.iter().zip(earlier).map(|(later, earlier)| scale * (later[0] - earlier[0])).collect()
}

fn placed(Placement { angle, scale, position, .. }: Placement) -> Mat4 {
    let turn = Quat::from_rotation_y((angle % 360.0).to_radians() as f32);
    Mat4::from_scale_rotation_translation(Vec3::splat(scale as f32), turn, DVec3::from(position).as_vec3())
}

/// Where a selection's poses come from.
enum Frames {
    Animated(Asset),
    /// A file for each frame.
    Sequence(Vec<Asset>),
}

impl Frames {
    fn first(&self) -> &Asset {
        match self {
            Self::Animated(file) => file,
            Self::Sequence(files) => &files[0],
        }
    }
}

fn frames(selection: &Selection) -> Result<Frames, String> {
    let Asset::File(path) = &selection.asset else { return Ok(Frames::Animated(selection.asset.clone())) };
    let held = |step: u64| move |path: PathBuf| std::iter::repeat_n(Asset::File(path), step.min(1000) as usize);
    Ok(match Sequence::find(path).map_err(|error| error.to_string())? {
        Some(Sequence { paths, step, .. }) => Frames::Sequence(paths.into_iter().flat_map(held(step)).collect()),
        None => Frames::Animated(selection.asset.clone()),
    })
}

fn scene(asset: &Asset) -> Result<Arc<Scene>, String> {
    static KEPT: Mutex<VecDeque<(Asset, Stamp, Arc<Scene>)>> = Mutex::new(VecDeque::new());
    let (mut kept, now) = (KEPT.lock().unwrap_or_else(PoisonError::into_inner), stamp(asset));
    let scene =
        match kept.iter().position(|(known, then, _)| known == asset && *then == now).and_then(|at| kept.remove(at)) {
            Some((.., scene)) => scene,
            None => read_scene(source(asset)?).map_err(|error| error.to_string())?.into(),
        };
    kept.push_front((asset.clone(), now, scene.clone()));
    kept.truncate(MOST_KEPT);
    Ok(scene)
}

/// The triangles and the vertices of some objects.
fn size_of(scene: &Scene, objects: &[usize]) -> [usize; 2] {
    let meshes = || objects.iter().map(|&object| &scene.objects[object].mesh);
    [
        meshes().flat_map(|mesh| &mesh.parts).map(|part| part.triangles.len()).sum(),
        meshes().map(|mesh| mesh.vertices.len()).sum(),
    ]
}

/// What a selection comes to in one file.
struct Cast {
    scene: Arc<Scene>,
    objects: Vec<usize>,
    animation: Animation,
}

impl Cast {
    fn of(asset: &Asset, selection: &Selection) -> Result<Self, String> {
        let (scene, mut objects) = (scene(asset)?, Vec::new());
        let wanted = selection.objects.trim();
        // A name may have a comma in it.
        let names =
            if scene.node(wanted).is_some() { vec![wanted] } else { wanted.split(',').map(str::trim).collect() };
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            let found = Some(scene.objects_under(name)).filter(|found| !found.is_empty());
            objects.extend(found.ok_or_else(|| missing(asset, "object", name, scene.object_names()))?);
        }
        objects.extend((0..scene.objects.len()).filter(|_| wanted.is_empty()));
        objects.sort_unstable();
        objects.dedup();
        let animation = scene.animation(selection.animation.trim());
        let animation =
            animation.ok_or_else(|| missing(asset, "animation", &selection.animation, scene.animation_names()))?;
        Ok(Self { scene, objects, animation })
    }

    fn span(&self, is_moved: bool) -> Option<[f64; 2]> {
        self.animation.span().filter(|_| is_moved)
    }

    fn vertices(&self, time: f64) -> Vec<[Vec3; 2]> {
        let (pose, mut posed) = (self.scene.pose(&self.animation, time), Vec::new());
        self.objects.iter().for_each(|&object| pose.vertices(object, &mut posed));
        posed
    }

    fn has_triangles_of(&self, other: &Self) -> bool {
        let corners =
            |cast: &Self| Vec::from_iter(cast.objects.iter().flat_map(|&it| cast.scene.objects[it].mesh.triangles()));
        size_of(&self.scene, &self.objects) == size_of(&other.scene, &other.objects) && corners(self) == corners(other)
    }

    /// Stands the objects' first pose on the origin, with this longest side, unless it is 0.
    fn fit(&self, size: f64) -> Mat4 {
        let posed =
            if size > 0.0 { self.vertices(self.span(true).map_or(0.0, |[begin, _]| begin)) } else { Vec::new() };
        let (low, high) =
            posed.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), [at, _]| (low.min(*at), high.max(*at)));
        match (high - low).max_element() {
            longest if longest > 0.0 => {
                Mat4::from_scale(Vec3::splat(size as f32 / longest))
                    * Mat4::from_translation(-low.midpoint(high).with_y(low.y))
            }
            _ => Mat4::IDENTITY,
        }
    }
}

fn missing<'a>(asset: &Asset, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<_> = indexmap::IndexSet::<_>::from_iter(known.filter(|name| !name.is_empty())).into_iter().collect();
    let nearest = suggestion(name, known.iter().copied()).filter(|_| known.len() > MOST_LISTED);
    match &known[..known.len().min(MOST_LISTED)] {
        [] if name.is_empty() => format!("{asset} has no {what}"),
        [] => format!("{asset} has no {what} `{name}`, nor any other with a name"),
        listed => {
            let more = (known.len() > listed.len())
                .then(|| format!(" and {} more; {}", known.len() - listed.len(), nearest.unwrap_or_default()));
            format!("{asset} has no {what} `{name}`; it has `{}`{}", listed.join("`, `"), more.unwrap_or_default())
        }
    }
}
