//! The candidates of every generator, each once.

use anyhow::Result;
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::plan::{Aim, GENERATORS, Method, Plan};
use super::ranker::{Features, features};
use crate::family::backtest::NameSet;
use crate::family::series::{self, Signs};
use crate::family::{ahead, enumeration};
use crate::name::Name;
use crate::progress::Progress;

/// The enumeration has run dry after so many draws without a new name.
const MOST_BARREN_DRAWS: usize = 2000;

pub struct Entry {
    pub name: Name,
    pub print: u64,
    /// What series say of it, and the positions of the known names that led to it.
    pub completes: Option<(Signs, [u32; 2])>,
    pub seqgan_draws: u32,
    pub is_enumerated: bool,
}

#[derive(Default)]
pub struct Pool {
    pub entries: Vec<Entry>,
    places: FxHashMap<u64, usize>,
    /// For each of the [`GENERATORS`], its own candidates in its own order.
    orders: [Vec<usize>; 3],
}

impl Pool {
    /// `known` are sorted. No candidate is among the `taken`.
    pub fn gather(
        known: &[Name],
        taken: &NameSet,
        sampled: &[(Name, u32)],
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self> {
        let mut pool = Self::default();
        if plan.uses(Method::Patterns) {
            let completions = match plan.aim {
                Aim::Missing => series::complete(known, plan.aim, plan.count, progress)?,
                Aim::Next => ahead::next_names(known, plan.count, plan.seed, progress)?,
            };
            for completion in completions {
                if let Some(at) = pool.place(completion.name, taken) {
                    pool.entries[at].completes = Some((completion.signs, completion.sources));
                    pool.orders[0].push(at);
                }
            }
        }
        for (name, draws) in sampled {
            if let Some(at) = pool.place(name.clone(), taken) {
                pool.entries[at].seqgan_draws = *draws;
                pool.orders[1].push(at);
            }
        }
        if plan.uses(Method::Enumeration) {
            pool.enumerate(known, taken, plan, progress);
        }
        progress.advance(0)?;
        Ok(pool)
    }

    fn place(&mut self, name: Name, taken: &NameSet) -> Option<usize> {
        let print = name.fingerprint();
        if taken.contains(&print) {
            return None;
        }
        let at = *self.places.entry(print).or_insert(self.entries.len());
        if at == self.entries.len() {
            self.entries.push(Entry {
                name,
                print,
                completes: None,
                seqgan_draws: 0,
                is_enumerated: false,
            });
        }
        Some(at)
    }

    fn enumerate(&mut self, known: &[Name], taken: &NameSet, plan: &Plan, progress: &Progress) {
        let mut barren = 0;
        for name in enumeration::similar_names(known, Rng::with_seed(plan.seed)) {
            barren += 1;
            if let Some(at) = name.and_then(|name| self.place(name, taken))
                && !self.entries[at].is_enumerated
            {
                self.entries[at].is_enumerated = true;
                self.orders[2].push(at);
                barren = 0;
            }
            if self.orders[2].len() >= plan.count
                || barren > MOST_BARREN_DRAWS
                || progress.is_cancelled()
            {
                break;
            }
        }
    }

    pub fn features(&self) -> Vec<Features> {
        let of_entry = |entry: &Entry| {
            let (signs, _) = entry.completes.unwrap_or_default();
            features(&signs, [entry.seqgan_draws, entry.is_enumerated.into()])
        };
        self.entries.par_iter().map(of_entry).collect()
    }

    /// The best `count`. Without rates, the generators follow each other in their usual order of merit.
    pub fn ranked(&self, method: Method, rates: Option<&[f32]>, count: usize) -> Vec<usize> {
        let mut order = match GENERATORS.iter().position(|&generator| generator == method) {
            Some(own) => self.orders[own].clone(),
            None => self.orders.iter().flatten().copied().unique().collect(),
        };
        if let Some(rates) = rates
            && matches!(method, Method::Blend | Method::Patterns)
        {
            order.par_sort_by(|&a, &b| rates[b].total_cmp(&rates[a]));
        }
        order.truncate(count);
        order
    }
}
