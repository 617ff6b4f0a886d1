//! The generator: an embedding of 32, a GRU of 32, and a layer that scores each token.

use anyhow::Result;
use burn::Tensor;
use burn::module::{Module, Param};
use burn::tensor::activation::{log_softmax, sigmoid, softmax};
use burn::tensor::{Device, Int, TensorData};
use fastrand::Rng;
use rayon::prelude::*;

use super::gru::{self, WIDTH};
use super::tokens::{MAX_TOKENS, Sequence, Tokens};
use crate::compute::fused::{self, Numbers, flat};
use crate::compute::matrix::summed;
use crate::compute::{Dense, tensor, uniform_param, values};

#[derive(Module, Debug)]
pub struct Generator {
    embedding: Param<Tensor<2>>,
    /// Both give the reset gate, the update gate and the new state, side by side.
    from_input: Dense,
    from_state: Dense,
    head: Dense,
}

/// The random numbers that decide one name, a place each.
type Lots = [f32; MAX_TOKENS];

fn column(sequences: &[Sequence], place: usize, device: &Device) -> Tensor<1, Int> {
    Tensor::from_data(
        TensorData::new(
            sequences
                .iter()
                .map(|sequence| i32::from(sequence.at(place)))
                .collect(),
            [sequences.len()],
        ),
        device,
    )
}

impl Generator {
    pub fn new(tokens: &Tokens, rng: &mut Rng, device: &Device) -> Self {
        Self {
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

    fn plain_step(&self, table: &Tensor<2>, tokens: Tensor<1, Int>, state: Tensor<2>) -> Tensor<2> {
        let (input, memory) = (
            table.clone().select(0, tokens),
            self.from_state.forward(state.clone()),
        );
        let part = |gates: &Tensor<2>, gate: usize| gates.clone().narrow(1, gate * WIDTH, WIDTH);
        let [reset, update] = [0, 1].map(|gate| sigmoid(part(&input, gate) + part(&memory, gate)));
        let new = (part(&input, 2) + reset * part(&memory, 2)).tanh();
        new.clone() + update * (state - new)
    }

    /// The sum over all tokens of their weight times their surprise. With rewards for weights, it is the policy gradient's loss.
    pub fn loss(&self, sequences: &[Sequence], weights: &[[f32; MAX_TOKENS]]) -> Tensor<1> {
        if fused::is_processor(&self.embedding.device()) {
            self.fused_loss(sequences, weights)
        } else {
            self.plain_loss(sequences, weights)
        }
    }

    fn plain_loss(&self, sequences: &[Sequence], weights: &[[f32; MAX_TOKENS]]) -> Tensor<1> {
        let (device, table, count) = (&self.embedding.device(), self.table(), sequences.len());
        let longest = sequences
            .iter()
            .map(|sequence| sequence.tokens().len())
            .max()
            .unwrap_or(0);
        let mut states = vec![Tensor::zeros([count, WIDTH], device)];
        for place in 0..longest {
            states.push(self.plain_step(
                &table,
                column(sequences, place.wrapping_sub(1), device),
                states[place].clone(),
            ));
        }
        let written = Tensor::cat(
            (0..longest)
                .map(|place| column(sequences, place, device))
                .collect(),
            0,
        )
        .unsqueeze_dim(1);
        let weight = |place: usize| {
            sequences
                .iter()
                .zip(weights)
                .map(move |(sequence, weights)| {
                    if place < sequence.tokens().len() {
                        weights[place]
                    } else {
                        0.0
                    }
                })
        };
        let chances = log_softmax(self.head.forward(Tensor::cat(states.split_off(1), 0)), 1)
            .gather(1, written);
        -(chances
            * tensor(
                (0..longest).flat_map(weight).collect(),
                [longest * count, 1],
                device,
            ))
        .sum()
    }

    fn fused_loss(&self, sequences: &[Sequence], weights: &[[f32; MAX_TOKENS]]) -> Tensor<1> {
        let inputs = self.parameters();
        let numbers = inputs.clone().map(Numbers::of);
        let network = gru::Weights::new(numbers.each_ref().map(|numbers| &**numbers));
        let parts: Vec<_> = sequences
            .par_chunks(gru::CHUNK)
            .zip(weights.par_chunks(gru::CHUNK))
            .map(|(sequences, weights)| network.learn(sequences, weights))
            .collect();
        let add = |a: (f32, Vec<Vec<f32>>), b: (f32, Vec<Vec<f32>>)| {
            (
                a.0 + b.0,
                a.1.into_iter()
                    .zip(b.1)
                    .map(|(a, b)| summed(a, b))
                    .collect(),
            )
        };
        let (loss, gradients) = parts.into_iter().reduce(add).expect("a batch is not empty");
        fused::operation(inputs, vec![loss], [1], move |_, scale, _| {
            std::array::from_fn(|at| {
                Some(gradients[at].iter().map(|value| value * scale[0]).collect())
            })
        })
    }

    pub fn write(&self, count: usize, rng: &mut Rng) -> Result<Vec<Sequence>> {
        self.finish(vec![Sequence::default(); count], rng)
    }

    /// Samples the rest of each beginning.
    pub fn finish(&self, mut sequences: Vec<Sequence>, rng: &mut Rng) -> Result<Vec<Sequence>> {
        let generator = self.valid();
        let mut lots = vec![[0.0; MAX_TOKENS]; sequences.len()];
        let seed = rng.u64(..);
        lots.par_chunks_mut(1024)
            .enumerate()
            .for_each(|(part, lots)| {
                let mut rng = Rng::with_seed(seed ^ part as u64).fork();
                lots.as_flattened_mut().fill_with(|| rng.f32());
            });
        if fused::is_processor(&self.embedding.device()) {
            generator.fused_finish(&mut sequences, &lots);
        } else {
            sequences
                .chunks_mut(1 << 15)
                .zip(lots.chunks(1 << 15))
                .try_for_each(|(sequences, lots)| generator.plain_finish(sequences, lots))?;
        }
        Ok(sequences)
    }

    fn fused_finish(&self, sequences: &mut [Sequence], lots: &[Lots]) {
        let numbers = self.parameters().map(Numbers::of);
        let network = gru::Weights::new(numbers.each_ref().map(|numbers| &**numbers));
        sequences
            .par_chunks_mut(4 * gru::CHUNK)
            .zip(lots.par_chunks(4 * gru::CHUNK))
            .for_each(|(sequences, lots)| network.finish(sequences, lots));
    }

    /// Samples on the device, and reads back once.
    fn plain_finish(&self, sequences: &mut [Sequence], lots: &[Lots]) -> Result<()> {
        let (device, table, count) = (&self.embedding.device(), self.table(), sequences.len());
        let (lots, last_token) = (
            tensor(lots.as_flattened().to_vec(), [count, MAX_TOKENS], device),
            table.dims()[0] as i32 - 1,
        );
        let (mut state, mut written) = (
            Tensor::zeros([count, WIDTH], device),
            vec![column(sequences, usize::MAX, device)],
        );
        for place in 0..MAX_TOKENS {
            state = self.plain_step(&table, written[place].clone(), state);
            let passed = softmax(self.head.forward(state.clone()), 1)
                .cumsum(1)
                .lower(lots.clone().narrow(1, place, 1));
            let given = column(sequences, place, device);
            written.push(
                given.clone().mask_where(
                    given.equal_elem(0),
                    passed
                        .int()
                        .sum_dim(1)
                        .clamp_max(last_token)
                        .reshape([count]),
                ),
            );
        }
        let written = values(Tensor::stack::<2>(written.split_off(1), 1).float())?;
        for (sequence, tokens) in sequences.iter_mut().zip(written.chunks(MAX_TOKENS)) {
            while !sequence.is_finished() {
                sequence.push(tokens[sequence.tokens().len()] as u16);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::name::Name;

    #[test]
    fn the_fused_routines_agree_with_the_plain_operations() {
        let names: Vec<Name> = (0..150)
            .map(|n| {
                format!("{}{n}.{}", &"betcasino"[..1 + n % 9], ["com", "net"][n % 2])
                    .parse()
                    .unwrap()
            })
            .collect();
        let (tokens, rng) = (Tokens::of(&Vec::from_iter(&names)), &mut Rng::with_seed(1));
        let sequences: Vec<_> = names
            .iter()
            .map(|name| tokens.spell(name).unwrap())
            .collect();
        let lots: Vec<Lots> = sequences
            .iter()
            .map(|_| std::array::from_fn(|_| rng.f32()))
            .collect();
        let generator = Generator::new(&tokens, rng, &Device::flex().autodiff());
        let [fused, plain] = [Generator::fused_loss, Generator::plain_loss].map(|loss| {
            let loss = loss(&generator, &sequences, &lots) * 0.5;
            let all = loss.backward();
            let layers = [
                &generator.from_input,
                &generator.from_state,
                &generator.head,
            ];
            let of_layers = layers.into_iter().flat_map(|layer| {
                [
                    flat(layer.weight.grad(&all).unwrap()),
                    layer.bias.grad(&all).unwrap(),
                ]
            });
            of_layers
                .chain([flat(generator.embedding.grad(&all).unwrap()), loss])
                .flat_map(|tensor| values(tensor).unwrap())
                .collect::<Vec<_>>()
        });
        assert!(
            fused.len() == plain.len()
                && fused
                    .iter()
                    .zip(&plain)
                    .all(|(a, b)| (a - b).abs() < 1e-3 * (1.0 + b.abs()))
        );

        let mut fused: Vec<Sequence> = sequences
            .iter()
            .enumerate()
            .map(|(n, whole)| whole.tokens().iter().copied().take(n % 5).collect())
            .collect();
        let mut plain = fused.clone();
        generator.valid().fused_finish(&mut fused, &lots);
        generator.valid().plain_finish(&mut plain, &lots).unwrap();
        assert!(
            fused.iter().zip(&plain).filter(|(a, b)| a != b).count() <= 1
                && fused.iter().all(Sequence::is_finished)
        );
    }
}
