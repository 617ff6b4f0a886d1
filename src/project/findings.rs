//! Checks and what they found.

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use rusqlite::{Transaction, params};

use super::lists::Purpose;
use super::{Project, count, parsed, shown, time};
use crate::import::Reading;
use crate::lookalike::{Brand, Finding, Kinds, Score};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(i64);

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub id: RunId,
    pub time: Timestamp,
    pub title: String,
    pub names: u64,
    pub brands: u64,
}

/// One list and what was found in it.
pub struct Checked {
    pub purpose: Purpose,
    pub reading: Reading,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredFinding {
    pub finding: Finding,
    pub first_run: RunId,
    pub first_seen: Timestamp,
    pub last_seen: Timestamp,
}

impl Project {
    /// Stores a whole check, with any of its brands that the project lacks. The same lists with the same result add no run.
    pub fn add_run(
        &mut self,
        brands: &[Brand],
        checked: &[Checked],
        time: Timestamp,
    ) -> Result<Option<RunId>> {
        self.write(|db| {
            super::brands::insert(db, brands)?;
            let title = checked.iter().map(|list| &list.reading.title).join(", ");
            let names: u64 = checked.iter().map(|list| list.reading.tally.names).sum();
            let sql = "INSERT INTO runs (time, title, names, brands) VALUES (?, ?, ?, ?)";
            db.execute(sql, params![time.as_second(), title, names as i64, brands.len() as i64])?;
            let run = db.last_insert_rowid();
            let mut upsert = db.prepare(
                "INSERT INTO findings (brand, name, score, kinds, reason) VALUES ((SELECT id FROM brands WHERE domain = ?), ?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET score = excluded.score, kinds = excluded.kinds, reason = excluded.reason RETURNING id",
            )?;
            let mut sight = db.prepare("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?)")?;
            let lists = || db.query_row("SELECT count(*) FROM lists", [], |row| row.get::<_, i64>(0));
            let (lists_before, mut sightings) = (lists()?, 0);
            for Checked { purpose, reading, findings } in checked {
                let list = super::lists::insert(db, *purpose, reading, time.as_second())?;
                for Finding { name, brand, score, kinds, reason } in findings {
                    let values = params![brand.ascii(), name.ascii(), score.0, kinds.to_string(), reason];
                    sightings += sight.execute([upsert.query_row(values, |row| row.get(0))?, run, list.0])?;
                }
            }
            let is_repeat = sightings == 0 && lists()? == lists_before && checked.iter().all(|list| list.purpose == Purpose::Feed);
            db.execute("DELETE FROM runs WHERE id = ? AND ?", params![run, is_repeat])?;
            Ok((!is_repeat).then_some(RunId(run)))
        })
    }

    /// Newest first.
    pub fn runs(&self) -> Result<Vec<Run>> {
        self.rows(
            "SELECT id, time, title, names, brands FROM runs ORDER BY id DESC",
            [],
            |row| {
                Ok(Run {
                    id: RunId(row.get(0)?),
                    time: time(row, 1)?,
                    title: shown(row, 2)?,
                    names: count(row, 3)?,
                    brands: count(row, 4)?,
                })
            },
        )
    }

    /// Removes the findings that no other check had.
    pub fn remove_run(&mut self, run: RunId) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM runs WHERE id = ?", [run.0])?;
            remove_unseen(db)
        })
    }

    /// All of them, in no order, whatever the sensitivity.
    pub fn findings(&self) -> Result<Vec<StoredFinding>> {
        let sql = "SELECT f.name, b.domain, score, kinds, reason, min(run), min(time), max(time)
                   FROM findings f JOIN brands b ON b.id = f.brand JOIN sightings s ON s.finding = f.id JOIN runs r ON r.id = s.run GROUP BY f.id";
        self.rows(sql, [], |row| {
            let kinds = Kinds::read(row.get_ref(3)?.as_str()?);
            let finding = Finding {
                name: parsed(row, 0)?,
                brand: parsed(row, 1)?,
                score: Score(row.get(2)?),
                kinds,
                reason: shown(row, 4)?,
            };
            Ok(StoredFinding {
                finding,
                first_run: RunId(row.get(5)?),
                first_seen: time(row, 6)?,
                last_seen: time(row, 7)?,
            })
        })
    }
}

pub(super) fn remove_unseen(db: &Transaction) -> Result<()> {
    Ok(db.execute_batch("DELETE FROM findings WHERE NOT EXISTS (SELECT 1 FROM sightings WHERE finding = findings.id)")?)
}
