//! A trained Homoglyph Identifier: which brand, if any, a drawn name imitates.

use anyhow::Result;
use burn::Tensor;
use burn::module::Module;
use burn::tensor::Device;
use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::canvas::{Strip, WIDTH};
use super::encoding::Encoding;
use super::networks::{Reader, SLICE};
use super::{Course, Preset};
use crate::compute::matrix::Matrix;
use crate::compute::{Checkpoint, values};
use crate::glyph::Fonts;

/// What it is shown as examples of a disguised name.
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
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
pub enum Lessons {
    /// PhishGAN's pictures and drawn variants
    #[default]
    Both,
    /// PhishGAN's pictures alone, as in the paper
    PhishGan,
    /// Drawn variants alone
    Drawn,
    /// Undisguised text alone
    Plain,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IdentifierAbout {
    pub lessons: Lessons,
    /// A name nearer than this to a brand imitates it.
    pub threshold: f32,
    pub course: Course,
}

#[derive(Clone)]
pub struct Identifier {
    pub(super) preset: Preset,
    pub(super) encoder: Reader,
    pub threshold: f32,
}

impl Identifier {
    pub const SHIPPED: &[u8] = include_bytes!("../../assets/identifier.weights");

    pub fn load(bytes: &[u8], device: &Device) -> anyhow::Result<Self> {
        let checkpoint = Checkpoint::<IdentifierAbout>::from_bytes(bytes)?;
        let (preset, threshold) = (checkpoint.about.course.preset, checkpoint.about.threshold);
        Ok(Self {
            preset,
            threshold,
            encoder: checkpoint
                .network(0, Reader::encoder(preset, &mut Rng::with_seed(0), device))?
                .valid(),
        })
    }

    /// Unit vectors as `[strip, slice, dimension]`, and the same as one encoding for each strip, less its blank end.
    pub(super) fn forward(&self, strips: &[&Strip]) -> Result<(Tensor<3>, Vec<Encoding>)> {
        let width = if self.preset == Preset::Paper {
            WIDTH
        } else {
            strips
                .iter()
                .map(|strip| strip.width())
                .max()
                .unwrap_or(WIDTH)
        };
        let raw = self.encoder.forward(Strip::batch(
            strips.iter().copied(),
            width,
            &self.encoder.devices()[0],
        ));
        let units = raw.clone() / ((raw.clone() * raw).sum_dim(2) + 1e-8).sqrt();
        let [_, slices, dimensions] = units.dims();
        let trimmed = |(all, strip): (&[f32], &&Strip)| Encoding {
            values: all[..strip.inked_width().div_ceil(SLICE).clamp(1, slices) * dimensions]
                .to_vec(),
            dimensions,
        };
        let encodings = values(units.clone())?
            .chunks(slices * dimensions)
            .zip(strips)
            .map(trimmed)
            .collect();
        Ok((units, encodings))
    }

    pub fn encode_strips(&self, strips: &[Strip]) -> Result<Vec<Encoding>> {
        const BATCH: usize = 128;
        // Strips of like width go together, so that little paper is encoded.
        let mut order: Vec<usize> = (0..strips.len()).collect();
        order.sort_by_key(|&at| strips[at].width());
        let encode = |batch: &[usize]| {
            Ok(self
                .forward(&batch.iter().map(|&at| &strips[at]).collect::<Vec<_>>())?
                .1)
        };
        let batches: Vec<_> = order.par_chunks(BATCH).map(encode).collect::<Result<_>>()?;
        let mut encodings: Vec<_> = order
            .into_iter()
            .zip(batches.into_iter().flatten())
            .collect();
        encodings.sort_by_key(|(at, _)| *at);
        Ok(encodings
            .into_iter()
            .map(|(_, encoding)| encoding)
            .collect())
    }

    pub fn encode(&self, fonts: &Fonts, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Encoding>> {
        self.encode_strips(
            &texts
                .par_iter()
                .map(|text| Strip::drawn(fonts, text.as_ref(), Default::default()))
                .collect::<Vec<_>>(),
        )
    }
}

/// The paper's checking list: the encodings of the brands.
pub struct Watchlist {
    encodings: Vec<Encoding>,
    pooled: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    pub brand: usize,
    pub distance: f32,
}

impl Watchlist {
    pub fn new(encodings: Vec<Encoding>) -> Self {
        Self {
            pooled: encodings.iter().flat_map(Encoding::pooled).collect(),
            encodings,
        }
    }

    /// Aligns with the few brands whose pooled encodings are nearest.
    pub fn nearest(&self, encoding: &Encoding) -> Option<Nearest> {
        const ALIGNED: usize = 8;
        let (pooled, mut closeness) = (encoding.pooled(), vec![0.0; self.encodings.len()]);
        Matrix::new(&self.pooled, pooled.len()).times(Matrix::new(&pooled, 1), &mut closeness);
        let closest = itertools::Itertools::k_largest_by(0..closeness.len(), ALIGNED, |&a, &b| {
            closeness[a].total_cmp(&closeness[b])
        });
        closest
            .map(|brand| Nearest {
                brand,
                distance: encoding.distance(&self.encodings[brand]),
            })
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
