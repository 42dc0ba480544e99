//! What a render writes and how: the same options in a graph file, on the command line and in the editor.

use std::fmt::{self, Display};

use indexmap::IndexMap;

use crate::{FrameRange, Placed, Value};

/// A graph's own output settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Export {
    /// The frames to render.
    pub frames: Option<FrameRange>,
    /// Whether those hold only where the graph plays no footage.
    pub yields_to_footage: bool,
    /// Paths from the graph file, each under the names of the outputs that it holds, as `flow,foam`.
    pub files: IndexMap<String, Placed<String>>,
    /// How they are written.
    pub options: ExportOptions,
}

impl Export {
    /// The frames that it asks for whatever footage the graph plays.
    pub fn fixed_frames(&self) -> Option<FrameRange> {
        self.frames.filter(|_| !self.yields_to_footage)
    }

    /// The outputs that a key of `files` names.
    pub fn names(key: &str) -> impl Iterator<Item = &str> {
        key.split(',').map(str::trim)
    }

    /// The first file that holds an output.
    pub fn file_of(&self, output: &str) -> Option<&Placed<String>> {
        self.files.iter().find(|(key, _)| Self::names(key).any(|name| name == output)).map(|(_, path)| path)
    }

    /// Follows an output to its new name, or with none, drops it and any file that held nothing else.
    pub(crate) fn rename(&mut self, old: &str, new: Option<&str>) {
        let renamed = std::mem::take(&mut self.files).into_iter().map(|(key, path)| {
            let names = Self::names(&key).filter_map(|name| if name == old { new } else { Some(name) });
            (names.collect::<Vec<_>>().join(","), path)
        });
        self.files = renamed.filter(|(key, _)| !key.is_empty()).collect();
    }
}

/// An export that a render asks for by name. It inherits nothing from the graph's plain one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedExport {
    /// What it is for.
    pub description: String,
    /// Values for the graph's parameters and settings, each of a sort that [can be typed](Value::typed).
    pub set: IndexMap<String, Placed<Value>>,
    /// What it writes.
    pub export: Export,
}

/// One of the [`ExportOptions`], as it is shown to people.
#[derive(Clone, Copy, Debug)]
pub struct ExportOption {
    /// Its name in a graph file. The flag has `-` for `_`.
    pub name: &'static str,
    /// The form of its value.
    pub takes: &'static str,
    /// What the flag means with no value, if it can go without.
    pub bare: Option<&'static str>,
    /// What it does.
    pub help: &'static str,
}

/// Declares each option once: its field, its name, its flag and its parser.
macro_rules! options {
    ($(#[doc = $help:literal] $field:ident: $ty:ty = ($name:literal, $takes:literal, $bare:expr, $parse:expr),)*) => {
        /// How a render's files are written. What is absent has its default.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct ExportOptions {
            $(#[doc = $help] pub $field: Option<$ty>,)*
        }

        impl ExportOptions {
            /// Every option.
            pub const ALL: &[ExportOption] =
                &[$(ExportOption { name: $name, takes: $takes, bare: $bare, help: $help.trim_ascii() },)*];

            /// Gives an option a value as it is typed, or with `none` takes its value away.
            pub fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
                let given = Some(text.trim()).filter(|text| !text.eq_ignore_ascii_case("none"));
                let refusal = |wanted: String| format!("`{name}` must be {wanted}, not `{text}`");
                match name {
                    $($name => self.$field = given.map($parse).transpose().map_err(refusal)?,)*
                    _ => return Err(format!("there is no export option `{name}`")),
                }
                Ok(())
            }

            /// An option's value as it would be typed, if it has one.
            pub fn get(&self, name: &str) -> Option<String> {
                match name {
                    $($name => self.$field.as_ref().map(<$ty>::to_string),)*
                    _ => None,
                }
            }
        }
    };
}

options! {
    /// Pack the frames into a flipbook sheet of this many cells
    sheet: Size = ("sheet", "COLUMNSxROWS", None, |text| Size::parse(text, 256)),
    /// The size of the whole sheet, in texels
    sheet_size: Size = ("sheet_size", "WIDTHxHEIGHT", None, |text| Size::parse(text, 16384)),
    /// Fit any number of frames into the cells: evenly, mostly early, or through rising shares of the time
    fit: Fit = ("fit", "even|early|SHARES", Some("even"), Fit::parse),
    /// Crop the cells to the bounds of all frames together
    crop: bool = ("crop", "BOOL", Some("true"), switch),
    /// Fit each frame to its cell, for a shader that undoes it: always, or only when a target's shader is written
    tight: Tight = ("tight", "always|with_shader", Some("always"), Tight::parse),
    /// Empty texels inside each cell's edge
    padding: u32 = ("padding", "TEXELS", None, |text| whole(text, 0, 256)),
    /// The point that stays still, from 0 to 1 across the picture and up it
    pivot: Pivot = ("pivot", "X,Y", None, Pivot::parse),
    /// Render a sheet's frames this many times larger, and average them down
    supersample: u32 = ("supersample", "FACTOR", None, |text| whole(text, 1, 4)),
    /// Make the frames a seamless loop, with an overlap of this share of it
    loop_overlap: f64 = ("loop", "OVERLAP", Some("0.5"), overlap),
    /// Follow a program's conventions, and write what it needs to play the files
    target: Engine = ("target", "unity|unreal|godot|blender", None, Engine::parse),
    /// Which way green points in flow, motion and normal maps, whatever the target
    green: Green = ("green", "up|down", None, Green::parse),
    /// Bits in a sample: 8 or 16 for PNG, 16 or 32 for EXR
    bits: u8 = ("bits", "8|16|32", None, bits),
    /// The primaries that colour is written in, and tagged with
    colour_space: ColourSpace = ("colour_space", "rec709|rec2020|acescg", None, ColourSpace::parse),
    /// Leave colour multiplied by alpha
    premultiplied: bool = ("premultiplied", "BOOL", Some("true"), switch),
    /// Leave the footage's sound out of a video
    mute: bool = ("mute", "BOOL", Some("true"), switch),
    /// The speed that a flow map's full channel stands for, auto for the largest, or a percentile such as 99%
    flow_scale: FlowScale = ("flow_scale", "SPEED|auto|PERCENT%", None, FlowScale::parse),
    /// The mesh that a glTF file bakes its outputs into
    mesh: String = ("mesh", "PATH", None, path),
    /// Where a mesh keeps what is baked: in its vertex colours or a spare UV channel
    bake: Bake = ("bake", "colour|uv", None, Bake::parse),
}

impl ExportOptions {
    /// Whether each frame is fitted to its cell.
    pub fn is_tight(&self) -> bool {
        let has_shader = matches!(self.target, Some(Engine::Unity | Engine::Unreal | Engine::Godot));
        self.tight.is_some_and(|tight| tight == Tight::Always || has_shader)
    }

    /// Which way green points in flow maps and motion vectors. Unreal's and Godot's UVs run downwards.
    pub fn flow_green(&self) -> Green {
        let is_down = matches!(self.target, Some(Engine::Unreal | Engine::Godot));
        self.green.unwrap_or(if is_down { Green::Down } else { Green::Up })
    }

    /// Which way green points in normal maps.
    pub fn normal_green(&self) -> Green {
        self.green.unwrap_or(if self.target == Some(Engine::Unreal) { Green::Down } else { Green::Up })
    }
}

/// Declares a choice whose variants are written as words.
macro_rules! words {
    ($(#[doc = $help:literal] $choice:ident { $(#[doc = $about:literal] $variant:ident = $word:literal,)* })*) => {$(
        #[doc = $help]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $choice {
            $(#[doc = $about] $variant,)*
        }

        impl $choice {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            fn parse(text: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|choice| choice.to_string().eq_ignore_ascii_case(text));
                found.copied().ok_or_else(|| format!("one of {}", [$($word),*].join(", ")))
            }
        }

        impl Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $word,)* })
            }
        }
    )*};
}

words! {
    /// The program that files are made for.
    Engine {
        /// Unity.
        Unity = "unity",
        /// Unreal Engine.
        Unreal = "unreal",
        /// Godot.
        Godot = "godot",
        /// Blender.
        Blender = "blender",
    }
    /// The primaries of a file's colours.
    ColourSpace {
        /// Those of sRGB and HD video.
        Rec709 = "rec709",
        /// Those of UHD video.
        Rec2020 = "rec2020",
        /// The working space of ACES.
        AcesCg = "acescg",
    }
    /// Which way a map's green channel points.
    Green {
        /// Up the picture.
        Up = "up",
        /// Down the picture.
        Down = "down",
    }
    /// When each frame is fitted to its cell, which an engine's own flipbook node can't play.
    Tight {
        /// Whatever plays it.
        Always = "always",
        /// If the target gets a shader.
        WithShader = "with_shader",
    }
    /// Where a mesh keeps a baked map.
    Bake {
        /// In its vertex colours.
        Colour = "colour",
        /// In a spare UV channel.
        Uv = "uv",
    }
}

/// A count across and a count down, written `8x4`, or `8` for both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Columns, or a width.
    pub across: u32,
    /// Rows, or a height.
    pub down: u32,
}

impl Size {
    fn parse(text: &str, most: u32) -> Result<Self, String> {
        let (across, down) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
        let size = whole(across, 1, most).and_then(|across| Ok(Self { across, down: whole(down, 1, most)? }));
        size.map_err(|_| format!("two whole numbers from 1 to {most}, joined by x"))
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.across, self.down)
    }
}

/// How a stretch of time is spread over a sheet's cells.
#[derive(Clone, Debug, PartialEq)]
pub enum Fit {
    /// In equal steps.
    Even,
    /// With half of the cells on the first quarter of the time.
    Early,
    /// Through these shares of the time, which rise from 0 to 1 and are spaced evenly over the cells.
    Through(Vec<f64>),
}

impl Fit {
    /// The share of the time that has passed at a share of the cells.
    pub fn time_at(&self, share: f64) -> f64 {
        match self {
            Self::Even => share,
            Self::Early => share * share,
            Self::Through(times) => {
                let place = share * (times.len() - 1) as f64;
                let before = (place as usize).min(times.len() - 2);
                times[before] + (times[before + 1] - times[before]) * (place - before as f64)
            }
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        match (text.to_lowercase().as_str(), numbers(text).as_deref()) {
            ("even", _) => Ok(Self::Even),
            ("early", _) => Ok(Self::Early),
            (_, Some(times @ [0.0, .., 1.0])) if times.is_sorted_by(|a, b| a < b) => Ok(Self::Through(times.into())),
            _ => Err("even, early, or numbers that rise from 0 to 1, such as 0,0.1,0.4,1".into()),
        }
    }
}

impl Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Even => f.write_str("even"),
            Self::Early => f.write_str("early"),
            Self::Through(times) => f.write_str(&times.iter().map(f64::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

/// A point of a picture, from 0 to 1 across it and up it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pivot(pub [f64; 2]);

impl Pivot {
    fn parse(text: &str) -> Result<Self, String> {
        match numbers(text).as_deref() {
            Some(&[x @ 0.0..=1.0, y @ 0.0..=1.0]) => Ok(Self([x, y])),
            _ => Err("two numbers from 0 to 1, such as 0.5,0".into()),
        }
    }
}

impl Display for Pivot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0[0], self.0[1])
    }
}

/// The speed that a flow map's full channel stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlowScale {
    /// The largest component in any frame.
    Auto,
    /// The speed that so many in a hundred of the texels that move stay within, over all frames.
    Percentile(f64),
    /// This one.
    Fixed(f64),
}

impl FlowScale {
    fn parse(text: &str) -> Result<Self, String> {
        match (text.parse(), text.strip_suffix('%').map(|percent| percent.trim().parse())) {
            (Ok(speed @ 1e-9..=1e9), _) => Ok(Self::Fixed(speed)),
            (_, Some(Ok(percent @ 1.0..=100.0))) => Ok(Self::Percentile(percent)),
            _ if text.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            _ => Err("auto, a speed from 1e-9 to 1e9, or a percentile from 1% to 100%".into()),
        }
    }
}

impl Display for FlowScale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Percentile(percent) => write!(f, "{percent}%"),
            Self::Fixed(speed) => speed.fmt(f),
        }
    }
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

fn whole(text: &str, least: u32, most: u32) -> Result<u32, String> {
    let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("a whole number from {least} to {most}"))
}

fn switch(text: &str) -> Result<bool, String> {
    text.to_lowercase().parse().map_err(|_| "true or false".into())
}

fn overlap(text: &str) -> Result<f64, String> {
    let share = text.parse().ok().filter(|share| *share > 0.0 && *share <= 1.0);
    share.ok_or_else(|| "a share above 0 and up to 1".into())
}

fn bits(text: &str) -> Result<u8, String> {
    text.parse().ok().filter(|bits| [8, 16, 32].contains(bits)).ok_or_else(|| "8, 16 or 32".into())
}

fn path(text: &str) -> Result<String, String> {
    if text.is_empty() { Err("a path".into()) } else { Ok(text.into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fit_runs_from_the_start_to_the_end_through_its_points() {
        let times = |text| [0.0, 0.25, 0.5, 1.0].map(|share| Fit::parse(text).unwrap().time_at(share));
        assert_eq!(times("even"), [0.0, 0.25, 0.5, 1.0]);
        assert_eq!(times("Early"), [0.0, 0.0625, 0.25, 1.0]);
        assert_eq!(times("0, 0.75, 1"), [0.0, 0.375, 0.75, 1.0]);
    }

    #[test]
    fn a_packed_file_follows_its_outputs() {
        let files = ["flow,foam", "foam"].map(|key| (key.to_owned(), String::new().into()));
        let mut export = Export { files: files.into(), ..Export::default() };
        export.rename("flow", Some("current"));
        assert!(export.files.keys().eq(["current,foam", "foam"]));
        export.rename("foam", None);
        assert!(export.files.keys().eq(["current"]));
    }
}
