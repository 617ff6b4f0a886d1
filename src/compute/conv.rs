//! Convolutions over images laid out as `[image, row, column, channel]`, with the bias and the rectifier in one pass.

use burn::Tensor;
use burn::module::{Module, Param};
use burn::tensor::ops::{ConvOptions, ConvTransposeOptions};
use burn::tensor::{Device, activation, module};
use fastrand::Rng;
use rayon::prelude::*;

use super::fused::{self, Numbers, flat};
use super::layers::{LEAK, uniform_param};
use super::matrix::{Matrix, add_to, column_sums, summed};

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
            self.plain(images, rectified)
        }
    }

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

thread_local! {
    static PATCHES: std::cell::RefCell<Vec<f32>> = const { std::cell::RefCell::new(Vec::new()) };
}

impl Geometry {
    fn patch(&self) -> usize {
        self.window.kernel[0] * self.window.kernel[1] * self.large_channels
    }

    /// The numbers in a large and in a small group of images: enough for an efficient product, few enough for the cache.
    fn group(&self) -> (usize, usize) {
        let pixels = self.small[0] * self.small[1];
        let images = (192 / pixels).max(1);
        (
            images * self.large[0] * self.large[1] * self.large_channels,
            images * pixels * self.small_channels,
        )
    }

    fn with_patches(&self, small: usize, work: impl FnOnce(&mut [f32])) {
        let length = small / self.small_channels * self.patch();
        PATCHES.with_borrow_mut(|patches| {
            patches.resize(patches.len().max(length), 0.0);
            work(&mut patches[..length]);
        });
    }

    /// Calls `visit` for each row of each patch, with the part of it that lies inside the image and where that starts there.
    #[inline(always)]
    fn rows(
        &self,
        patches: &mut [f32],
        mut visit: impl FnMut(&mut [f32], std::ops::Range<usize>, usize),
    ) {
        let (Window { kernel, stride }, channels) = (self.window, self.large_channels);
        let mut rows = patches.chunks_exact_mut(kernel[1] * channels);
        for image in 0..rows.len() / (kernel[0] * self.small[0] * self.small[1]) {
            for y in 0..self.small[0] {
                for x in 0..self.small[1] {
                    let left = (x * stride[1]) as isize - (self.padding[1] / 2) as isize;
                    let (from, to) = (
                        left.max(0) as usize,
                        ((left + kernel[1] as isize) as usize).min(self.large[1]),
                    );
                    let skipped = (from as isize - left) as usize;
                    for (down, row) in (0..kernel[0]).zip(&mut rows) {
                        let y = (y * stride[0] + down).wrapping_sub(self.padding[0] / 2);
                        if y < self.large[0] {
                            visit(
                                row,
                                skipped * channels..(skipped + to - from) * channels,
                                ((image * self.large[0] + y) * self.large[1] + from) * channels,
                            );
                        } else {
                            visit(row, 0..0, 0);
                        }
                    }
                }
            }
        }
    }

    fn gather(&self, large: &[f32], patches: &mut [f32]) {
        self.rows(patches, |row, inside, at| {
            match (<&mut [f32; 4]>::try_from(&mut *row), inside.len()) {
                // A call to copy four numbers would cost more than the product.
                (Ok(row), 4) => row.copy_from_slice(&large[at..at + 4]),
                _ => {
                    if inside.len() < row.len() {
                        row.fill(0.0);
                    }
                    row[inside.clone()].copy_from_slice(&large[at..at + inside.len()]);
                }
            }
        });
    }

    fn down(&self, large: &[f32], weight: &[f32], finish: impl Fn(&mut [f32]) + Sync) -> Vec<f32> {
        let (large_group, small_group) = self.group();
        let mut small = vec![0.0; large.len() * small_group / large_group];
        small
            .par_chunks_mut(small_group)
            .zip(large.par_chunks(large_group))
            .for_each(|(small, large)| {
                self.with_patches(small.len(), |patches| {
                    self.gather(large, patches);
                    Matrix::new(patches, self.patch())
                        .times(Matrix::new(weight, self.small_channels), small);
                });
                finish(small);
            });
        small
    }

    fn up(&self, small: &[f32], weight: &[f32], finish: impl Fn(&mut [f32]) + Sync) -> Vec<f32> {
        let (large_group, small_group) = self.group();
        let mut large = vec![0.0; small.len() * large_group / small_group];
        // Transposed once here, or the product would do it for every group.
        let turned = Matrix::new(weight, self.small_channels).turned();
        large
            .par_chunks_mut(large_group)
            .zip(small.par_chunks(small_group))
            .for_each(|(large, small)| {
                self.with_patches(small.len(), |patches| {
                    Matrix::new(small, self.small_channels)
                        .times(Matrix::new(&turned, self.patch()), patches);
                    self.rows(patches, |row, inside, at| {
                        add_to(&mut large[at..], &row[inside])
                    });
                });
                finish(large);
            });
        large
    }

    fn weight_gradient(&self, large: &[f32], small: &[f32]) -> Vec<f32> {
        let (large_group, small_group) = self.group();
        // A fixed split, so that the sum is the same whatever the number of threads.
        let groups = large.len().div_ceil(large_group).div_ceil(8);
        let of_part = |(large, small): (&[f32], &[f32])| {
            let mut sum = vec![0.0; self.patch() * self.small_channels];
            for (large, small) in large.chunks(large_group).zip(small.chunks(small_group)) {
                self.with_patches(small.len(), |patches| {
                    self.gather(large, patches);
                    Matrix::new(patches, self.patch())
                        .transposed()
                        .times_into(Matrix::new(small, self.small_channels), &mut sum);
                });
            }
            sum
        };
        let parts: Vec<_> = large
            .par_chunks(groups * large_group)
            .zip(small.par_chunks(groups * small_group))
            .map(of_part)
            .collect();
        parts.into_iter().reduce(summed).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compute::values;

    #[test]
    fn the_fused_pass_has_the_values_and_gradients_of_the_plain_one() {
        let (device, rng) = (Device::flex().autodiff(), &mut Rng::with_seed(1));
        for (kernel, stride, channels) in [
            ([4, 4], [2, 2], 1),
            ([10, 10], [1, 2], 2),
            ([3, 5], [2, 2], 3),
            ([5, 8], [5, 4], 1),
            ([1, 1], [1, 1], 4),
        ] {
            let window = Window { kernel, stride };
            for conv in [
                Conv::down(channels, 3, window, rng, &device),
                Conv::up(channels, 3, window, 1.0, rng, &device),
            ] {
                let images = uniform_param([19, 5, 7, channels], 1.0, rng, &device);
                let [fused, plain] = [Conv::fused, Conv::plain].map(|forward| {
                    let result = forward(&conv, images.val(), true);
                    let gradients = result.clone().sin().sum().backward();
                    let of = [
                        flat(images.grad(&gradients).unwrap()),
                        flat(conv.weight.grad(&gradients).unwrap()),
                        conv.bias.grad(&gradients).unwrap(),
                    ];
                    [flat(result)]
                        .into_iter()
                        .chain(of)
                        .flat_map(|tensor| values(tensor).unwrap())
                        .collect::<Vec<_>>()
                });
                assert_eq!(fused.len(), plain.len());
                assert!(
                    fused
                        .iter()
                        .zip(&plain)
                        .all(|(a, b)| (a - b).abs() < 1e-3 * (1.0 + b.abs())),
                    "{window:?}"
                );
            }
        }
    }
}
