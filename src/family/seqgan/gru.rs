//! The generator's passes on the processor, fused. A GRU this small is bound by overhead, not by arithmetic.

use multiversion::multiversion;

use super::tokens::{MAX_TOKENS, Sequence};
use crate::compute::fast::exp;
use crate::compute::matrix::{Matrix, add_to, column_sums};

pub const WIDTH: usize = 32;
const GATES: usize = 3 * WIDTH;
/// Sequences handled together, so that their scores stay in the cache.
pub const CHUNK: usize = 64;
const LANES: usize = 16;

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

/// One row's step. It keeps the reset gate, the update gate, the new state and the memory that the reset gate scaled.
type Kept = [[f32; WIDTH]; 4];

/// What the way forward leaves for the way back. All but `alive` have one entry for each token.
struct Pass<'a> {
    /// At each place, the rows that reach it.
    alive: Vec<&'a [usize]>,
    inputs: Vec<u16>,
    before: Vec<[f32; WIDTH]>,
    kept: Vec<Kept>,
    /// The gradient of the loss by each state, through the head alone.
    pulls: Vec<[f32; WIDTH]>,
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+fma"))]
fn step(
    table: &[[f32; GATES]],
    bias: &[f32; GATES],
    tokens: &[u16],
    memory: &[[f32; GATES]],
    states: &mut [[f32; WIDTH]],
    kept: &mut [Kept],
) {
    for (((&token, memory), state), [reset, update, new, recalled]) in
        tokens.iter().zip(memory).zip(states).zip(kept)
    {
        let input = &table[usize::from(token)];
        for at in 0..WIDTH {
            reset[at] = sigmoid(input[at] + memory[at] + bias[at]);
            update[at] = sigmoid(input[WIDTH + at] + memory[WIDTH + at] + bias[WIDTH + at]);
            recalled[at] = memory[2 * WIDTH + at] + bias[2 * WIDTH + at];
            new[at] = 2.0 * sigmoid(2.0 * (input[2 * WIDTH + at] + reset[at] * recalled[at])) - 1.0;
            state[at] = new[at] + update[at] * (state[at] - new[at]);
        }
    }
}

/// Turns each row of scores into chances that are not yet divided by their sum, and returns those sums.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+fma"))]
fn exponentiate(scores: &mut [f32], bias: &[f32]) -> Vec<f32> {
    let (bias, mut totals) = (
        bias.as_chunks::<LANES>().0,
        Vec::with_capacity(scores.len() / bias.len()),
    );
    for row in scores
        .as_chunks_mut::<LANES>()
        .0
        .chunks_exact_mut(bias.len())
    {
        let mut sums = [0.0; LANES];
        for (scores, bias) in row.iter_mut().zip(bias) {
            for lane in 0..LANES {
                scores[lane] = exp(scores[lane] + bias[lane]);
                sums[lane] += scores[lane];
            }
        }
        totals.push(sums.iter().sum());
    }
    totals
}

/// Of the five parameters, in the order that [`Weights::new`] takes them.
pub type Gradients = [Vec<f32>; 5];

pub struct Weights<'a> {
    table: &'a [[f32; GATES]],
    from_state: Matrix<'a>,
    state_bias: &'a [f32; GATES],
    head: Matrix<'a>,
    head_bias: &'a [f32],
}

impl<'a> Weights<'a> {
    pub fn new([table, from_state, state_bias, head, head_bias]: [&'a [f32]; 5]) -> Self {
        let state_bias = &state_bias.as_chunks().0[0];
        Self {
            table: table.as_chunks().0,
            from_state: Matrix::new(from_state, GATES),
            state_bias,
            head: Matrix::new(head, head_bias.len()),
            head_bias,
        }
    }

    fn advance(
        &self,
        tokens: &[u16],
        states: &mut [[f32; WIDTH]],
        memory: &mut Vec<[f32; GATES]>,
        kept: &mut [Kept],
    ) {
        memory.resize(states.len(), [0.0; GATES]);
        Matrix::new(states.as_flattened(), WIDTH).times(self.from_state, memory.as_flattened_mut());
        step(self.table, self.state_bias, tokens, memory, states, kept);
    }

    fn chances(&self, states: &[[f32; WIDTH]], chances: &mut Vec<f32>) -> Vec<f32> {
        chances.resize(states.len() * self.head_bias.len(), 0.0);
        Matrix::new(states.as_flattened(), WIDTH).times(self.head, chances);
        exponentiate(chances, self.head_bias)
    }

    /// Samples the rest of each sequence, dropping rows as they finish.
    pub fn finish(&self, sequences: &mut [Sequence], lots: &[[f32; MAX_TOKENS]]) {
        let mut rows: Vec<usize> = (0..sequences.len())
            .filter(|&row| !sequences[row].is_finished())
            .collect();
        // Rows that still follow their given beginning come last, so that only the others are scored.
        rows.sort_by_key(|&row| sequences[row].tokens().len());
        let (mut states, mut kept) = (
            vec![[0.0; WIDTH]; rows.len()],
            vec![Kept::default(); rows.len()],
        );
        let (mut memory, mut chances) = (Vec::new(), Vec::new());
        let lot = |row: usize, place: usize| lots[row][place];
        for place in 0..MAX_TOKENS {
            let previous: Vec<u16> = rows
                .iter()
                .map(|&row| sequences[row].at(place.wrapping_sub(1)))
                .collect();
            self.advance(&previous, &mut states, &mut memory, &mut kept);
            let free = rows.partition_point(|&row| sequences[row].tokens().len() == place);
            for (rows, states) in rows[..free].chunks(CHUNK).zip(states[..free].chunks(CHUNK)) {
                let totals = self.chances(states, &mut chances);
                for ((&row, total), chances) in rows
                    .iter()
                    .zip(totals)
                    .zip(chances.chunks(self.head_bias.len()))
                {
                    sequences[row]
                        .push(crate::compute::reach(chances, lot(row, place) * total) as u16);
                }
            }
            let mut going = rows.iter().map(|&row| !sequences[row].is_finished());
            states.retain(|_| going.next() == Some(true));
            rows.retain(|&row| !sequences[row].is_finished());
            if rows.is_empty() {
                break;
            }
        }
    }

    /// The weighted surprise, and its gradient for each of the five parameters.
    pub fn learn(&self, sequences: &[Sequence], weights: &[[f32; MAX_TOKENS]]) -> (f32, Gradients) {
        // Longest first, so that the rows alive at each place are the first ones.
        let mut rows: Vec<usize> = (0..sequences.len()).collect();
        rows.sort_by_key(|&row| std::cmp::Reverse(sequences[row].tokens().len()));
        let alive = (0..MAX_TOKENS).map(|place| {
            &rows[..rows.partition_point(|&row| sequences[row].tokens().len() > place)]
        });
        let alive: Vec<&[usize]> = alive.take_while(|rows| !rows.is_empty()).collect();
        let total = alive.iter().map(|rows| rows.len()).sum::<usize>();
        let tokens = self.head_bias.len();

        // These four have one entry for each token, place after place.
        let mut inputs = Vec::with_capacity(total);
        let mut before = Vec::with_capacity(total);
        let mut kept = vec![Kept::default(); total];
        let mut pulls = vec![[0.0; WIDTH]; total];
        let mut states = vec![[0.0; WIDTH]; rows.len()];
        let mut memory = Vec::new();
        let mut chances = Vec::new();
        let mut loss = 0.0;
        let mut of_head = vec![0.0; WIDTH * tokens];
        let mut of_head_bias = vec![0.0; tokens];
        let head_turned = self.head.turned();
        for (place, rows) in alive.iter().enumerate() {
            let here = inputs.len()..inputs.len() + rows.len();
            states.truncate(rows.len());
            before.extend_from_slice(&states);
            inputs.extend(
                rows.iter()
                    .map(|&row| sequences[row].at(place.wrapping_sub(1))),
            );
            self.advance(
                &inputs[here.clone()],
                &mut states,
                &mut memory,
                &mut kept[here.clone()],
            );
            let totals = self.chances(&states, &mut chances);
            for ((&row, total), chances) in rows.iter().zip(totals).zip(chances.chunks_mut(tokens))
            {
                let (token, weight) = (usize::from(sequences[row].at(place)), weights[row][place]);
                loss -= weight * (chances[token] / total).ln();
                let scale = weight / total;
                for chance in chances.iter_mut() {
                    *chance *= scale;
                }
                chances[token] -= weight;
                add_to(&mut of_head_bias, chances);
            }
            let errors = Matrix::new(&chances, tokens);
            Matrix::new(states.as_flattened(), WIDTH)
                .transposed()
                .times_into(errors, &mut of_head);
            errors.times(
                Matrix::new(&head_turned, WIDTH),
                pulls[here].as_flattened_mut(),
            );
        }

        let pass = Pass {
            alive,
            inputs,
            before,
            kept,
            pulls,
        };
        let [of_table, of_from_state, of_state_bias] = self.back_through_time(&pass);
        (
            loss,
            [
                of_table,
                of_from_state,
                of_state_bias,
                of_head,
                of_head_bias,
            ],
        )
    }

    /// The gradients of the input table, of the state's weights and of their bias.
    fn back_through_time(&self, pass: &Pass) -> [Vec<f32>; 3] {
        let Pass {
            alive,
            inputs,
            before,
            kept,
            pulls,
        } = pass;
        let mut of_table = vec![[0.0; GATES]; self.head_bias.len()];
        let mut of_memory = vec![[0.0; GATES]; inputs.len()];
        let mut carried = vec![[0.0; WIDTH]; alive.first().map_or(0, |rows| rows.len())];
        let state_turned = self.from_state.turned();
        let mut end = inputs.len();
        for rows in alive.iter().rev() {
            let here = end - rows.len()..end;
            for (at, carried) in here.clone().zip(&mut carried) {
                let ([reset, update, new, recalled], of_input, of_memory) = (
                    &kept[at],
                    &mut of_table[usize::from(inputs[at])],
                    &mut of_memory[at],
                );
                for lane in 0..WIDTH {
                    let pull = pulls[at][lane] + carried[lane];
                    let of_new = pull * (1.0 - update[lane]) * (1.0 - new[lane] * new[lane]);
                    of_memory[lane] = of_new * recalled[lane] * reset[lane] * (1.0 - reset[lane]);
                    of_memory[WIDTH + lane] =
                        pull * (before[at][lane] - new[lane]) * update[lane] * (1.0 - update[lane]);
                    of_memory[2 * WIDTH + lane] = of_new * reset[lane];
                    of_input[2 * WIDTH + lane] += of_new;
                    carried[lane] = pull * update[lane];
                }
                add_to(of_input, &of_memory[..2 * WIDTH]);
            }
            Matrix::new(of_memory[here.clone()].as_flattened(), GATES).times_into(
                Matrix::new(&state_turned, WIDTH),
                carried[..rows.len()].as_flattened_mut(),
            );
            end = here.start;
        }
        let mut of_from_state = vec![0.0; WIDTH * GATES];
        Matrix::new(before.as_flattened(), WIDTH)
            .transposed()
            .times(
                Matrix::new(of_memory.as_flattened(), GATES),
                &mut of_from_state,
            );
        [
            of_table.into_flattened(),
            of_from_state,
            column_sums(of_memory.as_flattened(), GATES),
        ]
    }
}
