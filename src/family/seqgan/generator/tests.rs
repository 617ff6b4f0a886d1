//! The generator in plain tensor operations, which the processor's routines and the card's kernels must agree with.

use burn::tensor::activation::{log_softmax, sigmoid, softmax};
use burn::tensor::{Int, TensorData};

use super::*;
use crate::compute::card::traffic;
use crate::compute::{Choice, Hardware, tensor, values};
use crate::name::Name;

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

fn assert_agrees_with_plain_operations(hardware: &Hardware) {
    let suffixes = [
        "com", "net", "org", "top", "xyz", "de", "fr", "io", "cc", "ru", "vip",
    ];
    let name = |n: usize| {
        format!(
            "{}{n}.{}",
            &"betcasinobetcasinobetcasino1"[..1 + n % 28],
            suffixes[n % suffixes.len()]
        )
    };
    let names: Vec<Name> = (0..150).map(|n| name(n).parse().unwrap()).collect();
    let tokens = Tokens::of(&Vec::from_iter(&names));
    let rng = &mut Rng::with_seed(1);
    let sequences: Vec<_> = names
        .iter()
        .map(|name| tokens.spell(name).unwrap())
        .collect();
    let lots: Vec<Lots> = sequences
        .iter()
        .map(|_| std::array::from_fn(|_| rng.f32()))
        .collect();
    let generator = Generator::new(&tokens, rng, &hardware.device);
    let with_gradients = |loss: Tensor<1>| {
        let loss = loss * 0.5;
        let all = loss.backward();
        let mut tensors = vec![flat(generator.embedding.grad(&all).unwrap()), loss];
        for layer in [
            &generator.from_input,
            &generator.from_state,
            &generator.head,
        ] {
            tensors.extend([
                flat(layer.weight.grad(&all).unwrap()),
                layer.bias.grad(&all).unwrap(),
            ]);
        }
        tensors
            .into_iter()
            .flat_map(|tensor| values(tensor).unwrap())
            .collect::<Vec<_>>()
    };
    let (launches, reads) = traffic();
    let own = with_gradients(generator.loss(&sequences, &lots).unwrap());
    if hardware.is_gpu {
        assert_eq!(traffic(), (launches + 6, reads + 1));
    }
    let plain = with_gradients(generator.plain_loss(&sequences, &lots));
    assert_eq!(own.len(), plain.len());
    assert!(
        own.iter()
            .zip(&plain)
            .all(|(a, b)| (a - b).abs() < 1e-3 * (1.0 + b.abs()))
    );

    let beginning =
        |(n, whole): (usize, &Sequence)| whole.tokens().iter().copied().take(n % 5).collect();
    let mut own: Vec<Sequence> = sequences.iter().enumerate().map(beginning).collect();
    let mut plain = own.clone();
    generator.valid().finish_by(&mut own, &lots).unwrap();
    generator.valid().plain_finish(&mut plain, &lots).unwrap();
    assert!(own.iter().zip(&plain).filter(|(a, b)| a != b).count() <= 1);
    assert!(own.iter().all(Sequence::is_finished));
}

#[test]
fn the_fused_routines_agree_with_the_plain_operations() {
    assert_agrees_with_plain_operations(&Hardware::cpu());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_kernels_agree_with_the_plain_operations() {
    assert_agrees_with_plain_operations(&Hardware::choose(Choice::Gpu).unwrap());
}
