//! Which of a graph's export options a render takes, and which options make no sense with its files.

use eddyline_graph::{Asset, ColourSpace, Diagnostic, Engine, ExportOptions, FrameRange};
use eddyline_io::{Format, Gamut};

use crate::destination::File;
use crate::{Destination, Effect, Error, encoder};

impl Effect {
    /// The graph's export options for a render of these files and frames, with paths from the working directory.
    ///
    /// Other files than its own are no loop unless they have its own frames, and even then a sheet only by a named export.
    pub fn export_options(&self, destinations: &[Destination], frames: Option<FrameRange>) -> ExportOptions {
        let mut options = self.document.export.options.clone();
        if !destinations.is_empty() {
            let has_own_frames = frames.is_none() || frames == self.document.export.frames;
            let can_be_sheet = |to| File::new(to, &self.graph).is_ok_and(|file| file.can_be_sheet());
            let stays_sheet = has_own_frames && self.followed.is_some() && destinations.iter().any(can_be_sheet);
            options.sheet = options.sheet.filter(|_| stays_sheet);
            options.loop_overlap = options.loop_overlap.filter(|_| has_own_frames);
        }
        if let Some(mesh) = &mut options.mesh
            && let Asset::File(path) = Asset::named(mesh, Some(&self.source))
        {
            *mesh = path.display().to_string();
        }
        options
    }
}

/// Whether more bits are asked for than the target reads of a PNG.
pub(crate) fn is_too_deep_for_png(options: &ExportOptions) -> bool {
    options.target == Some(Engine::Godot) && options.bits > Some(8)
}

/// Drops the options that none of the files can use. One that isn't the graph's `own` is refused instead.
pub(crate) fn sift(
    mut options: ExportOptions,
    own: &ExportOptions,
    files: &[File],
    frames: FrameRange,
) -> Result<ExportOptions, Error> {
    let png = files.iter().find(|file| file.format == Format::Png).filter(|_| is_too_deep_for_png(&options));
    if let Some(File { pattern, .. }) = png.filter(|_| unmet_need("bits", &options, files, frames).is_some()) {
        let error = Diagnostic::new(format!("Godot would keep only 8 bits of {pattern}"));
        return Err(Error::option("bits", error.help("write an .exr in its place, or use --bits 8")));
    }
    for name in ExportOptions::ALL.iter().map(|option| option.name) {
        let (Some(value), Some(need)) = (options.get(name), unmet_need(name, &options, files, frames)) else {
            continue;
        };
        if Some(&value) != own.get(name).as_ref() {
            return Err(Error::option(name, Diagnostic::new(format!("`{name}: {value}` needs {need}"))));
        }
        options.set(name, "none").expect("every option can be left out");
    }
    Ok(options)
}

fn unmet_need(name: &str, options: &ExportOptions, files: &[File], frames: FrameRange) -> Option<&'static str> {
    let any = |test: &dyn Fn(Format) -> bool| {
        files.iter().any(|file| !file.is_animation && !file.is_surface && test(file.format))
    };
    let has_bits = |bits| {
        let formats = files.iter().map(|file| if file.is_animation { Format::Exr } else { file.format });
        formats.flat_map(|format| encoder::depths(format, options)).any(|depth| depth.bits() == bits)
    };
    let is_wide = |file: &File| {
        encoder::gamut(file.format, options) != Gamut::Rec709 && (options.sheet.is_none() || !file.can_be_sheet())
    };
    let (is_met, need) = match (name, options.bits) {
        ("sheet", _) => (any(&Format::is_still), "a PNG, TGA, JPEG or EXR file"),
        ("crop", _) if options.crop == Some(false) => return None,
        ("sheet_size" | "fit" | "crop" | "tight" | "padding" | "pivot" | "supersample", _) => {
            (options.sheet.is_some(), "a `sheet`")
        }
        ("loop", _) => (frames.count() > 1, "more than one frame"),
        ("flow_scale", _) if !any(&|format| format != Format::Exr) => {
            (false, "another format than EXR, which holds vectors as they are")
        }
        ("green" | "flow_scale", _) => (
            any(&|format| format.is_still() || format.is_movie() || format == Format::Gltf),
            "a picture or a mesh of 2D outputs",
        ),
        ("bits", Some(8)) => (has_bits(8), "a file that has 8 bits, such as a PNG"),
        ("bits", Some(16)) => (has_bits(16), "a file that has 16 bits, such as a PNG or an EXR"),
        ("bits", _) => (has_bits(32), "a file that has 32 bits, such as an EXR"),
        ("colour_space", _) => match options.colour_space? {
            ColourSpace::Rec709 => return None,
            ColourSpace::Rec2020 => (files.iter().any(is_wide), "an EXR, a PNG, a JPEG or a video that is no sheet"),
            ColourSpace::AcesCg => (files.iter().any(is_wide), "an EXR that is no sheet"),
        },
        ("premultiplied", _) if options.premultiplied == Some(false) => {
            (any(&|format| format != Format::Exr), "another format than EXR, which is always premultiplied")
        }
        ("premultiplied", _) => (any(&Format::has_alpha), "a file with alpha, such as a PNG"),
        ("mute", _) => (any(&Format::has_sound), "an MP4, MOV or WebM file"),
        ("mesh" | "bake", _) => (any(&|format| format == Format::Gltf), "a .gltf or .glb file of 2D outputs"),
        _ => return None,
    };
    (!is_met).then_some(need)
}
