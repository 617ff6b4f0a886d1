//! The generator's passes as kernels. A thread takes a whole name, so a batch needs no launch for each position.
//!
//! Numbers go in fours, and every length and place here counts in those.

use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;

use super::gru::WIDTH;
use super::tokens::{FIRST_SUFFIX, MAX_TOKENS};
use crate::compute::card::Quad;

pub const STATE: usize = WIDTH / 4;
pub const GATES: usize = 3 * STATE;
/// The reset gate, the update gate, the new state, and the memory that the reset gate scaled.
pub const KEPT: usize = 4 * STATE;
/// Tokens are scored in blocks of so many fours.
const BLOCK: usize = 4;
const MOST_BLOCKS: usize = 64;
/// A gradient has a row for each number of the state, and then four equal ones for the bias.
pub const GRADIENT_ROWS: usize = WIDTH + 4;

// Where each part of the weights starts. The head's bias, the head, its transpose and the table follow.
const FROM_STATE: usize = 0;
const STATE_BIAS: usize = WIDTH * GATES;
const TO_STATE: usize = STATE_BIAS + GATES;
const HEAD_BIAS: usize = TO_STATE + 4 * GATES * STATE;

#[cube]
fn head_start(tokens: usize) -> usize {
    HEAD_BIAS + tokens
}

#[cube]
fn turned_head_start(tokens: usize) -> usize {
    head_start(tokens) + WIDTH * tokens
}

#[cube]
fn table_start(tokens: usize) -> usize {
    turned_head_start(tokens) + WIDTH * tokens
}

#[cube]
fn one() -> Quad {
    Quad::new(1.0_f32)
}

#[cube]
fn exp(x: Quad) -> Quad {
    clamp(x, Quad::new(-60.0_f32), Quad::new(60.0_f32)).exp()
}

#[cube]
fn sigmoid(x: Quad) -> Quad {
    one() / (one() + exp(-x))
}

#[cube]
fn sum(x: Quad) -> f32 {
    x.extract(0_usize) + x.extract(1_usize) + x.extract(2_usize) + x.extract(3_usize)
}

/// Adds four rows of a matrix, each times one of the `factors`.
#[cube]
fn add_rows(
    sums: &mut Array<Quad>,
    factors: Quad,
    weights: &[Quad],
    start: usize,
    stride: usize,
    #[comptime] width: usize,
) {
    #[unroll]
    for row in 0..4_usize {
        let factor = Quad::new(factors.extract(row));
        #[unroll]
        for at in 0..width {
            sums[at] += factor * weights[start + row * stride + at];
        }
    }
}

/// Fills `kept`, and writes the state that follows the one at `from`.
#[cube]
fn step(
    weights: &[Quad],
    input: usize,
    states: &mut [Quad],
    from: usize,
    to: usize,
    kept: &mut Array<Quad>,
) {
    let mut memory = Array::<Quad>::new(GATES);
    #[unroll]
    for at in 0..GATES {
        memory[at] = weights[STATE_BIAS + at];
    }
    for at in 0..STATE {
        add_rows(
            &mut memory,
            states[from + at],
            weights,
            FROM_STATE + 4 * at * GATES,
            GATES,
            GATES,
        );
    }
    #[unroll]
    for at in 0..STATE {
        let reset = sigmoid(weights[input + at] + memory[at]);
        let update = sigmoid(weights[input + STATE + at] + memory[STATE + at]);
        let recalled = memory[2 * STATE + at];
        let pull = weights[input + 2 * STATE + at] + reset * recalled;
        let new = Quad::new(2.0_f32) * sigmoid(pull + pull) - one();
        states[to + at] = new + update * (states[from + at] - new);
        kept[at] = reset;
        kept[STATE + at] = update;
        kept[2 * STATE + at] = new;
        kept[3 * STATE + at] = recalled;
    }
}

/// The chances of one block of tokens, not yet divided by the sum of all. Returns their own sum.
#[cube]
fn chances(
    weights: &[Quad],
    tokens: usize,
    block: usize,
    states: &mut [Quad],
    state: usize,
    found: &mut Array<Quad>,
) -> f32 {
    #[unroll]
    for at in 0..BLOCK {
        found[at] = weights[HEAD_BIAS + block * BLOCK + at];
    }
    for at in 0..STATE {
        let start = head_start(tokens) + 4 * at * tokens + block * BLOCK;
        add_rows(found, states[state + at], weights, start, tokens, BLOCK);
    }
    let mut total = 0.0_f32;
    #[unroll]
    for at in 0..BLOCK {
        found[at] = exp(found[at]);
        total += sum(found[at]);
    }
    total
}

/// The first token at which the running sum of the chances reaches the `lot`'s share of them all.
#[cube]
fn draw(weights: &[Quad], tokens: usize, states: &mut [Quad], state: usize, lot: f32) -> u32 {
    let blocks = tokens / BLOCK;
    let mut found = Array::<Quad>::new(BLOCK);
    let mut totals = Array::<f32>::new(MOST_BLOCKS);
    let mut total = 0.0_f32;
    for block in 0..blocks {
        let own = chances(weights, tokens, block, states, state, &mut found);
        totals[block] = own;
        total += own;
    }
    let mut left = lot * total;
    let mut block = 0_usize;
    while block + 1 < blocks && left > totals[block] {
        left -= totals[block];
        block += 1;
    }
    chances(weights, tokens, block, states, state, &mut found);
    let mut passed = 0_u32;
    #[unroll]
    for at in 0..BLOCK {
        #[unroll]
        for lane in 0..4_usize {
            left -= found[at].extract(lane);
            passed += u32::cast_from(left > 0.0);
        }
    }
    (4 * BLOCK * block) as u32 + min(passed, 4 * BLOCK as u32 - 1)
}

/// A thread for each name. It follows the tokens that are given, and samples from the first 0 to the name's end.
#[cube(launch)]
pub fn finish(
    weights: &[Quad],
    lots: &[f32],
    written: &mut [u32],
    states: &mut [Quad],
    tokens: usize,
    first: usize,
    end: usize,
) {
    let name = first + ABSOLUTE_POS;
    if name >= end {
        terminate!();
    }
    let state = name * STATE;
    #[unroll]
    for at in 0..STATE {
        states[state + at] = Quad::new(0.0_f32);
    }
    let mut kept = Array::<Quad>::new(KEPT);
    let mut token = 0_u32;
    for place in name * MAX_TOKENS..(name + 1) * MAX_TOKENS {
        step(
            weights,
            table_start(tokens) + token as usize * GATES,
            states,
            state,
            state,
            &mut kept,
        );
        token = written[place];
        if token == 0 {
            token = draw(weights, tokens, states, state, lots[place]);
            written[place] = token;
        }
        if token == 0 || token >= FIRST_SUFFIX as u32 {
            break;
        }
    }
}

/// A thread for each name, whose tokens lie from its start to the next one's. Each token gets two states, before and after.
#[cube(launch)]
#[allow(clippy::too_many_arguments)]
pub fn forward(
    weights: &[Quad],
    starts: &[u32],
    inputs: &[u32],
    states: &mut [Quad],
    all_kept: &mut [Quad],
    tokens: usize,
    first: usize,
    end: usize,
) {
    let name = first + ABSOLUTE_POS;
    if name >= end {
        terminate!();
    }
    let start = starts[name] as usize;
    let mut kept = Array::<Quad>::new(KEPT);
    for place in start..starts[name + 1] as usize {
        let before = 2 * place * STATE;
        #[unroll]
        for at in 0..STATE {
            let mut state = Quad::new(0.0_f32);
            if place > start {
                state = states[before - STATE + at];
            }
            states[before + at] = state;
        }
        step(
            weights,
            table_start(tokens) + inputs[place] as usize * GATES,
            states,
            before,
            before + STATE,
            &mut kept,
        );
        #[unroll]
        for at in 0..KEPT {
            all_kept[place * KEPT + at] = kept[at];
        }
    }
}

/// A thread for each token: its weighted surprise, and the gradient of that by each score and by its state.
#[cube(launch)]
#[allow(clippy::too_many_arguments)]
pub fn surprise(
    weights: &[Quad],
    targets: &[u32],
    importances: &[f32],
    states: &mut [Quad],
    errors: &mut [Quad],
    pulls: &mut [Quad],
    losses: &mut [f32],
    tokens: usize,
    first: usize,
    end: usize,
) {
    let place = first + ABSOLUTE_POS;
    if place >= end {
        terminate!();
    }
    let row = place * tokens;
    let mut found = Array::<Quad>::new(BLOCK);
    let mut total = 0.0_f32;
    for block in 0..tokens / BLOCK {
        total += chances(
            weights,
            tokens,
            block,
            states,
            (2 * place + 1) * STATE,
            &mut found,
        );
        #[unroll]
        for at in 0..BLOCK {
            errors[row + block * BLOCK + at] = found[at];
        }
    }
    let target = targets[place] as usize;
    let importance = importances[place];
    let mut pull = Array::<Quad>::new(STATE);
    #[unroll]
    for at in 0..STATE {
        pull[at] = Quad::new(0.0_f32);
    }
    let mut chance = 0.0_f32;
    for at in 0..tokens {
        let mut is_target = Quad::new(0.0_f32);
        #[unroll]
        for lane in 0..4_usize {
            is_target.insert(lane, f32::cast_from(4 * at + lane == target));
        }
        let shares = errors[row + at] / Quad::new(total);
        chance += sum(shares * is_target);
        let error = Quad::new(importance) * (shares - is_target);
        errors[row + at] = error;
        add_rows(
            &mut pull,
            error,
            weights,
            turned_head_start(tokens) + 4 * at * STATE,
            STATE,
            STATE,
        );
    }
    #[unroll]
    for at in 0..STATE {
        pulls[place * STATE + at] = pull[at];
    }
    losses[place] = -importance * chance.ln();
}

/// A thread for each name. In place of what was kept, it leaves the gradient by the three parts of the memory and by the new state.
#[cube(launch)]
pub fn backward(
    weights: &[Quad],
    starts: &[u32],
    states: &[Quad],
    pulls: &[Quad],
    kept: &mut [Quad],
    first: usize,
    end: usize,
) {
    let name = first + ABSOLUTE_POS;
    if name >= end {
        terminate!();
    }
    let mut carried = Array::<Quad>::new(STATE);
    #[unroll]
    for at in 0..STATE {
        carried[at] = Quad::new(0.0_f32);
    }
    let mut place = starts[name + 1] as usize;
    while place > starts[name] as usize {
        place -= 1;
        let row = place * KEPT;
        #[unroll]
        for at in 0..STATE {
            let reset = kept[row + at];
            let update = kept[row + STATE + at];
            let new = kept[row + 2 * STATE + at];
            let recalled = kept[row + 3 * STATE + at];
            let pull = pulls[place * STATE + at] + carried[at];
            let of_new = pull * (one() - update) * (one() - new * new);
            kept[row + at] = of_new * recalled * reset * (one() - reset);
            kept[row + STATE + at] =
                pull * (states[2 * place * STATE + at] - new) * update * (one() - update);
            kept[row + 2 * STATE + at] = of_new * reset;
            kept[row + 3 * STATE + at] = of_new;
            carried[at] = pull * update;
        }
        for at in 0..GATES {
            add_rows(
                &mut carried,
                kept[row + at],
                weights,
                TO_STATE + 4 * at * STATE,
                STATE,
                STATE,
            );
        }
    }
}

/// Which of a token's two states a layer read, and where the gradients by its outputs lie.
#[derive(CubeLaunch, CubeType)]
pub struct Layer {
    pub state: usize,
    pub outputs: usize,
    pub stride: usize,
    /// Where its own gradient goes.
    pub result: usize,
}

/// A thread for each four rows and four columns of a layer's gradient, and each `run` of the `places`.
#[cube(launch)]
#[allow(clippy::too_many_arguments)]
pub fn layer_gradient(
    states: &[Quad],
    by_outputs: &[Quad],
    results: &mut [Quad],
    layer: Layer,
    places: usize,
    run: usize,
    first: usize,
    end: usize,
) {
    let thread = first + ABSOLUTE_POS;
    if thread >= end {
        terminate!();
    }
    let column = thread % layer.outputs;
    let rows = thread / layer.outputs;
    let row = rows % (STATE + 1);
    let start = rows / (STATE + 1) * run;
    let mut sums = Array::<Quad>::new(4_usize);
    #[unroll]
    for lane in 0..4_usize {
        sums[lane] = Quad::new(0.0_f32);
    }
    for place in start..min(start + run, places) {
        let state = states[(2 * place + layer.state) * STATE + min(row, STATE - 1)];
        let inputs = select(row == STATE, one(), state);
        let by_output = by_outputs[place * layer.stride + column];
        #[unroll]
        for lane in 0..4_usize {
            sums[lane] += Quad::new(inputs.extract(lane)) * by_output;
        }
    }
    #[unroll]
    for lane in 0..4_usize {
        results[layer.result + (4 * rows + lane) * layer.outputs + column] = sums[lane];
    }
}

/// A thread for each four of the table's gradient. `by_input` has the places of each token together, from its start on.
#[cube(launch)]
pub fn table_gradient(
    starts: &[u32],
    by_input: &[u32],
    by_gates: &[Quad],
    results: &mut [Quad],
    result: usize,
    first: usize,
    end: usize,
) {
    let thread = first + ABSOLUTE_POS;
    if thread >= end {
        terminate!();
    }
    let token = thread / GATES;
    let gate = thread % GATES;
    // The input reaches the new state directly, and not through the reset gate.
    let column = select(gate < 2 * STATE, gate, gate + STATE);
    let mut total = Quad::new(0.0_f32);
    for at in starts[token]..starts[token + 1] {
        total += by_gates[by_input[at as usize] as usize * KEPT + column];
    }
    results[result + thread] = total;
}
