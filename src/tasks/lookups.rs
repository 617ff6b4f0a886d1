//! Gathers evidence about names, and keeps it in a project.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::Check;
use super::forecast::StoredForecast;
use super::rules::Own;
use super::snapshot::Snapshot;
use super::variants::{Generator, parse_lure_words};
use crate::export::Sheet;
use crate::import::Source;
use crate::lookalike::{Brand, Finding, Kinds, Sensitivity};
use crate::lookup::{self, Observation, Sources, State};
use crate::name::Name;
use crate::progress::{Progress, counted};
use crate::project::{Project, Slot, Status};

pub const MOST_NAMES: usize = 100_000;
pub const TOP_VARIANTS: usize = 500;

#[derive(Default)]
pub struct Gathered {
    pub seen: Vec<(Name, Observation)>,
    pub remarks: Vec<String>,
}

impl Gathered {
    pub fn summary(&self) -> String {
        let count = |state| {
            self.seen
                .iter()
                .filter(|(_, seen)| seen.state == state)
                .count()
        };
        let changed = self
            .seen
            .iter()
            .filter(|(_, seen)| seen.change.is_some())
            .count();
        let [registered, unregistered, unknown] =
            [State::Registered, State::Unregistered, State::Unknown].map(count);
        let counts = format!(
            "{registered} registered, {unregistered} unregistered, {unknown} unknown, {changed} changed."
        );
        [format!("{}: {counts}", counted(self.seen.len(), "name"))]
            .iter()
            .chain(&self.remarks)
            .join(" ")
    }

    pub fn sheet(&self) -> Sheet<'_> {
        let seen = move |row: usize| &self.seen[row].1;
        let sheet = Sheet::of_names(self.seen.len(), move |row| &self.seen[row].0)
            .column("state", move |row| <&str>::from(seen(row).state))
            .column("change", move |row| {
                seen(row).change.as_ref().map(|(_, change)| change.as_str())
            });
        let facts = Observation::default().facts().into_iter().enumerate();
        facts
            .fold(sheet, |sheet, (at, (column, ..))| {
                sheet.column(column, move |row| seen(row).facts()[at].2.take())
            })
            .column("basis", move |row| seen(row).basis.as_str())
            .column("time", move |row| seen(row).when().to_string())
    }
}

pub fn look_up(
    names: Vec<Name>,
    sources: &Sources,
    project: Option<&mut Project>,
    progress: &Progress,
) -> Result<Gathered> {
    let names = names.into_iter().unique().collect_vec();
    ensure!(
        names.len() <= MOST_NAMES,
        "That is {}. At most {} can be looked up at once",
        counted(names.len(), "name"),
        counted(MOST_NAMES, "name")
    );
    let (seen, remarks) = lookup::look_up(&names, sources, progress)?;
    let mut seen = names.into_iter().zip(seen).collect_vec();
    project
        .map(|project| project.observe(&mut seen))
        .transpose()?;
    Ok(Gathered { seen, remarks })
}

pub fn watched(snapshot: &Snapshot) -> Vec<Name> {
    snapshot
        .decisions
        .iter()
        .filter(|(_, decision)| decision.status == Status::Watching)
        .map(|(name, _)| name.clone())
        .sorted()
        .collect()
}

fn generator(snapshot: &Snapshot) -> Result<Generator> {
    Ok(Generator::new(
        snapshot.fonts.clone(),
        parse_lure_words(&snapshot.settings.lure_words)?,
    ))
}

/// Looks up each brand's `top` variants, and makes findings of the registered ones.
pub fn discover(
    project: &mut Project,
    brands: &[Brand],
    top: usize,
    sources: &Sources,
    progress: &Progress,
) -> Result<Gathered> {
    let snapshot = Snapshot::of(project, None)?;
    let (generator, own) = (generator(&snapshot)?, Own::in_project(project, &snapshot)?);
    let mut check = Check::to_store(brands.to_vec(), &snapshot.fonts)?;
    // With an added dot, what is registered is somebody's ordinary shorter name.
    let of_brand = |brand: &Brand| {
        generator
            .names(std::slice::from_ref(brand), top)
            .into_iter()
            .filter(|name| name.parts().subdomain.is_empty() && !own.covers(name))
    };
    let variants = brands
        .iter()
        .flat_map(|brand| of_brand(brand).map(move |name| (name, &brand.domain)))
        .collect_vec();
    let gathered = look_up(
        variants.iter().map(|(name, _)| name.clone()).collect(),
        sources,
        Some(project),
        progress,
    )?;
    let registered: FxHashSet<&Name> = gathered
        .seen
        .iter()
        .filter(|(_, seen)| seen.state == State::Registered)
        .map(|(name, _)| name)
        .collect();
    if registered.is_empty() {
        return Ok(gathered);
    }
    check.feeds(
        &[Source::text(
            "Registered variants",
            &registered.iter().sorted().join("\n"),
        )
        .into()],
        progress,
    )?;
    // A variant that is known to be registered is shown even where the scanner would pass it over.
    let least = Sensitivity::default().least_score();
    let mut found: FxHashMap<_, _> = check.checked[0]
        .findings
        .drain(..)
        .map(|finding| ((finding.name.clone(), finding.brand.clone()), finding))
        .collect();
    for (name, brand) in variants
        .into_iter()
        .filter(|(name, _)| registered.contains(name))
    {
        let plain = Finding {
            name: name.clone(),
            brand: brand.clone(),
            score: least,
            kinds: Kinds::default(),
            reason: "A registered variant of your name.".to_owned(),
        };
        let finding = found.entry((name, brand.clone())).or_insert(plain);
        finding.score = finding.score.max(least);
    }
    check.checked[0].findings = found.into_values().collect();
    check.store(project, progress)?;
    Ok(gathered)
}

pub fn predictions(project: &Project) -> Result<Vec<Name>> {
    let stored: Option<StoredForecast> = project.stored_json(Slot::Forecast)?;
    Ok(stored
        .into_iter()
        .flat_map(|stored| stored.forecast.candidates)
        .map(|candidate| candidate.name)
        .collect())
}

/// A zone is searched for the project's findings, predictions and top variants.
pub fn import(project: &mut Project, source: &Source, progress: &Progress) -> Result<Gathered> {
    let snapshot = Snapshot::of(project, None)?;
    let each = (1_000_000 / snapshot.brands.len().max(1)).min(20_000);
    let possible = [
        generator(&snapshot)?.names(&snapshot.brands, each),
        predictions(project)?,
    ]
    .concat();
    let wanted = possible
        .iter()
        .chain(snapshot.findings.iter().map(|stored| &stored.finding.name))
        .map(|name| name.parts().domain)
        .collect();
    let mut seen = lookup::imported::read(source, &wanted, progress)?;
    project.observe(&mut seen)?;
    Ok(Gathered {
        seen,
        remarks: Vec::new(),
    })
}
