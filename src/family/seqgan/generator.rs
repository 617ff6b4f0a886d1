//! The generator: an embedding of 32, a GRU of 32, and a layer that scores each token.

use anyhow::Result;
use burn::Tensor;
use burn::module::{Module, Param};
use burn::tensor::Device;
use fastrand::Rng;
use rayon::prelude::*;

use super::gru::{self, Gradients, WIDTH};
use super::on_card::OnCard;
use super::tokens::{MAX_TOKENS, Sequence, Tokens};
use crate::compute::card::Card;
use crate::compute::fused::{self, Numbers, flat};
use crate::compute::matrix::add_to;
use crate::compute::{Dense, uniform_param};

#[derive(Module, Debug)]
pub struct Generator {
    embedding: Param<Tensor<2>>,
    /// Both give the reset gate, the update gate and the new state, side by side.
    from_input: Dense,
    from_state: Dense,
    head: Dense,
    /// Where its passes run, if not on the processor. The weights and their optimiser stay there in any case.
    #[module(skip)]
    card: Option<Card>,
}

/// The random numbers that decide one name, a place each.
type Lots = [f32; MAX_TOKENS];

impl Generator {
    pub fn new(tokens: &Tokens, rng: &mut Rng, passes_on: &Device) -> Self {
        let device = &Device::flex().autodiff();
        Self {
            card: Card::of(passes_on),
            embedding: uniform_param([tokens.count(), WIDTH], 1.7, rng, device),
            from_input: Dense::new(WIDTH, 3 * WIDTH, rng, device),
            from_state: Dense::new(WIDTH, 3 * WIDTH, rng, device),
            head: Dense::new(WIDTH, tokens.count(), rng, device),
        }
    }

    /// With its scores divided by `temperature`.
    pub fn sharpened(mut self, temperature: f32) -> Self {
        self.head.weight = self.head.weight.map(|weight| weight / temperature);
        self.head.bias = self.head.bias.map(|bias| bias / temperature);
        self
    }

    /// What each token adds to the gates.
    fn table(&self) -> Tensor<2> {
        self.from_input.forward(self.embedding.val())
    }

    fn parameters(&self) -> [Tensor<1>; 5] {
        [
            flat(self.table()),
            flat(self.from_state.weight.val()),
            self.from_state.bias.val(),
            flat(self.head.weight.val()),
            self.head.bias.val(),
        ]
    }

    /// The sum over all tokens of their weight times their surprise. With rewards for weights, it is the policy gradient's loss.
    pub fn loss(&self, sequences: &[Sequence], weights: &[[f32; MAX_TOKENS]]) -> Result<Tensor<1>> {
        let inputs = self.parameters();
        let numbers = inputs.clone().map(Numbers::of);
        let numbers = numbers.each_ref().map(|numbers| &**numbers);
        let (loss, gradients) = match &self.card {
            Some(card) => OnCard::new(card, numbers).learn(sequences, weights)?,
            None => learn_on_processor(&gru::Weights::new(numbers), sequences, weights),
        };
        Ok(fused::operation(
            inputs,
            vec![loss],
            [1],
            move |_, scale, _| {
                gradients
                    .each_ref()
                    .map(|gradient| Some(gradient.iter().map(|value| value * scale[0]).collect()))
            },
        ))
    }

    pub fn write(&self, count: usize, rng: &mut Rng) -> Result<Vec<Sequence>> {
        self.finish(vec![Sequence::default(); count], rng)
    }

    /// Samples the rest of each beginning.
    pub fn finish(&self, mut sequences: Vec<Sequence>, rng: &mut Rng) -> Result<Vec<Sequence>> {
        let mut lots = vec![[0.0; MAX_TOKENS]; sequences.len()];
        let seed = rng.u64(..);
        lots.par_chunks_mut(1024)
            .enumerate()
            .for_each(|(part, lots)| {
                let mut rng = Rng::with_seed(seed ^ part as u64).fork();
                lots.as_flattened_mut().fill_with(|| rng.f32());
            });
        self.valid().finish_by(&mut sequences, &lots)?;
        Ok(sequences)
    }

    fn finish_by(&self, sequences: &mut [Sequence], lots: &[Lots]) -> Result<()> {
        let numbers = self.parameters().map(Numbers::of);
        let numbers = numbers.each_ref().map(|numbers| &**numbers);
        if let Some(card) = &self.card {
            return OnCard::new(card, numbers).finish(sequences, lots);
        }
        let network = gru::Weights::new(numbers);
        let parts = sequences
            .par_chunks_mut(4 * gru::CHUNK)
            .zip(lots.par_chunks(4 * gru::CHUNK));
        parts.for_each(|(sequences, lots)| network.finish(sequences, lots));
        Ok(())
    }
}

fn learn_on_processor(
    network: &gru::Weights,
    sequences: &[Sequence],
    weights: &[[f32; MAX_TOKENS]],
) -> (f32, Gradients) {
    let chunks = sequences
        .par_chunks(gru::CHUNK)
        .zip(weights.par_chunks(gru::CHUNK));
    let mut parts: Vec<_> = chunks
        .map(|(sequences, weights)| network.learn(sequences, weights))
        .collect();
    let (mut loss, mut gradients) = parts.remove(0);
    for (own_loss, own_gradients) in parts {
        loss += own_loss;
        for (sum, own) in gradients.iter_mut().zip(own_gradients) {
            add_to(sum, &own);
        }
    }
    (loss, gradients)
}

#[cfg(test)]
mod tests;
