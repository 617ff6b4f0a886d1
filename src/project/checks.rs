//! Checks of lists, and the sightings that they bring.

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::params;
use rustc_hash::FxHashSet;

use super::Project;
use super::columns::{count, json_list, shown, time};
use super::hosts::{Host, Seen};
use super::lists::{ListId, Purpose};
use crate::import::{Reading, date_in_title};
use crate::lookalike::{Kinship, Tie};
use crate::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CheckId(pub(super) i64);

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub id: CheckId,
    pub time: Timestamp,
    pub title: String,
    pub names: u64,
    pub brands: u64,
}

/// A name in a list that may imitate a brand, or belong with a watched list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    pub name: Name,
    /// From the list's date column.
    pub date: Option<Date>,
    /// The brand that it is a registered variant of.
    pub variant_of: Option<Name>,
    /// What it is to a watched list.
    pub kinship: Option<Box<Kinship>>,
}

/// One list and what was seen in it.
pub struct CheckedList {
    pub purpose: Purpose,
    pub reading: Reading,
    /// As the user set it, in place of any that the list gives.
    pub date: Option<Date>,
    pub sightings: Vec<Sighting>,
}

impl CheckedList {
    fn seen(&self, sighting: &Sighting, undated: Seen) -> Seen {
        self.date.or(sighting.date).map_or(undated, Seen::on)
    }
}

/// What storing a check came to.
#[derive(Clone, Debug)]
pub struct Receipt {
    pub lists: Vec<ListId>,
    /// The checks whose findings are the new ones. After a repeat they are those of the first time,
    /// so that a retry loses no alert.
    pub news: Vec<CheckId>,
    /// The title of each list that had been checked before, and when that was.
    pub repeats: Vec<(String, Timestamp)>,
}

/// The hosts of one check.
#[derive(Default)]
struct Sighted {
    hosts: Vec<Host>,
    /// Those of them that the project did not have.
    first_sighted: FxHashSet<i64>,
    /// Whether it brought a sighting or a tie that no earlier check of the same lists had.
    has_news: bool,
}

impl Project {
    /// Stores a whole check and derives its findings. The same feeds with the same result add nothing.
    pub fn add_check(&mut self, checked: &[CheckedList], time: Timestamp) -> Result<Receipt> {
        self.write(|project| {
            let check = project.insert_check(checked, time)?;
            let mut sighted = Sighted::default();
            let mut lists = Vec::new();
            let mut repeats = Vec::new();
            for list in checked {
                let id = project.insert_list(list.purpose, &list.reading, time)?;
                if let Some(earlier) = project.first_checked(id, check)? {
                    repeats.push((list.reading.title.clone(), earlier));
                }
                project.insert_sightings(list, id, check, time, &mut sighted)?;
                lists.push(id);
            }
            let hosts = sighted
                .hosts
                .into_iter()
                .unique_by(|host| host.id)
                .collect_vec();
            let scorer = project.scorer(project.brands()?)?;
            project.score(&scorer, &hosts)?;
            project.derive_relatives(&hosts)?;
            project.refresh_standings(&hosts)?;
            let mut newcomers = project.fold_into_campaigns(&hosts)?;
            newcomers.retain(|newcomer| sighted.first_sighted.contains(&newcomer.host));
            project.decide_newcomers(newcomers)?;
            let claim = "UPDATE findings SET first_check = ? WHERE first_check IS NULL
                         AND host IN (SELECT value FROM json_each(?))";
            let ids = json_list(hosts.iter().map(|host| host.id));
            let first_found = project.execute(claim, (check.0, ids))?;

            let are_feeds = checked.iter().all(|list| list.purpose == Purpose::Feed);
            let is_repeat = are_feeds && repeats.len() == checked.len();
            if is_repeat && !sighted.has_news && first_found == 0 {
                project.execute("DELETE FROM checks WHERE id = ?", [check.0])?;
            } else {
                project.renew_findings_edition()?;
            }
            for (list, &id) in checked.iter().zip(&lists) {
                if let Some(date) = list.date {
                    project.set_list_day(id, date)?;
                }
            }
            let news = project.checks_since_newest_list(&lists)?;
            Ok(Receipt {
                lists,
                news,
                repeats,
            })
        })
    }

    fn insert_check(&self, checked: &[CheckedList], time: Timestamp) -> Result<CheckId> {
        let title = checked.iter().map(|list| &list.reading.title).join(", ");
        let names: u64 = checked.iter().map(|list| list.reading.tally.names).sum();
        let sql = "INSERT INTO checks (time, title, names, brands)
                   VALUES (?, ?, ?, (SELECT count(*) FROM brands))";
        self.execute(sql, params![time.as_second(), title, names as i64])?;
        Ok(CheckId(self.db.last_insert_rowid()))
    }

    fn first_checked(&self, list: ListId, before: CheckId) -> Result<Option<Timestamp>> {
        let sql = "SELECT time FROM checked_lists JOIN checks ON id = check_id
                   WHERE list = ? AND id < ? ORDER BY id";
        self.first_row(sql, [list.0, before.0], |row| time(row, 0))
    }

    fn insert_sightings(
        &self,
        list: &CheckedList,
        id: ListId,
        check: CheckId,
        time: Timestamp,
        sighted: &mut Sighted,
    ) -> Result<()> {
        self.execute(
            "INSERT OR IGNORE INTO checked_lists VALUES (?, ?)",
            [id.0, check.0],
        )?;
        let undated = match self.first_checked(id, check)? {
            // The same list says nothing new about when its names were there.
            Some(first) => self.day_of_list(id, first)?,
            None => date_in_title(&list.reading.title).map_or(Seen::at(time), Seen::on),
        };
        let earlier = "SELECT seen FROM sightings WHERE host = ? AND list = ?";
        for sighting in &list.sightings {
            let mut seen = list.seen(sighting, undated);
            let known = self.host(&sighting.name)?;
            let host = match &known {
                Some(host) => host.clone(),
                None => self.insert_host(&sighting.name, seen, Some(id.0))?,
            };
            let read_seen = |row: &rusqlite::Row| super::columns::parsed(row, 0);
            match self.first_row(earlier, [host.id, id.0], read_seen)? {
                Some(as_before) => seen = as_before,
                None => sighted.has_news = true,
            }
            let sql = "INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?)";
            self.execute(sql, (id.0, check.0, host.id, seen.to_string()))?;
            if known.is_some() {
                self.refresh_seen(&host)?;
            } else {
                sighted.first_sighted.insert(host.id);
            }
            if let Some(brand) = &sighting.variant_of {
                sighted.has_news |= self.tie(&host, brand, Tie::Variant)?;
            }
            if let Some(kinship) = &sighting.kinship {
                sighted.has_news |= self.add_kinship(&host, kinship)?;
            }
            sighted.hosts.push(host);
        }
        if let Some(latest) = list
            .sightings
            .iter()
            .filter_map(|sighting| sighting.date)
            .max()
        {
            let sql = "UPDATE lists SET day = ?1 WHERE id = ?2
                       AND (SELECT min(check_id) FROM checked_lists WHERE list = ?2) = ?3";
            self.execute(sql, (latest.to_string(), id.0, check.0))?;
        }
        Ok(())
    }

    /// With the time of its first check, if it is from that day.
    fn day_of_list(&self, list: ListId, first_checked: Timestamp) -> Result<Seen> {
        let sql = "SELECT day FROM lists WHERE id = ?";
        let day = self.first_row(sql, [list.0], |row| super::columns::parsed(row, 0))?;
        let checked = Seen::at(first_checked);
        Ok(day
            .filter(|&day| day != checked.day)
            .map_or(checked, Seen::on))
    }

    /// The checks of these lists, from the one that brought the last of them.
    fn checks_since_newest_list(&self, lists: &[ListId]) -> Result<Vec<CheckId>> {
        let sql = "WITH ours AS (
                       SELECT * FROM checked_lists WHERE list IN (SELECT value FROM json_each(?))
                   )
                   SELECT DISTINCT check_id FROM ours WHERE check_id >= (
                       SELECT max(first) FROM (SELECT min(check_id) AS first FROM ours GROUP BY list)
                   ) ORDER BY check_id";
        let lists = json_list(lists.iter().map(|list| list.0));
        self.rows(sql, [lists], |row| Ok(CheckId(row.get(0)?)))
    }

    /// Newest first.
    pub fn checks(&self) -> Result<Vec<Check>> {
        let sql = "SELECT id, time, title, names, brands FROM checks ORDER BY id DESC";
        self.rows(sql, [], |row| {
            Ok(Check {
                id: CheckId(row.get(0)?),
                time: time(row, 1)?,
                title: shown(row, 2)?,
                names: count(row, 3)?,
                brands: count(row, 4)?,
            })
        })
    }

    /// Removes the undecided findings that no other check had.
    pub fn remove_check(&mut self, check: CheckId) -> Result<()> {
        self.write(|project| {
            let sql = "SELECT DISTINCT hosts.id, name FROM checked_lists
                       CROSS JOIN sightings USING (list, check_id) CROSS JOIN hosts ON id = host
                       WHERE checked_lists.check_id = ?";
            let hosts = project.hosts(sql, [check.0])?;
            project.execute("DELETE FROM checks WHERE id = ?", [check.0])?;
            project.after_losing_sightings(&hosts)
        })
    }
}
