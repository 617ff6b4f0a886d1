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
const STEPS_A_ROUND: usize = 6;
/// A short list is cut into at least this many batches, or its few epochs would teach nothing.
const LEAST_BATCHES: usize = 24;

/// Is told the stage that has just ended, and how things stand.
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
    let loss = generator.loss(&written, &weights);
    descend(generator, optimiser, rate, loss).map(|_| mean)
}

impl Lesson {
    fn judge_epochs(&self) -> usize {
        if self.schedule.rounds == 0 {
            0
        } else {
            self.schedule.discriminator_epochs
        }
    }

    /// In passes over one name. An epoch of the judge is about two, and a round four.
    pub fn work(&self) -> u64 {
        ((self.schedule.epochs + 2 * self.judge_epochs() + 4 * self.schedule.rounds)
            * self.learnt.len()) as u64
    }

    fn batch(&self) -> usize {
        self.learnt.len().div_ceil(LEAST_BATCHES).clamp(8, BATCH)
    }

    fn shuffled(&self, rng: &mut Rng) -> Vec<Sequence> {
        let mut order = self.learnt.to_vec();
        rng.shuffle(&mut order);
        order
    }

    /// Returns the mean surprise of a token.
    fn imitate(
        &self,
        generator: &mut Generator,
        optimiser: &mut ModuleOptimizer,
        rate: f64,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<f32> {
        let mut losses = Vec::new();
        for batch in self.shuffled(rng).chunks(self.batch()) {
            let weight = 1.0 / batch.iter().map(|name| name.tokens().len()).sum::<usize>() as f32;
            let loss = generator.loss(batch, &vec![[weight; MAX_TOKENS]; batch.len()]);
            losses.push(descend(generator, optimiser, rate, loss)?);
            progress.advance(0)?;
        }
        Ok(losses.iter().sum::<f32>() / losses.len() as f32)
    }

    /// One pass over the real names and as many written ones. Returns the loss, and the accuracy on names that it never saw.
    fn discriminate(
        &self,
        judge: &mut (Discriminator, ModuleOptimizer),
        generator: &Generator,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<(f32, f32)> {
        let (mut losses, half) = (Vec::new(), self.batch() / 2);
        for (real, written) in self
            .shuffled(rng)
            .chunks(half)
            .zip(generator.write(self.learnt.len(), rng)?.chunks(half))
        {
            let logits = judge.0.logits(&[real, written].concat());
            let signs = tensor(
                [vec![1.0; real.len()], vec![-1.0; written.len()]].concat(),
                logits.dims(),
                &logits.device(),
            );
            losses.push(descend(
                &mut judge.0,
                &mut judge.1,
                5.0 * RATE,
                -log_sigmoid(logits * signs).mean(),
            )?);
            progress.advance(0)?;
        }
        let tested = if self.held_back.is_empty() {
            &self.learnt
        } else {
            &self.held_back
        };
        let tested = &tested[..tested.len().min(5000)];
        let (real, written) = (
            judge.0.judge(tested)?,
            judge.0.judge(&generator.write(tested.len(), rng)?)?,
        );
        let right = real
            .iter()
            .filter(|&&chance| chance > 0.5)
            .chain(written.iter().filter(|&&chance| chance <= 0.5))
            .count();
        Ok((
            losses.iter().sum::<f32>() / losses.len() as f32,
            right as f32 / (2 * tested.len()) as f32,
        ))
    }

    pub fn teach(
        &self,
        device: &Device,
        rng: &mut Rng,
        show: &Show,
        progress: &Progress,
    ) -> Result<(Generator, Curves)> {
        let (
            Schedule {
                epochs,
                rounds,
                rollouts,
                ..
            },
            judge_epochs,
        ) = (self.schedule, self.judge_epochs());
        let (mut generator, mut optimiser, mut own) = (
            Generator::new(&self.tokens, rng, device),
            AdamConfig::new().init(),
            Watch::default(),
        );
        let mut report = |stage: &str,
                          at: usize,
                          of: usize,
                          work: u64,
                          points: &[(&str, f32)],
                          generator: &Generator|
         -> Result<()> {
            for &(name, value) in points.iter() {
                own.curves.add(name, at, value);
            }
            own.samples = generator
                .write(2 * SAMPLES, &mut Rng::with_seed(at as u64))?
                .iter()
                .filter_map(|name| self.tokens.read(name))
                .take(SAMPLES)
                .collect_vec();
            show(&format!("{stage} {at} of {of}"), &own);
            Ok(progress.advance(work * self.learnt.len() as u64)?)
        };
        for epoch in 1..=epochs {
            // The last epochs settle.
            let rate = RATE * (3.0 * (epochs + 1 - epoch) as f64 / epochs as f64).min(1.0);
            let loss = self.imitate(&mut generator, &mut optimiser, rate, rng, progress)?;
            report(
                "epoch",
                epoch,
                epochs,
                1,
                &[("generator loss", loss)],
                &generator,
            )?;
        }
        let (mut judge, mut optimiser) = (
            (
                Discriminator::new(&self.tokens, rng, device),
                AdaGradConfig::new().init(),
            ),
            AdamConfig::new().init(),
        );
        for epoch in 1..=judge_epochs {
            let (loss, accuracy) = self.discriminate(&mut judge, &generator, rng, progress)?;
            report(
                "its judge, epoch",
                epoch,
                judge_epochs,
                2,
                &[
                    ("discriminator loss", loss),
                    ("pre-training accuracy", accuracy),
                ],
                &generator,
            )?;
        }
        for round in 1..=rounds {
            let mut reward = 0.0;
            for _ in 0..STEPS_A_ROUND {
                reward += reinforce(
                    &mut generator,
                    &mut optimiser,
                    POLICY_RATE,
                    [self.batch().max(BATCH / 4), rollouts],
                    |names| judge.0.judge(names),
                    rng,
                )? / STEPS_A_ROUND as f32;
                progress.advance(0)?;
            }
            let (_, accuracy) = self.discriminate(&mut judge, &generator, rng, progress)?;
            report(
                "round",
                round,
                rounds,
                4,
                &[("reward", reward), ("adversarial accuracy", accuracy)],
                &generator,
            )?;
        }
        Ok((generator.valid(), own.curves))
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
