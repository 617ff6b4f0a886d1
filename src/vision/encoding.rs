//! What the encoder makes of an image, and the distance between two of those.

use crate::compute::matrix::Matrix;

/// What it costs to match a slice with a second slice of the other name, on top of their distance.
const STRETCH: f32 = 0.15;

/// Unit vectors: one for each narrow slice of the image, or a single one for all of it as in the paper.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    pub(super) values: Vec<f32>,
    pub(super) dimensions: usize,
}

/// Which slices were matched, and what share of the distance each match carries.
pub(super) struct Path {
    pub squared: f32,
    pub matches: Vec<(usize, usize, f32)>,
}

impl Encoding {
    pub(super) fn slices(&self) -> usize {
        self.values.len() / self.dimensions
    }

    /// The cheapest sums for every pair of beginnings, by dynamic time warping, and the costs that they are made of.
    fn warp(&self, other: &Self) -> (Vec<f32>, Vec<f32>) {
        let width = other.slices();
        let mut costs = vec![0.0; self.slices() * width];
        Matrix::new(&self.values, self.dimensions).times(
            Matrix::new(&other.values, self.dimensions).transposed(),
            &mut costs,
        );
        for cost in costs.iter_mut() {
            *cost = (2.0 - 2.0 * *cost).max(0.0);
        }
        let mut sums = vec![f32::INFINITY; (self.slices() + 1) * (width + 1)];
        sums[0] = 0.0;
        let least = |a: f32, b: f32| if a < b { a } else { b };
        for (i, costs) in costs.chunks(width).enumerate() {
            let (above, row) = sums[i * (width + 1)..].split_at_mut(width + 1);
            for (j, &cost) in costs.iter().enumerate() {
                row[j + 1] = least(
                    least(above[j] + 2.0 * cost, above[j + 1] + cost + STRETCH),
                    row[j] + (cost + STRETCH),
                );
            }
        }
        (sums, costs)
    }

    /// From 0 to about 2. For the paper's single vectors, the Euclidean distance.
    pub fn distance(&self, other: &Self) -> f32 {
        (self.warp(other).0.last().unwrap_or(&0.0) / (self.slices() + other.slices()) as f32).sqrt()
    }

    pub(super) fn path(&self, other: &Self) -> Path {
        let ((sums, costs), width) = (self.warp(other), other.slices());
        let (mut i, mut j, mut matches) = (self.slices(), width, Vec::new());
        let (sum, share) = (
            |i: usize, j: usize| sums[i * (width + 1) + j],
            1.0 / (i + j) as f32,
        );
        let squared = sum(i, j) * share;
        while i > 0 && j > 0 {
            let diagonal = sum(i - 1, j - 1) + costs[(i - 1) * width + j - 1]
                <= sum(i - 1, j).min(sum(i, j - 1)) + STRETCH;
            matches.push((i - 1, j - 1, if diagonal { 2.0 * share } else { share }));
            (i, j) = if diagonal {
                (i - 1, j - 1)
            } else if sum(i - 1, j) < sum(i, j - 1) {
                (i - 1, j)
            } else {
                (i, j - 1)
            };
        }
        Path { squared, matches }
    }

    /// The mean of the slices in each of a few overlapping stretches: a rough, quick stand-in for the whole.
    pub fn pooled(&self) -> Vec<f32> {
        const STRETCHES: usize = 6;
        let mut pooled = vec![0.0; STRETCHES * self.dimensions];
        for (at, slice) in self.values.chunks(self.dimensions).enumerate() {
            let place = (at as f32 + 0.5) / self.slices() as f32 * (STRETCHES - 1) as f32;
            for (stretch, sums) in pooled.chunks_mut(self.dimensions).enumerate() {
                let weight = (1.0 - (place - stretch as f32).abs()).max(0.0);
                for (sum, value) in sums.iter_mut().zip(slice) {
                    *sum += weight * value;
                }
            }
        }
        let length = pooled
            .iter()
            .map(|value| value * value)
            .sum::<f32>()
            .sqrt()
            .max(1e-6);
        pooled.into_iter().map(|value| value / length).collect()
    }
}
