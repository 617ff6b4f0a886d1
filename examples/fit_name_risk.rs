//! Fits the built-in risk model on reported domains against days of new ones, and measures it on later days.
//!
//! `cargo run --release --example fit_name_risk -- DATA` writes `assets/name-risk.bin`.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glyphwatch::compute::regression::{self, Feature, Outcome};
use glyphwatch::import::{Input, Source, Table};
use glyphwatch::lookalike::{Ordinary, Scratch};
use glyphwatch::name::Name;
use glyphwatch::progress::Progress;
use glyphwatch::risk::built_in::{BuiltIn, Reading, SLOTS, Worth};
use glyphwatch::risk::spelling::in_steps;
use glyphwatch::tasks::lists::Lists;
use itertools::Itertools;
use rayon::prelude::*;

/// Of December 2025.
const DAYS_TO_FIT_ON: RangeInclusive<u32> = 1..=12;
const DAYS_FOR_THE_THRESHOLD: RangeInclusive<u32> = 13..=14;
const DAYS_TO_MEASURE_ON: RangeInclusive<u32> = 15..=24;
const SHARE_FLAGGED: f32 = 0.01;

// Chosen on actors and months that were left out.
/// An actor, or a day of tweets, with more names than this counts for less than their number.
const MOST_NAMES_OF_AN_ACTOR: f32 = 150.0;
const MOST_NAMES_OF_A_DAY: f32 = 60.0;
const DAMPING: f32 = 0.7;
const RECENT_YEARS: [&str; 2] = ["2024-", "2025-"];
const RECENT_WEIGHT: f32 = 2.0;
/// There are so many more of them.
const NEW_DOMAIN_WEIGHT: f32 = 0.5;
const L2_PENALTY: f32 = 10.0;
const SWEEPS: usize = 10;

fn main() -> Result<()> {
    let data = std::env::args_os().nth(1).map(PathBuf::from);
    let data = data.context("Give the folder of data")?;
    let mut examples = reported(&data)?;
    for name in days(&data, DAYS_TO_FIT_ON)? {
        examples.push((
            name,
            Outcome {
                is_yes: false,
                weight: NEW_DOMAIN_WEIGHT,
            },
        ));
    }
    let mut model = BuiltIn {
        weights: fit(examples),
        threshold: 0.0,
        worth: Worth::default(),
    };

    let sum = |scratch: &mut Scratch, name| model.sum(&Reading::of(name, scratch));
    let names = days(&data, DAYS_FOR_THE_THRESHOLD)?;
    let mut sums: Vec<f32> = names.par_iter().map_init(Scratch::default, sum).collect();
    sums.sort_by(|a, b| b.total_cmp(a));
    model.threshold = sums[(SHARE_FLAGGED * sums.len() as f32) as usize];

    model.worth = measure(&model, &data)?;
    let Worth { flagged, caught } = model.worth;
    println!(
        "It flags {:.2}% of a day's names, and {:.1}% of the listed ones",
        100.0 * flagged,
        100.0 * caught
    );
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/name-risk.bin");
    Ok(std::fs::write(file, postcard::to_stdvec(&model)?)?)
}

fn names(files: impl Iterator<Item = PathBuf>) -> Result<Vec<Name>> {
    let inputs = files
        .map(|file| Input::from(Source::File(file)))
        .collect_vec();
    let Lists(lists) = Lists::read(&inputs, false, &Progress::default())?;
    Ok(lists
        .into_iter()
        .flat_map(|(_, names)| names)
        .unique()
        .collect())
}

fn days(data: &Path, days: RangeInclusive<u32>) -> Result<Vec<Name>> {
    names(days.map(|day| data.join(format!("days/2025-12-{day:02}.txt.gz"))))
}

/// Each registered domain once. One that is well known, or a provider's, was not registered to do harm.
fn reported(data: &Path) -> Result<Vec<(Name, Outcome)>> {
    let table = Table::read(
        &Source::File(data.join("bad/fit.csv.gz")),
        None,
        &Progress::default(),
    )?;
    let host = table.column("domain")?;
    let group = table.column("group")?;
    let mut domains = Vec::new();
    for row in &table.rows {
        if let Ok(name) = row[host].parse::<Name>()
            && name.provider().is_none()
            && !Ordinary::shipped().is_well_known(name.site())
        {
            domains.push((name.site().parse::<Name>()?, &row[group]));
        }
    }
    let domains = domains
        .into_iter()
        .unique_by(|(name, _)| name.clone())
        .collect_vec();
    let sizes = domains.iter().map(|&(_, group)| group).counts();
    let mut examples = Vec::new();
    for (name, group) in domains {
        let is_a_day = group.parse::<jiff::civil::Date>().is_ok();
        let most = if is_a_day {
            MOST_NAMES_OF_A_DAY
        } else {
            MOST_NAMES_OF_AN_ACTOR
        };
        let mut weight = (most / sizes[group] as f32).min(1.0).powf(DAMPING);
        if RECENT_YEARS.iter().any(|year| group.starts_with(year)) {
            weight *= RECENT_WEIGHT;
        }
        examples.push((
            name,
            Outcome {
                is_yes: true,
                weight,
            },
        ));
    }
    Ok(examples)
}

fn fit(examples: Vec<(Name, Outcome)>) -> Vec<i8> {
    let (names, outcomes): (Vec<_>, Vec<_>) = examples.into_iter().unzip();
    let feature = |holders| Feature {
        holders,
        penalty: L2_PENALTY,
    };
    let mut features = (0..SLOTS).map(|_| feature(Vec::new())).collect_vec();
    let scratch = &mut Scratch::default();
    for (row, name) in (0..).zip(&names) {
        Reading::of(name, scratch).for_each_feature(|slot, _| features[slot].holders.push(row));
    }
    // What all names have. The threshold takes its place.
    features.push(feature((0..names.len() as u32).collect()));
    in_steps(&regression::fit(&features, &outcomes, SWEEPS)[..SLOTS])
}

fn measure(model: &BuiltIn, data: &Path) -> Result<Worth> {
    let feed = days(data, DAYS_TO_MEASURE_ON)?;
    let listed = HashSet::<Name>::from_iter(names([data.join("bad/listed.csv")].into_iter())?);
    let share_flagged = |names: Vec<&Name>| {
        let judge = |scratch: &mut Scratch, &name: &&Name| model.verdict(name.clone(), scratch);
        let verdicts = names.par_iter().map_init(Scratch::default, judge);
        verdicts.filter(|verdict| verdict.is_malicious()).count() as f32 / names.len() as f32
    };
    Ok(Worth {
        flagged: share_flagged(feed.iter().collect()),
        caught: share_flagged(feed.iter().filter(|name| listed.contains(name)).collect()),
    })
}
