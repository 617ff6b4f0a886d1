//! Ranks the names that may join a list later: by what joined other lists, and by what this one is like.
//!
//! `examples/fit_families` makes `assets/ahead.bin`.

mod leads;
mod moves;

use std::sync::LazyLock;

use anyhow::Result;
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

pub use self::leads::{Prospect, prospects};
use super::backtest::NameSet;
use super::relatives::{Census, FeedCensus, Signs};
use super::series::Completion;
use super::series_table::share_in_numbered_series;
use super::spelling::Spelling;
use crate::compute::trees::{Example, Growth, Trees};
use crate::name::Name;
use crate::progress::Progress;

/// So many prospects, or twice those asked for, get a second look.
const SHORTLIST: usize = 60_000;
/// One name in so many is hidden, to learn what finds this list's names.
const HIDDEN_ONE_IN: usize = 10;
const LEAST_HITS: usize = 30;
const MOST_MISSES: usize = 15_000;
/// In a list of nothing but numbered series, their own outlook counts for this much beside the trees' odds.
const WEIGHT_OF_COUNTERS: f32 = 4.0;

static ACROSS_LISTS: LazyLock<Trees> = LazyLock::new(|| {
    postcard::from_bytes(include_bytes!("../../../assets/ahead.bin")).expect("a shipped model")
});

/// The likeliest prospects by what other lists have shown.
struct Shortlist {
    prospects: Vec<Prospect>,
    log_odds: Vec<f32>,
    /// With each one's likeness to the list.
    rows: Vec<Vec<i16>>,
    weight_of_counters: f32,
}

impl Shortlist {
    fn of(names: &[Name], count: usize, across_lists: &Trees, progress: &Progress) -> Result<Self> {
        let census = Census::of(names, FeedCensus::shipped());
        let weight_of_counters = WEIGHT_OF_COUNTERS * share_in_numbered_series(names).powi(2);
        let judged = |prospect: Prospect| {
            let log_odds = across_lists.log_odds(prospect.leads());
            let worth = log_odds.exp() + weight_of_counters * prospect.completion.signs.total();
            (worth, log_odds, prospect)
        };
        let prospects = prospects(names, &census, count, progress)?;
        let mut judged: Vec<_> = prospects.into_par_iter().map(judged).collect();
        judged.par_sort_by(|a, b| b.0.total_cmp(&a.0));
        judged.truncate(SHORTLIST.max(2 * count));
        let (log_odds, prospects): (Vec<_>, Vec<_>) = judged
            .into_iter()
            .map(|(_, log_odds, prospect)| (log_odds, prospect))
            .unzip();
        let row = |prospect: &Prospect| {
            let likeness = Signs::of(&Spelling::of(&prospect.completion.name), &census);
            [prospect.leads(), likeness.values()].concat()
        };
        Ok(Self {
            rows: prospects.par_iter().map(row).collect(),
            prospects,
            log_odds,
            weight_of_counters,
        })
    }
}

/// Trees that find the list's own hidden names, if there are enough to learn from.
fn learn_from_the_list(
    names: &[Name],
    across_lists: &Trees,
    seed: u64,
    progress: &Progress,
) -> Result<Option<Trees>> {
    let rng = &mut Rng::with_seed(seed);
    let (hidden, learnt): (Vec<_>, Vec<_>) = names
        .iter()
        .cloned()
        .partition(|_| rng.usize(..HIDDEN_ONE_IN) == 0);
    let hidden: NameSet = hidden.iter().map(Name::fingerprint).collect();
    let shortlist = Shortlist::of(&learnt, 0, across_lists, progress)?;
    let example = |(prospect, row): (&Prospect, Vec<i16>)| Example {
        row,
        is_yes: hidden.contains(&prospect.completion.name.fingerprint()),
        weight: 1.0,
    };
    let examples = shortlist.prospects.iter().zip(shortlist.rows).map(example);
    let (hits, misses): (Vec<_>, Vec<_>) = examples.partition(|example| example.is_yes);
    if hits.len().min(misses.len()) < LEAST_HITS {
        return Ok(None);
    }
    let growth = Growth {
        trees: 60,
        learning_rate: 0.12,
        l2_penalty: 20.0,
        least_leaf_weight: 1.0,
        share_of_columns_a_tree: 0.3,
        trends: Vec::new(),
    };
    Trees::grow(
        &[hits, rng.choose_multiple(misses, MOST_MISSES)].concat(),
        &growth,
    )
    .map(Some)
}

/// At least `count` names if there are so many, the likeliest first. The total of each one's signs is its rank's measure.
pub fn next_names(
    names: &[Name],
    count: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Completion>> {
    next_names_by(&ACROSS_LISTS, names, count, seed, progress)
}

pub fn next_names_by(
    across_lists: &Trees,
    names: &[Name],
    count: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Completion>> {
    let own = learn_from_the_list(names, across_lists, seed, progress)?;
    let shortlist = Shortlist::of(names, count, across_lists, progress)?;
    let Shortlist {
        prospects,
        mut log_odds,
        rows,
        weight_of_counters,
    } = shortlist;
    if let Some(own) = own {
        let own: Vec<f32> = rows.par_iter().map(|row| own.log_odds(row)).collect();
        // Only its order carries over: a hidden name is far easier to guess than a future one.
        let shift = (log_odds.iter().sum::<f32>() - own.iter().sum::<f32>()) / own.len() as f32;

        for (log_odds, own) in log_odds.iter_mut().zip(own) {
            *log_odds = f32::midpoint(*log_odds, own + shift);
        }
    }
    let mut completions = prospects
        .into_iter()
        .map(|prospect| prospect.completion)
        .collect_vec();
    for (completion, log_odds) in completions.iter_mut().zip(log_odds) {
        let worth = log_odds.exp() + weight_of_counters * completion.signs.total();
        completion.signs.set_total(worth);
    }
    completions.par_sort_by(|a, b| b.signs.total().total_cmp(&a.signs.total()));
    Ok(completions)
}
