//! Chooses how a picture file stores each output, from its role, the file's format and the options.

use std::borrow::Cow;

use eddyline_compile::{Encoding, Output, Plan, Wanted};
use eddyline_graph::{ColourSpace, Diagnostic, Engine, ExportOptions, FlowScale, FrameIndex, Green, Role};
use eddyline_io::{Alpha, Clipping, Coding, Depth, Format, Gamut, Layer, Picture, Raster, Recorded, Speeds};

use crate::destination::File;
use crate::frames::Contents;
use crate::sinks::{Frame, Order};
use crate::{Error, Report, Stored, WrittenPicture};

/// The share of a picture's width that a full channel of motion stands for, unless something moves further.
const USUAL_MOTION: f32 = 1.0 / 16.0;

/// Asks the GPU for finished pixels where they would be plain 8-bit sRGB, and otherwise for numbers.
pub(crate) fn wanted(file: &File, options: &ExportOptions) -> Vec<Wanted> {
    let is_plain = file.outputs.len() == 1
        && depth(file.format, Role::Colour, options) == Depth::Eight
        && gamut(file.format, options) == Gamut::Rec709
        && options.loop_overlap.is_none();
    file.wanted(match alpha(file.format, options) {
        Alpha::Straight if is_plain => Encoding::Picture,
        Alpha::OverBlack if is_plain => Encoding::OpaquePicture,
        _ => Encoding::Pixels,
    })
}

/// A picture's width and height.
pub(crate) fn size(output: &Output) -> [u32; 2] {
    let [width, height, _] = output.space.expect("a picture has a grid").resolution;
    [width, height]
}

/// The numbers of an output that was wanted as pixels.
pub(crate) fn raster(output: &Output, contents: &Contents) -> Raster {
    let [width, height] = size(output);
    Raster { width, height, channels: output.channels, values: contents.array().values.clone() }
}

/// The depths that a format has, as far as the target reads them. Godot keeps only 8 bits of a PNG.
pub(crate) fn depths(format: Format, options: &ExportOptions) -> &'static [Depth] {
    if (format, options.target) == (Format::Png, Some(Engine::Godot)) { &[Depth::Eight] } else { format.depths() }
}

/// The depth nearest to `bits`. With none, half floats serve light, but not heights or speeds. They never serve Z.
pub(crate) fn depth(format: Format, role: Role, options: &ExportOptions) -> Depth {
    if (format, role) == (Format::Exr, Role::Depth) {
        return Depth::Float;
    }
    let usual = if format == Format::Exr && matches!(role, Role::Data | Role::Distance | Role::Flow) { 32 } else { 8 };
    let depths = depths(format, options).iter().copied();
    depths.min_by_key(|depth| depth.bits().abs_diff(options.bits.unwrap_or(usual))).expect("a format has a depth")
}

/// The primaries that are asked for, if the format can be tagged with them.
pub(crate) fn gamut(format: Format, options: &ExportOptions) -> Gamut {
    let wanted = match options.colour_space {
        None | Some(ColourSpace::Rec709) => Gamut::Rec709,
        Some(ColourSpace::Rec2020) => Gamut::Rec2020,
        Some(ColourSpace::AcesCg) => Gamut::AcesCg,
    };
    if format.has_gamut(wanted) { wanted } else { Gamut::Rec709 }
}

/// Whether an output's scale in a file comes from its own vectors, in all the frames.
pub(crate) fn is_measured(format: Format, role: Role, options: &ExportOptions) -> bool {
    let is_given = format == Format::Exr || matches!(options.flow_scale, Some(FlowScale::Fixed(_)));
    matches!(role, Role::Flow | Role::Motion) && !is_given
}

/// How an output of some `width` is stored. `speeds` are its own, if it [is measured](is_measured).
pub(crate) fn coding(format: Format, role: Role, options: &ExportOptions, width: u32, speeds: &Speeds) -> Coding {
    let is_green_down = options.flow_green() == Green::Down;
    let scale = |usual: f32| match options.flow_scale {
        _ if format == Format::Exr => 1.0,
        Some(FlowScale::Fixed(speed)) => speed as f32,
        Some(FlowScale::Auto) => speeds.largest().unwrap_or(usual),
        Some(FlowScale::Percentile(percent)) => speeds.percentile(percent).unwrap_or(usual),
        None => speeds.largest().map_or(usual, |largest| largest.max(usual)),
    };
    match role {
        Role::Colour => Coding::Colour(alpha(format, options), gamut(format, options)),
        Role::Depth if format == Format::Exr => Coding::Z,
        Role::Data | Role::Depth | Role::Distance | Role::SixWayA | Role::SixWayB | Role::Assertion | Role::Warning => {
            Coding::Linear
        }
        Role::Flow => Coding::Flow { scale: scale(1.0), is_green_down },
        Role::Motion => Coding::Motion { scale: scale(width as f32 * USUAL_MOTION), is_green_down },
        Role::Normal => Coding::Normal { is_green_down: options.normal_green() == Green::Down },
    }
}

/// What to tell the user of a scale that was measured.
pub(crate) fn scale_note(output: &str, file: &File, coding: Coding, options: &ExportOptions) -> Option<String> {
    let (Coding::Flow { scale, .. } | Coding::Motion { scale, .. }) = coding else { return None };
    let note = || format!("`{output}` has a scale of {scale} in {}", file.pattern);
    is_measured(file.format, Role::Flow, options).then(note)
}

fn alpha(format: Format, options: &ExportOptions) -> Alpha {
    match options.premultiplied {
        _ if !format.has_alpha() => Alpha::OverBlack,
        Some(true) => Alpha::Premultiplied,
        _ if format == Format::Exr => Alpha::Premultiplied,
        _ => Alpha::Straight,
    }
}

/// How many of a file's channels an output takes.
pub(crate) fn channels(output: &Output) -> usize {
    match output.role {
        Role::Colour => 4,
        Role::Flow | Role::Motion => 2,
        Role::Normal => 3,
        Role::Data | Role::Depth | Role::Distance | Role::SixWayA | Role::SixWayB | Role::Assertion | Role::Warning => {
            output.channels
        }
    }
}

/// Refuses outputs that cannot share a picture file.
pub(crate) fn check_packing(File { pattern, format, .. }: &File, outputs: &[Output]) -> Result<(), Diagnostic> {
    let [first, rest @ ..] = outputs else { return Ok(()) };
    if let Some(other) = rest.iter().find(|other| size(other) != size(first)) {
        let [first, other] = [first, other].map(|one| format!("`{}` is {}x{}", one.name, size(one)[0], size(one)[1]));
        let error = Diagnostic::new(format!("the outputs in {pattern} must have one size, but {first} and {other}"));
        return Err(error.help("give them a file each, or put a `resample` node before one"));
    }
    if let Some(Output { name, channels, .. }) = outputs.iter().find(|one| one.role == Role::Depth && one.channels > 1)
    {
        let error = Diagnostic::new(format!("`{name}` has the role `Depth`, but has {channels} channels"));
        return Err(error.help("a depth is a scalar; give anything else the role `Data`"));
    }
    if *format == Format::Exr {
        let is_repeat = |index: &usize| outputs[..*index].iter().any(|earlier| earlier.name == outputs[*index].name);
        let repeat = (0..outputs.len()).find(is_repeat).map(|index| &outputs[index].name);
        return repeat.map_or(Ok(()), |name| Err(Diagnostic::new(format!("{pattern} names the layer `{name}` twice"))));
    }
    let (needed, room) = (outputs.iter().map(channels).sum::<usize>(), 3 + usize::from(format.has_alpha()));
    if needed > room && !rest.is_empty() {
        let each: Vec<_> = outputs.iter().map(|output| format!("`{}` {}", output.name, channels(output))).collect();
        let error = format!("{pattern} has {room} channels, but its outputs need {needed}: {}", each.join(", "));
        return Err(Diagnostic::new(error).help("give some a file of their own, or write an .exr, which has layers"));
    }
    Ok(())
}

/// A frame as its file will hold it.
pub(crate) enum Encoded<'a> {
    Picture(&'a Picture),
    Layers(Vec<Layer>),
}

impl<'a> Encoded<'a> {
    /// As 8-bit RGBA.
    pub fn picture(&self) -> Cow<'a, Picture> {
        match self {
            Self::Picture(picture) => Cow::Borrowed(picture),
            Self::Layers(layers) => Cow::Owned(Layer::pack(layers).to_picture()),
        }
    }

    /// How its vectors are to be decoded.
    pub fn recorded(&self) -> Recorded {
        if let Self::Layers(layers) = self { Recorded::of(layers) } else { Recorded::default() }
    }
}

/// Encodes the frames of one file or sequence, and keeps an account of them.
pub(crate) struct Encoder {
    file: File,
    outputs: Vec<Output>,
    options: ExportOptions,
    /// Seconds of the effect from each written frame to the next.
    interval: f64,
    /// For each output, its vectors in all the frames, if it is measured.
    speeds: Vec<Speeds>,
    /// How the latest frame was stored.
    stored: Vec<Stored>,
    /// For each output, the first loss.
    warnings: Vec<Option<String>>,
}

impl Encoder {
    pub fn new(file: &File, outputs: &[Output], order: &Order, plan: &Plan) -> Result<Self, Error> {
        check_packing(file, outputs)?;
        let [width, height] = size(&outputs[0]);
        file.format.check_size(&file.pattern.at(order.frames.first()), width, height)?;
        Ok(Self {
            file: file.clone(),
            outputs: outputs.into(),
            options: order.options.clone(),
            interval: plan.timing.after(0).dt * order.frames.step() as f64,
            speeds: vec![Speeds::default(); outputs.len()],
            stored: Vec::new(),
            warnings: vec![None; outputs.len()],
        })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// The primaries of its colour, if it has any.
    pub fn gamut(&self) -> Option<Gamut> {
        self.outputs.iter().any(|output| output.role == Role::Colour).then(|| gamut(self.file.format, &self.options))
    }

    /// Counts a frame's vectors towards their scales.
    pub fn measure(&mut self, frame: &Frame<'_>) {
        for (index, output) in self.outputs.iter().enumerate() {
            if is_measured(self.file.format, output.role, &self.options) {
                let plain = self.in_file_units(output, &frame.contents[index]);
                self.speeds[index].add(&plain);
            }
        }
    }

    pub fn encode<'a>(&mut self, frame: &Frame<'a>) -> Encoded<'a> {
        let (format, options) = (self.file.format, &self.options);
        if let [Contents::Picture(picture)] = frame.contents {
            let (output, coding) =
                (self.outputs[0].name.clone(), Coding::Colour(alpha(format, options), Gamut::Rec709));
            self.stored = vec![Stored { output, role: Role::Colour, channels: 4, coding, depth: Depth::Eight }];
            return Encoded::Picture(picture);
        }
        let mut layers = Vec::new();
        for (index, output) in self.outputs.iter().enumerate() {
            let plain = self.in_file_units(output, &frame.contents[index]);
            let coding = coding(format, output.role, options, plain.width, &self.speeds[index]);
            let layer = Layer::encode(&output.name, &plain, coding, depth(format, output.role, options));
            if self.warnings[index].is_none() {
                self.warnings[index] = self.loss(&plain, &layer, frame.number);
            }
            layers.push(layer);
        }
        self.stored = self.outputs.iter().zip(&layers).map(|(output, layer)| Stored::of(layer, output.role)).collect();
        Encoded::Layers(layers)
    }

    /// Motion is a velocity in the graph, and in a file it is the pixels to the next frame.
    fn in_file_units(&self, output: &Output, contents: &Contents) -> Raster {
        let mut plain = raster(output, contents);
        if let (Role::Motion, Some(space)) = (output.role, output.space) {
            plain.multiply((self.interval * f64::from(plain.width) / space.extent[0]) as f32);
        }
        plain
    }

    /// A warning, if the file can't hold some of an output.
    fn loss(&self, plain: &Raster, Layer { name, coding, depth, .. }: &Layer, frame: FrameIndex) -> Option<String> {
        let File { format, pattern, .. } = &self.file;
        let has_fourth = || plain.channels == 4 && plain.values.chunks_exact(4).any(|pixel| pixel[3] != 1.0);
        if *coding == Coding::Linear && !format.has_alpha() && has_fourth() {
            return Some(format!("`{name}` loses its fourth channel in {pattern}; write a format that has alpha"));
        }
        let advice = against_clipping(plain, *coding, *depth, &self.options, "write an .exr")?;
        Some(format!("`{name}` is clipped in {pattern} at frame {frame}; {advice}"))
    }

    pub fn report(self, report: &mut Report) {
        report.warnings.extend(self.warnings.into_iter().flatten());
        let note = |stored: &Stored| scale_note(&stored.output, &self.file, stored.coding, &self.options);
        report.notes.extend(self.stored.iter().filter_map(note));
        let File { pattern, format, .. } = self.file;
        report.pictures.push(WrittenPicture { pattern, format, size: size(&self.outputs[0]), layers: self.stored });
    }
}

/// What to change, if any number is clipped that the user didn't ask to be. `otherwise` is a way to keep any number.
pub(crate) fn against_clipping(
    plain: &Raster,
    coding: Coding,
    depth: Depth,
    options: &ExportOptions,
    otherwise: &str,
) -> Option<String> {
    let advice = match (coding, options.flow_scale) {
        _ if depth == Depth::Half => "half floats end at 65504, so use --bits 32".into(),
        (Coding::Flow { .. } | Coding::Motion { .. }, Some(FlowScale::Fixed(_))) => {
            "raise --flow-scale, or set it to auto".into()
        }
        (Coding::Linear, _) => format!("scale it to lie from 0 to 1, or {otherwise}"),
        _ => return None,
    };
    let mut clipping = Clipping::default();
    clipping.add(plain, coding, depth);
    (clipping.beyond > 0).then_some(advice)
}
