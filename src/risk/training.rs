//! Trains the models on four fifths of a table, and compares them on the rest.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::{Origin, Rows};
use super::labels::{Labels, is_known, values};
use super::learners::{Learner, SVC_ROWS};
use super::measures::{Calibration, Measures};
use super::model::{Examples, Model, Scaling};
use crate::import::Table;
use crate::name::inert;
use crate::progress::{Latest, Progress, counted, lock};

const KEPT_FEATURES: usize = 48;
const FOLDS: usize = 5;
const LEAST_OF_A_CLASS: usize = 10;
const PAPER: [(&str, Learner); 3] = [
    ("Support vectors", Learner::Svc),
    ("Random forest", Learner::Forest { trees: 100 }),
    (
        "Gradient boosting",
        Learner::Boosting {
            trees: 100,
            depth: 3,
            rate: 0.1,
            share: 1.0,
        },
    ),
];
const EXTENDED: [(&str, Learner); 3] = [
    (
        "shallow boosting",
        Learner::Boosting {
            trees: 400,
            depth: 3,
            rate: 0.08,
            share: 0.5,
        },
    ),
    (
        "deep boosting",
        Learner::Boosting {
            trees: 300,
            depth: 6,
            rate: 0.05,
            share: 0.3,
        },
    ),
    ("a forest", Learner::Forest { trees: 100 }),
];

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::EnumIter,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
pub enum Models {
    /// The paper's six, and an ensemble on every column and the name itself, which answers
    #[default]
    All,
    /// The paper's six. The best of them answers
    Paper,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub title: String,
    /// On the rows that were held out.
    pub measures: Measures,
    /// Each column's share in the scores, the largest first.
    pub important: Vec<(String, f32)>,
    pub model: Model,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Comparison {
    pub table: String,
    pub entries: Vec<Entry>,
    pub chosen: usize,
    pub remarks: Vec<String>,
}

impl Comparison {
    pub fn in_use(&self) -> Result<&Entry> {
        self.entries
            .get(self.chosen)
            .context("The project's model is damaged. Train it again")
    }
}

impl Examples {
    fn rows(&self, wanted: impl Fn(usize) -> bool) -> Self {
        fn picked<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        let rows = (0..self.bad.len()).filter(|&row| wanted(row)).collect_vec();
        Self {
            features: self.features.clone(),
            columns: self
                .columns
                .iter()
                .map(|column| picked(column, &rows))
                .collect(),
            bad: picked(&self.bad, &rows),
        }
    }

    fn only(&self, kept: &[usize]) -> Self {
        let (features, columns) = kept
            .iter()
            .map(|&at| (self.features[at].clone(), self.columns[at].clone()))
            .unzip();
        Self {
            features,
            columns,
            bad: self.bad.clone(),
        }
    }

    /// The paper's features with the highest chi-square, after scaling to 0..1.
    fn most_telling(&self) -> Vec<usize> {
        let share = self.bad.iter().filter(|&&bad| bad).count() as f64 / self.bad.len() as f64;
        let chi_square = |at: usize| {
            let ([low, range], mut sums) = (Scaling::MinMax.of(&self.columns[at]), [0.0; 2]);
            for (x, &bad) in self.columns[at].iter().zip(&self.bad) {
                sums[usize::from(bad)] += (x - low) / range;
            }
            let total = (sums[0] + sums[1]).max(1e-12);
            (sums[1] - total * share).powi(2) / (total * share * (1.0 - share))
        };
        let of_paper = self
            .features
            .iter()
            .positions(|feature| !matches!(feature.origin, Origin::Sign(_)));
        of_paper
            .map(|at| (chi_square(at), at))
            .k_largest_by(KEPT_FEATURES, |a, b| a.0.total_cmp(&b.0))
            .map(|(_, at)| at)
            .sorted()
            .collect()
    }

    fn scores(&self, model: &Model) -> Vec<f32> {
        model.each(&self.columns, self.bad.len(), |_, score, _| score)
    }

    /// A model without a calibration is measured as it is, and then calibrated on these rows.
    fn measure(&self, title: String, mut model: Model, calibration: Option<Calibration>) -> Entry {
        let sums = Mutex::new(vec![0.0; self.features.len()]);
        let scores = model.each(&self.columns, self.bad.len(), |_, score, blame| {
            for (sum, blame) in lock(&sums).iter_mut().zip(blame) {
                *sum += f64::from(blame.abs());
            }
            calibration.unwrap_or(Calibration::NONE).log_odds(score)
        });
        model.calibration = calibration.unwrap_or_else(|| Calibration::fit(&scores, &self.bad));
        let sums = lock(&sums);
        let total = sums.iter().sum::<f64>().max(1e-9);
        let shares = model
            .by_origin(sums.iter().map(|sum| (sum / total) as f32))
            .into_iter()
            .filter(|(_, share)| *share > 0.0);
        let important = shares
            .take(10)
            .map(|(origin, share)| (inert(origin.title()).into_owned(), share))
            .collect();
        Entry {
            title,
            measures: Measures::new(&scores, &self.bad),
            important,
            model,
        }
    }

    /// The set of extended learners that does best in cross-validation, and its calibration from the same scores.
    fn best_ensemble(&self, seed: u64, progress: &Progress) -> Result<(Vec<usize>, Calibration)> {
        let of_fold = |(fold, learner): (usize, Learner)| {
            let model = Model::train(
                &self.rows(|row| row % FOLDS != fold),
                Scaling::MinMax,
                &[learner],
                seed,
                progress,
            )?;
            progress.advance(1)?;
            Ok(self.rows(|row| row % FOLDS == fold).scores(&model))
        };
        let tasks = (0..FOLDS)
            .cartesian_product(EXTENDED.map(|(_, learner)| learner))
            .collect_vec();
        let scores: Vec<Vec<f32>> = tasks
            .into_par_iter()
            .with_max_len(1)
            .map(of_fold)
            .collect::<Result<_>>()?;
        let tried = (0..EXTENDED.len()).powerset().skip(1).map(|set| {
            let mean = |row: usize| {
                set.iter()
                    .map(|at| scores[row % FOLDS * EXTENDED.len() + at][row / FOLDS])
                    .sum::<f32>()
                    / set.len() as f32
            };
            let means = (0..self.bad.len()).map(mean).collect_vec();
            let calibration = Calibration::fit(&means, &self.bad);
            (calibration.loss(&means, &self.bad), (set, calibration))
        });
        Ok(tried
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .context("There is no learner")?
            .1)
    }
}

/// The model that answers is trained again on every row, after it has been measured.
pub fn train(
    title: &str,
    table: &Table,
    labels: &Labels,
    models: Models,
    seed: u64,
    live: &Latest<Comparison>,
    progress: &Progress,
) -> Result<Comparison> {
    let truth = labels.read(table)?;
    let order = stratified_order(&truth, seed)?;
    let steps = match models {
        Models::All => 8 + (FOLDS * EXTENDED.len()) as u64,
        Models::Paper => 7,
    };
    progress.begin("Training the models", steps);
    let is_held_out = |at: usize| at % FOLDS == FOLDS - 1;
    let rows = Rows::new(table);
    let training_rows = order
        .iter()
        .enumerate()
        .filter(|&(at, _)| !is_held_out(at))
        .map(|(_, &row)| row)
        .collect_vec();
    let features = rows.features(table.column(&labels.column)?, &training_rows);
    let all = Examples {
        columns: rows.columns(&features, &order),
        features,
        bad: order.iter().filter_map(|&row| truth[row]).collect(),
    };
    let (training, held_out) = (all.rows(|at| !is_held_out(at)), all.rows(is_held_out));
    let kept = training.most_telling();
    ensure!(
        !kept.is_empty() || (models == Models::All && !all.features.is_empty()),
        "No column apart from the label tells the rows apart"
    );

    let remarks = remarks(
        table,
        labels,
        truth.len() - order.len(),
        training_rows.len(),
    )?;
    let so_far = Mutex::new(Comparison {
        table: title.to_owned(),
        remarks,
        ..Comparison::default()
    });
    let finished = |entry: Entry| {
        let mut so_far = lock(&so_far);
        so_far.entries.push(entry.clone());
        live.put(so_far.clone());
        progress.advance(1).map(|()| entry)
    };
    let scalings = [("min-max", Scaling::MinMax), ("robust", Scaling::Robust)];
    let six = PAPER
        .into_iter()
        .cartesian_product(scalings)
        .filter(|_| !kept.is_empty())
        .collect_vec();
    let (few, few_held_out) = (training.only(&kept), held_out.only(&kept));
    let one_of_six = |&((learner_title, learner), (scaling_title, scaling)): &(
        (&str, Learner),
        (&str, Scaling),
    )| {
        let model = Model::train(&few, scaling, &[learner], seed, progress)?;
        anyhow::Ok(finished(few_held_out.measure(
            format!("{learner_title}, {scaling_title} scaling"),
            model,
            None,
        ))?)
    };
    let mut entries: Vec<Entry> = six
        .par_iter()
        .with_max_len(1)
        .map(one_of_six)
        .collect::<Result<_>>()?;

    let (chosen, again) = if models == Models::All {
        let (set, calibration) = training.best_ensemble(seed, progress)?;
        let (titles, learners): (Vec<_>, Vec<_>) = set.iter().map(|&at| EXTENDED[at]).unzip();
        let model = Model::train(&training, Scaling::MinMax, &learners, seed, progress)?;
        entries.push(finished(held_out.measure(
            format!("Extended: {}", titles.join(", ")),
            model,
            Some(calibration),
        ))?);
        (
            entries.len() - 1,
            Model::train(&all, Scaling::MinMax, &learners, seed, progress)?,
        )
    } else {
        let best = most_accurate(&entries)?;
        let ((_, learner), (_, scaling)) = six[best];
        (
            best,
            Model::train(&all.only(&kept), scaling, &[learner], seed, progress)?,
        )
    };
    let calibration = entries[chosen].model.calibration;
    entries[chosen].model = again.calibrated(calibration);
    Ok(Comparison {
        entries,
        chosen,
        ..lock(&so_far).clone()
    })
}

/// The labelled rows, shuffled within each class and with the classes in turn, so that every fifth is a stratified sample.
fn stratified_order(truth: &[Option<bool>], seed: u64) -> Result<Vec<usize>> {
    let mut order = truth.iter().positions(Option::is_some).collect_vec();
    let malicious = truth.iter().filter(|&&bad| bad == Some(true)).count();
    let others = order.len() - malicious;
    ensure!(
        malicious.min(others) >= LEAST_OF_A_CLASS,
        "There are too few rows: {malicious} malicious and {others} others. \
         A model needs at least {LEAST_OF_A_CLASS} of each"
    );
    Rng::with_seed(seed).shuffle(&mut order);
    order.sort_by_key(|&row| truth[row]);
    Ok(order)
}

/// What the user should know of how the table was read and used.
fn remarks(
    table: &Table,
    labels: &Labels,
    unlabelled: usize,
    training_rows: usize,
) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    let mut others = values(table, table.column(&labels.column)?)
        .into_iter()
        .filter(|value| !is_known(value));
    let others = others.join("”, “");
    if labels.malicious.is_none() && !others.is_empty() {
        remarks.push(format!("Rows labelled “{others}” count as not malicious."));
    }
    if unlabelled > 0 {
        remarks.push(format!(
            "Left out {} without a label.",
            counted(unlabelled, "row")
        ));
    }
    if training_rows > SVC_ROWS {
        let rows = counted(SVC_ROWS, "row");
        remarks.push(format!(
            "The support vector classifiers learnt from a random sample of {rows}."
        ));
    }
    Ok(remarks)
}

/// The area under the ROC curve breaks a tie.
fn most_accurate(entries: &[Entry]) -> Result<usize> {
    let merit = |entry: &Entry| {
        let right = entry.measures.caught + entry.measures.cleared;
        (right, (1e6 * entry.measures.auc()) as u32)
    };
    entries
        .iter()
        .position_max_by_key(merit)
        .context("There is no model")
}
