//! Tries the methods on names that are hidden from them, and learns what each sign is worth.

use anyhow::Result;
use fastrand::Rng;
use itertools::Itertools;
use rayon::slice::ParallelSliceMut;

use super::coverage::Coverage;
use super::plan::{GENERATORS, Method, Plan};
use super::pool::Pool;
use super::ranker::Ranker;
use crate::compute::Curves;
use crate::family::backtest::{Measure, Truth};
use crate::progress::Progress;

/// What has been measured.
#[derive(Default)]
pub struct Trial {
    pub measures: Vec<Measure>,
    /// Each learnt from half of the candidates. `None` if rates could not be measured.
    rankers: Option<[Ranker; 2]>,
    /// The hit rate of the best guesses together.
    highest_rate: f32,
    /// Those of the trial's own candidates, the highest first.
    rates_by_rank: Vec<f32>,
    pub coverage: Option<Coverage>,
}

impl Trial {
    /// `learns` says whether the hidden names are the kind that the plan aims at.
    pub fn run(
        pool: &Pool,
        truth: &Truth,
        learns: bool,
        plan: &Plan,
        curves: &mut Curves,
        progress: &Progress,
    ) -> Result<Self> {
        let mut trial = Self::default();
        let mut rates = None;
        if learns {
            (trial.rankers, rates) = cross_fit(pool, truth, plan.seed, progress)?.unzip();
        }
        let mut methods = vec![plan.method];
        if plan.method == Method::Blend {
            methods.extend(GENERATORS);
        }
        for method in methods {
            let ranked = pool.ranked(method, rates.as_deref(), plan.count);
            let prints = ranked
                .into_iter()
                .map(|at| pool.entries[at].print)
                .collect_vec();
            trial.measures.push(truth.measure(method, &prints, curves));
        }
        if let Some(rates) = &rates {
            let ranked = pool.ranked(plan.method, Some(rates), usize::MAX);
            let are_hits = ranked
                .iter()
                .map(|&at| truth.hidden.contains(&pool.entries[at].print))
                .collect_vec();
            trial.rates_by_rank = ranked
                .iter()
                .take(plan.count)
                .map(|&at| rates[at])
                .collect();
            trial
                .rates_by_rank
                .par_sort_unstable_by(|a, b| b.total_cmp(a));
            trial.highest_rate = highest_rate(&are_hits, truth.hidden.len());
            if matches!(plan.method, Method::Blend | Method::Patterns) {
                trial.coverage = Coverage::of(&are_hits);
            }
        }
        Ok(trial)
    }

    /// The whole list is fuller than the part that was tested, which flatters every sign.
    /// So no rate may be higher than was measured at its rank.
    pub fn capped(&self, rate: f32, rank: usize) -> f32 {
        let at_its_rank = self.rates_by_rank.get(rank).or(self.rates_by_rank.last());
        rate.min(self.highest_rate)
            .min(at_its_rank.copied().unwrap_or(rate))
    }

    /// How often each of the pool's names would have been a hit, by the mean of the two rankers.
    pub fn rates(&self, pool: &Pool) -> Result<Option<Vec<f32>>> {
        let Some([even, odd]) = &self.rankers else {
            return Ok(None);
        };
        let features = pool.features();
        let both = even
            .chances(&features)?
            .into_iter()
            .zip(odd.chances(&features)?);
        Ok(Some(both.map(|(even, odd)| (even + odd) / 2.0).collect()))
    }
}

/// Of the best guesses, or of more of them where so few were unlucky.
fn highest_rate(are_hits: &[bool], hidden: usize) -> f32 {
    let rate_of_best = |count: usize| {
        let best = &are_hits[..count.min(are_hits.len())];
        let hits = best.iter().filter(|&&is_hit| is_hit).count();
        (1 + hits) as f32 / (1 + best.len()) as f32
    };
    let fewest = (hidden / 10).max(50);
    rate_of_best(fewest).max(rate_of_best(10 * fewest))
}

/// Two rankers, each trained on half of the candidates, and each candidate's rate by the one that never saw it.
fn cross_fit(
    pool: &Pool,
    truth: &Truth,
    seed: u64,
    progress: &Progress,
) -> Result<Option<([Ranker; 2], Vec<f32>)>> {
    let features = pool.features();
    let train = |half: u64| {
        let own = features
            .iter()
            .zip(&pool.entries)
            .filter(|(_, entry)| entry.print % 2 == half);
        let examples = own.map(|(features, entry)| (features, truth.hidden.contains(&entry.print)));
        Ranker::train(examples, &mut Rng::with_seed(seed ^ half), progress)
    };
    let (even, odd) = rayon::join(|| train(0), || train(1));
    let Some((even, odd)) = even?.zip(odd?) else {
        return Ok(None);
    };
    let by_other = [odd.chances(&features)?, even.chances(&features)?];
    let rates = pool
        .entries
        .iter()
        .enumerate()
        .map(|(at, entry)| by_other[(entry.print % 2) as usize][at]);
    Ok(Some(([even, odd], rates.collect())))
}
