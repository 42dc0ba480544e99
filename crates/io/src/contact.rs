//! Contact sheets: small pictures in rows, each over its label.

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont, point};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

use crate::Picture;

/// The longer side of a thumbnail.
const THUMBNAIL: u32 = 256;
/// The least width of a column, so that labels fit under narrow pictures.
const NARROWEST: u32 = 160;
const GAP: u32 = 12;
const TYPE_SIZE: f32 = 18.0;
const LINE: u32 = 20;

const PAPER: Rgba<u8> = Rgba([24, 24, 27, 255]);
const BLANK: Rgba<u8> = Rgba([40, 40, 44, 255]);
const INK: Rgba<u8> = Rgba([228, 228, 232, 255]);
const ERROR: Rgba<u8> = Rgba([255, 120, 105, 255]);

/// One place on a contact sheet.
#[derive(Clone, Debug)]
pub struct Contact {
    /// What [`thumbnail`] made or, in its place, a word on why there is none.
    pub picture: Result<Picture, String>,
    /// The lines under it.
    pub label: Vec<String>,
}

/// An opaque picture at the size that a contact sheet shows it.
pub fn thumbnail(picture: &Picture) -> Picture {
    let longer = f64::from(picture.width.max(picture.height));
    let [width, height] = [picture.width, picture.height]
        .map(|side| (f64::from(side) * f64::from(THUMBNAIL) / longer).round().max(1.0) as u32);
    picture_of(imageops::resize(&image_of(picture), width, height, FilterType::Triangle))
}

/// Lays the contacts out in reading order.
pub fn contact_sheet(title: &str, contacts: &[Contact], columns: usize) -> Picture {
    let pictures = || contacts.iter().filter_map(|contact| contact.picture.as_ref().ok());
    let width = pictures().map(|picture| picture.width).max().unwrap_or(0).max(NARROWEST);
    let height = pictures().map(|picture| picture.height).max().unwrap_or(NARROWEST).max(LINE);
    let lines = contacts.iter().map(|contact| contact.label.len() as u32).max().unwrap_or(0);
    let columns = columns.clamp(1, contacts.len().max(1));
    let corner = |column: usize, row: usize| {
        (GAP + column as u32 * (width + GAP), LINE + 2 * GAP + row as u32 * (height + lines * LINE + GAP + GAP / 3))
    };

    let (sheet_width, sheet_height) = corner(columns, contacts.len().div_ceil(columns));
    let mut sheet = Sheet::new(sheet_width, sheet_height);
    sheet.write(title, (GAP, GAP), sheet_width - 2 * GAP, INK);
    for (index, Contact { picture, label }) in contacts.iter().enumerate() {
        let (left, top) = corner(index % columns, index / columns);
        match picture {
            Ok(picture) => {
                sheet.paste(
                    &image_of(picture),
                    left + (width - picture.width) / 2,
                    top + (height - picture.height) / 2,
                );
            }
            Err(why) => {
                sheet.paste(&RgbaImage::from_pixel(width, height, BLANK), left, top);
                sheet.write(why, (left, top + (height - LINE) / 2), width, ERROR);
            }
        }
        for (line, text) in (0..).zip(label) {
            sheet.write(text, (left, top + height + GAP / 3 + line * LINE), width, INK);
        }
    }
    picture_of(sheet.image)
}

struct Sheet {
    image: RgbaImage,
    font: PxScaleFont<FontRef<'static>>,
}

impl Sheet {
    fn new(width: u32, height: u32) -> Self {
        let font = FontRef::try_from_slice(damascene_fonts_inter::INTER_VARIABLE).expect("the font is sound");
        Self { image: RgbaImage::from_pixel(width, height, PAPER), font: font.into_scaled(TYPE_SIZE) }
    }

    fn paste(&mut self, image: &RgbaImage, left: u32, top: u32) {
        imageops::replace(&mut self.image, image, left.into(), top.into());
    }

    /// Writes one line in the middle of `width`.
    fn write(&mut self, text: &str, (left, top): (u32, u32), width: u32, ink: Rgba<u8>) {
        let text = self.shortened(text, width as f32);
        let mut pen = point(left as f32 + (width as f32 - self.length(&text)) / 2.0, top as f32 + self.font.ascent());
        for character in text {
            let id = self.font.glyph_id(character);
            if let Some(outline) = self.font.outline_glyph(id.with_scale_and_position(TYPE_SIZE, pen)) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    if let Some(pixel) = self.image.get_pixel_mut_checked(corner.x as u32 + x, corner.y as u32 + y) {
                        let mixed =
                            |(under, ink): (u8, u8)| f32::from(under) + cover * (f32::from(ink) - f32::from(under));
                        pixel.0 = std::array::from_fn(|channel| mixed((pixel[channel], ink[channel])).round() as u8);
                    }
                });
            }
            pen.x += self.font.h_advance(id);
        }
    }

    /// Cuts out the middle, since labels differ most at their ends.
    fn shortened(&self, text: &str, width: f32) -> Vec<char> {
        let whole: Vec<_> = text.chars().collect();
        if self.length(&whole) <= width {
            return whole;
        }
        let keeping = |each: usize| [&whole[..each], &['…'], &whole[whole.len() - each..]].concat();
        let fitting = (0..whole.len() / 2).map(keeping).take_while(|short| self.length(short) <= width);
        fitting.last().unwrap_or_default()
    }

    fn length(&self, text: &[char]) -> f32 {
        text.iter().map(|&character| self.font.h_advance(self.font.glyph_id(character))).sum()
    }
}

fn image_of(Picture { width, height, rgba }: &Picture) -> RgbaImage {
    RgbaImage::from_raw(*width, *height, rgba.clone()).expect("a picture has a pixel for each place")
}

fn picture_of(image: RgbaImage) -> Picture {
    Picture { width: image.width(), height: image.height(), rgba: image.into_raw() }
}
