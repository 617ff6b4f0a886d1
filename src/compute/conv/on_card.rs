//! A convolution's three products on a graphics card.

use burn::Tensor;

use super::kernels::{self, AxisLaunch, IMAGES_A_THREAD, SizesLaunch};
use super::{Geometry, Side};
use crate::compute::card::{Buffer, Card};

/// A weight's gradient is shared out until there are so many threads.
const ENOUGH_THREADS: usize = 1 << 14;
/// Mesa's software adapter ends a thread's loops after 65,535 turns in all.
const MOST_PIXELS_A_THREAD: usize = 1 << 14;

/// Channels go in fours if they can.
fn lanes(channels: usize) -> usize {
    if channels.is_multiple_of(4) { 4 } else { 1 }
}

#[derive(Clone)]
pub(super) struct OnCard {
    pub card: Card,
    pub shape: Geometry,
    pub images: usize,
}

impl OnCard {
    fn lanes(&self) -> [usize; 2] {
        [self.shape.large_channels, self.shape.small_channels].map(lanes)
    }

    fn sizes(&self) -> SizesLaunch {
        let Geometry {
            window,
            large,
            small,
            padding,
            large_channels,
            small_channels,
        } = self.shape;
        let [rows, columns] = [0, 1].map(|axis| {
            AxisLaunch::new(
                large[axis],
                small[axis],
                window.kernel[axis],
                window.stride[axis],
                padding[axis] / 2,
            )
        });
        let [large_lanes, small_lanes] = self.lanes();
        SizesLaunch::new(
            rows,
            columns,
            large_channels / large_lanes,
            small_channels / small_lanes,
            self.images,
        )
    }

    /// Of the whole batch, in each of the three products.
    fn multiplications(&self) -> usize {
        self.images * self.shape.numbers(Side::Small) * self.shape.patch()
    }

    /// The images of `side`, from those of the other.
    pub fn convolve(&self, side: Side, images: &Buffer, weight: &Buffer) -> Tensor<1> {
        let card = &self.card;
        let [large, small] = self.lanes();
        let length = self.images * self.shape.numbers(side);
        let result = card.scratch(length);
        let lanes = if side == Side::Small { small } else { large };
        let count = self.images.div_ceil(IMAGES_A_THREAD) * self.shape.numbers(side) / lanes;
        card.run(
            count,
            self.multiplications() / count,
            |threads| match side {
                Side::Small => kernels::down::launch(
                    &card.client,
                    threads.cubes,
                    threads.cube,
                    large,
                    small,
                    images.arg(large),
                    weight.arg(small),
                    result.arg(small),
                    self.sizes(),
                    threads.first,
                    threads.end,
                ),
                Side::Large => kernels::up::launch(
                    &card.client,
                    threads.cubes,
                    threads.cube,
                    large,
                    small,
                    images.arg(small),
                    weight.arg(small),
                    result.arg(large),
                    self.sizes(),
                    threads.first,
                    threads.end,
                ),
            },
        );
        card.tensor(result, [length])
    }

    pub fn weight_gradient(&self, large_images: &Buffer, small_images: &Buffer) -> Tensor<1> {
        let card = &self.card;
        let [large, small] = self.lanes();
        let weights = self.shape.patch() * self.shape.small_channels;
        let threads_a_run = weights / (large * small);
        let most_images = MOST_PIXELS_A_THREAD / (self.shape.small[0] * self.shape.small[1]);
        let run = (self.images * threads_a_run / ENOUGH_THREADS)
            .min(most_images)
            .clamp(1, self.images);
        let runs = self.images.div_ceil(run);
        let gradients = card.scratch(runs * weights);
        let count = runs * threads_a_run;
        card.run(count, self.multiplications() / count, |threads| {
            kernels::weight_gradient::launch(
                &card.client,
                threads.cubes,
                threads.cube,
                large,
                small,
                large_images.arg(large),
                small_images.arg(small),
                gradients.arg(small),
                self.sizes(),
                run,
                threads.first,
                threads.end,
            );
        });
        card.column_sums(&gradients, weights)
    }
}
