//! The memory that a set of sheets takes. The frames wait on disk, and only one file's sheets are whole at a time,
//! with the two that are replayed.

use eddyline_flipbook::{Needs, Vec4};
use eddyline_io::Format;

use super::Sheets;
use super::cast::{Cast, Part};
use crate::destination::File;
use crate::encoder;

/// A frame is being read back, waiting for the writer, in its hands, and in the recorder's.
const FRAMES_IN_FLIGHT: u64 = 4;

/// In bytes.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    /// With one thread at work on the cells.
    pub least: u64,
    /// For each further one.
    pub per_thread: u64,
}

impl Memory {
    pub fn of(Sheets { files, options, .. }: &Sheets, cast: &Cast, needs: Needs) -> Self {
        let of_part = |file: &File, part: Part| {
            cast.channels(part) as u64 * u64::from(encoder::depth(file.format, cast.role(part), options).bits() / 8)
        };
        let (mut replayed, mut largest_file) = (0, 0);
        for (file, parts) in files.iter().zip(&cast.parts) {
            let sheets: u64 = parts.iter().map(|&part| of_part(file, part)).sum();
            // An encoder holds the file's samples or their compressed bytes, or for some formats both.
            let encoded =
                if matches!(file.format, Format::Tga | Format::Jpeg) { 8 } else { sheets.next_multiple_of(4) };
            largest_file = largest_file.max(replayed + sheets + encoded);
            let kept = parts.iter().filter(|part| matches!(part, Part::Layer(0) | Part::Vectors));
            replayed += kept.map(|&part| of_part(file, part)).sum::<u64>();
        }
        let pictures = || cast.texels().map(|texels| texels * size_of::<Vec4>() as u64);
        let work = if cast.has_motion() { needs.to_check.max(needs.to_fit) } else { needs.to_check };
        let per_thread = pictures().max().unwrap_or_default() + work;
        let finishing = needs.texels * largest_file + needs.to_bleed + per_thread;
        Self { least: finishing.max(FRAMES_IN_FLIGHT * pictures().sum::<u64>()), per_thread }
    }
}
