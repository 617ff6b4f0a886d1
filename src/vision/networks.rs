//! The two shapes of network, in the paper's sizes and in slim ones.

use burn::Tensor;
use burn::module::Module;
use burn::nn::{BatchNorm, BatchNormConfig, Dropout, DropoutConfig};
use burn::tensor::Device;
use burn::tensor::activation::{leaky_relu, relu};
use fastrand::Rng;

use super::Preset;
use super::canvas::HEIGHT;
use crate::compute::{Conv, Dense, LEAK, Window, instance_norm};

const fn window(kernel: [usize; 2], stride: [usize; 2]) -> Window {
    Window { kernel, stride }
}

/// Output channels and window.
type Layer = (usize, Window);

const WIDE: Window = window([10, 10], [1, 2]);
const SQUARE: Window = window([10, 10], [2, 2]);
const HALVE: Window = window([4, 4], [2, 2]);
const KEEP: Window = window([3, 3], [1, 1]);
/// The paper's Table 2.
const PAPER_UNET: [[Layer; 4]; 2] = [
    [(16, WIDE), (16, SQUARE), (16, SQUARE), (16, SQUARE)],
    [(256, SQUARE), (128, SQUARE), (64, SQUARE), (1, WIDE)],
];
const SLIM_UNET: [[Layer; 4]; 2] = [
    [(16, HALVE), (32, HALVE), (64, HALVE), (64, KEEP)],
    [(64, KEEP), (32, HALVE), (16, HALVE), (1, HALVE)],
];
/// The paper's Table 3.
const PAPER_CONVS: [(usize, [usize; 2]); 7] = [
    (16, [1, 2]),
    (32, [1, 2]),
    (32, [2, 2]),
    (64, [2, 2]),
    (64, [1, 2]),
    (128, [1, 2]),
    (128, [2, 1]),
];
/// What Table 3's strides leave of 40 by 400 pixels.
const PAPER_FEATURES: usize = 5 * 7 * 128;
/// The slim encoder gives one vector for this many columns.
pub const SLICE: usize = 4;

/// Ink from 0 to 1 in, ink out.
#[derive(Module, Debug)]
pub struct Unet {
    down: Vec<Conv>,
    up: Vec<Conv>,
    /// One between every two layers of the paper's network. The slim one has none, and adds its result to its input.
    norms: Vec<BatchNorm>,
    dropout: Dropout,
    /// Noise joins after this many layers.
    noise_depth: usize,
}

impl Unet {
    /// The channels of noise, and how many rows and columns of the image share each value.
    pub fn noise_shape(preset: Preset) -> (usize, [usize; 2]) {
        match preset {
            Preset::Paper => (512, [8, 16]),
            Preset::Laptop => (super::pairs::STYLES, [4, 4]),
        }
    }

    pub fn new(preset: Preset, noisy: bool, rng: &mut Rng, device: &Device) -> Self {
        let paper = preset == Preset::Paper;
        let ([down_layers, up_layers], noise_depth) = if paper {
            (PAPER_UNET, 4)
        } else {
            (SLIM_UNET, 2)
        };
        let (mut widths, mut down, mut up) = (vec![1], Vec::new(), Vec::new());
        for (channels, window) in down_layers {
            down.push(Conv::down(
                widths[down.len()],
                channels,
                window,
                rng,
                device,
            ));
            widths.push(
                channels
                    + if noisy && down.len() == noise_depth {
                        Self::noise_shape(preset).0
                    } else {
                        0
                    },
            );
        }
        let mut from_below = 0;
        for ((channels, window), skipped) in up_layers.into_iter().zip(widths.into_iter().rev()) {
            up.push(Conv::up(
                from_below + skipped,
                channels,
                window,
                if channels == 1 { 0.1 } else { 1.0 },
                rng,
                device,
            ));
            from_below = channels;
        }
        let normalised = down_layers.iter().chain(&up_layers[..3]).filter(|_| paper);
        let norms = normalised
            .map(|&(channels, _)| BatchNormConfig::new(channels).init(device))
            .collect();
        Self {
            down,
            up,
            norms,
            dropout: DropoutConfig::new(0.1).init(),
            noise_depth,
        }
    }

    fn layer(&self, depth: usize, conv: &Conv, input: Tensor<4>) -> Tensor<4> {
        let Some(norm) = self.norms.get(depth) else {
            return conv.forward(input, true);
        };
        let result = conv.forward(input, false);
        leaky_relu(
            norm.forward(result.permute([0, 3, 1, 2]))
                .permute([0, 2, 3, 1]),
            LEAK.into(),
        )
    }

    pub fn forward(&self, ink: Tensor<4>, mut noise: Option<Tensor<4>>) -> Tensor<4> {
        let paper = !self.norms.is_empty();
        let mut image = if paper {
            ink.clone() * 2.0 - 1.0
        } else {
            ink.clone()
        };
        let mut skipped = Vec::new();
        for (depth, conv) in self.down.iter().enumerate() {
            image = self.layer(depth, conv, image);
            if let Some(noise) = noise.take_if(|_| depth + 1 == self.noise_depth) {
                image = Tensor::cat(vec![image, noise], 3);
            }
            skipped.push(image.clone());
        }
        for (depth, (conv, skipped)) in self.up.iter().zip(skipped.into_iter().rev()).enumerate() {
            let input = if depth == 0 {
                skipped
            } else {
                Tensor::cat(vec![image, skipped], 3)
            };
            let input = if paper {
                self.dropout.forward(input)
            } else {
                input
            };
            image = if depth == 3 {
                conv.forward(input, false)
            } else {
                self.layer(4 + depth, conv, input)
            };
        }
        if paper {
            return (image.tanh() + 1.0) / 2.0;
        }
        // A hard limit would leave no gradient on the paper, which is where an accent must appear.
        let sum = ink + image;
        sum.clone() + (relu(-sum.clone()) - relu(sum - 1.0)) * 0.9
    }
}

/// Convolutions and then dense layers: the discriminator, and the Identifier's encoder.
#[derive(Module, Debug)]
pub struct Reader {
    convs: Vec<Conv>,
    /// A slim reader has none, and answers for each place in the image.
    dense: Vec<Dense>,
    normalises: bool,
}

impl Reader {
    fn new(
        mut channels: usize,
        layers: &[Layer],
        dense: &[usize],
        normalises: bool,
        rng: &mut Rng,
        device: &Device,
    ) -> Self {
        let convs = layers
            .iter()
            .map(|&(outputs, window)| {
                Conv::down(
                    std::mem::replace(&mut channels, outputs),
                    outputs,
                    window,
                    rng,
                    device,
                )
            })
            .collect();
        let mut features = PAPER_FEATURES;
        let dense = dense
            .iter()
            .map(|&outputs| {
                Dense::new(
                    std::mem::replace(&mut features, outputs),
                    outputs,
                    rng,
                    device,
                )
            })
            .collect();
        Self {
            convs,
            dense,
            normalises,
        }
    }

    fn paper(channels: usize, dense: &[usize], rng: &mut Rng, device: &Device) -> Self {
        Self::new(
            channels,
            &PAPER_CONVS.map(|(outputs, stride)| (outputs, window([3, 5], stride))),
            dense,
            true,
            rng,
            device,
        )
    }

    pub fn discriminator(preset: Preset, channels: usize, rng: &mut Rng, device: &Device) -> Self {
        match preset {
            Preset::Paper => Self::paper(channels, &[128, 64, 32, 1], rng, device),
            Preset::Laptop => Self::new(
                channels,
                &[(16, window([8, 8], [4, 4])), (32, HALVE), (1, KEEP)],
                &[],
                true,
                rng,
                device,
            ),
        }
    }

    pub fn encoder(preset: Preset, rng: &mut Rng, device: &Device) -> Self {
        let slices = [
            (96, window([HEIGHT, 8], [HEIGHT, SLICE])),
            (128, window([1, 3], [1, 1])),
            (96, window([1, 1], [1, 1])),
            (32, window([1, 1], [1, 1])),
        ];
        match preset {
            Preset::Paper => Self::paper(1, &[128, 128, 128], rng, device),
            Preset::Laptop => Self::new(1, &slices, &[], false, rng, device),
        }
    }

    /// `[image, place, output]`, before any final activation.
    pub fn forward(&self, ink: Tensor<4>) -> Tensor<3> {
        let (count, slim) = (ink.dims()[0], self.dense.is_empty());
        let mut image = if slim { ink } else { ink * 2.0 - 1.0 };
        for (depth, conv) in self.convs.iter().enumerate() {
            image = match (
                slim && depth + 1 == self.convs.len(),
                self.normalises && (depth > 0 || !slim),
            ) {
                (true, _) => conv.forward(image, false),
                (_, true) => leaky_relu(instance_norm(conv.forward(image, false)), LEAK.into()),
                (_, false) => conv.forward(image, true),
            };
        }
        let Some((last, hidden)) = self.dense.split_last() else {
            return image.flatten(1, 2);
        };
        let features = hidden
            .iter()
            .fold(image.reshape([count, PAPER_FEATURES]), |features, dense| {
                leaky_relu(dense.forward(features), LEAK.into())
            });
        last.forward(features).unsqueeze_dim(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_networks_have_the_papers_shapes() {
        let (device, rng) = (&Device::flex(), &mut Rng::with_seed(1));
        let (unet, image) = (
            Unet::new(Preset::Paper, true, rng, device),
            Tensor::zeros([1, 40, 400, 1], device),
        );
        let weights = 100 * (16 + 3 * 16 * 16 + 528 * 256 + 272 * 128 + 144 * 64 + 80);
        assert!(
            (weights..weights + 3000).contains(&unet.num_params()),
            "{}",
            unet.num_params()
        );
        assert_eq!(
            unet.forward(image.clone(), Some(Tensor::zeros([1, 5, 25, 512], device)))
                .dims(),
            [1, 40, 400, 1]
        );
        assert_eq!(
            Reader::discriminator(Preset::Paper, 1, rng, device)
                .forward(image.clone())
                .dims(),
            [1, 1, 1]
        );
        assert_eq!(
            Reader::encoder(Preset::Paper, rng, device)
                .forward(image)
                .dims(),
            [1, 1, 128]
        );
    }
}
