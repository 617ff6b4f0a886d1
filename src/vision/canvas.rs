//! The images that the models read: 40 pixels high and up to 400 wide.

use std::ops::Range;

use burn::Tensor;
use burn::tensor::Device;
use fastrand::Rng;
use image::GrayImage;

use crate::compute::{tensor, values};
use crate::glyph::{FontId, Fonts, Line};

pub const HEIGHT: usize = 40;
pub const WIDTH: usize = 400;
const EM: f32 = 26.0;
const BASELINE: f32 = 29.0;
const MARGIN: f32 = 6.0;

/// Where a line of text goes on a strip, in pixels.
#[derive(Clone, Copy)]
pub struct Placement {
    pub em: f32,
    pub left: f32,
    pub baseline: f32,
}

impl Placement {
    /// A line too wide for 400 pixels is scaled to fit.
    pub fn of(line: &Line) -> Self {
        Self {
            em: EM.min((WIDTH as f32 - 2.0 * MARGIN) / line.width.max(0.1)),
            left: MARGIN,
            baseline: BASELINE,
        }
    }

    /// Moved by up to `reach` pixels, and a little smaller or larger.
    pub fn shifted(self, reach: f32, rng: &mut Rng) -> Self {
        let mut either_way = || 2.0 * rng.f32() - 1.0;
        Self {
            em: self.em * (1.0 + 0.03 * reach * either_way()),
            left: self.left + 2.0 * either_way(),
            baseline: self.baseline + (reach * either_way()).round(),
        }
    }

    pub fn across(self, ems: &Range<f32>) -> Range<f32> {
        self.left + ems.start * self.em..self.left + ems.end * self.em
    }

    /// Just wide enough for the line, in the multiples of 8 that the networks halve three times.
    pub fn width(self, line: &Line) -> usize {
        ((self.left + line.width * self.em + MARGIN) as usize)
            .next_multiple_of(8)
            .clamp(8, WIDTH)
    }
}

/// Ink from 0 to 255.
#[derive(Clone, PartialEq)]
pub struct Strip(pub GrayImage);

impl Strip {
    pub fn of(line: &Line, at: Placement, width: usize) -> Self {
        let mut ink = GrayImage::new(width as u32, HEIGHT as u32);
        line.paint(&mut ink, at.em, at.left, at.baseline);
        Self(ink)
    }

    pub fn snug(line: &Line, at: Placement) -> Self {
        Self::of(line, at, at.width(line))
    }

    /// A character that no font has is left blank, never drawn as a box.
    pub fn drawn(fonts: &Fonts, text: &str, font: FontId) -> Self {
        let line = fonts.shape_apart(text, font);
        Self::snug(&line, Placement::of(&line))
    }

    pub fn width(&self) -> usize {
        self.0.width() as usize
    }

    /// The columns up to the last with ink.
    pub fn inked_width(&self) -> usize {
        self.0
            .chunks(self.width())
            .filter_map(|row| row.iter().rposition(|&ink| ink > 40))
            .max()
            .map_or(0, |last| last + 1)
    }

    /// 400 by 40, dark on light.
    pub fn on_paper(&self) -> GrayImage {
        GrayImage::from_fn(WIDTH as u32, HEIGHT as u32, |x, y| {
            [255 - self.0.get_pixel_checked(x, y).map_or(0, |ink| ink.0[0])].into()
        })
    }

    /// How many pixels are ink in one and paper in the other.
    pub fn differing(&self, other: &Self) -> usize {
        self.on_paper()
            .iter()
            .zip(other.on_paper().iter())
            .filter(|(a, b)| a.abs_diff(**b) > 127)
            .count()
    }

    /// Ink from 0 to 1 as `[strip, row, column, 1]`, each padded with paper to `width`.
    pub fn batch<'a>(
        strips: impl ExactSizeIterator<Item = &'a Self>,
        width: usize,
        device: &Device,
    ) -> Tensor<4> {
        let count = strips.len();
        let mut ink = vec![0.0; count * HEIGHT * width];
        for (row, drawn) in ink
            .chunks_mut(width)
            .zip(strips.flat_map(|strip| strip.0.chunks(strip.width())))
        {
            for (ink, &drawn) in row.iter_mut().zip(drawn) {
                *ink = f32::from(drawn) / 255.0;
            }
        }
        tensor(ink, [count, HEIGHT, width, 1], device)
    }

    pub fn unbatch(ink: Tensor<4>) -> anyhow::Result<Vec<Self>> {
        let width = ink.dims()[2];
        let strip = |ink: &[f32]| {
            Self(GrayImage::from_fn(width as u32, HEIGHT as u32, |x, y| {
                [(ink[y as usize * width + x as usize] * 255.0 + 0.5) as u8].into()
            }))
        };
        Ok(values(ink)?.chunks(HEIGHT * width).map(strip).collect())
    }
}
