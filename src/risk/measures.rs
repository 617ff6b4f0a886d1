//! How well scores match the truth, and how they become probabilities.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measures {
    pub caught: u32,
    pub missed: u32,
    pub false_alarms: u32,
    pub cleared: u32,
    /// The share of harmless names flagged against the share of malicious ones caught, as the threshold falls.
    pub roc: Vec<[f32; 2]>,
}

fn share(part: u32, rest: u32) -> f32 {
    part as f32 / (part as f32 + rest as f32).max(1.0)
}

impl Measures {
    /// A score above zero says malicious.
    pub fn new(scores: &[f32], bad: &[bool]) -> Self {
        let count = |flagged, is_bad| {
            scores
                .iter()
                .zip(bad)
                .filter(|&(&score, &bad)| (score > 0.0, bad) == (flagged, is_bad))
                .count() as u32
        };
        let (caught, missed, false_alarms, cleared) = (
            count(true, true),
            count(false, true),
            count(true, false),
            count(false, false),
        );
        let totals = [false_alarms + cleared, caught + missed].map(|total| total.max(1) as f32);
        let (mut roc, mut flagged) = (vec![[0.0; 2]], [0.0; 2]);
        let ranked = scores
            .iter()
            .zip(bad)
            .sorted_by(|a, b| b.0.total_cmp(a.0))
            .collect_vec();
        for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
            for &(_, &bad) in tied.iter() {
                flagged[usize::from(bad)] += 1.0;
            }
            roc.push([flagged[0] / totals[0], flagged[1] / totals[1]]);
        }
        roc.dedup_by(|point, kept| {
            *point != [1.0; 2] && point[0] - kept[0] + point[1] - kept[1] < 0.001
        });
        Self {
            caught,
            missed,
            false_alarms,
            cleared,
            roc,
        }
    }

    pub fn rows(&self) -> u64 {
        [self.caught, self.missed, self.false_alarms, self.cleared]
            .map(u64::from)
            .iter()
            .sum()
    }

    pub fn accuracy(&self) -> f32 {
        (self.caught as f32 + self.cleared as f32) / self.rows().max(1) as f32
    }

    pub fn precision(&self) -> f32 {
        share(self.caught, self.false_alarms)
    }

    pub fn recall(&self) -> f32 {
        share(self.caught, self.missed)
    }

    pub fn f1(&self) -> f32 {
        2.0 * self.precision() * self.recall() / (self.precision() + self.recall()).max(1e-9)
    }

    pub fn auc(&self) -> f32 {
        self.roc
            .iter()
            .tuple_windows()
            .map(|(a, b)| (b[0] - a[0]) * (a[1] + b[1]) / 2.0)
            .sum()
    }
}

/// Platt's scaling: a line from a score to log-odds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Calibration([f32; 2]);

impl Calibration {
    pub const NONE: Self = Self([1.0, 0.0]);

    /// From scores of rows that the model did not train on.
    pub fn fit(scores: &[f32], bad: &[bool]) -> Self {
        let scores: ndarray::Array1<f64> = scores.iter().map(|&score| f64::from(score)).collect();
        let settings = linfa::ParamGuard::check(linfa::platt_scaling::Platt::<f64, ()>::params());
        let line = settings.and_then(|settings| {
            linfa::platt_scaling::platt_newton_method(
                scores.view(),
                ndarray::aview1(bad),
                &settings,
            )
        });
        line.map_or(Self::NONE, |(slope, offset)| {
            Self([-slope as f32, -offset as f32])
        })
    }

    pub fn log_odds(self, score: f32) -> f32 {
        self.0[0] * score + self.0[1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_agree_with_a_worked_example() {
        let measures = Measures::new(
            &[3.0, 2.0, 1.0, -1.0, -2.0],
            &[true, false, true, true, false],
        );
        assert_eq!(
            (
                measures.caught,
                measures.missed,
                measures.false_alarms,
                measures.cleared
            ),
            (2, 1, 1, 1)
        );
        assert!(
            (measures.auc() - 4.0 / 6.0).abs() < 1e-6 && (measures.f1() - 2.0 / 3.0).abs() < 1e-6
        );
    }

    #[test]
    fn calibration_finds_the_odds_that_made_the_data() {
        let mut rng = fastrand::Rng::with_seed(1);
        let scores = (0..20_000).map(|_| 4.0 * rng.f32() - 2.0).collect_vec();
        let bad = scores
            .iter()
            .map(|score| rng.f32() < 1.0 / (1.0 + (1.0 - 2.0 * score).exp()))
            .collect_vec();
        let Calibration([slope, offset]) = Calibration::fit(&scores, &bad);
        assert!(
            (slope - 2.0).abs() < 0.1 && (offset + 1.0).abs() < 0.1,
            "{slope} {offset}"
        );
    }
}
