//! The device, layers, checkpoints, and what the trainers share.

pub mod card;
mod checkpoint;
mod conv;
mod curves;
mod device;
pub mod fast;
pub mod fused;
mod layers;
pub mod map;
pub mod matrix;
pub mod regression;
mod side_by_side;
pub mod sparse;
pub mod trees;

use anyhow::{Context, Result};
use burn::Tensor;
use burn::module::Module;
use burn::optim::{GradientsParams, ModuleOptimizer};
use burn::tensor::{Device, TensorData};

pub use checkpoint::{Checkpoint, DamagedWeights};
pub use conv::{Conv, Window};
pub use curves::Curves;
pub use device::{Choice, DeviceFailed, Hardware, adapters};
pub use layers::{Dense, LEAK, instance_norm, logistic_loss, normal, uniform_param};
pub use side_by_side::side_by_side;

#[derive(Debug, thiserror::Error)]
#[error(
    "Training stopped because its loss is no longer a number. The last good checkpoint is kept"
)]
pub struct Diverged;

#[derive(Debug, thiserror::Error)]
#[error("a result could not be read from the device")]
pub struct ReadFailed;

pub fn tensor<const D: usize>(values: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// Waits for the device, which is where its failures come to light.
pub fn values<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>> {
    tensor.try_into_vec_as().context(ReadFailed)
}

pub fn weights(model: &impl Module) -> Result<Vec<f32>> {
    struct Collect(Vec<Tensor<1>>);
    impl burn::module::ModuleVisitor for Collect {
        fn visit_float<const D: usize>(&mut self, param: &burn::module::Param<Tensor<D>>) {
            self.0.push(fused::flat(param.val().without_autodiff()));
        }
    }
    let mut all = Collect(Vec::new());
    model.visit(&mut all);
    values(Tensor::cat(all.0, 0))
}

/// The first position at which the running sum of the weights reaches `sum`.
pub fn reach(weights: &[f32], mut sum: f32) -> usize {
    let reached = weights.iter().position(|weight| {
        sum -= weight;
        sum <= 0.0
    });
    reached.unwrap_or(weights.len().saturating_sub(1))
}

/// A position drawn in proportion to its weight, by a `lot` from 0 to 1.
pub fn draw(weights: &[f32], lot: f32) -> usize {
    reach(weights, lot * weights.iter().sum::<f32>())
}

/// A loss as a number, which must be finite.
pub fn finite(loss: &Tensor<1>) -> Result<f32> {
    let value = values(loss.clone())?[0];
    if value.is_finite() {
        Ok(value)
    } else {
        Err(Diverged.into())
    }
}

/// Takes one step down the loss and returns its value. A loss that is not finite changes nothing.
pub fn descend<M: Module>(
    model: &mut M,
    optimiser: &mut ModuleOptimizer,
    rate: f64,
    loss: Tensor<1>,
) -> Result<f32> {
    let value = finite(&loss)?;
    descend_unread(model, optimiser, rate, &loss);
    Ok(value)
}

/// The same without waiting for the device. The caller checks the loss before it keeps the model.
pub fn descend_unread<M: Module>(
    model: &mut M,
    optimiser: &mut ModuleOptimizer,
    rate: f64,
    loss: &Tensor<1>,
) {
    let gradients = GradientsParams::from_grads(loss.backward(), model);
    *model = optimiser.step(rate, model.clone(), gradients);
}

/// The share of the full learning rate at a step: a short rise for Adam to settle, then a fall over the second half.
pub fn schedule(step: usize, since_start: usize, steps: usize) -> f64 {
    let left = 1.0 - step as f64 / steps.max(1) as f64;
    ((since_start + 1) as f64 / 20.0).min(1.0) * (2.0 * left).clamp(0.02, 1.0)
}
