//! Colours drawings and lays them out as evidence.

use std::ops::Range;

use image::{GrayImage, Pixel, Rgba, RgbaImage, imageops};

use super::draw::Drawing;
use super::fonts::{FontId, Fonts};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inks {
    pub text: [u8; 3],
    /// For what only the suspect name has.
    pub added: [u8; 3],
    /// For what only the real name has.
    pub lost: [u8; 3],
}

impl Inks {
    pub const ON_WHITE: Self = Self {
        text: [24, 28, 38],
        added: [208, 36, 52],
        lost: [28, 104, 222],
    };
}

/// A drawing and the characters in it to point out.
pub struct Marked {
    pub drawing: Drawing,
    pub changed: Vec<usize>,
}

impl Marked {
    /// As [`Self::coloured`], with these characters on a tint and the rest paler.
    pub fn spotlit(&self, characters: Range<usize>, inks: Inks) -> RgbaImage {
        const TINT_ALPHA: u8 = 44;
        const PALE: f32 = 0.72;
        let spans = self.drawing.spans.get(characters).unwrap_or_default();
        let mut picture = self.coloured(inks.text, Some(inks.added));
        let [r, g, b] = inks.lost;
        for (x, _, pixel) in picture.enumerate_pixels_mut() {
            if spans.iter().any(|span| span.contains(&(x as f32 + 0.5))) {
                let mut tinted = Rgba([r, g, b, TINT_ALPHA]);
                tinted.blend(pixel);
                *pixel = tinted;
            } else if !spans.is_empty() {
                pixel[3] = (f32::from(pixel[3]) * PALE) as u8;
            }
        }
        picture
    }

    /// On a clear ground, with the changed characters coloured and underlined, so that colour is not the only sign.
    pub fn coloured(&self, text: [u8; 3], mark: Option<[u8; 3]>) -> RgbaImage {
        let ink = &self.drawing.ink;
        let spans: Vec<&Range<f32>> = self
            .changed
            .iter()
            .filter_map(|&index| self.drawing.spans.get(index))
            .collect();
        let underline = ink.height() - (ink.height() / 16).max(2).min(ink.height());
        RgbaImage::from_fn(ink.width(), ink.height(), |x, y| {
            let mark = mark.filter(|_| {
                spans.iter().any(|span| {
                    (span.start..span.end.max(span.start + 2.0)).contains(&(x as f32 + 0.5))
                })
            });
            let [r, g, b] = mark.unwrap_or(text);
            Rgba([
                r,
                g,
                b,
                if mark.is_some() && y >= underline {
                    255
                } else {
                    ink[(x, y)].0[0]
                },
            ])
        })
    }
}

/// Ink in one colour on a clear ground.
pub fn tinted(ink: &GrayImage, [r, g, b]: [u8; 3]) -> RgbaImage {
    RgbaImage::from_fn(ink.width(), ink.height(), |x, y| {
        Rgba([r, g, b, ink[(x, y)].0[0]])
    })
}

/// Lays `suspect` over `real`. Ink that only the real name has is hatched.
pub fn overlay(real: &GrayImage, suspect: &GrayImage, inks: Inks) -> RgbaImage {
    RgbaImage::from_fn(real.width().max(suspect.width()), real.height(), |x, y| {
        let ink = |image: &GrayImage| image.get_pixel_checked(x, y).map_or(0, |pixel| pixel.0[0]);
        let (was, is) = (ink(real), ink(suspect));
        // Edges that differ by less than half a pixel are rounding, not evidence.
        let ([r, g, b], alpha) = match was.abs_diff(is) {
            0..140 => (inks.text, was.max(is) / 5 * 2),
            _ if is > was => (inks.added, is),
            _ => (inks.lost, if (x + y) % 4 < 3 { was } else { was / 4 }),
        };
        Rgba([r, g, b, alpha])
    })
}

impl Fonts {
    /// A small grey line to head a picture.
    pub fn caption(&self, text: &str) -> RgbaImage {
        Marked {
            drawing: self.draw(text, FontId::INTER, 15.0),
            changed: Vec::new(),
        }
        .coloured([96, 104, 120], None)
    }
}

/// Stacks pictures on white, each after its own gap.
pub fn sheet(rows: &[(u32, RgbaImage)], border: u32) -> RgbaImage {
    let width = rows.iter().map(|(_, row)| row.width()).max().unwrap_or(0);
    let height: u32 = rows.iter().map(|(gap, row)| gap + row.height()).sum();
    let mut sheet = RgbaImage::from_pixel(width + 2 * border, height + 2 * border, Rgba([255; 4]));
    let mut top = border;
    for (gap, row) in rows {
        imageops::overlay(&mut sheet, row, border.into(), (top + gap).into());
        top += gap + row.height();
    }
    // Blending rounds some pixels to 254 of 255.
    for pixel in sheet.pixels_mut() {
        pixel.apply_with_alpha(|channel| channel, |_| 255);
    }
    sheet
}
