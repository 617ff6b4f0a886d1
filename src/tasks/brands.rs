//! Reads, adds and removes brands, and refuses a feed in their place.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::aliases;
use super::lists::{begin_reading, read_in_order};
use crate::import::{Input, Pass, Reading};
use crate::lookalike::{ABUSED_SUFFIXES, Brand, MAX_BRANDS, Ordinary};
use crate::name::Name;
use crate::progress::{Progress, counted, grouped};
use crate::project::Project;

/// Fewer different labels than this are too few to judge.
const FEWEST_TO_JUDGE: usize = 100;
/// Of a day's new domains, under one in a hundred is among the most visited.
const MOST_WELL_KNOWN_IN_A_FEED: f32 = 0.05;
/// A third or so of a day's new domains have such a suffix, and hardly any brand's does.
const LEAST_ABUSED_IN_A_FEED: f32 = 0.15;
/// More brands than this, with a feed a tenth as long, are two files in the wrong order.
const MOST_BRANDS_FOR_A_SHORT_FEED: usize = 1000;

#[derive(Debug, thiserror::Error)]
#[error("That looks like a feed, not a list of brands: {0}")]
pub struct LooksLikeAFeed(String);

/// One brand for each registrable domain.
pub fn read(inputs: &[Input], progress: &Progress) -> Result<(Vec<Reading>, Vec<Brand>)> {
    begin_reading("Reading", inputs, progress)?;
    let mut readings = Vec::new();
    let mut brands = Vec::new();
    for input in inputs {
        let source = input
            .source
            .repeatable()
            .with_context(|| format!("Cannot read {}", input.source.title()))?;
        let input = Input {
            source,
            column: input.column.clone(),
        };
        let (reading, listed) = read_in_order(&input, Pass::Plain, progress, |entry, name| {
            Brand::new(entry.written, &name)
        })?;
        readings.push(reading);
        brands.extend(listed);
        brands = brands
            .into_iter()
            .unique_by(|brand| brand.domain.clone())
            .collect();
        aliases::read_column(&input.source, &mut brands, progress)?;
    }
    Ok((readings, brands))
}

pub fn refuse_too_many(brands: &[Brand]) -> Result<()> {
    ensure!(
        brands.len() <= MAX_BRANDS,
        "That is {} brands, and the limit is {}. Is it a feed to check instead?",
        grouped(brands.len()),
        grouped(MAX_BRANDS)
    );
    Ok(())
}

/// Those that are not among the `known` ones.
pub fn unknown(mut listed: Vec<Brand>, known: &[Brand]) -> Vec<Brand> {
    let known: FxHashSet<&Name> = known.iter().map(|brand| &brand.domain).collect();
    listed.retain(|brand| !known.contains(&brand.domain));
    listed
}

/// `feed_names` is the length of the feed that came with them, once that is known.
pub fn refuse_a_feed(brands: &[Brand], feed_names: Option<u64>) -> Result<(), LooksLikeAFeed> {
    // A portfolio has one label under many suffixes, cheap ones among them.
    let labels = brands.iter().map(|brand| brand.domain.parts());
    let labels = labels.unique_by(|parts| parts.label).collect_vec();
    let share = |count: usize| count as f32 / labels.len() as f32;
    let ordinary = Ordinary::shipped();
    let well_known = labels
        .iter()
        .filter(|parts| ordinary.is_well_known(parts.domain));
    if labels.len() < FEWEST_TO_JUDGE || share(well_known.count()) > MOST_WELL_KNOWN_IN_A_FEED {
        return Ok(());
    }
    let names = counted(brands.len(), "name");
    let abused = labels
        .iter()
        .filter(|parts| ABUSED_SUFFIXES.contains(&parts.top_level()));
    if share(abused.count()) >= LEAST_ABUSED_IN_A_FEED {
        let why = format!("of its {names} hardly any is well known, and many have cheap endings");
        return Err(LooksLikeAFeed(why));
    }
    match feed_names {
        Some(feed) if labels.len() > MOST_BRANDS_FOR_A_SHORT_FEED.max(10 * feed as usize) => {
            let why = format!(
                "it has {names}, and the list to check has {}",
                grouped(feed)
            );
            Err(LooksLikeAFeed(why))
        }
        _ => Ok(()),
    }
}

/// Returns how many were new. The others gain any aliases that they lacked.
///
/// With `force`, they are taken even if they look like a feed.
pub fn add(project: &mut Project, listed: &[Brand], force: bool) -> Result<usize> {
    refuse_too_many(listed)?;
    project.write(|project| {
        let mut known = project.brands()?;
        let new = unknown(listed.to_vec(), &known);
        if !force {
            refuse_a_feed(&new, None)?;
        }
        project.update_brands(&aliases::gain_from(&mut known, listed))?;
        project.add_brands(&new)
    })
}

pub fn find(project: &Project, domain: &Name) -> Result<Brand> {
    let wanted = Brand::new("", domain).domain;
    let brand = project
        .brands()?
        .into_iter()
        .find(|brand| brand.domain == wanted);
    brand.ok_or_else(|| anyhow::anyhow!("{domain} is not among the project's brands"))
}
