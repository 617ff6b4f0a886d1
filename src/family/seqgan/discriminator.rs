//! The discriminator: a character CNN with two highway layers.
//!
//! It runs on the processor. A batch is less work than sending it to a card and back.

use anyhow::Result;
use burn::Tensor;
use burn::module::{Module, Param};
use burn::tensor::Device;
use burn::tensor::activation::{leaky_relu, relu, sigmoid};
use fastrand::Rng;
use multiversion::multiversion;
use rayon::prelude::*;

use super::tokens::{Sequence, Tokens};
use crate::compute::fused::{self, Numbers, flat};
use crate::compute::{Dense, LEAK, tensor, uniform_param, values};

const EMBEDDING: usize = 32;
const FEATURES: usize = 30;
/// This many filters are two tokens wide, and the rest three.
const NARROW: usize = 20;
const TAPS: usize = 3;

#[derive(Module, Debug)]
pub struct Discriminator {
    embedding: Param<Tensor<2>>,
    /// For each tap, every filter. A narrow filter's third tap is not used.
    filters: Param<Tensor<2>>,
    bias: Param<Tensor<1>>,
    /// Each gives a gate and a transformed value, side by side.
    highways: Vec<Dense>,
    hidden: Dense,
    verdict: Dense,
}

impl Discriminator {
    pub fn new(tokens: &Tokens, rng: &mut Rng) -> Self {
        let device = &Device::flex().autodiff();
        Self {
            embedding: uniform_param([tokens.count(), EMBEDDING], 1.0, rng, device),
            filters: uniform_param(
                [EMBEDDING, TAPS * FEATURES],
                (4.0 / (TAPS * EMBEDDING) as f32).sqrt(),
                rng,
                device,
            ),
            bias: uniform_param([FEATURES], 0.0, rng, device),
            highways: (0..2)
                .map(|_| Dense::new(FEATURES, 2 * FEATURES, rng, device))
                .collect(),
            hidden: Dense::new(FEATURES, 32, rng, device),
            verdict: Dense::new(32, 1, rng, device),
        }
    }

    /// What each token adds to each filter at each tap. With this, the convolution is a sum of three rows.
    fn table(&self) -> Tensor<2> {
        let used = (0..TAPS * FEATURES)
            .map(|at| f32::from(!(2 * FEATURES..2 * FEATURES + NARROW).contains(&at)))
            .collect();
        self.embedding.val().matmul(
            self.filters.val() * tensor(used, [1, TAPS * FEATURES], &self.embedding.device()),
        )
    }

    /// Above zero for a name that it takes to be real.
    pub fn logits(&self, sequences: &[Sequence]) -> Tensor<1> {
        let pooled = leaky_relu(
            fused_pool(self.table(), sequences) + self.bias.val().unsqueeze(),
            LEAK.into(),
        );
        let features = self
            .highways
            .iter()
            .fold(pooled, |features: Tensor<2>, highway| {
                let both = highway.forward(features.clone());
                features.clone()
                    + sigmoid(both.clone().narrow(1, 0, FEATURES))
                        * (relu(both.narrow(1, FEATURES, FEATURES)) - features)
            });
        self.verdict
            .forward(relu(self.hidden.forward(features)))
            .reshape([sequences.len()])
    }

    /// The chance that each is real.
    pub fn judge(&self, sequences: &[Sequence]) -> Result<Vec<f32>> {
        let judge = self.valid();
        Ok(sequences
            .par_chunks(1024)
            .map(|batch| values(sigmoid(judge.logits(batch))))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }
}

/// Windows run from one place before a name to the padding after it, so its score does not depend on its batch.
fn windows(sequence: &Sequence) -> usize {
    sequence.tokens().len() + 2
}

fn token(sequence: &Sequence, window: usize, tap: usize) -> u16 {
    sequence.at((window + tap).wrapping_sub(1))
}

/// Each filter's strongest answer anywhere in the name, and in which window.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn strongest(
    table: &[[[f32; FEATURES]; TAPS]],
    sequence: &Sequence,
) -> ([f32; FEATURES], [u32; FEATURES]) {
    let (mut best, mut places) = ([f32::MIN; FEATURES], [0; FEATURES]);
    for window in 0..windows(sequence) {
        let [a, b, c] = [0, 1, 2].map(|tap| &table[usize::from(token(sequence, window, tap))][tap]);
        for filter in 0..FEATURES {
            let answer = a[filter] + b[filter] + c[filter];
            places[filter] = if answer > best[filter] {
                window as u32
            } else {
                places[filter]
            };
            best[filter] = if answer > best[filter] {
                answer
            } else {
                best[filter]
            };
        }
    }
    (best, places)
}

fn fused_pool(table: Tensor<2>, sequences: &[Sequence]) -> Tensor<2> {
    let (numbers, sequences) = (Numbers::of(table.clone()), sequences.to_vec());
    let (best, places): (Vec<_>, Vec<_>) = sequences
        .iter()
        .map(|sequence| strongest(numbers.as_chunks().0.as_chunks().0, sequence))
        .unzip();
    fused::operation(
        [flat(table)],
        best.into_flattened(),
        [sequences.len(), FEATURES],
        move |_, gradient, _| {
            let mut of_table = vec![0.0; numbers.len()];
            for (sequence, places, gradient) in
                itertools::izip!(&sequences, &places, gradient.chunks(FEATURES))
            {
                for (filter, (&window, pull)) in places.iter().zip(gradient).enumerate() {
                    let row = |tap: usize| {
                        usize::from(token(sequence, window as usize, tap)) * TAPS + tap
                    };
                    for tap in 0..TAPS {
                        of_table[row(tap) * FEATURES + filter] += pull;
                    }
                }
            }
            [Some(of_table)]
        },
    )
}

#[cfg(test)]
mod tests {
    use burn::tensor::{Int, TensorData, module};

    use super::*;

    fn plain_pool(table: Tensor<2>, sequences: &[Sequence]) -> Tensor<2> {
        let (count, width) = (
            sequences.len(),
            sequences.iter().map(windows).max().unwrap_or(1),
        );
        let of_tap = |tap: usize| {
            let tokens = sequences.iter().flat_map(|sequence| {
                (0..width).map(move |window| i32::from(token(sequence, window, tap)))
            });
            let tokens = Tensor::<2, Int>::from_data(
                TensorData::new(tokens.collect(), [count, width]),
                &table.device(),
            );
            module::embedding(table.clone().narrow(1, tap * FEATURES, FEATURES), tokens)
        };
        (of_tap(0) + of_tap(1) + of_tap(2))
            .max_dim(1)
            .reshape([count, FEATURES])
    }

    #[test]
    fn the_fused_pool_has_the_values_and_gradients_of_the_plain_one() {
        let rng = &mut Rng::with_seed(1);
        let sequences: Vec<Sequence> = (1..=32)
            .map(|length| (0..length).map(|_| rng.u16(1..48)).collect())
            .collect();
        let table = uniform_param([48, TAPS * FEATURES], 1.0, rng, &Device::flex().autodiff());
        let [fused, plain] = [fused_pool, plain_pool].map(|pool| {
            let pooled = pool(table.val(), &sequences);
            let gradient = table.grad(&pooled.clone().sin().sum().backward()).unwrap();
            [pooled, gradient]
                .map(|tensor| values(tensor).unwrap())
                .concat()
        });
        assert!(
            fused.len() == plain.len()
                && fused.iter().zip(&plain).all(|(a, b)| (a - b).abs() < 1e-4)
        );
    }
}
