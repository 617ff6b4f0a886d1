//! What DNS, a registry or an import said about a name, each time. Nothing here is ever overwritten.

use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::{Params, params};
use rustc_hash::FxHashMap;

use super::Project;
use super::columns::parsed;
use super::faults::DAMAGED;
use crate::lookup::{History, Observation};
use crate::name::Name;

/// The last column says whether an import came after another, which could have held the name.
const SELECT: &str =
    "SELECT name, facts, coalesce(import > (SELECT min(id) FROM imports), 0), id FROM observations";

impl Project {
    pub fn has_observations(&self) -> Result<bool> {
        self.exists("SELECT 1 FROM observations", [])
    }

    /// All that is known of each name.
    pub fn observations(&self) -> Result<FxHashMap<Name, Observation>> {
        let mut histories: FxHashMap<Name, History> = FxHashMap::default();
        for entry in self.entries("ORDER BY name, time, id", [])? {
            let history = histories.entry(entry.name).or_default();
            history.add(entry.seen, entry.follows_an_import);
        }
        let histories = histories.into_iter();
        Ok(histories
            .map(|(name, history)| (name, history.known()))
            .collect())
    }

    /// All that is known of the name itself, or else of its site.
    pub fn observation(&self, name: &Name) -> Result<Option<Observation>> {
        for subject in [name.ascii(), name.site()] {
            let mut history = None::<History>;
            for entry in self.entries_of(subject)? {
                history
                    .get_or_insert_default()
                    .add(entry.seen, entry.follows_an_import);
            }
            if let Some(history) = history {
                return Ok(Some(history.known()));
            }
        }
        Ok(None)
    }

    /// Sets the `change` of each observation to how it differs from those before it, if it does.
    /// `import` is the title of the file that they came from, unless they were looked up.
    pub fn observe(&mut self, all: &mut [(Name, Observation)], import: Option<&str>) -> Result<()> {
        self.edit(|project| {
            let mut import_id = None;
            if let Some(title) = import {
                let sql = "INSERT INTO imports (time, title) VALUES (?, ?)";
                project.execute(sql, (Timestamp::now().as_second(), title))?;
                import_id = Some(project.db.last_insert_rowid());
            }
            for (name, seen) in all.iter_mut() {
                seen.change = None;
                let sql =
                    "INSERT INTO observations (name, time, import, facts) VALUES (?, ?, ?, ?)";
                let facts = serde_json::to_string(seen)?;
                project.execute(sql, params![name.ascii(), seen.time, import_id, facts])?;
                let id = project.db.last_insert_rowid();
                let mut history = History::default();
                let entries = project.entries_of(name.ascii())?;
                let latest = entries.last().map(|entry| entry.id);
                for entry in entries {
                    let change = history.add(entry.seen, entry.follows_an_import);
                    // Evidence older than what the project has is no news.
                    if entry.id == id && latest == Some(id) {
                        seen.change = change.map(|change| (seen.time, change));
                    }
                }
            }
            project.fold_by_servers(all.iter().map(|(name, _)| name))
        })
    }

    fn entries_of(&self, name: &str) -> Result<Vec<Entry>> {
        self.entries("WHERE name = ? ORDER BY time, id", [name])
    }

    fn entries(&self, clauses: &str, params: impl Params) -> Result<Vec<Entry>> {
        self.rows(&format!("{SELECT} {clauses}"), params, |row| {
            Ok(Entry {
                name: parsed(row, 0)?,
                seen: serde_json::from_str(row.get_ref(1)?.as_str()?)
                    .ok()
                    .context(DAMAGED)?,
                follows_an_import: row.get(2)?,
                id: row.get(3)?,
            })
        })
    }
}

struct Entry {
    id: i64,
    name: Name,
    seen: Observation,
    follows_an_import: bool,
}
