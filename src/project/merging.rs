//! Takes in what a colleague has done in a copy of the project.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use rusqlite::Row;
use rustc_hash::FxHashSet;

use super::Project;
use super::checks::{CheckedList, Sighting};
use super::columns::parsed;
use super::decisions::{Decision, Mark, StatusChange};
use super::hosts::Seen;
use super::lists::{List, Purpose};
use crate::name::Name;

#[derive(Debug, Default)]
pub struct Merged {
    pub brands: usize,
    pub feeds: usize,
    pub decisions: usize,
    pub conflicts: Vec<Conflict>,
}

/// Each copy changed a name's status, or its note, in another way and without knowing of the other.
#[derive(Debug)]
pub struct Conflict {
    /// The one that counts: the later, or the one on a host where the other is on its domain.
    pub winner: Decision,
    pub loser: Decision,
}

impl Project {
    /// Takes the other's brands, feeds, decisions and notes. Its file is left as it is.
    pub fn merge(&mut self, other: &Path) -> Result<Merged> {
        let other = Self::open_copy(other)?;
        self.write(|project| {
            let brands = project.add_brands(&other.brands()?)?;
            let ours = project.all_decisions()?;
            let theirs = other.all_decisions()?;
            let only_theirs = lacking(&theirs, &ours);
            let conflicts = conflicts(&lacking(&ours, &theirs), &only_theirs);
            // Before the feeds, whose names a campaign might otherwise decide as its newcomers.
            if !only_theirs.is_empty() {
                let in_time = ours
                    .iter()
                    .merge_by(only_theirs.clone(), |a, b| a.time <= b.time);
                project.replace_decisions(in_time)?;
                project.renew_findings_edition()?;
            }
            let feeds = project.take_feeds(&other)?;
            project.follow_decisions_on(only_theirs.iter().map(|one| &one.mark.name).unique())?;
            project.take_ties(&other)?;
            Ok(Merged {
                brands,
                feeds,
                decisions: only_theirs.len(),
                conflicts,
            })
        })
    }

    /// So that a name which a colleague put under a brand stands there too.
    fn take_ties(&self, other: &Self) -> Result<()> {
        let sql = "SELECT name, brand, why FROM ties JOIN hosts ON id = host";
        let read = |row: &Row| {
            Ok((
                parsed::<Name>(row, 0)?,
                parsed::<Name>(row, 1)?,
                parsed(row, 2)?,
            ))
        };
        let mut tied = Vec::new();
        for (name, brand, why) in other.rows(sql, [], read)? {
            if let Some(host) = self.host(&name)?
                && self.tie(&host, &brand, why)?
            {
                tied.push(host);
            }
        }
        if !tied.is_empty() {
            self.score(&self.scorer(self.brands()?)?, &tied)?;
            self.renew_findings_edition()?;
        }
        Ok(())
    }

    /// Returns how many this project lacked.
    fn take_feeds(&mut self, other: &Self) -> Result<usize> {
        let identity = |list: &List| (list.reading.hash.clone(), list.reading.format.clone());
        let is_feed = |list: &List| list.purpose == Purpose::Feed && list.is_checked;
        let ours = self.lists()?.into_iter().filter(is_feed);
        let ours: FxHashSet<_> = ours.map(|list| identity(&list)).collect();
        let mut taken = 0;
        for list in other.lists()?.into_iter().rev().filter(is_feed) {
            if ours.contains(&identity(&list)) {
                continue;
            }
            let sql = "SELECT name, min(seen) FROM sightings JOIN hosts ON id = host
                       WHERE list = ? GROUP BY host";
            let sightings = other.rows(sql, [list.id.0], |row| {
                let name = parsed(row, 0)?;
                Ok(Sighting {
                    kinship: other.kinship(&name)?.map(Box::new),
                    name,
                    date: Some(parsed::<Seen>(row, 1)?.day),
                    variant_of: None,
                })
            })?;
            let checked = CheckedList {
                purpose: Purpose::Feed,
                reading: list.reading,
                date: None,
                sightings,
            };
            self.add_check(&[checked], list.added)?;
            taken += 1;
        }
        Ok(taken)
    }
}

/// Those of `some` that are not among `others`.
fn lacking<'a>(some: &'a [Decision], others: &[Decision]) -> Vec<&'a Decision> {
    let others: FxHashSet<&Decision> = others.iter().collect();
    some.iter().filter(|one| !others.contains(one)).collect()
}

fn conflicts(ours: &[&Decision], theirs: &[&Decision]) -> Vec<Conflict> {
    let status = |mark: &Mark| Some(mark.status).filter(|&status| status != StatusChange::Keep);
    let mut conflicts = disagreements(ours, theirs, status);
    conflicts.extend(disagreements(ours, theirs, |mark| mark.note.clone()));
    conflicts.sort_by(|a, b| a.winner.mark.name.cmp(&b.winner.mark.name));
    conflicts.dedup_by(|a, b| a.winner == b.winner && a.loser == b.loser);
    conflicts
}

/// Where the two sides' last words on one part of a name differ.
fn disagreements<T: PartialEq>(
    ours: &[&Decision],
    theirs: &[&Decision],
    part: impl Fn(&Mark) -> Option<T>,
) -> Vec<Conflict> {
    let last_words = |decisions: &[&Decision]| -> BTreeMap<Name, Decision> {
        let changing = decisions.iter().filter(|one| part(&one.mark).is_some());
        changing
            .map(|&one| (one.mark.name.clone(), one.clone()))
            .collect()
    };
    let ours = last_words(ours);
    let theirs = last_words(theirs);
    let mut conflicts = Vec::new();
    for (one_side, other_side) in [(&ours, &theirs), (&theirs, &ours)] {
        for (name, winner) in one_side {
            let mut covering = name
                .up_to_site()
                .filter_map(|parent| other_side.get(&parent.parse().ok()?));
            let Some(loser) = covering.next() else {
                continue;
            };
            let counts = loser.mark.name != *name || loser.time < winner.time;
            if counts && part(&winner.mark) != part(&loser.mark) {
                conflicts.push(Conflict {
                    winner: winner.clone(),
                    loser: loser.clone(),
                });
            }
        }
    }
    conflicts
}
