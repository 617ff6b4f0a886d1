//! Gathers evidence about names, and keeps it in a project.

use anyhow::{Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use super::forecast::StoredForecast;
use super::lists::refuse_a_project;
use super::variants::Generator;
use crate::export::Sheet;
use crate::import::{Reading, Source, Tally};
use crate::lookalike::Brand;
use crate::lookup::{self, Observation, Sources, State};
use crate::name::Name;
use crate::progress::{Progress, counted};
use crate::project::{CheckedList, Filter, Project, Purpose, Sighting, Slot, Status};

/// A zone is searched for so many variants in all, and so many of one brand.
const VARIANTS_IN_A_ZONE: usize = 1_000_000;
const VARIANTS_OF_A_BRAND_IN_A_ZONE: usize = 20_000;

pub const MOST_NAMES: usize = 100_000;
pub const TOP_VARIANTS: usize = 500;

#[derive(Default)]
pub struct Gathered {
    pub seen: Vec<(Name, Observation)>,
    pub remarks: Vec<String>,
    /// The title of the file that it came from, unless it was looked up.
    import: Option<String>,
    /// The variants that turned out to be registered.
    variants: Vec<Sighting>,
}

impl Gathered {
    /// Keeps the evidence, notes what it changes, and makes findings of registered variants.
    pub fn store(&mut self, project: &mut Project) -> Result<()> {
        project.write(|project| {
            project.observe(&mut self.seen, self.import.as_deref())?;
            if !self.variants.is_empty() {
                project.add_check(&[self.variants_as_a_list()], Timestamp::now())?;
            }
            Ok(())
        })
    }

    fn variants_as_a_list(&self) -> CheckedList {
        let names = self
            .variants
            .iter()
            .map(|variant| &variant.name)
            .sorted()
            .dedup()
            .collect_vec();
        let hash = Sha256::digest(names.iter().join("\n"));
        let reading = Reading {
            title: "Registered variants".to_owned(),
            format: "Lookups".to_owned(),
            hash: hash.iter().map(|byte| format!("{byte:02x}")).collect(),
            tally: Tally {
                names: names.len() as u64,
                ..Tally::default()
            },
            ..Reading::default()
        };
        CheckedList {
            purpose: Purpose::Feed,
            reading,
            date: None,
            sightings: self.variants.clone(),
        }
    }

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

    /// Leaves out the names whose evidence is as it was.
    pub fn only_changed(&self) -> Self {
        let changed = self.seen.iter().filter(|(_, seen)| seen.change.is_some());
        Self {
            seen: changed.cloned().collect(),
            ..Self::default()
        }
    }

    pub fn sheet(&self) -> Sheet<'_> {
        let seen = move |row: usize| &self.seen[row].1;
        let mut sheet = Sheet::of_names(self.seen.len(), move |row| &self.seen[row].0)
            .column("state", move |row| <&str>::from(seen(row).state))
            .column("change", move |row| {
                Some(seen(row).change.as_ref()?.1.as_str())
            });
        for (at, (column, ..)) in Observation::default().facts().into_iter().enumerate() {
            sheet = sheet.column(column, move |row| seen(row).facts()[at].2.take());
        }
        sheet
            .column("basis", move |row| seen(row).basis.as_str())
            .column("time", move |row| seen(row).when().to_string())
    }
}

pub fn look_up(names: Vec<Name>, sources: &Sources, progress: &Progress) -> Result<Gathered> {
    let names = names.into_iter().unique().collect_vec();
    ensure!(
        names.len() <= MOST_NAMES,
        "That is {}. At most {} can be looked up at once",
        counted(names.len(), "name"),
        counted(MOST_NAMES, "name")
    );
    let (seen, remarks) = lookup::look_up(&names, sources, progress)?;
    let seen = names.into_iter().zip(seen).collect();
    Ok(Gathered {
        seen,
        remarks,
        ..Gathered::default()
    })
}

pub fn watched(project: &Project) -> Result<Vec<Name>> {
    let filter = Filter {
        statuses: vec![Status::Watching],
        ..Filter::default()
    };
    let names = project
        .cases(&filter)?
        .into_iter()
        .map(|case| case.finding.name);
    Ok(names.sorted().dedup().collect())
}

/// Looks up each brand's `top` variants.
pub fn discover(
    project: &Project,
    brands: &[Brand],
    top: usize,
    sources: &Sources,
    progress: &Progress,
) -> Result<Gathered> {
    ensure!(
        !brands.is_empty(),
        "There is no brand to make variants of. Add one first"
    );
    let generator = Generator::of(Some(project), brands, "")?;
    let mut variants = Vec::new();
    for brand in brands {
        let mut names = generator.names(std::slice::from_ref(brand), top);
        // With an added dot, what is registered is somebody's ordinary shorter name.
        names.retain(|name| name.parts().subdomain.is_empty());
        for (standing, name) in project.standings(&names)?.iter().zip(names) {
            if !standing.is_own {
                variants.push(Sighting {
                    kinship: None,
                    name,
                    date: None,
                    variant_of: Some(brand.domain.clone()),
                });
            }
        }
    }
    let names = variants
        .iter()
        .map(|variant| variant.name.clone())
        .collect();
    let mut gathered = look_up(names, sources, progress)?;
    let registered = gathered
        .seen
        .iter()
        .filter(|(_, seen)| seen.state == State::Registered);
    let registered: FxHashSet<&Name> = registered.map(|(name, _)| name).collect();
    variants.retain(|variant| registered.contains(&variant.name));
    gathered.variants = variants;
    Ok(gathered)
}

/// Of every list, those of the newest forecast first.
pub fn predictions(project: &Project) -> Result<Vec<Name>> {
    let mut names = Vec::new();
    for list in project.lists_with(Slot::Forecast)? {
        if let Some(stored) = project.analysis::<StoredForecast>(Slot::Forecast, list)? {
            names.extend(
                stored
                    .forecast
                    .candidates
                    .into_iter()
                    .map(|candidate| candidate.name),
            );
        }
    }
    Ok(itertools::Itertools::unique(names.into_iter()).collect())
}

/// A zone is searched for the project's findings, predictions and top variants.
pub fn import(project: Option<&Project>, source: &Source, progress: &Progress) -> Result<Gathered> {
    refuse_a_project(source)?;
    let mut wanted = Vec::new();
    if let Some(project) = project {
        let brands = project.brands()?;
        let each = (VARIANTS_IN_A_ZONE / brands.len().max(1)).min(VARIANTS_OF_A_BRAND_IN_A_ZONE);
        wanted.extend(Generator::of(Some(project), &brands, "")?.names(&brands, each));
        wanted.extend(predictions(project)?);
        wanted.extend(project.all_names()?);
    }
    let domains = wanted.iter().map(|name| name.parts().domain).collect();
    Ok(Gathered {
        seen: lookup::imported::read(source, &domains, progress)?,
        import: Some(source.title()),
        ..Gathered::default()
    })
}
