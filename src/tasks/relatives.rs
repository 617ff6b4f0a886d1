//! Ranks a feed's names by how likely they belong with a list of known bad ones.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lists::{begin_reading, described};
use super::study::number_cell;
use crate::export::{Cell, Sheet};
use crate::family::relatives::{CLOSE, Kin, LEAST_KNOWN};
use crate::family::{Family, Grouping};
use crate::import::{Entry, Input, Pass, Reading, fold_names};
use crate::name::Name;
use crate::progress::{Progress, counted, grouped};
use crate::project::{ListId, Project, Slot};

pub const DEFAULT_LIMIT: usize = 1000;
pub const WORTH: &str = "A score is a rank and no chance. From 15 on, a watched list would bring the name into the queue.";

#[derive(Serialize, Deserialize)]
pub struct Relative {
    pub name: Name,
    /// From 0 to 1.
    pub score: f32,
    /// The known name that it is most like.
    pub like: Option<Name>,
}

impl Relative {
    pub fn family(&self, known: &Grouping) -> Option<Family> {
        known.family_with(self.like.as_ref()?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Ranking {
    /// The feeds' titles.
    pub feeds: String,
    pub names_read: u64,
    /// Lines that had a name of the list itself. They are not ranked.
    pub already_known: usize,
    /// The most alike first.
    pub relatives: Vec<Relative>,
}

pub fn refuse_too_few(known: usize) -> Result<()> {
    let names = counted(known, "known name");
    ensure!(
        known >= LEAST_KNOWN,
        "{names} cannot show what belongs with them. It takes at least {LEAST_KNOWN}"
    );
    Ok(())
}

/// What one thread has found.
#[derive(Default)]
struct Best {
    scored: Vec<(f32, Name)>,
    /// No lower score can be among the best.
    bar: f32,
    already_known: usize,
}

impl Best {
    fn keep(&mut self, limit: usize) {
        self.scored
            .sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        self.scored.dedup();
        self.bar = self.scored.get(limit).map_or(self.bar, |&(score, _)| score);
        self.scored.truncate(limit);
    }
}

impl Ranking {
    /// `known` are sorted. It streams the feeds, and holds only the best `limit`.
    pub fn of(
        known: &[Name],
        feeds: &[Input],
        limit: usize,
        progress: &Progress,
    ) -> Result<(Self, Vec<Reading>)> {
        refuse_too_few(known.len())?;
        progress.begin("Studying the list", 0);
        let kin = Kin::of(known);
        begin_reading("Checking", feeds, progress)?;
        let judge = |best: &mut Best, entry: Entry| {
            let Ok(name) = entry.name.parse() else { return };
            if known.binary_search(&name).is_ok() {
                best.already_known += 1;
                return;
            }
            let score = kin.score(&name);
            if score >= best.bar {
                best.scored.push((score, name));
            }
            if best.scored.len() > 2 * limit {
                best.keep(limit);
            }
        };
        let mut best = Best::default();
        let mut readings = Vec::new();
        for feed in feeds {
            let (reading, parts) = fold_names(feed, Pass::Plain, progress, judge)?;
            readings.push(reading);
            for part in parts {
                best.scored.extend(part.scored);
                best.already_known += part.already_known;
            }
            best.keep(limit);
        }
        let traced = |(score, name): (f32, Name)| {
            let like = kin
                .directory
                .nearest(known, &name)
                .map(|at| known[at].clone());
            Relative { name, score, like }
        };
        let ranking = Self {
            feeds: readings.iter().map(|reading| &reading.title).join(", "),
            names_read: readings.iter().map(|reading| reading.tally.names).sum(),
            already_known: best.already_known,
            relatives: best.scored.into_par_iter().map(traced).collect(),
        };
        Ok((ranking, readings))
    }

    /// Keeps the ranking with the list, in place of an earlier one. Returns what to tell the user.
    pub fn run_in(
        project: &mut Project,
        list: ListId,
        feeds: &[Input],
        progress: &Progress,
    ) -> Result<String> {
        let (ranking, readings) =
            Self::of(&project.list_names(list)?, feeds, DEFAULT_LIMIT, progress)?;
        project.store_json(Slot::Relatives, &ranking, Some(list))?;
        let close = ranking
            .relatives
            .iter()
            .filter(|relative| relative.score >= CLOSE)
            .count();
        Ok(format!(
            "Ranked {} and found {}.",
            described(readings.iter()),
            counted(close, "close relative")
        ))
    }

    /// Says how many of the feeds' names were left out, if any were.
    pub fn remark(&self) -> Option<String> {
        (self.already_known > 0).then(|| {
            format!(
                "Left out {} that the list already has.",
                grouped(self.already_known)
            )
        })
    }

    pub fn sheet<'a>(&'a self, known: &'a Grouping) -> Sheet<'a> {
        let relatives = &self.relatives;
        Sheet::of_names(relatives.len(), move |row| &relatives[row].name)
            .column("score", move |row| {
                Cell::rounded(100.0 * relatives[row].score, 4)
            })
            .column("family", move |row| {
                number_cell(relatives[row].family(known))
            })
            .column("like", move |row| {
                relatives[row].like.as_ref().map(Name::ascii)
            })
    }
}
