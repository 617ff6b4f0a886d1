//! The project: one SQLite file, and the only SQL. Every method that writes is one transaction.
//!
//! It stores what was seen: sightings, signals, decisions, observations and analyses.
//! `scoring.rs`, `standing.rs` and `folding.rs` derive the rest, and keep it in step.

mod analyses;
mod brands;
mod campaigns;
mod cases;
mod checks;
mod columns;
mod copies;
mod decisions;
mod faults;
mod file;
mod filter;
mod folding;
mod fonts;
mod format;
mod hosts;
mod kinships;
mod learning;
mod lists;
mod merging;
mod newcomers;
mod observations;
mod rules;
mod scoring;
mod search;
mod settings;
mod soundness;
mod standing;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Params, Row};

pub use analyses::{Edition, Slot};
pub use campaigns::{Campaign, CampaignId, Campaigns};
pub use cases::Case;
pub use checks::{Check, CheckId, CheckedList, Receipt, Sighting};
pub use decisions::{Decision, Mark, Marked, Status, StatusChange};
pub use faults::plainly;
pub use file::{Reopened, is_project};
pub use filter::{Filter, Resemblance};
pub use fonts::{FontKey, LoadedFonts, StoredFont};
pub use hosts::Seen;
pub use lists::{List, ListId, Purpose};
pub use merging::{Conflict, Merged};
pub use rules::{Preview, Rule, RuleId, RuleKind};
pub use search::Search;
pub use settings::{Editions, Settings};
pub use soundness::remember_sound_files_in;
pub use standing::{Hider, Standing};

use crate::panics::guarded;

pub const EXTENSION: &str = "glyphwatch";

pub struct Project {
    db: Connection,
    path: PathBuf,
    /// The file as it was last known to be sound. `None` while the project is a draft.
    stamp: Option<soundness::Stamp>,
    /// The file cannot be written and needed updating, so this is an updated copy of it.
    is_stand_in: bool,
    /// Who makes the decisions. `None` is whoever is logged in.
    author: Option<String>,
    /// The decisions made since opening, in case the file is replaced by one that lacks them.
    decided: Vec<Decision>,
    /// Set if the file was replaced and nobody has been told.
    reopened: Option<Reopened>,
    /// Measuring a font is slow, so the last set is kept.
    loaded_fonts: RefCell<Option<LoadedFonts>>,
    learnt: RefCell<Option<learning::Learnt>>,
}

impl Project {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs several reads on one state of the file.
    pub fn consistently<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.db.is_autocommit() {
            return read();
        }
        let attempt = || {
            let _reading = self.db.unchecked_transaction()?;
            read()
        };
        attempt().with_context(|| format!("Cannot read the project {}", self.path.display()))
    }

    /// Makes the whole change or none of it. A change within another is part of that one.
    pub fn write<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if !self.db.is_autocommit() {
            return change(self);
        }
        let outcome = self.follow_file().and_then(|()| self.transact(change));
        outcome.with_context(|| format!("Nothing was changed in {}", self.path.display()))
    }

    fn transact<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ensure!(!self.is_stand_in, faults::READ_ONLY);
        self.db.execute_batch("BEGIN IMMEDIATE")?;
        let decided = self.decided.len();
        let outcome = guarded(|| {
            let rows_before = self.db.total_changes();
            let result = change(self)?;
            if self.db.total_changes() > rows_before {
                self.stop_being_a_backup()?;
            }
            self.db.execute_batch("COMMIT")?;
            Ok(result)
        });
        if outcome.is_err() {
            self.decided.truncate(decided);
            if !self.db.is_autocommit() {
                self.db.execute_batch("ROLLBACK")?;
            }
        }
        self.vouch_for_file();
        outcome
    }

    /// A change to anything but decisions, after which readers load the project again.
    fn edit<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.write(|project| {
            let result = change(project)?;
            project.renew_contents_edition()?;
            Ok(result)
        })
    }

    /// Returns how many rows it changed.
    fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.db.prepare_cached(sql)?.execute(params)?)
    }

    fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.db.prepare_cached(sql)?.exists(params)?)
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.db.prepare_cached(sql)?;
        statement.query_and_then(params, read)?.collect()
    }

    fn first_row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut statement = self.db.prepare_cached(sql)?;
        statement.query_and_then(params, read)?.next().transpose()
    }
}
