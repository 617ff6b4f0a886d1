//! Predicts names, and keeps the forecast and its generators in a project.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::devices::{Job, Work};
use super::lists::Subject;
use super::on_device;
use super::study::number_cell;
use crate::compute::{Choice, Hardware};
use crate::export::{Cell, Sheet};
use crate::family::Grouping;
use crate::family::backtest::NameSet;
use crate::family::forecast::{self, Candidate, Forecast, Lists, Method, Plan};
use crate::family::seqgan::{Checkpoints, Watch};
use crate::lookup::{Observation, State};
use crate::name::Name;
use crate::progress::{Latest, Progress, counted, percent};
use crate::project::{Project, Slot, Standing};

/// Enough for every family of a few runs.
const KEPT_GENERATORS: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct StoredForecast<F = Forecast> {
    /// The list's title.
    pub list: String,
    pub forecast: F,
}

pub struct Evidence<'a> {
    pub known: &'a Grouping,
    pub later: Option<Vec<Name>>,
    pub registered: Option<Vec<Name>>,
}

/// Trained generators, the latest first.
type Generators = Vec<(u64, Vec<u8>)>;

struct ProjectCheckpoints<'a> {
    /// Each generator is saved here as soon as it is trained.
    project: Option<&'a mut Project>,
    generators: Generators,
}

fn store_generators(project: &mut Project, generators: &Generators) -> Result<()> {
    project.store(Slot::Generators, &postcard::to_stdvec(generators)?, None)
}

impl Checkpoints for ProjectCheckpoints<'_> {
    fn get(&self, key: u64) -> Option<Vec<u8>> {
        let kept = self.generators.iter().find(|(known, _)| *known == key);
        kept.map(|(_, checkpoint)| checkpoint.clone())
    }

    fn put(&mut self, key: u64, checkpoint: Vec<u8>) -> Result<()> {
        self.generators.insert(0, (key, checkpoint));
        self.generators.truncate(KEPT_GENERATORS);
        match &mut self.project {
            Some(project) => store_generators(project, &self.generators),
            None => Ok(()),
        }
    }
}

#[derive(Clone)]
pub struct Prediction {
    pub forecast: Forecast,
    generators: Generators,
}

impl Prediction {
    /// Replaces the list's forecast.
    pub fn store(&self, project: &mut Project, subject: &Subject) -> Result<()> {
        let stored = StoredForecast {
            list: subject.title.clone(),
            forecast: &self.forecast,
        };
        project.write(|project| {
            store_generators(project, &self.generators)?;
            project.store_json(Slot::Forecast, &stored, subject.list)
        })
    }
}

/// SeqGAN's part of it, which is all that a card can do.
pub fn job_of(plan: &Plan, known: &Grouping) -> Job {
    let names = match plan.family {
        _ if !plan.uses(Method::Seqgan) => 0,
        Some(_) => known.members(plan.family).len(),
        None => known.names().len(),
    };
    Job(
        Work::Seqgan,
        (plan.schedule.passes() * names.min(plan.most_learnt()) + plan.count) as f64,
    )
}

/// A project lends the generators that it has, and keeps the new ones even if the work is cancelled.
pub fn predict(
    evidence: Evidence,
    plan: &Plan,
    project: Option<&mut Project>,
    live: &Latest<Watch>,
    progress: &Progress,
) -> Result<Prediction> {
    let fingerprints = |names: Vec<Name>| names.par_iter().map(Name::fingerprint).collect();
    let registered: Option<NameSet> = evidence.registered.map(fingerprints);
    let lists = Lists {
        known: evidence.known,
        later: evidence.later.as_deref(),
        registered: registered.as_ref(),
    };
    let trains = plan.uses(Method::Seqgan);
    let hardware = Hardware::choose(if trains { plan.device } else { Choice::Cpu })?;
    let mut generators = Generators::new();
    if let Some(project) = &project
        && let Some(bytes) = project.stored(Slot::Generators)?
    {
        generators = postcard::from_bytes(&bytes).unwrap_or_default();
    }
    let mut checkpoints = ProjectCheckpoints {
        project,
        generators,
    };
    let forecast = on_device(&hardware, || {
        forecast::forecast(&lists, plan, &hardware, &mut checkpoints, live, progress)
    })?;
    Ok(Prediction {
        forecast,
        generators: checkpoints.generators,
    })
}

pub fn sheet(candidates: &[Candidate]) -> Sheet<'_> {
    Sheet::of_names(candidates.len(), move |row| &candidates[row].name)
        .column("rank", |row| Cell::Number(row as f64 + 1.0))
        .column("method", move |row| candidates[row].methods().join(" "))
        .column("family", move |row| number_cell(candidates[row].family))
        .column("chance", move |row| {
            candidates[row]
                .chance
                .map(|chance| Cell::rounded(chance, 5))
        })
        .column("hit_rate", move |row| {
            candidates[row].hit_rate.map(|rate| Cell::rounded(rate, 5))
        })
        .column("from", move |row| candidates[row].sources.iter().join(" "))
}

/// Why the candidates have no chance, if that is so.
pub fn why_no_chance(forecast: &Forecast) -> Option<&'static str> {
    let first = forecast
        .candidates
        .first()
        .filter(|first| first.chance.is_none())?;
    Some(match (forecast.plan.aim, forecast.against_later) {
        (forecast::Aim::Next, false) => {
            "One list cannot show how often a name comes next, so there is a rank and no chance. That takes a later copy of the list."
        }
        (forecast::Aim::Missing, true) => {
            "A later list measures what comes next, not what is missing, so there is a rank and no chance."
        }
        _ if first.hit_rate.is_some() => {
            "The hit rate is how often such a guess was among the names hidden for the test. It is not the chance that a name exists: nothing in this list shows how many real names it lacks."
        }
        _ => "The backtest had too few hits to measure chances, so there is a rank alone.",
    })
}

/// What the rest of the project knows of the predictions.
#[derive(Default)]
pub struct Followed {
    /// One for each prediction, in order.
    pub standings: Vec<Standing>,
    /// For each prediction, whether it is among the findings.
    pub are_found: Vec<bool>,
    pub observations: FxHashMap<Name, Observation>,
    /// What lookups say, if any is registered.
    pub looked_up: Option<String>,
}

impl Followed {
    pub fn of(project: &Project, forecast: &Forecast) -> Result<Self> {
        let names = || forecast.candidates.iter().map(|candidate| &candidate.name);
        let standings = project.standings(names())?;
        let observations = project.observations()?;
        let is_registered = |name: &Name| {
            let seen = observations.get(name);
            seen.is_some_and(|seen| seen.state == State::Registered)
        };
        let registered = names()
            .zip(&standings)
            .filter(|(name, _)| is_registered(name));
        let registered = registered.collect_vec();
        let listed = project.are_listed(registered.iter().map(|&(name, _)| name))?;
        let known_bad = registered.iter().zip(listed);
        let known_bad =
            known_bad.filter(|((_, standing), listed)| *listed || standing.is_proven_bad());
        let share = known_bad.count() as f32 / registered.len() as f32;
        let looked_up = (!registered.is_empty()).then(|| {
            format!(
                "Lookups found {}. {} of those are confirmed or in a kept list (effective concentration).",
                counted(registered.len(), "registered prediction"),
                percent(share)
            )
        });
        Ok(Self {
            are_found: project.are_found(names())?,
            standings,
            observations,
            looked_up,
        })
    }

    pub fn sheet<'a>(&'a self, forecast: &'a Forecast) -> Sheet<'a> {
        super::sheets::with_decisions(sheet(&forecast.candidates), &self.standings)
    }
}
