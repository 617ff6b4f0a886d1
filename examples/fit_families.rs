//! Fits what recognises a list's relatives and what ranks its next names, and measures both on lists left out.
//!
//! `cargo run --release --example fit_families -- DATA census` writes `assets/feed-census.bin`. The program holds that
//! file, so `relatives` and `ahead` are run after it. They write `assets/relatives.bin` and `assets/ahead.bin`.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use glyphwatch::compute::trees::{Example, Growth, Trees};
use glyphwatch::family::relatives::{Census, FeedCensus, Signs};
use glyphwatch::family::{Spelling, ahead};
use glyphwatch::import::{Input, Source, Table};
use glyphwatch::name::Name;
use glyphwatch::progress::Progress;
use glyphwatch::tasks::lists::Lists;
use itertools::Itertools;
use rayon::prelude::*;

/// Of December 2025.
const DAYS_OF_THE_CENSUS: RangeInclusive<u32> = 1..=11;
const DAYS_OF_ORDINARY_NAMES: RangeInclusive<u32> = 12..=14;
const DAYS_TO_MEASURE_ON: RangeInclusive<u32> = 15..=18;
const LISTS_TO_FIT_ON: [&str; 2] = ["taiwan", "polkadot"];
const LIST_LEFT_OUT: &str = "discord";
/// Each list is also cut down to these sizes, since a user's may be short. The figure is its weight.
const SAMPLES: [(usize, f64); 4] = [(usize::MAX, 1.0), (3000, 0.4), (300, 0.3), (40, 0.2)];
/// Reported domains make more lists: those of a year, and those of the half year after it.
const PERIODS: [[&str; 3]; 2] = [
    ["2021-07", "2022-07", "2023-01"],
    ["2024-07", "2025-07", "2026-01"],
];
const WEIGHT_OF_A_PERIOD: f64 = 0.4;
const MOST_RELATIVES: usize = 6000;
const MISSES: usize = 30_000;
const GUESSES: usize = 5000;

/// A list, and what joined it later.
struct Growing {
    title: String,
    known: Vec<Name>,
    added: Vec<Name>,
    weight: f64,
}

fn main() -> Result<()> {
    let (data, what) = std::env::args()
        .skip(1)
        .collect_tuple()
        .context("Give the folder of data, and census, relatives or ahead")?;
    let data = Path::new(&data);
    let (file, bytes) = match what.as_str() {
        "census" => (
            "feed-census.bin",
            FeedCensus::take(&days(data, DAYS_OF_THE_CENSUS)?),
        ),
        "relatives" => ("relatives.bin", postcard::to_stdvec(&relatives(data)?)?),
        "ahead" => ("ahead.bin", postcard::to_stdvec(&next_names(data)?)?),
        _ => bail!("Give census, relatives or ahead"),
    };
    Ok(std::fs::write(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("assets")
            .join(file),
        bytes,
    )?)
}

/// Sorted.
fn names(files: impl IntoIterator<Item = PathBuf>) -> Result<Vec<Name>> {
    let inputs = files
        .into_iter()
        .map(|file| Input::from(Source::File(file)))
        .collect_vec();
    let mut names = Lists::read(&inputs, false, &Progress::default())?.into_distinct();
    names.par_sort_unstable();
    Ok(names)
}

fn days(data: &Path, days: RangeInclusive<u32>) -> Result<Vec<Name>> {
    names(days.map(|day| data.join(format!("days/2025-12-{day:02}.txt.gz"))))
}

fn growing(data: &Path, title: &str) -> Result<Growing> {
    Ok(Growing {
        title: title.to_owned(),
        known: names([data.join(format!("growing/{title}-known.txt.gz"))])?,
        added: names([data.join(format!("growing/{title}-added.txt"))])?,
        weight: 1.0,
    })
}

fn periods(data: &Path) -> Result<Vec<Growing>> {
    let table = Table::read(
        &Source::File(data.join("bad/fit.csv.gz")),
        None,
        &Progress::default(),
    )?;
    let host = table.column("domain")?;
    let group = table.column("group")?;
    let mut day_of = BTreeMap::new();
    for row in table
        .rows
        .iter()
        .filter(|row| row[host].matches('.').count() == 1)
    {
        if let (Ok(name), Ok(_)) = (
            row[host].parse::<Name>(),
            row[group].parse::<jiff::civil::Date>(),
        ) {
            day_of.insert(name, row[group].as_str());
        }
    }
    let between = |from: &str, to: &str| {
        let within = day_of.iter().filter(|(_, day)| (from..to).contains(*day));
        within.map(|(name, _)| name.clone()).collect()
    };
    let period = |[start, split, end]: [&str; 3]| Growing {
        title: start.to_owned(),
        known: between(start, split),
        added: between(split, end),
        weight: WEIGHT_OF_A_PERIOD,
    };
    Ok(PERIODS.map(period).into())
}

fn lists_to_fit_on(data: &Path) -> Result<Vec<Growing>> {
    let mut lists: Vec<_> = LISTS_TO_FIT_ON
        .iter()
        .map(|title| growing(data, title))
        .try_collect()?;
    lists.extend(periods(data)?);
    Ok(lists)
}

fn all_but(by_list: &[Vec<Example>], left_out: usize) -> Vec<Example> {
    [
        by_list[..left_out].concat(),
        by_list[left_out + 1..].concat(),
    ]
    .concat()
}

fn growth(trees: usize, learning_rate: f32) -> Growth {
    Growth {
        trees,
        learning_rate,
        l2_penalty: 20.0,
        least_leaf_weight: 1.0,
        share_of_columns_a_tree: 0.3,
        trends: Vec::new(),
    }
}

/// The rows together weigh `total`.
fn examples(rows: Vec<Vec<i16>>, is_yes: bool, total: f64) -> Vec<Example> {
    let weight = total / rows.len() as f64;
    rows.into_iter()
        .map(|row| Example {
            row,
            is_yes,
            weight,
        })
        .collect()
}

fn signs(names: &[Name], census: &Census) -> Vec<Vec<i16>> {
    names
        .par_iter()
        .map(|name| Signs::of(&Spelling::of(name), census).values().to_vec())
        .collect()
}

fn relatives(data: &Path) -> Result<Trees> {
    /// Each list's later names weigh so much, and the ordinary ones twenty times that.
    const RELATIVES: f64 = 2000.0;
    const ORDINARY_A_RELATIVE: f64 = 20.0;
    let rng = &mut Rng::with_seed(1);
    let ordinary = days(data, DAYS_OF_ORDINARY_NAMES)?;
    let lists = lists_to_fit_on(data)?;
    let mut by_list = Vec::new();
    for list in &lists {
        let mut own = Vec::new();
        for (size, weight) in SAMPLES {
            let known = rng.choose_multiple(list.known.iter().cloned(), size.min(list.known.len()));
            let census = Census::of(&known, FeedCensus::shipped());
            let added = rng.choose_multiple(list.added.iter().cloned(), MOST_RELATIVES);
            let others = rng.choose_multiple(ordinary.iter().cloned(), MISSES);
            let weight = weight * list.weight * RELATIVES;
            own.extend(examples(signs(&added, &census), true, weight));
            own.extend(examples(
                signs(&others, &census),
                false,
                weight * ORDINARY_A_RELATIVE,
            ));
        }
        by_list.push(own);
    }
    let grow = |examples: &[Example]| {
        let mut trees = Trees::grow(examples, &growth(100, 0.12))?;
        trees.bias += ORDINARY_A_RELATIVE.ln() as f32;
        anyhow::Ok(trees)
    };
    let feed = days(data, DAYS_TO_MEASURE_ON)?;
    for (at, list) in lists.iter().enumerate().take(LISTS_TO_FIT_ON.len()) {
        report_catch(&grow(&all_but(&by_list, at))?, list, &feed);
    }
    let trees = grow(&by_list.concat())?;
    report_catch(&trees, &growing(data, LIST_LEFT_OUT)?, &feed);
    Ok(trees)
}

fn report_catch(trees: &Trees, list: &Growing, feed: &[Name]) {
    let census = Census::of(&list.known, FeedCensus::shipped());
    let scores = |names: &[Name]| -> Vec<f32> {
        signs(names, &census)
            .par_iter()
            .map(|row| trees.log_odds(row))
            .collect()
    };
    let mut ordinary = scores(feed);
    ordinary.sort_by(|a, b| b.total_cmp(a));
    let bar = ordinary[ordinary.len() / 1000];
    let caught = scores(&list.added)
        .into_iter()
        .filter(|&score| score > bar)
        .count();
    let share = 100.0 * caught as f32 / list.added.len() as f32;
    println!(
        "{}, left out: {share:.1}% of its later names at 1 alarm in 1,000",
        list.title
    );
}

fn prospects(list: &Growing, rng: &mut Rng) -> Result<Vec<Example>> {
    /// A list with fewer hits than this weighs less.
    const ENOUGH_HITS: f64 = 200.0;
    const WEIGHT_OF_HITS: f64 = 500.0;
    const WEIGHT_OF_MISSES: f64 = 20_000.0;
    let census = Census::of(&list.known, FeedCensus::shipped());
    let added: HashSet<&Name> = list.added.iter().collect();
    let prospects = ahead::prospects(&list.known, &census, GUESSES, &Progress::default())?;
    let (hits, misses): (Vec<_>, Vec<_>) = prospects
        .iter()
        .partition(|one| added.contains(&one.completion.name));
    let rows = |prospects: Vec<&ahead::Prospect>| {
        prospects.iter().map(|one| one.leads().to_vec()).collect()
    };
    let weight_of_hits = list.weight * WEIGHT_OF_HITS * (hits.len() as f64 / ENOUGH_HITS).min(1.0);
    let mut all = examples(rows(hits), true, weight_of_hits);
    all.extend(examples(
        rows(rng.choose_multiple(misses, MISSES)),
        false,
        list.weight * WEIGHT_OF_MISSES,
    ));
    Ok(all)
}

fn next_names(data: &Path) -> Result<Trees> {
    let rng = &mut Rng::with_seed(1);
    let lists = lists_to_fit_on(data)?;
    let by_list: Vec<_> = lists
        .iter()
        .map(|list| prospects(list, rng))
        .try_collect()?;
    let grow = |examples: &[Example]| Trees::grow(examples, &growth(100, 0.08));
    for (at, list) in lists.iter().enumerate().take(LISTS_TO_FIT_ON.len()) {
        report_hits(&grow(&all_but(&by_list, at))?, list)?;
    }
    let trees = grow(&by_list.concat())?;
    report_hits(&trees, &growing(data, LIST_LEFT_OUT)?)?;
    Ok(trees)
}

fn report_hits(trees: &Trees, list: &Growing) -> Result<()> {
    let guesses = ahead::next_names_by(trees, &list.known, GUESSES, 1, &Progress::default())?;
    let hits = guesses
        .iter()
        .take(GUESSES)
        .filter(|guess| list.added.binary_search(&guess.name).is_ok());
    println!(
        "{}, left out: {} hits in {GUESSES} guesses",
        list.title,
        hits.count()
    );
    Ok(())
}
