//! The three learners. Crates train them, and what they learn is kept in a form that can explain a score.

use anyhow::Result;
use fastrand::Rng;
use forust_ml::gradientbooster::{GradientBooster, GrowPolicy};
use forust_ml::sampler::SampleMethod;
use forust_ml::splitter::MissingImputerSplitter;
use forust_ml::{Matrix, binning};
use itertools::{Itertools, izip};
use linfa::traits::Fit;
use multiversion::multiversion;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::compute::matrix::add_to;
use crate::progress::Progress;

/// The support vector classifier takes a sample of this many rows from a larger table.
pub const SVC_ROWS: usize = 20_000;
/// Its time and memory grow with the square of the rows, so more than this are shared among several that vote.
const SVC_PART: usize = 2_500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Learner {
    Svc,
    Forest {
        trees: usize,
    },
    Boosting {
        trees: usize,
        depth: usize,
        rate: f32,
        share: f32,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    value: f32,
    /// The feature, the threshold, and the nodes for below it and for the rest.
    split: Option<(u32, f64, u32, u32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Learnt {
    Svc {
        gamma: f32,
        offset: f32,
        vectors: Vec<(f32, Vec<f32>)>,
    },
    Forest(Vec<Vec<Node>>),
    Boosting {
        offset: f32,
        trees: Vec<Vec<Node>>,
    },
}

fn nodes(tree: &forust_ml::tree::Tree) -> Vec<Node> {
    let nodes = tree.nodes.iter().map(|node| Node {
        value: node.weight_value,
        split: (!node.is_leaf).then_some((
            node.split_feature as u32,
            node.split_value,
            node.left_child as u32,
            node.right_child as u32,
        )),
    });
    nodes.collect()
}

impl Learner {
    pub fn train(
        self,
        columns: &[Vec<f64>],
        bad: &[bool],
        seed: u64,
        progress: &Progress,
    ) -> Result<Learnt> {
        progress.advance(0)?;
        let flat = columns.concat();
        let matrix = Matrix::new(&flat, bad.len(), columns.len());
        match self {
            Self::Svc => svc(columns, bad, seed, progress),
            Self::Forest { trees } => forest(&matrix, bad, trees, seed, progress),
            Self::Boosting {
                trees,
                depth,
                rate,
                share,
            } => {
                let mut booster = GradientBooster::default()
                    .set_iterations(trees)
                    .set_max_depth(depth)
                    .set_learning_rate(rate)
                    .set_l2(0.1)
                    .set_min_leaf_weight(0.05)
                    .set_colsample_bytree(
                        f64::from(share).max(1.01 / columns.len() as f64).min(1.0),
                    )
                    .set_allow_missing_splits(false)
                    .set_parallel(bad.len() > 50_000)
                    .set_seed(seed);
                booster.fit_unweighted(
                    &matrix,
                    &bad.iter().map(|&bad| f64::from(bad)).collect_vec(),
                    None,
                )?;
                Ok(Learnt::Boosting {
                    offset: booster.base_score as f32,
                    trees: booster.trees.iter().map(nodes).collect(),
                })
            }
        }
    }
}

/// A least-squares tree on a 0 or 1 target splits as a Gini tree does, and its leaves hold the share of ones.
fn forest(
    matrix: &Matrix<f64>,
    bad: &[bool],
    trees: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Learnt> {
    const MOST_LEAVES: usize = 1024;
    let rows = bad.len();
    let bins = binning::bin_matrix(matrix, &vec![1.0; rows], 64, f64::NAN, false)?;
    let binned = Matrix::new(&bins.binned_data, rows, matrix.cols);
    let splitter = MissingImputerSplitter {
        l1: 0.0,
        l2: 0.0,
        max_delta_step: 0.0,
        gamma: 0.01,
        min_leaf_weight: 0.5,
        learning_rate: 1.0,
        allow_missing_splits: false,
        constraints_map: Default::default(),
    };
    let grow = |number: usize| {
        progress.advance(0)?;
        let (mut rng, mut draws) = (
            Rng::with_seed(seed ^ (number as u64 + 1) << 32),
            vec![0.0; rows],
        );
        for _ in 0..rows {
            draws[rng.usize(..rows)] += 1.0;
        }
        let gradients = draws
            .iter()
            .zip(bad)
            .map(|(draws, &bad)| -draws * f32::from(bad))
            .collect_vec();
        let mut features = rng.choose_multiple(0..matrix.cols, (matrix.cols * 2 / 5).max(8));
        features.sort_unstable();
        let (mut tree, drawn) = (
            forust_ml::tree::Tree::new(),
            draws.iter().positions(|&draws| draws > 0.0).collect(),
        );
        let (sample, order) = (&SampleMethod::Random, &GrowPolicy::LossGuide);
        tree.fit(
            &binned,
            drawn,
            &features,
            &bins.cuts,
            &gradients,
            &draws,
            &splitter,
            MOST_LEAVES,
            64,
            false,
            sample,
            order,
        );
        Ok(nodes(&tree))
    };
    Ok(Learnt::Forest(
        (0..trees)
            .into_par_iter()
            .map(grow)
            .collect::<Result<_>>()?,
    ))
}

/// A Gaussian kernel whose width follows the variance of the data, with C = 1.
fn svc(columns: &[Vec<f64>], bad: &[bool], seed: u64, progress: &Progress) -> Result<Learnt> {
    let mean_of = |power| {
        columns.iter().flatten().map(|x| x.powi(power)).sum::<f64>()
            / (columns.len() * bad.len()) as f64
    };
    let width = (columns.len() as f64 * (mean_of(2) - mean_of(1).powi(2))).clamp(1e-9, 1e30) as f32;
    let mut rows = (0..bad.len()).collect_vec();
    Rng::with_seed(seed).shuffle(&mut rows);
    rows.truncate(SVC_ROWS);
    let parts = rows.len().div_ceil(SVC_PART);
    let (mut offset, mut vectors) = (0.0, Vec::new());
    for rows in rows.chunks(rows.len().div_ceil(parts)) {
        progress.advance(0)?;
        let records = ndarray::Array2::from_shape_fn((rows.len(), columns.len()), |(row, at)| {
            columns[at][rows[row]] as f32
        });
        let data = linfa::Dataset::new(
            records,
            rows.iter()
                .map(|&row| bad[row])
                .collect::<ndarray::Array1<_>>(),
        );
        let learnt = linfa_svm::Svm::<f32, bool>::params()
            .gaussian_kernel(width)
            .eps(1e-3)
            .pos_neg_weights(1.0, 1.0)
            .fit(&data)?;
        // A part with one class alone has no boundary.
        offset -= if learnt.rho.is_finite() {
            learnt.rho / parts as f32
        } else {
            0.0
        };
        let support = learnt
            .alpha
            .iter()
            .zip(data.records.rows())
            .filter(|(weight, _)| weight.abs() > 1e-6);
        vectors.extend(support.map(|(weight, vector)| (weight / parts as f32, vector.to_vec())));
    }
    Ok(Learnt::Svc {
        gamma: 1.0 / width,
        offset,
        vectors,
    })
}

/// Rows are scored this many at a time, so that a tree's question is put to all of them in a few instructions.
pub const BLOCK: usize = 64;
/// One value for each row of a block.
pub type Lanes<T> = [T; BLOCK];

/// Puts each step's change of value down to the feature that decided it, `weight` times. A damaged tree ends early.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512dq", "x86_64+avx2+fma"))]
fn descend(trees: &[Vec<Node>], weight: f32, rows: &[Lanes<f64>], blame: &mut [Lanes<f32>]) {
    // Each is a node, and a bit for each row that reaches it.
    let mut waiting: Vec<(usize, u64)> = Vec::new();
    for tree in trees {
        waiting.push((0, u64::MAX));
        while let Some((at, here)) = waiting.pop() {
            let Some(&Node {
                value,
                split: Some((feature, threshold, below, rest)),
            }) = tree.get(at)
            else {
                continue;
            };
            let (feature, below, rest) = (feature as usize, below as usize, rest as usize);
            let (Some(xs), Some(low), Some(high), true) = (
                rows.get(feature),
                tree.get(below),
                tree.get(rest),
                below.min(rest) > at,
            ) else {
                continue;
            };
            let (low_step, high_step, mut are_below) = (
                weight * (low.value - value),
                weight * (high.value - value),
                0,
            );
            for (lane, (&x, blame)) in (0..BLOCK as u64).zip(xs.iter().zip(&mut blame[feature])) {
                let step = if x < threshold { low_step } else { high_step };
                *blame += if here >> lane & 1 == 1 { step } else { 0.0 };
                are_below |= u64::from(x < threshold) << lane;
            }
            for (next, node, there) in [
                (below, low, here & are_below),
                (rest, high, here & !are_below),
            ] {
                if there != 0 && node.split.is_some() {
                    waiting.push((next, there));
                }
            }
        }
    }
}

/// The sum of the leaves that each row reaches, `weight` times.
fn leaves(
    trees: &[Vec<Node>],
    weight: f32,
    rows: &[Lanes<f64>],
    blame: &mut [Lanes<f32>],
) -> Lanes<f32> {
    descend(trees, weight, rows, blame);
    let mut sums = [weight
        * trees
            .iter()
            .filter_map(|tree| tree.first())
            .map(|root| root.value)
            .sum::<f32>(); BLOCK];
    for steps in blame.iter() {
        add_to(&mut sums, steps);
    }
    sums
}

impl Learnt {
    /// Above zero for malicious, and roughly in log-odds. Also each feature's part in that.
    pub fn score(&self, rows: &[Lanes<f64>], typical: &[f64]) -> (Lanes<f32>, Vec<Lanes<f32>>) {
        let mut blame = vec![[0.0; BLOCK]; rows.len()];
        let scores = match self {
            Self::Boosting { offset, trees } => {
                leaves(trees, 1.0, rows, &mut blame).map(|sum| offset + sum)
            }
            Self::Forest(trees) => {
                // Near even odds, log-odds move this much faster than a share does.
                const SLOPE: f32 = 4.0;
                let shares = leaves(trees, SLOPE / trees.len() as f32, rows, &mut blame)
                    .map(|sum| sum / SLOPE);
                shares.map(|share| ((share + 0.005) / (1.005 - share)).ln())
            }
            Self::Svc {
                gamma,
                offset,
                vectors,
            } => {
                let (points, mut sums) = (
                    rows.iter().map(|xs| xs.map(|x| x as f32)).collect_vec(),
                    [*offset; BLOCK],
                );
                for (weight, vector) in vectors {
                    let mut pulls = [0.0; BLOCK];
                    for (xs, v) in points.iter().zip(vector) {
                        add_to(&mut pulls, &xs.map(|x| (x - v) * (x - v)));
                    }
                    let pulls = pulls.map(|distance| weight * (-gamma * distance).exp());
                    for (slopes, xs, v) in izip!(&mut blame, &points, vector) {
                        for (slope, x, pull) in izip!(slopes, xs, &pulls) {
                            *slope += pull * (v - x);
                        }
                    }
                    add_to(&mut sums, &pulls);
                }
                for (slopes, xs, usual) in izip!(&mut blame, rows, typical) {
                    for (slope, x) in slopes.iter_mut().zip(xs) {
                        *slope *= 2.0 * gamma * (x - usual) as f32;
                    }
                }
                sums
            }
        };
        (scores, blame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_of_rows_reaches_the_leaves_that_each_would_alone() {
        let rng = &mut Rng::with_seed(1);
        let columns = (0..4)
            .map(|_| {
                (0..10 * BLOCK)
                    .map(|_| f64::from(rng.u8(..9)))
                    .collect_vec()
            })
            .collect_vec();
        let bad = (0..10 * BLOCK)
            .map(|row| columns[0][row] * columns[1][row] > 20.0 * rng.f64())
            .collect_vec();
        let learnt = Learner::Boosting {
            trees: 20,
            depth: 5,
            rate: 0.3,
            share: 1.0,
        }
        .train(&columns, &bad, 1, &Progress::default());
        let Ok(learnt @ Learnt::Boosting { offset, trees }) = &learnt else {
            panic!()
        };
        let rows = columns
            .iter()
            .map(|column| column.as_chunks().0[0])
            .collect_vec();
        for (lane, score) in learnt.score(&rows, &[0.0; 4]).0.into_iter().enumerate() {
            let leaf = |tree: &Vec<Node>| {
                let mut node = &tree[0];
                while let Some((feature, threshold, below, rest)) = node.split {
                    node = &tree[if rows[feature as usize][lane] < threshold {
                        below
                    } else {
                        rest
                    } as usize];
                }
                node.value
            };
            assert!((offset + trees.iter().map(leaf).sum::<f32>() - score).abs() < 1e-4);
        }
    }
}
