//! Predicts names, and keeps the forecast and its generators in a project.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::on_device;
use super::snapshot::Snapshot;
use crate::compute::{Choice, Hardware};
use crate::export::{Cell, Sheet};
use crate::family::backtest::NameSet;
use crate::family::forecast::{self, Candidate, Forecast, Lists, Method, Plan};
use crate::family::seqgan::{Shelf, Watch};
use crate::name::Name;
use crate::progress::{Latest, Progress, counted, percent};
use crate::project::{Project, Slot};

/// Enough for every family of a few runs.
const SHELVED_GENERATORS: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct StoredForecast {
    /// The list's title.
    pub list: String,
    pub forecast: Forecast,
}

pub struct Evidence {
    pub known: Vec<Name>,
    pub later: Option<Vec<Name>>,
    pub registered: Option<Vec<Name>>,
}

struct ProjectShelf<'a> {
    project: &'a mut Project,
    generators: Vec<(u64, Vec<u8>)>,
}

impl Shelf for ProjectShelf<'_> {
    fn get(&self, key: u64) -> Option<Vec<u8>> {
        self.generators
            .iter()
            .find(|(known, _)| *known == key)
            .map(|(_, checkpoint)| checkpoint.clone())
    }

    fn put(&mut self, key: u64, checkpoint: Vec<u8>) -> Result<()> {
        self.generators.insert(0, (key, checkpoint));
        self.generators.truncate(SHELVED_GENERATORS);
        self.project.store(&[(
            Slot::Generators,
            Some(&postcard::to_stdvec(&self.generators)?),
        )])
    }
}

/// With a project and the list's title, the result replaces the project's forecast.
pub fn predict(
    mut evidence: Evidence,
    plan: &Plan,
    keep: Option<(&mut Project, &str)>,
    live: &Latest<Watch>,
    progress: &Progress,
) -> Result<Forecast> {
    evidence.known.par_sort_unstable();
    let registered: Option<NameSet> = evidence
        .registered
        .map(|names| names.par_iter().map(Name::fingerprint).collect());
    let lists = Lists {
        known: &evidence.known,
        later: evidence.later.as_deref(),
        registered: registered.as_ref(),
    };
    let hardware = Hardware::choose(if matches!(plan.method, Method::Blend | Method::Seqgan) {
        plan.device
    } else {
        Choice::Cpu
    })?;
    let run = |shelf: &mut dyn Shelf| {
        on_device(&hardware, || {
            forecast::forecast(&lists, plan, &hardware, shelf, live, progress)
        })
    };
    let Some((project, list)) = keep else {
        return run(&mut ());
    };
    let generators = project
        .stored(Slot::Generators)?
        .and_then(|bytes| postcard::from_bytes(&bytes).ok())
        .unwrap_or_default();
    let stored = StoredForecast {
        forecast: run(&mut ProjectShelf {
            project,
            generators,
        })?,
        list: list.to_owned(),
    };
    project.store_json(Slot::Forecast, &stored)?;
    Ok(stored.forecast)
}

pub fn sheet(candidates: &[Candidate]) -> Sheet<'_> {
    Sheet::of_names(candidates.len(), move |row| &candidates[row].name)
        .column("rank", |row| Cell::Number(row as f64 + 1.0))
        .column("method", move |row| candidates[row].methods().join(" "))
        .column("family", move |row| {
            Cell::Number(candidates[row].family as f64 + 1.0)
        })
        .column("chance", move |row| {
            candidates[row]
                .chance
                .map(|chance| Cell::rounded(chance, 5))
        })
}

/// Why the candidates have a rank and no chance, if that is so.
pub fn why_no_chance(forecast: &Forecast) -> Option<&'static str> {
    match (forecast.plan.aim, forecast.against_later) {
        _ if forecast
            .candidates
            .first()
            .is_none_or(|first| first.chance.is_some()) =>
        {
            None
        }
        (forecast::Aim::Next, false) => Some(
            "One list cannot show how often a name comes next, so there is a rank and no chance. That takes a later copy of the list.",
        ),
        (forecast::Aim::Missing, true) => Some(
            "A later list measures what comes next, not what is missing, so there is a rank and no chance.",
        ),
        _ => Some("The backtest had too few hits to measure chances, so there is a rank alone."),
    }
}

/// What the rest of the project knows of the predictions.
#[derive(Default)]
pub struct Standing {
    /// Those that a feed has since brought as lookalikes.
    pub found: FxHashSet<Name>,
    /// What lookups say, if any is registered.
    pub looked_up: Option<String>,
}

impl Standing {
    pub fn of(project: &Project, snapshot: &Snapshot, forecast: &Forecast) -> Result<Self> {
        let names = || forecast.candidates.iter().map(|candidate| &candidate.name);
        let registered = names()
            .filter(|name| snapshot.is_registered(name))
            .collect_vec();
        let listed = project.are_listed(registered.iter().copied())?;
        let bad = registered
            .iter()
            .zip(listed)
            .filter(|(name, listed)| *listed || snapshot.status(name).is_proven_bad())
            .count();
        let looked_up = (!registered.is_empty()).then(|| {
            format!(
                "Lookups found {}. {} of those are confirmed or in a kept list (effective concentration).",
                counted(registered.len(), "registered prediction"),
                percent(bad as f32 / registered.len() as f32)
            )
        });
        let predicted: FxHashSet<&Name> = names().collect();
        let found = snapshot
            .visible(None)
            .map(|case| &case.stored.finding.name)
            .filter(|name| predicted.contains(name));
        Ok(Self {
            found: found.cloned().collect(),
            looked_up,
        })
    }
}
