//! Trains the models on four fifths of a table, and compares them on the rest.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::{Feature, Origin, Rows};
use super::labels::{Labels, is_known, values};
use super::learners::{Learner, SVC_ROWS};
use super::measures::{Calibration, Measures};
use super::model::{Examples, Model, Scaling};
use super::spelling::Spelling;
use super::split::{FOLDS, Group, deal};
use crate::import::Table;
use crate::name::{Name, inert};
use crate::progress::{Latest, Progress, counted, lock};

const CATCHES_NOTHING: &str = "No model caught any of the malicious rows that were held out, so none is kept. It takes more of them, or columns that tell them apart";
const KEPT_FEATURES: usize = 48;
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
/// Their scores are averaged. Choosing among them by cross-validation varied with the seed, and gained nothing.
const EXTENDED: [Learner; 3] = [
    Learner::Boosting {
        trees: 400,
        depth: 3,
        rate: 0.08,
        share: 0.5,
    },
    Learner::Boosting {
        trees: 300,
        depth: 6,
        rate: 0.05,
        share: 0.3,
    },
    Learner::Forest { trees: 100 },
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

impl Entry {
    /// One that flagged no malicious row can still be right about most rows, and would clear every name.
    pub fn is_of_use(&self) -> bool {
        self.measures.caught > 0
    }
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
    fn rows(&self, wanted: impl Fn(Group) -> bool) -> Self {
        fn picked<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        let rows = self
            .groups
            .iter()
            .positions(|&group| wanted(group))
            .collect_vec();
        Self {
            features: self.features.clone(),
            columns: self
                .columns
                .iter()
                .map(|column| picked(column, &rows))
                .collect(),
            bad: picked(&self.bad, &rows),
            groups: picked(&self.groups, &rows),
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
            groups: self.groups.clone(),
        }
    }

    /// With what the names' characters say as one more column. No row's value comes from its own fold,
    /// or from a group that is not known.
    fn with_spelling(mut self, names: &[Option<&Name>], is_known: fn(Group) -> bool) -> Self {
        let learn = |left_out: Option<usize>| {
            let teaches = |&group: &Group| is_known(group) && Some(group.fold()) != left_out;
            let rows = self.groups.iter().positions(teaches);
            Spelling::learn(
                &rows
                    .filter_map(|row| Some((names[row]?, self.bad[row])))
                    .collect_vec(),
            )
        };
        if names.iter().all(Option::is_none) {
            return self;
        }
        let left_out = (0..FOLDS).map(Some).chain([None]).collect_vec();
        let mut learnt: Vec<_> = left_out.into_par_iter().map(learn).collect();
        let score = |(name, group): (&Option<&Name>, &Group)| {
            name.map_or(0.0, |name| learnt[group.fold()].score(name))
        };
        let column = names.par_iter().zip(&self.groups).map(score).collect();
        self.columns.push(column);
        self.features.extend(learnt.pop().map(Feature::of_spelling));
        self
    }

    /// Trains and measures the ensemble, and trains it again on every row.
    fn extended(
        self,
        names: &[Option<&Name>],
        seed: u64,
        progress: &Progress,
    ) -> Result<(Entry, Model)> {
        let is_for_training = |group: Group| !group.is_held_out();
        let spelled = self.rows(|_| true).with_spelling(names, is_for_training);
        let training = spelled.rows(is_for_training);
        let calibration = training.cross_validate(seed, progress)?;
        let model = Model::train(&training, Scaling::MinMax, &EXTENDED, seed, progress)?;
        let title = "Extended: boosted trees and a forest".to_owned();
        let entry = spelled
            .rows(Group::is_held_out)
            .measure(title, model, Some(calibration));
        let all = self.with_spelling(names, |_| true);
        Ok((
            entry,
            Model::train(&all, Scaling::MinMax, &EXTENDED, seed, progress)?,
        ))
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
            .positions(|feature| !matches!(feature.origin, Origin::Sign(_) | Origin::Spelling));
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

    /// Calibrates the ensemble on scores that each row gets from one that never saw it.
    fn cross_validate(&self, seed: u64, progress: &Progress) -> Result<Calibration> {
        let of_fold = |fold: usize| {
            let others = self.rows(|group| group.inner_fold() != fold);
            let model = Model::train(&others, Scaling::MinMax, &EXTENDED, seed, progress)?;
            progress.advance(1)?;
            let own = self.rows(|group| group.inner_fold() == fold);
            Ok((own.scores(&model), own.bad))
        };
        let folds: Vec<_> = (0..FOLDS)
            .into_par_iter()
            .map(of_fold)
            .collect::<Result<_>>()?;
        let (scores, bad): (Vec<_>, Vec<_>) = folds.into_iter().unzip();
        Ok(Calibration::fit(&scores.concat(), &bad.concat()))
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
    let rows = Rows::new(table);
    rows.refuse_ambiguous_days(table.titles.iter().map(String::as_str))?;
    let dealt = deal(&truth, &rows.names, seed)?;
    let (order, groups): (Vec<_>, Vec<_>) = dealt.iter().copied().unzip();
    let steps = match models {
        Models::All => 8 + FOLDS as u64,
        Models::Paper => 7,
    };
    progress.begin("Training the models", steps);
    let training_rows = dealt.iter().filter(|(_, group)| !group.is_held_out());
    let training_rows = training_rows.map(|&(row, _)| row).collect_vec();
    let features = rows.features(table.column(&labels.column)?, &training_rows);
    let all = Examples {
        columns: rows.columns(&features, &order),
        features,
        bad: order.iter().filter_map(|&row| truth[row]).collect(),
        groups,
    };
    let training = all.rows(|group| !group.is_held_out());
    let held_out = all.rows(Group::is_held_out);
    let kept = training.most_telling();
    ensure!(
        !kept.is_empty()
            || (models == Models::All && (!all.features.is_empty() || rows.name_column.is_some())),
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
        let names = order
            .iter()
            .map(|&row| rows.names[row].as_ref())
            .collect_vec();
        let (entry, again) = all.extended(&names, seed, progress)?;
        entries.push(finished(entry)?);
        (entries.len() - 1, again)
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
    let chosen = if entries[chosen].is_of_use() {
        chosen
    } else {
        most_accurate(&entries)?
    };
    ensure!(entries[chosen].is_of_use(), CATCHES_NOTHING);
    Ok(Comparison {
        entries,
        chosen,
        ..lock(&so_far).clone()
    })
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
        (
            entry.is_of_use(),
            right,
            (1e6 * entry.measures.auc()) as u32,
        )
    };
    entries
        .iter()
        .position_max_by_key(merit)
        .context("There is no model")
}
