//! Which family each name of a list is in, and the changes that a person can make to that.

use std::cmp::Reverse;
use std::fmt;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::slice::ParallelSliceMut;
use serde::{Deserialize, Serialize};

use super::{find_series, kmeans, mixture};
use crate::compute::card::Card;
use crate::compute::{Choice, Curves, Hardware};
use crate::name::Name;
use crate::progress::{Latest, Progress, counted};
use crate::vision::Preset;

pub const MAX_FAMILIES: usize = 1000;
/// A smaller group is no family, unless it is a twentieth of the list.
const LEAST_FAMILY: usize = 8;

/// A family's place, from 0. It shows from 1, and stays the same when other families are merged or split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Family(pub u16);

impl Family {
    pub fn number(self) -> usize {
        usize::from(self.0) + 1
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// How families are found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub preset: Preset,
    /// How many, or `None` to let the list decide.
    pub k: Option<usize>,
    pub seed: u64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            preset: Preset::Laptop,
            k: None,
            seed: 1,
        }
    }
}

type Members = Vec<(Name, Option<Family>)>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Members", into = "Members")]
pub struct Grouping {
    /// Sorted.
    names: Vec<Name>,
    /// `None` for a name that belongs nowhere.
    families: Vec<Option<Family>>,
}

impl From<Members> for Grouping {
    fn from(mut members: Members) -> Self {
        members.par_sort_unstable();
        let (names, families) = members.into_iter().unzip();
        Self { names, families }
    }
}

impl From<Grouping> for Members {
    fn from(grouping: Grouping) -> Self {
        grouping.names.into_iter().zip(grouping.families).collect()
    }
}

/// A series is one actor's, so all of it goes where most of it is.
fn keep_series_together(names: &[Name], groups: &mut [Option<usize>]) {
    for series in find_series(names) {
        let votes = series.members.iter().map(|&at| groups[at]).counts();
        let winner = votes
            .into_iter()
            .max_by_key(|&(group, votes)| (group.is_some(), votes, group));
        for at in series.members {
            groups[at] = winner.and_then(|(group, _)| group);
        }
    }
}

/// The largest group is the first family. One of fewer than `least` names is none.
fn numbered_by_size(groups: &[Option<usize>], least: usize) -> Vec<Option<Family>> {
    let mut sizes = vec![0; groups.iter().flatten().max().map_or(0, |last| last + 1)];
    for &group in groups.iter().flatten() {
        sizes[group] += 1;
    }
    let mut family_of = vec![None; sizes.len()];
    let by_size = (0..sizes.len()).sorted_by_key(|&group| Reverse(sizes[group]));
    for (place, group) in (0..).zip(by_size) {
        family_of[group] = (sizes[group] >= least).then_some(Family(place));
    }
    groups.iter().map(|group| family_of[(*group)?]).collect()
}

impl Grouping {
    /// `names` are distinct. The curves show how the search went.
    pub fn find(
        mut names: Vec<Name>,
        recipe: Recipe,
        device: Choice,
        live: &Latest<Curves>,
        progress: &Progress,
    ) -> Result<(Self, Curves)> {
        let Recipe { preset, k, seed } = recipe;
        ensure!(names.len() >= 2, "One name is too few to find families in");
        ensure!(
            k.is_none_or(|k| k <= names.len()),
            "The list has {}, which is fewer than the families asked for",
            counted(names.len(), "name")
        );
        ensure!(
            k.is_none_or(|k| (1..=MAX_FAMILIES).contains(&k)),
            "The number of families must be from 1 to {MAX_FAMILIES}"
        );
        // The order decides what a seed draws.
        names.par_sort_unstable();
        let card = Card::of(&Hardware::choose(device)?.device);
        let (mut groups, curves) = match preset {
            Preset::Paper => kmeans::group(&names, k, card.as_ref(), seed, live, progress)?,
            Preset::Laptop => mixture::group(&names, k, card.as_ref(), seed, live, progress)?,
        };
        let mut least = 1;
        if preset == Preset::Laptop && k.is_none() {
            keep_series_together(&names, &mut groups);
            least = LEAST_FAMILY.min(names.len().div_ceil(20));
        }
        Ok((
            Self {
                families: numbered_by_size(&groups, least),
                names,
            },
            curves,
        ))
    }

    /// Sorted.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// Of the name at this position.
    pub fn family_at(&self, position: usize) -> Option<Family> {
        self.families[position]
    }

    pub fn family_with(&self, name: &Name) -> Option<Family> {
        self.families[self.names.binary_search(name).ok()?]
    }

    /// In order.
    pub fn families(&self) -> Vec<Family> {
        let distinct: std::collections::BTreeSet<_> =
            self.families.iter().flatten().copied().collect();
        distinct.into_iter().collect()
    }

    /// The positions of a family's names, or of the unassigned ones.
    pub fn members(&self, family: Option<Family>) -> Vec<usize> {
        self.families
            .iter()
            .positions(|&own| own == family)
            .collect()
    }

    pub fn merge(&mut self, family: Family, into: Family) {
        for position in self.members(Some(family)) {
            self.families[position] = Some(into);
        }
    }

    /// Makes a new family of these names.
    pub fn split_off(&mut self, names: &[Name]) -> Result<Family> {
        let next = self.families().last().map_or(0, |last| last.number());
        ensure!(
            next < MAX_FAMILIES,
            "There can be at most {MAX_FAMILIES} families"
        );
        let family = Family(next as u16);
        for name in names {
            if let Ok(position) = self.names.binary_search(name) {
                self.families[position] = Some(family);
            }
        }
        Ok(family)
    }

    /// Finds a family's two main strains, and makes a new family of the smaller.
    pub fn split_in_two(&mut self, family: Family, progress: &Progress) -> Result<Family> {
        let members = self.members(Some(family));
        let names = members
            .iter()
            .map(|&at| self.names[at].clone())
            .collect_vec();
        ensure!(names.len() >= 2, "One name cannot be split");
        let (mut groups, _) =
            mixture::group(&names, Some(2), None, 1, &Latest::default(), progress)?;
        keep_series_together(&names, &mut groups);
        let halves = names.into_iter().zip(numbered_by_size(&groups, 1));
        let smaller = halves
            .filter(|&(_, half)| half == Some(Family(1)))
            .map(|(name, _)| name)
            .collect_vec();
        ensure!(
            !smaller.is_empty(),
            "The names of family {family} are too alike to split"
        );
        self.split_off(&smaller)
    }
}
