//! A convolution's three products on the processor, as matrix products over patches.

use rayon::prelude::*;

use super::{Geometry, Window};
use crate::compute::matrix::{Matrix, add_to, summed};

thread_local! {
    static PATCHES: std::cell::RefCell<Vec<f32>> = const { std::cell::RefCell::new(Vec::new()) };
}

impl Geometry {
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

    pub(super) fn down(
        &self,
        large: &[f32],
        weight: &[f32],
        finish: impl Fn(&mut [f32]) + Sync,
    ) -> Vec<f32> {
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

    pub(super) fn up(
        &self,
        small: &[f32],
        weight: &[f32],
        finish: impl Fn(&mut [f32]) + Sync,
    ) -> Vec<f32> {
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

    pub(super) fn weight_gradient(&self, large: &[f32], small: &[f32]) -> Vec<f32> {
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
