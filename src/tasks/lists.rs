//! Reads whole lists: names to print or keep, and brands.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use crate::import::{Entry, Input, Pass, Reading, fold_names};
use crate::lookalike::{Brand, MAX_BRANDS};
use crate::name::Name;
use crate::progress::{Progress, grouped};
use crate::project::{ListId, Project, Purpose};

pub(super) fn begin_reading(verb: &str, inputs: &[Input], progress: &Progress) {
    let titles = inputs.iter().map(|input| input.source.title()).join(", ");
    progress.begin(
        format!("{verb} {titles}"),
        inputs.iter().map(|input| input.source.size()).sum(),
    );
}

fn read_in_order<T: Send>(
    input: &Input,
    pass: Pass,
    progress: &Progress,
    make: impl Fn(&Entry, Name) -> T + Sync,
) -> Result<(Reading, Vec<T>)> {
    let (reading, parts) = fold_names(input, pass, progress, |found: &mut Vec<_>, entry| {
        found.extend(
            entry
                .name
                .parse()
                .map(|name| (entry.place, make(&entry, name))),
        );
    })?;
    let mut found: Vec<_> = parts.into_iter().flatten().collect();
    found.par_sort_by_key(|&(place, _)| place);
    Ok((reading, found.into_iter().map(|(_, item)| item).collect()))
}

/// The names of each list in order. Only lists that are to be stored need their hash.
pub fn read(
    inputs: &[Input],
    to_store: bool,
    progress: &Progress,
) -> Result<Vec<(Reading, Vec<Name>)>> {
    begin_reading("Reading", inputs, progress);
    let pass = if to_store { Pass::Hashed } else { Pass::Plain };
    inputs
        .iter()
        .map(|input| read_in_order(input, pass, progress, |_, name| name))
        .collect()
}

/// The names of all the lists, in the order in which they first appear.
pub fn distinct(lists: Vec<(Reading, Vec<Name>)>) -> Vec<Name> {
    let mut names = lists.into_iter().flat_map(|(_, names)| names).collect_vec();
    let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(names.len(), Default::default());
    let mut is_first = names
        .iter()
        .map(|name| seen.insert(name))
        .collect_vec()
        .into_iter();
    names.retain(|_| is_first.next() == Some(true));
    names
}

/// One brand for each registrable domain.
pub fn read_brands(inputs: &[Input], progress: &Progress) -> Result<(Vec<Reading>, Vec<Brand>)> {
    begin_reading("Reading", inputs, progress);
    let read = |input| {
        read_in_order(input, Pass::Plain, progress, |entry, name| {
            Brand::new(entry.written, &name)
        })
    };
    let (readings, brands): (Vec<_>, Vec<_>) = inputs
        .iter()
        .map(read)
        .process_results(|lists| lists.unzip())?;
    let brands = brands
        .into_iter()
        .flatten()
        .unique_by(|brand| brand.domain.clone())
        .collect_vec();
    ensure!(
        brands.len() <= MAX_BRANDS,
        "That is {} brands, and the limit is {}. Is it a list to check instead?",
        grouped(brands.len()),
        grouped(MAX_BRANDS)
    );
    Ok((readings, brands))
}

/// Stores the lists with all their names.
pub fn keep(
    project: &mut Project,
    purpose: Purpose,
    inputs: &[Input],
    progress: &Progress,
) -> Result<Vec<(ListId, Reading)>> {
    let lists = read(inputs, true, progress)?;
    progress.begin("Saving", 0);
    let ids = project.add_lists(purpose, &lists)?;
    Ok(ids
        .into_iter()
        .zip(lists)
        .map(|(id, (reading, _))| (id, reading))
        .collect())
}

pub struct Preview {
    pub reading: Reading,
    /// Safe to show.
    pub first_names: Vec<String>,
}

/// What importing would read, judged from the first few megabytes.
pub fn preview(input: &Input, progress: &Progress) -> Result<Preview> {
    let (reading, names) = read_in_order(input, Pass::Preview, progress, |_, name| name)?;
    Ok(Preview {
        reading,
        first_names: names.iter().take(2).map(Name::shown).collect(),
    })
}
