//! Trains the Identifier's encoder by the triplet loss.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use burn::module::Module;
use burn::optim::{AdamConfig, ModuleOptimizer};
use burn::tensor::Device;
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use super::canvas::{Placement, Strip};
use super::encoding::{Encoding, Path};
use super::identifier::{Identifier, IdentifierAbout, Lessons};
use super::networks::Reader;
use super::pairs::{Noise, Studio};
use super::phishgan::PhishGan;
use super::{Course, Preset, Trainer};
use crate::compute::{Checkpoint, Diverged, descend, tensor};

const BATCH: usize = 32;
/// The paper's M.
const MARGIN: f32 = 1.0;
/// Each anchor's negative is drawn from this many other names, and from one near miss of its own name.
const RIVALS: usize = 4;
const REMEMBERED: usize = 4096;

struct Example {
    label: String,
    anchor: Strip,
    /// Present if PhishGAN is still to disguise the anchor.
    noise: Option<Noise>,
    positive: Strip,
    near_miss: Strip,
}

pub struct IdentifierTrainer {
    about: IdentifierAbout,
    studio: Arc<Studio>,
    gan: PhishGan,
    /// Trains on the course's brands alone, as the paper does on its checking list.
    only_brands: bool,
    identifier: Identifier,
    optimiser: ModuleOptimizer,
    /// Recent distances, and whether each was to the right name.
    recent: VecDeque<(f32, bool)>,
    since_start: usize,
}

impl IdentifierTrainer {
    pub fn default_steps(preset: Preset) -> usize {
        if preset == Preset::Paper { 2000 } else { 8000 }
    }

    /// Starts from the weights in `from`, if given. `device` must be one for training.
    pub fn new(
        about: IdentifierAbout,
        from: Option<&Checkpoint<IdentifierAbout>>,
        gan: PhishGan,
        studio: Arc<Studio>,
        device: &Device,
    ) -> Result<Self> {
        let preset = about.course.preset;
        let blank = Reader::encoder(preset, &mut Rng::with_seed(about.course.seed), device);
        let encoder = match from {
            Some(from) => from.network(0, blank)?,
            None => blank,
        };
        let identifier = Identifier {
            preset,
            encoder,
            threshold: about.threshold,
        };
        Ok(Self {
            about,
            studio,
            gan,
            only_brands: false,
            identifier,
            optimiser: AdamConfig::new().init(),
            recent: VecDeque::new(),
            since_start: 0,
        })
    }

    pub fn on_brands_alone(self) -> Self {
        Self {
            only_brands: !self.about.course.brands.is_empty(),
            ..self
        }
    }

    pub fn identifier(&self) -> Identifier {
        Identifier {
            encoder: self.identifier.encoder.valid(),
            threshold: self.threshold(),
            ..self.identifier
        }
    }

    /// The paper's T is 1. For slices, the distance that best tells recent right names from wrong ones.
    fn threshold(&self) -> f32 {
        if self.about.course.preset == Preset::Paper {
            return 1.0;
        }
        let mut balance = 0;
        let sorted = self.recent.iter().sorted_by(|a, b| a.0.total_cmp(&b.0));
        let cuts = sorted
            .tuple_windows()
            .map(|(&(distance, right), &(next, _))| {
                balance += if right { 1 } else { -1 };
                (balance, (distance + next) / 2.0)
            });
        cuts.max_by_key(|&(balance, _)| balance)
            .filter(|_| self.recent.len() >= REMEMBERED / 4 || self.about.threshold == 0.0)
            .map_or(self.about.threshold, |(_, cut)| cut)
    }

    fn example(&self, label: String, rng: &mut Rng) -> Example {
        let (studio, font) = (
            &self.studio,
            if rng.bool() {
                Default::default()
            } else {
                self.studio.any_font(rng)
            },
        );
        let draw = |text: &str, rng: &mut Rng| {
            let line = studio.fonts.shape_apart(text, font);
            let at = Placement::of(&line).shifted(1.0, rng);
            (Strip::snug(&line, at), line, at)
        };
        let length = label.chars().count();
        let by_gan = self.about.lessons == Lessons::PhishGan
            || (self.about.lessons == Lessons::Both && rng.u8(..8) == 0);
        let disguised = if by_gan || self.about.lessons == Lessons::Plain {
            label.clone()
        } else {
            studio.homograph(&label, rng.usize(1..=2 + length / 3), rng)
        };
        let (anchor, line, at) = draw(&disguised, rng);
        let noise =
            by_gan.then(|| Studio::noise(&line, at, &studio.changes(&label, font, 0.3, rng)));
        let near_miss = Studio::mistyped(&label, rng.usize(2..=2 + length / 2), rng);
        Example {
            anchor,
            noise,
            positive: draw(&label, rng).0,
            near_miss: draw(&near_miss, rng).0,
            label,
        }
    }

    fn examples(&self, labels: Vec<String>, rng: &mut Rng) -> Result<Vec<Example>> {
        let seeded = labels
            .into_iter()
            .map(|label| (label, rng.fork()))
            .collect_vec();
        let mut examples: Vec<_> = seeded
            .into_par_iter()
            .map(|(label, mut rng)| self.example(label, &mut rng))
            .collect();
        let (plain, marks): (Vec<_>, Vec<_>) = examples
            .iter()
            .filter_map(|example| Some((example.anchor.clone(), example.noise.clone()?)))
            .unzip();
        if !plain.is_empty() {
            let fakes = self.gan.disguise(&plain, &marks, 0.2, rng)?;
            for (example, fake) in examples
                .iter_mut()
                .filter(|example| example.noise.is_some())
                .zip(fakes)
            {
                example.anchor = fake;
            }
        }
        Ok(examples)
    }
}

/// One anchor's alignments with its own disguise and with a rival.
struct Triplet {
    positive: Path,
    negative: Path,
    /// The negative's place among the encodings.
    rival: usize,
    /// The squared distance to the nearest rival.
    nearest: f32,
}

impl Triplet {
    /// The encodings are of the anchors, then the positives, then the near misses. `lot` is from 0 to 1.
    fn draw(at: usize, lot: f32, examples: &[Example], encodings: &[Encoding]) -> Self {
        let others = (1..BATCH).map(|step| (at + step) % BATCH);
        let others = others.filter(|&other| examples[other].label != examples[at].label);
        let mut rivals = others.take(RIVALS).map(|other| BATCH + other).collect_vec();
        rivals.push(2 * BATCH + at);
        let mut paths = rivals
            .iter()
            .map(|&rival| encodings[at].path(&encodings[rival]))
            .collect_vec();
        // The chance of being the negative is inverse to the distance.
        let chances = paths.iter().map(|path| 1.0 / (path.squared.sqrt() + 1e-3));
        let drawn = crate::compute::draw(&chances.collect_vec(), lot);
        Self {
            positive: encodings[at].path(&encodings[BATCH + at]),
            nearest: paths
                .iter()
                .map(|path| path.squared)
                .fold(f32::MAX, f32::min),
            negative: paths.swap_remove(drawn),
            rival: rivals[drawn],
        }
    }
}

impl Trainer for IdentifierTrainer {
    fn course(&self) -> &Course {
        &self.about.course
    }

    fn step(&mut self) -> Result<()> {
        let course = &self.about.course;
        let (rng, brands) = (&mut course.rng(), &course.brands);
        // Names of like length share a batch, which wastes less paper and makes harder rivals.
        let length = rng.usize(3..10);
        let label = |_| {
            if self.only_brands {
                brands[rng.usize(..brands.len())].clone()
            } else {
                self.studio.any_label(brands, length..length + 2, rng)
            }
        };
        let examples = self.examples((0..BATCH).map(label).collect(), rng)?;
        let strips = itertools::chain!(
            examples.iter().map(|e| &e.anchor),
            examples.iter().map(|e| &e.positive),
            examples.iter().map(|e| &e.near_miss)
        );
        let (units, encodings) = self.identifier.forward(&strips.collect_vec())?;

        let lots = (0..BATCH).map(|_| rng.f32()).collect_vec();
        let triplet = |(at, lot)| Triplet::draw(at, lot, &examples, &encodings);
        let triplets: Vec<_> = lots.into_par_iter().enumerate().map(triplet).collect();

        // With the alignments fixed, each squared distance is a constant less twice a weighted sum of dot products.
        let ([_, slices, _], device) = (units.dims(), &units.device());
        let (mut weights, mut loss) = (vec![0.0; 2 * BATCH * slices * slices], 0.0);
        for (
            at,
            Triplet {
                positive, negative, ..
            },
        ) in triplets.iter().enumerate()
        {
            let excess = positive.squared - negative.squared + MARGIN;
            anyhow::ensure!(excess.is_finite(), Diverged);
            loss += excess.max(0.0) / BATCH as f32;
            for (side, sign, path) in [(0, -2.0, positive), (1, 2.0, negative)]
                .into_iter()
                .filter(|_| excess > 0.0)
            {
                for &(i, j, share) in path.matches.iter() {
                    weights[((side * BATCH + at) * slices + i) * slices + j] =
                        sign * share / BATCH as f32
                }
            }
        }
        let partners = (BATCH..2 * BATCH)
            .chain(triplets.iter().map(|triplet| triplet.rival))
            .map(|row| row as i32)
            .collect_vec();
        let partners = units
            .clone()
            .select(0, burn::Tensor::from_ints(partners.as_slice(), device));
        let pulls = tensor(weights, [2 * BATCH, slices, slices], device).matmul(partners);
        let surrogate = (pulls * units.narrow(0, 0, BATCH).repeat_dim(0, 2)).sum();
        let rate = course.rate(
            if course.preset == Preset::Paper {
                2e-4
            } else {
                2e-3
            },
            self.since_start,
        );
        descend(
            &mut self.identifier.encoder,
            &mut self.optimiser,
            rate,
            surrogate,
        )?;

        self.recent.extend(triplets.iter().flat_map(
            |Triplet {
                 positive, nearest, ..
             }| { [(positive.squared.sqrt(), true), (nearest.sqrt(), false)] },
        ));
        self.recent
            .drain(..self.recent.len().saturating_sub(REMEMBERED));
        let right = triplets
            .iter()
            .filter(
                |Triplet {
                     positive, nearest, ..
                 }| positive.squared < *nearest,
            )
            .count();
        let course = &mut self.about.course;
        (course.done, self.since_start) = (course.done + 1, self.since_start + 1);
        course.curves.add("triplet", course.done, loss);
        course
            .curves
            .add("accuracy", course.done, right as f32 / BATCH as f32);
        Ok(())
    }

    fn weights(&self) -> Result<Vec<f32>> {
        crate::compute::weights(&self.identifier.encoder)
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        Checkpoint::new(IdentifierAbout {
            threshold: self.threshold(),
            ..self.about.clone()
        })
        .with(&self.identifier.encoder)?
        .to_bytes()
    }

    fn preview(&self, text: &str) -> Result<Vec<Strip>> {
        let examples = self.examples(vec![text.to_owned(); 3], &mut self.about.course.rng())?;
        Ok([Strip::drawn(&self.studio.fonts, text, Default::default())]
            .into_iter()
            .chain(examples.into_iter().map(|example| example.anchor))
            .collect())
    }
}
