//! A trained model: its features, their scaling, its learners and its calibration.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::{Feature, Origin, Rows};
use super::learners::{BLOCK, Learner, Learnt};
use super::measures::Calibration;
use super::split::Group;
use crate::compute::regression::logistic;
use crate::import::Table;
use crate::name::{Name, inert};
use crate::progress::Progress;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    MinMax,
    /// By the median and the range between the quartiles.
    Robust,
}

impl Scaling {
    /// The centre and the spread.
    pub fn of(self, column: &[f64]) -> [f64; 2] {
        let sorted = column
            .iter()
            .copied()
            .sorted_unstable_by(f64::total_cmp)
            .collect_vec();
        let quartile = |quarters: usize| sorted[(sorted.len() - 1) * quarters / 4];
        let [centre, low, high] = if self == Self::MinMax {
            [0, 0, 4]
        } else {
            [2, 1, 3]
        }
        .map(quartile);
        [centre, if high > low { high - low } else { 1.0 }]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    features: Vec<(Feature, [f64; 2])>,
    /// Their scores are averaged.
    learnt: Vec<Learnt>,
    pub(super) calibration: Calibration,
}

pub struct Verdict {
    pub name: Option<Name>,
    /// `None` for a row that has nothing to go by. From the built-in model it is only a rank.
    pub probability: Option<f32>,
    /// What pushed it most towards the side that it is on.
    pub reasons: String,
}

impl Verdict {
    pub(super) fn without_a_name() -> Self {
        Self {
            name: None,
            probability: None,
            reasons: "it has no domain name".to_owned(),
        }
    }

    pub fn is_malicious(&self) -> bool {
        self.probability > Some(0.5)
    }
}

fn scaled(x: f64, [centre, spread]: [f64; 2]) -> f64 {
    ((x - centre) / spread).clamp(-1e12, 1e12)
}

/// Rows with their truth, as a column for each feature.
pub(super) struct Examples {
    pub features: Vec<Feature>,
    pub columns: Vec<Vec<f64>>,
    pub bad: Vec<bool>,
    pub groups: Vec<Group>,
}

impl Model {
    pub(super) fn train(
        examples: &Examples,
        scaling: Scaling,
        learners: &[Learner],
        seed: u64,
        progress: &Progress,
    ) -> Result<Self> {
        let scales = examples
            .columns
            .iter()
            .map(|column| scaling.of(column))
            .collect_vec();
        let columns = examples
            .columns
            .iter()
            .zip(&scales)
            .map(|(column, &scale)| column.iter().map(|&x| scaled(x, scale)).collect())
            .collect_vec();
        let learnt = learners
            .par_iter()
            .map(|learner| learner.train(&columns, &examples.bad, seed, progress))
            .collect::<Result<_>>()?;
        Ok(Self {
            features: examples.features.iter().cloned().zip(scales).collect(),
            learnt,
            calibration: Calibration::NONE,
        })
    }

    pub(super) fn calibrated(self, calibration: Calibration) -> Self {
        Self {
            calibration,
            ..self
        }
    }

    /// Gives `keep` each row's position, its score before calibration, and each feature's part in that.
    pub(super) fn each<T: Send>(
        &self,
        columns: &[Vec<f64>],
        rows: usize,
        keep: impl Fn(usize, f32, &[f32]) -> T + Sync,
    ) -> Vec<T> {
        let typical = self
            .features
            .iter()
            .map(|(feature, scale)| scaled(feature.typical, *scale))
            .collect_vec();
        let of_block = |start: usize| {
            let lanes = |(column, (_, scale)): (&Vec<f64>, &(Feature, [f64; 2]))| {
                std::array::from_fn(|lane| scaled(column[(start + lane).min(rows - 1)], *scale))
            };
            let block = columns.iter().zip(&self.features).map(lanes).collect_vec();
            let scored = self
                .learnt
                .iter()
                .map(|learnt| learnt.score(&block, &typical))
                .collect_vec();
            let mut blame = vec![0.0; block.len()];
            let of_row = |lane: usize| {
                let score = scored.iter().map(|(scores, _)| scores[lane]).sum::<f32>()
                    / scored.len() as f32;
                for (at, blame) in blame.iter_mut().enumerate() {
                    *blame = scored.iter().map(|(_, own)| own[at][lane]).sum()
                }
                keep(
                    start + lane,
                    if score.is_finite() { score } else { 0.0 },
                    &blame,
                )
            };
            (0..BLOCK.min(rows - start)).map(of_row).collect_vec()
        };
        (0..rows)
            .into_par_iter()
            .step_by(BLOCK)
            .flat_map_iter(of_block)
            .collect()
    }

    /// Sums over the features that come from one column, the largest first.
    pub(super) fn by_origin(&self, values: impl Iterator<Item = f32>) -> Vec<(&Origin, f32)> {
        let each = self
            .features
            .iter()
            .map(|(feature, _)| &feature.origin)
            .zip(values);
        each.coalesce(|a, b| {
            if a.0 == b.0 {
                Ok((a.0, a.1 + b.1))
            } else {
                Err((a, b))
            }
        })
        .sorted_by(|a, b| b.1.total_cmp(&a.1))
        .collect()
    }

    /// The columns that it reads, apart from the name.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.features
            .iter()
            .map(|(feature, _)| &feature.origin)
            .filter(|origin| matches!(origin, Origin::Column(_)))
            .map(Origin::title)
            .dedup()
    }

    /// Says which of those columns the table lacks, if any.
    pub fn shortfall(&self, table: &Table) -> Option<String> {
        let lacking = self
            .columns()
            .filter(|title| table.find(title).is_none())
            .collect_vec();
        (!lacking.is_empty()).then(|| {
            format!(
                "These names lack {} of the {} columns that the model was trained on ({}{}). Typical values stand in, so its measured accuracy does not hold for them.",
                lacking.len(),
                self.columns().count(),
                inert(&lacking.iter().take(5).join(", ")),
                if lacking.len() > 5 { " and more" } else { "" }
            )
        })
    }

    pub fn judge(&self, table: &Table, progress: &Progress) -> Result<Vec<Verdict>> {
        progress.begin("Scoring", table.rows.len() as u64);
        let (rows, features) = (
            Rows::new(table),
            self.features
                .iter()
                .map(|(feature, _)| feature.clone())
                .collect_vec(),
        );
        rows.refuse_other_days(&features)?;
        let (mut verdicts, has_columns) = (
            Vec::with_capacity(table.rows.len()),
            self.columns().any(|title| table.find(title).is_some()),
        );
        for part in (0..table.rows.len()).collect_vec().chunks(8192) {
            verdicts.extend(self.each(
                &rows.columns(&features, part),
                part.len(),
                |at, score, blame| {
                    if !has_columns && rows.names[part[at]].is_none() {
                        return Verdict::without_a_name();
                    }
                    let log_odds = self.calibration.log_odds(score);
                    let pushes = self
                        .by_origin(blame.iter().map(|blame| blame * log_odds.signum()))
                        .into_iter();
                    let main = pushes
                        .filter(|&(origin, push)| {
                            push > 0.0 && rows.has(origin) && *origin != Origin::Label
                        })
                        .take(3);
                    Verdict {
                        name: rows.names[part[at]].clone(),
                        probability: Some(logistic(log_odds)),
                        reasons: inert(
                            &main
                                .map(|(origin, _)| rows.quote(origin, part[at]))
                                .join("; "),
                        )
                        .into_owned(),
                    }
                },
            ));
            progress.advance(part.len() as u64)?;
        }
        Ok(verdicts)
    }
}
