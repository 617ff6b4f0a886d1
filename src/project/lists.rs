//! The lists that a project has read.

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::Date;
use rayon::slice::ParallelSliceMut;
use rusqlite::{Row, params};

use super::Project;
use super::analyses::Slot;
use super::columns::{count, parsed, shown, time};
use super::faults::DAMAGED;
use super::hosts::Host;
use crate::calendar;
use crate::import::{Reading, Skipped, Tally, date_in_title};
use crate::name::{Name, inert};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ListId(pub(super) i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Purpose {
    /// Checked once. Only what may imitate a brand is kept.
    Feed,
    /// Its names are kept.
    Kept,
    /// The user's own domains.
    Portfolio,
    KnownGood,
}

impl Purpose {
    fn hides_findings(self) -> bool {
        matches!(self, Self::Portfolio | Self::KnownGood)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub id: ListId,
    pub purpose: Purpose,
    pub added: Timestamp,
    /// The day that it is from.
    pub day: Date,
    pub is_checked: bool,
    /// Every check brings its relatives.
    pub is_watched: bool,
    pub reading: Reading,
}

fn read_list(row: &Row) -> Result<List> {
    let skipped = row.get_ref(8)?.as_str()?;
    let mut first_skipped: Vec<Skipped> = serde_json::from_str(skipped).unwrap_or_default();
    for skipped in &mut first_skipped {
        skipped.text = inert(&skipped.text).into();
        skipped.reason = inert(&skipped.reason).into();
    }
    let reading = Reading {
        title: shown(row, 3)?,
        format: shown(row, 4)?,
        hash: shown(row, 5)?,
        tally: Tally {
            names: count(row, 6)?,
            skipped: count(row, 7)?,
            first_skipped,
        },
        ..Reading::default()
    };
    Ok(List {
        id: ListId(row.get(0)?),
        purpose: parsed(row, 1)?,
        added: time(row, 2)?,
        day: parsed(row, 9)?,
        is_checked: row.get(10)?,
        is_watched: row.get(11)?,
        reading,
    })
}

impl Project {
    /// Newest first.
    pub fn lists(&self) -> Result<Vec<List>> {
        let sql = "SELECT id, purpose, added, title, format, hash, names, skipped, first_skipped,
                       day, EXISTS (SELECT 1 FROM checked_lists WHERE list = id), is_watched
                   FROM lists ORDER BY id DESC";
        self.rows(sql, [], read_list)
    }

    pub(super) fn lists_for(&self, purpose: Purpose) -> Result<Vec<ListId>> {
        let sql = "SELECT id FROM lists WHERE purpose = ? ORDER BY id DESC";
        self.rows(sql, [<&str>::from(purpose)], |row| Ok(ListId(row.get(0)?)))
    }

    /// Sorted.
    pub fn list_names(&self, list: ListId) -> Result<Vec<Name>> {
        let sql = "SELECT name FROM list_names WHERE list = ? ORDER BY name";
        self.rows(sql, [list.0], |row| parsed(row, 0))
    }

    /// For each name, whether any list that keeps its names has it.
    pub fn are_listed<'n>(&self, names: impl Iterator<Item = &'n Name>) -> Result<Vec<bool>> {
        let sql = "SELECT 1 FROM lists CROSS JOIN list_names ON list = id AND name = ?
                   WHERE purpose IN ('kept', 'portfolio', 'known-good')";
        self.consistently(|| names.map(|name| self.exists(sql, [name.ascii()])).collect())
    }

    /// The same bytes added again for the same purpose change nothing.
    pub fn add_lists(
        &mut self,
        purpose: Purpose,
        lists: &[(Reading, Vec<Name>)],
    ) -> Result<Vec<ListId>> {
        self.edit(|project| {
            let mut ids = Vec::new();
            for (reading, names) in lists {
                let list = project.insert_list(purpose, reading, Timestamp::now())?;
                // In order, each name goes at the end of the table.
                let mut sorted: Vec<&str> = names.iter().map(Name::ascii).collect();
                sorted.par_sort_unstable();
                let sql = "INSERT OR IGNORE INTO list_names VALUES (?, ?)";
                let mut insert = project.db.prepare_cached(sql)?;
                for name in sorted {
                    insert.execute((list.0, name))?;
                }
                drop(insert);
                if purpose == Purpose::Kept && !reading.other_columns.is_empty() {
                    project.store_json(Slot::OtherColumns, &reading.other_columns, Some(list))?;
                }
                ids.push(list);
            }
            if purpose.hides_findings() {
                project.refresh_standings(&project.all_hosts()?)?;
                project.renew_findings_edition()?;
            }
            Ok(ids)
        })
    }

    pub(super) fn insert_list(
        &self,
        purpose: Purpose,
        reading: &Reading,
        added: Timestamp,
    ) -> Result<ListId> {
        let sql = "INSERT INTO lists
                       (purpose, title, format, hash, added, day, names, skipped, first_skipped)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET hash = hash RETURNING id";
        let day = date_in_title(&reading.title).unwrap_or(calendar::day(added));
        let values = params![
            <&str>::from(purpose),
            reading.title,
            reading.format,
            reading.hash,
            added.as_second(),
            day.to_string(),
            reading.tally.names as i64,
            reading.tally.skipped as i64,
            serde_json::to_string(&reading.tally.first_skipped)?,
        ];
        self.first_row(sql, values, |row| Ok(ListId(row.get(0)?)))?
            .context(DAMAGED)
    }

    pub fn set_watched(&mut self, list: ListId, is_watched: bool) -> Result<()> {
        self.edit(|project| {
            project.execute(
                "UPDATE lists SET is_watched = ? WHERE id = ?",
                (is_watched, list.0),
            )?;
            Ok(())
        })
    }

    /// Every name in the list then counts as seen on that day.
    pub fn set_list_day(&mut self, list: ListId, day: Date) -> Result<()> {
        self.edit(|project| {
            let values = (day.to_string(), list.0);
            project.execute("UPDATE lists SET day = ? WHERE id = ?", values.clone())?;
            let sql = "UPDATE sightings SET seen = ?1 WHERE list = ?2 AND seen <> ?1";
            if project.execute(sql, values)? > 0 {
                for host in project.hosts_in(list)? {
                    project.refresh_seen(&host)?;
                }
                project.renew_findings_edition()?;
            }
            Ok(())
        })
    }

    fn hosts_in(&self, list: ListId) -> Result<Vec<Host>> {
        let sql =
            "SELECT id, name FROM hosts WHERE id IN (SELECT host FROM sightings WHERE list = ?)";
        self.hosts(sql, [list.0])
    }

    /// Removes its analyses, the undecided findings that no other list had, and the checks of this list alone.
    pub fn remove_list(&mut self, list: ListId) -> Result<()> {
        self.write(|project| {
            let hosts = project.hosts_in(list)?;
            let sql = "DELETE FROM checks WHERE id IN (SELECT check_id FROM checked_lists WHERE list = ?1)
                       AND NOT EXISTS (SELECT 1 FROM checked_lists WHERE check_id = id AND list <> ?1)";
            project.execute(sql, [list.0])?;
            let sql = "DELETE FROM lists WHERE id = ? RETURNING purpose";
            let purpose = project.first_row(sql, [list.0], |row| parsed(row, 0))?;
            project.after_losing_sightings(&hosts)?;
            if purpose.is_some_and(Purpose::hides_findings) {
                project.refresh_standings(&project.all_hosts()?)?;
            }
            Ok(())
        })
    }
}
