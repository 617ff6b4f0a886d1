//! Runs the generator's passes on a graphics card. The weights are few, so they go there with each batch.

use anyhow::Result;
use itertools::Itertools;

use super::gru::{Gradients, WIDTH};
use super::kernels::{self, GATES, GRADIENT_ROWS, KEPT, LayerLaunch};
use super::tokens::{MAX_TOKENS, Sequence};
use crate::compute::card::{Buffer, Card};
use crate::compute::matrix::{Matrix, column_sums};

/// The kernels count in fours.
const LANES: usize = 4;
/// One thread sums a layer's gradient over so many tokens.
const RUN: usize = 512;
/// So many names are sampled between two reads.
const NAMES_AT_ONCE: usize = 1 << 15;

pub struct OnCard<'a> {
    card: &'a Card,
    weights: Buffer,
    /// How many there are to choose from.
    tokens: usize,
}

/// A batch's tokens, name after name.
#[derive(Default)]
struct Batch {
    /// Of each name, and then the end.
    starts: Vec<u32>,
    inputs: Vec<u32>,
    targets: Vec<u32>,
    importances: Vec<f32>,
}

impl Batch {
    fn of(sequences: &[Sequence], importances: &[[f32; MAX_TOKENS]]) -> Self {
        let mut batch = Self {
            starts: vec![0],
            ..Self::default()
        };
        // Neighbouring threads go in step, so they get names of one length.
        let by_length = sequences
            .iter()
            .zip(importances)
            .sorted_by_key(|(sequence, _)| sequence.tokens().len());
        for (sequence, importances) in by_length {
            for (place, &token) in sequence.tokens().iter().enumerate() {
                batch.inputs.push(sequence.at(place.wrapping_sub(1)).into());
                batch.targets.push(token.into());
                batch.importances.push(importances[place]);
            }
            batch.starts.push(batch.inputs.len() as u32);
        }
        batch
    }
}

/// What the way there and back leaves, for each token.
struct Pass {
    states: Buffer,
    by_scores: Buffer,
    by_gates: Buffer,
}

impl<'a> OnCard<'a> {
    pub fn new(
        card: &'a Card,
        [table, from_state, state_bias, head, head_bias]: [&[f32]; 5],
    ) -> Self {
        let tokens = head_bias.len();
        let to_state = Matrix::new(from_state, LANES * GATES).turned();
        let turned_head = Matrix::new(head, tokens).turned();
        let weights = [
            from_state,
            state_bias,
            &to_state,
            head_bias,
            head,
            &turned_head,
            table,
        ]
        .concat();
        Self {
            card,
            weights: card.upload(&weights),
            tokens,
        }
    }

    /// For one token of one name.
    fn multiplications(&self) -> usize {
        WIDTH * (LANES * GATES + self.tokens)
    }

    /// Samples the rest of each sequence.
    pub fn finish(&self, sequences: &mut [Sequence], lots: &[[f32; MAX_TOKENS]]) -> Result<()> {
        let card = self.card;
        let unfinished = (0..sequences.len()).filter(|&at| !sequences[at].is_finished());
        let by_length = unfinished
            .sorted_by_key(|&at| sequences[at].tokens().len())
            .collect_vec();
        for names in by_length.chunks(NAMES_AT_ONCE) {
            let padded = |&at: &usize| -> [u32; MAX_TOKENS] {
                std::array::from_fn(|place| sequences[at].at(place).into())
            };
            let written = card.upload(&names.iter().map(padded).collect_vec());
            let lots = card.upload(&names.iter().map(|&at| lots[at]).collect_vec());
            let states = card.scratch(names.len() * WIDTH);
            card.run(
                names.len(),
                MAX_TOKENS * self.multiplications(),
                |threads| {
                    kernels::finish::launch(
                        &card.client,
                        threads.cubes,
                        threads.cube,
                        self.weights.arg(LANES),
                        lots.arg(1),
                        written.arg(1),
                        states.arg(LANES),
                        self.tokens / LANES,
                        threads.first,
                        threads.end,
                    );
                },
            );
            for (&at, tokens) in names
                .iter()
                .zip(card.read::<u32>(written)?.chunks(MAX_TOKENS))
            {
                let sequence = &mut sequences[at];
                while !sequence.is_finished() {
                    sequence.push(tokens[sequence.tokens().len()] as u16);
                }
            }
        }
        Ok(())
    }

    /// Each token's loss goes to the start of `results`.
    fn there_and_back(&self, batch: &Batch, results: &Buffer) -> Pass {
        let card = self.card;
        let names = batch.starts.len() - 1;
        let places = batch.inputs.len();
        let tokens = self.tokens / LANES;
        let [starts, inputs, targets] =
            [&batch.starts, &batch.inputs, &batch.targets].map(|numbers| card.upload(numbers));
        let importances = card.upload(&batch.importances);
        let [states, kept, errors, pulls] =
            [2 * WIDTH, LANES * KEPT, self.tokens, WIDTH].map(|each| card.scratch(places * each));
        card.run(names, MAX_TOKENS * self.multiplications(), |threads| {
            kernels::forward::launch(
                &card.client,
                threads.cubes,
                threads.cube,
                self.weights.arg(LANES),
                starts.arg(1),
                inputs.arg(1),
                states.arg(LANES),
                kept.arg(LANES),
                tokens,
                threads.first,
                threads.end,
            );
        });
        card.run(places, 2 * self.multiplications(), |threads| {
            kernels::surprise::launch(
                &card.client,
                threads.cubes,
                threads.cube,
                self.weights.arg(LANES),
                targets.arg(1),
                importances.arg(1),
                states.arg(LANES),
                errors.arg(LANES),
                pulls.arg(LANES),
                results.arg(1),
                tokens,
                threads.first,
                threads.end,
            );
        });
        card.run(names, MAX_TOKENS * self.multiplications(), |threads| {
            kernels::backward::launch(
                &card.client,
                threads.cubes,
                threads.cube,
                self.weights.arg(LANES),
                starts.arg(1),
                states.arg(LANES),
                pulls.arg(LANES),
                kept.arg(LANES),
                threads.first,
                threads.end,
            );
        });
        Pass {
            states,
            by_scores: errors,
            by_gates: kept,
        }
    }

    fn table_gradient(&self, batch: &Batch, pass: &Pass, results: &Buffer, start: usize) {
        let card = self.card;
        let by_input = (0..batch.inputs.len() as u32)
            .sorted_by_key(|&place| batch.inputs[place as usize])
            .collect_vec();
        let start_of =
            |token| by_input.partition_point(|&place| batch.inputs[place as usize] < token) as u32;
        let starts = card.upload(&(0..=self.tokens as u32).map(start_of).collect_vec());
        let by_input = card.upload(&by_input);
        card.run(self.tokens * GATES, batch.starts.len(), |threads| {
            kernels::table_gradient::launch(
                &card.client,
                threads.cubes,
                threads.cube,
                starts.arg(1),
                by_input.arg(1),
                pass.by_gates.arg(LANES),
                results.arg(LANES),
                start / LANES,
                threads.first,
                threads.end,
            );
        });
    }

    /// The weighted surprise and its gradients, with one read.
    pub fn learn(
        &self,
        sequences: &[Sequence],
        importances: &[[f32; MAX_TOKENS]],
    ) -> Result<(f32, Gradients)> {
        let card = self.card;
        let batch = Batch::of(sequences, importances);
        let places = batch.inputs.len();
        let runs = places.div_ceil(RUN);
        let gates = LANES * GATES;
        // The losses come first.
        let table_start = places.next_multiple_of(LANES);
        let memory_start = table_start + self.tokens * gates;
        let head_start = memory_start + runs * GRADIENT_ROWS * gates;
        let results = card.scratch(head_start + runs * GRADIENT_ROWS * self.tokens);

        let pass = self.there_and_back(&batch, &results);
        self.table_gradient(&batch, &pass, &results, table_start);
        let tokens = self.tokens / LANES;
        for (by_outputs, state, outputs, stride, start) in [
            (&pass.by_gates, 0, GATES, KEPT, memory_start),
            (&pass.by_scores, 1, tokens, tokens, head_start),
        ] {
            card.run(
                runs * GRADIENT_ROWS / LANES * outputs,
                RUN * LANES * LANES,
                |threads| {
                    kernels::layer_gradient::launch(
                        &card.client,
                        threads.cubes,
                        threads.cube,
                        pass.states.arg(LANES),
                        by_outputs.arg(LANES),
                        results.arg(LANES),
                        LayerLaunch::new(state, outputs, stride, start / LANES),
                        places,
                        RUN,
                        threads.first,
                        threads.end,
                    );
                },
            );
        }

        let results: Vec<f32> = card.read(results)?;
        let weights_and_bias = |of_runs: &[f32], outputs: usize| {
            let rows = column_sums(of_runs, GRADIENT_ROWS * outputs);
            [
                rows[..WIDTH * outputs].to_vec(),
                rows[WIDTH * outputs..][..outputs].to_vec(),
            ]
        };
        let [from_state, state_bias] = weights_and_bias(&results[memory_start..head_start], gates);
        let [head, head_bias] = weights_and_bias(&results[head_start..], self.tokens);
        let table = results[table_start..memory_start].to_vec();
        Ok((
            results[..places].iter().sum(),
            [table, from_state, state_bias, head, head_bias],
        ))
    }
}
