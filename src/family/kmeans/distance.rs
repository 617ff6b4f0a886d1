//! The one step of clustering that differs between devices: finding each name's nearest centre.

use anyhow::Result;

use rayon::prelude::*;

use super::vectors::Vectors;
use crate::compute::sparse::CardRows;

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

/// For each of `rows`, its nearest centre and the squared distance to it.
pub fn nearest(
    vectors: &Vectors,
    on_card: Option<&CardRows>,
    rows: &[usize],
    centres: &Centres,
) -> Result<Vec<(usize, f32)>> {
    let (offsets, scales) = centres.terms();
    let Some(on_card) = on_card else {
        let mut found = vec![(0, 0.0); rows.len()];
        let parts = found.par_chunks_mut(2048).zip(rows.par_chunks(2048));
        parts.for_each(|(found, rows)| {
            on_processor(vectors, rows, &centres.sums, &offsets, &scales, found)
        });
        return Ok(found);
    };
    let mut found = Vec::with_capacity(rows.len());
    on_card.for_each_sum(rows, &centres.sums, centres.width(), |row, dots| {
        let distances = itertools::izip!(dots, &offsets, &scales)
            .map(|(dot, offset, scale)| offset + scale * dot);
        let (centre, least) = distances
            .enumerate()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        found.push((centre, least + vectors.norms[row]));
    })?;
    Ok(found)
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
