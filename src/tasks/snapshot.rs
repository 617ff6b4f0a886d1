//! A project's contents at one moment, for reading without touching the file.

use std::hash::BuildHasher;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::check::rank;
use super::rules::{self, Hider};
use super::vision::Models;
use crate::glyph::Fonts;
use crate::lookalike::{Brand, Sensitivity};
use crate::lookup::Observation;
use crate::name::Name;
use crate::project::{
    Decision, Edition, List, Project, Rule, Run, Settings, Slot, Status, StoredFinding, StoredFont,
};

pub struct Snapshot {
    pub settings: Settings,
    pub brands: Vec<Brand>,
    pub lists: Vec<List>,
    /// Newest first.
    pub runs: Vec<Run>,
    pub rules: Vec<Rule>,
    pub stored_fonts: Vec<StoredFont>,
    pub damaged_fonts: Vec<StoredFont>,
    pub fonts: Fonts,
    pub models: Arc<Models>,
    /// Changes when the models or their fonts do.
    pub models_edition: u64,
    editions: Vec<(Slot, Edition)>,
    /// The worst first, down to the broadest sensitivity.
    pub findings: Arc<[StoredFinding]>,
    /// For each finding, what hides it.
    hiders: Arc<[Option<Hider>]>,
    pub decisions: FxHashMap<Name, Decision>,
    pub observations: Arc<FxHashMap<Name, Observation>>,
    pub observations_edition: Option<i64>,
}

/// A finding with what was decided about it.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// Among the snapshot's findings.
    pub position: usize,
    pub stored: &'a StoredFinding,
    pub status: Status,
    pub note: &'a str,
}

impl Case<'_> {
    pub fn is_threat(&self) -> bool {
        !matches!(self.status, Status::Dismissed | Status::Ours)
    }
}

impl Snapshot {
    /// What has not changed since `earlier` is shared with it, so that a decision costs the same among a million findings.
    pub fn of(project: &Project, earlier: Option<&Self>) -> Result<Self> {
        project.consistently(|| {
            let (stored_fonts, editions) = (project.fonts()?, project.editions()?);
            let (brands, lists, runs, rules) = (
                project.brands()?,
                project.lists()?,
                project.runs()?,
                project.rules()?,
            );
            let (fonts, damaged_fonts) = match earlier {
                Some(earlier) if earlier.stored_fonts == stored_fonts => {
                    (earlier.fonts.clone(), earlier.damaged_fonts.clone())
                }
                _ => super::fonts::of_project(project)?,
            };
            let in_use = editions
                .iter()
                .filter(|(slot, _)| matches!(slot, Slot::Phishgan | Slot::Identifier))
                .collect::<Vec<_>>();
            let models_edition = rustc_hash::FxBuildHasher.hash_one((
                in_use,
                stored_fonts.iter().map(|font| font.key).collect::<Vec<_>>(),
            ));
            let models = match earlier {
                Some(earlier) if earlier.models_edition == models_edition => earlier.models.clone(),
                _ => Arc::new(Models::new(Some(project), fonts.clone())?),
            };
            let unchanged = earlier.filter(|earlier| {
                (&earlier.brands, &earlier.lists, &earlier.runs) == (&brands, &lists, &runs)
            });
            let findings = match unchanged {
                Some(earlier) => earlier.findings.clone(),
                None => {
                    let mut findings = project.findings()?;
                    findings.par_sort_unstable_by(|a, b| rank(&a.finding).cmp(&rank(&b.finding)));
                    findings.into()
                }
            };
            let hiders = match unchanged.filter(|earlier| earlier.rules == rules) {
                Some(earlier) => earlier.hiders.clone(),
                None => rules::hiders(project, &brands, &lists, &rules, &findings)?.into(),
            };
            let (settings, decisions) = (
                project.settings()?,
                project.decisions()?.into_iter().collect(),
            );
            let observations_edition = project.observations_edition()?;
            let observations = match earlier
                .filter(|earlier| earlier.observations_edition == observations_edition)
            {
                Some(earlier) => earlier.observations.clone(),
                None => Arc::new(project.observations()?.into_iter().collect()),
            };
            Ok(Self {
                observations,
                observations_edition,
                settings,
                brands,
                lists,
                runs,
                rules,
                stored_fonts,
                damaged_fonts,
                fonts,
                models,
                models_edition,
                editions,
                findings,
                hiders,
                decisions,
            })
        })
    }

    /// `None` if the slot is empty.
    pub fn edition(&self, slot: Slot) -> Option<Edition> {
        self.editions
            .iter()
            .find(|(filled, _)| *filled == slot)
            .map(|&(_, edition)| edition)
    }

    /// Of the name itself, or else of its registered domain.
    pub fn observation(&self, name: &Name) -> Option<&Observation> {
        self.observations.get(name).or_else(|| {
            self.observations
                .get(&name.parts().domain.parse::<Name>().ok()?)
        })
    }

    pub fn is_registered(&self, name: &Name) -> bool {
        self.observations
            .get(name)
            .is_some_and(|seen| seen.state == crate::lookup::State::Registered)
    }

    pub fn status(&self, name: &Name) -> Status {
        self.decisions
            .get(name)
            .map_or(Status::New, |decision| decision.status)
    }

    pub fn case(&self, position: usize) -> Case<'_> {
        let stored = &self.findings[position];
        let decision = self.decisions.get(&stored.finding.name);
        Case {
            position,
            stored,
            status: decision.map_or(Status::New, |decision| decision.status),
            note: decision.map_or("", |decision| &decision.note),
        }
    }

    /// The findings that the sensitivity lets through, each with what hides it. Without one given, a brand's own or the project's.
    ///
    /// A name that was decided on stays in view whatever the settings, unless it turns out to be the user's own.
    pub fn sifted(
        &self,
        sensitivity: Option<Sensitivity>,
    ) -> impl Iterator<Item = (Case<'_>, Option<Hider>)> {
        let of_brand: FxHashMap<&Name, Sensitivity> = self
            .brands
            .iter()
            .filter_map(|brand| Some((&brand.domain, brand.sensitivity?)))
            .collect();
        (0..self.findings.len()).filter_map(move |position| {
            let (case, hider) = (self.case(position), self.hiders[position]);
            let finding = &case.stored.finding;
            let sensitivity = sensitivity
                .or_else(|| of_brand.get(&finding.brand).copied())
                .unwrap_or(self.settings.sensitivity);
            let decided = case.status != Status::New;
            (decided || sensitivity.admits(finding.score))
                .then(|| (case, hider.filter(|hider| !decided || hider.marks_as_own())))
        })
    }

    pub fn visible(&self, sensitivity: Option<Sensitivity>) -> impl Iterator<Item = Case<'_>> {
        self.sifted(sensitivity)
            .filter_map(|(case, hider)| hider.is_none().then_some(case))
    }

    /// Whether the latest check was the first to find it.
    pub fn is_fresh(&self, stored: &StoredFinding) -> bool {
        self.runs
            .first()
            .is_some_and(|latest| latest.id == stored.first_run)
    }
}
