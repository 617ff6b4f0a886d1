//! Trains PhishGAN, or one of its two baselines from the same parts.

use std::sync::Arc;

use anyhow::{Result, ensure};
use burn::Tensor;
use burn::module::Module;
use burn::optim::{AdamConfig, ModuleOptimizer};
use burn::tensor::Device;
use fastrand::Rng;
use rayon::prelude::*;

use super::canvas::{Strip, WIDTH};
use super::networks::{Reader, Unet};
use super::pairs::Studio;
use super::phishgan::{GanAbout, Method, PhishGan};
use super::{Course, Preset, Trainer};
use crate::compute::fused::is_processor;
use crate::compute::{Checkpoint, Diverged, descend_unread, logistic_loss, values, weights};

struct Recipe {
    batch: usize,
    width: usize,
    rate: f64,
    /// Of the likeness to the target, against fooling the discriminator.
    likeness_weight: f32,
}

fn recipe(preset: Preset) -> Recipe {
    match preset {
        Preset::Paper => Recipe {
            batch: 64,
            width: WIDTH,
            rate: 2e-4,
            likeness_weight: 100.0,
        },
        Preset::Laptop => Recipe {
            batch: 16,
            width: 64,
            rate: 1.5e-3,
            likeness_weight: 600.0,
        },
    }
}

pub struct GanTrainer {
    about: GanAbout,
    studio: Arc<Studio>,
    device: Device,
    /// From plain to variant and, for CycleGAN, back.
    generators: Vec<Unet>,
    /// One for what each generator makes.
    discriminators: Vec<Reader>,
    optimisers: [ModuleOptimizer; 2],
    since_start: usize,
    next_batch: Option<Batch>,
}

struct Batch {
    plain: Tensor<4>,
    variant: Tensor<4>,
    noise: Option<Tensor<4>>,
}

/// The curves that each step adds to.
const MEASURED: [&str; 4] = ["likeness", "generator", "accuracy", "discriminator"];

fn logits(discriminator: &Reader, images: Tensor<4>) -> Tensor<1> {
    discriminator.forward(images).reshape([-1])
}

/// One less the dot product of the two inks at unit length. On ink, or a blank image would win.
fn dot_product_loss(made: Tensor<4>, target: Tensor<4>) -> Tensor<1> {
    let [made, target] = [made, target].map(|images| images.flatten::<2>(1, 3));
    let dot = |a: &Tensor<2>, b: &Tensor<2>| (a.clone() * b.clone()).sum_dim(1);
    -(dot(&made, &target) / (dot(&made, &made) * dot(&target, &target) + 1e-3).sqrt()).mean() + 1.0
}

fn l1_loss(made: Tensor<4>, target: &Tensor<4>) -> Tensor<1> {
    (made - target.clone()).abs().mean() * 2.0
}

impl GanTrainer {
    pub fn default_steps(preset: Preset) -> usize {
        if preset == Preset::Paper {
            25_000
        } else {
            30_000
        }
    }

    /// Starts from the weights in `from`, if given. `device` must be one for training.
    pub fn new(
        about: GanAbout,
        from: Option<&Checkpoint<GanAbout>>,
        studio: Arc<Studio>,
        device: Device,
    ) -> Result<Self> {
        let rng = &mut Rng::with_seed(about.course.seed);
        device.seed(about.course.seed);
        let (directions, seen) = (
            if about.method == Method::CycleGan {
                2
            } else {
                1
            },
            if about.method == Method::Pix2Pix {
                2
            } else {
                1
            },
        );
        let (mut generators, mut discriminators) = (Vec::new(), Vec::new());
        for direction in 0..directions {
            let blank = (
                PhishGan::untrained(&about, rng, &device).generator,
                Reader::discriminator(about.course.preset, seen, rng, &device),
            );
            let (generator, discriminator) = match from {
                Some(from) => (
                    from.network(2 * direction, blank.0)?,
                    from.network(2 * direction + 1, blank.1)?,
                ),
                None => blank,
            };
            generators.push(generator);
            discriminators.push(discriminator);
        }
        let optimisers = [0.8, 0.5].map(|momentum| {
            AdamConfig::new()
                .with_beta_1(if about.course.preset == Preset::Paper {
                    0.5
                } else {
                    momentum
                })
                .init()
        });
        Ok(Self {
            about,
            studio,
            device,
            generators,
            discriminators,
            optimisers,
            since_start: 0,
            next_batch: None,
        })
    }

    /// For the next step.
    fn draw_batch(&self) -> Batch {
        let GanAbout { method, ref course } = self.about;
        let Recipe { batch, width, .. } = recipe(course.preset);
        let rng = &mut course.rng();
        let mut draw = || {
            let seeds: Vec<Rng> = (0..batch).map(|_| rng.fork()).collect();
            seeds
                .into_par_iter()
                .map(|mut rng| self.studio.pair(&course.brands, width, &mut rng))
                .collect::<Vec<_>>()
        };
        let pairs = draw();
        let unpaired = (method == Method::CycleGan).then(draw);
        let plain = Strip::batch(pairs.iter().map(|pair| &pair.plain), width, &self.device);
        let variants = unpaired
            .as_ref()
            .unwrap_or(&pairs)
            .iter()
            .map(|pair| &pair.variant);
        let variant = Strip::batch(variants, width, &self.device);
        let marks: Vec<_> = pairs.into_iter().map(|pair| pair.noise).collect();
        let noise =
            self.gan(self.generators[0].clone())
                .noise(&marks, width, 1.0, rng, &self.device);
        Batch {
            plain,
            variant,
            noise,
        }
    }

    /// Takes a step with each side. Returns what is [`MEASURED`], still on the device.
    fn learn(
        &mut self,
        Batch {
            plain,
            variant,
            noise,
        }: Batch,
    ) -> Tensor<1> {
        let GanAbout { method, ref course } = self.about;
        let recipe = recipe(course.preset);
        let apply = |direction: usize, images: &Tensor<4>| {
            self.generators[direction].forward(images.clone(), noise.clone())
        };

        let made = apply(0, &plain);
        // What each discriminator is shown: a real image and a made one.
        let (shown, likeness, weight) = match method {
            Method::PhishGan => (
                vec![[variant.clone(), made.clone()]],
                dot_product_loss(made, variant),
                recipe.likeness_weight,
            ),
            Method::Pix2Pix => (
                vec![
                    [&variant, &made]
                        .map(|image| Tensor::cat(vec![plain.clone(), image.clone()], 3)),
                ],
                l1_loss(made, &variant),
                100.0,
            ),
            Method::CycleGan => {
                let undone = apply(1, &variant);
                let cycles =
                    l1_loss(apply(1, &made), &plain) + l1_loss(apply(0, &undone), &variant);
                let identities =
                    l1_loss(apply(0, &variant), &variant) + l1_loss(apply(1, &plain), &plain);
                (
                    vec![[variant, made], [plain, undone]],
                    cycles + identities * 0.5,
                    10.0,
                )
            }
        };
        let (mut fooling, mut judging, mut right) = (
            likeness.zeros_like(),
            likeness.zeros_like(),
            likeness.zeros_like(),
        );
        for (discriminator, [real, made]) in self.discriminators.iter().zip(shown) {
            fooling = fooling
                + logistic_loss(logits(&discriminator.clone().no_grad(), made.clone()), true);
            let [of_real, of_made] =
                [real, made.detach()].map(|images| logits(discriminator, images));
            right = right
                + (of_real.clone().greater_elem(0).float().mean()
                    + of_made.clone().lower_elem(0).float().mean())
                    / 2.0;
            judging = judging + logistic_loss(of_real, true) + logistic_loss(of_made, false);
        }
        let accuracy = right / self.generators.len() as f32;
        let measured = [&likeness, &fooling, &accuracy, &judging]
            .map(|value| value.clone().without_autodiff());
        let rate = course.rate(recipe.rate, self.since_start);
        let [of_generators, of_discriminators] = &mut self.optimisers;
        descend_unread(
            &mut self.generators,
            of_generators,
            rate,
            &(likeness * weight + fooling),
        );
        descend_unread(
            &mut self.discriminators,
            of_discriminators,
            rate.min(4e-4),
            &judging,
        );
        Tensor::cat(measured.into(), 0)
    }

    fn gan(&self, generator: Unet) -> PhishGan {
        PhishGan {
            preset: self.about.course.preset,
            method: self.about.method,
            generator,
        }
    }
}

impl Trainer for GanTrainer {
    fn course(&self) -> &Course {
        &self.about.course
    }

    fn step(&mut self) -> Result<()> {
        let batch = self.next_batch.take().unwrap_or_else(|| self.draw_batch());
        let measured = self.learn(batch);
        self.about.course.done += 1;
        self.since_start += 1;
        // A card is still at work on this step, so the next batch costs nothing now.
        if !is_processor(&self.device) {
            self.next_batch = Some(self.draw_batch());
        }
        let course = &mut self.about.course;
        for (name, value) in MEASURED.into_iter().zip(values(measured)?) {
            ensure!(value.is_finite(), Diverged);
            course.curves.add(name, course.done, value);
        }
        Ok(())
    }

    fn weights(&self) -> Result<Vec<f32>> {
        Ok([weights(&self.generators)?, weights(&self.discriminators)?].concat())
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        let mut networks = self.generators.iter().zip(&self.discriminators);
        networks
            .try_fold(
                Checkpoint::new(&self.about),
                |checkpoint, (generator, discriminator)| {
                    checkpoint.with(generator)?.with(discriminator)
                },
            )?
            .to_bytes()
    }

    fn preview(&self, text: &str) -> Result<Vec<Strip>> {
        let (plain, fakes) = self.gan(self.generators[0].valid()).draw(
            &self.studio,
            text,
            Default::default(),
            3,
            0.25,
            &mut Rng::with_seed(1),
        )?;
        Ok([vec![plain], fakes].concat())
    }
}
