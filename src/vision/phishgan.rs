//! A trained generator, drawing possible fakes of a name.

use anyhow::Result;
use burn::Tensor;
use burn::module::Module;
use burn::tensor::Device;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::canvas::{HEIGHT, Placement, Strip, WIDTH};
use super::networks::Unet;
use super::pairs::{Noise, Studio};
use super::{Course, Preset};
use crate::compute::{Checkpoint, normal, tensor};
use crate::glyph::FontId;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::Display,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
pub enum Method {
    /// Noise, the dot-product loss and an unconditional discriminator
    #[default]
    #[strum(to_string = "PhishGAN")]
    PhishGan,
    /// A baseline: no noise, the L1 loss and a conditional discriminator
    Pix2Pix,
    /// A baseline: two generators, trained without pairs
    #[strum(to_string = "CycleGAN")]
    CycleGan,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GanAbout {
    pub method: Method,
    pub course: Course,
}

#[derive(Clone)]
pub struct PhishGan {
    pub(super) preset: Preset,
    pub(super) method: Method,
    pub(super) generator: Unet,
}

impl PhishGan {
    pub const SHIPPED: &[u8] = include_bytes!("../../assets/phishgan.weights");

    pub(super) fn untrained(about: &GanAbout, rng: &mut Rng, device: &Device) -> Self {
        let (preset, method) = (about.course.preset, about.method);
        Self {
            preset,
            method,
            generator: Unet::new(preset, method != Method::Pix2Pix, rng, device),
        }
    }

    pub fn load(bytes: &[u8], device: &Device) -> anyhow::Result<Self> {
        let checkpoint = Checkpoint::<GanAbout>::from_bytes(bytes)?;
        let blank = Self::untrained(&checkpoint.about, &mut Rng::with_seed(0), device);
        Ok(Self {
            generator: checkpoint.network(0, blank.generator)?.valid(),
            ..blank
        })
    }

    /// The paper's noise is Gaussian. The slim generator's marks a few letters, each with a random style of change.
    pub(super) fn noise(
        &self,
        marks: &[Noise],
        width: usize,
        spread: f32,
        rng: &mut Rng,
        device: &Device,
    ) -> Option<Tensor<4>> {
        if self.method == Method::Pix2Pix {
            return None;
        }
        let (channels, [rows, columns]) = Unet::noise_shape(self.preset);
        let shape = [marks.len(), HEIGHT / rows, width / columns, channels];
        if self.preset == Preset::Paper {
            return Some(tensor(
                (0..shape.iter().product())
                    .map(|_| spread * normal(rng))
                    .collect(),
                shape,
                device,
            ));
        }
        let of_image = |marks: &Noise| {
            let mut row = vec![0.0; shape[2] * channels];
            for (cell, values) in row.chunks_mut(channels).enumerate() {
                let (left, right) = ((cell * columns) as f32, ((cell + 1) * columns) as f32);
                for (span, style) in marks.iter() {
                    values[*style] +=
                        2.0 * (span.end.min(right) - span.start.max(left)).max(0.0) / columns as f32
                }
            }
            row.repeat(shape[1])
        };
        Some(tensor(
            marks.iter().map(of_image).collect::<Vec<_>>().concat(),
            shape,
            device,
        ))
    }

    /// One fake of each strip.
    pub(super) fn disguise(
        &self,
        plain: &[Strip],
        marks: &[Noise],
        strength: f32,
        rng: &mut Rng,
    ) -> Result<Vec<Strip>> {
        let device = &self.generator.devices()[0];
        let width = if self.preset == Preset::Paper {
            WIDTH
        } else {
            plain.iter().map(Strip::width).max().unwrap_or(WIDTH)
        };
        let noise = self.noise(marks, width, 0.6 + 2.0 * strength, rng, device);
        Strip::unbatch(
            self.generator
                .forward(Strip::batch(plain.iter(), width, device), noise),
        )
    }

    /// The plain name, and `count` pictures of it with about `strength` of its letters changed.
    pub fn draw(
        &self,
        studio: &Studio,
        text: &str,
        font: FontId,
        count: usize,
        strength: f32,
        rng: &mut Rng,
    ) -> Result<(Strip, Vec<Strip>)> {
        const BATCH: usize = 8;
        let line = studio.fonts.shape_apart(text, font);
        let at = Placement::of(&line);
        let plain = Strip::snug(&line, at);
        // Nobody can disguise the suffix.
        let label = text
            .split('.')
            .next()
            .filter(|label| !label.is_empty())
            .unwrap_or(text);
        let (mut fakes, mut retries) = (Vec::new(), count);
        while fakes.len() < count {
            let marks: Vec<_> = (fakes.len()..count)
                .take(BATCH)
                .map(|_| Studio::noise(&line, at, &studio.changes(label, font, strength, rng)))
                .collect();
            for fake in self.disguise(&vec![plain.clone(); marks.len()], &marks, strength, rng)? {
                // A picture with less than the dot of an i changed shows nothing. Draw another, within reason.
                if retries > 0 && fake.differing(&plain) < 8 {
                    retries -= 1
                } else {
                    fakes.push(fake)
                }
            }
        }
        Ok((plain, fakes))
    }
}
