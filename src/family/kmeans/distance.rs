//! The one step of clustering that differs between devices: finding each name's nearest centre.

use anyhow::Result;
use burn::Tensor;
use burn::tensor::{Int, TensorData, module};
use rayon::prelude::*;

use super::vectors::Vectors;
use crate::compute::{Choice, Hardware, tensor, values};

/// Centres are handled this many at a time, which fills a vector register or a few.
pub const LANES: usize = 16;

/// Each centre is the mean of the rows that it has been given.
#[derive(Clone)]
pub struct Centres {
    /// `[feature, centre]`, with the centres padded to a multiple of [`LANES`].
    pub sums: Vec<f32>,
    pub counts: Vec<f32>,
}

impl Centres {
    pub fn new(k: usize, dimensions: usize) -> Self {
        Self {
            sums: vec![0.0; dimensions * k.next_multiple_of(LANES)],
            counts: vec![0.0; k],
        }
    }

    pub fn width(&self) -> usize {
        self.counts.len().next_multiple_of(LANES)
    }

    pub fn add(&mut self, centre: usize, row: &[u32]) {
        let width = self.width();
        for &feature in row.iter() {
            self.sums[feature as usize * width + centre] += 1.0;
        }
        self.counts[centre] += 1.0;
    }

    /// A row's squared distance to centre `c`, less its own squared length, is `offsets[c] + scales[c] * (row · sums[c])`.
    fn terms(&self) -> (Vec<f32>, Vec<f32>) {
        let mut squares = vec![0.0; self.width()];
        for sums in self.sums.chunks_exact(self.width()) {
            for (square, sum) in squares.iter_mut().zip(sums) {
                *square += sum * sum;
            }
        }
        let term = |(centre, square): (usize, f32)| match self.counts.get(centre) {
            Some(&count) if count > 0.0 => (square / (count * count), -2.0 / count),
            _ => (1e30, 0.0),
        };
        squares.into_iter().enumerate().map(term).unzip()
    }
}

/// Where the distances are worked out.
#[derive(Clone)]
pub enum Placement {
    Processor,
    Card(Hardware),
}

impl Placement {
    pub(super) fn choose(choice: Choice) -> Result<Self> {
        let hardware = Hardware::choose(choice)?;
        Ok(if hardware.is_gpu {
            Self::Card(hardware)
        } else {
            Self::Processor
        })
    }

    /// For each of `rows`, its nearest centre and the squared distance to it.
    pub(super) fn nearest(
        &self,
        vectors: &Vectors,
        rows: &[usize],
        centres: &Centres,
    ) -> Result<Vec<(usize, f32)>> {
        let ((offsets, scales), width) = (centres.terms(), centres.width());
        let Self::Card(Hardware { device, .. }) = self else {
            let mut found = vec![(0, 0.0); rows.len()];
            found
                .par_chunks_mut(2048)
                .zip(rows.par_chunks(2048))
                .for_each(|(found, rows)| {
                    on_processor(vectors, rows, &centres.sums, &offsets, &scales, found)
                });
            return Ok(found);
        };
        // Short rows are padded with a last feature that no centre has.
        let table = tensor(
            [&centres.sums[..], &vec![0.0; width]].concat(),
            [vectors.dimensions + 1, width],
            device,
        );
        let [offsets, scales] = [offsets, scales].map(|terms| tensor(terms, [1, width], device));
        let mut found = Vec::with_capacity(rows.len());
        for rows in rows.chunks(((1 << 19) / width).max(64)) {
            let longest = rows
                .iter()
                .map(|&row| vectors.row(row).len())
                .max()
                .unwrap_or(0)
                .max(1)
                .next_multiple_of(8);
            let padded = rows.iter().flat_map(|&row| {
                vectors
                    .row(row)
                    .iter()
                    .map(|&feature| feature as i32)
                    .chain(std::iter::repeat(vectors.dimensions as i32))
                    .take(longest)
            });
            let features = Tensor::<2, Int>::from_data(
                TensorData::new(padded.collect(), [rows.len(), longest]),
                device,
            );
            let dots = module::embedding(table.clone(), features)
                .sum_dim(1)
                .reshape([rows.len(), width]);
            let (least, centre) = (dots * scales.clone() + offsets.clone()).min_dim_with_indices(1);
            let answers = values(Tensor::cat(vec![centre.float(), least], 1))?;
            found.extend(
                answers
                    .as_chunks()
                    .0
                    .iter()
                    .zip(rows)
                    .map(|(&[centre, least], &row)| (centre as usize, least + vectors.norms[row])),
            );
        }
        Ok(found)
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn on_processor(
    vectors: &Vectors,
    rows: &[usize],
    sums: &[f32],
    offsets: &[f32],
    scales: &[f32],
    found: &mut [(usize, f32)],
) {
    let [sums, offsets, scales] =
        [sums, offsets, scales].map(|values| values.as_chunks::<LANES>().0);
    for (found, &row) in found.iter_mut().zip(rows) {
        let mut best = (0, f32::MAX);
        for (block, (offsets_here, scales)) in offsets.iter().zip(scales).enumerate() {
            let mut dots = [0.0; LANES];
            for &feature in vectors.row(row) {
                crate::compute::matrix::add_to(
                    &mut dots,
                    &sums[feature as usize * offsets.len() + block],
                );
            }
            for lane in 0..LANES {
                let distance = offsets_here[lane] + scales[lane] * dots[lane];
                best = std::hint::select_unpredictable(
                    distance < best.1,
                    (block * LANES + lane, distance),
                    best,
                );
            }
        }
        *found = (best.0, best.1 + vectors.norms[row]);
    }
}
