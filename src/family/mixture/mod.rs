//! The default families: groups of names with the same habits, as many as the list turns out to have.

mod consensus;
mod habits;
mod kinship;
mod model;

use anyhow::Result;
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use self::habits::Vocabulary;
use self::model::{Counts, Expectation, Mixture, Sample, position_of_highest};
use super::atlas::Distance;
use crate::compute::Curves;
use crate::compute::card::Card;
use crate::name::Name;
use crate::progress::{Cancelled, Latest, Progress};

/// The families are fitted on this many names, and the rest are then given to them.
const SAMPLE: usize = 16_000;
const FITS: usize = 12;
/// In each fit, if the number of families is open. Those that are not needed fade or coincide.
const COMPONENTS: usize = 16;
const PASSES: usize = 18;
const POLISHING_PASSES: usize = 3;
/// A component starts from two names, each counted this often.
const STARTING_WEIGHT: f32 = 10.0;
const NAMES_AT_ONCE: usize = 4096;

/// A group with this share of a list, and so many names, tells an investigator little. It gets a closer look.
const BULKY_SHARE: f32 = 0.35;
const LEAST_BULKY: usize = 2000;
const CLOSER_COMPONENTS: usize = 8;
const CLOSER_SHARPNESS: f32 = 1.5;
/// A name belongs nowhere if the list as a whole explains it better than any group does, by this many nats.
const MARGIN_OF_A_STRAY: f32 = 0.5;

/// For each name, its group or none.
type Groups = Vec<Option<usize>>;

#[derive(Clone, Copy, PartialEq)]
enum Look {
    /// For the actors in a whole list.
    First,
    /// For the strains of one bulky group.
    Closer,
    Exactly(usize),
}

/// `after_pass` is told the surprise.
fn fit(
    sample: &Sample,
    mut counts: Counts,
    passes: usize,
    mut after_pass: impl FnMut(f32) -> Result<(), Cancelled>,
) -> Result<Expectation> {
    for _ in 1..passes {
        let expectation = Mixture::of(counts, sample).expect(sample)?;
        after_pass(expectation.surprise)?;
        counts = expectation.counts;
    }
    let last = Mixture::of(counts, sample).expect(sample)?;
    after_pass(last.surprise)?;
    Ok(last)
}

fn random_start(sample: &Sample, components: usize, rng: &mut Rng) -> Counts {
    let mut counts = Counts::new(components, sample.habits.len());
    for component in (0..components).chain(0..components) {
        let row = &sample.rows[rng.usize(..sample.rows.len())];
        counts.add(row, component, STARTING_WEIGHT);
    }
    counts
}

/// Each name's group, with gaps in the numbers. Given `k`, there are at most so many, and every name has one.
pub fn group(
    names: &[Name],
    k: Option<usize>,
    card: Option<&Card>,
    seed: u64,
    live: &Latest<Curves>,
    progress: &Progress,
) -> Result<(Groups, Curves)> {
    if k == Some(1) {
        return Ok((vec![Some(0); names.len()], Curves::default()));
    }
    let rng = &mut Rng::with_seed(seed);
    let names = names.iter().collect_vec();
    let (mut groups, curves) = sort(
        &names,
        k.map_or(Look::First, Look::Exactly),
        card,
        rng,
        live,
        progress,
    )?;
    let members = (0..names.len()).into_group_map_by(|&at| groups[at]);
    for (group, members) in members.into_iter().sorted() {
        let is_bulky =
            members.len() >= LEAST_BULKY.max((BULKY_SHARE * names.len() as f32) as usize);
        if k.is_none() && group.is_some() && is_bulky {
            let own = members.iter().map(|&at| names[at]).collect_vec();
            let (strains, _) = sort(&own, Look::Closer, card, rng, &Latest::default(), progress)?;
            let first_free = groups.iter().flatten().max().map_or(0, |last| last + 1);
            for (at, strain) in members.into_iter().zip(strains) {
                groups[at] = strain.map(|strain| first_free + strain);
            }
        }
    }
    Ok((groups, curves))
}

fn sort(
    names: &[&Name],
    look: Look,
    card: Option<&Card>,
    rng: &mut Rng,
    live: &Latest<Curves>,
    progress: &Progress,
) -> Result<(Groups, Curves)> {
    let (components, sharpness) = match look {
        Look::First => (COMPONENTS, 1.0),
        Look::Closer => (CLOSER_COMPONENTS, CLOSER_SHARPNESS),
        Look::Exactly(k) => (k, 1.0),
    };
    // Many components make a fit dear, and its start matter less.
    let fits = (FITS * COMPONENTS).div_ceil(components).min(FITS);
    progress.begin(
        "Finding families",
        (fits * PASSES + names.len().div_ceil(NAMES_AT_ONCE)) as u64,
    );
    let sampled = rng.choose_multiple(names.iter().copied(), SAMPLE);
    let vocabulary = Vocabulary::of(&sampled);
    let rows = vocabulary.rows(&sampled);
    let sample = &Sample::new(&rows, &vocabulary.habits, sharpness, card);

    let one_fit = |(number, mut rng): (usize, Rng)| {
        let mut curves = Curves::default();
        let start = random_start(sample, components, &mut rng);
        let fitted = fit(sample, start, PASSES, |surprise| {
            curves.add("surprise", curves.get("surprise").len() + 1, surprise);
            if number == 0 {
                live.put(curves.clone());
            }
            progress.advance(1)
        })?;
        Ok((fitted, curves))
    };
    let starts = (0..fits).map(|number| (number, rng.fork())).collect_vec();
    let mut fitted: Vec<_> = starts.into_par_iter().map(one_fit).collect::<Result<_>>()?;
    fitted.sort_by(|a, b| a.0.surprise.total_cmp(&b.0.surprise));
    let curves = fitted[0].1.clone();

    let sorter = if let Look::Exactly(_) = look {
        Sorter::by_components(fitted.swap_remove(0).0.counts, sample)
    } else {
        let shares = fitted.into_iter().map(|(fitted, _)| fitted.shares);
        Sorter::by_consensus(&shares.collect_vec(), sample, look, progress)?
    };
    let sort = |names: &[&Name]| {
        let fits = &mut Vec::new();
        let groups = names
            .iter()
            .map(|name| sorter.group_of(&vocabulary.row(name), fits));
        progress.advance(1).map(|()| groups.collect_vec())
    };
    let groups: Vec<_> = names
        .par_chunks(NAMES_AT_ONCE)
        .map(sort)
        .collect::<Result<_, _>>()?;
    Ok((groups.concat(), curves))
}

/// By the habits that two names do not share.
pub fn distances(names: &[Name]) -> Distance {
    let names = names.iter().collect_vec();
    let vocabulary = Vocabulary::of(&names);
    let mut rows = vocabulary.rows(&names);
    for row in &mut rows {
        row.retain(|&value| !Vocabulary::is_rare(value));
        row.sort_unstable();
    }
    Box::new(move |one, other| {
        let mut unshared = 0.0;
        let mut total = 1e-6;
        for values in rows[one].iter().merge_join_by(&rows[other], Ord::cmp) {
            let weight = vocabulary.habits[*values.into_left() as usize].weight();
            total += weight;
            unshared += if values.is_both() { 0.0 } else { weight };
        }
        unshared / total
    })
}

/// Gives names to groups.
struct Sorter {
    mixture: Mixture,
    group_of_component: Vec<usize>,
    /// The list as one component, if names may belong nowhere.
    whole_list: Option<Mixture>,
}

impl Sorter {
    fn by_components(counts: Counts, sample: &Sample) -> Self {
        Self {
            group_of_component: (0..counts.sizes.len()).collect(),
            mixture: Mixture::of(counts, sample),
            whole_list: None,
        }
    }

    fn by_consensus(
        fits: &[Vec<f32>],
        sample: &Sample,
        look: Look,
        progress: &Progress,
    ) -> Result<Self> {
        let agreed = consensus::agree(fits, sample.rows.len());
        let distinct = agreed.iter().copied().sorted().dedup().collect_vec();
        let agreed = agreed
            .iter()
            .map(|group| distinct.partition_point(|other| other < group));
        let start = sample.counts(distinct.len(), &agreed.collect_vec());
        let polished = fit(sample, start, POLISHING_PASSES, |_| progress.advance(0))?;

        if look == Look::Closer {
            return Ok(Self::by_components(polished.counts, sample));
        }

        let width = polished.counts.sizes.len();
        let component_of = polished
            .shares
            .chunks(width)
            .map(position_of_highest)
            .collect_vec();
        let components = component_of.iter().copied().sorted().dedup().collect_vec();
        let kin = kinship::join_kin(&sample.counts(width, &component_of), &components, sample);
        let mut sorter = Self::by_components(polished.counts, sample);
        for components in &kin {
            for &component in components {
                sorter.group_of_component[component] = components[0];
            }
        }
        if kin.len() > 1 {
            let whole_list = sample.counts(1, &vec![0; sample.rows.len()]);
            sorter.whole_list = Some(Mixture::of(whole_list, sample));
        }
        Ok(sorter)
    }

    fn group_of(&self, row: &[u32], fits: &mut Vec<f32>) -> Option<usize> {
        let (component, fit) = self.mixture.best(row, fits);
        let belongs = self
            .whole_list
            .as_ref()
            .is_none_or(|whole_list| fit > whole_list.best(row, fits).1 - MARGIN_OF_A_STRAY);
        belongs.then(|| self.group_of_component[component])
    }
}
