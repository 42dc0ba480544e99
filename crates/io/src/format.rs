//! The output formats, and which one a path asks for.

use std::path::Path;

use crate::{Depth, Error, Gamut};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// An RGBA still of 8 or 16 bits.
    Png,
    /// An 8-bit RGBA still.
    Tga,
    /// A lossy still with no alpha.
    Jpeg,
    /// A still of floats, with any number of layers.
    Exr,
    /// A looping animation with no alpha.
    Gif,
    /// H.264 video with no alpha.
    Mp4,
    /// ProRes 4444 video with alpha.
    Mov,
    /// VP9 video with alpha.
    Webm,
    /// An OpenVDB volume of several grids.
    Vdb,
    /// A mesh, as JSON or binary glTF.
    Gltf,
    /// A NumPy array of float32.
    Npy,
    /// A table with a row for each frame, or for each point.
    Csv,
    /// Points with attributes, or a surface.
    Ply,
    /// A surface, as Wavefront's text.
    Obj,
}

impl Format {
    pub(crate) const EXTENSIONS: [(&str, Self); 16] = [
        ("png", Self::Png),
        ("tga", Self::Tga),
        ("jpg", Self::Jpeg),
        ("jpeg", Self::Jpeg),
        ("exr", Self::Exr),
        ("gif", Self::Gif),
        ("mp4", Self::Mp4),
        ("mov", Self::Mov),
        ("webm", Self::Webm),
        ("vdb", Self::Vdb),
        ("gltf", Self::Gltf),
        ("glb", Self::Gltf),
        ("npy", Self::Npy),
        ("csv", Self::Csv),
        ("ply", Self::Ply),
        ("obj", Self::Obj),
    ];

    /// The format that the path's extension names, in any letter case.
    pub fn of(path: &Path) -> Result<Format, Error> {
        let extension = path.extension().unwrap_or_default();
        let found = Self::EXTENSIONS.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        found.map(|(_, format)| format).ok_or_else(|| Error::UnknownExtension { path: path.to_owned() })
    }

    /// Whether a file holds one picture.
    pub fn is_still(self) -> bool {
        matches!(self, Self::Png | Self::Tga | Self::Jpeg | Self::Exr)
    }

    /// Whether a file holds pictures that play.
    pub fn is_movie(self) -> bool {
        matches!(self, Self::Gif | Self::Mp4 | Self::Mov | Self::Webm)
    }

    /// Whether a file can hold sound.
    pub fn has_sound(self) -> bool {
        matches!(self, Self::Mp4 | Self::Mov | Self::Webm)
    }

    /// Whether its pictures have a fourth channel.
    pub fn has_alpha(self) -> bool {
        matches!(self, Self::Png | Self::Tga | Self::Exr | Self::Mov | Self::Webm)
    }

    /// The depths that it can be given samples in, coarsest first.
    pub fn depths(self) -> &'static [Depth] {
        match self {
            Self::Tga | Self::Jpeg | Self::Gif | Self::Mp4 | Self::Webm => &[Depth::Eight],
            Self::Png => &[Depth::Eight, Depth::Sixteen],
            Self::Mov => &[Depth::Sixteen],
            Self::Exr | Self::Vdb => &[Depth::Half, Depth::Float],
            Self::Gltf | Self::Npy | Self::Csv | Self::Ply | Self::Obj => &[Depth::Float],
        }
    }

    /// Whether it can hold colour in these primaries, and say so. ACEScg is linear, and so needs floats.
    pub fn has_gamut(self, gamut: Gamut) -> bool {
        match gamut {
            Gamut::Rec709 => true,
            Gamut::Rec2020 => matches!(self, Self::Exr | Self::Png | Self::Jpeg | Self::Mp4 | Self::Mov | Self::Webm),
            Gamut::AcesCg => self == Self::Exr,
        }
    }

    /// Refuses a picture that it cannot hold.
    pub fn check_size(self, path: &Path, width: u32, height: u32) -> Result<(), Error> {
        let most = match self {
            // The format allows 65535, but libjpeg, and so most viewers, stop here.
            Self::Jpeg => 65_500,
            Self::Tga | Self::Gif => u16::MAX.into(),
            _ => i32::MAX as u32,
        };
        if width.min(height) > 0 && width.max(height) <= most {
            return Ok(());
        }
        let detail = format!("the picture is {width}x{height}, and this format holds 1 to {most} pixels a side");
        Err(Error::unencodable(path, detail))
    }
}
