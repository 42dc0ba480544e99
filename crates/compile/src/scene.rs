//! What a graph asks of a scene file: which part of it, and where and when.

use std::sync::Arc;

use eddyline_graph::{Asset, Clock, Diagnostic, Expr, Numbers, Spline, Track};
use indexmap::IndexMap;

use crate::Request;
use crate::expanded::Argument;

/// The built-in kind of record whose fields are read here.
pub(crate) const RECORD: &str = "scene";
/// In seconds. Keys' times have been rounded, and a loop must not start again a frame late.
const SLACK: f64 = 1e-5;

/// Some of a scene's objects, and the animation that they play.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The file, or a pattern for a sequence of them.
    pub asset: Asset,
    /// Their names, between commas. With none, it is all of them.
    pub objects: String,
    /// Their names, between commas. With none, it is the first, and any others that move other nodes.
    pub animation: String,
    /// A sequence's files in each second.
    pub rate: f64,
    /// The longest side that they are scaled to, as they stand on the origin. At 0 they stay as they are.
    pub size: f64,
    /// Whether the animation starts again at its end.
    pub loops: bool,
    /// Whether it may have no faces.
    pub may_be_empty: bool,
}

/// What the compiler needs to know of a selection.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneHeader {
    /// The most rows that its surface fills.
    pub rows: usize,
    /// When its animation starts and ends, if that moves it.
    pub span: Option<[f64; 2]>,
    /// Tells its contents from any others.
    pub digest: String,
}

/// Where a scene is put, and how far into its animation it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// In seconds.
    pub time: f64,
    /// About y, in degrees.
    pub angle: f64,
    /// About its origin.
    pub scale: f64,
    /// Where its origin goes.
    pub position: [f64; 3],
}

impl Placement {
    fn of(first: Numbers, position: Numbers) -> Self {
        Self {
            time: first[0],
            angle: first[1],
            scale: first[2],
            position: [0, 1, 2].map(|axis| position.component(axis)),
        }
    }
}

/// A placement, and that of `dt` seconds before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// The placement.
    pub now: Placement,
    /// The earlier one, but for any jump since.
    pub before: Placement,
    /// The time between them.
    pub dt: f64,
}

/// A [`Motion`] as a function of the clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Staging(pub(crate) [Expr; 4]);

impl Staging {
    /// Its value at one moment.
    pub fn at(&self, clock: &Clock) -> Motion {
        let [a, b, c, d] = self.0.each_ref().map(|part| part.evaluate(clock));
        let (now, before) = (Placement::of(a, b), Placement::of(c, d));
        Motion { now, before, dt: if now == before { 1.0 } else { clock.dt } }
    }
}

/// A node or a camera of a scene, to be followed.
#[derive(Clone)]
pub struct Followed {
    /// As [`SceneHeader::span`].
    pub span: Option<[f64; 2]>,
    /// As [`SceneHeader::digest`].
    pub digest: String,
    /// Whether it is a camera whose rays are parallel.
    pub is_orthographic: bool,
    /// A vector for each of [`Followed::FIELDS`].
    pub sample: Arc<dyn Fn(Placement) -> [[f64; 3]; 6] + Send + Sync>,
}

impl Followed {
    /// Where it is; its three axes, each of length 1; its rotation, as an axis times degrees; and a camera's shift right
    /// and up, then half its height.
    pub const FIELDS: [&str; 6] = ["position", "right", "up", "back", "turn", "lens"];
}

/// A straight piece, by its ends.
type Segment = [[f64; 3]; 2];

/// What an editor shows of a selection.
#[derive(Clone)]
pub struct Sketch {
    /// As [`SceneHeader::span`].
    pub span: Option<[f64; 2]>,
    /// Those of the nodes in its file.
    pub names: Vec<String>,
    /// Its bones or its box at a time in its animation, before it is placed.
    pub lines: Arc<dyn Fn(f64) -> Vec<Segment> + Send + Sync>,
}

impl std::fmt::Debug for Sketch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sketch").field("span", &self.span).field("names", &self.names).finish_non_exhaustive()
    }
}

/// Looks into scene files.
pub trait Scenes {
    /// The meshes of a selection.
    fn header(&self, selection: &Selection) -> Result<SceneHeader, String>;
    /// The node of this name; or with `is_camera`, the camera, which is the first if there is no name.
    fn follow(&self, selection: &Selection, name: &str, is_camera: bool) -> Result<Followed, String>;
    /// The outline of a selection.
    fn sketch(&self, selection: &Selection) -> Result<Sketch, String>;
    /// The line of this name, or the first if there is no name; or else the way that the node of this name travels.
    fn spline(
        &self,
        selection: &Selection,
        name: &str,
        placement: Placement,
        keeps_corners: bool,
    ) -> Result<Spline, String>;
}

/// A record of the kind [`RECORD`].
pub(crate) struct SceneRecord<'a>(pub &'a IndexMap<String, Argument>);

impl SceneRecord<'_> {
    /// Whether one of its fields has been reported as faulty.
    pub fn is_broken(&self) -> bool {
        self.0.values().any(|field| matches!(field, Argument::Broken))
    }

    fn text(&self, name: &str) -> (&String, &Asset) {
        let Argument::Text(text, asset) = &self.0[name] else { unreachable!("`{name}` has been fitted to its type") };
        (text, asset)
    }

    fn numbers(&self, name: &str) -> Expr {
        let Argument::Numbers(numbers) = &self.0[name] else { unreachable!("`{name}` has no pin") };
        numbers.clone()
    }

    pub fn selection(&self, request: &Request<'_>) -> Result<Selection, Diagnostic> {
        let constant = |name| {
            let refusal = || Diagnostic::new(format!("its `{name}` shapes the plan, so it can't change with time"));
            self.numbers(name).constant().map(|numbers| numbers[0]).ok_or_else(refusal)
        };
        let own_rate = request.settings.fps / request.settings.time_scale;
        Ok(Selection {
            asset: self.text("file").1.clone(),
            objects: self.text("objects").0.clone(),
            animation: self.text("animation").0.clone(),
            rate: Some(constant("rate")?).filter(|&rate| rate > 0.0).unwrap_or(own_rate),
            size: constant("size")?,
            loops: self.text("ends").0 == "loop",
            may_be_empty: constant("may_be_empty")? != 0.0,
        })
    }

    /// The time, the angle and the scale of a [`Placement`], and then its position.
    fn placement(&self, span: Option<[f64; 2]>, request: &Request<'_>) -> Result<[Expr; 2], Diagnostic> {
        let apply = |operator, a, b| Expr::apply(operator, vec![a, b]);
        let clock = Expr::of_clock("time").expect("the clock has a time");
        let played = apply("+", self.numbers("start"), apply("*", self.numbers("speed"), clock)?)?;
        let time = match span {
            None => 0.0.into(),
            Some([begin, end]) => {
                let passed = if request.settings.file_numbers { apply("-", played, begin.into())? } else { played };
                if end > begin && self.text("ends").0 == "loop" {
                    let looped = apply("%", apply("+", passed, SLACK.into())?, (end - begin).into())?;
                    apply("+", (begin - SLACK).into(), looped)?
                } else {
                    Expr::apply("clamp", vec![apply("+", begin.into(), passed)?, begin.into(), end.into()])?
                }
            }
        };
        let position = apply("+", self.numbers("position"), Expr::join(vec![0.0.into(); 3])?)?;
        Ok([Expr::join(vec![time, self.numbers("angle"), self.numbers("scale")])?, position])
    }

    pub fn staging(
        &self,
        span: Option<[f64; 2]>,
        is_ahead: bool,
        request: &Request<'_>,
    ) -> Result<Staging, Diagnostic> {
        let [a, b] = self.placement(span, request)?.map(|part| if is_ahead { part.ahead() } else { part });
        Ok(Staging([a.clone(), b.clone(), a.rewound()?, b.rewound()?]))
    }

    /// One of its lines, or the way that one of its nodes travels.
    pub fn spline(&self, name: &str, keeps_corners: bool, request: &Request<'_>) -> Result<Spline, Diagnostic> {
        let (selection, parts) = (self.selection(request)?, self.placement(None, request)?);
        let [Some(first), Some(position)] = parts.each_ref().map(Expr::constant) else {
            return Err(Diagnostic::new(
                "a path stays still, so its scene's `position`, `angle` and `scale` can't change with time",
            ));
        };
        let found = request.scenes.spline(&selection, name, Placement::of(first, position), keeps_corners);
        found.map_err(|why| selection.asset.refusal(why))
    }

    /// The fields of one of its nodes or cameras, as functions of the clock.
    pub fn follow(
        &self,
        name: &str,
        is_camera: bool,
        request: &Request<'_>,
    ) -> Result<IndexMap<String, Argument>, Diagnostic> {
        let selection = self.selection(request)?;
        let followed =
            request.scenes.follow(&selection, name, is_camera).map_err(|why| selection.asset.refusal(why))?;
        let placement = self.placement(followed.span, request)?;
        let mut fields = IndexMap::new();
        for (index, field) in Followed::FIELDS.into_iter().enumerate() {
            let (sample, name) =
                (followed.sample.clone(), format!("{field} of {name} in {} {}", followed.digest, selection.describe()));
            let track = Track::new(name, 3, move |parts| {
                Numbers::new(&sample(Placement::of(parts[0], parts[1]))[index]).expect("a vector has three numbers")
            });
            fields.insert(field.into(), Argument::Numbers(Expr::track(track, placement.to_vec())?));
        }
        fields.insert("is_orthographic".into(), Argument::Numbers(f64::from(followed.is_orthographic).into()));
        Ok(fields)
    }
}

impl Selection {
    /// All but where its file is.
    pub(crate) fn describe(&self) -> String {
        format!("{:?}", (&self.objects, &self.animation, self.rate, self.size, self.loops))
    }
}
