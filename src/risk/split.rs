//! Deals a table's rows into folds. The hosts of one domain stay together, or a model would be measured on what it had seen.

use anyhow::{Result, ensure};
use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::name::Name;

pub const FOLDS: usize = 5;
const LEAST_OF_A_CLASS: usize = 10;

/// The rows of one domain, numbered so that every fifth group is a stratified sample.
#[derive(Clone, Copy, PartialEq)]
pub struct Group(usize);

impl Group {
    pub fn fold(self) -> usize {
        self.0 % FOLDS
    }

    pub fn is_held_out(self) -> bool {
        self.fold() == FOLDS - 1
    }

    /// Among the groups that are not held out.
    pub fn inner_fold(self) -> usize {
        (self.0 - self.0 / FOLDS) % FOLDS
    }
}

/// The labelled rows, shuffled within each class, each with its group. A row without a name is a group by itself.
pub fn deal(
    truth: &[Option<bool>],
    names: &[Option<Name>],
    seed: u64,
) -> Result<Vec<(usize, Group)>> {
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

    let mut groups = FxHashMap::default();
    let mut dealt = Vec::new();
    for row in order {
        let owner = names[row].as_ref().map(Name::site).ok_or(row);
        let next = Group(groups.len());
        dealt.push((row, *groups.entry(owner).or_insert(next)));
    }
    for (class, title) in [(true, "malicious"), (false, "other")] {
        let of_class = dealt.iter().filter(|&&(row, _)| truth[row] == Some(class));
        let groups = of_class
            .map(|&(_, group)| group)
            .unique_by(|group| group.0)
            .collect_vec();
        let folds = groups.iter().map(|group| group.fold()).unique().count();
        ensure!(
            groups.len() >= LEAST_OF_A_CLASS && folds == FOLDS,
            "The {title} rows are hosts of only {} registered domains, which is too few to measure a model on",
            groups.len()
        );
    }
    Ok(dealt)
}
