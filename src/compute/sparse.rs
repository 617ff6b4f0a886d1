//! Sparse rows that stay on a graphics card, and their products with a table. Both ways of clustering spend their time on that.

use anyhow::Result;
use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;

use super::card::{Buffer, Card, Quad};

const LANES: usize = 4;
/// So many numbers are read back at once.
const MOST_SUMS: usize = 1 << 22;

/// Each row lists its features, one entry for each occurrence.
pub struct CardRows {
    card: Card,
    features: Buffer,
    /// Of each row, and then the end.
    starts: Buffer,
    longest: usize,
}

impl CardRows {
    pub fn upload<'a>(card: Card, rows: impl Iterator<Item = &'a [u32]>) -> Self {
        // A buffer cannot be empty.
        let mut features = vec![0];
        let mut starts = vec![1];
        let mut longest = 0;
        for row in rows {
            features.extend_from_slice(row);
            starts.push(features.len() as u32);
            longest = longest.max(row.len());
        }
        Self {
            features: card.upload(&features),
            starts: card.upload(&starts),
            longest,
            card,
        }
    }

    /// Calls `found` with each of the `rows`, and the sum of the table's rows for its features. `width` is a multiple of four.
    pub fn for_each_sum(
        &self,
        rows: &[usize],
        table: &[f32],
        width: usize,
        mut found: impl FnMut(usize, &[f32]),
    ) -> Result<()> {
        let card = &self.card;
        let table = card.upload(table);
        for rows in rows.chunks(MOST_SUMS / width) {
            let chosen = card.upload(&Vec::from_iter(rows.iter().map(|&row| row as u32)));
            let sums = card.scratch(rows.len() * width);
            card.run(
                rows.len() * width / LANES,
                LANES * self.longest,
                |threads| {
                    add_up::launch(
                        &card.client,
                        threads.cubes,
                        threads.cube,
                        self.features.arg(1),
                        self.starts.arg(1),
                        chosen.arg(1),
                        table.arg(LANES),
                        sums.arg(LANES),
                        width / LANES,
                        threads.first,
                        threads.end,
                    );
                },
            );
            for (&row, sums) in rows.iter().zip(card.read(sums)?.chunks(width)) {
                found(row, sums);
            }
        }
        Ok(())
    }
}

#[cube(launch)]
#[allow(clippy::too_many_arguments)]
fn add_up(
    features: &[u32],
    starts: &[u32],
    chosen: &[u32],
    table: &[Quad],
    sums: &mut [Quad],
    width: usize,
    first: usize,
    end: usize,
) {
    let thread = first + ABSOLUTE_POS;
    if thread >= end {
        terminate!();
    }
    let row = chosen[thread / width] as usize;
    let column = thread % width;
    let mut sum = Quad::new(0.0_f32);
    for at in starts[row]..starts[row + 1] {
        sum += table[features[at as usize] as usize * width + column];
    }
    sums[thread] = sum;
}
