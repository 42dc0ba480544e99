//! What a map says of itself, in a PNG's text chunks, an EXR's attributes, or another file's comment.

use crate::{Coding, Layer};

const FLOW_SCALE: &str = "eddyline:flow_scale";
const MOTION_SCALE: &str = "eddyline:motion_scale";
const GREEN: &str = "eddyline:green";

/// How to decode the vectors in a file. Other programs' files record nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recorded {
    /// The speed that a flow's full channel stands for.
    pub flow_scale: Option<f32>,
    /// The displacement that a motion's full channel stands for.
    pub motion_scale: Option<f32>,
    /// Whether green points down: the flow's if there is one, then the motion's, then the normal's.
    pub is_green_down: Option<bool>,
}

impl Recorded {
    /// What a file of these layers records.
    pub fn of(layers: &[Layer]) -> Self {
        let (mut flow, mut motion, mut normal) = (None, None, None);
        for layer in layers.iter().rev() {
            match layer.coding {
                Coding::Flow { scale, is_green_down } => flow = Some((scale, is_green_down)),
                Coding::Motion { scale, is_green_down } => motion = Some((scale, is_green_down)),
                Coding::Normal { is_green_down } => normal = Some(is_green_down),
                Coding::Colour(..) | Coding::Linear | Coding::Z => {}
            }
        }
        let is_green_down = flow.or(motion).unzip().1.or(normal);
        Self { flow_scale: flow.unzip().0, motion_scale: motion.unzip().0, is_green_down }
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (&'static str, String)> {
        let scale = |key, scale: Option<f32>| Some((key, scale?.to_string()));
        let green = self.is_green_down.map(|is_down| (GREEN, if is_down { "down" } else { "up" }.into()));
        [scale(FLOW_SCALE, self.flow_scale), scale(MOTION_SCALE, self.motion_scale), green].into_iter().flatten()
    }

    /// The entries on one line, if there are any.
    pub(crate) fn comment(self) -> Option<String> {
        self.entries().map(|(key, text)| format!("{key}={text}")).reduce(|line, entry| line + " " + &entry)
    }

    /// The entries in a comment, which may be anyone's.
    pub(crate) fn in_comment(comment: &[u8]) -> Result<Self, String> {
        let comment = String::from_utf8_lossy(comment);
        Self::parse(|key| comment.split(' ').find_map(|entry| Some(entry.strip_prefix(key)?.strip_prefix('=')?.into())))
    }

    /// `entry` finds a key's text. The error is an entry that makes no sense.
    pub(crate) fn parse(entry: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let nonsense = |key, text| format!("its {key} is `{text}`");
        let scale = |key| {
            let parse = |text: String| match text.trim().parse::<f32>() {
                Ok(scale) if scale > 0.0 && scale.is_finite() => Ok(scale),
                _ => Err(nonsense(key, text)),
            };
            entry(key).map(parse).transpose()
        };
        let green = entry(GREEN).map(|text| match text.trim().to_lowercase().as_str() {
            way @ ("up" | "down") => Ok(way == "down"),
            _ => Err(nonsense(GREEN, text)),
        });
        Ok(Self {
            flow_scale: scale(FLOW_SCALE)?,
            motion_scale: scale(MOTION_SCALE)?,
            is_green_down: green.transpose()?,
        })
    }
}
