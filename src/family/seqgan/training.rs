//! Pre-training of both networks, then adversarial rounds by policy gradient with Monte Carlo rollouts.

use anyhow::Result;
use burn::module::Module;
use burn::optim::{AdaGradConfig, AdamConfig, ModuleOptimizer};
use burn::tensor::Device;
use burn::tensor::activation::log_sigmoid;
use fastrand::Rng;
use itertools::Itertools;

use super::discriminator::Discriminator;
use super::generator::Generator;
use super::tokens::{MAX_TOKENS, Sequence, Tokens};
use super::{Schedule, Watch};
use crate::compute::{Curves, descend, tensor};
use crate::progress::Progress;

pub const SAMPLES: usize = 12;
const BATCH: usize = 256;
const RATE: f64 = 0.01;
/// The policy gradient is noisy, and at the pre-training rate it undoes what was learnt.
const POLICY_RATE: f64 = 0.0005;
const JUDGE_RATE: f64 = 0.05;
const STEPS_A_ROUND: usize = 6;
const STEPS_A_SHOWING: usize = 4;
/// The judge's accuracy is measured so often in a pass, on so many real names.
const TESTS_A_PASS: usize = 10;
const TESTED: usize = 400;
/// A short list is cut into at least this many batches, or its few epochs would teach nothing.
const LEAST_BATCHES: usize = 24;

/// Is told the stage, and how things stand.
pub type Show<'a> = dyn Fn(&str, &Watch) + 'a;

pub struct Lesson {
    pub tokens: Tokens,
    pub learnt: Vec<Sequence>,
    /// Only for measuring the discriminator.
    pub held_back: Vec<Sequence>,
    pub schedule: Schedule,
}

/// One step toward names that `reward` scores highly. Returns the mean reward.
fn reinforce(
    generator: &mut Generator,
    optimiser: &mut ModuleOptimizer,
    rate: f64,
    [batch, rollouts]: [usize; 2],
    reward: impl Fn(&[Sequence]) -> Result<Vec<f32>>,
    rng: &mut Rng,
) -> Result<f32> {
    let written = generator.write(batch, rng)?;
    // All rollouts of all beginnings go in one batch. A finished name is its own rollout.
    let beginnings = written.iter().flat_map(|name| {
        (1..=name.tokens().len()).map(|length| {
            name.tokens()[..length]
                .iter()
                .copied()
                .collect::<Sequence>()
        })
    });
    let rewards = reward(
        &generator.finish(
            beginnings
                .flat_map(|beginning| std::iter::repeat_n(beginning, rollouts))
                .collect(),
            rng,
        )?,
    )?;
    let mut values = rewards
        .chunks(rollouts)
        .map(|rewards| rewards.iter().sum::<f32>() / rollouts as f32);
    // Taking the mean from every reward leaves the gradient's expectation alone and lowers its noise.
    let mean = rewards.iter().sum::<f32>() / rewards.len() as f32;
    let mut weights = vec![[0.0; MAX_TOKENS]; batch];
    for (weights, name) in weights.iter_mut().zip(&written) {
        for (weight, value) in weights[..name.tokens().len()].iter_mut().zip(&mut values) {
            *weight = (value - mean) / batch as f32;
        }
    }
    let loss = generator.loss(&written, &weights)?;
    descend(generator, optimiser, rate, loss).map(|_| mean)
}

impl Lesson {
    pub fn work(&self) -> u64 {
        (self.schedule.passes() * self.learnt.len()) as u64
    }

    fn batch(&self) -> usize {
        self.learnt.len().div_ceil(LEAST_BATCHES).clamp(8, BATCH)
    }

    fn shuffled(&self, rng: &mut Rng) -> Vec<Sequence> {
        let mut order = self.learnt.to_vec();
        rng.shuffle(&mut order);
        order
    }

    pub fn teach(
        &self,
        device: &Device,
        rng: &mut Rng,
        show: &Show,
        progress: &Progress,
    ) -> Result<(Generator, Curves)> {
        let mut training = Training {
            lesson: self,
            generator: Generator::new(&self.tokens, rng, device),
            rng,
            watch: Watch::default(),
            steps: 0,
            stage: String::new(),
            show,
            progress,
        };
        training.pre_train()?;
        if self.schedule.rounds > 0 {
            let mut judge = Judge {
                network: Discriminator::new(&self.tokens, training.rng),
                optimiser: AdaGradConfig::new().init(),
            };
            training.pre_train_judge(&mut judge)?;
            training.contest(&mut judge)?;
        }
        Ok((training.generator.valid(), training.watch.curves))
    }
}

struct Judge {
    network: Discriminator,
    optimiser: ModuleOptimizer,
}

struct Training<'a> {
    lesson: &'a Lesson,
    generator: Generator,
    rng: &'a mut Rng,
    watch: Watch,
    /// Of the network that is learning, since its phase began.
    steps: usize,
    stage: String,
    show: &'a Show<'a>,
    progress: &'a Progress,
}

impl Training<'_> {
    fn chart(&mut self, curve: &str, step: usize, value: f32) -> Result<()> {
        self.watch.curves.add(curve, step, value);
        if step.is_multiple_of(STEPS_A_SHOWING) {
            (self.show)(&self.stage, &self.watch);
        }
        Ok(self.progress.advance(0)?)
    }

    /// `work` is as [`Schedule::passes`] counts it.
    fn end_stage(&mut self, work: u64) -> Result<()> {
        let written = self
            .generator
            .write(2 * SAMPLES, &mut Rng::with_seed(self.steps as u64))?;
        let names = written
            .iter()
            .filter_map(|name| self.lesson.tokens.read(name));
        self.watch.samples = names.take(SAMPLES).collect_vec();
        (self.show)(&self.stage, &self.watch);
        Ok(self
            .progress
            .advance(work * self.lesson.learnt.len() as u64)?)
    }

    fn pre_train(&mut self) -> Result<()> {
        let epochs = self.lesson.schedule.epochs;
        let mut optimiser = AdamConfig::new().init();
        for epoch in 1..=epochs {
            self.stage = format!("epoch {epoch} of {epochs}");
            // The last epochs settle.
            let rate = RATE * (3.0 * (epochs + 1 - epoch) as f64 / epochs as f64).min(1.0);
            for batch in self.lesson.shuffled(self.rng).chunks(self.lesson.batch()) {
                let tokens: usize = batch.iter().map(|name| name.tokens().len()).sum();
                let weights = vec![[1.0 / tokens as f32; MAX_TOKENS]; batch.len()];
                let loss = self.generator.loss(batch, &weights)?;
                let loss = descend(&mut self.generator, &mut optimiser, rate, loss)?;
                self.steps += 1;
                self.chart("generator loss", self.steps, loss)?;
            }
            self.end_stage(1)?;
        }
        Ok(())
    }

    /// On names that it never saw, and as many written ones.
    fn accuracy(&self, judge: &Judge) -> Result<f32> {
        let Lesson {
            learnt, held_back, ..
        } = self.lesson;
        let real = if held_back.is_empty() {
            learnt
        } else {
            held_back
        };
        let real = &real[..real.len().min(TESTED)];
        let written = self
            .generator
            .write(real.len(), &mut Rng::with_seed(self.steps as u64))?;
        let chances = judge.network.judge(&[real, &written].concat())?;
        let is_right = |&(at, &chance): &(usize, &f32)| (chance > 0.5) == (at < real.len());
        Ok(chances.iter().enumerate().filter(is_right).count() as f32 / chances.len() as f32)
    }

    /// One pass of the judge over the real names and as many written ones.
    fn discriminate(
        &mut self,
        judge: &mut Judge,
        loss_curve: Option<&str>,
        accuracy_curve: &str,
    ) -> Result<()> {
        let half = self.lesson.batch() / 2;
        let real = self.lesson.shuffled(self.rng);
        let written = self.generator.write(real.len(), self.rng)?;
        let steps_a_test = real.len().div_ceil(half).div_ceil(TESTS_A_PASS);
        for (real, written) in real.chunks(half).zip(written.chunks(half)) {
            let logits = judge.network.logits(&[real, written].concat());
            let signs = [vec![1.0; real.len()], vec![-1.0; written.len()]].concat();
            let signs = tensor(signs, logits.dims(), &logits.device());
            let loss = -log_sigmoid(logits * signs).mean();
            let loss = descend(&mut judge.network, &mut judge.optimiser, JUDGE_RATE, loss)?;
            self.steps += 1;
            if let Some(curve) = loss_curve {
                self.chart(curve, self.steps, loss)?;
            }
            if self.steps.is_multiple_of(steps_a_test) {
                self.chart(accuracy_curve, self.steps, self.accuracy(judge)?)?;
            }
        }
        Ok(())
    }

    fn pre_train_judge(&mut self, judge: &mut Judge) -> Result<()> {
        let epochs = self.lesson.schedule.discriminator_epochs;
        self.steps = 0;
        for epoch in 1..=epochs {
            self.stage = format!("its judge, epoch {epoch} of {epochs}");
            self.discriminate(judge, Some("discriminator loss"), "pre-training accuracy")?;
            self.end_stage(2)?;
        }
        Ok(())
    }

    fn contest(&mut self, judge: &mut Judge) -> Result<()> {
        let Schedule {
            rounds, rollouts, ..
        } = self.lesson.schedule;
        let sizes = [self.lesson.batch().max(BATCH / 4), rollouts];
        let mut optimiser = AdamConfig::new().init();
        self.steps = 0;
        for round in 1..=rounds {
            self.stage = format!("round {round} of {rounds}");
            for step in 1..=STEPS_A_ROUND {
                let reward = |names: &[Sequence]| judge.network.judge(names);
                let reward = reinforce(
                    &mut self.generator,
                    &mut optimiser,
                    POLICY_RATE,
                    sizes,
                    reward,
                    self.rng,
                )?;
                self.chart("reward", (round - 1) * STEPS_A_ROUND + step, reward)?;
            }
            self.discriminate(judge, None, "adversarial accuracy")?;
            self.end_stage(4)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only whole names are rewarded, so the choice of the first letter can be credited only through the rollouts.
    #[test]
    fn the_policy_gradient_learns_a_toy_language() {
        let name = "ab.com".parse().unwrap();
        let (tokens, rng) = (Tokens::of(&[&name]), &mut Rng::with_seed(1));
        let wanted = tokens.spell(&name).unwrap();
        let score = |written: &Sequence| {
            (0..3)
                .take_while(|&place| written.at(place) == wanted.at(place))
                .count() as f32
                / 3.0
        };
        let (mut generator, mut optimiser) = (
            Generator::new(&tokens, rng, &Device::flex().autodiff()),
            AdamConfig::new().init(),
        );
        let share = |generator: &Generator| {
            generator
                .write(1000, &mut Rng::with_seed(2))
                .unwrap()
                .iter()
                .filter(|&&written| written == wanted)
                .count()
        };
        assert_eq!(share(&generator), 0);
        for _ in 0..250 {
            reinforce(
                &mut generator,
                &mut optimiser,
                0.004,
                [BATCH, 2],
                |names| Ok(names.iter().map(score).collect()),
                rng,
            )
            .unwrap();
        }
        assert!(share(&generator) > 900, "{}", share(&generator));
    }
}
