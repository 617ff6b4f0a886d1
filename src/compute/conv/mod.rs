//! Convolutions over images laid out as `[image, row, column, channel]`, with the bias and the rectifier in one pass.

mod kernels;
mod on_card;
mod on_processor;

use burn::Tensor;
use burn::module::{Module, Param};
use burn::tensor::{Device, activation};
use fastrand::Rng;

use self::on_card::OnCard;
use super::card::Card;
use super::fused::{self, Numbers, flat};
use super::layers::{LEAK, uniform_param};
use super::matrix::{add_to, column_sums};

/// Rows, then columns. Padding makes the small side the large one divided by the stride, rounded up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub kernel: [usize; 2],
    pub stride: [usize; 2],
}

/// A convolution between a large image and a small one, in either direction.
#[derive(Module, Debug)]
pub struct Conv {
    /// `[kernel row, kernel column, large side's channel, small side's channel]`
    weight: Param<Tensor<4>>,
    bias: Param<Tensor<1>>,
    #[module(skip)]
    window: Window,
    upward: bool,
}

impl Conv {
    pub fn down(
        inputs: usize,
        outputs: usize,
        window: Window,
        rng: &mut Rng,
        device: &Device,
    ) -> Self {
        Self::new([inputs, outputs], window, false, 1.0, rng, device)
    }

    /// Transposed. `gain` scales the starting weights.
    pub fn up(
        inputs: usize,
        outputs: usize,
        window: Window,
        gain: f32,
        rng: &mut Rng,
        device: &Device,
    ) -> Self {
        Self::new([inputs, outputs], window, true, gain, rng, device)
    }

    fn new(
        [inputs, outputs]: [usize; 2],
        window: Window,
        upward: bool,
        gain: f32,
        rng: &mut Rng,
        device: &Device,
    ) -> Self {
        let [rows, columns] = window.kernel;
        let reaching = inputs * rows * columns
            / if upward {
                window.stride[0] * window.stride[1]
            } else {
                1
            };
        let shape = if upward {
            [rows, columns, outputs, inputs]
        } else {
            [rows, columns, inputs, outputs]
        };
        let weight = uniform_param(shape, gain * (4.0 / reaching as f32).sqrt(), rng, device);
        Self {
            weight,
            bias: uniform_param([outputs], 0.0, rng, device),
            window,
            upward,
        }
    }

    fn geometry(&self, [_, rows, columns, _]: [usize; 4]) -> Geometry {
        let (Window { kernel, stride }, [_, _, large_channels, small_channels]) =
            (self.window, self.weight.dims());
        let given = [rows, columns];
        let large = if self.upward {
            [0, 1].map(|axis| given[axis] * stride[axis])
        } else {
            given
        };
        let small = [0, 1].map(|axis| large[axis].div_ceil(stride[axis]));
        let padding = [0, 1].map(|axis| {
            ((small[axis] - 1) * stride[axis] + kernel[axis]).saturating_sub(large[axis])
        });
        Geometry {
            window: self.window,
            large,
            small,
            padding,
            large_channels,
            small_channels,
        }
    }

    pub fn forward(&self, images: Tensor<4>, rectified: bool) -> Tensor<4> {
        if fused::is_processor(&images.device()) {
            self.fused(images, rectified)
        } else {
            self.on_card(images, rectified)
        }
    }

    fn on_card(&self, images: Tensor<4>, rectified: bool) -> Tensor<4> {
        let count = images.dims()[0];
        let shape = self.geometry(images.dims());
        let [from, to] = if self.upward {
            [Side::Small, Side::Large]
        } else {
            [Side::Large, Side::Small]
        };
        let [rows, columns, channels] = shape.dims(to);
        let inputs = [flat(images), flat(self.weight.val()), self.bias.val()];
        let held = |tensor: Tensor<1>| Card::holding(tensor).expect("a tensor on the card");
        let (card, images) = held(inputs[0].clone());
        let (_, weight) = held(inputs[1].clone());
        let products = OnCard {
            card,
            shape,
            images: count,
        };
        let bias = self.bias.val().without_autodiff().unsqueeze();
        let result = products
            .convolve(to, &images, &weight)
            .reshape([count * rows * columns, channels])
            + bias;
        let derivative = move |gradient, wanted: [bool; 3]| {
            let (card, gradient) = held(gradient);
            let [large, small] = if to == Side::Large {
                [&gradient, &images]
            } else {
                [&images, &gradient]
            };
            [
                wanted[0].then(|| products.convolve(from, &gradient, &weight)),
                wanted[1].then(|| products.weight_gradient(large, small)),
                wanted[2].then(|| card.column_sums(&gradient, channels)),
            ]
        };
        let result = fused::tensor_operation(inputs, flat(result), derivative)
            .reshape([count, rows, columns, channels]);
        if rectified {
            activation::leaky_relu(result, LEAK.into())
        } else {
            result
        }
    }

    fn fused(&self, images: Tensor<4>, rectified: bool) -> Tensor<4> {
        let (count, shape, upward) = (images.dims()[0], self.geometry(images.dims()), self.upward);
        let inputs = [flat(images), flat(self.weight.val()), self.bias.val()];
        let [images, weight, bias] = inputs.clone().map(Numbers::of);
        let slope = if rectified { LEAK } else { 1.0 };
        let bias = &*bias;
        let finish = |part: &mut [f32]| {
            for pixel in part.chunks_exact_mut(bias.len()) {
                add_to(pixel, bias);
            }
            for value in part.iter_mut() {
                *value = if *value > 0.0 { *value } else { slope * *value };
            }
        };
        let (result, [rows, columns]) = if upward {
            (shape.up(&images, &weight, finish), shape.large)
        } else {
            (shape.down(&images, &weight, finish), shape.small)
        };
        let channels = bias.len();
        fused::operation(
            inputs,
            result,
            [count, rows, columns, channels],
            move |result, gradient, wanted| {
                let gradient: Vec<f32> = result
                    .iter()
                    .zip(gradient)
                    .map(|(&result, &gradient)| {
                        if result > 0.0 {
                            gradient
                        } else {
                            slope * gradient
                        }
                    })
                    .collect();
                let (large, small) = if upward {
                    (&gradient[..], &images[..])
                } else {
                    (&images[..], &gradient[..])
                };
                [
                    wanted[0].then(|| {
                        if upward {
                            shape.down(&gradient, &weight, |_| {})
                        } else {
                            shape.up(&gradient, &weight, |_| {})
                        }
                    }),
                    wanted[1].then(|| shape.weight_gradient(large, small)),
                    wanted[2].then(|| column_sums(&gradient, channels)),
                ]
            },
        )
    }
}

/// Each pixel of the small image faces a patch of the large one, so a convolution is one matrix product.
#[derive(Clone, Copy)]
struct Geometry {
    window: Window,
    large: [usize; 2],
    small: [usize; 2],
    /// Before and after together.
    padding: [usize; 2],
    large_channels: usize,
    small_channels: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Large,
    Small,
}

impl Geometry {
    fn patch(&self) -> usize {
        self.window.kernel[0] * self.window.kernel[1] * self.large_channels
    }

    /// Of one image: its rows, columns and channels.
    fn dims(&self, side: Side) -> [usize; 3] {
        match side {
            Side::Large => [self.large[0], self.large[1], self.large_channels],
            Side::Small => [self.small[0], self.small[1], self.small_channels],
        }
    }

    fn numbers(&self, side: Side) -> usize {
        self.dims(side).iter().product()
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::module;
    use burn::tensor::ops::{ConvOptions, ConvTransposeOptions};

    use super::*;
    use crate::compute::{Choice, Hardware, values};

    impl Conv {
        fn plain(&self, images: Tensor<4>, rectified: bool) -> Tensor<4> {
            let Geometry {
                window,
                large,
                padding,
                ..
            } = self.geometry(images.dims());
            let (images, weight, bias) = (
                images.permute([0, 3, 1, 2]),
                self.weight.val().permute([3, 2, 0, 1]),
                Some(self.bias.val()),
            );
            let result = if self.upward {
                let options = ConvTransposeOptions::new(window.stride, [0; 2], [0; 2], [1; 2], 1);
                module::conv_transpose2d(images, weight, bias, options)
                    .narrow(2, padding[0] / 2, large[0])
                    .narrow(3, padding[1] / 2, large[1])
            } else {
                module::conv2d(
                    images,
                    weight,
                    bias,
                    ConvOptions::new_with_padding(
                        window.stride,
                        padding.map(|all| (all / 2, all - all / 2)),
                        [1; 2],
                        1,
                    ),
                )
            };
            let result = result.permute([0, 2, 3, 1]);
            if rectified {
                activation::leaky_relu(result, LEAK.into())
            } else {
                result
            }
        }
    }

    /// The result, and its gradients by the images, the weights and the bias.
    fn measured(
        window: Window,
        channels: [usize; 2],
        upward: bool,
        device: &Device,
        forward: fn(&Conv, Tensor<4>, bool) -> Tensor<4>,
    ) -> Vec<f32> {
        let rng = &mut Rng::with_seed(1);
        let conv = Conv::new(channels, window, upward, 1.0, rng, device);
        let images = uniform_param([19, 5, 7, channels[0]], 1.0, rng, device);
        let result = forward(&conv, images.val(), true);
        let gradients = result.clone().sin().sum().backward();
        let all = [
            flat(result),
            flat(images.grad(&gradients).unwrap()),
            flat(conv.weight.grad(&gradients).unwrap()),
            conv.bias.grad(&gradients).unwrap(),
        ];
        all.map(|tensor| values(tensor).unwrap()).concat()
    }

    fn assert_agrees_with_plain_operations(hardware: &Hardware) {
        for (kernel, stride, channels) in [
            ([4, 4], [2, 2], [1, 8]),
            ([10, 10], [1, 2], [2, 3]),
            ([3, 5], [2, 2], [8, 3]),
            ([5, 8], [5, 4], [1, 3]),
            ([1, 1], [1, 1], [4, 8]),
            ([3, 3], [1, 1], [8, 4]),
        ] {
            let window = Window { kernel, stride };
            for upward in [false, true] {
                let own = measured(
                    window,
                    channels,
                    upward,
                    &hardware.for_training(),
                    Conv::forward,
                );
                let plain = measured(
                    window,
                    channels,
                    upward,
                    &Device::flex().autodiff(),
                    Conv::plain,
                );
                assert_eq!(own.len(), plain.len());
                assert!(
                    own.iter()
                        .zip(&plain)
                        .all(|(a, b)| (a - b).abs() < 1e-3 * (1.0 + b.abs())),
                    "{window:?}, {upward}"
                );
            }
        }
    }

    #[test]
    fn the_fused_pass_has_the_values_and_gradients_of_the_plain_one() {
        assert_agrees_with_plain_operations(&Hardware::cpu());
    }

    #[test]
    #[ignore = "needs a graphics adapter"]
    fn the_kernels_have_the_values_and_gradients_of_the_plain_pass() {
        assert_agrees_with_plain_operations(&Hardware::choose(Choice::Gpu).unwrap());
    }
}
