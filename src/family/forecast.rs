//! Makes candidates by all three methods, backtests them inside the user's own list, and ranks them together.

use anyhow::{Result, ensure};
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::backtest::{Measure, NameSet, Truth};
use super::ranker::{Features, Ranker, features};
use super::seqgan::{self, Schedule, Shelf, Watch};
use super::series::{self, Signs};
use super::{Clustering, cluster, enumeration};
use crate::compute::{Choice, Curves, Hardware};
use crate::name::Name;
use crate::progress::{Latest, Progress, counted};

pub const LEAST_NAMES: usize = 20;
pub const MAX_PREDICTED: usize = 20_000_000;
/// In the default blend SeqGAN adds few hits, and its small network learns no more from a larger sample.
const QUICK_SAMPLE: usize = 50_000;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::Display,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// All three, ranked by what a backtest shows each sign to be worth
    #[default]
    Blend,
    /// Fill the gaps in series and continue them
    Patterns,
    Seqgan,
    /// A random draw from the paper's four rules for similar names
    Enumeration,
}

const GENERATORS: [Method; 3] = [Method::Patterns, Method::Seqgan, Method::Enumeration];

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
pub enum Aim {
    /// Names that belong in the list today
    #[default]
    Missing,
    /// Names that will join it later
    Next,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub method: Method,
    pub aim: Aim,
    pub count: usize,
    /// How many families, or `None` for the elbow.
    pub k: Option<usize>,
    /// Learn from this family alone.
    pub family: Option<usize>,
    pub schedule: Schedule,
    pub device: Choice,
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            method: Method::Blend,
            aim: Aim::Missing,
            count: 5000,
            k: None,
            family: None,
            schedule: Schedule::LAPTOP,
            device: Choice::Auto,
            seed: 1,
        }
    }
}

pub struct Lists<'a> {
    pub known: &'a [Name],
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
    pub family: usize,
    /// Of a name with its signs being in the backtest's hidden part.
    pub chance: Option<f32>,
}

impl Candidate {
    pub fn methods(&self) -> impl Iterator<Item = Method> {
        GENERATORS
            .into_iter()
            .zip(self.made_by)
            .filter_map(|(method, made)| made.then_some(method))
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

/// Candidates from every generator, each once.
#[derive(Default)]
struct Pool {
    names: Vec<Name>,
    prints: Vec<u64>,
    /// `None` where no series proposes it.
    signs: Vec<Option<Signs>>,
    /// How often SeqGAN and the enumeration each made it.
    draws: Vec<[u32; 2]>,
    /// For each generator, its own candidates in its own order.
    orders: [Vec<usize>; 3],
}

impl Pool {
    fn gather(
        known: &[Name],
        sampled: &[(Name, u32)],
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self> {
        let uses = |method| plan.method == Method::Blend || plan.method == method;
        let (mut pool, mut places) = (Self::default(), FxHashMap::<u64, usize>::default());
        let known_prints: NameSet = known.par_iter().map(Name::fingerprint).collect();
        // Returns the candidate's place, and whether this generator has not made it before.
        let mut add = |pool: &mut Self, generator: usize, name: Name, draws: u32| {
            let print = Some(name.fingerprint()).filter(|print| !known_prints.contains(print))?;
            let at = *places.entry(print).or_insert(pool.names.len());
            if at == pool.names.len() {
                pool.names.push(name);
                pool.prints.push(print);
                pool.signs.push(None);
                pool.draws.push([0; 2]);
            }
            if generator == 0 || std::mem::replace(&mut pool.draws[at][generator - 1], draws) == 0 {
                pool.orders[generator].push(at);
            }
            Some(at)
        };
        if uses(Method::Patterns) {
            // Several proposals may make one name, and the ranker needs more names than are asked for to choose among.
            let proposals = (16 * plan.count)
                .max((4 * known.len()).min(400_000))
                .min(2 * plan.count + 4_000_000);
            let mut completed = series::complete(known, plan.aim, proposals, progress)?;
            completed.par_sort_by(|a, b| b.1.total().total_cmp(&a.1.total()));
            for (name, signs) in completed {
                if let Some(at) = add(&mut pool, 0, name, 0) {
                    pool.signs[at] = Some(signs);
                }
            }
        }
        for (name, draws) in sampled {
            add(&mut pool, 1, name.clone(), *draws);
        }
        let mut barren = 0;
        for (draw, name) in enumeration::similar_names(known, Rng::with_seed(plan.seed))
            .enumerate()
            .take_while(|_| uses(Method::Enumeration))
        {
            let before = pool.orders[2].len();
            name.and_then(|name| add(&mut pool, 2, name, 1));
            barren = if pool.orders[2].len() > before {
                0
            } else {
                barren + 1
            };
            if pool.orders[2].len() >= plan.count
                || barren > 2000
                || (draw % 4096 == 0 && progress.is_cancelled())
            {
                break;
            }
        }
        progress.advance(0)?;
        Ok(pool)
    }

    fn features(&self) -> Vec<Features> {
        self.signs
            .par_iter()
            .zip(&self.draws)
            .map(|(signs, &draws)| features(&signs.unwrap_or_default(), draws))
            .collect()
    }

    /// The best `count`. Without chances, the generators follow each other in their usual order of merit.
    fn ranked(&self, method: Method, chances: Option<&[f32]>, count: usize) -> Vec<usize> {
        let own = GENERATORS.iter().position(|&generator| generator == method);
        let mut order = own.map_or_else(
            || self.orders.iter().flatten().copied().unique().collect(),
            |own| self.orders[own].clone(),
        );
        if let Some(chances) =
            chances.filter(|_| matches!(method, Method::Blend | Method::Patterns))
        {
            order.par_sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
        }
        order.truncate(count);
        order
    }
}

/// Two rankers, each trained on half of the candidates, so that each half can be judged by the one that never saw it.
fn cross_fit(
    pool: &Pool,
    hidden: &NameSet,
    seed: u64,
    progress: &Progress,
) -> Result<Option<([Ranker; 2], Vec<f32>)>> {
    let features = pool.features();
    let train = |half: u64| {
        let examples = features
            .iter()
            .zip(&pool.prints)
            .filter(|(_, print)| *print % 2 == half)
            .map(|(features, print)| (features, hidden.contains(print)));
        Ranker::train(examples, &mut Rng::with_seed(seed ^ half), progress)
    };
    let (even, odd) = rayon::join(|| train(0), || train(1));
    let Some((even, odd)) = even?.zip(odd?) else {
        return Ok(None);
    };
    let by_other = [odd.chances(&features)?, even.chances(&features)?];
    Ok(Some((
        [even, odd],
        pool.prints
            .iter()
            .enumerate()
            .map(|(at, print)| by_other[(print % 2) as usize][at])
            .collect(),
    )))
}

/// The names to learn from, and those to test on.
struct Split<'a> {
    /// Shuffled, each with its family. The ones to learn from come first.
    known: Vec<(&'a Name, usize)>,
    learnt: Vec<Name>,
    /// Those that the backtest has to guess.
    unseen: Vec<Name>,
    hidden: NameSet,
}

fn refuse_too_few(count: usize) -> Result<()> {
    let names = counted(count, "name");
    ensure!(
        count >= LEAST_NAMES,
        "{names} are too few to learn from. It takes at least {LEAST_NAMES}"
    );
    Ok(())
}

impl<'a> Split<'a> {
    /// The paper's 80/20 split, unless a later list can be the truth.
    fn new(lists: &Lists<'a>, clustering: &Clustering, plan: &Plan) -> Result<Self> {
        let families = clustering.model.families();
        ensure!(
            plan.family.is_none_or(|family| family < families),
            "There are only {}",
            counted(families, "family")
        );
        let in_family =
            |&(_, family): &(&Name, usize)| plan.family.is_none_or(|wanted| wanted == family);
        let known = lists.known.iter().zip(clustering.members.iter().copied());
        let mut known = known.filter(in_family).collect_vec();
        refuse_too_few(known.len())?;
        let later = lists.later.unwrap_or_default();
        let later = later
            .iter()
            .zip(clustering.model.nearest(later)?)
            .filter(in_family);

        Rng::with_seed(plan.seed).shuffle(&mut known);
        let learnt_count = if lists.later.is_some() {
            known.len()
        } else {
            known.len() * 4 / 5
        };
        let (learnt, held_back) = known.split_at(learnt_count);
        let learnt = learnt.iter().map(|&(name, _)| name.clone()).collect_vec();
        let learnt_prints: NameSet = learnt.iter().map(Name::fingerprint).collect();
        let others = held_back.iter().copied().chain(later).map(|(name, _)| name);
        let unseen = others.filter(|name| !learnt_prints.contains(&name.fingerprint()));
        let unseen = unseen.unique().cloned().collect_vec();
        ensure!(
            !unseen.is_empty(),
            "The later list has no name that the earlier one lacks"
        );
        let hidden = unseen.iter().map(Name::fingerprint).collect();
        Ok(Self {
            known,
            learnt,
            unseen,
            hidden,
        })
    }
}

/// What trying the methods on hidden names has shown.
struct Backtest {
    measures: Vec<Measure>,
    /// `None` if chances could not be measured.
    rankers: Option<[Ranker; 2]>,
    /// The whole list is fuller than the part that was tested, and no chance may be higher than was ever measured.
    highest_chance: f32,
}

impl Backtest {
    fn run(
        lists: &Lists,
        split: &Split,
        sampled: &[(Name, u32)],
        plan: &Plan,
        curves: &mut Curves,
        progress: &Progress,
    ) -> Result<Self> {
        let hidden = &split.hidden;
        let trial = Pool::gather(&split.learnt, sampled, plan, progress)?;
        // What is missing today says nothing about what comes next: the two rates differ a hundredfold.
        let measures_aim = (plan.aim == Aim::Next) == lists.later.is_some();
        let fitted = if measures_aim {
            cross_fit(&trial, hidden, plan.seed, progress)?
        } else {
            None
        };
        let (rankers, chances) = fitted.unzip();
        let truth = Truth {
            hidden,
            registered: lists.registered,
            learnt_from: split.learnt.len(),
        };
        let mut methods = vec![plan.method];
        if plan.method == Method::Blend {
            methods.extend(GENERATORS);
        }
        let mut measures = Vec::new();
        if measures_aim || lists.later.is_some() {
            for method in methods {
                let ranked = trial.ranked(method, chances.as_deref(), plan.count);
                let prints = ranked.into_iter().map(|at| trial.prints[at]).collect_vec();
                measures.push(truth.measure(method, &prints, curves));
            }
        }
        let best = match &chances {
            Some(chances) => trial.ranked(plan.method, Some(chances), (hidden.len() / 10).max(50)),
            None => Vec::new(),
        };
        let hits = best
            .iter()
            .filter(|&&at| hidden.contains(&trial.prints[at]))
            .count();
        Ok(Self {
            measures,
            rankers,
            highest_chance: (1 + hits) as f32 / (1 + best.len()) as f32,
        })
    }

    /// Of each of the pool's names, by the mean of the two rankers.
    fn chances(&self, pool: &Pool) -> Result<Option<Vec<f32>>> {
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

pub fn forecast(
    lists: &Lists,
    plan: &Plan,
    hardware: &Hardware,
    shelf: &mut dyn Shelf,
    live: &Latest<Watch>,
    progress: &Progress,
) -> Result<Forecast> {
    refuse_too_few(lists.known.len())?;
    let clustering = cluster(
        lists.known,
        plan.k,
        plan.device,
        plan.seed,
        &Latest::default(),
        progress,
    )?;
    let split = Split::new(lists, &clustering, plan)?;
    let listed = lists.known.iter().chain(lists.later.unwrap_or_default());
    let listed: NameSet = listed.map(Name::fingerprint).collect();

    let mut watch = Watch::default();
    let mut sampled = Vec::new();
    if matches!(plan.method, Method::Blend | Method::Seqgan) {
        let (mut learnt, held_back) = split.known.split_at(split.learnt.len());
        if plan.method == Method::Blend && plan.schedule == Schedule::LAPTOP {
            learnt = &learnt[..learnt.len().min(QUICK_SAMPLE)];
        }
        let job = seqgan::Job {
            learnt,
            held_back,
            taken: &listed,
            hidden: &split.hidden,
            schedule: plan.schedule,
            count: plan.count,
            seed: plan.seed,
        };
        sampled = job.run(hardware, shelf, &mut watch, live, progress)?;
    }

    progress.begin("Backtesting", 0);
    let backtest = Backtest::run(lists, &split, &sampled, plan, &mut watch.curves, progress)?;
    live.put(watch.clone());

    progress.begin("Ranking candidates", 0);
    let mut all_names = split.learnt;
    all_names.extend(split.unseen);
    let mut pool = Pool::gather(&all_names, &sampled, plan, progress)?;
    // Learning from one family can lead to names that another already has.
    for order in &mut pool.orders {
        order.retain(|&at| !listed.contains(&pool.prints[at]));
    }
    let chances = backtest.chances(&pool)?;
    let ranked = pool.ranked(plan.method, chances.as_deref(), plan.count);
    let names = ranked
        .iter()
        .map(|&at| pool.names[at].clone())
        .collect_vec();
    let mut candidates = Vec::new();
    for (family, name, at) in itertools::izip!(clustering.model.nearest(&names)?, names, ranked) {
        candidates.push(Candidate {
            name,
            made_by: [
                pool.signs[at].is_some(),
                pool.draws[at][0] > 0,
                pool.draws[at][1] > 0,
            ],
            family,
            chance: chances
                .as_ref()
                .map(|chances| chances[at].min(backtest.highest_chance)),
        });
    }
    Ok(Forecast {
        plan: plan.clone(),
        candidates,
        measures: backtest.measures,
        curves: watch.curves,
        against_later: lists.later.is_some(),
        hidden: split.hidden.len(),
    })
}
