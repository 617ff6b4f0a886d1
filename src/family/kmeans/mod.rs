//! The paper's Mini-Batch K-means on sparse vectors, with k-means++ starts and K by the elbow.

mod distance;
mod vectors;

use anyhow::Result;
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use self::distance::{Centres, nearest};

use self::vectors::{Vectors, Vocabulary, split};
use super::atlas::Distance;
use crate::compute::Curves;
use crate::compute::card::Card;
use crate::compute::sparse::CardRows;
use crate::name::Name;
use crate::progress::{Latest, Progress};

const ELBOW: [usize; 14] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 26, 30];
const STARTS: usize = 8;
const BATCH: usize = 2048;
/// Starts and values of K are compared on this many rows.
const JUDGED_ROWS: usize = 10_000;

struct Run<'a> {
    vectors: &'a Vectors,
    on_card: Option<CardRows>,
    judged: Vec<usize>,
    progress: &'a Progress,
}

impl Run<'_> {
    /// `count` rows at random, or all of them if there are no more than that.
    fn sample(&self, count: usize, rng: &mut Rng) -> Vec<usize> {
        let rows = self.vectors.rows();
        if rows <= count {
            (0..rows).collect()
        } else {
            (0..count).map(|_| rng.usize(..rows)).collect()
        }
    }

    /// Greedy k-means++: each centre is the best of a few rows drawn by their squared distance from the centres so far.
    fn start(&self, k: usize, rng: &mut Rng) -> Centres {
        let rows = self.sample(600.max(3 * k), rng);
        let mut centres = Centres::new(k, self.vectors.dimensions);
        let mut least = vec![1e4_f32; rows.len()];
        for centre in 0..k {
            let draw = |_| {
                let drawn = rows[crate::compute::draw(&least, rng.f32())];
                (
                    drawn,
                    rows.iter()
                        .zip(&least)
                        .map(|(&row, &old)| self.vectors.squared_distance(row, drawn).min(old))
                        .collect_vec(),
                )
            };
            let Some((row, closer)) = (0..2 + k.ilog2())
                .map(draw)
                .min_by_key(|(_, closer)| closer.iter().sum::<f32>() as u64)
            else {
                break;
            };
            centres.add(centre, self.vectors.row(row));
            least = closer;
        }
        centres
    }

    /// Moves each centre toward its rows, with earlier batches counting `memory` times as much as before.
    fn update(
        &self,
        centres: &mut Centres,
        rows: &[usize],
        memory: f32,
    ) -> Result<(Vec<(usize, f32)>, f32)> {
        let found = nearest(self.vectors, self.on_card.as_ref(), rows, centres)?;
        for value in centres.sums.iter_mut().chain(&mut centres.counts) {
            *value *= memory;
        }
        for (&row, &(centre, _)) in rows.iter().zip(&found) {
            centres.add(centre, self.vectors.row(row));
        }
        self.progress.advance(1)?;
        let mean = found
            .iter()
            .map(|&(_, distance)| f64::from(distance))
            .sum::<f64>()
            / rows.len() as f64;
        Ok((found, mean as f32))
    }

    fn attempt(&self, k: usize, rng: &mut Rng) -> Result<(Centres, Vec<f32>)> {
        let (mut centres, mut means) = (self.start(k, rng), Vec::new());
        for _ in 0..Self::BATCHES {
            let rows = self.sample(BATCH.max(20 * k), rng);
            let (found, mean) = self.update(&mut centres, &rows, 0.6)?;
            means.push(mean);
            // A centre that hardly any name is near starts again among the names of the fullest.
            let sizes = found.iter().map(|&(centre, _)| centre).counts();
            let starved = (0..k).filter(|centre| {
                sizes
                    .get(centre)
                    .is_none_or(|&size| size * 30 * k < rows.len())
            });
            for centre in starved.filter(|_| means.len() + 4 < Self::BATCHES) {
                let width = centres.width();
                for sum in centres.sums.iter_mut().skip(centre).step_by(width) {
                    *sum = 0.0;
                }
                centres.counts[centre] = 0.0;
                centres.add(centre, self.vectors.row(rows[rng.usize(..rows.len())]));
            }
        }
        means.push(self.update(&mut centres, &self.judged, 0.6)?.1);
        Ok((centres, means))
    }

    const BATCHES: usize = 20;

    fn best(&self, k: usize, starts: usize, rng: &mut Rng) -> Result<(Centres, Vec<f32>)> {
        let attempts: Vec<_> = (0..starts)
            .map(|_| rng.fork())
            .collect_vec()
            .into_par_iter()
            .map(|mut rng| self.attempt(k, &mut rng))
            .collect::<Result<_>>()?;
        Ok(attempts
            .into_iter()
            .min_by(|a, b| a.1[Self::BATCHES].total_cmp(&b.1[Self::BATCHES]))
            .expect("at least one start"))
    }
}

/// The K whose point lies furthest below the straight line from the first to the last.
fn elbow(curve: &[[f32; 2]]) -> usize {
    let (Some(first), Some(last)) = (curve.first(), curve.last()) else {
        return 1;
    };
    let below = |point: &&[f32; 2]| {
        first[1] + (last[1] - first[1]) * (point[0] - first[0]) / (last[0] - first[0]).max(1.0)
            - point[1]
    };
    curve
        .iter()
        .max_by(|a, b| below(a).total_cmp(&below(b)))
        .map_or(1, |point| point[0] as usize)
}

pub fn distances(names: &[Name]) -> Distance {
    let parts = split(names);
    let vectors = Vocabulary::of(&parts).vectors(&parts);
    Box::new(move |one, other| vectors.squared_distance(one, other).sqrt())
}

/// Each name's group. Without `k`, it is chosen by the elbow.
///
/// The curves are `elbow` by K, and `convergence` by batch. Both are mean squared distances.
pub fn group(
    names: &[Name],
    k: Option<usize>,
    card: Option<&Card>,
    seed: u64,
    live: &Latest<Curves>,
    progress: &Progress,
) -> Result<(Vec<Option<usize>>, Curves)> {
    const POLISHING_PASSES: usize = 6;
    let tried = ELBOW
        .into_iter()
        .filter(|&tried| k.is_none() && tried <= names.len().div_ceil(5))
        .collect_vec();
    progress.begin(
        "Finding families",
        ((3 * tried.len() + STARTS) * (Run::BATCHES + 1) + POLISHING_PASSES) as u64,
    );
    let parts = split(names);
    let vocabulary = Vocabulary::of(&parts);
    let vectors = vocabulary.vectors(&parts);
    let (rng, mut curves) = (&mut Rng::with_seed(seed), Curves::default());
    let mut run = Run {
        vectors: &vectors,
        on_card: card.map(|card| {
            CardRows::upload(
                card.clone(),
                (0..vectors.rows()).map(|row| vectors.row(row)),
            )
        }),
        judged: Vec::new(),
        progress,
    };
    run.judged = run.sample(JUDGED_ROWS, rng);
    for k in tried {
        curves.add("elbow", k, run.best(k, 3, rng)?.1[Run::BATCHES]);
        live.put(curves.clone());
    }
    let k = k.unwrap_or_else(|| elbow(curves.get("elbow")));
    let (mut centres, means) = run.best(k, STARTS, rng)?;
    (1..)
        .zip(&means)
        .for_each(|(batch, &mean): (usize, _)| curves.add("convergence", batch, mean));
    let mut found = Vec::new();
    for pass in 1..=POLISHING_PASSES {
        let mean;
        let rows = run.sample(
            if pass + 2 <= POLISHING_PASSES {
                30_000
            } else {
                usize::MAX
            },
            rng,
        );
        (found, mean) = run.update(&mut centres, &rows, 0.0)?;
        curves.add("convergence", means.len() + pass, mean);
        live.put(curves.clone());
    }

    Ok((
        found.into_iter().map(|(centre, _)| Some(centre)).collect(),
        curves,
    ))
}
