//! A convolution's three products as kernels.
//!
//! Channels go in vectors of `L` on the large side and `S` on the small one, and are counted in those.

use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;

/// A thread works on the same pixel of so many images, which share its bounds and every weight that it loads.
pub const IMAGES_A_THREAD: usize = 4;

/// One direction of the images.
#[derive(CubeLaunch, CubeType)]
pub struct Axis {
    pub large: usize,
    pub small: usize,
    pub kernel: usize,
    pub stride: usize,
    /// Before the large image.
    pub padding: usize,
}

#[derive(CubeLaunch, CubeType)]
pub struct Sizes {
    pub rows: Axis,
    pub columns: Axis,
    pub large_channels: usize,
    pub small_channels: usize,
    pub images: usize,
}

/// The taps that reach the large image from a place in the small one, from and to.
#[cube]
fn taps_inside(axis: &Axis, small: usize) -> (usize, usize) {
    let start = small * axis.stride;
    (
        max(axis.padding, start) - start,
        min(axis.kernel, axis.large + axis.padding - start),
    )
}

/// The places in the small image that reach a place in the large one, from and to.
#[cube]
fn places_reaching(axis: &Axis, large: usize) -> (usize, usize) {
    let padded = large + axis.padding;
    (
        (max(padded + axis.stride, axis.kernel) - axis.kernel) / axis.stride,
        min(axis.small, padded / axis.stride + 1),
    )
}

/// The places in the small image whose tap lies inside the large one, from and to.
#[cube]
fn places_inside(axis: &Axis, tap: usize) -> (usize, usize) {
    let before = max(axis.padding, tap) - tap;
    let room = max(axis.large + axis.padding, tap) - tap;
    (
        before.div_ceil(axis.stride),
        min(axis.small, room.div_ceil(axis.stride)),
    )
}

/// An image past the last repeats it.
#[cube]
fn large_at(sizes: &Sizes, image: usize, y: usize, x: usize) -> usize {
    ((min(image, sizes.images - 1) * sizes.rows.large + y) * sizes.columns.large + x)
        * sizes.large_channels
}

#[cube]
fn small_at(sizes: &Sizes, image: usize, y: usize, x: usize) -> usize {
    ((min(image, sizes.images - 1) * sizes.rows.small + y) * sizes.columns.small + x)
        * sizes.small_channels
}

/// A thread for each vector of the small images.
#[cube(launch)]
pub fn down<L: Size, S: Size>(
    large: &[Vector<f32, L>],
    weight: &[Vector<f32, S>],
    small: &mut [Vector<f32, S>],
    sizes: Sizes,
    first: usize,
    end: usize,
) {
    let thread = first + ABSOLUTE_POS;
    if thread >= end {
        terminate!();
    }
    let channel = thread % sizes.small_channels;
    let pixel = thread / sizes.small_channels;
    let x = pixel % sizes.columns.small;
    let y = pixel / sizes.columns.small % sizes.rows.small;
    let first_image = pixel / (sizes.columns.small * sizes.rows.small) * IMAGES_A_THREAD;
    let mut sums = Array::<Vector<f32, S>>::new(IMAGES_A_THREAD);
    #[unroll]
    for image in 0..IMAGES_A_THREAD {
        sums[image] = Vector::new(0.0_f32);
    }
    let (top, bottom) = taps_inside(&sizes.rows, y);
    let (left, right) = taps_inside(&sizes.columns, x);
    let large_x = x * sizes.columns.stride + left - sizes.columns.padding;
    let mut inputs = Array::<Vector<f32, L>>::new(IMAGES_A_THREAD);
    for row in top..bottom {
        let large_y = y * sizes.rows.stride + row - sizes.rows.padding;
        let first_tap = (row * sizes.columns.kernel + left) * sizes.large_channels;
        // The taps of one row lie side by side, in the image and in the weights.
        for at in 0..(right - left) * sizes.large_channels {
            #[unroll]
            for image in 0..IMAGES_A_THREAD {
                inputs[image] = large[large_at(&sizes, first_image + image, large_y, large_x) + at];
            }
            #[unroll]
            for lane in 0..L::value() {
                let weights =
                    weight[((first_tap + at) * L::value() + lane) * sizes.small_channels + channel];
                #[unroll]
                for image in 0..IMAGES_A_THREAD {
                    sums[image] += Vector::new(inputs[image].extract(lane)) * weights;
                }
            }
        }
    }
    #[unroll]
    for image in 0..IMAGES_A_THREAD {
        small[small_at(&sizes, first_image + image, y, x) + channel] = sums[image];
    }
}

/// A thread for each vector of the large images.
#[cube(launch)]
pub fn up<L: Size, S: Size>(
    small: &[Vector<f32, S>],
    weight: &[Vector<f32, S>],
    large: &mut [Vector<f32, L>],
    sizes: Sizes,
    first: usize,
    end: usize,
) {
    let thread = first + ABSOLUTE_POS;
    if thread >= end {
        terminate!();
    }
    let channel = thread % sizes.large_channels;
    let pixel = thread / sizes.large_channels;
    let x = pixel % sizes.columns.large;
    let y = pixel / sizes.columns.large % sizes.rows.large;
    let first_image = pixel / (sizes.columns.large * sizes.rows.large) * IMAGES_A_THREAD;
    let mut sums = Array::<Vector<f32, L>>::new(IMAGES_A_THREAD);
    #[unroll]
    for image in 0..IMAGES_A_THREAD {
        sums[image] = Vector::new(0.0_f32);
    }
    let (top, bottom) = places_reaching(&sizes.rows, y);
    let (left, right) = places_reaching(&sizes.columns, x);
    let mut weights = Array::<Vector<f32, S>>::new(L::value());
    for small_y in top..bottom {
        let row = y + sizes.rows.padding - small_y * sizes.rows.stride;
        for small_x in left..right {
            let column = x + sizes.columns.padding - small_x * sizes.columns.stride;
            let first_row = ((row * sizes.columns.kernel + column) * sizes.large_channels
                + channel)
                * L::value();
            for at in 0..sizes.small_channels {
                #[unroll]
                for lane in 0..L::value() {
                    weights[lane] = weight[(first_row + lane) * sizes.small_channels + at];
                }
                #[unroll]
                for image in 0..IMAGES_A_THREAD {
                    let input = small[small_at(&sizes, first_image + image, small_y, small_x) + at];
                    let mut products = Vector::<f32, L>::new(0.0_f32);
                    #[unroll]
                    for lane in 0..L::value() {
                        products.insert(lane, dot(input, weights[lane]));
                    }
                    sums[image] += products;
                }
            }
        }
    }
    #[unroll]
    for image in 0..IMAGES_A_THREAD {
        large[large_at(&sizes, first_image + image, y, x) + channel] = sums[image];
    }
}

#[cube]
fn dot<S: Size>(one: Vector<f32, S>, other: Vector<f32, S>) -> f32 {
    let products = one * other;
    let mut sum = 0.0_f32;
    #[unroll]
    for lane in 0..S::value() {
        sum += products.extract(lane);
    }
    sum
}

/// A thread for each tap, pair of vectors, and `run` of images. Each run gets a whole gradient of its own.
#[cube(launch)]
pub fn weight_gradient<L: Size, S: Size>(
    large: &[Vector<f32, L>],
    small: &[Vector<f32, S>],
    gradients: &mut [Vector<f32, S>],
    sizes: Sizes,
    run: usize,
    first: usize,
    end: usize,
) {
    let thread = first + ABSOLUTE_POS;
    if thread >= end {
        terminate!();
    }
    let small_channel = thread % sizes.small_channels;
    let rows = thread / sizes.small_channels;
    let large_channel = rows % sizes.large_channels;
    let tap = rows / sizes.large_channels;
    let column = tap % sizes.columns.kernel;
    let row = tap / sizes.columns.kernel % sizes.rows.kernel;
    let first_image = tap / (sizes.columns.kernel * sizes.rows.kernel) * run;
    let mut sums = Array::<Vector<f32, S>>::new(L::value());
    #[unroll]
    for lane in 0..L::value() {
        sums[lane] = Vector::new(0.0_f32);
    }
    let (top, bottom) = places_inside(&sizes.rows, row);
    let (left, right) = places_inside(&sizes.columns, column);
    for image in first_image..min(first_image + run, sizes.images) {
        for y in top..bottom {
            let large_y = y * sizes.rows.stride + row - sizes.rows.padding;
            for x in left..right {
                let large_x = x * sizes.columns.stride + column - sizes.columns.padding;
                let inputs = large[large_at(&sizes, image, large_y, large_x) + large_channel];
                let outputs = small[small_at(&sizes, image, y, x) + small_channel];
                #[unroll]
                for lane in 0..L::value() {
                    sums[lane] += Vector::new(inputs.extract(lane)) * outputs;
                }
            }
        }
    }
    #[unroll]
    for lane in 0..L::value() {
        gradients[(rows * L::value() + lane) * sizes.small_channels + small_channel] = sums[lane];
    }
}
