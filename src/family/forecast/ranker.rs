//! Learns from a backtest what each candidate's signs are worth: a small network that gives a chance.

use anyhow::Result;
use burn::Tensor;
use burn::module::Module;
use burn::optim::AdamConfig;
use burn::tensor::Device;
use burn::tensor::activation::{log_sigmoid, sigmoid};
use fastrand::Rng;
use rayon::prelude::*;

use crate::compute::{Conv, Window, descend, schedule, tensor, values};
use crate::family::series::{SIGNS, Signs};
use crate::progress::Progress;

/// The series' signs, and how often SeqGAN and the enumeration each made the name.
const INPUTS: usize = SIGNS + 2;
const HIDDEN: usize = 32;
const BATCH: usize = 1024;
const STEPS: usize = 600;

pub type Features = [f32; INPUTS];

/// Signs span several powers of ten, and matter by their ratios.
pub fn features(signs: &Signs, draws: [u32; 2]) -> Features {
    std::array::from_fn(|at| {
        0.4 * (1.0
            + 200.0
                * signs
                    .0
                    .get(at)
                    .copied()
                    .unwrap_or_else(|| 0.05 * draws[at - SIGNS] as f32))
        .ln()
    })
}

pub struct Ranker {
    layers: Vec<Conv>,
    /// Undoes the balancing of hits and misses in training.
    log_odds: f32,
}

fn logits(layers: &[Conv], rows: Vec<f32>, device: &Device) -> Tensor<1> {
    let count = rows.len() / INPUTS;
    let layer =
        |rows, (depth, layer): (usize, &Conv)| layer.forward(rows, depth + 1 < layers.len());
    layers
        .iter()
        .enumerate()
        .fold(tensor(rows, [1, 1, count, INPUTS], device), layer)
        .reshape([count])
}

impl Ranker {
    /// With fewer hits or misses than this, a backtest measures nothing.
    pub const LEAST_EXAMPLES: usize = 15;

    pub fn train<'a>(
        examples: impl Iterator<Item = (&'a Features, bool)>,
        rng: &mut Rng,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let mut sides = [Vec::new(), Vec::new()];
        for (features, hit) in examples {
            sides[usize::from(hit)].push(features);
        }
        if sides.iter().any(|side| side.len() < Self::LEAST_EXAMPLES) {
            return Ok(None);
        }
        // Far too small a network to be worth sending to a graphics card.
        let (device, single) = (
            &Device::flex().autodiff(),
            Window {
                kernel: [1, 1],
                stride: [1, 1],
            },
        );
        // A few hits support only a plain weighted sum.
        let sizes: &[_] = if sides[1].len() < 300 {
            &[(INPUTS, 1)]
        } else {
            &[(INPUTS, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, 1)]
        };
        let mut layers: Vec<Conv> = sizes
            .iter()
            .map(|&(inputs, outputs)| Conv::down(inputs, outputs, single, rng, device))
            .collect();
        let (mut optimiser, is_hit) =
            (AdamConfig::new().init(), |row: usize| row.is_multiple_of(4));
        let signs = tensor(
            (0..BATCH)
                .map(|row| if is_hit(row) { 1.0 } else { -1.0 })
                .collect(),
            [BATCH],
            device,
        );
        for step in 0..STEPS {
            let rows = (0..BATCH)
                .map(|row| &sides[usize::from(is_hit(row))])
                .flat_map(|side| *side[rng.usize(..side.len())])
                .collect();
            let loss = -log_sigmoid(logits(&layers, rows, device) * signs.clone()).mean();
            descend(
                &mut layers,
                &mut optimiser,
                if sizes.len() == 1 { 0.05 } else { 0.01 } * schedule(step, step, STEPS),
                loss,
            )?;
            progress.advance(0)?;
        }
        Ok(Some(Self {
            layers: layers.valid(),
            log_odds: (3.0 * sides[1].len() as f32 / sides[0].len() as f32).ln(),
        }))
    }

    pub fn chances(&self, rows: &[Features]) -> Result<Vec<f32>> {
        let of_part = |rows: &[Features]| {
            values(sigmoid(
                logits(&self.layers, rows.as_flattened().to_vec(), &Device::flex()) + self.log_odds,
            ))
        };
        Ok(rows
            .par_chunks(4096)
            .map(of_part)
            .collect::<Result<Vec<_>>>()?
            .concat())
    }
}
