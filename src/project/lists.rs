//! The lists that a project has read.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Transaction, params};

use super::{Project, count, now, parsed, shown, time};
use crate::import::{Reading, Skipped, Tally};
use crate::name::{Name, inert};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListId(pub(super) i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Purpose {
    /// Checked once. Only its findings are kept.
    Feed,
    /// Its names are kept.
    Kept,
    /// The user's own domains.
    Portfolio,
    KnownGood,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub id: ListId,
    pub purpose: Purpose,
    pub added: Timestamp,
    pub reading: Reading,
}

impl Project {
    /// Newest first.
    pub fn lists(&self) -> Result<Vec<List>> {
        let sql = "SELECT id, purpose, added, title, format, hash, names, skipped, first_skipped FROM lists ORDER BY id DESC";
        self.rows(sql, [], |row| {
            let mut first_skipped: Vec<Skipped> =
                serde_json::from_str(row.get_ref(8)?.as_str()?).unwrap_or_default();
            for skipped in &mut first_skipped {
                (skipped.text, skipped.reason) =
                    (inert(&skipped.text).into(), inert(&skipped.reason).into());
            }
            let tally = Tally {
                names: count(row, 6)?,
                skipped: count(row, 7)?,
                first_skipped,
            };
            let reading = Reading {
                title: shown(row, 3)?,
                format: shown(row, 4)?,
                hash: shown(row, 5)?,
                tally,
                is_partial: false,
            };
            Ok(List {
                id: ListId(row.get(0)?),
                purpose: parsed(row, 1)?,
                added: time(row, 2)?,
                reading,
            })
        })
    }

    /// Sorted.
    pub fn list_names(&self, list: ListId) -> Result<Vec<Name>> {
        self.rows(
            "SELECT name FROM list_names WHERE list = ? ORDER BY name",
            [list.0],
            |row| parsed(row, 0),
        )
    }

    pub fn list_has(&self, list: ListId, name: &str) -> Result<bool> {
        Ok(self
            .db
            .prepare_cached("SELECT 1 FROM list_names WHERE list = ? AND name = ?")?
            .exists(params![list.0, name])?)
    }

    /// For each name, whether any kept list has it.
    pub fn are_listed<'n>(&self, names: impl Iterator<Item = &'n Name>) -> Result<Vec<bool>> {
        let mut listed = self
            .db
            .prepare_cached("SELECT 1 FROM lists CROSS JOIN list_names ON list = id AND name = ? WHERE purpose <> 'feed'")?;
        self.consistently(|| {
            names
                .map(|name| Ok(listed.exists([name.ascii()])?))
                .collect()
        })
    }

    /// The same bytes added again for the same purpose change nothing.
    pub fn add_lists(
        &mut self,
        purpose: Purpose,
        lists: &[(Reading, Vec<Name>)],
    ) -> Result<Vec<ListId>> {
        self.write(|db| {
            let add = |(reading, names): &(Reading, Vec<Name>)| {
                let list = insert(db, purpose, reading, now())?;
                let mut insert_name =
                    db.prepare_cached("INSERT OR IGNORE INTO list_names VALUES (?, ?)")?;
                let mut sorted: Vec<&str> = names.iter().map(Name::ascii).collect();
                rayon::slice::ParallelSliceMut::par_sort_unstable(sorted.as_mut_slice());
                sorted
                    .into_iter()
                    .try_for_each(|name| insert_name.execute(params![list.0, name]).map(drop))?;
                Ok(list)
            };
            lists.iter().map(add).collect()
        })
    }

    /// Removes the findings that no other list had.
    pub fn remove_list(&mut self, list: ListId) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM lists WHERE id = ?", [list.0])?;
            super::findings::remove_unseen(db)
        })
    }
}

pub(super) fn insert(
    db: &Transaction,
    purpose: Purpose,
    reading: &Reading,
    added: i64,
) -> Result<ListId> {
    let Reading {
        title,
        format,
        hash,
        tally,
        ..
    } = reading;
    let sql =
        "INSERT INTO lists (purpose, title, format, hash, added, names, skipped, first_skipped) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET hash = hash RETURNING id";
    let skipped = serde_json::to_string(&tally.first_skipped)?;
    let values = params![
        purpose.to_string(),
        title,
        format,
        hash,
        added,
        tally.names as i64,
        tally.skipped as i64,
        skipped
    ];
    Ok(ListId(db.query_row(sql, values, |row| row.get(0))?))
}
