//! Small layers. Weights start from a generator that the caller seeds, since burn's own is shared by the whole process.

use burn::Tensor;
use burn::module::{Module, Param};
use burn::tensor::Device;
use burn::tensor::activation::log_sigmoid;
use fastrand::Rng;

/// The slope of the leaky rectifier below zero.
pub const LEAK: f32 = 0.2;

pub fn normal(rng: &mut Rng) -> f32 {
    (-2.0 * (1.0 - rng.f32()).ln()).sqrt() * (std::f32::consts::TAU * rng.f32()).cos()
}

pub fn uniform_param<const D: usize>(
    shape: [usize; D],
    bound: f32,
    rng: &mut Rng,
    device: &Device,
) -> Param<Tensor<D>> {
    let values = (0..shape.iter().product())
        .map(|_| bound * (2.0 * rng.f32() - 1.0))
        .collect();
    Param::from_tensor(super::tensor(values, shape, device))
}

#[derive(Module, Debug)]
pub struct Dense {
    pub weight: Param<Tensor<2>>,
    pub bias: Param<Tensor<1>>,
}

impl Dense {
    pub fn new(inputs: usize, outputs: usize, rng: &mut Rng, device: &Device) -> Self {
        let bound = (inputs as f32).sqrt().recip();
        Self {
            weight: uniform_param([inputs, outputs], bound, rng, device),
            bias: uniform_param([outputs], bound, rng, device),
        }
    }

    pub fn forward(&self, rows: Tensor<2>) -> Tensor<2> {
        burn::tensor::module::linear(rows, self.weight.val(), Some(self.bias.val()))
    }
}

/// Gives each channel of each image mean 0 and variance 1.
pub fn instance_norm(images: Tensor<4>) -> Tensor<4> {
    let shape @ [count, height, width, channels] = images.dims();
    let pixels = images.reshape([count, height * width, channels]);
    let centred = pixels.clone() - pixels.mean_dim(1);
    let spread = (centred.clone() * centred.clone())
        .mean_dim(1)
        .add_scalar(1e-5)
        .sqrt();
    (centred / spread).reshape(shape)
}

/// Binary cross-entropy of logits against one answer for all.
pub fn logistic_loss(logits: Tensor<1>, answer: bool) -> Tensor<1> {
    -log_sigmoid(if answer { logits } else { -logits }).mean()
}
