//! Makes candidates by all three methods, backtests them inside the user's own list, and ranks them together.

mod coverage;
mod plan;
mod pool;
mod ranker;
mod trial;

use anyhow::{Result, ensure};
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::plan::GENERATORS;
pub use self::plan::{Aim, Method, Plan};
use self::pool::{Entry, Pool};
use self::trial::Trial;
use super::backtest::{Measure, NameSet, Truth};
use super::relatives::Directory;
use super::seqgan::{self, Checkpoints, Watch};
use super::{Family, Grouping};
use crate::compute::{Curves, Hardware};
use crate::name::Name;
use crate::progress::{Latest, Progress, counted};

pub const LEAST_NAMES: usize = 20;
pub const MAX_PREDICTED: usize = 20_000_000;
/// The paper holds back one name in five.
const HELD_BACK_ONE_IN: usize = 5;
/// SeqGAN alone has no ranker to teach, and writes better for every name that it sees.
const MOST_HELD_BACK_FROM_SEQGAN: usize = 2000;
/// Only so many of the best candidates are traced to the known name that they resemble.
const MOST_TRACED: usize = 30_000;

pub struct Lists<'a> {
    pub known: &'a Grouping,
    /// The same list at a later date, which makes the backtest one of what came next.
    pub later: Option<&'a [Name]>,
    /// Every registered name, as from a zone file.
    pub registered: Option<&'a NameSet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub name: Name,
    /// Which of patterns, SeqGAN and the enumeration made it.
    pub made_by: [bool; 3],
    pub family: Option<Family>,
    /// The known names that led to it.
    pub sources: Vec<Name>,
    /// How often a name with its signs was among those that the backtest hid.
    pub hit_rate: Option<f32>,
    /// Of its being real or, with a later list, of its joining in as long again.
    pub chance: Option<f32>,
}

impl Candidate {
    pub fn methods(&self) -> impl Iterator<Item = Method> {
        let methods = GENERATORS.into_iter().zip(self.made_by);
        methods.filter_map(|(method, made)| made.then_some(method))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forecast {
    pub plan: Plan,
    pub candidates: Vec<Candidate>,
    pub measures: Vec<Measure>,
    pub curves: Curves,
    /// Whether the backtest was against a later list, and how many names it hid.
    pub against_later: bool,
    pub hidden: usize,
}

impl Forecast {
    /// Gives each candidate its family in another grouping of the same list.
    pub fn renumber(&mut self, known: &Grouping) {
        let tracer = Tracer::of(known);
        self.candidates.par_iter_mut().for_each(|candidate| {
            candidate.family =
                tracer.family_of(candidate.sources.first().unwrap_or(&candidate.name));
        });
        if self.plan.family.is_some() {
            let votes = self
                .candidates
                .iter()
                .filter_map(|candidate| candidate.family)
                .counts();
            self.plan.family = votes
                .into_iter()
                .max_by_key(|&(family, votes)| (votes, family))
                .map(|(family, _)| family);
        }
    }
}

pub fn refuse_too_few(count: usize) -> Result<()> {
    let names = counted(count, "name");
    ensure!(
        count >= LEAST_NAMES,
        "{names} are too few to learn from. It takes at least {LEAST_NAMES}"
    );
    Ok(())
}

/// Tells the family of any name, by the known one that it is most like.
struct Tracer<'a> {
    known: &'a Grouping,
    directory: Directory,
}

impl<'a> Tracer<'a> {
    fn of(known: &'a Grouping) -> Self {
        Self {
            known,
            directory: Directory::of(known.names()),
        }
    }

    fn nearest(&self, name: &Name) -> Option<usize> {
        self.directory.nearest(self.known.names(), name)
    }

    fn family_of(&self, name: &Name) -> Option<Family> {
        self.known.family_at(self.nearest(name)?)
    }
}

/// The names to learn from, and those to test on.
struct Split<'a> {
    /// Shuffled, each with its family.
    learnt: Vec<(&'a Name, Option<Family>)>,
    held_back: Vec<(&'a Name, Option<Family>)>,
    /// Those that the backtest has to guess.
    unseen: Vec<&'a Name>,
}

impl<'a> Split<'a> {
    /// A part is held back, unless a later list can be the truth.
    fn new(lists: &Lists<'a>, tracer: &Tracer, plan: &Plan) -> Result<Self> {
        let known = lists.known;
        if let Some(family) = plan.family {
            ensure!(
                known.families().contains(&family),
                "The list has no family {family}"
            );
        }
        let with_families = known
            .names()
            .iter()
            .enumerate()
            .map(|(at, name)| (name, known.family_at(at)));
        let mut learnt = with_families
            .filter(|&(_, family)| plan.family.is_none() || plan.family == family)
            .collect_vec();
        refuse_too_few(learnt.len())?;
        Rng::with_seed(plan.seed).shuffle(&mut learnt);

        let Some(later) = lists.later else {
            let mut held_back = learnt.len().div_ceil(HELD_BACK_ONE_IN);
            if plan.method == Method::Seqgan && !plan.schedule.is_as_published {
                held_back = held_back.min(MOST_HELD_BACK_FROM_SEQGAN);
            }
            let held_back = learnt.split_off(learnt.len() - held_back);
            return Ok(Self {
                unseen: held_back.iter().map(|&(name, _)| name).collect(),
                learnt,
                held_back,
            });
        };
        let is_unseen = |name: &&Name| {
            known.names().binary_search(name).is_err()
                && (plan.family.is_none() || plan.family == tracer.family_of(name))
        };
        let unseen: Vec<_> = later.par_iter().filter(is_unseen).collect();
        ensure!(
            !unseen.is_empty(),
            "The later list has no name that the earlier one lacks"
        );
        Ok(Self {
            learnt,
            held_back: Vec::new(),
            unseen,
        })
    }

    fn learnt_names(&self) -> impl Iterator<Item = &'a Name> {
        self.learnt.iter().map(|&(name, _)| name)
    }
}

fn sorted<'a>(names: impl Iterator<Item = &'a Name>) -> Vec<Name> {
    let mut names = names.cloned().collect_vec();
    names.par_sort_unstable();
    names
}

pub fn forecast(
    lists: &Lists,
    plan: &Plan,
    hardware: &Hardware,
    checkpoints: &mut dyn Checkpoints,
    live: &Latest<Watch>,
    progress: &Progress,
) -> Result<Forecast> {
    let tracer = Tracer::of(lists.known);
    let split = Split::new(lists, &tracer, plan)?;
    let listed = lists
        .known
        .names()
        .iter()
        .chain(lists.later.unwrap_or_default());
    let listed: NameSet = listed.map(Name::fingerprint).collect();
    let hidden: NameSet = split.unseen.iter().map(|name| name.fingerprint()).collect();

    let mut watch = Watch::default();
    let mut sampled = Vec::new();
    if plan.uses(Method::Seqgan) {
        let job = seqgan::Job {
            learnt: &split.learnt[..split.learnt.len().min(plan.most_learnt())],
            held_back: &split.held_back,
            taken: &listed,
            hidden: &hidden,
            schedule: plan.schedule,
            stands_alone: plan.method == Method::Seqgan,
            count: plan.count,
            seed: plan.seed,
        };
        sampled = job.run(hardware, checkpoints, &mut watch, live, progress)?;
    }

    // What is missing today says nothing about what comes next: the two rates differ a hundredfold.
    let learns = (plan.aim == Aim::Next) == lists.later.is_some();
    let mut trial = Trial::default();
    if learns || lists.later.is_some() {
        progress.begin("Backtesting", 0);
        let taken = split.learnt_names().map(Name::fingerprint).collect();
        let pool = Pool::gather(
            &sorted(split.learnt_names()),
            &taken,
            &sampled,
            plan,
            progress,
        )?;
        let truth = Truth {
            hidden: &hidden,
            registered: lists.registered,
            learnt_from: split.learnt.len(),
        };
        trial = Trial::run(&pool, &truth, learns, plan, &mut watch.curves, progress)?;
        live.put(watch.clone());
    }

    progress.begin("Ranking candidates", 0);
    let all_names = sorted(split.learnt_names().chain(split.unseen.iter().copied()));
    let pool = Pool::gather(&all_names, &listed, &sampled, plan, progress)?;
    let rates = trial.rates(&pool)?;
    let candidate = |(rank, at): (usize, usize)| {
        let mut candidate = traced(&pool.entries[at], &all_names, &tracer, rank < MOST_TRACED);
        candidate.hit_rate = rates.as_ref().map(|rates| trial.capped(rates[at], rank));
        candidate.chance = match plan.aim {
            Aim::Next => candidate.hit_rate,
            Aim::Missing => trial
                .coverage
                .zip(candidate.hit_rate)
                .map(|(coverage, rate)| coverage.chance(rate)),
        };
        candidate
    };
    let ranked = pool.ranked(plan.method, rates.as_deref(), plan.count);
    Ok(Forecast {
        plan: plan.clone(),
        candidates: ranked.into_par_iter().enumerate().map(candidate).collect(),
        measures: trial.measures,
        curves: watch.curves,
        against_later: lists.later.is_some(),
        hidden: hidden.len(),
    })
}

/// A guess from no series is put down to the known name that it is most like, if it is `worth_a_search`.
fn traced(entry: &Entry, names: &[Name], tracer: &Tracer, worth_a_search: bool) -> Candidate {
    let sources = match entry.completes {
        Some((_, sources)) => sources
            .iter()
            .dedup()
            .map(|&at| names[at as usize].clone())
            .collect(),
        None if worth_a_search => Vec::from_iter(
            tracer
                .nearest(&entry.name)
                .map(|at| tracer.known.names()[at].clone()),
        ),
        None => Vec::new(),
    };
    Candidate {
        name: entry.name.clone(),
        made_by: [
            entry.completes.is_some(),
            entry.seqgan_draws > 0,
            entry.is_enumerated,
        ],
        family: sources.first().and_then(|source| tracer.family_of(source)),
        sources,
        hit_rate: None,
        chance: None,
    }
}
